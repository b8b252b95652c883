// Walks the whole JSON. Inside extras and unknown extensions it guesses, from each number's key, what the number could
// be an index of. A wrong guess only keeps some bytes that could have gone, so it errs on that side.
#include "decoder/gltf/unknown.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "decoder/gltf/printable.hpp"
#include "decoder/gltf/uri.hpp"

namespace cubewarp {
namespace {

// Extensions that hold no index of an accessor, view or buffer, apart from those in references.cpp.
bool is_known(std::string_view name) {
    constexpr std::array names{"CUBEWARP_packed_clips",
                               "CUBEWARP_rotation_compression",
                               "EXT_mesh_gpu_instancing",
                               "EXT_meshopt_compression",
                               "EXT_texture_astc",
                               "EXT_texture_avif",
                               "EXT_texture_webp",
                               "KHR_animation_pointer",
                               "KHR_draco_mesh_compression",
                               "KHR_gaussian_splatting",
                               "KHR_gaussian_splatting_compression_spz_2",
                               "KHR_implicit_shapes",
                               "KHR_interactivity",
                               "KHR_lights_punctual",
                               "KHR_meshopt_compression",
                               "MSFT_lod",
                               "VRM"};
    return std::ranges::count(names, name) > 0;
}

// The members of these families are full of numbers, and so far none is such an index. A new member may have one, so a
// key that says so still counts.
bool is_in_known_family(std::string_view name) {
    constexpr std::array families{"KHR_materials_", "KHR_texture_", "KHR_node_",     "KHR_xmp",      "KHR_physics_",
                                  "OMI_physics_",   "VRMC_",        "MSFT_packing_", "MSFT_texture_"};
    return std::ranges::any_of(families, [&](std::string_view family) { return name.starts_with(family); });
}

bool is_unknown(std::string_view name) {
    return !is_known(name) && !is_in_known_family(name);
}

bool names_something_else(std::string_view key) {
    constexpr std::array words{"node",      "nodes",      "mesh",       "meshes",  "material",   "materials",
                               "texture",   "image",      "sampler",    "skin",    "camera",     "scene",
                               "animation", "light",      "count",      "version", "texcoord",   "channel",
                               "width",     "byteoffset", "bytelength", "height",  "bytestride", "componenttype"};
    return std::ranges::count(words, key) > 0;
}

class UnknownScan {
  public:
    explicit UnknownScan(const Json& root) : root_(root) { scan_known(root); }

    UnknownReferences found;

  private:
    void scan_known(const Json& value) {
        if (value.is_array()) {
            for (const Json& item : value.get_ref<const Json::array_t&>()) scan_known(item);
        }
        if (!value.is_object()) return;
        for (const auto& [name, child] : value.get_ref<const Json::object_t&>()) {
            if (!child.is_structured()) continue;
            const std::string_view key = name;  // It compares lengths first, which a string does not.
            if (key == "extras") {
                scan_unknown(child, "", name);
            } else if (key == "extensions" && child.is_object()) {
                scan_extensions(child);
            } else {
                scan_known(child);
            }
        }
    }

    void scan_extensions(const Json& extensions) {
        for (const auto& [name, body] : extensions.get_ref<const Json::object_t&>()) {
            if (is_known(name)) {
                scan_known(body);
            } else {
                scan_unknown(body, "", name);
            }
        }
    }

    // An array's items go by the array's key.
    void scan_unknown(const Json& value, const std::string& key, const std::string& owner) {
        const std::string lower = lower_case(key);
        if (value.is_array()) {
            for (const Json& item : value) scan_unknown(item, key, owner);
        } else if (value.is_object()) {
            for (const auto& [name, child] : value.get_ref<const Json::object_t&>()) {
                if (name == "extensions" && child.is_object() && is_in_known_family(owner)) {
                    scan_extensions(child);
                    continue;
                }
                // In {"accessors": {"speed": 3}} it is the outer key that tells.
                scan_unknown(child, lower.ends_with("accessors") || lower == "attributes" ? key : name, owner);
            }
        } else if (value.is_string() && lower.ends_with("uri") && owner != "extras") {
            if (uri_scheme(value.get_ref<const std::string&>()).empty()) found.relative_uris.push_back(value);
        } else if (value.is_number()) {
            scan_number(value, key, lower, owner);
        }
    }

    void scan_number(const Json& value, const std::string& key, const std::string& lower, const std::string& owner) {
        const bool says_view = lower.find("bufferview") != std::string::npos;
        const bool says_accessor = lower.find("accessor") != std::string::npos || lower == "attributes";
        const bool says_buffer = lower == "buffer" || lower == "buffers";
        const bool could_be_any = owner != "extras" && !is_in_known_family(owner) && !says_view && !says_accessor &&
                                  !says_buffer && !names_something_else(lower);
        // JSON has one kind of number, so 3.0 is an index as much as 3 is.
        const auto pin = [&](std::map<std::size_t, std::string>& pinned, std::string_view collection) {
            const double index = value;
            if (index < 0 || index != std::floor(index)) return;
            if (index < static_cast<double>(array_member(root_, collection).size()))
                pinned.emplace(index, "the key " + in_quotes(key) + " in " + in_quotes(owner));
        };
        if (says_view || could_be_any) pin(found.views, "bufferViews");
        if (says_accessor || could_be_any) pin(found.accessors, "accessors");
        if (says_buffer && owner != "extras") pin(found.buffers, "buffers");
    }

    const Json& root_;
};

}  // namespace

UnknownReferences find_unknown_references(const Json& root) {
    UnknownReferences found = UnknownScan(root).found;
    // Such an extension may give its view's bytes another meaning.
    const auto views = array_member(root, "bufferViews");
    for (std::size_t i = 0; i < views.size(); ++i) {
        if (const std::string_view name = unknown_extension_on(views[i]); !name.empty())
            found.views.emplace(i, in_quotes(name));
    }
    return found;
}

std::string_view unknown_extension_on(const Json& object) {
    const Json* extensions = member(object, "extensions");
    if (extensions == nullptr || !extensions->is_object()) return {};
    for (const auto& entry : extensions->get_ref<const Json::object_t&>()) {
        if (is_unknown(entry.first)) return entry.first;
    }
    return {};
}

std::string_view required_unknown_extension_on(const Json& root, std::string_view collection, std::size_t index) {
    const Json& object = array_member(root, collection)[index];
    for (const Json& required : array_member(root, "extensionsRequired")) {
        const auto& name = required.get_ref<const std::string&>();
        if (extension(object, name) != nullptr && is_unknown(name)) return name;
    }
    return {};
}

}  // namespace cubewarp
