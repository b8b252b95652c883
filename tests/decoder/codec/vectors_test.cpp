// The frozen test vectors, with every instruction set.
#include <filesystem>
#include <fstream>

#include "tests/support/clip_checks.hpp"
#include "tests/support/codec.hpp"
#include "tests/support/mesh_checks.hpp"

namespace cubewarp::test {
namespace {

const std::filesystem::path vectors_folder = std::filesystem::path(CUBEWARP_SOURCE_DIR) / "extension-spec/vectors";

template <class Number>
std::vector<Number> numbers_in(const std::filesystem::path& path) {
    std::vector<Number> numbers(std::filesystem::file_size(path) / sizeof(Number));
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char*>(numbers.data()), std::ssize(numbers) * sizeof(Number));
    return numbers;
}

template <class Number>
bool decodes_to(std::span<const std::uint8_t> payload, const std::filesystem::path& expected, double tolerance) {
    return std::ranges::equal(decode_as<Number>(payload), numbers_in<Number>(expected),
                              [=](Number a, Number b) { return std::abs(a - b) <= tolerance; });
}

// Only the rotations that a decoder computes have a tolerance. They are checked and then copied, so that all the rest
// can be compared bit for bit.
bool clip_decodes_to(std::span<const std::uint8_t> payload, const std::filesystem::path& path) {
    std::vector<std::uint8_t> ours = decode_as<std::uint8_t>(payload);
    const auto expected = numbers_in<std::uint8_t>(path);
    if (ours.size() != expected.size()) return false;
    for (std::size_t i = 0; i < clips::entry_at<clips::TableHeader>(expected, 0).channel_count; ++i) {
        const clips::ChannelEntry entry = clip_entry(expected, i);
        if (entry.property != clips::Property::rotation || !owns_values(entry) ||
            entry.storage == clips::Storage::exact)
            continue;
        for (std::size_t key = 0; key < entry.key_count; ++key) {
            const std::size_t at = entry.value_offset() + key * entry.key_floats() * sizeof(float);
            if (!std::ranges::equal(clip_floats(ours, at, 4), clip_floats(expected, at, 4),
                                    [](float a, float b) { return std::abs(a - b) <= float_tolerance; }))
                return false;
            std::memcpy(&ours[at], &expected[at], sizeof(Quat));
        }
    }
    return ours == expected;
}

// The same for a mesh, where only the vectors of normals and tangents have one. The expected ones are nearly exact.
bool mesh_decodes_to(std::span<const std::uint8_t> payload, const std::filesystem::path& path) {
    std::vector<std::uint8_t> ours;
    const auto expected = numbers_in<std::uint8_t>(path);
    bool is_close = decode_mesh(payload, ours) == Status::ok && ours.size() == expected.size();
    meshes::for_each_array(payload, [&](const meshes::PlacedArray& array) {
        for (std::size_t i = 0; is_close && array.has_directions() && i < array.part.vertex_count; ++i) {
            const std::size_t at = array.offset + i * array.header.element_size();
            is_close = std::ranges::equal(clip_floats(ours, at, 3), clip_floats(expected, at, 3), [](float a, float b) {
                return std::abs(a - b) <= meshes::direction_tolerance / 2;
            });
            std::memcpy(&ours[at], &expected[at], sizeof(meshes::Direction));
        }
    });
    return is_close && ours == expected;
}

}  // namespace

TEST_CASE("every test vector decodes to its expected bytes") {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(vectors_folder)) {
        if (entry.path().extension() != ".payload") continue;
        INFO(entry.path().filename().string());
        const auto payload = numbers_in<std::uint8_t>(entry.path());
        const auto expected = std::filesystem::path(entry.path()).replace_extension(".decoded");
        PayloadInfo info;
        REQUIRE(inspect_payload(payload, info) == Status::ok);
        const double tolerance = has_digits(info.mode) ? float_tolerance : 0;
        on_every_target([&] {
            if (info.mode == Mode::clip) {
                CHECK(clip_decodes_to(payload, expected));
            } else if (info.mode == Mode::mesh) {
                CHECK(mesh_decodes_to(payload, expected));
            } else {
                CHECK((info.format == Format::float32 ? decodes_to<float>(payload, expected, tolerance)
                                                      : decodes_to<std::int16_t>(payload, expected, 1)));
            }
        });
        ++count;
    }
    CHECK(count >= 25);
}

TEST_CASE("every invalid vector of a clip or a mesh is refused as its label says") {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(vectors_folder / "invalid")) {
        const std::string name = entry.path().filename().string();
        if (name.find("-clip-") == std::string::npos && name.find("-mesh-") == std::string::npos) continue;
        INFO(name);
        const auto payload = numbers_in<std::uint8_t>(entry.path());
        on_every_target([&] {
            PayloadInfo info;
            Status status = inspect_payload(payload, info);
            std::vector<std::uint8_t> decoded(info.decoded_size);
            std::vector<std::uint8_t> scratch(scratch_size(payload));
            if (status == Status::ok) status = decode_payload(payload, decoded, scratch);
            CHECK(status != Status::ok);
            CHECK((status == Status::unsupported) == name.starts_with("PAYLOAD_UNSUPPORTED"));
            CHECK((status == Status::truncated) == name.starts_with("PAYLOAD_TRUNCATED"));
            CHECK((status == Status::excess_bytes) == name.starts_with("PAYLOAD_EXCESS"));
            CHECK((status == Status::bad_grid) == name.starts_with("PAYLOAD_GRID"));
        });
        ++count;
    }
    CHECK(count >= 64);
}

}  // namespace cubewarp::test
