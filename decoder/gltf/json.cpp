#include "decoder/gltf/json.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

namespace cubewarp {
namespace {

// The library's own builder has no depth limit, copies an ordered object's whole subtree each time it grows, and
// takes quadratic time over one with many keys. This one gathers the members first.
class Builder {
  public:
    Json result() { return std::move(values_.back()); }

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
        Json::object_t object;
        object.reserve(values.size());
        std::unordered_map<std::string_view, Json*> seen;
        for (std::size_t i = 0; i < values.size(); ++i) {
            // Of two equal keys the last wins, as in a browser.
            Json* slot = values.size() <= 32 ? &object[keys[i]] : seen[keys[i]];
            if (slot == nullptr) slot = seen[keys[i]] = &object.emplace_back(keys[i], nullptr).second;
            *slot = std::move(values[i]);
        }
        keys_.resize(keys_.size() - keys.size());
        return close(std::move(object));
    }

    static bool parse_error(std::size_t /*offset*/, const std::string& /*token*/, const std::exception& error) {
        // Drop the library's error number, and the token that it quotes, which can be megabytes long.
        std::string_view reason = error.what();
        reason = reason.substr(reason.find("] ") + 2);
        throw Error("", "not valid JSON: " + std::string(reason.substr(0, reason.find("; last read")).substr(0, 200)));
    }

  private:
    bool add(Json value) {
        values_.push_back(std::move(value));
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
    Builder builder;
    Json::sax_parse(text.data(), text.data() + text.size(), &builder);
    return builder.result();
}

const Json* member(const Json& parent, std::string_view key) {
    if (const auto* object = parent.get_ptr<const Json::object_t*>()) {
        for (const auto& [name, value] : *object) {
            // A large file takes a million look-ups, and most keys of one length differ at once.
            if (name.size() == key.size() && name[0] == key.front() && name == key) return &value;
        }
    }
    return nullptr;
}

Json* member(Json& parent, std::string_view key) {
    return const_cast<Json*>(member(std::as_const(parent), key));
}

const Json* extension(const Json& parent, std::string_view name) {
    const Json* extensions = member(parent, "extensions");
    return extensions != nullptr ? member(*extensions, name) : nullptr;
}

Json* extension(Json& parent, std::string_view name) {
    return const_cast<Json*>(extension(std::as_const(parent), name));
}

std::span<const Json> items(const Json& parent, std::string_view key) {
    const Json* array = member(parent, key);
    if (array == nullptr || !array->is_array()) return {};
    return array->get_ref<const Json::array_t&>();
}

std::span<Json> items(Json& parent, std::string_view key) {
    const auto found = items(std::as_const(parent), key);
    return {const_cast<Json*>(found.data()), found.size()};
}

std::string_view text(const Json& parent, std::string_view key) {
    const Json* value = member(parent, key);
    if (value == nullptr || !value->is_string()) return {};
    return value->get_ref<const std::string&>();
}

bool flag(const Json& parent, std::string_view key) {
    const Json* value = member(parent, key);
    return value != nullptr && *value == true;
}

std::size_t whole(const Json& parent, std::string_view key, std::size_t otherwise) {
    const Json* value = member(parent, key);
    return value != nullptr ? value->get<std::size_t>() : otherwise;
}

void set_offset(Json& parent, std::size_t offset) {
    if (offset != 0 || member(parent, "byteOffset") != nullptr) parent["byteOffset"] = offset;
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
    const std::string_view name = text(items(root, collection)[index], "name");
    return std::string(noun) + " " + (name.empty() ? std::to_string(index) : in_quotes(name));
}

}  // namespace cubewarp
