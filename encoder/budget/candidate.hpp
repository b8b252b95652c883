// What a track offers to a pose budget, which knows nothing of how it is coded.
#pragma once

#include <vector>

#include "decoder/gltf/accessor.hpp"

namespace cubewarp {

// What a sampler's output will hold. The accessor reads the values, so a copy would read the wrong ones.
struct DecodedKeys {
    DecodedKeys(std::vector<float> floats, std::size_t width) : values(std::move(floats)), accessor(values, width) {}
    DecodedKeys(const DecodedKeys&) = delete;
    DecodedKeys(DecodedKeys&&) = default;

    std::vector<float> values;
    Accessor accessor;
};

class TrackCandidate {
  public:
    TrackCandidate() = default;
    TrackCandidate(TrackCandidate&&) = default;
    TrackCandidate& operator=(TrackCandidate&&) = default;
    virtual ~TrackCandidate() = default;

    // Codes the track within this bound, or the nearest that its ceiling and the format allow. The same bound always
    // gives the same coding, and so does the one that bound() then returns.
    virtual void fit(double bound) = 0;

    virtual double bound() const = 0;
    virtual double ceiling() const = 0;  // The coarsest bound that it takes.

    // Of the last fit. A track that could not be coded stays exact, and has the bits and the keys of its source.
    virtual bool is_coded() const = 0;
    virtual double bits() const = 0;
    virtual DecodedKeys decoded() const = 0;
};

}  // namespace cubewarp
