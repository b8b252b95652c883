// Prints the same text as the library's dump(), which makes a virtual call for each piece and decodes every string.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "decoder/gltf/json.hpp"
#include "decoder/gltf/json_text.hpp"

namespace cubewarp {
namespace {

class JsonPrinter {
  public:
    std::string print_all(const Json& json) && {
        print(json);
        text_.resize(used_);
        return std::move(text_);
    }

  private:
    static constexpr std::size_t longest_number = 32;

    // Where the next bytes go. Appending to a string would be a call for each.
    char* room_for(std::size_t bytes) {
        if (text_.size() - used_ < bytes) text_.resize(2 * used_ + bytes);
        return text_.data() + used_;
    }

    void end_at(const char* end) { used_ = static_cast<std::size_t>(end - text_.data()); }
    void put(std::string_view piece) { end_at(std::ranges::copy(piece, room_for(piece.size())).out); }
    void put(char mark) {
        *room_for(1) = mark;
        ++used_;
    }

    void print_string(const std::string& string) {
        char* next = room_for(string.size() + 2);
        *next++ = '"';
        for (const char byte : string) {
            if (!is_plain_character(byte)) return put(Json(string).dump());
            *next++ = byte;
        }
        *next++ = '"';
        end_at(next);
    }

    template <class Items, class PrintItem>
    void print_list(char opening, const Items& items, char closing, PrintItem print_item) {
        put(opening);
        for (const auto& item : items) {
            if (&item != items.data()) put(',');
            print_item(item);
        }
        put(closing);
    }

    void print(const Json& json) {
        if (const auto* object = json.get_ptr<const Json::object_t*>()) {
            print_list('{', *object, '}', [this](const auto& entry) {
                print_string(entry.first);
                put(':');
                print(entry.second);
            });
        } else if (const auto* array = json.get_ptr<const Json::array_t*>()) {
            print_list('[', *array, ']', [this](const Json& item) { print(item); });
        } else if (const auto* string = json.get_ptr<const std::string*>()) {
            print_string(*string);
        } else if (const auto* whole = json.get_ptr<const Json::number_unsigned_t*>()) {
            char* first = room_for(longest_number);
            end_at(std::to_chars(first, first + longest_number, *whole).ptr);
        } else if (const auto* number = json.get_ptr<const double*>(); number != nullptr && std::isfinite(*number)) {
            // The standard's function sometimes chooses other digits.
            char* first = room_for(longest_number);
            end_at(nlohmann::detail::to_chars(first, first + longest_number, *number));
        } else if (json.is_boolean()) {
            put(json.get<bool>() ? "true" : "false");
        } else if (json.is_number_integer()) {
            put(std::to_string(json.get<std::int64_t>()));
        } else {
            put("null");
        }
    }

    std::string text_;
    std::size_t used_ = 0;
};

}  // namespace

std::string print_json(const Json& json) {
    return JsonPrinter().print_all(json);
}

}  // namespace cubewarp
