// A shortcut through the packed layout, for the short rotation tracks that clips are made of.
//
// A simple track has one chart, codes of under 32 bits with at most one to spare, and no varint of over three bytes.
// Its first two axes have at most a few million points. Nearly every real track is one.
#pragma once

#include <cstdint>

#include "decoder/codec/byte_reader.hpp"

namespace cubewarp::simple {

// Decodes tracks to floats for as long as they are simple and sound, and returns the number of their keys. It leaves
// `reader` at the first other track, for read_packed_track() to judge. The floats are those of expand(), bit for bit.
// `destination` has room for the `remaining` keys that the payload owes, any of which may be overwritten.
std::uint32_t decode_tracks(ByteReader& reader, std::uint32_t remaining, float* destination);

}  // namespace cubewarp::simple
