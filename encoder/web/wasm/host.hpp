// The JavaScript object that does what the WebAssembly cannot. src/program.ts has its type.
#pragma once

#include <cstdint>
#include <span>

#include <emscripten/val.h>

namespace cubewarp::web {

inline emscripten::val host() {
    return emscripten::val::module_property("host");
}

// A Uint8Array over these very bytes. It is good until the next allocation, which may move the memory.
inline emscripten::val view_of(std::span<const std::uint8_t> bytes) {
    return emscripten::val(emscripten::typed_memory_view(bytes.size(), bytes.data()));
}

}  // namespace cubewarp::web
