// The bound on poses, as engines play a file: between keys, with their own reading of weights, and with what they
// attach.
#include "decoder/math/box.hpp"
#include "encoder/measure/body.hpp"
#include "tests/support/poses.hpp"
#include "tests/support/program.hpp"

namespace cubewarp::test::engines {
namespace {

constexpr double millimetre = 0.001;

EncodeOptions within(double distance) {
    EncodeOptions options;
    options.pose_error_distance = distance;
    return options;
}

Document field_case(const std::string& name) {
    return read_document(cases_folder / "field" / (name + ".glb"));
}

// `edit` turns a file into what an engine makes of it.
template <class Edit>
double furthest_as_played(const std::string& name, Edit edit) {
    RoundTrip trip(field_case(name), within(millimetre));
    edit(trip.source.json);
    edit(trip.plain.json);
    const double furthest = furthest_point(trip.source, trip.plain, 600);
    const double reported = std::max(trip.report.error(Topic::pose).largest, trip.report.error(Topic::reach).largest);
    CHECK(reported >= 0.998 * furthest);
    return furthest;
}

TEST_CASE("the bound holds under dense sampling on random rigs, long chains included" * doctest::test_suite("long")) {
    Random random(120);
    for (int trial = 0; trial < 6; ++trial) {
        CAPTURE(trial);
        const bool chain = trial % 2 == 0;
        const double distance = random.between(0.001, 0.005);
        const RoundTrip trip(random_rig(random, chain ? 40 : 16, chain ? 1 : 3, 4, random.between(3, chain ? 25 : 100)),
                             within(distance));
        const double dense = furthest_point(trip.source, trip.plain, 900);
        CHECK(dense <= distance);
        CHECK(trip.report.error(Topic::pose).largest >= 0.997 * dense);
    }
    const RoundTrip tail(field_case("long_tail"), within(millimetre));
    CHECK(furthest_point(tail.source, tail.plain, 2000) <= millimetre);
}

// Without that, a budget learns of the joint only by posing, and then makes every other track finer too.
TEST_CASE("a joint that has only a small share of a vertex reaches that share of the way to it") {
    Builder builder = one_track(Random(121).motion(8, 10));
    samples::Geometry point;
    point.positions = {{8, 0, 0}};
    point.joints = {{0, 1, 0, 0}};
    point.weights = {{0.125F, 0.875F, 0, 0}};
    const std::size_t skin = builder.add("skins", {{"joints", {0, builder.add_node({{"name", "arm"}})}}});
    builder.add_node({{"mesh", builder.add_mesh("point", point, samples::paint({1, 1, 1}, 1))}, {"skin", skin}});
    const Document document = open(builder);
    const Scene scene(document);
    const std::vector<Body> bodies = moving_bodies(scene);
    REQUIRE(bodies.size() == 1);
    CHECK(bodies[0].bones()[0].extremes == std::vector<Vec3>{{1, 0, 0}});
    CHECK(bodies[0].bones()[1].extremes == std::vector<Vec3>{{8, 0, 0}});
}

TEST_CASE("the bound holds with skin weights as stored and as normalised") {
    for (const char* name : {"zero_weights", "weights_sum_below_one"}) {
        const RoundTrip trip(field_case(name), within(millimetre));
        for (const Weights reading : {Weights::as_stored, Weights::normalised}) {
            const double furthest = furthest_point(trip.source, trip.plain, 300, reading);
            CHECK(furthest <= millimetre);
            CHECK(trip.report.error(Topic::pose).largest >= 0.998 * furthest);
        }
    }
}

TEST_CASE("the bound holds for an additive clip on the rest pose") {
    const auto only_rotations = [](Json& root) {
        std::erase_if(root["animations"][0]["channels"].get_ref<Json::array_t&>(),
                      [](const Json& channel) { return channel["target"]["path"] != "rotation"; });
    };
    CHECK(furthest_as_played("additive_clip", only_rotations) <= millimetre);
}

TEST_CASE("the bound holds through pointers to weights") {
    const auto as_channel = [](Json& root) {
        for (Json& channel : root["animations"][0]["channels"]) {
            if (channel["target"]["path"] == "pointer") channel["target"] = {{"node", 0}, {"path", "weights"}};
        }
    };
    CHECK(furthest_as_played("pointer_to_one_weight", as_channel) <= millimetre);

    for (const char* pointer : {"/meshes/0/weights", "/meshes/0/weights/0"}) {
        Document source = field_case("pointer_to_one_weight");
        source.json["nodes"][0].erase("weights");
        for (Json& channel : source.json["animations"][0]["channels"]) {
            if (Json* aim = extension(channel["target"], "KHR_animation_pointer")) (*aim)["pointer"] = pointer;
        }
        RoundTrip trip(source, within(millimetre));
        as_channel(trip.source.json);
        as_channel(trip.plain.json);
        CHECK(furthest_point(trip.source, trip.plain, 600) <= millimetre);
    }
}

TEST_CASE("the bound holds for a level of detail under its main node's parent") {
    const auto as_children = [](Json& root) {
        for (Json& parent : root["nodes"]) {
            for (const std::size_t child : parent.value("children", Json::array())) {
                if (extension(root["nodes"][child], "MSFT_lod") == nullptr) continue;
                for (const Json& id : root["nodes"][child]["extensions"]["MSFT_lod"]["ids"])
                    parent["children"].push_back(id);
                root["nodes"][child].erase("extensions");
            }
        }
    };
    CHECK(furthest_as_played("lod_under_scaled_parent", as_children) <= millimetre);

    // A level that is its own main node's ancestor would close a loop.
    Builder looped = one_track({{0, 0, 0, 1}, {0, 1, 0, 0}});
    looped.add_node({{"extensions", {{"MSFT_lod", {{"ids", {0, 1, 7}}}}}}}, 0);
    CHECK(Scene(open(looped)).parents_first.size() == 2);
}

TEST_CASE("the bound holds for what hangs on a bare joint, as far out as --min-reach says") {
    const auto furthest_at = [](double reach, const EncodeOptions& options) {
        RoundTrip trip(field_case("clips_without_mesh"), options);
        Random random(121);
        for (const Json& joint : Json(trip.source.json["skins"][0]["joints"])) {
            for (int i = 0; i < 10; ++i) {
                const Json weapon{{"translation", random.offset(reach)}};
                for (Json* nodes : {&trip.source.json["nodes"], &trip.plain.json["nodes"]}) {
                    (*nodes)[joint.get<std::size_t>()]["children"].push_back(nodes->size());
                    nodes->push_back(weapon);
                }
            }
        }
        return furthest_point(trip.source, trip.plain, 120);
    };
    const Scene scene(field_case("clips_without_mesh"));
    Box skeleton;
    for (const std::size_t joint : scene.skins[0].joints) skeleton.add(scene.rest_world[joint].origin());

    EncodeOptions options = within(millimetre);
    CHECK(furthest_at(0.1 * skeleton.diagonal(), options) <= millimetre);
    CHECK(furthest_at(2, options) > millimetre);
    options.min_reach_distance = 2;
    CHECK(furthest_at(2, options) <= millimetre);
}

TEST_CASE("the value that a refusal names is accepted, and nothing much below it" * doctest::test_suite("long")) {
    const Scratch scratch;
    Random random(122);
    scratch.write("chain.glb", random_rig(random, 5, 1, 4, 30).glb());
    fs::copy_file(cases_folder / "field/far_instances.glb", scratch / "instances.glb");
    fs::copy_file(cases_folder / "field/additive_clip.glb", scratch / "skin.glb");
    const std::vector<std::array<std::string, 3>> cases{{"chain.glb", "--pose-error", ""},
                                                        {"chain.glb", "--pose-error", "%"},
                                                        {"chain.glb", "--rotation-error", ""},
                                                        {"instances.glb", "--pose-error", ""},
                                                        {"skin.glb --translation-error 1mm", "--pose-error", ""}};
    for (const auto& one : cases) {
        const auto encode = [&](double value) {
            std::ostringstream words;
            words << "encode " << one[0] << " out.glb " << one[1] << " " << value << one[2];
            return run(scratch, words.str());
        };
        const double best = number_after(encode(1e-9).errors, "the best reachable value is ");
        CHECK(encode(best).status == 0);
        CHECK(encode(0.6 * best).status == 1);
    }
    CHECK(run(scratch, "encode instances.glb out.glb --pose-error 1mm").status == 0);
}

TEST_CASE("a percentage gives the same keys to a model in metres and in centimetres") {
    Random random(123);
    Builder builder = random_rig(random, 6, 2, 8, 20);
    EncodeOptions options;
    options.pose_error_percent = 0.2;
    const RoundTrip metres(builder, options);
    builder.json()["nodes"][0]["scale"] = {128, 128, 128};
    const RoundTrip larger(builder, options);
    CHECK(values_at(metres.plain, first_track) == values_at(larger.plain, first_track));

    Box box;
    for (const Affine& world : Scene(metres.source).rest_world) box.add(world.origin());
    const double furthest = furthest_point(metres.source, metres.plain, 140);
    CHECK((furthest <= 0.002 * box.diagonal() && furthest > 0.0005 * box.diagonal()));
}

}  // namespace
}  // namespace cubewarp::test::engines
