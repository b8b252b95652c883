// The shortcut for simple tracks must be invisible: the same bits and the same refusals as the two stages.
#include <algorithm>
#include <array>
#include <cstring>

#include "decoder/codec/expand.hpp"
#include "decoder/codec/payload.hpp"
#include "decoder/codec/simple/tracks.hpp"
#include "decoder/codec/unpack.hpp"
#include "encoder/codec/write_packed.hpp"
#include "tests/support/codec.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::test {
namespace {

// Tracks as they lie in a payload, after its header.
struct TrackBytes {
    std::vector<std::uint8_t> bytes;
    std::uint32_t keys = 0;

    // The codes are any bytes at all, so some lie beyond the grid. Returns where the header ends.
    std::size_t add(Random& random, const Grid& grid, std::uint32_t count) {
        write_packed_track({grid, std::vector<Digits>(count)}, Mode::rotations, bytes);
        const std::vector<std::uint8_t> codes = random.bytes((count * code_bits(grid) + 7) / 8);
        std::ranges::copy(codes, bytes.end() - std::ssize(codes));
        keys += count;
        return bytes.size() - codes.size();
    }
};

Grid simple_grid(Random& random) {
    for (;;) {
        Grid grid = random.grid();
        grid.charts = 1;
        for (std::uint32_t& levels : grid.levels) levels = random.below(4) == 0 ? 1 : levels;
        if (grid.resolution < 1 << 19 && code_bits(grid) < 32 &&
            grid.levels[0] * std::uint64_t{grid.levels[1]} <= 1 << 21)
            return grid;
    }
}

std::uint32_t random_key_count(Random& random) {
    return 1 + static_cast<std::uint32_t>(random.below(random.below(8) == 0 ? 600 : 40));
}

Status decode_in_two_stages(const TrackBytes& tracks, std::vector<Quat>& keys) {
    ByteReader reader(tracks.bytes);
    PackedTrack track;
    for (std::uint32_t done = 0; done < tracks.keys; done += track.count) {
        const Status status = read_packed_track(reader, Mode::rotations, tracks.keys - done, track);
        if (status != Status::ok) return status;
        for (std::size_t first = 0; first < track.count; first += DigitBatch::capacity) {
            const std::size_t count = std::min(DigitBatch::capacity, track.count - first);
            DigitBatch batch;
            unpack(track, first, count, batch);
            expand(Expansion(track.grid, Mode::rotations, Format::float32), batch, count,
                   reinterpret_cast<std::uint8_t*>(&keys[done + first]));
        }
    }
    return reader.rest().empty() ? Status::ok : Status::excess_bytes;
}

bool decodes_as_two_stages_do(const TrackBytes& tracks) {
    // All are sized exactly, so that a sanitiser sees any access past an end.
    const std::vector<std::uint8_t> bytes = tracks.bytes;
    std::vector<Quat> expected(tracks.keys);
    std::vector<Quat> got(tracks.keys);
    PayloadInfo info;
    info.mode = Mode::rotations;
    info.format = Format::float32;
    info.count = tracks.keys;
    const Status status = decode_packed(ByteReader(bytes), info, reinterpret_cast<std::uint8_t*>(got.data()));
    return status == decode_in_two_stages(tracks, expected) &&
           (status != Status::ok ||
            std::ranges::equal(std::as_bytes(std::span(got)), std::as_bytes(std::span(expected))));
}

}  // namespace

TEST_CASE("the shortcut takes every simple track, and stops at another") {
    on_every_target([] {
        Random random(1);
        TrackBytes tracks;
        for (int i = 0; i < 200; ++i) tracks.add(random, simple_grid(random), random_key_count(random));
        const TrackBytes simple_part = tracks;
        tracks.add(random, centred_grid(5, 4), 10);

        ByteReader reader(tracks.bytes);
        std::vector<Quat> keys(tracks.keys);
        const std::uint32_t done = simple::decode_tracks(reader, tracks.keys, keys.front().data());
        const bool has_vectors = hwy::SupportedTargets() != HWY_SCALAR;
        CHECK(done == (has_vectors ? simple_part.keys : 0));
        CHECK(reader.position() == (has_vectors ? simple_part.bytes.size() : 0));
    });
}

TEST_CASE("any mix of packed tracks decodes to the bits of the two stages") {
    on_every_target([] {
        Random random(2);
        for (int trial = 0; trial < 200; ++trial) {
            TrackBytes tracks;
            for (std::uint64_t left = 1 + random.below(40); left > 0; --left) {
                tracks.add(random, random.below(10) == 0 ? random.grid() : simple_grid(random),
                           random_key_count(random));
            }
            REQUIRE(decodes_as_two_stages_do(tracks));
        }
    });
}

TEST_CASE("the shortcut's divisions are exact on both sides of every carry") {
    // Codes and planes at the limits of the divisions in floats, with and without fused multiply-adds, and just past.
    const std::vector<std::array<std::uint32_t, 3>> shapes{{127, 129, 128},   {161, 161, 161},   {203, 203, 203},
                                                           {41, 51149, 1023}, {2047, 2049, 511}, {2049, 2049, 511},
                                                           {63, 65535, 3},    {3, 21, 65535},    {1290, 1290, 1290}};
    on_every_target([&] {
        Random random(3);
        for (const auto& levels : shapes) {
            CodedTrack track{{1 << 16, {}, levels, 1, {}}, std::vector<Digits>(2000)};
            for (Digits& digits : track.digits) {
                digits = random.digits(track.grid);
                const bool is_before = random.below(2) == 0;
                for (std::size_t axis = 0, ends = 1 + random.below(2); axis < ends; ++axis) {
                    digits.axis[axis] = static_cast<std::uint16_t>(is_before ? levels[axis] - 1 : 0);
                }
            }
            TrackBytes tracks{{}, 2000};
            write_packed_track(track, Mode::rotations, tracks.bytes);
            CHECK(decodes_as_two_stages_do(tracks));
        }
    });
}

TEST_CASE("the shortcut keeps each limit of a grid") {
    // Each field is at a limit, so that one more or less is over it.
    const std::vector<Grid> grids{{40, {-80, 74, 80}, {81, 4, 1}, 1, {30, {30, -30, 0}, 7}},
                                  {1, {0, 0, 0}, {1, 1, 1}, 1, {1, {0, 0, 0}, 1}},
                                  {1 << 17, {0, 0, 0}, {1, max_levels, 1}, 1, {}}};
    on_every_target([&] {
        Random random(4);
        for (const Grid& grid : grids) {
            TrackBytes sound;
            const std::size_t header_size = sound.add(random, grid, 9);
            for (std::size_t at = 0; at < header_size; ++at) {
                for (const int change : {-2, -1, 1, 2}) {
                    TrackBytes tracks = sound;
                    tracks.bytes[at] = static_cast<std::uint8_t>(tracks.bytes[at] + change);
                    CHECK(decodes_as_two_stages_do(tracks));
                }
            }
        }
    });
}

TEST_CASE("damaged or cut simple tracks fare as in the two stages") {
    on_every_target([] {
        Random random(5);
        for (int trial = 0; trial < 3000; ++trial) {
            TrackBytes tracks;
            for (std::uint64_t left = 1 + random.below(5); left > 0; --left) {
                tracks.add(random, simple_grid(random), 1 + static_cast<std::uint32_t>(random.below(6)));
            }
            const std::size_t at = random.below(tracks.bytes.size());
            if (trial % 4 == 0) tracks.bytes.resize(at);
            if (trial % 4 == 1) tracks.bytes[at] ^= static_cast<std::uint8_t>(1 << random.below(8));
            if (trial % 4 == 2) std::memset(&tracks.bytes[at], 255, random.below(tracks.bytes.size() - at));
            if (trial % 4 == 3) tracks.keys = 1 + static_cast<std::uint32_t>(random.below(tracks.keys + 2));
            REQUIRE(decodes_as_two_stages_do(tracks));
        }
    });
}

}  // namespace cubewarp::test
