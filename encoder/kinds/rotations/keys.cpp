#include "encoder/kinds/rotations/keys.hpp"

#include <algorithm>
#include <cmath>

namespace cubewarp {
namespace {

// Rounding to bytes changes a squared length by up to about 0.02, so more than this is the exporter's doing.
constexpr double off_unit_squared = 0.03;

// Keys that are as near as floats get are left as they are, so that exact values stay exact.
constexpr double unit_squared = 1e-6;

// Players go by the sign of the stored keys' dot product, so this must come before normalising rounds them.
void make_continuous(std::vector<Quat>& keys) {
    bool negated = false;
    Quat previous = keys.front();
    for (Quat& key : keys) {
        if (dot(previous, key) < 0) negated = !negated;
        previous = key;
        if (negated) key = negate(key);
    }
}

}  // namespace

Keys read_keys(const Scene& scene, const Target& target) {
    const Accessor& accessor = scene.accessors[target.accessor];
    Keys keys{accessor.read<Quat>(), 0, ""};
    const std::size_t per_key = target.cubic() ? 3 : 1;
    for (std::size_t i = 0; i < accessor.count; ++i) {
        if (std::isfinite(dot(keys.values[i], keys.values[i]))) continue;
        throw Error(pointer_to("accessors", target.accessor),
                    (target.is_track() ? "rotation key " : "rotation ") + std::to_string(i / per_key) +
                        " is not a finite quaternion (" + describe(scene, target.place()) + ")");
    }
    if (target.cubic()) {
        for (std::size_t key = 0; key < accessor.count / 3; ++key) keys.values[key] = keys.values[3 * key + 1];
        keys.values.resize(accessor.count / 3);
        if (accessor.component != Component::float32 &&
            !(accessor.component == Component::int16 && accessor.normalized)) {
            keys.obstacle = "its cubic tangents are stored in a type that the extension cannot give back exactly";
        }
    }
    if (signs_of(target) == Signs::linear) make_continuous(keys.values);

    for (Quat& key : keys.values) {
        const double squared = dot(key, key);
        if (squared == 0) {
            keys.obstacle = "holds a quaternion of length zero, which is no rotation";
            break;
        }
        if (std::abs(squared - 1) > off_unit_squared) ++keys.off_unit;
        if (std::abs(squared - 1) > unit_squared) key = narrow(scalar::normalise(widen(key)));
    }
    return keys;
}

std::vector<std::uint8_t> read_tangents(const Scene& scene, const Target& target) {
    const Accessor& accessor = scene.accessors[target.accessor];
    const std::size_t size = accessor.dense.element_size;
    std::vector<std::uint8_t> tangents(accessor.count / 3 * 2 * size);
    for (std::size_t i = 0; i < accessor.count / 3 * 2; ++i) {
        accessor.read_bytes(i / 2 * 3 + i % 2 * 2, std::span(tangents).subspan(i * size, size));
    }
    return tangents;
}

}  // namespace cubewarp
