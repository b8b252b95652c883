#include "viewer/viewer.hpp"

#include <cassert>
#include <iostream>
#include <numeric>

#include "decoder/draco/expand_draco.hpp"
#include "decoder/gltf/printable.hpp"
#include "decoder/gltf/read.hpp"
#include "decoder/mirror/rules.hpp"

namespace cubewarp::viewer {
namespace {

// Between the characters of a crowd, in their sideways reach. It is under 2, since limbs seldom reach out together.
constexpr float crowd_spacing = 1.6F;

// Each character leads the last by the golden ratio of the clip, which keeps all its neighbours at other phases.
constexpr double crowd_phase_step = 0.618034;

// About what games take to go from one clip to the next.
constexpr double fade_seconds = 0.25;

// The shader divides by the scale, which is 0 if the models are the same.
constexpr float least_heat_scale = 1e-30F;

// The source's clip of the same name as the result's, or `none`. Clips of one name pair off by index if they can.
std::size_t matching_clip(const Scene& source, const Scene& result, std::size_t clip) {
    if (clip == none) return none;
    const std::string& name = result.clips[clip].name;
    if (clip < source.clips.size() && source.clips[clip].name == name) return clip;
    const auto found = std::ranges::find(source.clips, name, &Clip::name);
    return found == source.clips.end() ? none : static_cast<std::size_t>(found - source.clips.begin());
}

std::string unbound_warning(const std::vector<std::string>& nodes) {
    constexpr std::size_t most_named = 8;  // About a line of the overlay.
    std::string text = "the clips move nodes that have no match in the model: ";
    for (std::size_t i = 0; i < std::min(most_named, nodes.size()); ++i)
        text += (i > 0 ? ", " : "") + in_quotes(nodes[i]);
    if (nodes.size() > most_named) text += " and " + std::to_string(nodes.size() - most_named) + " more";
    return text;
}

}  // namespace

std::unique_ptr<Subject> Viewer::load(const std::filesystem::path& path) const {
    auto loaded = naming_file(path, [&] {
        Document document = read_document(path, read_options);
        expand_draco(document, read_options.max_decoded_bytes);
        return std::make_unique<Subject>(path.filename().string(), std::move(document));
    });
    for (const std::string& warning : loaded->model.warnings)
        std::cerr << printable(path.string() + ": warning: " + warning) << "\n";
    return loaded;
}

void Viewer::open(const std::filesystem::path& path) {
    show(load(path));
}

void Viewer::open_with_clips(const std::filesystem::path& path, const std::filesystem::path& clips) {
    AnimationFile file(clips, read_options);
    std::vector<std::size_t> all(file.clip_names().size());
    std::iota(all.begin(), all.end(), 0);
    if (all.empty()) throw std::runtime_error(clips.string() + ": it has no clips");

    std::unique_ptr<Subject> opened = load(path);
    auto [animation, unbound] = file.add_clips(AnimationFile(path, read_options).without_clips(), all);
    opened->model.animation = std::move(animation);
    opened->model.visibility.forget_clips();
    if (!unbound.empty()) {
        opened->model.warnings.push_back(unbound_warning(unbound));
        std::cerr << printable(clips.string() + ": warning: " + opened->model.warnings.back()) << "\n";
    }
    show(std::move(opened));
}

void Viewer::show(std::unique_ptr<Subject> opened) {
    subject = std::move(opened);
    source.reset();
    feed = nullptr;
    failure.clear();
    choose_clip(subject->model.clip_count() == 0 ? none : 0);
}

void Viewer::compare_with(const std::filesystem::path& path) {
    assert(subject);
    source = load(path);
    fading_.weight = 0;
    originals_ = find_originals(source->model, subject->model);
    frames = frame_errors(source->model, subject->model, originals_);
    heat = frames.largest > 0 && clip == none ? Heat::frames : Heat::positions;
}

void Viewer::choose_clip(std::size_t index) {
    assert(subject && (index == none || index < subject->model.clip_count()));
    clip = index;
    seconds = 0;
    fading_.weight = 0;
    largest_distance = 0;
    camera.bounds = framing_bounds(subject->model, clip);

    // A crowd widens the bounds by half the diagonal of its grid.
    Bounds& bounds = camera.bounds;
    columns_ = static_cast<std::size_t>(std::ceil(std::sqrt(crowd)));
    spacing_ = crowd_spacing * bounds.reach.x;
    const float spread = 0.7F * spacing_ * static_cast<float>(columns_ - 1);
    bounds.reach += glm::vec2(spread, 0.5F * spread);
    bounds.radius += spread;
}

void Viewer::fade_to_clip(std::size_t index) {
    const Playing last{clip, seconds, Ends::loop};
    choose_clip(index);
    // A comparison shows each clip as it is.
    if (playing && !source) fading_ = last;
}

void Viewer::advance(double elapsed_seconds) {
    if (playing) {
        fading_.seconds += elapsed_seconds;
        fading_.weight = std::max(0.0F, fading_.weight - static_cast<float>(elapsed_seconds / fade_seconds));
    }
    if (feed) {
        feed();
    } else if (playing && duration() > 0) {
        seconds = std::fmod(seconds + elapsed_seconds, duration());
    }
}

Pose Viewer::pose_of(Subject& shown, std::size_t character, std::size_t its_clip) const {
    while (shown.players.size() <= character) shown.players.emplace_back(shown.model);
    if (mirrored && !shown.mirror) {
        const runtime::Rig& rig = shown.model.rig;
        shown.mirror.emplace(shown.model.animation, runtime::likely_plane(rig, runtime::pair_joints(rig, {})));
    }
    const double lead = crowd_phase_step * static_cast<double>(character) * duration();
    const Playing own{its_clip, seconds + lead, character > 0 ? Ends::loop : Ends::hold, 1 - fading_.weight};
    Playing last = fading_;
    last.seconds +=
        crowd_phase_step * static_cast<double>(character) * subject->model.duration(last.weight > 0 ? last.clip : none);
    return shown.players[character].pose_at({own, last}, mirrored ? &*shown.mirror : nullptr);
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

Shot Viewer::shot_for(glm::ivec2 size) const {
    return {camera.view(), camera.projection(static_cast<float>(size.x) / static_cast<float>(size.y)), look};
}

// The result is in the middle, its source on the left, and the heat map on the right.
void Viewer::draw_comparison(glm::ivec2 size) {
    const Pose pose = pose_of(*subject, 0, clip);
    const Pose source_pose = pose_of(*source, 0, matching_clip(source->model.scene, subject->model.scene, clip));
    positions = position_errors(source->model, source_pose, subject->model, pose, originals_);
    largest_distance = std::max(largest_distance, positions.largest);

    // The panes are narrow, so they keep clear of the overlay.
    const Margins margins = lay_out_overlay(*this);
    const auto pixels = [&](float share) { return static_cast<int>(std::ceil(share * static_cast<float>(size.y))); };
    const glm::ivec2 pane =
        glm::max({size.x / 3, size.y - pixels(margins.top) - pixels(margins.bottom)}, glm::ivec2(1));
    const auto use_pane = [&](int column) { glViewport(column * pane.x, pixels(margins.bottom), pane.x, pane.y); };
    Shot shot = shot_for(pane);
    use_pane(0);
    source->renderer.draw(source_pose, shot);
    use_pane(1);
    subject->renderer.draw(pose, shot);

    shot.look = Look::heat;
    shot.errors = heat == Heat::frames ? &frames : &positions;
    shot.heat_scale = std::max(heat_scale(), least_heat_scale);
    use_pane(2);
    subject->renderer.draw(pose, shot);
}

void Viewer::draw(glm::ivec2 size) {
    glClearColor(0.13F, 0.14F, 0.165F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    if (source) {
        draw_comparison(size);
    } else {
        lay_out_overlay(*this);
        glViewport(0, 0, size.x, size.y);
        if (subject) draw_crowd(shot_for(size));
    }
    draw_overlay();
}

}  // namespace cubewarp::viewer
