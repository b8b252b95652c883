// Rotations are summed as quaternions on one side of the sphere, and then normalised. That is what games do: it takes
// any number of layers in any order, and between two it follows the same arc as a slerp.
#include "decoder/runtime/blend.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/runtime/blend.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>
#include <algorithm>

#include "decoder/runtime/pose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

using runtime::Contents;

HWY_INLINE Floats layer_weights(const Layer& layer, std::size_t first) {
    const Floats weight = Set(floats, layer.weight);
    return layer.mask != nullptr ? Mul(weight, LoadU(floats, Contents::of(*layer.mask) + first)) : weight;
}

// Calls add(pose, weights) for each layer that is not additive, and for the rest where that is needed. Returns the sum
// of the weights, which is at least 1.
template <class Take>
HWY_INLINE Floats for_each_blended(std::span<const Layer> layers, const float* rest, std::size_t first, Take add) {
    const Floats one = Set(floats, 1);
    Floats total = Zero(floats);
    for (const Layer& layer : layers) {
        if (layer.relative_to != nullptr || layer.weight == 0) continue;
        const Floats weights = layer_weights(layer, first);
        add(Contents::of(*layer.pose), weights);
        total = Add(total, weights);
    }
    if (!AllFalse(floats, Lt(total, one))) add(rest, Max(Sub(one, total), Zero(floats)));
    return Max(total, one);
}

HWY_INLINE void blend_rotations(std::span<const Layer> layers, const float* rest, std::size_t first, float* pose) {
    const std::size_t place = runtime::PoseLayout::rotation(first);
    const Floats one = Set(floats, 1);
    Quats sum{Zero(floats), Zero(floats), Zero(floats), Zero(floats)};
    for_each_blended(layers, rest, first, [&](const float* from, Floats weights) HWY_ATTR {
        const Quats q = load_rotations(from + place);
        const Floats share = CopySignToAbs(weights, fused_dot(sum, q));
        sum = {MulAdd(q.x, share, sum.x), MulAdd(q.y, share, sum.y), MulAdd(q.z, share, sum.z),
               MulAdd(q.w, share, sum.w)};
    });
    for (const Layer& layer : layers) {
        if (layer.relative_to == nullptr) continue;
        const Quats base = load_rotations(Contents::of(*layer.relative_to) + place);
        const Quats turn = lane_product({Neg(base.x), Neg(base.y), Neg(base.z), base.w},
                                        load_rotations(Contents::of(*layer.pose) + place));
        const Floats weights = layer_weights(layer, first);
        const Floats share = CopySignToAbs(weights, turn.w);
        sum = lane_product(sum, {Mul(turn.x, share), Mul(turn.y, share), Mul(turn.z, share),
                                 MulAdd(turn.w, share, Sub(one, weights))});
    }
    const Floats scale = inverse_root(fused_dot(sum, sum));
    StoreInterleaved4(Mul(sum.x, scale), Mul(sum.y, scale), Mul(sum.z, scale), Mul(sum.w, scale), floats, pose + place);
}

// An additive layer adds to a translation, and multiplies a scale.
template <bool are_scales>
HWY_INLINE void blend_triples(std::span<const Layer> layers, const float* rest, std::size_t first, std::size_t place,
                              float* pose) {
    const Floats one = Set(floats, 1);
    Triples sum{Zero(floats), Zero(floats), Zero(floats)};
    const Floats total = for_each_blended(layers, rest, first, [&](const float* from, Floats weights) HWY_ATTR {
        const Triples v = load_triples(from + place);
        sum = {MulAdd(v[0], weights, sum[0]), MulAdd(v[1], weights, sum[1]), MulAdd(v[2], weights, sum[2])};
    });
    const Floats scale = Div(one, total);
    sum = {Mul(sum[0], scale), Mul(sum[1], scale), Mul(sum[2], scale)};
    for (const Layer& layer : layers) {
        if (layer.relative_to == nullptr) continue;
        const Triples base = load_triples(Contents::of(*layer.relative_to) + place);
        const Triples own = load_triples(Contents::of(*layer.pose) + place);
        const Floats weights = layer_weights(layer, first);
        for (std::size_t k = 0; k < 3; ++k) {
            Floats change = Sub(own[k], base[k]);
            // There is no way from a scale of zero.
            if (are_scales) change = IfThenZeroElse(Eq(base[k], Zero(floats)), Mul(sum[k], Div(change, base[k])));
            sum[k] = MulAdd(change, weights, sum[k]);
        }
    }
    StoreInterleaved3(sum[0], sum[1], sum[2], floats, pose + place);
}

// Where no layer has a mask or is additive, all floats but the rotations' take the same shares, whatever joints they
// are of.
HWY_INLINE void blend_evenly(std::span<const Layer> layers, const float* rest, std::size_t first, std::size_t end,
                             float* pose) {
    float total = 0;
    for (const Layer& layer : layers) total += layer.weight;
    const float scale = 1 / std::max(total, 1.0F);
    const float* sum = rest;
    float of_sum = std::max(1 - total, 0.0F);
    if (layers.empty()) std::copy(rest + first, rest + end, pose + first);
    for (const Layer& layer : layers) {
        const float* from = Contents::of(*layer.pose);
        for (std::size_t i = first; i < end; i += Lanes(floats))
            StoreU(MulAdd(LoadU(floats, from + i), Set(floats, scale * layer.weight),
                          Mul(LoadU(floats, sum + i), Set(floats, of_sum))),
                   floats, pose + i);
        sum = pose;
        of_sum = 1;
    }
}

// A joint has many, so here the compiler's vectors run along them.
HWY_INLINE void blend_morphs(const runtime::PoseLayout::Morphs& morphs, std::span<const Layer> layers,
                             const float* rest, float* HWY_RESTRICT pose) {
    const std::size_t first = morphs.first;
    const std::size_t end = first + morphs.count;
    const auto add = [&](const float* from, float weight) {
        for (std::size_t i = first; i < end; ++i) pose[i] += weight * from[i];
    };
    const auto weight_of = [&](const Layer& layer) {
        return layer.weight * (layer.mask != nullptr ? Contents::of(*layer.mask)[morphs.joint] : 1);
    };
    float total = 0;
    for (const Layer& layer : layers) total += layer.relative_to == nullptr ? weight_of(layer) : 0;

    std::fill(pose + first, pose + end, 0.0F);
    if (total < 1) add(rest, 1 - total);
    for (const Layer& layer : layers) {
        if (layer.relative_to != nullptr) add(Contents::of(*layer.relative_to), -weight_of(layer));
        add(Contents::of(*layer.pose), weight_of(layer) / (layer.relative_to != nullptr ? 1 : std::max(total, 1.0F)));
    }
}

}  // namespace

// Each part's last vector writes past its end, so the parts go in the order that they lie in.
HWY_FLATTEN void blend_kernel(const runtime::PoseLayout& layout, std::span<const Layer> layers, const float* rest,
                              float* pose) {
    const std::size_t lanes = Lanes(floats);
    for (std::size_t first = 0; first < layout.joints; first += lanes) blend_rotations(layers, rest, first, pose);
    const auto is_even = [](const Layer& layer) { return layer.mask == nullptr && layer.relative_to == nullptr; };
    if (std::ranges::all_of(layers, is_even))
        return blend_evenly(layers, rest, layout.translation(0), layout.spare(), pose);
    for (std::size_t first = 0; first < layout.joints; first += lanes)
        blend_triples<false>(layers, rest, first, layout.translation(first), pose);
    for (std::size_t first = 0; first < layout.joints; first += lanes)
        blend_triples<true>(layers, rest, first, layout.scale(first), pose);
    for (const auto& morphs : layout.morphs) blend_morphs(morphs, layers, rest, pose);
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(blend_kernel);

void runtime::blend_poses(const PoseLayout& layout, std::span<const Layer> layers, const float* rest, float* pose) {
    HWY_DYNAMIC_DISPATCH(blend_kernel)(layout, layers, rest, pose);
}

}  // namespace cubewarp
#endif
