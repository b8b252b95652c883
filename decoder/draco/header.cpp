#include "decoder/draco/header.hpp"

#include <algorithm>

#include "decoder/codec/byte_reader.hpp"

namespace cubewarp {
namespace {

// These are from the specification of Draco's bitstream.
constexpr std::string_view draco_magic = "DRACO";
constexpr unsigned draco_triangular_mesh = 1;
constexpr unsigned draco_sequential_method = 0;
constexpr unsigned draco_has_metadata = 0x8000;

std::uint32_t read_little_endian(ByteReader& reader, unsigned bytes) {
    std::uint32_t value = 0;
    for (unsigned i = 0; i < bytes; ++i) value |= std::uint32_t{reader.byte()} << (8 * i);
    return value;
}

// A table has named values, and then named tables.
void skip_metadata_table(ByteReader& reader) {
    for (std::uint64_t tables = 1; tables > 0 && reader.status() == Status::ok;) {
        for (std::uint32_t values = reader.varint(); values > 0 && reader.status() == Status::ok; --values) {
            reader.bytes(reader.byte());
            reader.bytes(reader.varint());
        }
        tables = tables - 1 + reader.varint();
        if (tables > 0) reader.bytes(reader.byte());
    }
}

// A table for some of the attributes, each after its id, and one for the file.
void skip_metadata(ByteReader& reader) {
    for (std::uint32_t count = reader.varint(); count > 0 && reader.status() == Status::ok; --count) {
        reader.varint();
        skip_metadata_table(reader);
    }
    skip_metadata_table(reader);
}

void require_at_most(std::uint64_t claimed, std::uint64_t most, const char* what) {
    if (claimed > most)
        refuse_draco("it claims " + std::to_string(claimed) + " " + what + ", which is more than its accessors allow");
}

}  // namespace

void refuse_draco(const std::string& cause) {
    throw Error("", "its Draco data is damaged: " + cause);
}

bool check_draco_header(std::span<const std::uint8_t> payload, const DracoGeometry::Stated& stated) {
    ByteReader reader(payload);
    if (!std::ranges::equal(reader.bytes(draco_magic.size()), bytes_of(draco_magic)))
        refuse_draco("it does not start with \"DRACO\"");
    const unsigned major = reader.byte();
    const unsigned minor = reader.byte();
    const bool is_mesh = reader.byte() == draco_triangular_mesh;
    const bool is_sequential = reader.byte() == draco_sequential_method;
    const std::uint32_t flags = read_little_endian(reader, 2);
    if (reader.status() == Status::ok && std::pair(major, minor) < std::pair(2U, 2U)) {
        throw Error("", "its Draco data is of version " + std::to_string(major) + "." + std::to_string(minor) +
                            ", and glTF needs 2.2; export the model again");
    }
    if ((flags & draco_has_metadata) != 0) skip_metadata(reader);

    std::uint32_t vertices = 0;
    std::uint32_t triangles = 0;
    if (!is_mesh) {
        vertices = read_little_endian(reader, 4);
    } else if (is_sequential) {
        triangles = reader.varint();
        vertices = reader.varint();
    } else {
        reader.byte();  // How its faces are traversed.
        vertices = reader.varint();
        triangles = reader.varint();
    }
    if (reader.status() != Status::ok) refuse_draco("it ends within its header");
    require_at_most(triangles, stated.triangles, "triangles");
    // Draco splits vertices where the surface is not a manifold, and some exporters state the count from before that.
    require_at_most(vertices, std::max<std::uint64_t>(stated.vertices, std::uint64_t{3} * triangles), "vertices");
    return is_mesh;
}

}  // namespace cubewarp
