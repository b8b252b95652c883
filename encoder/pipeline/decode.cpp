#include "encoder/pipeline/decode.hpp"

#include "decoder/gltf/readable.hpp"
#include "encoder/files/edit.hpp"

namespace cubewarp {

std::vector<std::string> decode_paths(const std::filesystem::path& input, const std::filesystem::path& output,
                                      const ReadOptions& options) {
    return edit_file(input, output, options, [](Document& document) {
        for (std::size_t i = 0; i < document.views.size(); ++i) {
            if (!document.views[i].compression.empty() && !document.views[i].readable())
                throw unreadable_view(document, i);
        }
        expand_views(document);
    });
}

}  // namespace cubewarp
