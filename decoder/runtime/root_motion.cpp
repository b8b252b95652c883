// A pose's travel is where its root stands on the ground and which way it faces, compared with the rest pose. Travels
// compose as rigid moves do, so a loop's end needs no special case: each whole loop is one more such move.
#include <cassert>
#include <cmath>

#include <cubewarp/runtime.hpp>

#include "decoder/runtime/library.hpp"

#include "decoder/runtime/blend.hpp"
#include "decoder/runtime/model_space.hpp"

namespace cubewarp {
namespace {

Affine model_transform(const runtime::Body& body, std::size_t node, const float* pose) {
    Affine transform;
    for (; node != none; node = body.parent(node)) transform = body.local_transform(node, pose) * transform;
    return transform;
}

// By squaring, so a time far in the future costs little.
Travel repeated(Travel once, double times) {
    Travel all;
    if (times < 0) once = once.inverse();
    for (double left = std::abs(times); left >= 1 && std::isfinite(left); left = std::floor(left / 2)) {
        if (std::fmod(left, 2) == 1) all = all.then(once);
        once = once.then(once);
    }
    return all;
}

}  // namespace

Travel Travel::then(const Travel& next) const noexcept {
    const double cosine = std::cos(radians);
    const double sine = std::sin(radians);
    return {x + cosine * next.x + sine * next.z, z - sine * next.x + cosine * next.z, radians + next.radians};
}

Travel Travel::inverse() const noexcept {
    return Travel{0, 0, -radians}.then({-x, -z, 0});
}

Matrix4 Travel::matrix() const noexcept {
    return runtime::matrix_of(Affine::from({x, 0, z}, {0, std::sin(radians / 2), 0, std::cos(radians / 2)}, {1, 1, 1}));
}

RootMotion::RootMotion(const Animation& animation, std::size_t node, Turns turns)
    : animation_(animation), node_(node), turns_(turns), cursor_(animation), pose_(animation) {
    assert(node < animation.skeleton().size());
}

Travel RootMotion::of(const LocalPose& pose) const noexcept {
    const runtime::Body& body = *animation_.library_->body;
    const Affine posed = model_transform(body, node_, runtime::Contents::of(pose));
    const Affine at_rest = model_transform(body, node_, body.rest.data());
    double radians = 0;
    if (turns_ == Turns::travel) {
        // The turn about y that is nearest to the whole turn from rest, whichever way the node's own axes point.
        const auto turn = [&](std::size_t row, std::size_t column) {
            const Vec4& a = posed.rows[row];
            const Vec4& b = at_rest.rows[column];
            return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        };
        radians = std::atan2(turn(0, 2) - turn(2, 0), turn(0, 0) + turn(2, 2));
    }
    const Vec3 from = at_rest.origin();
    const Vec3 to = posed.origin();
    return Travel{to[0], to[2], radians}.then({-from[0], -from[2], 0});
}

Travel RootMotion::at(std::size_t clip, double seconds) noexcept {
    animation_.sample(clip, seconds, Ends::hold, cursor_, pose_);
    return of(pose_);
}

Travel RootMotion::between(std::size_t clip, double from_seconds, double to_seconds, Ends ends) noexcept {
    assert(clip < animation_.clips().size());
    const double duration = animation_.clips()[clip].duration_seconds;
    const bool loops = ends == Ends::loop && duration > 0;
    const double from_loop = loops ? std::floor(from_seconds / duration) : 0;
    const double to_loop = loops ? std::floor(to_seconds / duration) : 0;

    Travel travel = at(clip, from_seconds - from_loop * duration).inverse();
    if (to_loop != from_loop)
        travel = travel.then(repeated(at(clip, duration).then(at(clip, 0).inverse()), to_loop - from_loop));
    travel = travel.then(at(clip, to_seconds - to_loop * duration));
    travel.radians = std::remainder(travel.radians, 2 * std::numbers::pi);
    return travel;
}

}  // namespace cubewarp
