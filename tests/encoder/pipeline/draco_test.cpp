// Draco input: `pack` and `compare` read it, and `encode` passes it through.
#include "decoder/draco/expand_draco.hpp"
#include "encoder/pipeline/compare.hpp"
#include "tests/support/packing.hpp"
#ifdef CUBEWARP_HAS_DRACO
#include "tests/support/draco.hpp"
#endif

namespace cubewarp::test::draco_input {
namespace {

Comparison compare_bytes(const std::vector<std::uint8_t>& source, const std::vector<std::uint8_t>& result) {
    const Scratch scratch;
    return compare_files({scratch.write("a.glb", source), scratch.write("b.glb", result)}, {}, {.surface = {0.001}},
                         Workers(1));
}

}  // namespace

#ifdef CUBEWARP_HAS_DRACO
namespace {

Geometry textured_ball() {
    Geometry geometry = ball();
    geometry.tangents.clear();
    return geometry;
}

Builder compressed(const Geometry& geometry, bool is_sequential = false) {
    Builder builder;
    builder.add_node({{"mesh", add_mesh(builder, draco_primitive(builder, geometry, is_sequential))}});
    return builder;
}

Builder uncompressed(const Geometry& geometry) {
    Builder builder;
    builder.add_node({{"mesh", add_mesh(builder, builder.make_primitive(geometry))}});
    return builder;
}

std::string refusal_to_expand(Document document, std::uint64_t limit = 1 << 20) {
    return refusal_of([&] { expand_draco(document, limit); });
}

}  // namespace

TEST_CASE("compare measures a Draco mesh or point cloud against its source") {
    for (const int kind : {0, 1, 2}) {
        CAPTURE(kind);
        Geometry geometry = textured_ball();
        if (kind == 2) geometry.indices.clear();
        const Comparison found = compare_bytes(uncompressed(geometry).glb(), compressed(geometry, kind == 1).glb());
        CHECK(found.failures.empty());
        CHECK(found.report.warnings.empty());
        // Half a step along each axis.
        const double positions = found.report.error(Topic::positions).largest;
        CHECK((positions > 0 && positions < 1.01 * std::sqrt(3) / 16383));
        const double uvs = found.report.error(Topic::uvs).largest;
        CHECK((uvs > 0 && uvs < 1.01 * 0.5 / 4095));
        const double normals = found.report.error(Topic::mesh_normals).largest;
        CHECK((normals > 0 && normals < 0.3));
    }
}

TEST_CASE("pack recodes Draco primitives, and the extension and its bytes go") {
    Geometry geometry = textured_ball();
    geometry.joints.assign(geometry.positions.size(), {0, 0, 0, 0});
    geometry.weights.assign(geometry.positions.size(), {1, 0, 0, 0});
    Builder source = compressed(geometry);
    source.add_node({{"mesh", source.add("meshes", Json(source.json()["meshes"][0]))}, {"translation", {3, 0, 0}}});
    const PackTrip trip(source);
    CHECK_FALSE(contains(trip.stored.dump(), "draco"));
    CHECK(trip.report.left_alone.empty());
    CHECK(trip.report.binary_bytes.before == trip.source.stored_bytes());
    CHECK(trip.report.tally(Topic::meshes).bytes_before == trip.source.stored_bytes());
    CHECK(trip.report.tally(Topic::meshes).bytes_after == trip.report.binary_bytes.after);

    const Comparison found = compare_bytes(uncompressed(geometry).glb(), PackTrip(compressed(geometry)).file);
    CHECK(found.failures.empty());
    CHECK(compare_bytes(source.glb(), trip.file).failures.empty());
}

TEST_CASE("encode passes real Draco data through byte for byte") {
    const RoundTrip trip(compressed(textured_ball()));
    const std::string view = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/bufferView";
    CHECK(std::ranges::equal(trip.coded.views[index_at(trip.coded, view)].data,
                             trip.source.views[index_at(trip.source, view)].data));
    CHECK(trip.coded.json["accessors"] == trip.source.json["accessors"]);
    CHECK(trip.coded.lists_extension("extensionsRequired", draco_extension));
}

TEST_CASE("Draco data that is damaged, or larger than stated, gets a clear error") {
    for (const bool is_sequential : {false, true}) {
        const Document sound = open(compressed(textured_ball(), is_sequential));
        const Bytes payload = sound.views[0].data;
        CHECK(refusal_to_expand(sound) == "accepted");
        CHECK(contains(refusal_to_expand(sound, 1000), "over the limit"));

        Document changed = sound;
        for (std::size_t size = 1; size < payload.size(); size += size < 20 ? 1 : 97) {
            changed.views[0].data = payload.slice(0, size);
            CHECK(contains(refusal_to_expand(changed),
                           "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression: its Draco data is damaged"));
        }
        const auto with = [&](const char* pointer, const Json& value) {
            Document document = sound;
            document.json[Json::json_pointer(pointer)] = value;
            return refusal_to_expand(document);
        };
        const char* const id = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/attributes/NORMAL";
        CHECK(contains(with(id, 9U), "it has no attribute 9"));
        CHECK(contains(with(id, 2U), "not of its accessor's type"));
        CHECK(contains(with(id, "one"), "not a whole number"));
        CHECK(contains(with("/accessors/3/count", 30U), "triangles, which is more than its accessors allow"));
        CHECK(contains(with("/meshes/0/primitives/0/attributes/_OTHER", 3U), "outside it"));
    }
}

TEST_CASE("Draco payloads that name the same accessors each get their own") {
    Builder builder;
    Geometry moved = textured_ball();
    for (Float3& position : moved.positions) position[0] += 10;
    const Json first = draco_primitive(builder, textured_ball());
    Json second = draco_primitive(builder, moved);
    second["attributes"] = first["attributes"];
    second["indices"] = first["indices"];
    builder.add("meshes", {{"primitives", {first, second}}});
    Document document = open(builder);
    expand_draco(document, 1 << 20);
    CHECK(values_at<Float3>(document, first_attributes + "POSITION")[0][0] < 2);
    CHECK(values_at<Float3>(document, "/meshes/0/primitives/1/attributes/POSITION")[0][0] > 8);
}

#else

TEST_CASE("a build without Draco names the fix, and measures nothing from what it cannot read") {
    Builder builder;
    const std::size_t positions = builder.add("accessors", {{"componentType", 5126}, {"count", 3}, {"type", "VEC3"}});
    const Json draco{{"bufferView", builder.add_view(Random(5).bytes(40))}, {"attributes", {{"POSITION", 0}}}};
    const Json primitive{{"attributes", {{"POSITION", positions}}}, {"extensions", {{draco_extension, draco}}}};
    builder.add_node({{"mesh", add_mesh(builder, primitive)}});
    const PackTrip trip(builder);
    CHECK(any_contains(trip.report.warnings, "libdraco-dev"));
    CHECK(trip.report.error(Topic::meshes).count == 0);
    CHECK(contains(refusal_of([&] { compare_bytes(builder.glb(), trip.file); }), "libdraco-dev"));
}

#endif

}  // namespace cubewarp::test::draco_input
