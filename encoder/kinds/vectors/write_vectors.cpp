#include "encoder/kinds/vectors/write_vectors.hpp"

#include "encoder/kinds/bundle.hpp"

namespace cubewarp {

std::vector<CodedPart> write_vectors(std::span<const VectorCoding> codings, const Workers& workers) {
    std::vector<StoredTrack> stored;
    for (const VectorCoding& coding : codings) {
        const std::size_t size = (coding.track.keys.size() + coding.tangents.size()) * 3 * sizeof(float);
        stored.push_back({coding.targets, size, Component::float32, Placement::Bounds::restated});
    }
    const auto write = [&](std::span<const std::size_t> bundle) {
        std::vector<const vectors::FittedTrack*> tracks;
        std::vector<Float3> tangents;
        for (const std::size_t i : bundle) {
            tracks.push_back(&codings[i].track);
            tangents.insert(tangents.end(), codings[i].tangents.begin(), codings[i].tangents.end());
        }
        return vectors::write_tracks(tracks, tangents);
    };
    return write_bundles(stored, write, workers);
}

}  // namespace cubewarp
