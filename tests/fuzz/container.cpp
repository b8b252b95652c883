// Any bytes as a file. It is either refused with an Error, or encodes or packs to a file that reads back. The runtime,
// which has a reader of its own, either refuses it or plays it.
#include <cstdio>
#include <cstdlib>
#include <cubewarp/runtime.hpp>

#include "decoder/gltf/assemble.hpp"
#include "decoder/gltf/read.hpp"
#include "encoder/pipeline/encode.hpp"
#include "encoder/pipeline/inventory.hpp"
#include "encoder/pipeline/pack.hpp"
#include "encoder/report/report_text.hpp"
#include "encoder/rewrite/compact_clips.hpp"

namespace {

void play_clips(std::span<const std::uint8_t> file, const cubewarp::ReadOptions& options) try {
    using namespace cubewarp;
    const Animation animation = Animation::load(file, options);
    Cursor cursor(animation);
    LocalPose pose(animation);
    for (std::size_t clip = 0; clip < animation.clips().size(); ++clip) {
        for (const double share : {0.0, 0.4, 1.0})
            animation.sample(clip, share * animation.clips()[clip].duration_seconds, Ends::hold, cursor, pose);
    }
    ModelPose(animation).update(pose);
} catch (const cubewarp::Error&) {
    return;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace cubewarp;
    EncodeOptions options;
    options.read.max_decoded_bytes = 1 << 16;
    options.meshopt = size % 2 == 1;
    if (size % 3 == 1) options.pose_error_distance = 0.01;
    if (size % 5 == 1) options.layout = Layout::stream, options.frame_error_degrees = 2;

    play_clips({data, size}, options.read);

    std::vector<std::uint8_t> glb;
    try {
        Document document = read_document(Bytes({data, size}, nullptr), options.read);
        inventory_text(take_inventory(document, ""));
        report_text(size % 7 < 2 ? pack_document(document, {}, Workers(1))
                                 : encode_document(document, options, Workers(1)));
        compact_clips(document);
        embed_images(document);
        const Assembly assembly = assemble(document);
        glb = make_glb(document, assembly.binary).flatten();
    } catch (const Error& refusal) {
        if (!refusal.cause().starts_with("the encoder's check")) return 0;
        std::puts(refusal.what());
        std::abort();
    }
    read_document(Bytes(std::move(glb)));
    return 0;
}
