// A page downloads the WebAssembly, so there short code counts for more than a shortcut or an inlined call. Neither
// changes what a payload decodes to.
#pragma once

#include <hwy/base.h>

namespace cubewarp {

constexpr bool takes_shortcuts = !HWY_ARCH_WASM;

}  // namespace cubewarp

// Marks a function whose callees are all to be compiled into it.
#if HWY_ARCH_WASM
#define CUBEWARP_FLATTEN HWY_NOINLINE
#else
#define CUBEWARP_FLATTEN HWY_NOINLINE HWY_FLATTEN
#endif
