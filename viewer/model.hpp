// A file as the viewer needs it: tinygltf's materials and images, the scene that moves, and the payloads as stored.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <tiny_gltf.h>

#include <cubewarp/runtime.hpp>

#include "decoder/mirror/rig.hpp"
#include "decoder/scene/scene.hpp"
#include "viewer/visibility.hpp"

namespace cubewarp::viewer {

// One primitive on one node.
struct Item {
    std::size_t node, mesh, primitive;
};

struct Model {
    Model(std::string file_name, Document document);

    std::string name;
    Scene scene;
    runtime::Rig rig;
    Animation animation;  // Its clips may be another file's, and so not the scene's.
    Visibility visibility;
    std::vector<View> views;
    std::uint64_t file_bytes;
    std::vector<std::string> warnings;
    tinygltf::Model gltf;
    std::vector<Item> items;  // What is drawn; opaque ones first.

    std::size_t clip_count() const { return animation.clips().size(); }
    double duration(std::size_t clip) const { return clip == none ? 0 : animation.clips()[clip].duration_seconds; }

    const Primitive& primitive(const Item& item) const { return scene.meshes[item.mesh].primitives[item.primitive]; }
    const tinygltf::Primitive& gltf_primitive(const Item& item) const {
        return gltf.meshes[item.mesh].primitives[item.primitive];
    }
    std::size_t vertex_count(const Item& item) const { return scene.accessors[primitive(item).position].count; }

    // Null unless the table has such an attribute, of three or more components if `width` is 0, for every vertex.
    const Accessor* attribute(const Item& item, const std::map<std::string, int>& table, const std::string& semantic,
                              std::size_t width) const;
};

}  // namespace cubewarp::viewer
