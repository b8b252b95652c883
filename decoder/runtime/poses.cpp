// The poses that a game holds, and the masks that blend them.
#include <algorithm>
#include <cassert>

#include <cubewarp/runtime.hpp>

#include "decoder/runtime/blend.hpp"
#include "decoder/runtime/library.hpp"
#include "decoder/runtime/model_space.hpp"

namespace cubewarp {
namespace {

template <std::size_t N>
std::span<const std::array<float, N>> arrays_at(const std::vector<float>& values, std::size_t first,
                                                std::size_t count) {
    return {reinterpret_cast<const std::array<float, N>*>(values.data() + first), count};
}

// Of a pose that is not constant.
template <class T>
std::span<T> for_editing(std::span<const T> values) {
    return {const_cast<T*>(values.data()), values.size()};
}

}  // namespace

LocalPose::LocalPose(const Animation& animation) : body_(animation.library_->body), values_(body_->rest) {}

std::span<const std::array<float, 4>> LocalPose::rotations() const {
    return arrays_at<4>(values_, 0, body_->layout.joints);
}

std::span<const std::array<float, 3>> LocalPose::translations() const {
    return arrays_at<3>(values_, body_->layout.translation(0), body_->layout.joints);
}

std::span<const std::array<float, 3>> LocalPose::scales() const {
    return arrays_at<3>(values_, body_->layout.scale(0), body_->layout.joints);
}

std::span<const float> LocalPose::weights(std::size_t joint) const {
    assert(joint < body_->joints.size());
    const runtime::PoseLayout::Morphs morphs = body_->layout.weights(joint);
    return std::span(values_).subspan(morphs.first, morphs.count);
}

void LocalPose::note_edit() noexcept {
    first_changed_ = 0;
    end_changed_ = static_cast<std::uint32_t>(body_->layout.spare());
}

std::span<std::array<float, 4>> LocalPose::edit_rotations() noexcept {
    note_edit();
    return for_editing(rotations());
}

std::span<std::array<float, 3>> LocalPose::edit_translations() noexcept {
    note_edit();
    return for_editing(translations());
}

std::span<std::array<float, 3>> LocalPose::edit_scales() noexcept {
    note_edit();
    return for_editing(scales());
}

std::span<float> LocalPose::edit_weights(std::size_t joint) noexcept {
    note_edit();
    return for_editing(weights(joint));
}

void LocalPose::blend(std::span<const Layer> layers) noexcept {
    [[maybe_unused]] const auto suits = [&](const LocalPose* other) { return other != this && other->body_ == body_; };
    for ([[maybe_unused]] const Layer& layer : layers) {
        assert(layer.pose != nullptr && suits(layer.pose) && layer.weight >= 0);
        assert(layer.relative_to == nullptr || suits(layer.relative_to));
        assert(layer.mask == nullptr || layer.mask->body_ == body_);
    }
    note_edit();
    runtime::blend_poses(body_->layout, layers, body_->rest.data(), values_.data());
}

JointMask::JointMask(const Animation& animation, float weight)
    : body_(animation.library_->body), weights_(body_->joints.size() + runtime::widest_vector, weight) {
    assert(weight >= 0);
}

void JointMask::set_branch(std::size_t node, float weight) noexcept {
    assert(node < body_->links.size() && weight >= 0);
    for (std::size_t joint = 0; joint < body_->joints.size(); ++joint) {
        std::size_t above = body_->joints[joint].node;
        while (above != node && above != Skeleton::none) above = body_->parent(above);
        if (above == node) weights_[joint] = weight;
    }
}

std::span<float> JointMask::weights() noexcept {
    return std::span(weights_).first(body_->joints.size());
}

ModelPose::ModelPose(const Animation& animation)
    : body_(animation.library_->body),
      plan_(std::make_shared<const runtime::ModelPlan>(*body_)),
      locals_(plan_->make_planes(*body_)) {
    std::vector<Affine> at_rest(body_->links.size() + 1);
    for (const std::size_t node : body_->parents_first) {
        at_rest[node] = at_rest[std::min(body_->parent(node), body_->links.size())] *
                        body_->local_transform(node, body_->rest.data());
    }
    matrices_.resize(at_rest.size());
    std::ranges::transform(at_rest, matrices_.begin(), runtime::matrix_of);
}

void ModelPose::update(const LocalPose& pose) noexcept {
    assert(pose.body_ == body_);
    runtime::find_model_matrices(*plan_, body_->layout, pose.values_.data(), locals_.data(), matrices_.data());
}

void ModelPose::write_skin(std::size_t skin, std::span<Matrix4> matrices) const noexcept {
    assert(skin < body_->skins.size() && matrices.size() >= body_->skins[skin].nodes.size());
    runtime::find_skin_matrices(body_->skins[skin], matrices_.data(), matrices.data());
}

}  // namespace cubewarp
