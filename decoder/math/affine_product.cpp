// The lanes hold a row, or as much of one as they can.
#include "decoder/math/affine_product.hpp"

#include <cassert>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/math/affine_product.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {

void affine_product_kernel(const Affine& a, const Affine& b, Affine& product) {
#if HWY_HAVE_FLOAT64
    constexpr hwy::HWY_NAMESPACE::CappedTag<double, 4> doubles;
    static constexpr Vec4 last_column{0, 0, 0, 1};
    for (std::size_t k = 0; k < 4; k += Lanes(doubles)) {
        const auto x = LoadU(doubles, &b.rows[0][k]);
        const auto y = LoadU(doubles, &b.rows[1][k]);
        const auto z = LoadU(doubles, &b.rows[2][k]);
        const auto is_last = Eq(LoadU(doubles, &last_column[k]), Set(doubles, 1));
        const auto store_row = [&](const Vec4& r, Vec4& row) HWY_ATTR {
            const auto sum =
                Add(Add(Mul(Set(doubles, r[0]), x), Mul(Set(doubles, r[1]), y)), Mul(Set(doubles, r[2]), z));
            StoreU(IfThenElse(is_last, Add(sum, Set(doubles, r[3])), sum), doubles, &row[k]);
        };
        store_row(a.rows[0], product.rows[0]);
        store_row(a.rows[1], product.rows[1]);
        store_row(a.rows[2], product.rows[2]);
    }
#else
    product = a * b;  // Highway has no doubles for WebAssembly or 32-bit Arm.
#endif
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(affine_product_kernel);

void multiply_into(const Affine& a, const Affine& b, Affine& product) {
    assert(&product != &a && &product != &b);
    HWY_DYNAMIC_DISPATCH(affine_product_kernel)(a, b, product);
}

}  // namespace cubewarp
#endif
