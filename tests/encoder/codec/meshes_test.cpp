// Mode MESH, from parts to a payload and back, and with its payloads damaged.
#include <set>

#include <doctest/doctest.h>

#include "encoder/codec/byte_writer.hpp"
#include "encoder/codec/write_payload.hpp"
#include "tests/support/mesh_checks.hpp"
#include "tests/support/random_meshes.hpp"

namespace cubewarp::test {
namespace {

std::string fault_of_mesh_recipe(const MeshRecipe& recipe, unsigned seed) {
    MeshDice dice(seed);
    const std::vector parts{RandomPart(recipe, dice).make()};
    return mesh_round_trip_fault(parts, meshes::write_meshes(parts));
}

// The headers of a payload with no words. Each array is given by its own header's bytes.
Status status_of_mesh_headers(std::uint32_t words, std::uint32_t corners, std::uint32_t vertices, std::uint32_t parts,
                              const std::vector<std::vector<std::uint8_t>>& arrays) {
    std::vector<std::uint8_t> payload = write_header({Mode::mesh, Layout::stream}, words);
    for (const std::uint32_t count : {corners, vertices, parts}) write_varint(payload, count);
    for (std::uint32_t i = 0; i < parts; ++i) {
        for (const std::uint32_t field : {0U, corners, vertices, static_cast<std::uint32_t>(arrays.size())})
            write_varint(payload, field);
        for (const auto& array : arrays) payload.insert(payload.end(), array.begin(), array.end());
    }
    std::vector<std::uint8_t> decoded;
    return decode_mesh(payload, decoded);
}

}  // namespace

TEST_CASE("random meshes keep their faces and values, and their directions' bounds") {
    std::set<meshes::Method> methods;
    std::set<std::pair<meshes::Shape, meshes::Order>> layouts;
    std::set<std::pair<meshes::Method, unsigned>> traits;
    int repeats = 0;
    for (unsigned seed = 0; seed < 400; ++seed) {
        INFO("seed ", seed);
        MeshDice dice(seed);
        const std::vector<meshes::SourcePart> parts = random_parts(dice, seed % 20 == 0 ? 24 : 9);
        const meshes::WrittenMeshes written = meshes::write_meshes(parts);
        REQUIRE(mesh_round_trip_fault(parts, written) == "");
        Status status = Status::ok;
        REQUIRE(mesh_decoding_fault(written.payload, status) == "");
        meshes::for_each_array(written.payload, [&](const meshes::PlacedArray& array) {
            methods.insert(array.header.method);
            layouts.emplace(array.part.shape, array.part.order);
            for (unsigned trait = 1; trait < meshes::all_traits; trait *= 2)
                traits.emplace(array.header.method, array.header.traits & trait);
            repeats += array.part.is_repeat ? 1 : 0;
        });
    }
    // Otherwise the meshes above would show less than they seem to.
    using meshes::Method;
    CHECK(methods.size() == 10);
    CHECK(layouts.size() == 4 + 3 * 2);
    CHECK(repeats > 0);
    for (const Method method : {Method::positions, Method::like_points, Method::unfolded})
        CHECK(traits.contains({method, meshes::is_mirrored}));
    for (const Method method : {Method::positions, Method::neighbour, Method::faces})
        CHECK(traits.contains({method, meshes::has_patches}));
    CHECK(traits.contains({Method::like_points, meshes::is_sparse}));
    CHECK(traits.contains({Method::neighbour, meshes::follows_first}));
}

TEST_CASE("a mesh of more vertices than a short can count, or than a trial codes, comes back") {
    const MeshRecipe recipe{.surface = MeshRecipe::Surface::torus,
                            .side = 130,
                            .seams = MeshRecipe::Seams::every_face,
                            .normals = MeshRecipe::Normals::flat,
                            .has_tangents = true,
                            .uvs = 1};
    MeshDice dice(1);
    const std::vector parts{RandomPart(recipe, dice).make()};
    const meshes::WrittenMeshes written = meshes::write_meshes(parts);
    CHECK(written.parts[0].arrays[0].storage == meshes::Storage::words);
    CHECK(mesh_round_trip_fault(parts, written) == "");
}

TEST_CASE("a point with hundreds of faces or twins comes back in every order") {
    for (unsigned seed = 0; seed < 8; ++seed) {
        INFO("seed ", seed);
        CHECK(fault_of_mesh_recipe({.surface = MeshRecipe::Surface::hub,
                                    .side = 24,
                                    .order = static_cast<meshes::Order>(seed % 4),
                                    .seams = seed < 4 ? MeshRecipe::Seams::none : MeshRecipe::Seams::every_face,
                                    .normals = MeshRecipe::Normals::smooth,
                                    .is_spoilt = seed % 2 == 1,
                                    .is_shuffled = true,
                                    .has_tangents = true,
                                    .uvs = 1},
                                   seed) == "");
    }
}

TEST_CASE("a mesh's payload that is cut, lengthened or damaged gives a status") {
    int refused = 0;
    for (unsigned seed = 0; seed < 24; ++seed) {
        INFO("seed ", seed);
        MeshDice dice(seed);
        const std::vector<std::uint8_t> payload = meshes::write_meshes(random_parts(dice, 5)).payload;
        std::vector<std::uint8_t> decoded;
        for (std::size_t size = 0; size < payload.size(); size += 1 + size / 16)
            REQUIRE(decode_mesh(std::vector(payload.data(), payload.data() + size), decoded) == Status::truncated);
        std::vector<std::uint8_t> damaged = payload;
        damaged.push_back(0);
        CHECK(decode_mesh(damaged, decoded) == Status::excess_bytes);

        for (int trial = 0; trial < 60; ++trial) {
            damaged = payload;
            // The mode stays. Half of the damage is to the headers.
            const std::size_t reach = trial % 2 == 0 ? payload.size() : std::min<std::size_t>(payload.size(), 60);
            damaged[3 + dice.below(reach - 3)] ^= static_cast<std::uint8_t>(1 << dice.below(8));
            if (PayloadInfo info; inspect_payload(damaged, info) == Status::ok && info.decoded_size > 1 << 18) continue;
            Status status = Status::ok;
            REQUIRE(mesh_decoding_fault(damaged, status) == "");
            refused += status != Status::ok ? 1 : 0;
        }
    }
    // There is no checksum, so damage to a number's plain bits may only change a value.
    CHECK(refused > 24 * 60 / 2);
}

TEST_CASE("a mesh needs its scratch memory") {
    MeshDice dice(3);
    const std::vector<std::uint8_t> payload = meshes::write_meshes(random_parts(dice, 5)).payload;
    std::vector<std::uint8_t> decoded;
    REQUIRE(decode_mesh(payload, decoded) == Status::ok);
    std::vector<std::uint8_t> scratch(scratch_size(payload) - 1);
    CHECK(decode_payload(payload, decoded) == Status::wrong_size);
    CHECK(decode_payload(payload, decoded, scratch) == Status::wrong_size);
}

// Headers that pass are then cut short, for want of words.
TEST_CASE("a mesh's headers cannot ask for work out of proportion to what it decodes to") {
    const std::vector<std::uint8_t> indices{0, 0, 0};
    const std::vector<std::uint8_t> positions{2, 2, 0};
    const std::vector<std::uint8_t> normals{9, 18, 0, 0, 0, 0, 0x3F, 0};
    CHECK(status_of_mesh_headers(4, 48, 1, 1, {positions, normals}) == Status::truncated);
    CHECK(status_of_mesh_headers(7, 48, 1, 1, {positions, normals, normals}) == Status::bad_data);
    CHECK(status_of_mesh_headers(2, 3, 1, 1, {positions, positions}) == Status::bad_data);

    CHECK(status_of_mesh_headers(100, 12, 1, 100, {positions}) == Status::truncated);
    CHECK(status_of_mesh_headers(100, 1200, 1, 100, {positions}) == Status::bad_data);
    CHECK(status_of_mesh_headers(100, 3, 1, 100, {indices}) == Status::truncated);
    CHECK(status_of_mesh_headers(100, 3, 100, 100, {indices}) == Status::bad_data);
}

}  // namespace cubewarp::test
