#include "encoder/kinds/vectors/resettle.hpp"

#include <algorithm>
#include <stdexcept>

#include "decoder/gltf/references.hpp"

namespace cubewarp {
namespace {

void state_bounds(Json& json, const Accessor& accessor) {
    std::array<float, 3> low = accessor.element<3>(0);
    std::array<float, 3> high = low;
    for (std::size_t i = 1; i < accessor.count; ++i) {
        const std::array<float, 3> value = accessor.element<3>(i);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], value[axis]);
            high[axis] = std::max(high[axis], value[axis]);
        }
    }
    set(json, "min", low);
    set(json, "max", high);
}

// With the moving uses blanked out, any index that is left needs its data exactly as it is.
std::vector<bool> find_other_uses(Document& document, std::span<const Resettling> moves, const Storage& storage) {
    std::vector<bool> used(array_member(document.json, "accessors").size());
    for (const Resettling& move : moves) {
        for (Json* slot : move.slots) *slot = nullptr;
    }
    for_each_reference(document.json, "accessors", [&](const Json& index) {
        if (!index.is_null()) used[index.get<std::size_t>()] = true;
    });
    for (const auto& entry : storage.unknown().accessors) used[entry.first] = true;
    return used;
}

}  // namespace

std::string obstacle_to_resettling(const Document& document, const Accessor& accessor, std::size_t index) {
    if (!accessor.readable()) return "compressed in a way that this build cannot read";
    std::vector objects{&array_member(document.json, "accessors")[index]};
    if (accessor.has_view()) {
        if (document.views[accessor.dense.view].compression == cubewarp_extension) {
            return "already coded, and kept as it is, since coding again would add error";
        }
        objects.push_back(&array_member(document.json, "bufferViews")[accessor.dense.view]);
    }
    for (const Json* json : objects) {
        const std::string_view name = unknown_extension_on(*json);
        if (!name.empty() && document.lists_extension("extensionsRequired", name)) {
            return "its meaning depends on the unknown extension " + in_quotes(name);
        }
    }
    return "";
}

View coded_view(std::vector<std::uint8_t> payload) {
    const Bytes stored(std::move(payload));
    PayloadInfo info;
    if (inspect_payload(stored, info) != Status::ok) throw Error("", "one clip or mesh would decode to over 4 GiB");
    const Bytes data = Bytes::filled(info.decoded_size, [&](std::span<std::uint8_t> bytes) {
        const Status status = decode_payload(stored, bytes);
        if (status != Status::ok) throw std::logic_error(describe(status));
    });
    return {data, stored, cubewarp_extension};
}

std::size_t add_coded_view(Document& document, View view, Mode mode) {
    Json members = Json::object();
    if (mode == Mode::vertices) members = {{"byteStride", 3 * sizeof(float)}, {"target", vertex_buffer_target}};
    members["extensions"][std::string(cubewarp_extension)] = {
        {"buffer", 0}, {"byteOffset", 0}, {"byteLength", 0}, {"mode", mode_names[static_cast<std::size_t>(mode)]}};
    return document.add_view(std::move(view), std::move(members));
}

void resettle(Document& document, std::span<const Resettling> moves, Storage& storage, Tally& tally) {
    if (moves.empty()) return;
    std::vector<std::size_t> sources;
    for (const Resettling& move : moves) sources.push_back(move.slots.front()->get<std::size_t>());
    const std::vector<bool> kept = find_other_uses(document, moves, storage);
    std::vector<bool> seen(kept.size());

    Json& accessors = *member(document.json, "accessors");
    for (std::size_t i = 0; i < moves.size(); ++i) {
        const std::size_t source = sources[i];
        const std::size_t index = kept[source] || seen[source] ? accessors.size() : source;
        if (!seen[source]) {
            const Accessor old(document, source);
            tally.bytes_before += stored_size(document, old);
            tally.kept_for_other_uses += kept[source] ? 1 : 0;
            if (index == source) storage.release(old, moves[i].view);
        }
        seen[source] = true;
        if (index != source) accessors.push_back(Json(accessors[source]));
        for (Json* slot : moves[i].slots) *slot = index;

        Json& accessor = accessors[index];
        for (const char* key : {"sparse", "normalized"}) accessor.erase(key);
        set(accessor, "bufferView", moves[i].view);
        set_offset(accessor, moves[i].offset);
        set(accessor, "componentType", Component::float32);
        if (moves[i].needs_bounds || member(accessor, "min") != nullptr || member(accessor, "max") != nullptr) {
            state_bounds(accessor, Accessor(document, index));
        }
    }
}

}  // namespace cubewarp
