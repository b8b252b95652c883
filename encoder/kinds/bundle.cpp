#include "encoder/kinds/bundle.hpp"

#include <algorithm>
#include <cassert>

namespace cubewarp {
namespace {

// The one clip that plays all of these targets, or none.
std::size_t sole_clip(std::span<const Target* const> targets) {
    const std::size_t clip = targets.front()->uses.front().slot.owner;
    for (const Target* target : targets) {
        if (std::ranges::any_of(target->uses, [&](const Use& use) { return use.slot.owner != clip; })) return none;
    }
    return clip;
}

std::vector<std::vector<std::size_t>> make_bundles(std::span<const StoredTrack> tracks) {
    std::vector<std::vector<std::size_t>> bundles;
    std::map<std::pair<std::size_t, Component>, std::size_t> by_clip;
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        std::size_t bundle = bundles.size();
        if (tracks[i].targets.front()->is_track())
            bundle =
                by_clip.emplace(std::pair(sole_clip(tracks[i].targets), tracks[i].component), bundle).first->second;
        if (bundle == bundles.size()) bundles.emplace_back();
        bundles[bundle].push_back(i);
    }
    for (std::vector<std::size_t>& bundle : bundles)
        std::stable_partition(bundle.begin(), bundle.end(),
                              [&](std::size_t i) { return !tracks[i].targets.front()->cubic(); });
    return bundles;
}

CodedPart write_bundle(std::span<const StoredTrack> tracks, std::span<const std::size_t> bundle,
                       const PayloadWriter& write) {
    const Target& first = *tracks[bundle.front()].targets.front();
    CodedPart part{first.topic, none, CodedView(write(bundle))};
    part.view.holds_vertices = first.uses.front().slot.role == Slot::Role::attribute;
    std::size_t offset = 0;
    for (const std::size_t i : bundle) {
        for (const Target* target : tracks[i].targets) {
            Placement placement{{}, offset, tracks[i].component, tracks[i].bounds};
            for (const Use& use : target->uses) placement.slots.push_back(use.slot);
            part.view.placements.push_back(std::move(placement));
            part.view.items += target->key_count;
        }
        offset += tracks[i].decoded_size;
    }
    assert(offset == part.view.view.data.size());
    return part;
}

}  // namespace

std::vector<CodedPart> write_bundles(std::span<const StoredTrack> tracks, const PayloadWriter& write,
                                     const Workers& workers) {
    const std::vector<std::vector<std::size_t>> bundles = make_bundles(tracks);
    std::vector<CodedPart> parts(bundles.size());
    workers.run("writing payloads", bundles.size(),
                [&](std::size_t i) { parts[i] = write_bundle(tracks, bundles[i], write); });
    return parts;
}

}  // namespace cubewarp
