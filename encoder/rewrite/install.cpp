#include "encoder/rewrite/install.hpp"

#include <algorithm>
#include <cassert>
#include <charconv>

#include "decoder/codec/modes.hpp"
#include "decoder/gltf/references.hpp"
#include "encoder/support/read_double.hpp"

namespace cubewarp {
namespace {

// The double whose shortest digits are the float's.
double with_fewest_digits(float value) {
    std::array<char, 32> digits;
    double wide = 0;
    read_double(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr, wide);
    return static_cast<float>(wide) == value ? wide : value;
}

void state_bounds(Json& json, const Accessor& accessor, Placement::Bounds bounds) {
    std::vector<float> low(accessor.width);
    accessor.read_floats(0, low);
    std::vector<float> high = low;
    const std::vector<float> values = accessor.read<float>();
    for (std::size_t first = 0; first < values.size(); first += accessor.width) {
        for (std::size_t k = 0; k < accessor.width; ++k) {
            low[k] = std::min(low[k], values[first + k]);
            high[k] = std::max(high[k], values[first + k]);
        }
    }
    const auto stated = [&](const std::vector<float>& floats) {
        std::vector<double> numbers(floats.begin(), floats.end());
        if (bounds == Placement::Bounds::shortest) std::ranges::transform(floats, numbers.begin(), with_fewest_digits);
        return numbers;
    };
    set(json, "min", stated(low));
    set(json, "max", stated(high));
}

std::size_t add_coded_view(Document& document, const CodedView& coded) {
    if (coded.view.compression.empty()) return document.add_view(coded.view);
    Json members = Json::object();
    if (coded.byte_stride > 0) members["byteStride"] = coded.byte_stride;
    if (coded.holds_vertices) members["target"] = vertex_buffer_target;
    if (coded.holds_indices) members["target"] = index_buffer_target;
    // The place of the payload is filled in when the buffers are laid out.
    members["extensions"][std::string(cubewarp_extension)] = {
        {"buffer", 0}, {"byteOffset", 0}, {"byteLength", 0}, {"mode", mode_name(coded.mode)}};
    if (coded.view.decoded_offset > 0)
        set(*extension(members, cubewarp_extension), "decodedOffset", coded.view.decoded_offset);
    return document.add_view(coded.view, std::move(members));
}

class Installer {
  public:
    // With the coded slots blanked out, any index that is left needs its data exactly as it is.
    Installer(Document& document, std::span<const CodedView* const> views, Storage& storage)
        : document_(document),
          storage_(storage),
          used_otherwise_(array_member(document.json, "accessors").size()),
          seen_(used_otherwise_) {
        for (const CodedView* coded : views) {
            for (const Placement& placement : coded->placements) {
                assert(!placement.slots.empty());
                const Json& index = index_at(document.json, placement.slots.front());
                sources_.push_back(index.is_null() ? no_source : index.get<std::size_t>());
                for (const Slot& slot : placement.slots) index_at(document.json, slot) = nullptr;
            }
        }
        for_each_reference(document.json, "accessors", [&](const Json& index) {
            if (!index.is_null()) used_otherwise_[index.get<std::size_t>()] = true;
        });
        for (const auto& entry : storage.unknown().accessors) used_otherwise_[entry.first] = true;
    }

    // The views must come in the order that the constructor saw.
    Tally add(const CodedView& coded) {
        Tally tally{.items = coded.items, .bytes_after = coded.view.compression.empty() ? 0 : coded.view.stored_size()};
        const std::size_t view = add_coded_view(document_, coded);
        for (const Placement& placement : coded.placements) {
            const std::size_t index = take_accessor(sources_[next_source_++], view, tally);
            for (const Slot& slot : placement.slots) index_at(document_.json, slot) = index;
            repoint_accessor(index, view, placement);
        }
        return tally;
    }

  private:
    static constexpr std::size_t no_source = SIZE_MAX;

    // Returns the index of the accessor that may be changed: the source itself, a copy, or a new one for indices.
    std::size_t take_accessor(std::size_t source, std::size_t view, Tally& tally) {
        Json& accessors = *member(document_.json, "accessors");
        if (source == no_source) {
            accessors.push_back({{"type", "SCALAR"}});
            return accessors.size() - 1;
        }
        if (!seen_[source]) {
            seen_[source] = true;
            const Accessor old(document_, source);
            tally.bytes_before += stored_size(document_, old);
            if (!used_otherwise_[source]) {
                storage_.release(old, view);
                return source;
            }
            ++tally.kept_for_other_uses;
            storage_.keep(source);
        }
        accessors.push_back(Json(accessors[source]));
        return accessors.size() - 1;
    }

    void repoint_accessor(std::size_t index, std::size_t view, const Placement& placement) {
        Json& accessor = array_member(document_.json, "accessors")[index];
        const auto erase = [&](const char* key) {
            if (member(accessor, key) != nullptr) accessor.erase(key);
        };
        erase("sparse");
        erase("normalized");
        set(accessor, "bufferView", view);
        set_offset(accessor, placement.offset);
        set(accessor, "componentType", placement.component);
        if (placement.count > 0) set(accessor, "count", placement.count);
        if (placement.component != Component::float32 && placement.normalizes) set(accessor, "normalized", true);

        const bool has_bounds = member(accessor, "min") != nullptr || member(accessor, "max") != nullptr;
        if (placement.bounds == Placement::Bounds::dropped) {
            erase("min");
            erase("max");
        } else if (has_bounds || placement.bounds != Placement::Bounds::restated) {
            state_bounds(accessor, Accessor(document_, index), placement.bounds);
        }
    }

    Document& document_;
    Storage& storage_;
    std::vector<bool> used_otherwise_, seen_;  // By accessor.
    std::vector<std::size_t> sources_;         // The accessor of each placement.
    std::size_t next_source_ = 0;
};

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
    items += other.items;
    bytes_before += other.bytes_before;
    bytes_after += other.bytes_after;
    kept_for_other_uses += other.kept_for_other_uses;
    return *this;
}

std::vector<Tally> install(Document& document, std::span<const CodedView* const> views, Storage& storage) {
    if (views.empty()) return {};
    Installer installer(document, views, storage);
    std::vector<Tally> tallies;
    tallies.reserve(views.size());
    for (const CodedView* view : views) tallies.push_back(installer.add(*view));
    return tallies;
}

}  // namespace cubewarp
