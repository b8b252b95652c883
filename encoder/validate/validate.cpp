// Three stages, each of which runs only if it can trust the one before: the extension's schemas, the requirements on
// buffers, views, accessors and packed clips, and the decoded data. Each finding carries the label of its requirement
// in the specification.
#include "encoder/validate/validate.hpp"

#include <algorithm>
#include <map>

#include "decoder/codec/modes.hpp"
#include "decoder/codec/payload.hpp"
#include "decoder/gltf/accessor.hpp"
#include "decoder/gltf/check.hpp"
#include "decoder/gltf/packed_clips.hpp"
#include "decoder/gltf/read.hpp"
#include "decoder/gltf/tolerate.hpp"
#include "decoder/gltf/views.hpp"
#include "encoder/files/folders.hpp"
#include "encoder/validate/decoded.hpp"
#include "encoder/validate/fallback.hpp"
#include "encoder/validate/meshes.hpp"
#include "encoder/validate/packed_clips.hpp"
#include "encoder/validate/payload.hpp"
#include "encoder/validate/schema.hpp"

namespace cubewarp {
namespace {

// A mesh's payload, which several views share.
struct SharedPayload {
    std::vector<std::uint8_t> decoded;
    std::optional<MeshLayout> layout;  // Unless it has a fault.
};

// The requirements on buffers, views and accessors. The JSON's structure is known to be sound.
class Requirements {
  public:
    Requirements(const Json& root, std::vector<Bytes> buffers, std::uint64_t max_decoded_bytes,
                 std::vector<Finding>& findings)
        : root_(root),
          buffers_(std::move(buffers)),
          findings_(findings),
          payloads_(array_member(root, "bufferViews").size()),
          mesh_layouts_(payloads_.size()),
          mesh_limit_(max_decoded_bytes) {}

    void run() {
        for (std::size_t i = 0; i < payloads_.size(); ++i) check_view(i);
        const auto accessors = array_member(root_, "accessors");
        for (std::size_t i = 0; i < accessors.size(); ++i) {
            check_accessor(accessors[i], pointer_to("accessors", i));
            const Json* sparse = member(accessors[i], "sparse");
            if (sparse == nullptr) continue;
            for (const std::string part : {"indices", "values"})
                forbid_coded(*member(*sparse, part), pointer_to("accessors", i) + "/sparse/" + part);
        }
        const auto images = array_member(root_, "images");
        for (std::size_t i = 0; i < images.size(); ++i) forbid_coded(images[i], pointer_to("images", i));
        check_packed_clips(root_, clip_tables_, findings_);
    }

  private:
    bool require(bool holds, std::string_view code, const std::string& pointer, const std::string& message,
                 bool is_error = true) {
        if (!holds) findings_.push_back({code, pointer, message, is_error});
        return holds;
    }

    bool is_marked(std::size_t buffer) const {
        const Json* mark = extension(array_member(root_, "buffers")[buffer], cubewarp_extension);
        return mark != nullptr && flag(*mark, "fallback");
    }

    bool is_inside(const Json& place) const {
        return uint_member(place, "byteOffset") + uint_member(place, "byteLength") <=
               uint_member(array_member(root_, "buffers")[uint_member(place, "buffer")], "byteLength");
    }

    Bytes bytes_of_place(const Json& place) const {
        return buffers_[uint_member(place, "buffer")].slice(uint_member(place, "byteOffset"),
                                                            uint_member(place, "byteLength"));
    }

    void check_view(std::size_t index) {
        const Json& view = array_member(root_, "bufferViews")[index];
        const std::string pointer = pointer_to("bufferViews", index);
        const std::size_t buffer = uint_member(view, "buffer");
        const Json* place = extension(view, cubewarp_extension);
        if (place == nullptr) {
            require(!is_marked(buffer), "FALLBACK_USE", pointer,
                    "is not coded, but its buffer is marked as a fallback");
            return;
        }
        require(extension(view, meshopt_extension) == nullptr && extension(view, khr_meshopt_extension) == nullptr,
                "COMPRESSED_TWICE", pointer, "also uses meshopt compression");
        const bool inside = require(is_inside(view), "VIEW_RANGE", pointer, "ends after its buffer");
        if (buffers_[buffer].empty() && !std::exchange(seen_placeholder_, true)) {
            require(std::ranges::count(array_member(root_, "extensionsRequired"), Json(cubewarp_extension)) > 0,
                    "NOT_REQUIRED", pointer, "has no fallback, so the extension must be in extensionsRequired");
        }
        if (buffers_[buffer].empty())
            require(is_marked(buffer), "FALLBACK_UNMARKED", pointer, "its buffer should have \"fallback\": true",
                    false);

        const Bytes payload = check_payload(index, *place);
        if (payload.empty()) return;
        const PayloadInfo& info = *payloads_[index];
        const bool has_fallback = inside && !buffers_[buffer].empty();
        bool is_same = true;
        if (info.mode == Mode::mesh) {
            const SharedPayload& mesh = shared_payload(index, payload);
            if (!mesh.layout || !mesh.layout->check_view(view, pointer, findings_)) return;
            mesh_layouts_[index] = &*mesh.layout;
            is_same = !has_fallback ||
                      is_same_mesh(mesh.layout->arrays(), mesh.decoded, decoded_offset_of(view), bytes_of_place(view));
        } else {
            std::vector<std::uint8_t> decoded;
            if (!check_bitstream(index, payload, decoded)) return;
            is_same = !has_fallback || is_same_decoding(info, decoded, bytes_of_place(view));
            if (info.mode == Mode::clip)
                clip_tables_[index] = clip_table({Bytes(std::move(decoded)), payload, cubewarp_extension});
        }
        require(is_same, "FALLBACK_DIFFERS", pointer,
                "its bytes in the fallback buffer are not what its payload decodes to");
    }

    bool check_bitstream(std::size_t index, const Bytes& payload, std::vector<std::uint8_t>& decoded) {
        const std::optional<PayloadFault> fault = find_payload_fault(payload, decoded);
        if (fault) findings_.push_back({fault->code, extension_pointer("bufferViews", index), fault->message});
        return !fault;
    }

    // Decodes it for the first of its views, where any fault is reported.
    const SharedPayload& shared_payload(std::size_t index, const Bytes& payload) {
        const auto [entry, is_new] = meshes_.try_emplace({payload.data(), payload.size()});
        SharedPayload& mesh = entry->second;
        if (!is_new) return mesh;
        mesh_limit_.add(payload, payloads_[index]->decoded_size, extension_pointer("bufferViews", index));
        if (check_bitstream(index, payload, mesh.decoded)) mesh.layout.emplace(payload);
        return mesh;
    }

    // Returns the payload if its header is sound, and it is of a size to fill the view.
    Bytes check_payload(std::size_t index, const Json& place) {
        const Json& view = array_member(root_, "bufferViews")[index];
        const std::string pointer = extension_pointer("bufferViews", index);
        require(!is_marked(uint_member(place, "buffer")), "FALLBACK_USE", pointer,
                "the payload's buffer is marked as a fallback");
        if (!require(!buffers_[uint_member(place, "buffer")].empty(), "PAYLOAD_RANGE", pointer,
                     "the payload's buffer has no data") ||
            !require(is_inside(place), "PAYLOAD_RANGE", pointer, "the payload ends after its buffer")) {
            return {};
        }
        Bytes payload = bytes_of_place(place);
        PayloadInfo info;
        if (inspect_payload(payload, info) != Status::ok) {
            std::vector<std::uint8_t> nothing_decoded;
            check_bitstream(index, payload, nothing_decoded);
            return {};
        }
        payloads_[index] = info;
        const std::string mode(mode_name(info.mode));
        require(mode == text(place, "mode"), "MODE_MISMATCH", pointer + "/mode", "the payload holds " + mode);
        const std::size_t length = uint_member(view, "byteLength");
        bool fills_view = length == info.decoded_size;
        if (info.mode == Mode::mesh) {
            fills_view = length > 0 && decoded_offset_of(view) + length <= info.decoded_size;
        } else {
            require(decoded_offset_of(view) == 0, "DECODED_OFFSET", pointer + "/decodedOffset",
                    "must be 0 in mode " + mode);
            check_stride(view, pointer_to("bufferViews", index), info);
        }
        require(fills_view, "SIZE_MISMATCH", pointer_to("bufferViews", index) + "/byteLength",
                "the payload decodes to " + std::to_string(info.decoded_size) + " bytes");
        return fills_view ? payload : Bytes();
    }

    void check_stride(const Json& view, const std::string& pointer, const PayloadInfo& info) {
        const std::size_t size = element_size(info.mode, info.format);
        const std::size_t implied_stride = traits_of(info.mode).is_vertex_data ? 0 : size;
        if (info.mode == Mode::clip) {
            require(member(view, "byteStride") == nullptr, "VIEW_STRIDE", pointer, "must have no byteStride");
        } else {
            require(uint_member(view, "byteStride", implied_stride) == size, "VIEW_STRIDE", pointer,
                    "its byteStride must be " + std::to_string(size));
        }
    }

    void check_accessor(const Json& accessor, const std::string& pointer) {
        if (member(accessor, "bufferView") == nullptr || !payloads_[uint_member(accessor, "bufferView")]) return;
        const std::size_t view = uint_member(accessor, "bufferView");
        const PayloadInfo& info = *payloads_[view];
        if (mesh_layouts_[view] != nullptr)
            mesh_layouts_[view]->check_accessor(accessor, array_member(root_, "bufferViews")[view], pointer, findings_);
        if (info.mode == Mode::mesh) return;
        const bool floats = info.format == Format::float32;
        require(uint_member(accessor, "componentType") ==
                        static_cast<std::size_t>(floats ? Component::float32 : Component::int16) &&
                    flag(accessor, "normalized") != floats,
                "ACCESSOR_FORMAT", pointer, floats ? "must be of floats" : "must be of normalised shorts");

        const std::size_t start = uint_member(accessor, "byteOffset") % element_size(info.mode, info.format);
        const std::size_t width = accessor_width(text(accessor, "type"));
        const bool is_vec4 = text(accessor, "type") == "VEC4";
        if (traits_of(info.mode).is_exact) {
            // Its floats are exact, so it may have bounds. check_decoded() holds them to the truth.
            require(width == 3 && start == 0, "ACCESSOR_SHAPE", pointer, "must be a VEC3 that starts at an element");
            return;
        }
        if (info.mode == Mode::clip) {
            require(start == 0 && (width == 1 || width == 3 || is_vec4), "ACCESSOR_SHAPE", pointer,
                    "must be a SCALAR, VEC3 or VEC4 that starts at a float");
            // Key times are exact, and glTF wants their bounds. check_decoded() holds them to the truth.
            if (width == 1) return;
        } else if (info.mode == Mode::frames) {
            const std::size_t tangent_start = floats ? 12 : 8;  // A normal of shorts is padded to four.
            require(is_vec4 ? start == tangent_start : width == 3 && start == 0, "ACCESSOR_SHAPE", pointer,
                    "must be a VEC3 that starts at a normal, or a VEC4 that starts at a tangent");
        } else {
            require(is_vec4 && start == 0, "ACCESSOR_SHAPE", pointer, "must be a VEC4 that starts at a rotation");
        }
        require(member(accessor, "min") == nullptr && member(accessor, "max") == nullptr, "ACCESSOR_BOUNDS", pointer,
                "must not have min or max");
    }

    void forbid_coded(const Json& user, const std::string& pointer) {
        if (member(user, "bufferView") == nullptr) return;
        require(extension(array_member(root_, "bufferViews")[uint_member(user, "bufferView")], cubewarp_extension) ==
                    nullptr,
                "VIEW_USE", pointer, "must not use a coded view");
    }

    const Json& root_;
    std::vector<Bytes> buffers_;
    std::vector<Finding>& findings_;
    std::vector<std::optional<PayloadInfo>> payloads_;  // By view.
    std::vector<const MeshLayout*> mesh_layouts_;       // By view, or null.
    std::map<std::pair<const std::uint8_t*, std::size_t>, SharedPayload> meshes_;
    MeshLimit mesh_limit_;
    ClipTables clip_tables_;
    bool seen_placeholder_ = false;
};

void run_checks(const std::filesystem::path& path, const ReadOptions& options, std::vector<Finding>& findings) {
    if (is_folder(path)) throw Error("", holds_no_model);
    const Bytes file = read_file(path);
    const Container container = open_container(file);
    std::vector<std::string> tolerated;  // read_document() lists them again.
    Json root = parse_model(file, container, tolerated);
    check_version(root);
    check_schemas(root, findings);
    if (std::ranges::count(findings, "SCHEMA", &Finding::code) > 0) return;
    tolerate_structure(root, tolerated);
    check_decoded_size(root, options.max_decoded_bytes);

    const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
    Resources resources(folder, options.root.empty() ? folder : options.root);
    std::vector<Bytes> buffers;
    for (const Json& buffer : array_member(root, "buffers"))
        buffers.push_back(read_buffer(buffer, buffers.size(), container.binary, resources));
    Requirements(root, std::move(buffers), options.max_decoded_bytes, findings).run();
    if (std::ranges::any_of(findings, &Finding::is_error)) return;
    const Document document = read_document(path, options);
    for (const std::string& warning : document.warnings) findings.push_back({"TOLERATED", "", warning, false});
    check_decoded(document, findings);
}

}  // namespace

std::vector<Finding> validate(const std::filesystem::path& path, const ReadOptions& options) {
    std::vector<Finding> findings;
    try {
        naming_file(path, [&] { run_checks(path, options, findings); });
    } catch (const Error& error) {
        findings.push_back({"UNREADABLE", error.pointer(), error.cause()});
    }
    return findings;
}

}  // namespace cubewarp
