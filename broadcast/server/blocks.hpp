// Regroups one clip by time. Coded rotations keep their digits, and all else is sent exactly.
#pragma once

#include <vector>

#include "broadcast/protocol/schedule.hpp"
#include "decoder/gltf/digit_run.hpp"
#include "decoder/scene/scene.hpp"

namespace cubewarp::broadcast {

struct ClipBlock {
    std::vector<std::uint8_t> bytes;
    std::uint32_t frames = 0;  // The most keys of any column.
};

class ClipCutter {
  public:
    // Throws if a sampler's keys do not match its times, or those do not rise.
    ClipCutter(const Document& document, const Scene& scene, std::size_t clip, DigitCache& digits);

    double duration() const;

    // Adds "animation", "accessors" and "columns" to a manifest. The still model has so many accessors.
    void describe(std::size_t first_accessor, Json& manifest) const;

    // It holds every key in the span, and the last before it and the first after it.
    ClipBlock cut(const TimeSlot& slot) const;

  private:
    struct Column {
        std::size_t accessor, times;
        std::size_t per_key;  // Elements.
        DigitRun coded;
        KeySource source;
    };

    struct SamplerColumns {
        std::size_t times, values;
    };

    void add_time_columns();
    void add_value_column(std::size_t sampler, DigitCache& digits);
    std::vector<std::uint8_t> keys_of(const Column& column, std::size_t first, std::size_t count) const;

    const Document& document_;
    const Scene& scene_;
    std::size_t clip_;
    std::vector<Column> columns_;
    std::vector<std::vector<float>> times_;  // The first columns.
    std::vector<SamplerColumns> samplers_;
};

}  // namespace cubewarp::broadcast
