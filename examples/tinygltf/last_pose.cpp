// How to load an encoded file with tinygltf: call cubewarp::load_model. The rest is what any tinygltf program does.
//
//     last-pose fox.glb
//
// Prints the last key of every rotation track, as: clip, node, x, y, z, w.
#include <array>
#include <cstring>
#include <iostream>

#include <cubewarp/tinygltf.hpp>

namespace {

void print_last_key(const tinygltf::Model& model, const tinygltf::Animation& clip,
                    const tinygltf::AnimationChannel& channel) {
    const tinygltf::AnimationSampler& sampler = clip.samplers[channel.sampler];
    const tinygltf::Accessor& keys = model.accessors[sampler.output];
    // To stay short, this skips integer and sparse keys.
    if (keys.componentType != TINYGLTF_COMPONENT_TYPE_FLOAT || keys.sparse.isSparse || keys.bufferView < 0) return;

    const tinygltf::BufferView& view = model.bufferViews[keys.bufferView];
    const std::size_t last = keys.count - (sampler.interpolation == "CUBICSPLINE" ? 2 : 1);
    const std::size_t offset = view.byteOffset + keys.byteOffset + last * keys.ByteStride(view);
    std::array<float, 4> rotation{};
    std::memcpy(rotation.data(), &model.buffers[view.buffer].data[offset], sizeof(rotation));

    std::cout << clip.name << '\t' << model.nodes[channel.target_node].name;
    for (const float component : rotation) std::cout << '\t' << component;
    std::cout << '\n';
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: last-pose MODEL\n";
        return 2;
    }
    try {
        const tinygltf::Model model = cubewarp::load_model(argv[1]);
        for (const tinygltf::Animation& clip : model.animations) {
            for (const tinygltf::AnimationChannel& channel : clip.channels) {
                if (channel.target_path == "rotation" && channel.target_node >= 0) print_last_key(model, clip, channel);
            }
        }
    } catch (const cubewarp::Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
