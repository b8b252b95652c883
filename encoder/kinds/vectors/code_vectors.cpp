#include "encoder/kinds/vectors/code_vectors.hpp"

#include <algorithm>
#include <map>

#include "encoder/kinds/vectors/resettle.hpp"

namespace cubewarp {
namespace {

using VectorBundle = std::vector<const VectorCoding*>;

std::vector<VectorBundle> bundle_by_clip(std::span<const VectorCoding> codings) {
    std::map<std::size_t, VectorBundle> by_clip;
    for (const bool cubic : {false, true}) {
        for (const VectorCoding& coding : codings) {
            const std::size_t clip = coding.uses.front().owner;
            const bool shared = std::ranges::any_of(coding.uses, [&](const Use& use) { return use.owner != clip; });
            if (coding.tangents.empty() != cubic) by_clip[shared ? none : clip].push_back(&coding);
        }
    }
    std::vector<VectorBundle> bundles;
    bundles.reserve(by_clip.size());
    for (auto& entry : by_clip) bundles.push_back(std::move(entry.second));
    return bundles;
}

View write_vector_view(const VectorBundle& bundle) {
    std::vector<const vectors::FittedTrack*> tracks;
    std::vector<vectors::Key> tangents;
    for (const VectorCoding* coding : bundle) {
        tracks.push_back(&coding->track);
        tangents.insert(tangents.end(), coding->tangents.begin(), coding->tangents.end());
    }
    return coded_view(vectors::write_tracks(tracks, tangents));
}

}  // namespace

Tally install_vectors(Document& document, std::span<const VectorCoding> codings, Storage& storage,
                      const Workers& workers) {
    const std::vector<VectorBundle> bundles = bundle_by_clip(codings);
    std::vector<View> views(bundles.size());
    workers.run("writing payloads", views.size(), [&](std::size_t i) { views[i] = write_vector_view(bundles[i]); });

    Tally tally;
    const std::size_t first_view = document.views.size();
    for (View& view : views) {
        tally.bytes_after += view.payload.size();
        add_coded_view(document, std::move(view), Mode::vectors);
    }
    std::vector<Resettling> moves;
    const auto clips = array_member(document.json, "animations");
    for (std::size_t i = 0; i < bundles.size(); ++i) {
        std::size_t offset = 0;
        for (const VectorCoding* coding : bundles[i]) {
            moves.push_back({{}, first_view + i, offset});
            for (const Use& use : coding->uses) {
                moves.back().slots.push_back(member(array_member(clips[use.owner], "samplers")[use.item], "output"));
            }
            tally.items += coding->track.keys.size();
            offset += (coding->track.keys.size() + coding->tangents.size()) * sizeof(vectors::Key);
        }
    }
    resettle(document, moves, storage, tally);
    return tally;
}

}  // namespace cubewarp
