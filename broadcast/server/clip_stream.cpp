// Chooses where to cut each clip, makes its blocks once, and says when each datagram of the endless loop is due.
#include "broadcast/server/clip_stream.hpp"

#include <cassert>

#include "broadcast/server/tiles.hpp"
#include "decoder/gltf/readable.hpp"

namespace cubewarp::broadcast {
namespace {

// Every block is made at the start and listed in the header, so one stray key at a huge time would exhaust the memory.
constexpr double most_blocks = 100'000;

// A flipbook that holds still is cut after this long all the same, since every receiver runs a longest block behind.
constexpr double longest_tile_seconds = 3;

// A cut at a change of tiles must leave this share of a block's length before it, and this much of the clip after it.
constexpr double least_share_before_cut = 0.75;
constexpr double least_share_after_cut = 0.25;

// A shorter clip counts as a single pose.
constexpr double least_duration = 1e-3;

double end_of(const std::vector<TimeSlot>& slots) {
    return slots.empty() ? 0 : slots.back().end_seconds;
}

// Equal spans from the last slot's end on, so that none is a stub.
void add_even_slots(double end, double block_seconds, std::vector<TimeSlot>& slots) {
    const double start = end_of(slots);
    const auto count = static_cast<std::size_t>(std::max(1.0, std::round((end - start) / block_seconds)));
    for (std::size_t i = 1; i <= count; ++i) {
        const double part_way = start + (end - start) * static_cast<double>(i) / static_cast<double>(count);
        const auto edge = static_cast<float>(i == count ? end : part_way);
        slots.push_back({static_cast<float>(end_of(slots)), edge, edge, 0});
    }
}

// A flipbook is cut where its tiles change, since a shorter block would only repeat them.
std::vector<TimeSlot> make_slots(double duration, double block_seconds, const std::set<float>& changes) {
    const double length = changes.empty() ? block_seconds : std::max(block_seconds, longest_tile_seconds);
    std::vector<TimeSlot> slots;
    for (const float change : changes) {
        const bool room_before = change - end_of(slots) >= least_share_before_cut * block_seconds;
        const bool room_after = duration - change >= least_share_after_cut * block_seconds;
        if (room_before && room_after) add_even_slots(change, length, slots);
    }
    // A clip of one pose still takes time to send.
    add_even_slots(duration < least_duration ? block_seconds : duration, length, slots);
    return slots;
}

}  // namespace

double ClipStream::due_seconds(const Position& position) const {
    const TimeSlot& slot = slots[position.block];
    const double share = static_cast<double>(position.part) / static_cast<double>(part_count(slot.size));
    return static_cast<double>(position.loop) * slots.back().end_seconds + slot.start_seconds +
           share * (slot.end_seconds - slot.start_seconds);
}

std::vector<std::uint8_t> ClipStream::datagram(const Position& position) const {
    assert(position.block < slots.size() && position.part < part_count(slots[position.block].size));
    const TimeSlot& slot = slots[position.block];
    const auto rest = std::span(blocks[position.block].bytes).subspan(position.part * part_size);
    return write_datagram({.stream = id,
                           .block = static_cast<std::uint32_t>(position.block),
                           .block_size = slot.size,
                           .frames = blocks[position.block].frames,
                           .part = static_cast<std::uint16_t>(position.part),
                           .start_seconds = slot.start_seconds,
                           .end_seconds = slot.end_seconds,
                           .clock_microseconds = static_cast<std::uint64_t>(1e6 * due_seconds(position)),
                           .data = rest.first(std::min(part_size, rest.size()))});
}

Position ClipStream::after(Position position) const {
    if (++position.part < part_count(slots[position.block].size)) return position;
    if (position.block + 1 < slots.size()) return {position.loop, position.block + 1, 0};
    return {position.loop + 1, 0, 0};
}

std::size_t ClipStream::loop_bytes() const {
    std::size_t bytes = 0;
    for (const TimeSlot& slot : slots) bytes += slot.size + part_count(slot.size) * datagram_header_size;
    return bytes;
}

std::vector<ClipStream> make_clip_streams(const Document& document, const std::string& file, std::uint32_t first_id,
                                          double block_seconds) {
    assert(block_seconds > 0);
    require_readable(document, Needs::motion);
    const Scene scene(document);
    const StillModel still = make_still_model(document);
    DigitCache digits;
    std::vector<ClipStream> streams;
    for (std::size_t index = 0; index < scene.clips.size(); ++index) {
        const Clip& clip = scene.clips[index];
        if (clip.samplers.empty()) continue;
        const ClipCutter cutter(document, scene, index, digits);
        const double duration = cutter.duration();
        if (duration / block_seconds > most_blocks)
            throw Error(pointer_to("animations", index), clip.label + " would take over 100,000 blocks; raise --block");

        const TileCutter tiles(document, scene, clip, still.tiles);
        ClipStream stream;
        stream.file = file;
        stream.clip = clip.name;
        stream.id = static_cast<std::uint32_t>(first_id + streams.size());
        stream.manifest = {{"stream", stream.id}};
        stream.model = still.glb;
        stream.slots = make_slots(duration, block_seconds, tiles.changes());
        cutter.describe(still.accessor_count, stream.manifest);
        tiles.describe(stream.manifest);
        Json list = Json::array();
        for (TimeSlot& slot : stream.slots) {
            std::vector<std::uint8_t>& bytes = stream.blocks.emplace_back(cutter.cut(slot)).bytes;
            tiles.cut(slot, &slot == &stream.slots.back(), bytes);
            const std::size_t size = bytes.size();
            if (size > max_block_size)
                throw Error(pointer_to("animations", index), clip.label + " has a block of over 30 MB; lower --block");
            slot.size = static_cast<std::uint32_t>(size);
            list.push_back({slot.end_seconds, slot.alone_seconds, slot.size});
        }
        set(stream.manifest, "blocks", std::move(list));
        streams.push_back(std::move(stream));
    }
    if (streams.empty()) throw Error("", "has no clip to serve");
    return streams;
}

}  // namespace cubewarp::broadcast
