#include "encoder/kinds/clips/clips.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "decoder/gltf/packed_clips.hpp"
#include "encoder/codec/clips/write_clip.hpp"
#include "encoder/kinds/clips/clip_budget.hpp"

namespace cubewarp {
namespace {

// Gathers slots into placements: one for each accessor of the source and each place in a view.
class Placements {
  public:
    void add(const Slot& slot, std::size_t accessor, std::size_t offset, std::size_t count) {
        const auto [entry, is_new] = known_.emplace(std::pair(accessor, offset), list_.size());
        // glTF requires the bounds of key times.
        const auto bounds =
            slot.role == Slot::Role::sampler_input ? Placement::Bounds::required : Placement::Bounds::dropped;
        if (is_new) list_.push_back({{}, offset, Component::float32, bounds, count});
        list_[entry->second].slots.push_back(slot);
    }

    std::vector<Placement> take() { return std::move(list_); }

  private:
    std::vector<Placement> list_;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> known_;
};

// The outputs of the channels that rest. Until compact_clips() drops them again, they read a plain view.
class RestValues {
  public:
    void add(const Source& source, const Slot& slot, const clips::ChannelEntry& entry) {
        const std::vector<float> keys = rest_keys(array_member(source.document.json, "nodes")[entry.node], entry);
        const auto [known, is_new] = offsets_.emplace(keys, bytes_.size());
        if (is_new) bytes_.insert(bytes_.end(), bytes_of(keys).begin(), bytes_of(keys).end());
        placements_.add(slot, source.scene.clips[slot.owner].samplers[slot.item].output, known->second,
                        keys.size() / entry.width);
    }

    void add_to(Coded& coded) {
        if (bytes_.empty()) return;
        CodedView& view = coded.parts.emplace_back(CodedPart{Topic::clips}).view;
        view.view.data = Bytes(std::move(bytes_));
        view.mode = Mode::clip;
        view.placements = placements_.take();
    }

  private:
    std::vector<std::uint8_t> bytes_;
    std::map<std::vector<float>, std::size_t> offsets_;
    Placements placements_;
};

CodedView write_payload_of(const Scene& scene, std::size_t index, const ClipTracks& tracks) try {
    std::vector<clips::ClipChannel> channels;
    std::size_t keys = 0;
    for (const Channel& channel : scene.clips[index].channels) {
        clips::ClipChannel& written = channels.emplace_back();
        written.listed = tracks.listed[channels.size() - 1];
        const ClipTrack* track = tracks.by_sampler[channel.sampler];
        if (track == nullptr) continue;
        written = {static_cast<std::uint32_t>(channel.node), written.listed, &track->source(), &track->fitted(),
                   track->times};
        keys += track->times.size();
    }
    CodedView view(write_clip(channels));
    view.items = keys;
    return view;
} catch (const std::length_error& error) {
    throw Error(pointer_to("animations", index), error.what());
}

void place_samplers(const Source& source, std::size_t index, CodedView& view, RestValues& rests) {
    const Clip& clip = source.scene.clips[index];
    const std::vector<clips::ChannelEntry> table = clip_table(view.view);
    Placements placements;
    std::vector<bool> placed(clip.samplers.size());
    for (std::size_t i = 0; i < table.size(); ++i) {
        const clips::ChannelEntry& entry = table[i];
        const std::size_t sampler = clip.channels[i].sampler;
        if (entry.storage == clips::Storage::absent || placed[sampler]) continue;
        placed[sampler] = true;
        placements.add({Slot::Role::sampler_input, index, sampler}, clip.samplers[sampler].input, entry.times,
                       entry.key_count);
        const std::size_t output = clip.samplers[sampler].output;
        if (entry.has_values()) {
            placements.add(Slot::output_of(index, sampler), output, entry.values,
                           entry.key_count * entry.key_floats() / source.scene.accessors[output].width);
        } else {
            rests.add(source, Slot::output_of(index, sampler), entry);
        }
    }
    view.placements = placements.take();
}

class ClipKind final : public DataKind {
  public:
    ClipKind(double limit, PoseRules rules) : limit_(limit), rules_(std::move(rules)) {}

    // A clip's keys are read when it is coded, so that only a few clips are in memory at a time.
    void find(const Source& source, Findings& /*findings*/) override {
        for (const Clip& clip : source.scene.clips) {
            for (const Sampler& sampler : clip.samplers) key_count_ += source.scene.accessors[sampler.input].count;
        }
    }

    void code(const Source& source, const Findings& /*findings*/, const Workers& workers, Coded& coded) override {
        const std::size_t count = source.scene.clips.size();
        if (count == 0) return;
        const ClipBudget budget(source.scene, rules_);
        std::vector<std::optional<CodedView>> views(count);
        std::vector<std::vector<LeftAlone>> left_alone(count);
        workers.run("packing clips", count, [&](std::size_t clip) {
            ClipTracks tracks = read_clip_tracks(source, clip);
            left_alone[clip] = std::move(tracks.left_alone);
            if (tracks.tracks.empty()) return;
            std::size_t longest = 0;
            for (const auto& track : tracks.tracks) longest = std::max(longest, track->times.size());
            budget.fit(clip, tracks, limit_, ClipEffort::for_clip(key_count_, longest));
            views[clip] = write_payload_of(source.scene, clip, tracks);
        });

        RestValues rests;
        for (std::size_t clip = 0; clip < count; ++clip) {
            std::ranges::move(left_alone[clip], std::back_inserter(coded.left_alone));
            if (!views[clip]) continue;
            place_samplers(source, clip, *views[clip], rests);
            coded.parts.push_back({Topic::clips, none, std::move(*views[clip])});
        }
        rests.add_to(coded);
    }

  private:
    double limit_;
    PoseRules rules_;
    std::size_t key_count_ = 0;
};

}  // namespace

std::unique_ptr<DataKind> clip_kind(double limit, PoseRules rules) {
    return std::make_unique<ClipKind>(limit, std::move(rules));
}

}  // namespace cubewarp
