// Streams through a simulated network, on a simulated clock.
#include "broadcast/client/playout.hpp"
#include "broadcast/server/clip_stream.hpp"
#include "broadcast/server/recode.hpp"
#include "decoder/runtime/library.hpp"
#include "encoder/measure/extent.hpp"
#include "tests/broadcast/served.hpp"
#include "tests/support/packing.hpp"
#include "tests/support/program.hpp"

namespace cubewarp::test {
namespace {

using namespace broadcast;

Receiver receiver_of(const ClipStream& stream) {
    return Receiver(Recording(Json::parse(stream.manifest.dump()), stream.model));
}

// Whether a block alone gives the pose that the whole clip does.
bool plays_right(const Animation& whole, const Recording& recording, const Showing& showing) {
    const Animation part = recording.animation_of(showing.block);
    std::array cursors{Cursor(whole), Cursor(part)};
    std::array poses{LocalPose(whole), LocalPose(part)};
    whole.sample(0, showing.seconds, Ends::hold, cursors[0], poses[0]);
    part.sample(0, showing.seconds, Ends::hold, cursors[1], poses[1]);
    bool same = std::ranges::equal(poses[0].translations(), poses[1].translations()) &&
                std::ranges::equal(poses[0].scales(), poses[1].scales());
    for (std::size_t joint = 0; joint < whole.joints().size(); ++joint) {
        same = same &&
               rotation_degrees(widen(poses[0].rotations()[joint]), widen(poses[1].rotations()[joint])) < 0.001 &&
               std::ranges::equal(poses[0].weights(joint), poses[1].weights(joint));
    }
    return same;
}

}  // namespace

TEST_CASE("lost, repeated, reordered and damaged datagrams cost only their own block") {
    for (const Document& served : {served_skeleton(), served_flipbook(), open(samples::skinned_walk())}) {
        const ClipStream stream = make_clip_streams(served, "", 7, 0.2)[0];
        const Animation whole(std::make_shared<const runtime::Library>(served, Scene(served)));
        const double duration = stream.slots.back().end_seconds;
        std::size_t holds = 0;
        std::size_t resumptions = 0;
        for (std::uint64_t seed = 0; seed < 12; ++seed) {
            Random random(seed);
            std::multimap<double, std::vector<std::uint8_t>> arrivals;
            for (Position at; at.loop < 8; at = stream.after(at)) {
                std::vector<std::uint8_t> bytes = stream.datagram(at);
                REQUIRE(bytes.size() <= 512);
                // Of a hundred datagrams, five are lost, three are damaged, and ten come twice.
                const std::uint64_t fate = random.below(100);
                if (fate >= 5 && fate < 8) bytes[random.below(bytes.size())] ^= 1 << random.below(8);
                for (int copies = fate < 5 ? 0 : fate < 90 ? 1 : 2; copies > 0; --copies)
                    arrivals.emplace(stream.due_seconds(at) + random.between(0, 0.09), bytes);
            }
            Receiver receiver = receiver_of(stream);
            const Recording& recording = receiver.recording();
            bool held = false;
            auto next = arrivals.lower_bound(random.between(0, duration));
            double now = next->first;
            while (now < 8 * duration) {
                now += now < 3 * duration ? 0.11 : duration;
                for (; next != arrivals.end() && next->first <= now; ++next)
                    receiver.accept(next->second, 1000 + next->first);
                const std::optional<Showing> showing = showing_at(receiver, 1000 + now);
                const double due =
                    receiver.stream_clock(1000 + now).value_or(0) - longest_slot_seconds(stream.slots) - jitter_seconds;
                if (due >= 0)
                    CHECK(showing.has_value() == recording.has(slot_at(stream.slots, std::fmod(due, duration))));
                if (showing && seed < 3) CHECK(plays_right(whole, recording, *showing));
                if (held && showing) ++resumptions;
                held = due >= 0 && !showing;
                if (held) ++holds;
            }
            REQUIRE(recording.missing() == 0);
            if (seed == 0) check_recording(served, 0, read_document(Bytes(plain_glb(recording.document()))));
        }
        CHECK(holds > 0);
        CHECK(resumptions > 0);
    }
}

TEST_CASE("a header has no animation, a flipbook's tiles travel once, and a block needs no other") {
    const Document served = served_flipbook();
    const ClipStream stream = make_clip_streams(served, "", 7, 0.1)[0];
    const Document still = read_document(stream.model);
    CHECK_FALSE(still.json.contains("animations"));
    std::size_t tile_bytes = 0;
    for (const View& view : served.views)
        tile_bytes += contains(view.compression, "CUBEWARP") && view.data.size() > 20000 ? view.payload.size() : 0;
    CHECK(still.stored_bytes() + tile_bytes < served.stored_bytes());
    CHECK(stream.loop_bytes() < tile_bytes * 3 / 2 + 1000);

    REQUIRE(stream.slots.size() > 1);
    const Scene scene(served);
    for (std::size_t block = 0; block < stream.slots.size(); ++block) {
        Recording recording(stream.manifest, stream.model);
        CHECK_FALSE(recording.add(block, std::span(stream.blocks[block].bytes).first(stream.slots[block].size - 1)));
        REQUIRE(recording.add(block, stream.blocks[block].bytes));
        Curve curve = scene.curve(scene.clips[0].samplers[0]);
        std::vector<double> weights(curve.weight_count());
        for (const double seconds : {stream.slots[block].start_seconds, stream.slots[block].alone_seconds}) {
            curve.weights(seconds, weights);
            for (std::size_t target = 0; target < weights.size(); ++target) {
                const std::string pointer = "/meshes/0/primitives/0/targets/" + std::to_string(target) + "/POSITION";
                if (weights[target] != 0)
                    CHECK(values_at<float>(served, pointer) == values_at<float>(recording.document(), pointer));
            }
        }
    }
}

TEST_CASE("a packed file can be served bit for bit, and its header has no payload of a clip") {
    const Document served = read_document(packed_walk);
    const std::vector<ClipStream> streams = make_clip_streams(served, "", 7, 0.5);
    REQUIRE(streams.size() == 2);
    CHECK_FALSE(contains(stored_json(streams[0].model).dump(), "CLIP"));
    for (std::size_t clip = 0; clip < streams.size(); ++clip) {
        const ClipStream& stream = streams[clip];
        Recording recording(stream.manifest, stream.model);
        for (std::size_t block = 0; block < stream.blocks.size(); ++block)
            REQUIRE(recording.add(block, stream.blocks[block].bytes));
        check_recording(served, clip, recording.document());
    }
}

TEST_CASE("a packed file that is coded again costs about what an encoded one does, and strays no more than it says") {
    const Document packed = read_document(packed_walk);
    Document served = packed;
    const double added = recode_packed_clips(served).value_or(0);
    CHECK(added > 0);
    CHECK(added <= default_added_error.distance(model_diagonal(Scene(packed))));

    EncodeOptions options;
    options.translation_error_distance = 1e-4;
    Document encoded = RoundTrip(samples::skinned_walk(), options).coded;
    CHECK_FALSE(recode_packed_clips(encoded).has_value());
    const ClipStream stream = make_clip_streams(served, "", 7)[0];
    CHECK(stream.loop_bytes() < make_clip_streams(encoded, "", 7)[0].loop_bytes() * 5 / 4);
    CHECK(stream.loop_bytes() < make_clip_streams(packed, "", 7)[0].loop_bytes() / 2);

    Recording recording(stream.manifest, stream.model);
    for (std::size_t block = 0; block < stream.blocks.size(); ++block)
        REQUIRE(recording.add(block, stream.blocks[block].bytes));
    check_recording(served, 0, recording.document());

    // The recording has the first clip alone.
    Document first_clip = packed;
    first_clip.json["animations"].erase(1);
    const Scratch scratch;
    scratch.write("packed.glb", plain_glb(first_clip));
    scratch.write("recorded.glb", plain_glb(recording.document()));
    CHECK(run(scratch, "compare packed.glb recorded.glb --tolerance " + std::to_string(1.01 * added)).status == 0);
}

TEST_CASE("a header that is not sound is refused") {
    const ClipStream stream = make_clip_streams(served_skeleton(), "", 7)[0];
    for (const auto& [pointer, value] :
         std::vector<std::pair<std::string, Json>>{{"/stream", -1},
                                                   {"/blocks/0/0", 0},
                                                   {"/blocks/0/2", 1 << 30},
                                                   {"/columns/3/0", 9},
                                                   {"/columns/0/1", 7},
                                                   {"/accessors/2/count", 2'000'000'000},
                                                   {"/animation/samplers/0/output", 9999},
                                                   {"/tiles", Json::array({1})}}) {
        Json manifest = Json::parse(stream.manifest.dump());
        manifest[Json::json_pointer(pointer)] = Json::parse(value.dump());
        CHECK(refusal_of([&] { Recording(manifest, stream.model).missing(); }) != "accepted");
    }
    CHECK(contains(refusal_of([] { make_clip_streams(open(Builder()), "", 0); }), "no clip"));
}

}  // namespace cubewarp::test
