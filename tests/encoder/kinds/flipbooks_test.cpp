// Mode VERTICES, from one payload up to --vertex-error.
#include <random>

#include "decoder/codec/vertices/vertices.hpp"
#include "encoder/codec/vertices/write_vertices.hpp"
#include "encoder/pipeline/compare.hpp"
#include "encoder/validate/validate.hpp"
#include "samples/generator/cloth.hpp"
#include "tests/support/files.hpp"

namespace cubewarp::test {
namespace {

// Every fifth vertex repeats the one before it, and every seventh is still.
wavelet::Motion ripples(std::size_t vertex_count, std::size_t frame_count, float bound, float roughness = 0) {
    std::mt19937 engine(3);
    wavelet::Motion motion{vertex_count, frame_count, {}, bound};
    for (std::size_t i = 0; i < vertex_count * frame_count; ++i) {
        const std::size_t vertex = i % vertex_count;
        const std::size_t frame = i / vertex_count;
        const float phase = 0.2F * static_cast<float>(frame) + 0.05F * static_cast<float>(vertex);
        const Float3 offset{roughness * static_cast<float>(engine() % 100) / 100, std::sin(phase), 2 + std::cos(phase)};
        motion.offsets.push_back(vertex % 7 == 6 ? Float3{} : vertex % 5 == 4 ? Float3(motion.offsets.back()) : offset);
    }
    return motion;
}

std::vector<std::uint8_t> payload_of_motion(const wavelet::Motion& motion, unsigned threads = 1) {
    const auto payload = wavelet::write_vertices(motion, Workers(threads));
    REQUIRE(payload.has_value());
    return payload.value_or(std::vector<std::uint8_t>());
}

std::span<std::uint8_t> bytes_to_fill(std::vector<Float3>& offsets) {
    return {reinterpret_cast<std::uint8_t*>(offsets.data()), offsets.size() * sizeof(Float3)};
}

Vec3 precisely(const Float3& value) {
    return {value[0], value[1], value[2]};
}

EncodeOptions vertices_within(double distance) {
    EncodeOptions options;
    options.vertex_error_distance = distance;
    return options;
}

std::string target_pointer(std::size_t frame, const std::string& attribute = "POSITION") {
    return "/meshes/0/primitives/0/targets/" + std::to_string(frame) + "/" + attribute;
}

// Calls visit(source, result) for each vertex, at eighths of the way from each target to the next.
template <class Visit>
void play_both(const RoundTrip& trip, std::size_t frames, const std::string& attribute, Visit visit) {
    const auto read = [&](const Document& document, std::size_t frame) {
        return std::array{values_at<Float3>(document, first_attributes + attribute),
                          values_at<Float3>(document, target_pointer(frame, attribute)),
                          values_at<Float3>(document, target_pointer(frame + 1, attribute))};
    };
    for (std::size_t frame = 0; frame + 1 < frames; ++frame) {
        const auto source = read(trip.source, frame);
        const auto result = read(trip.plain, frame);
        for (std::size_t i = 0; i < 9 * source[0].size(); ++i) {
            const auto blend = [&](const auto& parts) {
                Vec3 sum = precisely(parts[0][i / 9]);
                add_scaled(sum, precisely(parts[1][i / 9]), 1 - static_cast<double>(i % 9) / 8);
                add_scaled(sum, precisely(parts[2][i / 9]), static_cast<double>(i % 9) / 8);
                return sum;
            };
            visit(blend(source), blend(result));
        }
    }
}

}  // namespace

TEST_CASE("vertices of any shape decode within their limits, with twins alike and still ones exact") {
    for (const auto& [vertex_count, frame_count] : {std::pair(1U, 1U), {2U, 33U}, {40U, 2U}, {45U, 17U}, {70U, 64U}}) {
        for (const float bound : {3e-4F, 0.02F, 50.0F}) {
            wavelet::Motion motion = ripples(vertex_count, frame_count, bound, vertex_count == 45 ? 1 : 0);
            for (std::size_t i = 0; vertex_count == 40 && i < motion.offsets.size(); ++i)
                motion.limits.push_back(i % 3 == 0 ? bound : 9 * bound);
            std::vector<Float3> decoded(motion.offsets.size(), {1, 1, 1});
            REQUIRE(decode_payload(payload_of_motion(motion), bytes_to_fill(decoded)) == Status::ok);
            std::size_t faults = 0;
            for (std::size_t i = 0; i < decoded.size(); ++i) {
                const std::size_t vertex = i % vertex_count;
                const double error = length(minus(precisely(decoded[i]), precisely(motion.offsets[i])));
                const bool welded =
                    vertex % 7 == 6 ? decoded[i] == Float3{} : vertex % 5 != 4 || decoded[i] == decoded[i - 1];
                faults += error <= motion.limit(i / vertex_count, vertex) && welded ? 0 : 1;
            }
            CHECK(faults == 0);
        }
    }
    CHECK_FALSE(wavelet::write_vertices(ripples(9, 9, 1e-9F), Workers(1)).has_value());
    CHECK(payload_of_motion(ripples(200, 70, 0.01F), 1) == payload_of_motion(ripples(200, 70, 0.01F), 3));
}

TEST_CASE("a block of vertices decodes with the header alone, and the parts make the payload again") {
    const std::vector<std::uint8_t> payload = payload_of_motion(ripples(50, 70, 0.01F));
    std::vector<Float3> whole(std::size_t{50} * 70);
    REQUIRE(decode_payload(payload, bytes_to_fill(whole)) == Status::ok);

    vertices::Header sent;
    REQUIRE(vertices::parse_header(payload, sent) == Status::ok);
    const std::vector<std::uint8_t> header_bytes(sent.bytes.begin(), sent.bytes.end());
    vertices::Header header;
    REQUIRE(vertices::parse_header(header_bytes, header) == Status::ok);

    std::vector<std::uint8_t> joined = header_bytes;
    std::vector<std::uint32_t> starts;
    const auto receive = [&](const vertices::TileBlock& cut) {
        const std::vector<std::uint8_t> bytes(cut.bytes.begin(), cut.bytes.end());
        vertices::TileBlock block;
        CHECK(vertices::parse_block(header, bytes, 70, block) == Status::bad_data);
        REQUIRE(vertices::parse_block(header, bytes, cut.first_frame, block) == Status::ok);
        std::vector<Float3> frames(std::size_t{50} * block.frame_count);
        CHECK(vertices::decode_block(header, block, bytes_to_fill(frames).subspan(12)) == Status::wrong_size);
        CHECK(vertices::decode_block(header, block, bytes_to_fill(frames)) == Status::ok);
        CHECK(std::ranges::equal(frames, std::span(whole).subspan(std::size_t{50} * block.first_frame, frames.size())));
        joined.insert(joined.end(), bytes.begin(), bytes.end());
        starts.push_back(block.first_frame);
        return Status::ok;
    };
    CHECK(vertices::for_each_block(sent, payload, receive) == Status::ok);
    CHECK(starts == std::vector<std::uint32_t>{0, 23, 46});
    CHECK(joined == payload);
    for (std::size_t size = 0; size < payload.size(); size += 7) {
        CHECK(decode_payload(std::span(payload).first(size), bytes_to_fill(whole)) == Status::truncated);
    }
}

TEST_CASE("a flipbook holds its bounds between frames and through its node's scale") {
    Builder builder = samples::waving_cloth(11, 7, 36, true);
    builder.json()["nodes"][0]["scale"] = {3, 3, 3};
    CHECK(RoundTrip(builder).keeps(target_pointer(5)));

    EncodeOptions options = vertices_within(0.02);
    options.normal_error_degrees = 3;
    const RoundTrip trip(builder, options);
    ErrorStats distances;
    ErrorStats angles;
    play_both(trip, 36, "POSITION", [&](const Vec3& a, const Vec3& b) { distances.add(3 * length(minus(a, b))); });
    play_both(trip, 36, "NORMAL", [&](const Vec3& a, const Vec3& b) { angles.add(vector_degrees(a, b)); });
    CHECK((distances.largest > 0.015 && distances.largest <= 0.02));
    CHECK((angles.largest > 2 && angles.largest <= 3));

    const Json report = trip.report.to_json()["flipbooks"][0];
    CHECK(report["largest_distance"] == doctest::Approx(distances.largest).epsilon(1e-3).scale(0));
    CHECK(report["positions"]["bits_per_item"] < 3);
    CHECK(report["kg_percent"] > 0);
    CHECK(trip.coded.json["accessors"].size() == trip.source.json["accessors"].size());
    const Scratch scratch;
    CHECK(validate(scratch.write("cloth.glb", trip.file)).empty());

    const RoundTrip again(trip.coded, vertices_within(0.5));
    CHECK(again.keeps(target_pointer(5)));
    CHECK_FALSE(again.report.to_json().contains("flipbooks"));
}

TEST_CASE("compare holds a flipbook to limits, and fails one that it cannot match") {
    const Scratch scratch;
    const Builder builder = samples::waving_cloth(5, 4, 8, true);
    const fs::path source = scratch.write("source.glb", builder.glb());
    const fs::path coded = scratch.write("coded.glb", RoundTrip(builder, vertices_within(0.01)).file);
    const auto failures = [&](const fs::path& result, double distance, double degrees) {
        return compare_files({source, result}, {}, {.normal = {degrees}, .vertex = {distance}}, Workers(1)).failures;
    };
    CHECK(failures(coded, 0.01, 5).empty());
    CHECK(any_contains(failures(coded, 0.002, 5), "vertices stray"));
    CHECK(any_contains(failures(coded, 0.01, 1), "morphed normals stray"));
    const fs::path other = scratch.write("other.glb", samples::waving_cloth(4, 4, 8, true).glb());
    CHECK(any_contains(failures(other, 1, 45), "nothing can be matched with the flipbook"));
}

TEST_CASE("a seam between primitives stays closed, also through sparse targets") {
    Builder builder = samples::waving_cloth(5, 4, 8, false);
    Json twin = builder.json()["meshes"][0]["primitives"][0];
    std::vector<std::uint8_t> indices(30);
    std::iota(indices.begin(), indices.end(), 0);
    const std::size_t index_view = builder.add_view(indices);
    for (Json& target : twin["targets"]) {
        Json accessor = builder.json()["accessors"][target["POSITION"].get<std::size_t>()];
        accessor["sparse"] = {
            {"count", 30},
            {"indices", {{"bufferView", index_view}, {"componentType", Component::uint8}}},
            {"values", {{"bufferView", accessor["bufferView"]}, {"byteOffset", uint_member(accessor, "byteOffset")}}}};
        for (const char* key : {"bufferView", "byteOffset"}) accessor.erase(key);
        target["POSITION"] = builder.add("accessors", accessor);
    }
    builder.json()["meshes"][0]["primitives"].push_back(twin);
    builder.json()["meshes"][0]["primitives"].push_back(twin);

    const RoundTrip trip(builder, vertices_within(0.01));
    const std::string other = "/meshes/0/primitives/2/targets/3/POSITION";
    CHECK(is_coded(trip.coded, other));
    CHECK_FALSE(trip.keeps(other));
    CHECK(values_at<Float3>(trip.plain, other) == values_at<Float3>(trip.plain, target_pointer(3)));
    CHECK(trip.coded.json["accessors"].size() == trip.source.json["accessors"].size());
}

TEST_CASE("the tracks that carry a flipbook count against its bound") {
    Builder builder = samples::waving_cloth(5, 4, 8, false);
    const std::vector turns{narrow(samples::turn_about({1, 2, 3}, 17)), narrow(samples::turn_about({3, 1, 2}, 41))};
    const std::size_t times = builder.add_times({0, 0.2F});
    builder.add_channel(0, 0, "rotation", times, builder.add_accessor(turns, "VEC4"));
    EncodeOptions options = vertices_within(0.005);
    CHECK(RoundTrip(builder, options).report.error(Topic::flipbook_positions, 0).largest <= 0.005);
    options.rotation_error_degrees = 5;
    CHECK(contains(refusal_of([&] { return RoundTrip(builder, options); }), "leaves too little of --vertex-error"));
}

TEST_CASE("blend shapes, and a flipbook whose bound is too fine, stay exact with a reason") {
    Builder builder = samples::waving_cloth(5, 4, 8, false);
    const RoundTrip fine(builder, vertices_within(1e-9));
    CHECK(fine.keeps(target_pointer(3)));
    CHECK(fine.left_alone("too fine"));

    Json sampler = builder.json()["animations"][0]["samplers"][0];
    const std::size_t count = builder.json()["accessors"][uint_member(sampler, "output")]["count"];
    sampler["output"] = builder.add_accessor(std::vector(count, 0.4F), "SCALAR");
    builder.json()["animations"][0]["samplers"][0] = sampler;
    const RoundTrip mixed(builder, vertices_within(0.01));
    CHECK(mixed.keeps(target_pointer(3)));
    CHECK(mixed.left_alone("like blend shapes"));
}

TEST_CASE("a face that is keyed one shape at a time is no flipbook, but frames played out of storage order are") {
    const auto played = [](const std::vector<std::size_t>& order) {
        Builder builder = samples::waving_cloth(5, 4, 8, false);
        std::vector<float> weights(8 * order.size());
        for (std::size_t key = 0; key < order.size(); ++key) weights[8 * key + order[key]] = 1;
        const std::size_t times = builder.add_times(samples::even_times(order.size(), 0.1));
        const std::size_t output = builder.add_accessor(weights, "SCALAR");
        builder.json()["animations"][0]["samplers"][0] = {{"input", times}, {"output", output}};
        return RoundTrip(builder, vertices_within(0.01));
    };
    CHECK(played({0, 3, 1, 6, 0, 5, 3, 7, 1, 2, 6, 4, 0, 7, 5, 1}).left_alone("jump between its targets"));
    CHECK(played({3, 0, 6, 1, 7, 2, 5, 4, 3, 0, 6}).report.to_json()["flipbooks"].size() == 1);
    CHECK(played({0, 1, 2, 3, 4, 5, 6, 7, 6, 5, 4, 3, 2, 1, 0}).report.to_json()["flipbooks"].size() == 1);
}

TEST_CASE("sparse targets that are smaller than their wavelets stay") {
    Builder builder = samples::waving_cloth(15, 15, 32, false);
    std::uint8_t vertex = 0;  // Each frame lifts one, far from the last.
    const std::size_t value = builder.add_view(bytes_of(std::vector<Float3>{{0, 1, 0}}));
    for (const Json& target : builder.json()["meshes"][0]["primitives"][0]["targets"]) {
        const std::size_t index = builder.add_view(std::vector<std::uint8_t>{vertex += 37});
        Json& accessor = builder.json()["accessors"][target["POSITION"].get<std::size_t>()];
        for (const char* key : {"bufferView", "byteOffset"}) accessor.erase(key);
        accessor.update({{"min", {0, 0, 0}}, {"max", {0, 1, 0}}});
        accessor["sparse"] = {{"count", 1},
                              {"indices", {{"bufferView", index}, {"componentType", Component::uint8}}},
                              {"values", {{"bufferView", value}}}};
    }
    CHECK(RoundTrip(builder, vertices_within(0.001)).left_alone("smaller as they are"));
}

TEST_CASE("a flipbook that grows from nothing takes its diagonal from the first frame that has one") {
    Builder builder = samples::waving_cloth(5, 4, 8, false);
    EncodeOptions options;
    options.vertex_error_percent = 1;
    const double usual = RoundTrip(builder, options).report.error(Topic::flipbook_positions, 0).largest;
    const std::size_t times = builder.add_times({0, 0.01F});
    builder.add_channel(0, 0, "scale", times, builder.add_accessor(std::vector<Float3>{{}, {1, 1, 1}}, "VEC3"));
    CHECK(RoundTrip(builder, options).report.error(Topic::flipbook_positions, 0).largest ==
          doctest::Approx(usual).epsilon(0.2).scale(0));
}

}  // namespace cubewarp::test
