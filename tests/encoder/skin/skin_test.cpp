// fit-skin, judged by playing the source and the decoded result side by side, at many moments between the frames.
#include "decoder/scene/poser.hpp"
#include "encoder/skin/fit_skin.hpp"
#include "samples/generator/cloth.hpp"
#include "tests/support/program.hpp"

namespace cubewarp::test::skins {
namespace {

using samples::waving_cloth;
using skin::SkinOptions;

struct Fitted {
    Document source, plain;
    std::vector<std::uint8_t> file;
    Report report;

    Fitted(const Builder& builder, const SkinOptions& options) : source(open(builder)) {
        Document coded = source;
        report = skin::fit_skins(coded, options);
        file = make_glb(coded, assemble(coded).binary).flatten();
        plain = read_document(Bytes(decode_to_glb(file)));
    }

    double figure(const char* key) const { return report.to_json().at("flipbooks").at(0).at(key); }
};

SkinOptions within(std::string_view tolerance, std::size_t max_joints = 256) {
    return {parse_tolerance(tolerance), max_joints};
}

// Straight from glTF's formulas, and apart from the encoder's own measuring.
std::vector<Vec3> vertices_of(const Scene& scene, const Poser& poser, std::size_t node) {
    std::vector<Vec3> points;
    for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
        for (std::size_t v = 0; v < scene.accessors[primitive.position].count; ++v) {
            Vec3 local = to_vec3(scene.accessors[primitive.position].element<3>(v));
            for (std::size_t t = 0; t < poser.weights(node).size(); ++t) {
                if (const double weight = poser.weights(node)[t]; weight != 0)
                    add_scaled(local, to_vec3(scene.accessors[primitive.target_positions[t]].element<3>(v)), weight);
            }
            points.push_back(primitive.joints.empty() ? poser.world(node) * local : Vec3{});
            if (primitive.joints.empty()) continue;
            const Skin& skin = scene.skins[scene.nodes[node].skin];
            const Quat joints = scene.accessors[primitive.joints[0]].element<4>(v);
            const Quat weights = scene.accessors[primitive.weights[0]].element<4>(v);
            for (std::size_t k = 0; k < 4; ++k) {
                const auto j = static_cast<std::size_t>(joints[k]);
                add_scaled(points.back(), poser.world(skin.joints[j]) * (skin.inverse_binds[j] * local), weights[k]);
            }
        }
    }
    return points;
}

// fit-skin adds it after the joints.
std::size_t skinned_child(const Scene& scene, std::size_t parent) {
    const auto found =
        std::ranges::find_if(scene.nodes, [&](const Node& node) { return node.parent == parent && node.skin != none; });
    REQUIRE(found != scene.nodes.end());
    return static_cast<std::size_t>(found - scene.nodes.begin());
}

// Over every node with a mesh, in every clip and at rest.
double furthest(const Fitted& fitted) {
    const Scene before(fitted.source);
    const Scene after(fitted.plain);
    const Clip still;
    double largest = 0;
    for (std::size_t clip = 0; clip <= before.clips.size(); ++clip) {
        const bool plays = clip < before.clips.size();
        Poser a(before, plays ? before.clips[clip] : still);
        Poser b(after, plays ? after.clips[clip] : still);
        for (int step = 0; step <= (plays ? 61 : 0); ++step) {
            for (Poser* poser : {&a, &b}) poser->pose(plays ? before.duration(before.clips[clip]) * step / 61 : 0);
            for (std::size_t node = 0; node < before.nodes.size(); ++node) {
                if (before.nodes[node].mesh == none) continue;
                const std::vector<Vec3> from = vertices_of(before, a, node);
                const std::vector<Vec3> to = vertices_of(after, b, skinned_child(after, node));
                for (std::size_t v = 0; v < from.size(); ++v)
                    largest = std::max(largest, length(minus(from[v], to[v])));
            }
        }
    }
    return largest;
}

// A channel whose keys show these targets, a second apart.
void show(Builder& builder, std::size_t clip, std::size_t node, std::size_t targets,
          const std::vector<std::size_t>& order, std::string_view interpolation = "LINEAR") {
    std::vector<float> weights(order.size() * targets);
    for (std::size_t key = 0; key < order.size(); ++key) weights[key * targets + order[key]] = 1;
    const std::size_t times = builder.add_times(samples::even_times(order.size(), 1));
    builder.add_channel(clip, node, "weights", times, builder.add_accessor(weights, "SCALAR"), interpolation);
}

// Six frames of a primitive for each geometry. `move(position, frame)` is where a vertex goes.
template <class Move>
Builder baked(const std::vector<Geometry>& parts, Move move) {
    Builder builder;
    Json primitives = Json::array();
    for (const Geometry& part : parts) {
        Json primitive = builder.make_primitive(part);
        for (int frame = 0; frame < 6; ++frame) {
            std::vector<Float3> deltas;
            deltas.reserve(part.positions.size());
            for (const Float3& p : part.positions)
                deltas.push_back(samples::narrow3(minus(move(to_vec3(p), frame), to_vec3(p))));
            primitive["targets"].push_back({{"POSITION", builder.add_positions(deltas)}});
        }
        primitives.push_back(primitive);
    }
    const std::size_t node = builder.add_node({{"mesh", builder.add("meshes", {{"primitives", primitives}})}});
    show(builder, builder.add("animations", Json::object()), node, 6, {0, 1, 2, 3, 4, 5});
    return builder;
}

Vec3 spun(const Vec3& p, double degrees) {
    return Affine::from({}, samples::turn_about({1, 2, 3}, degrees), {1, 1, 1}) * p;
}

TEST_CASE("fit-skin replaces a cloth's targets by a skin, and nothing else") {
    Builder builder = waving_cloth(8, 5, 12, true);
    const std::size_t last = builder.add_accessor(std::vector<float>{1, 2, 3}, "SCALAR");
    SkinOptions options = within("1%");
    options.threads = 1;
    const Fitted fitted(builder, options);

    const double largest = furthest(fitted);
    CHECK(fitted.figure("diagonal") == doctest::Approx(1.85).epsilon(0.03));
    CHECK(largest <= 0.01 * fitted.figure("diagonal"));
    CHECK(largest == doctest::Approx(fitted.figure("largest_distance")).scale(0).epsilon(0.1));
    CHECK((fitted.figure("kg_percent") > 0 && fitted.figure("mean_normal_degrees") > 0 &&
           fitted.figure("mean_normal_degrees") < 10));
    CHECK(fitted.figure("joints") < fitted.figure("vertices") / 3);

    const Json& json = fitted.plain.json;
    CHECK_FALSE(json["meshes"][0]["primitives"][0].contains("targets"));
    CHECK_FALSE(json.contains("extensionsUsed"));
    CHECK(json["nodes"].size() == 2 + fitted.figure("joints"));
    CHECK(json["materials"] == fitted.source.json["materials"]);
    // The first four are the positions, normals, UVs and indices.
    for (const std::size_t index : std::vector<std::size_t>{0, 1, 2, 3, last})
        CHECK(elements_of(fitted.source, index) == elements_of(fitted.plain, index));
    CHECK(read_document(Bytes(fitted.file)).stored_bytes() == fitted.source.stored_bytes() -
                                                                  fitted.figure("bytes_before") +
                                                                  fitted.figure("bytes_after") - 12 * sizeof(float));

    options.threads = 3;
    CHECK(Fitted(builder, options).file == fitted.file);
}

TEST_CASE("fit-skin scales a joint only where rigid is not enough") {
    const Fitted rigid(baked({ball(8)}, [](const Vec3& p, int frame) { return spun(p, 5 * frame); }), within("0.01"));
    CHECK(rigid.figure("joints") == 1);
    CHECK(rigid.figure("scaling_joints") == 0);
    CHECK(rigid.figure("weights_per_vertex") == 1);
    CHECK(furthest(rigid) <= 0.01);

    const auto stretch = [](const Vec3& p, int frame) {
        const Vec3 v = spun(p, 40);
        return spun({v[0] * (1 + 0.007 * frame), v[1], v[2]}, -40);
    };
    const Fitted stretched(baked({ball(8)}, stretch), within("0.01"));
    CHECK(stretched.figure("joints") == 1);
    CHECK(stretched.figure("scaling_joints") == 1);
    CHECK(furthest(stretched) <= 0.01);
}

TEST_CASE("fit-skin keeps to the straight line between frames that are far apart") {
    Geometry box;
    samples::add_box(box, {0, 0, 0}, {1, 1, 1});
    for (const double degrees : {35, 180}) {
        CHECK(furthest({baked({box}, [&](const Vec3& p, int frame) { return spun(p, degrees * frame); }),
                        within("0.01")}) <= 0.01);
    }
}

TEST_CASE("fit-skin gives each point a joint if they share no motion") {
    Geometry box;
    samples::add_box(box, {0, 0, 0}, {1, 1, 1});
    const auto scatter = [](const Vec3& p, int frame) { return spun(p, frame * (100 * p[0] + 37 * p[1] + 11 * p[2])); };
    const Fitted fitted(baked({box}, scatter), within("0.001", 8));
    CHECK(fitted.figure("joints") == 8);
    CHECK(furthest(fitted) <= 0.001);
}

TEST_CASE("fit-skin keeps seams closed, also between primitives") {
    Geometry dots = ball(6);
    dots.indices.clear();
    const auto twist = [](const Vec3& p, int frame) { return spun(p, 8 * frame * p[1]); };
    const Fitted fitted(baked({ball(6), dots}, twist), within("2cm"));
    CHECK(furthest(fitted) <= 0.02);
    const Scene scene(fitted.plain);
    Poser poser(scene, scene.clips[0]);
    poser.pose(4.3);
    const std::vector<Vec3> points = vertices_of(scene, poser, skinned_child(scene, 0));
    const std::size_t half = points.size() / 2;
    for (std::size_t v = 0; v < half; ++v) CHECK(points[v] == points[half + v]);
    for (std::size_t v = 0; v < half; v += 7) CHECK(length(minus(points[v], points[v + 6])) < 1e-6);
}

TEST_CASE("fit-skin follows several nodes and clips, default weights, and a parent that grows") {
    Builder builder = waving_cloth(4, 3, 5, false);
    const std::size_t parent = builder.add_node({{"translation", {3, 0, 0}}, {"scale", {1, 2, 1}}});
    const std::size_t child = builder.add_node({{"mesh", 0}, {"weights", {0, 0, 0, 1, 0}}}, parent);
    const std::size_t clip = builder.add("animations", Json::object());
    show(builder, clip, child, 5, {4, 0, 2, 1}, "STEP");
    builder.add_channel(clip, parent, "scale", builder.add_times({0, 3}),
                        builder.add_accessor(std::vector<Float3>{{1, 1, 1}, {4, 4, 4}}, "VEC3"));
    builder.json()["animations"][0]["channels"].push_back(
        {{"sampler", 0}, {"target", {{"node", child}, {"path", "weights"}}}});
    const Fitted fitted(builder, within("20mm"));
    CHECK(furthest(fitted) <= 0.02);
    CHECK(fitted.plain.json["skins"].size() == 2);
    CHECK(fitted.plain.json["animations"][clip]["channels"][1] == builder.json()["animations"][clip]["channels"][1]);
}

TEST_CASE("fit-skin reads sparse weights") {
    Builder builder = waving_cloth(3, 2, 4, false);
    const std::vector<std::uint8_t> indices{0, 5, 10, 15};
    const std::vector<float> ones(4, 1);
    const Json sparse{{"count", 4},
                      {"indices", {{"bufferView", builder.add_view(indices)}, {"componentType", Component::uint8}}},
                      {"values", {{"bufferView", builder.add_view(bytes_of(ones))}}}};
    builder.json()["accessors"].back().erase("bufferView");
    builder.json()["accessors"].back()["sparse"] = sparse;
    const Fitted fitted(builder, within("0.01"));
    CHECK(fitted.report.to_json()["flipbooks"].size() == 1);
    CHECK(furthest(fitted) <= 0.01);
}

TEST_CASE("fit-skin leaves alone what is not a flipbook, and says why") {
    const auto reason_for = [](const Builder& builder) {
        const Fitted fitted(builder, within("1%"));
        CHECK(fitted.plain.json == fitted.source.json);
        return fitted.report.left_alone.at(0).reason;
    };
    const auto weighted = [](const std::vector<float>& weights) {
        Builder builder = waving_cloth(1, 1, 3, false);
        const std::size_t output = builder.add_accessor(weights, "SCALAR");
        builder.json()["animations"][0]["samplers"][0]["output"] = output;
        return builder;
    };
    CHECK(contains(reason_for(weighted({1, 1, 0, 0, 1, 0, 0, 0, 1})), "mixes its targets"));
    CHECK(contains(reason_for(weighted({0.5, 0, 0, 0, 0.3F, 0, 0, 0, 1})), "eases its targets"));
    CHECK(contains(reason_for(weighted({0, 0, 0, 0, 1, 0, 0, 0, 0})), "only 1 of its 3"));
    CHECK(contains(reason_for(weighted({1, 0, 0})), "a weight for each target"));

    Builder builder = waving_cloth(1, 1, 3, false);
    builder.json()["meshes"][0]["primitives"][0]["targets"][1]["TEXCOORD_0"] = 1;
    CHECK(contains(reason_for(builder), "TEXCOORD_0"));
    builder.json().erase("animations");
    CHECK(contains(reason_for(builder), "no clip"));
}

TEST_CASE("fit-skin's refusal names a tolerance that it then meets") {
    const Builder builder = waving_cloth(5, 3, 8, false);
    for (const std::string_view asked : {"0.1%", "1e-12"}) {
        const std::string refusal = refusal_of([&] { Fitted(builder, within(asked, 2)); });
        const std::string words = "can meet --vertex-error ";
        REQUIRE(contains(refusal, words));
        const std::size_t start = refusal.find(words) + words.size();
        const Fitted fitted(builder, within(refusal.substr(start, refusal.find(". ", start) - start), 2));
        CHECK(fitted.figure("joints") <= 2);
        CHECK(furthest(fitted) <= fitted.figure("tolerance"));
    }
    CHECK(contains(refusal_of([] {
                       const auto broken = [](const Vec3& p, int) { return p[1] < -0.9 ? Vec3{NAN, 0, 0} : p; };
                       Fitted(baked({ball(4)}, broken), within("1%"));
                   }),
                   "not finite"));
}

TEST_CASE("fit-skin accepts every tolerance above one that it accepts" * doctest::test_suite("long")) {
    // A cloth that falls over a ball in folds. With so few joints, a fit's error is a matter of luck.
    const auto drape = [](const Vec3& p, int frame) {
        const double overhang = std::max(0.0, std::hypot(p[0], p[2]) - 0.3);
        const double fall = 0.2 * frame * overhang;
        const double folds = 1 - fall * (0.7 + 0.4 * std::sin(5 * std::atan2(p[2], p[0])));
        return Vec3{p[0] * folds, -fall, p[2] * folds};
    };
    constexpr int side = 7;
    Geometry cloth;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            cloth.positions.push_back(samples::narrow3({2.0 * column / (side - 1) - 1, 0, 2.0 * row / (side - 1) - 1}));
            if (row == 0 || column == 0) continue;
            const int at = row * side + column;
            for (const int corner : {at, at - side, at - 1, at - 1, at - side, at - side - 1})
                cloth.indices.push_back(corner);
        }
    }
    const Builder builder = baked({cloth}, drape);
    std::string verdicts;
    for (int step = 0; step < 12; ++step) {
        const double percent = 4 * std::pow(1.2, step);
        const std::string refusal = refusal_of([&] { Fitted(builder, {{percent, true}, 4}); });
        verdicts += refusal == "accepted" ? 'a' : 'r';
        CHECK((refusal == "accepted" || contains(refusal, "wavelets")));
    }
    INFO(verdicts);
    CHECK((verdicts.front() == 'r' && verdicts.back() == 'a'));
    CHECK_FALSE(contains(verdicts, "ar"));
}

TEST_CASE("fit-skin bounds normals if it is asked to, and otherwise says how to") {
    const Builder builder = waving_cloth(6, 4, 8, true);
    SkinOptions options = within("2%");
    const Fitted unbound(builder, options);
    CHECK(unbound.figure("largest_normal_degrees") > 8);
    CHECK(any_contains(unbound.report.notes, "--normal-error"));

    options.normal_error_degrees = 8;
    const Fitted bound(builder, options);
    CHECK(bound.figure("largest_normal_degrees") <= 8);
    CHECK(furthest(bound) <= bound.figure("tolerance"));

    options = within("20%", 2);
    options.normal_error_degrees = 1;
    CHECK(contains(refusal_of([&] { Fitted(builder, options); }), "raise --normal-error"));
}

TEST_CASE("fit-skin replaces flipbooks that share their targets and a sampler") {
    Builder builder = waving_cloth(3, 2, 4, false);
    const std::size_t mesh = builder.add("meshes", Json(builder.json()["meshes"][0]));
    const std::size_t node = builder.add_node({{"mesh", mesh}, {"translation", {0, 2, 0}}});
    builder.json()["animations"][0]["channels"].push_back(
        {{"sampler", 0}, {"target", {{"node", node}, {"path", "weights"}}}});
    const Fitted fitted(builder, within("0.01"));
    CHECK(fitted.plain.json["skins"].size() == 2);
    CHECK(furthest(fitted) <= 0.01);
}

TEST_CASE("the fit-skin command") {
    const Scratch scratch;
    scratch.write("in.glb", waving_cloth(5, 3, 8, false).glb());
    for (const std::string flags : {"", "--vertex-error 0", "--vertex-error 1km", "--vertex-error 1% --max-joints 0"})
        CHECK(run(scratch, "fit-skin in.glb out.glb " + flags).status == 2);
    CHECK(run(scratch, "fit-skin in.glb out.glb --vertex-error 1mm --max-joints 1").status == 1);
    CHECK(scratch.entries() == 1);

    const Ran ran = run(scratch, "fit-skin in.glb out.glb --vertex-error 1% --meshopt --report report.json");
    REQUIRE(ran.status == 0);
    const Json report = Json::parse(text_of(scratch / "report.json"))["flipbooks"][0];
    CHECK(report["bits_per_vertex_per_frame"] == 8 * report["bytes_after"].get<double>() / (24 * 8));
    CHECK(number_after(ran.out, "KG error") == doctest::Approx(report["kg_percent"].get<double>()).epsilon(0.01));
    CHECK(run(scratch, "validate out.glb").status == 0);
    CHECK(run(scratch, "compare in.glb out.glb --vertex-error 1%").status == 0);
    CHECK(contains(run(scratch, "compare in.glb out.glb --vertex-error 0.01%").errors, "flipbook vertices stray"));
}

}  // namespace
}  // namespace cubewarp::test::skins
