// A payload that is ready for a document, with the accessors that will read it. It says nothing of what they mean.
#pragma once

#include <vector>

#include <cubewarp/codec.hpp>

#include "decoder/gltf/accessor.hpp"
#include "encoder/rewrite/slot.hpp"

namespace cubewarp {

// Where one accessor's elements lie in the decoded view.
struct Placement {
    // What becomes of the accessor's min and max. The validator compares them exactly, so only data that decodes bit
    // for bit alike everywhere can state them.
    enum class Bounds : std::uint8_t { dropped, restated, required };

    std::vector<Slot> slots;  // All hold the same index, and there is at least one.
    std::size_t offset = 0;
    Component component = Component::float32;  // Integers are normalised.
    Bounds bounds = Bounds::dropped;
    std::size_t count = 0;  // Of its elements, if that changes.
};

struct CodedView {
    CodedView() = default;
    // Decodes the payload, so that whatever measures the document measures the real output.
    explicit CodedView(std::vector<std::uint8_t> payload);

    View view;  // It is plain for the few values that a payload leaves to the JSON.
    Mode mode = Mode::rotations;
    bool holds_vertices = false;
    std::size_t byte_stride = 0;  // For vertices that several accessors share.
    std::size_t items = 0;        // Keys, vertices, instances or splats, counting a shared accessor once.
    std::vector<Placement> placements;
};

constexpr Component component_of(Format format) {
    return format == Format::float32 ? Component::float32 : Component::int16;
}

}  // namespace cubewarp
