// Nothing here guesses. Where players would disagree, or would read out of bounds, the fault is left for the checks.
#include "decoder/gltf/tolerate.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <set>
#include <utility>

#include "decoder/gltf/references.hpp"

namespace cubewarp {
namespace {

void warn_of_glb_length(const Bytes& file, const Container& container, std::vector<std::string>& warnings) {
    if (container.json.size() == file.size()) return;  // It is a .gltf.
    std::uint32_t stated = 0;
    std::memcpy(&stated, file.data() + glb_header_size - sizeof stated, sizeof stated);
    std::size_t found = glb_header_size + glb_chunk_header_size + container.json.size();
    if (container.binary) found += glb_chunk_header_size + container.binary->size();
    for (const Chunk& chunk : container.extra_chunks) found += glb_chunk_header_size + chunk.data.size();
    if (stated == found) return;
    warnings.push_back("the GLB header gives a length of " + std::to_string(stated) + " bytes, but its chunks end at " +
                       std::to_string(found));
}

// The JSON library replaces bad bytes as it prints a string, so the whole text goes through it as one.
std::string as_utf8(const std::string& bytes) {
    const std::string quoted = Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace);
    return parse_json(bytes_of(quoted)).get<std::string>();
}

void drop_repeated_children(Json& root, std::vector<std::string>& warnings) {
    std::vector<std::string> pointers;
    const auto nodes = array_member(root, "nodes");
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (array_member(nodes[i], "children").size() < 2) continue;
        std::set<std::size_t> seen;
        const auto is_repeat = [&](const Json& child) { return !seen.insert(child.get<std::size_t>()).second; };
        if (std::erase_if(member(nodes[i], "children")->get_ref<Json::array_t&>(), is_repeat) > 0)
            pointers.push_back(pointer_to("nodes", i) + "/children");
    }
    warn_of(pointers, "lists a child twice, and now lists it once", warnings);
}

// An empty run has no last element, so it gives up its place, and nothing has to allow for that.
void detach_empty_runs(Document& document) {
    std::vector<std::string> empty;
    std::vector<std::string> empty_sparse;
    const auto accessors = array_member(document.json, "accessors");
    for (std::size_t i = 0; i < accessors.size(); ++i) {
        const Json* sparse = member(accessors[i], "sparse");
        if (uint_member(accessors[i], "count") == 0) {
            for (const char* key : {"bufferView", "byteOffset", "sparse"}) accessors[i].erase(key);
            empty.push_back(pointer_to("accessors", i));
        } else if (sparse != nullptr && uint_member(*sparse, "count") == 0) {
            accessors[i].erase("sparse");
            empty_sparse.push_back(pointer_to("accessors", i) + "/sparse");
        }
    }
    warn_of(empty, "has a count of 0, and stays empty", document.warnings);
    warn_of(empty_sparse, "has a count of 0, and is left out", document.warnings);
}

bool has_sound_sparse_indices(const Accessor& accessor) {
    for (std::size_t k = 1; k < accessor.sparse_indices.count; ++k) {
        if (accessor.sparse_index(k) <= accessor.sparse_index(k - 1)) return false;
    }
    return accessor.sparse_index(accessor.sparse_indices.count - 1) < accessor.count;
}

// Players apply the entries one by one. So of two with one index the last wins, and one past the end does nothing.
// The sorted entries get new views, because other accessors may share the old ones.
void sort_sparse_entries(Document& document, std::size_t index, const Accessor& accessor) {
    std::map<std::size_t, std::size_t> entries;  // From an element to its entry.
    for (std::size_t k = 0; k < accessor.sparse_indices.count; ++k) {
        if (accessor.sparse_index(k) < accessor.count) entries[accessor.sparse_index(k)] = k;
    }
    if (entries.empty()) {
        array_member(document.json, "accessors")[index].erase("sparse");
        return;
    }
    for (const auto& [key, run] : {std::pair("indices", accessor.sparse_indices), {"values", accessor.sparse_values}}) {
        std::vector<std::uint8_t> bytes;
        for (const auto& entry : entries) {
            const auto element =
                document.views[run.view].data.subspan(run.offset + entry.second * run.stride, run.element_size);
            bytes.insert(bytes.end(), element.begin(), element.end());
        }
        const std::size_t view = document.add_view({Bytes(std::move(bytes)), {}, {}});
        Json& sparse = *member(array_member(document.json, "accessors")[index], "sparse");
        set(sparse, "count", entries.size());
        set(*member(sparse, key), "bufferView", view);
        set_offset(*member(sparse, key), 0);
    }
}

void sort_sparse_accessors(Document& document, std::uint64_t max_new_bytes) {
    std::vector<std::string> pointers;
    std::uint64_t new_bytes = 0;
    for (std::size_t i = 0; i < array_member(document.json, "accessors").size(); ++i) {
        if (member(array_member(document.json, "accessors")[i], "sparse") == nullptr) continue;
        const Accessor accessor(document, i);
        if (!accessor.readable() || has_sound_sparse_indices(accessor)) continue;
        new_bytes += accessor.sparse_values.count * (accessor.sparse_indices.stride + accessor.sparse_values.stride);
        if (new_bytes > max_new_bytes) break;  // check_accessors() refuses the rest.
        sort_sparse_entries(document, i, accessor);
        pointers.push_back(pointer_to("accessors", i) + "/sparse/indices");
    }
    warn_of(pointers, "are out of order, repeated or past the end, and were put in order", document.warnings);
}

// The offsets, in their view, of the numbers that are not finite in the first in-tangent and the last out-tangent.
std::vector<std::size_t> faulty_end_tangents(const Document& document, const Json& sampler) {
    const Accessor values(document, uint_member(sampler, "output"));
    const std::size_t keys = Accessor(document, uint_member(sampler, "input")).count;
    if (!values.readable() || !values.has_view() || values.component != Component::float32) return {};
    const View& view = document.views[values.dense.view];
    // In a coded view it breaks the extension's own rules, which `validate` must see.
    if (keys == 0 || values.count % (3 * keys) != 0 || view.compression == cubewarp_extension) return {};

    std::vector<std::size_t> offsets;
    const std::size_t per_tangent = values.count / (3 * keys);  // More than one for morph weights.
    for (const std::size_t first : {std::size_t{0}, values.count - per_tangent}) {
        for (std::size_t i = 0; i < per_tangent * values.width; ++i) {
            const std::size_t offset = values.dense.offset + (first + i / values.width) * values.dense.stride +
                                       i % values.width * sizeof(float);
            float number = 0;
            std::memcpy(&number, &view.data[offset], sizeof number);
            if (!std::isfinite(number)) offsets.push_back(offset);
        }
    }
    return offsets;
}

// No segment of a cubic curve uses those two tangents, and some exporters divide by zero to get them.
void clear_unused_tangents(Document& document) {
    std::vector<std::string> pointers;
    std::map<std::size_t, std::vector<std::uint8_t>> mended;  // By view.
    for (const Json& clip : array_member(document.json, "animations")) {
        for (const Json& sampler : array_member(clip, "samplers")) {
            if (text(sampler, "interpolation") != "CUBICSPLINE") continue;
            const std::vector<std::size_t> offsets = faulty_end_tangents(document, sampler);
            if (offsets.empty()) continue;
            const std::size_t view = Accessor(document, uint_member(sampler, "output")).dense.view;
            const Bytes& data = document.views[view].data;
            std::vector<std::uint8_t>& bytes = mended.try_emplace(view, data.begin(), data.end()).first->second;
            for (const std::size_t offset : offsets) std::fill_n(&bytes[offset], sizeof(float), 0);
            pointers.push_back(pointer_to("accessors", uint_member(sampler, "output")));
        }
    }
    for (auto& [view, bytes] : mended) document.views[view].data = Bytes(std::move(bytes));
    warn_of(pointers, "a cubic tangent that no player reads is not finite, and is taken as zero", document.warnings);
}

// A Scene takes such a primitive to have no tangents.
void warn_of_broken_frames(Document& document) {
    std::vector<std::string> pointers;
    const auto meshes = array_member(document.json, "meshes");
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        const auto primitives = array_member(meshes[mesh], "primitives");
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            const Json& attributes = *member(primitives[i], "attributes");
            if (member(attributes, "NORMAL") == nullptr || member(attributes, "TANGENT") == nullptr) continue;
            if (!make_frames(Accessor(document, uint_member(attributes, "NORMAL")),
                             Accessor(document, uint_member(attributes, "TANGENT"))))
                pointers.push_back(pointer_to("meshes", mesh) + pointer_to("primitives", i));
        }
    }
    warn_of(pointers, "its TANGENT is not a VEC4 for each VEC3 of its NORMAL, so both are left alone",
            document.warnings);
}

}  // namespace

void warn_of(std::span<const std::string> pointers, std::string_view fault, std::vector<std::string>& warnings) {
    if (pointers.empty()) return;
    const std::string more = pointers.size() > 1 ? " and " + std::to_string(pointers.size() - 1) + " more" : "";
    warnings.push_back(pointers.front() + more + ": " + std::string(fault));
}

Json parse_model(const Bytes& file, const Container& container, std::vector<std::string>& warnings) {
    warn_of_glb_length(file, container, warnings);
    try {
        return parse_json(container.json);
    } catch (const Error&) {
        // Only a file that fails pays for this. If the fault was another one, it is thrown again.
        Json root = parse_json(bytes_of(as_utf8({container.json.begin(), container.json.end()})));
        warnings.emplace_back("the JSON is not UTF-8, so its bad bytes became U+FFFD; check the names that had them");
        return root;
    }
}

void tolerate_structure(Json& root, std::vector<std::string>& warnings) {
    std::vector<std::string> dropped;
    check_structure(root, &dropped);
    warn_of(dropped, "is null, or an index of nothing, and is left out", warnings);
    drop_repeated_children(root, warnings);
}

void tolerate_accessors(Document& document, std::uint64_t max_new_bytes) {
    detach_empty_runs(document);
    sort_sparse_accessors(document, max_new_bytes);
    clear_unused_tangents(document);
    warn_of_broken_frames(document);
}

}  // namespace cubewarp
