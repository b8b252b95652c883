#include "decoder/runtime/model_space.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/runtime/model_space.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#include "decoder/runtime/pose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

HWY_INLINE void store_local_matrices(const runtime::PoseLayout& layout, const float* pose, std::size_t first,
                                     float* planes, std::size_t columns) {
    const auto [x, y, z, w] = load_rotations(pose + runtime::PoseLayout::rotation(first));
    const Triples moves = load_triples(pose + layout.translation(first));
    const Triples scales = load_triples(pose + layout.scale(first));
    // A rotation that is a little off unit length would scale its joint, and that adds up along a chain.
    const Floats twice = Div(Set(floats, 2), fused_dot({x, y, z, w}, {x, y, z, w}));
    const Floats x2 = Mul(x, twice);
    const Floats y2 = Mul(y, twice);
    const Floats z2 = Mul(z, twice);
    const Floats one = Set(floats, 1);
    const std::array<Triples, 3> axes{{
        {NegMulAdd(y, y2, NegMulAdd(z, z2, one)), MulAdd(x, y2, Mul(w, z2)), MulSub(x, z2, Mul(w, y2))},
        {MulSub(x, y2, Mul(w, z2)), NegMulAdd(x, x2, NegMulAdd(z, z2, one)), MulAdd(y, z2, Mul(w, x2))},
        {MulAdd(x, z2, Mul(w, y2)), MulSub(y, z2, Mul(w, x2)), NegMulAdd(x, x2, NegMulAdd(y, y2, one))},
    }};
    HWY_UNROLL(3)
    for (std::size_t row = 0; row < 3; ++row) {
        HWY_UNROLL(3)
        for (std::size_t axis = 0; axis < 3; ++axis)
            StoreU(Mul(axes[axis][row], scales[axis]), floats, planes + (3 * axis + row) * columns + first);
        StoreU(moves[row], floats, planes + (9 + row) * columns + first);
    }
}

// Both are affine. `element(column, row)` reads the second.
template <class Element>
HWY_INLINE void multiply_matrices(const Matrix4& first, Element element, Matrix4& product) {
    const hn::CappedTag<float, 4> rows;
    for (std::size_t row = 0; row < 4; row += Lanes(rows)) {
        const std::array columns{LoadU(rows, &first[row]), LoadU(rows, &first[4 + row]), LoadU(rows, &first[8 + row])};
        const auto origin = LoadU(rows, &first[12 + row]);
        HWY_UNROLL(4)
        for (std::size_t column = 0; column < 4; ++column) {
            const auto along_x = Set(rows, element(column, 0));
            auto sum = column == 3 ? MulAdd(columns[0], along_x, origin) : Mul(columns[0], along_x);
            sum = MulAdd(columns[2], Set(rows, element(column, 2)),
                         MulAdd(columns[1], Set(rows, element(column, 1)), sum));
            StoreU(sum, rows, &product[4 * column + row]);
        }
    }
}

}  // namespace

void model_kernel(const runtime::ModelPlan& plan, const runtime::PoseLayout& layout, const float* pose,
                  float* HWY_RESTRICT planes, Matrix4* HWY_RESTRICT matrices) {
    const std::size_t columns = plan.columns;
    for (std::size_t first = 0; first < layout.joints; first += Lanes(floats))
        store_local_matrices(layout, pose, first, planes, columns);
    for (const runtime::ModelPlan::Step step : plan.steps) {
        const float* local = planes + step.column;
        multiply_matrices(
            matrices[step.parent],
            [&](std::size_t column, std::size_t row) { return local[(3 * column + row) * columns]; },
            matrices[step.node]);
    }
}

void skin_kernel(const runtime::Body::Skin& skin, const Matrix4* model, Matrix4* HWY_RESTRICT matrices) {
    for (std::size_t i = 0; i < skin.nodes.size(); ++i) {
        const runtime::Matrix12& bind = skin.inverse_binds[i];
        multiply_matrices(
            model[skin.nodes[i]], [&](std::size_t column, std::size_t row) { return bind[3 * column + row]; },
            matrices[i]);
    }
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(model_kernel);
HWY_EXPORT(skin_kernel);

Matrix4 runtime::matrix_of(const Affine& transform) {
    Matrix4 matrix{};
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 4; ++column)
            matrix[4 * column + row] = static_cast<float>(transform.rows[row][column]);
    }
    matrix.back() = 1;
    return matrix;
}

runtime::ModelPlan::ModelPlan(const Body& body)
    : columns((body.joints.size() + widest_vector - 1) / widest_vector * widest_vector) {
    std::vector<bool> moves(body.links.size());
    for (const std::uint32_t node : body.parents_first) {
        const std::size_t parent = body.parent(node);
        const std::size_t joint = body.joint(node);
        moves[node] = joint != none || (parent != none && moves[parent]);
        if (!moves[node]) continue;
        steps.push_back({node, static_cast<std::uint32_t>(parent == none ? body.links.size() : parent),
                         static_cast<std::uint32_t>(joint != none ? joint : columns++)});
    }
}

std::vector<float> runtime::ModelPlan::make_planes(const Body& body) const {
    std::vector<float> planes(12 * columns);
    for (const Step& step : steps) {
        const Affine rest = body.local_transform(step.node, body.rest.data());
        for (std::size_t i = 0; i < 12; ++i)
            planes[i * columns + step.column] = static_cast<float>(rest.rows[i % 3][i / 3]);
    }
    return planes;
}

void runtime::find_model_matrices(const ModelPlan& plan, const PoseLayout& layout, const float* pose, float* planes,
                                  Matrix4* matrices) {
    HWY_DYNAMIC_DISPATCH(model_kernel)(plan, layout, pose, planes, matrices);
}

void runtime::find_skin_matrices(const Body::Skin& skin, const Matrix4* model, Matrix4* matrices) {
    HWY_DYNAMIC_DISPATCH(skin_kernel)(skin, model, matrices);
}

}  // namespace cubewarp
#endif
