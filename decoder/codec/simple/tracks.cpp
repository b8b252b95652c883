// Tracks go in groups: first all their headers, then all their grids, and then the keys of each.
#include "decoder/codec/simple/tracks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/codec/simple/tracks.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#if HWY_TARGET != HWY_SCALAR && HWY_HAVE_FLOAT64 && !HWY_ARCH_WASM
#include "decoder/codec/simple/keys-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {

HWY_FLATTEN std::uint32_t simple_tracks_kernel(ByteReader& reader, std::uint32_t remaining, float* destination) {
    simple::Headers headers{};
    simple::Grids grids;
    simple::Column<Quat> first_keys;
    std::uint32_t done = 0;
    for (std::size_t count = simple::group_size; count == simple::group_size;) {
        const std::span<const std::uint8_t> bytes = reader.rest();
        find_headers(bytes, remaining - done, headers);
        count = read_grids(headers, grids);
        if (count == 0) break;
        find_first_keys(grids, count, first_keys);
        for (std::size_t track = 0; track < count; ++track) {
            float* to = destination + 4 * std::size_t{done};
            const std::uint32_t keys = headers.keys[track];
            if (headers.bits[track] == 0) {
                simple::repeat_key(first_keys[track], keys, to);
            } else {
                decode_moving_track(headers, grids, track, bytes.subspan(headers.codes_start[track]), to,
                                    remaining - done);
            }
            done += keys;
        }
        reader.bytes(headers.codes_end[count - 1]);
    }
    return done;
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#else
namespace cubewarp::HWY_NAMESPACE {

// The shortcut needs vectors of doubles, and a page would have to download it.
std::uint32_t simple_tracks_kernel(ByteReader& /*reader*/, std::uint32_t /*remaining*/, float* /*destination*/) {
    return 0;
}

}  // namespace cubewarp::HWY_NAMESPACE
#endif

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(simple_tracks_kernel);

std::uint32_t simple::decode_tracks(ByteReader& reader, std::uint32_t remaining, float* destination) {
    return HWY_DYNAMIC_DISPATCH(simple_tracks_kernel)(reader, remaining, destination);
}

}  // namespace cubewarp
#endif
