#include "decoder/codec/stream/span.hpp"

namespace cubewarp::stream {
namespace {

Coordinates read_point(BitReader& reader, std::uint32_t resolution) {
    Coordinates point{};
    for (std::int32_t& coordinate : point) {
        coordinate = unzigzag(reader.bits(coordinate_width(resolution, reader.unary(3))));
    }
    return point;
}

bool read_usual_lattice(BitReader& reader, SpanKind kind, SpanHistory& history, Grid& lattice) {
    if (reader.flag()) history.reference_rung += reader.signed_number(4);
    if (history.reference_rung < 0 || history.reference_rung > last_rung) return false;
    lattice.reference.resolution = rung_resolution(history.reference_rung);
    if (kind == SpanKind::hold) return true;

    const int rung = history.reference_rung + usual_rung_gap + reader.signed_number(3);
    if (rung < 0 || rung > last_rung) return false;
    lattice.resolution = rung_resolution(rung);
    return true;
}

bool read_any_lattice(BitReader& reader, Grid& lattice) {
    lattice.charts = std::array{8U, 4U, 1U}[reader.unary(2)];
    for (std::int32_t& origin : lattice.origin) origin = static_cast<std::int32_t>(reader.bits(1));
    lattice.resolution = 1 + reader.number(8);
    lattice.reference.resolution = 1 + reader.number(0);
    return lattice.resolution <= max_resolution && lattice.reference.resolution <= max_resolution;
}

bool read_lattice(BitReader& reader, SpanKind kind, SpanHistory& history, Grid& lattice) {
    lattice = {};
    const bool sound =
        reader.flag() ? read_any_lattice(reader, lattice) : read_usual_lattice(reader, kind, history, lattice);
    if (!sound) return false;
    lattice.reference.chart = reader.flag() ? reader.bits(3) : 0;
    lattice.reference.steps = read_point(reader, lattice.reference.resolution);
    return is_valid(lattice.reference);
}

bool read_style(BitReader& reader, CurveStyle& style) {
    style.filter = static_cast<Filter>(reader.unary(2));
    style.step = static_cast<std::uint8_t>(max_step - reader.unary(max_step - 1));
    style.shear = {};
    if (!reader.flag()) return true;
    style.shear.order = static_cast<std::uint8_t>(reader.bits(3));
    for (std::int8_t& share : style.shear.eighths) {
        share = static_cast<std::int8_t>(unzigzag(reader.bits(Shear::share_bits)));
    }
    return style.shear.order < Shear::orders.size();
}

}  // namespace

Status read_span(BitReader& shared_reader, bool starts_block, SpanHistory& history, Span& span) {
    BitReader reader = shared_reader;  // A copy stays in registers.
    span.starts_track = reader.flag();
    span.kind = static_cast<SpanKind>(reader.unary(3));
    if (span.starts_track || starts_block) {
        if (!read_lattice(reader, span.kind, history, span.lattice)) return Status::bad_grid;
    }

    const bool holds = span.kind == SpanKind::hold;
    std::uint32_t& count = history.counts[holds ? 1 : 0];
    if (reader.flag()) count = reader.number(holds ? 2 : 5);
    span.count = count;
    span.coded_count = holds ? 1 : span.kind == SpanKind::cycle ? reader.number(5) : count;
    if (span.coded_count == 0 || span.coded_count > count || span.coded_count > max_coded_keys) return Status::bad_data;

    if (span.kind != SpanKind::scatter) {
        span.chart = reader.bits(bit_length(span.lattice.charts - 1));
        span.first = reader.flag() ? read_point(reader, span.lattice.resolution) : Coordinates{};
        if (span.coded_count > 1 && !read_style(reader, span.style)) return Status::bad_data;
    }
    shared_reader = reader;
    return Status::ok;
}

}  // namespace cubewarp::stream
