// Fixed-length codes against meshoptimizer's filters, in the cache and out of it.
#include <algorithm>
#include <cstring>
#include <memory>
#include <stdexcept>

#include <meshoptimizer.h>

#include "encoder/codec/fit_frames.hpp"
#include "encoder/codec/search.hpp"
#include "encoder/codec/write_packed.hpp"
#include "encoder/codec/write_payload.hpp"
#include "tests/bench/peer.hpp"
#include "tests/bench/rows.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::bench {
namespace {

constexpr std::size_t in_cache = 1 << 14;
constexpr std::size_t out_of_cache = 1 << 22;

// The filters work in place, and take the same time on any input. So the peer is spared the copy that would keep
// its codes, and converts in runs short enough to still be in the first-level cache.
constexpr std::size_t peer_run = 1024;

template <class T>
std::shared_ptr<std::vector<T>> shared_array(std::size_t count) {
    return std::make_shared<std::vector<T>>(count);
}

Row decode_row(const std::string& name, const CodedTrack& track, Mode mode,
               const std::function<void(std::size_t, float*)>& peer_decode) {
    const std::size_t count = track.digits.size();
    const std::size_t size = count * element_size(mode, Format::float32);
    const auto floats = shared_array<float>(size / sizeof(float) + 1);
    const auto ours = [=, payload = write_payload({mode}, {&track, 1})] {
        const Status status = decode_payload(payload, {reinterpret_cast<std::uint8_t*>(floats->data()), size});
        if (status != Status::ok) throw std::runtime_error(describe(status));
    };
    const auto peer = [=] {
        for (std::size_t first = 0; first < count; first += peer_run) peer_decode(first, floats->data());
    };
    return {name, count, {{"ours", ours}, {"peer", peer}, {"memset", [=] { std::memset(floats->data(), 1, size); }}}};
}

Row packed_decode(const std::string& name, std::size_t count) {
    const std::vector<Quat> keys = test::Random(1).rotations(count);
    CodedTrack track{centred_grid(1023, 4), std::vector<Digits>(count)};
    find_nearest(track.grid, keys, track.digits);

    const auto shorts = shared_array<std::int16_t>(4 * count);
    meshopt_encodeFilterQuat(shorts->data(), count, 8, 12, keys.front().data());
    return decode_row(name, track, Mode::rotations, [shorts](std::size_t first, float* to) {
        meshopt_decodeFilterQuat(&(*shorts)[4 * first], peer_run, 8);
        shorts_to_floats(&(*shorts)[4 * first], 4 * peer_run, to + 4 * first);
    });
}

Row frame_decode(const std::string& name, std::size_t count) {
    const FrameSet frames{test::Random(2).rotations(count), std::vector<bool>(count)};
    const auto normals = shared_array<std::int8_t>(4 * count);
    meshopt_encodeFilterOct(normals->data(), count, 4, 8, frames.rotations.front().data());
    const auto tangents = std::make_shared<std::vector<std::int8_t>>(*normals);

    return decode_row(name, fit_frames_to_bits(frames, 16), Mode::frames, [=](std::size_t first, float* to) {
        meshopt_decodeFilterOct(&(*normals)[4 * first], peer_run, 4);
        meshopt_decodeFilterOct(&(*tangents)[4 * first], peer_run, 4);
        bytes_to_frames(&(*normals)[4 * first], &(*tangents)[4 * first], peer_run, to + 3 * first,
                        to + 3 * count + 1 + 4 * first);
    });
}

Row quantise(std::size_t count) {
    const std::vector<Quat> keys = test::Random(3).rotations(count);
    const auto track = std::make_shared<CodedTrack>(CodedTrack{centred_grid(1023, 4), std::vector<Digits>(count)});
    const auto codes = shared_array<std::uint8_t>(0);
    const auto shorts = shared_array<std::int16_t>(4 * count);
    const auto ours = [=] {
        find_nearest(track->grid, keys, track->digits);
        codes->clear();
        write_packed_track(*track, Mode::rotations, *codes);
    };
    const auto peer = [=] { meshopt_encodeFilterQuat(shorts->data(), count, 8, 12, keys.front().data()); };
    return {"quantise", count, {{"ours", ours}, {"peer", peer}}};
}

const Registration packed_rows([]() -> std::vector<Row> {
    return {packed_decode("packed_decode", in_cache), packed_decode("packed_decode_out_of_cache", out_of_cache),
            frame_decode("frame_decode", in_cache), frame_decode("frame_decode_out_of_cache", out_of_cache),
            quantise(in_cache)};
});

}  // namespace
}  // namespace cubewarp::bench
