// The codec's face in WebAssembly. The module imports nothing and has no allocator: src/workspace.ts lays out
// each payload, its destination and its scratch memory from __heap_base on.
#include <cubewarp/codec.hpp>

extern "C" {

// The decoded size, or a status negated. A double holds either, and reaches JavaScript as a plain number.
double inspect(const std::uint8_t* payload, std::size_t length) {
    cubewarp::PayloadInfo info;
    const cubewarp::Status status = cubewarp::inspect_payload({payload, length}, info);
    return status == cubewarp::Status::ok ? info.decoded_size : -static_cast<double>(status);
}

double scratch(const std::uint8_t* payload, std::size_t length) {
    return static_cast<double>(cubewarp::scratch_size({payload, length}));
}

// The scratch memory follows the destination.
cubewarp::Status decode(const std::uint8_t* payload, std::size_t length, std::uint8_t* destination, std::size_t size,
                        std::size_t scratch_size) {
    return cubewarp::decode_payload({payload, length}, {destination, size}, {destination + size, scratch_size});
}

const char* describe(cubewarp::Status status) {
    return cubewarp::describe(status);
}

}  // extern "C"
