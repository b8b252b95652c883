#include "encoder/kinds/meshes/geometry.hpp"

#include <numeric>

#include "decoder/gltf/unknown.hpp"
#include "decoder/math/box.hpp"
#include "decoder/scene/triangles.hpp"
#include "encoder/kinds/meshes/materials.hpp"
#include "encoder/measure/flipbook/flipbook.hpp"
#include "encoder/rewrite/obstacle.hpp"

namespace cubewarp {
namespace {

meshes::Shape shape_of(Primitive::Topology topology, std::size_t index_count) {
    if (topology == Primitive::triangles && index_count % 3 == 0) return meshes::Shape::triangles;
    if (topology == Primitive::triangle_strip && index_count >= 3) return meshes::Shape::strip;
    return topology == Primitive::triangle_fan && index_count >= 3 ? meshes::Shape::fan : meshes::Shape::list;
}

// Points that lie close come close together along a Z-order curve, and each is then a good guess at the next.
void sort_by_place(const Accessor& positions, std::vector<std::uint32_t>& vertices) {
    constexpr unsigned axis_bits = 21;
    Box box;
    for (const std::uint32_t vertex : vertices) box.add(to_vec3(positions.element<3>(vertex)));
    const double scale = box.diagonal() > 0 ? ((1U << axis_bits) - 1) / box.diagonal() : 0;
    std::vector<std::pair<std::uint64_t, std::uint32_t>> keys;
    for (const std::uint32_t vertex : vertices) {
        const Vec3 cell = scaled(minus(to_vec3(positions.element<3>(vertex)), box.low()), scale);
        std::uint64_t key = 0;
        for (unsigned bit = 0; bit < 3 * axis_bits; ++bit)
            key |= (static_cast<std::uint64_t>(cell[bit % 3]) >> (bit / 3) & 1) << bit;
        keys.emplace_back(key, vertex);
    }
    std::ranges::sort(keys);
    for (std::size_t i = 0; i < keys.size(); ++i) vertices[i] = keys[i].second;
}

class GeometryFinder {
  public:
    GeometryFinder(const Source& source, bool keeps_vertex_order, Coded& coded)
        : source_(source),
          scene_(source.scene),
          root_(source.document.json),
          keeps_vertex_order_(keeps_vertex_order),
          coded_(coded),
          pinned_(find_unknown_references(root_).accessors),
          is_flipbook_(scene_.meshes.size()),
          unknown_of_meshes_(scene_.meshes.size()) {
        for (const flipbook::Flipbook& book : flipbook::find_flipbooks(scene_).found) is_flipbook_[book.mesh] = true;
        for (std::size_t node = 0; node < scene_.nodes.size(); ++node) {
            const std::string_view name = unknown_extension_on(array_member(root_, "nodes")[node]);
            if (scene_.nodes[node].mesh != none && !name.empty()) unknown_of_meshes_[scene_.nodes[node].mesh] = name;
        }
    }

    Geometries find() && {
        for (std::size_t mesh = 0; mesh < scene_.meshes.size(); ++mesh) {
            for (std::size_t i = 0; i < scene_.meshes[mesh].primitives.size(); ++i) add({mesh, i});
        }
        for (Geometry& geometry : found_.coded) list_vertices(geometry);
        return std::move(found_);
    }

  private:
    const Json& json_of(PrimitiveId id) const {
        return array_member(array_member(root_, "meshes")[id.mesh], "primitives")[id.primitive];
    }

    static std::vector<std::size_t> accessors_of(const Primitive& primitive) {
        std::vector<std::size_t> accessors;
        for (const Attribute& attribute : primitive.attributes) accessors.push_back(attribute.accessor);
        if (primitive.indices != none) accessors.push_back(primitive.indices);
        return accessors;
    }

    bool has_finite_positions(std::size_t accessor) {
        const auto [known, is_new] = is_finite_.try_emplace(accessor);
        if (is_new)
            known->second =
                std::ranges::all_of(scene_.accessors[accessor].read<float>(), [](float x) { return std::isfinite(x); });
        return known->second;
    }

    std::string obstacle_for(PrimitiveId id, const Primitive& primitive) {
        if (!primitive.compressed_by.empty()) return obstacle_to_coding(primitive);
        // Such an extension may hold the vertices itself, as Draco does.
        const std::string_view unknown = unknown_extension_on(json_of(id));
        for (const std::size_t accessor : accessors_of(primitive)) {
            if (std::string obstacle = obstacle_to_coding(source_.document, scene_, accessor); !obstacle.empty())
                return obstacle;
            if (scene_.accessors[accessor].count == 0) return obstacle_to_reading(scene_.accessors[accessor]);
            if (!unknown.empty() && !scene_.accessors[accessor].has_view() && !scene_.accessors[accessor].is_sparse())
                return "its data may be inside the unknown extension " + in_quotes(unknown);
            if (text(array_member(root_, "accessors")[accessor], "type").starts_with("MAT"))
                return "it has an attribute of matrices";
        }
        if (!scene_.has(primitive.position, 3)) return "it has no positions";
        const std::size_t count = scene_.accessors[primitive.position].count;
        for (const Attribute& attribute : primitive.attributes) {
            if (scene_.accessors[attribute.accessor].count != count) return "its attributes differ in length";
        }
        if (!has_finite_positions(primitive.position)) return "it has a position that is not finite";
        if (primitive.indices != none) {
            const Accessor& indices = scene_.accessors[primitive.indices];
            if (indices.width != 1 || indices.component == Component::float32)
                return "its indices are not whole numbers";
            if (indices.count > meshes::most_elements) return "it has too many indices";
            if (std::ranges::max(read_indices(scene_, primitive)) >= count)
                return "it has an index beyond its vertices";
        }
        return count > meshes::most_elements ? "it has too many vertices" : "";
    }

    // In words for a note, or nothing.
    std::string who_may_know_its_order(PrimitiveId id, const Primitive& primitive) const {
        std::vector<std::string_view> names{unknown_extension_on(json_of(id)), unknown_of_meshes_[id.mesh],
                                            unknown_extension_on(array_member(root_, "meshes")[id.mesh])};
        for (const std::size_t accessor : accessors_of(primitive)) {
            if (const auto pin = pinned_.find(accessor); pin != pinned_.end()) return pin->second;
            names.push_back(unknown_extension_on(array_member(root_, "accessors")[accessor]));
        }
        for (const std::string_view name : names) {
            if (!name.empty()) return "the unknown extension " + in_quotes(name);
        }
        return "";
    }

    void add(PrimitiveId id) {
        const Primitive& primitive = scene_.meshes[id.mesh].primitives[id.primitive];
        if (std::string obstacle = obstacle_for(id, primitive); !obstacle.empty()) {
            coded_.left_alone.push_back({Topic::meshes, std::move(obstacle), {.mesh = id.mesh}});
            found_.passed.push_back(&primitive);
            return;
        }
        const MaterialNeeds needs = needs_of_materials(root_, json_of(id));
        const std::string knower = who_may_know_its_order(id, primitive);
        if (!knower.empty()) {
            coded_.left_alone.push_back(
                {Topic::mesh_order, knower + " could notice a change to them, or to the weights", {.mesh = id.mesh}});
        }
        meshes::Order order =
            needs.is_blended || primitive.splat_rotation != none ? meshes::Order::triangles : meshes::Order::free;
        if (keeps_vertex_order_ || !knower.empty() || is_flipbook_[id.mesh]) order = meshes::Order::vertices;

        // Primitives that keep their vertices go on sharing them, whatever their faces.
        const bool shares_faces = order != meshes::Order::vertices;
        const Identity identity{primitive.attributes, shares_faces ? primitive.indices : none,
                                shares_faces ? primitive.topology : Primitive::points, order == meshes::Order::vertices,
                                is_flipbook_[id.mesh]};
        const auto [known, is_new] = known_.emplace(identity, found_.coded.size());
        if (is_new)
            found_.coded.push_back({.primitive = &primitive,
                                    .faces = {},
                                    .vertices = {},
                                    .indices = {},
                                    .is_flipbook = is_flipbook_[id.mesh],
                                    .tangent_uv_set = needs.normal_uv_set});
        Geometry& geometry = found_.coded[known->second];
        geometry.order = std::max(geometry.order, order);
        geometry.keeps_weights = geometry.keeps_weights || !knower.empty();
        geometry.uv_magnification = std::max(geometry.uv_magnification, needs.uv_magnification);

        const auto [run, is_new_run] =
            runs_.emplace(std::tuple(known->second, primitive.indices, primitive.topology), geometry.faces.size());
        if (is_new_run) geometry.faces.emplace_back();
        geometry.faces[run->second].primitives.push_back(id);
    }

    const Primitive& primitive_of(const Geometry::Faces& run) const {
        return scene_.meshes[run.primitives.front().mesh].primitives[run.primitives.front().primitive];
    }

    void list_vertices(Geometry& geometry) const {
        const Accessor& positions = scene_.accessors[geometry.primitive->position];
        const bool keeps_vertices = geometry.order == meshes::Order::vertices;
        for (Geometry::Faces& run : geometry.faces) {
            const Primitive& primitive = primitive_of(run);
            const bool is_cloud = primitive.indices == none && primitive.topology == Primitive::points;
            const std::vector<std::uint32_t> indices =
                is_cloud ? std::vector<std::uint32_t>() : read_indices(scene_, primitive);
            const meshes::Shape shape = shape_of(primitive.topology, indices.size());
            const bool joins =
                &run == geometry.faces.data() || (shape == meshes::Shape::triangles && geometry.shape == shape);
            geometry.shape = joins ? shape : meshes::Shape::list;
            run.first = geometry.indices.size();
            run.count = primitive.indices == none && keeps_vertices ? 0 : indices.size();
            geometry.indices.insert(geometry.indices.end(), indices.begin(), indices.end());
        }

        if (keeps_vertices || geometry.indices.empty()) {
            geometry.vertices.resize(positions.count);
            std::iota(geometry.vertices.begin(), geometry.vertices.end(), 0);
            if (geometry.order == meshes::Order::free) sort_by_place(positions, geometry.vertices);
        } else {
            drop_unused_vertices(positions.count, geometry);
        }
        if (geometry.shape != meshes::Shape::triangles)
            geometry.order =
                geometry.indices.empty() ? meshes::Order::corners : std::max(geometry.order, meshes::Order::corners);
    }

    // Many small primitives may index one great list of vertices, so the time must follow the indices.
    static void drop_unused_vertices(std::size_t count, Geometry& geometry) {
        if (geometry.indices.size() < count) {
            geometry.vertices = geometry.indices;
            std::ranges::sort(geometry.vertices);
            geometry.vertices.erase(std::unique(geometry.vertices.begin(), geometry.vertices.end()),
                                    geometry.vertices.end());
            for (std::uint32_t& index : geometry.indices)
                index = static_cast<std::uint32_t>(std::ranges::lower_bound(geometry.vertices, index) -
                                                   geometry.vertices.begin());
            return;
        }
        std::vector<std::uint32_t> new_indices(count, meshes::nothing);
        for (const std::uint32_t index : geometry.indices) new_indices[index] = 0;
        for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
            if (new_indices[vertex] == meshes::nothing) continue;
            new_indices[vertex] = static_cast<std::uint32_t>(geometry.vertices.size());
            geometry.vertices.push_back(vertex);
        }
        for (std::uint32_t& index : geometry.indices) index = new_indices[index];
    }

    using Identity = std::tuple<std::vector<Attribute>, std::size_t, Primitive::Topology, bool, bool>;

    const Source& source_;
    const Scene& scene_;
    const Json& root_;
    bool keeps_vertex_order_;
    Coded& coded_;
    std::map<std::size_t, std::string> pinned_;
    std::vector<bool> is_flipbook_;                    // By mesh,
    std::vector<std::string_view> unknown_of_meshes_;  // as is an unknown extension on one of its nodes.
    std::map<std::size_t, bool> is_finite_;            // By accessor.
    std::map<Identity, std::size_t> known_;
    std::map<std::tuple<std::size_t, std::size_t, Primitive::Topology>, std::size_t> runs_;
    Geometries found_;
};

}  // namespace

std::vector<float> Geometry::read(const Accessor& accessor) const {
    if (vertices.size() == accessor.count && std::ranges::is_sorted(vertices)) return accessor.read<float>();
    std::vector<float> values(vertices.size() * accessor.width);
    for (std::size_t i = 0; i < vertices.size(); ++i)
        accessor.read_floats(vertices[i], std::span(values).subspan(i * accessor.width, accessor.width));
    return values;
}

Geometries find_geometries(const Source& source, bool keeps_vertex_order, Coded& coded) {
    return GeometryFinder(source, keeps_vertex_order, coded).find();
}

}  // namespace cubewarp
