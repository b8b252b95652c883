// Whether a document's values can be known. Data that cannot be read may pass through, but nothing may be measured,
// sampled or drawn from it: an accessor over it gives zeros.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "decoder/gltf/document.hpp"

namespace cubewarp {

// `motion` is the clips' keys and the skins' bind matrices.
enum class Needs : std::uint8_t { motion, everything };

// The first accessor in the way, with the extension that holds it and the fix. Draco and SPZ primitives are not among
// them: a Scene marks those, and their stated bounds stand in for them.
std::optional<Error> find_unreadable(const Document& document, Needs needs);

// The same for one accessor.
std::optional<Error> unreadable_accessor(const Document& document, std::size_t index);

// Throws that Error.
void require_readable(const Document& document, Needs needs);

// The same for a view that has no data.
Error unreadable_view(const Document& document, std::size_t view);

}  // namespace cubewarp
