#include "encoder/budget/key_prices.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace cubewarp {
namespace {

// A probe whose squared error is likely to stay under this share of the limit's costs under a thousandth of one at the
// limit.
constexpr float cheap_square = 0.4F;

using Triple = std::array<float, 3>;

Triple triple_at(const Series& series, std::size_t time) {
    const auto& [x, y, z] = series[time / series_group];
    return {x[time % series_group], y[time % series_group], z[time % series_group]};
}

float square_of(const Triple& v) {
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

ErrorMap error_map_of(const Affine& transform, double factor) {
    ErrorMap map;
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t k = 0; k < 3; ++k) map[row][k] = static_cast<float>(transform.rows[row][k] * factor);
    }
    return map;
}

}  // namespace

KeyPrices::KeyPrices(const PoseModel& model, const PoseModel::Driver& driver, const Series& error,
                     std::span<const float> key_times, double bound, double limit)
    : effect_(driver.channel.path == Path::rotation ? Effect::turn : Effect::shift),
      first_moment_(key_times.size() + 1) {
    assert(driver.channel.path == Path::rotation || driver.channel.path == Path::translation);
    const auto per_limit = static_cast<float>(1 / limit);
    const bool turns = effect_ == Effect::turn;
    for (std::size_t time = 0; time < model.times().size(); ++time) {
        const auto found = std::ranges::lower_bound(key_times, model.times()[time]);
        if (found == key_times.end() || *found != model.times()[time]) continue;
        const auto key = static_cast<std::size_t>(found - key_times.begin());
        const ErrorMap to_world = error_map_of(driver.to_world[time], 1 / limit);
        const float own_square = square_of(to_world[0]) * static_cast<float>(bound * bound);
        const Triple origin = triple_at(driver.origin, time);
        const Triple w = triple_at(error, time);

        const std::size_t first = probes_.size();
        for (const Probe& probe : model.probes_of(driver)) {
            const Triple p = triple_at(probe.position, time);
            const Triple r{p[0] - origin[0], p[1] - origin[1], p[2] - origin[2]};
            const Triple own =
                turns ? Triple{w[1] * r[2] - w[2] * r[1], w[2] * r[0] - w[0] * r[2], w[0] * r[1] - w[1] * r[0]} : w;
            const Triple e = triple_at(probe.error, time);
            const Triple others{(e[0] - own[0]) * per_limit, (e[1] - own[1]) * per_limit, (e[2] - own[2]) * per_limit};
            if (square_of(others) + own_square * (turns ? square_of(r) : 1) > cheap_square)
                probes_.push_back({r, others});
        }
        moments_.push_back({key, to_world, first, probes_.size()});
        ++first_moment_[key + 1];
    }
    std::sort(moments_.begin(), moments_.end(), [](const Moment& a, const Moment& b) {
        return std::pair(a.key, a.first_probe) < std::pair(b.key, b.first_probe);
    });
    std::partial_sum(first_moment_.begin(), first_moment_.end(), first_moment_.begin());
}

Prices KeyPrices::price(std::size_t key, const KeyErrors& errors, PenaltyRates rates) const {
    Prices prices{};
    for (std::size_t i = first_moment_[key]; i < first_moment_[key + 1]; ++i) {
        const Moment& moment = moments_[i];
        add_prices(std::span(probes_).subspan(moment.first_probe, moment.end_probe - moment.first_probe), effect_,
                   mapped(moment.to_world, errors), rates, prices);
    }
    return prices;
}

}  // namespace cubewarp
