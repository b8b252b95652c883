// What pack keeps of a mesh's order and of what its primitives share, and what it leaves alone.
#include <limits>
#include <set>

#include "tests/support/meshes.hpp"

namespace cubewarp::test {
namespace {

std::vector<std::uint32_t> widened(const std::vector<std::uint16_t>& indices) {
    return {indices.begin(), indices.end()};
}

// Its triangles in no useful order.
Geometry shuffled_sheet(std::size_t columns = 12) {
    Geometry sheet = wavy_sheet(0, columns);
    Random random(600);
    for (std::size_t count = sheet.indices.size() / 3; count > 1; --count) {
        const auto at = [&](std::size_t triangle) {
            return sheet.indices.begin() + static_cast<std::ptrdiff_t>(3 * triangle);
        };
        std::swap_ranges(at(count - 1), at(count), at(random.below(count - 1)));
    }
    return sheet;
}

// The values at the vertices of two sheets that lie where they meet, at this x.
std::pair<std::set<Float3>, std::set<Float3>> border_of(const Document& document, std::size_t mesh,
                                                        const Geometry& sheet, float x) {
    const auto positions = in_source_order<Float3>(document, "POSITION", mesh);
    const auto normals = in_source_order<Float3>(document, "NORMAL", mesh);
    std::pair<std::set<Float3>, std::set<Float3>> border;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        if (sheet.positions[i][0] != x) continue;
        border.first.insert(positions[i]);
        border.second.insert(normals[i]);
    }
    REQUIRE(border.first.size() == 13);
    return border;
}

}  // namespace

TEST_CASE("triangles come back whole, in an order that suits a vertex cache") {
    Builder builder;
    const Geometry sheet = shuffled_sheet(100);
    show(builder, numbered_primitive(builder, sheet));
    const std::vector<std::uint32_t> indices = source_indices(PackTrip(builder).plain);
    std::vector<Triangle> found = turned_triangles(indices);
    std::vector<Triangle> expected = turned_triangles(widened(sheet.indices));
    std::ranges::sort(found);
    std::ranges::sort(expected);
    CHECK(found == expected);

    std::vector<std::uint32_t> loaded(16, UINT32_MAX);
    for (const std::uint32_t index : indices) {
        if (std::find(loaded.end() - 16, loaded.end(), index) == loaded.end()) loaded.push_back(index);
    }
    // The shuffled order loads nearly three vertices a triangle, and a spiral one.
    CHECK(static_cast<double>(loaded.size()) < 0.85 * static_cast<double>(found.size()));
}

TEST_CASE("the triangles of a blended material, or of a blended variant, keep their order") {
    for (const bool is_variant : {false, true}) {
        Builder builder;
        const Geometry sheet = shuffled_sheet();
        Json primitive = numbered_primitive(builder, sheet);
        const Json blended{{"material", builder.add("materials", {{"alphaMode", "BLEND"}})}, {"variants", {0}}};
        if (is_variant) {
            primitive["extensions"]["KHR_materials_variants"]["mappings"] = Json::array({blended});
        } else {
            primitive["material"] = blended["material"];
        }
        show(builder, primitive);
        CHECK(turned_triangles(source_indices(PackTrip(builder).plain)) == turned_triangles(widened(sheet.indices)));
    }
}

TEST_CASE("every vertex and index keeps its place when asked, or where an unknown extension could notice") {
    for (const bool is_asked : {false, true}) {
        Builder builder;
        Geometry sheet = shuffled_sheet();
        sheet.indices.resize(sheet.indices.size() / 6 * 3);
        Json primitive = numbered_primitive(builder, sheet);
        if (!is_asked) primitive["extensions"]["ACME_outline"] = {{"label", "edges"}};
        show(builder, primitive);
        PackOptions options;
        options.keep_vertex_order = is_asked;
        const PackTrip trip(builder, options);
        CHECK(attribute_of<float>(trip.plain, "_ID") == attribute_of<float>(trip.source, "_ID"));
        CHECK(source_indices(trip.plain) == widened(sheet.indices));
        CHECK(left_alone(trip, "ACME_outline") == !is_asked);
        CHECK(trip.report.tally(Topic::meshes).bytes_after < trip.report.tally(Topic::meshes).bytes_before / 3);
    }
}

TEST_CASE("lines, strips and fans keep their mode and their sequence, with indices or without") {
    for (const unsigned mode : {0, 1, 2, 3, 4, 5, 6}) {
        for (const bool is_indexed : {false, true}) {
            for (const bool keeps_order : {false, true}) {
                INFO("mode ", mode, is_indexed ? ", indexed" : "", keeps_order ? ", in order" : "");
                Builder builder;
                Geometry sheet = shuffled_sheet(3);
                sheet.indices.resize(40);
                sheet.indices[7] = sheet.indices[6];
                Json primitive = numbered_primitive(builder, sheet);
                primitive["mode"] = mode;
                if (!is_indexed) primitive.erase("indices");
                show(builder, primitive);
                PackOptions options;
                options.keep_vertex_order = keeps_order;
                const PackTrip trip(builder, options);

                std::vector<std::uint32_t> found = source_indices(trip.plain);
                if (mode == 0 && !is_indexed && !keeps_order) std::ranges::sort(found);
                CHECK(found == source_indices(trip.source));
                CHECK(primitive_of(trip.plain)["mode"] == mode);
                if (keeps_order || mode == 0) CHECK(primitive_of(trip.plain).contains("indices") == is_indexed);
                CHECK(trip.report.left_alone.empty());
            }
        }
    }
}

TEST_CASE("unindexed triangles are welded") {
    const Geometry sheet = wavy_sheet(0);
    Geometry soup;
    for (const std::uint16_t index : sheet.indices) {
        soup.positions.push_back(sheet.positions[index]);
        soup.normals.push_back(sheet.normals[index]);
    }
    Builder builder;
    Json primitive = builder.make_primitive(soup);
    primitive.erase("mode");
    show(builder, primitive);
    const PackTrip trip(builder);
    CHECK(attribute_of<Float3>(trip.plain, "POSITION").size() == sheet.positions.size());
    CHECK(Accessor(trip.plain, primitive_of(trip.plain)["indices"]).count == sheet.indices.size());
}

TEST_CASE("meshes that meet still do, with no crease, whatever their sizes and even if one passes through") {
    for (const double width : {1.0, 3.0, 4000.0}) {
        for (const bool passes : {false, true}) {
            INFO("width ", width, passes ? ", beside one that passes" : "");
            Builder builder;
            const std::array sheets{wavy_sheet(0), wavy_sheet(1, 40, width)};
            for (const Geometry& sheet : sheets) show(builder, numbered_primitive(builder, sheet));
            if (passes) {
                builder.json()["meshes"][0]["primitives"][0]["attributes"]["_FRAME"] =
                    builder.add_accessor(sheets[0].tangents, "MAT2");
            }
            const PackTrip trip(builder);
            CHECK(border_of(trip.plain, 0, sheets[0], 1) == border_of(trip.plain, 1, sheets[1], 1));
            CHECK(left_alone(trip, "matrices") == passes);
        }
    }
}

TEST_CASE("primitives that shared their accessors still do, and equal ones that did not still do not") {
    Builder builder;
    const Geometry sheet = wavy_sheet(0);
    const Json primitive = builder.make_primitive(sheet);
    show(builder, primitive);
    const std::size_t alone = PackTrip(builder).report.tally(Topic::meshes).bytes_after;
    show(builder, primitive);
    show(builder, builder.make_primitive(sheet));

    const PackTrip trip(builder);
    CHECK(primitive_of(trip.plain, 1) == primitive_of(trip.plain, 0));
    CHECK(trip.report.tally(Topic::meshes).bytes_after < alone + 50);
    CHECK(attribute_of<Float3>(trip.plain, "NORMAL", 2) == attribute_of<Float3>(trip.plain, "NORMAL", 0));
    const auto offset_of = [&](std::size_t mesh) {
        return Accessor(trip.plain, primitive_of(trip.plain, mesh)["attributes"]["POSITION"]).dense.offset;
    };
    CHECK(offset_of(2) != offset_of(0));
}

TEST_CASE("primitives that draw parts of one list of vertices each get their own, unless that must keep its order") {
    for (const bool keeps_order : {false, true}) {
        Builder builder;
        const Geometry sheet = wavy_sheet(0);
        Json primitive = numbered_primitive(builder, sheet);
        const auto middle = sheet.indices.begin() + static_cast<std::ptrdiff_t>(sheet.indices.size() / 2);
        const std::array<std::vector<std::uint16_t>, 2> halves{
            {{sheet.indices.begin(), middle}, {middle, sheet.indices.end()}}};
        for (const std::vector<std::uint16_t>& half : halves) {
            primitive["indices"] = builder.add_accessor(half, "SCALAR", Component::uint16);
            show(builder, primitive);
        }
        PackOptions options;
        options.keep_vertex_order = keeps_order;
        const PackTrip trip(builder, options);
        CHECK((primitive_of(trip.plain, 0)["attributes"] == primitive_of(trip.plain, 1)["attributes"]) == keeps_order);
        CHECK(attribute_of<float>(trip.plain, "_ID").size() == (keeps_order ? 13 * 13 : 13 * 7));
        for (std::size_t mesh = 0; mesh < 2; ++mesh)
            CHECK(std::ranges::is_permutation(turned_triangles(source_indices(trip.plain, mesh)),
                                              turned_triangles(widened(halves[mesh]))));
    }
}

TEST_CASE("a primitive that cannot be coded passes through, and the report says why") {
    const std::vector<std::pair<std::string, std::function<void(Geometry&)>>> faults{
        {"not finite", [](Geometry& g) { g.positions[9][1] = std::numeric_limits<float>::quiet_NaN(); }},
        {"index beyond", [](Geometry& g) { g.indices[4] = 5000; }},
        {"differ in length", [](Geometry& g) { g.uvs.pop_back(); }},
    };
    for (const auto& [reason, damage] : faults) {
        Builder builder;
        Geometry sheet = wavy_sheet(0);
        damage(sheet);
        const Json primitive = builder.make_primitive(sheet);
        show(builder, primitive);
        show(builder, builder.make_primitive(wavy_sheet(5)));
        const PackTrip trip(builder);
        CHECK(left_alone(trip, reason));
        CHECK(trip.report.tally(Topic::meshes).items == sheet.positions.size());
        for (const Json& accessor : primitive["attributes"])
            CHECK(elements_of(trip.plain, accessor) == elements_of(trip.source, accessor));
    }
}

TEST_CASE("a mesh's payload counts towards the limit on a model's size, whatever its views say") {
    Builder builder;
    show(builder, builder.make_primitive(wavy_sheet(0, 400)));
    const PackTrip trip(builder);
    ReadOptions options;
    for (const Json& view : trip.stored["bufferViews"])
        options.max_decoded_bytes =
            std::min<std::uint64_t>(options.max_decoded_bytes, 20 * uint_member(view, "byteLength"));
    CHECK(contains(refusal_of([&] { decode_to_glb(trip.file, options); }), "over the limit"));
}

}  // namespace cubewarp::test
