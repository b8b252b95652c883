// The C interface. It checks the pointers that C++ callers are trusted with, and hands over to the C++ functions.
#include <cubewarp/codec.h>

#include <cubewarp/codec.hpp>

#include "decoder/codec/modes.hpp"

namespace cubewarp {
namespace {

// Values cross by a cast, so a C++ enum that is renumbered must stop the build.
static_assert(Status{CUBEWARP_OK} == Status::ok);
static_assert(Status{CUBEWARP_TRUNCATED} == Status::truncated);
static_assert(Status{CUBEWARP_UNSUPPORTED} == Status::unsupported);
static_assert(Status{CUBEWARP_BAD_GRID} == Status::bad_grid);
static_assert(Status{CUBEWARP_BAD_DATA} == Status::bad_data);
static_assert(Status{CUBEWARP_EXCESS_BYTES} == Status::excess_bytes);
static_assert(Status{CUBEWARP_WRONG_SIZE} == Status::wrong_size);
static_assert(Mode{CUBEWARP_MODE_ROTATIONS} == Mode::rotations && Mode{CUBEWARP_MODE_FRAMES} == Mode::frames);
static_assert(Mode{CUBEWARP_MODE_VERTICES} == Mode::vertices && Mode{CUBEWARP_MODE_VECTORS} == Mode::vectors);
static_assert(Mode{CUBEWARP_MODE_CLIP} == Mode::clip && Mode{CUBEWARP_MODE_MESH} == Mode::mesh);
static_assert(Layout{CUBEWARP_LAYOUT_PACKED} == Layout::packed && Layout{CUBEWARP_LAYOUT_STREAM} == Layout::stream);
static_assert(Format{CUBEWARP_FORMAT_FLOAT32} == Format::float32 && Format{CUBEWARP_FORMAT_SNORM16} == Format::snorm16);
static_assert(sizeof(cubewarp_payload_info) == 64);

// A number too wide for the enum becomes one that it does not list, where a cast would wrap round to one that it does.
Status status_from_c(std::uint32_t value) {
    return static_cast<Status>(value < UINT8_MAX ? value : UINT8_MAX);
}

bool is_null_range(const void* start, std::size_t size) {
    return start == nullptr && size > 0;
}

struct Block {
    const void* start;
    std::size_t size;

    std::uintptr_t address() const { return reinterpret_cast<std::uintptr_t>(start); }
    bool overlaps(const Block& other) const {
        return address() < other.address() ? other.address() - address() < size
                                           : address() - other.address() < other.size;
    }
};

}  // namespace
}  // namespace cubewarp

int32_t cubewarp_inspect_payload(const void* payload, size_t payload_size, cubewarp_payload_info* info) {
    if (cubewarp::is_null_range(payload, payload_size) || info == nullptr) return CUBEWARP_BAD_ARGUMENT;

    cubewarp::PayloadInfo found;
    const auto status = cubewarp::inspect_payload({static_cast<const uint8_t*>(payload), payload_size}, found);
    if (status == cubewarp::Status::ok) {
        *info = {.decoded_size = found.decoded_size,
                 .count = found.count,
                 .mode = static_cast<uint32_t>(found.mode),
                 .layout = static_cast<uint32_t>(found.layout),
                 .format = static_cast<uint32_t>(found.format),
                 .reserved = {}};
    }
    return static_cast<int32_t>(status);
}

uint64_t cubewarp_scratch_size(const void* payload, size_t payload_size) {
    return payload == nullptr ? 0 : cubewarp::scratch_size({static_cast<const uint8_t*>(payload), payload_size});
}

int32_t cubewarp_decode_with_scratch(const void* payload, size_t payload_size, void* destination,
                                     size_t destination_size, void* scratch, size_t scratch_size) {
    if (cubewarp::is_null_range(payload, payload_size) || cubewarp::is_null_range(destination, destination_size) ||
        cubewarp::is_null_range(scratch, scratch_size))
        return CUBEWARP_BAD_ARGUMENT;
    // Other languages hand over slices of byte arrays, and have no assertion to catch a wrong one.
    const cubewarp::Block from{payload, payload_size};
    const cubewarp::Block to{destination, destination_size};
    const cubewarp::Block working{scratch, scratch_size};
    if (to.address() % 4 != 0 || from.overlaps(to)) return CUBEWARP_BAD_ARGUMENT;
    if (scratch_size > 0 && (working.address() % 4 != 0 || working.overlaps(from) || working.overlaps(to)))
        return CUBEWARP_BAD_ARGUMENT;

    return static_cast<int32_t>(cubewarp::decode_payload({static_cast<const uint8_t*>(payload), payload_size},
                                                         {static_cast<uint8_t*>(destination), destination_size},
                                                         {static_cast<uint8_t*>(scratch), scratch_size}));
}

int32_t cubewarp_decode_payload(const void* payload, size_t payload_size, void* destination, size_t destination_size) {
    return cubewarp_decode_with_scratch(payload, payload_size, destination, destination_size, nullptr, 0);
}

const char* cubewarp_describe(int32_t status) {
    if (status == CUBEWARP_BAD_ARGUMENT) {
        return "a pointer is null, or memory to be written is not aligned to 4 or overlaps other memory";
    }
    return cubewarp::describe(cubewarp::status_from_c(static_cast<uint32_t>(status)));
}

const char* cubewarp_mode_name(uint32_t mode) {
    if (!cubewarp::is_known_mode(mode)) return "";
    return cubewarp::traits_of(static_cast<cubewarp::Mode>(mode)).name;
}
