#include "encoder/kinds/vectors/vectors.hpp"

#include <algorithm>
#include <cmath>

#include "decoder/scene/hierarchy.hpp"
#include "encoder/kinds/vectors/write_vectors.hpp"
#include "encoder/measure/levers.hpp"

namespace cubewarp {
namespace {

// Of a pose error. Rotations get the rest, since they have most of the keys.
constexpr double vector_pose_share = 0.25;

// Extra precision costs a still track a few bits in all, and a moving one a few at every key.
constexpr double still_weight = 1.0 / 32;

// A track counts as still if it is so within what it would get on a chain of this many moving ones.
constexpr double long_chain = 16;

// A scale also shapes normals and whatever a game attaches, so it keeps four digits, and a zero stays zero.
constexpr double scale_precision = 1e-4;

// Keeps a bound clear of the rounding in the measurement that checks it.
constexpr double just_under = 1 - 1e-9;

struct VectorKeys {
    Target merged;
    VectorCoding coding;
    std::vector<Float3> keys;
    std::string obstacle;
    double weight = 0;  // Its claim on the budget of a chain.
};

VectorKeys read_vector_keys(const Scene& scene, EqualTargets group) {
    VectorKeys track{std::move(group.merged), {std::move(group.targets), {}}, {}, {}};
    const bool cubic = track.merged.cubic();
    const auto elements = scene.accessors[track.merged.accessor].read<Float3>();
    if (cubic && elements.size() % 3 != 0) track.obstacle = "its keys and tangents do not come in threes";
    for (std::size_t i = 0; i < elements.size(); ++i) {
        if (!std::isfinite(dot(elements[i], elements[i]))) track.obstacle = "it has a key that is not finite";
        auto& list = cubic && i % 3 != 1 ? track.coding.tangents : track.keys;
        list.push_back(elements[i]);
    }
    return track;
}

double scale_ceiling(const VectorKeys& track) {
    double smallest = std::numeric_limits<float>::max();
    for (const auto& key : track.keys) {
        for (const float part : key) smallest = std::min<double>(smallest, std::abs(part));
    }
    return scale_precision * smallest;
}

// By node: the greatest sum of weights on any path from a root to a leaf through it, whichever clips play.
std::vector<double> chain_weights(const Scene& scene, std::span<const VectorKeys> tracks) {
    std::vector<double> translations(scene.nodes.size());
    std::vector<double> scales(scene.nodes.size());
    for (const VectorKeys& track : tracks) {
        for (const Use& use : track.merged.uses) {
            double& weight = use.path == Path::scale ? scales[use.node] : translations[use.node];
            weight = std::max(weight, track.weight);
        }
    }
    for (std::size_t node = 0; node < scales.size(); ++node) translations[node] += scales[node];
    return heaviest_chains(scene, std::move(translations));
}

class VectorKind final : public DataKind {
  public:
    VectorKind(double distance, std::optional<double> pose_distance)
        : distance_(distance), pose_distance_(pose_distance) {}

    void find(const Source& source, Findings& findings) override {
        TargetList list(source, findings);
        list.add_tracks(Topic::vectors, "a translation or a scale", [](const Channel& channel) {
            return channel.node != none && (channel.path == Path::translation || channel.path == Path::scale);
        });
        targets_ = list.take();
    }

    void code(const Source& source, const Findings& /*findings*/, const Workers& workers, Coded& coded) override {
        std::vector<VectorKeys> tracks;
        for (EqualTargets& group : group_equal(source.scene, targets_, workers)) {
            VectorKeys track = read_vector_keys(source.scene, std::move(group));
            if (track.obstacle.empty()) {
                tracks.push_back(std::move(track));
                continue;
            }
            for (const Target* target : track.coding.targets)
                coded.left_alone.push_back({Topic::vectors, track.obstacle, target->place()});
        }
        fit_all(source.scene, tracks, workers);

        std::vector<VectorCoding> codings;
        for (VectorKeys& track : tracks) {
            if (track.coding.track.keys != track.keys) coded.pose_share_taken = vector_pose_share;
            codings.push_back(std::move(track.coding));
        }

        std::ranges::move(write_vectors(codings, workers), std::back_inserter(coded.parts));
    }

  private:
    void fit_all(const Scene& scene, std::span<VectorKeys> tracks, const Workers& workers) const {
        const std::vector<double> shifts = translation_levers(scene);
        const std::vector<double> stretches = scale_levers(scene);
        // `allowance(node)` is how far the track may move anything there.
        const auto fit = [&](VectorKeys& track, auto allowance) {
            const bool scales = std::ranges::count(track.merged.uses, Path::scale, &Use::path) > 0;
            double bound = scales ? scale_ceiling(track) : std::numeric_limits<float>::max();
            for (const Use& use : track.merged.uses)
                bound = std::min(bound, allowance(use.node) / (use.path == Path::scale ? stretches : shifts)[use.node]);
            track.coding.track = vectors::fit_track(track.keys, bound * just_under);
        };

        // With a chain to share, the first fit only tells which tracks are still.
        const double chain_distance = vector_pose_share * pose_distance_.value_or(unlimited);
        const double first = std::min(distance_, chain_distance * still_weight / long_chain);
        workers.run("coding translations", tracks.size(), [&](std::size_t i) {
            fit(tracks[i], [&](std::size_t /*node*/) { return first; });
            const auto& spans = tracks[i].coding.track.spans;
            tracks[i].weight = spans.size() == 1 && repeats(spans.front().kind) ? still_weight : 1;
        });
        if (!pose_distance_) return;
        const std::vector<double> chains = chain_weights(scene, tracks);
        workers.run("coding translations", tracks.size(), [&](std::size_t i) {
            fit(tracks[i], [&](std::size_t node) {
                return std::min(distance_, chain_distance * tracks[i].weight / chains[node]);
            });
        });
    }

    double distance_;
    std::optional<double> pose_distance_;
    std::vector<Target> targets_;
};

}  // namespace

std::unique_ptr<DataKind> vector_kind(double distance, std::optional<double> pose_distance) {
    return std::make_unique<VectorKind>(distance, pose_distance);
}

}  // namespace cubewarp
