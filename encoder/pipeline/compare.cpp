#include "encoder/pipeline/compare.hpp"

#include <stdexcept>

#include "decoder/draco/expand_draco.hpp"
#include "decoder/gltf/read.hpp"
#include "decoder/gltf/readable.hpp"
#include "encoder/files/save.hpp"
#include "encoder/measure/limits.hpp"
#include "encoder/measure/pairing/measure_any.hpp"
#include "encoder/measure/surface/surface_error.hpp"

namespace cubewarp {
namespace {

void check_limits(const Limits& limits) {
    for (const Topic topic : all_topics()) {
        const Limit limit = info_of(topic).limit_in(limits);
        if (!(limit.value >= 0 && limit.percent >= 0)) throw std::invalid_argument("a limit must be 0 or more");
    }
}

// Of the document's warnings, only those that this adds concern a comparison.
Scene measurable_scene(const std::filesystem::path& path, Document& document, const ReadOptions& options) {
    return naming_file(path, [&] {
        document.warnings.clear();
        expand_draco(document, options.max_decoded_bytes);
        require_readable(document, Needs::everything);
        return Scene(document);
    });
}

// By mesh. Nothing here can read them.
std::map<std::size_t, std::vector<Bytes>> spz_payloads(const Document& document) {
    std::map<std::size_t, std::vector<Bytes>> payloads;
    const auto meshes = array_member(document.json, "meshes");
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        for (const Json& primitive : array_member(meshes[mesh], "primitives")) {
            const Json* splats = extension(primitive, "KHR_gaussian_splatting");
            const Json* spz =
                splats != nullptr ? extension(*splats, "KHR_gaussian_splatting_compression_spz_2") : nullptr;
            if (spz == nullptr) continue;
            const bool has_view = member(*spz, "bufferView") != nullptr;
            payloads[mesh].push_back(has_view ? document.views[uint_member(*spz, "bufferView")].data : Bytes());
        }
    }
    return payloads;
}

void require_same_splats(const Document& source, const Document& result) {
    const auto is_same = [](const Bytes& a, const Bytes& b) { return !a.empty() && std::ranges::equal(a, b); };
    const auto is_same_mesh = [&](const auto& a, const auto& b) {
        return a.first == b.first && std::ranges::equal(a.second, b.second, is_same);
    };
    if (std::ranges::equal(spz_payloads(source), spz_payloads(result), is_same_mesh)) return;
    throw Error("",
                "the files do not hold the same SPZ splats, and --tolerance cannot read those; decompress them first, "
                "or use --pose-error");
}

}  // namespace

Json Comparison::to_json() const {
    Json json = report.to_json();
    json["failures"] = failures;
    return json;
}

Comparison compare_files(const ComparePaths& paths, const ReadOptions& options, const Limits& limits,
                         const Workers& workers) {
    check_limits(limits);
    workers.announce("reading");
    Document before = read_document(paths.source, options);
    Document after = read_document(paths.result, options);
    const Report::Sizes binary_bytes{before.stored_bytes(), after.stored_bytes()};
    const Scene source = measurable_scene(paths.source, before, options);
    const Scene result = measurable_scene(paths.result, after, options);
    if (limits.surface.is_set()) naming_file(paths.result, [&] { require_same_splats(before, after); });

    const Measurements measurements = measure_any({before.json, source}, {after.json, result}, limits, workers);
    Verdict verdict = judge(source, measurements, limits);

    if (limits.pose.is_set() && !limits.surface.is_set()) {
        if (const std::optional<Place> changed = first_changed_mesh(source, result, match_scenes(source, result))) {
            verdict.warnings.push_back(
                "the meshes or skins differ (the first at " + describe(source, *changed) +
                "), and --pose-error poses only the source's; --tolerance poses each file with its own");
        }
    }

    Comparison comparison{{}, std::move(verdict.failures)};
    Report& report = comparison.report;
    report.input = paths.source.string();
    report.output = paths.result.string();
    report.file_bytes = {before.file_bytes, after.file_bytes};
    report.binary_bytes = binary_bytes;
    report.add_measurements(source, measurements.list);
    report.warnings = before.warnings.empty() ? after.warnings : before.warnings;
    std::ranges::move(verdict.warnings, std::back_inserter(report.warnings));

    if (!paths.report.empty()) {
        before.files.insert(before.files.end(), after.files.begin(), after.files.end());
        Output output;
        output.add_text(paths.report, dump_report(comparison.to_json()), before.files);
        write_files(output);
    }
    return comparison;
}

}  // namespace cubewarp
