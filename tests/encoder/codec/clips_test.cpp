// Mode CLIP, from keys to a payload and back, and with its payloads damaged.
#include <set>
#include <tuple>

#include "encoder/codec/stream/bit_writer.hpp"
#include "encoder/codec/write_payload.hpp"
#include "tests/support/clip_checks.hpp"
#include "tests/support/codec.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::test {
namespace {

using clips::Easing;
using clips::Property;
using clips::Storage;

// As exporters make them: frames, a step added up in floats, frames with gaps, and no pattern at all.
std::vector<float> random_clip_times(Random& random, std::size_t count) {
    const std::uint64_t kind = random.below(4);
    const double step = std::array{1.0 / 30, 1001.0 / 24000, 0.0333, 1.0 / 120, 7.3}[random.below(5)];
    std::uint64_t frame = random.below(2) * random.below(5000);
    std::vector<float> times{static_cast<float>(static_cast<double>(frame) * step)};
    while (times.size() < count) {
        frame += kind == 2 && random.below(4) == 0 ? 1 + random.below(40) : 1;
        auto time = static_cast<float>(static_cast<double>(frame) * step);
        if (kind == 1) time = times.back() + static_cast<float>(step);
        if (kind == 3) time = times.back() + static_cast<float>(random.between(0.01, 2));
        times.push_back(time);
    }
    return times;
}

using ClipKeys = std::vector<std::vector<float>>;

// From keys that only hold noise to keys that leap.
ClipKeys random_clip_motion(Random& random, Property property, std::size_t width, std::size_t count) {
    const double pace = std::array{0.0, 1e-6, 0.003, 0.03, 0.3, 1.5}[random.below(6)];
    ClipKeys keys;
    if (property == Property::rotation) {
        for (const Quat& key : random.motion(count, pace * degrees_per_radian + 1e-12))
            keys.emplace_back(key.begin(), key.end());
        return keys;
    }
    std::vector<float> key(width);
    const double reach = std::array{1.0, 1.0, 1000.0}[random.below(3)];
    for (float& x : key) x = static_cast<float>(reach * random.normal());
    std::vector<double> speed(width);
    while (keys.size() < count) {
        keys.push_back(key);
        for (std::size_t k = 0; k < width; ++k) {
            speed[k] = 0.9 * speed[k] + 0.3 * pace * random.normal();
            key[k] += static_cast<float>(speed[k]);
        }
    }
    return keys;
}

// What patches are for: zeros, a repeated cycle, holds and a loop. A rotation may change its sign too.
void add_clip_copies(Random& random, bool turns, ClipKeys& keys) {
    const auto sometimes = [&] { return random.below(4) == 0; };
    if (sometimes()) {
        std::vector<float>& key = keys[random.below(keys.size())];
        std::ranges::fill(key, 0.0F);
        if (turns) key[3] = 1;
    }
    const std::size_t cycle = sometimes() ? 7 + random.below(30) : keys.size();
    for (std::size_t i = cycle; i < keys.size(); ++i) keys[i] = keys[i - cycle];
    while (random.below(2) == 0) {
        const std::size_t first = random.below(keys.size());
        for (std::size_t i = std::min(first + random.below(12), keys.size() - 1); i > first; --i) keys[i] = keys[first];
    }
    if (sometimes()) keys.back() = keys.front();
    for (std::size_t i = turns && sometimes() ? random.below(keys.size()) : keys.size(); i < keys.size(); ++i) {
        for (float& x : keys[i]) x = -x;
    }
}

clips::SourceKeys random_clip_source(Random& random, std::size_t count, bool may_rest) {
    clips::SourceKeys source;
    source.property = static_cast<Property>(random.below(4));
    source.easing = static_cast<Easing>(random.below(3));
    source.width = std::array<std::size_t, 4>{3, 4, 3, 1 + random.below(8)}[static_cast<std::size_t>(source.property)];
    ClipKeys keys = random_clip_motion(random, source.property, source.width, count);
    add_clip_copies(random, source.property == Property::rotation, keys);
    for (const std::vector<float>& key : keys) source.values.insert(source.values.end(), key.begin(), key.end());
    if (may_rest && source.property != Property::weights && random.below(2) == 0) source.rest = keys.front();
    if (source.easing != Easing::cubic) return source;
    source.tangents.resize(2 * source.values.size());
    if (random.below(2) == 0)
        std::ranges::generate(source.tangents, [&] { return static_cast<float>(random.normal()); });
    return source;
}

using ClipKinds = std::set<std::tuple<Property, Easing, Storage>>;

// Most channels share one timeline of `count` keys, so that their curves form bundles.
ClipTrip random_clip(Random& random, std::size_t channels, std::size_t count, ClipKinds& kinds) {
    ClipTrip clip;
    const std::vector<float> shared = random_clip_times(random, count);
    for (std::uint32_t node = 0; clip.size() < channels;) {
        node = static_cast<std::uint32_t>(random.below(8) == 0 ? random.below(100'000) : node + random.below(2));
        const std::uint64_t choice = random.below(16);
        if (choice == 0) {
            clip.add_absent();
        } else if (choice == 1 && clip.size() > 0) {
            clip.add_twin(node, random.below(clip.size()));
        } else {
            std::vector<float> times = choice == 2 ? random_clip_times(random, 1 + random.below(20)) : shared;
            const bool listed = choice == 3;
            const clips::SourceKeys source = random_clip_source(random, times.size(), !listed);
            const double bound = random.below(10) == 0 ? 0 : std::pow(10, random.between(-6, -1));
            kinds.emplace(source.property, source.easing, clip.add(node, listed, source, std::move(times), bound));
        }
    }
    return clip;
}

// Decodes between guards, from bytes of exactly the payload's length, so that a sanitizer sees any stray read too.
Status decode_clip_guarded(const std::vector<std::uint8_t>& payload) {
    constexpr std::size_t guard = 256;
    constexpr std::uint8_t mark = 0xA5;
    PayloadInfo info;
    if (const Status status = inspect_payload(payload, info); status != Status::ok) return status;
    if (info.mode != Mode::clip || info.decoded_size > 1 << 20) return Status::wrong_size;
    std::vector<std::uint8_t> bytes(info.decoded_size + 2 * guard, mark);
    const std::span decoded(&bytes[guard], info.decoded_size);
    const Status status = decode_payload(payload, decoded);
    REQUIRE(std::ranges::count(std::span(bytes).first(guard), mark) == guard);
    REQUIRE(std::ranges::count(std::span(bytes).last(guard), mark) == guard);
    if (status != Status::ok) return status;

    REQUIRE(clip_table_fault(decoded) == "");
    // Nothing that was in the destination shows through.
    REQUIRE(std::ranges::equal(decode_as<std::uint8_t>(payload), decoded));
    return status;
}

// A payload of `words` words, with these bits and no strands.
std::vector<std::uint8_t> clip_of_sections(std::size_t words, stream::BitWriter list, stream::BitWriter heads) {
    std::vector<std::uint8_t> payload = write_header({Mode::clip, Layout::stream, Format::float32}, words);
    for (const std::vector<std::uint8_t>& section : {list.finish(), std::vector<std::uint8_t>(), heads.finish()}) {
        payload.push_back(static_cast<std::uint8_t>(section.size()));
        payload.insert(payload.end(), section.begin(), section.end());
    }
    payload.insert(payload.end(), clips::strand_count - 1, 0);
    return payload;
}

}  // namespace

TEST_CASE("a clip of any length comes back within its bounds, with its times, holds and loops exact") {
    Random random(1301);
    ClipKinds kinds;
    std::vector<std::size_t> counts{63, 64, 65, 129, 255, 256, 257, 258, 511, 512, 513, 767};
    for (std::size_t count = 1; count <= 40; ++count) counts.insert(counts.end(), 3, count);
    for (const std::size_t count : counts) {
        INFO(count, " keys");
        const ClipTrip clip = random_clip(random, 1 + random.below(30), count, kinds);
        const std::vector<std::uint8_t> payload = clip.payload();
        on_every_target([&] { CHECK(clip.fault_in(payload) == ""); });
    }
    // With each easing: three storages for each property, rest for all but weights, and components for rotations.
    CHECK(kinds.size() == 3 * (3 * 4 + 3 + 1));
}

TEST_CASE("a clip's times come back exactly, whatever they are") {
    const std::vector<std::vector<float>> timelines{{0},
                                                    {3e38F},
                                                    {0, 1e-45F, 1e-38F, 1},
                                                    {-2, -1, 0, 1},
                                                    {0, 0, 1, 1, 1},
                                                    {0, 1e9F, 1e30F},
                                                    {16777216.0F, 16777218.0F, 16777220.0F},
                                                    {0, 1.0F / 30, 4e6F}};
    for (const std::vector<float>& times : timelines) {
        clips::SourceKeys source;
        for (std::size_t i = 0; i < 3 * times.size(); ++i) source.values.push_back(static_cast<float>(i));
        ClipTrip clip;
        clip.add(0, false, source, times, 0.01);
        CHECK(clip.fault_in(clip.payload()) == "");
    }
}

TEST_CASE("a clip that is cut short, or goes on too long, is refused") {
    Random random(1302);
    ClipKinds kinds;
    for (const std::size_t count : {1, 2, 9, 14}) {
        std::vector<std::uint8_t> payload = random_clip(random, 14, count, kinds).payload();
        REQUIRE(decode_clip_guarded(payload) == Status::ok);
        for (auto end = payload.begin(); end != payload.end(); ++end)
            CHECK(decode_clip_guarded({payload.begin(), end}) == Status::truncated);
        payload.push_back(0);
        CHECK(decode_clip_guarded(payload) == Status::excess_bytes);
    }
}

TEST_CASE("a damaged clip is refused or has a sound table, alike on every instruction set") {
    Random random(1303);
    ClipKinds kinds;
    std::set<Status> statuses;
    for (const std::size_t count : {1, 2, 3, 5, 9, 17, 33, 260}) {
        const std::vector<std::uint8_t> payload = random_clip(random, count > 100 ? 4 : 12, count, kinds).payload();
        std::vector<std::vector<std::uint8_t>> damaged(250, payload);
        for (std::vector<std::uint8_t>& bytes : damaged) {
            // The list of channels is at the start, and the strands are at the end.
            const std::size_t near = random.below(1 + random.below(bytes.size()));
            std::uint8_t& byte = bytes[random.below(2) == 0 ? near : bytes.size() - 1 - near];
            byte = static_cast<std::uint8_t>(random.below(2) == 0 ? byte ^ 1U << random.below(8) : random.below(256));
        }
        std::set<std::vector<Status>> outcomes;
        on_every_target([&] {
            std::vector<Status> outcome(damaged.size());
            std::ranges::transform(damaged, outcome.begin(), decode_clip_guarded);
            statuses.insert(outcome.begin(), outcome.end());
            outcomes.insert(outcome);
        });
        CHECK(outcomes.size() == 1);
    }
    for (const Status status : {Status::ok, Status::truncated, Status::bad_data, Status::wrong_size})
        CHECK(statuses.contains(status));
}

TEST_CASE("a clip's counts are held to its decoded size before anything is written for them") {
    constexpr std::uint32_t huge = 1 << 28;
    // One constant channel of weights, with a first timeline whose times are ticks.
    const auto status_of = [](std::uint32_t channels, std::uint32_t timelines, std::uint32_t keys,
                              std::uint32_t width) {
        stream::BitWriter list;
        list.number(channels, clips::count_order);
        list.number(0, clips::run_order);
        list.signed_number(0, clips::node_order);
        list.bits(static_cast<std::uint32_t>(Property::weights), 2);
        list.number(0, clips::run_order);
        list.unary(1, 3);
        stream::BitWriter heads;
        heads.number(timelines, 0);
        heads.number(keys - 1, clips::count_order);
        heads.flag(true);
        for (const unsigned order : {0U, clips::rate_order, 0U}) heads.number(0, order);
        heads.bits(0, 2);
        heads.number(width - 1, clips::index_order);
        return decode_clip_guarded(clip_of_sections(3 + 6 + 2 + 16 + 16, list, heads));
    };
    // It has room, and gets as far as the constant that it lacks.
    CHECK(status_of(1, 1, 16, 1) == Status::truncated);
    CHECK(status_of(huge, 1, 16, 1) == Status::wrong_size);
    CHECK(status_of(1, huge, 16, 1) == Status::wrong_size);
    CHECK(status_of(1, 1, huge, 1) == Status::wrong_size);
    CHECK(status_of(1, 1, 16, 2) == Status::wrong_size);
    // These values take 2^32 bytes and 64, which is the room that there is if the size wraps round.
    CHECK(status_of(1, 1, 16, (1 << 26) + 1) == Status::wrong_size);
}

TEST_CASE("a clip whose list or heads end early is called cut short, whatever the zeros after them would mean") {
    stream::BitWriter none;
    none.number(0, clips::count_order);
    stream::BitWriter no_timelines;
    no_timelines.number(0, 0);
    CHECK(decode_clip_guarded(clip_of_sections(3, none, no_timelines)) == Status::ok);
    CHECK(decode_clip_guarded(clip_of_sections(3, {}, no_timelines)) == Status::truncated);
    CHECK(decode_clip_guarded(clip_of_sections(3, none, {})) == Status::truncated);
}

}  // namespace cubewarp::test
