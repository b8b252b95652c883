#include "encoder/kinds/rotations/write_rotations.hpp"

#include "encoder/kinds/bundle.hpp"

namespace cubewarp {

std::vector<CodedPart> write_rotations(std::vector<RotationCoding> codings, const Workers& workers) {
    std::vector<StoredTrack> stored;
    stored.reserve(codings.size());
    for (const RotationCoding& coding : codings) {
        const std::size_t size =
            coding.track.digits.size() * element_size(Mode::rotations, coding.kind.format) + coding.tangents.size();
        stored.push_back({coding.targets, size, component_of(coding.kind.format)});
    }
    const auto write = [&](std::span<const std::size_t> bundle) {
        std::vector<CodedTrack> tracks;
        std::vector<std::uint8_t> tangents;
        for (const std::size_t i : bundle) {
            tracks.push_back(std::move(codings[i].track));
            tangents.insert(tangents.end(), codings[i].tangents.begin(), codings[i].tangents.end());
        }
        return write_payload(codings[bundle.front()].kind, tracks, tangents);
    };
    return write_bundles(stored, write, workers);
}

}  // namespace cubewarp
