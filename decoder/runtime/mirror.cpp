// Mirrors a pose, by the rules of decoder/mirror.
#include <algorithm>
#include <cassert>

#include <cubewarp/runtime.hpp>

#include "decoder/mirror/rules.hpp"
#include "decoder/runtime/library.hpp"

namespace cubewarp {

struct runtime::Reflection {
    std::vector<std::pair<std::size_t, MirrorRule>> rules;  // With joints in place of nodes.
    std::vector<std::size_t> unpaired;
    std::vector<std::pair<std::size_t, std::size_t>> weights;  // Each place in a pose, and the one that it takes from.
};

namespace {

// A face has both sides' targets in one mesh. Two eyes may be opposite nodes, whose targets have the same names.
std::vector<std::pair<std::size_t, std::size_t>> mirror_weights(const runtime::Body& body) {
    const auto& morphs = body.layout.morphs;
    std::vector<std::string> names(morphs.size());
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = body.joints[morphs[i].joint].name;
    const std::vector<std::size_t> opposites = runtime::pair_names(names, names);

    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t own = 0; own < morphs.size(); ++own) {
        const std::size_t other = opposites[own];
        const std::vector<std::size_t> targets = runtime::pair_names(body.target_names[own], body.target_names[other]);
        for (std::size_t target = 0; target < targets.size(); ++target) {
            if (targets[target] != none)
                pairs.emplace_back(morphs[own].first + target, morphs[other].first + targets[target]);
        }
    }
    return pairs;
}

}  // namespace

Mirror::Mirror(const Animation& animation, Plane plane, std::span<const std::pair<std::string, std::string>> pairs) {
    const runtime::Body& body = *animation.library_->body;
    const runtime::Rig rig = body.make_rig();
    const std::vector<std::size_t> opposites = runtime::pair_joints(rig, pairs);
    const runtime::Stance stance = runtime::choose_stance(rig, opposites, plane);
    const std::vector<runtime::MirrorRule> rules = runtime::mirror_rules(rig, opposites, stance, plane);
    runtime::Reflection reflection;
    for (std::size_t joint = 0; joint < body.joints.size(); ++joint) {
        const std::size_t node = body.joints[joint].node;
        runtime::MirrorRule rule = rules[node];
        if (rule.opposite != none) rule.opposite = body.joint(rule.opposite);
        if (rule.opposite != none) {
            reflection.rules.emplace_back(joint, rule);
        } else if (rig.bones[node].is_joint) {
            reflection.unpaired.push_back(joint);
        }
    }
    reflection.weights = mirror_weights(body);
    reflection_ = std::make_shared<const runtime::Reflection>(std::move(reflection));
}

std::span<const std::size_t> Mirror::unpaired() const {
    return reflection_->unpaired;
}

void Mirror::apply(const LocalPose& pose, LocalPose& mirrored) const noexcept {
    assert(&pose != &mirrored && pose.values_.size() == mirrored.values_.size());
    const runtime::PoseLayout& layout = pose.body_->layout;
    const float* from = pose.values_.data();
    float* to = mirrored.values_.data();
    std::ranges::copy(pose.values_, to);
    mirrored.note_edit();
    for (const auto& [joint, rule] : reflection_->rules) {
        std::ranges::copy(rule.rotation(from + runtime::PoseLayout::rotation(rule.opposite)),
                          to + runtime::PoseLayout::rotation(joint));
        std::ranges::copy(rule.translation(from + layout.translation(rule.opposite)), to + layout.translation(joint));
        std::ranges::copy(rule.scale(from + layout.scale(rule.opposite)), to + layout.scale(joint));
    }
    for (const auto& [own, opposite] : reflection_->weights) to[own] = from[opposite];
}

}  // namespace cubewarp
