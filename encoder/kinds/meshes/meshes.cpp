#include "encoder/kinds/meshes/meshes.hpp"

#include "encoder/codec/meshes/write_meshes.hpp"
#include "encoder/kinds/meshes/grids.hpp"
#include "encoder/kinds/meshes/shared_normals.hpp"
#include "encoder/kinds/meshes/weights.hpp"
#include "encoder/support/equal_items.hpp"

namespace cubewarp {
namespace {

// A payload is closed once it has this many vertices. A new one costs about a kilobyte, for its views and for learning
// its models afresh, which is then under 1%; and several can be coded or decoded at once.
constexpr std::size_t payload_vertices = 1 << 16;

std::vector<std::uint32_t> find_originals(std::span<const Draft> drafts) {
    const auto hash_of = [&](std::uint32_t i) {
        std::uint64_t hash = 0;
        for (const meshes::Numbers& position : drafts[i].part.arrays.front().values) hash = mix_hash(hash, position);
        return hash;
    };
    return first_equals(drafts.size(), hash_of,
                        [&](std::uint32_t a, std::uint32_t b) { return drafts[a].part == drafts[b].part; });
}

// The drafts of each payload. A repeat goes with its original, where it costs a few bytes.
std::vector<std::vector<std::size_t>> gather_payloads(std::span<const Draft> drafts,
                                                      std::span<const std::uint32_t> originals) {
    std::vector<std::vector<std::size_t>> payloads;
    std::vector<std::size_t> payload_of(drafts.size());
    std::size_t vertices = payload_vertices;
    for (std::size_t i = 0; i < drafts.size(); ++i) {
        if (originals[i] == i) {
            if (vertices >= payload_vertices) {
                payloads.emplace_back();
                vertices = 0;
            }
            vertices += drafts[i].part.vertex_count();
            payload_of[i] = payloads.size() - 1;
        }
        payloads[payload_of[originals[i]]].push_back(i);
    }
    return payloads;
}

// The views of one payload, which are its sections.
class MeshViews {
  public:
    explicit MeshViews(meshes::WrittenMeshes& written) {
        const CodedView whole(std::move(written.payload));
        std::size_t start = 0;
        for (std::size_t section = 0; section < views_.size(); ++section) {
            const auto size = static_cast<std::size_t>(written.section_sizes[section]);
            views_[section] = whole.section(start, size);
            views_[section].holds_indices = section == 0;
            views_[section].holds_vertices = section > 0;
            views_[section].byte_stride = 4 * section;
            start += size;
        }
    }

    void place(const Geometry& geometry, const Draft& draft, bool has_indices, const meshes::WrittenPart& part) {
        auto array = part.arrays.begin();
        if (has_indices) place_indices(geometry, *array++);
        for (const Draft::Use& use : draft.uses) {
            const Attribute& attribute = *use.attribute;
            const bool are_joints_in_bytes =
                use.component == Component::uint16 && array->storage == meshes::Storage::bytes;
            // glTF requires the bounds of positions, also in a morph target.
            Placement placement{{},
                                static_cast<std::size_t>(array->offset),
                                are_joints_in_bytes ? Component::uint8 : use.component,
                                attribute.name == "POSITION" ? Placement::Bounds::shortest : Placement::Bounds::dropped,
                                part.vertex_count,
                                use.normalized};
            geometry.for_each_primitive([&](PrimitiveId id) {
                placement.slots.push_back(
                    attribute.target == none
                        ? Slot::attribute_of(id.mesh, id.primitive, attribute.name)
                        : Slot{Slot::Role::morph_attribute, id.mesh, id.primitive, attribute.target, attribute.name});
            });
            if (attribute.name == "POSITION" && attribute.target == none)
                views_[array->section].items += geometry.vertices.size();
            views_[array++->section].placements.push_back(std::move(placement));
        }
    }

    void add_to(Coded& coded) {
        for (CodedView& view : views_) {
            if (!view.placements.empty()) coded.parts.push_back({Topic::meshes, none, std::move(view)});
        }
    }

  private:
    void place_indices(const Geometry& geometry, const meshes::WrittenArray& array) {
        const Component component = array.storage == meshes::Storage::shorts ? Component::uint16 : Component::uint32;
        for (const Geometry::Faces& run : geometry.faces) {
            if (run.count == 0) continue;
            Placement& placement = views_[0].placements.emplace_back(
                Placement{{},
                          static_cast<std::size_t>(array.offset) + run.first * component_size(component),
                          component,
                          Placement::Bounds::dropped,
                          run.count,
                          false});
            for (const PrimitiveId id : run.primitives)
                placement.slots.push_back({Slot::Role::indices, id.mesh, id.primitive});
        }
    }

    std::array<CodedView, meshes::section_count> views_;
};

std::shared_ptr<const VertexMap> map_of(const Geometry& geometry, const meshes::WrittenPart& part) {
    auto map = std::make_shared<VertexMap>();
    for (std::size_t i = 0; i < geometry.vertices.size(); ++i)
        map->push_back({geometry.vertices[i], part.new_vertices[i]});
    std::ranges::sort(*map, {}, &VertexPair::source);
    return map;
}

class MeshKind final : public DataKind {
  public:
    explicit MeshKind(MeshGoal goal) : goal_(std::move(goal)) {}

    void find(const Source& /*source*/, Findings& /*findings*/) override {}

    void code(const Source& source, const Findings& /*findings*/, const Workers& workers, Coded& coded) override {
        workers.announce("reading meshes");
        const Scene& scene = source.scene;
        const Geometries geometries = find_geometries(source, goal_.keeps_vertex_order, coded);
        const std::vector<Geometry>& found = geometries.coded;
        if (found.empty()) return;

        const std::vector<Allowance> allowances = share_tolerance(scene, found, goal_);
        const SharedPlaces shared(scene, geometries);
        std::vector<meshes::SourceArray> positions = round_positions(scene, found, allowances, shared);
        const std::vector<double> offsets = offset_bounds(found, allowances, shared);
        std::vector<std::vector<meshes::SourceArray>> skins = round_skins(scene, found, allowances, shared, workers);
        std::vector<Draft> drafts(found.size());
        workers.run("reading meshes", drafts.size(), [&](std::size_t i) {
            drafts[i] = draft_part(scene, found[i], {std::move(positions[i]), std::move(skins[i]), offsets[i]}, goal_);
        });
        const std::vector<std::uint32_t> originals = find_originals(drafts);
        mark_shared_normals(scene, geometries, shared, originals, drafts);

        std::vector<std::pair<Place, FrameRepairs>> repairs;
        for (std::size_t i = 0; i < found.size(); ++i)
            repairs.emplace_back(Place{.mesh = found[i].faces.front().primitives.front().mesh}, drafts[i].repairs);
        warn_of_repairs(scene, repairs, "", coded.warnings);
        write(found, drafts, gather_payloads(drafts, originals), workers, coded);
    }

  private:
    static void write(std::span<const Geometry> geometries, std::span<Draft> drafts,
                      const std::vector<std::vector<std::size_t>>& payloads, const Workers& workers, Coded& coded) {
        std::vector<std::optional<MeshViews>> views(payloads.size());
        std::vector<std::shared_ptr<const VertexMap>> maps(drafts.size());
        workers.run("packing meshes", payloads.size(), [&](std::size_t payload) {
            const std::vector<std::size_t>& members = payloads[payload];
            std::vector<meshes::SourcePart> parts;
            parts.reserve(members.size());
            for (const std::size_t i : members) parts.push_back(std::move(drafts[i].part));
            meshes::WrittenMeshes written;
            try {
                written = meshes::write_meshes(std::move(parts));
            } catch (const std::length_error& error) {
                throw Error(pointer_to("meshes", geometries[members.back()].faces.front().primitives.front().mesh),
                            error.what());
            }
            views[payload].emplace(written);
            for (std::size_t k = 0; k < members.size(); ++k) {
                const std::size_t i = members[k];
                views[payload]->place(geometries[i], drafts[i], written.parts[k].arrays.size() > drafts[i].uses.size(),
                                      written.parts[k]);
                maps[i] = map_of(geometries[i], written.parts[k]);
            }
        });
        for (std::optional<MeshViews>& own : views) own->add_to(coded);
        for (std::size_t i = 0; i < maps.size(); ++i)
            geometries[i].for_each_primitive([&](PrimitiveId id) { coded.vertex_maps[id] = maps[i]; });
    }

    MeshGoal goal_;
};

}  // namespace

std::unique_ptr<DataKind> mesh_kind(MeshGoal goal) {
    return std::make_unique<MeshKind>(std::move(goal));
}

}  // namespace cubewarp
