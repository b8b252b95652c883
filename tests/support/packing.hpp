// A model after `pack`, in the three forms that tests look at.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "decoder/gltf/tolerate.hpp"
#include "encoder/pipeline/pack.hpp"
#include "tests/support/files.hpp"

namespace cubewarp::test {

inline const fs::path plain_walk = CUBEWARP_SOURCE_DIR "/samples/Models/SkinnedWalk/glTF-Binary/SkinnedWalk.glb";
inline const fs::path packed_walk =
    CUBEWARP_SOURCE_DIR "/samples/Models/SkinnedWalk/glTF-Cubewarp-Packed/SkinnedWalk.glb";

inline PackOptions packing_within(double distance) {
    PackOptions options;
    options.tolerance_distance = distance;
    return options;
}

// A GLB's JSON as it is in the file, with its packed clips not expanded.
inline Json stored_json(const Bytes& glb) {
    std::vector<std::string> warnings;
    return parse_model(glb, open_container(glb), warnings);
}

struct PackTrip {
    Document source, plain;
    std::vector<std::uint8_t> file;
    Json stored;
    Report report;

    explicit PackTrip(const Builder& builder, const PackOptions& options = {}) : source(open(builder)) {
        Document packed = source;
        report = pack_document(packed, options, Workers(options.threads));
        const Assembly assembly = assemble(packed);
        file = make_glb(packed, assembly.binary).flatten();
        stored = stored_json(Bytes(file));
        plain = read_document(Bytes(decode_to_glb(file)));
    }

    std::size_t payload_bytes(std::size_t clip = 0) const {
        const std::size_t view = stored["animations"][clip]["extensions"]["CUBEWARP_packed_clips"]["bufferView"];
        return stored["bufferViews"][view]["extensions"]["CUBEWARP_rotation_compression"]["byteLength"];
    }
};

// Samplers are renumbered, so they are found by channel.
inline const Json& sampler_of(const Document& document, std::size_t channel, std::size_t clip = 0) {
    const Json& animation = document.json["animations"][clip];
    return animation["samplers"][uint_member(animation["channels"][channel], "sampler")];
}

inline std::vector<float> times_of(const Document& document, std::size_t channel) {
    return Accessor(document, uint_member(sampler_of(document, channel), "input")).read<float>();
}

template <class Element = float>
std::vector<Element> keys_of(const Document& document, std::size_t channel) {
    return Accessor(document, uint_member(sampler_of(document, channel), "output")).read<Element>();
}

}  // namespace cubewarp::test
