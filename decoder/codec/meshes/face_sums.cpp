// Each lane of a vector is one triangle.
#include "decoder/codec/meshes/face_sums.hpp"

#include "decoder/codec/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/codec/meshes/face_sums.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "decoder/codec/meshes/triples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

using meshes::FaceSum;
using meshes::Numbers;
using meshes::Workspace;

constexpr std::uint32_t batch_corners = 3 * MaxLanes(floats);

// From a triangle's first corner to its second and its third.
struct Sides {
    Triple a, b;
};

Floats top_twelve_bits(Floats x) {
    return And(x, BitCast(floats, Set(ints, -(1 << 12))));
}

// `at` has the index into `values` of each corner in the batch.
Sides sides_of(const Numbers* values, const std::uint32_t* at) {
    const auto corner = [&](std::size_t k) HWY_ATTR {
        return gather_quads([&](std::size_t lane) { return &values[at[3 * lane + k]]; });
    };
    const Quads first = corner(0);
    const auto side_to = [&](const Quads& end) HWY_ATTR {
        return Triple{top_twelve_bits(ConvertTo(floats, Sub(end.x, first.x))),
                      top_twelve_bits(ConvertTo(floats, Sub(end.y, first.y))),
                      top_twelve_bits(ConvertTo(floats, Sub(end.z, first.z)))};
    };
    return {side_to(corner(1)), side_to(corner(2))};
}

struct FaceShapes {
    Sides sides;
    Triple normal;
    Triple cotangents;      // At its three corners.
    Floats area, per_area;  // Twice the triangle's, which is the length of the normal.
};

FaceShapes shapes_of(const Workspace& workspace, std::uint32_t first_corner) {
    const Sides sides = sides_of(workspace.positions, workspace.surface.corner_points + first_corner);
    const auto& [a, b] = sides;
    const Triple cross = cross_of(a, b);
    const Triple normal{top_twelve_bits(cross.x), top_twelve_bits(cross.y), top_twelve_bits(cross.z)};
    const Floats area = Sqrt(dot_of(normal, normal));
    // An area is 0, or at least 1.
    const Floats per_area = Div(Set(floats, 1), Max(area, Set(floats, 1)));
    const Floats across = dot_of(a, b);
    const Triple cotangents{Mul(across, per_area), Mul(Sub(dot_of(a, a), across), per_area),
                            Mul(Sub(dot_of(b, b), across), per_area)};
    return {sides, normal, cotangents, area, per_area};
}

// In right angles. A cubic bends the straight ratio to within 0.4 degrees, which is plenty for a weight.
Floats angle_of(Floats cotangent) {
    constexpr float bow = 0.46F;
    const Floats one = Set(floats, 1);
    const Floats t = Div(one, Add(one, Abs(cotangent)));
    const Floats acute = Add(t, Mul(Mul(Mul(Set(floats, bow), t), Sub(one, t)), Sub(Add(t, t), one)));
    return IfThenElse(Lt(cotangent, Zero(floats)), Sub(Set(floats, 2), acute), acute);
}

// What a face adds at each of its corners: `direction` and `bulk`, which may be times the angle there, and `count`.
struct FaceTerms {
    Triple direction;
    Floats bulk, count;
};

// The corners are added in their order, so the sums do not depend on the width of a vector.
void add_terms(const Workspace& workspace, std::uint32_t first_corner, const FaceTerms& terms, const Triple& cotangents,
               bool by_angle) {
    std::array<std::array<float, 4>, batch_corners> by_corner;
    const auto weigh = [&](std::size_t k, Floats cotangent) HWY_ATTR {
        const Floats weight = by_angle ? angle_of(cotangent) : Set(floats, 1);
        scatter_lanes(Mul(terms.direction.x, weight), Mul(terms.direction.y, weight), Mul(terms.direction.z, weight),
                      Add(Mul(terms.bulk, weight), terms.count),
                      [&](std::size_t lane) { return by_corner[3 * lane + k].data(); });
    };
    weigh(0, cotangents.x);
    weigh(1, cotangents.y);
    weigh(2, cotangents.z);

    constexpr hn::CappedTag<float, 4> four;
    const std::uint32_t* vertices = workspace.surface.corner_vertices + first_corner;
    const std::uint32_t* owners = workspace.owners;
    FaceSum* sums = workspace.sums;
    for (std::size_t corner = 0; corner < batch_corners; ++corner) {
        auto* sum = reinterpret_cast<float*>(&sums[owners[vertices[corner]]]);
        for (std::size_t k = 0; k < 4; k += Lanes(four))
            StoreU(Add(LoadU(four, sum + k), LoadU(four, &by_corner[corner][k])), four, sum + k);
    }
}

std::uint32_t triangle_corners(const meshes::Surface& surface) {
    return surface.has_triangles ? surface.corner_count : 0;
}

}  // namespace

CUBEWARP_FLATTEN void cotangents_kernel(const Workspace& workspace) {
    for (std::uint32_t first = 0; first < triangle_corners(workspace.surface); first += batch_corners) {
        const Triple cotangents = shapes_of(workspace, first).cotangents;
        StoreInterleaved3(cotangents.x, cotangents.y, cotangents.z, floats, workspace.cotangents + first);
    }
}

CUBEWARP_FLATTEN void face_normals_kernel(const Workspace& workspace, meshes::Weighting weighting) {
    using meshes::Weighting;
    const bool by_angle = weighting == Weighting::angle || weighting == Weighting::angle_and_area;
    const bool by_area = weighting == Weighting::area || weighting == Weighting::angle_and_area;
    for (std::uint32_t first = 0; first < triangle_corners(workspace.surface); first += batch_corners) {
        const FaceShapes shapes = shapes_of(workspace, first);
        // An area is scaled down, so that the square of a sum stays finite.
        const Floats scale = by_area ? Set(floats, 0x1p-32F) : shapes.per_area;
        add_terms(workspace, first, {scaled(shapes.normal, scale), Mul(shapes.area, scale), Zero(floats)},
                  shapes.cotangents, by_angle);
    }
}

CUBEWARP_FLATTEN void face_tangents_kernel(const Workspace& workspace, meshes::Tally tally) {
    const Floats zero = Zero(floats);
    const Floats one = Set(floats, 1);
    for (std::uint32_t first = 0; first < triangle_corners(workspace.surface); first += batch_corners) {
        const FaceShapes shapes = shapes_of(workspace, first);
        const auto& [a, b] = shapes.sides;
        const auto [s, t] = sides_of(workspace.guide_uvs, workspace.surface.corner_vertices + first);
        const Floats uv_area = determinant_of(s.x, t.y, s.y, t.x);
        const Triple way{determinant_of(a.x, t.y, b.x, s.y), determinant_of(a.y, t.y, b.y, s.y),
                         determinant_of(a.z, t.y, b.z, s.y)};
        const Floats length = Sqrt(dot_of(way, way));
        const Floats sign =
            IfThenZeroElse(Or(Eq(uv_area, zero), Eq(Min(length, shapes.area), zero)), CopySignToAbs(one, uv_area));
        const Floats scale = Div(sign, Max(length, one));

        // glTF's second coordinate runs down the texture, which turns the handedness round.
        const bool is_bulk = tally == meshes::Tally::bulk;
        add_terms(workspace, first, {scaled(way, scale), is_bulk ? Abs(sign) : zero, is_bulk ? zero : Neg(sign)},
                  shapes.cotangents, true);
    }
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(cotangents_kernel);
HWY_EXPORT(face_normals_kernel);
HWY_EXPORT(face_tangents_kernel);

void meshes::find_cotangents(const Workspace& workspace) {
    HWY_DYNAMIC_DISPATCH(cotangents_kernel)(workspace);
}

void meshes::sum_face_normals(const Workspace& workspace, Weighting weighting) {
    std::fill_n(workspace.sums, workspace.surface.vertex_count, FaceSum{});
    HWY_DYNAMIC_DISPATCH(face_normals_kernel)(workspace, weighting);
}

void meshes::sum_face_tangents(const Workspace& workspace, Tally tally) {
    std::fill_n(workspace.sums, workspace.surface.vertex_count, FaceSum{});
    HWY_DYNAMIC_DISPATCH(face_tangents_kernel)(workspace, tally);
}

}  // namespace cubewarp
#endif
