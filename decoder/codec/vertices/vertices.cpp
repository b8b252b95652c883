// A block is a row of tiles, and the header lists the vertices that follow each trajectory. Decoding walks both in
// step: it rebuilds a tile, and copies each of its trajectories to that one's vertices. A vertex that is not listed
// stays zero.
#include "decoder/codec/vertices/vertices.hpp"

#include <cstring>

#include "decoder/codec/payload.hpp"
#include "decoder/codec/stream/residuals.hpp"
#include "decoder/codec/stream/span.hpp"
#include "decoder/codec/vertices/tile.hpp"

namespace cubewarp::vertices {
namespace {

bool is_in_last_byte(const stream::BitReader& reader) {
    return reader.position() <= reader.size() && reader.size() - reader.position() < 8;
}

// The list is read again for every block, which costs little and spares the decoder any memory for it.
class TrajectoryReader {
  public:
    explicit TrajectoryReader(const Header& header)
        : reader_(header.trajectories), vertex_count_(header.vertex_count), unnamed_(header.vertex_count) {
        for (unsigned& order : orders_) order = reader_.fields().bits(jump_order_bits);
    }

    bool at_end() const { return is_in_last_byte(reader_); }

    // Calls visit(vertex) for each vertex that follows the next trajectory.
    template <class Visit>
    bool next(Visit visit) {
        const std::uint32_t count = 1 + reader_.number(0);
        if (count > unnamed_) return false;
        unnamed_ -= count;
        for (std::uint32_t i = 0; i < count; ++i) {
            // A vertex is stored as a jump from the one after the last of its sort: a trajectory's first, or a twin.
            const std::size_t is_twin = i > 0 ? 1 : 0;
            const std::uint32_t jump = reader_.number(orders_[is_twin]);
            const std::uint32_t vertex = expected_[is_twin] + static_cast<std::uint32_t>(stream::unzigzag(jump));
            if (vertex >= vertex_count_ || reader_.position() > reader_.size()) return false;
            expected_[is_twin] = vertex + 1;
            visit(vertex);
        }
        return true;
    }

  private:
    stream::BitReader reader_;
    std::uint32_t vertex_count_, unnamed_;
    std::array<unsigned, 2> orders_{};  // For a trajectory's first vertex, and for its others.
    std::array<std::uint32_t, 2> expected_{};
};

class TileReader {
  public:
    explicit TileReader(std::span<const std::uint8_t> bytes) : reader_(bytes) {}

    bool at_end() const { return is_in_last_byte(reader_); }

    bool next(const TileExtent& extent) {
        const std::size_t count = reader_.number(tile_count_order);
        if (count > 0) {
            step_code_ += stream::unzigzag(reader_.number(tile_step_code_order));
            if (reader_.fields().flag()) axes_ = reader_.fields().bits(stream::Shear::order_bits);
        }
        if (count > extent.frames * extent.trajectories || !is_step_code(step_code_) ||
            axes_ >= stream::Shear::orders.size() || !read_coefficients(extent, count)) {
            return false;
        }
        synthesise(extent, coefficients_, samples_);
        return reader_.position() <= reader_.size();
    }

    std::array<float, 3> sample(std::size_t frame, std::size_t trajectory) const {
        const std::int32_t* x = &samples_[frame][trajectory];
        const float step = step_of(step_code_);
        return {length_of(x[0], step), length_of(x[tile_side], step), length_of(x[2 * tile_side], step)};
    }

  private:
    // The first `count` come as lists of residuals, each read when its first triple is due. The rest are zero.
    bool read_coefficients(const TileExtent& extent, std::size_t count) {
        coefficients_ = {};
        std::size_t done = 0;
        for_each_coefficient(extent, [&](std::size_t t, std::size_t v) {
            const std::size_t i = done % stream::max_triples;
            const std::size_t listed = std::min(count - done, stream::max_triples);
            if (done == count) return false;
            if (i == 0 && !read_residuals(reader_, stream::ContextRule::parent, listed, 0, residuals_)) {
                return false;
            }
            const auto weight =
                static_cast<std::uint32_t>(weight_of(t, extent.frames) * weight_of(v, extent.trajectories));
            for (std::size_t k = 0; k < 3; ++k) {
                coefficients_[v][stream::Shear::orders[axes_][k] * tile_side + t] =
                    static_cast<std::int32_t>(static_cast<std::uint32_t>(residuals_[i][k]) * weight);
            }
            ++done;
            return true;
        });
        return done == count;
    }

    Rows<std::int32_t> coefficients_, samples_;
    stream::Residuals residuals_;
    stream::BitReader reader_;
    int step_code_ = unit_step_code;
    unsigned axes_ = 0;  // Into Shear::orders: which axis each value of a triple belongs to.
};

}  // namespace

Status parse_header(std::span<const std::uint8_t> bytes, Header& header) {
    ByteReader reader(bytes);
    PayloadHeader common;
    if (const Status status = read_header(reader, common); status != Status::ok) return status;
    if (common.info.mode != Mode::vertices) return Status::unsupported;

    const std::uint32_t vertex_count = reader.varint();
    const std::uint32_t trajectory_count = reader.varint();
    const auto trajectories = reader.bytes(reader.varint());
    if (reader.status() != Status::ok) return reader.status();
    if (vertex_count == 0 || vertex_count > max_vertices || common.info.count % vertex_count != 0 ||
        trajectory_count > vertex_count) {
        return Status::bad_data;
    }
    header = {bytes.first(reader.position()), vertex_count, common.info.count / vertex_count, trajectory_count,
              trajectories};
    return Status::ok;
}

Status parse_block(const Header& header, std::span<const std::uint8_t> bytes, std::uint32_t first_frame,
                   TileBlock& block) {
    ByteReader reader(bytes);
    const std::uint32_t frames = reader.varint();
    reader.bytes(reader.varint());
    if (reader.status() != Status::ok) return reader.status();
    if (frames == 0 || frames > tile_side || std::uint64_t{first_frame} + frames > header.frame_count)
        return Status::bad_data;
    block = {first_frame, frames, bytes.first(reader.position())};
    return Status::ok;
}

Status decode_block(const Header& header, const TileBlock& block, std::span<std::uint8_t> destination) {
    ByteReader reader(block.bytes);
    const std::size_t frames = reader.varint();
    TileReader tiles(reader.bytes(reader.varint()));
    if (reader.status() != Status::ok) return reader.status();
    if (frames == 0 || frames > tile_side || frames != block.frame_count) return Status::bad_data;
    if (destination.size() != std::uint64_t{frames} * header.frame_size()) return Status::wrong_size;

    std::memset(destination.data(), 0, destination.size());
    TrajectoryReader trajectories(header);
    for (std::size_t first = 0; first < header.trajectory_count; first += tile_side) {
        const TileExtent extent{frames, std::min<std::size_t>(tile_side, header.trajectory_count - first)};
        if (!tiles.next(extent)) return Status::bad_data;
        for (std::size_t v = 0; v < extent.trajectories; ++v) {
            const auto place = [&](std::size_t vertex) {
                for (std::size_t t = 0; t < frames; ++t) {
                    const std::array<float, 3> sample = tiles.sample(t, v);
                    std::memcpy(&destination[t * header.frame_size() + vertex * sizeof sample], &sample, sizeof sample);
                }
            };
            if (!trajectories.next(place)) return Status::bad_data;
        }
    }
    return tiles.at_end() && trajectories.at_end() ? Status::ok : Status::bad_data;
}

Status decode(std::span<const std::uint8_t> payload, std::uint8_t* destination) {
    Header header;
    if (const Status status = parse_header(payload, header); status != Status::ok) return status;
    return for_each_block(header, payload, [&](const TileBlock& block) {
        const std::size_t size = header.frame_size();
        return decode_block(header, block, {destination + block.first_frame * size, block.frame_count * size});
    });
}

}  // namespace cubewarp::vertices
