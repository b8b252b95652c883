#include "encoder/report/report_text.hpp"

#include <algorithm>

#include "encoder/support/table.hpp"

namespace cubewarp {
namespace {

using Row = std::vector<std::string>;

std::string degrees(double angle) {
    return significant(angle) + "°";
}

// Takes the tally's bytes out of `other`.
Row tally_row(std::string_view title, const Tally& tally, const Row& errors, Report::Sizes& other) {
    Row row{std::string(title), "", "", "", ""};
    if (tally.items > 0) {
        row[1] = with_commas(tally.items);
        row[2] = with_commas(tally.bytes_before);
        row[3] = with_commas(tally.bytes_after);
        row[4] = significant(8.0 * static_cast<double>(tally.bytes_after) / static_cast<double>(tally.items));
    }
    row.insert(row.end(), errors.begin(), errors.end());
    other.before -= std::min<std::uint64_t>(other.before, tally.bytes_before);
    other.after -= tally.bytes_after;
    return row;
}

void add_distance_rows(const Report& report, std::vector<Row>& rows, Report::Sizes& other) {
    if (report.vectors.items > 0) {
        const auto& errors = report.translations;
        rows.push_back(tally_row(
            vectors_title, report.vectors,
            errors ? Row{significant(errors->largest), significant(errors->mean), errors->where} : Row{"0"}, other));
    }
    for (const Report::CodedFlipbook& book : report.flipbooks) {
        rows.push_back(
            tally_row("flipbook positions", book.positions, {significant(book.largest), "", book.label}, other));
        if (!book.normal_degrees) continue;
        rows.push_back(
            tally_row("flipbook normals", book.normals, {degrees(*book.normal_degrees), "", book.label}, other));
    }
}

std::string flipbook_line(const Report::CodedFlipbook& book) {
    std::string line =
        book.label + ": " + with_commas(book.vertices) + " vertices by " + with_commas(book.frames) + " frames, ";
    if (const double bits = book.bits_per_vertex_per_frame(); bits > 0)
        line += significant(bits) + " bits per vertex per frame, ";
    if (book.diagonal > 0)
        line += "largest error " + significant(100 * book.largest / book.diagonal) + "% of the diagonal, ";
    return line + "KG error " + significant(book.kg_percent) + "%\n";
}

}  // namespace

std::string report_text(const Report& report) {
    std::vector<Row> rows{{"", "items", "before", "after", "bits/item", "largest", "mean", "worst at"}};
    Report::Sizes other = report.file_bytes;
    for (std::size_t kind = 0; kind < kind_count; ++kind) {
        if (!report.degrees.at(kind)) continue;
        const Report::Measured& errors = *report.degrees.at(kind);
        rows.push_back(tally_row(kind_titles.at(kind), report.tallies.at(kind),
                                 {degrees(errors.largest), degrees(errors.mean), errors.where}, other));
        if (report.tallies.at(kind).items == 0) rows.back()[1] = with_commas(errors.count);
        if (static_cast<Kind>(kind) != Kind::tracks) continue;
        if (const auto& between = report.degrees_anywhere) {
            rows.push_back({"  between keys", "", "", "", "", degrees(between->largest), "", between->where});
        }
    }
    add_distance_rows(report, rows, other);
    if (report.pose) {
        rows.push_back(
            {"pose error, scene units", "", "", "", "", significant(report.pose->largest), "", report.pose->where});
    }
    if (other.after != report.file_bytes.after)
        rows.push_back({"everything else", "", with_commas(other.before), with_commas(other.after)});
    rows.push_back(
        {"whole model, bytes", "", with_commas(report.file_bytes.before), with_commas(report.file_bytes.after)});

    std::string text = report.input + " -> " + report.output + "\n" + format_table(rows, "lrrrrrrl");
    for (const Report::CodedFlipbook& book : report.flipbooks) text += flipbook_line(book);
    if (report.added_sign_flips > 0) text += "added sign flips: " + with_commas(report.added_sign_flips) + "\n";
    if (report.handedness_flips > 0) text += "flipped handedness: " + with_commas(report.handedness_flips) + "\n";
    for (const Report::Skipped& item : report.left_alone) {
        const std::string more = item.count > 1 ? " and " + with_commas(item.count - 1) + " more" : "";
        text += "left alone: " + std::string(item.title) + " of " + item.first + more + ": " + item.reason + "\n";
    }
    for (const std::string& note : report.notes) text += "note: " + note + "\n";
    return text;
}

}  // namespace cubewarp
