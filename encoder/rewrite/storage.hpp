// Frees the bytes that accessors have moved out of, and drops the views that this empties.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "decoder/gltf/accessor.hpp"
#include "decoder/gltf/document.hpp"
#include "decoder/gltf/unknown.hpp"

namespace cubewarp {

// The accessor's share of the file: its elements, scaled by how well its view is compressed.
std::size_t stored_size(const Document& document, const Accessor& accessor);

class Storage {
  public:
    explicit Storage(Document& document) : document_(document), unknown_(find_unknown_references(document.json)) {}

    const UnknownReferences& unknown() const { return unknown_; }

    // Notes that data has left a view for `successor`, which inherits the name and extras if the view is dropped.
    void release(std::size_t view, std::size_t successor) { released_.emplace(view, successor); }
    void release(const Accessor& accessor, std::size_t successor);

    // Notes that a replaced accessor stays, for a warning if an unknown extension is the reason.
    void keep(std::size_t accessor);

    // Renumbers views, all but those that an unknown extension may point at.
    void reclaim();

  private:
    bool hand_over(std::size_t view);
    void renumber(const std::vector<bool>& dropped);

    Document& document_;
    UnknownReferences unknown_;
    std::map<std::size_t, std::size_t> released_;
    std::set<std::string> holders_;
};

}  // namespace cubewarp
