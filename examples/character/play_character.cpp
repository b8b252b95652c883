// Plays a character as a game would: one clip on the whole body, and another fading in on one limb.
//
//     play-character walk.glb Walk Wave LeftArm LeftHand
//
// It prints where the last node is in the world at each frame. A game would hang a sword there, and hand the skin's
// matrices to its vertex shader.
#include <algorithm>
#include <array>
#include <cstdio>
#include <string>
#include <vector>

#include <cubewarp/runtime.hpp>
#include <stdexcept>

namespace {

std::size_t node_named(const cubewarp::Skeleton& skeleton, const std::string& name) {
    const std::size_t node = skeleton.find(name);
    if (node == cubewarp::Skeleton::none) throw std::runtime_error("the model has no node called " + name);
    return node;
}

void play(const std::vector<std::string>& words) {
    // Set-up. One Animation serves every character of its kind.
    const auto animation = cubewarp::Animation::load(words[0]);
    const cubewarp::Skeleton skeleton = animation.skeleton();
    if (skeleton.skin_count() == 0 || skeleton.skin_nodes(0).empty()) throw std::runtime_error("the model has no skin");
    const std::array clips{animation.find_clip(words[1]), animation.find_clip(words[2])};
    const std::size_t limb = node_named(skeleton, words[3]);
    const std::size_t socket = node_named(skeleton, words[4]);

    std::vector<cubewarp::Cursor> cursors(2, cubewarp::Cursor(animation));
    std::vector<cubewarp::LocalPose> sampled(2, cubewarp::LocalPose(animation));
    cubewarp::LocalPose blended(animation);
    cubewarp::ModelPose model(animation);
    cubewarp::JointMask body(animation, 1);
    cubewarp::JointMask gesture(animation, 0);
    cubewarp::RootMotion root(animation, skeleton.skin_nodes(0)[0]);
    std::vector<cubewarp::Matrix4> skin(skeleton.skin_nodes(0).size());
    cubewarp::Travel place;

    // The frames, in which nothing is allocated.
    constexpr double step = 1.0 / 30;
    for (int frame = 1; frame <= 60; ++frame) {
        const double seconds = frame * step;
        const float fade = std::clamp(static_cast<float>(seconds) - 0.5F, 0.0F, 1.0F);
        body.set_branch(limb, 1 - fade);
        gesture.set_branch(limb, fade);
        for (std::size_t i = 0; i < clips.size(); ++i)
            animation.sample(clips[i], seconds, cubewarp::Ends::loop, cursors[i], sampled[i]);
        blended.blend(
            std::array{cubewarp::Layer{&sampled.front(), 1, &body}, cubewarp::Layer{&sampled.back(), 1, &gesture}});
        model.update(blended);
        model.write_skin(0, skin);

        // The game moves the character, so the pose is drawn without its own travel.
        place = place.then(root.between(clips[0], seconds - step, seconds, cubewarp::Ends::loop));
        const cubewarp::Matrix4& held = model.matrices()[socket];
        const cubewarp::Travel in_world = place.then(root.of(blended).inverse()).then({held[12], held[14], 0});
        std::printf("%.3f\t%.4f\t%.4f\t%.4f\n", seconds, in_world.x, held[13], in_world.z);
    }
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 6) {
        std::fputs("usage: play-character MODEL CLIP GESTURE LIMB SOCKET\n", stderr);
        return 2;
    }
    play({argv + 1, argv + argc});
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
