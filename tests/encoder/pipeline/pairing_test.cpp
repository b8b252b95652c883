// `compare` on results whose vertices have been welded, reordered or quantised.
#include "encoder/pipeline/compare.hpp"
#include "tests/support/packing.hpp"

namespace cubewarp::test::pairing {
namespace {

Builder model_of(const Geometry& geometry, Json node = Json::object()) {
    Builder builder;
    node["mesh"] = add_mesh(builder, builder.make_primitive(geometry));
    builder.add_node(node);
    return builder;
}

Comparison compare_with(const Builder& source, const std::vector<std::uint8_t>& result, const Limits& limits = {}) {
    const Scratch scratch;
    return compare_files({scratch.write("a.glb", source.glb()), scratch.write("b.glb", result)}, {}, limits,
                         Workers(1));
}

// The same faces over as many vertices, in the opposite order.
Geometry reversed(Geometry geometry) {
    const auto turn_round = [](auto&... lists) { (std::ranges::reverse(lists), ...); };
    turn_round(geometry.positions, geometry.normals, geometry.tangents, geometry.uvs, geometry.joints,
               geometry.weights);
    for (std::uint16_t& index : geometry.indices)
        index = static_cast<std::uint16_t>(geometry.positions.size() - 1 - index);
    return geometry;
}

Geometry box() {
    Geometry geometry;
    samples::add_box(geometry, {0, 0, 0}, {1, 2, 3});
    return geometry;
}

bool has_mesh_figures(const Report& report) {
    return std::ranges::any_of(std::array{Topic::positions, Topic::mesh_normals, Topic::uvs, Topic::frames},
                               [&](Topic topic) { return report.error(topic).count > 0; });
}

}  // namespace

TEST_CASE("compare finds the figures that pack reports for its meshes" * doctest::test_suite("long")) {
    for (const Builder& source : {samples::skinned_walk(), model_of(ball()), model_of(ball(64))}) {
        for (const double percent : {0.005, 0.5}) {
            CAPTURE(percent);
            PackOptions options = packing_within(0.05);
            options.position_error_percent = percent;
            const PackTrip trip(source, options);
            const Comparison found = compare_with(source, trip.file, {.frame = {1.2}, .surface = {0.05}});
            CHECK(found.failures.empty());
            CHECK_FALSE(any_contains(found.report.warnings, "not compared"));
            for (const Topic topic : {Topic::positions, Topic::mesh_normals, Topic::mesh_tangents, Topic::uvs}) {
                CHECK((found.report.error(topic).count > 0) == (trip.report.error(topic).count > 0));
                const double reported = trip.report.error(topic).largest;
                CHECK(std::abs(found.report.error(topic).largest - reported) <= 1e-4 * reported);
            }
            for (const Topic topic : {Topic::frames, Topic::lost_faces, Topic::cracks, Topic::handedness_flips})
                CHECK(found.report.error(topic).count == 0);
        }
    }
}

TEST_CASE("twins along a seam are told apart by their faces, not by their values") {
    // Two corners in one place exchange their normals. Pairing by likeness would find no error.
    const Geometry source = box();
    Geometry result = source;
    const auto twin = std::find(source.positions.begin() + 1, source.positions.end(), source.positions[0]);
    CHECK(compare_with(model_of(source), model_of(reversed(result)).glb()).report.error(Topic::mesh_normals).largest ==
          0);
    std::swap(result.normals[0], result.normals[static_cast<std::size_t>(twin - source.positions.begin())]);
    const Comparison found = compare_with(model_of(source), model_of(reversed(result)).glb(), {.frame = {1}});
    CHECK(found.report.error(Topic::mesh_normals).largest == doctest::Approx(90));
    CHECK(any_contains(found.failures, "normals stray"));
}

TEST_CASE("faces that coincide are paired by their other attributes") {
    Geometry layers = box();
    samples::add_box(layers, {0, 0, 0}, {1, 2, 3});
    for (std::size_t i = 0; i < layers.uvs.size() / 2; ++i) layers.uvs[i][0] += 5;
    Geometry result = reversed(layers);
    std::rotate(result.indices.begin(), result.indices.begin() + 36, result.indices.end());
    const Report report = compare_with(model_of(layers), model_of(result).glb()).report;
    CHECK(report.error(Topic::uvs).count == layers.uvs.size());
    CHECK(report.error(Topic::uvs).largest == 0);
}

TEST_CASE("a collapsed face that was dropped is not paired with another in its place") {
    Geometry source = box();
    samples::add_box(source, {0, 0, 0}, {0, 0, 0});
    Geometry result = source;
    result.indices.resize(36 + 3);
    const Report report = compare_with(model_of(source), model_of(result).glb()).report;
    CHECK(report.error(Topic::mesh_normals).count == 24 + 3);
    CHECK(report.error(Topic::mesh_normals).largest == 0);
    CHECK(report.error(Topic::lost_faces).count == 1);
}

TEST_CASE("--tolerance passes SPZ splats that were passed through, and refuses others") {
    const auto splats = [](unsigned seed, const Json& node) {
        Builder builder;
        const std::size_t positions = builder.add(
            "accessors",
            {{"componentType", 5126}, {"count", 2}, {"type", "VEC3"}, {"min", {0, 0, 0}}, {"max", {1, 1, 1}}});
        Json primitive{{"attributes", {{"POSITION", positions}}}, {"mode", 0}};
        primitive["extensions"]["KHR_gaussian_splatting"]["extensions"]["KHR_gaussian_splatting_compression_spz_2"] = {
            {"bufferView", builder.add_view(Random(seed).bytes(40))}};
        add_mesh(builder, primitive);
        builder.add_node(node);
        return builder;
    };
    const Builder source = splats(1, {{"mesh", 0}});
    const Limits limits{.surface = {0.001}};
    CHECK(compare_with(source, PackTrip(source).file, limits).failures.empty());
    CHECK_FALSE(compare_with(source, splats(1, {{"mesh", 0}, {"scale", {2, 1, 1}}}).glb(), limits).failures.empty());
    CHECK(contains(refusal_of([&] { compare_with(source, splats(2, {{"mesh", 0}}).glb(), limits); }), "SPZ"));
}

TEST_CASE("faces that are lost, moved or joined up otherwise get a warning and no figure") {
    Geometry source = ball();
    samples::add_box(source, {0, 1.02, 0}, {0.005, 0.005, 0.005});
    std::vector<Geometry> results(4, source);
    results[0].indices.resize(source.indices.size() - 36);
    results[1].indices.erase(results[1].indices.begin() + 300, results[1].indices.begin() + 303);
    for (Float3& position : results[2].positions) position[0] += 0.5F;
    std::swap(results[3].indices[300], results[3].indices[400]);
    for (const Geometry& result : results) {
        const Comparison found = compare_with(model_of(source), model_of(reversed(result)).glb());
        CHECK(any_contains(found.report.warnings, "cannot be paired"));
        CHECK_FALSE(has_mesh_figures(found.report));
        CHECK(found.failures.empty());
        CHECK_FALSE(compare_with(model_of(source), model_of(result).glb(), {.frame = {90}}).failures.empty());
        CHECK_FALSE(
            compare_with(model_of(source), PackTrip(model_of(result)).file, {.surface = {0.001}}).failures.empty());
    }
}

TEST_CASE("values that a tool has moved into a node and a texture transform are converted back") {
    const auto textured = [](Builder builder, const Json& texture) {
        builder.add("textures", Json::object());
        builder.json()["meshes"][0]["primitives"][0]["material"] =
            builder.add("materials", {{"normalTexture", texture}});
        return builder;
    };
    Geometry scaled_up = reversed(ball());
    for (Float3& position : scaled_up.positions) position = {position[0] * 64 + 64, position[1] * 64, position[2] * 64};
    for (samples::Float2& uv : scaled_up.uvs) uv = {uv[0] / 16, uv[1] / 16};
    scaled_up.tangents.clear();
    const Json node{{"name", "new"}, {"scale", {1. / 64, 1. / 64, 1. / 64}}, {"translation", {-1, 0, 0}}};
    const Json texture{{"index", 0}, {"extensions", {{"KHR_texture_transform", {{"scale", {16, 16}}}}}}};
    const Report report =
        compare_with(textured(model_of(ball()), {{"index", 0}}), textured(model_of(scaled_up, node), texture).glb())
            .report;
    for (const Topic topic : {Topic::positions, Topic::mesh_normals, Topic::uvs})
        CHECK((report.error(topic).count > 0 && report.error(topic).largest < 1e-5));
    CHECK(any_contains(report.warnings, "\"TANGENT\" of mesh 0 is not compared"));
    CHECK(report.error(Topic::mesh_tangents).count == 0);
}

TEST_CASE("a flipbook with renumbered vertices is not compared by index") {
    const fs::path cloth = CUBEWARP_SOURCE_DIR "/samples/Models/WavingCloth/glTF-Binary/WavingCloth.glb";
    Document document = read_document(cloth);
    const Accessor indices(document, index_at(document, "/meshes/0/primitives/0/indices"));
    const Bytes view = document.views[indices.dense.view].data;
    std::vector<std::uint8_t> bytes(view.begin(), view.end());
    ++bytes[indices.dense.offset];
    document.views[indices.dense.view].data = Bytes(bytes);
    const Scratch scratch;
    const Comparison found =
        compare_files({cloth, scratch.write("b.glb", plain_glb(document))}, {}, {.vertex = {1}}, Workers(1));
    CHECK(found.report.error(Topic::flipbook_positions, 0).count == 0);
    CHECK(any_contains(found.failures, "nothing can be matched with the flipbook vertices"));
}

}  // namespace cubewarp::test::pairing
