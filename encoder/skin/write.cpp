#include "encoder/skin/write.hpp"

#include <charconv>
#include <map>
#include <set>

#include "decoder/gltf/references.hpp"
#include "encoder/kinds/rotations/write_rotations.hpp"
#include "encoder/kinds/vectors/write_vectors.hpp"

namespace cubewarp::skin {
namespace {

constexpr std::array<std::string_view, 3> path_names{"translation", "rotation", "scale"};

std::size_t append(Json& parent, std::string_view key, Json item) {
    if (member(parent, key) == nullptr) set(parent, key, Json::array());
    Json& array = *member(parent, key);
    array.push_back(std::move(item));
    return array.size() - 1;
}

// With the digits that a float needs, and not the 17 that a double would be printed with.
template <std::size_t N>
Json short_numbers(std::array<double, N> values) {
    for (double& value : values) {
        std::array<char, 32> digits{};
        const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<float>(value)).ptr;
        std::from_chars(digits.data(), end, value);
    }
    return values;
}

// Takes the targets and default weights away, and blanks the channels that played them. Returns the targets' accessors.
std::set<std::size_t> strip_flipbook(Json& root, const flipbook::Flipbook& book) {
    std::set<std::size_t> targets;
    Json& mesh = array_member(root, "meshes")[book.mesh];
    for (Json& primitive : array_member(mesh, "primitives")) {
        for (const Json& target : array_member(primitive, "targets")) {
            for (const Json& accessor : target) targets.insert(accessor.get<std::size_t>());
        }
        primitive.erase("targets");
    }
    mesh.erase("weights");
    if (Json* extras = member(mesh, "extras"); extras != nullptr && extras->is_object()) extras->erase("targetNames");
    for (const std::size_t node : book.nodes) array_member(root, "nodes")[node].erase("weights");
    for (const flipbook::Playback& playback : book.playbacks)
        array_member(array_member(root, "animations")[playback.clip], "channels")[playback.channel]["sampler"] =
            nullptr;
    return targets;
}

// Returns, by job, the accessors that nothing uses any more. One that several shared goes to the first. Samplers that
// nothing plays any more are left without an output, for a joint to take.
std::vector<std::set<std::size_t>> remove_flipbooks(Json& root, const Scene& source, std::span<const Job> jobs) {
    std::vector<std::set<std::size_t>> replaced;
    for (const Job& job : jobs) replaced.push_back(strip_flipbook(root, job.book));

    const auto clips = array_member(root, "animations");
    std::set<std::pair<std::size_t, std::size_t>> played;  // Clips and samplers.
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        for (const Json& channel : array_member(clips[clip], "channels")) {
            if (!channel["sampler"].is_null()) played.emplace(clip, uint_member(channel, "sampler"));
        }
    }
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        for (const flipbook::Playback& playback : jobs[i].book.playbacks) {
            const std::size_t sampler = source.clips[playback.clip].channels[playback.channel].sampler;
            if (played.contains({playback.clip, sampler})) continue;
            replaced[i].insert(source.clips[playback.clip].samplers[sampler].output);
            array_member(clips[playback.clip], "samplers")[sampler]["output"] = nullptr;
        }
    }

    std::vector<bool> taken(source.accessors.size());
    for_each_reference(root, "accessors", [&](const Json& index) {
        if (!index.is_null()) taken[index.get<std::size_t>()] = true;
    });
    for (std::set<std::size_t>& accessors : replaced) {
        std::erase_if(accessors, [&](std::size_t index) { return taken[index]; });
        for (const std::size_t index : accessors) taken[index] = true;
    }
    return replaced;
}

// Adds one skin, where its flipbook has been removed.
class Writer {
  public:
    // The writers of a document share its free accessors.
    Writer(Document& document, const Scene& source, const Job& job, std::set<std::size_t>& free_accessors)
        : document_(document),
          source_(source),
          book_(job.book),
          gathered_(job.gathered),
          coded_(job.coded),
          free_accessors_(free_accessors) {}

    Written write(const std::set<std::size_t>& replaced, Storage& storage, const Workers& workers) {
        release(replaced, storage);
        const std::size_t binds = add_bind_matrices();
        add_vertex_weights();
        for (std::size_t i = 0; i < book_.nodes.size(); ++i) add_joints(i, binds);
        for (std::size_t i = 0; i < book_.playbacks.size(); ++i) add_channels(i);
        write_tracks(workers);
        return std::move(written_);
    }

  private:
    Json& item(std::string_view collection, std::size_t index) {
        return array_member(document_.json, collection)[index];
    }

    void release(const std::set<std::size_t>& replaced, Storage& storage) {
        for (const std::size_t index : replaced) {
            if (const auto pinned = storage.unknown().accessors.find(index);
                pinned != storage.unknown().accessors.end()) {
                document_.warnings.push_back("accessor " + std::to_string(index) + " stays in the file, because " +
                                             pinned->second + " may point at it");
                continue;
            }
            written_.bytes_before += stored_size(document_, source_.accessors[index]);
            storage.release(source_.accessors[index], document_.views.size());
            item("accessors", index) = {{"componentType", Component::uint8}, {"count", 1}, {"type", "SCALAR"}};
            free_accessors_.insert(index);
        }
    }

    std::size_t add_accessor(Component component, std::size_t count, std::string_view type) {
        Json accessor{{"componentType", component}, {"count", count}, {"type", type}};
        if (free_accessors_.empty()) return append(document_.json, "accessors", std::move(accessor));
        const std::size_t index = free_accessors_.extract(free_accessors_.begin()).value();
        item("accessors", index) = std::move(accessor);
        return index;
    }

    template <class Element>
    std::size_t add_plain(const std::vector<Element>& elements, Component component, std::string_view type) {
        const auto bytes = bytes_of(elements);
        const std::size_t view =
            document_.add_view({Bytes(std::vector(bytes.begin(), bytes.end())), {}, {}},
                               type == "VEC4" ? Json{{"target", vertex_buffer_target}} : Json::object());
        const std::size_t index = add_accessor(component, elements.size(), type);
        set(item("accessors", index), "bufferView", view);
        written_.plain_accessors.push_back(index);
        return index;
    }

    std::size_t add_bind_matrices() {
        std::vector<std::array<float, 16>> matrices;
        for (const Joint& joint : coded_.rig.joints) {
            std::array<float, 16>& matrix = matrices.emplace_back();
            for (std::size_t row = 0; row < 3; ++row) {
                for (std::size_t k = 0; k < 3; ++k) matrix[4 * k + row] = static_cast<float>(joint.axes[row][k]);
                matrix[12 + row] = static_cast<float>(-dot(joint.axes[row], joint.pivot));
            }
            matrix[15] = 1;
        }
        return add_plain(matrices, Component::float32, "MAT4");
    }

    template <class Index>
    void add_attributes(std::size_t primitive, Component component) {
        std::vector<std::array<Index, most_weights>> joints;
        std::vector<std::array<std::uint8_t, most_weights>> weights;
        for (std::size_t v = book_.shape.first_vertex[primitive]; v < book_.shape.first_vertex[primitive + 1]; ++v) {
            const Binding& binding = coded_.rig.bindings[gathered_.point_of_vertex[v]];
            joints.emplace_back();
            weights.emplace_back();
            for (std::size_t i = 0; i < binding.count; ++i) {
                joints.back()[i] = static_cast<Index>(binding.slots[i].joint);
                weights.back()[i] = binding.slots[i].parts;
            }
        }
        const std::size_t joints_index = add_plain(joints, component, "VEC4");
        const std::size_t weights_index = add_plain(weights, Component::uint8, "VEC4");
        set(item("accessors", weights_index), "normalized", true);
        Json& attributes = array_member(item("meshes", book_.mesh), "primitives")[primitive]["attributes"];
        set(attributes, "JOINTS_0", joints_index);
        set(attributes, "WEIGHTS_0", weights_index);
    }

    void add_vertex_weights() {
        for (std::size_t i = 0; i < book_.shape.positions.size(); ++i) {
            if (coded_.rig.joints.size() <= 256) {
                add_attributes<std::uint8_t>(i, Component::uint8);
            } else {
                add_attributes<std::uint16_t>(i, Component::uint16);
            }
        }
    }

    // A node that shows the mesh has joints of its own, since it may play other frames than the next.
    void add_joints(std::size_t instance, std::size_t binds) {
        const std::size_t node = book_.nodes[instance];
        const std::size_t frame = gathered_.motion.takes[gathered_.take_of_node[instance]].first;
        first_joint_[node] = array_member(document_.json, "nodes").size();
        Json skin{{"inverseBindMatrices", binds}, {"skeleton", node}};
        for (const Joint& joint : coded_.rig.joints) {
            const Key& key = joint.key(frame);
            Json json{{"translation", short_numbers(key.translation)}};
            if (length({key.rotation[0], key.rotation[1], key.rotation[2]}) > 1e-7)
                json["rotation"] = short_numbers(key.rotation);
            if (joint.scales) json["scale"] = short_numbers(key.scale);
            const std::size_t index = append(document_.json, "nodes", std::move(json));
            append(item("nodes", node), "children", index);
            append(skin, "joints", index);
        }
        const std::size_t index = append(document_.json, "skins", std::move(skin));
        const std::size_t child = append(document_.json, "nodes", {{"mesh", book_.mesh}, {"skin", index}});
        append(item("nodes", node), "children", child);
        item("nodes", node).erase("mesh");
    }

    void add_channels(std::size_t which) {
        const flipbook::Playback& playback = book_.playbacks[which];
        const std::size_t replaced = source_.clips[playback.clip].channels[playback.channel].sampler;
        const std::size_t input = source_.clips[playback.clip].samplers[replaced].input;
        if (std::ranges::count(written_.plain_accessors, input) == 0) written_.plain_accessors.push_back(input);

        // The first of each takes over the replaced one's place, with its extras.
        const auto place = [&](std::string_view list, std::size_t old, std::string_view blank, const Json& json) {
            Json& clip = item("animations", playback.clip);
            if (!array_member(clip, list)[old][std::string(blank)].is_null()) return append(clip, list, json);
            array_member(clip, list)[old].update(json);
            return old;
        };
        for (std::size_t j = 0; j < coded_.rig.joints.size(); ++j) {
            for (std::size_t path = 0; path < (coded_.rig.joints[j].scales ? 3 : 2); ++path) {
                Target& output = outputs_[{gathered_.take_of_playback[which], j, path}];
                if (output.uses.empty()) {
                    const bool turns = static_cast<Path>(path) == Path::rotation;
                    output.accessor = add_accessor(Component::float32, playback.keys.size(), turns ? "VEC4" : "VEC3");
                    output.key_count = playback.keys.size();
                }
                Json sampler{{"input", input}, {"output", output.accessor}};
                if (playback.step) sampler["interpolation"] = "STEP";
                const Use use{Slot::output_of(playback.clip, place("samplers", replaced, "output", sampler)),
                              first_joint_[playback.node] + j};
                place("channels", playback.channel, "sampler",
                      {{"sampler", use.slot.item}, {"target", {{"node", use.node}, {"path", path_names[path]}}}});
                output.uses.push_back(use);
            }
        }
    }

    void write_tracks(const Workers& workers) {
        std::vector<RotationCoding> rotations;
        std::vector<VectorCoding> vectors;
        for (const auto& [key, output] : outputs_) {
            const auto [take, joint, path] = key;
            const Tracks& tracks = coded_.tracks[joint][take];
            if (static_cast<Path>(path) == Path::rotation) {
                rotations.push_back({{&output}, {Mode::rotations, Layout::stream}, tracks.rotation, {}});
            } else {
                vectors.push_back(
                    {{&output}, static_cast<Path>(path) == Path::scale ? *tracks.scale : tracks.translation});
            }
        }
        written_.tracks = write_rotations(std::move(rotations), workers);
        std::ranges::move(write_vectors(vectors, workers), std::back_inserter(written_.tracks));
        for (CodedPart& part : written_.tracks) {
            part.topic = Topic::flipbook_positions;
            part.mesh = book_.mesh;
        }
    }

    Document& document_;
    const Scene& source_;
    const flipbook::Flipbook& book_;
    const Gathered& gathered_;
    const CodedRig& coded_;
    std::set<std::size_t>& free_accessors_;
    std::map<std::size_t, std::size_t> first_joint_;        // By node.
    std::map<std::array<std::size_t, 3>, Target> outputs_;  // By take, joint and Path.
    Written written_;
};

// Whether a channel aims at the mesh's default weights, or at one weight of a node.
bool points_into_weights(const std::set<std::string>& pointers, const flipbook::Flipbook& book) {
    const auto any_under = [&](const std::string& start) {
        const auto next = pointers.lower_bound(start);
        return next != pointers.end() && next->starts_with(start);
    };
    return any_under(pointer_to("meshes", book.mesh) + "/weights") ||
           std::ranges::any_of(book.nodes,
                               [&](std::size_t node) { return any_under(pointer_to("nodes", node) + "/weights/"); });
}

}  // namespace

std::set<std::string> animated_pointers(const Document& document) {
    std::set<std::string> pointers;
    for (const Json& clip : array_member(document.json, "animations")) {
        for (const Json& channel : array_member(clip, "channels")) {
            if (const Json* pointer = extension(channel["target"], "KHR_animation_pointer"))
                pointers.emplace(text(*pointer, "pointer"));
        }
    }
    return pointers;
}

std::string obstacle_to_skinning(const Document& document, const std::set<std::string>& pointers,
                                 const flipbook::Flipbook& book) {
    for (const Json& primitive : array_member(array_member(document.json, "meshes")[book.mesh], "primitives")) {
        if (member(primitive["attributes"], "POSITION") == nullptr) return "one of its primitives has no positions";
        if (member(primitive["attributes"], "JOINTS_0") != nullptr) return "it has joints already";
        for (const Json& target : array_member(primitive, "targets")) {
            for (const auto& entry : target.items()) {
                if (entry.key() != "POSITION" && entry.key() != "NORMAL" && entry.key() != "TANGENT")
                    return "its targets change " + in_quotes(entry.key()) + ", which a skin cannot";
            }
        }
    }
    return points_into_weights(pointers, book) ? "KHR_animation_pointer animates single weights of it" : "";
}

std::vector<Written> write_skins(Document& document, const Scene& source, std::span<const Job> jobs, Storage& storage,
                                 const Workers& workers) {
    if (jobs.empty()) return {};
    const std::vector<std::set<std::size_t>> replaced = remove_flipbooks(document.json, source, jobs);
    std::set<std::size_t> free_accessors;
    std::vector<Written> written;
    written.reserve(jobs.size());
    for (std::size_t i = 0; i < jobs.size(); ++i)
        written.push_back(Writer(document, source, jobs[i], free_accessors).write(replaced[i], storage, workers));
    // Accessors that are left over hold nothing, and stay only to keep the indices of later ones.
    Json& accessors = *member(document.json, "accessors");
    while (free_accessors.erase(accessors.size() - 1) > 0) accessors.erase(accessors.size() - 1);
    return written;
}

}  // namespace cubewarp::skin
