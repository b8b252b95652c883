#include "encoder/pipeline/refusal.hpp"

#include <cmath>
#include <sstream>
#include <string>

namespace cubewarp {
namespace {

constexpr double close_enough = 0.8;

// An estimate that fails misses only by a little, or else nothing will do.
constexpr int most_raises = 8;
constexpr double raise_factor = 1.3;

std::string text_of(double value) {
    std::ostringstream text;
    text << value;
    return text.str();
}

// Exactly the number that a user gets by typing two digits.
double rounded_up(double value) {
    const double last_digit = std::pow(10, std::floor(std::log10(value)) - 1);
    return std::stod(text_of(std::ceil(value / last_digit) * last_digit));
}

double least_accepted(double failed, double guess, const std::function<bool(double)>& accepts) {
    double best = rounded_up(std::max(guess, failed));
    for (int raises = 0; !accepts(best); ++raises) {
        if (raises == most_raises) return HUGE_VAL;
        failed = best;
        best = rounded_up(raise_factor * best);
    }
    // The guess is mostly right, so the first try is just below it. After that the range is halved.
    for (double next = close_enough * best; failed < close_enough * best; next = std::sqrt(failed * best)) {
        const double value = rounded_up(next);
        if (accepts(value)) {
            best = value;
        } else {
            failed = value;
        }
    }
    return best;
}

}  // namespace

Error refusal(const AskedBound& asked, const Unreachable& cause, const std::function<bool(double)>& accepts) {
    const double guess = cause.best / asked.scale;
    const double best = std::isfinite(guess) ? least_accepted(asked.value, guess, accepts) : HUGE_VAL;
    const std::string unit(asked.unit);
    const std::string advice = std::isfinite(best) ? "the best reachable value is " + text_of(best) + unit
                                                   : "no value near it can be met either";
    return {cause.accessor == none ? "" : pointer_to("accessors", cause.accessor),
            std::string(asked.option) + " " + text_of(asked.value) + unit + " cannot be met (" + cause.place + "); " +
                advice};
}

}  // namespace cubewarp
