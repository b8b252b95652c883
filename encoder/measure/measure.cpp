#include "encoder/measure/measure.hpp"

#include "encoder/measure/element_error.hpp"
#include "encoder/measure/extent.hpp"
#include "encoder/measure/flipbook/flipbook_error.hpp"
#include "encoder/measure/pose_error.hpp"
#include "encoder/measure/surface/surface_error.hpp"
#include "encoder/measure/track_error.hpp"
#include "encoder/measure/vector_error.hpp"

namespace cubewarp {

Measurements measure(const Scene& source, const Scene& result, const Topics& topics, const Workers& workers,
                     const Limits& limits) {
    const Match match = match_scenes(source, result);
    MeasuringPlan plan;
    if (topics.contains(Topic::tracks)) plan_rotation_tracks(source, result, match, plan);
    if (topics.contains(Topic::vectors)) plan_vector_tracks(source, result, match, plan);
    if (topics.contains(Topic::frames)) plan_elements(source, result, match, plan);
    Measurements measurements{plan.run(workers), {}};

    // With no track to compare, a pose error of zero would mean nothing.
    const Measurement& tracks = measurements.list[static_cast<std::size_t>(Topic::tracks)];
    if (topics.contains(Topic::pose) && (tracks.error.count > 0 || tracks.unmatched.empty()))
        measure_pose(source, result, match, limits.min_reach, workers, measurements);
    if (topics.contains(Topic::part_pose) && limits.part_pose.is_set())
        measure_part_pose(source, result, match, limits.min_reach, workers, measurements);
    if (topics.contains(Topic::flipbook_positions)) measure_flipbooks(source, result, workers, measurements);

    const bool needs_size =
        std::min({limits.pose.percent, limits.translation.percent, limits.surface.percent}) < unlimited;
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
