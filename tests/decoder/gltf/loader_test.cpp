#include <cubewarp/tinygltf.hpp>

#include "tests/support/files.hpp"

namespace cubewarp::test {

TEST_CASE("load_model gives ordinary accessors, from memory or from a path") {
    EncodeOptions options;
    options.meshopt = true;
    const RoundTrip trip(samples::skinned_walk(), options);
    const Scratch scratch;
    for (const tinygltf::Model& model : {load_model(trip.file), load_model(scratch.write("walk.glb", trip.file))}) {
        CHECK(model.extensionsUsed.empty());
        CHECK(model.animations[0].name == "Walk");
        const tinygltf::Accessor& accessor = model.accessors[model.animations[0].samplers[0].output];
        const tinygltf::BufferView& view = model.bufferViews[accessor.bufferView];
        std::vector<Quat> keys(accessor.count);
        std::memcpy(keys.data(), &model.buffers[view.buffer].data[view.byteOffset + accessor.byteOffset],
                    keys.size() * sizeof(Quat));
        CHECK(largest_between(keys, values_at(trip.source, first_track)) <= 0.05);
    }
}

TEST_CASE("load_model loads every ordinary case, and refuses every broken container") {
    for (const auto& entry : fs::directory_iterator(cases_folder / "ordinary")) {
        if (entry.path().extension() == ".bin") continue;
        INFO(entry.path().string());
        const RoundTrip trip(read_document(entry.path()));
        CHECK(load_model(trip.file).nodes.size() == trip.source.json["nodes"].size());
    }
    for (const char* name : {"empty.glb", "accessor_past_view.glb", "uri_leaves_folder.gltf", "node_cycle.glb"}) {
        CHECK(contains(refusal_of([&] { load_model(cases_folder / "broken" / name); }), name));
    }
}

TEST_CASE("an image that is missing or cannot be decoded costs only its pixels") {
    Builder builder = one_track({{0, 0, 0, 1}});
    builder.add("images", {{"uri", "gone.png"}});
    builder.add("images", {{"bufferView", builder.add_view(Random(71).bytes(40))}, {"mimeType", "image/webp"}});
    const tinygltf::Model model = load_model(builder.glb());
    REQUIRE(model.images.size() == 2);
    CHECK(model.images[0].uri == "gone.png");
    CHECK(model.images[1].image.empty());
    CHECK(model.bufferViews[model.images[1].bufferView].byteLength == 40);
    CHECK_FALSE(load_model(cases_folder / "ordinary/uri_data.gltf").images[0].image.empty());
}

TEST_CASE("load_model keeps Draco primitives and pointer channels") {
    Builder builder;
    const std::size_t position = builder.add("accessors", {{"componentType", 5126}, {"count", 3}, {"type", "VEC3"}});
    const std::size_t indices = builder.add("accessors", {{"componentType", 5123}, {"count", 3}, {"type", "SCALAR"}});
    const Json draco{{"bufferView", builder.add_view(Random(72).bytes(40))}, {"attributes", {{"POSITION", 0}}}};
    add_mesh(builder, {{"attributes", {{"POSITION", position}}},
                       {"indices", indices},
                       {"extensions", {{"KHR_draco_mesh_compression", draco}}}});
    const tinygltf::Model model = load_model(builder.glb());
    CHECK(model.meshes[0].primitives[0].indices == 1);
    CHECK(model.meshes[0].primitives[0].extensions.count("KHR_draco_mesh_compression") == 1);

    const tinygltf::Model pointed = load_model(cases_folder / "ordinary/rot_pointer_target.glb");
    REQUIRE(pointed.animations[0].channels.size() == 1);
    CHECK(pointed.animations[0].channels[0].target_path == "pointer");
    CHECK(pointed.animations[0].channels[0].target_node == -1);
    CHECK(pointed.animations[0]
              .channels[0]
              .target_extensions.at("KHR_animation_pointer")
              .Get("pointer")
              .Get<std::string>() == "/nodes/0/rotation");
}

}  // namespace cubewarp::test
