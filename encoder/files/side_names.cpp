#include "encoder/files/side_names.hpp"

#include <algorithm>

#include "decoder/gltf/container.hpp"
#include "decoder/gltf/resources.hpp"
#include "decoder/gltf/uri.hpp"
#include "encoder/files/save.hpp"

namespace cubewarp {
namespace {

namespace fs = std::filesystem;

// A file that is not a model has none.
std::set<fs::path> buffers_of(const fs::path& model) try {
    std::set<fs::path> paths;
    const Json root = parse_json(open_container(read_file(model)).json);
    for (const Json& buffer : array_member(root, "buffers")) {
        const std::string uri(text(buffer, "uri"));
        if (uri.empty() || !uri_scheme(uri).empty()) continue;
        for (const std::string& name : paths_of_uri(uri)) paths.insert(resolved(model.parent_path() / name));
    }
    return paths;
} catch (const Error&) {
    return {};
}

}  // namespace

fs::path SideNames::choose(const std::string& suffix) {
    fs::path path = fs::path(model_).replace_extension(suffix);
    for (int n = 2; is_taken(resolved(path)); ++n)
        path = fs::path(model_).replace_extension(std::to_string(n) + "." + suffix);
    return path;
}

// Reading the whole folder comes last, so that a rebuild never does it.
bool SideNames::is_taken(const fs::path& path) {
    std::error_code error;
    if (!fs::exists(path, error)) return false;
    if (std::ranges::count(sources_, path) > 0) return true;
    if (!own_) own_ = buffers_of(model_);
    if (own_->contains(path)) return false;
    if (!others_) {
        others_.emplace();
        for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(model_).parent_path(), error)) {
            if (is_model_name(entry.path())) others_->merge(buffers_of(entry.path()));
        }
    }
    return others_->contains(path);
}

fs::path without_side_tag(const fs::path& name) {
    const std::string tag = name.extension().string();
    const bool is_clip = tag.starts_with(".clip") && tag.find_first_not_of("0123456789", 5) == std::string::npos;
    const bool tagged = is_clip || tag == ".shared" || tag == ".fallback" || tag == ".meshopt" || tag == ".khr-meshopt";
    return tagged ? fs::path(name).replace_extension() : name;
}

}  // namespace cubewarp
