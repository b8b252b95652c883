// Reads JSON text into the library's tree, several times as fast as the library does.
//
// Nearly all of a glTF file is punctuation, short ASCII strings and everyday numbers, and those are read here. The
// library gets the rest: strings with escapes or other characters, numbers out of range, and the wording of faults.
// Its own builder is no use for a file, since it has no depth limit and takes quadratic time over many keys.
#include <algorithm>
#include <charconv>
#include <deque>
#include <unordered_map>
#include <utility>
#include <vector>

#include "decoder/gltf/json.hpp"
#include "decoder/gltf/json_text.hpp"

namespace cubewarp {
namespace {

// An object with up to this many members is searched for a repeated key. A larger one gets a hash table.
constexpr std::size_t most_searched_members = 32;
constexpr std::size_t longest_parse_message = 200;

class JsonReader {
  public:
    explicit JsonReader(std::string_view text) : text_(text), at_(text.data()), end_(text.data() + text.size()) {}

    Json read_all() {
        take_word("\xEF\xBB\xBF");  // A byte order mark.
        read_value(0);
        // Some exporters pad a GLB's text with zeros, so a zero ends it.
        if (next_token() != '\0') refuse();
        return std::move(values_.back());
    }

  private:
    char peek() const { return at_ != end_ ? *at_ : '\0'; }

    char next_token() {
        while (peek() == ' ' || peek() == '\n' || peek() == '\t' || peek() == '\r') ++at_;
        return peek();
    }

    bool take(char wanted) {
        if (peek() != wanted) return false;
        ++at_;
        return true;
    }

    bool take_token(char wanted) { return take(wanted) || (next_token() == wanted && take(wanted)); }

    void require_token(char wanted) {
        if (!take_token(wanted)) refuse();
    }

    bool take_word(std::string_view word) {
        if (!std::string_view(at_, end_).starts_with(word)) return false;
        at_ += word.size();
        return true;
    }

    void require_digits() {
        const char* first = at_;
        at_ = std::find_if(at_, end_, [](char c) { return c < '0' || c > '9'; });
        if (at_ == first) refuse();
    }

    // Adds it to values_. `depth` is the number of arrays and objects around it.
    void read_value(std::size_t depth) {
        const char first = next_token();
        if (first == '{' || first == '[') {
            if (depth == max_json_depth) {
                throw Error(
                    "", "the JSON nesting is too deep (the limit is " + std::to_string(max_json_depth) + " levels)");
            }
            ++at_;
            first == '{' ? read_object(depth + 1) : read_array(depth + 1);
        } else if (first == '"') {
            values_.emplace_back(std::string(read_string()));
        } else if (first == '-' || (first >= '0' && first <= '9')) {
            read_number();
        } else if (take_word("true") || take_word("false")) {
            values_.emplace_back(first == 't');
        } else if (take_word("null")) {
            values_.emplace_back();
        } else {
            refuse();
        }
    }

    void read_array(std::size_t depth) {
        const auto start = std::ssize(values_);
        if (!take_token(']')) {
            do {
                read_value(depth);
            } while (take_token(','));
            require_token(']');
        }
        Json::array_t items(std::make_move_iterator(values_.begin() + start), std::make_move_iterator(values_.end()));
        values_.resize(values_.size() - items.size());
        values_.emplace_back(std::move(items));
    }

    void read_object(std::size_t depth) {
        std::size_t count = 0;
        if (!take_token('}')) {
            do {
                keys_.push_back(read_string());
                require_token(':');
                read_value(depth);
                ++count;
            } while (take_token(','));
            require_token('}');
        }
        Json object = make_object(std::span(keys_).last(count), std::span(values_).last(count));
        keys_.resize(keys_.size() - count);
        values_.resize(values_.size() - count);
        values_.push_back(std::move(object));
    }

    // Of two equal keys the last wins, as in a browser.
    static Json make_object(std::span<const std::string_view> keys, std::span<Json> values) {
        Json result(Json::value_t::object);
        auto& object = result.get_ref<Json::object_t&>();
        object.reserve(keys.size());
        const auto put = [&](std::size_t i, Json* earlier) -> Json* {
            if (earlier == nullptr) return &object.emplace_back(keys[i], std::move(values[i])).second;
            *earlier = std::move(values[i]);
            return earlier;
        };
        if (keys.size() <= most_searched_members) {
            for (std::size_t i = 0; i < keys.size(); ++i) put(i, member(result, keys[i]));
        } else {
            std::unordered_map<std::string_view, Json*> seen;
            for (std::size_t i = 0; i < keys.size(); ++i) seen[keys[i]] = put(i, seen[keys[i]]);
        }
        return result;
    }

    std::string_view read_string() {
        require_token('"');
        const char* first = at_;
        at_ = std::find_if(at_, end_, [](char byte) { return !is_plain_character(byte); });
        if (take('"')) return {first, at_ - 1};

        while (!take('"')) {
            take('\\');
            if (at_ == end_) refuse();
            ++at_;
        }
        return unescaped_.emplace_back(ask_library({first - 1, at_}).get<std::string>());
    }

    void read_number() {
        const char* first = at_;
        const bool negative = take('-');
        if (!take('0')) require_digits();
        const char* end_of_whole = at_;
        if (take('.')) require_digits();
        if (take('e') || take('E')) {
            if (!take('+')) take('-');
            require_digits();
        }
        const auto add_as = [&](auto number) {
            // Before version 20, libc++ reads only integers.
            if constexpr (requires { std::from_chars(first, first, number); }) {
                if (std::from_chars(first, at_, number).ec == std::errc()) {
                    values_.emplace_back(number);
                    return true;
                }
            }
            return false;
        };
        if (at_ == end_of_whole && (negative ? add_as(std::int64_t{}) : add_as(std::uint64_t{}))) return;
        if (!add_as(double{})) values_.emplace_back(ask_library({first, at_}).get<double>());
    }

    nlohmann::json ask_library(std::string_view token) const {
        nlohmann::json value = nlohmann::json::parse(token, nullptr, false);
        if (value.is_discarded()) refuse();
        return value;
    }

    // The library reads the text again to say what is wrong, and where.
    [[noreturn]] void refuse() const {
        std::string reason;
        try {
            const nlohmann::json unused = nlohmann::json::parse(text_);
        } catch (const nlohmann::json::exception& error) {
            // Drop its error number, and the token that it quotes, which can be megabytes long.
            reason = error.what();
            reason = reason.substr(reason.find("] ") + 2);
            reason = reason.substr(0, std::min(reason.find("; last read"), longest_parse_message));
        }
        throw Error("", "not valid JSON: " + reason);
    }

    std::string_view text_;
    const char *at_, *end_;

    // The members of the arrays and objects that are still open. Each is made at its full size when it closes.
    std::vector<Json> values_;
    std::vector<std::string_view> keys_;
    std::deque<std::string> unescaped_;  // The strings that differ from their spelling in the text.
};

}  // namespace

Json parse_json(std::span<const std::uint8_t> text) {
    return JsonReader({reinterpret_cast<const char*>(text.data()), text.size()}).read_all();
}

}  // namespace cubewarp
