// Each check throws at the first fault. All but check_version() rely on check_structure() for the types and the
// indices.
#include "decoder/gltf/check.hpp"

#include <string>
#include <vector>

#include "decoder/gltf/accessor.hpp"
#include "decoder/gltf/views.hpp"

namespace cubewarp {
namespace {

void check_nodes(const Json& root) {
    const auto nodes = array_member(root, "nodes");
    const std::size_t none = nodes.size();
    std::vector<std::size_t> parents(nodes.size(), none);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        for (const std::size_t child : array_member(nodes[i], "children")) {
            if (parents[child] != none) {
                throw Error(pointer_to("nodes", child), "is a child of both " + pointer_to("nodes", parents[child]) +
                                                            " and " + pointer_to("nodes", i));
            }
            parents[child] = i;
        }
    }
    // Each climb marks its way. Meeting its own mark is a cycle; meeting an older one is a way to a root.
    std::vector<std::size_t> marks(nodes.size(), none);
    for (std::size_t start = 0; start < nodes.size(); ++start) {
        std::size_t node = start;
        for (; node != none && marks[node] == none; node = parents[node]) marks[node] = start;
        if (node != none && marks[node] == start) {
            throw Error(pointer_to("nodes", node),
                        label(root, "node", "nodes", node) + " is its own ancestor (a cycle)");
        }
    }
}

}  // namespace

void check_version(const Json& root) {
    const Json* asset = member(root, "asset");
    const Json* version = asset != nullptr ? member(*asset, "version") : nullptr;
    if (version == nullptr) throw Error("", "not glTF: the JSON has no asset version");
    const std::string spelling = version->is_string() ? version->get<std::string>() : version->dump();
    if (spelling != "2" && !spelling.starts_with("2.")) {
        throw Error("/asset/version", "glTF " + spelling.substr(0, 20) + " is not supported; convert it to glTF 2.0");
    }
}

void check_graph(const Json& root) {
    check_nodes(root);
    const auto animations = array_member(root, "animations");
    for (std::size_t clip = 0; clip < animations.size(); ++clip) {
        const auto channels = array_member(animations[clip], "channels");
        for (std::size_t i = 0; i < channels.size(); ++i) {
            const std::size_t sampler = uint_member(channels[i], "sampler");
            if (sampler < array_member(animations[clip], "samplers").size()) continue;
            throw Error(pointer_to("animations", clip) + pointer_to("channels", i) + "/sampler",
                        "refers to sampler " + std::to_string(sampler) + ", which does not exist");
        }
    }
}

void check_decoded_size(const Json& root, std::uint64_t max_decoded_bytes) {
    std::uint64_t total = 0;
    const auto add = [&](std::uint64_t bytes, std::string_view collection, std::size_t index) {
        total += bytes;
        if (total <= max_decoded_bytes) return;
        throw Error(pointer_to(collection, index), "its " + std::to_string(bytes) +
                                                       " bytes would take the decoded model over the limit of " +
                                                       std::to_string(max_decoded_bytes >> 20) + " MiB");
    };
    const auto views = array_member(root, "bufferViews");
    for (std::size_t i = 0; i < views.size(); ++i) {
        if (!compression_of(views[i]).empty()) add(uint_member(views[i], "byteLength"), "bufferViews", i);
    }
    const auto accessors = array_member(root, "accessors");
    for (std::size_t i = 0; i < accessors.size(); ++i) {
        if (member(accessors[i], "bufferView") != nullptr) continue;
        // An accessor with no view stores nothing, but a reader makes a float of each component.
        const std::uint64_t count = uint_member(accessors[i], "count");
        add(count * accessor_width(text(accessors[i], "type")) * sizeof(float), "accessors", i);
    }
}

void check_accessors(const Document& document) {
    for (std::size_t i = 0; i < array_member(document.json, "accessors").size(); ++i) {
        const Accessor accessor(document, i);
        for (std::size_t k = 0; accessor.readable() && k < accessor.sparse_indices.count; ++k) {
            const std::size_t index = accessor.sparse_index(k);
            if (index < accessor.count && (k == 0 || index > accessor.sparse_index(k - 1))) continue;
            throw Error(pointer_to("accessors", i) + "/sparse/indices",
                        "index " + std::to_string(k) + " is out of order, or past the accessor's count");
        }
    }
}

}  // namespace cubewarp
