#include "encoder/report/report.hpp"

#include <algorithm>
#include <cmath>

namespace cubewarp {
namespace {

Json place_to_json(const Scene& source, const Place& place) {
    Json json = Json::object();
    const auto add = [&](const std::string& key, std::size_t index, const auto& collection) {
        if (index == none) return;
        json[key] = index;
        json[key + "_name"] = collection[index].name;
    };
    add("clip", place.clip, source.clips);
    add("node", place.node, source.nodes);
    add("mesh", place.mesh, source.meshes);
    if (place.element != none) json["element"] = place.element;
    if (!std::isnan(place.seconds)) json["seconds"] = place.seconds;
    return json;
}

std::pair<std::size_t, Topic> row_key(Topic topic, std::size_t mesh) {
    return {mesh == none ? 0 : mesh + 1, topic};
}

Json tally_to_json(const Tally& tally) {
    return {{"items", tally.items},
            {"bytes_before", tally.bytes_before},
            {"bytes_after", tally.bytes_after},
            {"bits_per_item", tally.bits_per_item()}};
}

void add_figures(const Report::Row& row, Json& entry) {
    const TopicInfo& info = info_of(row.topic);
    if (row.error && !info.largest_key.empty()) set(entry, info.largest_key, row.error->largest);
    if (row.error && !info.mean_key.empty()) set(entry, info.mean_key, row.error->mean);
    entry.update(row.facts);
}

Json row_to_json(const Report::Row& row) {
    Json entry = Json::object();
    add_figures(row, entry);
    if (row.error) set(entry, "worst", row.error->worst);
    if (row.tally.items > 0) entry.update(tally_to_json(row.tally));
    return entry;
}

// A flipbook's rows share one object.
void add_flipbook_row(const Report& report, const Report::Row& row, Json& flipbooks) {
    if (flipbooks.empty() || flipbooks.back()["mesh"] != row.mesh) flipbooks.push_back({{"mesh", row.mesh}});
    Json& entry = flipbooks.back();
    add_figures(row, entry);
    if (row.tally.items > 0) set(entry, info_of(row.topic).key, tally_to_json(row.tally));
    if (row.topic != Topic::flipbook_positions) return;
    if (const double bits = report.bits_per_vertex_per_frame(row); bits > 0)
        set(entry, "bits_per_vertex_per_frame", bits);
}

}  // namespace

Report::Row& Report::row(Topic topic, std::size_t mesh) {
    Row& found = rows[row_key(topic, mesh)];
    found.topic = topic;
    found.mesh = mesh;
    return found;
}

Report::Measured Report::error(Topic topic, std::size_t mesh) const {
    const auto found = rows.find(row_key(topic, mesh));
    return found != rows.end() ? found->second.error.value_or(Measured()) : Measured();
}

Tally Report::tally(Topic topic, std::size_t mesh) const {
    const auto found = rows.find(row_key(topic, mesh));
    return found != rows.end() ? found->second.tally : Tally();
}

void Report::add_measurements(const Scene& source, std::span<const Measurement> measurements) {
    for (const Measurement& measurement : measurements) {
        const ErrorStats& error = measurement.error;
        if (error.count == 0) continue;
        Row& entry = row(measurement.topic, measurement.mesh);
        entry.facts.update(measurement.facts);
        entry.error = {error.largest, error.mean(), error.count, "", Json()};
        if (error.largest == 0 && measurement.mesh == none) continue;
        entry.error->where = describe(source, error.worst);
        entry.error->worst = place_to_json(source, error.worst);
    }
}

void Report::add_left_alone(const Scene& source, const LeftAlone& item) {
    const auto alike = std::ranges::find_if(
        left_alone, [&](const Skipped& known) { return known.topic == item.topic && known.reason == item.reason; });
    if (alike != left_alone.end()) {
        ++alike->count;
    } else {
        left_alone.push_back({item.topic, item.reason, describe(source, item.place)});
    }
}

double Report::bits_per_vertex_per_frame(const Row& positions) const {
    if (!positions.error) return 0;
    const std::size_t bytes = positions.tally.bytes_after + tally(Topic::flipbook_normals, positions.mesh).bytes_after;
    return 8.0 * static_cast<double>(bytes) / static_cast<double>(positions.error->count);
}

Report::Sizes Report::remaining_bytes() const {
    Sizes remaining = file_bytes;
    const auto take = [&](std::uint64_t before, std::uint64_t after) {
        remaining = {remaining.before - std::min(remaining.before, before),
                     remaining.after - std::min(remaining.after, after)};
    };
    for (const auto& [key, entry] : rows) take(entry.tally.bytes_before, entry.tally.bytes_after);
    for (const Uncoded& part : uncoded) take(part.bytes.before, part.bytes.after);
    return remaining;
}

Json Report::to_json() const {
    Json json{{"input", input},
              {"output", output},
              {"bytes_before", file_bytes.before},
              {"bytes_after", file_bytes.after},
              {"binary_bytes_before", binary_bytes.before},
              {"binary_bytes_after", binary_bytes.after}};
    Json flipbooks = Json::array();
    for (const auto& [key, entry] : rows) {
        if (entry.mesh != none) {
            add_flipbook_row(*this, entry, flipbooks);
        } else if (info_of(entry.topic).unit != Unit::cases) {
            set(json, info_of(entry.topic).key, row_to_json(entry));
        }
    }
    if (!flipbooks.empty() || always_lists_flipbooks) set(json, "flipbooks", std::move(flipbooks));
    for (const Topic topic : all_topics()) {
        const bool applies = topic >= Topic::clips || rows.contains(row_key(Topic::meshes, none));
        if (applies && info_of(topic).unit == Unit::cases) set(json, info_of(topic).key, error(topic).count);
    }

    const auto add_sizes = [&](std::string_view key, const Sizes& sizes) {
        set(json, key, {{"bytes_before", sizes.before}, {"bytes_after", sizes.after}});
    };
    for (const Uncoded& part : uncoded) add_sizes(part.key, part.bytes);
    if (!uncoded.empty()) add_sizes("json", remaining_bytes());

    Json skipped = Json::array();
    for (const Skipped& item : left_alone) {
        skipped.push_back(
            {{"kind", info_of(item.topic).key}, {"count", item.count}, {"reason", item.reason}, {"first", item.first}});
        if (item.mesh != none) set(skipped.back(), "mesh", item.mesh);
    }
    set(json, "left_alone", std::move(skipped));
    set(json, "warnings", warnings);
    set(json, "notes", notes);
    return json;
}

std::string dump_report(const Json& report) {
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace cubewarp
