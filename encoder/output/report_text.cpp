#include "encoder/output/report_text.hpp"

#include <algorithm>

#include "encoder/output/table.hpp"

namespace cubewarp {
namespace {

using Row = std::vector<std::string>;

std::string degrees(double angle) {
    return significant(angle) + "°";
}

Row kind_row(std::string_view title, const Tally& tally, const Report::Measured& errors) {
    Row row{std::string(title),      with_commas(errors.count), "",          "", "",
            degrees(errors.largest), degrees(errors.mean),      errors.where};
    if (tally.items > 0) {
        row[1] = with_commas(tally.items);
        row[2] = with_commas(tally.bytes_before);
        row[3] = with_commas(tally.bytes_after);
        row[4] = significant(8.0 * static_cast<double>(tally.bytes_after) / static_cast<double>(tally.items));
    }
    return row;
}

}  // namespace

std::string report_text(const Report& report) {
    std::vector<Row> rows{{"", "items", "before", "after", "bits/item", "largest", "mean", "worst at"}};
    Report::Sizes other = report.file_bytes;
    for (std::size_t kind = 0; kind < kind_count; ++kind) {
        if (!report.degrees.at(kind)) continue;
        const Tally& tally = report.tallies.at(kind);
        rows.push_back(kind_row(kind_titles.at(kind), tally, *report.degrees.at(kind)));
        other.before -= std::min<std::uint64_t>(other.before, tally.bytes_before);
        other.after -= tally.bytes_after;
        if (static_cast<Kind>(kind) != Kind::tracks) continue;
        if (const auto& between = report.degrees_anywhere) {
            rows.push_back({"  between keys", "", "", "", "", degrees(between->largest), "", between->where});
        }
    }
    if (report.pose) {
        rows.push_back(
            {"pose error, scene units", "", "", "", "", significant(report.pose->largest), "", report.pose->where});
    }
    if (other.after != report.file_bytes.after)
        rows.push_back({"everything else", "", with_commas(other.before), with_commas(other.after)});
    rows.push_back(
        {"whole model, bytes", "", with_commas(report.file_bytes.before), with_commas(report.file_bytes.after)});

    std::string text = report.input + " -> " + report.output + "\n" + format_table(rows, "lrrrrrrl");
    if (report.added_sign_flips > 0) text += "added sign flips: " + with_commas(report.added_sign_flips) + "\n";
    if (report.handedness_flips > 0) text += "flipped handedness: " + with_commas(report.handedness_flips) + "\n";
    for (const Report::Skipped& item : report.left_alone) {
        const std::string more = item.count > 1 ? " and " + with_commas(item.count - 1) + " more" : "";
        text += "left alone: " + std::string(kind_titles[item.kind]) + " of " + item.first + more + ": " + item.reason +
                "\n";
    }
    for (const std::string& note : report.notes) text += "note: " + note + "\n";
    return text;
}

}  // namespace cubewarp
