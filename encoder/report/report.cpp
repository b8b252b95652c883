#include "encoder/report/report.hpp"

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

std::optional<Report::Measured> measured(const Scene& source, const ErrorStats& spread) {
    if (spread.count == 0) return std::nullopt;
    return Report::Measured(source, spread);
}

Json tally_to_json(const Tally& tally) {
    if (tally.items == 0) return Json::object();
    return {{"items", tally.items},
            {"bytes_before", tally.bytes_before},
            {"bytes_after", tally.bytes_after},
            {"bits_per_item", 8.0 * static_cast<double>(tally.bytes_after) / static_cast<double>(tally.items)}};
}

Json flipbook_to_json(const Report::CodedFlipbook& book) {
    Json json{{"mesh", book.mesh},         {"vertices", book.vertices},        {"frames", book.frames},
              {"diagonal", book.diagonal}, {"largest_distance", book.largest}, {"kg_percent", book.kg_percent}};
    if (book.normal_degrees) json["largest_normal_degrees"] = *book.normal_degrees;
    if (book.bits_per_vertex_per_frame() > 0) json["bits_per_vertex_per_frame"] = book.bits_per_vertex_per_frame();
    if (book.positions.items > 0) json["positions"] = tally_to_json(book.positions);
    if (book.normals.items > 0) json["normals"] = tally_to_json(book.normals);
    return json;
}

}  // namespace

Report::Measured::Measured(const Scene& source, const ErrorStats& spread)
    : largest(spread.largest),
      mean(spread.mean()),
      count(spread.count),
      where(largest > 0 ? describe(source, spread.worst) : ""),
      worst(largest > 0 ? place_to_json(source, spread.worst) : Json()) {}

void Report::add_errors(const Scene& source, const Errors& errors) {
    for (std::size_t kind = 0; kind < kind_count; ++kind) degrees.at(kind) = measured(source, errors.degrees.at(kind));
    degrees_anywhere = measured(source, errors.degrees_anywhere);
    if (errors.pose) pose.emplace(source, *errors.pose);
    for (const Place& place : errors.thinly_posed) {
        warnings.push_back(describe(source, place) +
                           " has too many different key times to be posed at each, so its pose error may be larger");
    }
    added_sign_flips = errors.added_sign_flips;
    handedness_flips = errors.handedness_flips;
}

void Report::add_coding(const Scene& source, const ByKind<Tally>& coded, std::span<const LeftAlone> skipped) {
    tallies = coded;
    for (const LeftAlone& item : skipped) {
        add_left_alone({kind_keys[item.kind], kind_titles[item.kind], item.reason, describe(source, item.place), 1});
    }
    const auto note_kept = [&](std::size_t kept, std::string_view title) {
        if (kept == 0) return;
        notes.push_back("the source data of " + std::to_string(kept) + " of the accessors of " + std::string(title) +
                        " stays beside its coded copy, because something else uses it or an unknown extension may");
    };
    for (std::size_t kind = 0; kind < kind_count; ++kind)
        note_kept(coded.at(kind).kept_for_other_uses, kind_titles.at(kind));
    note_kept(vectors.kept_for_other_uses, vectors_title);
    for (const CodedFlipbook& book : flipbooks) {
        note_kept(book.positions.kept_for_other_uses + book.normals.kept_for_other_uses, book.label);
    }
}

void Report::add_left_alone(Skipped item) {
    const auto alike = std::ranges::find_if(
        left_alone, [&](const Skipped& known) { return known.key == item.key && known.reason == item.reason; });
    if (alike != left_alone.end()) {
        alike->count += item.count;
    } else {
        left_alone.push_back(std::move(item));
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
        entry.update(tally_to_json(tallies.at(kind)));
        json[std::string(kind_keys.at(kind))] = std::move(entry);
    }
    if (degrees_anywhere) {
        json["between_keys"] = {{"largest_degrees", degrees_anywhere->largest}, {"worst", degrees_anywhere->worst}};
    }
    if (vectors.items > 0) json["vectors"] = tally_to_json(vectors);
    if (translations) {
        json["vectors"].update({{"largest_distance", translations->largest},
                                {"mean_distance", translations->mean},
                                {"worst", translations->worst}});
    }
    for (const CodedFlipbook& book : flipbooks) json["flipbooks"].push_back(flipbook_to_json(book));
    if (pose) json["pose"] = {{"largest_distance", pose->largest}, {"worst", pose->worst}};
    json["added_sign_flips"] = added_sign_flips;
    json["handedness_flips"] = handedness_flips;
    json["left_alone"] = Json::array();
    for (const Skipped& item : left_alone) {
        json["left_alone"].push_back(
            {{"kind", item.key}, {"count", item.count}, {"reason", item.reason}, {"first", item.first}});
    }
    json["warnings"] = warnings;
    json["notes"] = notes;
    return json;
}

std::string dump_report(const Json& report) {
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace cubewarp
