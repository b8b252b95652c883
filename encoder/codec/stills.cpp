#include "encoder/codec/stills.hpp"

#include <algorithm>
#include <cassert>

namespace cubewarp {
namespace {

// Pieces of even length, since a short one predicts badly.
void add_moving_pieces(const Twins& twins, std::size_t first, std::size_t end, std::size_t longest,
                       std::vector<Piece>& pieces) {
    while (first < end) {
        const std::size_t parts = (end - first + longest - 1) / longest;
        std::size_t stop = first + (end - first) / parts;
        while (stop < end && twins[stop] == twins[stop - 1]) --stop;
        assert(stop > first);
        pieces.push_back({first, static_cast<std::uint32_t>(stop - first), false});
        first = stop;
    }
}

// With `holds_closing_run`, the run that closes a loop is a hold however short it is.
std::vector<Piece> cut_at_runs(const Twins& twins, const CuttingRule& rule, bool holds_closing_run) {
    const auto is_break = [&](std::size_t key) { return std::ranges::binary_search(rule.breaks, key); };
    std::vector<Piece> pieces;
    std::size_t uncut = 0;
    for (std::size_t run = 0, end = 0; run < twins.size(); run = end) {
        end = run + 1;
        while (end < twins.size() && twins[end] == twins[run] && !is_break(end)) ++end;
        const bool is_hold = end - run >= rule.shortest_hold || (holds_closing_run && run > 0 && twins[run] == 0);
        if (!is_hold && !is_break(run)) continue;
        add_moving_pieces(twins, uncut, run, rule.longest, pieces);
        uncut = is_hold ? end : run;
        if (is_hold) pieces.push_back({run, static_cast<std::uint32_t>(end - run), true});
    }
    add_moving_pieces(twins, uncut, twins.size(), rule.longest, pieces);
    return pieces;
}

}  // namespace

Twins find_twins(std::span<const Quat> keys) {
    return find_twins(keys.size(),
                      [&](std::size_t a, std::size_t b) { return keys[a] == keys[b] || keys[a] == negate(keys[b]); });
}

bool has_holds(const Twins& twins) {
    return std::ranges::adjacent_find(twins) != twins.end();
}

std::vector<Piece> cut_into_pieces(const Twins& twins, const CuttingRule& rule) {
    std::vector<Piece> pieces = cut_at_runs(twins, rule, false);
    const bool is_loop = twins.back() == 0;
    return is_loop && pieces.size() > 1 ? cut_at_runs(twins, rule, true) : pieces;
}

}  // namespace cubewarp
