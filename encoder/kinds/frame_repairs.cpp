#include "encoder/kinds/frame_repairs.hpp"

namespace cubewarp {

void FrameRepairs::count(const SourceFrame& frame, bool has_tangents) {
    without_normal += frame.has_normal ? 0 : 1;
    if (!has_tangents) return;
    skewed += frame.skewed && frame.has_tangent ? 1 : 0;
    without_tangent += frame.has_tangent ? 0 : 1;
    without_handedness += frame.has_handedness ? 0 : 1;
}

void warn_of_repairs(const Scene& scene, std::span<const std::pair<Place, FrameRepairs>> repairs,
                     std::string_view advice, std::vector<std::string>& warnings) {
    constexpr std::array<std::pair<std::size_t FrameRepairs::*, std::string_view>, 4> kinds{{
        {&FrameRepairs::skewed, "tangents leant more than 1 degree towards their normals, and were made perpendicular"},
        {&FrameRepairs::without_tangent, "tangents were zero, not finite or along their normals, and were replaced"},
        {&FrameRepairs::without_normal, "normals were zero or not finite, and were replaced"},
        {&FrameRepairs::without_handedness, "tangents had no sign in w, and were made right-handed"},
    }};
    for (const auto& [counter, text] : kinds) {
        std::size_t count = 0;
        const Place* first = nullptr;
        for (const auto& [place, own] : repairs) {
            count += own.*counter;
            if (first == nullptr && count > 0) first = &place;
        }
        if (first == nullptr) continue;
        warnings.push_back(std::to_string(count) + " " + std::string(text) + " (the first in " +
                           describe(scene, *first) + ")" + std::string(advice));
    }
}

}  // namespace cubewarp
