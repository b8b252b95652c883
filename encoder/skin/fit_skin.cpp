#include "encoder/skin/fit_skin.hpp"

#include <stdexcept>

#include "decoder/gltf/printable.hpp"
#include "decoder/gltf/read.hpp"
#include "encoder/files/save.hpp"
#include "encoder/report/report.hpp"
#include "encoder/rewrite/pack_meshopt.hpp"
#include "encoder/skin/write.hpp"

namespace cubewarp::skin {
namespace {

constexpr std::size_t joint_limit = 4096;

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
    if (tolerance < finest_tolerance(job)) return 1.05 * finest_tolerance(job);
    const double scale = job.book.largest_scale;
    const double slack = job.gathered.slack;
    const double local = usable_share * std::min(tolerance / scale, 1e12) - slack;

    const Workers workers(options.threads);
    const Fit fit = fit_rig(job.gathered.motion, local, options.max_joints, workers, progress);
    Workers(1, progress).announce("coding joints");
    auto coded = code_rig(job.gathered.motion, fit, local, workers);
    if (!coded) return 1.05 * std::max(tolerance, (fit.errors.worst + slack) * scale);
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
        next = attempt(job, flipbook::parse_tolerance(digits).distance(job.book.diagonal), options, progress);
        if (!next) advice = "; they can meet --vertex-error " + digits;
    }
    const bool too_fine = options.tolerance.distance(job.book.diagonal) < finest_tolerance(job);
    const std::string means = too_fine ? "a skin's floats" : with_commas(options.max_joints) + " joints";
    const std::string asked = significant(options.tolerance.value) + (options.tolerance.percent ? "%" : "");
    if (!too_fine) advice += ". Or raise --max-joints, or use encode --vertex-error";
    throw Error(pointer_to("meshes", job.book.mesh),
                means + " cannot keep " + scene.meshes[job.book.mesh].label + " within " + asked + advice);
}

Skinned describe_job(const Job& job, const Scene& scene, const SkinOptions& options) {
    const Rig& rig = job.coded.rig;
    Skinned skin;
    skin.mesh = job.book.mesh;
    skin.label = scene.meshes[skin.mesh].label;
    skin.vertices = job.book.shape.vertex_count();
    skin.frames = job.book.target_count;
    skin.has_normals = job.gathered.motion.has_normals;
    skin.joints = rig.joints.size();
    skin.scaling_joints = static_cast<std::size_t>(std::ranges::count(rig.joints, true, &Joint::scales));
    for (const std::uint32_t point : job.gathered.point_of_vertex)
        skin.weights_per_vertex += static_cast<double>(rig.bindings[point].count);
    skin.weights_per_vertex /= static_cast<double>(skin.vertices);
    skin.diagonal = job.book.diagonal;
    skin.tolerance = options.tolerance.distance(skin.diagonal);
    return skin;
}

}  // namespace

SkinReport fit_skins(Document& document, const SkinOptions& options, Progress* progress) {
    if (options.max_joints < 1 || options.max_joints > joint_limit)
        throw std::invalid_argument("--max-joints must be from 1 to " + std::to_string(joint_limit));
    const Workers workers(options.threads, progress);
    const Scene source(document);
    const flipbook::Flipbooks books = flipbook::find_flipbooks(document, source);

    SkinReport report;
    for (const flipbook::Passed& passed : books.passed)
        report.left_alone.push_back({passed.mesh, source.meshes[passed.mesh].label, passed.reason});
    std::vector<Job> jobs;
    for (const flipbook::Flipbook& book : books.found) {
        const std::string& label = source.meshes[book.mesh].label;
        if (const std::string obstacle = obstacle_to_skinning(document, book); !obstacle.empty()) {
            report.left_alone.push_back({book.mesh, label, obstacle});
            continue;
        }
        jobs.push_back({book, gather(document, source, book, workers)});
        if (const auto guess = attempt(jobs.back(), options.tolerance.distance(book.diagonal), options, progress))
            refuse(jobs.back(), source, *guess, options, progress);
        Motion& motion = jobs.back().gathered.motion;
        motion.release_frames();
        if (const std::size_t unseen = book.target_count - book.shown.size(); unseen > 0) {
            report.warnings.push_back("no clip shows " + with_commas(unseen) + " of the targets of " + label +
                                      ", so the skin does not hold them");
        }
    }
    if (jobs.empty()) report.warnings.emplace_back("there is no flipbook to fit a skin to");

    Storage storage(document);
    std::vector<Written> written;
    written.reserve(jobs.size());
    for (const Job& job : jobs)
        written.push_back(write_skin(document, source, job.book, job.gathered, job.coded, storage, workers));
    if (options.meshopt) pack_meshopt(document, storage, workers);
    storage.reclaim();

    for (std::size_t i = 0; i < jobs.size(); ++i) {
        Skinned skin = describe_job(jobs[i], source, options);
        skin.bytes_before = written[i].bytes_before;
        skin.bytes_after = skin.track_bytes = written[i].track_bytes;
        for (const std::size_t accessor : written[i].plain_accessors)
            skin.bytes_after += stored_size(document, Accessor(document, accessor));
        skin.bits_per_vertex_per_frame = jobs[i].book.bits_per_vertex_per_frame(skin.bytes_after);
        skin.strays = flipbook::measure_vertices(source, jobs[i].book, document, workers);
        // A failure here is a fault in the encoder. It is caught so that no such file is ever written.
        if (!(skin.strays.largest() <= skin.tolerance)) {
            throw Error(
                pointer_to("meshes", skin.mesh),
                "the encoder's check of its own output failed: a vertex strays " + significant(skin.strays.largest()));
        }
        report.skinned.push_back(std::move(skin));
    }
    std::ranges::copy(document.warnings, std::back_inserter(report.warnings));
    for (const std::string& uri : storage.unknown().relative_uris)
        report.warnings.push_back("an unknown extension names the file " + in_quotes(uri) + ", which is not copied");
    return report;
}

SkinReport fit_skin_file(const std::filesystem::path& input, const std::filesystem::path& output,
                         const std::filesystem::path& report, const SkinOptions& options, Progress* progress) {
    check_output_path(output);
    return naming_file(input, [&] {
        Workers(1, progress).announce("reading");
        Document document = read_document(input, options.read);
        SkinReport result = fit_skins(document, options, progress);

        Workers(1, progress).announce("writing");
        Output files = plan_output(document, output, false);
        result.input = input.string();
        result.output = output.string();
        result.file_bytes_before = document.file_bytes;
        result.file_bytes_after = files.loaded_bytes;
        if (!report.empty()) files.add_text(report, dump_report(result.to_json()), document.files);
        write_files(files);
        return result;
    });
}

}  // namespace cubewarp::skin
