#include "encoder/files/folders.hpp"

#include <algorithm>

#include "encoder/files/save.hpp"

namespace cubewarp {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
    std::error_code error;
    return fs::is_directory(path, error);
}

std::vector<fs::path> models_in(const fs::path& folder, const fs::path& results) {
    std::vector<fs::path> models;
    std::error_code error;
    for (auto entry = fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied);
         entry != fs::recursive_directory_iterator(); ++entry) {
        // Hidden files include the "._name.glb" that macOS leaves on other file systems.
        const bool hidden = entry->path().filename().string().starts_with('.');
        if (hidden || fs::equivalent(entry->path(), results, error)) {
            entry.disable_recursion_pending();
        } else if (is_model_name(entry->path()) && !is_folder(entry->path())) {
            models.push_back(entry->path());
        }
    }
    std::ranges::sort(models);
    return models;
}

}  // namespace cubewarp
