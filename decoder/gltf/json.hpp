// Parsing glTF's JSON, and looking things up in it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include <cubewarp/error.hpp>

namespace cubewarp {

// Members keep their order, so a rewritten file reads like its source.
using Json = nlohmann::ordered_json;

constexpr std::size_t max_json_depth = 512;

Json parse_json(std::span<const std::uint8_t> text);

// These accept any value as `parent` and any key but an empty one, and give null or an empty result where it has no
// such member.
const Json* member(const Json& parent, std::string_view key);
Json* member(Json& parent, std::string_view key);
const Json* extension(const Json& parent, std::string_view name);
Json* extension(Json& parent, std::string_view name);
std::span<const Json> items(const Json& parent, std::string_view key);
std::span<Json> items(Json& parent, std::string_view key);
std::string_view text(const Json& parent, std::string_view key);
bool flag(const Json& parent, std::string_view key);

// A member that check_structure has found to be a whole number, or `otherwise` if it is absent.
std::size_t whole(const Json& parent, std::string_view key, std::size_t otherwise = 0);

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
