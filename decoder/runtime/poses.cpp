// The poses that a game holds, and the masks that blend them.
#include <algorithm>
#include <cassert>

#include <cubewarp/runtime.hpp>

#include "decoder/runtime/blend.hpp"
#include "decoder/runtime/library.hpp"

namespace cubewarp {
namespace {

template <std::size_t N>
std::span<const std::array<float, N>> arrays_at(const std::vector<float>& values, std::size_t first,
                                                std::size_t count) {
    return {reinterpret_cast<const std::array<float, N>*>(values.data() + first), count};
}

// Of a pose that is not constant.
template <class T>
std::span<T> for_editing(std::span<const T> values, bool& is_edited) {
    is_edited = true;
    return {const_cast<T*>(values.data()), values.size()};
}

}  // namespace

LocalPose::LocalPose(const Animation& animation) : library_(animation.library_), values_(library_->rest) {}

std::span<const std::array<float, 4>> LocalPose::rotations() const {
    return arrays_at<4>(values_, 0, library_->layout.joints);
}

std::span<const std::array<float, 3>> LocalPose::translations() const {
    return arrays_at<3>(values_, library_->layout.translation(0), library_->layout.joints);
}

std::span<const std::array<float, 3>> LocalPose::scales() const {
    return arrays_at<3>(values_, library_->layout.scale(0), library_->layout.joints);
}

std::span<const float> LocalPose::weights(std::size_t joint) const {
    assert(joint < library_->joints.size());
    const std::vector<std::size_t>& starts = library_->layout.weight_starts;
    return std::span(values_).subspan(starts[joint], starts[joint + 1] - starts[joint]);
}

std::span<std::array<float, 4>> LocalPose::edit_rotations() noexcept {
    return for_editing(rotations(), is_edited_);
}

std::span<std::array<float, 3>> LocalPose::edit_translations() noexcept {
    return for_editing(translations(), is_edited_);
}

std::span<std::array<float, 3>> LocalPose::edit_scales() noexcept {
    return for_editing(scales(), is_edited_);
}

std::span<float> LocalPose::edit_weights(std::size_t joint) noexcept {
    return for_editing(weights(joint), is_edited_);
}

void LocalPose::blend(std::span<const Layer> layers) noexcept {
    [[maybe_unused]] const auto suits = [&](const LocalPose* other) {
        return other != this && other->library_ == library_;
    };
    for ([[maybe_unused]] const Layer& layer : layers) {
        assert(layer.pose != nullptr && suits(layer.pose) && layer.weight >= 0);
        assert(layer.relative_to == nullptr || suits(layer.relative_to));
        assert(layer.mask == nullptr || layer.mask->library_ == library_);
    }
    is_edited_ = true;
    runtime::blend_poses(library_->layout, layers, library_->rest.data(), values_.data());
}

JointMask::JointMask(const Animation& animation, float weight)
    : library_(animation.library_), weights_(library_->joints.size() + runtime::chunk_lanes, weight) {
    assert(weight >= 0);
}

void JointMask::set_branch(std::size_t node, float weight) noexcept {
    const std::vector<Skeleton::Node>& nodes = library_->skeleton.nodes;
    assert(node < nodes.size() && weight >= 0);
    for (std::size_t joint = 0; joint < library_->joints.size(); ++joint) {
        std::size_t above = library_->joints[joint].node;
        while (above != node && above != Skeleton::none) above = nodes[above].parent;
        if (above == node) weights_[joint] = weight;
    }
}

std::span<float> JointMask::weights() noexcept {
    return std::span(weights_).first(library_->joints.size());
}

ModelPose::ModelPose(const Animation& animation)
    : library_(animation.library_), locals_(library_->model_plan.make_planes(library_->skeleton)) {
    matrices_.reserve(library_->skeleton.nodes.size() + 1);
    for (const Affine& at_rest : library_->rig.stances.front()) matrices_.push_back(runtime::matrix_of(at_rest));
    matrices_.push_back(runtime::matrix_of({}));
}

void ModelPose::update(const LocalPose& pose) noexcept {
    assert(pose.library_ == library_);
    runtime::find_model_matrices(library_->model_plan, library_->layout, pose.values_.data(), locals_.data(),
                                 matrices_.data());
}

void ModelPose::write_skin(std::size_t skin, std::span<Matrix4> matrices) const noexcept {
    assert(skin < library_->skeleton.skins.size() && matrices.size() >= library_->skeleton.skins[skin].nodes.size());
    runtime::find_skin_matrices(library_->skeleton.skins[skin], matrices_.data(), matrices.data());
}

}  // namespace cubewarp
