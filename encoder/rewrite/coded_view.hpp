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
    // With `shortest` they are required, and have no more digits than a float needs.
    enum class Bounds : std::uint8_t { dropped, restated, required, shortest };

    std::vector<Slot> slots;  // All hold the same index, or are indices that are not there yet. There is at least one.
    std::size_t offset = 0;
    Component component = Component::float32;
    Bounds bounds = Bounds::dropped;
    std::size_t count = 0;   // Of its elements, if that changes.
    bool normalizes = true;  // Whether integers are normalised.
};

struct CodedView {
    CodedView() = default;
    // Decodes the payload, so that whatever measures the document measures the real output.
    explicit CodedView(std::vector<std::uint8_t> payload);

    // One of the views of a mesh's payload, with none of this one's placements.
    CodedView section(std::size_t offset, std::size_t size) const;

    View view;  // It is plain for the few values that a payload leaves to the JSON.
    Mode mode = Mode::rotations;
    bool holds_vertices = false, holds_indices = false;
    std::size_t byte_stride = 0;  // For vertices that several accessors share.
    std::size_t items = 0;        // Keys, vertices, instances or splats, counting a shared accessor once.
    std::vector<Placement> placements;
};

constexpr Component component_of(Format format) {
    return format == Format::float32 ? Component::float32 : Component::int16;
}

}  // namespace cubewarp
