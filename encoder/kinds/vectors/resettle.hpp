// Moves accessors of three floats into coded views. Modes VECTORS and VERTICES share it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "encoder/rewrite/install.hpp"

namespace cubewarp {

// Why the accessor must stay as it is, or nothing.
std::string obstacle_to_resettling(const Document& document, const Accessor& accessor, std::size_t index);

// Its data is decoded from the payload, so whatever measures the document measures the real output.
View coded_view(std::vector<std::uint8_t> payload);
std::size_t add_coded_view(Document& document, View view, Mode mode);

struct Resettling {
    std::vector<Json*> slots;  // Where the index of one accessor stands. Take them after adding the views.
    std::size_t view = 0, offset = 0;
    bool needs_bounds = false;  // Whether it must have min and max even if its source had none.
};

// An accessor keeps its index unless some other use needs its old data, and any min and max become true of the new.
// Adds to the tally's `bytes_before` and `kept_for_other_uses`.
void resettle(Document& document, std::span<const Resettling> moves, Storage& storage, Tally& tally);

}  // namespace cubewarp
