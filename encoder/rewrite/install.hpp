// Puts coded data of any kind into a document: gives each payload a view, and points accessors at it.
#pragma once

#include <span>
#include <vector>

#include "encoder/rewrite/coded_view.hpp"
#include "encoder/rewrite/storage.hpp"

namespace cubewarp {

struct Tally {
    std::size_t items = 0;
    std::size_t bytes_before = 0, bytes_after = 0;
    std::size_t kept_for_other_uses = 0;  // Accessors whose source data stays, beside a coded copy.

    Tally& operator+=(const Tally& other);
    double bits_per_item() const { return 8.0 * static_cast<double>(bytes_after) / static_cast<double>(items); }
};

// An accessor keeps its index, unless some other use needs its old data there. Then the coded one is a new copy.
// Returns a tally for each view. Call storage.reclaim() afterwards.
std::vector<Tally> install(Document& document, std::span<const CodedView* const> views, Storage& storage);

}  // namespace cubewarp
