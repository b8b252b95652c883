#include "encoder/pipeline/pack.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <set>
#include <stdexcept>

#include "decoder/draco/expand_draco.hpp"
#include "decoder/gltf/printable.hpp"
#include "decoder/gltf/readable.hpp"
#include "encoder/kinds/clips/clips.hpp"
#include "encoder/kinds/flipbooks/flipbooks.hpp"
#include "encoder/kinds/meshes/meshes.hpp"
#include "encoder/measure/extent.hpp"
#include "encoder/measure/mesh/mesh_levers.hpp"
#include "encoder/rewrite/compact_clips.hpp"

namespace cubewarp {
namespace {

// What the meshes and the clips must meet, in the terms of the coders and of the check.
struct PackGoal {
    double limit = 1;  // For the clips, in the units of the rules.
    PoseRules rules;
    MeshGoal meshes;
    Limits limits;
};

Limit distance_or_percent(const std::optional<double>& distance, double percent) {
    return distance ? Limit{*distance} : Limit{unlimited, percent};
}

// A percentage is of each character or moving part, and for what never moves of the whole model.
void set_tolerance(const Limit& tolerance, const Scene& scene, PackGoal& goal) {
    Limits& limits = goal.limits;
    limits.vertex = limits.mesh = goal.meshes.unplaced_tolerance = tolerance;
    if (tolerance.percent == unlimited) {
        limits.pose = {goal.limit = tolerance.value};
        goal.meshes.tolerances.assign(scene.nodes.size(), tolerance.value);
        return;
    }

    std::vector<double> sizes = part_diagonals(scene);
    const double whole = model_diagonal(scene);
    for (const double size : sizes)
        goal.meshes.tolerances.push_back(tolerance.for_size(size > 0 ? std::min(size, whole) : whole));
    std::set<double> distinct(sizes.begin(), sizes.end());
    distinct.erase(0);
    // Most files are one character, and then one distance says it all.
    if (distinct.size() == 1) limits.pose = {goal.limit = tolerance.for_size(*distinct.begin())};
    if (distinct.size() <= 1) return;
    for (double& size : sizes) size /= 100;
    goal.rules.units = std::move(sizes);
    limits.part_pose = {goal.limit = tolerance.percent};
}

PackGoal goal_of(const PackOptions& options, const Scene& scene) {
    PackGoal goal;
    Limits& limits = goal.limits;
    goal.rules.min_reach = limits.min_reach = options.min_reach_distance ? Tolerance{*options.min_reach_distance, false}
                                                                         : Tolerance{options.min_reach_percent, true};
    limits.rotation = {any_angle};
    limits.stillness = {0};
    limits.frame = limits.normal = {goal.meshes.normal_degrees = options.normal_error_degrees};
    limits.uv = {goal.meshes.uv_error = options.uv_error};
    limits.colour = {colour_error};
    goal.meshes.position = distance_or_percent(options.position_error_distance, options.position_error_percent);
    limits.position = {goal.meshes.position.value};
    limits.position_share = {goal.meshes.position.percent};
    goal.meshes.keeps_vertex_order = options.keep_vertex_order;
    set_tolerance(distance_or_percent(options.tolerance_distance, options.tolerance_percent), scene, goal);
    return goal;
}

// Positions are off by about as much everywhere, so the clips' limit shrinks by their share. Weights are off only here
// and there, so they count vertex by vertex.
void leave_room_for_meshes(const Scene& scene, MeshSlack slack, PackGoal& goal) {
    const std::vector<bool> moves = moving_meshes(scene);
    double taken = 0;
    for (std::size_t node = 0; node < slack.of_nodes.size(); ++node) {
        const double unit = node < goal.rules.units.size() && goal.rules.units[node] > 0 ? goal.rules.units[node] : 1;
        if (moves[node]) taken = std::max(taken, slack.of_nodes[node] / unit);
    }
    assert(taken < goal.limit);
    goal.limit -= taken;
    slack.of_nodes.clear();
    goal.rules.slack = std::make_shared<const MeshSlack>(std::move(slack));
}

// The meshes come first, and the clips get what those really leave. Nothing here can be asked for too much, since all
// of it can stay exact.
void install_all(Rewrite& rewrite, const Document& document, PackGoal goal, const Workers& workers) {
    DataKinds meshes;
    meshes.push_back(mesh_kind(goal.meshes));
    rewrite.install(rewrite.code(meshes));
    const Scene& source = rewrite.source();
    if (source.clips.empty()) return;
    if (!rewrite.vertex_maps().empty())
        leave_room_for_meshes(source, find_mesh_slack(source, Scene(document), rewrite.vertex_maps(), workers), goal);

    DataKinds motion;
    motion.push_back(clip_kind(goal.limit, goal.rules));
    motion.push_back(flipbook_kind(goal.limits.vertex, goal.meshes.normal_degrees));
    rewrite.install(rewrite.code(motion, {.codes_all_targets = true}));
}

// The report's bytes before are those of the file, not those that its Draco data decoded to.
void drop_draco(const ExpandedDraco& draco, Rewrite& rewrite) {
    if (draco.replaced_views.empty()) return;
    for (const auto& [view, successor] : draco.replaced_views) rewrite.storage().release(view, successor);
    Report& report = rewrite.report();
    report.binary_bytes.before -= draco.decoded_bytes;
    if (report.tally(Topic::meshes).items == 0) return;
    std::size_t& bytes = report.row(Topic::meshes).tally.bytes_before;
    bytes = bytes - std::min<std::size_t>(bytes, draco.decoded_bytes) + draco.payload_bytes;
    report.notes.emplace_back("errors are measured from what the Draco meshes decode to, and add to Draco's own");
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
    report.uncoded = {{"plain", "other data", plain}, {"images", "images", {images, images}}};
    if (images <= report.binary_bytes.after - in_views) return;
    report.notes.push_back("images are most of this file (" + with_commas(images) +
                           " bytes), and pack leaves them as they are; make them smaller first, with `gltf-transform "
                           "webp` or `gltf-transform etc1s`");
}

FinalCheck pack_unchecked(Document& document, const PackOptions& options, const Workers& workers) {
    const ExpandedDraco draco = expand_draco(document, options.read.max_decoded_bytes);
    require_readable(document, Needs::everything);
    Rewrite rewrite(document, workers);
    const PackGoal goal = goal_of(options, rewrite.source());
    install_all(rewrite, document, goal, workers);
    drop_draco(draco, rewrite);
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
