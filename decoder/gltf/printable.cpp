// Nothing here depends on the terminal or the language of the user, so a report reads the same everywhere.
#include "decoder/gltf/printable.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <iomanip>
#include <optional>
#include <sstream>

namespace cubewarp {
namespace {

// The code point and length of the control character, or change of writing direction, that starts the text.
std::optional<std::pair<unsigned, std::size_t>> control_at(std::string_view text) {
    const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
    // ASCII's controls, then U+0080 to U+009F, then the embeddings, overrides and isolates of direction.
    if ((byte(0) < 0x20 && byte(0) != '\n') || byte(0) == 0x7F) return {{byte(0), 1}};
    if (byte(0) == 0xC2 && byte(1) >= 0x80 && byte(1) <= 0x9F) return {{byte(1), 2}};
    const unsigned code = byte(0) == 0xE2 ? 0x2000 | (byte(1) & 0x3F) << 6 | (byte(2) & 0x3F) : 0;
    if ((code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069)) return {{code, 3}};
    return std::nullopt;
}

}  // namespace

std::string with_commas(std::uint64_t number) {
    const std::string digits = std::to_string(number);
    std::string grouped;
    for (std::size_t i = 0; i < digits.size(); ++i) {
        if (i > 0 && (digits.size() - i) % 3 == 0) grouped += ',';
        grouped += digits[i];
    }
    return grouped;
}

std::string significant(double number, int digits) {
    const bool ordinary = number > 0 && std::isfinite(number);
    const int decimals = ordinary ? digits - 1 - static_cast<int>(std::floor(std::log10(number))) : 0;
    std::ostringstream text;
    text << std::fixed << std::setprecision(std::clamp(decimals, 0, 12)) << number;
    return text.str();
}

std::string lower_case(std::string text) {
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return text;
}

std::string printable(std::string_view text) {
    std::ostringstream safe;
    while (!text.empty()) {
        const auto control = control_at(text);
        if (control) {
            safe << "\\u" << std::hex << std::setw(4) << std::setfill('0') << control->first;
        } else {
            safe << text.front();
        }
        text.remove_prefix(control ? control->second : 1);
    }
    return safe.str();
}

}  // namespace cubewarp
