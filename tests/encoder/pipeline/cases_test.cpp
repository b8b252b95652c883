// The right result for each file in tests/cases/CASES.md.
#include "decoder/math/frame.hpp"
#include "tests/support/files.hpp"

namespace cubewarp::test {
namespace {

RoundTrip ordinary(const std::string& name, const EncodeOptions& options = {}) {
    return RoundTrip(read_document(cases_folder / "ordinary" / name), options);
}

// The document without what only says where its bytes are.
Json without_storage(Json json) {
    for (const char* key : {"accessors", "bufferViews", "buffers", "images"}) json.erase(key);
    return json;
}

struct TrackCase : RoundTrip {
    std::vector<Quat> before, after;

    explicit TrackCase(const std::string& name)
        : RoundTrip(ordinary(name)), before(values_at(source, first_track)), after(values_at(plain, first_track)) {
        CHECK(is_coded(coded, first_track));
        CHECK(largest_along(*this) <= 0.075);
        if (!contains(name, "cubic")) CHECK(largest_between(before, after) <= 0.05);
    }

    bool continuous() const {
        return std::ranges::adjacent_find(after, [](const Quat& a, const Quat& b) { return dot(a, b) < 0; }) ==
               after.end();
    }
};

void check_frames(const RoundTrip& trip, const std::string& attributes = first_attributes) {
    CHECK(is_coded(trip.coded, attributes + "NORMAL"));
    CHECK(is_coded(trip.coded, attributes + "TANGENT"));
    const auto normals = values_at<Float3>(trip.source, attributes + "NORMAL");
    const auto tangents = values_at(trip.source, attributes + "TANGENT");
    const auto new_normals = values_at<Float3>(trip.plain, attributes + "NORMAL");
    const auto new_tangents = values_at(trip.plain, attributes + "TANGENT");
    for (std::size_t i = 0; i < normals.size(); ++i) {
        const SourceFrame frame = orthonormal_frame(normals[i], tangents[i]);
        const auto [x, y, z, w] = new_tangents[i];
        CHECK(vector_degrees(frame.normal, {new_normals[i][0], new_normals[i][1], new_normals[i][2]}) <= 7.5);
        CHECK(vector_degrees(frame.tangent, {x, y, z}) <= 7.5);
        CHECK(length({x, y, z}) == doctest::Approx(1).epsilon(1e-4));
        CHECK(w == (tangents[i][3] < 0 ? -1 : 1));
    }
}

void check_repair(const std::string& name, std::string_view warning) {
    const RoundTrip trip = ordinary(name);
    check_frames(trip);
    CHECK(any_contains(trip.report.warnings, warning));

    EncodeOptions options;
    options.keep_skewed_tangents = true;
    const RoundTrip kept = ordinary(name, options);
    CHECK(kept.keeps(first_attributes + "TANGENT"));
    CHECK(kept.keeps(first_attributes + "NORMAL"));
    CHECK(kept.left_alone("--keep-skewed-tangents"));
}

}  // namespace

TEST_CASE("every ordinary case keeps its document and its images") {
    std::size_t count = 0;
    for (const auto& entry : fs::directory_iterator(cases_folder / "ordinary")) {
        if (entry.path().extension() == ".bin") continue;
        const std::string name = entry.path().filename().string();
        INFO(name);
        ++count;
        const RoundTrip trip = ordinary(name);
        // Where two uses need different data, one of them gets a new accessor.
        if (!contains(name, "shared_normal") && !contains(name, "vertex_colour")) {
            CHECK(without_storage(trip.source.json) == without_storage(trip.plain.json));
        }
        for (std::size_t i = 0; i < trip.source.images.size(); ++i) {
            const auto image = [i](const Document& document) {
                return document.images[i] ? document.images[i]->data
                                          : document.views[uint_member(document.json["images"][i], "bufferView")].data;
            };
            CHECK(std::ranges::equal(image(trip.source), image(trip.plain)));
        }
    }
    CHECK(count == 36);
}

TEST_CASE("cases: signs and half turns") {
    CHECK(TrackCase("rot_720_degrees.glb").continuous());
    CHECK(TrackCase("rot_sign_flips.glb").continuous());
    const TrackCase half("rot_half_turns_exact.glb");
    CHECK(half.continuous());
    for (std::size_t i = 0; i < half.after.size(); ++i) CHECK(dot(half.before[i], half.after[i]) > 0.999);
}

TEST_CASE("cases: identity, constant and single keys") {
    const TrackCase identity("rot_identity.glb");
    CHECK(std::ranges::count_if(identity.before, is_identity) >= 3);
    for (std::size_t i = 0; i < identity.after.size(); ++i) {
        if (is_identity(identity.before[i])) CHECK(identity.after[i] == identity.before[i]);
    }
    const TrackCase constant("rot_constant.glb");
    CHECK(constant.after == std::vector(12, constant.after[0]));
    CHECK(TrackCase("rot_single_key.glb").after.size() == 1);
}

TEST_CASE("cases: interpolation modes") {
    const TrackCase step("rot_step.glb");
    CHECK(step.plain.json["animations"][0]["samplers"][0]["interpolation"] == "STEP");
    CHECK(step.keeps("/animations/0/samplers/0/input"));

    const TrackCase cubic("rot_cubicspline.glb");
    for (std::size_t i = 0; i < cubic.after.size(); ++i) {
        CHECK((i % 3 == 1 ? dot(cubic.before[i], cubic.after[i]) > 0.999 : cubic.before[i] == cubic.after[i]));
    }
}

TEST_CASE("cases: ways of storing and targeting a track") {
    for (const char* name : {"rot_slightly_non_unit.glb", "rot_sparse.glb", "rot_component_ties.glb", "UPPER_CASE.GLB",
                             "bom_crlf.gltf", "two_buffers.gltf", "uri_data.gltf", "uri_percent_encoded.gltf"}) {
        INFO(name);
        CHECK(TrackCase(name).report.warnings.empty());
    }
    const TrackCase shorts("rot_normalized_short.glb");
    CHECK(Accessor(shorts.plain, index_at(shorts.plain, first_track)).component == Component::int16);
    CHECK(TrackCase("rot_pointer_target.glb").plain.json["animations"][0]["channels"][0]["target"]["path"] ==
          "pointer");
}

TEST_CASE("cases: shared rotation accessors") {
    const TrackCase shared("rot_shared_output.glb");
    CHECK(index_at(shared.plain, first_track) == index_at(shared.plain, "/animations/0/samplers/1/output"));
    CHECK(TrackCase("rot_shared_with_vertex_colour.glb").keeps(first_attributes + "COLOR_0"));
}

TEST_CASE("cases: frames") {
    for (const char* name :
         {"tan_mirrored.glb", "tan_quantized_bytes.glb", "tan_interleaved.glb", "two_buffers.gltf"}) {
        INFO(name);
        const RoundTrip trip = ordinary(name);
        check_frames(trip);
        CHECK(trip.keeps(first_attributes + "POSITION"));
        CHECK(trip.report.warnings.empty());
    }
    const RoundTrip cube = ordinary("tan_cube.glb");
    CHECK(values_at<float>(cube.plain, first_attributes + "NORMAL") ==
          values_at<float>(cube.source, first_attributes + "NORMAL"));
    CHECK(values_at(cube.plain, first_attributes + "TANGENT") == values_at(cube.source, first_attributes + "TANGENT"));

    const RoundTrip shared = ordinary("tan_shared_normal.glb");
    check_frames(shared);
    check_frames(shared, "/meshes/0/primitives/1/attributes/");

    const RoundTrip morphed = ordinary("tan_morph_targets.glb");
    check_frames(morphed);
    for (const std::string name : {"POSITION", "NORMAL", "TANGENT"})
        CHECK(morphed.keeps("/meshes/0/primitives/0/targets/0/" + name));

    const RoundTrip normal_only = ordinary("tan_normal_only.glb");
    CHECK(normal_only.keeps(first_attributes + "NORMAL"));
    CHECK(normal_only.left_alone("NORMAL without TANGENT"));
}

TEST_CASE("cases: frames that need repair") {
    check_repair("tan_skewed_5_degrees.glb", "leant");
    check_repair("tan_skewed_40_degrees.glb", "leant");
    check_repair("tan_zero_length.glb", "were zero");
    check_repair("tan_w_zero.glb", "no sign in w");
}

TEST_CASE("cases: what the encoder does not understand") {
    CHECK(ordinary("ext_accessor_index.glb").keeps("/nodes/0/extensions/ACME_wind/stiffness"));

    const RoundTrip chunk = ordinary("glb_extra_chunk.glb");
    REQUIRE(chunk.plain.extra_chunks.size() == 1);
    CHECK(chunk.plain.extra_chunks[0].type == chunk.source.extra_chunks[0].type);
    CHECK(std::ranges::equal(chunk.plain.extra_chunks[0].data, chunk.source.extra_chunks[0].data));

    const RoundTrip extras = ordinary("extras_everywhere.glb");
    CHECK(contains(extras.plain.json.dump(), "\"id\":9223372036854775783"));
    for (const char* collection : {"accessors", "bufferViews", "buffers", "images"}) {
        for (const Json& item : extras.source.json[collection]) {
            const auto same = [&](const Json& other) {
                return text(other, "name") == text(item, "name") && other["extras"] == item["extras"];
            };
            CHECK(std::ranges::count_if(array_member(extras.plain.json, collection), same) == 1);
        }
    }
    for (const char* name : {"glb_no_buffers.glb", "nothing_to_compress.glb"}) {
        const RoundTrip trip = ordinary(name);
        CHECK(trip.coded.json == trip.source.json);
        for (std::size_t i = 0; i < array_member(trip.source.json, "accessors").size(); ++i)
            CHECK(trip.keeps_accessor(i));
    }
}

TEST_CASE("every broken case is refused with its cause, and leaves nothing behind") {
    const Scratch inputs;
    const std::string deep =
        R"({"asset":{"version":"2.0"},"extras":)" + std::string(100000, '[') + std::string(100000, ']') + "}";
    const fs::path broken = cases_folder / "broken";
    const std::vector<std::pair<fs::path, std::vector<std::string>>> cases{
        {broken / "empty.glb", {"is empty"}},
        {broken / "truncated.glb", {"shorter than its header says"}},
        {broken / "gltf_1_0.glb", {"1.0 is not supported"}},
        {broken / "lfs_pointer.glb", {"not glTF", "LFS pointer"}},
        {broken / "json_syntax_error.gltf", {"line 7"}},
        {broken / "accessor_past_view.glb", {"/accessors/5", "16 bytes"}},
        {broken / "index_out_of_range.glb", {"/attributes/TANGENT", "99"}},
        {broken / "count_4_billion.glb", {"/accessors/0", "limit"}},
        {broken / "nan_key.glb", {"/accessors/2", "key 4"}},
        {broken / "missing_bin.gltf", {"not_there.bin"}},
        {broken / "uri_leaves_folder.gltf", {"../outside.bin", "--root"}},
        {inputs.write("deep_nesting.gltf", deep), {"too deep"}},
        {broken / "node_cycle.glb", {"/nodes/0", "cycle"}},
    };
    for (const auto& entry : cases) {
        const Scratch out;
        const std::string message = refusal_of([&] { encode_file(entry.first, out / "out.glb"); });
        INFO(message);
        CHECK(message.starts_with(entry.first.string() + ": "));
        for (const std::string& part : entry.second) CHECK(contains(message, part));
        CHECK(out.entries() == 0);
    }
}

}  // namespace cubewarp::test
