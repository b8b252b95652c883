// Passes values down and up the tree of nodes. Each takes a value for every node.
#pragma once

#include <algorithm>
#include <cassert>
#include <functional>
#include <numeric>
#include <vector>

#include "decoder/scene/scene.hpp"

namespace cubewarp {

// From the roots to the leaves, each value becomes combine(its own, its parent's).
template <class T, class Combine>
std::vector<T> fold_down(const Scene& scene, std::vector<T> values, Combine combine) {
    assert(values.size() == scene.nodes.size());
    for (const std::size_t node : scene.parents_first) {
        const std::size_t parent = scene.nodes[node].parent;
        if (parent != none) values[node] = combine(T(values[node]), T(values[parent]));
    }
    return values;
}

// From the leaves to the roots, each value becomes combine(its own, a child's), for every child.
template <class T, class Combine>
std::vector<T> fold_up(const Scene& scene, std::vector<T> values, Combine combine) {
    assert(values.size() == scene.nodes.size());
    for (auto node = scene.parents_first.rbegin(); node != scene.parents_first.rend(); ++node) {
        const std::size_t parent = scene.nodes[*node].parent;
        if (parent != none) values[parent] = combine(T(values[parent]), T(values[*node]));
    }
    return values;
}

// The marked nodes and all that hang below them.
inline std::vector<bool> with_descendants(const Scene& scene, std::vector<bool> marked) {
    return fold_down(scene, std::move(marked), std::logical_or());
}

// The marked nodes and all that carry them.
inline std::vector<bool> with_ancestors(const Scene& scene, std::vector<bool> marked) {
    return fold_up(scene, std::move(marked), std::logical_or());
}

// By node: the greatest sum of weights on any path from a root to a leaf through it. No weight may be negative.
inline std::vector<double> heaviest_chains(const Scene& scene, std::vector<double> weights) {
    return fold_up(scene, fold_down(scene, std::move(weights), std::plus()),
                   [](double a, double b) { return std::max(a, b); });
}

// Sets of nodes that grow by being joined.
class NodeGroups {
  public:
    explicit NodeGroups(std::size_t count) : leaders_(count) { std::iota(leaders_.begin(), leaders_.end(), 0); }

    std::size_t leader_of(std::size_t node) {
        while (leaders_[node] != node) {
            leaders_[node] = leaders_[leaders_[node]];
            node = leaders_[node];
        }
        return node;
    }

    void join(std::size_t a, std::size_t b) { leaders_[leader_of(a)] = leader_of(b); }

  private:
    std::vector<std::size_t> leaders_;
};

}  // namespace cubewarp
