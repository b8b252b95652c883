#include "viewer/live.hpp"

#include <iostream>

#include "broadcast/client/playout.hpp"
#include "decoder/draco/expand_draco.hpp"
#include "decoder/gltf/printable.hpp"
#include "decoder/scene/clip_names.hpp"

namespace cubewarp::viewer {
namespace {

// The clip's extent is not known ahead, so the camera leaves this much room around the rest pose, in radii.
constexpr float live_reach = 1.2F;

// The model may wander this far from the centre, in radii, before the camera follows. So a gait does not shake it.
constexpr float follow_slack = 0.25F;

constexpr double first_picture_poll_seconds = 0.01;

glm::vec3 mean_of_joints(const Model& model, const Pose& pose) {
    glm::vec3 sum(0);
    for (const Animation::Joint& joint : model.animation.joints()) sum += glm::vec3(pose.world[joint.node][3]);
    return sum / static_cast<float>(std::max<std::size_t>(1, model.animation.joints().size()));
}

}  // namespace

Live::Live(Viewer& viewer, const std::string& server, const std::string& clip)
    : viewer_(viewer), client_(server), receiver_(client_.subscribe(clip)) {
    if (!clip.empty()) {
        const std::string prefix = server + ": warning: ";
        for (const std::string& warning : clip_name_warnings(client_.list(), clip))
            std::cerr << printable(prefix + warning) << "\n";
    }
    Document document = receiver_.recording().document();
    expand_draco(document, viewer.read_options.max_decoded_bytes);
    viewer.show(std::make_unique<Subject>(server, std::move(document)));
    viewer.choose_clip(none);
    Bounds& bounds = viewer.camera.bounds;
    bounds.reach = glm::vec2(live_reach * bounds.radius);
    lead_ = bounds.centre -
            mean_of_joints(viewer.subject->model, CharacterPlayer(viewer.subject->model).pose_at({}, nullptr));
    viewer.feed = [this] {
        try {
            if (viewer_.failure.empty()) update(0);
        } catch (const Error& error) {
            viewer_.failure = error.what();
            std::cerr << printable(viewer_.failure) << "\n";
        }
    };
}

void Live::wait_for_picture() {
    while (block_ == none) update(first_picture_poll_seconds);
}

void Live::update(double wait_seconds) {
    client_.poll(wait_seconds);
    const auto showing = broadcast::showing_at(receiver_, broadcast::steady_seconds());
    if (!showing) return;
    if (showing->block != block_) {
        block_ = showing->block;
        // Each block is an Animation of its own, and a player's cursor belongs to the old one.
        viewer_.subject->players.clear();
        viewer_.subject->model.animation = receiver_.recording().animation_of(block_);
    }
    viewer_.clip = 0;
    viewer_.seconds = showing->seconds;
    follow();
}

// Where the clip will go is not known, so the camera goes with it.
void Live::follow() {
    const Model& model = viewer_.subject->model;
    const glm::vec3 wanted =
        lead_ + mean_of_joints(model, CharacterPlayer(model).pose_at({Playing{0, viewer_.seconds}}, nullptr));
    Bounds& bounds = viewer_.camera.bounds;
    const float distance = glm::distance(wanted, bounds.centre);
    const float slack = follow_slack * bounds.radius;
    if (distance > slack && std::isfinite(distance)) bounds.centre = glm::mix(wanted, bounds.centre, slack / distance);
}

}  // namespace cubewarp::viewer
