#include "encoder/skin/code.hpp"

#include "encoder/codec/fit_packed.hpp"
#include "encoder/codec/half_turns.hpp"
#include "encoder/codec/stream/fit_stream.hpp"

namespace cubewarp::skin {
namespace {

// The errors of the fit, the rotation, the translation and neighbouring joints seldom all point the same way. So each
// joint starts with far more than its share, and only those whose points stray give some back.
constexpr double first_allowance = 0.9;
constexpr double tightening = 0.88;
constexpr double least_allowance = 0.002;

// A small joint could turn any way at all without moving a point far, but its normals would show it.
constexpr double coarsest_degrees_with_normals = 3;
constexpr double coarsest_degrees = 20;
constexpr double finest_degrees = 0.004;
constexpr double coarsest_scale = 0.1;

std::optional<CodedTrack> code_rotations(std::vector<Quat> keys, bool linear, double degrees) {
    for (std::size_t i = 1; i < keys.size(); ++i) {
        if (dot(keys[i - 1], keys[i]) < 0) keys[i] = negate(keys[i]);
    }
    const TrackGoal goal{degrees, linear ? Signs::linear : Signs::free};
    auto track = linear && has_half_turns(keys, degrees) ? std::nullopt : fit_stream(keys, goal);
    // The survey follows whichever way a half turn goes, so it need not be kept.
    return track ? track : fit_to_error(keys, {degrees, Signs::kept});
}

// No part of a key moves a point of the joint by much more than `allowance`.
bool code_joint(const Motion& motion, const Joint& exact, double lever, double allowance, Joint& coded,
                std::vector<Tracks>& tracks) {
    const double relative = allowance / lever;
    const double degrees = std::clamp(relative * degrees_per_radian, finest_degrees,
                                      motion.has_normals ? coarsest_degrees_with_normals : coarsest_degrees);
    const auto doubles = [](const vectors::Key& v) { return Vec3{v[0], v[1], v[2]}; };

    tracks.assign(motion.takes.size(), {});
    for (std::size_t t = 0; t < tracks.size(); ++t) {
        const Take& take = motion.takes[t];
        if (take.kind == Take::still) continue;
        std::vector<Quat> rotations;
        std::vector<vectors::Key> translations;
        std::vector<vectors::Key> scales;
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
            coded.set_key(take.first + i, {doubles(own.translation.keys[i]),
                                           scalar::rotation(own.rotation.grid, own.rotation.digits[i]),
                                           doubles(own.scale ? own.scale->keys[i] : scales[i])});
        }
    }
    return true;
}

}  // namespace

std::optional<CodedRig> code_rig(const Motion& motion, const Fit& fit, double tolerance, const Workers& workers) {
    if (!(fit.errors.worst < tolerance)) return std::nullopt;
    const std::size_t count = fit.rig.joints.size();
    std::vector<double> levers;
    for (const std::vector<Member>& members : fit.rig.members(motion)) {
        double lever = least_allowance * tolerance;
        for (const Member& member : members)
            lever = std::max(lever, member.weight * std::sqrt(dot(member.local, member.local)));
        levers.push_back(lever);
    }

    CodedRig coded{fit.rig, std::vector<std::vector<Tracks>>(count)};
    std::vector<double> allowances(count, first_allowance * tolerance);
    std::vector<double> excess(count, 1);  // Of the worst point that blames the joint, or 0 if none does.
    for (;;) {
        std::atomic<bool> failed = false;
        workers.run("coding joints", count, [&](std::size_t j) {
            if (excess[j] == 0) return;
            if (!code_joint(motion, fit.rig.joints[j], levers[j], allowances[j], coded.rig.joints[j], coded.tracks[j]))
                failed = true;
        });
        if (failed) return std::nullopt;
        const Survey errors = survey(motion, coded.rig, workers);
        if (errors.worst <= tolerance) return coded;

        excess.assign(count, 0);
        for (std::size_t point = 0; point < motion.point_count(); ++point) {
            const double distance = errors.strays[point].distance;
            if (distance <= tolerance) continue;
            const auto blame = [&](const Influence& on) { return on.weight() * allowances[on.joint]; };
            const std::size_t j = std::ranges::max(coded.rig.bindings[point].used(), {}, blame).joint;
            excess[j] = std::max(excess[j], distance / tolerance);
        }
        for (std::size_t j = 0; j < count; ++j) {
            if (excess[j] == 0) continue;
            allowances[j] *= std::clamp(1 / excess[j], 0.7, tightening);
            if (allowances[j] < least_allowance * tolerance) return std::nullopt;
        }
    }
}

}  // namespace cubewarp::skin
