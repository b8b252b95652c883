// Moves animation data into views that each have one owner, so that a clip's views can go into a file of their own.
// Coded tracks need no moving, since each clip has payloads of its own.
#pragma once

#include "encoder/rewrite/storage.hpp"

namespace cubewarp {

// Call storage.reclaim() afterwards.
void separate_clips(Document& document, Storage& storage);

}  // namespace cubewarp
