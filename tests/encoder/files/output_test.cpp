// The files that are written, and the program that writes them.
#include "tests/support/program.hpp"

namespace cubewarp::test {
namespace {

using namespace std::string_literals;

const std::string png = "\x89PNG and nothing more";

// model.gltf, model.bin and textures/skin.png in the folder.
fs::path write_gltf(const Scratch& scratch, const fs::path& folder) {
    Builder builder = samples::skinned_walk();
    builder.add("images", {{"uri", "textures/skin.png"}});
    Document document = open(builder);
    scratch.write(folder / "model.bin", document.buffers[0]);
    scratch.write(folder / "textures/skin.png", png);
    document.json["buffers"][0]["uri"] = "model.bin";
    return scratch.write(folder / "model.gltf", document.json.dump());
}

}  // namespace

TEST_CASE("a .glb holds its images, and a .gltf has them beside it") {
    const Scratch scratch;
    const fs::path source = write_gltf(scratch, "in");
    encode_file(source, scratch / "out/a.glb");
    const Document glb = read_document(scratch / "out/a.glb");
    CHECK(glb.files.size() == 1);
    CHECK(glb.json["images"][0]["mimeType"] == "image/png");

    encode_file(source, scratch / "out/a b.gltf");
    const Document gltf = read_document(scratch / "out/a b.gltf");
    CHECK(gltf.json["buffers"][0]["uri"] == "a%20b.bin");
    CHECK(text_of(scratch / "out/textures/skin.png") == png);
    CHECK(values_at(gltf, first_track) == values_at(glb, first_track));

    // Another model's texture of the same name is not overwritten.
    scratch.write("out/textures/skin.png", std::string("another"));
    encode_file(source, scratch / "out/c.gltf");
    CHECK(text_of(scratch / "out/textures/skin.png") == "another");
    CHECK(read_document(scratch / "out/c.gltf").json["images"][0].contains("bufferView"));
}

TEST_CASE("encoding a file onto itself is safe") {
    const Scratch scratch;
    const fs::path glb = scratch.write("walk.glb", samples::skinned_walk().glb());
    encode_file(glb, glb);
    CHECK(is_coded(read_document(glb), first_track));
    CHECK(scratch.entries() == 1);

    const fs::path gltf = write_gltf(scratch, "in");
    const std::string buffer = text_of(scratch / "in/model.bin");
    encode_file(gltf, gltf);
    CHECK(is_coded(read_document(gltf), first_track));
    CHECK(text_of(scratch / "in/model.bin") == buffer);
}

TEST_CASE("a side file replaces the last run's and an orphan, but never another model's") {
    const Scratch scratch;
    const fs::path source = scratch.write("walk.glb", samples::skinned_walk().glb());
    fs::rename(write_gltf(scratch, "out"), scratch / "out/other.gltf");
    const std::string buffer = text_of(scratch / "out/model.bin");
    scratch.write("out/model.fallback.bin", std::string("orphan"));
    EncodeOptions options;
    options.fallback = true;
    for (int pass = 0; pass < 2; ++pass) {
        for (const char* name : {"out/model.gltf", "out/model.glb"}) encode_file(source, scratch / name, options);
        CHECK(text_of(scratch / "out/model.bin") == buffer);
        const Json text = read_document(scratch / "out/model.gltf").json;
        CHECK(text["buffers"][0]["uri"] == "model.2.bin");
        CHECK(text["buffers"][1]["uri"] == "model.fallback.bin");
        CHECK(read_document(scratch / "out/model.glb").json["buffers"][1]["uri"] == "model.2.fallback.bin");
    }

    for (const char* name : {"walk.vrm", "walk.meshopt.glb"}) {
        fs::copy(source, scratch / name);
        CHECK(run(scratch, "encode walk.glb "s + name + " all").status == 0);
        CHECK(contains(run(scratch, "encode walk.glb "s + name + " all --fallback").errors, "clashes with"));
    }
}

TEST_CASE("another model's buffer is safe however its URI is spelt") {
    for (const char* uri : {".\\model.bin", "textures\\..\\model.bin", "./mode%6C.bin"}) {
        INFO(std::string(uri));
        const Scratch scratch;
        const fs::path source = scratch.write("walk.glb", samples::skinned_walk().glb());
        Json other = Json::parse(text_of(write_gltf(scratch, "out")));
        other["buffers"][0]["uri"] = uri;
        scratch.write("out/other.gltf", other.dump());
        fs::remove(scratch / "out/model.gltf");
        const std::string buffer = text_of(scratch / "out/model.bin");
        encode_file(source, scratch / "out/model.gltf");
        CHECK(text_of(scratch / "out/model.bin") == buffer);
        CHECK(read_document(scratch / "out/model.gltf").json["buffers"][0]["uri"] == "model.2.bin");
    }
}

TEST_CASE("--layout converts an encoded file without loss") {
    const RoundTrip first(samples::skinned_walk());
    for (const Layout layout : {Layout::packed, Layout::stream}) {
        EncodeOptions options;
        options.layout = layout;
        const RoundTrip second(first.coded, options);
        for (const std::string& use : {first_track, first_attributes + "TANGENT"}) {
            PayloadInfo info;
            const Accessor accessor(second.coded, index_at(second.coded, use));
            REQUIRE(inspect_payload(second.coded.views[accessor.dense.view].payload, info) == Status::ok);
            CHECK(info.layout == layout);
            CHECK(second.keeps(use));
        }
    }
}

TEST_CASE("a failed write leaves nothing, and no report replaces a model") {
    const Scratch scratch;
    const fs::path source = scratch.write("walk.glb", samples::skinned_walk().glb());
    fs::create_directory(scratch / "out.gltf");
    CHECK(contains(refusal_of([&] { encode_file(source, scratch / "out.gltf"); }), "out.gltf: cannot be written"));
    CHECK(contains(refusal_of([&] { encode_paths({source, scratch / "a.glb", source}, {}); }), "would replace"));
    CHECK(scratch.entries() == 2);
}

TEST_CASE("--fallback gives a reader without the extensions the decoded data") {
    const Scratch scratch;
    EncodeOptions options;
    options.fallback = options.meshopt = true;
    encode_file(scratch.write("walk.glb", samples::skinned_walk().glb()), scratch / "out.gltf", options);
    const Document with = read_document(scratch / "out.gltf");
    CHECK(with.json["extensionsUsed"].size() == 2);
    CHECK_FALSE(with.json.contains("extensionsRequired"));

    Json json = with.json;
    for (Json& view : json["bufferViews"]) view.erase("extensions");
    const Document without = read_document(scratch.write("unaware.gltf", json.dump()));
    for (std::size_t i = 0; i < json["accessors"].size(); ++i) CHECK(elements_of(with, i) == elements_of(without, i));

    fs::remove(scratch / "out.fallback.bin");
    CHECK(read_document(scratch / "out.gltf").warnings.empty());
}

TEST_CASE("the program encodes, reports, compares and decodes") {
    const Scratch scratch;
    scratch.write("walk.glb", samples::skinned_walk().glb());
    const Ran encoded = run(scratch, "encode walk.glb small.glb --pose-error 0.1cm --report report.json");
    REQUIRE(encoded.status == 0);
    for (const char* part :
         {"rotation tracks", "tangent frames", "pose error", "clip \"W", "glossy", "--frame-bits 24"}) {
        CHECK(contains(encoded.out, part));
    }
    const Json report = Json::parse(text_of(scratch / "report.json"));
    CHECK(report["bytes_after"] == fs::file_size(scratch / "small.glb"));
    CHECK(report["tracks"]["items"] == 2 * 15 * 37);
    const double pose = report["pose"]["largest_distance"];
    CHECK((pose > 0.0008 && pose <= 0.001));

    CHECK(run(scratch, "decode small.glb plain.gltf").status == 0);
    CHECK_FALSE(contains(text_of(scratch / "plain.gltf"), "CUBEWARP"));
    CHECK(run(scratch, "compare walk.glb plain.gltf --pose-error 1mm --frame-error 7.5 --report again.json").status ==
          0);
    CHECK(Json::parse(text_of(scratch / "again.json"))["pose"] == report["pose"]);
    for (const std::string limit : {"--pose-error 0.5mm", "--frame-error 1", "--rotation-error 0.01"}) {
        const Ran failed = run(scratch, "compare walk.glb small.glb " + limit);
        CHECK(failed.status == 1);
        CHECK(contains(failed.errors, "over the limit"));
    }

    const Json info = Json::parse(run(scratch, "info small.glb --json").out);
    CHECK(info["clips"] == Json::array({"Walk", "Wave"}));
    CHECK(info["payloads"][0]["layout"] == "stream");
    CHECK(info["payloads"].back()["layout"] == "packed");
    CHECK(contains(run(scratch, "info walk.glb").out, "rotation tracks, not yet coded"));
}

TEST_CASE("a batch keeps its folders, and one bad file does not stop the rest") {
    const Scratch scratch;
    write_gltf(scratch, "in/props");
    scratch.write("in/bad.glb", std::string("oops"));
    scratch.write("in/._model.glb", std::string("resource fork"));
    scratch.write("in/z.VRM", samples::skinned_walk().glb());
    for (int pass = 0; pass < 2; ++pass) {
        const Ran ran = run(scratch, "encode in in/out --report all.json");
        CHECK(ran.status == 1);
        CHECK(contains(ran.out, "2 of 3 encoded"));
        CHECK(ran.errors.starts_with("in/bad.glb: not glTF"));
    }
    for (const char* name : {"in/out/props/model.glb", "in/out/z.VRM"})
        CHECK(is_coded(read_document(scratch / name), first_track));
    CHECK(Json::parse(text_of(scratch / "all.json"))[0].contains("refusal"));

    scratch.write("model.glb", one_track({{0, 0, 0, 1}}).glb());
    const Ran clash = run(scratch, "encode model.glb in/props/model.gltf flat");
    CHECK(contains(clash.errors, "clashes with \"model.glb\""));
    CHECK(read_document(scratch / "flat/model.glb").json["nodes"].size() == 1);
}

TEST_CASE("wrong usage is status 2, and a refusal is status 1") {
    const Scratch scratch;
    scratch.write("a.glb", one_track({{0, 0, 0, 1}}).glb());
    for (const std::string options :
         {"--frame-bits 20", "--rotation-bits 49", "--rotation-error 0", "--rotation-error nan", "--pose-error 1km",
          "--pose-error -1", "--pose-error 1mm --rotation-error 1", "--layout zip", "--what"}) {
        INFO(options);
        CHECK(run(scratch, "encode a.glb b.glb " + options).status == 2);
    }
    for (const char* arguments :
         {"", "frobnicate", "encode a.glb", "encode a.glb b.fbx", "encode a.glb a.glb b.glb", "decode a.glb"}) {
        INFO(arguments);
        CHECK(run(scratch, arguments).status == 2);
    }
    const Ran missing = run(scratch, "encode gone.glb b.glb");
    CHECK(missing.status == 1);
    CHECK(missing.errors == "gone.glb: cannot be read: No such file or directory\n");
    CHECK(scratch.entries() == 1);
    CHECK(run(scratch, "--version").out.starts_with("cubewarp 0."));
    CHECK(contains(run(scratch, "encode --help").out, "Examples:"));
}

TEST_CASE("names from a file cannot act on the terminal") {
    const Scratch scratch;
    Builder builder = one_track(Random(60).motion(20, 5));
    const std::string name = "a\x1b[2J\n\xC2\x9B\x7F";
    builder.json()["animations"][0]["name"] = name;
    scratch.write("a.glb", builder.glb());
    CHECK(contains(run(scratch, "encode a.glb b.glb").out, R"(clip "a\u001b[2J\n\u009b\u007f")"));
    CHECK(Json::parse(run(scratch, "info a.glb --json").out)["clips"][0] == name);
}

}  // namespace cubewarp::test
