// cubewarp-view: reads the command line, sets up a Viewer, and draws it in a window or into a PNG.
#include <iostream>

#include <CLI/CLI.hpp>

#include "decoder/gltf/printable.hpp"
#include "decoder/gltf/read.hpp"
#include "decoder/scene/clip_names.hpp"
#include "viewer/offscreen.hpp"
#include "viewer/window.hpp"
#ifdef CUBEWARP_HAS_BROADCAST
#include "viewer/live.hpp"
#endif

namespace cubewarp::viewer {
namespace {

struct Arguments {
    std::filesystem::path file, clips, source, screenshot;
    ReadOptions read;
    std::string server, clip, look = "shaded", heat;
    double seconds = -1;  // Negative unless --time is given.
    std::array<int, 2> size{1200, 750};
    std::array<float, 2> orbit{Camera().yaw_degrees, Camera().pitch_degrees};
    float zoom = 1;
    std::size_t crowd = 1;
    bool overlay = false, mirror = false;
};

void declare(CLI::App& app, Arguments& arguments) {
    app.set_version_flag("--version", "cubewarp-view " CUBEWARP_VERSION);
    auto* file = app.add_option("file", arguments.file, "A plain or encoded .glb, .gltf, .vrm or .vrma")->type_name("");
    app.add_option("--clip", arguments.clip, "The clip to play, by name or index [the first]")->type_name("NAME");
    app.add_option("--time", arguments.seconds, "Start paused at this time")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.0, 1e9).description(""));
    auto* compare =
        app.add_option("--compare", arguments.source, "Show this source beside it, with a heat map of the error");
    compare->type_name("SOURCE")->needs(file);
    app.add_option("--clips", arguments.clips, "Play this file's clips on the model, matching nodes by name")
        ->type_name("FILE")
        ->needs(file)
        ->excludes(compare);
    app.add_option("--heat", arguments.heat, "What the heat map shows [positions if it is animated]")
        ->type_name("")
        ->check(CLI::IsMember({"frames", "positions"}))
        ->needs(compare);
    app.add_option("--crowd", arguments.crowd, "Show this many characters, each at another time")
        ->type_name("N")
        ->check(CLI::Range(1, 10000).description(""))
        ->excludes(compare);
#ifdef CUBEWARP_HAS_BROADCAST
    app.add_option("--connect", arguments.server, "Play a clip of `cubewarp serve`")
        ->type_name("HOST:PORT")
        ->excludes(file)
        ->excludes("--crowd");
#endif
    app.add_flag("--mirror", arguments.mirror, "Play the clip mirrored");
    app.add_option("--look", arguments.look, "A debug view")
        ->type_name("")
        ->check(CLI::IsMember(std::vector<std::string>(look_names.begin(), look_names.end())));
    app.add_option("--screenshot", arguments.screenshot, "Write a picture and exit; needs no display")
        ->type_name("OUT.png")
        ->check([](const std::string& path) {
            return CLI::detail::to_lower(path).ends_with(".png") ? "" : "must end in .png";
        });
    app.add_flag("--overlay", arguments.overlay, "Put the sizes and controls in the screenshot");
    app.add_option("--size", arguments.size, "In pixels [1200x750]")
        ->type_name("WxH")
        ->delimiter('x')
        ->check(CLI::Range(16, 8192).description(""));
    app.add_option("--orbit", arguments.orbit, "The camera's angles in degrees [20,12]")
        ->type_name("YAW,PITCH")
        ->delimiter(',');
    app.add_option("--zoom", arguments.zoom, "Magnify by this factor")
        ->type_name("N")
        ->check(CLI::Range(Camera::least_zoom, Camera::most_zoom).description(""));
    app.add_option("--root", arguments.read.root, "Folder that the model's URIs must stay inside [the model's own]")
        ->type_name("DIR");
    app.footer(
        "Drag to orbit, scroll to zoom, and drop a file to open it.\n"
        "Keys: Space pauses, Left and Right change clip, M mirrors, 1 to 4 change the look, Tab hides the overlay, "
        "Escape quits.\n\n"
        "Example:\n  cubewarp-view small.glb --compare knight.glb --clip Running_A");
}

void set_up(Viewer& viewer, const Arguments& arguments) {
    viewer.read_options = arguments.read;
    viewer.crowd = arguments.crowd;
    viewer.mirrored = arguments.mirror;
    if (!arguments.clips.empty()) {
        viewer.open_with_clips(arguments.file, arguments.clips);
    } else if (!arguments.file.empty()) {
        viewer.open(arguments.file);
    }
    if (!arguments.file.empty() && !arguments.clip.empty()) {
        const Animation& animation = viewer.subject->model.animation;
        const std::filesystem::path& owner = arguments.clips.empty() ? arguments.file : arguments.clips;
        viewer.choose_clip(naming_file(owner, [&] { return animation.find_clip(arguments.clip); }));
        for (const std::string& warning : clip_name_warnings(animation.clips(), arguments.clip))
            std::cerr << printable(owner.string() + ": warning: " + warning) << "\n";
    }
    if (!arguments.source.empty()) viewer.compare_with(arguments.source);
    if (!arguments.heat.empty()) viewer.heat = arguments.heat == "frames" ? Heat::frames : Heat::positions;
    viewer.look =
        static_cast<Look>(std::find(look_names.begin(), look_names.end(), arguments.look) - look_names.begin());
    viewer.playing = arguments.seconds < 0;
    viewer.seconds = std::max(0.0, arguments.seconds);
    viewer.camera.yaw_degrees = arguments.orbit[0];
    viewer.camera.pitch_degrees = std::clamp(arguments.orbit[1], -Camera::steepest_degrees, Camera::steepest_degrees);
    viewer.camera.zoom = arguments.zoom;
}

int run(int argc, char** argv) {
    Arguments arguments;
    CLI::App app("Shows a glTF model, and what compression did to it.", "cubewarp-view");
    declare(app, arguments);
    try {
        app.parse(argc, argv);
        if (!arguments.screenshot.empty() && arguments.file.empty() && arguments.server.empty())
            throw CLI::RequiredError("file");
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }

    const glm::ivec2 size(arguments.size[0], arguments.size[1]);
    std::optional<Window> window;
    std::optional<HeadlessContext> headless;
    if (arguments.screenshot.empty()) {
        window.emplace(size);
    } else {
        headless.emplace();
    }
    // After the context, so that its OpenGL objects go first.
    Viewer viewer;
    set_up(viewer, arguments);
#ifdef CUBEWARP_HAS_BROADCAST
    std::optional<Live> live;
    if (!arguments.server.empty()) live.emplace(viewer, arguments.server, arguments.clip);
    if (live && !window) live->wait_for_picture();
#endif
    viewer.has_overlay = window || arguments.overlay;
    if (window) {
        window->run(viewer);
    } else {
        write_png(take_picture(viewer, size), arguments.screenshot);
    }
    return 0;
}

}  // namespace
}  // namespace cubewarp::viewer

int main(int argc, char** argv) try {
    return cubewarp::viewer::run(argc, argv);
} catch (const std::invalid_argument& error) {
    std::cerr << error.what() << "\n";
    return 2;
} catch (const std::exception& error) {
    std::cerr << cubewarp::printable(error.what()) << "\n";
    return 1;
}
