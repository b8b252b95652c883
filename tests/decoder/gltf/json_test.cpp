#include "decoder/gltf/json.hpp"

#include <doctest/doctest.h>

#include "decoder/gltf/bytes.hpp"

namespace cubewarp::test {

TEST_CASE("of two equal keys the last wins, in an object of any size") {
    for (const std::size_t count : {3, 100}) {
        std::string text = "{";
        for (std::size_t i = 0; i < count; ++i) text += "\"k" + std::to_string(i) + "\":0,";
        const Json json = parse_json(bytes_of(text + "\"k1\":7}"));
        CHECK(json.size() == count);
        CHECK(print_json(json).starts_with(R"({"k0":0,"k1":7,"k2":0)"));
    }
}

}  // namespace cubewarp::test
