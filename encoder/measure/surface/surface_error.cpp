#include "encoder/measure/surface/surface_error.hpp"

#include <algorithm>
#include <unordered_map>

#include "decoder/pairing/point_tree.hpp"
#include "encoder/measure/flipbook/flipbook.hpp"
#include "encoder/measure/sample_times.hpp"
#include "encoder/measure/surface/surface.hpp"

namespace cubewarp {
namespace {

// Finds the partners of one surface's points in another. The other must have a point.
class Partners {
  public:
    Partners(const Surface& own, const Surface& other) : own_(own), other_(other), tree_(other.rest()) {
        for (std::size_t point = 0; point < own.rest().size(); ++point) {
            const auto [partner, distance] = tree_.nearest(own.rest()[point]);
            nearest_.push_back(partner);
            if (at_rest.add(distance)) at_rest.worst.node = own.parts()[own.part_of(point)].node;
        }
    }

    ErrorStats at_rest;

    // Raises the record, and sets its node, if a point of `posed` has no partner within it. `found` remembers the
    // partners that served better than the nearest at rest, as where a seam opens in motion.
    bool raise(PosedSurface& posed, PosedSurface& others, std::unordered_map<std::size_t, std::size_t>& found,
               ErrorStats& record) const {
        bool raised = false;
        for (const std::size_t index : posed.changing_parts()) {
            const Surface::Part& part = own_.parts()[index];
            const std::span<const Vec3> places = posed.part(index);
            for (std::size_t vertex = 0; vertex < places.size(); ++vertex) {
                const std::size_t point = part.first_point + vertex;
                const Vec3 miss = minus(places[vertex], others.point(nearest_[point]));
                if (dot(miss, miss) <= record.largest * record.largest) continue;
                const double distance =
                    best_distance(point, places[vertex], others,
                                  found.try_emplace(point, nearest_[point]).first->second, record.largest);
                if (distance <= record.largest) continue;
                record.largest = distance;
                record.worst.node = part.node;
                raised = true;
            }
        }
        return raised;
    }

  private:
    // It stops at the first partner within `enough`.
    double best_distance(std::size_t point, const Vec3& place, PosedSurface& others, std::size_t& partner,
                         double enough) const {
        const Vec3& rest = own_.rest()[point];
        const auto distance_to = [&](std::size_t other) {
            const double now = length(minus(others.point(other), place));
            return std::isnan(now) ? HUGE_VAL : std::max(now, length(minus(other_.rest()[other], rest)));
        };
        double best = distance_to(partner);
        if (best <= enough) return best;
        tree_.search(rest, best, [&](std::size_t other, double /*at_rest*/) {
            if (const double distance = distance_to(other); distance < best) {
                best = distance;
                partner = other;
            }
            return best <= enough ? 0 : best;
        });
        return best;
    }

    const Surface &own_, &other_;
    PointTree tree_;
    std::vector<std::size_t> nearest_;
};

void match_faces(const Surface& own, const Surface& other, double tolerance, ErrorStats& errors) {
    std::vector<Vec3> centres;
    for (const Surface::Face& face : other.faces()) centres.push_back(face.centre);
    const PointTree tree(centres);
    for (const Surface::Face& face : own.faces()) {
        if (face.width <= tolerance) continue;
        if (errors.add(centres.empty() ? HUGE_VAL : tree.nearest(face.centre).second)) errors.worst.node = face.node;
    }
}

class SurfaceComparison {
  public:
    SurfaceComparison(const Surface& source, const Surface& result, const Match& match)
        : source_(source), result_(result), match_(match) {
        const Scene& scene = source.scene();
        if (!source.rest().empty()) {
            forwards_.emplace(source, result);
            backwards_.emplace(result, source);
        }
        // Other tools move the origins of nodes that only place a mesh, so those count only where nothing else does.
        std::vector<bool> counts(scene.nodes.size(), source.rest().empty());
        for (const Skin& skin : scene.skins) {
            for (const std::size_t joint : skin.joints) counts[joint] = true;
        }
        source_nodes_.assign(result.scene().nodes.size(), none);
        for (std::size_t node = 0; node < counts.size(); ++node) {
            if (match.nodes[node] == none) continue;
            source_nodes_[match.nodes[node]] = node;
            if (counts[node]) joints_.push_back(node);
        }
    }

    ErrorStats at_rest(double tolerance) const {
        ErrorStats errors;
        ErrorStats added;  // By the result's nodes.
        if (forwards_) {
            errors = forwards_->at_rest;
            added = backwards_->at_rest;
            match_faces(source_, result_, tolerance, errors);
            match_faces(result_, source_, tolerance, added);
            if (added.worst.node != none) added.worst.node = source_nodes_[added.worst.node];
            errors.merge(added);
        }
        for (const std::size_t node : joints_) {
            if (errors.add(length(minus(source_.scene().rest_world[node].origin(),
                                        result_.scene().rest_world[match_.nodes[node]].origin()))))
                errors.worst = {.node = node};
        }
        return errors;
    }

    // Each returns `floor`, with no place, unless something strays further.
    ErrorStats in_clip(std::size_t clip, double floor, bool& thinned) const {
        const std::array clips{ClipOf{source_.scene(), source_.scene().clips[clip]},
                               ClipOf{result_.scene(), result_.scene().clips[match_.clips[clip]]}};
        const SampleTimes times(clips);
        thinned = times.thinned();
        Pair pair{{source_, clips[0].clip}, {result_, clips[1].clip}, {floor, 0, 1, {}}};
        std::vector<std::size_t> joints = joints_;
        std::erase_if(joints, [&](std::size_t node) {
            return !pair.source.poser().moves(node) && !pair.result.poser().moves(match_.nodes[node]);
        });
        for (std::size_t key = 0; key < times.key_count(); key += SampleTimes::stretch_keys) {
            for (const SampleTime& time : times.stretch(key)) {
                pair.source.pose(time.seconds);
                pair.result.pose(time.seconds);
                if (!raise(pair, joints)) continue;
                pair.record.worst.clip = clip;
                pair.record.worst.seconds = time.seconds;
            }
        }
        return pair.record;
    }

    ErrorStats with_target(std::size_t target, double floor) const {
        const Clip still;
        Pair pair{{source_, still}, {result_, still}, {floor, 0, 1, {}}};
        pair.source.show_target(target);
        pair.result.show_target(target);
        raise(pair, {});
        return pair.record;
    }

  private:
    struct Pair {
        PosedSurface source, result;
        ErrorStats record;
        std::unordered_map<std::size_t, std::size_t> found_forwards = {}, found_backwards = {};
    };

    bool raise(Pair& pair, std::span<const std::size_t> joints) const {
        const double before = pair.record.largest;
        for (const std::size_t node : joints) {
            const double distance = length(minus(pair.source.poser().world(node).origin(),
                                                 pair.result.poser().world(match_.nodes[node]).origin()));
            if (!(distance > pair.record.largest)) continue;
            pair.record.largest = distance;
            pair.record.worst.node = node;
        }
        if (forwards_) {
            forwards_->raise(pair.source, pair.result, pair.found_forwards, pair.record);
            if (backwards_->raise(pair.result, pair.source, pair.found_backwards, pair.record))
                pair.record.worst.node = source_nodes_[pair.record.worst.node];
        }
        return pair.record.largest > before;
    }

    const Surface &source_, &result_;
    const Match& match_;
    std::optional<Partners> forwards_, backwards_;
    std::vector<std::size_t> joints_;        // Of the source: those whose origins count.
    std::vector<std::size_t> source_nodes_;  // By the result's node.
};

// Clips that the result lacks, and the moving nodes of a source that has nothing else to go by.
std::vector<Place> missing_motion(const Surface& source, const Match& match) {
    std::vector<Place> missing;
    const Scene& scene = source.scene();
    for (std::size_t clip = 0; clip < scene.clips.size(); ++clip) {
        if (match.clips[clip] == none) missing.push_back({.clip = clip});
    }
    const std::vector<bool> animated = scene.animated_nodes();
    for (std::size_t node = 0; source.rest().empty() && node < animated.size(); ++node) {
        if (animated[node] && match.nodes[node] == none) missing.push_back({.node = node});
    }
    return missing;
}

bool same_values(const Scene& source, std::span<const std::size_t> before, const Scene& result,
                 std::span<const std::size_t> after) {
    return std::ranges::equal(before, after, [&](std::size_t a, std::size_t b) {
        if (a == none || b == none) return a == b;
        return std::ranges::equal(bytes_of(source.accessors[a].read<float>()),
                                  bytes_of(result.accessors[b].read<float>()));
    });
}

bool same_mesh(const Scene& source, const Mesh& before, const Scene& result, const Mesh& after) {
    return std::ranges::equal(before.primitives, after.primitives, [&](const Primitive& a, const Primitive& b) {
        return same_values(source, {&a.position, 1}, result, {&b.position, 1}) &&
               same_values(source, a.joints, result, b.joints) && same_values(source, a.weights, result, b.weights) &&
               same_values(source, a.target_positions, result, b.target_positions);
    });
}

bool same_skin(const Skin& before, const Skin& after, const Match& match) {
    return std::ranges::equal(before.joints, after.joints,
                              [&](std::size_t a, std::size_t b) { return match.nodes[a] == b; }) &&
           std::ranges::equal(before.inverse_binds, after.inverse_binds, {}, &Affine::rows, &Affine::rows);
}

}  // namespace

void measure_surface(const Scene& source, const Scene& result, const Match& match, double tolerance,
                     const Workers& workers, Measurements& measurements) {
    workers.announce("reading meshes");
    const Surface before(source);
    const Surface after(result);
    Measurement measurement{.topic = Topic::surface, .unmatched = missing_motion(before, match)};
    if (before.rest().empty() != after.rest().empty()) {
        // Nothing is near a vertex that only one of the files has.
        measurement.error.add(HUGE_VAL);
        if (!before.rest().empty()) measurement.error.worst.node = before.parts()[before.part_of(0)].node;
        measurements.list.push_back(std::move(measurement));
        return;
    }

    const SurfaceComparison comparison(before, after, match);
    measurement.error = comparison.at_rest(tolerance);
    const double floor = measurement.error.largest;
    const std::size_t clips = source.clips.size();
    std::vector<ErrorStats> errors(clips + std::max(before.most_targets(), after.most_targets()));
    std::vector<char> thinned(clips);
    workers.run("posing meshes", errors.size(), [&](std::size_t i) {
        if (i >= clips) {
            errors[i] = comparison.with_target(i - clips, floor);
        } else if (match.clips[i] != none) {
            bool is_thinned = false;
            errors[i] = comparison.in_clip(i, floor, is_thinned);
            thinned[i] = static_cast<char>(is_thinned);
        }
    });
    for (const ErrorStats& error : errors) measurement.error.merge(error);
    if (std::ranges::count(thinned, 1) > 0)
        measurements.warnings.emplace_back(
            "some clips have too many different key times to be posed at each, so vertices may stray further");
    measurements.list.push_back(std::move(measurement));
}

std::optional<Place> first_changed_mesh(const Scene& source, const Scene& result, const Match& match) {
    std::vector<std::size_t> same_as(source.meshes.size(), none);  // The result's mesh that was found equal.
    std::vector<bool> flipbooks(source.meshes.size());
    for (const flipbook::Flipbook& book : flipbook::find_flipbooks(source).found) flipbooks[book.mesh] = true;
    for (std::size_t index = 0; index < source.nodes.size(); ++index) {
        const Node& node = source.nodes[index];
        if (node.mesh == none || flipbooks[node.mesh]) continue;
        const Place place{.node = index, .mesh = node.mesh};
        if (match.nodes[index] == none) return place;
        const Node& other = result.nodes[match.nodes[index]];
        if (other.mesh == none || (node.skin == none) != (other.skin == none)) return place;
        if (node.skin != none && !same_skin(source.skins[node.skin], result.skins[other.skin], match)) return place;
        if (same_as[node.mesh] != other.mesh &&
            !same_mesh(source, source.meshes[node.mesh], result, result.meshes[other.mesh]))
            return place;
        same_as[node.mesh] = other.mesh;
    }
    return std::nullopt;
}

}  // namespace cubewarp
