// --split-clips: each clip's data has a file to itself, and the model needs none of them.
#include <set>
#include <stdexcept>

#include "encoder/files/save.hpp"
#include "encoder/pipeline/batch.hpp"
#include "encoder/validate/validate.hpp"
#include "tests/support/files.hpp"

namespace cubewarp::test {
namespace {

using FileNames = std::set<std::string>;

// Three clips on one mesh. The last two share their times and a rotation track.
Builder three_clips() {
    Random random(7);
    Builder builder;
    const std::size_t node = builder.add_node({{"mesh", builder.add_mesh("ball", ball(), Json::object())}});
    const std::size_t other = builder.add_node(Json::object());
    const std::array times{builder.add_times(samples::even_times(200, 0.5)),
                           builder.add_times(samples::even_times(200, 0.25))};
    const std::size_t common = builder.add_accessor(random.motion(200, 0.1), "VEC4");
    for (std::size_t i = 0; i < 3; ++i) {
        const std::size_t clip = builder.add("animations", Json::object());
        const std::size_t input = times[i > 0 ? 1 : 0];
        std::vector<Float3> path(200);
        for (std::size_t key = 0; key < path.size(); ++key) path[key] = {float(key), float(i), 0};
        builder.add_channel(clip, node, "rotation", input, builder.add_accessor(random.motion(200, 0.1), "VEC4"));
        builder.add_channel(clip, node, "translation", input, builder.add_accessor(path, "VEC3"));
        if (i > 0) builder.add_channel(clip, other, "rotation", input, common);
    }
    return builder;
}

EncodeOptions splitting(bool meshopt = false, bool fallback = false) {
    EncodeOptions options;
    options.split_clips = true;
    options.meshopt = meshopt;
    options.fallback = fallback;
    return options;
}

// The file that a loader with the extensions fetches for the accessor.
std::string file_of(const Document& document, const Json& accessor) {
    const std::size_t index = Accessor(document, accessor.get<std::size_t>()).dense.view;
    const Json& view = document.json["bufferViews"][index];
    const Json* payload = extension(view, document.views[index].compression);
    return document.json["buffers"][uint_member(payload != nullptr ? *payload : view, "buffer")]["uri"];
}

FileNames files_of_clip(const Document& document, std::size_t clip) {
    FileNames files;
    for (const Json& sampler : document.json["animations"][clip]["samplers"])
        files.insert({file_of(document, sampler["input"]), file_of(document, sampler["output"])});
    return files;
}

void check_split(const fs::path& path, const fs::path& unsplit_path) {
    const Document split = read_document(path);
    CHECK(files_of_clip(split, 0) == FileNames{"out.clip0.bin"});
    CHECK(files_of_clip(split, 1) == FileNames{"out.clip1.bin", "out.shared.bin"});
    CHECK(files_of_clip(split, 2) == FileNames{"out.clip2.bin", "out.shared.bin"});
    for (const Json& accessor : split.json["meshes"][0]["primitives"][0]["attributes"])
        CHECK(file_of(split, accessor) == "out.bin");
    CHECK(validate(path).empty());

    const Document plain = read_document(Bytes(plain_glb(split)));
    const Document unsplit = read_document(unsplit_path);
    CHECK(plain.json["animations"] == unsplit.json["animations"]);
    REQUIRE(plain.json["accessors"].size() == unsplit.json["accessors"].size());
    for (std::size_t i = 0; i < plain.json["accessors"].size(); ++i)
        CHECK(elements_of(plain, i) == elements_of(unsplit, i));
}

}  // namespace

TEST_CASE("split clips have files of their own, and the values of an unsplit file") {
    for (const bool meshopt : {false, true}) {
        for (const bool fallback : {false, true}) {
            CAPTURE(meshopt);
            CAPTURE(fallback);
            const Scratch scratch;
            const fs::path source = scratch.write("in.glb", three_clips().glb());
            EncodeOptions options = splitting(meshopt, fallback);
            const Report report = encode_paths({source, scratch / "split/out.gltf"}, options);
            options.split_clips = false;
            encode_paths({source, scratch / "whole.glb"}, options);
            check_split(scratch / "split/out.gltf", scratch / "whole.glb");
            CHECK(report.file_bytes.after == read_document(scratch / "split/out.gltf").file_bytes);
        }
    }
}

TEST_CASE("an encoded file splits, and joins again, with no loss and no empty buffers") {
    const Scratch scratch;
    EncodeOptions options;
    options.meshopt = true;
    encode_paths({scratch.write("in.glb", three_clips().glb()), scratch / "whole.glb"}, options);
    encode_paths({scratch / "whole.glb", scratch / "split/out.gltf"}, splitting());
    check_split(scratch / "split/out.gltf", scratch / "whole.glb");

    encode_paths({scratch / "split/out.gltf", scratch / "again/out.gltf"}, splitting());
    check_split(scratch / "again/out.gltf", scratch / "whole.glb");

    encode_paths({scratch / "split/out.gltf", scratch / "joined.glb"}, {});
    CHECK(read_document(scratch / "joined.glb").json["buffers"].size() ==
          read_document(scratch / "whole.glb").json["buffers"].size());
}

TEST_CASE("a file with nothing but a clip needs no buffer for the model") {
    const Scratch scratch;
    const fs::path source = scratch.write("in.glb", one_track(Random(1).motion(9, 0.1)).glb());
    encode_paths({source, scratch / "out.gltf"}, splitting());
    CHECK(files_of_clip(read_document(scratch / "out.gltf"), 0) == FileNames{"out.clip0.bin"});
    CHECK(!fs::exists(scratch / "out.bin"));
}

TEST_CASE("data that a mesh uses too stays with the model") {
    const Scratch scratch;
    Builder builder = three_clips();
    const Json& attributes = builder.json()["meshes"][0]["primitives"][0]["attributes"];
    const std::size_t positions = attributes["POSITION"];
    builder.add_channel(0, 1, "translation", builder.add_times(samples::even_times(ball().positions.size(), 1)),
                        positions);
    encode_paths({scratch.write("in.glb", builder.glb()), scratch / "out.gltf"}, splitting());
    CHECK(file_of(read_document(scratch / "out.gltf"), positions) == "out.bin");
}

TEST_CASE("splitting into a .glb is wrong usage") {
    const Scratch scratch;
    const fs::path source = scratch.write("in.glb", three_clips().glb());
    CHECK_THROWS_AS(encode_paths({source, scratch / "out.glb"}, splitting()), std::invalid_argument);
    CHECK(scratch.entries() == 1);
}

TEST_CASE("a split batch writes .gltf files, and refuses a name that is another's side file") {
    const Scratch scratch;
    for (const char* name : {"in/a.glb", "in/a.clip1.glb", "in/deep/b.glb"}) scratch.write(name, three_clips().glb());
    const std::array inputs{scratch / "in"};
    const BatchJob job = batch_job(splitting());
    const std::vector<FileTask> batch = plan_batch(inputs, scratch / "out", job);
    REQUIRE(batch.size() == 3);
    CHECK(contains(batch[0].refusal, "clashes with"));
    for (const FileTask& task : batch) CHECK(rewrite_task(task, job, 1).passed == task.refusal.empty());
    CHECK(files_of_clip(read_document(scratch / "out/a.gltf"), 0) == FileNames{"a.clip0.bin"});
    CHECK(files_of_clip(read_document(scratch / "out/deep/b.gltf"), 0) == FileNames{"b.clip0.bin"});
}

}  // namespace cubewarp::test
