// Each walk becomes one loop with no calls in it, so that the coder's state stays in registers. For that most of this
// folder is compiled as one unit. WebAssembly keeps the calls, since its download must be small.
#include "decoder/codec/meshes/read.hpp"

#include "decoder/codec/meshes/faces.hpp"
#include "decoder/codec/meshes/frames.hpp"
#include "decoder/codec/meshes/numbers.hpp"
#include "decoder/codec/meshes/skin.hpp"
#include "decoder/codec/meshes/uvs.hpp"
#include "decoder/codec/tuning.hpp"

namespace cubewarp::meshes {
namespace {

bool read_face(SymbolReader& reader, FaceWalk& walk, const PartHeader& part) {
    const bool has_triangles = part.shape != Shape::list;
    std::uint32_t gate = nothing;
    if (part.order == Order::free) gate = walk.front().next_gate();
    if (part.order != Order::free && has_triangles && !walk.code_gate(reader, 0, gate)) return false;
    if (gate == nothing) {
        for (int corner = has_triangles ? 3 : 1; corner > 0; --corner) {
            if (!walk.code_loose_corner(reader, nothing, nothing)) return false;
        }
        if (has_triangles) walk.front().close_loose_triangle();
        return true;
    }
    TriangleChoice choice;
    if (!walk.code_step(reader, gate, choice)) return false;
    if (choice.step >= Step::border) return true;
    return walk.code_seams(reader, 0, [](std::uint32_t /*corner*/) { return nothing; }) &&
           (part.order < Order::corners || walk.code_first_corner(reader, 0));
}

// `choices` are what a writer would tell the walk.
template <class Walk, class... Choices>
CUBEWARP_FLATTEN bool read_elements(SymbolReader& stream, Workspace& workspace, const ArrayHeader& array,
                                    Choices... choices) {
    SymbolReader reader(stream);
    Walk walk(workspace, array);
    for (std::uint32_t i = 0, count = walk.count(); i < count; ++i) {
        if (!walk.code(reader, i, choices...)) {
            stream = reader;
            return false;
        }
    }
    stream = reader;
    return !stream.ran_out();
}

}  // namespace

CUBEWARP_FLATTEN bool read_faces(SymbolReader& stream, Workspace& workspace, const PartHeader& part) {
    SymbolReader reader(stream);
    // A copy, so that no store to an array could be one to its counts.
    Surface surface = workspace.surface;
    FaceWalk walk(surface, workspace, part);
    bool is_sound = true;
    for (const std::uint32_t count = part.corner_count(); is_sound && surface.corner_count < count;)
        is_sound = read_face(reader, walk, part);
    while (is_sound && surface.vertex_count < part.vertex_count) walk.front().add_unused_vertex();
    workspace.surface = surface;
    if (is_sound && part.order == Order::vertices) code_places(reader, workspace);
    stream = reader;
    return is_sound && !stream.ran_out();
}

bool read_array(SymbolReader& stream, Workspace& workspace, const ArrayHeader& array) {
    constexpr std::uint8_t unknown = 0;
    switch (array.method) {
        case Method::positions: return read_elements<PositionWalk>(stream, workspace, array, PositionChoice{});
        case Method::joints: return read_elements<SkinWalk>(stream, workspace, array, unknown, Numbers{}, Numbers{});
        case Method::faces: return read_elements<FrameWalk>(stream, workspace, array, unknown, unknown);
        case Method::unfolded: return read_elements<UvWalk>(stream, workspace, array, unknown);
        default: return read_elements<NumberWalk>(stream, workspace, array, NumberChoice{});
    }
}

}  // namespace cubewarp::meshes
