// What three.js opens is encoded with a warning, and what cannot be read is never measured.
#include <cubewarp/runtime.hpp>
#include <cubewarp/tinygltf.hpp>

#include "decoder/gltf/meshopt.hpp"
#include "decoder/gltf/readable.hpp"
#include "tests/support/program.hpp"

namespace cubewarp::test {

TEST_CASE("faults that players overlook are encoded, with a warning that names them") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"name_not_utf8", "not UTF-8"},
        {"skeleton_minus_one", "/skins/0/skeleton: is null, or an index of nothing"},
        {"sparse_indices_unsorted", "/accessors/19/sparse/indices: are out of order"},
        {"empty_sparse_target", "/accessors/19/sparse: has a count of 0"},
        {"empty_accessor", "/accessors/19 and 1 more: has a count of 0"},
        {"glb_header_too_short", "8732 bytes, but its chunks end at 8736"},
        {"glb_padding_missing", "8736 bytes, but its chunks end at 8732"},
        {"tangent_of_three", "its TANGENT is not a VEC4"},
        {"unused_tangent_not_finite", "no player reads is not finite"},
    };
    for (const auto& entry : cases) {
        INFO(entry.first);
        const RoundTrip trip(read_document(cases_folder / "field" / (entry.first + ".glb")));
        CHECK(any_contains(trip.report.warnings, entry.second));
        CHECK(trip.report.tally(Topic::tracks).items > 0);
        CHECK(trip.keeps(first_attributes + "POSITION"));
        CHECK(is_coded(trip.coded, first_attributes + "TANGENT") == (entry.first != "tangent_of_three"));
        CHECK_FALSE(load_model(trip.file).animations.empty());
    }
}

TEST_CASE("sparse entries are applied in the file's order, and one past the end does nothing") {
    Builder builder;
    const std::vector<std::uint8_t> indices{2, 0, 9, 2};
    const std::vector<float> values{10, 20, 30, 40};
    const Json sparse{{"count", 4},
                      {"indices", {{"bufferView", builder.add_view(indices)}, {"componentType", 5121}}},
                      {"values", {{"bufferView", builder.add_view(bytes_of(values))}}}};
    builder.add("accessors", {{"componentType", 5126}, {"count", 3}, {"type", "SCALAR"}, {"sparse", sparse}});
    CHECK(Accessor(open(builder), 0).read<float>() == std::vector<float>{20, 0, 40});
}

TEST_CASE("optional members that stand for nothing are left out") {
    const std::string text = R"({"asset":{"version":"2.0"},"scene":0,"skins":null,"textures":[{"sampler":3}],
        "materials":[{"normalTexture":{"index":-1}}],"nodes":[{"mesh":-1,"children":[1,1]},{"name":"M)"
                             "\xFC"
                             R"("}]})";
    CHECK(read_document(Bytes(bytes_of(text), nullptr)).json.dump() ==
          R"({"asset":{"version":"2.0"},"textures":[{}],"materials":[{}],"nodes":[{"children":[1]},{"name":"M�"}]})");
}

TEST_CASE("a wrong length is overlooked only while every byte in use is there") {
    const auto with_lengths = [](int buffer, int view, const std::string& more = "") {
        const std::string text = R"({"asset":{"version":"2.0"},"buffers":[{"uri":"data:,12345678","byteLength":)" +
                                 std::to_string(buffer) + R"(}],"bufferViews":[{"buffer":0,"byteLength":)" +
                                 std::to_string(view) + "}]" + more + "}";
        return refusal_of([&] { read_document(Bytes(bytes_of(text), nullptr)); });
    };
    CHECK(with_lengths(12, 8) == "accepted");
    CHECK(with_lengths(4, 8) == "accepted");
    CHECK(contains(with_lengths(12, 12), "has only 8 bytes"));
    CHECK(contains(
        with_lengths(8, 0, R"(,"accessors":[{"bufferView":0,"componentType":5126,"count":1,"type":"SCALAR"}])"),
        "ends 4 bytes after"));

    std::vector<std::uint8_t> glb = one_track({{0, 0, 0, 1}}).glb();
    glb.resize(glb.size() - 4);
    CHECK(contains(refusal_of([&] { read_document(Bytes(glb)); }), "the BIN chunk has only"));
}

TEST_CASE("KHR meshopt data is read, or refused with the fix") {
    const Scratch scratch;
    fs::copy(cases_folder / "field/khr_meshopt.glb", scratch / "a.glb");
    const bool can_read = can_decode_meshopt(khr_meshopt_extension);
    const std::string fix = "cannot read KHR_meshopt_compression; build Cubewarp with meshoptimizer 1.0";
    for (const char* arguments :
         {"compare a.glb a.glb", "decode a.glb b.glb", "export a.glb b.npy --clip 0", "mirror a.glb b.glb --clip 0"}) {
        INFO(std::string(arguments));
        const Ran ran = run(scratch, arguments);
        CHECK(ran.status == (can_read ? 0 : 1));
        CHECK(contains(ran.errors, fix) != can_read);
    }
    CHECK(contains(refusal_of([&] { Animation::load(scratch / "a.glb"); }), can_read ? "accepted" : fix));
    CHECK(contains(refusal_of([&] { load_model(scratch / "a.glb"); }), can_read ? "accepted" : fix));

    REQUIRE(run(scratch, "encode a.glb b.glb --pose-error 1mm --report b.json").status == 0);
    CHECK(Json::parse(text_of(scratch / "b.json")).contains("pose") == can_read);
}

TEST_CASE("no distance is promised or reported from vertices that an unknown extension holds") {
    Builder builder = samples::skinned_walk();
    const std::size_t positions = builder.json()["meshes"][0]["primitives"][0]["attributes"]["POSITION"];
    builder.json()["accessors"][positions]["extensions"]["ACME_delta"] = Json::object();
    builder.use_extension("ACME_delta", true);
    CHECK_FALSE(find_unreadable(open(builder), Needs::motion));

    const RoundTrip trip(builder);
    CHECK(is_coded(trip.coded, first_track));
    CHECK(trip.report.error(Topic::pose).count == 0);
    CHECK(any_contains(trip.report.warnings, "no pose error was measured"));

    const Scratch scratch;
    scratch.write("a.glb", builder.glb());
    for (const char* arguments :
         {"encode a.glb b.glb --pose-error 1mm", "compare a.glb a.glb", "fit-skin a.glb b.glb --vertex-error 1%"}) {
        const Ran ran = run(scratch, arguments);
        CHECK(ran.status == 1);
        CHECK(contains(ran.errors, "the unknown extension \"ACME_delta\""));
    }
}

}  // namespace cubewarp::test
