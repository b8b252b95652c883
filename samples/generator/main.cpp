// Writes the sample models into the folder that it is given.
#include <filesystem>
#include <iostream>

#include <cubewarp/encoder.hpp>

#include "decoder/gltf/read.hpp"
#include "encoder/output/save.hpp"
#include "samples/generator/walker.hpp"

int main(int argc, char** argv) try {
    using namespace cubewarp;
    if (argc != 2) {
        std::cerr << "usage: cubewarp-samples FOLDER\n";
        return 2;
    }
    const std::filesystem::path folder = std::filesystem::path(argv[1]) / "SkinnedWalk";
    Document document = read_document(Bytes(samples::skinned_walk().glb()));
    write_files(plan_output(document, folder / "glTF-Binary/SkinnedWalk.glb", false));
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
