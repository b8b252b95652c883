// A frame of 1,024 characters, each in its own clip and at its own time: sampled from three kinds of key, or posed
// whole.
#include <algorithm>
#include <cstdio>
#include <memory>

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "decoder/runtime/library.hpp"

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
constexpr std::size_t crowd_clips = 16;
constexpr float crowd_fade = 0.7F;  // The weight of the second of two clips.
constexpr double crowd_seconds = (crowd_keys - 1) / 30.0;

// Ten limbs of six joints, all but the first of which hang from the root.
std::size_t crowd_parent(std::size_t joint) {
    if (joint == 0) return none;
    return joint % 6 == 0 ? 0 : joint - 1;
}

// Clips in which every joint swings about its own rest pose, some by a few degrees and some by tens.
Model crowd_model() {
    test::Random random(5);
    samples::Builder builder;
    const std::vector<Quat> rest = random.rotations(crowd_joints);
    for (std::size_t joint = 0; joint < crowd_joints; ++joint)
        builder.add_node({{"translation", {0, 0.1, 0}}}, crowd_parent(joint));
    const std::size_t times = builder.add_times(samples::even_times(crowd_keys, 1.0 / 30));
    for (std::size_t i = 0; i < crowd_clips; ++i) {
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

// Every character's clip, and where it is in that.
class CrowdClock {
  public:
    CrowdClock() : times_(crowd_size) {
        for (std::size_t i = 0; i < crowd_size; ++i)
            times_[i] = std::fmod(0.618034 * crowd_seconds * static_cast<double>(i), crowd_seconds);
    }

    // Steps one character on by a frame at 60 Hz.
    double advance(std::size_t i) { return times_[i] += times_[i] < crowd_seconds ? 1.0 / 60 : -crowd_seconds; }

  private:
    std::vector<double> times_;
};

// One set of poses serves all characters, as when an engine turns each into matrices at once.
struct OurCrowd {
    explicit OurCrowd(const Document& document)
        : animation(std::make_shared<const runtime::Library>(document, Scene(document))) {}

    Animation animation;
    std::vector<Cursor> cursors{crowd_size, Cursor(animation)};
    std::vector<LocalPose> poses{3, LocalPose(animation)};
    ModelPose model{animation};
    CrowdClock clock;

    const float* sample(std::size_t i, double seconds, std::size_t pose) {
        animation.sample(i % crowd_clips, seconds, Ends::hold, cursors[i], poses[pose]);
        return poses[pose].rotations()[0].data();
    }

    void blend_and_place() {
        poses[2].blend(std::array{Layer{poses.data(), 1 - crowd_fade}, Layer{&poses[1], crowd_fade}});
        model.update(poses[2]);
    }

    glm::vec3 place(std::size_t joint) const { return glm::make_vec3(&model.matrices()[joint][12]); }

    std::size_t bytes() const {
        std::size_t total = 0;
        for (const Animation::ClipInfo& clip : animation.clips()) total += clip.memory_bytes;
        return total;
    }
};

// What follows sampling is written as an engine without a runtime would, a joint at a time with GLM.
struct PeerCrowd {
    PeerCrowd(const Scene& scene, FixedKeys kind) {
        for (const Clip& clip : scene.clips) clips.emplace_back(scene, clip, kind);
        for (std::vector<float>& pose : poses) {
            pose.resize(layout.spare() + runtime::PoseLayout::spare_floats);
            for (std::size_t joint = 0; joint < crowd_joints; ++joint) {
                std::ranges::copy(scene.nodes[joint].translation, &pose[layout.translation(joint)]);
                std::ranges::copy(scene.nodes[joint].scale, &pose[layout.scale(joint)]);
            }
        }
    }

    runtime::PoseLayout layout{crowd_joints, {}};
    std::vector<FixedClip> clips;
    std::array<std::uint32_t, crowd_size> hints{};
    std::array<std::vector<float>, 2> poses;
    std::array<glm::mat4, crowd_joints> model{};
    CrowdClock clock;

    const float* sample(std::size_t i, double seconds, std::size_t pose) {
        clips[i % crowd_clips].sample(seconds, hints[i], poses[pose].data());
        return poses[pose].data();
    }

    void blend_and_place() {
        const auto mixed = [&](std::size_t at) {
            return glm::mix(glm::make_vec3(&poses[0][at]), glm::make_vec3(&poses[1][at]), crowd_fade);
        };
        for (std::size_t joint = 0; joint < crowd_joints; ++joint) {
            const glm::vec4 a = glm::make_vec4(&poses[0][4 * joint]);
            const glm::vec4 b = glm::make_vec4(&poses[1][4 * joint]);
            const glm::vec4 q = glm::normalize((1 - crowd_fade) * a + std::copysign(crowd_fade, glm::dot(a, b)) * b);
            glm::mat4 local = glm::scale(glm::mat4_cast(glm::quat(q.w, q.x, q.y, q.z)), mixed(layout.scale(joint)));
            local[3] = glm::vec4(mixed(layout.translation(joint)), 1);
            model[joint] = joint == 0 ? local : model[crowd_parent(joint)] * local;
        }
    }

    glm::vec3 place(std::size_t joint) const { return model[joint][3]; }

    std::size_t bytes() const {
        std::size_t total = 0;
        for (const FixedClip& clip : clips) total += clip.rows.size() + bytes_of(clip.path).size() + clip.blob.size();
        return total;
    }
};

template <class Crowd>
void sample_crowd(Crowd& crowd) {
    for (std::size_t i = 0; i < crowd_size; ++i) crowd.sample(i, crowd.clock.advance(i), 0);
}

// Half as many characters, each of which fades between two clips.
template <class Crowd>
void pose_crowd(Crowd& crowd) {
    for (std::size_t i = 0; i < crowd_size; ++i) {
        crowd.sample(i, crowd.clock.advance(i), i % 2);
        if (i % 2 == 1) crowd.blend_and_place();
    }
}

template <class Crowd>
double largest_crowd_degrees(Crowd& crowd, const Scene& source) {
    double largest = 0;
    for (std::size_t clip = 0; clip < crowd_clips; ++clip) {
        for (std::size_t step = 0; step < 3 * crowd_keys; ++step) {
            const double seconds = static_cast<double>(step) / 90;
            const float* q = crowd.sample(clip, seconds, 0);
            for (std::size_t joint = 0; joint < crowd_joints; ++joint, q += 4) {
                const Vec4 exact = source.curve(source.clips[clip].samplers[joint]).rotation(seconds);
                largest = std::max(largest, rotation_degrees(exact, {q[0], q[1], q[2], q[3]}));
            }
        }
    }
    return largest;
}

struct Crowds {
    Model model = crowd_model();
    Scene source{model.document};
    PeerCrowd floats{source, FixedKeys::floats}, peer{source, FixedKeys::smallest_three};
    // The bound holds at keys, and the sampler adds a little between them.
    OurCrowd ours = coded(0.98 * largest_crowd_degrees(peer, source));

    OurCrowd coded(double degrees) const {
        EncodeOptions options;
        options.rotation_error_degrees = degrees;
        options.layout = Layout::packed;
        return OurCrowd(model.encoded(options));
    }

    void require_equal_poses() {
        constexpr float most_apart = 1e-3F;  // The keys' errors add up to a tenth of this along a limb.
        pose_crowd(ours);
        pose_crowd(peer);
        for (std::size_t joint = 0; joint < crowd_joints; ++joint) {
            if (!(glm::distance(ours.place(joint), peer.place(joint)) < most_apart))
                throw std::runtime_error("the two sides pose a character differently");
        }
    }
};

const Registration sample_rows({"sample_1024", "character_frame"}, []() -> std::vector<Row> {
    const auto crowds = std::make_shared<Crowds>();
    crowds->require_equal_poses();
    const Errors errors{largest_crowd_degrees(crowds->ours, crowds->source),
                        largest_crowd_degrees(crowds->peer, crowds->source)};
    return {{"sample_1024",
             crowd_size,
             false,
             errors,
             {{"ours", [crowds] { sample_crowd(crowds->ours); }},
              {"peer", [crowds] { sample_crowd(crowds->peer); }},
              {"floats", [crowds] { sample_crowd(crowds->floats); }}}},
            {"character_frame",
             crowd_size / 2,
             false,
             errors,
             {{"ours", [crowds] { pose_crowd(crowds->ours); }}, {"peer", [crowds] { pose_crowd(crowds->peer); }}}}};
});

const TableRegistration sampler_table("sampler", [] {
    Crowds crowds;
    OurCrowd by_default = crowds.coded(EncodeOptions().rotation_error_degrees);
    const auto print = [&](const char* name, auto& crowd) {
        std::printf("%s\t%.5f\t%zu\n", name, largest_crowd_degrees(crowd, crowds.source), crowd.bytes());
    };
    std::puts("keys\tlargest_degrees\tbytes");
    print("floats", crowds.floats);
    print("smallest-three", crowds.peer);
    print("cube", crowds.ours);
    print("cube, default", by_default);
});

}  // namespace
}  // namespace cubewarp::bench
