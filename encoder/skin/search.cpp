#include "encoder/skin/search.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "decoder/gltf/printable.hpp"

namespace cubewarp::skin {
namespace {

// In each power of ten. A closer ladder would cost a refusal more fits. Between rungs, the keys get the room to spare.
constexpr std::array<double, 10> rungs{8, 6, 5, 4, 3, 2.5, 2, 1.5, 1.2, 1};

// A fit that misses its aim by this factor has spent its joints, and finer aims only spend them sooner.
constexpr double hopeless_miss = 2;

// A refusal names a tolerance this much larger than a fit's error, so that the keys have room.
constexpr double room_for_keys = 1.05;

// For a decoder's rotations, which may differ from ours in their last digits.
constexpr double usable_share = 0.999;

// The fit squares distances in floats.
constexpr double largest_tolerance = 1e12;

// The highest rung that is not above the value. It is the very number that a user's digits give: 3 / 1000.0 for 3mm.
double rung_at(double value) {
    constexpr double last_digits = 1 + 1e-12;  // "0.3cm" and "3mm" may differ in these.
    for (int exponent = static_cast<int>(std::floor(std::log10(value))) + 1;; --exponent) {
        double power = 1;
        for (int i = 0; i < std::abs(exponent); ++i) power *= 10;
        for (const double digits : rungs) {
            const double rung = exponent < 0 ? digits / power : digits * power;
            if (rung <= value * last_digits) return rung;
        }
    }
}

}  // namespace

Search::Search(const flipbook::Flipbook& book, const Gathered& gathered, const SkinOptions& options, Progress* progress)
    : book_(book),
      gathered_(gathered),
      options_(options),
      progress_(progress),
      percent_(options.tolerance.percent && book.diagonal > 0) {}

double Search::in_world(double tolerance) const {
    return Tolerance{tolerance, percent_}.distance(book_.diagonal);
}

double Search::in_mesh(double tolerance) const {
    return usable_share * std::min(in_world(tolerance) / book_.largest_scale, largest_tolerance) - gathered_.slack;
}

double Search::from_mesh(double distance) const {
    return distance * book_.largest_scale / in_world(1);
}

double Search::finest() const {
    return from_mesh(4 * gathered_.slack);
}

template <class Visit>
void Search::descend(double tolerance, Visit visit) {
    constexpr double just_below = 0.99;
    if (!(tolerance >= finest())) return;
    for (double rung = rung_at(std::min(tolerance, from_mesh(largest_tolerance)));; rung = rung_at(just_below * rung)) {
        const double aim = std::max(rung, finest());
        if (!fits_.contains(aim)) {
            const Workers workers(options_.threads);
            fits_[aim] = fit_rig(gathered_.motion, in_mesh(aim), options_.max_joints, workers, progress_);
        }
        const Fit& fit = fits_[aim];
        if (visit(aim, fit) || rung <= finest() || !(fit.errors.worst <= hopeless_miss * in_mesh(aim))) return;
    }
}

std::optional<CodedRig> Search::find(double tolerance) {
    std::optional<CodedRig> coded;
    descend(tolerance, [&](double /*aim*/, const Fit& fit) {
        Workers(1, progress_).announce("coding joints");
        coded = code_rig(gathered_.motion, fit, in_mesh(tolerance), Workers(options_.threads));
        return coded.has_value();
    });
    return coded;
}

std::string Search::least_that_works(double failed) {
    failed = std::max(failed, finest());
    // The least tolerance that should take one of the fits below this one.
    const auto least_from = [&](double tolerance) {
        double least = HUGE_VAL;
        descend(tolerance, [&](double aim, const Fit& fit) {
            least = std::min(least, std::max(aim, room_for_keys * from_mesh(fit.errors.worst + gathered_.slack)));
            return false;
        });
        return least;
    };
    // If the search ended at once on a hopeless fit, the rungs between its aim and its error may do better than it did.
    double guess = least_from(failed);
    if (std::isfinite(guess)) guess = std::min(guess, least_from(guess));
    for (guess = std::max(guess, room_for_keys * failed); guess < from_mesh(largest_tolerance);) {
        const double step = std::pow(10, std::floor(std::log10(guess)) - 1);
        std::string digits = significant(std::ceil(guess / step) * step, 2) + (percent_ ? "%" : "");
        const double printed = parse_tolerance(digits).value;
        if (find(printed)) return digits;
        guess = room_for_keys * printed;
    }
    return "";
}

}  // namespace cubewarp::skin
