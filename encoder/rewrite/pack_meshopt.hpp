// Compresses, without loss, the accessors that are still plain, as EXT_meshopt_compression.
#pragma once

#include "encoder/rewrite/storage.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp {

// Data of one kind moves into one view, since a view costs more JSON than a short track saves, and equal animation
// data is stored once. A triangle may come back starting at another corner. Call storage.reclaim() afterwards.
// With `by_clip`, no view mixes the data of different owners.
void pack_meshopt(Document& document, Storage& storage, const Workers& workers, bool by_clip = false);

}  // namespace cubewarp
