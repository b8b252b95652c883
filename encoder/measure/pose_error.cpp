#include "encoder/measure/pose_error.hpp"

#include <atomic>

#include "encoder/measure/pose_comparison.hpp"
#include "encoder/measure/reach.hpp"
#include "encoder/measure/track_error.hpp"

namespace cubewarp {
namespace {

bool same_timing(const Scene& source, const Clip& before, const Scene& result, const Clip& after) {
    return std::ranges::equal(before.channels, after.channels, [&](const Channel& a, const Channel& b) {
        if (!source.playable(before, a) || !result.playable(after, b)) return !result.playable(after, b);
        return same_times(source.curve(before.samplers[a.sampler]), result.curve(after.samplers[b.sampler]));
    });
}

// Part of one clip, played one way.
struct PosedStretch {
    std::size_t clip;
    const SampleTimes* times;
    std::size_t first_key;
    Poser::Channels channels;

    ErrorStats shown = {}, reach = {};
    std::vector<PoseComparison::Gap> gaps = {};

    // What a clip does on the rest pose's offsets is not what the file shows, so all of that counts as reach.
    PoseRecords records() { return {channels == Poser::Channels::all ? shown : reach, reach}; }
};

class PoseMeasure {
  public:
    PoseMeasure(const Scene& source, const Scene& result, const Match& match, const PoseRules& rules)
        : match_(match), pairing_(source, result, match, rules), times_(source.clips.size()) {}

    void plan(const Workers& workers, std::vector<std::string>& warnings) {
        const Scene& source = pairing_.source;
        std::vector<char> also_at_rest(times_.size());
        workers.run("posing", times_.size(), [&](std::size_t clip) {
            if (match_.clips[clip] == none) return;
            std::vector<ClipOf> clips{{source, source.clips[clip]}};
            // A result with other keys can stray between the source's.
            if (!same_timing(source, source.clips[clip], pairing_.result, result_clip(clip)))
                clips.push_back({pairing_.result, result_clip(clip)});
            times_[clip].emplace(clips);
            also_at_rest[clip] = static_cast<char>(pairing_.counts_reach && shortens_reach(source, source.clips[clip]));
        });
        for (std::size_t clip = 0; clip < times_.size(); ++clip) {
            if (!times_[clip]) continue;
            if (times_[clip]->thinned())
                warnings.push_back(
                    source.clips[clip].label +
                    " has too many different key times to be posed at each, so its pose error may be larger");
            for (std::size_t key = 0; key < times_[clip]->key_count(); key += SampleTimes::stretch_keys) {
                stretches_.push_back({clip, &*times_[clip], key, Poser::Channels::all});
                if (also_at_rest[clip] != 0)
                    stretches_.push_back({clip, &*times_[clip], key, Poser::Channels::rotations_and_weights});
            }
        }
    }

    // Starting just under another stretch's record saves work, and cannot hide the first place that reaches it.
    void measure_times(const Workers& workers) {
        constexpr double nearly_all = 0.999;
        std::atomic<double> shown{0};
        std::atomic<double> reach{0};
        workers.run("posing", stretches_.size(), [&](std::size_t i) {
            PosedStretch& stretch = stretches_[i];
            stretch.shown.largest = nearly_all * shown;
            stretch.reach.largest = nearly_all * reach;
            stretch.gaps = comparison(stretch).measure(stretch.times->stretch(stretch.first_key), stretch.records());
            if (stretch.shown.largest > shown) shown = stretch.shown.largest;
            if (stretch.reach.largest > reach) reach = stretch.reach.largest;
        });
        gather();
    }

    // Every stretch starts from the same records, so that the threads' timing decides nothing.
    void search_gaps(const Workers& workers) {
        workers.run("posing", stretches_.size(), [&](std::size_t i) {
            PosedStretch& stretch = stretches_[i];
            stretch.shown = {shown_.largest, 0, 0, {}};
            stretch.reach = {reach_.largest, 0, 0, {}};
            const PoseRecords records = stretch.records();
            std::erase_if(stretch.gaps, [&](const PoseComparison::Gap& gap) {
                return !gap.may_beat(records.shown.largest, records.reach.largest);
            });
            if (stretch.gaps.empty()) return;
            PoseComparison poses = comparison(stretch);
            for (const PoseComparison::Gap& gap : stretch.gaps) poses.search(gap, records);
        });
        gather();
    }

    void report(std::vector<Measurement>& list) const {
        ErrorStats shown = pairing_.instances;
        if (!stretches_.empty()) shown.merge(shown_);
        list.push_back({Topic::pose, none, shown});
        if (reach_.largest > 0) list.push_back({Topic::reach, none, reach_});
    }

    const ErrorStats& worst() const { return reach_.largest > shown_.largest ? reach_ : shown_; }

  private:
    const Clip& result_clip(std::size_t clip) const { return pairing_.result.clips[match_.clips[clip]]; }

    PoseComparison comparison(const PosedStretch& stretch) const {
        return {pairing_, Poser(pairing_.source, pairing_.source.clips[stretch.clip], {}, stretch.channels),
                Poser(pairing_.result, result_clip(stretch.clip), {}, stretch.channels)};
    }

    void gather() {
        const auto take = [](ErrorStats& all, const ErrorStats& own, std::size_t clip) {
            if (own.worst.node == none || own.largest <= all.largest) return;
            all.largest = own.largest;
            all.worst = own.worst;
            all.worst.clip = clip;
        };
        for (const PosedStretch& stretch : stretches_) {
            take(shown_, stretch.shown, stretch.clip);
            take(reach_, stretch.reach, stretch.clip);
        }
    }

    const Match& match_;
    PosePairing pairing_;
    std::vector<std::optional<SampleTimes>> times_;  // By clip.
    std::vector<PosedStretch> stretches_;
    ErrorStats shown_{0, 0, 1, {}}, reach_{0, 0, 1, {}};
};

}  // namespace

void measure_pose(const Scene& source, const Scene& result, const Match& match, const PoseRules& rules,
                  const Workers& workers, Measurements& measurements) {
    PoseMeasure poses(source, result, match, rules);
    poses.plan(workers, measurements.warnings);
    poses.measure_times(workers);
    poses.search_gaps(workers);
    poses.report(measurements.list);
}

void measure_part_pose(const Scene& source, const Scene& result, const Match& match, const PoseRules& rules,
                       const Workers& workers, Measurements& measurements) {
    PoseRules by_parts = rules;
    by_parts.units = part_diagonals(source);
    for (double& unit : by_parts.units) unit /= 100;
    PoseMeasure poses(source, result, match, by_parts);
    std::vector<std::string> warnings;  // The pose error has given the same.
    poses.plan(workers, warnings);
    poses.measure_times(workers);
    poses.search_gaps(workers);
    measurements.list.push_back({Topic::part_pose, none, poses.worst()});
}

}  // namespace cubewarp
