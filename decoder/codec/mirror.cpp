#include "decoder/codec/mirror.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "decoder/codec/scalar.hpp"

namespace cubewarp {
namespace {

template <std::size_t size>
void flip_signs(std::size_t axis, std::span<float> rotations) {
    // Four rotations make whole vectors in any form.
    std::array<float, 4 * size> signs{};
    for (std::size_t i = 0; i < signs.size(); ++i) {
        const std::size_t k = i % size;
        signs[i] = (size == 4 ? k != axis && k != 3 : (k / 3 == axis) != (k % 3 == axis)) ? -1 : 1;
    }
    std::size_t done = 0;
    for (; done + signs.size() <= rotations.size(); done += signs.size()) {
        for (std::size_t i = 0; i < signs.size(); ++i) rotations[done + i] *= signs[i];
    }
    for (std::size_t i = 0; done + i < rotations.size(); ++i) rotations[done + i] *= signs[i];
}

// Where the digits of one chart go.
struct ChartMove {
    std::array<unsigned, 3> shifts;  // Of each digit's source, among the 64 bits of a Digits.
    std::uint64_t flips, addend;     // U - 1 - d is the complement of d in its field, less what that adds.
};

// A reflection permutes a quaternion's components and changes their signs. Numbering the components shows how.
ChartMove move_of(const Grid& grid, Mode mode, std::size_t axis, unsigned chart) {
    constexpr double face_mark = 4;
    scalar::Vec4 q{1, 2, 3, face_mark};
    if (chart % chart_sign != 0) std::swap(q[3], q[chart % chart_sign - 1]);
    scalar::Vec4 normal{};
    normal[axis] = 1;
    // A frame keeps its X and Z, so it is its Y that reverses.
    const scalar::Vec4 after =
        mode == Mode::frames ? scalar::Vec4{0, 1, 0, 0} : scalar::Vec4{-normal[0], -normal[1], -normal[2], 0};
    q = scalar::multiply(scalar::multiply(normal, q), after);

    unsigned face = 0;
    for (unsigned k = 0; k < 3; ++k) face = std::abs(q[k]) == face_mark ? k + 1 : face;
    if (face != 0) std::swap(q[3], q[face - 1]);
    const bool sign_flips = mode == Mode::frames || (grid.charts == 8 && q[3] < 0);
    ChartMove move{{}, 0, std::uint64_t{face | ((chart & chart_sign) ^ (sign_flips ? chart_sign : 0))} << 48};
    for (std::size_t k = 0; k < 3; ++k) {
        move.shifts[k] = 16 * (static_cast<unsigned>(std::abs(q[k])) - 1);
        if (q[k] * q[3] > 0) continue;
        move.flips |= std::uint64_t{0xFFFF} << (16 * k);
        move.addend -= std::uint64_t{max_levels - grid.levels[k]} << (16 * k);
    }
    return move;
}

}  // namespace

void mirror_rotations(Form form, std::size_t axis, std::span<float> rotations) {
    switch (form) {
        case Form::quaternion: return flip_signs<4>(axis, rotations);
        case Form::six_d: return flip_signs<6>(axis, rotations);
        case Form::matrix: return flip_signs<9>(axis, rotations);
    }
}

bool is_symmetric(const Grid& grid) {
    Grid cube = centred_grid(grid.levels[0], grid.charts);
    cube.resolution = grid.resolution;
    return grid == cube;
}

void mirror_digits(const Grid& grid, Mode mode, std::size_t axis, std::span<Digits> digits) {
    std::array<ChartMove, 8> moves{};
    for (unsigned chart = 0; chart < grid.charts; ++chart) moves[chart] = move_of(grid, mode, axis, chart);
    for (Digits& key : digits) {
        const ChartMove& move = moves[key.chart % 8];
        auto word = std::bit_cast<std::uint64_t>(key);
        // A rotation's digits stay on their axes.
        if (mode == Mode::frames) {
            const auto field = [&](std::size_t k) { return ((word >> move.shifts[k]) & 0xFFFF) << (16 * k); };
            word = field(0) | field(1) | field(2);
        }
        key = std::bit_cast<Digits>(((word & 0xFFFF'FFFF'FFFF) ^ move.flips) + move.addend);
    }
}

}  // namespace cubewarp
