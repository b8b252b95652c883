// Puts coded data into the document: writes the payloads, gives each a view, and points accessors at them.
#pragma once

#include <cstddef>
#include <vector>

#include "encoder/kinds/rotations/coding.hpp"
#include "encoder/rewrite/storage.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp {

struct Tally {
    std::size_t items = 0;  // Keys, vertices, instances or splats, counting a shared accessor once.
    std::size_t bytes_before = 0, bytes_after = 0;
    std::size_t kept_for_other_uses = 0;  // Accessors whose source data stays, beside a coded copy.
};

// Each view's data is decoded from its payload, so whatever measures the document measures the real output.
ByKind<Tally> install(Document& document, const Scene& scene, std::vector<Coding> codings, Storage& storage,
                      const Workers& workers);

}  // namespace cubewarp
