#include "broadcast/server/programme.hpp"

#include "broadcast/server/tiles.hpp"

namespace cubewarp::broadcast {
namespace {

constexpr double most_blocks = 100'000;

// Equal spans from the last slot's end on, so that none is a stub.
void add_even_slots(double end, double block_seconds, std::vector<Slot>& slots) {
    const double start = slots.empty() ? 0 : slots.back().end_seconds;
    const auto count = static_cast<std::size_t>(std::max(1.0, std::round((end - start) / block_seconds)));
    for (std::size_t i = 1; i <= count; ++i) {
        const auto edge = static_cast<float>(
            i == count ? end : start + (end - start) * static_cast<double>(i) / static_cast<double>(count));
        slots.push_back({slots.empty() ? 0 : slots.back().end_seconds, edge, edge, 0});
    }
}

// A flipbook is cut where its tiles change, since a shorter block would only repeat them.
std::vector<Slot> make_slots(double duration, double block_seconds, const std::set<float>& changes) {
    constexpr double longest_for_tiles = 3;
    const double length = changes.empty() ? block_seconds : std::max(block_seconds, longest_for_tiles);
    std::vector<Slot> slots;
    for (const float change : changes) {
        const double start = slots.empty() ? 0 : slots.back().end_seconds;
        if (change - start >= 0.75 * block_seconds && duration - change >= 0.25 * block_seconds)
            add_even_slots(change, length, slots);
    }
    // A clip of one pose still takes time to send.
    add_even_slots(duration < 1e-3 ? block_seconds : duration, length, slots);
    return slots;
}

}  // namespace

double Programme::due_seconds(const Position& position) const {
    const Slot& slot = slots[position.block];
    const double share = static_cast<double>(position.part) / static_cast<double>(part_count(slot.size));
    return static_cast<double>(position.loop) * slots.back().end_seconds + slot.start_seconds +
           share * (slot.end_seconds - slot.start_seconds);
}

std::vector<std::uint8_t> Programme::datagram(const Position& position) const {
    const Slot& slot = slots[position.block];
    const auto rest = std::span(blocks[position.block].bytes).subspan(position.part * part_size);
    return write_datagram({stream, static_cast<std::uint32_t>(position.block), slot.size, blocks[position.block].frames,
                           static_cast<std::uint16_t>(position.part), slot.start_seconds, slot.end_seconds,
                           static_cast<std::uint64_t>(1e6 * due_seconds(position)),
                           rest.first(std::min(part_size, rest.size()))});
}

Position Programme::after(Position position) const {
    if (++position.part < part_count(slots[position.block].size)) return position;
    return position.block + 1 < slots.size() ? Position{position.loop, position.block + 1}
                                             : Position{position.loop + 1};
}

std::size_t Programme::loop_bytes() const {
    std::size_t bytes = 0;
    for (const Slot& slot : slots) bytes += slot.size + part_count(slot.size) * datagram_header_size;
    return bytes;
}

std::vector<Programme> make_programmes(const Document& document, const std::string& file, std::uint32_t first_stream,
                                       double block_seconds) {
    const Scene scene(document);
    const StillModel still = make_still_model(document);
    runtime::DigitCache digits;
    std::vector<Programme> programmes;
    for (std::size_t index = 0; index < scene.clips.size(); ++index) {
        const Clip& clip = scene.clips[index];
        if (clip.samplers.empty()) continue;
        const ClipCutter cutter(document, scene, index, digits);
        const double duration = cutter.duration();
        if (duration / block_seconds > most_blocks)
            throw Error(pointer_to("animations", index), clip.label + " would take over 100,000 blocks; raise --block");

        const TileCutter tiles(document, scene, clip, still.tiles);
        const auto stream = static_cast<std::uint32_t>(first_stream + programmes.size());
        Programme programme{file,      clip.name,
                            stream,    {{"stream", stream}},
                            still.glb, make_slots(duration, block_seconds, tiles.changes()),
                            {}};
        cutter.describe(still.accessor_count, programme.manifest);
        tiles.describe(programme.manifest);
        Json list = Json::array();
        for (Slot& slot : programme.slots) {
            std::vector<std::uint8_t>& bytes = programme.blocks.emplace_back(cutter.cut(slot)).bytes;
            tiles.cut(slot, &slot == &programme.slots.back(), bytes);
            const std::size_t size = bytes.size();
            if (size > max_block_size)
                throw Error(pointer_to("animations", index), clip.label + " has a block of over 30 MB; lower --block");
            slot.size = static_cast<std::uint32_t>(size);
            list.push_back({slot.end_seconds, slot.alone_seconds, slot.size});
        }
        set(programme.manifest, "blocks", std::move(list));
        programmes.push_back(std::move(programme));
    }
    if (programmes.empty()) throw Error("", "has no clip to serve");
    return programmes;
}

}  // namespace cubewarp::broadcast
