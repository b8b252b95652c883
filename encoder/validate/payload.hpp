// Holds a payload to every requirement of the specification's appendices, some of which a decoder may ignore.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cubewarp {

struct PayloadFault {
    std::string_view code;  // The requirement's label.
    std::string message;
};

// It allocates for every key, so check the payload's decoded size first. With no fault, it fills `decoded`.
std::optional<PayloadFault> find_payload_fault(std::span<const std::uint8_t> payload,
                                               std::vector<std::uint8_t>& decoded);

}  // namespace cubewarp
