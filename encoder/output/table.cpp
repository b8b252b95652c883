#include "encoder/output/table.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

#include "decoder/gltf/uri.hpp"

namespace cubewarp {
namespace {

std::size_t characters(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

// The length of the control character, or change of writing direction, that the text starts with; or 0.
std::size_t control_length(std::string_view text) {
    const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
    const auto within = [&](std::size_t i, unsigned low, unsigned high) { return byte(i) >= low && byte(i) <= high; };
    if ((byte(0) < 0x20 && byte(0) != '\n') || byte(0) == 0x7F) return 1;
    if (byte(0) == 0xC2 && within(1, 0x80, 0x9F)) return 2;
    const bool direction = (byte(1) == 0x80 && within(2, 0xAA, 0xAE)) || (byte(1) == 0x81 && within(2, 0xA6, 0xA9));
    return byte(0) == 0xE2 && direction ? 3 : 0;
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

std::string format_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
    std::vector<std::size_t> widths(alignment.size());
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], characters(row[i]));
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - characters(row[i]), ' ');
            text += alignment[i] == 'r' ? padding + row[i] : row[i] + padding;
            text += "  ";
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string printable(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const std::size_t length = control_length(text);
        safe += length == 0 ? std::string(1, text.front()) : percent_encode(text.substr(0, length));
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return safe;
}

}  // namespace cubewarp
