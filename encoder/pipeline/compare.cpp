#include "encoder/pipeline/compare.hpp"

#include <sstream>
#include <stdexcept>

#include "decoder/gltf/read.hpp"
#include "encoder/files/save.hpp"
#include "encoder/kinds/rotations/fit_target.hpp"
#include "encoder/measure/flipbook/compare_flipbooks.hpp"
#include "encoder/support/table.hpp"

namespace cubewarp {
namespace {

bool limits_cover(const Limits& limits, Kind kind) {
    if (kind == Kind::frames) return limits.frame_degrees < Limits::unlimited;
    return limits.rotation_degrees < Limits::unlimited ||
           (kind != Kind::splats && limits.pose_distance < Limits::unlimited);
}

}  // namespace

std::vector<std::string> broken_limits(const Report& report, const Limits& limits) {
    std::vector<std::string> failures;
    const auto check_value = [&](std::string_view what, double largest, const std::string& where, double limit,
                                 const char* unit) {
        if (largest <= limit) return;
        std::ostringstream text;
        text << what << " stray " << significant(largest, 4) << unit << " (" << where << "), over the limit of "
             << limit << unit;
        failures.push_back(text.str());
    };
    const auto check = [&](std::string_view what, const std::optional<Report::Measured>& measured, double limit,
                           const char* unit) {
        if (measured) check_value(what, measured->largest, measured->where, limit, unit);
    };
    for (const Kind kind : {Kind::tracks, Kind::frames, Kind::instances, Kind::splats}) {
        check(kind_titles[kind], report.degrees[kind],
              kind == Kind::frames ? limits.frame_degrees : limits.rotation_degrees, "°");
    }
    check("rotations between keys", report.degrees_anywhere, between_keys_factor * limits.rotation_degrees, "°");
    check("poses", report.pose, limits.pose_distance, "");
    for (const Report::CodedFlipbook& book : report.flipbooks) {
        check_value("vertices", book.largest, book.label, limits.vertex_bound(book.diagonal), "");
        check_value("morphed normals", book.normal_degrees.value_or(0), book.label, limits.normal_degrees, "°");
    }
    if (report.added_sign_flips > 0 && limits.rotation_degrees < Limits::unlimited) {
        failures.push_back(with_commas(report.added_sign_flips) + " sign flips were added between LINEAR keys");
    }
    if (report.handedness_flips > 0 && limits.frame_degrees < Limits::unlimited) {
        failures.push_back(with_commas(report.handedness_flips) + " frames changed their handedness");
    }
    return failures;
}

Comparison compare_files(const ComparePaths& paths, const ReadOptions& options, const Limits& limits,
                         const Workers& workers) {
    if (!(limits.rotation_degrees >= 0 && limits.frame_degrees >= 0 && limits.pose_distance >= 0 &&
          limits.normal_degrees >= 0)) {
        throw std::invalid_argument("a limit must be 0 or more");
    }
    workers.announce("reading");
    Document before = read_document(paths.source, options);
    const Document after = read_document(paths.result, options);
    const Scene source = naming_file(paths.source, [&] { return Scene(before); });
    const Scene result = naming_file(paths.result, [&] { return Scene(after); });
    const Errors errors = measure(source, result, workers);

    Comparison comparison;
    Report& report = comparison.report;
    report.input = paths.source.string();
    report.output = paths.result.string();
    report.file_bytes = {before.file_bytes, after.file_bytes};
    report.binary_bytes = {before.stored_bytes(), after.stored_bytes()};
    report.add_errors(source, errors);
    const std::vector<std::string> lost_flipbooks = wavelet::compare_flipbooks(before, after, report, workers);
    comparison.failures = broken_limits(report, limits);
    for (const std::string& mesh : lost_flipbooks) {
        const bool covered =
            std::min({limits.vertex_distance, limits.vertex_percent, limits.normal_degrees}) < Limits::unlimited;
        (covered ? comparison.failures : report.warnings)
            .push_back("nothing can be matched with the flipbook of " + mesh);
    }
    for (const Kind kind : {Kind::tracks, Kind::frames, Kind::instances, Kind::splats}) {
        const std::vector<Place>& places = errors.unmatched[kind];
        if (places.empty()) continue;
        const std::string more = places.size() > 1 ? " and " + with_commas(places.size() - 1) + " more" : "";
        (limits_cover(limits, kind) ? comparison.failures : report.warnings)
            .push_back("nothing can be matched with the " + std::string(kind_titles[kind]) + " of " +
                       describe(source, places.front()) + more);
    }

    if (!paths.report.empty()) {
        Json json = report.to_json();
        json["failures"] = comparison.failures;
        before.files.insert(before.files.end(), after.files.begin(), after.files.end());
        Output output;
        output.add_text(paths.report, dump_report(json), before.files);
        write_files(output);
    }
    return comparison;
}

}  // namespace cubewarp
