#include "encoder/output/report.hpp"

#include <algorithm>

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

std::optional<Report::Measured> measured(const Scene& source, const Spread& spread) {
    if (spread.count == 0) return std::nullopt;
    return Report::Measured(source, spread);
}

}  // namespace

Report::Measured::Measured(const Scene& source, const Spread& spread)
    : largest(spread.largest),
      mean(spread.mean()),
      count(spread.count),
      where(largest > 0 ? describe(source, spread.worst) : ""),
      worst(largest > 0 ? place_to_json(source, spread.worst) : Json()) {}

void Report::add_errors(const Scene& source, const Errors& errors) {
    for (std::size_t kind = 0; kind < kind_count; ++kind) degrees.at(kind) = measured(source, errors.degrees.at(kind));
    degrees_anywhere = measured(source, errors.degrees_anywhere);
    if (errors.pose) pose.emplace(source, *errors.pose);
    added_sign_flips = errors.added_sign_flips;
    handedness_flips = errors.handedness_flips;
}

void Report::add_coding(const Scene& source, const ByKind<Tally>& coded, std::span<const LeftAlone> skipped) {
    tallies = coded;
    for (const LeftAlone& item : skipped) {
        const auto alike = std::ranges::find_if(
            left_alone, [&](const Skipped& known) { return known.kind == item.kind && known.reason == item.reason; });
        if (alike != left_alone.end()) {
            ++alike->count;
        } else {
            left_alone.push_back({item.kind, item.reason, describe(source, item.place), 1});
        }
    }
    for (std::size_t kind = 0; kind < kind_count; ++kind) {
        if (const std::size_t kept = coded.at(kind).kept_for_other_uses; kept > 0) {
            notes.push_back("the source data of " + std::to_string(kept) + " of the accessors of " +
                            std::string(kind_titles.at(kind)) +
                            " stays beside its coded copy, because something else uses it or an unknown extension may");
        }
    }
}

Json Report::to_json() const {
    Json json{{"input", input},
              {"output", output},
              {"bytes_before", file_bytes.before},
              {"bytes_after", file_bytes.after},
              {"binary_bytes_before", binary_bytes.before},
              {"binary_bytes_after", binary_bytes.after}};
    for (std::size_t kind = 0; kind < kind_count; ++kind) {
        const auto& errors = degrees.at(kind);
        if (!errors) continue;
        Json entry{{"largest_degrees", errors->largest}, {"mean_degrees", errors->mean}, {"worst", errors->worst}};
        if (const Tally& tally = tallies.at(kind); tally.items > 0) {
            entry.update(
                {{"items", tally.items},
                 {"bytes_before", tally.bytes_before},
                 {"bytes_after", tally.bytes_after},
                 {"bits_per_item", 8.0 * static_cast<double>(tally.bytes_after) / static_cast<double>(tally.items)}});
        }
        json[std::string(kind_keys.at(kind))] = std::move(entry);
    }
    if (degrees_anywhere) {
        json["between_keys"] = {{"largest_degrees", degrees_anywhere->largest}, {"worst", degrees_anywhere->worst}};
    }
    if (pose) json["pose"] = {{"largest_distance", pose->largest}, {"worst", pose->worst}};
    json["added_sign_flips"] = added_sign_flips;
    json["handedness_flips"] = handedness_flips;
    json["left_alone"] = Json::array();
    for (const Skipped& item : left_alone) {
        json["left_alone"].push_back(
            {{"kind", kind_keys[item.kind]}, {"count", item.count}, {"reason", item.reason}, {"first", item.first}});
    }
    json["warnings"] = warnings;
    json["notes"] = notes;
    return json;
}

std::string dump_report(const Json& report) {
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace cubewarp
