// A frame of 1,024 characters, each in its own clip and at its own time, from three kinds of key.
#include <algorithm>
#include <cstdio>
#include <memory>

#include "decoder/runtime/library.hpp"
#include "decoder/runtime/sampler.hpp"
#include "samples/generator/builder.hpp"
#include "tests/bench/corpus.hpp"
#include "tests/bench/rows.hpp"
#include "tests/bench/smallest_three.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::bench {
namespace {

constexpr std::size_t crowd_size = 1024;
constexpr std::size_t crowd_joints = 60;
constexpr std::size_t crowd_keys = 121;
constexpr double crowd_seconds = (crowd_keys - 1) / 30.0;

// Sixteen clips in which every joint swings about its own rest pose, some by a few degrees and some by tens.
Model crowd_model() {
    test::Random random(5);
    samples::Builder builder;
    const std::vector<Quat> rest = random.rotations(crowd_joints);
    for (std::size_t joint = 0; joint < crowd_joints; ++joint) builder.add_node(Json::object());
    const std::size_t times = builder.add_times(samples::even_times(crowd_keys, 1.0 / 30));
    for (int i = 0; i < 16; ++i) {
        const std::size_t clip = builder.add("animations", Json::object());
        for (std::size_t joint = 0; joint < crowd_joints; ++joint) {
            const double reach = 0.02 * std::pow(20, random.between(0, 1));
            const Vec3 phases = random.direction();
            std::vector<Quat> keys(crowd_keys);
            for (std::size_t key = 0; key < crowd_keys; ++key) {
                const auto swing = [&](std::size_t k) {
                    return reach / static_cast<double>(k + 1) *
                           std::sin(0.07 * static_cast<double>(key * (k + 2)) + 3 * phases[k]);
                };
                keys[key] =
                    narrow(scalar::normalise(scalar::multiply(widen(rest[joint]), {swing(0), swing(1), swing(2), 1})));
            }
            builder.add_channel(clip, joint, "rotation", times, builder.add_accessor(keys, "VEC4"));
        }
        std::vector<Float3> path(crowd_keys);
        for (Float3& point : path) point = samples::narrow3(random.direction());
        builder.add_channel(clip, 0, "translation", times, builder.add_accessor(path, "VEC3"));
    }
    return Model(builder.glb());
}

struct Crowd {
    std::vector<runtime::PackedClip> clips;
    decltype(&runtime::sample_clip) sample = runtime::sample_clip;
    std::vector<runtime::Moment> moments = std::vector<runtime::Moment>(crowd_size);
    std::vector<double> times = {};
    std::vector<float> pose = std::vector<float>(10 * crowd_joints + 4);

    // One pose serves all, as when an engine turns each into matrices at once.
    void play_frame() {
        while (times.size() < crowd_size)
            times.push_back(std::fmod(0.618034 * crowd_seconds * static_cast<double>(times.size()), crowd_seconds));
        for (std::size_t i = 0, clip = 0; i < crowd_size; ++i, clip = clip + 1 < clips.size() ? clip + 1 : 0) {
            times[i] += times[i] < crowd_seconds ? 1.0 / 60 : -crowd_seconds;
            sample(clips[clip], times[i], &moments[i], pose.data());
        }
    }

    double largest_degrees(const Scene& source) {
        double largest = 0;
        for (std::size_t clip = 0; clip < clips.size(); ++clip) {
            for (std::size_t step = 0; step < 3 * crowd_keys; ++step) {
                const double seconds = static_cast<double>(step) / 90;
                sample(clips[clip], seconds, moments.data(), pose.data());
                for (std::size_t joint = 0; joint < crowd_joints; ++joint) {
                    const float* q = &pose[4 * joint];
                    const Vec4 exact = source.curve(source.clips[clip].samplers[joint]).rotation(seconds);
                    largest = std::max(largest, rotation_degrees(exact, {q[0], q[1], q[2], q[3]}));
                }
            }
        }
        return largest;
    }
};

struct Crowds {
    Model model = crowd_model();
    Scene source{model.document};
    Crowd floats{runtime::Library(model.document, source).clips, sample_unit_floats};
    Crowd peer{floats.clips, sample_smallest_three};
    Crowd ours;

    Crowds() {
        for (runtime::PackedClip& clip : peer.clips) clip = to_smallest_three(std::move(clip));
        // The bound holds at keys, and the sampler adds a little between them.
        ours = coded(0.98 * peer.largest_degrees(source));
    }

    Crowd coded(double degrees) const {
        EncodeOptions options;
        options.rotation_error_degrees = degrees;
        options.layout = Layout::packed;
        const Document copy = model.encoded(options);
        return {runtime::Library(copy, Scene(copy)).clips};
    }
};

const Registration sample_rows({"sample_1024"}, []() -> std::vector<Row> {
    const auto crowds = std::make_shared<Crowds>();
    return {{"sample_1024",
             crowd_size,
             false,
             {crowds->ours.largest_degrees(crowds->source), crowds->peer.largest_degrees(crowds->source)},
             {{"ours", [crowds] { crowds->ours.play_frame(); }},
              {"peer", [crowds] { crowds->peer.play_frame(); }},
              {"floats", [crowds] { crowds->floats.play_frame(); }}}}};
});

const TableRegistration sampler_table("sampler", [] {
    Crowds crowds;
    Crowd by_default = crowds.coded(EncodeOptions().rotation_error_degrees);
    std::puts("keys\tlargest_degrees\tkey_bytes\tall_bytes");
    for (const auto& [name, crowd] : {std::pair("floats", &crowds.floats),
                                      {"smallest-three", &crowds.peer},
                                      {"cube", &crowds.ours},
                                      {"cube, default", &by_default}}) {
        std::array<std::size_t, 2> bytes{};
        for (const runtime::PackedClip& clip : crowd->clips)
            bytes = {bytes[0] + clip.rows.size(), bytes[1] + clip.memory_bytes()};
        std::printf("%s\t%.5f\t%zu\t%zu\n", name, crowd->largest_degrees(crowds.source), bytes[0], bytes[1]);
    }
});

}  // namespace
}  // namespace cubewarp::bench
