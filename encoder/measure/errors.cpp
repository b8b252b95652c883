#include "encoder/measure/errors.hpp"

#include <functional>
#include <map>
#include <set>
#include <sstream>

#include "decoder/math/frame.hpp"
#include "encoder/measure/cubic.hpp"
#include "encoder/measure/match.hpp"
#include "encoder/measure/pose_error.hpp"
#include "encoder/measure/track_error.hpp"

namespace cubewarp {
namespace {

// Long arrays are measured in pieces of a fixed size, so that they use every thread and still sum in one order.
constexpr std::size_t piece_size = 1 << 16;

using Job = std::function<void(Errors&)>;

template <class Measure>
void add_jobs(std::vector<Job>& jobs, std::size_t count, Measure measure_range) {
    for (std::size_t first = 0; first < count; first += piece_size) {
        jobs.emplace_back([=](Errors& errors) { measure_range({first, std::min(count, first + piece_size)}, errors); });
    }
}

void add_track_jobs(std::vector<Job>& jobs, const Curve& source, const Curve& result, const Place& place) {
    if (same_times(source, result)) {
        return add_jobs(jobs, source.key_count(),
                        [=](Range keys, Errors& errors) { measure_track(source, result, place, keys, errors); });
    }
    add_jobs(jobs, source.key_count(), [=](Range keys, Errors& errors) {
        measure_at_keys(source, result, place, keys, errors.degrees[Kind::tracks]);
        measure_along(source, result, place, keys, errors.degrees_anywhere);
    });
    add_jobs(jobs, result.key_count(),
             [=](Range keys, Errors& errors) { measure_along(result, source, place, keys, errors.degrees_anywhere); });
}

// A node that has a channel in only one of the files stays at rest in the other.
void add_rest_job(std::vector<Job>& jobs, const Curve& curve, const Vec4& rest, const Place& place) {
    add_jobs(jobs, curve.key_count(),
             [=](Range keys, Errors& errors) { measure_track(curve, rest, place, keys, errors); });
}

// Returns the channels whose nodes the result lacks.
std::vector<Place> add_clip_jobs(std::vector<Job>& jobs, const Scene& source, const Scene& result, const Match& match,
                                 std::size_t clip) {
    std::vector<Place> unmatched;
    const Clip& before = source.clips[clip];
    const Clip& after = result.clips[match.clips[clip]];
    // A node should have one rotation channel. If it has more, they pair off in order.
    std::multimap<std::size_t, const Channel*> channels;
    for (const Channel& channel : after.channels) {
        if (channel.path == Path::rotation && result.playable(after, channel)) channels.emplace(channel.node, &channel);
    }
    for (const Channel& channel : before.channels) {
        if (channel.path != Path::rotation || !source.playable(before, channel)) continue;
        const std::size_t node = channel.node == none ? none : match.nodes[channel.node];
        const Curve curve = source.curve(before.samplers[channel.sampler]);
        const Place place{.clip = clip, .node = channel.node};
        const auto found = channels.lower_bound(node);
        if (node == none && channel.node != none) {
            unmatched.push_back(place);
        } else if (found != channels.end() && found->first == node) {
            add_track_jobs(jobs, curve, result.curve(after.samplers[found->second->sampler]), place);
            channels.erase(found);
        } else if (node != none) {
            add_rest_job(jobs, curve, result.nodes[node].rotation, place);
        }
    }
    for (std::size_t node = 0; !channels.empty() && node < source.nodes.size(); ++node) {
        const auto added = channels.find(match.nodes[node]);
        if (added == channels.end() || added->first == none) continue;
        add_rest_job(jobs, result.curve(after.samplers[added->second->sampler]), source.nodes[node].rotation,
                     {.clip = clip, .node = node});
    }
    return unmatched;
}

class Planner {
  public:
    Planner(const Scene& source, const Scene& result) : source_(source), result_(result) {}

    std::vector<Job> jobs;
    ByKind<std::vector<Place>> unmatched;

    void add_rotations(Kind kind, std::size_t before, std::size_t after, const Place& place) {
        if (!source_.has(before, 4) || !comparable(kind, before, after, 4, place) ||
            !seen_.insert({before, after}).second)
            return;
        add_jobs(jobs, source_.accessors[before].count,
                 [=, &a = source_.accessors[before], &b = result_.accessors[after]](Range range, Errors& errors) {
                     ErrorStats& spread = errors.degrees[kind];
                     for (std::size_t i = range.first; i < range.end; ++i) {
                         if (!spread.add(degrees_between(widen(a.element<4>(i)), widen(b.element<4>(i))))) continue;
                         spread.worst = place;
                         spread.worst.element = i;
                     }
                 });
    }

    void add_frames(const Primitive& before, const Primitive& after, const Place& place) {
        if (!source_.has(before.normal, 3) || !source_.has(before.tangent, 4)) return;
        if (!comparable(Kind::frames, before.normal, after.normal, 3, place) ||
            !comparable(Kind::frames, before.tangent, after.tangent, 4, place))
            return;
        if (!seen_.insert({before.normal, before.tangent, after.normal, after.tangent}).second) return;
        const std::array accessors{&source_.accessors[before.normal], &source_.accessors[before.tangent],
                                   &result_.accessors[after.normal], &result_.accessors[after.tangent]};
        add_jobs(jobs, accessors[0]->count,
                 [=](Range range, Errors& errors) { measure_frames(accessors, place, range, errors); });
    }

  private:
    bool comparable(Kind kind, std::size_t before, std::size_t after, std::size_t width, const Place& place) {
        if (result_.has(after, width) && result_.accessors[after].count == source_.accessors[before].count) return true;
        unmatched[kind].push_back(place);
        return false;
    }

    // Both sides are made orthonormal first, so a repair is no error and neither is the lack of one.
    static void measure_frames(const std::array<const Accessor*, 4>& accessors, const Place& place, Range range,
                               Errors& errors) {
        ErrorStats& spread = errors.degrees[Kind::frames];
        for (std::size_t i = range.first; i < range.end; ++i) {
            const SourceFrame a = orthonormal_frame(accessors[0]->element<3>(i), accessors[1]->element<4>(i));
            const SourceFrame b = orthonormal_frame(accessors[2]->element<3>(i), accessors[3]->element<4>(i));
            errors.handedness_flips += a.left_handed != b.left_handed ? 1 : 0;
            if (!spread.add(std::max(vector_degrees(a.normal, b.normal), vector_degrees(a.tangent, b.tangent))))
                continue;
            spread.worst = place;
            spread.worst.element = i;
        }
    }

    const Scene &source_, &result_;
    std::set<std::vector<std::size_t>> seen_;
};

Planner plan(const Scene& source, const Scene& result, const Match& match) {
    Planner planner(source, result);
    for (std::size_t clip = 0; clip < source.clips.size(); ++clip) {
        if (match.clips[clip] == none) {
            planner.unmatched[Kind::tracks].push_back({.clip = clip});
        } else {
            std::ranges::copy(add_clip_jobs(planner.jobs, source, result, match, clip),
                              std::back_inserter(planner.unmatched[Kind::tracks]));
        }
    }
    for (std::size_t node = 0; node < source.nodes.size(); ++node) {
        const std::size_t after = match.nodes[node] == none ? none : result.nodes[match.nodes[node]].instance_rotation;
        planner.add_rotations(Kind::instances, source.nodes[node].instance_rotation, after, {.node = node});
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
            planner.add_rotations(Kind::splats, primitives[i].splat_rotation, after.splat_rotation, {.mesh = mesh});
        }
    }
    return planner;
}

}  // namespace

Errors measure(const Scene& source, const Scene& result, const Workers& workers) {
    const Match match = match_scenes(source, result);
    Planner planner = plan(source, result, match);
    std::vector<Errors> parts(planner.jobs.size());
    workers.run("measuring", parts.size(), [&](std::size_t i) { planner.jobs[i](parts[i]); });

    Errors errors;
    for (const Errors& part : parts) {
        for (std::size_t kind = 0; kind < kind_count; ++kind) errors.degrees.at(kind).merge(part.degrees.at(kind));
        errors.degrees_anywhere.merge(part.degrees_anywhere);
        errors.added_sign_flips += part.added_sign_flips;
        errors.handedness_flips += part.handedness_flips;
    }
    // With no track to compare, a pose error of zero would mean nothing.
    if (errors.degrees[Kind::tracks].count > 0 || planner.unmatched[Kind::tracks].empty())
        measure_pose(source, result, match, workers, errors);
    errors.unmatched = std::move(planner.unmatched);
    return errors;
}

std::string describe(const Scene& source, const Place& place) {
    std::ostringstream text;
    const auto next = [&]() -> std::ostream& { return text << (text.tellp() > 0 ? ", " : ""); };
    if (place.clip != none) next() << source.clips[place.clip].label;
    if (place.node != none) next() << source.nodes[place.node].label;
    if (place.mesh != none) next() << source.meshes[place.mesh].label;
    if (place.element != none) next() << (place.mesh != none ? "vertex " : "instance ") << place.element;
    if (place.clip != none && !std::isnan(place.seconds)) next() << std::round(place.seconds * 1000) / 1000 << " s";
    return text.str();
}

}  // namespace cubewarp
