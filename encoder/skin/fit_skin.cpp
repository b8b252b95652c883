#include "encoder/skin/fit_skin.hpp"

#include <set>
#include <stdexcept>

#include "decoder/gltf/printable.hpp"
#include "decoder/gltf/readable.hpp"
#include "encoder/skin/search.hpp"
#include "encoder/skin/write.hpp"

namespace cubewarp::skin {
namespace {

// Far more than any engine takes in one skin.
constexpr std::size_t joint_limit = 4096;

// As for `encode`.
constexpr double largest_normal_degrees = 45;

// A percentage of nothing is nothing.
double asked_value(const flipbook::Flipbook& book, const SkinOptions& options) {
    return options.tolerance.percent && !(book.diagonal > 0) ? 0 : options.tolerance.value;
}

// `search` has failed. Only the positions can always be met by a looser bound, so the advice drops that on normals.
[[noreturn]] void refuse(const Source& source, const Job& job, Search& search, const SkinOptions& options,
                         Progress* progress) {
    const double value = asked_value(job.book, options);
    const std::string asked = significant(options.tolerance.value) + (options.tolerance.percent ? "%" : "");
    const bool too_fine = value < search.finest();
    std::string message = (too_fine ? "a skin's floats" : with_commas(options.max_joints) + " joints") +
                          " cannot keep " + source.scene.meshes[job.book.mesh].label + " within " + asked;
    if (job.gathered.motion.normal_bound) {
        message += " and its normals within " + significant(*options.normal_error_degrees) + "°";
        const Gathered unbound = gather(source.document, source.scene, job.book, {}, Workers(options.threads));
        Search looser(job.book, unbound, options, progress);
        if (looser.find(value)) {
            message += "; raise --normal-error, since without it they meet that distance";
        } else if (const std::string works = looser.least_that_works(value); !works.empty()) {
            message += "; without --normal-error they can meet --vertex-error " + works;
        }
    } else if (const std::string works = search.least_that_works(value); !works.empty()) {
        message += "; they can meet --vertex-error " + works;
    }
    if (!too_fine) message += ". Or raise --max-joints, or code it as wavelets, with encode --vertex-error";
    throw Error(pointer_to("meshes", job.book.mesh), message);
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

    const std::set<std::string> pointers = animated_pointers(source.document);
    std::vector<Job> jobs;
    for (const flipbook::Flipbook& book : books.found) {
        if (const std::string obstacle = obstacle_to_skinning(source.document, pointers, book); !obstacle.empty()) {
            leave(book.mesh, obstacle);
            continue;
        }
        const Workers workers(options.threads, progress);
        jobs.push_back({book, gather(source.document, source.scene, book, options.normal_error_degrees, workers)});
        Search search(book, jobs.back().gathered, options, progress);
        std::optional<CodedRig> coded = search.find(asked_value(book, options));
        if (!coded) refuse(source, jobs.back(), search, options, progress);
        jobs.back().coded = std::move(*coded);
        // The paths are most of the memory, and writing needs none of them.
        jobs.back().gathered.motion.release_frames();
        if (const std::size_t unseen = book.target_count - book.shown.size(); unseen > 0) {
            report.warnings.push_back("no clip shows " + with_commas(unseen) + " of the targets of " +
                                      source.scene.meshes[book.mesh].label + ", so the skin does not hold them");
        }
    }
    if (jobs.empty()) report.warnings.emplace_back("there is no flipbook to fit a skin to");
    const auto has_normals = [](const Job& job) { return job.gathered.motion.has_normals; };
    if (!options.normal_error_degrees && std::ranges::any_of(jobs, has_normals))
        report.notes.emplace_back(
            "normals turn with the joints, as far as \"flipbook normals\" shows; --normal-error bounds that");
    return jobs;
}

FinalCheck replace_flipbooks(Document& document, const SkinOptions& options, const Workers& workers,
                             Progress* progress) {
    if (options.max_joints < 1 || options.max_joints > joint_limit)
        throw std::invalid_argument("--max-joints must be from 1 to " + std::to_string(joint_limit));
    if (const double degrees = options.normal_error_degrees.value_or(1);
        !(degrees > 0 && degrees <= largest_normal_degrees))
        throw std::invalid_argument("--normal-error must be above 0 and at most 45 degrees");
    require_readable(document, Needs::everything);
    Rewrite rewrite(document, workers);
    rewrite.report().always_lists_flipbooks = true;
    const flipbook::Flipbooks books = flipbook::find_flipbooks(rewrite.source());
    const std::vector<Job> jobs =
        fit_flipbooks({document, rewrite.source()}, books, options, progress, rewrite.report());

    std::vector<Written> written = write_skins(document, rewrite.source(), jobs, rewrite.storage(), workers);
    Coded coded;
    for (Written& skin : written) std::ranges::move(skin.tracks, std::back_inserter(coded.parts));
    rewrite.install(std::move(coded));
    rewrite.arrange({.meshopt = options.meshopt});
    for (std::size_t i = 0; i < jobs.size(); ++i) report_skin(document, jobs[i], written[i], options, rewrite.report());

    const Tolerance& tolerance = options.tolerance;
    const Limits limits{.normal = {options.normal_error_degrees.value_or(unlimited)},
                        .vertex = tolerance.percent ? Limit{unlimited, tolerance.value} : Limit{tolerance.value}};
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
