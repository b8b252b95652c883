// Plays characters: samples poses straight from the codes, blends them, and turns them into matrices. docs/runtime.md
// has an example, and the tolerances.
//
// Only constructors and loading allocate. Preconditions are asserted.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <cubewarp/error.hpp>
#include <cubewarp/read_options.hpp>

namespace cubewarp {

namespace runtime {
struct Body;
class ClipSource;
struct Contents;
struct Library;
struct ModelPlan;
struct Reflection;
}  // namespace runtime

class Cursor;
class LocalPose;

enum class Ends : std::uint8_t { hold, loop };

using Matrix4 = std::array<float, 16>;  // Column after column, as in glTF and OpenGL.

// Every node of a model, by its index in the file. So it has the sockets and the meshes too, which no clip moves.
class Skeleton {
  public:
    static constexpr std::size_t none = SIZE_MAX;

    std::size_t size() const;
    std::size_t find(std::string_view name) const;         // The first node of this name, or none.
    std::span<const std::uint32_t> parents_first() const;  // Every node, after its parent.

    std::string_view name(std::size_t node) const;
    std::size_t parent(std::size_t node) const;  // Or none.
    std::size_t joint(std::size_t node) const;   // Its place in a LocalPose, or none if it always keeps its rest.
    Matrix4 rest(std::size_t node) const;        // Relative to its parent.

    std::size_t skin_count() const;
    std::span<const std::uint32_t> skin_nodes(std::size_t skin) const;
    Matrix4 inverse_bind(std::size_t skin, std::size_t index) const;  // Of that entry of skin_nodes().

  private:
    friend class Animation;

    explicit Skeleton(std::shared_ptr<const runtime::Body> body) : body_(std::move(body)) {}

    std::shared_ptr<const runtime::Body> body_;
};

// A skeleton and its clips. It never changes, so any number of threads may sample it, and copies share their data.
class Animation {
  public:
    // A node that some clip moves or a skin uses, or its opposite. Joints are in the order of their nodes.
    struct Joint {
        std::size_t node;
        std::string name;
    };

    struct ClipInfo {
        std::string name;
        double duration_seconds;
        std::size_t memory_bytes;
    };

    // These take plain, encoded and packed files, and decode every clip but no mesh or image. They are safe on
    // untrusted files, and throw cubewarp::Error.
    static Animation load(const std::filesystem::path& path, const ReadOptions& options = {});
    static Animation load(std::span<const std::uint8_t> bytes, const ReadOptions& options = {});
    explicit Animation(std::shared_ptr<const runtime::Library> library) : library_(std::move(library)) {}

    Skeleton skeleton() const;
    std::span<const Joint> joints() const;
    std::span<const ClipInfo> clips() const;

    // Throws an Error that lists the clips if none has this name.
    std::size_t find_clip(std::string_view name) const;

    // Fills the whole pose; what the clip does not move is at rest. It never allocates. The clip must exist, and the
    // pose must have been made for this animation, or for another that shares its skeleton through add_clips().
    void sample(std::size_t clip, double seconds, Ends ends, Cursor& cursor, LocalPose& pose) const noexcept;

  private:
    friend class AnimationFile;
    friend class Cursor;
    friend class JointMask;
    friend class LocalPose;
    friend class Mirror;
    friend class ModelPose;
    friend class RootMotion;

    std::shared_ptr<const runtime::Library> library_;
};

// A file whose clips are decoded only when they are asked for, also from files of their own. One serves one thread, and
// copies count as one. The constructors and add_clips() are safe on untrusted files, and throw cubewarp::Error.
class AnimationFile {
  public:
    explicit AnimationFile(const std::filesystem::path& path, const ReadOptions& options = {});
    explicit AnimationFile(std::vector<std::uint8_t> bytes, const ReadOptions& options = {});

    std::span<const std::string> clip_names() const;
    std::size_t find_clip(std::string_view name) const;  // As Animation's.

    // Its skeleton. Any clip may be added, so every node is a joint, unless the file gives it as a matrix.
    Animation without_clips() const;

    struct Binding {
        Animation animation;
        // The nodes that those clips drive, and for which the skeleton has no joint or too few morph weights.
        std::vector<std::string> unbound;
    };

    // An animation that shares the skeleton and the clips of the given one, and has these clips after them. The two may
    // be from different files: nodes go to the joints of the same names. A clip is freed with the last animation that
    // has it.
    Binding add_clips(const Animation& animation, std::span<const std::size_t> clips);

  private:
    std::shared_ptr<runtime::ClipSource> source_;
};

// One character's place in a clip, which spares forward play a search. Any time and any clip may still come next.
class Cursor {
  public:
    explicit Cursor(const Animation& animation);

  private:
    friend class Animation;

    std::vector<std::uint32_t> hints_;
};

// How much of a layer each joint takes.
class JointMask {
  public:
    explicit JointMask(const Animation& animation, float weight = 0);

    // For a node and all that hang below it. Weights are not negative.
    void set_branch(std::size_t node, float weight) noexcept;
    std::span<float> weights() noexcept;  // By joint.

  private:
    friend class LocalPose;
    friend struct runtime::Contents;

    std::shared_ptr<const runtime::Body> body_;
    std::vector<float> weights_;
};

struct Layer {
    const LocalPose* pose;
    float weight = 1;                 // Not negative.
    const JointMask* mask = nullptr;  // It multiplies the weight.
    // With this the layer is additive: it adds the way from this pose to its own, in each joint's own axes.
    const LocalPose* relative_to = nullptr;
};

// Each joint's transform relative to its parent, by joint. It starts at rest.
class LocalPose {
  public:
    explicit LocalPose(const Animation& animation);

    std::span<const std::array<float, 4>> rotations() const;  // x, y, z, w.
    std::span<const std::array<float, 3>> translations() const;
    std::span<const std::array<float, 3>> scales() const;
    std::span<const float> weights(std::size_t joint) const;  // Of its morph targets.

    // For inverse kinematics and the like. Rotations must keep unit length. A span is good until the next sample.
    std::span<std::array<float, 4>> edit_rotations() noexcept;
    std::span<std::array<float, 3>> edit_translations() noexcept;
    std::span<std::array<float, 3>> edit_scales() noexcept;
    std::span<float> edit_weights(std::size_t joint) noexcept;

    // Becomes the weighted mean of the layers that are not additive, and then takes the others in their order. Where a
    // joint's weights add up to less than 1, its rest makes up the difference. No layer may refer to this pose.
    void blend(std::span<const Layer> layers) noexcept;

  private:
    friend class Animation;
    friend class Mirror;
    friend class ModelPose;
    friend struct runtime::Contents;

    void note_edit() noexcept;

    std::shared_ptr<const runtime::Body> body_;
    std::vector<float> values_;
    std::uint32_t first_changed_ = 0, end_changed_ = 0;  // The other values are at rest.
};

// Every node's transform in the model's space, by node. It starts at rest.
class ModelPose {
  public:
    explicit ModelPose(const Animation& animation);

    // The pose must have been made for the same animation.
    void update(const LocalPose& pose) noexcept;

    std::span<const Matrix4> matrices() const noexcept { return std::span(matrices_).first(matrices_.size() - 1); }

    // Writes what a vertex shader needs: a matrix for each of the skin's joints.
    void write_skin(std::size_t skin, std::span<Matrix4> matrices) const noexcept;

  private:
    std::shared_ptr<const runtime::Body> body_;
    std::shared_ptr<const runtime::ModelPlan> plan_;
    std::vector<Matrix4> matrices_;  // The last is the identity, as the parent of the roots.
    std::vector<float> locals_;
};

// A move along the ground: a step in x and z, and then a turn about y.
struct Travel {
    double x = 0, z = 0, radians = 0;

    // This move and then the next, which starts from where and how this one ends.
    Travel then(const Travel& next) const noexcept;
    Travel inverse() const noexcept;
    Matrix4 matrix() const noexcept;
};

// Takes a character's travel out of its clips, so that a game can move the character itself. One serves one thread.
class RootMotion {
  public:
    // Hips sway as they walk straight on, so a game that steers its characters leaves their turns in the pose.
    enum class Turns : std::uint8_t { stay_in_pose, travel };

    // The node is the one that travels: a root joint, or the hips.
    RootMotion(const Animation& animation, std::size_t node, Turns turns = Turns::stay_in_pose);

    // From one time to another, forwards or back. A loop goes on from where it ended, however often that is between.
    // The turn is the shorter way round.
    Travel between(std::size_t clip, double from_seconds, double to_seconds, Ends ends) noexcept;

    // How far a pose has travelled from the rest pose. Drawing with the inverse of this keeps it in place.
    Travel of(const LocalPose& pose) const noexcept;

  private:
    Travel at(std::size_t clip, double seconds) noexcept;

    Animation animation_;
    std::size_t node_;
    Turns turns_;
    Cursor cursor_;
    LocalPose pose_;
};

enum class Plane : std::uint8_t { yz, xz, xy };

// Plays any clip on the other side. Left and right joints are paired by their names, and may have different axes.
// Morph weights change sides by the names of their targets.
class Mirror {
  public:
    // `pairs` gives nodes, by name or index, that the usual names do not pair. Throws an Error if they cannot be a
    // pair.
    explicit Mirror(const Animation& animation, Plane plane = Plane::yz,
                    std::span<const std::pair<std::string, std::string>> pairs = {});

    // The joints that have no opposite, and so keep their own motion.
    std::span<const std::size_t> unpaired() const;

    // The two poses must be different objects. It never allocates.
    void apply(const LocalPose& pose, LocalPose& mirrored) const noexcept;

  private:
    std::shared_ptr<const runtime::Reflection> reflection_;
};

}  // namespace cubewarp
