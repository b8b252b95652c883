// One table of paths says what type each value has, and which collection an index points into. Checking a document and
// listing its references are the same walk over that table, so the two cannot disagree.
#include "decoder/gltf/references.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

namespace cubewarp {
namespace {

enum class Shape : std::uint8_t { index, size, string, numbers, object };

// In a path, * is each item of an array, @ each member of an object, and a leading ! marks a required member.
struct ShapeRule {
    std::string path;
    Shape shape;
    std::string_view collection = {};  // What an index points into.
    std::size_t length = 0;            // How many numbers; 0 for any.
};

std::vector<ShapeRule> make_rules() {
    const std::string primitive = "meshes/*/!primitives/*/";
    const std::string material = "materials/*/";
    std::vector<ShapeRule> rules{
        {"extensionsUsed/*", Shape::string},
        {"extensionsRequired/*", Shape::string},
        {"buffers/*/!byteLength", Shape::size},
        {"buffers/*/uri", Shape::string},
        {"bufferViews/*/!buffer", Shape::index, "buffers"},
        {"bufferViews/*/!byteLength", Shape::size},
        {"bufferViews/*/byteOffset", Shape::size},
        {"bufferViews/*/byteStride", Shape::size},
        {"accessors/*/bufferView", Shape::index, "bufferViews"},
        {"accessors/*/byteOffset", Shape::size},
        {"accessors/*/!componentType", Shape::size},
        {"accessors/*/!count", Shape::size},
        {"accessors/*/!type", Shape::string},
        {"accessors/*/sparse/!count", Shape::size},
        {"accessors/*/sparse/!indices/!bufferView", Shape::index, "bufferViews"},
        {"accessors/*/sparse/!indices/byteOffset", Shape::size},
        {"accessors/*/sparse/!indices/!componentType", Shape::size},
        {"accessors/*/sparse/!values/!bufferView", Shape::index, "bufferViews"},
        {"accessors/*/sparse/!values/byteOffset", Shape::size},
        {"images/*/bufferView", Shape::index, "bufferViews"},
        {"images/*/uri", Shape::string},
        {"samplers/*", Shape::object},
        {"textures/*/source", Shape::index, "images"},
        {"textures/*/sampler", Shape::index, "samplers"},
        {material + "pbrMetallicRoughness/baseColorTexture/!index", Shape::index, "textures"},
        {material + "pbrMetallicRoughness/metallicRoughnessTexture/!index", Shape::index, "textures"},
        {material + "normalTexture/!index", Shape::index, "textures"},
        {material + "occlusionTexture/!index", Shape::index, "textures"},
        {material + "emissiveTexture/!index", Shape::index, "textures"},
        {"meshes/*/weights", Shape::numbers},
        {primitive + "!attributes/@", Shape::index, "accessors"},
        {primitive + "indices", Shape::index, "accessors"},
        {primitive + "material", Shape::index, "materials"},
        {primitive + "mode", Shape::size},
        {primitive + "targets/*/@", Shape::index, "accessors"},
        {primitive + "extensions/KHR_draco_mesh_compression/!bufferView", Shape::index, "bufferViews"},
        {primitive + "extensions/KHR_gaussian_splatting/extensions/KHR_gaussian_splatting_compression_spz_2/bufferView",
         Shape::index, "bufferViews"},
        {"cameras/*", Shape::object},
        {"nodes/*/children/*", Shape::index, "nodes"},
        {"nodes/*/mesh", Shape::index, "meshes"},
        {"nodes/*/skin", Shape::index, "skins"},
        {"nodes/*/camera", Shape::index, "cameras"},
        {"nodes/*/translation", Shape::numbers, {}, 3},
        {"nodes/*/rotation", Shape::numbers, {}, 4},
        {"nodes/*/scale", Shape::numbers, {}, 3},
        {"nodes/*/matrix", Shape::numbers, {}, 16},
        {"nodes/*/weights", Shape::numbers},
        {"nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/@", Shape::index, "accessors"},
        {"skins/*/!joints/*", Shape::index, "nodes"},
        {"skins/*/skeleton", Shape::index, "nodes"},
        {"skins/*/inverseBindMatrices", Shape::index, "accessors"},
        {"scenes/*/nodes/*", Shape::index, "nodes"},
        {"scene", Shape::index, "scenes"},
        {"animations/*/samplers/*/!input", Shape::index, "accessors"},
        {"animations/*/samplers/*/!output", Shape::index, "accessors"},
        {"animations/*/samplers/*/interpolation", Shape::string},
        {"animations/*/extensions/CUBEWARP_packed_clips/!bufferView", Shape::index, "bufferViews"},
        {"animations/*/channels/*/!sampler", Shape::size},
        {"animations/*/channels/*/!target/node", Shape::index, "nodes"},
        {"animations/*/channels/*/!target/!path", Shape::string},
    };
    for (const std::string name : {"CUBEWARP_rotation", "EXT_meshopt", "KHR_meshopt"}) {
        const std::string place = "bufferViews/*/extensions/" + name + "_compression/";
        rules.push_back({place + "!buffer", Shape::index, "buffers"});
        rules.push_back({place + "!byteLength", Shape::size});
        rules.push_back({place + "byteOffset", Shape::size});
        rules.push_back({place + "!mode", Shape::string});
        if (!name.ends_with("meshopt")) {
            rules.push_back({place + "decodedOffset", Shape::size});
            continue;
        }
        rules.push_back({place + "!byteStride", Shape::size});
        rules.push_back({place + "!count", Shape::size});
    }
    return rules;
}

// Rules that start alike share their steps, so that one pass over the document serves them all.
struct PathStep {
    std::string name;
    bool required = false;
    const ShapeRule* rule = nullptr;  // If one ends here.
    std::size_t index_limit = 0;      // The size of the rule's collection.
    std::vector<PathStep> next = {};
};

// With no collection, every rule.
PathStep make_tree(const Json& document, std::string_view collection) {
    static const std::vector<ShapeRule> rules = make_rules();
    PathStep root;
    for (const ShapeRule& rule : rules) {
        if (!collection.empty() && rule.collection != collection) continue;
        PathStep* step = &root;
        std::istringstream path(rule.path);
        for (std::string name; std::getline(path, name, '/');) {
            const bool required = name.starts_with('!');
            if (required) name.erase(0, 1);
            const auto known = std::ranges::find(step->next, name, &PathStep::name);
            step = known != step->next.end() ? &*known : &step->next.emplace_back(PathStep{name, required});
        }
        step->rule = &rule;
        step->index_limit = array_member(document, rule.collection).size();
    }
    return root;
}

// The way down to a value. It lives on the stack, and becomes text only for a message.
struct Trail {
    const Trail* up = nullptr;
    std::string_view key;
    std::size_t index = std::numeric_limits<std::size_t>::max();

    std::string pointer() const {
        if (up == nullptr) return "";
        const bool in_array = index != std::numeric_limits<std::size_t>::max();
        return up->pointer() +
               (Json::json_pointer() / (in_array ? std::to_string(index) : std::string(key))).to_string();
    }
};

// `drops` says whether an optional member is to be removed.
template <class Visit, class Drops>
void follow(Json& value, const PathStep& here, const Trail& trail, const Visit& visit, const Drops& drops) {
    // Most values are leaves, and need no call of this function.
    const auto enter = [&](Json& child, const PathStep& step, const Trail& way) {
        if (step.rule != nullptr) visit(child, step, way);
        if (!step.next.empty()) follow(child, step, way, visit, drops);
    };
    for (const PathStep& step : here.next) {
        if (step.name[0] == '*') {
            if (!value.is_array()) throw Error(trail.pointer(), "must be an array");
            std::size_t index = 0;
            for (Json& item : value.get_ref<Json::array_t&>()) enter(item, step, {&trail, {}, index++});
        } else if (!value.is_object()) {
            // Some exporters write null or [] for no extensions.
            if (trail.key != "extensions") throw Error(trail.pointer(), "must be an object");
        } else if (step.name[0] == '@') {
            for (auto& [key, child] : value.get_ref<Json::object_t&>()) enter(child, step, {&trail, key});
        } else if (Json* child = member(value, step.name)) {
            const Trail way{&trail, step.name};
            if (!step.required && drops(*child, step, way)) {
                value.erase(step.name);
            } else {
                enter(*child, step, way);
            }
        } else if (step.required) {
            throw Error(trail.pointer(), "has no " + in_quotes(step.name));
        }
    }
}

// Some exporters write -1 for no index. An index past the end is harmless too, where no data or motion hangs on it.
bool is_index_of_nothing(const Json& value, const PathStep& step) {
    if (step.rule == nullptr || step.rule->shape != Shape::index || !value.is_number()) return false;
    constexpr std::array harmless{"cameras", "images", "materials", "samplers", "scenes", "textures"};
    const double index = value;
    return index == -1 || (index >= static_cast<double>(step.index_limit) &&
                           (step.name == "skeleton" || std::ranges::count(harmless, step.rule->collection) > 0));
}

bool stands_for_nothing(const Json& value, const PathStep& step) {
    if (value.is_null()) return step.name != "extensions";
    // A material's texture is an object around its index.
    if (step.next.size() == 1 && step.next.front().name == "index") {
        const Json* index = member(value, "index");
        return index != nullptr && is_index_of_nothing(*index, step.next.front());
    }
    return is_index_of_nothing(value, step);
}

constexpr std::size_t largest_whole = std::numeric_limits<std::uint32_t>::max();

std::size_t make_whole(Json& value, const Trail& trail) {
    const double number = value.is_number() ? value.get<double>() : -1;
    if (number < 0 || number != std::floor(number)) throw Error(trail.pointer(), "must be a whole number");
    if (number > largest_whole) throw Error(trail.pointer(), "is too large");
    value = static_cast<std::size_t>(number);
    return static_cast<std::size_t>(number);
}

std::size_t check_whole(Json& value, const Trail& trail) {
    const auto* whole = value.get_ptr<const Json::number_unsigned_t*>();
    return whole != nullptr && *whole <= largest_whole ? static_cast<std::size_t>(*whole) : make_whole(value, trail);
}

void check_numbers(const Json& value, std::size_t length, const Trail& trail) {
    const auto is_number = [](const Json& item) { return item.is_number(); };
    if (value.is_array() && (length == 0 || value.size() == length) && std::ranges::all_of(value, is_number)) return;
    throw Error(trail.pointer(),
                "must be an array of " + (length == 0 ? "" : std::to_string(length) + " ") + "numbers");
}

}  // namespace

void check_structure(Json& root, std::vector<std::string>* dropped) {
    const auto drops = [&](const Json& value, const PathStep& step, const Trail& trail) {
        if (dropped == nullptr || !stands_for_nothing(value, step)) return false;
        dropped->push_back(trail.pointer());
        return true;
    };
    const auto check = [&](Json& value, const PathStep& step, const Trail& trail) {
        const ShapeRule& rule = *step.rule;
        switch (rule.shape) {
            case Shape::size: check_whole(value, trail); return;
            case Shape::numbers: return check_numbers(value, rule.length, trail);
            case Shape::index:
                if (check_whole(value, trail) < step.index_limit) return;
                throw Error(trail.pointer(),
                            "refers to " + pointer_to(rule.collection, value) + ", which does not exist");
            case Shape::string:
                if (value.is_string()) return;
                throw Error(trail.pointer(), "must be a string");
            case Shape::object:
                if (value.is_object()) return;
                throw Error(trail.pointer(), "must be an object");
        }
    };
    follow(root, make_tree(root, ""), {}, check, drops);
}

void for_each_reference(Json& root, std::string_view collection, const std::function<void(Json& index)>& visit) {
    follow(
        root, make_tree(root, collection), {},
        [&](Json& value, const PathStep& /*step*/, const Trail& /*trail*/) { visit(value); },
        [](const Json& /*value*/, const PathStep& /*step*/, const Trail& /*trail*/) { return false; });
}

}  // namespace cubewarp
