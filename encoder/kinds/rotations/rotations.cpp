#include "encoder/kinds/rotations/rotations.hpp"

#include <algorithm>
#include <map>

#include "encoder/kinds/rotations/pose_budget.hpp"
#include "encoder/kinds/rotations/tracks.hpp"
#include "encoder/kinds/rotations/write_rotations.hpp"
#include "encoder/rewrite/obstacle.hpp"

namespace cubewarp {
namespace {

bool stored_as_integers(const Scene& scene, const RotationTrack& track) {
    return scene.accessors[track.merged.accessor].component != Component::float32;
}

void set_demands(const Scene& scene, std::span<RotationTrack> tracks, const EncodeOptions& options) {
    // Wider codes are finer than normalised shorts could hold.
    constexpr unsigned widest_for_shorts = 36;
    const bool coarse_enough = options.rotation_bits
                                   ? *options.rotation_bits <= widest_for_shorts
                                   : !options.pose_error_distance && suits_shorts(options.rotation_error_degrees);
    // A clip's tracks share a view, and so a format.
    const bool integer_tracks = std::ranges::all_of(tracks, [&](const RotationTrack& track) {
        return !track.merged.is_track() || stored_as_integers(scene, track);
    });
    for (RotationTrack& track : tracks) {
        const bool is_track = track.merged.is_track();
        bool shorts = coarse_enough && (is_track ? integer_tracks : stored_as_integers(scene, track));
        // Cubic tangents must come back in the type that they came in.
        if (track.merged.cubic()) shorts = stored_as_integers(scene, track);
        const Layout layout =
            options.layout.value_or(is_track && !options.rotation_bits ? Layout::stream : Layout::packed);
        track.demand = {options.rotation_error_degrees, options.rotation_bits, layout,
                        shorts ? Format::snorm16 : Format::float32};
    }
}

void refuse_if_unreachable(const Scene& scene, std::span<const RotationTrack> tracks, double bound_degrees) {
    double best = bound_degrees;
    const RotationTrack* worst = nullptr;
    for (const RotationTrack& track : tracks) {
        // A cubic track of shorts cannot move to floats, so it stays as it is and holds nothing up.
        if (track.coded || !track.obstacle.empty() || track.demand.format != Format::float32) continue;
        const double reachable = best_bound_degrees(track.read(), signs_of(track.merged), track.demand.format);
        if (reachable <= best) continue;
        best = reachable;
        worst = &track;
    }
    if (worst == nullptr) return;
    throw Unreachable(&Limits::rotation, best, worst->merged.accessor, describe(scene, worst->merged.place()));
}

std::string why_not_coded(const RotationTrack& track) {
    if (!track.obstacle.empty()) return track.obstacle;
    if (track.merged.cubic()) return "its cubic curve would bend: it nears zero, or its values are not of unit length";
    return signs_of(track.merged) == Signs::linear ? "its half turns cannot all keep their direction within the bound"
                                                   : "no grid is fine enough";
}

// Constants with one code become one coding, as long as the longest.
std::vector<RotationCoding> make_codings(const Scene& scene, std::span<RotationTrack> tracks) {
    std::vector<RotationCoding> codings;
    std::map<std::pair<Format, Vec4>, std::size_t> constants;
    for (RotationTrack& track : tracks) {
        if (!track.coded) continue;
        std::size_t index = codings.size();
        if (track.constant) {
            const Vec4 value = scalar::rotation(track.coded->grid, track.coded->digits.front());
            index = constants.emplace(std::pair(track.demand.format, value), index).first->second;
        }
        if (index == codings.size())
            codings.push_back({{}, {Mode::rotations, track.demand.layout, track.demand.format}, {}, {}});
        RotationCoding& coding = codings[index];
        std::ranges::copy(track.targets, std::back_inserter(coding.targets));
        if (track.coded->digits.size() > coding.track.digits.size()) coding.track = std::move(*track.coded);
        if (track.merged.cubic()) coding.tangents = read_tangents(scene, track.merged);
    }
    return codings;
}

void report_tracks(const Scene& scene, std::span<const RotationTrack> tracks, Coded& coded) {
    std::size_t off_unit = 0;
    Place first_off_unit;
    for (const RotationTrack& track : tracks) {
        for (const Target* target : track.targets) {
            if (!track.coded) coded.left_alone.push_back({target->topic, why_not_coded(track), target->place()});
            if (!track.coded || track.off_unit == 0) continue;
            if (off_unit == 0) first_off_unit = target->place();
            off_unit += track.off_unit;
        }
    }
    if (off_unit == 0) return;
    coded.warnings.push_back(std::to_string(off_unit) +
                             " rotations were not of unit length, and now are (the first in " +
                             describe(scene, first_off_unit) + ")");
}

class RotationKind final : public DataKind {
  public:
    explicit RotationKind(EncodeOptions options) : options_(std::move(options)) {}

    void find(const Source& source, Findings& findings) override {
        const Scene& scene = source.scene;
        TargetList list(source, findings);
        list.add_tracks(Topic::tracks, "a rotation",
                        [](const Channel& channel) { return channel.path == Path::rotation; });
        const auto add = [&](Topic topic, std::size_t accessor, const Slot& slot, const std::string& obstacle) {
            if (accessor != none)
                list.add({topic, accessor, scene.accessors[accessor].count, Interpolation::step, {{slot}}}, obstacle);
        };
        for (std::size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
            for (std::size_t i = 0; i < scene.meshes[mesh].primitives.size(); ++i) {
                const Primitive& primitive = scene.meshes[mesh].primitives[i];
                add(Topic::splats, primitive.splat_rotation, Slot::attribute_of(mesh, i, splat_rotation),
                    obstacle_to_coding(primitive));
            }
        }
        for (std::size_t node = 0; node < scene.nodes.size(); ++node)
            add(Topic::instances, scene.nodes[node].instance_rotation,
                {Slot::Role::instance_attribute, node, 0, 0, "ROTATION"}, "");
        targets_ = list.take();
    }

    void code(const Source& source, const Findings& /*findings*/, const Workers& workers, Coded& coded) override {
        const Scene& scene = source.scene;
        std::vector<RotationTrack> tracks = gather_tracks(scene, targets_, workers);
        set_demands(scene, tracks, options_);
        if (options_.pose_error_distance && !options_.rotation_bits) {
            fit_to_pose_error(scene, tracks,
                              {*options_.pose_error_distance, coded.pose_share_taken, min_reach_of(options_)}, workers);
        } else {
            workers.run("coding rotations", tracks.size(), [&](std::size_t i) { tracks[i].fit_to_demand(); });
            if (!options_.rotation_bits) refuse_if_unreachable(scene, tracks, options_.rotation_error_degrees);
            share_constants(tracks);
        }
        report_tracks(scene, tracks, coded);
        std::ranges::move(write_rotations(make_codings(scene, tracks), workers), std::back_inserter(coded.parts));
    }

  private:
    EncodeOptions options_;
    std::vector<Target> targets_;
};

}  // namespace

std::unique_ptr<DataKind> rotation_kind(const EncodeOptions& options) {
    return std::make_unique<RotationKind>(options);
}

}  // namespace cubewarp
