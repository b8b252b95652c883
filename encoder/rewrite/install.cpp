#include "encoder/rewrite/install.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "decoder/gltf/references.hpp"

namespace cubewarp {
namespace {

// The codings that share a view.
struct Bundle {
    std::vector<Coding*> codings;
    std::vector<std::size_t> offsets;
    View view;
};

// The one clip that plays all of a coding's targets, or none.
std::size_t sole_clip(const Coding& coding) {
    const std::size_t clip = coding.targets.front()->uses.front().owner;
    for (const Target* target : coding.targets) {
        if (std::ranges::any_of(target->uses, [&](const Use& use) { return use.owner != clip; })) return none;
    }
    return clip;
}

// A view for each clip, one for the tracks that clips share, and one for each of everything else.
std::vector<Bundle> make_bundles(std::span<Coding> codings) {
    std::vector<Bundle> bundles;
    std::map<std::pair<std::size_t, Format>, std::size_t> by_clip;
    for (Coding& coding : codings) {
        std::size_t index = bundles.size();
        if (coding.targets.front()->kind == Kind::tracks) {
            index = by_clip.emplace(std::pair(sole_clip(coding), coding.kind.format), index).first->second;
        }
        if (index == bundles.size()) bundles.emplace_back();
        bundles[index].codings.push_back(&coding);
    }
    return bundles;
}

void write_bundle(Bundle& bundle) {
    std::ranges::stable_sort(bundle.codings, {}, [](const Coding* coding) { return !coding->tangents.empty(); });
    const PayloadKind kind = bundle.codings.front()->kind;
    std::vector<CodedTrack> tracks;
    std::vector<std::uint8_t> tangents;
    std::size_t size = 0;
    for (Coding* coding : bundle.codings) {
        bundle.offsets.push_back(size);
        size += coding->track.digits.size() * element_size(kind.mode, kind.format) + coding->tangents.size();
        tracks.push_back(std::move(coding->track));
        tangents.insert(tangents.end(), coding->tangents.begin(), coding->tangents.end());
    }
    if (size > std::numeric_limits<std::uint32_t>::max())
        throw Error("", "one clip or mesh would decode to over 4 GiB");

    const Bytes payload(write_payload(kind, std::exchange(tracks, {}), tangents));
    const Bytes data = Bytes::filled(size, [&](std::span<std::uint8_t> bytes) {
        const Status status = decode_payload(payload, bytes);
        if (status != Status::ok) throw std::logic_error(describe(status));
    });
    bundle.view = {data, payload, cubewarp_extension};
}

Json& slot_of(Json& root, const Target& target, const Use& use, bool tangents) {
    if (target.kind == Kind::tracks) {
        return *member(array_member(array_member(root, "animations")[use.owner], "samplers")[use.item], "output");
    }
    if (target.kind == Kind::instances) {
        return (*extension(root["nodes"][use.owner], instancing_extension))["attributes"]["ROTATION"];
    }
    Json& attributes = root["meshes"][use.owner]["primitives"][use.item]["attributes"];
    return *member(attributes, target.kind == Kind::splats ? splat_rotation : tangents ? "TANGENT" : "NORMAL");
}

class Installer {
  public:
    Installer(Document& document, const Scene& scene, std::span<const Coding> codings, Storage& storage)
        : document_(document), scene_(scene), storage_(storage), claimed_(scene.accessors.size()), counted_(claimed_) {
        // With the coded uses blanked out, any index that is left needs its data exactly as it is.
        for (const Coding& coding : codings) {
            for (const Target* target : coding.targets) {
                for (const Use& use : target->uses) {
                    for (const bool tangents : {false, true}) slot_of(document.json, *target, use, tangents) = nullptr;
                }
            }
        }
        for_each_reference(document.json, "accessors", [&](const Json& index) {
            if (!index.is_null()) claimed_[index.get<std::size_t>()] = true;
        });
        for (const auto& entry : storage.unknown().accessors) claimed_[entry.first] = true;
        kept_ = claimed_;
    }

    ByKind<Tally> tallies{};

    void add(Bundle& bundle) {
        const PayloadKind& kind = bundle.codings.front()->kind;
        const Kind data_kind = bundle.codings.front()->targets.front()->kind;
        Json members = Json::object();
        if (data_kind == Kind::frames) members["byteStride"] = element_size(kind.mode, kind.format);
        if (data_kind == Kind::frames || data_kind == Kind::splats) members["target"] = vertex_buffer_target;
        members["extensions"][std::string(cubewarp_extension)] = {
            {"buffer", 0},
            {"byteOffset", 0},
            {"byteLength", 0},
            {"mode", mode_names[static_cast<std::size_t>(kind.mode)]}};
        tallies[data_kind].bytes_after += bundle.view.payload.size();
        const std::size_t view = document_.add_view(std::move(bundle.view), std::move(members));

        for (std::size_t i = 0; i < bundle.codings.size(); ++i) {
            for (const Target* target : bundle.codings[i]->targets) {
                tallies[data_kind].items += scene_.accessors[target->accessor].count / (target->cubic() ? 3 : 1);
                point(*target, false, view, bundle.offsets[i], kind.format);
                if (data_kind == Kind::frames)
                    point(*target, true, view, kind.format == Format::float32 ? 12 : 8, kind.format);
            }
        }
    }

  private:
    // The first coding of an accessor keeps its index, unless some other use needs the source's data there.
    void point(const Target& target, bool tangents, std::size_t view, std::size_t offset, Format format) {
        const std::size_t source = tangents ? target.tangents : target.accessor;
        Json& accessors = *member(document_.json, "accessors");
        const std::size_t index = claimed_[source] ? accessors.size() : source;
        if (index == source) {
            storage_.release(scene_.accessors[source], view);
        } else {
            storage_.keep(source);
            accessors.push_back(Json(accessors[source]));
        }
        claimed_[source] = true;
        for (const Use& use : target.uses) slot_of(document_.json, target, use, tangents) = index;

        Json& accessor = accessors[index];
        // The validator compares min and max exactly, and decoders may differ in the last digit.
        for (const char* key : {"min", "max", "sparse", "normalized"}) {
            if (member(accessor, key) != nullptr) accessor.erase(key);
        }
        set(accessor, "bufferView", view);
        set_offset(accessor, offset);
        set(accessor, "componentType", format == Format::float32 ? Component::float32 : Component::int16);
        if (format == Format::snorm16) set(accessor, "normalized", true);

        if (counted_[source]) return;
        counted_[source] = true;
        tallies[target.kind].bytes_before += stored_size(document_, scene_.accessors[source]);
        tallies[target.kind].kept_for_other_uses += kept_[source] ? 1 : 0;
    }

    Document& document_;
    const Scene& scene_;
    Storage& storage_;
    std::vector<bool> claimed_, counted_, kept_;
};

}  // namespace

ByKind<Tally> install(Document& document, const Scene& scene, std::vector<Coding> codings, Storage& storage,
                      const Workers& workers) {
    std::vector<Bundle> bundles = make_bundles(codings);
    workers.run("writing payloads", bundles.size(), [&](std::size_t i) { write_bundle(bundles[i]); });
    Installer installer(document, scene, codings, storage);
    for (Bundle& bundle : bundles) installer.add(bundle);
    return installer.tallies;
}

}  // namespace cubewarp
