// The lines that a client and a server exchange over TCP.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cubewarp::broadcast {

constexpr std::size_t max_line_size = 256;

// A reply that starts so gives a reason, and is the connection's last.
constexpr std::string_view refusal_prefix = "ERROR ";

enum class Verb : std::uint8_t { list, subscribe, renew, leave };

struct Request {
    Verb verb = Verb::list;
    std::uint32_t stream = 0;  // These two are for `subscribe`.
    std::uint16_t udp_port = 0;

    friend bool operator==(const Request&, const Request&) = default;
};

std::string write_request(const Request& request);

// The readers take a line with or without its end, and give nothing if it is malformed.
std::optional<Request> read_request(std::string_view line);

// The bytes that follow "OK".
std::optional<std::uint32_t> read_reply_size(std::string_view line);

}  // namespace cubewarp::broadcast
