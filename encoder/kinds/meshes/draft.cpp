#include "encoder/kinds/meshes/draft.hpp"

#include <numeric>

#include "decoder/math/frame.hpp"
#include "encoder/codec/meshes/quantise.hpp"

namespace cubewarp {
namespace {

// A normal that leans towards its tangent tilts that too. So it keeps to this share of the bound, which leaves 0.6 for
// the roll. From 0.7 to 0.9 the size changes by under 1%.
constexpr double normal_share_beside_tangent = 0.8;

// Where morph targets turn the frames, they and the base share the bound.
constexpr double base_share = 0.72;
constexpr double morphed_share = 0.27;

// Under this a decoder's own tolerance would take up the bound, and frames stay exact.
constexpr double least_frame_degrees = 0.05;

class Drafter {
  public:
    Drafter(const Scene& scene, const Geometry& geometry, RoundedPoints points, const MeshGoal& goal)
        : scene_(scene),
          geometry_(geometry),
          primitive_(*geometry.primitive),
          points_(std::move(points)),
          goal_(goal),
          codes_normals_(scene.has(primitive_.normal, 3) && !geometry.is_flipbook &&
                         goal.normal_degrees >= least_frame_degrees),
          codes_tangents_(codes_normals_ && scene.has(primitive_.tangent, 4)) {}

    Draft draft() && {
        for (const Attribute& attribute : primitive_.attributes) {
            if (attribute.target == none) {
                add_base(attribute);
            } else if (!geometry_.is_flipbook) {
                add_morphed(attribute);
            }
        }
        if (codes_normals_) add_frames();

        std::ranges::stable_sort(entries_, {}, [](const Entry& entry) { return entry.array.role; });
        const bool has_indices =
            std::ranges::any_of(geometry_.faces, [](const Geometry::Faces& run) { return run.count > 0; });
        draft_.part = {geometry_.shape, geometry_.order, has_indices, geometry_.indices, {}};
        for (Entry& entry : entries_) {
            draft_.part.arrays.push_back(std::move(entry.array));
            draft_.uses.insert(draft_.uses.end(), entry.uses.begin(), entry.uses.end());
        }
        return std::move(draft_);
    }

  private:
    struct Entry {
        meshes::SourceArray array;
        std::vector<Draft::Use> uses;
    };

    const Attribute& base_named(std::string_view name) const {
        return *std::ranges::find_if(primitive_.attributes, [&](const Attribute& attribute) {
            return attribute.name == name && attribute.target == none;
        });
    }

    void add_floats(const Attribute& attribute, meshes::SourceArray array) {
        entries_.push_back({std::move(array), {{&attribute, Component::float32, false}}});
    }

    void add_lengths(const Attribute& attribute, meshes::Role role, double bound, meshes::Norm norm) {
        const Accessor& accessor = scene_.accessors[attribute.accessor];
        const auto width = static_cast<unsigned>(accessor.width);
        const std::vector<float> floats = geometry_.read(accessor);
        // The offsets of geometries that touch must round alike.
        const bool takes_safe = role == meshes::Role::position_offset &&
                                meshes::step_serves(floats, width, meshes::safe_step(bound), bound, norm);
        const float step = takes_safe ? meshes::safe_step(bound) : meshes::choose_step(floats, width, bound, norm);
        add_floats(attribute, meshes::lengths_array(role, floats, width, step));
    }

    void add_exact(const Attribute& attribute) {
        const Accessor& accessor = scene_.accessors[attribute.accessor];
        const std::size_t size = component_size(accessor.component);
        meshes::SourceArray array{meshes::Role::other, static_cast<meshes::Storage>(std::countr_zero(size)),
                                  static_cast<unsigned>(accessor.width)};
        std::array<std::uint8_t, sizeof(meshes::Numbers)> bytes;
        for (const std::uint32_t vertex : geometry_.vertices) {
            accessor.read_bytes(vertex, std::span(bytes).first(size * accessor.width));
            meshes::Numbers& value = array.values.emplace_back();
            for (std::size_t k = 0; k < accessor.width; ++k) std::memcpy(&value[k], &bytes[k * size], size);
        }
        entries_.push_back({std::move(array), {{&attribute, accessor.component, accessor.normalized}}});
    }

    void add_colours(const Attribute& attribute) {
        const Accessor& accessor = scene_.accessors[attribute.accessor];
        const std::vector<float> floats = geometry_.read(accessor);
        if (!std::ranges::all_of(floats, [](float x) { return x >= 0 && x <= 1; })) {
            add_lengths(attribute, meshes::Role::other, colour_error, meshes::Norm::each);
            return;
        }
        meshes::SourceArray array = meshes::lengths_array(
            meshes::Role::other, floats, static_cast<unsigned>(accessor.width), static_cast<float>(colour_error));
        array.storage = meshes::Storage::bytes;
        entries_.push_back({std::move(array), {{&attribute, Component::uint8, true}}});
    }

    // Both of a set come with its joints.
    bool add_if_rounded_skin(const Attribute& attribute) {
        for (std::size_t set = 0; set < points_.skins.size(); ++set) {
            const std::string weights = "WEIGHTS_" + std::to_string(set);
            if (attribute.name == weights) return true;
            if (attribute.name != "JOINTS_" + std::to_string(set)) continue;
            const Component component =
                points_.skins[set].storage == meshes::Storage::bytes ? Component::uint8 : Component::uint16;
            entries_.push_back({std::move(points_.skins[set]),
                                {{&attribute, Component::uint16, false}, {&base_named(weights), component, true}}});
            return true;
        }
        return false;
    }

    bool is_coded_frame(const Attribute& attribute) const {
        return (attribute.name == "NORMAL" && codes_normals_) || (attribute.name == "TANGENT" && codes_tangents_);
    }

    void add_base(const Attribute& attribute) {
        if (is_coded_frame(attribute) || add_if_rounded_skin(attribute)) return;
        if (attribute.name == "POSITION") {
            add_floats(attribute, std::move(points_.positions));
        } else if (attribute.name.starts_with("TEXCOORD_") && scene_.has(attribute.accessor, 2)) {
            add_lengths(attribute, meshes::Role::uv, goal_.uv_error / geometry_.uv_magnification, meshes::Norm::each);
            entries_.back().array.guides_tangents =
                codes_tangents_ && attribute.name == "TEXCOORD_" + std::to_string(geometry_.tangent_uv_set);
        } else if (attribute.name.starts_with("COLOR_")) {
            add_colours(attribute);
        } else {
            add_exact(attribute);
        }
    }

    void add_morphed(const Attribute& attribute) {
        const bool is_vector = scene_.has(attribute.accessor, 3);
        if (is_vector && attribute.name == "POSITION") {
            add_lengths(attribute, meshes::Role::position_offset, points_.offset_bound, meshes::Norm::length);
        } else if (is_vector && is_coded_frame(attribute)) {
            add_lengths(attribute, meshes::Role::other, morphed_share * goal_.normal_degrees / degrees_per_radian,
                        meshes::Norm::length);
            morphs_frames_ = true;
        } else {
            add_exact(attribute);
        }
    }

    void add_frames() {
        const double bound = goal_.normal_degrees / degrees_per_radian * (morphs_frames_ ? base_share : 1);
        meshes::SourceArray normals{meshes::Role::normal, meshes::Storage::normal, 3};
        meshes::SourceArray tangents{meshes::Role::tangent, meshes::Storage::tangent, 4};
        normals.bound = bound * (codes_tangents_ ? normal_share_beside_tangent : 1);
        tangents.bound = bound;
        const auto narrowed = [](const Vec3& v) {
            return Float3{static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
        };

        for (const std::uint32_t vertex : geometry_.vertices) {
            const SourceFrame frame = orthonormal_frame(
                scene_.accessors[primitive_.normal].element<3>(vertex),
                codes_tangents_ ? scene_.accessors[primitive_.tangent].element<4>(vertex) : std::array<float, 4>{});
            normals.values.push_back(meshes::numbers_of(narrowed(frame.normal), meshes::is_unshared));
            draft_.repairs.count(frame, codes_tangents_);
            if (codes_tangents_)
                tangents.values.push_back(meshes::numbers_of(narrowed(frame.tangent), frame.left_handed ? 1 : 0));
        }
        add_floats(base_named("NORMAL"), std::move(normals));
        if (codes_tangents_) add_floats(base_named("TANGENT"), std::move(tangents));
    }

    const Scene& scene_;
    const Geometry& geometry_;
    const Primitive& primitive_;
    RoundedPoints points_;
    const MeshGoal& goal_;
    bool codes_normals_, codes_tangents_;
    bool morphs_frames_ = false;
    std::vector<Entry> entries_;
    Draft draft_;
};

}  // namespace

Draft draft_part(const Scene& scene, const Geometry& geometry, RoundedPoints points, const MeshGoal& goal) {
    return Drafter(scene, geometry, std::move(points), goal).draft();
}

}  // namespace cubewarp
