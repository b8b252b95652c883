// The frozen test vectors, with every instruction set.
#include <filesystem>
#include <fstream>

#include "tests/support/codec.hpp"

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
            CHECK((info.format == Format::float32 ? decodes_to<float>(payload, expected, tolerance)
                                                  : decodes_to<std::int16_t>(payload, expected, 1)));
        });
        ++count;
    }
    CHECK(count >= 25);
}

}  // namespace cubewarp::test
