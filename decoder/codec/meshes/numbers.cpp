#include "decoder/codec/meshes/numbers.hpp"

#include "decoder/codec/meshes/positions.hpp"

namespace cubewarp::meshes {

NumberWalk::NumberWalk(Workspace& workspace, const ArrayHeader& array)
    : array_(array),
      surface_(workspace.surface),
      guesses_(workspace.guesses),
      is_by_point_(array.method == Method::like_points),
      models_(is_by_point_ ? workspace.models->points : workspace.models->vertices),
      twins_(workspace, array.width == 2 ? 0 : 1),
      numbers_(workspace.numbers),
      hints_(workspace.hints) {}

unsigned NumberWalk::zero_context(std::uint32_t element) const {
    if (element == 0) return 0;
    const auto is_zero = [&](std::uint32_t other) {
        return are_equal(numbers_[std::min(other, element - 1)], {}) ? 1U : 0U;
    };
    if (is_by_point_) {
        const Neighbours& around = surface_.points[element].around;
        return is_zero(around.from) + 2 * is_zero(around.to);
    }
    const Vertex& own = surface_.vertices[element];
    return is_zero(own.next) + 2 * is_zero(own.previous);
}

NumberGuess NumberWalk::guess_for_point(std::uint32_t point) const {
    if (point == 0) return {};
    const Neighbours& around = surface_.points[point].around;
    const PointGuess& how = guesses_[point];
    if (how.choice >= sum_guesses && array_.has(is_mirrored)) {
        Numbers image = numbers_[surface_.corner_points[how.image_corner]];
        image[array_.axis] = 0U - image[array_.axis];
        return {image, Footing::image, around.from, around.to};
    }
    return {sum_of_neighbours(numbers_, around, how.choice < sum_guesses ? how.choice : 0),
            has_gate(around) ? Footing::triangle : Footing::edge, around.from, around.to};
}

NumberGuess NumberWalk::guess_for_vertex(std::uint32_t vertex) const {
    if (vertex == 0) return {};
    const Vertex& own = surface_.vertices[vertex];
    if (own.next == vertex || own.previous == vertex) {
        const std::uint32_t known = std::min(own.next, own.previous);
        if (known != vertex)
            return {numbers_[known], array_.method == Method::neighbour ? Footing::edge : Footing::little, known};
        return {numbers_[vertex - 1], Footing::little, vertex - 1};
    }
    const Numbers& start = numbers_[own.previous];
    const Numbers& end = numbers_[own.next];
    if (array_.method == Method::neighbour) return {start, Footing::triangle, own.previous, own.next};

    // The triangle behind the gate helps only if no seam runs along that.
    const std::uint32_t* at = surface_.corner_vertices;
    if (own.gate == nothing || !are_equal(numbers_[at[own.gate]], start) ||
        !are_equal(numbers_[at[after(own.gate)]], end))
        return {start, Footing::edge, own.previous, own.next};
    return {parallelogram(start, end, numbers_[at[before(own.gate)]]), Footing::triangle, own.previous, own.next};
}

}  // namespace cubewarp::meshes
