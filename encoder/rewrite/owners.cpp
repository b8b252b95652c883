#include "encoder/rewrite/owners.hpp"

#include "decoder/gltf/packed_clips.hpp"
#include "decoder/gltf/references.hpp"

namespace cubewarp {
namespace {

// Collects the references to one collection's items that have a known owner.
class OwnerCount {
  public:
    explicit OwnerCount(std::size_t count) : owners_(count, the_model), counts_(count) {}

    void add(std::size_t index, Owner owner) {
        Owner& current = owners_[index];
        if (counts_[index]++ == 0 || owner == the_model) current = owner;
        if (current != owner && current != the_model) current = several_clips;
    }

    // The model keeps whatever has no reference, or one that was not counted.
    Owners settle(Json& root, std::string_view collection) {
        for_each_reference(root, collection, [&](const Json& reference) {
            const auto index = reference.get<std::size_t>();
            if (counts_[index] > 0) {
                --counts_[index];
            } else {
                owners_[index] = the_model;
            }
        });
        return owners_;
    }

  private:
    Owners owners_;
    std::vector<std::size_t> counts_;
};

}  // namespace

Owners accessor_owners(Json& root) {
    OwnerCount counted(array_member(root, "accessors").size());
    const auto clips = array_member(root, "animations");
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        for (const Json& sampler : array_member(clips[clip], "samplers")) {
            for (const char* key : {"input", "output"}) counted.add(uint_member(sampler, key), owner_for_clip(clip));
        }
    }
    return counted.settle(root, "accessors");
}

Owners view_owners(Json& root) {
    OwnerCount counted(array_member(root, "bufferViews").size());
    const Owners owners = accessor_owners(root);
    for (std::size_t i = 0; i < owners.size(); ++i) {
        const Json& accessor = array_member(root, "accessors")[i];
        if (member(accessor, "bufferView") != nullptr) counted.add(uint_member(accessor, "bufferView"), owners[i]);
        const Json* sparse = member(accessor, "sparse");
        if (sparse == nullptr) continue;
        for (const char* key : {"indices", "values"})
            counted.add(uint_member(*member(*sparse, key), "bufferView"), owners[i]);
    }
    Owners views = counted.settle(root, "bufferViews");
    // A packed clip owns its payload, though the stand-ins of all clips read the first one's.
    const auto clips = array_member(root, "animations");
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        if (const Json* packing = extension(clips[clip], packed_clips_extension))
            views[uint_member(*packing, "bufferView")] = owner_for_clip(clip);
    }
    return views;
}

}  // namespace cubewarp
