// Joints are paired by name, from the roots down, so a node is only ever compared with its siblings and with the
// children of its parent's opposite. Among so few, a loose reading of the names is safe. An avatar's humanoid
// bones say more than names do, and a caller's pairs more than both.
#include "decoder/mirror/pairing.hpp"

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
        // In "LHip" the H starts a word, since a small letter follows it.
        const bool capital = is(std::isupper, i) && (!is(std::isupper, i - 1) || is(std::islower, i + 1));
        const bool starts_or_ends_number = is(std::isdigit, i) != is(std::isdigit, i - 1);
        if (!words.back().empty() && (separates || capital || starts_or_ends_number)) words.emplace_back();
        if (!separates) words.back() += static_cast<char>(std::tolower(static_cast<unsigned char>(name[i])));
    }
    return words;
}

// -1 for l, 1 for r, and otherwise 0.
int side_of_letter(char letter) {
    if (letter == 'l') return -1;
    return letter == 'r' ? 1 : 0;
}

// Ways to read a name as a side (-1 for left, 1 for right) and the rest, from the strictest on.
struct SidedName {
    enum Spelling : std::uint8_t {
        // A word of the name says the side. Exporters number their nodes, so numbers may have to be ignored.
        every_word,
        last_number_ignored,
        all_numbers_ignored,
        // These are guesses, and count only if they pair.
        first_letter,           // "lfemur"
        word_inside,            // "armleft"
        second_of_two_letters,  // "paw_FL"
        first_of_two_letters,   // "paw_LF"
        abbreviation,           // "Lf_arm"
        spelling_count
    };
    static constexpr std::size_t sure_spellings = first_letter;

    int side = 0;
    std::array<std::pair<int, std::string>, spelling_count> spellings;

    explicit SidedName(std::string_view name) {
        constexpr std::array<std::pair<std::string_view, int>, 4> sides{
            {{"left", -1}, {"right", 1}, {"左", -1}, {"右", 1}}};
        std::string stem;
        std::string without_numbers;
        std::string without_last_number;
        for (std::string word : words_of(name)) {
            int found = word.size() == 1 ? side_of_letter(word[0]) : 0;
            if (found != 0) word.clear();
            for (const auto& [prefix, sign] : sides) {
                if (found != 0 || !word.starts_with(prefix)) continue;
                found = sign;
                word.erase(0, prefix.size());
            }
            if (side == 0) side = found;
            const bool is_number = word.find_first_not_of("0123456789") == std::string::npos;
            without_last_number = is_number ? stem : stem + word;
            stem += word;
            if (!is_number) without_numbers += word;
        }
        spellings[every_word] = {side, stem};
        spellings[last_number_ignored] = {side, without_last_number};
        spellings[all_numbers_ignored] = {side, without_numbers};
        if (side != 0) return;
        if (stem.starts_with('l') || stem.starts_with('r'))
            spellings[first_letter] = {side_of_letter(stem[0]), stem.substr(1)};
        for (const auto& [word, sign] : sides) {
            if (const std::size_t at = stem.rfind(word); at != std::string::npos)
                spellings[word_inside] = {sign, std::string(stem).erase(at, word.size())};
        }
        read_abbreviations(words_of(name));
    }

    void read_abbreviations(std::vector<std::string> words) {
        if (words.back().starts_with('0')) words.pop_back();  // An exporter's number.
        for (std::size_t i = 0; i < words.size(); ++i) {
            const std::string& word = words[i];
            const auto read = [&](std::size_t spelling, char letter, const std::string& rest) {
                if (side_of_letter(letter) == 0) return;
                spellings[spelling] = {side_of_letter(letter), ""};
                for (std::size_t k = 0; k < words.size(); ++k)
                    spellings[spelling].second += (k == i ? rest : words[k]) + " ";
            };
            if (word.size() == 2) {
                read(second_of_two_letters, word[1], word.substr(0, 1));
                read(first_of_two_letters, word[0], word.substr(1));
            }
            if (word == "lf" || word == "lt" || word == "lft" || word == "rt" || word == "rgt")
                read(abbreviation, word[0], "");
        }
    }
};

class Pairing {
  public:
    Pairing(const Rig& rig, NamePairs given)
        : rig_(rig), children_(rig.bones.size() + 1), chosen_(rig.bones.size(), none), humanoid_(chosen_) {
        for (std::size_t node = 0; node < rig.bones.size(); ++node) {
            names_.emplace_back(rig.bones[node].name);
            if (!rig.bones[node].is_expression) children_[slot(rig.bones[node].parent)].push_back(node);
        }
        read_humanoid();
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
        pair_expressions();
        pair_children(none, none);
        for (const std::size_t node : rig_.parents_first) {
            if (opposites_[node] != none && node <= opposites_[node]) pair_children(node, opposites_[node]);
        }
        for (std::size_t node = 0; node < chosen_.size(); ++node) {
            if (chosen_[node] == none || opposites_[node] == chosen_[node]) continue;
            throw Error(pointer_to("nodes", node), rig_.bones[node].label + " and " + rig_.bones[chosen_[node]].label +
                                                       " cannot be a pair: their parents must be the same or a pair");
        }
        // A mesh or a prop only follows its parent.
        const auto carries = [&](std::size_t node) { return node != none && rig_.bones[node].carries_joint; };
        for (std::size_t node = 0; node < opposites_.size(); ++node) {
            if (!carries(node) && !carries(opposites_[node])) opposites_[node] = none;
        }
        return opposites_;
    }

  private:
    std::size_t slot(std::size_t parent) const { return parent == none ? rig_.bones.size() : parent; }

    std::size_t named(const std::string& name) const {
        const auto found = std::ranges::find(rig_.bones, name, &Rig::Bone::name);
        if (found != rig_.bones.end()) return static_cast<std::size_t>(found - rig_.bones.begin());
        for (std::size_t node = 0; node < rig_.bones.size(); ++node) {
            if (name == std::to_string(node)) return node;
        }
        throw Error("", "the map names " + in_quotes(name) + ", but no node has that name or index");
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
            if (left.size() != 1 || right.size() != 1) continue;
            opposites_[left[0]] = right[0];
            opposites_[right[0]] = left[0];
        }
    }

    // The helper nodes above two opposite bones are opposites too, up to where their chains meet.
    void read_humanoid() {
        constexpr std::string_view left = "left";
        for (const auto& [name, node] : rig_.avatar.bones) {
            if (!name.starts_with(left) && !name.starts_with("right")) humanoid_[node] = node;
        }
        for (const auto& [name, node] : rig_.avatar.bones) {
            if (!name.starts_with(left)) continue;
            const auto right = rig_.avatar.bones.find("right" + name.substr(left.size()));
            if (right == rig_.avatar.bones.end()) continue;
            std::size_t a = node;
            std::size_t b = right->second;
            while (a != b && a != none && b != none && humanoid_[a] == none && humanoid_[b] == none) {
                humanoid_[a] = b;
                humanoid_[b] = a;
                a = rig_.bones[a].parent;
                b = rig_.bones[b].parent;
            }
        }
    }

    // These go by the expressions' names, wherever their nodes hang.
    void pair_expressions() {
        std::vector<std::size_t> nodes;
        for (const auto& [name, node] : rig_.avatar.expressions) {
            nodes.push_back(node);
            names_[node] = SidedName(name);
            if (chosen_[node] != none && rig_.bones[chosen_[node]].is_expression) opposites_[node] = chosen_[node];
        }
        for (const std::size_t spelling : {SidedName::every_word, SidedName::word_inside})
            pair_by(nodes, [&](std::size_t node) { return names_[node].spellings[spelling]; });
        for (const std::size_t node : nodes) {
            if (is_free(node) && names_[node].side == 0) opposites_[node] = node;
        }
    }

    void pair_children(std::size_t parent, std::size_t opposite) {
        std::vector<std::size_t> nodes = children_[slot(parent)];
        if (opposite != parent) std::ranges::copy(children_[opposite], std::back_inserter(nodes));
        for (const std::size_t node : nodes) {
            const std::size_t wanted = rig_.bones[node].parent == parent ? opposite : parent;
            std::size_t other = chosen_[node];
            if (other == none && humanoid_[node] != none && chosen_[humanoid_[node]] == none) other = humanoid_[node];
            if (other != none && rig_.bones[other].parent == wanted && !rig_.bones[other].is_expression)
                opposites_[node] = other;
        }
        // A joint may be opposite a node that no clip moves, but another joint comes first.
        std::vector<std::size_t> joints = nodes;
        std::erase_if(joints, [&](std::size_t node) { return !rig_.bones[node].carries_joint; });
        for (const std::vector<std::size_t>* candidates : {&joints, &nodes}) {
            for (std::size_t spelling = 0; spelling < SidedName::spelling_count; ++spelling) {
                pair_by(*candidates, [&](std::size_t node) {
                    const auto& [side, stem] = names_[node].spellings[spelling];
                    // Below a pair, a node's side is its parent's.
                    const bool by_parent = opposite != parent && (side != 0 || spelling < SidedName::sure_spellings);
                    const int parent_side = rig_.bones[node].parent == parent ? -1 : 1;
                    return std::pair(by_parent ? parent_side : side, stem);
                });
            }
        }
        for (const std::size_t node : nodes) {
            if (opposite == parent && is_free(node) && names_[node].side == 0) opposites_[node] = node;
        }
    }

    const Rig& rig_;
    std::vector<SidedName> names_;
    std::vector<std::vector<std::size_t>> children_;  // The last are the roots.
    // By node: the opposite that the caller gave it, the one that the avatar gives it, and the one that it has got.
    std::vector<std::size_t> chosen_;
    std::vector<std::size_t> humanoid_;
    std::vector<std::size_t> opposites_;
};

}  // namespace

std::vector<std::size_t> pair_joints(const Rig& rig, NamePairs given) {
    return Pairing(rig, given).run();
}

std::vector<std::size_t> pair_names(std::span<const std::string> own, std::span<const std::string> others) {
    using Reading = std::pair<int, std::string>;
    std::vector<Reading> readings;
    std::map<Reading, std::size_t> firsts;
    for (const std::string& name : others) {
        firsts.emplace(SidedName(name).spellings[SidedName::every_word], readings.size());
        readings.push_back(SidedName(name).spellings[SidedName::every_word]);
    }
    std::vector<std::size_t> opposites(own.size(), none);
    for (std::size_t i = 0; i < own.size(); ++i) {
        const auto [side, stem] = SidedName(own[i]).spellings[SidedName::every_word];
        auto found = firsts.find({-side, stem});
        if (found == firsts.end()) found = firsts.find({side, stem});
        if (found != firsts.end())
            opposites[i] = i < readings.size() && readings[i] == found->first ? i : found->second;
    }
    return opposites;
}

}  // namespace cubewarp::runtime
