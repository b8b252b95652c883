#include "decoder/mirror/avatar.hpp"

namespace cubewarp::runtime {
namespace {

// VRM 1.0 has an object of entries by name. VRM 0.x has a list, whose entries hold their names as "bone".
void read_entries(const Json* parent, std::string_view key, std::size_t node_count,
                  std::map<std::string, std::size_t>& nodes) {
    const Json* entries = parent != nullptr ? member(*parent, key) : nullptr;
    if (entries == nullptr) return;
    for (const auto& entry : entries->items()) {
        const std::string name = entries->is_object() ? entry.key() : std::string(text(entry.value(), "bone"));
        const Json* node = member(entry.value(), "node");
        if (!name.empty() && node != nullptr && node->is_number() && *node >= 0 && *node < node_count)
            nodes.emplace(name, node->get<std::size_t>());
    }
}

}  // namespace

Avatar::Avatar(const Json& root) {
    const std::size_t node_count = array_member(root, "nodes").size();
    for (const std::string_view name :
         {vrm_animation_extension, std::string_view("VRMC_vrm"), std::string_view("VRM")}) {
        if (const Json* vrm = extension(root, name))
            read_entries(member(*vrm, "humanoid"), "humanBones", node_count, bones);
    }
    if (const Json* vrm = extension(root, vrm_animation_extension)) {
        for (const char* kind : {"preset", "custom"})
            read_entries(member(*vrm, "expressions"), kind, node_count, expressions);
    }
}

}  // namespace cubewarp::runtime
