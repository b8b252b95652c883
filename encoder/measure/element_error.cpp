#include "encoder/measure/element_error.hpp"

#include <algorithm>
#include <bit>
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

// The widest angle between any two of the directions, which lie around `centre`.
double widest_degrees(const Vec3& centre, std::span<const Float3> directions) {
    std::vector<std::pair<double, Vec3>> by_distance;
    for (const Float3& each : directions)
        by_distance.emplace_back(vector_degrees(centre, to_vec3(each)), to_vec3(each));
    std::ranges::sort(by_distance, std::greater());
    // Two are no further apart than the sum of their distances from the centre, which rules out most pairs.
    double widest = 0;
    for (auto a = by_distance.begin(); a != by_distance.end(); ++a) {
        for (auto b = a + 1; b != by_distance.end() && a->first + b->first > widest; ++b)
            widest = std::max(widest, vector_degrees(a->second, b->second));
    }
    return widest;
}

// Vertices with equal normals make a flat face, or join two smooth ones. If their tangents differ they get different
// codes, and their normals part: the surface shows a ripple or a crease.
void measure_splits(const Accessor& before, const Accessor& after, const Place& place, ErrorStats& stats) {
    // Bits can be sorted whatever they hold. Adding zero makes the two zeros one.
    using Bits = std::array<std::uint32_t, 3>;
    std::vector<std::pair<Bits, std::size_t>> vertices(before.count);
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        Float3 normal = before.element<3>(i);
        for (float& part : normal) part += 0.0F;
        vertices[i] = {std::bit_cast<Bits>(normal), i};
    }
    std::ranges::sort(vertices);

    std::vector<Float3> normals;
    for (std::size_t first = 0, end = 0; first < vertices.size(); first = end) {
        end = first + 1;
        while (end < vertices.size() && vertices[end].first == vertices[first].first) ++end;
        if (end == first + 1) continue;
        normals.clear();
        for (std::size_t i = first; i < end; ++i) normals.push_back(after.element<3>(vertices[i].second));
        // What is no direction has no angle. The topic of normals tells of it.
        std::erase_if(normals, [](const Float3& normal) { return !std::isnormal(dot(normal, normal)); });
        std::ranges::sort(normals);
        normals.erase(std::unique(normals.begin(), normals.end()), normals.end());
        const std::size_t vertex = vertices[first].second;
        const Vec3 shared = to_vec3(before.element<3>(vertex));
        if (std::isnormal(dot(shared, shared))) add_element(stats, widest_degrees(shared, normals), place, vertex);
    }
}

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
                const double normal_degrees = vector_degrees(a.normal, b.normal);
                const double tangent_degrees = vector_degrees(a.tangent, b.tangent);
                add_element(errors[Topic::frames], std::max(normal_degrees, tangent_degrees), place, i);
                add_element(errors[Topic::frame_normals], normal_degrees, place, i);
                add_element(errors[Topic::frame_tangents], tangent_degrees, place, i);
                if (a.left_handed != b.left_handed) add_element(errors[Topic::handedness_flips], 1, place, i);
            }
        });
        plan_.add(1, [=](Range /*all*/, ErrorsByTopic& errors) {
            measure_splits(from.normals, to.normals, place, errors[Topic::split_normals]);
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

void plan_elements(const Scene& source, const Scene& result, const Match& match, const VertexMaps& maps,
                   MeasuringPlan& plan) {
    ElementPlanner planner(source, result, plan);
    for (std::size_t node = 0; node < source.nodes.size(); ++node) {
        const std::size_t after = match.nodes[node] == none ? none : result.nodes[match.nodes[node]].instance_rotation;
        planner.add_rotations(Topic::instances, source.nodes[node].instance_rotation, after, {.node = node});
    }
    for (std::size_t mesh = 0; mesh < source.meshes.size(); ++mesh) {
        const auto& primitives = source.meshes[mesh].primitives;
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            if (!primitives[i].compressed_by.empty() || maps.contains({mesh, i})) continue;
            // A tool that reorders nodes reorders vertices too, and they have no names to go by.
            const bool kept =
                match.same_nodes && mesh < result.meshes.size() && i < result.meshes[mesh].primitives.size();
            const Primitive after = kept ? result.meshes[mesh].primitives[i] : Primitive();
            planner.add_frames(primitives[i], after, {.mesh = mesh});
            planner.add_rotations(Topic::splats, primitives[i].splat_rotation, after.splat_rotation, {.mesh = mesh});
        }
    }
}

void plan_mapped_splats(const Scene& source, const Scene& result, const VertexMaps& maps, MeasuringPlan& plan) {
    for (const auto& [id, map] : maps) {
        const std::size_t before = source.meshes[id.mesh].primitives[id.primitive].splat_rotation;
        if (!source.has(before, 4)) continue;
        const Accessor* a = &source.accessors[before];
        const Accessor* b = &result.accessors[result.meshes[id.mesh].primitives[id.primitive].splat_rotation];
        plan.add(map->size(), [a, b, pairs = map, mesh = id.mesh](Range range, ErrorsByTopic& errors) {
            for (std::size_t i = range.first; i < range.end; ++i) {
                const auto [from, to] = (*pairs)[i];
                add_element(errors[Topic::splats],
                            degrees_between(widen(a->element<4>(from)), widen(b->element<4>(to))), {.mesh = mesh},
                            from);
            }
        });
    }
}

}  // namespace cubewarp
