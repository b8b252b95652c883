// Reads a span's header: its kind, its lattice if it needs one, its counts, and a curve's first key and style.
// A usual lattice has one chart and resolutions that have an index. Any other is spelled out.
#include "decoder/codec/stream/span.hpp"

namespace cubewarp::stream {
namespace {

// Most tracks are short, so headers are a good part of the decoding time. Each step takes its fields from one load.
class HeaderReader {
  public:
    HeaderReader(const BitReader& reader, SpanHistory& history) : reader_(reader), history_(history) {}

    std::size_t position() const { return reader_.position(); }

    Status read(bool starts_block, Span& span) {
        Fields fields = reader_.fields();
        span.starts_track = fields.flag();
        span.kind = static_cast<SpanKind>(fields.unary(3));
        const bool holds = span.kind == SpanKind::hold;
        if (span.starts_track || starts_block) {
            Grid& lattice = span.lattice;
            lattice = {};
            const bool sound =
                fields.flag() ? read_any_lattice(lattice) : read_usual_lattice(fields.flag(), holds, lattice);
            if (!sound || !read_reference(lattice.reference)) return Status::bad_grid;
        }

        std::uint32_t& count = history_.counts[holds ? 1 : 0];
        if (reader_.fields().flag()) count = reader_.number(holds ? hold_count_order : moving_count_order);
        span.count = count;
        span.coded_count = holds ? 1 : count;
        if (span.kind == SpanKind::cycle) span.coded_count = reader_.number(moving_count_order);
        if (span.coded_count == 0 || span.coded_count > std::min<std::size_t>(count, max_coded_keys)) {
            return Status::bad_data;
        }
        if (span.kind != SpanKind::scatter && !read_curve(span)) return Status::bad_data;
        return Status::ok;
    }

  private:
    bool read_usual_lattice(bool index_changes, bool holds, Grid& lattice) {
        if (index_changes) history_.reference_index += unzigzag(reader_.number(reference_index_order));
        if (history_.reference_index < 0 || history_.reference_index > last_resolution_index) return false;
        lattice.reference.resolution = resolution_at(history_.reference_index);
        if (holds) return true;

        const int index = history_.reference_index + usual_index_gap + unzigzag(reader_.number(index_gap_order));
        if (index < 0 || index > last_resolution_index) return false;
        lattice.resolution = resolution_at(index);
        return true;
    }

    bool read_any_lattice(Grid& lattice) {
        Fields fields = reader_.fields();
        lattice.charts = std::array{8U, 4U, 1U}[fields.unary(2)];
        for (std::int32_t& origin : lattice.origin) origin = static_cast<std::int32_t>(fields.bits(1));
        lattice.resolution = 1 + reader_.number(any_resolution_order);
        lattice.reference.resolution = 1 + reader_.number(0);
        return lattice.resolution <= max_resolution && lattice.reference.resolution <= max_resolution;
    }

    bool read_reference(LatticePoint& reference) {
        Fields fields = reader_.fields();
        reference.chart = fields.bits(fields.flag() ? 3 : 0);
        return read_point(reference.resolution, reference.steps);
    }

    bool read_point(std::uint32_t resolution, Coordinates& point) {
        std::uint32_t largest = 0;
        for (std::int32_t& coordinate : point) {
            Fields fields = reader_.fields();
            const std::uint32_t value = fields.bits(coordinate_width(resolution, fields.unary(3)));
            largest = std::max(largest, value);
            coordinate = unzigzag(value);
        }
        return largest <= 2 * resolution;
    }

    bool read_curve(Span& span) {
        Fields start = reader_.fields();
        span.chart = start.bits(bit_length(span.lattice.charts / 2));
        span.first = {};
        if (start.flag() && !read_point(span.lattice.resolution, span.first)) return false;
        return span.coded_count == 1 || read_style(reader_, span.style);
    }

    BitReader reader_;  // A copy stays in registers.
    SpanHistory& history_;
};

}  // namespace

Status read_span(BitReader& reader, bool starts_block, SpanHistory& history, Span& span) {
    HeaderReader header(reader, history);
    const Status status = header.read(starts_block, span);
    reader.skip(static_cast<unsigned>(header.position() - reader.position()));
    return status;
}

}  // namespace cubewarp::stream
