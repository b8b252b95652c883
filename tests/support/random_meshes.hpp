// Makes parts for write_meshes(): surfaces like real ones, so that every guess gets used, and then spoilt in every way
// that a real file can be. The tests and a fuzzer share it.
#pragma once

#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <span>
#include <vector>

#include "decoder/codec/meshes/skin.hpp"
#include "decoder/codec/meshes/turns.hpp"
#include "encoder/codec/meshes/source_part.hpp"

namespace cubewarp::test {

// A fuzzer's bytes make the first choices, and the seed makes the rest.
class MeshDice {
  public:
    explicit MeshDice(unsigned seed, std::span<const std::uint8_t> bytes = {}) : random_(seed), bytes_(bytes) {}

    std::uint32_t word() { return static_cast<std::uint32_t>(random_()); }
    std::uint32_t below(std::size_t end) {
        return static_cast<std::uint32_t>((end <= 256 && used_ < bytes_.size() ? bytes_[used_++] : word()) % end);
    }
    bool one_in(unsigned odds) { return below(odds) == odds - 1; }
    template <class Enum>
    Enum one_of(unsigned count) {
        return static_cast<Enum>(below(count));
    }
    // From -reach to reach.
    std::uint32_t near_zero(unsigned reach) { return below(2 * reach + 1) - reach; }
    std::uint32_t extreme() {
        const std::array<std::uint32_t, 7> values{0, ~0U, 1U << 31, (1U << 31) - 1, 1U << 30, word(), word() >> 11};
        return values[below(values.size())];
    }
    meshes::Direction direction() { return meshes::direction_of({near_zero(100), near_zero(100), near_zero(100)}); }

  private:
    std::mt19937 random_;
    std::span<const std::uint8_t> bytes_;
    std::size_t used_ = 0;
};

struct MeshRecipe {
    enum class Surface : std::uint8_t { sheet, mirrored, torus, soup, hub };
    enum class Seams : std::uint8_t { none, few, every_face };
    enum class Normals : std::uint8_t { none, smooth, rough, flat, random };

    Surface surface = Surface::sheet;
    unsigned side = 6;  // There are about its square of points.
    meshes::Shape shape = meshes::Shape::triangles;
    meshes::Order order = meshes::Order::free;
    Seams seams = Seams::none;
    Normals normals = Normals::none;
    bool is_spoilt = false;  // With holes, and faces that are degenerate, doubled, two-sided or stray.
    bool is_shuffled = false, is_cloud = false, is_unindexed = false, is_extreme = false;
    bool has_tangents = false, has_patches = false;
    unsigned offsets = 0, skins = 0, uvs = 0, others = 0;  // How many arrays of each.
    double bound = 0.02;                                   // Of the tangents, in radians.
};

inline MeshRecipe random_recipe(MeshDice& dice, unsigned most_side) {
    return {.surface = dice.one_of<MeshRecipe::Surface>(5),
            .side = 2 + dice.below(most_side - 1),
            .shape = dice.one_in(3) ? dice.one_of<meshes::Shape>(4) : meshes::Shape::triangles,
            .order = dice.one_in(2) ? dice.one_of<meshes::Order>(4) : meshes::Order::free,
            .seams = dice.one_of<MeshRecipe::Seams>(3),
            .normals = dice.one_of<MeshRecipe::Normals>(5),
            .is_spoilt = dice.one_in(2),
            .is_shuffled = dice.one_in(3),
            .is_cloud = dice.one_in(16),
            .is_unindexed = dice.one_in(12),
            .is_extreme = dice.one_in(6),
            .has_tangents = dice.one_in(2),
            .has_patches = dice.one_in(4),
            .offsets = dice.below(3),
            .skins = dice.below(3),
            .uvs = dice.below(3),
            .others = dice.below(3),
            .bound = std::ldexp(0.001, static_cast<int>(dice.below(9)))};
}

class RandomPart {
  public:
    RandomPart(const MeshRecipe& recipe, MeshDice& dice) : recipe_(recipe), dice_(dice), side_(recipe.side) {}

    meshes::SourcePart make() && {
        make_points();
        make_faces();
        make_vertices();
        add_positions();
        for (unsigned i = 0; i < recipe_.offsets; ++i) add_offsets();
        for (unsigned i = 0; i < recipe_.skins; ++i) add_skin();
        for (unsigned i = 0; i < recipe_.uvs; ++i) add_uvs(i == 0 && recipe_.has_tangents);
        for (unsigned i = 0; i < recipe_.others; ++i) add_other();
        if (recipe_.normals != MeshRecipe::Normals::none) add_frames();
        return std::move(part_);
    }

  private:
    using Numbers = meshes::Numbers;
    using Direction = meshes::Direction;
    using Role = meshes::Role;
    using Storage = meshes::Storage;
    using Surface = MeshRecipe::Surface;
    using Face = std::array<std::uint32_t, 3>;

    struct Vertex {
        std::uint32_t point, chart;
    };

    static std::uint32_t whole(double value) { return static_cast<std::uint32_t>(std::lround(value)); }
    std::uint32_t row(std::uint32_t point) const { return point / side_; }
    std::uint32_t column(std::uint32_t point) const { return point % side_; }
    bool is_image(std::uint32_t point) const {
        return recipe_.surface == Surface::mirrored && 2 * column(point) >= side_;
    }
    std::uint32_t original(std::uint32_t point) const {
        return is_image(point) ? row(point) * side_ + side_ - 1 - column(point) : point;
    }

    void make_points() {
        axis_ = dice_.below(3);
        const std::uint32_t shift = dice_.one_in(2) ? dice_.near_zero(1000) : 0;
        const double scale = dice_.one_in(4) ? 9000 : 40;
        const unsigned roughness = recipe_.surface == Surface::mirrored ? 15 : 6 * dice_.below(2);
        for (std::uint32_t point = 0; point < side_ * side_; ++point) {
            const double x = column(point) - (side_ - 1) / 2.0;
            const double y = row(point);
            std::array place{x, y, roughness > 0 ? std::cos(x / 2) * std::sin(y / 3) : 0};
            const double turn = 6.283 / side_;
            if (recipe_.surface == Surface::torus) {
                const double radius = side_ * (0.5 + 0.2 * std::cos(y * turn));
                place = {radius * std::cos(x * turn), radius * std::sin(x * turn), 0.2 * side_ * std::sin(y * turn)};
            }
            if (recipe_.surface == Surface::hub && point > 0)
                place = {side_ * std::cos(point * turn / side_), side_ * std::sin(point * turn / side_), 2};
            Numbers position{};
            for (std::size_t k = 0; k < 3; ++k)
                position[(k + axis_) % 3] = whole(place[k] * scale) + (k > 0 ? dice_.near_zero(roughness) : shift);
            if (is_image(point)) {
                position = points_[original(point)];
                position[axis_] = 2 * shift - position[axis_];
            }
            for (std::size_t k = 0; k < 3 && recipe_.is_extreme; ++k)
                position[k] = dice_.one_in(4) ? dice_.extreme() : position[k];
            points_.push_back(recipe_.is_spoilt && point > 0 && dice_.one_in(16) ? points_[dice_.below(point)]
                                                                                 : position);
        }
    }

    Face any_face() { return {dice_.below(points_.size()), dice_.below(points_.size()), dice_.below(points_.size())}; }

    void add_face(const Face& face) {
        const unsigned fault = recipe_.is_spoilt ? dice_.below(24) : 0;
        if (fault != 1) faces_.push_back(face);
        const std::array<Face, 5> extras{face, Face{face[2], face[1], face[0]}, Face{face[0], face[0], face[1]},
                                         Face{face[2], face[2], face[2]}, Face{face[1], face[0], 0}};
        if (fault >= 2 && fault - 2 < extras.size()) faces_.push_back(extras[fault - 2]);
    }

    void make_faces() {
        for (std::uint32_t point = 0; point < points_.size(); ++point) {
            const std::uint32_t right = row(point) * side_ + (column(point) + 1) % side_;
            const std::uint32_t up = (point + side_) % (side_ * side_);
            const std::uint32_t across = (right + side_) % (side_ * side_);
            if (recipe_.surface == Surface::soup) {
                for (int i = 0; i < 3; ++i) add_face(any_face());
            } else if (recipe_.surface == Surface::hub) {
                if (point > 1) add_face({0, point - 1, point});
            } else if (recipe_.surface == Surface::torus || (right > point && up > point)) {
                add_face({point, right, is_image(right) ? up : across});
                add_face({is_image(right) ? right : point, across, up});
            }
        }
        if (faces_.empty()) faces_.push_back(any_face());
        for (std::size_t i = faces_.size(); recipe_.is_shuffled && i > 1; --i) {
            std::swap(faces_[i - 1], faces_[dice_.below(i)]);
            std::rotate(faces_[i - 1].begin(), faces_[i - 1].begin() + dice_.below(3), faces_[i - 1].end());
        }
    }

    // A vertex is a point in a chart, and a seam is where faces of two charts meet.
    void make_vertices() {
        std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> known;
        for (std::uint32_t i = 0; i < faces_.size(); ++i) {
            std::uint32_t chart = 0;
            if (recipe_.seams == MeshRecipe::Seams::few)
                chart = row(faces_[i][0]) / 3 + 50 * (column(faces_[i][0]) / 4);
            if (recipe_.seams == MeshRecipe::Seams::every_face) chart = recipe_.is_spoilt ? i % 24 : i / 2;
            for (const std::uint32_t point : faces_[i]) {
                const auto count = static_cast<std::uint32_t>(vertices_.size());
                const auto [entry, is_new] = known.emplace(std::pair(point, chart), count);
                // An equal vertex may be there twice, and one may have no face.
                const bool is_own = is_new || recipe_.is_unindexed || (recipe_.is_spoilt && dice_.one_in(30));
                if (is_own) vertices_.push_back({point, chart});
                part_.indices.push_back(is_own ? count : entry->second);
            }
            if (recipe_.is_spoilt && !recipe_.is_unindexed && dice_.one_in(20)) vertices_.push_back({any_face()[0], 7});
        }
        part_.shape = recipe_.shape;
        part_.order =
            recipe_.shape == meshes::Shape::triangles ? recipe_.order : std::max(recipe_.order, meshes::Order::corners);
        part_.has_indices = !recipe_.is_cloud && !(recipe_.is_unindexed && part_.order == meshes::Order::vertices);
        if (recipe_.is_cloud) {
            part_.indices.clear();
            part_.shape = meshes::Shape::list;
            part_.order = std::max(part_.order, meshes::Order::corners);
        }
    }

    // `value_of` is asked once for each point, or else once for each point in each chart.
    template <class ValueOf>
    meshes::SourceArray& add(Role role, Storage storage, unsigned width, ValueOf value_of) {
        meshes::SourceArray array{role, storage, width, {}, storage == Storage::lengths ? 0.003F : 0};
        const bool has_seams = role > Role::skin && (role >= Role::normal || !dice_.one_in(3));
        const std::uint32_t mask = storage == Storage::bytes ? 0xFF : storage == Storage::shorts ? 0xFFFF : ~0U;
        std::map<std::pair<std::uint32_t, std::uint32_t>, Numbers> known;
        for (const Vertex& vertex : vertices_) {
            const Vertex asked{vertex.point, has_seams ? vertex.chart : 0};
            const auto [entry, is_new] = known.try_emplace({asked.point, asked.chart});
            if (is_new) entry->second = value_of(asked);
            for (unsigned k = 0; is_new && role != Role::position && role != Role::skin && role < Role::normal && k < 4;
                 ++k) {
                if (recipe_.is_extreme && dice_.one_in(6)) entry->second[k] = dice_.extreme();
                entry->second[k] &= k < width ? mask : 0;
            }
            array.values.push_back(entry->second);
        }
        return part_.arrays.emplace_back(std::move(array));
    }

    static std::uint32_t next_mark(std::vector<Direction>& exact, const Direction& value) {
        exact.push_back(value);
        return static_cast<std::uint32_t>(meshes::first_exact + exact.size() - 1);
    }

    void add_positions() {
        std::vector<Direction> exact;
        const Storage storage = recipe_.is_extreme && dice_.one_in(2) ? Storage::words : Storage::lengths;
        meshes::SourceArray& array = add(Role::position, storage, 3, [&](const Vertex& vertex) {
            Numbers position = points_[vertex.point];
            if (recipe_.has_patches && dice_.one_in(10)) position[3] = next_mark(exact, dice_.direction());
            return position;
        });
        array.exact = std::move(exact);
    }

    void add_offsets() {
        const bool is_sparse = dice_.one_in(2);
        std::vector<Numbers> offsets;
        for (std::uint32_t point = 0; point < points_.size(); ++point) {
            Numbers offset{dice_.near_zero(40), 9 * row(point) + dice_.near_zero(20), dice_.near_zero(30)};
            if (is_sparse && 2 * row(point) < side_) offset = {};
            if (is_image(point)) {
                offset = offsets[original(point)];
                offset[axis_] = 0U - offset[axis_];
            }
            offsets.push_back(offset);
        }
        add(Role::position_offset, Storage::lengths, 3, [&](const Vertex& vertex) { return offsets[vertex.point]; });
    }

    // Only a skin of one set has a total.
    void add_skin() {
        const std::uint32_t total = std::array{255U, 257U, 65535U}[dice_.below(3)];
        const std::uint32_t most = total == 255 ? 255 : 65535;
        const std::uint32_t other_side = recipe_.is_extreme ? 0xFF80 : 0x80;
        std::vector<Numbers> skins;
        for (std::uint32_t point = 0; point < points_.size(); ++point) {
            Numbers skin{};
            std::uint32_t rest = total;
            const std::uint32_t count = recipe_.skins > 1 ? dice_.below(5) : 1 + dice_.below(4);
            const std::uint32_t first = dice_.one_in(12) ? dice_.below(90) : row(point) / 2;
            for (std::uint32_t k = 0; k < count; ++k) {
                const std::uint32_t weight = k + 1 == count ? rest : dice_.one_in(8) ? rest / 2 : dice_.below(rest + 1);
                meshes::add_influence(skin, meshes::influence_of(first + k, weight));
                rest -= weight;
            }
            if (point > 0 && dice_.one_in(3)) skin = skins.back();
            if (is_image(point)) {
                skin = {};
                for (const std::uint32_t influence : skins[original(point)])
                    meshes::add_influence(skin,
                                          meshes::influence_of(influence ^ other_side, meshes::weight_of(influence)));
            }
            skins.push_back(skin);
        }
        meshes::SourceArray& array = add(Role::skin, total == 255 ? Storage::bytes : Storage::shorts, 4,
                                         [&](const Vertex& vertex) { return skins[vertex.point]; });
        array.total = recipe_.skins == 1 ? total : 0;
        array.factor = most / total;
    }

    // Odd charts are mirrored. A symmetric part may have UVs that only their images predict.
    void add_uvs(bool guides_tangents) {
        const bool is_warped = recipe_.surface == Surface::mirrored && dice_.one_in(2);
        add(Role::uv, Storage::lengths, 2, [&](const Vertex& vertex) {
            Numbers uv{points_[vertex.point][axis_], points_[vertex.point][(axis_ + 1) % 3]};
            if (is_warped) uv[1] += original(vertex.point) * original(vertex.point) * 7 % 31;
            return Numbers{(vertex.chart % 2 == 1 ? 0U - uv[0] : uv[0]) + 100 * vertex.chart, uv[1]};
        }).guides_tangents = guides_tangents;
    }

    void add_other() {
        if (part_.arrays.back().role >= Role::uv && dice_.one_in(3)) {
            meshes::SourceArray copy = part_.arrays.back();
            copy.role = Role::other;
            copy.guides_tangents = false;
            return part_.arrays.push_back(std::move(copy));
        }
        const unsigned pattern = dice_.below(4);
        const auto storage = dice_.one_of<Storage>(4);
        add(Role::other, storage, 1 + dice_.below(4), [&](const Vertex& vertex) {
            const std::uint32_t ramp = 5 * row(vertex.point) + 11 * column(vertex.point) + vertex.chart;
            const std::uint32_t grey = dice_.below(200);
            const std::array patterns{Numbers{ramp, 2 * ramp, row(vertex.point), 255},
                                      Numbers{grey, grey, grey + 1, grey},
                                      grey < 40 ? Numbers{grey, 1, 2, 3} : Numbers{}, Numbers{vertex.chart, 1, 1, 1}};
            return patterns[pattern];
        });
    }

    Direction face_normal(const Face& face) const {
        const auto edge = [&](std::size_t k) {
            return meshes::direction_of(meshes::parallelogram(points_[face[k]], {}, points_[face[0]]));
        };
        return meshes::cross(edge(1), edge(2));
    }

    Direction stirred(const Direction& v, double angle) {
        return meshes::unit(meshes::blend(meshes::unit(v), 1, dice_.direction(), static_cast<float>(angle)));
    }

    void add_frames() {
        using Normals = MeshRecipe::Normals;
        std::vector<Direction> smooth(points_.size());
        std::map<std::uint32_t, Direction> by_chart;
        for (const Face& face : faces_) {
            for (const std::uint32_t point : face)
                smooth[point] = meshes::blend(smooth[point], 1, face_normal(face), 1);
        }
        const double roughness = recipe_.normals == Normals::rough ? recipe_.bound : 0;
        for (std::uint32_t point = 0; point < points_.size(); ++point) {
            smooth[point] = stirred(smooth[point], roughness * dice_.below(6));
            if (!is_image(point)) continue;
            smooth[point] = smooth[original(point)];
            smooth[point][axis_] = -smooth[point][axis_];
        }

        std::vector<Direction> exact;
        std::map<std::pair<std::uint32_t, std::uint32_t>, Direction> normals;
        meshes::SourceArray& array = add(Role::normal, Storage::normal, 3, [&](const Vertex& vertex) {
            // Twins may differ by an exporter's rounding.
            Direction normal = recipe_.is_spoilt && dice_.one_in(5)
                                   ? stirred(smooth[vertex.point], 0.02 * recipe_.bound)
                                   : smooth[vertex.point];
            if (recipe_.normals == Normals::flat)
                normal = by_chart.try_emplace(vertex.chart, stirred(normal, 0.1)).first->second;
            if (recipe_.normals == Normals::random || (roughness > 0 && dice_.one_in(20))) normal = dice_.direction();
            normals[{vertex.point, vertex.chart}] = normal;
            const std::uint32_t mark = !recipe_.has_patches     ? meshes::is_unshared
                                       : dice_.one_in(12)       ? next_mark(exact, normal)
                                       : row(vertex.point) == 0 ? meshes::is_shared
                                                                : meshes::is_unshared;
            return meshes::numbers_of(normal, mark);
        });
        array.exact = std::move(exact);
        array.bound = 0.8 * recipe_.bound;
        array.shared_bound = recipe_.has_patches ? 0.0008 : array.bound;
        if (!recipe_.has_tangents) return;

        add(Role::tangent, Storage::tangent, 4, [&](const Vertex& vertex) {
            const Direction& normal = normals[{vertex.point, vertex.chart}];
            Direction along{};
            along[axis_] = (vertex.chart % 2 == 1) != (roughness > 0 && dice_.one_in(10)) ? -1 : 1;
            Direction tangent = meshes::without_part_along(stirred(along, roughness * dice_.below(6)), normal);
            if (meshes::dot(tangent, tangent) < 0.01F || recipe_.normals == Normals::random)
                tangent = meshes::cross(normal, std::abs(normal[0]) < 0.6F ? Direction{1, 0, 0} : Direction{0, 1, 0});
            return meshes::numbers_of(meshes::unit(tangent), (vertex.chart + (dice_.one_in(16) ? 1 : 0)) % 2);
        }).bound = recipe_.bound;
    }

    const MeshRecipe& recipe_;
    MeshDice& dice_;
    std::uint32_t side_, axis_ = 0;
    std::vector<Numbers> points_;
    std::vector<Face> faces_;
    std::vector<Vertex> vertices_;
    meshes::SourcePart part_;
};

// A few parts. One may repeat an earlier one, or have its vertices with other faces.
inline std::vector<meshes::SourcePart> random_parts(MeshDice& dice, unsigned most_side) {
    std::vector<meshes::SourcePart> parts;
    do {
        parts.push_back(RandomPart(random_recipe(dice, most_side), dice).make());
        if (!dice.one_in(4)) continue;
        meshes::SourcePart again = parts[dice.below(parts.size())];
        if (again.has_indices && again.indices.size() > 6 && dice.one_in(2))
            again.indices.resize(again.indices.size() / 6 * 3);
        parts.push_back(std::move(again));
    } while (parts.size() < 4 && dice.one_in(3));
    return parts;
}

}  // namespace cubewarp::test
