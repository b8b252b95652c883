#include "encoder/rewrite/separate_clips.hpp"

#include <map>
#include <utility>
#include <vector>

#include "encoder/rewrite/owners.hpp"
#include "encoder/rewrite/shrink.hpp"

namespace cubewarp {
namespace {

// All of an owner's plain data shares one view, since a view costs more JSON than a short track takes.
void move_to_plain_view(Document& document, Storage& storage, const std::vector<ViewRange>& ranges) {
    std::vector<std::uint8_t> bytes;
    const std::vector<std::size_t> offsets = gather_runs(document, ranges, 4, false, bytes);
    const std::size_t view = document.add_view({Bytes(std::move(bytes)), {}, {}});
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        storage.release(ranges[i].run.view, view);
        set(*ranges[i].place, "bufferView", view);
        set_offset(*ranges[i].place, offsets[i]);
    }
}

// A copy of a meshopt view, cut down to these ranges, keeps its filter and so decodes to the same values.
void move_to_meshopt_view(Document& document, Storage& storage, const std::vector<ViewRange>& ranges) {
    const std::size_t view = ranges.front().run.view;
    Json members = array_member(document.json, "bufferViews")[view];
    for (const char* key : {"name", "extras"}) members.erase(key);
    const std::size_t successor = document.add_view(document.views[view], std::move(members));
    shrink_view(document, successor, ranges);
    storage.release(view, successor);
}

}  // namespace

void separate_clips(Document& document, Storage& storage) {
    const Owners owners = accessor_owners(document.json);
    const Owners owners_of_views = view_owners(document.json);
    std::map<Owner, std::vector<ViewRange>> plain;
    std::map<std::pair<Owner, std::size_t>, std::vector<ViewRange>> meshopt;
    const auto add = [&](const Run& run, Json* place, Owner owner, bool read_only) {
        if (run.view == Run::no_view || storage.unknown().views.contains(run.view)) return;
        const View& view = document.views[run.view];
        if (!view.readable() || view.compression == cubewarp_extension) return;
        if (view.compression.empty()) return plain[owner].push_back({run, place, read_only});
        const Json& parameters = *extension(array_member(document.json, "bufferViews")[run.view], view.compression);
        if (owners_of_views[run.view] != owner && text(parameters, "mode") == "ATTRIBUTES")
            meshopt[{owner, run.view}].push_back({run, place});
    };

    for (std::size_t i = 0; i < owners.size(); ++i) {
        Json& json = array_member(document.json, "accessors")[i];
        if (owners[i] == the_model || !unknown_extension_on(json).empty()) continue;
        const Accessor accessor(document, i);
        add(accessor.dense, &json, owners[i], !accessor.is_sparse());
        if (!accessor.is_sparse()) continue;
        add(accessor.sparse_indices, &json["sparse"]["indices"], owners[i], true);
        add(accessor.sparse_values, &json["sparse"]["values"], owners[i], true);
    }
    for (const auto& entry : plain) move_to_plain_view(document, storage, entry.second);
    for (const auto& entry : meshopt) move_to_meshopt_view(document, storage, entry.second);
}

}  // namespace cubewarp
