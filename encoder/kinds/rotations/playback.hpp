// Plays coded tracks before they are in any document.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "encoder/kinds/rotations/tracks.hpp"
#include "encoder/measure/body.hpp"
#include "encoder/measure/errors.hpp"

namespace cubewarp {

// What a track's accessor will hold under some coding. With no coding it is the source's.
class Playback {
  public:
    Playback(const Scene& scene, const Track& track, const std::optional<CodedTrack>& coded);
    Playback(const Playback&) = delete;
    Playback& operator=(const Playback&) = delete;

    Curve curve(const Scene& scene, const Sampler& sampler) const {
        return {scene.accessors[sampler.input], accessor_, sampler.interpolation};
    }

  private:
    std::vector<Quat> values_;
    Accessor accessor_;
};

// The exact pose error of a clip, as the report will measure it, if it is above `floor`; otherwise `floor`.
// `tracks` is by sampler, and null where that is not coded.
ErrorStats clip_pose_error(const Scene& scene, std::size_t clip, std::span<const Body> bodies,
                           std::span<const Track* const> tracks, double floor);

}  // namespace cubewarp
