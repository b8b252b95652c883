// Posing on the CPU. The picture's pose comes from the runtime, as in a game. Vertices are moved here only to
// measure them: for a comparison, and to frame the camera.
#include "viewer/pose.hpp"

#include <algorithm>

#include <glm/gtc/type_ptr.hpp>

#include "decoder/scene/instances.hpp"

namespace cubewarp::viewer {
namespace {

// The camera is framed on the poses at the ends of this many equal parts of a clip. Each costs a pass over all
// vertices.
constexpr int framing_steps = 8;

glm::mat4 to_matrix(const Affine& affine) {
    glm::mat4 matrix(1);
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) matrix[column][row] = static_cast<float>(affine.rows[row][column]);
    }
    return matrix;
}

// A node without instances has one. Unless `turned`, their rotations are left out.
std::vector<glm::mat4> instances_of(const Scene& scene, const Node& node, const glm::mat4& world, bool turned) {
    const std::array sources{std::pair(node.instance_translation, 3), std::pair(node.instance_rotation, 4),
                             std::pair(node.instance_scale, 3)};
    std::size_t count = none;
    for (const auto& [accessor, width] : sources) {
        if (scene.has(accessor, width)) count = std::min(count, scene.accessors[accessor].count);
    }
    if (count == none) return {world};

    std::vector<glm::mat4> matrices(count);
    for (std::size_t i = 0; i < count; ++i) {
        Instance instance = instance_at(scene, node, i);
        if (!turned) instance.rotation = {0, 0, 0, 1};
        matrices[i] = world * to_matrix(instance.transform());
    }
    return matrices;
}

// It treats the weights as skinMatrix() in model.vert does.
std::vector<glm::vec3> skin_vertices(const Model& model, const Item& item, std::span<const glm::vec3> points,
                                     std::span<const glm::mat4> palette) {
    const auto carried = [&](std::size_t vertex, float joint) {
        if (!(joint >= 0 && joint < static_cast<float>(palette.size()))) return glm::vec3(0);
        return glm::vec3(palette[static_cast<std::size_t>(joint)] * glm::vec4(points[vertex], 1));
    };
    const auto& table = model.gltf_primitive(item).attributes;
    std::vector<glm::vec3> moved(points.size(), glm::vec3(0));
    std::vector<float> totals(points.size());
    std::vector<float> first_joints(points.size());
    for (std::size_t set = 0; set < model.primitive(item).joints.size(); ++set) {
        const Accessor* joints = model.attribute(item, table, "JOINTS_" + std::to_string(set), 4);
        const Accessor* weights = model.attribute(item, table, "WEIGHTS_" + std::to_string(set), 4);
        if (joints == nullptr || weights == nullptr) continue;
        const std::vector<float> bones = joints->read<float>();
        const std::vector<float> shares = weights->read<float>();
        for (std::size_t k = 0; k < bones.size(); ++k) {
            const std::size_t vertex = k / 4;
            if (set == 0 && k % 4 == 0) first_joints[vertex] = bones[k];
            if (shares[k] == 0) continue;
            moved[vertex] += shares[k] * carried(vertex, bones[k]);
            totals[vertex] += std::abs(shares[k]);
        }
    }
    for (std::size_t vertex = 0; vertex < moved.size(); ++vertex)
        moved[vertex] = totals[vertex] == 0 ? carried(vertex, first_joints[vertex]) : moved[vertex] / totals[vertex];
    return moved;
}

// Morphs them, and then skins them or repeats them for each instance.
std::vector<glm::vec3> move_vertices(const Model& model, const Item& item, const Pose& pose,
                                     std::span<const glm::mat4> palette) {
    const Primitive& primitive = model.primitive(item);
    std::vector<glm::vec3> points = model.scene.accessors[primitive.position].read<glm::vec3>();
    const std::vector<glm::vec3> deltas = morph_deltas(model, item, "POSITION", pose.weights[item.node]);
    for (std::size_t i = 0; i < deltas.size(); ++i) points[i] += deltas[i];

    if (is_skinned(model, item)) return skin_vertices(model, item, points, palette);
    std::vector<glm::vec3> moved;
    moved.reserve(palette.size() * points.size());
    for (const glm::mat4& matrix : palette) {
        for (const glm::vec3& point : points) moved.emplace_back(matrix * glm::vec4(point, 1));
    }
    return moved;
}

// An instance may be turned any way, so it counts as a ball.
void add_outline(const Model& model, const Item& item, const Pose& pose, std::vector<glm::vec3>& points) {
    const Node& node = model.scene.nodes[item.node];
    if (node.instance_rotation == none || is_skinned(model, item)) {
        std::ranges::copy(posed_vertices(model, item, pose), std::back_inserter(points));
        return;
    }
    float radius = 0;
    for (const glm::vec3& point : move_vertices(model, item, pose, std::array{glm::mat4(1)}))
        radius = std::max(radius, glm::length(point));
    for (const glm::mat4& matrix : instances_of(model.scene, node, pose.world[item.node], false)) {
        for (int axis = 0; axis < 3; ++axis) {
            points.emplace_back(matrix[3] + radius * matrix[axis]);
            points.emplace_back(matrix[3] - radius * matrix[axis]);
        }
    }
}

enum class Motion : std::uint8_t { travel, all };

std::vector<glm::vec3> outline_through(const Model& model, std::size_t clip, Motion motion) {
    const int steps = clip == none ? 0 : framing_steps;
    CharacterPlayer player(model);
    std::vector<glm::vec3> points;
    for (int step = 0; step <= steps; ++step) {
        const Playing playing{clip, model.duration(clip) * step / std::max(steps, 1)};
        const Pose pose = motion == Motion::travel ? player.travel_at(playing) : player.pose_at({playing}, nullptr);
        for (const Item& item : model.items) add_outline(model, item, pose, points);
        for (std::size_t node = 0; model.items.empty() && node < pose.world.size(); ++node)
            points.emplace_back(pose.world[node][3]);
    }
    std::erase_if(points, [](const glm::vec3& point) { return !std::isfinite(glm::dot(point, point)); });
    return points;
}

Bounds bounds_of(const std::vector<glm::vec3>& points) {
    if (points.empty()) return {.radius = 0};
    glm::vec3 low = points.front();
    glm::vec3 high = low;
    for (const glm::vec3& point : points) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    Bounds bounds{(low + high) / 2.0F, {0, (high.y - low.y) / 2}, 0};
    for (const glm::vec3& point : points) {
        const glm::vec3 offset = point - bounds.centre;
        bounds.radius = std::max(bounds.radius, glm::length(offset));
        bounds.reach.x = std::max(bounds.reach.x, std::hypot(offset.x, offset.z));
    }
    return bounds;
}

// Rounds a ball's radius up to a quarter of an octave and its centre to an eighth of that, so that the encoder's small
// errors seldom change it.
Bounds coarsened(const Bounds& exact) {
    constexpr float steps_per_octave = 4;
    constexpr float steps_per_radius = 8;
    const float radius = std::exp2(std::ceil(steps_per_octave * std::log2(exact.radius)) / steps_per_octave);
    const glm::vec3 centre = glm::round(steps_per_radius * exact.centre / radius) * radius / steps_per_radius;
    return {centre, glm::vec2(radius), radius};
}

}  // namespace

Pose CharacterPlayer::pose_at(const std::array<Playing, 2>& clips, const Mirror* mirror) {
    const Animation& animation = model_->animation;
    std::vector<Layer> layers;
    for (std::size_t i = 0; i < clips.size(); ++i) {
        if (clips[i].clip == none || clips[i].weight == 0) continue;
        animation.sample(clips[i].clip, clips[i].seconds, clips[i].ends, cursors_[i], sampled_[i]);
        layers.push_back({&sampled_[i], clips[i].weight});
    }
    blended_.blend(layers);
    const bool mirrors = mirror != nullptr && !layers.empty();
    if (mirrors) mirror->apply(blended_, mirrored_);
    return placed(mirrors ? mirrored_ : blended_, clips[0]);
}

Pose CharacterPlayer::travel_at(const Playing& playing) {
    const Animation& animation = model_->animation;
    LocalPose travel(animation);
    if (playing.clip == none) return placed(travel, playing);
    animation.sample(playing.clip, playing.seconds, playing.ends, cursors_[0], sampled_[0]);
    for (std::size_t joint = 0; joint < animation.joints().size(); ++joint) {
        const tinygltf::Node& node = model_->gltf.nodes[animation.joints()[joint].node];
        if (!node.children.empty() || node.mesh >= 0)
            travel.edit_translations()[joint] = sampled_[0].translations()[joint];
    }
    return placed(travel, playing);
}

Pose CharacterPlayer::placed(const LocalPose& local, const Playing& playing) {
    const Animation& animation = model_->animation;
    in_model_.update(local);

    const auto to_glm = [](const Matrix4& matrix) { return glm::make_mat4(matrix.data()); };
    Pose pose;
    const double duration = model_->duration(playing.clip);
    const bool loops = playing.ends == Ends::loop && duration > 0;
    pose.hidden = model_->visibility.hidden_at(model_->scene, playing.clip,
                                               loops ? std::fmod(playing.seconds, duration) : playing.seconds);
    std::ranges::transform(in_model_.matrices(), std::back_inserter(pose.world), to_glm);
    for (const Node& node : model_->scene.nodes) pose.weights.emplace_back(node.weights.begin(), node.weights.end());
    for (std::size_t joint = 0; joint < animation.joints().size(); ++joint)
        pose.weights[animation.joints()[joint].node].assign(local.weights(joint).begin(), local.weights(joint).end());
    const Skeleton skeleton = animation.skeleton();
    for (std::size_t skin = 0; skin < skeleton.skin_count(); ++skin) {
        std::vector<Matrix4> matrices(skeleton.skin_nodes(skin).size());
        in_model_.write_skin(skin, matrices);
        std::ranges::transform(matrices, std::back_inserter(pose.skins.emplace_back()), to_glm);
    }
    return pose;
}

bool is_skinned(const Model& model, const Item& item) {
    return model.scene.nodes[item.node].skin != none && !model.primitive(item).joints.empty();
}

std::vector<glm::mat4> palette_of(const Model& model, const Item& item, const Pose& pose) {
    const Node& node = model.scene.nodes[item.node];
    if (!is_skinned(model, item)) return instances_of(model.scene, node, pose.world[item.node], true);
    return pose.skins[node.skin].empty() ? std::vector{glm::mat4(1)} : pose.skins[node.skin];
}

std::vector<glm::vec3> morph_deltas(const Model& model, const Item& item, const std::string& semantic,
                                    std::span<const float> weights) {
    const auto& targets = model.gltf_primitive(item).targets;
    std::vector<glm::vec3> sum;
    for (std::size_t i = 0; i < std::min(targets.size(), weights.size()); ++i) {
        const Accessor* target = weights[i] == 0 ? nullptr : model.attribute(item, targets[i], semantic, 3);
        if (target == nullptr) continue;
        const std::vector<glm::vec3> deltas = target->read<glm::vec3>();
        sum.resize(deltas.size(), glm::vec3(0));
        for (std::size_t vertex = 0; vertex < sum.size(); ++vertex) sum[vertex] += weights[i] * deltas[vertex];
    }
    return sum;
}

std::vector<glm::vec3> posed_vertices(const Model& model, const Item& item, const Pose& pose) {
    return move_vertices(model, item, pose, palette_of(model, item, pose));
}

Bounds framing_bounds(const Model& model, std::size_t clip) {
    Bounds bounds = bounds_of(outline_through(model, clip, Motion::travel));
    if (clip != none) {
        // Turns and scales count only where the model would be lost without them, and then in coarse steps.
        const Bounds whole = bounds_of(outline_through(model, clip, Motion::all));
        const bool leaves = glm::distance(whole.centre, bounds.centre) + whole.radius > 2 * bounds.radius;
        const bool dwindles = whole.radius < bounds.radius / 4;
        if (whole.radius > 0 && (leaves || dwindles)) bounds = coarsened(whole);
    }
    if (bounds.radius == 0) return {bounds.centre};
    if (clip != none) {
        // Limbs need room to swing.
        bounds.reach = 1.1F * glm::vec2(std::max(bounds.reach.x, 0.6F * bounds.radius), bounds.radius);
    } else {
        // A flat model needs room to be seen from above.
        bounds.reach = glm::max(bounds.reach + glm::vec2(0, 0.15F * bounds.reach.x), 0.5F * bounds.radius);
    }
    return bounds;
}

}  // namespace cubewarp::viewer
