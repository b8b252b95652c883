// Finds the accessors that a kind of track will code, and which of them are equal.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "encoder/kinds/kind.hpp"

namespace cubewarp {

struct Use {
    Slot slot;
    std::size_t node = none;  // For a sampler: a node that it drives, and what of it.
    Path path = Path::other;
};

// An accessor, with every use that needs it coded the same way.
struct Target {
    Topic topic = Topic::tracks;
    std::size_t accessor = none;
    std::size_t key_count = 0;                          // Without cubic tangents.
    Interpolation interpolation = Interpolation::step;  // LINEAR if any use is. Data that is no track counts as STEP.
    std::vector<Use> uses;

    bool cubic() const { return interpolation == Interpolation::cubic; }
    bool is_track() const { return uses.front().slot.role == Slot::Role::sampler_output; }
    Place place() const;
};

class TargetList {
  public:
    TargetList(const Source& source, Findings& findings) : source_(source), findings_(findings) {}

    // The outputs of the samplers whose channels `wanted` accepts. `noun` names what those drive.
    void add_tracks(Topic topic, std::string_view noun, const std::function<bool(const Channel&)>& wanted);

    // A target with one use. It is left alone if there is an obstacle: this one, or any to coding its accessor.
    void add(const Target& target, std::string obstacle = "");

    // In the order of their first use.
    std::vector<Target> take();

  private:
    const Source& source_;
    Findings& findings_;
    std::vector<Target> targets_;
    std::map<std::tuple<Topic, std::size_t, bool>, std::size_t> index_;
};

// Targets that hold the same keys, and so are coded and stored once.
struct EqualTargets {
    std::vector<const Target*> targets;
    Target merged;  // The first, with the uses of all.
};

// Only tracks are grouped, since they alone may share a view.
std::vector<EqualTargets> group_equal(const Scene& scene, std::span<const Target> targets, const Workers& workers);

}  // namespace cubewarp
