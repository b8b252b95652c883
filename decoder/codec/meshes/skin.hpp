// Joints and weights, four to a point. Most points have just the skin of a neighbour, or of their mirror image. The
// others mostly have their neighbours' joints, with weights close to theirs.
#pragma once

#include "decoder/codec/meshes/positions.hpp"

namespace cubewarp::meshes {

// An influence is one number, with its weight above its joint. A point's four are sorted, the greatest first, and one
// of no weight is zero.
constexpr std::uint32_t influence_of(std::uint32_t joint, std::uint32_t weight) {
    return (weight & 0xFFFF) == 0 ? 0 : weight << 16 | (joint & 0xFFFF);
}
constexpr std::uint32_t joint_of(std::uint32_t influence) {
    return influence & 0xFFFF;
}
constexpr std::uint32_t weight_of(std::uint32_t influence) {
    return influence >> 16;
}

// Puts it in its place among the four, and drops the least.
inline void add_influence(Numbers& skin, std::uint32_t influence) {
    for (std::uint32_t& held : skin) {
        const std::uint32_t lesser = std::min(held, influence);
        held = std::max(held, influence);
        influence = lesser;
    }
}

// The first kinds are copies. From `blended` on, each stands for one more joint that no neighbour has.
enum SkinKind : std::uint8_t { like_from, like_to, like_image, blended };

// The joints of a point's neighbours, with a guess at each one's weight. The heaviest is the first.
struct SkinGuess {
    struct Entry {
        std::uint32_t joint, weight;
        unsigned holders;  // Bit 0 is set if `from` has it, bit 1 if `to` has, and bit 2 if the third has.
    };

    std::array<Entry, 8> entries;
    unsigned count = 0;
};

class SkinWalk {
  public:
    // It fills workspace.numbers. The positions must be known.
    SkinWalk(Workspace& workspace, const ArrayHeader& array);

    std::uint32_t count() const { return surface_.point_count; }

    // What a kind before `blended` gives the point. It is all zeros if there is no such neighbour.
    Numbers copy_for(std::uint32_t point, unsigned kind) const;
    SkinGuess guess_for(std::uint32_t point) const;

    // For a writer, `wanted` is the point's skin, and `strangers` are the influences that the guess lacks.
    template <class Coder>
    bool code(Coder& coder, std::uint32_t point, std::uint8_t kind, const Numbers& wanted, const Numbers& strangers) {
        coder.symbol(kind_model(point), kind);
        if (kind > blended + strangers.size()) return false;
        numbers_[point] =
            kind < blended ? copy_for(point, kind) : code_blend(coder, point, kind - blended, wanted, strangers);
        hints_[point].sizes[1] = std::min<std::uint8_t>(kind, blended);
        if (kind < blended) hints_[point].sizes[0] = 0;
        if (kind != like_image) learn_images(point);
        return true;
    }

  private:
    SymbolModel& kind_model(std::uint32_t point) const;
    void learn_images(std::uint32_t point);

    template <class Coder>
    Numbers code_blend(Coder& coder, std::uint32_t point, unsigned stranger_count, const Numbers& wanted,
                       const Numbers& strangers) {
        const SkinGuess guess = guess_for(point);
        const Neighbours& around = surface_.points[point].around;
        const unsigned near = point > 0 ? hints_[around.from].sizes[0] + hints_[around.to].sizes[0] : 0;
        Numbers skin{};
        std::uint32_t rest = total_;
        unsigned largest = 0;
        // Where the weights have a total, the heaviest guess takes what is left of it.
        const unsigned first_coded = total_ > 0 ? 1 : 0;
        for (unsigned i = first_coded; i < guess.count; ++i) {
            const SkinGuess::Entry& entry = guess.entries[i];
            std::uint32_t weight = 0;
            for (const std::uint32_t influence : wanted)
                weight += joint_of(influence) == entry.joint ? weight_of(influence) : 0;
            std::uint8_t is_there = weight > 0 ? 1 : 0;
            const unsigned heft = size_of(entry.weight);
            const unsigned lightness = std::min(3U, (size_of(guess.entries[0].weight) - heft) / 2);
            coder.symbol(models_.is_there[4 * entry.holders + lightness], is_there);
            if (is_there == 0) continue;
            // A mean, in 16ths, of the neighbours' sizes and the weight's own.
            const unsigned expected = std::min(long_size, (3 * near + 8 * heft + 8) / 16);
            largest = std::max(largest, coder.number(models_.weight[expected], entry.weight, weight));
            add_influence(skin, influence_of(entry.joint, weight));
            rest -= weight;
        }
        for (unsigned i = 0; i < stranger_count; ++i) {
            std::uint32_t joint = joint_of(strangers[i]);
            std::uint32_t weight = weight_of(strangers[i]);
            coder.number(models_.joint, guess.count > 0 ? guess.entries[0].joint : 0, joint);
            coder.number(models_.new_weight[near / 2], 0, weight);
            add_influence(skin, influence_of(joint, weight));
            rest -= weight;
        }
        if (first_coded > 0 && guess.count > 0) add_influence(skin, influence_of(guess.entries[0].joint, rest));
        hints_[point].sizes[0] = static_cast<std::uint8_t>(largest);
        return skin;
    }

    Surface surface_;
    SkinModels& models_;
    const PointGuess* guesses_;
    Numbers* numbers_;
    Hint* hints_;  // The largest size of a weight's difference, and then the kind.
    std::uint32_t total_;
    std::array<std::uint16_t, 256> image_joints_;  // By the low byte of a joint: the joint on the other side.
};

}  // namespace cubewarp::meshes
