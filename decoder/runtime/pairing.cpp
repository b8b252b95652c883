#include "decoder/runtime/pairing.hpp"

#include <algorithm>
#include <cctype>
#include <map>

namespace cubewarp::runtime {
namespace {

// In lower case. "mixamorig:LHipJoint2" has the words mixamorig, l, hip, joint and 2.
std::vector<std::string> words_of(std::string_view name) {
    const auto is = [&](int (*test)(int), std::size_t i) {
        return i < name.size() && test(static_cast<unsigned char>(name[i])) != 0;
    };
    std::vector<std::string> words(1);
    for (std::size_t i = 0; i < name.size(); ++i) {
        const bool separates = is(std::ispunct, i) || is(std::isspace, i);
        const bool capital = is(std::isupper, i) && (!is(std::isupper, i - 1) || is(std::islower, i + 1));
        if (!words.back().empty() && (separates || capital || is(std::isdigit, i) != is(std::isdigit, i - 1)))
            words.emplace_back();
        if (!separates) words.back() += static_cast<char>(std::tolower(static_cast<unsigned char>(name[i])));
    }
    return words;
}

struct SidedName {
    int side = 0;  // -1 for left, 1 for right.
    std::string stem, stem_without_numbers, stem_without_suffix;
    int initial = 0;  // As in "lfemur", which is a side only if there is an "rfemur".

    explicit SidedName(std::string_view name) {
        for (std::string word : words_of(name)) {
            int found = word == "l" ? -1 : word == "r" ? 1 : 0;
            for (const auto& [prefix, sign] : {std::pair("left", -1), {"right", 1}, {"左", -1}, {"右", 1}}) {
                if (found == 0 && word.starts_with(prefix))
                    found = sign, word.erase(0, std::string_view(prefix).size());
            }
            if (word.size() == 1 && found != 0) word.clear();
            if (side == 0) side = found;
            stem_without_suffix = stem;
            stem += word;
            if (word.find_first_not_of("0123456789") != std::string::npos) stem_without_numbers += word;
        }
        if (stem.empty() || std::isdigit(static_cast<unsigned char>(stem.back())) == 0) stem_without_suffix = stem;
        if (side == 0) initial = stem.starts_with('l') ? -1 : stem.starts_with('r') ? 1 : 0;
    }
};

class Pairing {
  public:
    Pairing(const Rig& rig, NamePairs given)
        : rig_(rig), children_(rig.bones.size() + 1), chosen_(rig.bones.size(), none) {
        for (std::size_t node = 0; node < rig.bones.size(); ++node) {
            names_.emplace_back(rig.bones[node].name);
            if (rig.bones[node].carries_joint) children_[slot(rig.bones[node].parent)].push_back(node);
        }
        for (const auto& [first, second] : given) {
            const std::size_t a = named(first);
            const std::size_t b = named(second);
            if ((chosen_[a] != none && chosen_[a] != b) || (chosen_[b] != none && chosen_[b] != a)) {
                throw Error("", "the map gives " + in_quotes(chosen_[a] != none ? first : second) + " two opposites");
            }
            chosen_[a] = b;
            chosen_[b] = a;
        }
    }

    std::vector<std::size_t> run() {
        opposites_.assign(rig_.bones.size(), none);
        pair_children(none, none);
        for (const std::size_t node : rig_.parents_first) {
            if (opposites_[node] != none && node <= opposites_[node]) pair_children(node, opposites_[node]);
        }
        for (std::size_t node = 0; node < chosen_.size(); ++node) {
            if (chosen_[node] == none || opposites_[node] == chosen_[node]) continue;
            throw Error(pointer_to("nodes", node),
                        rig_.bones[node].label + " and " + rig_.bones[chosen_[node]].label +
                            " cannot be a pair: both must be joints, and their parents must be the same or a pair");
        }
        return opposites_;
    }

  private:
    std::size_t slot(std::size_t parent) const { return parent == none ? rig_.bones.size() : parent; }

    std::size_t named(const std::string& name) const {
        const auto found = std::ranges::find(rig_.bones, name, &Rig::Bone::name);
        if (found == rig_.bones.end())
            throw Error("", "the map names " + in_quotes(name) + ", but no node has that name");
        return static_cast<std::size_t>(found - rig_.bones.begin());
    }

    bool is_free(std::size_t node) const { return opposites_[node] == none && chosen_[node] == none; }

    // Pairs the nodes whose key is on one node of each side. `key` gives a side and a text.
    template <class Key>
    void pair_by(std::span<const std::size_t> nodes, Key key) {
        std::map<std::string, std::array<std::vector<std::size_t>, 2>> sides;
        for (const std::size_t node : nodes) {
            const auto [side, text] = key(node);
            if (side != 0 && is_free(node)) sides[text][side < 0 ? 0 : 1].push_back(node);
        }
        for (const auto& entry : sides) {
            const auto& [left, right] = entry.second;
            if (left.size() == 1 && right.size() == 1) opposites_[left[0]] = right[0], opposites_[right[0]] = left[0];
        }
    }

    void pair_children(std::size_t parent, std::size_t opposite) {
        std::vector<std::size_t> nodes = children_[slot(parent)];
        if (opposite != parent) std::ranges::copy(children_[opposite], std::back_inserter(nodes));
        for (const std::size_t node : nodes) {
            const std::size_t wanted = rig_.bones[node].parent == parent ? opposite : parent;
            if (chosen_[node] != none && rig_.bones[chosen_[node]].parent == wanted &&
                rig_.bones[chosen_[node]].carries_joint)
                opposites_[node] = chosen_[node];
        }
        // Below a pair, a node's side is its parent's. Exporters number their nodes, so numbers may have to be ignored.
        const auto side = [&](std::size_t node, int by_name) {
            return opposite == parent ? by_name : rig_.bones[node].parent == parent ? -1 : 1;
        };
        pair_by(nodes, [&](std::size_t node) { return std::pair(side(node, names_[node].side), names_[node].stem); });
        pair_by(nodes, [&](std::size_t node) {
            return std::pair(side(node, names_[node].side), names_[node].stem_without_numbers);
        });
        pair_by(nodes, [&](std::size_t node) {
            return std::pair(side(node, names_[node].side), names_[node].stem_without_suffix);
        });
        pair_by(nodes, [&](std::size_t node) {
            const SidedName& name = names_[node];
            return name.initial == 0 ? std::pair(0, std::string())
                                     : std::pair(side(node, name.initial), name.stem.substr(1));
        });
        for (const std::size_t node : nodes) {
            if (opposite == parent && is_free(node) && names_[node].side == 0) opposites_[node] = node;
        }
    }

    const Rig& rig_;
    std::vector<SidedName> names_;
    std::vector<std::vector<std::size_t>> children_;  // The last are the roots.
    std::vector<std::size_t> chosen_, opposites_;
};

}  // namespace

std::vector<std::size_t> pair_joints(const Rig& rig, NamePairs given) {
    return Pairing(rig, given).run();
}

}  // namespace cubewarp::runtime
