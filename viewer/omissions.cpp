#include "viewer/omissions.hpp"

#include <algorithm>
#include <set>

#include "viewer/visibility.hpp"

namespace cubewarp::viewer {
namespace {

constexpr std::string_view splat_extension = "KHR_gaussian_splatting";

// Where one of these cannot be honoured, as with a Draco mesh or a WebP image, that has a warning of its own.
bool is_honoured(std::string_view name) {
    constexpr std::array names{"EXT_mesh_gpu_instancing", "EXT_meshopt_compression",    "EXT_texture_webp",
                               "KHR_animation_pointer",   "KHR_draco_mesh_compression", "KHR_materials_unlit",
                               "KHR_mesh_quantization",   "KHR_meshopt_compression",    "KHR_node_visibility",
                               "KHR_texture_basisu",      "KHR_texture_transform"};
    return name.starts_with("CUBEWARP_") || name.starts_with(splat_extension) || std::ranges::count(names, name) > 0;
}

// One that is optional is missed only if it is about the look.
std::set<std::string> ignored_extensions(const Json& root) {
    std::set<std::string> ignored;
    for (const std::string_view list : {"extensionsRequired", "extensionsUsed"}) {
        for (const Json& entry : array_member(root, list)) {
            const std::string name = entry.is_string() ? entry.get<std::string>() : "";
            const bool is_about_look =
                name.find("_materials_") != std::string::npos || name.find("_lights_") != std::string::npos;
            if ((list == "extensionsRequired" || is_about_look) && !is_honoured(name)) ignored.insert(name);
        }
    }
    return ignored;
}

bool has_splats(const Json& root) {
    return std::ranges::any_of(array_member(root, "meshes"), [](const Json& mesh) {
        return std::ranges::any_of(array_member(mesh, "primitives"), [](const Json& primitive) {
            return extension(primitive, splat_extension) != nullptr;
        });
    });
}

std::size_t unplayed_channels(const Json& root, const Scene& scene) {
    std::size_t count = 0;
    for (std::size_t clip = 0; clip < scene.clips.size(); ++clip) {
        const auto channels = array_member(array_member(root, "animations")[clip], "channels");
        for (std::size_t i = 0; i < channels.size(); ++i) {
            const Channel& channel = scene.clips[clip].channels[i];
            if (channel.path == Path::other && !switches_visibility(channels[i], channel)) ++count;
        }
    }
    return count;
}

}  // namespace

std::vector<std::string> find_omissions(const Json& root, const Scene& scene) {
    std::vector<std::string> warnings;
    if (has_splats(root))
        warnings.emplace_back("Gaussian splats cannot be drawn; at most their centres show, as points");
    std::string names;
    for (const std::string& name : ignored_extensions(root)) names += (names.empty() ? "" : ", ") + in_quotes(name);
    if (!names.empty()) warnings.push_back("the model is drawn without " + names);
    if (const std::size_t count = unplayed_channels(root, scene); count > 0) {
        warnings.push_back("channels that point at materials, lights, cameras or single weights are not played (" +
                           std::to_string(count) + " here)");
    }
    return warnings;
}

}  // namespace cubewarp::viewer
