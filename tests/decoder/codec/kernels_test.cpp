#include <algorithm>

#include "decoder/codec/expand.hpp"
#include "decoder/codec/unpack.hpp"
#include "tests/support/codec.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::test {
namespace {

DigitBatch random_batch(Random& random, const Grid& grid) {
    DigitBatch batch;
    for (std::size_t i = 0; i < DigitBatch::capacity; ++i) batch.set(i, random.digits(grid));
    return batch;
}

// The exact components of one element, in the order and with the padding that the format stores them.
std::vector<double> exact(const Grid& grid, const Digits& digits, Mode mode, Format format) {
    if (mode == Mode::rotations) {
        const Vec4 q = scalar::rotation(grid, digits);
        return {q.begin(), q.end()};
    }
    const auto [n, t, handedness] = scalar::frame(grid, digits);
    if (format == Format::float32) return {n[0], n[1], n[2], t[0], t[1], t[2], handedness};
    return {n[0], n[1], n[2], 0, t[0], t[1], t[2], handedness};
}

template <class Component>
void check_expansion(Mode mode, Format format, double unit, double tolerance) {
    std::vector<Component> first_target;
    on_every_target([&] {
        Random random(2);
        std::vector<Component> all;
        double worst = 0;
        for (int trial = 0; trial < 1000; ++trial) {
            Grid grid = random.grid();
            if (mode == Mode::frames) grid.reference = {};
            const DigitBatch batch = random_batch(random, grid);
            const std::size_t count = 1 + random.below(DigitBatch::capacity);
            // Sized exactly, so that a sanitiser sees any store past the end.
            const std::size_t spare = trial % 2 == 0 ? 0 : random.below(16);
            std::vector<Component> got((count + spare) * element_size(mode, format) / sizeof(Component));
            expand(Expansion(grid, mode, format), batch, count, reinterpret_cast<std::uint8_t*>(got.data()), spare);

            auto next = got.begin();
            for (std::size_t i = 0; i < count; ++i) {
                for (const double value : exact(grid, batch.get(i), mode, format)) {
                    const double off = std::abs(*next++ / unit - value);
                    if (!(off <= worst)) worst = off;
                }
            }
            all.insert(all.end(), got.begin(), next);
        }
        CHECK(worst <= tolerance);
        if (first_target.empty()) first_target = all;
        CHECK(all == first_target);
    });
}

}  // namespace

TEST_CASE("unpack gives the scalar digits for any grid, width and bytes") {
    on_every_target([] {
        Random random(1);
        std::size_t wrong = 0;
        for (int trial = 0; trial < 4000; ++trial) {
            PackedTrack track{random.grid(), 300, 0, {}};
            track.bits = code_bits(track.grid);
            if (trial % 4 == 1) track.bits = std::max(track.bits, 16U);
            if (trial % 4 == 2) track.bits = std::max(track.bits, 32U);
            if (trial % 16 == 3) track.bits = max_code_bits;
            track.slack = trial % 2 == 0 ? 0 : random.below(100);
            const std::vector<std::uint8_t> codes = random.bytes((track.count * track.bits + 7) / 8 + track.slack);
            track.codes = std::span(codes).first(codes.size() - track.slack);

            const std::size_t count = trial % 3 == 0 ? 1 + random.below(DigitBatch::capacity) : DigitBatch::capacity;
            const std::size_t first = trial % 5 == 0 ? track.count - count : random.below(track.count - count);
            DigitBatch batch;
            unpack(track, first, count, batch);
            for (std::size_t i = 0; i < count; ++i) {
                wrong += batch.get(i) != scalar::split_code(track.grid, scalar::read_code(codes, track.bits, first + i))
                             ? 1
                             : 0;
            }
        }
        CHECK(wrong == 0);
    });
}

TEST_CASE("unpack is exact on both sides of every carry") {
    on_every_target([] {
        Random random(3);
        std::size_t wrong = 0;
        for (const std::uint32_t levels : {20U, 25U, 161U, 812U, 1023U, 1024U, 6501U, 41285U}) {
            PackedTrack track{centred_grid(levels, 4), DigitBatch::capacity, 48, {}};
            track.bits = levels <= 25 ? 16 : levels <= 1024 ? 32 : 48;
            for (int trial = 0; trial < 100; ++trial) {
                std::vector<std::uint8_t> codes;
                std::vector<std::uint64_t> values;
                for (std::size_t i = 0; i < track.count; ++i) {
                    const std::uint64_t place = i % 4 < 2 ? levels : std::uint64_t{levels} * levels;
                    values.push_back((1 + random.below(track.grid.code_count() / place - 1)) * place - i % 2);
                    for (unsigned bit = 0; bit < track.bits; bit += 8) codes.push_back((values.back() >> bit) & 255);
                }
                track.codes = codes;
                DigitBatch batch;
                unpack(track, 0, track.count, batch);
                for (std::size_t i = 0; i < track.count; ++i) {
                    wrong += batch.get(i) != scalar::split_code(track.grid, values[i]) ? 1 : 0;
                }
            }
        }
        CHECK(wrong == 0);
    });
}

TEST_CASE("expand is within tolerance of the scalar decoder, and the same on every instruction set") {
    for (const Mode mode : {Mode::rotations, Mode::frames}) {
        check_expansion<float>(mode, Format::float32, 1, float_tolerance);
        check_expansion<std::int16_t>(mode, Format::snorm16, 32767, float_tolerance + 0.5 / 32767);
    }
}

TEST_CASE("an odd end-inclusive grid holds all 24 axis-aligned frames exactly, in both hands") {
    on_every_target([] {
        for (const std::uint32_t levels : {19U, 127U, 811U}) {
            const Grid grid = end_inclusive_grid(levels, 8);
            std::vector<std::array<float, 7>> aligned;
            for (unsigned code = 0; code < 8 * 27; ++code) {
                Digits digits = scalar::split_code(end_inclusive_grid(3, 8), code);
                for (std::uint16_t& digit : digits.axis) digit = static_cast<std::uint16_t>(digit * (levels - 1) / 2);
                DigitBatch batch{};
                batch.set(0, digits);
                std::array<float, 7> frame;
                expand(Expansion(grid, Mode::frames, Format::float32), batch, 1,
                       reinterpret_cast<std::uint8_t*>(frame.data()));
                const bool whole = std::ranges::all_of(frame, [](float value) { return value == std::round(value); });
                if (whole && std::ranges::find(aligned, frame) == aligned.end()) aligned.push_back(frame);
            }
            CHECK(aligned.size() == 48);
        }
    });
}

}  // namespace cubewarp::test
