// Orders the trajectories, cuts them and the frames into tiles, fits the tiles on all threads, and writes them as
// decoder/codec/vertices/vertices.cpp reads them.
//
// The wavelet spreads each coefficient's error over its block, so two frames decode alike only if they are blocks of
// their own with the same bits. A frame that has a twin is coded in that way. One vertex that rests while others move
// cannot be kept still: every coefficient that reaches it reaches its neighbours too.
#include "encoder/codec/vertices/write_vertices.hpp"

#include <algorithm>
#include <atomic>
#include <cassert>
#include <memory>

#include "decoder/codec/stream/span.hpp"
#include "decoder/codec/vertices/vertices.hpp"
#include "encoder/codec/byte_writer.hpp"
#include "encoder/codec/stills.hpp"
#include "encoder/codec/stream/write_residuals.hpp"
#include "encoder/codec/vertices/fit_tile.hpp"
#include "encoder/codec/vertices/trajectories.hpp"
#include "encoder/codec/write_payload.hpp"

namespace cubewarp::wavelet {
namespace {

// About a second's work for one core.
constexpr std::size_t most_thorough_samples = 1 << 20;

using JumpOrders = std::array<unsigned, 2>;

template <class Sink>
void write_trajectories(Sink& sink, std::span<const Trajectory> trajectories, const JumpOrders& orders) {
    for (const unsigned order : orders) sink.bits(order, vertices::jump_order_bits);
    std::array<std::uint32_t, 2> expected{};
    for (const Trajectory& trajectory : trajectories) {
        sink.number(static_cast<std::uint32_t>(trajectory.size() - 1), 0);
        for (const std::uint32_t vertex : trajectory) {
            const std::size_t is_twin = vertex != trajectory.front() ? 1 : 0;
            sink.signed_number(static_cast<std::int32_t>(vertex - expected[is_twin]), orders[is_twin]);
            expected[is_twin] = vertex + 1;
        }
    }
}

// The two orders do not affect each other's cost, so each is searched by itself.
JumpOrders cheapest_orders(std::span<const Trajectory> trajectories) {
    JumpOrders orders{};
    for (unsigned& order : orders) {
        std::pair<std::size_t, unsigned> best{SIZE_MAX, 0};
        for (order = 0; order < 1U << vertices::jump_order_bits; ++order) {
            stream::BitCounter counter;
            write_trajectories(counter, trajectories, orders);
            best = std::min(best, {counter.size(), order});
        }
        order = best.second;
    }
    return orders;
}

void append_counted(std::vector<std::uint8_t>& payload, std::size_t count, stream::BitWriter writer) {
    const std::vector<std::uint8_t>& bytes = writer.finish();
    write_varint(payload, static_cast<std::uint32_t>(count));
    write_varint(payload, static_cast<std::uint32_t>(bytes.size()));
    payload.insert(payload.end(), bytes.begin(), bytes.end());
}

// Frames that are coded together, once, and then written as one block or as several alike.
struct Block {
    std::size_t first = 0, frames = 0;
    std::vector<std::size_t> copies{};  // The other frames that a block of one frame stands for.
};

std::vector<Block> plan_blocks(const Motion& motion) {
    const auto frame = [&](std::size_t i) { return std::span(&motion.at(i, 0), motion.vertex_count); };
    const Twins twins = find_twins(
        motion.frame_count, [&](std::size_t a, std::size_t b) { return std::ranges::equal(frame(a), frame(b)); });
    // A loop's first frame is a block by itself, if it starts no hold.
    std::vector<std::size_t> breaks;
    if (twins.size() > 1 && twins.back() == 0 && twins[1] != 0) breaks.push_back(1);

    std::vector<Block> blocks;
    for (const Piece& piece : cut_into_pieces(twins, {shortest_run, vertices::tile_side, breaks})) {
        const bool closes_loop = twins[piece.first] < piece.first;
        if (!closes_loop) blocks.push_back({piece.first, piece.is_hold ? 1 : piece.count});
        if (!piece.is_hold) continue;
        Block& block = closes_loop ? blocks.front() : blocks.back();
        for (std::size_t i = closes_loop ? 0 : 1; i < piece.count; ++i) block.copies.push_back(piece.first + i);
    }
    return blocks;
}

std::optional<FittedTile> fit_part(const Motion& motion, std::span<const Trajectory> trajectories, const Block& block) {
    const auto tile = std::make_unique<Tile>();
    tile->extent = {block.frames, trajectories.size()};
    for (std::size_t t = 0; t < tile->extent.frames; ++t) {
        for (std::size_t v = 0; v < trajectories.size(); ++v) {
            const Float3& offset = motion.at(block.first + t, trajectories[v].front());
            for (std::size_t axis = 0; axis < 3; ++axis)
                tile->samples[t][axis * vertices::tile_side + v] = offset[axis];
            // A trajectory must suit the strictest of its vertices, in every frame that this one stands for.
            float& limit = tile->limits[t][v];
            limit = std::numeric_limits<float>::max();
            for (const std::uint32_t vertex : trajectories[v]) {
                limit = std::min(limit, motion.limit(block.first + t, vertex));
                for (const std::size_t copy : block.copies) limit = std::min(limit, motion.limit(copy, vertex));
            }
        }
    }
    return fit_tile(*tile, motion.offsets.size() <= most_thorough_samples ? Effort::thorough : Effort::quick);
}

stream::BitWriter write_tiles(std::span<const FittedTile> tiles) {
    stream::BitWriter writer;
    int step_code = unit_step_code;
    unsigned axes = 0;
    for (const FittedTile& tile : tiles) {
        writer.number(static_cast<std::uint32_t>(tile.triples.size()), vertices::tile_count_order);
        if (tile.triples.empty()) continue;
        writer.signed_number(tile.step_code - step_code, vertices::tile_step_code_order);
        writer.flag(tile.axes != axes);
        if (tile.axes != axes) writer.bits(tile.axes, stream::Shear::order_bits);
        step_code = tile.step_code;
        axes = tile.axes;
        for (std::span rest = tile.triples; !rest.empty();) {
            const auto list = rest.first(std::min(rest.size(), stream::max_triples));
            write_residuals(writer, stream::ContextRule::parent, list);
            rest = rest.subspan(list.size());
        }
    }
    return writer;
}

}  // namespace

std::optional<std::vector<std::uint8_t>> write_vertices(const Motion& motion, const Workers& workers) {
    assert(motion.vertex_count >= 1 && motion.vertex_count <= vertices::max_vertices && motion.frame_count >= 1);
    assert(motion.offsets.size() == motion.vertex_count * motion.frame_count);
    assert(motion.limits.empty() || motion.limits.size() == motion.offsets.size());
    constexpr std::size_t side = vertices::tile_side;
    const std::vector<Trajectory> trajectories = order_trajectories(motion, workers);
    const std::size_t columns = (trajectories.size() + side - 1) / side;
    const std::vector<Block> blocks = plan_blocks(motion);

    std::vector<FittedTile> tiles(blocks.size() * columns);
    std::atomic<bool> too_fine{false};
    workers.run("coding vertices", tiles.size(), [&](std::size_t i) {
        const auto rest = std::span(trajectories).subspan(i % columns * side);
        auto tile =
            too_fine ? std::nullopt : fit_part(motion, rest.first(std::min(side, rest.size())), blocks[i / columns]);
        if (tile) {
            tiles[i] = std::move(*tile);
        } else {
            too_fine = true;
        }
    });
    if (too_fine) return std::nullopt;

    std::vector<stream::BitWriter> written(blocks.size());
    workers.run("writing payloads", blocks.size(), [&](std::size_t block) {
        written[block] = write_tiles(std::span(tiles).subspan(block * columns, columns));
    });
    std::vector<std::uint8_t> payload =
        write_header({Mode::vertices, Layout::stream, Format::float32}, motion.offsets.size());
    write_varint(payload, static_cast<std::uint32_t>(motion.vertex_count));
    stream::BitWriter list;
    write_trajectories(list, trajectories, cheapest_orders(trajectories));
    append_counted(payload, trajectories.size(), std::move(list));
    std::vector<std::size_t> block_at(motion.frame_count);  // By the frame that it starts at.
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        block_at[blocks[block].first] = block;
        for (const std::size_t copy : blocks[block].copies) block_at[copy] = block;
    }
    for (std::size_t frame = 0; frame < motion.frame_count; frame += blocks[block_at[frame]].frames)
        append_counted(payload, blocks[block_at[frame]].frames, written[block_at[frame]]);
    return payload;
}

}  // namespace cubewarp::wavelet
