// A reflection is a half turn about the plane's normal, times -1. So each C of rules.hpp is held as a quaternion and a
// sign, and a rule's matrices are what it does to each unit vector.
#include "decoder/mirror/rules.hpp"

#include <cassert>

#include "decoder/codec/forms.hpp"

namespace cubewarp::runtime {
namespace {

// An orthogonal matrix: a rotation, times -1 if it reflects.
struct Axes {
    Vec4 rotation{0, 0, 0, 1};
    double sign = 1;
};

Axes axes_of(const Affine& world) {
    const double sign = dot(cross(world.column(0), world.column(1)), world.column(2)) < 0 ? -1 : 1;
    const auto unit = [&](std::size_t k) { return scaled(world.column(k), sign / length(world.column(k))); };
    return {rotation_from_axes(unit(0), unit(1)).value_or(Vec4{0, 0, 0, 1}), sign};
}

template <std::size_t N>
LinearMap<N> identity_map() {
    LinearMap<N> map;
    for (std::size_t k = 0; k < N; ++k) map.columns[k][k] = 1;
    return map;
}

}  // namespace

std::vector<MirrorRule> mirror_rules(const Rig& rig, std::span<const std::size_t> opposites, const Stance& stance,
                                     Plane plane) {
    assert(opposites.size() == rig.bones.size() && stance.world.size() == rig.bones.size());
    const auto& [world, normal] = stance;
    Axes reflection{{}, -1};
    reflection.rotation[static_cast<std::size_t>(plane)] = 1;
    const Vec4 symmetry{normal[0], normal[1], normal[2], 0};

    std::vector<Axes> corrections(rig.bones.size());
    std::vector<MirrorRule> rules(rig.bones.size());
    for (const std::size_t node : rig.parents_first) {
        if (opposites[node] == none) continue;
        if (rig.bones[node].is_expression) {
            // A weight changes sides, and keeps its value.
            rules[node] = {opposites[node], identity_map<4>(), identity_map<3>(), identity_map<3>()};
            continue;
        }
        const Axes own = axes_of(world[node]);
        const Axes other = axes_of(world[opposites[node]]);
        corrections[node] = {scalar::multiply(conjugate(other.rotation), scalar::multiply(symmetry, own.rotation)),
                             -own.sign * other.sign};
        const Axes& after = corrections[node];
        const Axes& before = rig.bones[node].parent == none ? reflection : corrections[rig.bones[node].parent];

        MirrorRule& rule = rules[node];
        rule.opposite = opposites[node];
        for (std::size_t k = 0; k < 4; ++k) {
            Vec4 unit{};
            unit[k] = 1;
            rule.rotation.columns[k] =
                narrow(scalar::multiply(conjugate(before.rotation), scalar::multiply(unit, after.rotation)));
        }
        const Affine parent_axes = Affine::from({}, before.rotation, {1, 1, 1});
        const Affine own_axes = Affine::from({}, after.rotation, {1, 1, 1});
        for (std::size_t column = 0; column < 3; ++column) {
            for (std::size_t row = 0; row < 3; ++row) {
                rule.translation.columns[column][row] = static_cast<float>(before.sign * parent_axes.rows[column][row]);
                // Exact for a uniform scale, and for axes that are only swapped or reversed.
                rule.scale.columns[column][row] =
                    static_cast<float>(before.sign * after.sign * std::pow(own_axes.rows[column][row], 2));
            }
        }
    }
    return rules;
}

Plane likely_plane(const Rig& rig, std::span<const std::size_t> opposites, Plane usual) {
    const std::vector<Affine>& rest = rig.stances.front();
    Vec3 spread{};
    for (std::size_t node = 0; node < rest.size(); ++node) {
        if (opposites[node] == none || rig.bones[node].is_expression) continue;
        const Vec3 across = minus(rest[node].origin(), rest[opposites[node]].origin());
        for (std::size_t k = 0; k < 3; ++k) spread[k] += std::abs(across[k]);
    }
    const auto* widest = std::ranges::max_element(spread);
    constexpr double clearly_wider = 2;  // A rig that stands at an angle spreads along two axes, and settles nothing.
    if (*widest > clearly_wider * spread[static_cast<std::size_t>(usual)])
        return static_cast<Plane>(widest - spread.data());
    return usual;
}

}  // namespace cubewarp::runtime
