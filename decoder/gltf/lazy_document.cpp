#include "decoder/gltf/lazy_document.hpp"

#include "decoder/codec/payload.hpp"
#include "decoder/gltf/check.hpp"
#include "decoder/gltf/packed_clips.hpp"
#include "decoder/gltf/read.hpp"
#include "decoder/gltf/readable.hpp"
#include "decoder/gltf/tolerate.hpp"

namespace cubewarp {

LazyDocument::LazyDocument(const std::filesystem::path& path, const ReadOptions& options)
    : LazyDocument(read_file(path), resources_beside(path, options), options) {}

LazyDocument::LazyDocument(const Bytes& file, const ReadOptions& options)
    : LazyDocument(file, {options.root, options.root}, options) {}

LazyDocument::LazyDocument(const Bytes& file, const Container& container, Resources resources,
                           const ReadOptions& options)
    : document_(read_structure(file, container, options)),
      resources_(std::move(resources)),
      buffers_(document_.json, container.binary),
      max_decoded_bytes_(options.max_decoded_bytes) {
    document_.buffers.resize(array_member(document_.json, "buffers").size());
    document_.views.resize(array_member(document_.json, "bufferViews").size());
    load_sparse_motion();
    tolerate_accessors(document_, max_decoded_bytes_);
    check_accessors(document_);
}

// Sparse indices are checked and mended for the whole document at once, so the few that may be asked for come early.
void LazyDocument::load_sparse_motion() {
    const auto load_if_sparse = [&](const Json& user, std::string_view key) {
        if (member(user, key) == nullptr) return;
        const Json& accessor = array_member(document_.json, "accessors")[uint_member(user, key)];
        if (member(accessor, "sparse") != nullptr && uint_member(accessor, "count") > 0)
            load_views_of({document_, uint_member(user, key)});
    };
    for (const Json& clip : array_member(document_.json, "animations")) {
        for (const Json& sampler : array_member(clip, "samplers")) {
            for (const std::string_view key : {"input", "output"}) load_if_sparse(sampler, key);
        }
    }
    for (const Json& skin : array_member(document_.json, "skins")) load_if_sparse(skin, "inverseBindMatrices");
    decoded_.clear();
}

View LazyDocument::load(std::size_t view, bool decoded) {
    const std::size_t buffer = uint_member(stored_place(array_member(document_.json, "bufferViews")[view]), "buffer");
    if (document_.buffers[buffer].empty()) buffers_.load(document_, buffer, resources_);
    return load_view(document_, view, max_decoded_bytes_, decoded);
}

void LazyDocument::load_views_of(const Accessor& accessor) {
    for (const Run& run : {accessor.dense, accessor.sparse_indices, accessor.sparse_values}) {
        if (run.view == Run::no_view || document_.views[run.view].has_bytes()) continue;
        document_.views[run.view] = load(run.view, true);
        decoded_.push_back(run.view);
    }
}

Accessor LazyDocument::load_accessor(std::size_t index) {
    Accessor accessor(document_, index);
    if (!accessor.readable()) {
        load_views_of(accessor);
        accessor = {document_, index};
    }
    if (const auto error = unreadable_accessor(document_, index)) throw Error(*error);
    return accessor;
}

Bytes LazyDocument::decode_clip(std::size_t view, std::vector<clips::Lattice>& lattices) {
    const View stored = load(view, false);
    if (!holds_clip(stored)) return {};
    ByteReader reader(stored.payload);
    PayloadHeader header;
    Status status = read_header(reader, header);

    // The views' lengths are within the limit in all, but any number of clips may name one view.
    const std::size_t size = uint_member(array_member(document_.json, "bufferViews")[view], "byteLength");
    const std::string pointer = pointer_to("bufferViews", view) + "/extensions/" + std::string(cubewarp_extension);
    if (size > max_decoded_bytes_ - clip_bytes_)
        throw Error(pointer, "decoding it would take the model over the limit on its size");
    clip_bytes_ += size;

    if (header.info.decoded_size != size) throw Error(pointer, describe(Status::wrong_size));
    lattices.assign(size / sizeof(clips::ChannelEntry) + 1, {});
    Bytes floats = Bytes::filled(
        size, [&](std::span<std::uint8_t> bytes) { status = clips::decode_on_lattices(reader, bytes, lattices); });
    if (status != Status::ok) throw Error(pointer, describe(status));
    return floats;
}

void LazyDocument::forget_decoded() {
    for (const std::size_t view : decoded_) document_.views[view] = {};
    decoded_.clear();
    clip_bytes_ = 0;
}

}  // namespace cubewarp
