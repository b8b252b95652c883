// The parser's events go to a builder of our own. The rest is small edits of objects, and pieces of messages.
#include "decoder/gltf/json.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

namespace cubewarp {
namespace {

// An object with up to this many members is searched for a repeated key. A larger one gets a hash table.
constexpr std::size_t most_searched_members = 32;
constexpr std::size_t longest_parse_message = 200;

// The library's own builder has no depth limit, copies an ordered object's whole subtree each time it grows, and
// takes quadratic time over one with many keys. This one gathers the members first.
class JsonBuilder {
  public:
    Json root() { return std::move(values_.back()); }

    bool null() { return add(nullptr); }
    bool boolean(bool value) { return add(value); }
    bool number_integer(Json::number_integer_t value) { return add(value); }
    bool number_unsigned(Json::number_unsigned_t value) { return add(value); }
    bool number_float(Json::number_float_t value, const std::string& /*spelling*/) { return add(value); }
    bool string(std::string& value) { return add(value); }
    bool binary(Json::binary_t& value) { return add(value); }
    bool start_array(std::size_t /*size*/) { return open(); }
    bool start_object(std::size_t /*size*/) { return open(); }

    bool key(std::string& name) {
        keys_.push_back(name);
        return true;
    }

    bool end_array() {
        const auto first = values_.begin() + starts_.back();
        return close(Json::array_t(std::make_move_iterator(first), std::make_move_iterator(values_.end())));
    }

    bool end_object() {
        const std::span<Json> values(values_.begin() + starts_.back(), values_.end());
        const auto keys = std::span(keys_).last(values.size());
        Json result = Json::object();
        auto& object = result.get_ref<Json::object_t&>();
        object.reserve(values.size());
        std::unordered_map<std::string_view, Json*> seen;
        for (std::size_t i = 0; i < values.size(); ++i) {
            // Of two equal keys the last wins, as in a browser.
            const bool few = values.size() <= most_searched_members;
            if (Json* earlier = few ? member(result, keys[i]) : seen[keys[i]]) {
                *earlier = std::move(values[i]);
            } else {
                object.emplace_back(keys[i], std::move(values[i]));
                if (!few) seen[keys[i]] = &object.back().second;
            }
        }
        keys_.resize(keys_.size() - keys.size());
        return close(std::move(result));
    }

    static bool parse_error(std::size_t /*offset*/, const std::string& /*token*/, const std::exception& error) {
        // Drop the library's error number, and the token that it quotes, which can be megabytes long.
        std::string_view reason = error.what();
        reason = reason.substr(reason.find("] ") + 2);
        reason = reason.substr(0, reason.find("; last read"));
        throw Error("", "not valid JSON: " + std::string(reason.substr(0, longest_parse_message)));
    }

  private:
    template <class Value>
    bool add(Value&& value) {
        values_.emplace_back(std::forward<Value>(value));
        return true;
    }

    bool open() {
        if (starts_.size() == max_json_depth) {
            throw Error("",
                        "the JSON nesting is too deep (the limit is " + std::to_string(max_json_depth) + " levels)");
        }
        starts_.push_back(std::ssize(values_));
        return true;
    }

    bool close(Json value) {
        values_.erase(values_.begin() + starts_.back(), values_.end());
        starts_.pop_back();
        return add(std::move(value));
    }

    std::vector<Json> values_;
    std::vector<std::string> keys_;
    std::vector<std::ptrdiff_t> starts_;
};

}  // namespace

Json parse_json(std::span<const std::uint8_t> text) {
    JsonBuilder builder;
    const auto* first = reinterpret_cast<const char*>(text.data());
    Json::sax_parse(first, first + text.size(), &builder);
    return builder.root();
}

std::string print_json(const Json& json) {
    return json.dump();
}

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
