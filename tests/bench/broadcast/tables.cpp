// What a broadcast costs: its bit rate against the length of a block, and against the number of subscribers.
#include <cstdio>

#include "samples/generator/cloth.hpp"
#include "samples/generator/walker.hpp"
#include "tests/bench/corpus.hpp"
#include "tests/bench/rows.hpp"
#include "tests/support/broadcast.hpp"

namespace cubewarp::bench {
namespace {

Document for_broadcast(const Model& model) {
    EncodeOptions options;
    options.translation_error_distance = 1e-3;
    options.vertex_error_percent = 1;
    return model.encoded(options);
}

void print_rates(const std::string& name, const Document& document) {
    std::printf("| %s |", name.c_str());
    for (const double seconds : {0.1, 0.25, 0.5, 1.0, 2.0}) {
        const broadcast::ClipStream stream = broadcast::make_clip_streams(document, name, 0, seconds)[0];
        std::printf(" %.0f |", 0.008 * static_cast<double>(stream.loop_bytes()) / stream.slots.back().end_seconds);
    }
    std::puts("");
}

const TableRegistration rates_table("rates", [] {
    for (const auto& path : corpus_files("animation")) print_rates(path.stem().string(), for_broadcast(Model(path)));
    print_rates("Cloth", for_broadcast(Model(samples::waving_cloth(49, 39, 192, false).glb())));
});

const TableRegistration subscribers_table("subscribers", [] {
    const char* group = std::getenv("CUBEWARP_TEST_GROUP");
    if (group == nullptr) throw std::runtime_error("run this through tests/broadcast/multicast.sh");
    const auto streams = broadcast::make_clip_streams(for_broadcast(Model(samples::skinned_walk().glb())), "", 0);
    for (const int subscribers : {1, 100}) {
        std::printf("| %d | %zu | %zu |\n", subscribers,
                    static_cast<std::size_t>(test::bytes_per_loop(streams, subscribers, group)),
                    static_cast<std::size_t>(test::bytes_per_loop(streams, subscribers, "")));
    }
});

}  // namespace
}  // namespace cubewarp::bench
