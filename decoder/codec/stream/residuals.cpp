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
    const stream::BitReader bytes = reader;  // A copy stays in registers.
    Scanner<context_rule, 1> scanner(stream::ResidualTables::shared(), bytes, bytes.position());
    while (scanner.step(bytes, count, scan, 0)) {
    }
    reader.seek(scanner.position());
    return scanner.is_sound(count);
}

}  // namespace

bool residuals_kernel(stream::BitReader& reader, stream::ContextRule context_rule, std::size_t count, int scale_bits,
                      stream::Residuals& residuals) {
    using enum stream::ContextRule;
    Scan<1> scan;
    scan.start(count);
    const bool sound =
        context_rule == parent ? scan_list<parent>(reader, count, scan) : scan_list<neighbour>(reader, count, scan);
    if (!sound) {
        return false;
    }
    extract(count, scan);
    for (std::size_t i = 0; i < count; i += Lanes(ints)) {
        const auto scaled = [&](std::size_t axis)
                                HWY_ATTR { return ShiftLeftSame(Load(ints, &scan.columns[axis][i]), scale_bits); };
        StoreInterleaved4(scaled(0), scaled(1), scaled(2), Zero(ints), ints, residuals[i].data());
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
