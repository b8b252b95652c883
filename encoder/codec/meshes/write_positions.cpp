#include "encoder/codec/meshes/write_positions.hpp"

#include <cmath>

#include "decoder/codec/meshes/positions.hpp"
#include "encoder/support/equal_items.hpp"

namespace cubewarp::meshes {
namespace {

// A plane is tried on this many points, and is used if this share of them have an image.
constexpr std::uint32_t sampled_points = 256;
constexpr double least_mirrored_share = 0.1;

// Naming an image also lets the next points find theirs for next to nothing, which is worth about this many bits.
constexpr float naming_gain = 6;

// What the three sizes of a difference take, beyond its plain bits.
constexpr float size_bits = 3;

// The right image is nearly always among the first few neighbours that have no partner yet.
constexpr std::uint8_t ranks_tried = 4;

class PointFinder {
  public:
    explicit PointFinder(std::span<const Numbers> positions) : positions_(positions), firsts_(positions.size()) {
        for (auto point = static_cast<std::uint32_t>(positions.size()); point-- > 0;)
            slot_for(positions[point]) = point;
    }

    // The first point at the image of this one, or nothing. A plane between the grid's own leaves it a step off.
    std::uint32_t image_of(std::uint32_t point, std::uint32_t axis, std::uint32_t mirror_sum) {
        Numbers image = positions_[point];
        for (const std::uint32_t sum : {mirror_sum, mirror_sum - 1, mirror_sum + 1}) {
            image[axis] = sum - positions_[point][axis];
            if (const std::uint32_t found = slot_for(image); found != IndexSet::absent) return found;
        }
        return nothing;
    }

  private:
    std::uint32_t& slot_for(const Numbers& position) {
        return firsts_.slot_for(mix_hash(0, position),
                                [&](std::uint32_t point) { return positions_[point] == position; });
    }

    std::span<const Numbers> positions_;
    IndexSet firsts_;
};

// It tries the planes through the origin, and those through the middle of the part.
void find_plane(std::span<const Numbers> positions, PointFinder& finder, ArrayHeader& array) {
    const auto stride = static_cast<std::uint32_t>(positions.size() / sampled_points + 1);
    double most = least_mirrored_share * static_cast<double>(positions.size()) / stride;
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::ranges::minmax_element(
            positions, {}, [&](const Numbers& position) { return static_cast<std::int32_t>(position[axis]); });
        for (const std::uint32_t sum : {0U, (*low)[axis] + (*high)[axis]}) {
            double mirrored = 0;
            for (std::uint32_t point = 0; point < positions.size(); point += stride) {
                const std::uint32_t image = finder.image_of(point, axis, sum);
                if (image != nothing && positions[image] != positions[point]) ++mirrored;
            }
            if (mirrored <= most) continue;
            most = mirrored;
            array.traits |= is_mirrored;
            array.axis = axis;
            array.mirror_sum = sum;
        }
    }
}

float rough_bits(std::uint32_t difference) {
    return rough_log2(std::min(magnitude_of(difference), 1U << 30) * 2 + 1);
}

}  // namespace

void write_positions(SymbolWriter& writer, Workspace& workspace, ArrayHeader& array) {
    const Surface& surface = workspace.surface;
    const std::span<const Numbers> positions(workspace.positions, surface.point_count);
    PointFinder finder(positions);
    if (surface.has_triangles && surface.corner_count > 0 && array.storage == Storage::lengths)
        find_plane(positions, finder, array);

    PositionWalk walk(workspace, array);
    require(walk.code(writer, 0, {}));
    for (std::uint32_t point = 1; point < surface.point_count; ++point) {
        const Neighbours& around = surface.points[point].around;
        const Numbers& position = positions[point];
        const SymbolModel& model = walk.guess_model(point);
        PositionChoice best;
        float least = HUGE_VALF;
        const auto consider = [&](PositionChoice choice, const Numbers& guess, float bits) {
            choice.is_exact = guess == position;
            bits += choice.is_exact ? writer.bits_for(model, choice.guess + guess_count)
                                    : writer.bits_for(model, choice.guess) + size_bits;
            if (bits >= least) return;
            least = bits;
            best = choice;
        };

        const Slope slope(positions.data(), around);
        const auto [u, v, w] = slope.axes;
        const std::uint8_t guesses = has_gate(around) ? sum_guesses : 1;
        for (std::uint8_t i = 0; i < guesses; ++i) {
            const Numbers guess = sum_of_neighbours(positions.data(), around, i);
            const std::uint32_t first = position[u] - guess[u];
            const std::uint32_t second = position[v] - guess[v];
            consider({i}, guess,
                     rough_bits(first) + rough_bits(second) +
                         rough_bits(position[w] - guess[w] - slope.rise({first, second})));
        }

        const auto consider_image = [&](const PositionChoice& choice, float bits) {
            const std::uint32_t corner = walk.image_corner(point, choice);
            if (corner == nothing) return;
            const Numbers image = walk.mirrored(surface.corner_points[corner]);
            // Their model expects little, and so makes anything more dear.
            for (std::size_t k = 0; k < 3; ++k) bits += 2 * rough_bits(position[k] - image[k]);
            consider(choice, image, bits);
        };
        if (array.has(is_mirrored)) {
            consider_image({mirrors_across}, 0);
            for (std::uint8_t rank = 0; rank < ranks_tried; ++rank) consider_image({mirrors_beside, rank}, 1);
            const std::uint32_t image = finder.image_of(point, array.axis, array.mirror_sum);
            consider_image({mirrors_named, 0, image}, rough_bits(point - image) + 2 - naming_gain);
        }
        require(walk.code(writer, point, best));
    }
}

}  // namespace cubewarp::meshes
