#include "encoder/measure/topics.hpp"

namespace cubewarp {
namespace {

// A further figure under another topic's row, with no limit of its own.
constexpr TopicInfo detail(Topic parent, std::string_view key, std::string_view title, Unit unit,
                           std::string_view mean_key = {}) {
    const std::string_view largest_key = unit == Unit::degrees ? "largest_degrees" : "largest_distance";
    return {key, title, {}, unit, nullptr, largest_key, mean_key, 1, nullptr, false, parent};
}

constexpr std::array<TopicInfo, topic_count> topic_table{{
    {"meshes", "meshes", "vertices", Unit::distance, &Limits::mesh, "largest_distance"},
    {"mesh_positions", "  positions", "positions", Unit::distance, &Limits::position, "largest_distance",
     "mean_distance"},
    {"mesh_position_shares", "  of their own mesh, %", "positions, as a percentage of their own mesh,", Unit::distance,
     &Limits::position_share, "largest_percent"},
    {"mesh_normals", "  normals", "normals", Unit::degrees, &Limits::frame, "largest_degrees", "mean_degrees"},
    {"mesh_tangents", "  tangents", "tangents", Unit::degrees, &Limits::frame, "largest_degrees", "mean_degrees"},
    {"morphed_frames", "  either, morphed", "morphed normals and tangents", Unit::degrees, &Limits::frame,
     "largest_degrees"},
    {"mesh_uvs", "  UVs", "UVs", Unit::distance, &Limits::uv, "largest_difference", "mean_difference"},
    {"mesh_colours", "  colours", "colours", Unit::distance, &Limits::colour, "largest_difference", "mean_difference"},
    {"lost_faces", "changed faces or exact values", "lists of faces or exact values changed", Unit::cases,
     &Limits::mesh},
    {"cracks", "vertices that parted", "vertices parted from others that had their position or normal", Unit::cases,
     &Limits::mesh},
    {"mesh_order", "order of vertices and faces", "", Unit::distance, nullptr},
    {"clips", "clips", "clips", Unit::distance, nullptr},
    {"tracks", "rotation tracks", "rotation tracks", Unit::degrees, &Limits::rotation, "largest_degrees",
     "mean_degrees", 1, &Limits::pose},
    {"between_keys", "  between keys", "rotations between keys", Unit::degrees, &Limits::rotation, "largest_degrees",
     "", between_keys_factor},
    detail(Topic::tracks, "rotation_jumps", "  added jump", Unit::degrees),
    {"frames", "tangent frames", "tangent frames", Unit::degrees, &Limits::frame, "largest_degrees", "mean_degrees"},
    detail(Topic::frames, "frame_normals", "  normals", Unit::degrees, "mean_degrees"),
    detail(Topic::frames, "frame_tangents", "  tangents", Unit::degrees, "mean_degrees"),
    detail(Topic::frames, "split_normals", "  equal normals split", Unit::degrees),
    {"instances", "instance rotations", "instance rotations", Unit::degrees, &Limits::rotation, "largest_degrees",
     "mean_degrees", 1, &Limits::pose},
    {"splats", "splat rotations", "splat rotations", Unit::degrees, &Limits::rotation, "largest_degrees",
     "mean_degrees"},
    {"vectors", "translations, scales", "translations and scales", Unit::distance, &Limits::translation,
     "largest_distance", "mean_distance", 1, nullptr, true},
    detail(Topic::vectors, "vector_jumps", "  added jump", Unit::distance),
    {"pose", "pose error, scene units", "poses", Unit::distance, &Limits::pose, "largest_distance"},
    {"reach", "  at full reach", "poses at full reach", Unit::distance, &Limits::pose, "largest_distance"},
    {"part_pose", "  of its own part, %", "poses, as a percentage of their own part,", Unit::distance,
     &Limits::part_pose, "largest_percent"},
    {"surface", "surface, scene units", "vertices and joints", Unit::distance, &Limits::surface, "largest_distance"},
    {"added_sign_flips", "added sign flips", "sign flips were added between LINEAR keys", Unit::cases,
     &Limits::rotation},
    {"handedness_flips", "flipped handedness", "frames changed their handedness", Unit::cases, &Limits::frame},
    {"moved_stills", "still steps or closed loops that move", "still steps or closed loops move", Unit::cases,
     &Limits::stillness},
    {"morph_targets", "morph targets", "morph targets", Unit::distance, &Limits::vertex, "", "", 1, nullptr, true},
    {"positions", "flipbook positions", "flipbook vertices", Unit::distance, &Limits::vertex, "largest_distance", "", 1,
     &Limits::normal, true},
    {"normals", "flipbook normals", "morphed normals", Unit::degrees, &Limits::normal, "largest_normal_degrees",
     "mean_normal_degrees", 1, nullptr, true},
}};

}  // namespace

const TopicInfo& info_of(Topic topic) {
    return topic_table.at(static_cast<std::size_t>(topic));
}

Topics all_topics() {
    Topics topics;
    for (std::size_t i = 0; i < topic_count; ++i) topics.insert(static_cast<Topic>(i));
    return topics;
}

}  // namespace cubewarp
