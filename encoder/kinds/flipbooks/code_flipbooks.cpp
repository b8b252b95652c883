#include "encoder/kinds/flipbooks/code_flipbooks.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "decoder/codec/vertices/vertices.hpp"
#include "encoder/codec/vertices/write_vertices.hpp"
#include "encoder/kinds/flipbooks/limits.hpp"
#include "encoder/kinds/vectors/resettle.hpp"
#include "encoder/measure/flipbook/compare_flipbooks.hpp"
#include "encoder/measure/flipbook/vertex_errors.hpp"
#include "encoder/pipeline/compare.hpp"
#include "encoder/support/table.hpp"

namespace cubewarp::wavelet {
namespace {

using flipbook::Flipbook;
using flipbook::Morphed;

// The tracks' error is measured at keys and halfway between them, and may be a little more elsewhere.
constexpr double track_margin = 1.25;

// One attribute of a flipbook. Its primitives' vertices lie end to end, so that seams between them close too.
class Attribute {
  public:
    Attribute(const Scene& scene, const Flipbook& book, std::span<const Morphed> primitives, const char* name)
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
    template <class Limit>
    std::string code(Document& document, Storage& storage, Tally& tally, const Workers& workers, Limit limit) const {
        if (vertex_count_ == 0) return "";
        if (std::string reason = obstacle(document); !reason.empty()) return reason;
        std::vector<Offset> bases(vertex_count_);
        Motion motion{vertex_count_, book_.target_count, std::vector<Offset>(vertex_count_ * book_.target_count)};
        for (const std::size_t i : distinct_) read(primitives_[i].base, &bases[starts_[i]]);
        workers.run("reading frames", motion.frame_count, [&](std::size_t frame) {
            for (const std::size_t i : distinct_)
                read(target(i, frame), &motion.offsets[frame * vertex_count_ + starts_[i]]);
        });
        auto payload = limit(bases, motion) ? write_vertices(motion, workers) : std::nullopt;
        if (!payload) return "the bound on " + std::string(name_) + " is too fine for the format, so it stays exact";
        if (payload->size() >= sparse_size(document)) return "its sparse targets are smaller as they are";

        tally.items = motion.offsets.size();
        tally.bytes_after = payload->size();
        motion = {};
        const std::size_t view = add_coded_view(document, coded_view(std::move(*payload)), Mode::vertices);
        resettle(document, moves(document, view), storage, tally);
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
            vertex_count_ * book_.target_count > UINT32_MAX / sizeof(Offset)) {
            return "they would decode to over 4 GiB";
        }
        for (const std::size_t i : distinct_) {
            for (const std::size_t index : primitives_[i].targets) {
                if (index == none) continue;
                std::string reason = obstacle_to_resettling(document, scene_.accessors[index], index);
                if (!reason.empty()) return reason;
            }
        }
        return "";
    }

    void read(std::size_t index, Offset* to) const {
        if (index == none) return;
        const std::span values(to->data(), 3 * scene_.accessors[index].count);
        scene_.accessors[index].read_floats(0, values);
        if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
            throw Error(pointer_to("accessors", index), "holds a value that is not finite");
        }
    }

    std::vector<Resettling> moves(Document& document, std::size_t view) const {
        const auto json = array_member(array_member(document.json, "meshes")[book_.mesh], "primitives");
        std::vector<Resettling> all;
        for (const std::size_t first : distinct_) {
            for (std::size_t frame = 0; frame < book_.target_count; ++frame) {
                if (target(first, frame) == none) continue;
                all.push_back(
                    {{}, view, (frame * vertex_count_ + starts_[first]) * sizeof(Offset), name_ == "POSITION"});
                for (std::size_t i = first; i < json.size(); ++i) {
                    if (starts_[i] == starts_[first])
                        all.back().slots.push_back(member(array_member(json[i], "targets")[frame], name_));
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

bool is_carried_by_tracks(const Scene& scene, const Flipbook& book) {
    std::vector<bool> carries(scene.nodes.size());
    for (const std::size_t first : book.nodes) {
        for (std::size_t node = first; node != none && !carries[node]; node = scene.nodes[node].parent)
            carries[node] = true;
    }
    return std::ranges::any_of(scene.clips, [&](const Clip& clip) {
        return std::ranges::any_of(clip.channels, [&](const Channel& channel) {
            return channel.path != Path::weights && channel.node != none && carries[channel.node];
        });
    });
}

double room_after_tracks(double bound, double used, const std::string& option, const Flipbook& book) {
    if (track_margin * used <= 0.75 * bound) return bound - track_margin * used;
    throw Error(pointer_to("meshes", book.mesh),
                "the coded tracks that carry it already move it by " + significant(used) +
                    ", which leaves too little of " + option + " " + significant(bound) +
                    "; raise that, or tighten the bounds on rotations and translations");
}

}  // namespace

FlipbookCoder::FlipbookCoder(const Document& document, const Scene& source, const EncodeOptions& options)
    : source_(source), options_(options) {
    if (options.vertex_error_distance || options.vertex_error_percent)
        books_ = flipbook::find_flipbooks(document, source);
}

void FlipbookCoder::keep_frames_exact(Found& found) const {
    std::vector<bool> morphs_normals(source_.meshes.size());
    for (const Flipbook& book : books_.found) morphs_normals[book.mesh] = book.shape.morphs_normals();
    const auto is_under_morphs = [&](const Target& target) {
        return target.kind == Kind::frames &&
               std::ranges::any_of(target.uses, [&](const Use& use) { return morphs_normals[use.owner]; });
    };
    for (const Target& target : found.targets) {
        if (is_under_morphs(target))
            found.left_alone.push_back({target.kind, "a flipbook's morphed normals build on them", target.place()});
    }
    std::erase_if(found.targets, is_under_morphs);
}

void FlipbookCoder::install(Document& document, Storage& storage, Report& report, const Workers& workers) const {
    const auto leave = [&](std::size_t mesh, const std::string& reason) {
        if (!reason.empty())
            report.add_left_alone({"morph_targets", morphs_title, reason, source_.meshes[mesh].label, 1});
    };
    for (const flipbook::Passed& passed : books_.passed) leave(passed.mesh, passed.reason);

    Limits limits;
    limits.vertex_distance = options_.vertex_error_distance.value_or(Limits::unlimited);
    limits.vertex_percent = options_.vertex_error_percent.value_or(Limits::unlimited);
    for (const Flipbook& book : books_.found) {
        Report::CodedFlipbook coded = describe_flipbook(source_, book);
        const flipbook::VertexErrors used = is_carried_by_tracks(source_, book)
                                                ? measure_vertices(source_, book, document, workers)
                                                : flipbook::VertexErrors();

        const double distance =
            room_after_tracks(limits.vertex_bound(book.diagonal), used.largest(), "--vertex-error", book);
        const auto by_distance = [&](std::span<const Offset> bases, Motion& motion) {
            return limit_positions(book, bases, distance, motion);
        };
        const Attribute positions(source_, book, book.shape.positions, "POSITION");
        const std::string reason = positions.code(document, storage, coded.positions, workers, by_distance);
        leave(book.mesh, reason);

        const auto by_angle = [&](std::span<const Offset> bases, Motion& motion) {
            const double degrees =
                room_after_tracks(options_.normal_error_degrees, used.normal_degrees, "--normal-error", book);
            return limit_normals(source_, book, bases, degrees, motion);
        };
        const Attribute normals(source_, book, book.shape.normals, "NORMAL");
        const std::string other_reason = normals.code(document, storage, coded.normals, workers, by_angle);
        if (other_reason != reason) leave(book.mesh, other_reason);

        if (coded.positions.items + coded.normals.items == 0) continue;
        measure_flipbook(source_, book, document, coded, workers);
        report.flipbooks.push_back(std::move(coded));
    }
}

}  // namespace cubewarp::wavelet
