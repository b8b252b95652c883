// A benchmark row: one job done by us and by the peer, on the same data, at the same error, and to the same output
// type.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace cubewarp::bench {

// Each side's largest error, measured on what it decodes. Ours is fitted to the peer's, and may not be the larger.
struct Errors {
    double ours = 0;
    double peer = 0;
    const char* unit = "degrees";
};

struct Row {
    std::string name;
    std::size_t items = 0;  // Keys or vertices in one call of any side.
    bool from_corpus = false;
    Errors errors;
    // "ours" and "peer" first, then any others, such as "memset". Each becomes <side>_ns in the results.
    std::vector<std::pair<std::string, std::function<void()>>> sides;
};

// A file of rows defines one of these, with their names. Making rows is slow, so it is done only if one is asked for.
struct Registration {
    Registration(std::vector<std::string> names, std::vector<Row> (*make_rows)());
};

// A table of sizes or errors, which `--table NAME` prints in place of the timings.
struct TableRegistration {
    TableRegistration(const char* name, void (*print)());
};

}  // namespace cubewarp::bench
