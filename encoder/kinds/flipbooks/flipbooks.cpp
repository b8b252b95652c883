#include "encoder/kinds/flipbooks/flipbooks.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "decoder/codec/vertices/vertices.hpp"
#include "decoder/gltf/printable.hpp"
#include "decoder/scene/hierarchy.hpp"
#include "encoder/codec/vertices/write_vertices.hpp"
#include "encoder/kinds/flipbooks/offset_limits.hpp"
#include "encoder/measure/flipbook/vertex_errors.hpp"
#include "encoder/rewrite/obstacle.hpp"
#include "encoder/rewrite/storage.hpp"

namespace cubewarp {
namespace {

using flipbook::Flipbook;
using flipbook::Morphed;
using wavelet::Motion;

// The tracks' error is measured at keys and halfway between them, and may be a little more elsewhere.
constexpr double track_margin = 1.25;

// With less than a quarter of its bound left, a flipbook would take far more bits than finer tracks do.
constexpr double most_for_tracks = 0.75;

// One attribute of a flipbook. Its primitives' vertices lie end to end, so that seams between them close too.
class MorphedAttribute {
  public:
    MorphedAttribute(const Scene& scene, const Flipbook& book, std::span<const Morphed> primitives, const char* name)
        : scene_(scene), book_(book), primitives_(primitives), name_(name), starts_(primitives.size(), none) {
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            const Morphed& own = primitives[i];
            if (std::ranges::count(own.targets, none) == std::ssize(own.targets)) continue;
            // Primitives may share their vertices, and differ only in their indices.
            const auto same = [&](const Morphed& other) {
                return other.base == own.base && other.targets == own.targets;
            };
            const auto first = static_cast<std::size_t>(std::ranges::find_if(primitives, same) - primitives.begin());
            starts_[i] = first < i ? starts_[first] : vertex_count_;
            if (first < i) continue;
            distinct_.push_back(i);
            vertex_count_ += scene.accessors[own.base].count;
        }
    }

    // `limit(bases, motion)` sets the motion's limits. Returns why the attribute was left alone, or nothing.
    template <class SetLimits>
    std::string code(const Document& document, Topic topic, const Workers& workers, SetLimits limit,
                     Coded& coded) const {
        if (vertex_count_ == 0) return "";
        if (std::string reason = obstacle(document); !reason.empty()) return reason;
        std::vector<Float3> bases(vertex_count_);
        Motion motion{vertex_count_, book_.target_count, std::vector<Float3>(vertex_count_ * book_.target_count)};
        for (const std::size_t i : distinct_) read(primitives_[i].base, &bases[starts_[i]]);
        workers.run("reading frames", motion.frame_count, [&](std::size_t frame) {
            for (const std::size_t i : distinct_)
                read(target(i, frame), &motion.offsets[frame * vertex_count_ + starts_[i]]);
        });
        auto payload = limit(bases, motion) ? write_vertices(motion, workers) : std::nullopt;
        if (!payload) return "the bound on " + std::string(name_) + " is too fine for the format, so it stays exact";
        if (payload->size() >= sparse_size(document)) return "its sparse targets are smaller as they are";

        motion = {};
        CodedView view(std::move(*payload));
        view.holds_vertices = true;
        view.byte_stride = sizeof(Float3);
        view.items = vertex_count_ * book_.target_count;
        view.placements = placements();
        coded.parts.push_back({topic, book_.mesh, std::move(view)});
        return "";
    }

  private:
    std::size_t target(std::size_t primitive, std::size_t frame) const {
        return frame < primitives_[primitive].targets.size() ? primitives_[primitive].targets[frame] : none;
    }

    // Without a sparse target, it is as large as can be.
    std::size_t sparse_size(const Document& document) const {
        std::set<std::size_t> targets;
        for (const std::size_t i : distinct_)
            targets.insert(primitives_[i].targets.begin(), primitives_[i].targets.end());
        targets.erase(none);
        std::size_t size = 0;
        bool sparse = false;
        for (const std::size_t index : targets) {
            size += stored_size(document, scene_.accessors[index]);
            sparse = sparse || scene_.accessors[index].is_sparse();
        }
        return sparse ? size : none;
    }

    std::string obstacle(const Document& document) const {
        if (vertex_count_ > vertices::max_vertices ||
            vertex_count_ * book_.target_count > UINT32_MAX / sizeof(Float3)) {
            return "they would decode to over 4 GiB";
        }
        for (const std::size_t i : distinct_) {
            for (const std::size_t index : primitives_[i].targets) {
                if (index == none) continue;
                std::string reason = obstacle_to_coding(document, scene_, index);
                if (!reason.empty()) return reason;
            }
        }
        return "";
    }

    void read(std::size_t index, Float3* to) const {
        if (index == none) return;
        const std::span values(to->data(), 3 * scene_.accessors[index].count);
        scene_.accessors[index].read_floats(0, values);
        if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
            throw Error(pointer_to("accessors", index), "holds a value that is not finite");
        }
    }

    std::vector<Placement> placements() const {
        // glTF requires bounds of positions, also in a morph target.
        const auto bounds = name_ == "POSITION" ? Placement::Bounds::required : Placement::Bounds::restated;
        std::vector<Placement> all;
        for (const std::size_t first : distinct_) {
            for (std::size_t frame = 0; frame < book_.target_count; ++frame) {
                if (target(first, frame) == none) continue;
                all.push_back(
                    {{}, (frame * vertex_count_ + starts_[first]) * sizeof(Float3), Component::float32, bounds});
                for (std::size_t i = first; i < primitives_.size(); ++i) {
                    if (starts_[i] == starts_[first])
                        all.back().slots.push_back({Slot::Role::morph_attribute, book_.mesh, i, frame, name_});
                }
            }
        }
        return all;
    }

    const Scene& scene_;
    const Flipbook& book_;
    std::span<const Morphed> primitives_;
    std::string_view name_;
    std::vector<std::size_t> starts_;    // By primitive; none where it has no targets.
    std::vector<std::size_t> distinct_;  // The primitives that add vertices.
    std::size_t vertex_count_ = 0;
};

double room_after_tracks(double bound, double used, const std::string& option, const Flipbook& book) {
    if (track_margin * used <= most_for_tracks * bound) return bound - track_margin * used;
    throw Error(pointer_to("meshes", book.mesh),
                "the coded tracks that carry it already move it by " + significant(used) +
                    ", which leaves too little of " + option + " " + significant(bound) +
                    "; raise that, or tighten the bounds on rotations and translations");
}

class FlipbookKind final : public DataKind {
  public:
    FlipbookKind(const Limit& distance, double normal_degrees) : distance_(distance), normal_degrees_(normal_degrees) {}

    void find(const Source& source, Findings& findings) override {
        flipbook::Flipbooks books = flipbook::find_flipbooks(source.scene);
        books_ = std::move(books.found);
        if (findings.codes_all_targets) books.passed.clear();
        for (const flipbook::Passed& passed : books.passed)
            findings.left_alone.push_back({Topic::morph_targets, passed.reason, {.mesh = passed.mesh}});
        // Morphed normals are offsets from the base normals, so coding those as frames would add to their error.
        for (const Flipbook& book : books_) {
            if (!book.shape.morphs_normals()) continue;
            for (std::size_t i = 0; i < book.shape.normals.size(); ++i)
                findings.kept_exact.emplace(Slot::attribute_of(book.mesh, i, "NORMAL"),
                                            "a flipbook's morphed normals build on them");
        }
    }

    void code(const Source& source, const Findings& /*findings*/, const Workers& workers, Coded& coded) override {
        if (books_.empty()) return;
        const Scene played = with_coded_tracks(source.scene, coded);
        const flipbook::VertexMeter meter(source.scene, played);
        const std::vector<bool> moved = with_descendants(source.scene, source.scene.animated_nodes());
        const bool weights_coded = std::ranges::count(coded.parts, Topic::clips, &CodedPart::topic) > 0;
        for (const Flipbook& book : books_) {
            const bool carried = std::ranges::any_of(book.nodes, [&](std::size_t node) { return moved[node]; });
            code_flipbook(source, book,
                          carried || weights_coded ? meter.measure(book, workers) : flipbook::VertexErrors(), workers,
                          coded);
        }
    }

  private:
    void code_flipbook(const Source& source, const Flipbook& book, const flipbook::VertexErrors& used,
                       const Workers& workers, Coded& coded) const {
        const double distance =
            room_after_tracks(distance_.for_size(book.diagonal), used.largest(), "--vertex-error", book);
        const auto by_distance = [&](std::span<const Float3> bases, Motion& motion) {
            return limit_positions(book, bases, distance, motion);
        };
        const auto by_angle = [&](std::span<const Float3> bases, Motion& motion) {
            const double degrees = room_after_tracks(normal_degrees_, used.normal_degrees, "--normal-error", book);
            return limit_normals(source.scene, book, bases, degrees, motion);
        };
        const MorphedAttribute positions(source.scene, book, book.shape.positions, "POSITION");
        const MorphedAttribute normals(source.scene, book, book.shape.normals, "NORMAL");
        const std::set<std::string> reasons{
            positions.code(source.document, Topic::flipbook_positions, workers, by_distance, coded),
            normals.code(source.document, Topic::flipbook_normals, workers, by_angle, coded)};
        for (const std::string& reason : reasons) {
            if (!reason.empty()) coded.left_alone.push_back({Topic::morph_targets, reason, {.mesh = book.mesh}});
        }
    }

    Limit distance_;
    double normal_degrees_;
    std::vector<Flipbook> books_;
};

}  // namespace

std::unique_ptr<DataKind> flipbook_kind(const Limit& distance, double normal_degrees) {
    return std::make_unique<FlipbookKind>(distance, normal_degrees);
}

}  // namespace cubewarp
