// Replaced bytes are freed, and everything else keeps its data.
#include <meshoptimizer.h>

#include "encoder/rewrite/meshopt_view.hpp"
#include "tests/support/files.hpp"

namespace cubewarp::test {
namespace {

// Appends a mesh's attributes to `bytes`, interleaved in the given order, with accessors into view 0.
Json interleave(Builder& builder, const Geometry& geometry, const std::vector<std::string>& order, std::size_t stride,
                std::vector<std::uint8_t>& bytes) {
    const std::size_t count = geometry.positions.size();
    std::size_t offset = bytes.size();
    bytes.resize(offset + count * stride);
    Json attributes;
    for (const std::string& name : order) {
        const auto source = name == "TANGENT"  ? bytes_of(geometry.tangents)
                            : name == "NORMAL" ? bytes_of(geometry.normals)
                                               : bytes_of(geometry.positions);
        const std::size_t size = source.size() / count;
        for (std::size_t i = 0; i < count; ++i)
            std::ranges::copy(source.subspan(i * size, size), &bytes[offset + i * stride]);
        attributes[name] = builder.add("accessors", {{"bufferView", 0},
                                                     {"byteOffset", offset},
                                                     {"componentType", 5126},
                                                     {"count", count},
                                                     {"type", size == 16 ? "VEC4" : "VEC3"}});
        offset += size;
    }
    return {{"attributes", attributes}, {"mode", 0}};
}

std::size_t uncoded_bytes(const Document& document) {
    std::size_t bytes = 0;
    for (const View& view : document.views) bytes += view.compression == cubewarp_extension ? 0 : view.data.size();
    return bytes;
}

// Compresses view 0, whose bytes are from before the filter.
Document with_meshopt(const Builder& builder, std::size_t stride, const char* filter,
                      std::string_view name = meshopt_extension) {
    Document document = open(builder);
    Json parameters{
        {"buffer", 0}, {"byteLength", 0}, {"byteStride", stride}, {"mode", "ATTRIBUTES"}, {"filter", filter}};
    document.views[0] = meshopt_view(document.views[0].data, parameters, name);
    document.json["bufferViews"][0]["extensions"][std::string(name)] = parameters;
    const Assembly assembly = assemble(document);
    return read_document(Bytes(make_glb(document, assembly.binary).flatten()));
}

// Two tracks of filtered shorts in view 0. Only the first is played.
Builder filtered_tracks() {
    Builder builder;
    const std::vector<Quat> keys = Random(41).motion(600, 2);
    std::vector<std::array<std::int16_t, 4>> shorts(keys.size());
    meshopt_encodeFilterQuat(shorts.data(), keys.size(), 8, 12, keys[0].data());
    builder.add_view(bytes_of(shorts));
    for (const int offset : {0, 2400}) {
        builder.add("accessors", {{"bufferView", 0},
                                  {"byteOffset", offset},
                                  {"componentType", 5122},
                                  {"normalized", true},
                                  {"count", 300},
                                  {"type", "VEC4"}});
    }
    builder.add_channel(builder.add("animations", Json::object()), builder.add_node(Json::object()), "rotation",
                        builder.add_times(samples::even_times(300, 1)), 0);
    return builder;
}

std::vector<std::array<float, 3>> triangles_from_least_corner(const Document& document) {
    auto triangles = values_at<std::array<float, 3>>(document, "/meshes/0/primitives/0/indices");
    for (auto& triangle : triangles) std::rotate(triangle.begin(), std::ranges::min_element(triangle), triangle.end());
    return triangles;
}

}  // namespace

TEST_CASE("frames are cut out of interleaved vertices, in any order, plain or compressed") {
    Random random(40);
    const Geometry geometry = ball();
    for (int trial = 0; trial < 12; ++trial) {
        Builder builder;
        std::vector<std::uint8_t> bytes;
        std::vector<std::string> order{"NORMAL", "POSITION", "TANGENT", "_MORE"};
        for (std::uint64_t n = random.below(24); n > 0; --n) std::ranges::next_permutation(order);
        add_mesh(builder, interleave(builder, geometry, order, 56, bytes));
        add_mesh(builder, interleave(builder, geometry, {"POSITION", "NORMAL", "_MORE"}, 56, bytes));
        builder.add_view(bytes, {{"byteStride", 56}, {"target", vertex_buffer_target}});

        const bool compressed = trial % 2 == 1;
        const RoundTrip trip(compressed ? with_meshopt(builder, 56, "NONE") : open(builder));
        for (const std::string name : {"POSITION", "_MORE"}) CHECK(trip.keeps(first_attributes + name));
        for (std::size_t accessor = 4; accessor < 7; ++accessor) CHECK(trip.keeps_accessor(accessor));
        CHECK(uncoded_bytes(trip.coded) == geometry.positions.size() * (24 + 36));
        CHECK(std::ranges::count(trip.coded.views, meshopt_extension, &View::compression) == (compressed ? 2 : 0));
    }
}

TEST_CASE("what shared a filtered meshopt view with a coded track stays compressed and exact") {
    const RoundTrip trip(with_meshopt(filtered_tracks(), 8, "QUATERNION"));
    CHECK(is_coded(trip.coded, first_track));
    CHECK(trip.keeps_accessor(1));
    const View& rest = trip.coded.views[Accessor(trip.coded, 1).dense.view];
    CHECK(rest.compression == meshopt_extension);
    CHECK(rest.data.size() == 2400);
}

TEST_CASE("KHR meshopt views are read where the library can, and pass through where it cannot") {
    Document document = with_meshopt(filtered_tracks(), 8, "QUATERNION", khr_meshopt_extension);
    const Bytes payload = document.views[0].payload;
    const Report report = encode_document(document, {}, Workers());
    if (MESHOPTIMIZER_VERSION >= 1000) {
        CHECK(is_coded(document, first_track));
    } else {
        CHECK(any_contains(report.warnings, "meshoptimizer 1.0"));
        CHECK(std::ranges::equal(document.views[0].payload, payload));
    }
    assemble(document);
    CHECK(document.lists_extension("extensionsRequired", khr_meshopt_extension));
}

TEST_CASE("emptied views are dropped") {
    const RoundTrip trip(samples::skinned_walk());
    // Positions, joints, weights, indices, bind matrices, times, a translation; frames, and a view for each clip.
    CHECK(trip.coded.views.size() == 7 + 3);
    const std::size_t coded =
        trip.report.tally(Topic::tracks).bytes_before + trip.report.tally(Topic::frames).bytes_before;
    CHECK(uncoded_bytes(trip.coded) == trip.source.stored_bytes() - coded);
}

TEST_CASE("whatever an unknown extension may point at keeps its index and its bytes") {
    Builder builder = samples::skinned_walk();
    const std::size_t track = builder.json()["animations"][0]["samplers"][3]["output"];
    const std::size_t blob = builder.add_view(Random(42).bytes(10));
    builder.json()["nodes"][0]["extensions"]["ACME_rig"] = {
        {"any", track}, {"deep", {{"bufferView", blob}}}, {"node", 2}};
    const RoundTrip trip(builder);
    CHECK(trip.plain.json["nodes"] == trip.source.json["nodes"]);
    CHECK(trip.keeps_accessor(track));
    CHECK(is_coded(trip.coded, "/animations/0/samplers/3/output"));
    for (const std::size_t view : {track, blob})
        CHECK(std::ranges::equal(trip.plain.views[view].data, trip.source.views[view].data));
    CHECK(index_at(trip.coded, first_attributes + "NORMAL") == 2);
    CHECK(any_contains(trip.report.warnings, R"(the key "any" in "ACME_rig")"));

    builder.json()["extensions"]["ACME_audio"] = {{"buffer", 0}, {"uri", "step.ogg"}};
    const RoundTrip whole_buffer(builder);
    const Bytes& source = whole_buffer.source.buffers[0];
    CHECK(std::ranges::equal(whole_buffer.plain.buffers[0].first(source.size()), source));
    CHECK(any_contains(whole_buffer.report.warnings, "ACME_audio"));
    CHECK(any_contains(whole_buffer.report.warnings, "step.ogg"));
}

TEST_CASE("the numbers of physics and interactivity point at no data") {
    Builder builder = samples::skinned_walk();
    for (const char* name : {"KHR_interactivity", "KHR_physics_rigid_bodies", "OMI_physics_body"})
        builder.json()["extensions"][name] = {{"mass", 2}, {"value", {3, 9, 10}}};
    CHECK(RoundTrip(builder).coded.stored_bytes() == RoundTrip(samples::skinned_walk()).coded.stored_bytes());
}

TEST_CASE("a sparse track without a base view is coded, and its views go") {
    const std::vector<Quat> keys = Random(44).motion(3, 5);
    Builder builder = one_track(keys);
    const std::size_t indices = builder.add_view(std::vector<std::uint8_t>{0, 1, 2});
    Json& accessor = builder.json()["accessors"][index_at(open(builder), first_track)];
    const Json view = accessor["bufferView"];
    accessor.erase("bufferView");
    accessor["sparse"] = {{"count", 3},
                          {"indices", {{"bufferView", indices}, {"componentType", 5121}}},
                          {"values", {{"bufferView", view}}}};
    const RoundTrip trip(builder);
    CHECK(is_coded(trip.coded, first_track));
    CHECK(trip.coded.views.size() == 2);
    CHECK(largest_between(keys, values_at(trip.plain, first_track)) <= 0.05);
}

TEST_CASE("a NORMAL that another primitive uses without TANGENT stays exact for it") {
    Builder builder;
    Json primitive = builder.make_primitive(ball());
    add_mesh(builder, primitive);
    primitive["attributes"].erase("TANGENT");
    add_mesh(builder, primitive);
    const RoundTrip trip(builder);
    CHECK(is_coded(trip.coded, first_attributes + "NORMAL"));
    CHECK(trip.keeps("/meshes/1/primitives/0/attributes/NORMAL"));
}

TEST_CASE("--meshopt compresses the rest without loss") {
    Builder builder = samples::skinned_walk();
    const std::vector<std::uint16_t> rows{1, 5, 9};
    const Json sparse{{"count", 3},
                      {"indices", {{"bufferView", builder.add_view(bytes_of(rows))}, {"componentType", 5123}}},
                      {"values", {{"bufferView", builder.add_view(bytes_of(std::vector<Float3>(3, {1, 2, 3})))}}}};
    builder.add("accessors", {{"componentType", 5126}, {"count", 10}, {"type", "VEC3"}, {"sparse", sparse}});
    builder.add_accessor(Random(43).bytes(1001), "SCALAR", Component::uint8);
    Json strip = builder.make_primitive(ball());
    strip["mode"] = 5;
    add_mesh(builder, strip);

    EncodeOptions options;
    options.meshopt = true;
    const RoundTrip with(builder, options);
    const RoundTrip without(builder);
    const std::size_t triangles = index_at(with.plain, "/meshes/0/primitives/0/indices");
    for (std::size_t i = 0; i < with.plain.json["accessors"].size(); ++i) {
        if (i != triangles) CHECK(elements_of(with.plain, i) == elements_of(without.plain, i));
    }
    CHECK(triangles_from_least_corner(with.plain) == triangles_from_least_corner(with.source));
    CHECK(with.coded.stored_bytes() < without.coded.stored_bytes() * 6 / 10);
    for (const View& view : with.coded.views) {
        // EXT_meshopt_compression allows vertex version 0 and index version 1 only.
        if (view.compression == meshopt_extension)
            CHECK((view.payload[0] == 0xA0 || view.payload[0] == 0xE1 || view.payload[0] == 0xD1));
    }
    CHECK(RoundTrip(with.coded, options).coded.stored_bytes() == with.coded.stored_bytes());
}

}  // namespace cubewarp::test
