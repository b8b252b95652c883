#include "encoder/codec/meshes/symbol_writer.hpp"

namespace cubewarp::meshes {

void SymbolWriter::finish(std::vector<std::uint8_t>& payload) const {
    std::vector<std::uint32_t> words;
    std::uint64_t state = least_state;
    for (std::size_t i = runs_.size(); i-- > 0;) {
        const Run& run = runs_[i];
        if (state >= (std::uint64_t{run.slots} << (63 - run.total_bits))) {
            words.push_back(static_cast<std::uint32_t>(state));
            state >>= 32;
        }
        state = ((state / run.slots) << run.total_bits) + state % run.slots + run.start;
    }
    words.push_back(static_cast<std::uint32_t>(state));
    words.push_back(static_cast<std::uint32_t>(state >> 32));
    std::ranges::reverse(words);
    for (const std::uint32_t word : words) {
        for (unsigned shift = 0; shift < 32; shift += 8) payload.push_back(static_cast<std::uint8_t>(word >> shift));
    }
}

}  // namespace cubewarp::meshes
