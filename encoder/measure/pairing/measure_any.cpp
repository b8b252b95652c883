#include "encoder/measure/pairing/measure_any.hpp"

#include "decoder/gltf/printable.hpp"
#include "decoder/pairing/faces.hpp"
#include "decoder/pairing/pair_vertices.hpp"
#include "encoder/measure/element_error.hpp"
#include "encoder/measure/flipbook/flipbook.hpp"
#include "encoder/measure/mesh/mesh_error.hpp"
#include "encoder/measure/mesh/mesh_slack.hpp"
#include "encoder/measure/pairing/conversion.hpp"
#include "encoder/measure/pairing/counterparts.hpp"

namespace cubewarp {
namespace {

std::string first_and_more(const Scene& scene, std::span<const PrimitiveId> ids) {
    return describe(scene, {.mesh = ids.front().mesh}) +
           (ids.size() > 1 ? " and " + with_commas(ids.size() - 1) + " more" : "");
}

// Either has a measurement for each topic at most, but for those of flipbooks.
void merge_measurement(Measurement added, std::vector<Measurement>& list) {
    if (added.error.count == 0 && added.unmatched.empty()) return;
    const auto known = std::ranges::find(list, added.topic, &Measurement::topic);
    if (known == list.end()) return list.push_back(std::move(added));
    known->error.merge(added.error);
    known->unmatched.insert(known->unmatched.end(), added.unmatched.begin(), added.unmatched.end());
}

class MeshPairing {
  public:
    MeshPairing(const ComparedModel& source, const ComparedModel& result, const Workers& workers)
        : source_(source),
          result_(result),
          workers_(workers),
          counterparts_(source.scene, result.scene),
          overlay_(source, result),
          is_flipbook_(source.scene.meshes.size()) {
        for (const flipbook::Flipbook& book : flipbook::find_flipbooks(source.scene).found)
            is_flipbook_[book.mesh] = true;
        workers.announce("pairing vertices");
        for (std::size_t mesh = 0; mesh < source.scene.meshes.size(); ++mesh) {
            for (std::size_t i = 0; i < source.scene.meshes[mesh].primitives.size(); ++i) sort_out({mesh, i});
        }
        pair_changed();
    }

    Measurements measure_all(const Limits& limits) const {
        // Without these, a primitive has nothing that is compared by index.
        Scene by_index = source_.scene;
        for (const PrimitiveId id : changed_) {
            Primitive& primitive = by_index.meshes[id.mesh].primitives[id.primitive];
            primitive.tangent = primitive.splat_rotation = none;
        }
        Measurements all = measure(by_index, result_.scene, all_topics(), workers_, limits);
        std::erase_if(all.list, [&](const Measurement& item) { return renumbered_flipbooks_.contains(item.mesh); });
        for (const std::size_t mesh : renumbered_flipbooks_)
            all.list.push_back({.topic = Topic::flipbook_positions, .mesh = mesh, .unmatched = {Place{.mesh = mesh}}});
        for (Measurement& item : measure_changed(limits)) merge_measurement(std::move(item), all.list);

        if (!unpaired_.empty()) {
            all.warnings.push_back("the vertices of " + first_and_more(source_.scene, unpaired_) +
                                   " cannot be paired, since no one primitive of the result draws the same faces; "
                                   "their normals, UVs and colours are not compared");
        }
        if (has_converted_positions_)
            all.warnings.emplace_back(
                "vertices that parted are not counted, since the result has positions in other units");
        for (const auto& [name, ids] : left_out_) {
            all.warnings.push_back(in_quotes(name) + " of " + first_and_more(source_.scene, ids) +
                                   " is not compared, since the result lacks it or has it in other terms");
        }
        return all;
    }

  private:
    struct Trial {
        PrimitiveId id;
        PrimitiveId other;
        MeshOverlay::Layers layers;
        bool converts_positions;
        std::size_t job = none;
    };

    // Primitives that share their accessors in both files share one.
    struct Job {
        std::size_t trial;
        std::shared_ptr<const VertexMap> map = nullptr;
        bool has_all_faces = false;
    };

    // Whether it is as `encode` and `fit-skin` leave it: the same but for its frames, splats and flipbook.
    bool is_kept(const PrimitiveOf& own, const PrimitiveOf& other, bool is_flipbook) {
        if (is_flipbook && other.primitive.target_positions.empty()) return true;
        const Primitive& primitive = own.primitive;
        const bool has_frames = primitive.normal != none && primitive.tangent != none;
        if (!counterparts_.has_same_nodes() && (has_frames || primitive.splat_rotation != none)) return false;
        return std::ranges::all_of(primitive.attributes, [&](const Attribute& attribute) {
            const bool is_frame = attribute.name == "NORMAL" || attribute.name == "TANGENT";
            const bool is_measured = attribute.target != none ? is_flipbook : is_frame && (has_frames || is_flipbook);
            const Accessor* from = own.find(attribute);
            const Accessor* to = other.find(attribute);
            if (is_measured || attribute.name == splat_rotation || from == nullptr) return true;
            if (to == nullptr) return false;
            const auto [known, is_new] = is_same_.try_emplace({from, to});
            if (is_new) known->second = has_same_values(*from, *to);
            return known->second;
        });
    }

    void sort_out(PrimitiveId id) {
        const PrimitiveOf own{source_.scene, source_.primitive(id)};
        if (!has_vertices(source_.scene, own.primitive)) return;
        const std::optional<Counterpart> same = counterparts_.at_same_index(id);
        if (same && has_same_indices(own, {result_.scene, result_.primitive(id)})) {
            // It is laid too, since a crack may open between it and one that has changed.
            if (is_kept(own, {result_.scene, result_.primitive(id)}, is_flipbook_[id.mesh]))
                return overlay_.lay(id, overlay_.prepare(id, *same));
        } else if (is_flipbook_[id.mesh]) {
            renumbered_flipbooks_.insert(id.mesh);
        }
        changed_.push_back(id);
        if (!sizes_.contains(id.mesh)) sizes_[id.mesh] = size_of_mesh(source_.scene, id.mesh);
    }

    // Our own files keep every place, and only what is not found there is searched for.
    void pair_changed() {
        std::vector<Trial> trials;
        for (const PrimitiveId id : changed_) {
            if (const std::optional<Counterpart> same = counterparts_.in_same_place(id))
                trials.push_back({id, id, overlay_.prepare(id, *same), false});
        }
        run(std::exchange(trials, {}));
        for (const PrimitiveId id : changed_) {
            if (maps_.contains(id)) continue;
            for (const Counterpart& nearby : counterparts_.drawn_nearby(id, sizes_.at(id.mesh)))
                trials.push_back({id, nearby.id, overlay_.prepare(id, nearby), !is_identity(nearby.to_source)});
        }
        run(std::move(trials));
        for (const PrimitiveId id : changed_) {
            if (!maps_.contains(id)) unpaired_.push_back(id);
        }
    }

    static std::vector<Job> share_jobs(std::vector<Trial>& trials) {
        using Identity = std::tuple<std::vector<Attribute>, std::size_t, Primitive::Topology>;
        const auto identity = [](const Primitive& own) { return Identity{own.attributes, own.indices, own.topology}; };
        std::map<std::pair<Identity, Identity>, std::size_t> known;
        std::vector<Job> jobs;
        for (std::size_t i = 0; i < trials.size(); ++i) {
            const MeshOverlay::Layers& layers = trials[i].layers;
            trials[i].job =
                known.try_emplace({identity(layers.before), identity(layers.after)}, jobs.size()).first->second;
            if (trials[i].job == jobs.size()) jobs.push_back({i});
        }
        return jobs;
    }

    void run(std::vector<Trial> trials) {
        std::erase_if(trials, [](const Trial& trial) { return trial.layers.after.position == none; });
        std::vector<Job> jobs = share_jobs(trials);
        workers_.run("pairing vertices", jobs.size(), [&](std::size_t i) {
            const Trial& trial = trials[jobs[i].trial];
            const std::optional<VertexPairing> pairing = pair_vertices(
                {overlay_.before, trial.layers.before}, {overlay_.after, trial.layers.after}, sizes_.at(trial.id.mesh));
            if (!pairing) return;
            auto map = std::make_shared<VertexMap>();
            for (const auto& [from, to] : pairing->pairs) map->push_back({from, to});
            jobs[i].map = std::move(map);
            jobs[i].has_all_faces = pairing->has_all_faces;
        });

        // Where two primitives draw the same faces, as layers of a material do, either could be the wrong one.
        std::erase_if(trials, [&](const Trial& trial) { return !jobs[trial.job].map; });
        std::map<PrimitiveId, std::set<PrimitiveId>> fitting;
        for (const Trial& trial : trials) fitting[trial.id].insert(trial.other);
        for (Trial& trial : trials) {
            if (fitting[trial.id].size() > 1 || !maps_.emplace(trial.id, jobs[trial.job].map).second) continue;
            if (!jobs[trial.job].has_all_faces) with_other_faces_.push_back(trial.id);
            for (const std::string& name : trial.layers.left_out) left_out_[name].push_back(trial.id);
            has_converted_positions_ = has_converted_positions_ || trial.converts_positions;
            overlay_.lay(trial.id, std::move(trial.layers));
        }
    }

    // What was not compared has its warning, and is noted here only to fail a limit that would have covered it.
    void plan_unmatched(PrimitiveId id, const Limits& limits, MeasuringPlan& plan) const {
        const Primitive& own = source_.primitive(id);
        const Primitive laid =
            maps_.contains(id) ? overlay_.after.meshes[id.mesh].primitives[id.primitive] : Primitive();
        const auto lacks = [&](std::size_t Primitive::*attribute) {
            return own.*attribute != none && laid.*attribute == none;
        };
        if (limits.frame.is_set() && (lacks(&Primitive::normal) || (own.normal != none && lacks(&Primitive::tangent))))
            plan.add_unmatched(own.tangent != none ? Topic::frames : Topic::mesh_normals, {.mesh = id.mesh});
        if (lacks(&Primitive::splat_rotation)) plan.add_unmatched(Topic::splats, {.mesh = id.mesh});
    }

    std::vector<Measurement> measure_changed(const Limits& limits) const {
        const Scene& before = overlay_.before;
        const Scene& after = overlay_.after;
        assert(maps_fit(before, after, maps_));
        MeasuringPlan plan;
        plan_vertices(before, after, maps_, plan);
        plan_mapped_splats(before, after, maps_, plan);
        for (const PrimitiveId id : changed_) plan_unmatched(id, limits, plan);
        std::vector<Measurement> list = plan.run(workers_);

        const auto error_of = [&](Topic topic) -> ErrorStats& { return list[static_cast<std::size_t>(topic)].error; };
        const MeshSlack slack = find_mesh_slack(before, after, maps_, workers_);
        error_of(Topic::meshes) = slack.all;
        error_of(Topic::positions) = slack.positions;
        error_of(Topic::position_shares) = slack.position_shares;
        // Each mesh's conversion has rounding errors of its own, which would pass for cracks.
        if (has_converted_positions_) error_of(Topic::cracks) = {};
        for (const auto* ids : {&with_other_faces_, &unpaired_}) {
            for (const PrimitiveId id : *ids) {
                if (error_of(Topic::lost_faces).add(1)) error_of(Topic::lost_faces).worst = {.mesh = id.mesh};
            }
        }
        return list;
    }

    const ComparedModel &source_, &result_;
    const Workers& workers_;
    Counterparts counterparts_;
    MeshOverlay overlay_;
    std::vector<bool> is_flipbook_;
    std::map<std::pair<const Accessor*, const Accessor*>, bool> is_same_;
    std::map<std::size_t, double> sizes_;  // By mesh.

    std::vector<PrimitiveId> changed_;  // Those that are not kept. Each ends up with a map, or unpaired.
    VertexMaps maps_;
    bool has_converted_positions_ = false;
    std::vector<PrimitiveId> unpaired_, with_other_faces_;
    std::set<std::size_t> renumbered_flipbooks_;
    std::map<std::string, std::vector<PrimitiveId>> left_out_;  // By attribute.
};

}  // namespace

Measurements measure_any(const ComparedModel& source, const ComparedModel& result, const Limits& limits,
                         const Workers& workers) {
    return MeshPairing(source, result, workers).measure_all(limits);
}

}  // namespace cubewarp
