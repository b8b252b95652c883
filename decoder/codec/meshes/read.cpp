// Each walk becomes one loop with no calls in it, so that the coder's state stays in registers. For that this folder is
// compiled as one unit. WebAssembly keeps the calls, since its download must be small.
#include "decoder/codec/meshes/read.hpp"

#include "decoder/codec/meshes/faces.hpp"
#include "decoder/codec/meshes/frames.hpp"
#include "decoder/codec/meshes/numbers.hpp"
#include "decoder/codec/meshes/skin.hpp"
#include "decoder/codec/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/codec/meshes/read.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cubewarp::meshes::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Its functions take references, as the encoder's SymbolWriter does, so that one walk can state the order and the
// contexts of the symbols for both.
class SymbolReader : public SymbolStream {
  public:
    explicit SymbolReader(const SymbolStream& stream) : SymbolStream(stream) {}

    // As SymbolModel's symbol_at() and learn(). The starts beyond the slot are those that move up, so learning need not
    // wait for the search.
    unsigned symbol(SymbolModel& model) {
        constexpr hn::CappedTag<std::int16_t, symbol_count> tag;
        const auto slots = Set(tag, static_cast<std::int16_t>(slot()));
        const unsigned found = MaxLanes(tag) == symbol_count
                                   ? symbol_count - 1 - CountTrue(tag, Gt(LoadU(tag, model.starts()), slots))
                                   : model.symbol_at(slot());
        take(model, found);

        const int shift = model.grow_older();
        HWY_UNROLL(2)
        for (std::size_t i = 0; i < symbol_count; i += Lanes(tag)) {
            const auto starts = LoadU(tag, model.starts() + i);
            const auto goal =
                Add(LoadU(tag, &least_starts[i]), IfThenElseZero(Gt(starts, slots), Set(tag, all_odds - symbol_count)));
            StoreU(Add(starts, ShiftRightSame(Sub(goal, starts), shift)), tag, model.starts() + i);
        }
        return found;
    }
    void symbol(SymbolModel& model, std::uint8_t& value) { value = static_cast<std::uint8_t>(symbol(model)); }

    // Sets `value`, and returns the size of its difference from `guess`, up to long_size.
    unsigned number(SymbolModel& model, std::uint32_t guess, std::uint32_t& value) {
        const unsigned size = symbol(model);
        unsigned count = size;
        if (size == long_size) [[unlikely]]
            count += bits(long_size_bits);
        // The top bit of the magnitude goes without saying, and the sign takes its place at the bottom.
        const std::uint32_t plain = bits(std::min(count, 31U));
        const std::uint32_t magnitude = count < 32 ? (plain | (1U << count)) >> 1 : plain >> 1 | 1U << 31;
        const std::uint32_t sign = 0U - (plain & 1);
        value = guess + ((magnitude ^ sign) - sign);
        return size;
    }

  private:
    static constexpr std::array<std::int16_t, symbol_count> least_starts{0, 1, 2,  3,  4,  5,  6,  7,
                                                                         8, 9, 10, 11, 12, 13, 14, 15};
};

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
CUBEWARP_FLATTEN bool read_elements(SymbolStream& stream, Workspace& workspace, const ArrayHeader& array,
                                    Choices... choices) {
    SymbolReader reader(stream);
    Walk walk(workspace, array);
    bool is_sound = true;
    for (std::uint32_t i = 0, count = walk.count(); is_sound && i < count; ++i)
        is_sound = walk.code(reader, i, choices...) && !reader.ran_out();
    stream = reader;
    return is_sound;
}

}  // namespace

CUBEWARP_FLATTEN bool faces_kernel(SymbolStream& stream, Workspace& workspace, const PartHeader& part) {
    SymbolReader reader(stream);
    FaceWalk walk(workspace, part);
    bool is_sound = true;
    for (const std::uint32_t count = part.corner_count(); is_sound && workspace.surface.corner_count < count;)
        is_sound = read_face(reader, walk, part) && !reader.ran_out();
    if (is_sound) {
        while (workspace.surface.vertex_count < part.vertex_count) walk.front().add_vertex(nothing);
        if (part.order == Order::vertices) code_places(reader, workspace);
    }
    stream = reader;
    return is_sound;
}

bool array_kernel(SymbolStream& stream, Workspace& workspace, const ArrayHeader& array) {
    constexpr std::uint8_t unknown = 0;
    switch (array.method) {
        case Method::positions: return read_elements<PositionWalk>(stream, workspace, array, PositionChoice{});
        case Method::joints: return read_elements<SkinWalk>(stream, workspace, array, unknown, Numbers{}, Numbers{});
        case Method::faces: return read_elements<FrameWalk>(stream, workspace, array, unknown);
        default: return read_elements<NumberWalk>(stream, workspace, array, NumberChoice{});
    }
}

}  // namespace cubewarp::meshes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp::meshes {

HWY_EXPORT(faces_kernel);
HWY_EXPORT(array_kernel);

bool read_faces(SymbolStream& stream, Workspace& workspace, const PartHeader& part) {
    return HWY_DYNAMIC_DISPATCH(faces_kernel)(stream, workspace, part);
}

bool read_array(SymbolStream& stream, Workspace& workspace, const ArrayHeader& array) {
    return HWY_DYNAMIC_DISPATCH(array_kernel)(stream, workspace, array);
}

}  // namespace cubewarp::meshes
#endif
