// Helpers for tests of whole files. Results are judged after a trip through bytes and back, as a user gets them.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <cubewarp/decoder.hpp>

#include "decoder/gltf/assemble.hpp"
#include "decoder/gltf/read.hpp"
#include "decoder/gltf/resources.hpp"
#include "encoder/pipeline/encode.hpp"
#include "samples/generator/shapes.hpp"
#include "samples/generator/walker.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::test {

namespace fs = std::filesystem;
using samples::Builder;

using samples::Geometry;

inline const fs::path cases_folder = fs::path(CUBEWARP_SOURCE_DIR) / "tests/cases";

// A folder that is removed with everything in it.
class Scratch {
  public:
    Scratch() : path_(fs::temp_directory_path() / ("cubewarp-test-" + std::to_string(std::random_device()()))) {
        fs::create_directory(path_);
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    fs::path operator/(const fs::path& name) const { return path_ / name; }
    std::ptrdiff_t entries() const { return std::distance(fs::directory_iterator(path_), {}); }

    template <class Contents>
    fs::path write(const fs::path& name, const Contents& contents) const {
        fs::create_directories((path_ / name).parent_path());
        std::ofstream(path_ / name, std::ios::binary)
            .write(reinterpret_cast<const char*>(contents.data()), std::ssize(contents));
        return path_ / name;
    }

  private:
    fs::path path_;
};

inline std::string text_of(const fs::path& path) {
    const Bytes bytes = read_file(path);
    return {bytes.begin(), bytes.end()};
}

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

inline bool any_contains(const std::vector<std::string>& texts, std::string_view part) {
    return std::ranges::any_of(texts, [&](const std::string& text) { return contains(text, part); });
}

// The message of the Error that `work` throws, or "accepted".
template <class Work>
std::string refusal_of(Work work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "accepted";
}

inline Document open(const Builder& builder) {
    return read_document(Bytes(builder.glb()));
}

inline std::vector<std::uint8_t> elements_of(const Document& document, std::size_t index) {
    const Accessor accessor(document, index);
    std::vector<std::uint8_t> bytes(accessor.count * accessor.dense.element_size);
    accessor.read_bytes(0, bytes);
    return bytes;
}

inline std::size_t index_at(const Document& document, const std::string& pointer) {
    return document.json.at(Json::json_pointer(pointer)).get<std::size_t>();
}

// The accessor whose index stands at the pointer.
template <class Element = Quat>
std::vector<Element> values_at(const Document& document, const std::string& pointer) {
    return Accessor(document, index_at(document, pointer)).read<Element>();
}

inline bool is_coded(const Document& document, const std::string& pointer) {
    return document.views[Accessor(document, index_at(document, pointer)).dense.view].compression == cubewarp_extension;
}

struct RoundTrip {
    Document source, coded, plain;
    std::vector<std::uint8_t> file;
    Report report;

    explicit RoundTrip(const Document& from, const EncodeOptions& options = {}) : source(from), coded(from) {
        report = encode_document(coded, options, Workers(options.threads));
        embed_images(coded);
        const Assembly assembly = assemble(coded);
        file = make_glb(coded, assembly.binary).flatten();
        coded = read_document(Bytes(file));
        plain = read_document(Bytes(decode_to_glb(file)));
    }

    explicit RoundTrip(const Builder& builder, const EncodeOptions& options = {}) : RoundTrip(open(builder), options) {}

    bool keeps_accessor(std::size_t index) const { return elements_of(source, index) == elements_of(plain, index); }
    bool keeps(const std::string& pointer) const {
        return elements_of(source, index_at(source, pointer)) == elements_of(plain, index_at(plain, pointer));
    }
    bool left_alone(std::string_view reason) const {
        return std::ranges::any_of(report.left_alone, [&](const auto& item) { return contains(item.reason, reason); });
    }
};

inline const std::string first_track = "/animations/0/samplers/0/output";
inline const std::string first_attributes = "/meshes/0/primitives/0/attributes/";

// One node, turned by these keys a second apart.
inline Builder one_track(const std::vector<Quat>& keys, std::string_view interpolation = "LINEAR") {
    Builder builder;
    const std::size_t times =
        builder.add_times(samples::even_times(keys.size() / (interpolation == "CUBICSPLINE" ? 3 : 1), 1));
    builder.add_channel(builder.add("animations", {{"name", "Run"}}), builder.add_node({{"name", "hand.l"}}),
                        "rotation", times, builder.add_accessor(keys, "VEC4"), interpolation);
    return builder;
}

inline double number_after(const std::string& text, const std::string& words) {
    REQUIRE(contains(text, words));
    return std::stod(text.substr(text.find(words) + words.size()));
}

inline std::vector<Quat> with_tangents(const std::vector<Quat>& values, const Quat& tangent) {
    std::vector<Quat> keys;
    for (const Quat& value : values) keys.insert(keys.end(), {tangent, value, tangent});
    return keys;
}

inline Geometry ball(std::size_t columns = 16) {
    Geometry geometry;
    samples::add_capsule(geometry, {0, 0, 0}, 0, 1, columns);
    return geometry;
}

inline std::size_t add_mesh(Builder& builder, const Json& primitive) {
    return builder.add("meshes", {{"primitives", Json::array({primitive})}});
}

inline double largest_between(const std::vector<Quat>& a, const std::vector<Quat>& b) {
    REQUIRE(a.size() == b.size());
    ErrorStats spread;
    for (std::size_t i = 0; i < a.size(); ++i) spread.add(rotation_degrees(widen(a[i]), widen(b[i])));
    return spread.largest;
}

// Along the whole of the first track, sampled densely.
inline double largest_along(const RoundTrip& trip) {
    const Scene before(trip.source);
    const Scene after(trip.plain);
    Curve a = before.curve(before.clips[0].samplers[0]);
    Curve b = after.curve(after.clips[0].samplers[0]);
    ErrorStats spread;
    for (int i = 0; i <= 20000; ++i) {
        const double seconds = a.time(a.key_count() - 1) * i / 20000;
        spread.add(rotation_degrees(a.rotation(seconds), b.rotation(seconds)));
    }
    return spread.largest;
}

}  // namespace cubewarp::test
