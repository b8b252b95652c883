// A typed, read-only snapshot of the parts of a document that move or shade: nodes, clips, skins and meshes.
// It shares the document's bytes, and outlives any rewriting of it.
#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <tuple>
#include <vector>

#include "decoder/gltf/accessor.hpp"
#include "decoder/gltf/document.hpp"
#include "decoder/math/affine.hpp"
#include "decoder/scene/curve.hpp"

namespace cubewarp {

// In place of an index.
constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

constexpr std::string_view splat_rotation = "KHR_gaussian_splatting:ROTATION";
constexpr std::string_view instancing_extension = "EXT_mesh_gpu_instancing";

struct Named {
    std::string name;
    std::string label;  // For messages: `node "hand.l"`.
};

struct Node : Named {
    std::size_t parent = none, mesh = none, skin = none;
    std::vector<std::size_t> children;  // With the lower levels of detail of each child, which stand in its place.
    std::size_t order = 0;              // Its place in Scene::parents_first.
    bool shown = true;                  // False if the file has scenes, and none of them holds it.
    Vec3 translation{0, 0, 0}, scale{1, 1, 1};
    Vec4 rotation{0, 0, 0, 1};
    Affine rest;
    bool has_matrix = false;  // Then no clip may move it.
    bool has_camera_or_light = false;
    bool has_instancing = false;  // Also where its instances have only custom attributes.
    std::vector<double> weights;
    std::size_t instance_translation = none, instance_rotation = none, instance_scale = none;

    bool instanced() const {
        return instance_translation != none || instance_rotation != none || instance_scale != none;
    }
};

enum class Path : std::uint8_t { translation, rotation, scale, weights, other };

struct Sampler {
    std::size_t input, output;
    Interpolation interpolation;
};

// KHR_animation_pointer channels that aim at a node's transform or weights look like ordinary ones here.
struct Channel {
    std::size_t sampler, node;
    Path path;
    std::size_t weight = none;  // The one morph weight that it drives, if not all.

    bool moves_node() const { return node != none && path < Path::weights; }
};

struct Clip : Named {
    std::vector<Sampler> samplers;
    std::vector<Channel> channels;
    // Pointers to one weight of a node, or to a mesh's weights, are Path::other above. Here they are again, once for
    // each node that they reach.
    std::vector<Channel> weight_pointers = {};
};

struct Attribute {
    std::string name;
    std::size_t target;  // The morph target, or none.
    std::size_t accessor;

    friend bool operator<(const Attribute& a, const Attribute& b) {
        return std::tie(a.target, a.name, a.accessor) < std::tie(b.target, b.name, b.accessor);
    }
};

struct Primitive {
    enum Topology : std::uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

    Topology topology = triangles;
    std::size_t indices = none;
    std::vector<Attribute> attributes;  // All of them, sorted. Those that follow are here too.
    std::size_t position = none, normal = none, tangent = none, splat_rotation = none;
    std::vector<std::size_t> joints, weights;   // JOINTS_n and WEIGHTS_n.
    std::vector<std::size_t> target_positions;  // By morph target; none where it moves no vertex.
    std::vector<std::size_t> target_normals;    // Likewise.
    std::string_view compressed_by;             // "Draco", "SPZ" or nothing.
    std::vector<Vec3> stated_bounds;            // POSITION's min and max, which stand in for unreadable vertices.
};

struct Mesh : Named {
    std::vector<Primitive> primitives;
};

struct Skin {
    std::vector<std::size_t> joints;
    std::vector<Affine> inverse_binds;
};

// By name, or else by index. Throws an Error that lists the clips.
std::size_t find_clip_named(std::span<const std::string_view> names, std::string_view wanted);

template <class Clips>
std::size_t find_clip_in(const Clips& clips, std::string_view wanted) {
    std::vector<std::string_view> names(clips.size());
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = clips[i].name;
    return find_clip_named(names, wanted);
}

struct Scene {
    // Throws where an accessor's type or count does not suit a rotation or a frame that uses it.
    explicit Scene(const Document& document);

    std::vector<Accessor> accessors;
    std::vector<Node> nodes;
    std::vector<std::size_t> parents_first;  // Every node, after its parent.
    std::vector<Affine> rest_world;          // By node: its world transform with no clip playing.
    std::vector<Clip> clips;
    std::vector<Mesh> meshes;
    std::vector<Skin> skins;

    // Whether the accessor exists, can be read, and has this many components.
    bool has(std::size_t accessor, std::size_t width) const {
        return accessor != none && accessors[accessor].readable() && accessors[accessor].width == width;
    }

    // Whether curve() can be sampled as the channel's path asks.
    bool playable(const Clip& clip, const Channel& channel) const;

    // The channels that pose a node and can be played, weight pointers included.
    std::vector<Channel> posing_channels(const Clip& clip) const;

    std::size_t find_clip(std::string_view wanted) const { return find_clip_in(clips, wanted); }
    double duration(const Clip& clip) const;

    // By node: whether some clip has a channel for its translation, rotation or scale.
    std::vector<bool> animated_nodes() const;

    Curve curve(const Sampler& sampler) const { return curve(sampler, accessors[sampler.output]); }
    Curve curve(const Sampler& sampler, const Accessor& output) const {
        return {accessors[sampler.input], output, sampler.interpolation};
    }

  private:
    std::vector<View> views_;
};

}  // namespace cubewarp
