#include "decoder/pairing/pair_vertices.hpp"

#include <algorithm>
#include <set>

#include "decoder/math/box.hpp"
#include "decoder/pairing/faces.hpp"
#include "decoder/pairing/point_tree.hpp"

namespace cubewarp {
namespace {

// Of its mesh's diagonal. A vertex that is further from all the result's has been moved or lost, not rounded.
constexpr double farthest_rounding = 0.05;

// Faces that coincide are compared each with each. This allows every face a few, and one heap of two thousand.
constexpr std::size_t comparisons_per_face = 16;
constexpr std::size_t spare_comparisons = 1 << 22;

constexpr std::uint32_t no_place = UINT32_MAX;

// The faces of one primitive, and which of the result's distinct positions each of its vertices has gone to.
class PairedSide {
  public:
    // A face's places are its key.
    struct Keyed {
        Triangle key;
        std::uint32_t face;
    };

    explicit PairedSide(const PrimitiveOf& owner) : faces(owner), positions_(owner.positions()) {
        // Many small primitives may index one great list of vertices, so only their own stretch of it is looked at.
        std::uint32_t last = 0;
        for (const Triangle& face : faces.list) {
            const auto [low, high] = std::ranges::minmax(corners_of(face));
            first_ = std::min(first_, low);
            last = std::max(last, high);
        }
        places_.assign(faces.list.empty() ? 0 : last - first_ + 1, no_place);
        for (const Triangle& face : faces.list) {
            for (const std::uint32_t vertex : corners_of(face)) {
                if (std::exchange(place(vertex), 0) == no_place) vertices.push_back(vertex);
            }
        }
    }

    Faces faces;
    std::vector<std::uint32_t> vertices;   // Those of the faces.
    std::vector<std::uint32_t> leftovers;  // Faces whose key the other side lacks.

    std::span<const std::uint32_t> corners_of(const Triangle& face) const {
        return std::span(face).first(faces.corners);
    }
    Vec3 point(std::uint32_t vertex) const { return to_vec3(positions_.element<3>(vertex)); }
    std::uint32_t& place(std::uint32_t vertex) { return places_[vertex - first_]; }

    Triangle places_of(const Triangle& face) const {
        Triangle places{};
        for (std::size_t k = 0; k < faces.corners; ++k) places[k] = places_[face[k] - first_];
        return places;
    }

    std::vector<Keyed> sorted_by_key() const {
        std::vector<Keyed> keyed;
        keyed.reserve(faces.list.size());
        for (const Triangle& face : faces.list)
            keyed.push_back({faces.key_of(places_of(face)), static_cast<std::uint32_t>(keyed.size())});
        std::ranges::stable_sort(keyed, {}, &Keyed::key);
        return keyed;
    }

    Vec3 centre(std::uint32_t face) const {
        Vec3 sum{};
        for (const std::uint32_t vertex : corners_of(faces.list[face]))
            add_scaled(sum, point(vertex), 1 / static_cast<double>(faces.corners));
        return sum;
    }

    // Whether rounding could have put two of its corners in one place. Tools drop such faces.
    bool may_collapse(std::uint32_t face, double rounding) const {
        const Triangle& own = faces.list[face];
        for (std::size_t k = 0; faces.corners > 1 && k < faces.corners; ++k) {
            if (length(minus(point(own[k]), point(own[(k + 1) % faces.corners]))) <= rounding) return true;
        }
        return false;
    }

  private:
    const Accessor& positions_;
    std::uint32_t first_ = UINT32_MAX;
    std::vector<std::uint32_t> places_;  // By vertex, from the first.
};

class FacePairer {
  public:
    FacePairer(const PrimitiveOf& source, const PrimitiveOf& result, double size)
        : source_(source),
          result_(result),
          likeness_(source, result, size),
          size_(size),
          comparisons_left_(comparisons_per_face * source_.faces.list.size() + spare_comparisons) {}

    std::optional<VertexPairing> pair() && {
        if (source_.faces.corners != result_.faces.corners) return std::nullopt;
        find_places();
        if (!pair_by_key() || !pair_leftovers()) return std::nullopt;
        found_.has_all_faces = found_.has_all_faces && source_.leftovers.size() == result_.leftovers.size();
        std::ranges::sort(found_.pairs);
        found_.pairs.erase(std::unique(found_.pairs.begin(), found_.pairs.end()), found_.pairs.end());
        return std::move(found_);
    }

  private:
    using Group = std::span<const PairedSide::Keyed>;

    // Two faces, with their corners side by side.
    struct Choice {
        Triangle source{}, result{};
        double misfit = HUGE_VAL;

        bool exists() const { return misfit < HUGE_VAL; }
    };

    void find_places() {
        std::vector<std::pair<Vec3, std::uint32_t>> sorted;
        for (const std::uint32_t vertex : result_.vertices) sorted.emplace_back(result_.point(vertex), vertex);
        std::ranges::sort(sorted);
        std::vector<Vec3> places;
        for (const auto& [point, vertex] : sorted) {
            if (places.empty() || places.back() != point) places.push_back(point);
            result_.place(vertex) = static_cast<std::uint32_t>(places.size() - 1);
        }
        const PointTree tree(places);
        for (const std::uint32_t vertex : source_.vertices) {
            source_.place(vertex) = no_place;
            tree.search(source_.point(vertex), up_to(farthest_rounding * size_), [&](std::size_t i, double distance) {
                source_.place(vertex) = static_cast<std::uint32_t>(i);
                return distance;
            });
        }
    }

    // A search leaves out what lies exactly at its radius, which may be 0.
    static double up_to(double radius) { return std::nextafter(radius, HUGE_VAL); }

    bool spend(std::size_t comparisons) {
        comparisons_left_ -= std::min(comparisons, comparisons_left_);
        return comparisons_left_ > 0;
    }

    double farthest_corner(const Triangle& source, const Triangle& result) const {
        double farthest = 0;
        for (std::size_t k = 0; k < source_.faces.corners; ++k)
            farthest = std::max(farthest, length(minus(source_.point(source[k]), result_.point(result[k]))));
        return farthest;
    }

    // Tries each way round in which the corners `fit`. Without a rival there is no need to weigh the misfit.
    template <class Fit>
    Choice best_turn(std::uint32_t source, std::uint32_t result, bool has_rival, Fit fit) {
        const Triangle& from = source_.faces.list[source];
        std::array<Triangle, 3> fitting{};
        std::size_t count = 0;
        for (std::size_t steps = 0; steps < source_.faces.corners; ++steps) {
            const Triangle to = result_.faces.turned(result_.faces.list[result], steps);
            if (fit(from, to)) fitting.at(count++) = to;
        }
        Choice best;
        for (const Triangle& to : std::span(fitting).first(count)) {
            double misfit = 0;
            for (std::size_t k = 0; (has_rival || count > 1) && k < source_.faces.corners; ++k)
                misfit += likeness_.misfit(from[k], to[k]);
            if (misfit < best.misfit) best = {from, to, misfit};
        }
        return best;
    }

    void take(const Choice& choice) {
        for (std::size_t k = 0; k < source_.faces.corners; ++k)
            found_.pairs.emplace_back(choice.source[k], choice.result[k]);
        largest_move_ = std::max(largest_move_, farthest_corner(choice.source, choice.result));
    }

    // Each face takes the most alike of the other side's. But where one side has more, some of those were dropped or
    // added, and have no true partner. Then only the other side chooses.
    void pair_group(Group sources, Group results) {
        const auto same_places = [&](const Triangle& from, const Triangle& to) {
            return source_.places_of(from) == result_.places_of(to);
        };
        const bool has_rivals = sources.size() + results.size() > 2;
        std::vector<Choice> for_results(has_rivals ? results.size() : 0);
        for (const PairedSide::Keyed& source : sources) {
            Choice best;
            for (std::size_t i = 0; i < results.size(); ++i) {
                const Choice choice = best_turn(source.face, results[i].face, has_rivals, same_places);
                if (choice.misfit < best.misfit) best = choice;
                if (has_rivals && choice.misfit < for_results[i].misfit) for_results[i] = choice;
            }
            assert(best.exists());
            if (sources.size() <= results.size()) take(best);
        }
        if (results.size() <= sources.size()) {
            for (const Choice& choice : for_results) take(choice);
        }
        found_.has_all_faces = found_.has_all_faces && sources.size() == results.size();
    }

    bool pair_by_key() {
        const std::vector<PairedSide::Keyed> sources = source_.sorted_by_key();
        const std::vector<PairedSide::Keyed> results = result_.sorted_by_key();
        for (std::size_t i = 0, k = 0; i < sources.size() || k < results.size();) {
            const bool is_source_first = k == results.size() || (i < sources.size() && sources[i].key < results[k].key);
            const Triangle key = is_source_first ? sources[i].key : results[k].key;
            const auto next_group = [&](Group all, std::size_t& at) {
                const std::size_t first = at;
                while (at < all.size() && all[at].key == key) ++at;
                return all.subspan(first, at - first);
            };
            const Group from = next_group(sources, i);
            const Group to = next_group(results, k);
            if (from.empty() || to.empty()) {
                for (const PairedSide::Keyed& own : from) source_.leftovers.push_back(own.face);
                for (const PairedSide::Keyed& own : to) result_.leftovers.push_back(own.face);
                continue;
            }
            if (!spend(from.size() * to.size())) return false;
            pair_group(from, to);
        }
        return true;
    }

    // A position that lay halfway between two on the grid, or that was rounded on another mesh's, may not have gone
    // to the nearest. It went no further than the others did, within a factor of two.
    bool pair_leftovers() {
        const double rounding = 2 * largest_move_;
        return pair_leftovers(source_, result_, rounding) && pair_leftovers(result_, source_, rounding);
    }

    bool pair_leftovers(const PairedSide& own, const PairedSide& other, double rounding) {
        const auto is_near = [&](const Triangle& from, const Triangle& to) {
            return farthest_corner(from, to) <= rounding;
        };
        std::vector<Vec3> centres;
        for (const std::uint32_t face : other.leftovers) centres.push_back(other.centre(face));
        const PointTree tree(centres);
        for (const std::uint32_t face : own.leftovers) {
            Choice best;
            tree.search(own.centre(face), up_to(rounding), [&](std::size_t i, double /*distance*/) {
                const Choice choice = &own == &source_ ? best_turn(face, other.leftovers[i], true, is_near)
                                                       : best_turn(other.leftovers[i], face, true, is_near);
                if (choice.misfit < best.misfit) best = choice;
                return spend(1) ? up_to(rounding) : 0;
            });
            if (comparisons_left_ == 0 || !(best.exists() || own.may_collapse(face, rounding))) return false;
            if (best.exists()) take(best);
            found_.has_all_faces = found_.has_all_faces && best.exists();
        }
        return true;
    }

    PairedSide source_, result_;
    Likeness likeness_;
    double size_;
    std::size_t comparisons_left_;
    double largest_move_ = 0;  // Of the corners that are paired.
    VertexPairing found_;
};

}  // namespace

std::optional<VertexPairing> pair_vertices(const PrimitiveOf& source, const PrimitiveOf& result, double size) {
    return FacePairer(source, result, size).pair();
}

double size_of_mesh(const Scene& scene, std::size_t mesh) {
    Box box;
    std::set<std::size_t> seen;
    for (const Primitive& primitive : scene.meshes[mesh].primitives) {
        if (!scene.has(primitive.position, 3) || !seen.insert(primitive.position).second) continue;
        const Accessor& positions = scene.accessors[primitive.position];
        for (std::size_t vertex = 0; vertex < positions.count; ++vertex) {
            const Vec3 point = to_vec3(positions.element<3>(vertex));
            if (std::isfinite(dot(point, point))) box.add(point);
        }
    }
    return box.empty() ? 0 : box.diagonal();
}

}  // namespace cubewarp
