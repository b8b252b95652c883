#include "encoder/codec/write_payload.hpp"
#include "tests/support/codec.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::test {
namespace {

CodedTrack random_track(Random& random, const Grid& grid, std::size_t count) {
    CodedTrack track{grid, std::vector<Digits>(count)};
    for (Digits& digits : track.digits) digits = random.digits(grid);
    return track;
}

Status decode_status(const std::vector<std::uint8_t>& payload) {
    PayloadInfo info;
    if (const Status status = inspect_payload(payload, info); status != Status::ok) return status;
    if (info.decoded_size > 1 << 20) return Status::wrong_size;
    std::vector<std::uint8_t> destination(info.decoded_size);
    return decode_payload(payload, destination);
}

// Two keys on the centred grid of 25 levels: the identity, and code 0.
const std::vector<std::uint8_t> two_keys{1, 0, 0, 2, 16, 4, 2, 25, 25, 47, 25, 47, 25, 47, 0x84, 0x1E, 0, 0};

}  // namespace

TEST_CASE("a payload written by hand from the specification decodes") {
    const auto keys = decode_as<Quat>(two_keys);
    CHECK(keys[0] == Quat{0, 0, 0, 1});
    const double y = -(0.373964 * 0.96 * 0.96 * 0.96 + 0.626036 * 0.96);
    const double w = 1 / std::sqrt(3 * y * y + 1);
    CHECK(keys[1][0] == doctest::Approx(y * w).epsilon(1e-6));
    CHECK(keys[1][3] == doctest::Approx(w).epsilon(1e-6));
}

TEST_CASE("packed tracks on any grids come back in order") {
    Random random(4);
    for (int trial = 0; trial < 200; ++trial) {
        std::vector<CodedTrack> tracks;
        std::vector<Quat> expected;
        for (std::size_t n = 1 + random.below(5); n > 0; --n) {
            tracks.push_back(random_track(random, random.grid(), 1 + random.below(400)));
            for (const Quat& key : decoded(tracks.back())) expected.push_back(key);
        }
        CHECK(decode_as<Quat>(write_payload({}, tracks)) == expected);
    }
}

TEST_CASE("cubic tangents come back bit for bit around their values") {
    Random random(5);
    const std::vector tracks{random_track(random, centred_grid(101, 4), 3),
                             random_track(random, centred_grid(101, 8), 5)};
    const Quat zero{};
    const Quat a{1, 2, 3, 4};
    const Quat b{-0.0F, 1e-30F, 7, -8};
    const std::vector<Quat> tangents{a, b, zero, zero, b, b, zero, a, zero, zero};
    const auto payload = write_payload({}, tracks, {reinterpret_cast<const std::uint8_t*>(tangents.data()), 160});

    std::vector<Quat> expected = decoded(tracks[0]);
    for (std::size_t key = 0; key < 5; ++key) {
        expected.insert(expected.end(), {tangents[2 * key], decoded(tracks[1])[key], tangents[2 * key + 1]});
    }
    CHECK(decode_as<Quat>(payload) == expected);
    CHECK(payload.size() == write_payload({}, tracks).size() + 3 + 5 * sizeof(Quat));
}

TEST_CASE("each kind of damage has its own status") {
    const auto changed = [](std::size_t at, std::uint8_t value) {
        std::vector<std::uint8_t> payload = two_keys;
        payload[at] = value;
        return decode_status(payload);
    };
    CHECK(changed(0, 2) == Status::unsupported);
    CHECK(changed(1, 9) == Status::unsupported);
    CHECK(changed(2, 128) == Status::unsupported);
    CHECK(changed(3, 0) == Status::bad_data);
    CHECK(changed(3, 1) == Status::bad_data);
    CHECK(changed(4, 15) == Status::bad_grid);
    CHECK(changed(5, 3) == Status::bad_grid);
    CHECK(changed(7, 0) == Status::bad_grid);
    CHECK(changed(9, 127) == Status::bad_grid);

    std::vector<std::uint8_t> payload = two_keys;
    std::vector<std::uint8_t> short_destination(16);
    CHECK(decode_payload(payload, short_destination) == Status::wrong_size);
    payload.push_back(0);
    CHECK(decode_status(payload) == Status::excess_bytes);
    for (payload.pop_back(); !payload.empty();) {
        payload.pop_back();
        CHECK(decode_status(payload) == Status::truncated);
    }
}

TEST_CASE("a damaged payload that is accepted still decodes to unit rotations") {
    Random random(6);
    std::size_t accepted = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        const std::vector tracks{random_track(random, random.grid(), 1 + random.below(40))};
        std::vector<std::uint8_t> payload = write_payload({}, tracks);
        payload[4 + random.below(payload.size() - 4)] ^= static_cast<std::uint8_t>(1 << random.below(8));
        if (decode_status(payload) != Status::ok) continue;
        ++accepted;
        for (const Quat& key : decode_as<Quat>(payload)) REQUIRE(std::abs(dot(key, key) - 1) < 1e-6);
    }
    CHECK(accepted > 1000);
}

}  // namespace cubewarp::test
