// Size against error on the corpus. For each of the peer's precisions, we encode each file at the peer's error on it.
#include <cstdio>
#include <set>
#include <stdexcept>

#include "decoder/gltf/read.hpp"
#include "encoder/pipeline/encode.hpp"
#include "tests/bench/corpus.hpp"
#include "tests/bench/peer_stream.hpp"
#include "tests/bench/rows.hpp"

namespace cubewarp::bench {
namespace {

struct SizePoint {
    double keys = 0, degrees = 0;
    std::array<double, 4> bytes{};  // Ours and the peer's, raw and after Brotli.
};

// Appends the keys that the peer stores, which for a constant track is one, and returns their largest error.
double add_peer_track(Track keys, int bits, Track& stored) {
    for (Quat& key : keys) key = narrow(scalar::normalise(widen(key)));
    std::vector<std::array<std::int16_t, 4>> codes(keys.size());
    meshopt_encodeFilterQuat(codes.data(), keys.size(), 8, bits, keys.front().data());
    const bool constant = std::ranges::count(codes, codes.front()) == std::ssize(codes);
    stored.insert(stored.end(), keys.begin(), constant ? keys.begin() + 1 : keys.end());
    meshopt_decodeFilterQuat(codes.data(), keys.size(), 8);
    ErrorStats error;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const auto [x, y, z, w] = codes[i];
        error.add(rotation_degrees(widen(keys[i]), {1.0 * x, 1.0 * y, 1.0 * z, 1.0 * w}));
    }
    return error.largest;
}

void add_file(Document document, int bits, SizePoint& point) {
    const Scene scene(document);
    EncodeOptions options;
    options.rotation_error_degrees = 0;
    Track stored;
    for (const Target& target : find_targets(document, scene).targets) {
        if (target.kind != Kind::tracks || target.cubic()) continue;
        const Accessor& keys = scene.accessors[target.accessor];
        options.rotation_error_degrees =
            std::max(options.rotation_error_degrees, add_peer_track(keys.read<Quat>(), bits, stored));
        point.keys += static_cast<double>(keys.count);
    }
    encode_document(document, options, Workers());
    std::vector<std::uint8_t> ours;
    for (const Bytes& payload : rotation_payloads(document)) ours.insert(ours.end(), payload.begin(), payload.end());
    const PeerStream peer(stored, bits);
    const std::array sizes{ours.size(), brotli(ours).size(), peer.plain.size(), peer.after_brotli.size()};
    for (std::size_t k = 0; k < sizes.size(); ++k) point.bytes[k] += static_cast<double>(sizes[k]);
    point.degrees += options.rotation_error_degrees;
}

const TableRegistration size_table("sizes", [] {
    const std::vector<std::filesystem::path> files = corpus_files();
    if (files.empty()) throw std::runtime_error("the size table needs a corpus; name it in CUBEWARP_CORPUS");
    std::puts("peer_bits\tdegrees\tours\tours_brotli\tpeer\tpeer_brotli");
    for (int bits = 8; bits <= 15; ++bits) {
        SizePoint point;
        for (const auto& path : files) add_file(read_document(path), bits, point);
        std::printf("%d\t%.4f", bits, point.degrees / static_cast<double>(files.size()));
        for (const double bytes : point.bytes) std::printf("\t%.2f", 8 * bytes / point.keys);
        std::puts("");
    }
});

}  // namespace
}  // namespace cubewarp::bench
