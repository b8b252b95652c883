// The figure is a capsule for each limb, and its walk a few sines for each joint. The numbers are chosen for the look.
#include "samples/generator/walker.hpp"

#include <functional>
#include <numbers>
#include <string>

#include "samples/generator/shapes.hpp"

namespace cubewarp::samples {
namespace {

// Degrees about X, Y and Z, at a phase in radians. The right side is the left one mirrored, half a cycle later.
using Swing = Vec3 (*)(double phase);

struct Limb {
    std::string name, parent;
    Vec3 position;
    // Its capsule hangs down from the joint, or stands on it if the length is negative. With no radius, it is a foot.
    double length, radius;
    Swing walk;
};

const std::vector<Limb>& left_half() {
    using std::cos, std::sin;
    // clang-format off
    static const std::vector<Limb> limbs{
        {"Hips", "", {0, 0.92, 0}, -0.06, 0.135,
         [](double p) { return Vec3{0, -7 * sin(p), 3 * cos(p)}; }},
        {"Spine", "Hips", {0, 1.06, 0}, -0.24, 0.14,
         [](double p) { return Vec3{4 + 2 * sin(2 * p), 13 * sin(p), -4 * cos(p)}; }},
        {"Head", "Spine", {0, 1.53, 0}, -0.05, 0.105,
         [](double p) { return Vec3{-3 * sin(2 * p), -5 * sin(p), cos(p)}; }},
        {"LeftArm", "Spine", {0.19, 1.35, 0}, 0.27, 0.048,
         [](double p) { return Vec3{26 * sin(p), 4 * cos(p), 7}; }},
        {"LeftForearm", "LeftArm", {0.19, 1.08, 0}, 0.24, 0.04,
         [](double p) { return Vec3{-28 + 16 * sin(p - 0.5), 0, 0}; }},
        {"LeftHand", "LeftForearm", {0.19, 0.82, 0}, 0.05, 0.046,
         [](double p) { return Vec3{9 * sin(p - 1), 10, 0}; }},
        {"LeftThigh", "Hips", {0.085, 0.88, 0}, 0.4, 0.07,
         [](double p) { return Vec3{-8 - 26 * sin(p), 5 * sin(p), -3 * cos(p)}; }},
        {"LeftShin", "LeftThigh", {0.085, 0.48, 0}, 0.38, 0.055,
         [](double p) { return Vec3{6 + 52 * std::pow(0.5 + 0.5 * cos(p + 0.5), 2), 0, 0}; }},
        {"LeftFoot", "LeftShin", {0.085, 0.07, 0}, 0, 0,
         [](double p) { return Vec3{-10 * sin(p - 0.4), 4, 0}; }},
    };
    // clang-format on
    return limbs;
}

// A limb in the whole skeleton.
struct PlacedLimb : Limb {
    std::size_t parent_index;
    bool right;
};

std::string on_the_right(const std::string& name) {
    constexpr std::string_view left = "Left";
    return name.starts_with(left) ? "Right" + name.substr(left.size()) : name;
}

// Parents come before their children.
std::vector<PlacedLimb> both_halves() {
    std::vector<PlacedLimb> joints;
    for (const bool right : {false, true}) {
        for (Limb limb : left_half()) {
            if (right && !limb.name.starts_with("Left")) continue;
            if (right) {
                limb.name = on_the_right(limb.name);
                limb.parent = on_the_right(limb.parent);
                limb.position[0] = -limb.position[0];
            }
            const auto parent = std::ranges::find(joints, limb.parent, &Limb::name);
            const std::size_t parent_index =
                parent == joints.end() ? Run::no_view : static_cast<std::size_t>(parent - joints.begin());
            joints.push_back({limb, parent_index, right});
        }
    }
    return joints;
}

// Near its joint, a limb blends into its parent: by a quarter at the joint, and not at all 8 cm along it. Steps of 1/32
// are exact in a float, so the two weights add up to exactly 1.
float parent_weight(double distance_along) {
    const auto steps = static_cast<float>(8 - 100 * distance_along);
    return std::clamp(std::round(steps) / 32, 0.0F, 0.5F);
}

Geometry body_of(const std::vector<PlacedLimb>& joints) {
    Geometry geometry;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const PlacedLimb& joint = joints[i];
        const auto [x, y, z] = joint.position;
        if (joint.radius > 0) {
            add_capsule(geometry, {x, y - joint.length / 2, z}, std::abs(joint.length) / 2, joint.radius, 12);
        } else {
            add_box(geometry, {x, y - 0.035, z + 0.05}, {0.05, 0.035, 0.115});
        }
        const std::size_t parent = joint.parent_index;
        const bool blends = parent != Run::no_view && joint.radius > 0;
        for (std::size_t vertex = geometry.joints.size(); vertex < geometry.positions.size(); ++vertex) {
            const double along = (y - geometry.positions[vertex][1]) * (joint.length < 0 ? -1 : 1);
            const float share = blends ? parent_weight(along) : 0;
            geometry.joints.push_back(
                {static_cast<std::uint8_t>(i), static_cast<std::uint8_t>(share > 0 ? parent : 0), 0, 0});
            geometry.weights.push_back({1 - share, share, 0, 0});
        }
    }
    geometry.uvs.clear();
    return geometry;
}

Quat from_angles(const Vec3& degrees) {
    const Vec4 tilt = scalar::multiply(turn_about({0, 0, 1}, degrees[2]), turn_about({1, 0, 0}, degrees[0]));
    return narrow(scalar::multiply(tilt, turn_about({0, 1, 0}, degrees[1])));
}

constexpr std::size_t cycle_keys = 36;

// The last key repeats the first exactly, so the clip loops.
template <class Value>
auto over_cycle(Value value) {
    std::vector<decltype(value(0.0))> keys;
    for (std::size_t key = 0; key <= cycle_keys; ++key) {
        keys.push_back(value(2 * std::numbers::pi * static_cast<double>(key % cycle_keys) / cycle_keys));
    }
    return keys;
}

Vec3 walking(const PlacedLimb& joint, double phase) {
    const auto [x, y, z] = joint.walk(joint.right ? phase + std::numbers::pi : phase);
    return joint.right ? Vec3{x, -y, -z} : Vec3{x, y, z};
}

Vec3 waving(const PlacedLimb& joint, double phase) {
    if (joint.name == "LeftArm") return {-15, 0, 105 + 6 * std::sin(phase)};
    if (joint.name == "LeftForearm") return {0, 0, 55 + 28 * std::sin(2 * phase)};
    if (joint.name == "Spine") return {0, 5, 3 * std::sin(phase)};
    return {0, 0, joint.name == "RightArm" ? -7.0 : 0.0};
}

}  // namespace

Builder skinned_walk() {
    Builder builder;
    const std::vector<PlacedLimb> joints = both_halves();
    std::vector<std::size_t> nodes;
    std::vector<std::array<float, 16>> inverse_binds;
    for (const PlacedLimb& joint : joints) {
        const Vec3 from = joint.parent_index == Run::no_view ? Vec3{} : joints[joint.parent_index].position;
        nodes.push_back(builder.add_node({{"name", joint.name}, {"translation", narrow3(minus(joint.position, from))}},
                                         joint.parent_index));
        const auto [x, y, z] = narrow3(joint.position);
        inverse_binds.push_back({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1});
    }
    const std::size_t skin =
        builder.add("skins", {{"joints", nodes}, {"inverseBindMatrices", builder.add_accessor(inverse_binds, "MAT4")}});
    const std::size_t mesh = builder.add_mesh("Figure", body_of(joints), paint({0.85, 0.35, 0.12}, 0.45));
    builder.add_node({{"name", "Figure"}, {"mesh", mesh}, {"skin", skin}});

    const std::size_t times = builder.add_times(even_times(cycle_keys + 1, 1.0 / 30));
    for (const auto& [name, motion] : {std::pair("Walk", &walking), std::pair("Wave", &waving)}) {
        const std::size_t clip = builder.add("animations", {{"name", name}});
        for (std::size_t i = 0; i < joints.size(); ++i) {
            const auto keys =
                over_cycle([&, angles = motion](double phase) { return from_angles(angles(joints[i], phase)); });
            builder.add_channel(clip, nodes[i], "rotation", times, builder.add_accessor(keys, "VEC4"));
        }
    }
    const auto bob = over_cycle([](double phase) { return narrow3({0, 0.9 + 0.02 * std::cos(2 * phase), 0}); });
    builder.add_channel(0, nodes[0], "translation", times, builder.add_accessor(bob, "VEC3"));
    return builder;
}

}  // namespace cubewarp::samples
