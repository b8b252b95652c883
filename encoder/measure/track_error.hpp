// The angle between two rotation tracks, at their keys and between them.
#pragma once

#include "encoder/measure/errors.hpp"

namespace cubewarp {

struct Range {
    std::size_t first, end;
};

// Whether they have the same key times and interpolation.
bool same_times(const Curve& a, const Curve& b);

// Against a curve with the same times, or against a node at rest. Each key takes the segment after it.
void measure_track(const Curve& source, const Curve& result, const Place& place, Range keys, Errors& errors);
void measure_track(const Curve& source, const Vec4& rest, const Place& place, Range keys, Errors& errors);

// Against a curve with other times. That can stray between this one's keys, so it takes a turn as `keyed` too.
void measure_at_keys(const Curve& keyed, Curve other, const Place& place, Range keys, ErrorStats& spread);
void measure_along(const Curve& keyed, Curve other, const Place& place, Range keys, ErrorStats& spread);

}  // namespace cubewarp
