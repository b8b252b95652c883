// The sampler against glTF's interpolation in double precision.
#include <atomic>

#include <cubewarp/runtime.hpp>

#include "tests/support/allocations.hpp"
#include "tests/support/codec.hpp"
#include "tests/support/packing.hpp"

namespace cubewarp::test {
namespace {

// Every interpolation, on shared times and on times of a track's own, with turns from slight to half.
Builder busy_model() {
    Random random(90);
    Builder builder;
    const std::size_t clip = builder.add("animations", {{"name", "Busy"}});
    const auto uneven_times = [&](std::size_t count) {
        std::vector<float> times(count, 0.1F);
        for (std::size_t i = 1; i < count; ++i) times[i] = times[i - 1] + static_cast<float>(random.between(0.01, 0.2));
        return builder.add_times(times);
    };
    const std::size_t shared = uneven_times(20);
    for (std::size_t node = 0; node < 66; ++node) {
        builder.add_node({{"translation", {1, 2, 3}}});
        const std::string mode = std::array{"LINEAR", "LINEAR", "LINEAR", "STEP", "CUBICSPLINE"}[node % 5];
        const std::size_t count = node < 45 ? 20 : node - 44;
        const std::size_t times = node < 45 ? shared : uneven_times(count);
        std::vector<Quat> keys = random.motion(count, std::array{0.05, 1.0, 8.0, 70.0}[node % 4]);
        if (node == 1) keys[5] = negate(keys[5]);
        if (mode == "CUBICSPLINE") keys = with_tangents(keys, narrow(random.rotation()));
        builder.add_channel(clip, node, "rotation", times, builder.add_accessor(keys, "VEC4"), mode);
        std::vector<Float3> vectors(keys.size());
        for (Float3& vector : vectors) vector = samples::narrow3({random.normal(), 4, random.normal()});
        if (node % 3 == 0)
            builder.add_channel(clip, node, node % 2 == 0 ? "translation" : "scale", times,
                                builder.add_accessor(vectors, "VEC3"), mode);
        if (node % 7 != 0) continue;
        builder.add_channel(
            clip, node, "weights", times,
            builder.add_accessor(std::vector(vectors.front().data(), vectors.front().data() + 2 * keys.size()),
                                 "SCALAR"),
            mode);
    }
    return builder;
}

struct Misfit {
    ErrorStats degrees, others;

    void add(const Scene& scene, const LocalPose& pose, double seconds) {
        for (const Channel& channel : scene.clips[0].channels) {
            Curve curve = scene.curve(scene.clips[0].samplers[channel.sampler]);
            if (channel.path == Path::rotation) {
                const Quat q = pose.rotations()[channel.node];
                degrees.add(rotation_degrees(curve.rotation(seconds), widen(q)));
                others.add(std::abs(dot(q, q) - 1));
            } else if (channel.path == Path::weights) {
                std::array<double, 2> weights{};
                curve.weights(seconds, weights);
                for (std::size_t k = 0; k < 2; ++k) others.add(std::abs(weights[k] - pose.weights(channel.node)[k]));
            } else {
                const auto [x, y, z] =
                    (channel.path == Path::scale ? pose.scales() : pose.translations())[channel.node];
                others.add(length(minus(curve.vector(seconds), {x, y, z})));
            }
        }
    }
};

}  // namespace

TEST_CASE("samples match glTF's interpolation, from plain, encoded and packed keys, playing or seeking") {
    const Builder model = busy_model();
    std::vector<std::vector<std::uint8_t>> files{model.glb()};
    for (const auto& [layout, degrees] :
         {std::pair(Layout::stream, 0.05), {Layout::packed, 0.5}, {Layout::packed, 0.005}}) {
        EncodeOptions options;
        options.layout = layout;
        options.rotation_error_degrees = degrees;
        files.push_back(RoundTrip(model, options).file);
    }
    for (const double distance : {1e-2, 1e-4}) files.push_back(PackTrip(model, packing_within(distance)).file);
    const Scene source(open(model));
    const Curve shared_times = source.curve(source.clips[0].samplers[0]);
    for (const std::vector<std::uint8_t>& file : files) {
        const Animation animation = Animation::load(file);
        const Scene scene(read_document(Bytes(file)));
        CHECK((&file == files.data() ||
               animation.clips()[0].memory_bytes < Animation::load(files[0]).clips()[0].memory_bytes));
        Cursor cursor(animation);
        LocalPose pose(animation);
        on_every_target([&] {
            Random random(91);
            Misfit misfit;
            for (int step = -2; step < 110; ++step) {
                const double seconds = step < 80   ? step * 0.035
                                       : step < 90 ? shared_times.time(2 * (step - 80))
                                                   : random.between(-1, 3);
                animation.sample(0, seconds, Ends::hold, cursor, pose);
                misfit.add(scene, pose, seconds);
            }
            CHECK(misfit.degrees.largest < 0.001);
            CHECK(misfit.others.largest < 1e-5);
            CHECK(pose.translations()[1] == Float3{1, 2, 3});
        });
    }
}

TEST_CASE("long clips match at and between keys, however their times were rounded, and hold ends, rests and repeats" *
          doctest::test_suite("long")) {
    // As exporters make them: by a division, by a float's product, by a running sum, and from a start that is no tick.
    const std::array<float (*)(std::size_t, float), 4> clocks{
        [](std::size_t key, float) { return static_cast<float>(static_cast<double>(key) / 120); },
        [](std::size_t key, float) { return static_cast<float>(key + 1) * 0.0083333F; },
        [](std::size_t, float last) { return last + 1.0F / 120; },
        [](std::size_t key, float) { return 0.0312F + static_cast<float>(key) / 120; }};
    Random random(93);
    for (const auto clock : clocks) {
        std::vector<float> times(257);
        for (std::size_t key = 0; key < times.size(); ++key) times[key] = clock(key, times[key - (key > 0 ? 1 : 0)]);
        Builder builder;
        const std::size_t clip = builder.add("animations", Json::object());
        const std::size_t input = builder.add_times(times);
        // More than one batch.
        for (std::size_t node = 0; node < 70; ++node) {
            builder.add_node({{"translation", {1, 2, 3}}});
            std::vector<Quat> keys = random.motion(times.size(), node == 5 ? 9 : 0.5);
            std::fill(&keys[node], &keys[node + 80], node % 9 == 0 ? Quat{0, 0, 0, 1} : keys[node]);
            builder.add_channel(clip, node, "rotation", input, builder.add_accessor(keys, "VEC4"),
                                node == 3 ? "STEP" : "LINEAR");
        }
        for (const auto& file :
             {builder.glb(), RoundTrip(builder).file, PackTrip(builder, packing_within(1e-3)).file}) {
            const Animation animation = Animation::load(file);
            const Scene scene(read_document(Bytes(file)));
            Cursor cursor(animation);
            LocalPose pose(animation);
            Misfit misfit;
            for (std::size_t key = 0; key < times.size(); key += key < 250 ? 4 : 1) {
                for (const double seconds : {double{times[key]}, times[key] - 1e-9, times[key] + 0.003}) {
                    animation.sample(0, seconds, Ends::hold, cursor, pose);
                    misfit.add(scene, pose, seconds);
                }
            }
            CHECK(misfit.degrees.largest < 0.001);
        }
    }
}

TEST_CASE("a half turn goes the way that its keys say, and a key that is not finite spoils only its own track") {
    for (const float w : {-4e-8F, 0.0F, 4e-8F}) {
        const Builder builder = one_track({{0, 0.6F, 0, 0.8F}, {0, 0, 0, 1}, {0, 1, 0, w}});
        const Animation animation = Animation::load(builder.glb());
        Cursor cursor(animation);
        LocalPose pose(animation);
        animation.sample(0, 1.5, Ends::hold, cursor, pose);
        CHECK(rotation_degrees(widen(pose.rotations()[0]), {0, w < 0 ? -1.0 : 1.0, 0, 1}) < 0.001);
    }
    Builder builder = one_track({{0, 0, 0, 1}, {0, NAN, 0, 1}});
    builder.add_channel(0, 0, "translation", 0,
                        builder.add_accessor(std::vector<Float3>{{0, 0, 0}, {2, 0, 0}}, "VEC3"));
    const Animation animation = Animation::load(builder.glb());
    Cursor cursor(animation);
    LocalPose pose(animation);
    animation.sample(0, 0.5, Ends::hold, cursor, pose);
    CHECK(std::isnan(pose.rotations()[0][1]));
    CHECK(pose.translations()[0] == Float3{1, 0, 0});
}

TEST_CASE("memory follows what moves: noise and rests take none, and coded keys about their bits") {
    constexpr std::size_t joints = 32;
    constexpr std::size_t key_count = 200;
    const auto make = [&](bool with_still_tracks) {
        Random random(94);
        Random noise(95);
        Builder builder;
        const std::size_t clip = builder.add("animations", Json::object());
        const std::size_t times = builder.add_times(samples::even_times(key_count, 1.0 / 30));
        for (std::size_t node = 0; node < joints; ++node) {
            builder.add_node({{"translation", {0, 0.5, 0}}});
            builder.add_channel(clip, node, "rotation", times,
                                builder.add_accessor(random.motion(key_count, 0.3), "VEC4"));
            std::vector<Float3> places(key_count);
            for (Float3& place : places)
                place = samples::narrow3({noise.between(-1e-7, 1e-7), 0.5 + noise.between(-1e-7, 1e-7), 0});
            if (with_still_tracks)
                builder.add_channel(clip, node, "translation", times, builder.add_accessor(places, "VEC3"));
        }
        return builder;
    };
    const auto bytes_of_file = [](const std::vector<std::uint8_t>& file) {
        return Animation::load(file).clips()[0].memory_bytes;
    };
    CHECK(bytes_of_file(make(true).glb()) == bytes_of_file(make(false).glb()));
    CHECK(bytes_of_file(RoundTrip(make(true)).file) < 4 * joints * key_count);
    CHECK(bytes_of_file(PackTrip(make(true), packing_within(1e-3)).file) < 4 * joints * key_count);
}

TEST_CASE("the quick slerp of short arcs keeps the tolerance up to its longest arc") {
    Random random(92);
    Builder builder;
    const std::size_t clip = builder.add("animations", Json::object());
    const std::size_t times = builder.add_times(samples::even_times(9, 1));
    for (std::size_t node = 0; node < 16; ++node) {
        builder.add_node(Json::object());
        std::vector<Quat> keys{narrow(random.rotation())};
        while (keys.size() < 9) {
            const Vec3 axis = scaled(random.direction(), std::sqrt(1 - 0.9602 * 0.9602));
            keys.push_back(narrow(scalar::multiply(widen(keys.back()), {axis[0], axis[1], axis[2], 0.9602})));
        }
        builder.add_channel(clip, node, "rotation", times, builder.add_accessor(keys, "VEC4"));
    }
    EncodeOptions options;
    options.rotation_error_degrees = 0.005;
    const std::vector<std::uint8_t> file = RoundTrip(builder, options).file;
    const Animation animation = Animation::load(file);
    const Scene scene(read_document(Bytes(file)));
    Cursor cursor(animation);
    LocalPose pose(animation);
    on_every_target([&] {
        Misfit misfit;
        for (int step = 1; step <= 160; ++step) {
            animation.sample(0, step * 0.05 - 1e-9, Ends::hold, cursor, pose);
            misfit.add(scene, pose, step * 0.05 - 1e-9);
        }
        CHECK(misfit.degrees.largest < 0.001);
        CHECK(misfit.others.largest < 1e-5);
    });
}

TEST_CASE("a pose keeps nothing of the clip or the mirror that wrote it before") {
    Builder builder;
    builder.add_node({{"name", "Left"}, {"translation", {1, 0, 0}}});
    builder.add_node({{"name", "Right"}, {"translation", {-1, 0, 0}}});
    const std::size_t times = builder.add_times({0, 1});
    const std::size_t growth = builder.add_accessor(std::vector<Float3>{{1, 1, 1}, {3, 3, 3}}, "VEC3");
    builder.add_channel(builder.add("animations", Json::object()), 0, "scale", times, growth);
    builder.add_channel(builder.add("animations", Json::object()), 0, "translation", times, growth);
    const Animation animation = Animation::load(builder.glb());
    Cursor cursor(animation);
    LocalPose pose(animation);
    LocalPose other(animation);
    animation.sample(0, 1, Ends::hold, cursor, pose);
    Mirror(animation).apply(pose, other);
    CHECK(other.scales()[1] == Float3{3, 3, 3});
    for (LocalPose* reused : {&pose, &other}) {
        animation.sample(1, 1, Ends::hold, cursor, *reused);
        CHECK(std::ranges::count(reused->scales(), Float3{1, 1, 1}) == 2);
        animation.sample(0, 1, Ends::hold, cursor, *reused);
        CHECK(reused->translations()[0] == Float3{1, 0, 0});
    }
}

TEST_CASE("a clip loops, takes any time safely, never allocates, and serves many threads") {
    const Animation animation = Animation::load(RoundTrip(samples::skinned_walk()).file);
    const Mirror mirror(animation);
    const double duration = animation.clips()[0].duration_seconds;
    CHECK(duration == doctest::Approx(1.2));
    CHECK(animation.find_clip("Wave") == 1);
    Cursor cursor(animation);
    LocalPose expected(animation);
    LocalPose mirrored(animation);

    const std::size_t before = allocation_count();
    for (const double seconds : {std::nan(""), HUGE_VAL, -HUGE_VAL, 1e300})
        animation.sample(1, seconds, Ends::loop, cursor, expected);
    animation.sample(0, 0.25, Ends::hold, cursor, expected);
    mirror.apply(expected, mirrored);
    CHECK(allocation_count() == before);

    std::atomic<int> matches = 0;
    Workers(4).run("", 400, [&](std::size_t i) {
        Cursor own(animation);
        LocalPose pose(animation);
        animation.sample(1, 0.01 * static_cast<double>(i), Ends::loop, own, pose);
        animation.sample(0, 0.25 + (static_cast<double>(i) - 200) * duration, Ends::loop, own, pose);
        matches += largest_degrees(pose.rotations(), expected.rotations()) < 1e-4 ? 1 : 0;
    });
    CHECK(matches == 400);
    CHECK(allocation_count() > before);
}

}  // namespace cubewarp::test
