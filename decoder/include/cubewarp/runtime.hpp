// Samples poses straight from the codes. docs/runtime.md has an example, and the tolerance.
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
struct Library;
struct Reflection;

// Where a time falls among one list of key times.
struct Moment {
    std::uint32_t key = 0, next = 0;
    float fraction = 0, duration = 0;
};
}  // namespace runtime

class Cursor;
class LocalPose;

enum class Ends : std::uint8_t { hold, loop };

// Every clip of a model. It never changes, so any number of threads may sample it, and copies share their data.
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

    // These take plain and encoded files, are safe on untrusted ones, and throw cubewarp::Error.
    static Animation load(const std::filesystem::path& path, const ReadOptions& options = {});
    static Animation load(std::span<const std::uint8_t> bytes, const ReadOptions& options = {});
    explicit Animation(std::shared_ptr<const runtime::Library> library) : library_(std::move(library)) {}

    std::span<const Joint> joints() const;
    std::span<const ClipInfo> clips() const;

    // Throws an Error that lists the clips if none has this name.
    std::size_t find_clip(std::string_view name) const;

    // Fills the whole pose; what the clip does not move is at rest. It never allocates. The clip must exist, and the
    // cursor and the pose must have been made for this animation.
    void sample(std::size_t clip, double seconds, Ends ends, Cursor& cursor, LocalPose& pose) const noexcept;

  private:
    friend class Cursor;
    friend class LocalPose;
    friend class Mirror;

    std::shared_ptr<const runtime::Library> library_;
};

// One character's place in a clip, which spares forward play a search. Any time and any clip may still come next.
class Cursor {
  public:
    explicit Cursor(const Animation& animation);

  private:
    friend class Animation;

    std::vector<runtime::Moment> moments_;
};

// Each joint's transform relative to its parent, by joint. It starts at rest.
class LocalPose {
  public:
    explicit LocalPose(const Animation& animation);

    std::span<const std::array<float, 4>> rotations() const;  // x, y, z, w.
    std::span<const std::array<float, 3>> translations() const;
    std::span<const std::array<float, 3>> scales() const;
    std::span<const float> weights(std::size_t joint) const;  // Of its morph targets.

  private:
    friend class Animation;
    friend class Mirror;

    std::shared_ptr<const runtime::Library> library_;
    std::vector<float> values_;
    bool mirrored_ = false;  // If so, even what no clip moves may have left its rest.
};

enum class Plane : std::uint8_t { yz, xz, xy };

// Plays any clip on the other side. Left and right joints are paired by their names, and may have different axes.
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
