#include "encoder/measure/measure.hpp"

#include "encoder/measure/element_error.hpp"
#include "encoder/measure/extent.hpp"
#include "encoder/measure/flipbook/flipbook_error.hpp"
#include "encoder/measure/mesh/mesh_error.hpp"
#include "encoder/measure/pose_error.hpp"
#include "encoder/measure/surface/surface_error.hpp"
#include "encoder/measure/track_error.hpp"
#include "encoder/measure/vector_error.hpp"

namespace cubewarp {

Measurements measure(const Scene& source, const Scene& result, const Topics& topics, const Workers& workers,
                     const Limits& limits, const VertexMaps& maps) {
    if (!maps_fit(source, result, maps))
        return {{{.topic = Topic::meshes, .unmatched = {Place{.mesh = maps.begin()->first.mesh}}}}, {}};
    const Match match = match_scenes(source, result);
    MeasuringPlan plan;
    if (topics.contains(Topic::tracks)) plan_rotation_tracks(source, result, match, plan);
    if (topics.contains(Topic::vectors)) plan_vector_tracks(source, result, match, plan);
    if (topics.contains(Topic::frames)) plan_elements(source, result, match, maps, plan);
    plan_meshes(source, result, maps, plan);
    Measurements measurements{plan.run(workers), {}};

    const auto slack = std::make_shared<const MeshSlack>(find_mesh_slack(source, result, maps, workers));
    measurements.list[static_cast<std::size_t>(Topic::meshes)].error = slack->all;
    measurements.list[static_cast<std::size_t>(Topic::positions)].error = slack->positions;
    measurements.list[static_cast<std::size_t>(Topic::position_shares)].error = slack->position_shares;
    const PoseRules rules{limits.min_reach, {}, slack};

    // With no track to compare, a pose error of zero would mean nothing.
    const Measurement& tracks = measurements.list[static_cast<std::size_t>(Topic::tracks)];
    if (topics.contains(Topic::pose) && (tracks.error.count > 0 || tracks.unmatched.empty()))
        measure_pose(source, result, match, rules, workers, measurements);
    if (topics.contains(Topic::part_pose) && limits.part_pose.is_set())
        measure_part_pose(source, result, match, rules, workers, measurements);
    if (topics.contains(Topic::flipbook_positions)) measure_flipbooks(source, result, workers, measurements);

    const bool needs_size = std::min({limits.pose.percent, limits.translation.percent, limits.surface.percent,
                                      limits.mesh.percent}) < unlimited;
    const double size = needs_size ? model_diagonal(source) : 0;
    if (topics.contains(Topic::surface) && limits.surface.is_set())
        measure_surface(source, result, match, limits.surface.for_size(size), workers, measurements);
    for (Measurement& item : measurements.list) {
        if (item.mesh == none) item.size = size;
    }

    std::erase_if(measurements.list, [&](const Measurement& item) {
        return !topics.contains(item.topic) || (item.error.count == 0 && item.unmatched.empty());
    });
    return measurements;
}

}  // namespace cubewarp
