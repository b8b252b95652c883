// Schemes, percent escapes and base64. Reading is lenient, as exporters are careless; writing is strict.
#include "decoder/gltf/uri.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

namespace cubewarp {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

constexpr auto base64_values = [] {
    std::array<int, 256> values{};
    values.fill(-1);
    for (std::size_t i = 0; i < 64; ++i) values[static_cast<std::uint8_t>(base64_digits[i])] = static_cast<int>(i);
    return values;
}();

}  // namespace

std::string uri_scheme(std::string_view uri) {
    std::string scheme;
    for (const unsigned char c : uri) {
        if (c == ':') return scheme;
        if (std::isalpha(c) == 0 && (scheme.empty() || (std::isdigit(c) == 0 && c != '+' && c != '-'))) break;
        scheme += static_cast<char>(std::tolower(c));
    }
    return "";
}

std::string percent_decode(std::string_view text) {
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        std::uint8_t byte = 0;
        const char* digits = text.data() + i + 1;
        const bool escape =
            text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        decoded += escape ? static_cast<char>(byte) : text[i];
        if (escape) i += 2;
    }
    return decoded;
}

std::string percent_encode(std::string_view path) {
    constexpr std::string_view unescaped = "-._~/";
    constexpr std::string_view hex = "0123456789ABCDEF";
    std::string encoded;
    for (const unsigned char c : path) {
        if (c < 128 && (std::isalnum(c) != 0 || unescaped.find(static_cast<char>(c)) != std::string_view::npos)) {
            encoded += static_cast<char>(c);
        } else {
            encoded += {'%', hex[c / 16], hex[c % 16]};
        }
    }
    return encoded;
}

std::array<std::string, 2> paths_of_uri(std::string_view uri) {
    std::array paths{percent_decode(uri), std::string(uri)};
    for (std::string& path : paths) std::ranges::replace(path, '\\', '/');
    return paths;
}

std::optional<std::vector<std::uint8_t>> read_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) return std::nullopt;
    const std::string body = percent_decode(uri.substr(comma + 1));
    if (!uri.substr(0, comma).ends_with(";base64")) return std::vector<std::uint8_t>(body.begin(), body.end());

    std::vector<std::uint8_t> bytes;
    bytes.reserve(body.size() / 4 * 3 + 2);
    unsigned pending = 0;
    unsigned pending_bits = 0;
    for (const unsigned char c : body) {
        if (base64_values[c] < 0) {
            if (c == '=' || std::isspace(c) != 0) continue;
            return std::nullopt;
        }
        pending = pending << 6 | static_cast<unsigned>(base64_values[c]);
        pending_bits += 6;
        if (pending_bits >= 8) {
            pending_bits -= 8;
            bytes.push_back(static_cast<std::uint8_t>(pending >> pending_bits));
        }
    }
    return bytes;
}

std::string make_data_uri(std::span<const std::uint8_t> bytes) {
    std::string uri = "data:application/octet-stream;base64,";
    for (std::size_t i = 0; i < bytes.size(); i += 3) {
        unsigned group = 0;
        for (std::size_t k = 0; k < 3; ++k) group = group << 8 | (i + k < bytes.size() ? bytes[i + k] : 0U);
        for (std::size_t k = 0; k < 4; ++k)
            uri += i + k <= bytes.size() ? base64_digits[group >> (18 - 6 * k) & 63] : '=';
    }
    return uri;
}

}  // namespace cubewarp
