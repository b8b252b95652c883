// What is on show, and how. A window and a screenshot both draw it.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <cubewarp/read_options.hpp>

#include "viewer/overlay.hpp"
#include "viewer/renderer.hpp"

namespace cubewarp::viewer {

// Which error a comparison's heat map shows.
enum class Heat : std::uint8_t { frames, positions };

// A model with its share of the GPU.
struct Subject {
    Subject(std::string name, Document document) : model(std::move(name), std::move(document)), renderer(model) {}

    Model model;
    Renderer renderer;
    std::vector<CharacterPlayer> players;  // One for each character of a crowd.
    std::optional<Mirror> mirror;          // Made when it is first needed.
};

class Viewer {
  public:
    // These print the model's warnings. If they throw, what was on show stays.
    void open(const std::filesystem::path& path);
    void show(std::unique_ptr<Subject> opened);
    void compare_with(const std::filesystem::path& path);
    // Opens a model with another file's clips in place of its own. They move its nodes of the same names.
    void open_with_clips(const std::filesystem::path& path, const std::filesystem::path& clips);

    // Also frames it. `none` is the rest pose.
    void choose_clip(std::size_t index);
    // The same, but while it plays the last clip fades out.
    void fade_to_clip(std::size_t index);

    double duration() const { return subject ? subject->model.duration(clip) : 0; }
    void advance(double elapsed_seconds);

    // Into the current framebuffer.
    void draw(glm::ivec2 size);

    ReadOptions read_options;
    std::unique_ptr<Subject> subject, source;
    std::size_t clip = none;
    double seconds = 0;
    std::size_t crowd = 1;  // Takes effect with the next choice of clip.
    bool mirrored = false;
    bool playing = true;
    bool has_overlay = true;
    Camera camera;
    Look look = Look::shaded;
    std::string failure;         // Of the last file that was dropped, or of the broadcast.
    std::function<void()> feed;  // While a broadcast is on show, this sets the clip and the time.

    // With a source.
    Heat heat = Heat::frames;
    ErrorMap frames, positions;
    float largest_distance = 0;  // So far in this clip, so that the colours hold still while it plays.

    float heat_scale() const { return heat == Heat::frames ? frames.largest : largest_distance; }

  private:
    std::unique_ptr<Subject> load(const std::filesystem::path& path) const;
    Pose pose_of(Subject& shown, std::size_t character, std::size_t its_clip) const;
    Shot shot_for(glm::ivec2 size) const;
    void draw_crowd(const Shot& shot);
    void draw_comparison(glm::ivec2 size);

    Playing fading_{.weight = 0};  // The last clip.
    Overlay overlay_;
    std::vector<Original> originals_;  // With a source.

    // The crowd stands on a square grid.
    std::size_t columns_ = 1;
    float spacing_ = 0;
};

}  // namespace cubewarp::viewer
