// Any bytes as a request, a datagram, a block of a real stream, or a manifest. Each is used or refused, and no more.
#include <cstdlib>

#include "broadcast/client/playout.hpp"
#include "broadcast/protocol/request.hpp"
#include "broadcast/server/clip_stream.hpp"
#include "decoder/gltf/read.hpp"
#include "encoder/pipeline/encode.hpp"
#include "samples/generator/cloth.hpp"

namespace cubewarp::broadcast {
namespace {

// A cloth that also turns and travels, so that a block has every section.
const ClipStream& fuzzed_stream() {
    static const ClipStream stream = [] {
        samples::Builder builder = samples::waving_cloth(2, 2, 8, false);
        const std::size_t times = builder.add_times({0, 0.1F});
        builder.add_channel(0, 0, "rotation", times,
                            builder.add_accessor(std::vector<Quat>{{0, 0, 0, 1}, {0, 0.6F, 0, 0.8F}}, "VEC4"));
        builder.add_channel(0, 0, "translation", times,
                            builder.add_accessor(std::vector<Float3>{{0, 0, 0}, {1, 2, 3}}, "VEC3"));
        Document document = read_document(Bytes(builder.glb()));
        EncodeOptions options;
        options.vertex_error_percent = 1;
        options.translation_error_distance = 1e-4;
        encode_document(document, options, Workers(1));
        return make_clip_streams(document, "", 1)[0];
    }();
    return stream;
}

// The input is laid over sound bytes, so the fuzzer starts deep inside each parser.
std::vector<std::uint8_t> overlaid(std::span<const std::uint8_t> sound, std::span<const std::uint8_t> changes) {
    std::vector<std::uint8_t> bytes(sound.begin(), sound.end());
    for (; changes.size() >= 3; changes = changes.subspan(3)) {
        const std::size_t at = (changes[0] * 256 + changes[1]) % (bytes.size() + 1);
        if (at == bytes.size()) bytes.emplace_back();
        bytes[at] = changes[2];
    }
    return bytes;
}

void fuzz_stream(const ClipStream& stream, unsigned choice, std::span<const std::uint8_t> input) {
    const std::string manifest = print_json(stream.manifest);
    Receiver receiver(Recording(parse_json(overlaid(bytes_of(manifest), choice == 0 ? input : input.first(0))),
                                stream.model, {{}, 1 << 16}));
    receiver.accept(choice == 1 ? std::vector(input.begin(), input.end()) : overlaid(stream.datagram({}), input), 0);

    ClipStream changed = stream;
    changed.blocks[0].bytes = overlaid(stream.blocks[0].bytes, choice == 2 ? input : input.first(0));
    for (Position at; at.loop == 0; at = changed.after(at)) receiver.accept(changed.datagram(at), 0);
    if (!receiver.recording().has(0)) return;
    const Animation animation = receiver.recording().animation_of(0);
    Cursor cursor(animation);
    LocalPose pose(animation);
    animation.sample(0, showing_at(receiver, 1).value_or(Showing{0, 0.05}).seconds, Ends::hold, cursor, pose);
}

}  // namespace
}  // namespace cubewarp::broadcast

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace cubewarp::broadcast;
    if (size == 0) return 0;
    const std::string line(data + 1, data + size);
    read_reply_size("OK " + line);
    for (const std::string start : {"", "CUBEWARP/1 ", "CUBEWARP/1 SUBSCRIBE "}) {
        const std::optional<Request> request = read_request(start + line);
        if (request && read_request(write_request(*request)) != request) std::abort();
    }
    const ClipStream& stream = fuzzed_stream();
    try {
        fuzz_stream(stream, data[0] % 3, {data + 1, size - 1});
    } catch (const cubewarp::Error&) {
        if (data[0] % 3 != 0) std::abort();
    }
    return 0;
}
