#include "encoder/measure/element_error.hpp"

#include <set>

#include "decoder/math/frame.hpp"
#include "encoder/measure/cubic.hpp"

namespace cubewarp {
namespace {

void add_element(ErrorStats& stats, double error, Place place, std::size_t element) {
    place.element = element;
    if (stats.add(error)) stats.worst = place;
}

struct FrameAccessors {
    const Accessor &normals, &tangents;

    SourceFrame at(std::size_t i) const { return orthonormal_frame(normals.element<3>(i), tangents.element<4>(i)); }
};

class ElementPlanner {
  public:
    ElementPlanner(const Scene& source, const Scene& result, MeasuringPlan& plan)
        : source_(source), result_(result), plan_(plan) {}

    void add_rotations(Topic topic, std::size_t before, std::size_t after, const Place& place) {
        if (!source_.has(before, 4) || !comparable(topic, before, after, place) ||
            !seen_.insert({before, after}).second)
            return;
        const Accessor* a = &source_.accessors[before];
        const Accessor* b = &result_.accessors[after];
        plan_.add(a->count, [=](Range range, ErrorsByTopic& errors) {
            for (std::size_t i = range.first; i < range.end; ++i)
                add_element(errors[topic], degrees_between(widen(a->element<4>(i)), widen(b->element<4>(i))), place, i);
        });
    }

    // Both sides are made orthonormal first, so a repair is no error and neither is the lack of one.
    void add_frames(const Primitive& before, const Primitive& after, const Place& place) {
        if (!source_.has(before.normal, 3) || !source_.has(before.tangent, 4)) return;
        if (!comparable(Topic::frames, before.normal, after.normal, place) ||
            !comparable(Topic::frames, before.tangent, after.tangent, place))
            return;
        if (!seen_.insert({before.normal, before.tangent, after.normal, after.tangent}).second) return;
        const FrameAccessors from{source_.accessors[before.normal], source_.accessors[before.tangent]};
        const FrameAccessors to{result_.accessors[after.normal], result_.accessors[after.tangent]};
        plan_.add(from.normals.count, [=](Range range, ErrorsByTopic& errors) {
            for (std::size_t i = range.first; i < range.end; ++i) {
                const SourceFrame a = from.at(i);
                const SourceFrame b = to.at(i);
                const double degrees =
                    std::max(vector_degrees(a.normal, b.normal), vector_degrees(a.tangent, b.tangent));
                add_element(errors[Topic::frames], degrees, place, i);
                if (a.left_handed != b.left_handed) add_element(errors[Topic::handedness_flips], 1, place, i);
            }
        });
    }

  private:
    bool comparable(Topic topic, std::size_t before, std::size_t after, const Place& place) {
        const Accessor& original = source_.accessors[before];
        if (result_.has(after, original.width) && result_.accessors[after].count == original.count) return true;
        plan_.add_unmatched(topic, place);
        return false;
    }

    const Scene &source_, &result_;
    MeasuringPlan& plan_;
    std::set<std::vector<std::size_t>> seen_;  // Primitives may share their accessors.
};

}  // namespace

void plan_elements(const Scene& source, const Scene& result, const Match& match, MeasuringPlan& plan) {
    ElementPlanner planner(source, result, plan);
    for (std::size_t node = 0; node < source.nodes.size(); ++node) {
        const std::size_t after = match.nodes[node] == none ? none : result.nodes[match.nodes[node]].instance_rotation;
        planner.add_rotations(Topic::instances, source.nodes[node].instance_rotation, after, {.node = node});
    }
    for (std::size_t mesh = 0; mesh < source.meshes.size(); ++mesh) {
        const auto& primitives = source.meshes[mesh].primitives;
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            if (!primitives[i].compressed_by.empty()) continue;
            // A tool that reorders nodes reorders vertices too, and they have no names to go by.
            const bool kept =
                match.same_nodes && mesh < result.meshes.size() && i < result.meshes[mesh].primitives.size();
            const Primitive after = kept ? result.meshes[mesh].primitives[i] : Primitive();
            planner.add_frames(primitives[i], after, {.mesh = mesh});
            planner.add_rotations(Topic::splats, primitives[i].splat_rotation, after.splat_rotation, {.mesh = mesh});
        }
    }
}

}  // namespace cubewarp
