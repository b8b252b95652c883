// Helpers for tests of the codec.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <vector>

#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <cubewarp/codec.hpp>

#include "decoder/math/angles.hpp"
#include "encoder/codec/coded_track.hpp"

namespace cubewarp::test {

// Runs the check once with each instruction set that this build and this processor have.
template <class Check>
void on_every_target(Check check) {
    struct Restore {
        ~Restore() { hwy::SetSupportedTargetsForTest(0); }
    } restore;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        INFO("instruction set: ", std::string(hwy::TargetName(target)));
        hwy::SetSupportedTargetsForTest(target);
        check();
    }
}

template <class Element>
std::vector<Element> decode_as(std::span<const std::uint8_t> payload) {
    PayloadInfo info;
    REQUIRE(inspect_payload(payload, info) == Status::ok);
    std::vector<Element> elements(info.decoded_size / sizeof(Element));
    REQUIRE(decode_payload(payload, {reinterpret_cast<std::uint8_t*>(elements.data()), info.decoded_size}) ==
            Status::ok);
    return elements;
}

inline std::vector<Quat> decoded(const CodedTrack& track, Format format = Format::float32) {
    std::vector<Quat> keys(track.digits.size());
    decode_rotations(track.grid, track.digits, format, keys);
    return keys;
}

inline double largest_degrees(std::span<const Quat> a, std::span<const Quat> b) {
    REQUIRE(a.size() == b.size());
    double largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const double degrees = rotation_degrees(widen(a[i]), widen(b[i]));
        if (!(degrees <= largest)) largest = degrees;
    }
    return largest;
}

}  // namespace cubewarp::test
