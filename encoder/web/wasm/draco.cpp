// Draco, through its npm package. src/draco.ts is the other half.
#include <algorithm>

#include "decoder/draco/header.hpp"
#include "encoder/web/wasm/host.hpp"

namespace cubewarp {
namespace {

using emscripten::val;

// The host answers with a string where the data is damaged.
val unless_damaged(const val& answer) {
    if (answer.isString()) refuse_draco(answer.as<std::string>());
    return answer;
}

}  // namespace

struct DracoGeometry::Decoded {
    val mesh;
};

DracoGeometry::DracoGeometry(std::span<const std::uint8_t> payload, const Stated& stated) {
    if (!check_draco_header(payload, stated))
        throw Error("", "its Draco data is a cloud of points, which only the native program reads");
    const auto release = [](const Decoded* decoded) {
        decoded->mesh.call<void>("release");
        delete decoded;
    };
    decoded_ = {new Decoded{unless_damaged(web::host().call<val>("decodeDraco", web::view_of(payload)))}, release};
}

std::size_t DracoGeometry::vertex_count() const {
    return decoded_->mesh["vertexCount"].as<std::size_t>();
}

std::vector<std::uint32_t> DracoGeometry::indices() const {
    auto indices =
        emscripten::convertJSArrayToNumberVector<std::uint32_t>(unless_damaged(decoded_->mesh.call<val>("indices")));
    if (!indices.empty() && std::ranges::max(indices) >= vertex_count())
        refuse_draco("it has an index beyond its vertices");
    return indices;
}

std::vector<std::uint8_t> DracoGeometry::attribute(std::uint32_t id, const Format& format) const {
    const std::size_t size = format.width * component_size(format.component);
    const auto tight = emscripten::convertJSArrayToNumberVector<std::uint8_t>(unless_damaged(
        decoded_->mesh.call<val>("attribute", id, static_cast<unsigned>(format.component), format.width, size)));
    std::vector<std::uint8_t> bytes(vertex_count() * format.stride);
    for (std::size_t vertex = 0; vertex < tight.size() / size; ++vertex)
        std::copy_n(&tight[vertex * size], size, &bytes[vertex * format.stride]);
    return bytes;
}

}  // namespace cubewarp
