// Small edits of objects, and pieces of messages. Parsing and printing have files of their own.
#include "decoder/gltf/json.hpp"

#include <utility>

namespace cubewarp {

void set(Json& parent, std::string_view key, Json value) {
    if (Json* known = member(parent, key)) {
        *known = std::move(value);
        return;
    }
    auto& object = parent.get_ref<Json::object_t&>();
    if (object.size() == object.capacity()) {
        Json::object_t larger;
        larger.reserve(object.size() + 1 + object.size() / 4);
        for (auto& [name, child] : object) larger.emplace_back(name, std::move(child));
        object.swap(larger);
    }
    object.emplace_back(key, std::move(value));
}

void set_offset(Json& parent, std::size_t offset) {
    if (offset != 0 || member(parent, "byteOffset") != nullptr) set(parent, "byteOffset", offset);
}

void remove_extension(Json& parent, std::string_view name) {
    if (extension(parent, name) == nullptr) return;
    parent["extensions"].erase(std::string(name));
    if (parent["extensions"].empty()) parent.erase("extensions");
}

std::string pointer_to(std::string_view collection, std::size_t index) {
    return "/" + std::string(collection) + "/" + std::to_string(index);
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 120;
    const std::string shown = std::string(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
    return Json(shown).dump(-1, ' ', false, Json::error_handler_t::ignore);
}

std::string label(const Json& root, std::string_view noun, std::string_view collection, std::size_t index) {
    const std::string_view name = text(array_member(root, collection)[index], "name");
    return std::string(noun) + " " + (name.empty() ? std::to_string(index) : in_quotes(name));
}

}  // namespace cubewarp
