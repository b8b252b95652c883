#include "encoder/files/side_names.hpp"

#include <algorithm>

#include "decoder/gltf/container.hpp"
#include "decoder/gltf/resources.hpp"
#include "decoder/gltf/tolerate.hpp"
#include "decoder/gltf/uri.hpp"
#include "encoder/files/save.hpp"

namespace cubewarp {
namespace {

namespace fs = std::filesystem;

// A file that is not a model has none.
std::set<fs::path> buffers_of(const fs::path& model) try {
    std::set<fs::path> paths;
    const Bytes file = read_file(model);
    std::vector<std::string> warnings;
    const Json root = parse_model(file, open_container(file), warnings);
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
    chosen_.insert(resolved(path));
    return path;
}

std::vector<fs::path> SideNames::left_over() {
    const fs::path stem = resolved(fs::absolute(model_).parent_path()) / model_.stem();
    std::vector<fs::path> paths;
    for (const fs::path& path : own()) {
        const fs::path name = fs::path(path).replace_extension();
        const bool is_ours = path.extension() == ".bin" && without_side_tag(name) != name &&
                             name.parent_path() == stem.parent_path() && name.string().starts_with(stem.string() + ".");
        if (is_ours && !chosen_.contains(path) && std::ranges::count(sources_, path) == 0 && !others().contains(path))
            paths.push_back(path);
    }
    return paths;
}

// Reading the whole folder comes last, so that a rebuild never does it.
bool SideNames::is_taken(const fs::path& path) {
    std::error_code error;
    if (!fs::exists(path, error)) return false;
    if (std::ranges::count(sources_, path) > 0) return true;
    return !own().contains(path) && others().contains(path);
}

const std::set<fs::path>& SideNames::own() {
    if (!own_) own_ = buffers_of(model_);
    return *own_;
}

const std::set<fs::path>& SideNames::others() {
    if (others_) return *others_;
    others_.emplace();
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(model_).parent_path(), error)) {
        if (is_model_name(entry.path()) && entry.path().filename() != model_.filename())
            others_->merge(buffers_of(entry.path()));
    }
    return *others_;
}

fs::path without_side_tag(const fs::path& name) {
    const std::string tag = name.extension().string();
    const bool is_clip = tag.starts_with(".clip") && tag.find_first_not_of("0123456789", 5) == std::string::npos;
    const bool tagged = is_clip || tag == ".shared" || tag == ".fallback" || tag == ".meshopt" || tag == ".khr-meshopt";
    return tagged ? fs::path(name).replace_extension() : name;
}

}  // namespace cubewarp
