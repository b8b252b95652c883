#include <algorithm>
#include <numbers>

#include "encoder/codec/fit_frames.hpp"
#include "encoder/codec/fit_packed.hpp"
#include "encoder/codec/relayout.hpp"
#include "encoder/codec/stream/fit_stream.hpp"
#include "encoder/codec/write_payload.hpp"
#include "tests/support/codec.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::test {
namespace {

using Payload = std::vector<std::uint8_t>;

Payload as_stream(const CodedTrack& track, Mode mode = Mode::rotations) {
    return write_payload({mode, Layout::stream}, {&track, 1});
}

// Fits, writes and decodes, and checks all that the goal promises. Returns the payload's size.
std::size_t check_fit(const std::vector<Quat>& keys, const TrackGoal& goal) {
    const std::optional<CodedTrack> track = fit_stream(keys, goal);
    REQUIRE(track);
    REQUIRE(is_valid(track->grid));
    const Payload payload = as_stream(*track);
    const std::vector<Quat> result = decode_as<Quat>(payload);
    CHECK(result == decoded(*track));
    CHECK(largest_degrees(keys, result) <= goal.max_error_degrees + decoder_slack_degrees(Format::float32));

    std::size_t turned = 0;
    std::size_t lost_identities = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        turned += goal.signs != Signs::free && dot(keys[i], result[i]) < 0 ? 1 : 0;
        lost_identities += is_identity(keys[i]) && !is_identity(result[i]) ? 1 : 0;
    }
    CHECK(turned == 0);
    CHECK(lost_identities == 0);
    return payload.size();
}

std::vector<Quat> swing(const Vec4& rest, const Vec3& axis, std::size_t count, double period, double degrees) {
    std::vector<Quat> keys(count);
    for (std::size_t i = 0; i < count; ++i) {
        const double phase = 2 * std::numbers::pi * static_cast<double>(i) / period;
        keys[i] = narrow(scalar::multiply(rest, turn(axis, degrees * std::sin(phase))));
    }
    return keys;
}

double largest_frame_degrees(const FrameSet& frames, const Payload& payload) {
    const auto result = decode_as<std::array<float, 7>>(payload);
    double largest = 0;
    for (std::size_t i = 0; i < result.size(); ++i) {
        const Vec4 q = widen(frames.rotations[i]);
        const auto miss = [&](const Vec4& axis, std::size_t at) {
            const Vec4 v = scalar::multiply(scalar::multiply(q, axis), conjugate(q));
            return vector_degrees({v[0], v[1], v[2]}, {result[i][at], result[i][at + 1], result[i][at + 2]});
        };
        const bool flipped = (result[i][6] < 0) != frames.left_handed[i];
        largest = std::max({largest, miss({0, 0, 1, 0}, 0), miss({1, 0, 0, 0}, 3), flipped ? 180.0 : 0.0});
    }
    return largest;
}

TEST_CASE("a fitted stream meets its goal at every length") {
    Random random(1);
    for (std::size_t count = 1; count <= 260; ++count) {
        CAPTURE(count);
        check_fit(random.motion(count, 0.5), {0.05, Signs::linear});
    }
}

TEST_CASE("a fitted stream meets its goal across tolerances, charts and blocks") {
    Random random(2);
    for (const double degrees : {0.01, 0.05, 0.7, 5.0, 60.0}) {
        for (const Signs signs : {Signs::free, Signs::kept, Signs::linear}) {
            for (const double speed : {0.01, 1.0, 6.0}) {
                CAPTURE(degrees);
                CAPTURE(speed);
                check_fit(random.motion(3000, speed), {degrees, signs});
            }
        }
    }
}

TEST_CASE("signs are kept or ignored as the goal says") {
    std::vector<Quat> keys = Random(3).motion(100, 0.5);
    const std::size_t continuous = check_fit(keys, {0.05, Signs::free});
    std::transform(keys.begin() + 40, keys.end(), keys.begin() + 40, negate<float>);
    CHECK(check_fit(keys, {0.05, Signs::free}) == continuous);
    check_fit(keys, {0.05, Signs::kept});
}

TEST_CASE("identity keys come back exactly, wherever they are") {
    for (const double degrees : {20.0, 170.0}) {
        for (const std::size_t at : {0, 37, 98, 700}) {
            std::vector<Quat> keys(701);
            for (std::size_t i = 0; i < keys.size(); ++i) {
                const double away = std::sin((static_cast<double>(i) - static_cast<double>(at)) / 31);
                keys[i] = narrow(turn({1, 2, 3 + away}, degrees * away));
            }
            REQUIRE(is_identity(keys[at]));
            check_fit(keys, {0.05, Signs::linear});
            std::ranges::transform(keys, keys.begin(), negate<float>);
            check_fit(keys, {0.05, Signs::kept});
        }
    }
}

TEST_CASE("a stream pays only for what moves") {
    Random random(4);
    const Vec4 rest = random.rotation();
    const TrackGoal goal{0.05, Signs::linear};

    SUBCASE("a constant costs its value and its count") {
        CHECK(check_fit(std::vector(100'000, narrow(rest)), goal) <= 24);
    }
    SUBCASE("a cycle costs one period") {
        const Vec3 axis = random.direction();
        CHECK(check_fit(swing(rest, axis, 5000, 25, 40), goal) <= check_fit(swing(rest, axis, 25, 25, 40), goal) + 10);
    }
    SUBCASE("a smooth hinge costs under a quarter of its packed codes, about any axis") {
        for (const Vec3& axis : {Vec3{0, 1, 0}, random.direction()}) {
            const std::vector<Quat> keys = swing(rest, axis, 1000, 97.3, 30);
            const CodedTrack packed = fit_to_error(keys, goal).value();
            CHECK(4 * check_fit(keys, goal) < write_payload({}, {&packed, 1}).size());
        }
    }
}

TEST_CASE("scattered keys are declined, and their packed fit streams at little extra cost") {
    const std::vector<Quat> keys = Random(5).rotations(2000);
    CHECK_FALSE(fit_stream(keys, {0.05}));
    const CodedTrack track = fit_to_error(keys, {0.05}).value();
    CHECK(decode_as<Quat>(as_stream(track)) == decoded(track));
    CHECK(as_stream(track).size() < write_payload({}, {&track, 1}).size() * 5 / 4);
}

TEST_CASE("stream_bits is what the writer spends") {
    const CodedTrack track = fit_stream(Random(6).motion(60, 1), {0.05, Signs::linear}).value();
    constexpr std::size_t header_bytes = 4 + 2;
    CHECK((stream_bits(track) + 7) / 8 + header_bytes == as_stream(track).size());
}

TEST_CASE("digits that were edited after fitting are still kept exactly") {
    CodedTrack track = fit_stream(Random(7).motion(600, 0.2), {0.05, Signs::linear}).value();
    SUBCASE("one digit") {
        track.digits[301].axis[1] ^= 1;
    }
    SUBCASE("fewer") {
        track.digits.resize(450);
    }
    SUBCASE("more") {
        track.digits.resize(900, track.digits.back());
    }
    CHECK(decode_as<Quat>(as_stream(track)) == decoded(track));
}

TEST_CASE("a stream converts to packed codes that decode to the same bits") {
    Random random(8);
    std::vector<CodedTrack> tracks;
    for (const std::size_t count : {1, 2, 40, 40, 1500, 7}) {
        tracks.push_back(fit_stream(random.motion(count, 3), {0.1, Signs::linear}).value());
    }
    for (const Format format : {Format::float32, Format::snorm16}) {
        const Payload tangents = random.bytes(2 * element_size(Mode::rotations, format) * 7);
        const Payload stream = write_payload({Mode::rotations, Layout::stream, format}, tracks, tangents);
        const Payload packed = relayout(stream, Layout::packed).value();
        CHECK(packed == write_payload({Mode::rotations, Layout::packed, format}, tracks, tangents));
        CHECK(decode_as<std::uint8_t>(packed) == decode_as<std::uint8_t>(stream));
        CHECK(decode_as<std::uint8_t>(relayout(packed, Layout::stream).value()) == decode_as<std::uint8_t>(packed));
    }
}

TEST_CASE("frames stay within their limit in both layouts") {
    Random random(9);
    FrameSet frames{random.motion(1500, 4), {}};
    for (std::size_t i = 0; i < frames.rotations.size(); ++i) frames.left_handed.push_back(i / 100 % 3 == 0);

    for (const double degrees : {0.02, 0.3, 1.0, 8.0, 70.0}) {
        CAPTURE(degrees);
        const CodedTrack fixed = fit_frames_to_error(frames, degrees, Layout::packed).value();
        const Payload packed = write_payload({Mode::frames}, {&fixed, 1});
        const Payload stream = as_stream(fit_frames_to_error(frames, degrees, Layout::stream).value(), Mode::frames);
        CHECK(largest_frame_degrees(frames, packed) <= degrees + 1e-3);
        CHECK(largest_frame_degrees(frames, stream) <= degrees + 1e-3);
        CHECK(stream.size() < packed.size() * 2 / 3);
        CHECK(decode_as<float>(relayout(stream, Layout::packed).value()) == decode_as<float>(stream));
    }
    CHECK_FALSE(fit_frames_to_error(frames, 1e-4, Layout::stream));
    CHECK_FALSE(fit_frames_to_error(frames, 1e-4, Layout::packed));
}

TEST_CASE("axis-aligned frames come back exactly at any limit") {
    FrameSet frames;
    std::vector<std::array<float, 7>> expected;
    const std::array<Vec3, 6> axes{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
    for (const Vec3& n : axes) {
        for (const Vec3& t : axes) {
            if (dot(n, t) != 0) continue;
            frames.rotations.push_back(frame_rotation(n, t));
            frames.left_handed.push_back(false);
            const Quat head = narrow({n[0], n[1], n[2], t[0]});
            const Quat tail = narrow({t[1], t[2], 1, 0});
            expected.push_back({head[0], head[1], head[2], head[3], tail[0], tail[1], tail[2]});
        }
    }
    for (const Layout layout : {Layout::packed, Layout::stream}) {
        for (const double degrees : {0.01, 1.0, 120.0}) {
            const CodedTrack track = fit_frames_to_error(frames, degrees, layout).value();
            CHECK(decode_as<std::array<float, 7>>(write_payload({Mode::frames, layout}, {&track, 1})) == expected);
        }
    }
}

}  // namespace
}  // namespace cubewarp::test
