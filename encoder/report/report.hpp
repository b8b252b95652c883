// What a command did and found, as rows. report_text.hpp prints it, and docs/command-line.md lists the JSON's members.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "encoder/kinds/kind.hpp"
#include "encoder/measure/measure.hpp"
#include "encoder/rewrite/install.hpp"

namespace cubewarp {

struct Report {
    struct Sizes {
        std::uint64_t before = 0, after = 0;
    };

    // Errors whose place no longer needs the scene.
    struct Measured {
        double largest = 0, mean = 0;
        std::size_t count = 0;
        std::string where;
        Json worst;
    };

    struct Row {
        Topic topic = Topic::tracks;
        std::size_t mesh = none;  // For a topic that is reported mesh by mesh.
        Tally tally;              // Empty where nothing was coded, as in a comparison.
        std::optional<Measured> error;
        Json facts = Json::object();
    };

    struct Skipped {
        Topic topic;
        std::string reason, first;
        std::size_t count = 1;
        std::size_t mesh = none;  // Where each mesh is listed by itself.
    };

    // Bytes that no kind codes.
    struct Uncoded {
        std::string_view key, title;
        Sizes bytes;
    };

    std::string input, output;
    Sizes file_bytes, binary_bytes;
    std::map<std::pair<std::size_t, Topic>, Row> rows;  // Those of the whole file, and then those of each mesh.
    std::vector<Uncoded> uncoded;                       // If there are any, what remains of the file is its JSON.
    std::vector<Skipped> left_alone;
    std::vector<std::string> warnings, notes;
    bool always_lists_flipbooks =
        false;  // For a command that is about them: its JSON has the list even when that is empty.

    // Adds the row if it is new.
    Row& row(Topic topic, std::size_t mesh = none);

    // These are empty for a topic that has no row.
    Measured error(Topic topic, std::size_t mesh = none) const;
    Tally tally(Topic topic, std::size_t mesh = none) const;

    // All that a limit on poses covers, in scene units.
    double largest_pose_error() const { return std::max(error(Topic::pose).largest, error(Topic::reach).largest); }

    void add_measurements(const Scene& source, std::span<const Measurement> measurements);
    // Items with the same reason are counted together.
    void add_left_alone(const Scene& source, const LeftAlone& item);

    // Of a flipbook's row of positions, with its normals. Zero in a comparison, which does not know what sizes are made
    // of.
    double bits_per_vertex_per_frame(const Row& positions) const;

    // What neither the rows nor `uncoded` account for.
    Sizes remaining_bytes() const;

    Json to_json() const;
};

// A file's name need not be UTF-8, which the library would refuse to write.
std::string dump_report(const Json& report);

}  // namespace cubewarp
