// An accessor says where its keys lie among the decoded bytes. This turns that into a count of keys from the payload's
// start, and finds the track that holds them.
#include "decoder/gltf/digit_run.hpp"

namespace cubewarp {

DigitRun find_digits(const Document& document, const Accessor& values, bool cubic, DigitCache& cache) {
    const Run& run = values.dense;
    if (!values.has_view() || values.is_sparse() || document.views[run.view].compression != cubewarp_extension)
        return {};
    const Bytes& payload = document.views[run.view].payload;
    ByteReader reader(payload);
    PayloadHeader header;
    if (read_header(reader, header) != Status::ok || header.info.mode != Mode::rotations) return {};
    const std::size_t size = element_size(Mode::rotations, header.info.format);
    if (run.stride != size || run.element_size != size || run.offset % size != 0) return {};

    // The plain keys come first, at one element each. A cubic key takes three.
    const std::size_t plain = header.info.count - header.tangents.cubic_count;
    const std::size_t element = run.offset / size;
    std::size_t first = element;
    if (cubic) {
        if (element < plain || (element - plain) % 3 != 0) return {};
        first = plain + (element - plain) / 3;
    } else if (element + run.count > plain) {
        return {};
    }
    const std::size_t count = run.count / (cubic ? 3 : 1);
    const auto [entry, is_new] = cache.try_emplace(run.view);
    if (is_new && read_digits(payload, entry->second) != Status::ok) entry->second.clear();
    for (const DigitTrack& track : entry->second) {
        if (first + count <= track.digits.size()) return {&track.grid, std::span(track.digits).subspan(first, count)};
        if (first < track.digits.size()) break;
        first -= track.digits.size();
    }
    return {};
}

}  // namespace cubewarp
