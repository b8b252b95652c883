// The last pass over a channel whose keys are decoded: its patches and its tangents.
#pragma once

#include "decoder/codec/byte_reader.hpp"
#include "decoder/codec/clips/table.hpp"
#include "decoder/codec/stream/bit_reader.hpp"

namespace cubewarp::clips {

// `values` is the channel's first float.
[[nodiscard]] Status finish_channel(const ChannelEntry& channel, stream::BitReader& heads, ByteReader& plain,
                                    float* values);

}  // namespace cubewarp::clips
