// A plain view is a slice of its buffer. A compressed one is a slice too, its payload, and new bytes that are decoded
// from that. A view that this build cannot read is kept with no data, so that it can pass through untouched.
#include "decoder/gltf/views.hpp"

#include <algorithm>

#include <cubewarp/codec.hpp>
#include <map>

#include "decoder/codec/modes.hpp"
#include "decoder/gltf/meshopt.hpp"
#include "decoder/gltf/tolerate.hpp"
#include "decoder/gltf/unknown.hpp"

namespace cubewarp {
namespace {

// A view, or its extension that says where a payload is.
struct BytePlace {
    BytePlace(const Json& json, std::size_t view_index, std::string_view extension_name = {})
        : buffer(uint_member(json, "buffer")),
          offset(uint_member(json, "byteOffset")),
          length(uint_member(json, "byteLength")),
          view(view_index),
          extension(extension_name) {}

    std::string pointer() const {
        return pointer_to("bufferViews", view) + (extension.empty() ? "" : "/extensions/" + std::string(extension));
    }

    std::size_t buffer, offset, length;
    std::size_t view;
    std::string_view extension;
};

void check_range(const Document& document, const BytePlace& place) {
    const std::size_t length = uint_member(array_member(document.json, "buffers")[place.buffer], "byteLength");
    if (place.length == 0) throw Error(place.pointer(), "byteLength must be at least 1");
    if (const std::uint64_t end = std::uint64_t{place.offset} + place.length; end > length) {
        throw Error(place.pointer(),
                    "ends " + std::to_string(end - length) + " bytes after " + pointer_to("buffers", place.buffer));
    }
}

// The range has been checked.
Bytes bytes_at(const Document& document, const BytePlace& place) {
    const Bytes& buffer = document.buffers[place.buffer];
    if (buffer.empty()) throw Error(place.pointer(), pointer_to("buffers", place.buffer) + " has no data");
    return buffer.slice(place.offset, place.length);
}

// Decodes Cubewarp payloads, and each mesh's only once.
class PayloadDecoder {
  public:
    explicit PayloadDecoder(std::uint64_t max_decoded_bytes) : limit_(max_decoded_bytes) {}

    // The view has its payload.
    void decode(const Json& parameters, std::size_t size, const std::string& pointer, View& view) {
        const auto require = [&](Status status) {
            if (status != Status::ok) throw Error(pointer, describe(status));
        };
        PayloadInfo info;
        require(inspect_payload(view.payload, info));
        if (const std::string_view mode = mode_name(info.mode); mode != text(parameters, "mode")) {
            throw Error(pointer + "/mode", "does not match the payload, which holds " + std::string(mode));
        }
        const auto decode_all = [&] {
            return Bytes::filled(info.decoded_size, [&](std::span<std::uint8_t> data) {
                require(decode_any_payload(view.payload, data));
            });
        };
        const std::size_t offset = uint_member(parameters, "decodedOffset");
        if (info.mode != Mode::mesh) {
            require(info.decoded_size == size && offset == 0 ? Status::ok : Status::wrong_size);
            view.data = decode_all();
            return;
        }

        require(offset % 4 == 0 && offset <= info.decoded_size && size <= info.decoded_size - offset
                    ? Status::ok
                    : Status::wrong_size);
        Bytes& all = meshes_[{view.payload.data(), view.payload.size()}];
        if (all.empty()) {
            limit_.add(view.payload, info.decoded_size, pointer);
            all = decode_all();
        }
        view.data = all.slice(offset, size);
        view.decoded_offset = offset;
        view.decoded_size = all.size();
    }

  private:
    MeshLimit limit_;
    std::map<std::pair<const std::uint8_t*, std::size_t>, Bytes> meshes_;
};

// Without a decoder, a compressed view gets only its payload.
View view_at(const Document& document, const Json& json, const BytePlace& place, PayloadDecoder* decoder) {
    View view{{}, {}, compression_of(json)};
    // glTF allows no empty view, and here no data means data that cannot be read. So four zeros stand in.
    if (view.compression.empty() && place.length == 0) return {Bytes(std::vector<std::uint8_t>(4)), {}, {}};
    check_range(document, place);
    if (view.compression.empty()) {
        const bool opaque = document.buffers[place.buffer].empty() && !unknown_extension_on(json).empty();
        if (!opaque) view.data = bytes_at(document, place);
        return view;
    }
    for (const std::string_view other : compression_extensions) {
        if (other != view.compression && extension(json, other) != nullptr) {
            throw Error(place.pointer(),
                        "is compressed by both " + std::string(view.compression) + " and " + std::string(other));
        }
    }

    const Json& parameters = *extension(json, view.compression);
    const BytePlace payload(parameters, place.view, view.compression);
    const std::string where = payload.pointer();
    const std::size_t size = place.length;
    check_range(document, payload);
    view.payload = bytes_at(document, payload);
    if (decoder == nullptr) return view;
    if (view.compression == cubewarp_extension) {
        decoder->decode(parameters, size, where, view);
    } else if (std::uint64_t{uint_member(parameters, "count")} * uint_member(parameters, "byteStride") != size) {
        throw Error(where, "count times byteStride is not the view's byteLength");
    } else if (can_decode_meshopt(view.compression)) {
        view.data = decode_meshopt(parameters, view.payload, MeshoptFilter::applied, where);
    }
    return view;
}

// All that the buffer's source holds, whatever its byteLength says. Nothing for a placeholder.
std::optional<Bytes> read_source(const Json& buffer, std::size_t index, const std::optional<Bytes>& binary,
                                 Resources& resources) {
    const std::string_view uri = text(buffer, "uri");
    if (uri.empty()) return index == 0 ? binary : std::nullopt;
    const std::string pointer = pointer_to("buffers", index) + "/uri";
    const auto file = resources.read(uri, pointer);
    if (!file) throw Error(pointer, in_quotes(uri) + " is not a file that can be found from the model");
    return file->data;
}

Bytes stated_part(const Json& buffer, std::size_t index, const Bytes& bytes) {
    const std::size_t length = uint_member(buffer, "byteLength");
    if (bytes.size() >= length) return bytes.slice(0, length);
    const std::string_view uri = text(buffer, "uri");
    std::string source = "the BIN chunk";
    if (!uri.empty()) source = uri.starts_with("data:") ? "its data" : in_quotes(uri);
    throw Error(pointer_to("buffers", index), "byteLength is " + std::to_string(length) + ", but " + source +
                                                  " has only " + std::to_string(bytes.size()) + " bytes");
}

}  // namespace

Bytes read_buffer(const Json& buffer, std::size_t index, const std::optional<Bytes>& binary, Resources& resources) {
    const std::optional<Bytes> source = read_source(buffer, index, binary, resources);
    return source ? stated_part(buffer, index, *source) : Bytes();
}

std::string_view compression_of(const Json& view) {
    const Json* extensions = member(view, "extensions");
    if (extensions == nullptr) return {};
    for (const std::string_view name : compression_extensions) {
        if (member(*extensions, name) != nullptr) return name;
    }
    return {};
}

const Json& stored_place(const Json& view) {
    const std::string_view compression = compression_of(view);
    return compression.empty() ? view : *extension(view, compression);
}

BufferLoader::BufferLoader(const Json& root, std::optional<Bytes> binary_chunk)
    : binary_chunk_(std::move(binary_chunk)),
      is_named_by_view_(array_member(root, "buffers").size()),
      used_(is_named_by_view_.size()) {
    for (const Json& view : array_member(root, "bufferViews")) {
        is_named_by_view_[uint_member(view, "buffer")] = true;
        const Json& place = stored_place(view);
        std::size_t& end = used_[uint_member(place, "buffer")];
        const std::uint64_t own_end =
            std::uint64_t{uint_member(place, "byteOffset")} + uint_member(place, "byteLength");
        end = static_cast<std::size_t>(std::clamp<std::uint64_t>(own_end, end, SIZE_MAX));
    }
}

bool BufferLoader::load(Document& document, std::size_t index, Resources& resources) const {
    Json& buffer = array_member(document.json, "buffers")[index];
    const std::size_t used = used_[index];
    if (used == 0 && is_named_by_view_[index]) return false;
    const std::optional<Bytes> source = read_source(buffer, index, binary_chunk_, resources);
    if (!source) return false;
    const std::size_t stated = uint_member(buffer, "byteLength");
    const bool is_miscounted = used > 0 && used <= source->size() && (stated < used || stated > source->size());
    if (is_miscounted) set(buffer, "byteLength", source->size());
    document.buffers[index] = stated_part(buffer, index, *source);
    return is_miscounted;
}

void load_buffers(Document& document, const std::optional<Bytes>& binary_chunk, Resources& resources) {
    const BufferLoader loader(document.json, binary_chunk);
    document.buffers.resize(array_member(document.json, "buffers").size());
    std::vector<std::string> miscounted;
    for (std::size_t i = 0; i < document.buffers.size(); ++i) {
        if (loader.load(document, i, resources)) miscounted.push_back(pointer_to("buffers", i) + "/byteLength");
    }
    warn_of(miscounted, "is wrong, but every byte that a view uses is there", document.warnings);
}

Status decode_any_payload(std::span<const std::uint8_t> payload, std::span<std::uint8_t> destination) {
    Status status = Status::ok;
    Bytes::filled(static_cast<std::size_t>(scratch_size(payload)),
                  [&](std::span<std::uint8_t> scratch) { status = decode_payload(payload, destination, scratch); });
    return status;
}

void MeshLimit::add(std::span<const std::uint8_t> payload, std::uint32_t decoded_size, const std::string& pointer) {
    total_ += decoded_size;
    if (std::max(total_, scratch_size(payload)) > limit_)
        throw Error(pointer, "decoding it would take over the limit of " + std::to_string(limit_ >> 20) + " MiB");
}

View load_view(const Document& document, std::size_t index, std::uint64_t max_decoded_bytes, bool decoded) {
    PayloadDecoder decoder(max_decoded_bytes);
    const Json& view = array_member(document.json, "bufferViews")[index];
    return view_at(document, view, {view, index}, decoded ? &decoder : nullptr);
}

void load_views(Document& document, std::uint64_t max_decoded_bytes) {
    PayloadDecoder decoder(max_decoded_bytes);
    bool opaque_meshopt = false;
    std::vector<std::string> empty;
    const auto views = array_member(document.json, "bufferViews");
    document.views.reserve(views.size());
    for (const Json& view : views) {
        const BytePlace place(view, document.views.size());
        document.views.push_back(view_at(document, view, place, &decoder));
        opaque_meshopt |= !document.views.back().readable() && !document.views.back().compression.empty();
        if (place.length == 0) empty.push_back(place.pointer());
    }
    warn_of(empty, "is empty, which glTF does not allow, and gets four zeros", document.warnings);
    if (opaque_meshopt) {
        document.warnings.emplace_back(
            "KHR_meshopt_compression views pass through untouched: reading them needs a build with meshoptimizer 1.0");
    }
}

}  // namespace cubewarp
