// What the viewer draws, judged by its pixels.
#include "tests/support/pictures.hpp"
#include "viewer/window.hpp"
#ifdef CUBEWARP_HAS_DRACO
#include "tests/support/draco.hpp"
#endif
#ifdef CUBEWARP_HAS_BROADCAST
#include "tests/support/broadcast.hpp"
#include "viewer/live.hpp"
#endif

namespace cubewarp::test {

TEST_CASE("every encoded sample looks like its source") {
    const HeadlessContext context;
    for (const Json& entry : Json::parse(text_of(fs::path(CUBEWARP_SOURCE_DIR) / "samples/Models/model-index.json"))) {
        const std::string name = entry["name"];
        INFO(name);
        const Picture plain = picture_of(read_document(sample(name)));
        CHECK(coverage(plain) > 0.004);
        CHECK(psnr(plain, picture_of(read_document(sample(name, true)))) > 38);
    }
}

TEST_CASE("a change of clip fades from the last pose to the new clip") {
    const HeadlessContext context;
    Viewer viewer;
    viewer.open(sample("SkinnedWalk"));
    viewer.has_overlay = false;
    viewer.choose_clip(1);
    const Camera camera = viewer.camera;
    const auto picture_at = [&](std::size_t clip, double seconds) {
        viewer.choose_clip(clip);
        viewer.seconds = seconds;
        viewer.camera = camera;
        return take_picture(viewer, {200, 150});
    };
    const Picture halfway_without_fade = picture_at(1, 0.125);
    const Picture after = picture_at(1, 0.25);
    const Picture before = picture_at(0, 0.3);
    viewer.fade_to_clip(1);
    CHECK(psnr(take_picture(viewer, {200, 150}), before) > 50);
    viewer.advance(0.125);
    CHECK(psnr(take_picture(viewer, {200, 150}), halfway_without_fade) < 40);
    viewer.advance(0.125);
    CHECK(psnr(take_picture(viewer, {200, 150}), after) > 50);
}

TEST_CASE("a model plays another file's clips, and says which nodes it lacks") {
    const HeadlessContext context;
    const Scratch scratch;
    const auto save_changed = [&](const char* name, auto change) {
        Document document = read_document(sample("SkinnedWalk"));
        change(document.json);
        return scratch.write(name, plain_glb(std::move(document)));
    };
    const auto bare = save_changed("bare.glb", [](Json& json) { json.erase("animations"); });
    const auto renamed = save_changed("renamed.glb", [](Json& json) {
        json["nodes"][json["animations"][0]["channels"][0]["target"]["node"].get<std::size_t>()]["name"] = "tail";
    });

    Viewer viewer;
    viewer.has_overlay = false;
    const auto picture = [&] {
        viewer.choose_clip(1);
        viewer.seconds = 0.4;
        return take_picture(viewer, {200, 150});
    };
    viewer.open(sample("SkinnedWalk"));
    const Picture own = picture();
    viewer.open_with_clips(bare, sample("SkinnedWalk"));
    CHECK(viewer.subject->model.warnings.empty());
    CHECK(psnr(picture(), own) > 50);

    viewer.open_with_clips(bare, renamed);
    CHECK(viewer.subject->model.warnings ==
          std::vector<std::string>{"the clips move nodes that have no match in the model: \"tail\""});
    CHECK_THROWS_WITH(viewer.open_with_clips(renamed, bare), doctest::Contains("bare.glb: it has no clips"));
    CHECK(viewer.subject->model.name == "bare.glb");
}

TEST_CASE("a node that is not visible hides all below it, until a clip shows it") {
    const HeadlessContext context;
    Builder builder;
    const Json hiding = {{"KHR_node_visibility", {{"visible", false}}}};
    const std::size_t parent = builder.add_node({{"extensions", hiding}});
    builder.add_node({{"mesh", builder.add_mesh("", ball(), samples::paint({1, 0, 0}, 1))}}, parent);
    builder.json()["extensionsUsed"] = {"KHR_node_visibility", "KHR_animation_pointer"};
    CHECK(coverage(picture_of(open(builder))) == 0);

    const std::size_t clip = builder.add("animations", Json::object());
    const std::size_t shown = builder.add_accessor(std::vector<std::uint8_t>{0, 1, 0}, "SCALAR", Component::uint8);
    builder.add_channel(clip, parent, "pointer", builder.add_times({0, 1, 2}), shown, "STEP");
    builder.json()["animations"][clip]["channels"][0]["target"] = {
        {"path", "pointer"},
        {"extensions", {{"KHR_animation_pointer", {{"pointer", "/nodes/0/extensions/KHR_node_visibility/visible"}}}}}};
    CHECK(coverage(picture_of(open(builder), 0.9)) == 0);
    CHECK(coverage(picture_of(open(builder), 1.1)) > 0.05);
    CHECK(coverage(picture_of(open(builder), 2)) == 0);
    CHECK(Model("", open(builder)).warnings.empty());
}

TEST_CASE("what cannot be drawn or played gets a warning") {
    Builder builder = one_track({{0, 0, 0, 1}, {0, 1, 0, 0}});
    builder.add_node({{"mesh", builder.add_mesh("", ball(), samples::paint({1, 0, 0}, 1))}});
    Json& json = builder.json();
    json["extensionsUsed"] = {"KHR_gaussian_splatting", "KHR_materials_transmission", "KHR_xmp_json_ld",
                              "EXT_new_shape"};
    json["extensionsRequired"] = {"EXT_new_shape"};
    json["meshes"][0]["primitives"][0]["extensions"]["KHR_gaussian_splatting"] = Json::object();
    json["animations"][0]["channels"][0]["target"] = {
        {"path", "pointer"},
        {"extensions",
         {{"KHR_animation_pointer", {{"pointer", "/materials/0/pbrMetallicRoughness/baseColorFactor"}}}}}};
    const std::vector<std::string> warnings = Model("", open(builder)).warnings;
    CHECK(any_contains(warnings, "Gaussian splats cannot be drawn"));
    CHECK(any_contains(warnings, "drawn without \"EXT_new_shape\", \"KHR_materials_transmission\""));
    CHECK(any_contains(warnings, "not played (1 here)"));
    CHECK(!any_contains(warnings, "KHR_xmp_json_ld"));
}

TEST_CASE("the packed sample moves like its source") {
    const HeadlessContext context;
    const Document plain = read_document(sample("SkinnedWalk"));
    const Document packed =
        read_document(sample("SkinnedWalk").parent_path() / "../glTF-Cubewarp-Packed/SkinnedWalk.glb");
    for (const double seconds : {0.3, 0.8}) CHECK(psnr(picture_of(plain, seconds), picture_of(packed, seconds)) > 38);
    CHECK(psnr(picture_of(packed, 0.3), picture_of(packed, 0.8)) < 38);
}

TEST_CASE("a model that orbits, grows or pops in stays in the picture") {
    const HeadlessContext context;
    const std::vector<Quat> orbit{{0, 0, 0, 1}, narrow(samples::turn_about({0, 0, 1}, 170))};
    for (const float start : {0.0F, 1.0F, -1.0F}) {
        Builder builder = one_track(start < 0 ? orbit : std::vector<Quat>(2, {0, 0, 0, 1}));
        builder.add_node(
            {{"mesh", builder.add_mesh("", ball(), samples::paint({1, 0, 0}, 1))}, {"translation", {6, 0, 0}}}, 0);
        if (start >= 0) {
            builder.json()["nodes"][0]["scale"] = {start, start, start};
            const std::vector<Float3> scales{{start, start, start}, {50, 50, 50}};
            builder.add_channel(0, 0, "scale", 0, builder.add_accessor(scales, "VEC3"));
        }
        const Picture picture = picture_of(open(builder), 0.9);
        CHECK(coverage(picture) > 0.004);
        CHECK(psnr(picture, picture_of(RoundTrip(builder).coded, 0.9)) > 38);
    }
}

TEST_CASE("skin weights are normalised, and a vertex without any follows its first joint") {
    const HeadlessContext context;
    const auto weighted = [](float factor) {
        Builder builder = one_track({{0, 0, 0, 1}, narrow(samples::turn_about({0, 0, 1}, 90))});
        const std::size_t hand = builder.add_node({{"translation", {3, 0, 0}}}, 0);
        const std::size_t count = ball().positions.size();
        Json primitive = builder.make_primitive(ball());
        const std::vector<std::array<std::uint8_t, 4>> joints(count, {1, 0, 0, 0});
        primitive["attributes"]["JOINTS_0"] =
            builder.add("accessors", {{"bufferView", builder.add_view(bytes_of(joints))},
                                      {"componentType", Component::uint8},
                                      {"count", count},
                                      {"type", "VEC4"}});
        primitive["attributes"]["WEIGHTS_0"] =
            builder.add_accessor(std::vector<Quat>(count, {factor, 0, 0, 0}), "VEC4");
        builder.add_node(
            {{"mesh", add_mesh(builder, primitive)}, {"skin", builder.add("skins", {{"joints", {0, hand}}})}});
        return picture_of(open(builder));
    };
    const Picture whole = weighted(1);
    CHECK(coverage(whole) > 0.004);
    for (const float factor : {0.0F, 0.5F, 2.0F}) CHECK(weighted(factor).pixels == whole.pixels);
}

#ifdef CUBEWARP_HAS_DRACO
TEST_CASE("a Draco mesh looks like its source") {
    const HeadlessContext context;
    const Scratch scratch;
    std::vector<Picture> pictures;
    for (const bool is_compressed : {false, true}) {
        Builder builder;
        const Json primitive = is_compressed ? draco_primitive(builder, ball()) : builder.make_primitive(ball());
        builder.add_node({{"mesh", add_mesh(builder, primitive)}});
        Viewer viewer;
        viewer.has_overlay = false;
        viewer.open(scratch.write("ball.glb", builder.glb()));
        CHECK(viewer.subject->model.warnings.empty());
        pictures.push_back(take_picture(viewer, {200, 150}));
    }
    CHECK(coverage(pictures[1]) > 0.1);
    CHECK(psnr(pictures[0], pictures[1]) > 45);
}
#endif

TEST_CASE("wider frames shade more like the source, in either layout, and take 2, 3 or 4 bytes on the GPU") {
    const HeadlessContext context;
    const Document source = read_document(sample("MirroredNormalMap"));
    const std::size_t vertices = Accessor(source, index_at(source, first_attributes + "NORMAL")).count;
    CHECK(Subject("", source).renderer.frame_bytes() == 28 * vertices);
    double previous = 0;
    for (const unsigned bits : {16, 24, 32}) {
        EncodeOptions options;
        options.frame_bits = bits;
        const RoundTrip packed(source, options);
        options.layout = Layout::stream;
        const Picture picture = picture_of(packed.coded);
        CHECK(picture.pixels == picture_of(RoundTrip(source, options).coded).pixels);
        CHECK(psnr(picture, picture_of(packed.plain)) > 70);
        CHECK(Subject("", packed.coded).renderer.frame_bytes() == bits / 8 * vertices);
        const double likeness = psnr(picture, picture_of(source));
        CHECK(likeness > std::exchange(previous, likeness));
    }
    CHECK(previous > 45);
}

TEST_CASE("mirrored and unmirrored halves shade alike") {
    const HeadlessContext context;
    Document coded = read_document(sample("MirroredNormalMap", true));
    const Picture with_frames = picture_of(coded);
    CHECK(psnr(with_frames, picture_of(coded, 0, Look::handedness)) < 25);

    // Without tangents the shader works its frames out from the UVs, and knows nothing of handedness.
    Document derived = read_document(sample("MirroredNormalMap"));
    derived.json["meshes"][0]["primitives"][0]["attributes"].erase("TANGENT");
    CHECK(psnr(with_frames, picture_of(derived)) > 42);

    Document wrong = read_document(sample("MirroredNormalMap"));
    std::vector<Quat> tangents = values_at(wrong, first_attributes + "TANGENT");
    for (Quat& tangent : tangents) tangent[3] = 1;
    wrong.views[Accessor(wrong, index_at(wrong, first_attributes + "TANGENT")).dense.view].data =
        Bytes(bytes_of(tangents), nullptr);
    CHECK(psnr(with_frames, picture_of(wrong)) < 35);
}

TEST_CASE("morph targets, skins and bare skeletons move with time") {
    const HeadlessContext context;
    Builder morphing;
    Json primitive = morphing.make_primitive(ball());
    std::vector<Float3> shrink = ball().positions;
    for (Float3& delta : shrink) delta = {-delta[0] / 2, -delta[1] / 2, -delta[2] / 2};
    primitive["targets"] = Json::array({{{"POSITION", morphing.add_positions(shrink)}}});
    morphing.add_channel(morphing.add("animations", Json::object()),
                         morphing.add_node({{"mesh", add_mesh(morphing, primitive)}}), "weights",
                         morphing.add_times({0, 1}), morphing.add_accessor(std::vector<float>{0, 1}, "SCALAR"));
    CHECK(coverage(picture_of(open(morphing), 1)) / coverage(picture_of(open(morphing), 0)) ==
          doctest::Approx(0.25).epsilon(0.03));

    Document walker = open(samples::skinned_walk());
    CHECK(psnr(picture_of(walker, 0.3), picture_of(walker, 0.9)) < 30);
    walker.json["nodes"].back().erase("mesh");
    CHECK(coverage(picture_of(walker)) > 0.004);
    CHECK(psnr(picture_of(walker, 0.3), picture_of(walker, 0.9)) < 35);
}

TEST_CASE("a crowd's characters are at different times, and a mirrored clip changes sides") {
    const HeadlessContext context;
    Viewer viewer;
    viewer.has_overlay = false;
    viewer.crowd = 4;
    viewer.open(sample("SkinnedWalk", true));
    take_picture(viewer, {200, 150});
    CHECK(viewer.subject->players.size() == 4);

    // From the front, a picture of handedness is lit alike on both sides.
    viewer.crowd = 1;
    viewer.choose_clip(1);
    viewer.look = Look::handedness;
    viewer.camera.yaw_degrees = 0;
    const Picture waving = take_picture(viewer, {200, 150});
    viewer.mirrored = true;
    Picture flipped = take_picture(viewer, {200, 150});
    CHECK(psnr(waving, flipped) < 30);
    for (std::size_t i = 0; i < flipped.pixels.size(); ++i) {
        const std::size_t column = i / 3 % 200;
        if (column < 100) std::swap(flipped.pixels[i], flipped.pixels[i + 3 * (199 - 2 * column)]);
    }
    CHECK(psnr(waving, flipped) > 37);
}

#ifdef CUBEWARP_HAS_BROADCAST
TEST_CASE("a broadcast shows as the file does, and holds its pose when the server goes") {
    const HeadlessContext context;
    const Document document = read_document(sample("SkinnedWalk", true));
    auto station = std::make_unique<Station>(broadcast::make_clip_streams(document, "", 1, 0.2));
    Picture picture;
    Camera camera;
    double seconds = 0;
    {
        Viewer viewer;
        viewer.has_overlay = false;
        Live live(viewer, station->address, "Wave");
        live.wait_for_picture();
        picture = take_picture(viewer, {200, 150});
        camera = viewer.camera;
        seconds = viewer.seconds;
        station.reset();
        for (const double end = broadcast::steady_seconds() + 30;
             viewer.failure.empty() && broadcast::steady_seconds() < end;)
            viewer.advance(0);
        CHECK(contains(viewer.failure, "the server closed the connection"));
        CHECK(coverage(take_picture(viewer, {200, 150})) > 0.02);
    }
    Viewer viewer;
    viewer.has_overlay = false;
    viewer.show(std::make_unique<Subject>("", document));
    viewer.choose_clip(1);
    viewer.seconds = seconds;
    viewer.camera = camera;
    CHECK(psnr(picture, take_picture(viewer, {200, 150})) > 50);
}
#endif

TEST_CASE("the program says what is missing, and still shows a model whose texture is damaged") {
    const Scratch scratch;
    const std::string view = "'" CUBEWARP_PROGRAM "-view'";
    Builder builder = samples::skinned_walk();
    const std::size_t image =
        builder.add("images", {{"bufferView", builder.add_view(Random(1).bytes(64))}, {"mimeType", "image/webp"}});
    builder.json()["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = {
        {"index", builder.add("textures", {{"source", image}})}};
    scratch.write("damaged.glb", builder.glb());
    scratch.write("whole.glb", samples::skinned_walk().glb());
    const Ran damaged = run(scratch, "damaged.glb --clip Wave --size 200x100 --screenshot a.png", view);
    CHECK(damaged.status == 0);
    CHECK(contains(damaged.errors, "/images/0: cannot be decoded"));
    run(scratch, "whole.glb --clip 1 --size 200x100 --screenshot b.png", view);
    CHECK(text_of(scratch / "a.png") == text_of(scratch / "b.png"));

    const auto refused = [&](const std::string& environment, const std::string& arguments, const char* words) {
        const Ran ran = run(scratch, "whole.glb " + arguments, environment + " " + view);
        INFO(ran.errors);
        CHECK(ran.status == 1);
        CHECK(contains(ran.errors, words));
    };
    refused("env -u DISPLAY -u WAYLAND_DISPLAY", "", "no display");
    refused("__EGL_VENDOR_LIBRARY_DIRS=.", "--screenshot c.png", "no EGL driver");
    refused("", "--screenshot c.png --clip Run", R"(no clip "Run"; the model has "Walk", "Wave")");
    refused("", "--screenshot nowhere/c.png", "cannot be written");
    CHECK(run(scratch, "whole.glb --screenshot whole.glb", view).status == 2);
}

}  // namespace cubewarp::test
