// Reads the channels of one clip as tracks for a budget, and says why it leaves any as they are.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "encoder/budget/candidate.hpp"
#include "encoder/codec/clips/fit_keys.hpp"
#include "encoder/kinds/kind.hpp"

namespace cubewarp {

// The keys of one or more samplers that are equal in all that matters.
class ClipTrack final : public TrackCandidate {
  public:
    ClipTrack(clips::SourceKeys keys, std::vector<float> seconds)
        : times(std::move(seconds)), fitter_(std::move(keys)) {}

    std::vector<float> times;
    std::vector<std::size_t> nodes;  // Those that it drives.
    double coarsest = HUGE_VAL;

    const clips::SourceKeys& source() const { return fitter_.source(); }
    const clips::FittedKeys& fitted() const { return fitted_; }
    double range() const { return fitter_.range(); }

    // Bounds are in the units of clips::furthest_key().
    void fit(double bound) override;
    void aim_at(double bound) { bound_ = std::min(bound, coarsest); }
    double bound() const override { return bound_; }
    double ceiling() const override { return coarsest; }
    bool is_coded() const override { return true; }
    double bits() const override { return static_cast<double>(fitted_.bits); }
    DecodedKeys decoded() const override;

    // See KeyFitter::steer(). Returns whether there is a new fit.
    bool steer(double bound, const KeyPricer& price);
    // Goes back to an earlier fit.
    void restore(double bound, const clips::FittedKeys& fitted) {
        bound_ = bound;
        fitted_ = fitted;
    }

    // The error of the last fit, if that was a constant.
    double constant_error() const;

  private:
    clips::KeyFitter fitter_;
    clips::FittedKeys fitted_;
    double bound_ = 0;
};

struct ClipTracks {
    std::vector<std::unique_ptr<ClipTrack>> tracks;
    std::vector<ClipTrack*> by_sampler;  // Null where it stays as it is.
    std::vector<bool> listed;            // By channel: whether the JSON must keep it.
    std::vector<LeftAlone> left_alone;
};

// Throws for a rotation that is not finite.
ClipTracks read_clip_tracks(const Source& source, std::size_t clip);

}  // namespace cubewarp
