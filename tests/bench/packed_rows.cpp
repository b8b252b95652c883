// One long track of unrelated rotations, as instances and splats are, against meshoptimizer's quaternion filter.
#include <cstring>
#include <memory>

#include "encoder/codec/fit_packed.hpp"
#include "encoder/codec/search.hpp"
#include "encoder/codec/write_packed.hpp"
#include "encoder/codec/write_payload.hpp"
#include "tests/bench/rotations.hpp"
#include "tests/bench/rows.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::bench {
namespace {

// The shortest codes that are as exact as the peer's.
CodedTrack fit_to_peer(std::span<const Quat> keys) {
    std::optional<CodedTrack> track = fit_to_error(keys, {peer_degrees(keys) - decoder_slack_degrees(Format::float32)});
    if (!track) throw std::runtime_error("no grid meets the peer's error");
    return *track;
}

// The keys are repeated, which gives a longer track the same grid and the same errors.
Row packed_decode(const std::string& name, std::span<const Quat> keys, const CodedTrack& fitted, std::size_t repeats) {
    CodedTrack track{fitted.grid, {}};
    std::vector<Quat> source;
    for (std::size_t i = 0; i < repeats; ++i) {
        track.digits.insert(track.digits.end(), fitted.digits.begin(), fitted.digits.end());
        source.insert(source.end(), keys.begin(), keys.end());
    }
    const auto decoded = std::make_shared<std::vector<Quat>>(source.size());
    const auto shorts = std::make_shared<std::vector<std::int16_t>>(peer_codes(source));
    const auto ours = [=, payload = write_payload({}, {&track, 1})] {
        decode_floats(payload, decoded->front().data());
    };
    const auto peer = [=] { peer_decode(*shorts, decoded->front().data()); };
    const auto fill = [=] { std::memset(decoded->data(), 1, decoded->size() * sizeof(Quat)); };

    Errors errors;
    ours();
    errors.ours = largest_rotation_degrees(source, *decoded);
    peer();
    errors.peer = largest_rotation_degrees(source, *decoded);
    return {name, source.size(), false, errors, {{"ours", ours}, {"peer", peer}, {"memset", fill}}};
}

// From floats to codes, on a grid that is already chosen.
Row quantise(const std::vector<Quat>& keys, const CodedTrack& fitted) {
    const auto track = std::make_shared<CodedTrack>(fitted);
    const auto codes = std::make_shared<std::vector<std::uint8_t>>();
    const auto shorts = std::make_shared<std::vector<std::int16_t>>(4 * keys.size());
    const auto ours = [=] {
        find_nearest(track->grid, keys, track->digits);
        codes->clear();
        write_packed_track(*track, Mode::rotations, *codes);
    };
    const auto peer = [=] {
        meshopt_encodeFilterQuat(shorts->data(), keys.size(), 8, peer_rotation_bits, keys.front().data());
    };

    ours();
    std::vector<Quat> decoded(keys.size());
    decode_rotations(track->grid, track->digits, Format::float32, decoded);
    const Errors errors{largest_rotation_degrees(keys, decoded), peer_degrees(keys)};
    return {"quantise", keys.size(), false, errors, {{"ours", ours}, {"peer", peer}}};
}

// 16,384 keys fit in the second-level cache as floats, and 256 times as many fit in no cache.
const Registration packed_rows({"packed_decode", "packed_decode_out_of_cache", "quantise"}, []() -> std::vector<Row> {
    const std::vector<Quat> keys = test::Random(1).rotations(1 << 14);
    const CodedTrack fitted = fit_to_peer(keys);
    return {packed_decode("packed_decode", keys, fitted, 1),
            packed_decode("packed_decode_out_of_cache", keys, fitted, 256), quantise(keys, fitted)};
});

}  // namespace
}  // namespace cubewarp::bench
