// A URI is resolved to a real path, links included, before it is compared with the root. Each file is read once.
#include "decoder/gltf/resources.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "decoder/gltf/uri.hpp"

namespace cubewarp {

namespace fs = std::filesystem;

namespace {

fs::path common_ancestor(const fs::path& a, const fs::path& b) {
    fs::path ancestor;
    const auto end = std::ranges::mismatch(a, b).in1;
    for (auto part = a.begin(); part != end; ++part) ancestor /= *part;
    return ancestor;
}

}  // namespace

Bytes read_file(const fs::path& path) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) throw Error("", "cannot be read: " + error.message());
    std::ifstream file(path, std::ios::binary);
    return Bytes::filled(size, [&](std::span<std::uint8_t> bytes) {
        if (file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) return;
        throw Error("", "cannot be read: " + std::generic_category().message(errno));
    });
}

Resources::Resources(fs::path folder, const fs::path& root) : folder_(std::move(folder)) {
    std::error_code error;
    if (!root.empty()) root_ = fs::canonical(root, error);
    if (error) throw Error("", "the root folder " + in_quotes(root.string()) + " cannot be used: " + error.message());
}

std::optional<ImageFile> Resources::read(std::string_view uri, const std::string& pointer) {
    const std::string scheme = uri_scheme(uri);
    if (scheme == "data") {
        auto bytes = read_data_uri(uri);
        if (!bytes) throw Error(pointer, "the data URI is not valid base64");
        return ImageFile{Bytes(std::move(*bytes)), {}};
    }
    if (!scheme.empty() || folder_.empty()) return std::nullopt;

    std::error_code error;
    fs::path path;
    for (const std::string& name : paths_of_uri(uri)) {
        if (path.empty() && name.find('\0') == std::string::npos) path = fs::canonical(folder_ / name, error);
    }
    if (path.empty()) return std::nullopt;

    // Links are resolved by now, so one cannot lead out either.
    if (std::ranges::mismatch(root_, path).in1 != root_.end()) {
        const fs::path enclosing = common_ancestor(root_, path);
        throw Error(pointer, in_quotes(uri) + " is outside the model's folder; allow it with --root " +
                                 in_quotes(fs::proximate(enclosing, error).string()));
    }
    if (!files_.contains(path)) {
        try {
            files_.emplace(path, read_file(path));
        } catch (const Error& unreadable) {
            throw Error(pointer, in_quotes(uri) + " " + unreadable.cause());
        }
    }
    return ImageFile{files_[path], path};
}

}  // namespace cubewarp
