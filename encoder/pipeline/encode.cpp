#include "encoder/pipeline/encode.hpp"

#include <cmath>
#include <stdexcept>

#include "encoder/codec/relayout.hpp"
#include "encoder/kinds/flipbooks/flipbooks.hpp"
#include "encoder/kinds/frames/frames.hpp"
#include "encoder/kinds/rotations/rotations.hpp"
#include "encoder/kinds/vectors/vectors.hpp"
#include "encoder/measure/extent.hpp"
#include "encoder/pipeline/refusal.hpp"
#include "encoder/rewrite/compact_clips.hpp"

namespace cubewarp {
namespace {

// A code width replaces every bound on rotations, and a pose error replaces their angle.
Limits limits_of(const EncodeOptions& options) {
    Limits limits;
    const bool by_angle = !options.rotation_bits && !options.pose_error_distance;
    limits.rotation = {by_angle ? options.rotation_error_degrees : any_angle};
    limits.frame = {options.frame_error_degrees.value_or(any_angle)};
    if (!options.rotation_bits) limits.pose = {options.pose_error_distance.value_or(unlimited)};
    if (limits.pose.is_set()) limits.min_reach = min_reach_of(options);
    limits.translation = {options.translation_error_distance.value_or(unlimited)};
    limits.vertex = {options.vertex_error_distance.value_or(unlimited),
                     options.vertex_error_percent.value_or(unlimited)};
    if (limits.vertex.is_set()) limits.normal = {options.normal_error_degrees};
    limits.stillness = {0};
    return limits;
}

Topics topics_under(const Limits& limits) {
    Topics topics = all_topics();
    std::erase_if(topics, [&](Topic topic) {
        return info_of(topic).exact_by_default && !info_of(topic).limit_in(limits).is_set();
    });
    return topics;
}

// Data that is coded already keeps its digits, so a change of layout adds no error.
void change_layouts(Document& document, Layout layout, const Workers& workers) {
    workers.run("changing layouts", document.views.size(), [&](std::size_t i) {
        View& view = document.views[i];
        PayloadInfo info;
        if (view.compression != cubewarp_extension || inspect_payload(view.payload, info) != Status::ok) return;
        if (info.layout == layout || !has_digits(info.mode)) return;
        auto payload = relayout(view.payload, layout);
        if (!payload) throw Error(pointer_to("bufferViews", i), describe(Status::bad_grid));
        view.payload = Bytes(std::move(*payload));
    });
}

// The size that percentages are of, or 0 if there are none.
double size_for_percentages(const EncodeOptions& options, const Scene& scene) {
    if (!options.pose_error_percent && !options.translation_error_percent) return 0;
    const double size = model_diagonal(scene);
    // A model with nothing to animate needs no size, and any will do.
    if (!(size > 0) && !scene.clips.empty())
        throw Error("", "the model has no size for a percentage to be of; give a distance");
    return size > 0 ? size : 1;
}

EncodeOptions with_distances(EncodeOptions options, double size) {
    const auto resolve = [&](std::optional<double>& distance, std::optional<double>& percent) {
        if (percent) distance = std::min(distance.value_or(unlimited), *std::exchange(percent, {}) * size / 100);
    };
    resolve(options.pose_error_distance, options.pose_error_percent);
    resolve(options.translation_error_distance, options.translation_error_percent);
    return options;
}

Coded code_or_refuse(Rewrite& rewrite, const EncodeOptions& options, double size, std::size_t first_accessor) {
    const auto code = [&](const EncodeOptions& chosen) {
        return rewrite.code(kinds_for(with_distances(chosen, size)), {first_accessor});
    };
    try {
        return code(options);
    } catch (const Unreachable& cause) {
        EncodeOptions other = options;
        AskedBound asked{"--rotation-error"};
        double* value = &other.rotation_error_degrees;
        if (cause.bound == &Limits::frame) {
            asked = {"--frame-error"};
            value = &*other.frame_error_degrees;
        } else if (cause.bound == &Limits::pose && !other.pose_error_distance) {
            asked = {"--pose-error", 0, size / 100, "%"};
            value = &*other.pose_error_percent;
        } else if (cause.bound == &Limits::pose) {
            other = with_distances(other, size);
            asked = {"--pose-error"};
            value = &*other.pose_error_distance;
        }
        asked.value = *value;
        throw refusal(asked, cause, [&](double tried) {
            *value = tried;
            try {
                code(other);
                return true;
            } catch (const Unreachable& again) {
                return again.bound != cause.bound;
            }
        });
    }
}

FinalCheck encode_unchecked(Document& document, const EncodeOptions& options, const Workers& workers,
                            std::size_t first_accessor) {
    Rewrite rewrite(document, workers);
    const double size = size_for_percentages(options, rewrite.source());
    Coded coded = code_or_refuse(rewrite, options, size, first_accessor);
    if (options.layout) change_layouts(document, *options.layout, workers);
    rewrite.install(std::move(coded));
    rewrite.arrange({options.split_clips, options.meshopt});
    const Limits limits = limits_of(with_distances(options, size));
    FinalCheck check = rewrite.finish(topics_under(limits), limits);
    if (const auto packed = options.fallback ? std::nullopt : with_clips_packed(document))
        check.report.binary_bytes.after = packed->stored_bytes();
    return check;
}

}  // namespace

void check_options(const EncodeOptions& options) {
    const auto require = [](bool holds, const char* otherwise) {
        if (!holds) throw std::invalid_argument(otherwise);
    };
    const auto is_angle = [](double degrees) { return degrees > 0 && degrees <= 45; };
    const unsigned bits = options.rotation_bits.value_or(32);
    require(is_angle(options.rotation_error_degrees), "--rotation-error must be above 0 and at most 45 degrees");
    require(is_angle(options.frame_error_degrees.value_or(1)), "--frame-error must be above 0 and at most 45 degrees");
    require(bits >= 16 && bits <= max_code_bits, "--rotation-bits must be from 16 to 48");
    const auto is_distance = [](std::optional<double> value) {
        return !value || (*value > 0 && std::isfinite(*value));
    };
    require(is_distance(options.pose_error_distance) && is_distance(options.pose_error_percent),
            "--pose-error must be above 0");
    const double reach = min_reach_of(options).value;
    require(reach >= 0 && std::isfinite(reach), "--min-reach must be 0 or more");
    require(is_distance(options.translation_error_distance) && is_distance(options.translation_error_percent),
            "--translation-error must be above 0");
    require(is_distance(options.vertex_error_distance) && is_distance(options.vertex_error_percent),
            "--vertex-error must be above 0");
    require(is_angle(options.normal_error_degrees), "--normal-error must be above 0 and at most 45 degrees");
    require(options.frame_bits == 16 || options.frame_bits == 24 || options.frame_bits == 32,
            "--frame-bits must be 16, 24 or 32");
}

DataKinds kinds_for(const EncodeOptions& options) {
    const Limits limits = limits_of(options);
    DataKinds kinds;
    if (limits.translation.is_set())
        kinds.push_back(
            vector_kind(limits.translation.value, limits.pose.is_set() ? options.pose_error_distance : std::nullopt));
    kinds.push_back(rotation_kind(options));
    kinds.push_back(frame_kind(options));
    if (limits.vertex.is_set()) kinds.push_back(flipbook_kind(limits.vertex, options.normal_error_degrees));
    return kinds;
}

Report encode_document(Document& document, const EncodeOptions& options, const Workers& workers,
                       std::size_t first_accessor) {
    return encode_unchecked(document, options, workers, first_accessor).run(workers);
}

Report encode_paths(const RewritePaths& paths, const EncodeOptions& options, Progress* progress) {
    check_options(options);
    const Workers workers(options.threads, progress);
    return rewrite_file(paths, {options.read, options.fallback, options.split_clips}, workers,
                        [&](Document& document) { return encode_unchecked(document, options, workers, 0); });
}

std::string encode_file(const std::filesystem::path& input, const std::filesystem::path& output,
                        const EncodeOptions& options) {
    return dump_report(encode_paths({input, output}, options).to_json());
}

}  // namespace cubewarp
