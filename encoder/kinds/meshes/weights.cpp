#include "encoder/kinds/meshes/weights.hpp"

#include "decoder/codec/meshes/skin.hpp"
#include "encoder/codec/meshes/quantise.hpp"
#include "encoder/measure/mesh/mesh_levers.hpp"

namespace cubewarp {
namespace {

// Each divides the largest byte or short, so the decoded weights add up to exactly 1. A skin's clips may be in another
// file, so the first is as fine as engines keep them.
constexpr std::array<std::uint32_t, 7> weight_totals{255, 771, 1285, 3855, 13107, 21845, 65535};

// The gaps between joints are found on the source's clips, and are a little wider or narrower on the coded ones.
constexpr double gap_margin = 0.98;

constexpr unsigned set_shift = 16;

class SkinRounder {
  public:
    SkinRounder(const Scene& scene, const Geometry& geometry) : scene_(scene), geometry_(geometry) {
        const Primitive& primitive = *geometry.primitive;
        for (std::size_t set = 0; set < primitive.joints.size(); ++set) {
            if (!scene.has(primitive.joints[set], 4) || !scene.has(primitive.weights[set], 4)) is_sound_ = false;
            if (!is_sound_) return;
            joints_.push_back(geometry.read(scene.accessors[primitive.joints[set]]));
            weights_.push_back(geometry.read(scene.accessors[primitive.weights[set]]));
            is_sound_ =
                std::ranges::all_of(
                    joints_.back(),
                    [](float joint) { return joint >= 0 && joint <= 0xFFFF && joint == std::floor(joint); }) &&
                std::ranges::all_of(weights_.back(), [](float weight) { return weight >= 0 && std::isfinite(weight); });
        }
    }

    bool can_round() const {
        return is_sound_ && !joints_.empty() && !geometry_.keeps_weights && !geometry_.is_flipbook;
    }

    bool serves(std::uint32_t total, const Allowance& allowance, const SkinSpread& spread) const {
        std::vector<JointShare> before;
        std::vector<JointShare> after;
        std::vector<meshes::Share> shares;
        for (const auto& [skin, distance] : allowance.weights) {
            const std::size_t joint_count = scene_.skins[skin].joints.size();
            const SkinWeights source(scene_, *geometry_.primitive, joint_count,
                                     scene_.accessors[geometry_.primitive->position].count);
            for (std::size_t vertex = 0; vertex < geometry_.vertices.size(); ++vertex) {
                source.read(geometry_.vertices[vertex], before);
                round(vertex, total, shares);
                after.clear();
                for (const meshes::Share& share : shares) {
                    if (share.weight == 0) continue;
                    // Engines differ over a joint that the skin lacks, so it is left as it is.
                    if (meshes::joint_of(share.joint) >= joint_count) return false;
                    after.push_back({meshes::joint_of(share.joint), share.weight, share.joint >> set_shift == 0});
                }
                if (!(spread.distance(skin, before, after) <= gap_margin * distance)) return false;
            }
        }
        return true;
    }

    std::vector<meshes::SourceArray> arrays(std::uint32_t total) const {
        meshes::SourceArray empty{meshes::Role::skin, meshes::Storage::shorts, 4,
                                  std::vector<meshes::Numbers>(geometry_.vertices.size())};
        empty.total = joints_.size() == 1 ? total : 0;

        std::vector<meshes::SourceArray> sets(joints_.size(), empty);
        std::vector<meshes::Share> shares;
        for (std::size_t vertex = 0; vertex < geometry_.vertices.size(); ++vertex) {
            round(vertex, total, shares);
            for (const meshes::Share& share : shares) {
                meshes::add_influence(sets[share.joint >> set_shift].values[vertex],
                                      meshes::influence_of(share.joint, static_cast<std::uint32_t>(share.weight)));
            }
        }
        return sets;
    }

  private:
    // A share's set is above its joint, and it stays in that set: some engines read only the first.
    void round(std::size_t vertex, std::uint32_t total, std::vector<meshes::Share>& shares) const {
        shares.clear();
        double sum = 0;
        for (std::uint32_t set = 0; set < joints_.size(); ++set) {
            for (std::size_t i = 4 * vertex; i < 4 * vertex + 4; ++i) {
                if (weights_[set][i] == 0) continue;
                const std::uint32_t joint = set << set_shift | static_cast<std::uint32_t>(joints_[set][i]);
                auto share = std::ranges::find(shares, joint, &meshes::Share::joint);
                if (share == shares.end()) share = shares.insert(share, {joint, 0});
                share->weight += weights_[set][i];
                sum += weights_[set][i];
            }
        }
        for (meshes::Share& share : shares) share.weight /= sum;
        // As in three.js, a vertex with no weight follows its first joint.
        if (shares.empty()) shares.push_back({static_cast<std::uint32_t>(joints_[0][4 * vertex]), 1});
        meshes::round_weights(shares, total);
    }

    const Scene& scene_;
    const Geometry& geometry_;
    std::vector<std::vector<float>> joints_, weights_;  // By set.
    bool is_sound_ = true;
};

// three.js merges only meshes whose attributes have the same types. A wider type costs nothing in the file.
void widen_alike(std::span<std::vector<meshes::SourceArray>> skins, std::span<const std::uint32_t> totals) {
    const bool has_wide_weights = std::ranges::max(totals) > weight_totals.front();
    bool has_wide_joints = false;
    for (const std::vector<meshes::SourceArray>& sets : skins) {
        for (const meshes::SourceArray& set : sets) {
            for (const meshes::Numbers& influences : set.values) {
                for (const std::uint32_t influence : influences)
                    has_wide_joints = has_wide_joints || meshes::joint_of(influence) > 0xFF;
            }
        }
    }
    for (std::size_t i = 0; i < skins.size(); ++i) {
        for (meshes::SourceArray& set : skins[i]) {
            set.storage = has_wide_weights ? meshes::Storage::shorts : meshes::Storage::bytes;
            set.factor = (has_wide_weights ? 0xFFFF : 0xFF) / totals[i];
            set.has_wide_joints = has_wide_joints;
        }
    }
}

}  // namespace

std::vector<std::vector<meshes::SourceArray>> round_skins(const Scene& scene, std::span<const Geometry> geometries,
                                                          std::span<const Allowance> allowances,
                                                          const SharedPlaces& shared, const Workers& workers) {
    // Geometries that touch round alike, so that they stay together in every pose.
    std::map<std::size_t, std::vector<std::size_t>> by_leader;
    for (std::size_t i = 0; i < geometries.size(); ++i) {
        if (!geometries[i].primitive->joints.empty()) by_leader[shared.leaders[i]].push_back(i);
    }
    std::vector<std::vector<meshes::SourceArray>> arrays(geometries.size());
    if (by_leader.empty()) return arrays;
    std::vector<std::vector<std::size_t>> groups;
    groups.reserve(by_leader.size());
    for (auto& [leader, members] : by_leader) groups.push_back(std::move(members));

    const SkinSpread spread(scene, scene, workers);
    std::vector<std::uint32_t> totals(geometries.size());
    workers.run("rounding weights", groups.size(), [&](std::size_t group) {
        std::vector<SkinRounder> rounders;
        for (const std::size_t i : groups[group]) rounders.emplace_back(scene, geometries[i]);
        if (!std::ranges::all_of(rounders, &SkinRounder::can_round)) return;
        for (const std::uint32_t total : weight_totals) {
            std::size_t served = 0;
            while (served < rounders.size() &&
                   rounders[served].serves(total, allowances[groups[group][served]], spread))
                ++served;
            if (served < rounders.size()) continue;
            for (std::size_t k = 0; k < rounders.size(); ++k) {
                arrays[groups[group][k]] = rounders[k].arrays(total);
                totals[groups[group][k]] = total;
            }
            return;
        }
    });
    widen_alike(arrays, totals);
    return arrays;
}

}  // namespace cubewarp
