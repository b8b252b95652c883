// The public view of a body.
#include <cassert>

#include <cubewarp/runtime.hpp>

#include "decoder/runtime/body.hpp"
#include "decoder/runtime/model_space.hpp"

namespace cubewarp {

std::size_t Skeleton::size() const {
    return body_->links.size();
}

std::string_view Skeleton::name(std::size_t node) const {
    assert(node < size());
    return body_->name(node);
}

std::size_t Skeleton::parent(std::size_t node) const {
    assert(node < size());
    return body_->parent(node);
}

std::size_t Skeleton::joint(std::size_t node) const {
    assert(node < size());
    return body_->joint(node);
}

Matrix4 Skeleton::rest(std::size_t node) const {
    assert(node < size());
    return runtime::matrix_of(body_->local_transform(node, body_->rest.data()));
}

std::span<const std::uint32_t> Skeleton::parents_first() const {
    return body_->parents_first;
}

std::size_t Skeleton::find(std::string_view name) const {
    for (std::size_t node = 0; node < size(); ++node) {
        if (body_->name(node) == name) return node;
    }
    return none;
}

std::size_t Skeleton::skin_count() const {
    return body_->skins.size();
}

std::span<const std::uint32_t> Skeleton::skin_nodes(std::size_t skin) const {
    assert(skin < skin_count());
    return body_->skins[skin].nodes;
}

Matrix4 Skeleton::inverse_bind(std::size_t skin, std::size_t index) const {
    assert(index < skin_nodes(skin).size());
    return runtime::matrix_of(runtime::affine_of(body_->skins[skin].inverse_binds[index]));
}

}  // namespace cubewarp
