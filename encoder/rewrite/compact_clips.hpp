// Takes out of the JSON every channel that a payload of mode CLIP describes, just before a file is written. It is the
// way back from decoder/gltf/packed_clips.hpp.
#pragma once

#include <optional>

#include "decoder/gltf/document.hpp"

namespace cubewarp {

// Whether a payload's table can say all that the JSON says of this channel, its sampler and their accessors.
bool table_can_hold(const Json& root, const Json& clip, const Json& channel);

// A clip that no longer agrees with its payload in every channel stays ordinary. Accessors are renumbered, all but
// those that an unknown extension may point at.
void compact_clips(Document& document);

// Reading expands packed clips, which hides their extension and adds a view. This is a copy as a file stores it, for a
// report. It is nothing if there are no such clips.
std::optional<Document> with_clips_packed(const Document& document);

}  // namespace cubewarp
