#include "broadcast/protocol/request.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "broadcast/protocol/datagram.hpp"

namespace cubewarp::broadcast {
namespace {

constexpr std::array<std::string_view, 4> verb_names{"LIST", "SUBSCRIBE", "RENEW", "LEAVE"};

std::string protocol_word() {
    return "CUBEWARP/" + std::to_string(protocol_version);
}

// Removes the first word from the line, with the spaces or the line's end after it.
std::string_view take_word(std::string_view& line) {
    const std::string_view word = line.substr(0, line.find_first_of(" \r\n"));
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \r\n", word.size())));
    return word;
}

template <class Number>
bool take_number(std::string_view& line, Number& number) {
    const std::string_view word = take_word(line);
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc() && end == word.data() + word.size();
}

}  // namespace

std::string write_request(const Request& request) {
    std::string line = protocol_word() + " " + std::string(verb_names.at(static_cast<std::size_t>(request.verb)));
    if (request.verb == Verb::subscribe)
        line += " " + std::to_string(request.stream) + " " + std::to_string(request.udp_port);
    return line + "\n";
}

std::optional<Request> read_request(std::string_view line) {
    if (take_word(line) != protocol_word()) return std::nullopt;
    const auto* name = std::ranges::find(verb_names, take_word(line));
    if (name == verb_names.end()) return std::nullopt;
    Request request{static_cast<Verb>(name - verb_names.begin())};
    if (request.verb == Verb::subscribe && !(take_number(line, request.stream) && take_number(line, request.udp_port)))
        return std::nullopt;
    return line.empty() ? std::optional(request) : std::nullopt;
}

std::optional<std::uint32_t> read_reply_size(std::string_view line) {
    std::uint32_t size = 0;
    if (take_word(line) != "OK" || !take_number(line, size) || !line.empty()) return std::nullopt;
    return size;
}

}  // namespace cubewarp::broadcast
