#include "encoder/measure/limits.hpp"

#include <sstream>

#include "decoder/gltf/printable.hpp"

namespace cubewarp {
namespace {

std::string broken_limit(const Scene& source, const Measurement& measurement, const Limit& limit) {
    const TopicInfo& info = info_of(measurement.topic);
    const ErrorStats& error = measurement.error;
    if (!limit.is_set() || error.count == 0) return "";
    if (info.unit == Unit::cases)
        return with_commas(error.count) + " " + std::string(info.subject) + " (" + describe(source, error.worst) + ")";

    const double most = info.limit_factor * limit.for_size(measurement.size);
    if (error.largest <= most) return "";
    const char* unit = info.unit == Unit::degrees ? "°" : "";
    std::ostringstream text;
    text << info.subject << " stray " << significant(error.largest, 4) << unit << " (" << describe(source, error.worst)
         << "), over the limit of " << most << unit;
    return text.str();
}

std::string unmatched_text(const Scene& source, const Measurement& measurement) {
    const std::vector<Place>& places = measurement.unmatched;
    const std::string more = places.size() > 1 ? " and " + with_commas(places.size() - 1) + " more" : "";
    return "nothing can be matched with the " + std::string(info_of(measurement.topic).subject) + " of " +
           describe(source, places.front()) + more;
}

}  // namespace

Verdict judge(const Scene& source, const Measurements& measurements, const Limits& limits) {
    Verdict verdict{{}, measurements.warnings};
    for (const Measurement& measurement : measurements.list) {
        const TopicInfo& info = info_of(measurement.topic);
        const Limit limit = info.limit_in(limits);
        if (std::string failure = broken_limit(source, measurement, limit); !failure.empty())
            verdict.failures.push_back(std::move(failure));
        if (measurement.unmatched.empty()) continue;
        const bool needed =
            limit.is_set() || (info.also_needed_by != nullptr && (limits.*info.also_needed_by).is_set());
        std::vector<std::string>& list = needed ? verdict.failures : verdict.warnings;
        list.push_back(unmatched_text(source, measurement));
    }
    return verdict;
}

}  // namespace cubewarp
