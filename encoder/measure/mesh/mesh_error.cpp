#include "encoder/measure/mesh/mesh_error.hpp"

#include <set>

#include "decoder/math/frame.hpp"
#include "decoder/scene/triangles.hpp"
#include "encoder/support/equal_items.hpp"

namespace cubewarp {
namespace {

using Element = std::array<float, 4>;

Element element_at(const Accessor& accessor, std::size_t index) {
    Element value{};
    accessor.read_floats(index, std::span(value).first(accessor.width));
    return value;
}

bool same_bytes(const Accessor& a, std::size_t i, const Accessor& b, std::size_t k) {
    std::array<std::array<std::uint8_t, sizeof(Element)>, 2> bytes{};
    if (a.component != b.component || a.normalized != b.normalized) return false;
    a.read_bytes(i, std::span(bytes[0]).first(a.dense.element_size));
    b.read_bytes(k, std::span(bytes[1]).first(b.dense.element_size));
    return bytes[0] == bytes[1];
}

// One that is not finite must have stayed as it was.
double largest_difference(const Element& a, const Element& b) {
    double largest = 0;
    for (std::size_t k = 0; k < a.size(); ++k) {
        if (std::bit_cast<std::uint32_t>(a[k]) == std::bit_cast<std::uint32_t>(b[k])) continue;
        const double difference = std::abs(double{a[k]} - b[k]);
        largest = std::isnan(difference) ? HUGE_VAL : std::max(largest, difference);
    }
    return largest;
}

class PrimitivePair {
  public:
    PrimitivePair(const Scene& source, const Scene& result, PrimitiveId id, const VertexMap& map)
        : source_(source),
          result_(result),
          before_(source.meshes[id.mesh].primitives[id.primitive]),
          after_(result.meshes[id.mesh].primitives[id.primitive]),
          mesh_(id.mesh),
          map_(map) {}

    void measure_vertices(Range range, ErrorsByTopic& errors) const {
        const std::span pairs = std::span(map_).subspan(range.first, range.end - range.first);
        const bool has_normals = source_.has(before_.normal, 3);
        const bool has_tangents = has_normals && source_.has(before_.tangent, 4);
        if (has_normals) measure_frames(pairs, has_tangents, errors);
        for (std::size_t i = 0; i < before_.attributes.size(); ++i) {
            const auto& [name, target, accessor] = before_.attributes[i];
            const Accessor& a = source_.accessors[accessor];
            const Accessor& b = result_.accessors[after_.attributes[i].accessor];
            const bool is_frame =
                a.width >= 3 && ((name == "NORMAL" && has_normals) || (name == "TANGENT" && has_tangents));
            const bool is_skin =
                std::ranges::count(before_.joints, accessor) + std::ranges::count(before_.weights, accessor) > 0 &&
                (name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_"));
            if (is_frame && target != none) measure_morphed(pairs, name == "TANGENT", a, b, errors);
            if (is_frame || is_skin || (name == "POSITION" && a.width == 3)) continue;

            const bool is_uv = name.starts_with("TEXCOORD_");
            for (const auto [from, to] : pairs) {
                if (is_uv || name.starts_with("COLOR_")) {
                    add(errors[is_uv ? Topic::uvs : Topic::colours],
                        largest_difference(element_at(a, from), element_at(b, to)), from);
                } else if (!same_bytes(a, from, b, to)) {
                    add(errors[Topic::lost_faces], 1, from);
                }
            }
        }
    }

    // Triangles may come in any order and start at any corner. Whatever else has an order keeps it.
    void measure_faces(ErrorsByTopic& errors) const {
        std::vector<std::uint32_t> expected = read_indices(source_, before_);
        std::vector<std::uint32_t> found = read_indices(result_, after_);
        const bool is_dense = !map_.empty() && map_.back().source + 1 == map_.size();
        for (std::uint32_t& index : expected) {
            const auto pair = is_dense && index < map_.size()
                                  ? map_.begin() + index
                                  : std::ranges::lower_bound(map_, index, {}, &VertexPair::source);
            index = pair != map_.end() && pair->source == index ? pair->result : UINT32_MAX;
        }
        if (before_.topology == Primitive::points) {
            std::ranges::sort(expected);
            std::ranges::sort(found);
        }
        const bool is_same =
            expected == found || (before_.topology == Primitive::triangles && expected.size() % 3 == 0 &&
                                  expected.size() == found.size() && in_order(expected) == in_order(found));
        if (!is_same || before_.topology != after_.topology) add(errors[Topic::lost_faces], 1, none);
    }

  private:
    static std::vector<Triangle> in_order(std::span<const std::uint32_t> indices) {
        std::vector<Triangle> triangles = list_triangles(Primitive::triangles, indices);
        for (Triangle& own : triangles)
            own = std::min({own, Triangle{own[1], own[2], own[0]}, Triangle{own[2], own[0], own[1]}});
        std::ranges::sort(triangles);
        return triangles;
    }

    void add(ErrorStats& stats, double error, std::size_t vertex) const {
        if (stats.add(error)) stats.worst = {.mesh = mesh_, .element = vertex};
    }

    // Both sides are made orthonormal first, so a repair is no error and neither is the lack of one.
    static SourceFrame frame_at(const Scene& scene, const Primitive& primitive, bool has_tangents, std::size_t vertex) {
        return orthonormal_frame(scene.accessors[primitive.normal].element<3>(vertex),
                                 has_tangents ? scene.accessors[primitive.tangent].element<4>(vertex) : Element{});
    }

    void measure_frames(std::span<const VertexPair> pairs, bool has_tangents, ErrorsByTopic& errors) const {
        for (const auto [from, to] : pairs) {
            const SourceFrame a = frame_at(source_, before_, has_tangents, from);
            const SourceFrame b = frame_at(result_, after_, has_tangents, to);
            add(errors[Topic::mesh_normals], vector_degrees(a.normal, b.normal), from);
            if (!has_tangents) continue;
            add(errors[Topic::mesh_tangents], vector_degrees(a.tangent, b.tangent), from);
            if (a.left_handed != b.left_handed) add(errors[Topic::handedness_flips], 1, from);
        }
    }

    // With one target at full weight. It is the length of the error, as an angle at unit length: a target that nearly
    // cancels its normal leaves no direction to measure.
    void measure_morphed(std::span<const VertexPair> pairs, bool is_tangent, const Accessor& a, const Accessor& b,
                         ErrorsByTopic& errors) const {
        const bool has_tangents = source_.has(before_.tangent, 4);
        for (const auto [from, to] : pairs) {
            const Element own = element_at(a, from);
            const Element other = element_at(b, to);
            if (largest_difference(own, other) == 0) continue;
            const SourceFrame x = frame_at(source_, before_, has_tangents, from);
            const SourceFrame y = frame_at(result_, after_, has_tangents, to);
            Vec3 miss = is_tangent ? minus(x.tangent, y.tangent) : minus(x.normal, y.normal);
            for (std::size_t k = 0; k < 3; ++k) miss[k] += double{own[k]} - other[k];
            add(errors[Topic::morphed_frames], degrees_per_radian * length(miss), from);
        }
    }

    const Scene &source_, &result_;
    const Primitive &before_, &after_;
    std::size_t mesh_;
    const VertexMap& map_;
};

// Vertices that shared a position, or a position and a normal, in any primitives at all, must still do so.
void measure_cracks(const Scene& source, const Scene& result, const VertexMaps& maps, ErrorStats& cracks) {
    struct Member {
        const Primitive *before, *after;
        std::size_t mesh;
    };
    struct Entry {
        std::uint32_t member;
        VertexPair pair;
    };
    std::vector<Member> members;
    std::vector<Entry> entries;
    std::set<std::pair<const VertexMap*, std::size_t>> seen;
    for (std::size_t mesh = 0; mesh < std::min(source.meshes.size(), result.meshes.size()); ++mesh) {
        for (std::size_t i = 0;
             i < std::min(source.meshes[mesh].primitives.size(), result.meshes[mesh].primitives.size()); ++i) {
            const Member member{&source.meshes[mesh].primitives[i], &result.meshes[mesh].primitives[i], mesh};
            const auto found = maps.find({mesh, i});
            const VertexMap* map = found != maps.end() ? found->second.get() : nullptr;
            if (!source.has(member.before->position, 3) || !result.has(member.after->position, 3) ||
                !member.before->compressed_by.empty() || !seen.insert({map, member.before->position}).second)
                continue;
            const auto index = static_cast<std::uint32_t>(members.size());
            members.push_back(member);
            // A primitive with no map was left alone.
            const std::size_t count = map != nullptr ? map->size()
                                                     : std::min(source.accessors[member.before->position].count,
                                                                result.accessors[member.after->position].count);
            for (std::uint32_t k = 0; k < count; ++k)
                entries.push_back({index, map != nullptr ? (*map)[k] : VertexPair{k, k}});
        }
    }

    using Bits = std::array<std::uint32_t, 6>;
    for (const bool with_normal : {false, true}) {
        // What has no normal, or a faulty one that was replaced, goes by its position alone.
        const auto has_normal = [&](const Entry& entry) {
            const std::size_t normals = members[entry.member].before->normal;
            if (!with_normal || !source.has(normals, 3) || entry.pair.source >= source.accessors[normals].count)
                return false;
            const Float3 normal = source.accessors[normals].element<3>(entry.pair.source);
            return std::isnormal(dot(normal, normal));
        };
        const auto bits_at = [&](std::uint32_t i, bool is_result) {
            const Entry& entry = entries[i];
            const Scene& scene = is_result ? result : source;
            const Primitive& primitive = is_result ? *members[entry.member].after : *members[entry.member].before;
            const std::size_t vertex = is_result ? entry.pair.result : entry.pair.source;
            std::array<Float3, 2> values{scene.accessors[primitive.position].element<3>(vertex), Float3{}};
            if (has_normal(entry)) values[1] = scene.accessors[primitive.normal].element<3>(vertex);
            for (Float3& value : values) value = {value[0] + 0.0F, value[1] + 0.0F, value[2] + 0.0F};
            return std::bit_cast<Bits>(values);
        };
        const std::vector<std::uint32_t> firsts = first_equals(
            entries.size(), [&](std::uint32_t i) { return mix_hash(0, bits_at(i, false)); },
            [&](std::uint32_t a, std::uint32_t b) { return bits_at(a, false) == bits_at(b, false); });
        for (std::uint32_t i = 0; i < entries.size(); ++i) {
            if (firsts[i] != i && bits_at(i, true) != bits_at(firsts[i], true) && cracks.add(1))
                cracks.worst = {.mesh = members[entries[i].member].mesh, .element = entries[i].pair.source};
        }
    }
}

}  // namespace

bool maps_fit(const Scene& source, const Scene& result, const VertexMaps& maps) {
    return std::ranges::all_of(maps, [&](const VertexMaps::value_type& entry) {
        const PrimitiveId id = entry.first;
        if (id.mesh >= result.meshes.size() || id.primitive >= result.meshes[id.mesh].primitives.size()) return false;
        VertexPair last{};
        for (const VertexPair& pair : *entry.second)
            last = {std::max(last.source, pair.source), std::max(last.result, pair.result)};
        const auto match = [&](const Attribute& a, const Attribute& b) {
            const Accessor& before = source.accessors[a.accessor];
            return a.name == b.name && a.target == b.target && before.width <= 4 && before.count > last.source &&
                   result.has(b.accessor, before.width) && result.accessors[b.accessor].count > last.result;
        };
        return std::ranges::equal(source.meshes[id.mesh].primitives[id.primitive].attributes,
                                  result.meshes[id.mesh].primitives[id.primitive].attributes, match);
    });
}

void plan_meshes(const Scene& source, const Scene& result, const VertexMaps& maps, MeasuringPlan& plan) {
    plan_vertices(source, result, maps, plan);
    for (const auto& [id, map] : maps) {
        const PrimitivePair pair(source, result, id, *map);
        plan.add(1, [pair](Range /*all*/, ErrorsByTopic& errors) { pair.measure_faces(errors); });
    }
}

void plan_vertices(const Scene& source, const Scene& result, const VertexMaps& maps, MeasuringPlan& plan) {
    if (maps.empty()) return;
    plan.add(
        1, [&](Range /*all*/, ErrorsByTopic& errors) { measure_cracks(source, result, maps, errors[Topic::cracks]); });
    std::set<const VertexMap*> seen;
    for (const auto& [id, map] : maps) {
        const PrimitivePair pair(source, result, id, *map);
        if (seen.insert(map.get()).second)
            plan.add(map->size(), [pair](Range range, ErrorsByTopic& errors) { pair.measure_vertices(range, errors); });
    }
}

}  // namespace cubewarp
