#include "encoder/kinds/frames/frames.hpp"

#include "decoder/math/frame.hpp"
#include "encoder/codec/fit_frames.hpp"
#include "encoder/codec/fit_packed.hpp"

namespace cubewarp {
namespace {

struct Repairs {
    std::size_t skewed = 0, without_tangent = 0, without_normal = 0, without_handedness = 0;

    bool any() const { return skewed + without_tangent + without_normal + without_handedness > 0; }
};

struct Outcome {
    Repairs repairs;
    std::optional<Coding> coding;
    double best_degrees = 0;  // If the bound cannot be met.
};

FrameSet read_frames(const Scene& scene, const Target& target, Repairs& repairs) {
    const Accessor& normals = scene.accessors[target.accessor];
    const Accessor& tangents = scene.accessors[target.tangents];
    FrameSet frames{std::vector<Quat>(normals.count), std::vector<bool>(normals.count)};
    for (std::size_t i = 0; i < normals.count; ++i) {
        const SourceFrame frame = orthonormal_frame(normals.element<3>(i), tangents.element<4>(i));
        frames.rotations[i] = frame_rotation(frame.normal, frame.tangent);
        frames.left_handed[i] = frame.left_handed;
        repairs.skewed += frame.skewed && frame.has_tangent ? 1 : 0;
        repairs.without_tangent += frame.has_tangent ? 0 : 1;
        repairs.without_normal += frame.has_normal ? 0 : 1;
        repairs.without_handedness += frame.has_handedness ? 0 : 1;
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

Outcome quantise_pair(const Scene& scene, const Target& target, const EncodeOptions& options) {
    Outcome outcome;
    const FrameSet frames = read_frames(scene, target, outcome.repairs);
    if (options.keep_skewed_tangents && outcome.repairs.any()) return outcome;

    const bool shorts = scene.accessors[target.accessor].component != Component::float32 &&
                        scene.accessors[target.tangents].component != Component::float32 &&
                        suits_shorts(options.frame_error_degrees.value_or(1));
    const PayloadKind kind{Mode::frames, options.layout.value_or(Layout::packed),
                           shorts ? Format::snorm16 : Format::float32};
    const auto& bound = options.frame_error_degrees;
    std::optional<CodedTrack> track =
        bound ? fit_frames_to_error(frames, std::max(0.0, exact_bound(*bound, kind.format)), kind.layout)
              : fit_frames_to_bits(frames, options.frame_bits);
    if (track) {
        outcome.coding = {{&target}, kind, std::move(*track), {}};
    } else {
        outcome.best_degrees =
            finest_frame_degrees(frames) + 2 * search_blur_degrees + decoder_slack_degrees(kind.format);
    }
    return outcome;
}

void warn_of_repairs(const Scene& scene, std::span<const Target* const> pairs, std::span<const Outcome> outcomes,
                     std::vector<std::string>& warnings) {
    constexpr std::array<std::pair<std::size_t Repairs::*, std::string_view>, 4> kinds{{
        {&Repairs::skewed, "tangents leant more than 1 degree towards their normals, and were made perpendicular"},
        {&Repairs::without_tangent, "tangents were zero, not finite or along their normals, and were replaced"},
        {&Repairs::without_normal, "normals were zero or not finite, and were replaced"},
        {&Repairs::without_handedness, "tangents had no sign in w, and were made right-handed"},
    }};
    for (const auto& [counter, text] : kinds) {
        std::size_t count = 0;
        const Target* first = nullptr;
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            if (!outcomes[i].coding || outcomes[i].repairs.*counter == 0) continue;
            count += outcomes[i].repairs.*counter;
            if (first == nullptr) first = pairs[i];
        }
        if (first == nullptr) continue;
        warnings.push_back(std::to_string(count) + " " + std::string(text) + " (the first in " +
                           describe(scene, first->place()) + "); --keep-skewed-tangents leaves such primitives alone");
    }
}

}  // namespace

Quantised quantise_frames(const Scene& scene, std::span<const Target> targets, const EncodeOptions& options,
                          const Workers& workers) {
    std::vector<const Target*> pairs;
    for (const Target& target : targets) {
        if (target.kind == Kind::frames) pairs.push_back(&target);
    }
    std::vector<Outcome> outcomes(pairs.size());
    workers.run("coding frames", pairs.size(),
                [&](std::size_t i) { outcomes[i] = quantise_pair(scene, *pairs[i], options); });

    const auto worst = std::ranges::max_element(outcomes, {}, &Outcome::best_degrees);
    if (worst != outcomes.end() && worst->best_degrees > 0) {
        const Target& target = *pairs[static_cast<std::size_t>(worst - outcomes.begin())];
        throw unreachable("--frame-error", *options.frame_error_degrees, worst->best_degrees, target.accessor,
                          describe(scene, target.place()));
    }

    Quantised quantised;
    warn_of_repairs(scene, pairs, outcomes, quantised.warnings);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (outcomes[i].coding) {
            quantised.codings.push_back(std::move(*outcomes[i].coding));
        } else {
            quantised.left_alone.push_back(
                {Kind::frames, "has frames that need repair (--keep-skewed-tangents)", pairs[i]->place()});
        }
    }
    return quantised;
}

}  // namespace cubewarp
