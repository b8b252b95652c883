// Clips to and from arrays of rotations, with a JSON file beside each. docs/motion.md describes both files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <cubewarp/forms.hpp>

#include "decoder/scene/scene.hpp"

namespace cubewarp::motion {

// How an array lists its joints: by their nodes' indices, as export does, or as a skin lists them.
enum class JointOrder : std::uint8_t { nodes, skin };

struct ArrayOptions {
    std::string clip;
    std::optional<double> fps;
    bool rows = false;        // The 6D form holds the matrix's first two rows, as in PyTorch3D, and not its columns.
    Form form = Form::six_d;  // For export.
    double rotation_error_degrees = 0.05;        // For import.
    std::optional<JointOrder> joint_order = {};  // For import, where no sidecar lists the joints.
};

struct ArraySummary {
    std::size_t frames = 0, joints = 0;
    double largest_degrees = 0;
    bool loses_curves = false;      // Frames joined by straight lines would not retrace the clip.
    bool loses_half_turns = false;  // Two frames are half a turn apart, and the form does not say which way.
    std::optional<JointOrder> assumed_order = {};  // Empty if a sidecar listed the joints.
    std::vector<std::string> split = {};           // Nodes whose matrices became translations, rotations and scales.
    std::vector<std::string> warnings = {};
};

inline std::filesystem::path sidecar_of(std::filesystem::path array) {
    return array.replace_extension(".json");
}

// A matrix in an array is indexed by row and then column, so like the 6D form by rows it is the codec's form of the
// inverse rotation.
inline bool is_transposed(Form form, bool rows) {
    return form == Form::matrix || (form == Form::six_d && rows);
}

// The nodes whose transforms the clip moves, in the order of their indices.
std::vector<std::size_t> animated_nodes(const Scene& scene, const Clip& clip);

ArraySummary export_clip(const Document& document, const std::filesystem::path& array, const ArrayOptions& options);
ArraySummary import_clip(Document& document, const std::filesystem::path& array, const ArrayOptions& options);

}  // namespace cubewarp::motion
