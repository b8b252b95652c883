// Decodes one CUBEWARP_rotation_compression payload into the caller's memory.
//
// These functions never allocate or throw, may run on many threads at once, and are safe on untrusted bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace cubewarp {

enum class Status : std::uint8_t {
    ok,
    truncated,     // The payload ends before its data does.
    unsupported,   // Its version, mode or flags are not known to this decoder.
    bad_grid,      // A grid is outside the format's limits.
    bad_data,      // Counts or coded data contradict each other.
    excess_bytes,  // Bytes follow the end of its data.
    wrong_size,    // The destination is not the size of the decoded data, or the scratch memory is too small.
};

// A short phrase for a message, such as "the payload is cut short".
const char* describe(Status status) noexcept;

enum class Mode : std::uint8_t { rotations, frames, vertices, vectors, clip, mesh };
enum class Layout : std::uint8_t { packed, stream };
enum class Format : std::uint8_t { float32, snorm16 };

// Rotations and frames are digits on a grid, in either layout and format. The other modes are streams of floats.
constexpr bool has_digits(Mode mode) {
    return mode == Mode::rotations || mode == Mode::frames;
}

struct PayloadInfo {
    Mode mode = Mode::rotations;
    Layout layout = Layout::packed;
    Format format = Format::float32;
    std::uint32_t count = 0;         // Rotations, frames or vectors, vertices times their frames, or else 32-bit words.
    std::uint32_t decoded_size = 0;  // Bytes; the byteLength of the payload's bufferView, or of all of a mesh's.
};

// Reads the header alone. A few bytes can describe gigabytes, so check decoded_size before allocating for it.
[[nodiscard]] Status inspect_payload(std::span<const std::uint8_t> payload, PayloadInfo& info) noexcept;

// Fills `destination`, which must be exactly decoded_size bytes, aligned to 4, and apart from the payload.
// After a failure its contents are unspecified.
[[nodiscard]] Status decode_payload(std::span<const std::uint8_t> payload,
                                    std::span<std::uint8_t> destination) noexcept;

// The bytes of working memory that decoding takes. It is 0 for every mode but Mode::mesh, and if the header is damaged.
// It is at most 100 times decoded_size, and 64 KB more.
[[nodiscard]] std::uint64_t scratch_size(std::span<const std::uint8_t> payload) noexcept;

// The same as above, for any mode. `scratch` has at least scratch_size() bytes, aligned to 4, and apart from the rest.
[[nodiscard]] Status decode_payload(std::span<const std::uint8_t> payload, std::span<std::uint8_t> destination,
                                    std::span<std::uint8_t> scratch) noexcept;

}  // namespace cubewarp
