// The viewer with a source beside its result: what it pairs, what it measures, and how it lays them out.
#include "tests/support/pictures.hpp"
#include "viewer/window.hpp"

namespace cubewarp::test {

TEST_CASE("a comparison's overlay covers none of its panes, however long its text") {
    const HeadlessContext context;
    const Scratch scratch;
    Builder builder;
    builder.add_node({{"mesh", builder.add_mesh("", ball(), samples::paint({1, 0, 0}, 1))}});
    Viewer viewer;
    viewer.open(scratch.write(std::string(200, 'n') + ".glb", RoundTrip(builder).file));
    viewer.compare_with(scratch.write("source.glb", builder.glb()));
    viewer.look = Look::handedness;
    // From so near, the ball fills each pane. So the blue rows of the first are that pane, and must be blue throughout.
    viewer.camera.zoom = 20;
    constexpr std::size_t width = 900;
    const Picture picture = take_picture(viewer, {width, 500});
    std::size_t whole_rows = 0;
    for (std::size_t row = 0; row < 500; ++row) {
        std::size_t blue = 0;
        for (std::size_t at = 3 * width * row; at < 3 * width * row + width; at += 3)
            blue += picture.pixels[at + 2] > picture.pixels[at] + 60 ? 1 : 0;
        // The controls at the bottom are blue too, but reach neither edge.
        const bool is_in_pane = picture.pixels[3 * width * row + 2] > picture.pixels[3 * width * row] + 60;
        if (is_in_pane) CHECK(blue == width / 3);
        whole_rows += is_in_pane ? 1 : 0;
    }
    CHECK(whole_rows > 100);
}

TEST_CASE("a comparison follows a flipbook to its fitted skin") {
    const HeadlessContext context;
    Viewer viewer;
    viewer.open(sample("WavingCloth").parent_path() / "../glTF-Cubewarp-Skin/WavingCloth.glb");
    viewer.compare_with(sample("WavingCloth"));
    take_picture(viewer, {200, 150});
    CHECK((viewer.positions.compared == 1 && viewer.positions.unmatched == 0));
    CHECK((viewer.positions.largest > 0 && viewer.positions.largest < 0.02));
}

TEST_CASE("a comparison pairs the vertices of a packed file") {
    const HeadlessContext context;
    const Scratch scratch;
    const Json report = Json::parse(pack_file(sample("SkinnedWalk"), scratch / "packed.glb", {}));
    Viewer viewer;
    viewer.open(scratch / "packed.glb");
    viewer.compare_with(sample("SkinnedWalk"));
    take_picture(viewer, {200, 150});
    CHECK(viewer.positions.unmatched == 0);
    CHECK(viewer.positions.largest > 0);
    CHECK(viewer.positions.largest <= report["pose"]["largest_distance"].get<double>());
    CHECK(viewer.frames.largest == doctest::Approx(std::max(report["mesh_normals"]["largest_degrees"].get<double>(),
                                                            report["mesh_tangents"]["largest_degrees"].get<double>())));
}

TEST_CASE("a comparison with another model gives no error of zero") {
    const HeadlessContext context;
    Viewer viewer;
    viewer.open(sample("SkinnedWalk"));
    viewer.compare_with(sample("MirroredNormalMap"));
    take_picture(viewer, {200, 150});
    CHECK(contains(viewer.frames.summary("°"), "do not match"));
    CHECK(contains(viewer.positions.summary(""), "do not match"));
}

TEST_CASE("a comparison measures what the encoder reports, and a bad drop loses nothing") {
    const HeadlessContext context;
    const Scratch scratch;
    EncodeOptions options;
    options.rotation_error_degrees = 1;
    const Json report = Json::parse(encode_file(sample("SkinnedWalk"), scratch / "coded.glb", options));
    Viewer viewer;
    drop_file(viewer, scratch / "coded.glb");
    viewer.compare_with(sample("SkinnedWalk"));
    viewer.choose_clip(report["pose"]["worst"]["clip"]);
    viewer.seconds = report["pose"]["worst"]["seconds"];
    take_picture(viewer, {300, 200});
    CHECK(viewer.frames.largest == doctest::Approx(report["frames"]["largest_degrees"].get<double>()));
    CHECK(viewer.positions.largest / report["pose"]["largest_distance"].get<double>() ==
          doctest::Approx(1).epsilon(0.01));

    drop_file(viewer, cases_folder / "broken/truncated.glb");
    CHECK(contains(viewer.failure, "truncated.glb"));
    CHECK(viewer.subject->model.name == "coded.glb");
}

}  // namespace cubewarp::test
