#include "encoder/codec/meshes/write_frames.hpp"

#include <cmath>
#include <numbers>
#include <optional>

#include "decoder/codec/meshes/face_sums.hpp"
#include "decoder/codec/meshes/frames.hpp"
#include "decoder/codec/meshes/turns.hpp"
#include "encoder/codec/meshes/trial.hpp"
#include "encoder/codec/meshes/write_numbers.hpp"
#include "encoder/support/equal_items.hpp"

namespace cubewarp::meshes {
namespace {

// A direction's gain is how many times it magnifies a float's rounding: faces may nearly cancel, or a swing start
// beside the pole. The specification allows 32, and this leaves room for the rounding of the gain itself.
constexpr float most_gain = 20;

// Nor does it allow building on a sum of more corners, or a shorter one. Rounding adds up, and squares underflow.
constexpr std::uint32_t most_summed_corners = 256;
constexpr float least_sum = 0x1p-39F;

// Directions that differ by less than this share of the bound are those of one flat face.
constexpr float flat_share = 0.03F;

// A tangent on the cube keeps to this share of its roll's bound, since its normal may have been snapped as well.
constexpr double cube_roll_share = 0.8;

// Beyond 60 degrees a turn takes more bits than a direction does.
constexpr float least_turn_cosine = 0.5F;

std::uint32_t rounded(double value) {
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(std::floor(value + 0.5)));
}

// A point on a cube whose cells are within `bound` of their middles. The axes are among those, and so stay exact.
Numbers on_cube(const Direction& v, double bound, std::uint32_t fourth) {
    const double steps = std::ceil(std::numbers::sqrt2 / 2 / bound);
    const double scale = steps / std::max({std::abs(v[0]), std::abs(v[1]), std::abs(v[2])});
    return {rounded(v[0] * scale), rounded(v[1] * scale), rounded(v[2] * scale), fourth};
}

float gap_squared(const Direction& a, const Direction& b) {
    const Direction gap = blend(a, 1, b, -1);
    return dot(gap, gap);
}

class FrameWriter {
  public:
    FrameWriter(Workspace& workspace, const FrameTask& task, ArrayHeader& array)
        : workspace_(workspace),
          surface_(workspace.surface),
          task_(task),
          values_(task.values),
          array_(array),
          is_tangent_(array.storage == Storage::tangent),
          bound_(task.source.bound - direction_tolerance),
          ranks_(values_.size()),
          is_pinned_(values_.size()),
          bulks_(values_.size()),
          corner_counts_(values_.size()) {
        // A normal that leans towards its tangent tilts that too, and the roll gets what is left.
        const double roll_bound = std::sqrt(std::max(0.0, bound_ * bound_ - task.normal_bound * task.normal_bound));
        cube_bound_ = is_tangent_ ? cube_roll_share * roll_bound : task.source.shared_bound - direction_tolerance;
        assert(cube_bound_ > 0);
        // A little under the steps whose cells just reach the bound, for the rounding of floats.
        step_ = static_cast<float>(0.995 * (is_tangent_ ? 2 * roll_bound : std::numbers::sqrt3 * bound_));
        const double chord = 2 * std::sin(bound_ / 2);
        most_gap_squared_ = static_cast<float>(chord * chord);
        find_owners();
        for (std::uint32_t corner = 0; corner < surface_.corner_count; ++corner)
            ++corner_counts_[workspace_.owners[surface_.corner_vertices[corner]]];
    }

    void write(SymbolWriter& writer) {
        ArrayHeader by_faces = array_;
        by_faces.method = Method::faces;
        by_faces.step = step_;
        const bool has_faces =
            surface_.has_triangles && surface_.corner_count > 0 && (!is_tangent_ || task_.has_guide_uvs);
        const std::uint32_t sampled = std::min(surface_.vertex_count, most_tried_elements);

        put_on_cube(surface_.vertex_count);
        const double cube_bits = choose_number_method(workspace_, task_.source.role, false, array_);
        if (has_faces) {
            if (!is_tangent_) by_faces.weighting = best_weighting();
            choose_codes(by_faces);
            if (bits_of_trial(workspace_, [&](SymbolPricer& pricer) { code(pricer, by_faces, sampled); }) < cube_bits) {
                array_ = by_faces;
                code(writer, array_, surface_.vertex_count);
                return;
            }
            put_on_cube(surface_.vertex_count);
        }
        write_numbers(writer, workspace_, array_);
        if (!is_tangent_) std::ranges::fill(task_.normal_gains, 1.0F);
        for (std::uint32_t vertex = 0; vertex < surface_.vertex_count && !is_tangent_; ++vertex)
            workspace_.normals[vertex] = direction_of(workspace_.numbers[vertex]);
    }

  private:
    Direction wanted(std::uint32_t vertex) const { return direction_in(values_[vertex]); }

    void find_owners() {
        std::vector<std::uint32_t> owners;
        for (std::uint32_t vertex = 0; vertex < values_.size(); ++vertex) {
            std::uint32_t& owner = workspace_.owners[vertex] = vertex;
            ranks_[vertex] = twin_rank(surface_, vertex, [&](std::uint32_t twin) {
                const bool is_same = values_[twin] == values_[vertex] &&
                                     (!is_tangent_ || workspace_.normals[twin] == workspace_.normals[vertex]);
                if (is_same) owner = workspace_.owners[twin];
                return is_same;
            });
            if (owner == vertex && !is_tangent_) owners.push_back(vertex);
        }

        // Equal normals at one position that are not twins must still decode alike, so neither may follow its faces.
        const auto position = [&](std::uint32_t i) -> const Numbers& {
            return workspace_.positions[surface_.vertices[owners[i]].point];
        };
        const std::vector<std::uint32_t> firsts = first_equals(
            owners.size(), [&](std::uint32_t i) { return mix_hash(mix_hash(0, position(i)), values_[owners[i]]); },
            [&](std::uint32_t a, std::uint32_t b) {
                return position(a) == position(b) && values_[owners[a]] == values_[owners[b]];
            });
        for (std::size_t i = 0; i < owners.size(); ++i) {
            if (firsts[i] != i || values_[owners[i]][3] == is_shared)
                is_pinned_[owners[i]] = is_pinned_[owners[firsts[i]]] = true;
        }
    }

    void put_on_cube(std::uint32_t count) {
        for (std::uint32_t vertex = 0; vertex < count; ++vertex)
            workspace_.numbers[vertex] = on_cube(wanted(vertex), cube_bound_, is_tangent_ ? values_[vertex][3] : 0);
    }

    Weighting best_weighting() {
        Weighting best = Weighting::angle;
        double least = HUGE_VAL;
        for (const Weighting weighting :
             {Weighting::angle, Weighting::area, Weighting::equal, Weighting::angle_and_area}) {
            sum_face_normals(workspace_, weighting);
            double bits = 0;
            for (std::uint32_t vertex = 0; vertex < values_.size(); ++vertex) {
                if (ranks_[vertex] > 0) continue;
                // The log of the area that the miss spans, in cells.
                const float cells =
                    gap_squared(unit(workspace_.sums[vertex].direction), wanted(vertex)) / most_gap_squared_;
                bits += rough_log2(static_cast<std::uint32_t>(std::min(1e9F, 16 * (1 + cells))));
            }
            if (bits >= least) continue;
            least = bits;
            best = weighting;
        }
        return best;
    }

    // It builds each vertex as a decoder would, since later ones may copy it.
    void choose_codes(const ArrayHeader& array) {
        if (is_tangent_) {
            sum_face_tangents(workspace_, Tally::bulk);
        } else {
            sum_face_normals(workspace_, array.weighting);
        }
        for (std::size_t vertex = 0; vertex < values_.size(); ++vertex) bulks_[vertex] = workspace_.sums[vertex].tally;
        if (is_tangent_) sum_face_tangents(workspace_, Tally::handedness);
        for (std::uint32_t vertex = 0; vertex < values_.size(); ++vertex) {
            const std::uint32_t owner = workspace_.owners[vertex];
            Numbers& own = workspace_.numbers[vertex];
            if (owner != vertex && is_tangent_) {
                workspace_.sums[vertex] = workspace_.sums[owner];
            } else if (owner != vertex) {
                workspace_.normals[vertex] = workspace_.normals[owner];
                task_.normal_gains[vertex] = task_.normal_gains[owner];
            } else if (is_tangent_) {
                own = tangent_code(array, vertex);
                require(build_tangent(workspace_, array, vertex, own, workspace_.sums[vertex]));
            } else {
                own = normal_code(array, vertex);
                require(build_normal(workspace_, array, vertex, own, workspace_.normals[vertex]));
                task_.normal_gains[vertex] = normal_gain(array, vertex, own);
            }
        }
    }

    // `sum` is that of the vertex's faces, or the part of it that is used.
    float sum_gain(std::uint32_t vertex, const Direction& sum) const {
        const float length = std::sqrt(dot(sum, sum));
        return length >= least_sum && corner_counts_[vertex] <= most_summed_corners ? bulks_[vertex] / length
                                                                                    : HUGE_VALF;
    }

    // The vertex must be able to have the code.
    float normal_gain(const ArrayHeader& array, std::uint32_t vertex, const Numbers& code) const {
        if (code[3] == outright) return 1;
        if (code[3] == like_next) return task_.normal_gains[surface_.vertices[vertex].next];
        if (code[3] == like_previous) return task_.normal_gains[surface_.vertices[vertex].previous];
        if (code[3] == like_mirror_image) {
            const std::uint32_t image = workspace_.guesses[surface_.vertices[vertex].point].image_corner;
            return task_.normal_gains[surface_.corner_vertices[image]];
        }
        const Direction& sum = workspace_.sums[vertex].direction;
        if (code[3] == as_predicted) return sum_gain(vertex, sum);
        const auto along = static_cast<float>(static_cast<std::int32_t>(code[0]));
        const auto rows = static_cast<float>(static_cast<std::int32_t>(code[1]));
        const float swing = std::sqrt(along * along + along * rows + rows * rows) * array.step;
        const Direction to_pole = cross(swing_pole, unit(sum));
        const float sine = std::sqrt(dot(to_pole, to_pole));
        return sine > 0 ? sum_gain(vertex, sum) * (1 + swing / sine) : HUGE_VALF;
    }

    // The kind that copies a vertex of the first face with the same source value, if there is one.
    std::optional<std::uint32_t> flat_kind(std::uint32_t vertex) const {
        const Vertex& own = surface_.vertices[vertex];
        const auto is_same = [&](std::uint32_t other) {
            return other != vertex &&
                   gap_squared(wanted(other), wanted(vertex)) <= flat_share * flat_share * most_gap_squared_;
        };
        if (is_same(own.previous)) return like_previous;
        if (is_same(own.next)) return like_next;
        return std::nullopt;
    }

    Numbers normal_code(const ArrayHeader& array, std::uint32_t vertex) const {
        const Direction goal = wanted(vertex);
        const Numbers on_its_own = on_cube(goal, cube_bound_, outright);
        const auto serves = [&](const Numbers& code) {
            Direction normal;
            if (!build_normal(workspace_, array, vertex, code, normal)) return false;
            return is_pinned_[vertex] ? normal == direction_of(on_its_own)
                                      : gap_squared(normal, goal) <= most_gap_squared_;
        };
        if (const auto kind = flat_kind(vertex); kind && serves({0, 0, 0, *kind})) return {0, 0, 0, *kind};
        if (is_pinned_[vertex]) return on_its_own;

        const Direction& sum = workspace_.sums[vertex].direction;
        const Direction predicted = unit(sum);
        const bool has_footing = sum_gain(vertex, sum) <= most_gain;
        if (has_footing && serves({0, 0, 0, as_predicted})) return {0, 0, 0, as_predicted};
        if (task_.is_part_mirrored && serves({0, 0, 0, like_mirror_image})) return {0, 0, 0, like_mirror_image};

        const float cosine = dot(predicted, goal);
        if (!has_footing || cosine < least_turn_cosine) return on_its_own;
        const SwingAxes axes(predicted);
        const double rows = dot(goal, axes.second) / cosine / array.step / SwingAxes::row_height;
        const double along = dot(goal, axes.first) / cosine / array.step - rows / 2;
        Numbers best = on_its_own;
        float least = HUGE_VALF;
        for (const double i : {std::floor(along), std::floor(along) + 1}) {
            for (const double j : {std::floor(rows), std::floor(rows) + 1}) {
                const float gap = gap_squared(
                    swung(predicted, static_cast<std::int32_t>(i), static_cast<std::int32_t>(j), array.step), goal);
                if (gap > most_gap_squared_ || gap >= least) continue;
                least = gap;
                best = {rounded(i), rounded(j), 0, turned};
            }
        }
        if (normal_gain(array, vertex, best) > most_gain) return on_its_own;
        for (std::uint32_t k = 0; k < near_swings.size() && best[3] == turned; ++k) {
            if (best[0] == rounded(near_swings[k][0]) && best[1] == rounded(near_swings[k][1]))
                best[3] = first_near_swing + k;
        }
        return best;
    }

    Numbers tangent_code(const ArrayHeader& array, std::uint32_t vertex) const {
        const Direction goal = wanted(vertex);
        const Direction& normal = workspace_.normals[vertex];
        // It also gives the code the right hand.
        const auto serves = [&](Numbers& code) {
            FaceSum tangent;
            if (!build_tangent(workspace_, array, vertex, code, tangent)) return false;
            if ((tangent.tally < 0) != (values_[vertex][3] != 0)) code[3] += other_hand;
            return gap_squared(tangent.direction, goal) <= most_gap_squared_;
        };
        const Direction flat = without_part_along(workspace_.sums[vertex].direction, normal);
        const bool has_footing = sum_gain(vertex, flat) * task_.normal_gains[vertex] <= most_gain;
        if (Numbers code{0, 0, 0, as_predicted}; has_footing && serves(code)) return code;
        if (const auto kind = flat_kind(vertex)) {
            if (Numbers code{0, 0, 0, *kind}; serves(code)) return code;
        }
        if (has_footing) {
            const Direction predicted = unit(flat);
            const Direction target = unit(without_part_along(goal, normal));
            const float cosine = dot(predicted, target);
            const float sine = dot(cross(normal, predicted), target) * (cosine < 0 ? -1.0F : 1.0F);
            const std::uint32_t steps = rounded(2 * sine / (1 + std::abs(cosine)) / array.step);
            Numbers code{steps, 0, 0, cosine < 0 ? std::uint32_t{reversed} : std::uint32_t{turned}};
            if (cosine >= 0 && magnitude_of(steps) == 1) code[3] = steps == 1 ? rolled_up : rolled_down;
            if (serves(code)) return code;
        }
        Numbers code = on_cube(goal, cube_bound_, outright);
        serves(code);
        return code;
    }

    template <class Coder>
    void code(Coder& coder, const ArrayHeader& array, std::uint32_t count) {
        FrameWalk walk(workspace_, array);
        for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
            const auto kind = static_cast<std::uint8_t>(workspace_.numbers[vertex][3]);
            require(walk.code(coder, vertex, ranks_[vertex], kind));
        }
    }

    Workspace& workspace_;
    const Surface& surface_;
    const FrameTask& task_;
    std::span<const Numbers> values_;
    ArrayHeader& array_;
    bool is_tangent_;
    double bound_, cube_bound_;
    float step_, most_gap_squared_;
    std::vector<std::uint8_t> ranks_;  // Of the twin whose value each vertex takes.
    std::vector<bool> is_pinned_;      // Whether its normal must be the one that its source value has everywhere.
    std::vector<float> bulks_;
    std::vector<std::uint32_t> corner_counts_;  // By owner.
};

}  // namespace

void write_frames(SymbolWriter& writer, Workspace& workspace, const FrameTask& task, ArrayHeader& array) {
    FrameWriter(workspace, task, array).write(writer);
}

}  // namespace cubewarp::meshes
