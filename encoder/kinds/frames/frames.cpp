#include "encoder/kinds/frames/frames.hpp"

#include "decoder/math/frame.hpp"
#include "encoder/codec/fit_frames.hpp"
#include "encoder/codec/fit_packed.hpp"
#include "encoder/codec/write_payload.hpp"
#include "encoder/kinds/cube_bounds.hpp"
#include "encoder/kinds/frame_repairs.hpp"
#include "encoder/rewrite/obstacle.hpp"

namespace cubewarp {
namespace {

// Two accessors, and every primitive that has both.
struct FramePair {
    std::size_t normals = none, tangents = none;
    std::vector<Slot> normal_slots, tangent_slots;

    Place place() const { return {.mesh = normal_slots.front().owner}; }
};

struct Outcome {
    FrameRepairs repairs;
    std::optional<CodedView> view;
    unsigned code_bits = 0;
    double best_degrees = 0;  // If the bound cannot be met.
};

FrameSet read_frames(const Scene& scene, const FramePair& pair, FrameRepairs& repairs) {
    const Accessor& normals = scene.accessors[pair.normals];
    const Accessor& tangents = scene.accessors[pair.tangents];
    FrameSet frames{std::vector<Quat>(normals.count), std::vector<bool>(normals.count)};
    for (std::size_t i = 0; i < normals.count; ++i) {
        const SourceFrame frame = orthonormal_frame(normals.element<3>(i), tangents.element<4>(i));
        frames.rotations[i] = frame_rotation(frame.normal, frame.tangent);
        frames.left_handed[i] = frame.left_handed;
        repairs.count(frame, true);
    }
    return frames;
}

double finest_frame_degrees(const FrameSet& frames) {
    const CodedTrack finest = fit_frames_to_bits(frames, max_code_bits);
    double miss = 0;
    for (std::size_t i = 0; i < finest.digits.size(); ++i) {
        miss = std::max(miss, frame_miss(widen(frames.rotations[i]), scalar::rotation(finest.grid, finest.digits[i])));
    }
    return 2 * arc_degrees(miss, 1);
}

// A normal and its tangent decode side by side. Three shorts are padded to four.
CodedView frame_view(const FramePair& pair, const PayloadKind& kind, const CodedTrack& track) {
    CodedView view(write_payload(kind, {&track, 1}));
    view.holds_vertices = true;
    view.byte_stride = element_size(kind.mode, kind.format);
    view.items = track.digits.size();
    const Component component = component_of(kind.format);
    view.placements = {{pair.normal_slots, 0, component},
                       {pair.tangent_slots, align4(3 * component_size(component)), component}};
    return view;
}

Outcome code_pair(const Scene& scene, const FramePair& pair, const EncodeOptions& options) {
    Outcome outcome;
    const FrameSet frames = read_frames(scene, pair, outcome.repairs);
    if (options.keep_skewed_tangents && outcome.repairs.any()) return outcome;

    const bool shorts = scene.accessors[pair.normals].component != Component::float32 &&
                        scene.accessors[pair.tangents].component != Component::float32 &&
                        suits_shorts(options.frame_error_degrees.value_or(1));
    const PayloadKind kind{Mode::frames, options.layout.value_or(Layout::packed),
                           shorts ? Format::snorm16 : Format::float32};
    const auto& bound = options.frame_error_degrees;
    std::optional<CodedTrack> track =
        bound ? fit_frames_to_error(frames, std::max(0.0, exact_bound(*bound, kind.format)), kind.layout)
              : fit_frames_to_bits(frames, options.frame_bits);
    if (track) {
        outcome.view = frame_view(pair, kind, *track);
        outcome.code_bits = code_bits(track->grid);
    } else {
        outcome.best_degrees =
            finest_frame_degrees(frames) + 2 * search_blur_degrees + decoder_slack_degrees(kind.format);
    }
    return outcome;
}

std::string obstacle_to_frames(const Source& source, const Primitive& primitive) {
    if (!primitive.compressed_by.empty()) return obstacle_to_coding(primitive);
    if (primitive.tangent == none) return "NORMAL without TANGENT";
    for (const std::size_t accessor : {primitive.normal, primitive.tangent}) {
        std::string obstacle = obstacle_to_coding(source.document, source.scene, accessor);
        if (!obstacle.empty()) return obstacle;
        if (leaves_zeros(source.scene.accessors[accessor])) return "has no bufferView";
    }
    return "";
}

class FrameKind final : public DataKind {
  public:
    explicit FrameKind(EncodeOptions options) : options_(std::move(options)) {}

    void find(const Source& source, Findings& findings) override {
        for (std::size_t mesh = 0; mesh < source.scene.meshes.size(); ++mesh) {
            for (std::size_t i = 0; i < source.scene.meshes[mesh].primitives.size(); ++i)
                add_primitive(source, mesh, i, findings);
        }
    }

    void code(const Source& source, const Findings& findings, const Workers& workers, Coded& coded) override {
        leave_what_others_need(findings, coded);
        std::vector<Outcome> outcomes(pairs_.size());
        workers.run("coding frames", pairs_.size(),
                    [&](std::size_t i) { outcomes[i] = code_pair(source.scene, pairs_[i], options_); });

        const auto worst = std::ranges::max_element(outcomes, {}, &Outcome::best_degrees);
        if (worst != outcomes.end() && worst->best_degrees > 0) {
            const FramePair& pair = pairs_[static_cast<std::size_t>(worst - outcomes.begin())];
            throw Unreachable(&Limits::frame, worst->best_degrees, pair.normals, describe(source.scene, pair.place()));
        }

        std::vector<std::pair<Place, FrameRepairs>> repairs;
        for (std::size_t i = 0; i < pairs_.size(); ++i) {
            if (outcomes[i].view) repairs.emplace_back(pairs_[i].place(), outcomes[i].repairs);
        }
        warn_of_repairs(source.scene, repairs, "; --keep-skewed-tangents leaves such primitives alone", coded.warnings);
        const auto is_coarse = [](const Outcome& outcome) { return outcome.view && outcome.code_bits <= 16; };
        if (!options_.frame_error_degrees && std::ranges::any_of(outcomes, is_coarse)) {
            coded.notes.emplace_back(
                "16-bit frames move normals by up to about 7°, which shows on glossy surfaces; --frame-bits 24 keeps "
                "them within about 1°");
        }
        for (std::size_t i = 0; i < pairs_.size(); ++i) {
            if (outcomes[i].view) {
                coded.parts.push_back({Topic::frames, none, std::move(*outcomes[i].view)});
            } else {
                coded.left_alone.push_back(
                    {Topic::frames, "has frames that need repair (--keep-skewed-tangents)", pairs_[i].place()});
            }
        }
    }

  private:
    void add_primitive(const Source& source, std::size_t mesh, std::size_t index, Findings& findings) {
        const Primitive& primitive = source.scene.meshes[mesh].primitives[index];
        if (primitive.normal == none || primitive.normal < findings.first_accessor) return;
        if (const std::string obstacle = obstacle_to_frames(source, primitive); !obstacle.empty()) {
            findings.left_alone.push_back({Topic::frames, obstacle, {.mesh = mesh}});
            return;
        }
        const auto [entry, is_new] = index_.emplace(std::pair(primitive.normal, primitive.tangent), pairs_.size());
        if (is_new) {
            pairs_.push_back({primitive.normal, primitive.tangent, {}, {}});
            findings.codable.push_back(
                {Topic::frames, source.scene.accessors[primitive.normal].count, {primitive.normal, primitive.tangent}});
        }
        pairs_[entry->second].normal_slots.push_back(Slot::attribute_of(mesh, index, "NORMAL"));
        pairs_[entry->second].tangent_slots.push_back(Slot::attribute_of(mesh, index, "TANGENT"));
    }

    void leave_what_others_need(const Findings& findings, Coded& coded) {
        std::vector<FramePair> free;
        for (FramePair& pair : pairs_) {
            const auto needed = std::ranges::find_if(
                pair.normal_slots, [&](const Slot& slot) { return findings.kept_exact.contains(slot); });
            if (needed == pair.normal_slots.end()) {
                free.push_back(std::move(pair));
            } else {
                coded.left_alone.push_back({Topic::frames, findings.kept_exact.at(*needed), pair.place()});
            }
        }
        pairs_ = std::move(free);
    }

    EncodeOptions options_;
    std::vector<FramePair> pairs_;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> index_;  // From two accessors to their pair.
};

}  // namespace

std::unique_ptr<DataKind> frame_kind(const EncodeOptions& options) {
    return std::make_unique<FrameKind>(options);
}

}  // namespace cubewarp
