// First every vertex is built as if it were a turn from its faces, many at a time, with the formulas of turns.hpp. Then
// the few that are not are built again, in their order. WebAssembly saves the code, and builds each vertex alone. The
// kernels round exactly as turns.hpp does, so both ways give the same bits.
#include "decoder/codec/meshes/build_frames.hpp"

#include "decoder/codec/meshes/frames.hpp"
#include "decoder/codec/meshes/turns.hpp"
#include "decoder/codec/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/codec/meshes/build_frames.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "decoder/codec/meshes/triples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

Triple unit_of(const Triple& v) {
    const Floats square = dot_of(v, v);
    const auto has_length = Gt(square, Set(floats, meshes::least_square));
    const Floats length = Sqrt(square);
    return {IfThenElseZero(has_length, Div(v.x, length)), IfThenElseZero(has_length, Div(v.y, length)),
            IfThenElse(has_length, Div(v.z, length), Set(floats, 1))};
}

Triple plus(const Triple& a, Floats factor, const Triple& b) {
    return {Add(a.x, Mul(factor, b.x)), Add(a.y, Mul(factor, b.y)), Add(a.z, Mul(factor, b.z))};
}

Triple either(hn::Mask<decltype(floats)> takes_first, const Triple& a, const Triple& b) {
    return {IfThenElse(takes_first, a.x, b.x), IfThenElse(takes_first, a.y, b.y), IfThenElse(takes_first, a.z, b.z)};
}

// The sums and the codes of a batch of vertices.
struct FrameBatch {
    Triple sum;
    Floats tally, first_steps, second_steps;
    Ints kind;
};

FrameBatch frame_batch(const meshes::Workspace& workspace, std::size_t first) {
    const Quads sums = gather_quads([&](std::size_t lane) { return &workspace.sums[first + lane]; });
    const Quads codes = gather_quads([&](std::size_t lane) { return &workspace.numbers[first + lane]; });
    return {{BitCast(floats, sums.x), BitCast(floats, sums.y), BitCast(floats, sums.z)},
            BitCast(floats, sums.w),
            ConvertTo(floats, codes.x),
            ConvertTo(floats, codes.y),
            codes.w};
}

}  // namespace

CUBEWARP_FLATTEN void swing_kernel(const meshes::Workspace& workspace, float step) {
    const auto [x, y, z] = meshes::swing_pole;
    const Triple pole{Set(floats, x), Set(floats, y), Set(floats, z)};
    for (std::size_t first = 0; first < workspace.surface.vertex_count; first += Lanes(floats)) {
        const FrameBatch batch = frame_batch(workspace, first);
        const Triple predicted = unit_of(batch.sum);
        const Triple axis = unit_of(cross_of(pole, predicted));
        const Floats along = Mul(Add(batch.first_steps, Mul(batch.second_steps, Set(floats, 0.5F))), Set(floats, step));
        const Floats rows = Mul(Mul(batch.second_steps, Set(floats, meshes::SwingAxes::row_height)), Set(floats, step));
        const Triple swing = plus(scaled(axis, along), rows, cross_of(predicted, axis));
        const auto stays = And(Eq(batch.first_steps, Zero(floats)), Eq(batch.second_steps, Zero(floats)));
        const Triple normal = either(stays, predicted, unit_of(plus(predicted, Set(floats, 1), swing)));
        StoreInterleaved3(normal.x, normal.y, normal.z, floats, workspace.normals[first].data());
    }
}

CUBEWARP_FLATTEN void roll_kernel(const meshes::Workspace& workspace, float step) {
    const Floats one = Set(floats, 1);
    for (std::size_t first = 0; first < workspace.surface.vertex_count; first += Lanes(floats)) {
        const FrameBatch batch = frame_batch(workspace, first);
        const Quads normals = gather_quads([&](std::size_t lane) { return &workspace.normals[first + lane]; });
        const Triple normal{BitCast(floats, normals.x), BitCast(floats, normals.y), BitCast(floats, normals.z)};
        const Triple predicted = unit_of(plus(batch.sum, Neg(dot_of(batch.sum, normal)), normal));

        const auto is_reversed = Eq(And(batch.kind, Set(ints, meshes::other_hand - 1)), Set(ints, meshes::reversed));
        const Triple start = scaled(predicted, IfThenElse(RebindMask(floats, is_reversed), Neg(one), one));
        const Floats half = Mul(batch.first_steps, Set(floats, step / 2));
        const Floats scale = Div(one, Add(one, Mul(half, half)));
        const Triple rolled = plus(scaled(start, Mul(Sub(one, Mul(half, half)), scale)), Mul(Add(half, half), scale),
                                   cross_of(normal, start));
        const Triple tangent = either(Eq(batch.first_steps, Zero(floats)), start, rolled);

        const auto is_other = RebindMask(floats, Gt(batch.kind, Set(ints, meshes::other_hand - 1)));
        const Floats handedness = IfThenElse(Xor(Lt(batch.tally, Zero(floats)), is_other), Neg(one), one);
        scatter_lanes(tangent.x, tangent.y, tangent.z, handedness,
                      [&](std::size_t lane) { return reinterpret_cast<float*>(&workspace.sums[first + lane]); });
    }
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(swing_kernel);
HWY_EXPORT(roll_kernel);

namespace meshes {
namespace {

void turn_all_frames(const Workspace& workspace, const ArrayHeader& array) {
    // The lanes past the last vertex must not be left to whatever the scratch memory held.
    const std::size_t count = workspace.surface.vertex_count;
    std::fill_n(workspace.numbers + count, most_lanes, Numbers{});
    std::fill_n(workspace.sums + count, most_lanes, FaceSum{});
    std::fill_n(workspace.normals + count, most_lanes, Direction{});
    if (array.storage == Storage::tangent) {
        HWY_DYNAMIC_DISPATCH(roll_kernel)(workspace, array.step);
    } else {
        HWY_DYNAMIC_DISPATCH(swing_kernel)(workspace, array.step);
    }
}

bool build_one_frame(const Workspace& workspace, const ArrayHeader& array, std::uint32_t vertex) {
    const std::uint32_t owner = workspace.owners[vertex];
    const Numbers& code = workspace.numbers[vertex];
    if (array.storage == Storage::normal) {
        if (owner == vertex) return build_normal(workspace, array, vertex, code, workspace.normals[vertex]);
        workspace.normals[vertex] = workspace.normals[owner];
    } else if (owner == vertex) {
        FaceSum& tangent = workspace.sums[vertex];
        return takes_shortcuts ? build_unturned_tangent(workspace, vertex, code, tangent)
                               : build_tangent(workspace, array, vertex, code, tangent);
    } else {
        workspace.sums[vertex] = workspace.sums[owner];
    }
    return true;
}

}  // namespace

bool build_frames(const Workspace& workspace, const ArrayHeader& array) {
    bool is_sound = true;
    if (takes_shortcuts) {
        turn_all_frames(workspace, array);
        for (const std::uint32_t* next = workspace.unturned; is_sound && *next != nothing; ++next)
            is_sound = build_one_frame(workspace, array, *next);
    } else {
        for (std::uint32_t vertex = 0; is_sound && vertex < workspace.surface.vertex_count; ++vertex)
            is_sound = build_one_frame(workspace, array, vertex);
    }
    return is_sound;
}

}  // namespace meshes
}  // namespace cubewarp
#endif
