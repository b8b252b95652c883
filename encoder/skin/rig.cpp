#include "encoder/skin/rig.hpp"

namespace cubewarp::skin {

Joint::Joint(const Vec3& at, std::size_t block_count)
    : pivot(at), keys_(block_count * frames_per_block), blocks_(block_count) {
    for (std::size_t frame = 0; frame < keys_.size(); ++frame) set_key(frame, {at});
}

void Joint::set_key(std::size_t frame, const Key& key) {
    assert(frame < keys_.size());
    keys_[frame] = key;
    const Affine matrix = key.matrix();
    KeyBlock& block = blocks_[block_of(frame)];
    for (std::size_t k = 0; k < 3; ++k) set_vector(block.linear[k], row_of(frame), matrix.column(k));
    set_vector(block.origin, row_of(frame), key.translation);
}

void Joint::move_pivot(const Vec3& to) {
    if (to == pivot) return;
    const Vec3 shift = direction(minus(to, pivot));
    pivot = to;
    for (std::size_t frame = 0; frame < keys_.size(); ++frame) {
        const Key& key = keys_[frame];
        set_key(frame, {key.matrix() * shift, key.rotation, key.scale});
    }
}

std::vector<std::vector<Member>> Rig::members(const Motion& motion) const {
    assert(bindings.size() == motion.point_count());
    std::vector<std::vector<Member>> lists(joints.size());
    for (std::uint32_t point = 0; point < bindings.size(); ++point) {
        for (const Influence& on : bindings[point].used()) {
            const Joint& joint = joints[on.joint];
            lists[on.joint].push_back(
                {point, on.weight(), joint.local(motion.rest[point]), joint.local_normal(motion, point)});
        }
    }
    return lists;
}

void Rig::drop_idle_joints() {
    std::vector<bool> busy(joints.size());
    for (const Binding& binding : bindings) {
        for (const Influence& on : binding.used()) busy[on.joint] = true;
    }
    std::vector<Joint> kept;
    std::vector<std::uint16_t> new_index(joints.size());
    for (std::size_t j = 0; j < joints.size(); ++j) {
        new_index[j] = static_cast<std::uint16_t>(kept.size());
        if (busy[j]) kept.push_back(std::move(joints[j]));
    }
    joints = std::move(kept);
    for (Binding& binding : bindings) {
        for (Influence& on : binding.used()) on.joint = new_index[on.joint];
    }
}

}  // namespace cubewarp::skin
