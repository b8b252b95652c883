// A block cannot carry a slice of a packed clip, whose keys lie on no grid that the protocol knows. As floats they take
// several times the bits, so the server first codes them again, as `encode --pose-error` would.
#pragma once

#include <optional>

#include "decoder/gltf/document.hpp"
#include "encoder/support/tolerance.hpp"

namespace cubewarp::broadcast {

// Half of pack's default tolerance.
constexpr Tolerance default_added_error{0.025, true};

// Returns how far a joint or vertex now strays from where the file had it, or nothing if no clip is packed. A
// percentage is of the smallest character or moving part. All other data stays as it is.
std::optional<double> recode_packed_clips(Document& document, Tolerance added_error = default_added_error);

}  // namespace cubewarp::broadcast
