// How far a result lies from its source, as one list of measurements.
//
// It sees two scenes and nothing of the coders. So it can judge a file from any tool, and a fault in a coder cannot
// hide from the check that follows it.
#pragma once

#include <string>
#include <vector>

#include "encoder/measure/error_stats.hpp"
#include "encoder/measure/mesh/vertex_maps.hpp"
#include "encoder/measure/topics.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp {

struct Measurement {
    Topic topic;
    std::size_t mesh = none;  // For a topic that is measured mesh by mesh.
    ErrorStats error = {};
    double size = 0;                    // What a percentage is of.
    std::vector<Place> unmatched = {};  // What the result lacks, and so was not compared.
    Json facts = Json::object();        // Further figures for the report.
};

struct Measurements {
    std::vector<Measurement> list;
    std::vector<std::string> warnings;
};

// Topics with nothing to measure are left out. Of the limits it reads only what decides how to measure: the reach, a
// tolerance, without which surfaces are not compared, and whether a percentage needs the model's size. The primitives
// in `maps` are measured as whole meshes, and their errors count towards those of the poses.
Measurements measure(const Scene& source, const Scene& result, const Topics& topics, const Workers& workers,
                     const Limits& limits = {}, const VertexMaps& maps = {});

}  // namespace cubewarp
