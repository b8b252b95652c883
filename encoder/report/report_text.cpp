#include "encoder/report/report_text.hpp"

#include <algorithm>

#include "encoder/support/table.hpp"

namespace cubewarp {
namespace {

using Cells = std::vector<std::string>;

Cells cells_of(const Report::Row& row) {
    const TopicInfo& info = info_of(row.topic);
    const Tally& tally = row.tally;
    const std::string title(info.title);
    Cells cells{title, "", "", "", ""};
    if (tally.items > 0) {
        cells = {title, with_commas(tally.items), with_commas(tally.bytes_before), with_commas(tally.bytes_after),
                 significant(tally.bits_per_item())};
    }
    if (!row.error) return cells;

    // Only where there is a mean does the count tell how many items there are, and not how many samples were taken.
    const bool has_mean = !info.mean_key.empty();
    if (tally.items == 0 && has_mean) cells[1] = with_commas(row.error->count);
    const char* unit = info.unit == Unit::degrees ? "°" : "";
    cells.insert(cells.end(), {significant(row.error->largest) + unit,
                               has_mean ? significant(row.error->mean) + unit : "", row.error->where});
    return cells;
}

std::string report_table(const Report& report) {
    std::vector<Cells> lines{{"", "items", "before", "after", "bits/item", "largest", "mean", "worst at"}};
    Tally coded;
    for (const auto& [key, row] : report.rows) {
        if (info_of(row.topic).unit == Unit::cases) continue;
        lines.push_back(cells_of(row));
        coded += row.tally;
    }
    const auto add_sizes = [&](std::string_view title, const Report::Sizes& sizes) {
        lines.push_back({std::string(title), "", with_commas(sizes.before), with_commas(sizes.after)});
    };
    for (const Report::Uncoded& part : report.uncoded) {
        if (part.bytes.before > 0) add_sizes(part.title, part.bytes);
    }
    if (coded.items > 0 || !report.uncoded.empty())
        add_sizes(report.uncoded.empty() ? "everything else" : "JSON", report.remaining_bytes());
    add_sizes("whole model, bytes", report.file_bytes);
    return format_table(lines, "lrrrrrrl");
}

std::string flipbook_lines(const Report& report, const Report::Row& row) {
    const Json& facts = row.facts;
    const std::string label = row.error->where + ": ";
    std::string text =
        label + with_commas(facts["vertices"]) + " vertices by " + with_commas(facts["frames"]) + " frames, ";
    if (const double bits = report.bits_per_vertex_per_frame(row); bits > 0)
        text += significant(bits) + " bits per vertex per frame, ";
    if (const double diagonal = facts["diagonal"]; diagonal > 0)
        text += "largest error " + significant(100 * row.error->largest / diagonal) + "% of the diagonal, ";
    text += "KG error " + significant(facts["kg_percent"]) + "%\n";
    if (!facts.contains("joints")) return text;
    return text + label + with_commas(facts["joints"]) + " joints, of which " + with_commas(facts["scaling_joints"]) +
           " scale; " + significant(facts["weights_per_vertex"]) + " weights per vertex; " +
           with_commas(facts["track_bytes"]) + " bytes of keys\n";
}

}  // namespace

std::string report_text(const Report& report) {
    std::string text = report.input + " -> " + report.output + "\n" + report_table(report);
    for (const auto& [key, row] : report.rows) {
        if (!row.error) continue;
        if (row.topic == Topic::flipbook_positions) text += flipbook_lines(report, row);
        if (info_of(row.topic).unit == Unit::cases)
            text += std::string(info_of(row.topic).title) + ": " + with_commas(row.error->count) + "\n";
    }
    for (const Report::Skipped& item : report.left_alone) {
        const std::string more = item.count > 1 ? " and " + with_commas(item.count - 1) + " more" : "";
        text += "left alone: " + std::string(info_of(item.topic).title) + " of " + item.first + more + ": " +
                item.reason + "\n";
    }
    for (const std::string& note : report.notes) text += "note: " + note + "\n";
    return text;
}

}  // namespace cubewarp
