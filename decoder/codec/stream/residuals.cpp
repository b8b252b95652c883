// Reads one list, with a vector for several of its triples. scan-inl.hpp has the two passes.
#include "decoder/codec/stream/residuals.hpp"

#include <cassert>

#include "decoder/codec/stream/residual_tables.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/codec/stream/residuals.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#include "decoder/codec/stream/scan-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

template <stream::ContextRule context_rule>
HWY_NOINLINE bool scan_list(stream::BitReader& reader, std::size_t count, Scan<1>& scan) {
    Scanner<context_rule, 1> scanner(reader, count, 0);
    while (scanner.step(scan)) {
    }
    reader.skip(static_cast<unsigned>(scanner.position() - reader.position()));
    return scanner.is_sound();
}

}  // namespace

bool residuals_kernel(stream::BitReader& reader, stream::ContextRule context_rule, std::size_t count, int scale_bits,
                      stream::Residuals& residuals) {
    using enum stream::ContextRule;
    Scan<1> scan;
    for (std::size_t i = 0; i < count; i += Lanes(ints)) {
        Store(Zero(ints), ints, &scan.shapes[i]);
    }
    const bool sound =
        context_rule == parent ? scan_list<parent>(reader, count, scan) : scan_list<neighbour>(reader, count, scan);
    if (!sound) {
        return false;
    }
    for (std::size_t i = 0; i < count; i += Lanes(ints)) {
        const Triples<IntTag> values = extract(ints, scan, i);
        StoreInterleaved4(ShiftLeftSame(values.a, scale_bits), ShiftLeftSame(values.b, scale_bits),
                          ShiftLeftSame(values.c, scale_bits), Zero(ints), ints, residuals[i].data());
    }
    return true;
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(residuals_kernel);

bool stream::read_residuals(BitReader& reader, ContextRule context_rule, std::size_t count, int scale_bits,
                            Residuals& residuals) {
    assert(count >= 1 && count <= max_triples);
    assert(scale_bits >= 0 && scale_bits <= 4);
    return HWY_DYNAMIC_DISPATCH(residuals_kernel)(reader, context_rule, count, scale_bits, residuals);
}

}  // namespace cubewarp
#endif
