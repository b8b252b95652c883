// Any bytes as a track's motion. In both layouts it comes back within its bound, and with no segment reversed.
// The same bytes also serve as translations, as a flipbook, as the channels of a clip, and as choices among meshes.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "decoder/math/angles.hpp"
#include "encoder/codec/fit_packed.hpp"
#include "encoder/codec/half_turns.hpp"
#include "encoder/codec/stream/fit_stream.hpp"
#include "encoder/codec/vectors/fit_vectors.hpp"
#include "encoder/codec/vertices/write_vertices.hpp"
#include "encoder/codec/write_payload.hpp"
#include "tests/support/clip_checks.hpp"
#include "tests/support/mesh_checks.hpp"
#include "tests/support/random_meshes.hpp"

namespace cubewarp {
namespace {

// Each four bytes turn the last key: three give the axis, and the fourth how far, or a return to the identity.
std::vector<Quat> motion_from(std::span<const std::uint8_t> bytes) {
    std::vector<Quat> keys;
    Vec4 q{0, 0, 0, 1};
    for (; bytes.size() >= 4; bytes = bytes.subspan(4)) {
        const auto part = [&](std::size_t k) { return static_cast<double>(static_cast<std::int8_t>(bytes[k])); };
        q = scalar::normalise(scalar::multiply(q, {part(0), part(1), part(2), std::ldexp(1, bytes[3] / 8 - 10)}));
        if (bytes[3] == 0) q = {0, 0, 0, 1};
        if (bytes[3] == 1 && !keys.empty()) q = widen(keys.front());
        if (!keys.empty() && dot(keys.back(), narrow(q)) < 0) q = negate(q);
        keys.push_back(narrow(q));
    }
    return keys;
}

void check(const std::vector<Quat>& keys, const TrackGoal& goal, const std::optional<CodedTrack>& track,
           Layout layout) {
    if (!track) return;
    const std::vector<std::uint8_t> payload = write_payload({Mode::rotations, layout}, {&*track, 1});
    std::vector<Quat> decoded(keys.size());
    if (decode_payload(payload, {reinterpret_cast<std::uint8_t*>(decoded.data()), keys.size() * sizeof(Quat)}) !=
        Status::ok)
        std::abort();
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const double allowed = goal.max_error_degrees + decoder_slack_degrees(Format::float32);
        if (!(rotation_degrees(widen(keys[i]), widen(decoded[i])) <= allowed)) std::abort();
        if (is_identity(keys[i]) && !is_identity(decoded[i])) std::abort();
        if (goal.signs != Signs::free && dot(keys[i], decoded[i]) < 0) std::abort();
        if (goal.signs == Signs::linear && i > 0 && dot(decoded[i - 1], decoded[i]) < 0) std::abort();
        const std::size_t next = (i + 1) % keys.size();
        const auto equal = [&](const std::vector<Quat>& list) {
            return list[i] == list[next] || list[i] == negate(list[next]);
        };
        if (equal(keys) && !equal(decoded)) std::abort();
    }
}

// Each four bytes move the last point: three give the way, and the fourth how far.
std::vector<Float3> path_from(std::span<const std::uint8_t> bytes) {
    std::vector<Float3> points;
    for (Float3 point{}; bytes.size() >= 4; bytes = bytes.subspan(4)) {
        for (std::size_t k = 0; k < 3; ++k)
            point[k] += std::ldexp(static_cast<float>(bytes[k] - 128), bytes[3] / 8 - 20);
        points.push_back(point);
    }
    return points;
}

void check_points(const std::vector<Float3>& points, std::span<const std::uint8_t> payload, double bound) {
    std::vector<Float3> decoded(points.size());
    if (decode_payload(payload, {reinterpret_cast<std::uint8_t*>(decoded.data()), points.size() * sizeof points[0]}) !=
        Status::ok)
        std::abort();
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto miss = [&](std::size_t k) { return double{points[i][k]} - decoded[i][k]; };
        if (!(std::hypot(miss(0), miss(1), miss(2)) <= bound * (1 + 1e-12))) std::abort();
    }
}

void check_lengths(std::vector<Float3> points, float bound, std::size_t frames) {
    const vectors::FittedTrack track = vectors::fit_track(points, bound);
    check_points(points, vectors::write_tracks(std::array{&track}), bound);
    frames = std::min(frames, points.size());
    points.resize(points.size() / frames * frames);
    const auto payload = wavelet::write_vertices({points.size() / frames, frames, points, bound}, Workers(1));
    if (payload) check_points(points, *payload, bound);
}

// One channel of each property, on times that the first of each four bytes spaces out.
void check_clip(std::span<const std::uint8_t> bytes, double bound, clips::Easing easing) {
    std::vector<float> times;
    for (std::size_t i = 0; i + 4 <= bytes.size(); i += 4)
        times.push_back(times.empty() ? 0 : times.back() + (bytes[i] < 200 ? 1.0F : 2.0F) / 30);
    test::ClipTrip clip;
    for (std::uint32_t property = 0; property < 4; ++property) {
        clips::SourceKeys source;
        source.property = static_cast<clips::Property>(property);
        source.easing = easing;
        const auto take = [&](const auto& keys) {
            source.width = keys[0].size();
            for (const auto& key : keys) source.values.insert(source.values.end(), key.begin(), key.end());
        };
        if (source.property == clips::Property::rotation) {
            take(motion_from(bytes));
        } else {
            take(path_from(bytes));
        }
        if (easing == clips::Easing::cubic) source.tangents.resize(2 * source.values.size());
        clip.add(property, false, std::move(source), times, bound);
    }
    const std::string fault = clip.fault_in(clip.payload());
    if (fault.empty()) return;
    std::puts(fault.c_str());
    std::abort();
}

}  // namespace
}  // namespace cubewarp

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace cubewarp;
    if (size < 6) return 0;
    if (data[1] >= 192) {
        // A little over one span of keys. Tiles are slow to fit, and more would add nothing new.
        const std::span bytes(data + 2, std::min<std::size_t>(size - 2, 1100));
        check_lengths(path_from(bytes), std::ldexp(1.3F, data[0] / 8 - 16), data[1] - 191U);
        return 0;
    }
    if (data[1] >= 96 && data[1] < 128) {
        test::MeshDice dice(data[0], {data + 2, size - 2});
        const std::vector<meshes::SourcePart> parts = test::random_parts(dice, 8);
        if (!test::mesh_round_trip_fault(parts, meshes::write_meshes(parts)).empty()) std::abort();
        return 0;
    }
    if (data[1] >= 128) {
        // A little over one block of keys.
        check_clip({data + 2, std::min<std::size_t>(size - 2, 1100)}, std::ldexp(1.3, data[0] / 15 - 19),
                   static_cast<clips::Easing>(data[1] % 3));
        return 0;
    }
    const TrackGoal goal{0.003 * std::exp2(data[0] / 19.0), static_cast<Signs>(data[1] % 3)};
    const std::vector<Quat> keys = motion_from({data + 2, size - 2});
    const auto fixed = fit_to_error(keys, goal);
    check(keys, goal, fixed, Layout::packed);
    check(keys, goal, fixed, Layout::stream);
    if (goal.signs != Signs::linear || !has_half_turns(keys, goal.max_error_degrees)) {
        check(keys, goal, fit_stream(keys, goal), Layout::stream);
    }
    return 0;
}
