#include "viewer/viewer.hpp"

#include <iostream>

#include "decoder/gltf/printable.hpp"
#include "decoder/gltf/read.hpp"
#include "decoder/mirror/rules.hpp"
#include "viewer/overlay.hpp"

namespace cubewarp::viewer {

std::unique_ptr<Subject> Viewer::load(const std::filesystem::path& path) const {
    auto loaded = naming_file(
        path, [&] { return std::make_unique<Subject>(path.filename().string(), read_document(path, read_options)); });
    for (const std::string& warning : loaded->model.warnings)
        std::cerr << printable(path.string() + ": warning: " + warning) << "\n";
    return loaded;
}

void Viewer::open(const std::filesystem::path& path) {
    show(load(path));
}

void Viewer::show(std::unique_ptr<Subject> opened) {
    subject = std::move(opened);
    source.reset();
    feed = nullptr;
    failure.clear();
    choose_clip(subject->model.scene.clips.empty() ? none : 0);
}

void Viewer::compare_with(const std::filesystem::path& path) {
    source = load(path);
    frames = frame_errors(source->model, subject->model);
    heat = frames.largest > 0 && clip == none ? Heat::frames : Heat::positions;
}

void Viewer::choose_clip(std::size_t index) {
    clip = index;
    seconds = 0;
    largest_distance = 0;
    Bounds& bounds = camera.bounds = framing_bounds(subject->model, clip);
    columns_ = static_cast<std::size_t>(std::ceil(std::sqrt(crowd)));
    spacing_ = 1.6F * bounds.reach.x;
    const float spread = 0.7F * spacing_ * static_cast<float>(columns_ - 1);
    bounds.reach += glm::vec2(spread, 0.5F * spread);
    bounds.radius += spread;
}

void Viewer::advance(double elapsed_seconds) {
    if (feed) return feed();
    if (playing && duration() > 0) seconds = std::fmod(seconds + elapsed_seconds, duration());
}

Pose Viewer::pose_of(Subject& shown, std::size_t character, std::size_t its_clip) const {
    while (shown.players.size() <= character) shown.players.emplace_back(shown.model);
    if (mirrored && !shown.mirror) {
        const runtime::Rig rig(shown.model.scene);
        shown.mirror.emplace(shown.model.animation, runtime::likely_plane(rig, runtime::pair_joints(rig, {})));
    }
    // Steps of the golden ratio keep every character's neighbours at other phases.
    const double lead = 0.618034 * static_cast<double>(character) * duration();
    return shown.players[character].pose_at(its_clip, seconds + lead, character > 0 ? Ends::loop : Ends::hold,
                                            mirrored ? &*shown.mirror : nullptr);
}

void Viewer::draw_crowd(const Shot& shot) {
    const std::size_t last_row = (crowd - 1) / columns_;
    for (std::size_t character = 0; character < crowd; ++character) {
        const glm::vec3 place =
            glm::vec3(character % columns_, 0, character / columns_) - 0.5F * glm::vec3(columns_ - 1, 0, last_row);
        subject->renderer.draw(pose_of(*subject, character, clip),
                               {glm::translate(shot.view, spacing_ * place), shot.projection, shot.look});
    }
}

void Viewer::draw_subjects(glm::ivec2 size) {
    const int width = std::max(1, source ? size.x / 3 : size.x);
    // A comparison's panels are narrow, and its overlay would cover the first.
    const int bottom = source && has_overlay ? size.y / 7 : 0;
    size.y -= bottom * 5 / 2;
    Shot shot{camera.view(), camera.projection(static_cast<float>(width) / static_cast<float>(size.y)), look};
    glViewport(source ? width : 0, bottom, width, size.y);
    if (!source) return draw_crowd(shot);
    const Pose pose = pose_of(*subject, 0, clip);
    subject->renderer.draw(pose, shot);

    // Clips of one name pair off by index if they can.
    const std::vector<Clip>& clips = source->model.scene.clips;
    const std::string name = clip == none ? "" : subject->model.scene.clips[clip].name;
    std::size_t same = clip;
    if (clip != none && (clip >= clips.size() || clips[clip].name != name)) {
        same = static_cast<std::size_t>(std::ranges::find(clips, name, &Clip::name) - clips.begin());
    }
    const Pose source_pose = pose_of(*source, 0, same < clips.size() ? same : none);
    glViewport(0, bottom, width, size.y);
    source->renderer.draw(source_pose, shot);

    positions = position_errors(source->model, source_pose, subject->model, pose);
    largest_distance = std::max(largest_distance, positions.largest);
    shot.look = Look::heat;
    shot.errors = heat == Heat::frames ? &frames : &positions;
    shot.heat_scale = std::max(heat_scale(), 1e-30F);
    glViewport(2 * width, bottom, width, size.y);
    subject->renderer.draw(pose, shot);
}

void Viewer::draw(glm::ivec2 size) {
    glClearColor(0.13F, 0.14F, 0.165F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    if (subject) draw_subjects(size);

    UiBackend::begin(size);
    if (source) draw_legend(*this);
    if (has_overlay) draw_overlay(*this);
    ui_.end();
}

}  // namespace cubewarp::viewer
