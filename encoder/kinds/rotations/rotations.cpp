#include "encoder/kinds/rotations/rotations.hpp"

#include <algorithm>
#include <map>

#include "encoder/kinds/rotations/pose_budget.hpp"
#include "encoder/kinds/rotations/tracks.hpp"

namespace cubewarp {
namespace {

bool stored_as_integers(const Scene& scene, const Track& track) {
    return scene.accessors[track.merged.accessor].component != Component::float32;
}

void set_demands(const Scene& scene, std::span<Track> tracks, const EncodeOptions& options) {
    const bool coarse_enough = options.rotation_bits
                                   ? *options.rotation_bits <= 36
                                   : !options.pose_error_distance && suits_shorts(options.rotation_error_degrees);
    // A clip's tracks share a view, and so a format.
    const bool integer_tracks = std::ranges::all_of(tracks, [&](const Track& track) {
        return track.merged.kind != Kind::tracks || stored_as_integers(scene, track);
    });
    for (Track& track : tracks) {
        const bool is_track = track.merged.kind == Kind::tracks;
        bool shorts = coarse_enough && (is_track ? integer_tracks : stored_as_integers(scene, track));
        // Cubic tangents must come back in the type that they came in.
        if (track.merged.cubic()) shorts = stored_as_integers(scene, track);
        const Layout layout =
            options.layout.value_or(is_track && !options.rotation_bits ? Layout::stream : Layout::packed);
        track.demand = {options.rotation_error_degrees, options.rotation_bits, layout,
                        shorts ? Format::snorm16 : Format::float32};
    }
}

void refuse_if_unreachable(const Scene& scene, std::span<const Track> tracks, double bound_degrees) {
    double best = bound_degrees;
    const Track* worst = nullptr;
    for (const Track& track : tracks) {
        // A cubic track of shorts cannot move to floats, so it stays as it is and holds nothing up.
        if (track.coded || !track.obstacle.empty() || track.demand.format != Format::float32) continue;
        const double reachable = best_bound_degrees(track.read(scene), track.merged.signs, track.demand.format);
        if (reachable > best) best = reachable, worst = &track;
    }
    if (worst == nullptr) return;
    throw unreachable("--rotation-error", bound_degrees, best, worst->merged.accessor,
                      describe(scene, worst->merged.place()));
}

std::string why_not_coded(const Track& track) {
    if (!track.obstacle.empty()) return track.obstacle;
    if (track.merged.cubic()) return "its cubic curve would bend: it nears zero, or its values are not of unit length";
    return track.merged.signs == Signs::linear ? "its half turns cannot all keep their direction within the bound"
                                               : "no grid is fine enough";
}

// Constants with one code become one coding, as long as the longest.
std::vector<Coding> make_codings(const Scene& scene, std::span<Track> tracks) {
    std::vector<Coding> codings;
    std::map<std::pair<Format, Vec4>, std::size_t> constants;
    for (Track& track : tracks) {
        if (!track.coded) continue;
        std::size_t index = codings.size();
        if (track.constant) {
            const Vec4 value = scalar::rotation(track.coded->grid, track.coded->digits.front());
            index = constants.emplace(std::pair(track.demand.format, value), index).first->second;
        }
        if (index == codings.size())
            codings.push_back({{}, {Mode::rotations, track.demand.layout, track.demand.format}, {}, {}});
        Coding& coding = codings[index];
        std::ranges::copy(track.targets, std::back_inserter(coding.targets));
        if (track.coded->digits.size() > coding.track.digits.size()) coding.track = std::move(*track.coded);
        if (track.merged.cubic()) coding.tangents = read_tangents(scene, track.merged);
    }
    return codings;
}

}  // namespace

Quantised quantise_rotations(const Scene& scene, std::span<const Target> targets, const EncodeOptions& options,
                             const Workers& workers, double reserved_share) {
    std::vector<Track> tracks = gather_tracks(scene, targets, workers);
    set_demands(scene, tracks, options);
    if (options.pose_error_distance && !options.rotation_bits) {
        fit_to_pose_error(scene, tracks, *options.pose_error_distance, reserved_share, workers);
    } else {
        workers.run("coding rotations", tracks.size(), [&](std::size_t i) { fit_track(scene, tracks[i]); });
        if (!options.rotation_bits) refuse_if_unreachable(scene, tracks, options.rotation_error_degrees);
        share_constants(tracks);
    }

    Quantised quantised;
    std::size_t off_unit = 0;
    Place first_off_unit;
    for (const Track& track : tracks) {
        for (const Target* target : track.targets) {
            if (!track.coded) quantised.left_alone.push_back({target->kind, why_not_coded(track), target->place()});
            if (!track.coded || track.off_unit == 0) continue;
            if (off_unit == 0) first_off_unit = target->place();
            off_unit += track.off_unit;
        }
    }
    if (off_unit > 0) {
        quantised.warnings.push_back(std::to_string(off_unit) +
                                     " rotations were not of unit length, and now are (the first in " +
                                     describe(scene, first_off_unit) + ")");
    }
    quantised.codings = make_codings(scene, tracks);
    return quantised;
}

}  // namespace cubewarp
