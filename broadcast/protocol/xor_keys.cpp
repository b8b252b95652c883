#include "broadcast/protocol/xor_keys.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include "encoder/codec/byte_writer.hpp"

namespace cubewarp::broadcast {

void write_xor_keys(std::span<const std::uint8_t> keys, std::size_t key_size, std::vector<std::uint8_t>& block) {
    assert(key_size > 0 && keys.size() % key_size == 0);
    std::vector<std::uint8_t> changes(keys.begin(), keys.end());
    for (std::size_t i = key_size; i < keys.size(); ++i) changes[i] ^= keys[i - key_size];
    // A shorter run saves no more than its two counts cost.
    constexpr std::array<std::uint8_t, 3> shortest_run{};
    for (auto literal = changes.begin(); literal != changes.end();) {
        const auto zeros = std::search(literal, changes.end(), shortest_run.begin(), shortest_run.end());
        const auto end = std::find_if(zeros, changes.end(), [](std::uint8_t byte) { return byte != 0; });
        write_varint(block, static_cast<std::uint32_t>(zeros - literal));
        block.insert(block.end(), literal, zeros);
        write_varint(block, static_cast<std::uint32_t>(end - zeros));
        literal = end;
    }
}

bool read_xor_keys(ByteReader& reader, std::size_t key_size, std::span<std::uint8_t> keys) {
    for (std::size_t done = 0; done < keys.size();) {
        const auto literal = reader.bytes(reader.varint());
        const std::uint64_t length = literal.size() + std::uint64_t{reader.varint()};
        if (reader.status() != Status::ok || length == 0 || length > keys.size() - done) return false;
        const auto run = keys.subspan(done, length);
        std::ranges::copy(literal, run.begin());
        std::ranges::fill(run.subspan(literal.size()), 0);
        done += run.size();
    }
    for (std::size_t i = key_size; i < keys.size(); ++i) keys[i] ^= keys[i - key_size];
    return true;
}

}  // namespace cubewarp::broadcast
