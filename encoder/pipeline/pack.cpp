#include "encoder/pipeline/pack.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "decoder/gltf/printable.hpp"
#include "decoder/gltf/readable.hpp"
#include "encoder/kinds/clips/clips.hpp"
#include "encoder/kinds/flipbooks/flipbooks.hpp"
#include "encoder/kinds/frames/frames.hpp"
#include "encoder/measure/extent.hpp"
#include "encoder/pipeline/refusal.hpp"
#include "encoder/rewrite/compact_clips.hpp"

namespace cubewarp {
namespace {

// What the clips must meet, in the terms of the coder and of the check.
struct PackGoal {
    double limit = 1;
    PoseRules rules;
    Limits limits;
};

PackGoal goal_of(const PackOptions& options, const Scene& scene) {
    PackGoal goal;
    Limits& limits = goal.limits;
    goal.rules.min_reach = limits.min_reach = options.min_reach_distance ? Tolerance{*options.min_reach_distance, false}
                                                                         : Tolerance{options.min_reach_percent, true};
    limits.rotation = {any_angle};
    limits.stillness = {0};
    limits.frame = limits.normal = {options.normal_error_degrees};
    if (options.tolerance_distance) {
        limits.pose = limits.vertex = {goal.limit = *options.tolerance_distance};
        return goal;
    }

    limits.vertex = {unlimited, options.tolerance_percent};
    std::vector<double> sizes = part_diagonals(scene);
    std::set<double> distinct(sizes.begin(), sizes.end());
    distinct.erase(0);
    // Most files are one character, and then one distance says it all.
    if (distinct.size() == 1) limits.pose = {goal.limit = *distinct.begin() * options.tolerance_percent / 100};
    if (distinct.size() <= 1) return goal;
    for (double& size : sizes) size /= 100;
    goal.rules.units = std::move(sizes);
    limits.part_pose = {goal.limit = options.tolerance_percent};
    return goal;
}

std::unique_ptr<DataKind> frames_within(double degrees) {
    EncodeOptions options;
    options.frame_error_degrees = degrees;
    options.layout = Layout::stream;
    return frame_kind(options);
}

// Clips and flipbooks can stay exact, so only frames can be asked for too much.
Coded code_all(Rewrite& rewrite, const PackGoal& goal, double normal_degrees) try {
    DataKinds kinds;
    kinds.push_back(frames_within(normal_degrees));
    kinds.push_back(clip_kind(goal.limit, goal.rules));
    kinds.push_back(flipbook_kind(goal.limits.vertex, normal_degrees));
    return rewrite.code(kinds);
} catch (const Unreachable& cause) {
    throw refusal({"--normal-error", normal_degrees}, cause, [&](double tried) {
        DataKinds kinds;
        kinds.push_back(frames_within(tried));
        try {
            rewrite.code(kinds);
            return true;
        } catch (const Unreachable&) {
            return false;
        }
    });
}

// Those in views, and those in files or data URIs.
std::pair<std::uint64_t, std::uint64_t> image_bytes(const Document& document) {
    std::set<std::size_t> views;
    for (const Json& image : array_member(document.json, "images")) {
        if (member(image, "bufferView") != nullptr) views.insert(uint_member(image, "bufferView"));
    }
    std::pair<std::uint64_t, std::uint64_t> bytes;
    for (const std::size_t view : views) bytes.first += document.views[view].stored_size();
    for (const std::optional<ImageFile>& image : document.images) bytes.second += image ? image->data.size() : 0;
    return bytes;
}

// The rest of the binary data, and the images. What then remains of the file is its JSON.
void add_breakdown(const Document& document, Report& report) {
    const auto [in_views, outside] = image_bytes(document);
    Tally coded;
    for (const auto& [key, row] : report.rows) coded += row.tally;
    const auto rest = [&, images = in_views](std::uint64_t all, std::uint64_t part) {
        return all - std::min(all, part + images);
    };
    const Report::Sizes plain{rest(report.binary_bytes.before, coded.bytes_before),
                              rest(report.binary_bytes.after, coded.bytes_after)};
    const std::uint64_t images = in_views + outside;
    report.uncoded = {{"plain", "meshes, other data", plain}, {"images", "images", {images, images}}};
    if (images <= report.binary_bytes.after - in_views) return;
    report.notes.push_back("images are most of this file (" + with_commas(images) +
                           " bytes), and pack leaves them as they are; make them smaller first, with `gltf-transform "
                           "webp` or `gltf-transform etc1s`");
}

FinalCheck pack_unchecked(Document& document, const PackOptions& options, const Workers& workers) {
    require_readable(document, Needs::everything);
    Rewrite rewrite(document, workers);
    const PackGoal goal = goal_of(options, rewrite.source());
    rewrite.install(code_all(rewrite, goal, options.normal_error_degrees));
    rewrite.arrange({.split_clips = options.split_clips});
    FinalCheck check = rewrite.finish(all_topics(), goal.limits);

    compact_clips(document);
    check.report.binary_bytes.after = document.stored_bytes();
    add_breakdown(document, check.report);
    return check;
}

}  // namespace

void check_options(const PackOptions& options) {
    const auto require = [](bool holds, const char* otherwise) {
        if (!holds) throw std::invalid_argument(otherwise);
    };
    const auto is_positive = [](double value) { return value > 0 && std::isfinite(value); };
    const double reach = options.min_reach_distance.value_or(options.min_reach_percent);
    require(is_positive(options.tolerance_distance.value_or(options.tolerance_percent)), "--tolerance must be above 0");
    require(is_positive(options.position_error_distance.value_or(options.position_error_percent)),
            "--position-error must be above 0");
    require(reach == 0 || is_positive(reach), "--min-reach must be 0 or more");
    require(is_positive(options.normal_error_degrees) && options.normal_error_degrees <= 45,
            "--normal-error must be above 0 and at most 45 degrees");
    require(is_positive(options.uv_error), "--uv-error must be above 0");
}

Report pack_document(Document& document, const PackOptions& options, const Workers& workers) {
    return pack_unchecked(document, options, workers).run(workers);
}

Report pack_paths(const RewritePaths& paths, const PackOptions& options, Progress* progress) {
    check_options(options);
    const Workers workers(options.threads, progress);
    return rewrite_file(paths, {options.read, false, options.split_clips}, workers,
                        [&](Document& document) { return pack_unchecked(document, options, workers); });
}

std::string pack_file(const std::filesystem::path& input, const std::filesystem::path& output,
                      const PackOptions& options) {
    return dump_report(pack_paths({input, output}, options).to_json());
}

}  // namespace cubewarp
