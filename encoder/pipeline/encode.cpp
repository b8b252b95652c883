#include "encoder/pipeline/encode.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "decoder/gltf/read.hpp"
#include "encoder/codec/relayout.hpp"
#include "encoder/files/save.hpp"
#include "encoder/kinds/flipbooks/code_flipbooks.hpp"
#include "encoder/kinds/frames/frames.hpp"
#include "encoder/kinds/rotations/rotations.hpp"
#include "encoder/kinds/vectors/translations.hpp"
#include "encoder/pipeline/compare.hpp"
#include "encoder/rewrite/install.hpp"
#include "encoder/rewrite/pack_meshopt.hpp"
#include "encoder/rewrite/separate_clips.hpp"

namespace cubewarp {
namespace {

// A failure here is a fault in the encoder. It is caught so that no such file is ever written.
void verify(const Report& report, const EncodeOptions& options) {
    Limits limits{180, options.frame_error_degrees.value_or(180), Limits::unlimited};
    if (!options.rotation_bits && options.pose_error_distance) limits.pose_distance = *options.pose_error_distance;
    if (!options.rotation_bits && !options.pose_error_distance)
        limits.rotation_degrees = options.rotation_error_degrees;
    limits.vertex_distance = options.vertex_error_distance.value_or(Limits::unlimited);
    limits.vertex_percent = options.vertex_error_percent.value_or(Limits::unlimited);
    limits.normal_degrees = options.normal_error_degrees;
    std::vector<std::string> failures = broken_limits(report, limits);
    if (report.translations && report.translations->largest > options.translation_error_distance) {
        failures.push_back("translations stray too far (" + report.translations->where + ")");
    }
    if (!failures.empty()) throw Error("", "the encoder's check of its own output failed: " + failures.front());
}

std::vector<std::string> notes_on(const Quantised& quantised) {
    const bool coarse_frames = std::ranges::any_of(quantised.codings, [](const Coding& coding) {
        return coding.kind.mode == Mode::frames && code_bits(coding.track.grid) <= 16;
    });
    if (!coarse_frames) return {};
    return {
        "16-bit frames move normals by up to about 7°, which shows on glossy surfaces; --frame-bits 24 keeps them "
        "within about 1°"};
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

Translations translations_for(const Document& document, const Scene& source, const EncodeOptions& options,
                              const Workers& workers) {
    if (!options.translation_error_distance) return {};
    std::optional<double> chain_distance;
    if (options.pose_error_distance && !options.rotation_bits)
        chain_distance = translation_share * *options.pose_error_distance;
    return quantise_translations(document, source, *options.translation_error_distance, chain_distance, workers);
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
    require(is_distance(options.pose_error_distance), "--pose-error must be above 0");
    require(is_distance(options.translation_error_distance), "--translation-error must be above 0");
    require(is_distance(options.vertex_error_distance) && is_distance(options.vertex_error_percent),
            "--vertex-error must be above 0");
    require(is_angle(options.normal_error_degrees), "--normal-error must be above 0 and at most 45 degrees");
    require(options.frame_bits == 16 || options.frame_bits == 24 || options.frame_bits == 32,
            "--frame-bits must be 16, 24 or 32");
}

Report encode_document(Document& document, const EncodeOptions& options, const Workers& workers,
                       const std::function<void()>& meanwhile) {
    auto scanned = workers.start([&] { return Storage(document); });
    const Scene source(document);
    Found found = find_targets(document, source);
    const wavelet::FlipbookCoder flipbooks(document, source, options);
    flipbooks.keep_frames_exact(found);
    Quantised quantised{{}, found.left_alone, {}};
    const Translations translations = translations_for(document, source, options, workers);
    quantised.append(
        quantise_rotations(source, found.targets, options, workers, translations.exact ? 0 : translation_share));
    quantised.append(quantise_frames(source, found.targets, options, workers));

    Report report;
    if (!options.frame_error_degrees) report.notes = notes_on(quantised);
    report.binary_bytes.before = document.stored_bytes();
    Storage storage = scanned.get();
    if (options.layout) change_layouts(document, *options.layout, workers);
    const ByKind<Tally> tallies = install(document, source, std::move(quantised.codings), storage, workers);
    report.vectors = install_vectors(document, translations.codings, storage, workers);
    flipbooks.install(document, storage, report, workers);
    if (options.split_clips) separate_clips(document, storage);
    if (options.meshopt) pack_meshopt(document, storage, workers, options.split_clips);
    storage.reclaim();
    report.binary_bytes.after = document.stored_bytes();

    report.add_coding(source, tallies, quantised.left_alone);
    for (const auto& [reason, place] : translations.left_alone) {
        report.add_left_alone({"vectors", vectors_title, reason, describe(source, place), 1});
    }
    report.warnings = document.warnings;
    std::ranges::copy(quantised.warnings, std::back_inserter(report.warnings));
    for (const std::string& uri : storage.unknown().relative_uris) {
        report.warnings.push_back("an unknown extension names the file " + in_quotes(uri) + ", which is not copied");
    }

    const Scene result(document);
    auto side_job = workers.start(meanwhile);
    report.add_errors(source, measure(source, result, workers));
    if (report.vectors.items > 0) report.translations.emplace(source, measure_translations(source, result));
    verify(report, options);
    side_job.get();
    return report;
}

Report encode_paths(const EncodePaths& paths, const EncodeOptions& options, Progress* progress) {
    check_options(options);
    check_output_path(paths.output);
    if (options.split_clips && extension_of(paths.output) != ".gltf") {
        throw std::invalid_argument("--split-clips writes several files, so the output " +
                                    in_quotes(paths.output.string()) + " must end in .gltf");
    }
    const Workers workers(options.threads, progress);
    return naming_file(paths.input, [&] {
        workers.announce("reading");
        Document document = read_document(paths.input, options.read);
        Output output;
        Report report = encode_document(document, options, workers, [&] {
            if (paths.embed_images) embed_images(document);
            output = plan_output(document, paths.output, options.fallback, options.split_clips);
            document.json = nullptr;  // Freeing it takes nearly as long as writing it.
        });

        workers.announce("writing");
        report.input = paths.input.string();
        report.output = paths.output.string();
        report.file_bytes = {document.file_bytes, output.loaded_bytes};
        if (!paths.report.empty()) output.add_text(paths.report, dump_report(report.to_json()), document.files);
        write_files(output);
        return report;
    });
}

std::string encode_file(const std::filesystem::path& input, const std::filesystem::path& output,
                        const EncodeOptions& options) {
    return dump_report(encode_paths({input, output}, options).to_json());
}

}  // namespace cubewarp
