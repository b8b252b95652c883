// Parsing glTF's JSON, and looking things up in it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <nlohmann/json.hpp>

#include <cubewarp/error.hpp>

namespace cubewarp {

// Members keep their order, so a rewritten file reads like its source.
using Json = nlohmann::ordered_json;

// Copying and printing a value recurse, so a file must not choose the depth of the stack.
constexpr std::size_t max_json_depth = 512;

Json parse_json(std::span<const std::uint8_t> text);
std::string print_json(const Json& json);

// These accept any value as `parent`, and give null or an empty result where it has no such member. A large file
// takes a million look-ups, so they are inline, where a key's length is a constant.
template <class Parent>
[[gnu::always_inline]] inline Parent* member(Parent& parent, std::string_view key) {
    using Object = std::conditional_t<std::is_const_v<Parent>, const Json::object_t, Json::object_t>;
    if (Object* object = parent.template get_ptr<Object*>()) {
        for (auto& entry : *object) {
            if (entry.first.size() == key.size() &&
                std::char_traits<char>::compare(entry.first.data(), key.data(), key.size()) == 0)
                return &entry.second;
        }
    }
    return nullptr;
}

template <class Parent>
Parent* extension(Parent& parent, std::string_view name) {
    Parent* extensions = member(parent, "extensions");
    return extensions != nullptr ? member(*extensions, name) : nullptr;
}

template <class Parent>
[[gnu::always_inline]] inline std::span<Parent> array_member(Parent& parent, std::string_view key) {
    Parent* array = member(parent, key);
    if (array == nullptr || !array->is_array()) return {};
    return *array->template get_ptr<std::conditional_t<std::is_const_v<Parent>, const Json::array_t, Json::array_t>*>();
}

[[gnu::always_inline]] inline std::string_view text(const Json& parent, std::string_view key) {
    const Json* value = member(parent, key);
    if (value == nullptr || !value->is_string()) return {};
    return *value->get_ptr<const std::string*>();
}

inline bool flag(const Json& parent, std::string_view key) {
    const Json* value = member(parent, key);
    return value != nullptr && value->is_boolean() && value->get<bool>();
}

// A member that check_structure has found to be a whole number, or `otherwise` if it is absent.
[[gnu::always_inline]] inline std::size_t uint_member(const Json& parent, std::string_view key,
                                                      std::size_t otherwise = 0) {
    const Json* value = member(parent, key);
    return value != nullptr ? value->get<std::size_t>() : otherwise;
}

// As parent[key] = value on an object, but the library would copy all its other members to make room.
void set(Json& parent, std::string_view key, Json value);

// Sets a byteOffset, without spelling out a default that the source left unsaid.
void set_offset(Json& parent, std::size_t offset);

// Removes the extension, and the "extensions" object if that empties it.
void remove_extension(Json& parent, std::string_view name);

// "/accessors/12".
std::string pointer_to(std::string_view collection, std::size_t index);

// Text from a file, in quotes and cut short, for a message.
std::string in_quotes(std::string_view text);

// `clip "Run"`, or `clip 3` where item 3 of the collection has no name.
std::string label(const Json& root, std::string_view noun, std::string_view collection, std::size_t index);

}  // namespace cubewarp
