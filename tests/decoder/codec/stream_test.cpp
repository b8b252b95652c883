#include "decoder/codec/stream/stream.hpp"

#include <algorithm>
#include <cmath>

#include "decoder/codec/payload.hpp"
#include "decoder/codec/stream/residuals.hpp"
#include "decoder/codec/stream/window.hpp"
#include "encoder/codec/relayout.hpp"
#include "encoder/codec/stream/fit_stream.hpp"
#include "encoder/codec/stream/write_residuals.hpp"
#include "encoder/codec/write_payload.hpp"
#include "tests/support/codec.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::test {
namespace {

using namespace stream;
using Payload = std::vector<std::uint8_t>;

// Every kind of span, and a track that crosses blocks.
std::vector<CodedTrack> varied_tracks(std::size_t longest) {
    Random random(1);
    const std::vector<Quat> period = random.motion(9, 2);
    std::vector<Quat> cycle(40);
    for (std::size_t i = 0; i < cycle.size(); ++i) cycle[i] = period[i % period.size()];

    std::vector<CodedTrack> tracks;
    for (const auto& keys : {random.motion(31, 1), std::vector(20, period[3]), cycle, random.motion(longest, 4)}) {
        tracks.push_back(fit_stream(keys, {0.5, Signs::linear}).value());
    }
    CodedTrack& scattered = tracks.emplace_back(CodedTrack{centred_grid(20, 4), {}});
    for (int i = 0; i < 30; ++i) scattered.digits.push_back(random.digits(scattered.grid));
    return tracks;
}

Status try_decode(const Payload& payload, std::vector<Quat>& keys) {
    return decode_payload(payload, {reinterpret_cast<std::uint8_t*>(keys.data()), keys.size() * sizeof(Quat)});
}

TEST_CASE("every residual code is a complete prefix code") {
    for (unsigned code = 0; code < code_count; ++code) {
        std::array<int, 1U << max_code_length> uses{};
        for (const Codeword& word : make_code(code)) {
            if (word.length == 0) continue;
            for (std::size_t slot = word.bits; slot < uses.size(); slot += std::size_t{1} << word.length) ++uses[slot];
        }
        CHECK(std::ranges::all_of(uses, [](int count) { return count == 1; }));
    }
}

TEST_CASE("residuals of any size come back exactly") {
    Random random(2);
    for (int round = 0; round < 400; ++round) {
        std::vector<IntTriple> triples(1 + random.below(max_triples));
        const std::uint64_t usual_width = random.below(26);
        const std::uint64_t quiet_percent = random.below(101);
        for (IntTriple& triple : triples) {
            if (random.below(100) < quiet_percent) continue;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const std::uint64_t width = random.below(10) == 0 ? random.below(26) : usual_width;
                triple[axis] = static_cast<std::int32_t>(random.below(1U << width)) * (random.below(2) == 0 ? 1 : -1);
            }
        }
        const ContextRule context_rule = round % 2 == 0 ? ContextRule::parent : ContextRule::neighbour;
        BitWriter writer;
        write_residuals(writer, context_rule, triples);
        const std::size_t size = writer.size();
        CHECK(size <= residual_bits(context_rule, triples));

        on_every_target([&] {
            BitReader reader(writer.finish());
            Residuals result{};
            CHECK(read_residuals(reader, context_rule, triples.size(), 0, result));
            CHECK(reader.position() == size);
            CHECK(std::ranges::equal(std::span(result).first(triples.size()), triples));
        });
    }
}

TEST_CASE("edge stencils follow the polynomial that their filter promises") {
    for (unsigned last = 2; last < max_coded_keys; ++last) {
        double worst = 0;
        for (unsigned stride = first_stride(last); stride > 0; stride /= 2) {
            for (unsigned key = stride; key < last; key += 2 * stride) {
                const EdgeStencil stencil = edge_stencil(Filter::cubic, key, stride, last);
                const int taps = 4 - static_cast<int>(std::ranges::count(stencil.weights, 0));
                for (int power = 0; power < taps; ++power) {
                    double sum = 0;
                    for (std::size_t tap = 0; tap < 4; ++tap) {
                        const double offset = (static_cast<double>(stencil.keys[tap]) - key) / (3 * stride);
                        sum += stencil.weights[tap] * std::pow(offset, power);
                    }
                    worst = std::max(worst, std::abs(sum - (power == 0 ? 1 << weight_bits : 0)));
                }
            }
        }
        CHECK(worst < 4);  // Each of three weights is rounded.
    }
}

TEST_CASE("any digits on any grid decode as their packed codes do") {
    Random random(3);
    for (int round = 0; round < 150; ++round) {
        std::vector<CodedTrack> tracks(1 + random.below(4));
        for (CodedTrack& track : tracks) {
            track.grid = random.grid();
            // Jumps across the whole grid, between stretches that drift or stay.
            const std::uint64_t jump_percent = std::array{0, 1, 30, 100}[random.below(4)];
            const std::uint64_t drift = random.below(3);
            Digits digits = random.digits(track.grid);
            track.digits.resize(1 + random.below(700));
            for (Digits& next : track.digits) {
                if (random.below(100) < jump_percent) digits = random.digits(track.grid);
                digits.axis[0] = static_cast<std::uint16_t>((digits.axis[0] + drift) % track.grid.levels[0]);
                next = digits;
            }
        }
        const Payload payload = write_payload({Mode::rotations, Layout::stream}, tracks);
        const Payload expected = decode_as<std::uint8_t>(write_payload({}, tracks));
        on_every_target([&] { CHECK(decode_as<std::uint8_t>(payload) == expected); });
        CHECK(decode_as<std::uint8_t>(relayout(payload, Layout::packed).value()) == expected);
    }
}

TEST_CASE("a block decodes alone, to a grid and digits") {
    const std::vector<CodedTrack> tracks = varied_tracks(3000);
    const Payload payload = write_payload({Mode::rotations, Layout::stream}, tracks);
    std::vector<Quat> expected;
    for (const CodedTrack& track : tracks) std::ranges::copy(decoded(track), std::back_inserter(expected));
    on_every_target([&] { CHECK(decode_as<Quat>(payload) == expected); });

    ByteReader bytes(payload);
    PayloadHeader header;
    REQUIRE(read_header(bytes, header) == Status::ok);
    std::size_t block_count = 0;
    std::vector<Quat> result;
    for (stream::SpanBlock block; result.size() < header.info.count; ++block_count) {
        REQUIRE(read_block(bytes, header.info.count - static_cast<std::uint32_t>(result.size()), block) == Status::ok);
        const Payload own_bytes(block.bytes.begin(), block.bytes.end());
        SpanReader spans(Mode::rotations);
        for (spans.open({block.count, own_bytes}); !spans.at_end();) {
            REQUIRE(spans.next() == Status::ok);
            Window window;
            for (std::size_t i = 0; i < spans.span().count; ++i) window.include(spans.key(i).coordinates);
            CodedTrack part{window.grid(spans.span().lattice).value(), {}};
            for (std::size_t i = 0; i < spans.span().count; ++i) part.digits.push_back(window.digits(spans.key(i)));
            std::ranges::copy(decoded(part), std::back_inserter(result));
        }
    }
    CHECK(block_count >= 3);
    CHECK(result == expected);
}

TEST_CASE("a damaged stream is refused, or decodes to rotations") {
    const Payload payload = write_payload({Mode::rotations, Layout::stream}, varied_tracks(150));
    std::vector<Quat> keys = decode_as<Quat>(payload);

    SUBCASE("cut short") {
        for (auto end = payload.begin(); end != payload.end(); ++end) {
            CHECK(try_decode({payload.begin(), end}, keys) == Status::truncated);
        }
    }
    SUBCASE("too long") {
        Payload longer = payload;
        longer.push_back(0);
        CHECK(try_decode(longer, keys) == Status::excess_bytes);
    }
    SUBCASE("any one bit") {
        std::size_t refused = 0;
        for (std::size_t bit = 8 * 3; bit < 8 * payload.size(); ++bit) {
            Payload damaged = payload;
            damaged[bit / 8] ^= static_cast<std::uint8_t>(1U << (bit % 8));
            if (try_decode(damaged, keys) != Status::ok) {
                ++refused;
                continue;
            }
            CHECK(std::ranges::all_of(keys, [](const Quat& key) { return std::abs(dot(key, key) - 1) < 1e-5; }));
        }
        CHECK(refused > 0);
    }
}

TEST_CASE("a frame stream holds one track, on eight charts and with no reference") {
    const auto status_of = [](const std::vector<CodedTrack>& tracks) {
        std::vector<std::uint8_t> frames(tracks.size() * element_size(Mode::frames, Format::float32));
        return decode_payload(write_payload({Mode::frames, Layout::stream}, tracks), frames);
    };
    const CodedTrack frame{centred_grid(5, 8), {Digits{}}};
    CodedTrack turned = frame;
    turned.grid.reference.chart = 1;
    CHECK(status_of({frame}) == Status::ok);
    CHECK(status_of({frame, frame}) == Status::bad_data);
    CHECK(status_of({turned}) == Status::bad_grid);
    CHECK(status_of({{centred_grid(5, 4), {Digits{}}}}) == Status::bad_grid);
}

}  // namespace
}  // namespace cubewarp::test
