// The only way from bytes to a Document, so that no caller can forget a check.
#pragma once

#include <filesystem>

#include <cubewarp/read_options.hpp>

#include "decoder/gltf/document.hpp"
#include "decoder/gltf/resources.hpp"

namespace cubewarp {

Document read_document(const std::filesystem::path& path, const ReadOptions& options = {});
Document read_document(const Bytes& file, const ReadOptions& options = {});

// The first stages, for a LazyDocument. They give checked JSON, and no buffers, views or images.
Document read_structure(const Bytes& file, const Container& container, const ReadOptions& options);
Resources resources_beside(const std::filesystem::path& path, const ReadOptions& options);

// Runs `work`, and adds the file's name to an Error that has none.
template <class Work>
auto naming_file(const std::filesystem::path& path, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        if (!error.file().empty()) throw;
        throw Error(error.pointer(), error.cause(), path.string());
    } catch (const std::bad_alloc&) {
        throw Error("", "there is not enough memory for this model", path.string());
    }
}

}  // namespace cubewarp
