#include "encoder/kinds/meshes/shared_normals.hpp"

#include "encoder/support/equal_items.hpp"

namespace cubewarp {
namespace {

meshes::SourceArray* normals_of(Draft& draft) {
    const auto found = std::ranges::find(draft.part.arrays, meshes::Role::normal, &meshes::SourceArray::role);
    return found != draft.part.arrays.end() ? &*found : nullptr;
}

struct NormalUse {
    meshes::Numbers key;  // The normal as the source has it, and the place.
    std::uint32_t vertex;
    meshes::SourceArray* array;  // The original's, or null if the normal stays exact.
};

}  // namespace

void mark_shared_normals(const Scene& scene, const Geometries& geometries, const SharedPlaces& shared,
                         std::span<const std::uint32_t> originals, std::span<Draft> drafts) {
    std::vector<NormalUse> uses;
    for (std::size_t member = 0; member < shared.of_members.size(); ++member) {
        const bool is_coded = member < drafts.size();
        const Primitive& primitive =
            is_coded ? *geometries.coded[member].primitive : *geometries.passed[member - drafts.size()];
        if (!scene.has(primitive.normal, 3)) continue;
        const Accessor& normals = scene.accessors[primitive.normal];
        for (const auto [vertex, place] : shared.of_members[member]) {
            const std::size_t source = is_coded ? geometries.coded[member].vertices[vertex] : vertex;
            if (source >= normals.count) continue;
            const Float3 normal = normals.element<3>(source);
            if (std::isnormal(dot(normal, normal)))
                uses.push_back({meshes::numbers_of(normal, place), vertex,
                                is_coded ? normals_of(drafts[originals[member]]) : nullptr});
        }
    }

    const std::vector<std::uint32_t> firsts = first_equals(
        uses.size(), [&](std::uint32_t i) { return mix_hash(0, uses[i].key); },
        [&](std::uint32_t a, std::uint32_t b) { return uses[a].key == uses[b].key; });
    std::vector<bool> is_shared(uses.size());
    std::vector<bool> is_exact(uses.size());
    for (std::size_t i = 0; i < uses.size(); ++i) {
        const NormalUse& first = uses[firsts[i]];
        if (uses[i].array != first.array) is_shared[firsts[i]] = true;
        if (uses[i].array == nullptr) is_exact[firsts[i]] = true;
    }
    std::map<std::pair<const meshes::SourceArray*, std::uint32_t>, std::uint32_t> marks;
    for (std::size_t i = 0; i < uses.size(); ++i) {
        meshes::SourceArray* array = uses[i].array;
        if (array == nullptr || !is_shared[firsts[i]]) continue;
        std::uint32_t& mark = array->values[uses[i].vertex][3];
        mark = std::max(mark, meshes::is_shared);
        if (!is_exact[firsts[i]]) continue;
        const auto [known, is_new] =
            marks.emplace(std::pair(array, firsts[i]), meshes::first_exact + array->exact.size());
        if (is_new) array->exact.push_back(meshes::direction_in(uses[i].key));
        mark = known->second;
    }

    double least_bound = HUGE_VAL;
    for (Draft& draft : drafts) {
        if (const meshes::SourceArray* normals = normals_of(draft)) least_bound = std::min(least_bound, normals->bound);
    }
    for (std::size_t i = 0; i < drafts.size(); ++i) {
        meshes::SourceArray* normals = normals_of(drafts[i]);
        if (normals == nullptr) continue;
        normals->shared_bound = least_bound;
        if (originals[i] != i) *normals = *normals_of(drafts[originals[i]]);
    }
}

}  // namespace cubewarp
