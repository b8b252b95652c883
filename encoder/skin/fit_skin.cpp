#include "encoder/skin/fit_skin.hpp"

#include <stdexcept>

#include "decoder/gltf/printable.hpp"
#include "decoder/gltf/readable.hpp"
#include "encoder/skin/write.hpp"

namespace cubewarp::skin {
namespace {

// Far more than any engine takes in one skin.
constexpr std::size_t joint_limit = 4096;

// A tolerance that failed is followed by one this much larger than its error, so that the next fit has room.
constexpr double retry_factor = 1.05;

// For a decoder's rotations, which may differ from ours in their last digits.
constexpr double usable_share = 0.999;

struct Job {
    const flipbook::Flipbook& book;
    Gathered gathered;
    CodedRig coded = {};
};

// Below this, rounding would take too much of the tolerance, however many joints there were.
double finest_tolerance(const Job& job) {
    return 4 * job.gathered.slack * job.book.largest_scale;
}

// On failure, returns a larger tolerance that is worth trying. Both are in world space.
std::optional<double> attempt(Job& job, double tolerance, const SkinOptions& options, Progress* progress) {
    if (tolerance < finest_tolerance(job)) return retry_factor * finest_tolerance(job);
    const double scale = job.book.largest_scale;
    const double slack = job.gathered.slack;
    const double local = usable_share * std::min(tolerance / scale, 1e12) - slack;

    const Workers workers(options.threads);
    const Fit fit = fit_rig(job.gathered.motion, local, options.max_joints, workers, progress);
    Workers(1, progress).announce("coding joints");
    auto coded = code_rig(job.gathered.motion, fit, local, workers);
    if (!coded) return retry_factor * std::max(tolerance, (fit.errors.worst + slack) * scale);
    job.coded = std::move(*coded);
    return std::nullopt;
}

// A fit depends on its tolerance, so the one that the refusal names is tried first, in the very digits that it prints.
[[noreturn]] void refuse(Job& job, const Scene& scene, double guess, const SkinOptions& options, Progress* progress) {
    const bool percent = options.tolerance.percent && job.book.diagonal > 0;
    const std::string unit = percent ? "%" : "";
    std::string advice;
    for (std::optional<double> next = guess; next && std::isfinite(*next);) {
        const double value = percent ? 100 * *next / job.book.diagonal : *next;
        const double step = std::pow(10, std::floor(std::log10(value)) - 1);
        const std::string digits = significant(std::ceil(value / step) * step, 2) + unit;
        next = attempt(job, parse_tolerance(digits).distance(job.book.diagonal), options, progress);
        if (!next) advice = "; they can meet --vertex-error " + digits;
    }
    const bool too_fine = options.tolerance.distance(job.book.diagonal) < finest_tolerance(job);
    const std::string means = too_fine ? "a skin's floats" : with_commas(options.max_joints) + " joints";
    const std::string asked = significant(options.tolerance.value) + (options.tolerance.percent ? "%" : "");
    if (!too_fine) advice += ". Or raise --max-joints, or use encode --vertex-error";
    throw Error(pointer_to("meshes", job.book.mesh),
                means + " cannot keep " + scene.meshes[job.book.mesh].label + " within " + asked + advice);
}

// The row holds the bytes of the keys already. The plain data joins them, at its size after any compression.
void report_skin(const Document& document, const Job& job, const Written& written, const SkinOptions& options,
                 Report& report) {
    const Rig& rig = job.coded.rig;
    const std::size_t vertices = job.book.shape.vertex_count();
    double weights = 0;
    for (const std::uint32_t point : job.gathered.point_of_vertex)
        weights += static_cast<double>(rig.bindings[point].count);

    Report::Row& row = report.row(Topic::flipbook_positions, job.book.mesh);
    const std::size_t track_bytes = row.tally.bytes_after;
    row.tally = {vertices * job.book.target_count, written.bytes_before, track_bytes};
    for (const std::size_t accessor : written.plain_accessors)
        row.tally.bytes_after += stored_size(document, Accessor(document, accessor));
    row.facts = {{"joints", rig.joints.size()},
                 {"scaling_joints", std::ranges::count(rig.joints, true, &Joint::scales)},
                 {"weights_per_vertex", weights / static_cast<double>(vertices)},
                 {"bytes_before", row.tally.bytes_before},
                 {"bytes_after", row.tally.bytes_after},
                 {"track_bytes", track_bytes},
                 {"tolerance", options.tolerance.distance(job.book.diagonal)}};
    if (!job.gathered.motion.has_normals)
        row.facts.update({{"largest_normal_degrees", 0.0}, {"mean_normal_degrees", 0.0}});
}

std::vector<Job> fit_flipbooks(const Source& source, const flipbook::Flipbooks& books, const SkinOptions& options,
                               Progress* progress, Report& report) {
    const auto leave = [&](std::size_t mesh, const std::string& reason) {
        report.left_alone.push_back({Topic::morph_targets, reason, source.scene.meshes[mesh].label, 1, mesh});
    };
    for (const flipbook::Passed& passed : books.passed) leave(passed.mesh, passed.reason);

    std::vector<Job> jobs;
    for (const flipbook::Flipbook& book : books.found) {
        if (const std::string obstacle = obstacle_to_skinning(source.document, book); !obstacle.empty()) {
            leave(book.mesh, obstacle);
            continue;
        }
        jobs.push_back({book, gather(source.document, source.scene, book, Workers(options.threads, progress))});
        if (const auto guess = attempt(jobs.back(), options.tolerance.distance(book.diagonal), options, progress))
            refuse(jobs.back(), source.scene, *guess, options, progress);
        // The paths are most of the memory, and writing needs none of them.
        jobs.back().gathered.motion.release_frames();
        if (const std::size_t unseen = book.target_count - book.shown.size(); unseen > 0) {
            report.warnings.push_back("no clip shows " + with_commas(unseen) + " of the targets of " +
                                      source.scene.meshes[book.mesh].label + ", so the skin does not hold them");
        }
    }
    if (jobs.empty()) report.warnings.emplace_back("there is no flipbook to fit a skin to");
    return jobs;
}

FinalCheck replace_flipbooks(Document& document, const SkinOptions& options, const Workers& workers,
                             Progress* progress) {
    if (options.max_joints < 1 || options.max_joints > joint_limit)
        throw std::invalid_argument("--max-joints must be from 1 to " + std::to_string(joint_limit));
    require_readable(document, Needs::everything);
    Rewrite rewrite(document, workers);
    rewrite.report().always_lists_flipbooks = true;
    const flipbook::Flipbooks books = flipbook::find_flipbooks(rewrite.source());
    const std::vector<Job> jobs =
        fit_flipbooks({document, rewrite.source()}, books, options, progress, rewrite.report());

    std::vector<Written> written;
    for (const Job& job : jobs) {
        written.push_back(
            write_skin(document, rewrite.source(), job.book, job.gathered, job.coded, rewrite.storage(), workers));
        rewrite.install({std::move(written.back().tracks), {}, {}, {}});
    }
    rewrite.arrange({.meshopt = options.meshopt});
    for (std::size_t i = 0; i < jobs.size(); ++i) report_skin(document, jobs[i], written[i], options, rewrite.report());

    const Tolerance& tolerance = options.tolerance;
    const Limits limits{.vertex = tolerance.percent ? Limit{unlimited, tolerance.value} : Limit{tolerance.value}};
    return rewrite.finish({Topic::flipbook_positions, Topic::flipbook_normals}, limits);
}

}  // namespace

Report fit_skins(Document& document, const SkinOptions& options, Progress* progress) {
    const Workers workers(options.threads, progress);
    return replace_flipbooks(document, options, workers, progress).run(workers);
}

Report fit_skin_file(const std::filesystem::path& input, const std::filesystem::path& output,
                     const std::filesystem::path& report, const SkinOptions& options, Progress* progress) {
    const Workers workers(options.threads, progress);
    return rewrite_file({input, output, report}, {options.read}, workers,
                        [&](Document& document) { return replace_flipbooks(document, options, workers, progress); });
}

}  // namespace cubewarp::skin
