#include "encoder/measure/flipbook/branch.hpp"

#include <algorithm>

namespace cubewarp::flipbook {

ChannelIndex::ChannelIndex(const Scene& indexed) : scene(indexed) {
    for (std::size_t clip = 0; clip < scene.clips.size(); ++clip) {
        for (const Channel& channel : scene.clips[clip].channels) {
            if (channel.node != none && channel.path <= Path::weights && scene.playable(scene.clips[clip], channel))
                channels[{clip, channel.node}].push_back(&channel);
        }
    }
}

Branch::Branch(const ChannelIndex& index, std::size_t clip, std::size_t node) {
    add_chain(index, clip, node);
    const std::size_t skin = index.scene.nodes[node].skin;
    if (skin == none) return;
    for (const std::size_t joint : index.scene.skins[skin].joints) add_chain(index, clip, joint);
}

void Branch::add_chain(const ChannelIndex& index, std::size_t clip, std::size_t last) {
    const Scene& scene = index.scene;
    std::vector<std::size_t> missing;
    for (std::size_t node = last; node != none && !link_of_.contains(node); node = scene.nodes[node].parent)
        missing.push_back(node);
    std::ranges::reverse(missing);
    for (const std::size_t node : missing) {
        const Node& own = scene.nodes[node];
        link_of_[node] = links_.size();
        links_.push_back({&own, own.parent == none ? none : link_of_.at(own.parent), own.weights});
        const auto found = index.channels.find({clip, node});
        if (found == index.channels.end()) continue;
        for (const Channel* channel : found->second) {
            const Curve curve = scene.curve(scene.clips[clip].samplers[channel->sampler]);
            links_.back().curves.at(static_cast<std::size_t>(channel->path)) = curve;
            if (channel->path == Path::weights) links_.back().weights.resize(curve.weight_count());
        }
    }
}

void Branch::pose(double seconds) {
    for (Link& link : links_) {
        auto& [translation, rotation, scale, weights] = link.curves;
        const Node& node = *link.node;
        Affine local = node.rest;
        if (translation || rotation || scale) {
            local = Affine::from(translation ? translation->vector(seconds) : node.translation,
                                 rotation ? rotation->rotation(seconds) : node.rotation,
                                 scale ? scale->vector(seconds) : node.scale);
        }
        link.world = link.parent == none ? local : links_[link.parent].world * local;
        if (weights) weights->weights(seconds, link.weights);
    }
}

}  // namespace cubewarp::flipbook
