#include "broadcast/protocol/residue.hpp"

#include <algorithm>
#include <array>

#include "encoder/codec/byte_writer.hpp"

namespace cubewarp::broadcast {

void write_residue(std::span<const std::uint8_t> keys, std::size_t key_size, std::vector<std::uint8_t>& block) {
    std::vector<std::uint8_t> changes(keys.begin(), keys.end());
    for (std::size_t i = key_size; i < keys.size(); ++i) changes[i] ^= keys[i - key_size];
    // A shorter run saves no more than its two counts cost.
    constexpr std::array<std::uint8_t, 3> worthwhile{};
    for (auto next = changes.begin(); next != changes.end();) {
        const auto run = std::search(next, changes.end(), worthwhile.begin(), worthwhile.end());
        write_varint(block, static_cast<std::uint32_t>(run - next));
        block.insert(block.end(), next, run);
        next = std::find_if(run, changes.end(), [](std::uint8_t byte) { return byte != 0; });
        write_varint(block, static_cast<std::uint32_t>(next - run));
    }
}

bool read_residue(ByteReader& reader, std::size_t key_size, std::span<std::uint8_t> keys) {
    for (std::size_t done = 0; done < keys.size();) {
        const auto literal = reader.bytes(reader.varint());
        const std::uint64_t length = literal.size() + std::uint64_t{reader.varint()};
        if (reader.status() != Status::ok || length == 0 || length > keys.size() - done) return false;
        const auto run = keys.subspan(done, length);
        std::fill(std::ranges::copy(literal, run.begin()).out, run.end(), 0);
        done += run.size();
    }
    for (std::size_t i = key_size; i < keys.size(); ++i) keys[i] ^= keys[i - key_size];
    return true;
}

}  // namespace cubewarp::broadcast
