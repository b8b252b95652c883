#include "encoder/codec/search.hpp"

#include "encoder/codec/fit_frames.hpp"
#include "tests/support/codec.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::test {
namespace {

double degrees_to(const Grid& grid, const Digits& digits, const Quat& key) {
    return rotation_degrees(scalar::rotation(grid, digits), widen(key));
}

}  // namespace

TEST_CASE("the scalar search finds the nearest of all codes") {
    Random random(10);
    for (const Grid& grid : {centred_grid(6, 4), centred_grid(7, 4), end_inclusive_grid(7, 4)}) {
        for (const Quat& key : random.rotations(300)) {
            double nearest = 180;
            for (std::uint64_t code = 0; code < grid.code_count(); ++code) {
                nearest = std::min(nearest, degrees_to(grid, scalar::split_code(grid, code), key));
            }
            CHECK(degrees_to(grid, scalar::nearest(grid, widen(key)), key) == doctest::Approx(nearest));
        }
    }
}

TEST_CASE("the SIMD search is as near as the scalar one, and the same on every instruction set") {
    Grid window{30000, {-40000, -200, 0}, {40001, 301, 1}, 1, {1000, {100, -400, 7}, 6}};
    for (const Grid& grid : {centred_grid(20, 8), end_inclusive_grid(19, 4), centred_grid(511, 4),
                             centred_grid(1023, 4), centred_grid(41285, 4), window}) {
        Random random(11);
        std::vector<Quat> keys = random.rotations(2003);
        for (Quat& key : keys) {
            if (grid.charts > 1) break;
            const Vec4 inside = scalar::rotation(grid, random.digits(grid));
            key = narrow(scalar::multiply(inside, turn(random.direction(), 0.004)));
        }

        std::vector<Digits> first_target;
        on_every_target([&] {
            std::vector<Digits> digits(keys.size());
            const Misses misses = find_nearest(grid, keys, digits);
            double excess = 0;
            double largest = 0;
            for (std::size_t i = 0; i < keys.size(); ++i) {
                const double degrees = degrees_to(grid, digits[i], keys[i]);
                excess = std::max(excess, degrees - degrees_to(grid, scalar::nearest(grid, widen(keys[i])), keys[i]));
                largest = std::max(largest, degrees);
                if (grid.charts == 8) REQUIRE(dot(scalar::rotation(grid, digits[i]), widen(keys[i])) > 0);
            }
            CHECK(excess < 5e-5);
            CHECK(misses.largest > miss_of(largest - 5e-5));
            CHECK(misses.largest < miss_of(largest + 5e-5));
            if (first_target.empty()) first_target = digits;
            CHECK(digits == first_target);
        });
    }
}

TEST_CASE("every width from 16 to 48 bits reaches the paper's error") {
    Random random(12);
    const std::vector<Quat> keys = random.rotations(20000);
    for (const std::uint32_t charts : {4U, 8U}) {
        for (unsigned bits = 16; bits <= 48; ++bits) {
            const auto levels = static_cast<std::uint32_t>(std::cbrt(std::ldexp(1.0, static_cast<int>(bits)) / charts));
            CodedTrack track{centred_grid(levels, charts), std::vector<Digits>(keys.size())};
            find_nearest(track.grid, keys, track.digits);
            CHECK(largest_degrees(decoded(track), keys) <= 136.0 / levels);
        }
    }
}

TEST_CASE("frames get the grid that suits them") {
    Random random(13);
    FrameSet organic{random.rotations(5000), std::vector<bool>(5000)};
    CHECK(fit_frames_to_bits(organic, 16).grid == centred_grid(20, 8));
    CHECK(fit_frames_to_bits(organic, 24).grid == centred_grid(128, 8));

    FrameSet boxy{random.rotations(10), std::vector<bool>(110, true)};
    boxy.rotations.resize(110, frame_rotation({1, 0, 0}, {0, 1, 0}));
    const CodedTrack track = fit_frames_to_bits(boxy, 16);
    REQUIRE(track.grid == end_inclusive_grid(19, 8));
    const scalar::Frame frame = scalar::frame(track.grid, track.digits.back());
    CHECK(frame.normal == Vec3{1, 0, 0});
    CHECK(frame.tangent == Vec3{0, 1, 0});
    CHECK(frame.handedness == -1);
}

}  // namespace cubewarp::test
