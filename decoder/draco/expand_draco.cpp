#include "decoder/draco/expand_draco.hpp"

#include <optional>
#include <set>
#include <tuple>

#include "decoder/draco/geometry.hpp"
#include "decoder/gltf/readable.hpp"

namespace cubewarp {
namespace {

constexpr std::size_t strip_mode = 5;

// In place of an attribute's id.
constexpr std::uint64_t draco_indices = UINT64_MAX;

// A place in a primitive that names an accessor, and what the payload has for it.
struct DracoSlot {
    Json* accessor;
    std::uint64_t id;
    bool is_position;
};

std::vector<DracoSlot> attribute_slots(Json& primitive, const Json& draco) {
    const Json* ids = member(draco, "attributes");
    if (ids == nullptr || !ids->is_object()) throw Error("", "has no attributes");
    std::vector<DracoSlot> slots;
    for (const auto& entry : ids->items()) {
        if (!entry.value().is_number_unsigned() || entry.value().get<std::uint64_t>() > UINT32_MAX)
            throw Error("", "its id for " + in_quotes(entry.key()) + " is not a whole number of 32 bits");
        if (Json* accessor = member(primitive["attributes"], entry.key()))
            slots.push_back({accessor, entry.value().get<std::uint64_t>(), entry.key() == "POSITION"});
    }
    if (slots.empty()) throw Error("", "holds none of its primitive's attributes");
    return slots;
}

class DracoExpander {
  public:
    DracoExpander(Document& document, std::uint64_t max_decoded_bytes)
        : document_(document), max_decoded_bytes_(max_decoded_bytes) {}

    ExpandedDraco done;

    void expand(Json& primitive, const Json& draco) {
        const std::size_t view = uint_member(draco, "bufferView");
        if (!document_.views[view].readable()) throw unreadable_view(document_, view);
        const std::vector<DracoSlot> slots = attribute_slots(primitive, draco);
        const std::size_t first = has_plain_copy(primitive, slots) ? slots.front().accessor->get<std::size_t>()
                                                                   : decode(primitive, view, slots);
        if (done.replaced_views.emplace(view, uint_member(accessor_at(first), "bufferView")).second)
            done.payload_bytes += document_.views[view].stored_size();
    }

  private:
    Json& accessor_at(const Json& index) { return array_member(document_.json, "accessors")[index.get<std::size_t>()]; }

    // A file may hold the vertices twice, for readers without Draco. That copy is the more exact.
    bool has_plain_copy(Json& primitive, std::span<const DracoSlot> slots) {
        const auto is_plain = [&](const Json* index) {
            return index == nullptr || (member(accessor_at(*index), "bufferView") != nullptr &&
                                        !filled_.contains(index->get<std::size_t>()));
        };
        return is_plain(member(primitive, "indices")) && std::ranges::all_of(slots, is_plain, &DracoSlot::accessor);
    }

    // Returns the accessor of the first slot, since the slots do not outlast a change to the primitive.
    std::size_t decode(Json& primitive, std::size_t view, std::span<const DracoSlot> slots) {
        const Json* indices = member(primitive, "indices");
        const std::size_t vertices = uint_member(accessor_at(*slots.front().accessor), "count");
        const std::size_t corners = indices != nullptr ? uint_member(accessor_at(*indices), "count") : vertices;
        const bool is_strip = uint_member(primitive, "mode") == strip_mode;
        // Primitives may share a payload, and then only the first decodes it.
        std::optional<DracoGeometry> decoded;
        const auto geometry = [&]() -> const DracoGeometry& {
            if (!decoded)
                decoded.emplace(document_.views[view].data,
                                DracoGeometry::Stated{vertices, is_strip ? corners : corners / 3});
            return *decoded;
        };

        for (const DracoSlot& slot : slots) {
            const auto [known, is_new] = known_.try_emplace({view, slot.id, slot.accessor->get<std::size_t>()});
            if (is_new) known->second = fill_attribute(slot, geometry());
            *slot.accessor = known->second;
        }
        const std::size_t first = slots.front().accessor->get<std::size_t>();
        check_lengths(primitive, uint_member(accessor_at(first), "count"));

        const std::size_t stated = uint_member(primitive, "indices", Run::no_view);
        const auto [known, is_new] = known_.try_emplace({view, draco_indices, stated});
        if (is_new) known->second = fill_indices(stated, geometry());
        if (known->second == Run::no_view) {
            primitive.erase("indices");
            set(primitive, "mode", 0);
        } else {
            set(primitive, "indices", known->second);
            // A mesh decodes to a list of triangles, whatever it was made from.
            primitive.erase("mode");
        }
        return first;
    }

    void spend(std::uint64_t bytes) {
        done.decoded_bytes += bytes;
        if (done.decoded_bytes <= max_decoded_bytes_) return;
        throw Error("", "its " + std::to_string(bytes) + " bytes would take the decoded model over the limit of " +
                            std::to_string(max_decoded_bytes_ >> 20) + " MiB");
    }

    // Returns the accessor that now has the bytes. It is a copy if another payload has filled the stated one.
    std::size_t fill(std::size_t index, std::vector<std::uint8_t> bytes, std::size_t count, Json members) {
        if (count == 0) throw Error("", "its Draco data holds no vertices");
        if (member(accessor_at(index), "sparse") != nullptr && count != uint_member(accessor_at(index), "count"))
            throw Error("", "its Draco data is not as long as its sparse accessor " + std::to_string(index));
        const std::size_t view = document_.add_view({Bytes(std::move(bytes)), {}, {}}, std::move(members));
        Json& accessors = document_.json["accessors"];
        if (filled_.contains(index)) {
            accessors.push_back(Json(accessors[index]));
            index = accessors.size() - 1;
        } else if (member(accessors[index], "bufferView") != nullptr) {
            done.replaced_views.emplace(uint_member(accessors[index], "bufferView"), view);
        }
        filled_.insert(index);
        accessors[index]["bufferView"] = view;
        accessors[index]["count"] = count;
        accessors[index].erase("byteOffset");
        return index;
    }

    std::size_t fill_attribute(const DracoSlot& slot, const DracoGeometry& geometry) {
        const Accessor stated(document_, slot.accessor->get<std::size_t>());
        const std::size_t stride = align4(stated.dense.element_size);
        spend(std::uint64_t{stride} * geometry.vertex_count());
        const std::size_t index =
            fill(slot.accessor->get<std::size_t>(),
                 geometry.attribute(static_cast<std::uint32_t>(slot.id), {stated.component, stated.width, stride}),
                 geometry.vertex_count(), {{"byteStride", stride}, {"target", vertex_buffer_target}});
        state_bounds(index, slot.is_position);
        return index;
    }

    // Exporters state the bounds from before Draco rounded the values. glTF needs exact ones, of positions alone.
    void state_bounds(std::size_t index, bool is_position) {
        Json& json = accessor_at(index);
        if (!is_position) {
            json.erase("min");
            json.erase("max");
            return;
        }
        Accessor positions(document_, index);
        positions.normalized = false;
        const std::vector<float> values = positions.read<float>();
        std::vector<float> low(positions.width, HUGE_VALF);
        std::vector<float> high(positions.width, -HUGE_VALF);
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (!std::isfinite(values[i])) throw Error("", "its Draco data is damaged: a position is not finite");
            low[i % low.size()] = std::min(low[i % low.size()], values[i]);
            high[i % low.size()] = std::max(high[i % low.size()], values[i]);
        }
        json["min"] = low;
        json["max"] = high;
    }

    // Returns Run::no_view for a point cloud.
    std::size_t fill_indices(std::size_t stated, const DracoGeometry& geometry) {
        const std::vector<std::uint32_t> indices = geometry.indices();
        if (indices.empty()) return Run::no_view;
        const std::span bytes = bytes_of(indices);
        spend(bytes.size());
        // The stated accessor is of no use if its type must change under a sparse part.
        if (stated == Run::no_view || member(accessor_at(stated), "sparse") != nullptr) {
            stated = document_.json["accessors"].size();
            document_.json["accessors"].push_back(Json::object());
        }
        const std::size_t index =
            fill(stated, {bytes.begin(), bytes.end()}, indices.size(), {{"target", index_buffer_target}});
        state_bounds(index, false);
        accessor_at(index).update({{"componentType", Component::uint32}, {"type", "SCALAR"}});
        return index;
    }

    // Morph targets and further attributes lie outside the payload, in the order in which it decodes.
    void check_lengths(const Json& primitive, std::size_t vertices) {
        std::vector<const Json*> tables{member(primitive, "attributes")};
        for (const Json& target : array_member(primitive, "targets")) tables.push_back(&target);
        for (const Json* table : tables) {
            for (const auto& entry : table->items()) {
                const std::size_t count = uint_member(accessor_at(entry.value()), "count");
                if (count == vertices) continue;
                throw Error("", "its Draco data has " + std::to_string(vertices) + " vertices, but " +
                                    in_quotes(entry.key()) + " outside it has " + std::to_string(count));
            }
        }
    }

    Document& document_;
    std::uint64_t max_decoded_bytes_;
    std::set<std::size_t> filled_;
    std::map<std::tuple<std::size_t, std::uint64_t, std::size_t>, std::size_t> known_;  // By view, id and accessor.
};

}  // namespace

ExpandedDraco expand_draco(Document& document, std::uint64_t max_decoded_bytes) {
    DracoExpander expander(document, max_decoded_bytes);
    const auto meshes = array_member(document.json, "meshes");
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        const auto primitives = array_member(meshes[mesh], "primitives");
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            const Json* draco = extension(primitives[i], draco_extension);
            if (draco == nullptr) continue;
            try {
                expander.expand(primitives[i], Json(*draco));
            } catch (const Error& error) {
                if (!error.pointer().empty()) throw;
                throw Error(pointer_to("meshes", mesh) + pointer_to("primitives", i) + "/extensions/" +
                                std::string(draco_extension),
                            error.cause());
            }
            remove_extension(primitives[i], draco_extension);
        }
    }
    for (const char* list : {"extensionsUsed", "extensionsRequired"})
        document.list_extension(list, draco_extension, false);
    return std::move(expander.done);
}

}  // namespace cubewarp
