// Looks only at accessors in coded views, and reports the first bad element of each.
#include "encoder/validate/decoded.hpp"

#include <algorithm>
#include <set>

#include "decoder/gltf/packed_clips.hpp"
#include "decoder/scene/scene.hpp"
#include "decoder/scene/triangles.hpp"
#include "encoder/validate/schema.hpp"

namespace cubewarp {
namespace {

// For a key's squared length. Rounding to normalised shorts moves that by up to 6e-5.
constexpr double unit_length_tolerance = 1e-3;

class DecodedCheck {
  public:
    DecodedCheck(const Document& document, std::vector<Finding>& findings)
        : document_(document), scene_(document), findings_(findings) {}

    void run() {
        for (std::size_t i = 0; i < scene_.accessors.size(); ++i) check_floats(i);
        for (const Clip& clip : scene_.clips) {
            for (const Channel& channel : clip.channels) {
                const Sampler& sampler = clip.samplers[channel.sampler];
                check_times(sampler.input);
                if (channel.path == Path::rotation) check_rotations(sampler.output, sampler.interpolation);
            }
        }
        for (const Node& node : scene_.nodes) check_rotations(node.instance_rotation, Interpolation::step);
        for (const Mesh& mesh : scene_.meshes) {
            for (const Primitive& primitive : mesh.primitives) {
                check_rotations(primitive.splat_rotation, Interpolation::step);
                check_indices(primitive);
                check_frame_type(primitive.normal);
                check_frame_type(primitive.tangent);
            }
        }
    }

  private:
    bool is_coded(std::size_t index) const {
        return index != none && scene_.accessors[index].has_view() &&
               document_.views[scene_.accessors[index].dense.view].compression == cubewarp_extension;
    }

    // The accessors of a packed clip are not in the file, so its payload is named instead.
    void report_element(std::size_t index, std::string_view code, std::size_t element, const std::string& cause,
                        bool is_error = true) {
        const Run& run = scene_.accessors[index].dense;
        const bool packed = holds_clip(document_.views[run.view]);
        const std::string list = packed ? " of the list at decoded byte " + std::to_string(run.offset) : "";
        findings_.push_back({code, packed ? extension_pointer("bufferViews", run.view) : pointer_to("accessors", index),
                             "element " + std::to_string(element) + list + " " + cause, is_error});
    }

    void check_times(std::size_t index) {
        if (!is_coded(index) || !seen_times_.insert(index).second) return;
        const std::vector<float> times = scene_.accessors[index].read<float>();
        const auto fall = std::ranges::is_sorted_until(times);
        if (fall == times.end()) return;
        report_element(index, "DECODED_VALUE", fall - times.begin(), "is an earlier key time than the one before it");
    }

    void check_rotations(std::size_t index, Interpolation interpolation) {
        if (!is_coded(index) || !seen_.emplace(index, interpolation).second) return;
        const Accessor& accessor = scene_.accessors[index];
        const auto report = [&](std::string_view code, std::size_t element, const char* cause, bool is_error) {
            report_element(index, code, element, cause, is_error);
        };
        // Only LINEAR keys can flip, and one warning is enough.
        bool watches_signs = interpolation == Interpolation::linear;
        for (std::size_t i = 0; i < accessor.count; ++i) {
            const Quat q = accessor.element<4>(i);
            if (!std::isfinite(dot(q, q))) return report("DECODED_VALUE", i, "is not finite", true);
            if (interpolation == Interpolation::cubic && i % 3 != 1) continue;
            if (std::abs(dot(q, q) - 1) > unit_length_tolerance)
                return report("DECODED_VALUE", i, "is not a unit quaternion; it may be a cubic key's tangent", true);
            if (!watches_signs || i == 0 || dot(accessor.element<4>(i - 1), q) >= 0) continue;
            watches_signs = false;
            report("SIGN_FLIP", i,
                   "is on the other side from the key before it, which some players interpolate the long way", false);
        }
    }

    void check_indices(const Primitive& primitive) {
        if (!is_coded(primitive.indices) || primitive.position == none) return;
        const Accessor& accessor = scene_.accessors[primitive.indices];
        // The highest value of an index's type would restart a strip.
        const std::uint64_t restart = (std::uint64_t{1} << 8 * component_size(accessor.component)) - 1;
        const std::uint64_t end = std::min<std::uint64_t>(scene_.accessors[primitive.position].count, restart);
        if (accessor.component == Component::float32 || !seen_indices_.emplace(primitive.indices, end).second) return;
        const std::vector<std::uint32_t> indices = read_indices(scene_, primitive);
        const auto stray = std::ranges::find_if(indices, [&](std::uint32_t index) { return index >= end; });
        if (stray != indices.end())
            report_element(primitive.indices, "DECODED_VALUE", stray - indices.begin(), "is not a vertex's index");
    }

    // Vectors, key times, morph weights and a mesh's arrays. Only they get here with bounds, or as floats that are
    // stored as they are.
    void check_floats(std::size_t index) {
        const Accessor& accessor = scene_.accessors[index];
        if (!is_coded(index) || accessor.count == 0) return;
        if (accessor.width != 1 && accessor.width != 3 && document_.views[accessor.dense.view].decoded_size == 0)
            return;
        Accessor stored = accessor;
        stored.normalized = false;  // Bounds are of the stored numbers.
        const std::string pointer = pointer_to("accessors", index);
        const std::vector<float> values = stored.read<float>();
        const std::vector<float> first(values.data(), values.data() + accessor.width);
        std::array bounds{first, first};
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (!std::isfinite(values[i]))
                return report_element(index, "DECODED_VALUE", i / accessor.width, "is not finite");
            const std::size_t axis = i % accessor.width;
            bounds[0][axis] = std::min(bounds[0][axis], values[i]);
            bounds[1][axis] = std::max(bounds[1][axis], values[i]);
        }
        const Json& json = array_member(document_.json, "accessors")[index];
        const auto agree = [](const Json& stated, float real) {
            return stated.is_number() && stated.get<float>() == real;
        };
        for (const bool is_max : {false, true}) {
            const char* key = is_max ? "max" : "min";
            const std::vector<float>& real = bounds[is_max ? 1 : 0];
            if (member(json, key) == nullptr || std::ranges::equal(array_member(json, key), real, agree)) continue;
            findings_.push_back(
                {"FALSE_BOUNDS", pointer + "/" + key, "must be " + Json(real).dump() + ", as the decoded data has"});
        }
    }

    void check_frame_type(std::size_t index) {
        if (!is_coded(index) || scene_.accessors[index].component == Component::float32) return;
        if (document_.lists_extension("extensionsRequired", "KHR_mesh_quantization")) return;
        findings_.push_back({"NEEDS_QUANTIZATION", pointer_to("accessors", index),
                             "an attribute of shorts needs KHR_mesh_quantization in extensionsRequired"});
    }

    const Document& document_;
    Scene scene_;
    std::vector<Finding>& findings_;
    std::set<std::pair<std::size_t, Interpolation>> seen_;
    std::set<std::size_t> seen_times_;
    std::set<std::pair<std::size_t, std::uint64_t>> seen_indices_;
};

}  // namespace

void check_decoded(const Document& document, std::vector<Finding>& findings) {
    DecodedCheck(document, findings).run();
}

}  // namespace cubewarp
