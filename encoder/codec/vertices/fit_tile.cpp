// Rounding leaves most samples far inside their limits and a few outside. So the fitter takes a step that is a little
// too coarse, repairs those few by rounding some coefficients the other way, and then spends the room that the others
// have left on turning small coefficients into zeros.
#include "encoder/codec/vertices/fit_tile.hpp"

#include <cassert>
#include <cmath>
#include <memory>

#include "decoder/codec/step.hpp"
#include "decoder/codec/stream/span.hpp"
#include "encoder/codec/stream/write_residuals.hpp"
#include "encoder/codec/vertices/basis.hpp"

namespace cubewarp::wavelet {
namespace {

using vertices::tile_side;
using Line = std::array<float, tile_side>;

// A sample's load is the square of its error over its limit.
constexpr float safe_load = 0.985F;  // The floats here do not see the decoder's rounding.
constexpr float heavy_load = 0.8F;   // A repair counts loads from here up, so it avoids pushing others to their limit.
constexpr int most_repairs = 40;     // For one step. A tile that needs more takes a finer one.

constexpr float rounding = 0.47F;  // Under a half, which widens the interval that becomes zero.
constexpr float largest_coefficient = (1 << 19) - 2 * most_repairs;  // Times the largest weights, it fits 32 bits.

// The search starts at the step whose rounding leaves about this load. A coarser one is smaller, but takes more
// repairs.
constexpr float thorough_repairable_load = 3.2F;
constexpr float quick_repairable_load = 2.0F;
// Repairing is not worth its time once a load is this many times that.
constexpr float hopeless_factor = 1.3F;

// With its two weights, one unit of a coefficient is about this many steps.
constexpr double steps_per_unit = 3100;

// A repair tries only coefficients that move the sample by this share of its limit,
constexpr float least_repair_effect = 0.1F;
// and that rounding has moved by this share of a unit the other way. The rest would help too little or harm too much.
constexpr float least_rounding_undone = 0.15F;

// Only a coefficient of up to this many units is moved towards zero. A unit off a larger one saves little.
constexpr float largest_thinned_level = 2;

// More than the relative error of the few float operations that make a load.
constexpr float load_rounding_margin = 1.00001F;

// One axis of one coefficient, moved by a unit.
struct Nudge {
    std::size_t t = 0, v = 0, axis = 0;
    float by = 0;
};

class TileFitter {
  public:
    TileFitter(const Tile& tile, Effort effort)
        : tile_(tile),
          extent_(tile.extent),
          in_time_(Basis::of(extent_.frames)),
          across_(Basis::of(extent_.trajectories)),
          repairable_load_(effort == Effort::thorough ? thorough_repairable_load : quick_repairable_load) {
        analyse(tile, ideal_);
        for (std::size_t t = 0; t < extent_.frames; ++t) {
            for (std::size_t v = 0; v < extent_.trajectories; ++v)
                least_limit_ = std::min(least_limit_, tile.limits[t][v]);
        }
        for (std::size_t t = 0; t < extent_.frames; ++t) {
            for (std::size_t v = 0; v < extent_.trajectories; ++v) {
                tightness_[t][v] = (least_limit_ / tile.limits[t][v]) * (least_limit_ / tile.limits[t][v]);
            }
        }
    }

    std::optional<FittedTile> fit() {
        // Useful units run from a quarter of the limit to 64 times it. Bisect those eight octaves, to a quarter of one.
        const int finest = step_code_below(least_limit_ / steps_per_unit / 4);
        int step_code = finest;
        for (int leap = 4 * step_codes_per_octave; leap >= 4; leap /= 2) {
            // Too fine a step for the tile's range is no sign that a coarser one fails.
            if (!quantise(step_code + leap) || evaluate() <= repairable_load_) step_code += leap;
        }
        // Then go finer until the repairs succeed, in longer strides the more attempts have failed.
        for (int attempt = 0; step_code >= finest && quantise(step_code); step_code -= 2 + attempt++ / 4) {
            evaluate();
            if (!repair()) continue;
            const vertices::Rows<float> repaired = levels_;
            // One zero can make room for another.
            thin_out();
            thin_out();
            if (evaluate() < 1) return result();
            levels_ = repaired;
            if (evaluate() < 1) return result();
        }
        return std::nullopt;
    }

  private:
    // Rounds every coefficient with this step. Returns false if one is too large for the format.
    bool quantise(int step_code) {
        if (!is_step_code(step_code)) return false;
        step_code_ = step_code;
        const float scale = 1 / step_of(step_code);
        int too_large = 0;
        for (std::size_t v = 0; v < tile_side; ++v) {
            for (std::size_t i = 0; i < 3 * tile_side; ++i) {
                const float size = std::abs(ideal_[v][i]) * scale + rounding;
                too_large |= size < largest_coefficient ? 0 : 1;
                const auto whole = static_cast<std::int32_t>(size < largest_coefficient ? size : 0);
                levels_[v][i] = std::copysign(static_cast<float>(whole), ideal_[v][i]);
            }
        }
        return too_large == 0;
    }

    // Decodes the levels exactly, and returns the largest load. It errs high, by more than its own rounding.
    float evaluate() {
        std::array<std::int32_t, tile_side> weights{};
        for (std::size_t t = 0; t < extent_.frames; ++t) weights[t] = vertices::weight_of(t, extent_.frames);
        for (std::size_t v = 0; v < tile_side; ++v) {
            const std::int32_t weight = v < extent_.trajectories ? vertices::weight_of(v, extent_.trajectories) : 0;
            for (std::size_t axis = 0; axis < 3 * tile_side; axis += tile_side) {
                for (std::size_t t = 0; t < tile_side; ++t) {
                    weighted_[v][axis + t] = static_cast<std::int32_t>(levels_[v][axis + t]) * weights[t] * weight;
                }
            }
        }
        synthesise(extent_, weighted_, decoded_);
        const float step = step_of(step_code_);
        const float scale = 1 / least_limit_;
        for (std::size_t t = 0; t < extent_.frames; ++t) {
            for (std::size_t i = 0; i < 3 * tile_side; ++i) {
                errors_[t][i] = (length_of(decoded_[t][i], step) - tile_.samples[t][i]) * scale;
            }
            update_loads(t);
        }
        return largest_load() * load_rounding_margin;
    }

    // Brings a frame's loads up to date with its errors.
    void update_loads(std::size_t t) {
        const auto& e = errors_[t];
        for (std::size_t v = 0; v < tile_side; ++v) {
            const float y = e[tile_side + v];
            const float z = e[2 * tile_side + v];
            loads_[t][v] = tightness_[t][v] * (e[v] * e[v] + y * y + z * z);
        }
    }

    float largest_load() const {
        Line largest{};
        for (std::size_t t = 0; t < extent_.frames; ++t) {
            for (std::size_t v = 0; v < tile_side; ++v) largest[v] = std::max(largest[v], loads_[t][v]);
        }
        return std::ranges::max(largest);
    }

    // What the nudge adds to frame t's errors, before the basis across the trajectories.
    float swing(const Nudge& nudge, std::size_t t) const {
        return nudge.by * step_of(step_code_) / least_limit_ * in_time_.synthesis[nudge.t][t];
    }

    float load_after(const Nudge& nudge, float swing, std::size_t t, std::size_t v) const {
        const float change = swing * across_.synthesis[nudge.v][v];
        return loads_[t][v] + tightness_[t][v] * change * (2 * errors_[t][nudge.axis * tile_side + v] + change);
    }

    void apply(const Nudge& nudge) {
        levels_[nudge.v][nudge.axis * tile_side + nudge.t] += nudge.by;
        const Line shape = across_.synthesis[nudge.v];
        for (std::size_t t = in_time_.first[nudge.t]; t < in_time_.end[nudge.t]; ++t) {
            const float amount = swing(nudge, t);
            for (std::size_t v = 0; v < tile_side; ++v) errors_[t][nudge.axis * tile_side + v] += amount * shape[v];
            update_loads(t);
        }
    }

    // By how much the nudge lowers the sum of the squares of what is above a heavy load.
    float relief(const Nudge& nudge) const {
        Line sums{};
        for (std::size_t t = in_time_.first[nudge.t]; t < in_time_.end[nudge.t]; ++t) {
            const float amount = swing(nudge, t);
            for (std::size_t v = 0; v < tile_side; ++v) {
                const float before = loads_[t][v] - heavy_load;
                const float after = load_after(nudge, amount, t, v) - heavy_load;
                // x * (x + |x|) is twice the square of a positive x and otherwise zero, with no branch.
                sums[v] += before * (before + std::abs(before)) - after * (after + std::abs(after));
            }
        }
        float sum = 0;
        for (const float part : sums) sum += part;
        return sum;
    }

    bool is_harmless(const Nudge& nudge) const {
        for (std::size_t t = in_time_.first[nudge.t]; t < in_time_.end[nudge.t]; ++t) {
            const float amount = swing(nudge, t);
            int over = 0;
            for (std::size_t v = 0; v < tile_side; ++v) over |= load_after(nudge, amount, t, v) > safe_load ? 1 : 0;
            if (over != 0) return false;
        }
        return true;
    }

    // The best way to move one sample back, among coefficients that were rounded well away from it.
    std::optional<Nudge> best_repair(std::size_t frame, std::size_t trajectory) const {
        const float step = step_of(step_code_);
        const float least_effect = least_repair_effect * tile_.limits[frame][trajectory] / step;
        std::optional<Nudge> best;
        float most = 0;
        for (std::size_t t = 0; t < extent_.frames; ++t) {
            if (in_time_.synthesis[t][frame] == 0) continue;
            for (std::size_t v = 0; v < extent_.trajectories; ++v) {
                const float effect = in_time_.synthesis[t][frame] * across_.synthesis[v][trajectory];
                for (std::size_t axis = 0; axis < 3 && std::abs(effect) >= least_effect; ++axis) {
                    const Nudge nudge{t, v, axis,
                                      errors_[frame][axis * tile_side + trajectory] * effect > 0 ? -1.0F : 1.0F};
                    const std::size_t i = axis * tile_side + t;
                    if ((ideal_[v][i] / step - levels_[v][i]) * nudge.by < least_rounding_undone) continue;
                    const float gain = relief(nudge);
                    if (gain > most) {
                        most = gain;
                        best = nudge;
                    }
                }
            }
        }
        return best;
    }

    // Nudges the worst sample back, again and again. Returns whether all are then within their limits.
    bool repair() {
        for (int repairs = 0;; ++repairs) {
            const float load = largest_load();
            if (load <= safe_load) return true;
            if (!(load < hopeless_factor * repairable_load_) || repairs == most_repairs) return false;
            std::size_t worst = 0;
            while (loads_[worst / tile_side][worst % tile_side] != load) ++worst;
            const std::optional<Nudge> nudge = best_repair(worst / tile_side, worst % tile_side);
            if (!nudge) return false;
            apply(*nudge);
        }
    }

    // From the last coefficient back, since a zero saves most at a tile's end.
    void thin_out() {
        std::vector<Nudge> nudges;
        for_each_coefficient(extent_, [&](std::size_t t, std::size_t v) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const float level = levels_[v][axis * tile_side + t];
                if (level != 0 && std::abs(level) <= largest_thinned_level)
                    nudges.push_back({t, v, axis, level > 0 ? -1.0F : 1.0F});
            }
            return true;
        });
        for (; !nudges.empty(); nudges.pop_back()) {
            if (is_harmless(nudges.back())) apply(nudges.back());
        }
    }

    // The residual code expects the busiest axis first.
    FittedTile result() const {
        FittedTile fitted{step_code_, 0, {}};
        std::array<float, 3> bits{};
        std::size_t count = 0;
        for_each_coefficient(extent_, [&](std::size_t t, std::size_t v) {
            stream::IntTriple& triple = fitted.triples.emplace_back();
            for (std::size_t axis = 0; axis < 3; ++axis) {
                triple[axis] = static_cast<std::int32_t>(levels_[v][axis * tile_side + t]);
                bits[axis] += stream::rough_bits(triple[axis]);
                if (triple[axis] != 0) count = fitted.triples.size();
            }
            return true;
        });
        fitted.triples.resize(count);
        fitted.triples.shrink_to_fit();

        const auto busier = [&](std::size_t a, std::size_t b) { return bits[a] > bits[b]; };
        while (!std::ranges::is_sorted(stream::Shear::orders[fitted.axes], busier)) ++fitted.axes;
        const auto& order = stream::Shear::orders[fitted.axes];
        for (stream::IntTriple& triple : fitted.triples)
            triple = {{triple[order[0]], triple[order[1]], triple[order[2]]}};
        return fitted;
    }

    vertices::Rows<float> ideal_{}, levels_{};  // Coefficients: as lengths, and in whole units.
    vertices::Rows<float> errors_{};            // Of the samples, over `least_limit_`.
    vertices::Rows<std::int32_t> weighted_{}, decoded_{};
    // The square of `least_limit_` over each sample's own limit, which turns a squared error into a load.
    Plane tightness_{};
    Plane loads_{};
    const Tile& tile_;
    vertices::TileExtent extent_;
    const Basis &in_time_, &across_;
    float repairable_load_;
    float least_limit_ = std::numeric_limits<float>::max();
    int step_code_ = unit_step_code;
};

}  // namespace

std::optional<FittedTile> fit_tile(const Tile& tile, Effort effort) {
    assert(tile.extent.frames >= 1 && tile.extent.trajectories >= 1);
    return std::make_unique<TileFitter>(tile, effort)->fit();
}

}  // namespace cubewarp::wavelet
