#include "encoder/pipeline/rewrite.hpp"

#include <algorithm>
#include <set>

#include "decoder/gltf/read.hpp"
#include "decoder/gltf/readable.hpp"
#include "encoder/files/save.hpp"
#include "encoder/files/staging.hpp"
#include "encoder/measure/limits.hpp"
#include "encoder/rewrite/compact_clips.hpp"
#include "encoder/rewrite/pack_meshopt.hpp"
#include "encoder/rewrite/separate_clips.hpp"

namespace cubewarp {
namespace {

// Data that is exact by default is in the report only where it was coded.
void drop_untouched(std::vector<Measurement>& measurements, const Report& report) {
    std::set<std::size_t> coded_meshes;
    for (const auto& [key, row] : report.rows) coded_meshes.insert(row.mesh);
    std::erase_if(measurements, [&](const Measurement& measurement) {
        const Topic topic = info_of(measurement.topic).detail_of.value_or(measurement.topic);
        if (!info_of(topic).exact_by_default || (topic == Topic::vectors && report.tally(Topic::clips).items > 0))
            return false;
        return measurement.mesh != none ? !coded_meshes.contains(measurement.mesh) : report.tally(topic).items == 0;
    });
}

// A distance rests on every key, bind matrix and vertex. If some cannot be read, none is reported or promised.
void drop_unfounded_distances(const Document& document, const Limits& limits, Topics& topics, Report& report) {
    const std::optional<Error> unreadable = find_unreadable(document, Needs::everything);
    if (!unreadable) return;
    const auto is_coded = [&](Topic topic) { return report.tally(topic).items > 0; };
    if ((limits.pose.is_set() && (is_coded(Topic::tracks) || is_coded(Topic::instances))) || is_coded(Topic::vectors)) {
        throw Error(unreadable->pointer(), "a bound on distances needs all of the model, but " + unreadable->cause());
    }
    topics.erase(Topic::reach);
    if (topics.erase(Topic::pose) > 0)
        report.warnings.push_back("no pose error was measured: " + std::string(unreadable->what()));
}

void note_kept_sources(const Scene& source, Report& report) {
    for (const auto& [key, row] : report.rows) {
        if (row.tally.kept_for_other_uses == 0) continue;
        const std::string owner =
            row.mesh != none ? source.meshes[row.mesh].label : std::string(info_of(row.topic).title);
        report.notes.push_back(
            "the source data of " + std::to_string(row.tally.kept_for_other_uses) + " of the accessors of " + owner +
            " stays beside its coded copy, because something else uses it or an unknown extension may");
    }
}

void keep_until_exit(Document document) {
    // It stays in reach, so that a leak checker does not count it.
    static auto* const kept = new std::vector<Document>;
    kept->push_back(std::move(document));
}

}  // namespace

Report FinalCheck::run(const Workers& workers) && {
    Measurements measurements = measure(source, result, topics, workers, limits, maps);
    const Verdict verdict = judge(source, measurements, limits);
    if (!verdict.failures.empty())
        throw Error("", "the encoder's check of its own output failed: " + verdict.failures.front());
    std::ranges::copy(verdict.warnings, std::back_inserter(report.warnings));
    drop_untouched(measurements.list, report);
    report.add_measurements(source, measurements.list);
    return std::move(report);
}

Rewrite::Rewrite(Document& document, const Workers& workers)
    : document_(document),
      workers_(workers),
      scanning_(workers.start([&document] { return Storage(document); })),
      source_(document) {
    const std::optional<Document> packed = with_clips_packed(document);
    report_.binary_bytes.before = (packed ? *packed : document).stored_bytes();
}

Storage& Rewrite::storage() {
    if (!storage_) storage_.emplace(scanning_.get());
    return *storage_;
}

Coded Rewrite::code(const DataKinds& kinds, Findings findings) {
    const Source source{document_, source_};
    for (const auto& kind : kinds) kind->find(source, findings);
    Coded coded;
    coded.left_alone = findings.left_alone;
    for (const auto& kind : kinds) kind->code(source, findings, workers_, coded);
    return coded;
}

void Rewrite::install(Coded coded) {
    // Views of rotations and frames come first, whichever kind had to be fitted first.
    std::stable_partition(coded.parts.begin(), coded.parts.end(),
                          [](const CodedPart& part) { return has_digits(part.view.mode); });
    std::vector<const CodedView*> views;
    views.reserve(coded.parts.size());
    for (const CodedPart& part : coded.parts) views.push_back(&part.view);
    const std::vector<Tally> tallies = cubewarp::install(document_, views, storage());

    for (std::size_t i = 0; i < tallies.size(); ++i)
        report_.row(coded.parts[i].topic, coded.parts[i].mesh).tally += tallies[i];
    for (const LeftAlone& item : coded.left_alone) report_.add_left_alone(source_, item);
    maps_.merge(coded.vertex_maps);
    std::ranges::move(coded.warnings, std::back_inserter(report_.warnings));
    std::ranges::move(coded.notes, std::back_inserter(report_.notes));
}

void Rewrite::arrange(const Arrangement& arrangement) {
    if (arrangement.split_clips) separate_clips(document_, storage());
    if (arrangement.meshopt) pack_meshopt(document_, storage(), workers_, arrangement.split_clips);
    storage().reclaim();
}

FinalCheck Rewrite::finish(Topics topics, const Limits& limits) {
    report_.binary_bytes.after = document_.stored_bytes();
    note_kept_sources(source_, report_);
    drop_unfounded_distances(document_, limits, topics, report_);
    report_.warnings.insert(report_.warnings.begin(), document_.warnings.begin(), document_.warnings.end());
    for (const std::string& uri : storage().unknown().relative_uris)
        report_.warnings.push_back("an unknown extension names the file " + in_quotes(uri) + ", which is not copied");
    return {std::move(source_), Scene(document_), std::move(topics), limits, std::move(report_), std::move(maps_)};
}

Report rewrite_file(const RewritePaths& paths, const FileOptions& options, const Workers& workers,
                    const std::function<FinalCheck(Document&)>& rewrite) {
    check_output_path(paths.output);
    if (options.split_clips && extension_of(paths.output) != ".gltf") {
        throw std::invalid_argument("--split-clips writes several files, so the output " +
                                    in_quotes(paths.output.string()) + " must end in .gltf");
    }
    const auto rewrite_once = [&] {
        workers.announce("reading");
        Document document = read_document(paths.input, options.read);
        FinalCheck check = rewrite(document);

        // Printing a large JSON and freeing it take about as long as the check, so the job takes the document away.
        const std::uint64_t bytes_before = document.file_bytes;
        const std::vector<std::filesystem::path> sources = document.files;
        auto planning = workers.start([&, finished = std::move(document)]() mutable {
            Document owned = std::move(finished);
            if (paths.embed_images) embed_images(owned);
            Output planned = plan_output(owned, paths.output, options.fallback, options.split_clips);
            if (paths.exits_after) keep_until_exit(std::move(owned));
            return planned;
        });
        Report report = std::move(check).run(workers);
        Output output = planning.get();

        workers.announce("writing");
        report.input = paths.input.string();
        report.output = paths.output.string();
        report.file_bytes = {bytes_before, output.loaded_bytes};
        if (!paths.report.empty()) output.add_text(paths.report, dump_report(report.to_json()), sources);
        write_files(output);
        return report;
    };
    return naming_file(paths.input, [&] { return retrying_taken_names(rewrite_once); });
}

}  // namespace cubewarp
