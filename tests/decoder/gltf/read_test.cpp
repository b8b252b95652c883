#include "decoder/gltf/uri.hpp"
#include "tests/support/files.hpp"

namespace cubewarp::test {
namespace {

std::string model_with(const std::string& members) {
    return R"({"asset":{"version":"2.0"},)" + members + "}";
}

Document read_text(const std::string& text) {
    return read_document(Bytes(std::vector<std::uint8_t>(text.begin(), text.end())));
}

std::string with_buffer(const std::string& uri) {
    return model_with(R"("buffers":[{"byteLength":4,"uri":")" + uri +
                      R"("}],"bufferViews":[{"buffer":0,"byteLength":4}])");
}

}  // namespace

TEST_CASE("a value of the wrong shape is named by its pointer") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"("nodes":{})", "/nodes: must be an array"},
        {R"("nodes":[7])", "/nodes/0: must be an object"},
        {R"("nodes":[{"mesh":-2}])", "/nodes/0/mesh: must be a whole number"},
        {R"("nodes":[{"mesh":1e30}])", "/nodes/0/mesh: is too large"},
        {R"("nodes":[{"rotation":[0,0,1]}])", "/nodes/0/rotation: must be an array of 4 numbers"},
        {R"("nodes":[{"children":[2]},{"children":[2]},{}])", "/nodes/2: is a child of both /nodes/0 and /nodes/1"},
        {R"("accessors":[{"count":1,"type":"VEC3"}])", "/accessors/0: has no \"componentType\""},
        {R"("accessors":[{"componentType":5126,"count":1,"type":"VEC5"}])",
         "/accessors/0: \"VEC5\" is not an accessor type"},
        {R"("meshes":[{"primitives":[{"attributes":{"a/b":0}}]}])",
         "/meshes/0/primitives/0/attributes/a~1b: refers to /accessors/0, which does not exist"},
        {R"("buffers":[{"byteLength":4}],"bufferViews":[{"buffer":0,"byteLength":4}])",
         "/bufferViews/0: /buffers/0 has no data"},
        {R"("buffers":[{"byteLength":4,"uri":"data:;base64,AA=="}])",
         "/buffers/0: byteLength is 4, but its data has only 1 bytes"},
        {R"("buffers":[{"byteLength":4,"uri":"data:;base64,A*=="}])",
         "/buffers/0/uri: the data URI is not valid base64"},
    };
    for (const auto& entry : cases) CHECK(refusal_of([&] { read_text(model_with(entry.first)); }) == entry.second);
}

TEST_CASE("JSON as exporters write it is read") {
    const Document document = read_text(
        model_with(R"("nodes":[{"children":[1.0],"extensions":null},{"name":"a","name":"b"}])") + std::string(3, '\0'));
    CHECK(document.json["nodes"].dump() == R"([{"children":[1],"extensions":null},{"name":"b"}])");

    std::string wide = R"("extras":{"k0":1)";
    for (int i = 0; i < 5000; ++i) wide += ",\"k" + std::to_string(i) + "\":2";
    const Json extras = read_text(model_with(wide + "}")).json["extras"];
    CHECK(extras.size() == 5000);
    CHECK(extras.front() == 2);
}

TEST_CASE("URIs are found as people write them, and only inside the root") {
    const Scratch scratch;
    for (const char* name : {"model/data/a b.bin", "model/100%.bin", "model/50%25.bin", "outside.bin"})
        scratch.write(name, std::string("1234"));
    fs::create_symlink(scratch / "outside.bin", scratch / "model/link.bin");
    const auto try_uri = [&](const std::string& uri, const ReadOptions& options = {}) {
        return refusal_of([&] { read_document(scratch.write("model/m.gltf", with_buffer(uri)), options); });
    };
    for (const char* uri :
         {"data/a%20b.bin", "./data/a b.bin", R"(data\\a b.bin)", "100%.bin", "50%25.bin", "../model/100%25.bin"}) {
        CHECK(try_uri(uri) == "accepted");
    }
    for (const std::string& uri : {std::string("../outside.bin"), std::string("%2e%2e/outside.bin"),
                                   std::string("link.bin"), (scratch / "outside.bin").string()}) {
        CHECK(contains(try_uri(uri), "allow it with --root"));
        CHECK(try_uri(uri, {scratch / ""}) == "accepted");
    }
    CHECK(contains(try_uri("data"), "cannot be read"));
    CHECK(contains(refusal_of([&] { read_text(with_buffer((scratch / "outside.bin").string())); }),
                   "not a file that can be found"));
}

TEST_CASE("data URIs round-trip at every length") {
    for (std::size_t size = 0; size < 8; ++size) {
        const std::vector<std::uint8_t> bytes = Random(size).bytes(size);
        CHECK(read_data_uri(make_data_uri(bytes)) == bytes);
    }
    CHECK(make_data_uri(bytes_of(std::string("glTF"))).ends_with(",Z2xURg=="));
}

TEST_CASE("accessors read through strides, normalising, matrix padding and sparse overrides") {
    Builder builder;
    const std::vector<std::int8_t> bytes{127, -128, 9, 9, 0, -127, 9, 9, 1, 3, 0, 0, 64, 0, 0, 127};
    const std::size_t strided = builder.add_view(bytes_of(bytes), {{"byteStride", 4}});
    const std::size_t tight = builder.add_view(bytes_of(bytes));
    const Json sparse{{"count", 2},
                      {"indices", {{"bufferView", tight}, {"byteOffset", 8}, {"componentType", 5121}}},
                      {"values", {{"bufferView", tight}, {"byteOffset", 12}}}};
    builder.add(
        "accessors",
        {{"bufferView", strided}, {"componentType", 5120}, {"normalized", true}, {"count", 2}, {"type", "VEC2"}});
    builder.add("accessors", {{"bufferView", tight}, {"componentType", 5120}, {"count", 1}, {"type", "MAT2"}});
    builder.add("accessors", {{"componentType", 5120}, {"count", 4}, {"type", "VEC2"}, {"sparse", sparse}});
    const Document document = open(builder);
    CHECK(Accessor(document, 0).read<float>() == std::vector<float>{1, -1, 0, -1});
    CHECK(Accessor(document, 1).read<float>() == std::vector<float>{127, -128, 0, -127});
    CHECK(Accessor(document, 2).read<float>() == std::vector<float>{0, 0, 64, 0, 0, 0, 0, 127});
    CHECK(Accessor(document, 2).element<2>(3) == std::array<float, 2>{0, 127});

    builder.json()["accessors"][2]["count"] = 3;
    const Document shorter = open(builder);
    CHECK(Accessor(shorter, 2).read<float>() == std::vector<float>{0, 0, 64, 0, 0, 0});
    CHECK(any_contains(shorter.warnings, "/accessors/2/sparse/indices"));
}

TEST_CASE("a damaged or oversized payload is refused by its pointer") {
    const RoundTrip trip(one_track(Random(70).motion(1000, 2)));
    const auto changed = [&](const char* pointer, const Json& value, const ReadOptions& options = {}) {
        Document document = trip.coded;
        document.json[Json::json_pointer(pointer)] = value;
        return refusal_of([&] {
            read_document(Bytes(make_glb(document, {{document.buffers[0]}, document.buffers[0].size()}).flatten()),
                          options);
        });
    };
    const std::string place = "/bufferViews/1/extensions/CUBEWARP_rotation_compression";
    CHECK(changed((place + "/byteLength").c_str(), 40) == place + ": the payload is cut short");
    CHECK(changed((place + "/mode").c_str(), "FRAMES").starts_with(place + "/mode: does not match"));
    CHECK(changed("/bufferViews/1/byteLength", 160) == place + ": the payload does not decode to the expected size");
    CHECK(contains(changed("/scene", 0, {{}, 15999}), "over the limit"));
    CHECK(changed("/scene", 0, {{}, 16000}) == "accepted");
}

}  // namespace cubewarp::test
