// Everything that is measured or reported, as one table: its names, its unit, and the limit that holds it.
//
// `encode`, `compare`, the final check and the report all walk this table, so a new row reaches each of them.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <set>
#include <string_view>

#include "encoder/support/tolerance.hpp"

namespace cubewarp {

constexpr double unlimited = std::numeric_limits<double>::infinity();

// A value, a percentage of something's size, or the stricter of both.
struct Limit {
    double value = unlimited, percent = unlimited;

    static Limit of(const Tolerance& tolerance) {
        return tolerance.percent ? Limit{unlimited, tolerance.value} : Limit{tolerance.value};
    }

    bool is_set() const { return value < unlimited || percent < unlimited; }
    double for_size(double size) const { return percent < unlimited ? std::min(value, percent * size / 100) : value; }
};

struct Limits {
    Limit rotation = {}, frame = {}, normal = {};    // In degrees. The last is for the normals of flipbooks.
    Limit pose = {}, translation = {}, vertex = {};  // In scene units.
    Limit stillness = {};  // Set where equal neighbours and equal ends must have stayed equal.
    Limit surface = {};    // Likewise, with each file posed by its own meshes.
    Limit part_pose = {};  // Its value is a percentage of each character or moving part.
    // For meshes whose vertices are mapped. The second and the third are for positions alone: in scene units, and as a
    // percentage of each mesh.
    Limit mesh = {}, position = {}, position_share = {};
    Limit uv = {}, colour = {};
    std::optional<Tolerance> min_reach = {};  // With it, the limit on poses covers Topic::reach too.
};

// Any angle keeps this limit, but an added sign flip or a changed handedness still breaks it.
constexpr double any_angle = 180;

// Between keys a rotation's error may be this many times its bound. For LINEAR keys it never passes the square root
// of 2, and a cubic curve is refined until it holds.
constexpr double between_keys_factor = 1.5;

// In the order of the report.
enum class Topic : std::uint8_t {
    meshes,  // Whole ones, by how far their positions, morph targets and weights move a vertex in any clip.
    positions,
    position_shares,
    mesh_normals,
    mesh_tangents,
    morphed_frames,
    uvs,
    colours,
    lost_faces,  // Primitives whose faces differ, and values that had to stay exact and did not.
    cracks,
    mesh_order,  // It is only ever left alone.
    clips,       // Whole ones. Their errors are under the topics that follow.
    tracks,      // Rotation tracks, at their keys.
    between_keys,
    rotation_jumps,  // By how much a step from one key to the next differs from the source's.
    frames,          // By the worse of normal and tangent.
    frame_normals,
    frame_tangents,
    split_normals,  // How far apart the normals are that were equal.
    instances,
    splats,
    vectors,  // Translation and scale tracks, by how far each one's error moves anything.
    vector_jumps,
    pose,
    reach,      // The pose error around bare joints, and of clips on the rest pose. See reach.hpp.
    part_pose,  // Either of those, as a percentage of the character or moving part that strays.
    surface,
    sign_flips,
    handedness_flips,
    moved_stills,   // Steps between equal keys of any track, or between its equal ends, that now move.
    morph_targets,  // Those that are not coded. The next two are for each flipbook.
    flipbook_positions,
    flipbook_normals,
};
constexpr std::size_t topic_count = static_cast<std::size_t>(Topic::flipbook_normals) + 1;

using Topics = std::set<Topic>;

// With `cases`, any case at all breaks the limit.
enum class Unit : std::uint8_t { degrees, distance, cases };

struct TopicInfo {
    std::string_view key;      // In the JSON report.
    std::string_view title;    // In its table.
    std::string_view subject;  // In the sentence for a broken limit.
    Unit unit;
    Limit Limits::*limit;                              // Null for a figure that nothing limits.
    std::string_view largest_key = {}, mean_key = {};  // Empty where the figure would mean nothing.
    double limit_factor = 1;
    Limit Limits::*also_needed_by = nullptr;  // A further limit that fails if this cannot be compared.
    bool exact_by_default = false;            // Then `encode` measures it only when it may have changed it.
    std::optional<Topic> detail_of = {};      // The topic that it is measured and reported with.

    Limit limit_in(const Limits& limits) const { return limit != nullptr ? limits.*limit : Limit(); }
};

const TopicInfo& info_of(Topic topic);

Topics all_topics();

}  // namespace cubewarp
