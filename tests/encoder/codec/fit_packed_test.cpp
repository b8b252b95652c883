#include "encoder/codec/fit_packed.hpp"

#include "tests/support/codec.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::test {
namespace {

// Keys half a turn apart, with the continuous signs that a player would give them.
std::vector<Quat> half_turns(const Vec4& start, const Vec3& axis, std::size_t count) {
    std::vector<Quat> keys;
    for (std::size_t i = 0; i < count; ++i) {
        const Quat key = narrow(scalar::multiply(start, turn(axis, 180.0 * static_cast<double>(i))));
        keys.push_back(i > 0 && dot(keys.back(), key) < 0 ? negate(key) : key);
    }
    return keys;
}

void check_directions(const std::vector<Quat>& keys, const std::optional<CodedTrack>& track, double max_degrees) {
    INFO(keys.size(), " keys from ", keys[0][0], " ", keys[0][3], " within ", max_degrees);
    REQUIRE(track);
    const std::vector<Quat> result = decoded(*track);
    CHECK(largest_degrees(result, keys) <= max_degrees);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        CHECK(dot(result[i], keys[i]) > 0);
        if (i > 0) CHECK(dot(result[i - 1], result[i]) >= 0);
    }
}

}  // namespace

TEST_CASE("a fitted track meets its bound and keeps its signs") {
    Random random(20);
    for (int trial = 0; trial < 300; ++trial) {
        const std::vector<Quat> keys = random.motion(1 + random.below(200), std::pow(10, random.between(-2, 1.3)));
        const double bound = std::pow(10, random.between(-2.3, 1));
        check_directions(keys, fit_to_error(keys, {bound, Signs::linear}), bound + 2e-5);
    }
}

TEST_CASE("a small range needs few bits, a hinge one axis, and a constant none") {
    Random random(21);
    const TrackGoal goal{0.05, Signs::linear};
    CHECK(code_bits(fit_to_error(random.rotations(5000), {0.05, Signs::free})->grid) == 37);
    CHECK(code_bits(fit_to_error(random.motion(100, 0.1), goal)->grid) <= 20);

    const Vec4 rest = random.rotation();
    std::vector<Quat> hinge(90);
    for (int degrees = 0; degrees < 90; ++degrees) {
        hinge[degrees] = narrow(scalar::multiply(rest, turn({0, 1, 0}, degrees)));
    }
    CHECK(code_bits(fit_to_error(hinge, goal)->grid) <= 11);
    CHECK(code_bits(fit_to_error(std::vector(12, narrow(rest)), goal)->grid) == 0);
}

TEST_CASE("identity keys come back exactly, at any width") {
    Random random(22);
    for (unsigned bits = 16; bits <= 48; ++bits) {
        std::vector<Quat> keys = bits % 2 == 0 ? random.rotations(50) : random.motion(50, 2);
        keys[7] = {0, 0, 0, 1};
        const auto by_bits = fit_to_bits(keys, bits, {});
        CHECK(code_bits(by_bits->grid) <= bits);
        CHECK(decoded(*by_bits)[7] == keys[7]);
        CHECK(decoded(*fit_to_error(keys, {0.01 * bits, Signs::kept}))[7] == keys[7]);
    }
}

TEST_CASE("half turns keep their direction") {
    Random random(23);
    const TrackGoal goal{0.05, Signs::linear};
    for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{1, 1, 0}, Vec3{1, 2, 3}}) {
        std::vector<Quat> keys = half_turns({0, 0, 0, 1}, axis, 40);
        check_directions(keys, fit_to_error(keys, goal), 0.05);
        keys = half_turns(turn({1, 0, 0}, 90), axis, 9);
        check_directions(keys, fit_to_error(keys, goal), 0.05);
    }
    for (int trial = 0; trial < 200; ++trial) {
        const std::vector<Quat> keys = half_turns(random.rotation(), random.direction(), 2 + random.below(30));
        check_directions(keys, fit_to_error(keys, goal), 0.05);
        const std::vector<Quat> few(keys.begin(), keys.begin() + std::min<std::ptrdiff_t>(std::ssize(keys), 5));
        check_directions(few, fit_to_bits(few, 32, goal), 0.34);
    }
}

TEST_CASE("a bound beyond 48 bits is not met") {
    CHECK_FALSE(fit_to_error(Random(24).rotations(1000), {0.002, Signs::free}));
}

}  // namespace cubewarp::test
