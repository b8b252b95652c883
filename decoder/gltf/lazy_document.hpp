// A document whose buffers are read, and whose views are decoded, only when something asks for them. Until then a view
// counts as unreadable. Images are never read, and packed clips stay packed.
#pragma once

#include <cubewarp/read_options.hpp>

#include "decoder/codec/clips/clip.hpp"
#include "decoder/gltf/accessor.hpp"
#include "decoder/gltf/views.hpp"

namespace cubewarp {

class LazyDocument {
  public:
    // They make all the checks of read_document() that need no view.
    LazyDocument(const std::filesystem::path& path, const ReadOptions& options);
    LazyDocument(const Bytes& file, const ReadOptions& options);

    const Document& document() const { return document_; }

    // Throws if its values cannot be known.
    Accessor load_accessor(std::size_t index);

    // As clips::decode_on_lattices(). Returns nothing if the view holds no clip.
    Bytes decode_clip(std::size_t view, std::vector<clips::Lattice>& lattices);

    // Frees what was decoded for accessors, which must be loaded again before they are next read.
    void forget_decoded();

  private:
    LazyDocument(const Bytes& file, const Container& container, Resources resources, const ReadOptions& options);
    LazyDocument(const Bytes& file, Resources resources, const ReadOptions& options)
        : LazyDocument(file, open_container(file), std::move(resources), options) {}

    View load(std::size_t view, bool decoded);
    void load_views_of(const Accessor& accessor);
    void load_sparse_motion();

    Document document_;
    Resources resources_;
    BufferLoader buffers_;
    std::uint64_t max_decoded_bytes_;
    std::uint64_t clip_bytes_ = 0;      // From decode_clip(), since forget_decoded().
    std::vector<std::size_t> decoded_;  // The views for forget_decoded().
};

}  // namespace cubewarp
