// The samples about rotations. Their meshes have no tangents, so that nothing else is coded.
#include <numbers>

#include "decoder/scene/scene.hpp"
#include "samples/generator/catalogue.hpp"
#include "samples/generator/shapes.hpp"

namespace cubewarp::samples {
namespace {

constexpr Vec3 orange{0.9, 0.35, 0.08};
constexpr Vec3 pale{0.7, 0.72, 0.76};

// It is no simple share of a turn, so the steps of a spiral never line up.
constexpr double golden_angle_degrees = 137.508;

std::size_t add_plain_mesh(Builder& builder, std::string_view name, Geometry geometry, const Vec3& colour) {
    geometry.tangents.clear();
    geometry.uvs.clear();
    return builder.add_mesh(name, geometry, paint(colour, 0.45));
}

std::size_t add_arrow(Builder& builder, double height) {
    Geometry arrow;
    add_cone(arrow, 0.12, height);
    add_capsule(arrow, {0, 0, 0}, 0, 0.12, 12);
    return add_plain_mesh(builder, "Arrow", arrow, orange);
}

// Studs at even steps round a circle, from the top.
std::size_t add_dial(Builder& builder, int studs) {
    Geometry dial;
    for (int i = 0; i < studs; ++i) {
        const double angle = 2 * std::numbers::pi * i / studs;
        add_capsule(dial, {std::sin(angle), std::cos(angle), 0}, 0, 0.09, 10);
    }
    return add_plain_mesh(builder, "Dial", dial, pale);
}

// The edges of a cube: four along each axis, one at each corner of the square across it.
Geometry cage_bars() {
    Geometry bars;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (const double second : {-0.65, 0.65}) {
            for (const double first : {-0.65, 0.65}) {
                Vec3 centre{};
                centre[(axis + 1) % 3] = first;
                centre[(axis + 2) % 3] = second;
                Vec3 half_size{0.025, 0.025, 0.025};
                half_size[axis] = 0.675;
                add_box(bars, centre, half_size);
            }
        }
    }
    return bars;
}

Quat clockwise(double degrees) {
    return narrow(turn_about({0, 0, -1}, degrees));
}

}  // namespace

Builder interpolation_modes() {
    Builder builder;
    const std::size_t arrow = add_arrow(builder, 0.88);
    const std::size_t dial = add_dial(builder, 5);
    const std::size_t clip = builder.add("animations", {{"name", "Tick"}});
    const std::size_t times = builder.add_times(even_times(6, 0.5));
    double x = -2.4;
    for (const std::string mode : {"STEP", "LINEAR", "CUBICSPLINE"}) {
        std::vector<Quat> keys;
        for (int key = 0; key <= 5; ++key) {
            const Quat value = clockwise(72 * key);
            // Slow tangents, along the way that the hand turns.
            const Quat tangent{0, 0, -0.2F * value[3], 0.2F * value[2]};
            if (mode == "CUBICSPLINE") {
                keys.insert(keys.end(), {tangent, value, tangent});
            } else {
                keys.push_back(value);
            }
        }
        const std::size_t base =
            builder.add_node({{"name", mode + " dial"}, {"mesh", dial}, {"translation", {x, 0, 0}}});
        builder.add_channel(clip, builder.add_node({{"name", mode}, {"mesh", arrow}}, base), "rotation", times,
                            builder.add_accessor(keys, "VEC4"), mode);
        x += 2.4;
    }
    return builder;
}

Builder half_turns() {
    Builder builder;
    const std::size_t arrow = add_arrow(builder, 0.85);
    const std::size_t clip = builder.add("animations", {{"name", "Turn"}});
    const std::size_t dial =
        builder.add_node({{"name", "Dial"}, {"mesh", add_dial(builder, 12)}, {"translation", {-1.3, 0, 0}}});
    const std::vector<Quat> halves{{0, 0, 0, 1}, {0, 0, -1, 0}, {0, 0, 0, -1}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    builder.add_channel(clip, builder.add_node({{"name", "Hand"}, {"mesh", arrow}}, dial), "rotation",
                        builder.add_times(even_times(halves.size(), 2)), builder.add_accessor(halves, "VEC4"));

    const std::size_t cage = builder.add_node(
        {{"name", "Cage"}, {"mesh", add_plain_mesh(builder, "Cage", cage_bars(), pale)}, {"translation", {1.3, 0, 0}}});
    // A quarter of a great circle from each chart's centre to the next.
    const std::vector<Vec4> centres{{0, 0, 0, 1},  {1, 0, 0, 0},  {0, 1, 0, 0},  {0, 0, 1, 0},
                                    {0, 0, 0, -1}, {-1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -1, 0}};
    constexpr std::size_t keys_per_arc = 20;
    std::vector<Quat> tumble;
    std::vector<Quat> undo;
    for (std::size_t key = 0; key <= centres.size() * keys_per_arc; ++key) {
        const std::size_t arc = key / keys_per_arc;
        const double along = static_cast<double>(key % keys_per_arc) / keys_per_arc;
        const Vec4 q =
            scalar::normalise(slerp(centres[arc % centres.size()], centres[(arc + 1) % centres.size()], along));
        tumble.push_back(narrow(q));
        undo.push_back(narrow(conjugate(q)));
    }
    const std::size_t times = builder.add_times(even_times(tumble.size(), 1.0 / keys_per_arc));
    builder.add_channel(clip, cage, "rotation", times, builder.add_accessor(tumble, "VEC4"));
    builder.add_channel(clip, builder.add_node({{"name", "Still"}, {"mesh", arrow}, {"scale", {0.7, 0.7, 0.7}}}, cage),
                        "rotation", times, builder.add_accessor(undo, "VEC4"));
    return builder;
}

Builder instancing() {
    constexpr int count = 240;
    std::vector<Float3> places;
    std::vector<Quat> turns;
    for (int i = 0; i < count; ++i) {
        // A golden spiral. Each spike also spins about its own axis, to reach every chart.
        const double polar = std::acos(1 - (2 * i + 1.0) / count);
        const double around = golden_angle_degrees * i;
        const Vec4 aim =
            scalar::multiply(turn_about({0, 1, 0}, around), turn_about({1, 0, 0}, polar * degrees_per_radian));
        turns.push_back(narrow(scalar::multiply(aim, turn_about({0, 1, 0}, 73 * i))));
        places.push_back(narrow3(Affine::from({}, aim, {1, 1, 1}) * Vec3{0, 0.97, 0}));
    }
    Builder builder;
    builder.use_extension(instancing_extension, true);
    Geometry ball;
    add_capsule(ball, {0, 0, 0}, 0, 1, 24);
    builder.add_node({{"name", "Ball"}, {"mesh", add_plain_mesh(builder, "Ball", ball, pale)}});
    Geometry spike;
    add_cone(spike, 0.07, 0.5);
    const Json attributes{{"TRANSLATION", builder.add_accessor(places, "VEC3")},
                          {"ROTATION", builder.add_accessor(turns, "VEC4")}};
    builder.add_node({{"name", "Spikes"},
                      {"mesh", add_plain_mesh(builder, "Spike", spike, orange)},
                      {"extensions", {{instancing_extension, {{"attributes", attributes}}}}}});
    return builder;
}

}  // namespace cubewarp::samples
