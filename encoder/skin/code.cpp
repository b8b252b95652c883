// Each joint has an allowance: how far the rounding of its keys may move its points. All start generous. Every round
// codes the joints whose allowance changed, surveys the result, and tightens the joints that are to blame for the
// points outside the tolerance.
#include "encoder/skin/code.hpp"

#include "encoder/codec/fit_packed.hpp"
#include "encoder/codec/half_turns.hpp"
#include "encoder/codec/stream/fit_stream.hpp"

namespace cubewarp::skin {
namespace {

// The errors of the fit, the rotation, the translation and neighbouring joints seldom all point the same way. So each
// joint starts with far more than its share, and only those whose points stray give some back.
constexpr double first_allowance = 0.9;  // Of the tolerance.

// A round shrinks an allowance in proportion to the excess, within these. The first keeps one bad point from costing
// many bits at once, and the second keeps a slight excess from taking many rounds.
constexpr double hardest_tightening = 0.7;
constexpr double gentlest_tightening = 0.88;

// Of the tolerance. If a point is still outside with keys this fine, the fit is at fault, and finer keys will not help.
constexpr double least_allowance = 0.002;

// A small joint could turn any way at all without moving a point far, but its normals would show it.
constexpr double coarsest_degrees_with_normals = 3;
constexpr double coarsest_degrees = 20;
constexpr double coarsest_scale = 0.1;

// However long a joint's lever, the rotation coder is asked for no finer a grid than this.
constexpr double finest_degrees = 0.004;

std::optional<CodedTrack> code_rotations(std::vector<Quat> keys, bool linear, double degrees) {
    for (std::size_t i = 1; i < keys.size(); ++i) {
        if (dot(keys[i - 1], keys[i]) < 0) keys[i] = negate(keys[i]);
    }
    const TrackGoal goal{degrees, linear ? Signs::linear : Signs::free};
    if (!linear || !has_half_turns(keys, degrees)) {
        if (auto track = fit_stream(keys, goal)) return track;
    }
    // The survey follows whichever way a half turn goes, so it need not be kept.
    return fit_to_error(keys, {degrees, Signs::kept});
}

// No part of a key moves a point of the joint by much more than `allowance`.
bool code_joint(const Motion& motion, const Joint& exact, double lever, double allowance, Joint& coded,
                std::vector<Tracks>& tracks) {
    const double relative = allowance / lever;
    const double degrees = std::clamp(relative * degrees_per_radian, finest_degrees,
                                      motion.has_normals ? coarsest_degrees_with_normals : coarsest_degrees);

    tracks.assign(motion.takes.size(), {});
    for (std::size_t t = 0; t < tracks.size(); ++t) {
        const Take& take = motion.takes[t];
        if (take.kind == Take::still) continue;
        std::vector<Quat> rotations;
        std::vector<Float3> translations;
        std::vector<Float3> scales;
        for (std::size_t frame = take.first; frame < take.first + take.count; ++frame) {
            rotations.push_back(narrow(exact.key(frame).rotation));
            translations.push_back(to_floats(exact.key(frame).translation));
            scales.push_back(to_floats(exact.key(frame).scale));
        }
        auto rotation = code_rotations(std::move(rotations), take.kind == Take::linear, degrees);
        if (!rotation) return false;
        Tracks& own = tracks[t];
        own.rotation = std::move(*rotation);
        own.translation = vectors::fit_track(translations, allowance);
        if (exact.scales) own.scale = vectors::fit_track(scales, std::min(relative, coarsest_scale));
        for (std::size_t i = 0; i < take.count; ++i) {
            coded.set_key(take.first + i, {to_vec3(own.translation.keys[i]),
                                           scalar::rotation(own.rotation.grid, own.rotation.digits[i]),
                                           to_vec3(own.scale ? own.scale->keys[i] : scales[i])});
        }
    }
    return true;
}

// By joint: the largest weighted distance of its points from its pivot, which turns an angle into a distance.
std::vector<double> levers_of(const Motion& motion, const Rig& rig, double shortest) {
    std::vector<double> levers;
    for (const std::vector<Member>& members : rig.members(motion)) {
        double lever = shortest;
        for (const Member& member : members) lever = std::max(lever, member.weight * length(to_vec3(member.local)));
        levers.push_back(lever);
    }
    return levers;
}

// By joint: the error, in tolerances, of the worst point that blames it, or 0 if none does. A point outside the
// tolerance blames the joint whose rounding can move it most.
std::vector<double> excess_by_joint(const Rig& rig, const Survey& errors, std::span<const double> allowances,
                                    double tolerance) {
    const auto blame = [&](const Influence& on) { return on.weight() * allowances[on.joint]; };
    std::vector<double> excess(rig.joints.size());
    for (std::size_t point = 0; point < rig.bindings.size(); ++point) {
        const double distance = errors.by_point[point].distance;
        if (distance <= tolerance) continue;
        const std::size_t joint = std::ranges::max(rig.bindings[point].used(), {}, blame).joint;
        excess[joint] = std::max(excess[joint], distance / tolerance);
    }
    return excess;
}

}  // namespace

std::optional<CodedRig> code_rig(const Motion& motion, const Fit& fit, double tolerance, const Workers& workers) {
    // The fit may have aimed at another tolerance, and weighed its normals by that.
    if (!(survey(motion, fit.rig, tolerance, workers).worst < tolerance)) return std::nullopt;
    const std::size_t count = fit.rig.joints.size();
    const double shortest_lever = tolerance * (motion.normal_bound ? 1 / motion.normal_bound->chord : least_allowance);
    const std::vector<double> levers = levers_of(motion, fit.rig, shortest_lever);

    CodedRig coded{fit.rig, std::vector<std::vector<Tracks>>(count)};
    std::vector<double> allowances(count, first_allowance * tolerance);
    std::vector<double> excess(count, 1);  // Not 0, so that the first round codes every joint.
    for (;;) {
        std::atomic<bool> failed = false;
        workers.run("coding joints", count, [&](std::size_t j) {
            if (excess[j] == 0) return;
            if (!code_joint(motion, fit.rig.joints[j], levers[j], allowances[j], coded.rig.joints[j], coded.tracks[j]))
                failed = true;
        });
        if (failed) return std::nullopt;
        const Survey errors = survey(motion, coded.rig, tolerance, workers);
        if (errors.worst <= tolerance) return coded;

        excess = excess_by_joint(coded.rig, errors, allowances, tolerance);
        for (std::size_t j = 0; j < count; ++j) {
            if (excess[j] == 0) continue;
            allowances[j] *= std::clamp(1 / excess[j], hardest_tightening, gentlest_tightening);
            if (allowances[j] < least_allowance * tolerance) return std::nullopt;
        }
    }
}

}  // namespace cubewarp::skin
