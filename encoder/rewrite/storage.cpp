#include "encoder/rewrite/storage.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "decoder/gltf/references.hpp"
#include "encoder/rewrite/shrink.hpp"

namespace cubewarp {
namespace {

const View& stub_view() {
    static const View stub{Bytes(std::vector<std::uint8_t>(4)), {}, {}};
    return stub;
}

// The runs that accessors still have in each of the given views.
std::map<std::size_t, std::vector<ViewRange>> find_ranges(Document& document, const std::vector<bool>& wanted) {
    std::map<std::size_t, std::vector<ViewRange>> ranges;
    const auto accessors = array_member(document.json, "accessors");
    for (std::size_t i = 0; i < accessors.size(); ++i) {
        Json& json = accessors[i];
        const std::size_t view = uint_member(json, "bufferView", Run::no_view);
        Json* sparse = member(json, "sparse");
        if (sparse == nullptr && (view == Run::no_view || !wanted[view])) continue;
        const Accessor accessor(document, i);
        const auto add = [&](const Run& run, Json* place) {
            if (run.view != Run::no_view && wanted[run.view]) ranges[run.view].push_back({run, place});
        };
        add(accessor.dense, &json);
        if (!accessor.is_sparse()) continue;
        add(accessor.sparse_indices, member(*sparse, "indices"));
        add(accessor.sparse_values, member(*sparse, "values"));
    }
    return ranges;
}

}  // namespace

std::size_t stored_size(const Document& document, const Accessor& accessor) {
    double size = 0;
    for (const Run& run : {accessor.dense, accessor.sparse_indices, accessor.sparse_values}) {
        if (run.view == Run::no_view || !document.views[run.view].readable()) continue;
        const View& view = document.views[run.view];
        const std::size_t bytes = run.count * std::min(run.stride, align4(run.element_size));
        size += static_cast<double>(bytes) * static_cast<double>(view.stored_size()) /
                static_cast<double>(view.data.size());
    }
    return static_cast<std::size_t>(std::llround(size));
}

void Storage::release(const Accessor& accessor, std::size_t successor) {
    for (const Run& run : {accessor.dense, accessor.sparse_indices, accessor.sparse_values}) {
        if (run.view != Run::no_view) release(run.view, successor);
    }
}

void Storage::keep(std::size_t accessor) {
    if (const auto pinned = unknown_.accessors.find(accessor); pinned != unknown_.accessors.end())
        holders_.insert(pinned->second);
}

void Storage::reclaim() {
    std::vector<bool> released(document_.views.size());
    for (const auto& entry : released_) {
        const auto pinned = unknown_.views.find(entry.first);
        released[entry.first] = pinned == unknown_.views.end();
        if (pinned != unknown_.views.end()) holders_.insert(pinned->second);
    }
    if (!released_.empty() && !unknown_.buffers.empty()) holders_.insert(unknown_.buffers.begin()->second);
    for (const std::string& holder : std::exchange(holders_, {})) {
        document_.warnings.push_back("some replaced bytes stay in the file, because " + holder + " may point at them");
    }

    std::vector<std::size_t> references(document_.views.size());
    for_each_reference(document_.json, "bufferViews",
                       [&](const Json& index) { ++references[index.get<std::size_t>()]; });
    auto ranges = find_ranges(document_, released);
    std::vector<bool> dropped(document_.views.size());
    for (std::size_t view = 0; view < released.size(); ++view) {
        if (!released[view]) continue;
        if (references[view] == 0) {
            dropped[view] = hand_over(view);
        } else if (references[view] == ranges[view].size()) {
            // Otherwise an image or a Draco mesh uses the whole of it.
            shrink_view(document_, view, std::move(ranges[view]));
        }
    }
    dropped.resize(document_.views.size());
    if (std::ranges::count(dropped, true) > 0) renumber(dropped);
    released_.clear();
}

// Returns whether the emptied view can go. If its extras have nowhere to go, it stays as a stub.
bool Storage::hand_over(std::size_t view) {
    const auto views = array_member(document_.json, "bufferViews");
    Json& successor = views[released_[view]];
    if (member(views[view], "extras") != nullptr && member(successor, "extras") != nullptr) {
        expand_view(document_, view);
        document_.views[view] = stub_view();
        views[view].erase("byteStride");
        return false;
    }
    for (const char* key : {"name", "extras"}) {
        Json* own = member(views[view], key);
        if (own != nullptr && member(successor, key) == nullptr) successor[key] = std::move(*own);
    }
    return true;
}

void Storage::renumber(const std::vector<bool>& dropped) {
    const auto old_json = array_member(document_.json, "bufferViews");
    Json json = Json::array();
    std::vector<View> views;
    std::vector<std::size_t> new_index(dropped.size());
    const auto place = [&](std::size_t view) {
        new_index[view] = views.size();
        json.push_back(std::move(old_json[view]));
        views.push_back(std::move(document_.views[view]));
    };

    // Free views flow around the pinned ones, and stubs fill any gap that is left below one.
    const std::size_t pinned_end = unknown_.views.empty() ? 0 : unknown_.views.rbegin()->first + 1;
    for (std::size_t next = 0; next < dropped.size() || views.size() < pinned_end;) {
        if (unknown_.views.contains(views.size())) {
            place(views.size());
        } else if (next == dropped.size()) {
            json.push_back({{"buffer", 0}, {"byteLength", stub_view().data.size()}});
            views.push_back(stub_view());
        } else if (const std::size_t view = next++; !dropped[view] && !unknown_.views.contains(view)) {
            place(view);
        }
    }
    document_.json["bufferViews"] = std::move(json);
    document_.views = std::move(views);
    for_each_reference(document_.json, "bufferViews",
                       [&](Json& index) { index = new_index[index.get<std::size_t>()]; });
}

}  // namespace cubewarp
