#include "encoder/rewrite/pack_meshopt.hpp"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>

#include "encoder/rewrite/meshopt_view.hpp"
#include "encoder/rewrite/owners.hpp"
#include "encoder/rewrite/shrink.hpp"

namespace cubewarp {
namespace {

enum class Role : std::uint8_t { unused, vertices, triangles, indices, other, mixed };

// What an accessor holds. Alike data compresses best side by side.
struct Usage {
    Role role = Role::unused;
    std::string meaning;

    void add(Role new_role, std::string_view new_meaning) {
        const auto is_index = [](Role r) { return r == Role::triangles || r == Role::indices; };
        if (role == Role::unused) {
            *this = {new_role, std::string(new_meaning)};
        } else if (role != new_role) {
            role = is_index(role) && is_index(new_role) ? Role::indices : Role::mixed;
        }
    }
};

// By mesh. An unknown extension may attach data to corners from the mesh, from a node that shows it, or from the root.
std::vector<bool> meshes_with_counted_corners(const Json& root) {
    const auto meshes = array_member(root, "meshes");
    std::vector<bool> counted(meshes.size(), !unknown_extension_on(root).empty());
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        if (!unknown_extension_on(meshes[i]).empty()) counted[i] = true;
    }
    for (const Json& node : array_member(root, "nodes")) {
        if (member(node, "mesh") != nullptr && !unknown_extension_on(node).empty())
            counted[uint_member(node, "mesh")] = true;
    }
    return counted;
}

std::vector<Usage> find_usages(const Json& root) {
    constexpr std::size_t triangle_list = 4;
    std::vector<Usage> usages(array_member(root, "accessors").size());
    const auto add_all = [&](const Json* table, Role role, const std::string& prefix) {
        if (table == nullptr) return;
        for (const auto& [name, index] : table->get_ref<const Json::object_t&>())
            usages[index.get<std::size_t>()].add(role, prefix + name);
    };
    const std::vector<bool> counted = meshes_with_counted_corners(root);
    for (std::size_t mesh = 0; mesh < counted.size(); ++mesh) {
        for (const Json& primitive : array_member(array_member(root, "meshes")[mesh], "primitives")) {
            add_all(member(primitive, "attributes"), Role::vertices, "");
            for (const Json& target : array_member(primitive, "targets")) add_all(&target, Role::vertices, "target ");
            if (member(primitive, "indices") == nullptr) continue;
            const bool may_rotate = uint_member(primitive, "mode", triangle_list) == triangle_list && !counted[mesh] &&
                                    unknown_extension_on(primitive).empty();
            usages[uint_member(primitive, "indices")].add(may_rotate ? Role::triangles : Role::indices, "");
        }
    }
    for (const Json& node : array_member(root, "nodes")) {
        const Json* instancing = extension(node, "EXT_mesh_gpu_instancing");
        if (instancing != nullptr) add_all(member(*instancing, "attributes"), Role::other, "instance ");
    }
    for (const Json& skin : array_member(root, "skins")) {
        if (member(skin, "inverseBindMatrices") != nullptr)
            usages[uint_member(skin, "inverseBindMatrices")].add(Role::other, "bind");
    }
    for (const Json& clip : array_member(root, "animations")) {
        for (const Json& channel : array_member(clip, "channels")) {
            const Json& sampler = array_member(clip, "samplers")[uint_member(channel, "sampler")];
            usages[uint_member(sampler, "input")].add(Role::other, "time");
            usages[uint_member(sampler, "output")].add(Role::other, text(*member(channel, "target"), "path"));
        }
    }
    return usages;
}

// The runs that will share a view.
struct Pool {
    Role role = Role::other;
    std::size_t stride = 0;
    std::vector<ViewRange> ranges;

    std::vector<std::size_t> offsets;
    Json parameters;
    View view;
};

void compress(const Document& document, Pool& pool) {
    std::vector<std::uint8_t> bytes;
    pool.offsets = gather_runs(document, pool.ranges, pool.stride, pool.role == Role::vertices, bytes);
    const char* mode = pool.role == Role::triangles ? "TRIANGLES"
                       : pool.role == Role::indices ? "INDICES"
                                                    : "ATTRIBUTES";
    pool.parameters = {
        {"buffer", 0}, {"byteOffset", 0}, {"byteLength", 0}, {"byteStride", pool.stride}, {"mode", mode}};
    pool.view = meshopt_view(bytes, pool.parameters, meshopt_extension);

    // What the extension's object adds to the JSON, which compressing must save to be worth it.
    constexpr std::size_t extension_json_size = 130;
    // The sequence codec drops the top bit of a step, which only a restart index could need.
    const bool exact = pool.role == Role::triangles || std::ranges::equal(pool.view.data, bytes);
    if (!exact || pool.view.payload.size() + extension_json_size >= bytes.size())
        pool.view = {Bytes(std::move(bytes)), {}, {}};
}

std::vector<Pool> make_pools(Document& document, const UnknownReferences& unknown, bool by_clip) {
    const std::vector<Usage> usages = find_usages(document.json);
    const Owners owners = accessor_owners(document.json);
    std::map<std::tuple<Owner, Role, std::string, std::size_t>, Pool> pools;
    const auto add = [&](const ViewRange& range, Owner owner, Role role, const std::string& meaning) {
        const Run& run = range.run;
        if (run.view == Run::no_view || unknown.views.contains(run.view)) return;
        if (!document.views[run.view].compression.empty() || !document.views[run.view].readable()) return;
        const bool is_index = role == Role::triangles || role == Role::indices;
        // Elements that are no multiple of four bytes are padded as vertices, and run together otherwise.
        const std::size_t stride = is_index                                              ? run.element_size
                                   : role == Role::vertices || run.element_size % 4 == 0 ? align4(run.element_size)
                                                                                         : 4;
        if (is_index && stride != 2 && stride != 4) return;
        Pool& pool = pools[{by_clip ? owner : the_model, role, meaning, stride}];
        pool.role = role;
        pool.stride = stride;
        pool.ranges.push_back(range);
    };

    for (std::size_t i = 0; i < usages.size(); ++i) {
        const Accessor accessor(document, i);
        Json& json = array_member(document.json, "accessors")[i];
        Role role = usages[i].role == Role::unused ? Role::other : usages[i].role;
        if (role == Role::mixed || !unknown_extension_on(json).empty()) continue;
        if (role == Role::triangles &&
            (accessor.count % 3 != 0 || accessor.is_sparse() || unknown.accessors.contains(i)))
            role = Role::indices;
        // With no known use, it may be a vertex attribute of an unknown extension, and need its view as it is.
        if (usages[i].role == Role::unused && unknown.accessors.contains(i)) continue;
        add({accessor.dense, &json, owners[i] != the_model && !accessor.is_sparse()}, owners[i], role,
            usages[i].meaning);
        if (!accessor.is_sparse()) continue;
        add({accessor.sparse_indices, &json["sparse"]["indices"], true}, owners[i], Role::other, "sparse indices");
        add({accessor.sparse_values, &json["sparse"]["values"], true}, owners[i], Role::other,
            "sparse " + usages[i].meaning);
    }
    std::vector<Pool> list;
    list.reserve(pools.size());
    for (auto& entry : pools) list.push_back(std::move(entry.second));
    return list;
}

}  // namespace

void pack_meshopt(Document& document, Storage& storage, const Workers& workers, bool by_clip) {
    std::vector<Pool> pools = make_pools(document, storage.unknown(), by_clip);
    workers.run("compressing with meshopt", pools.size(), [&](std::size_t i) { compress(document, pools[i]); });

    for (Pool& pool : pools) {
        Json members = Json::object();
        if (pool.role == Role::vertices) members = {{"byteStride", pool.stride}, {"target", vertex_buffer_target}};
        if (pool.role == Role::triangles || pool.role == Role::indices) members["target"] = index_buffer_target;
        if (!pool.view.compression.empty())
            members["extensions"][std::string(meshopt_extension)] = std::move(pool.parameters);
        const std::size_t view = document.add_view(std::move(pool.view), std::move(members));
        for (std::size_t i = 0; i < pool.ranges.size(); ++i) {
            const ViewRange& range = pool.ranges[i];
            storage.release(range.run.view, view);
            (*range.place)["bufferView"] = view;
            set_offset(*range.place, pool.offsets[i]);
        }
    }
}

}  // namespace cubewarp
