// A distance, or a share of the size of something.
#pragma once

#include <optional>
#include <string_view>

namespace cubewarp {

struct Tolerance {
    double value = 1;
    bool percent = true;  // Of a diagonal. Otherwise `value` is in scene units.

    double distance(double diagonal) const { return percent ? value * diagonal / 100 : value; }

    // Sets one of an option's two members. The public options have a distance, which replaces their percentage.
    void put_into(std::optional<double>& distance_option, double& percent_option) const {
        if (percent) {
            percent_option = value;
        } else {
            distance_option = value;
        }
    }
};

// Accepts "0.002", "0.002m", "0.2cm", "2 mm" and "1%". Throws std::invalid_argument, naming the option, for anything
// else.
Tolerance parse_tolerance(std::string_view text, std::string_view option = "a tolerance");

}  // namespace cubewarp
