// Every view's stored bytes go to buffer 0 or to a side buffer, and the decoded bytes of compressed views get a
// placeholder. The source's own buffers then go, except those that an unknown extension may depend on.
#include "decoder/gltf/assemble.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "decoder/gltf/readable.hpp"
#include "decoder/gltf/unknown.hpp"
#include "decoder/gltf/uri.hpp"

namespace cubewarp {
namespace {

const Bytes& zeros() {
    static const Bytes four(std::vector<std::uint8_t>(4));
    return four;
}

// An unknown extension may read its view as numbers of this size, which a typed array cannot do at other offsets.
constexpr std::size_t wide_alignment = 8;

// Pads to a multiple of four, and further if `wide_offset` bytes from there must be aligned for wide numbers.
void pad_before(Rope& rope, std::optional<std::size_t> wide_offset) {
    rope.pad_to(align4(rope.size));
    if (wide_offset && (rope.size + *wide_offset) % wide_alignment != 0) rope.append(zeros());
}

// By view: whether an unknown extension may use it, and the source aligned it for wide numbers.
std::vector<bool> wide_views(const Document& document, const UnknownReferences& unknown) {
    std::vector<bool> wide(document.views.size());
    for (const auto& entry : unknown.views) {
        const Json& view = array_member(document.json, "bufferViews")[entry.first];
        wide[entry.first] = uint_member(view, "byteOffset") % wide_alignment == 0;
    }
    return wide;
}

// Appends each piece and returns its offset. Pieces that overlap in memory overlapped in the source, and go on
// sharing their bytes.
std::vector<std::size_t> lay_out(const std::vector<Bytes>& pieces, const std::vector<bool>& wide, Rope& rope) {
    std::vector<std::size_t> by_address(pieces.size());
    std::iota(by_address.begin(), by_address.end(), 0);
    std::ranges::stable_sort(by_address, std::less(), [&](std::size_t i) { return pieces[i].data(); });

    // A group is a run of pieces that overlap, in order of address.
    std::vector<std::span<const std::size_t>> groups;
    std::vector<std::size_t> group_of(pieces.size());
    const std::uint8_t* end = nullptr;
    for (const std::size_t& i : by_address) {
        if (groups.empty() || !std::less()(pieces[i].data(), end)) groups.emplace_back(&i, &i);
        groups.back() = {groups.back().data(), &i + 1};
        group_of[i] = groups.size() - 1;
        end = std::max(end, pieces[i].data() + pieces[i].size(), std::less());
    }

    // Each group is written once, where its first piece comes in the caller's order.
    std::vector<std::size_t> offsets(pieces.size());
    for (const std::size_t group : group_of) {
        if (groups[group].empty()) continue;
        const std::uint8_t* start = pieces[groups[group].front()].data();
        std::optional<std::size_t> wide_offset;
        for (const std::size_t i : groups[group]) {
            if (wide[i]) wide_offset = pieces[i].data() - start;
        }
        pad_before(rope, wide_offset);
        const std::size_t base = rope.size;
        for (const std::size_t i : std::exchange(groups[group], {})) {
            offsets[i] = base + static_cast<std::size_t>(pieces[i].data() - start);
            const std::size_t written = std::min(rope.size - offsets[i], pieces[i].size());
            rope.append(pieces[i].slice(written, pieces[i].size() - written));
        }
    }
    return offsets;
}

// What one buffer will hold: each piece, and the JSON object, if any, that says where it is.
struct BufferContents {
    std::vector<Bytes> pieces;
    std::vector<Json*> places;
    std::vector<bool> wide;
};

Rope lay_out_buffer(const BufferContents& contents, std::size_t buffer) {
    Rope rope;
    const std::vector<std::size_t> offsets = lay_out(contents.pieces, contents.wide, rope);
    for (std::size_t i = 0; i < offsets.size(); ++i) {
        if (contents.places[i] == nullptr) continue;
        set(*contents.places[i], "buffer", buffer);
        set(*contents.places[i], "byteLength", contents.pieces[i].size());
        set_offset(*contents.places[i], offsets[i]);
    }
    return rope;
}

// Buffers that an unknown extension points into, or that stand in for one's views.
std::vector<bool> pinned_buffers(const Document& document, const UnknownReferences& unknown) {
    std::vector<bool> pinned(document.buffers.size());
    for (const auto& entry : unknown.buffers) pinned[entry.first] = true;
    for (std::size_t i = 0; i < document.views.size(); ++i) {
        if (!document.views[i].has_bytes())
            pinned[uint_member(array_member(document.json, "bufferViews")[i], "buffer")] = true;
    }
    return pinned;
}

// Everything moves to buffer 0. Another buffer stays if it is pinned, and as a stub if it has something of its own
// to keep or holds a pinned one's index in place.
Json surviving_buffers(Document& document, const std::vector<bool>& pinned, std::size_t binary_size) {
    // Every buffer up to the last pinned one.
    const auto needed = static_cast<std::size_t>(pinned.rend() - std::find(pinned.rbegin(), pinned.rend(), true));
    Json kept = Json::array();
    const auto buffers = array_member(document.json, "buffers");
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        Json buffer = std::move(buffers[i]);
        for (const std::string_view name : compression_extensions) remove_extension(buffer, name);
        buffer.erase("uri");
        if (i == 0 && binary_size > 0) {
            buffer["byteLength"] = binary_size;
        } else if (pinned[i]) {
            if (!document.buffers[i].empty()) buffer["uri"] = make_data_uri(document.buffers[i]);
        } else if (i < needed || buffer.size() > 1) {
            buffer["byteLength"] = zeros().size();
            buffer["uri"] = make_data_uri(zeros());
        } else {
            continue;
        }
        kept.push_back(std::move(buffer));
    }
    if (kept.empty() && binary_size > 0) kept.push_back({{"byteLength", binary_size}});
    return kept;
}

// Moves the views that one extension compresses into a buffer of their own.
void add_placeholder(Document& document, std::string_view compression, const std::vector<bool>& wide, Json& buffers,
                     Assembly& assembly) {
    Placeholder placeholder{compression, buffers.size(), {}};
    Rope& decoded = placeholder.decoded;
    bool readable = true;
    for (std::size_t i = 0; i < document.views.size(); ++i) {
        if (document.views[i].compression != compression) continue;
        Json& view = array_member(document.json, "bufferViews")[i];
        pad_before(decoded, wide[i] ? std::optional<std::size_t>(0) : std::nullopt);
        view["buffer"] = placeholder.buffer;
        set_offset(view, decoded.size);
        decoded.pieces.push_back(document.views[i].data);
        decoded.size += uint_member(view, "byteLength");
        readable &= document.views[i].readable();
    }
    document.list_extension("extensionsUsed", compression, decoded.size > 0);
    document.list_extension("extensionsRequired", compression, decoded.size > 0);
    if (decoded.size == 0) return;
    if (!readable) decoded.pieces.clear();
    buffers.push_back({{"byteLength", decoded.size}, {"extensions", {{compression, {{"fallback", true}}}}}});
    assembly.placeholders.push_back(std::move(placeholder));
}

void append_words(Rope& rope, std::initializer_list<std::size_t> words) {
    std::vector<std::uint8_t> bytes;
    for (const std::size_t word : words) {
        for (unsigned shift = 0; shift < 32; shift += 8) bytes.push_back(static_cast<std::uint8_t>(word >> shift));
    }
    rope.append(Bytes(std::move(bytes)));
}

}  // namespace

void Rope::append(const Bytes& piece) {
    if (!piece.empty()) pieces.push_back(piece);
    size += piece.size();
}

void Rope::pad_to(std::size_t new_size) {
    assert(new_size >= size && new_size - size < zeros().size());
    append(zeros().slice(0, new_size - size));
}

std::vector<std::uint8_t> Rope::flatten() const {
    std::vector<std::uint8_t> bytes;
    bytes.reserve(size);
    for (const Bytes& piece : pieces) bytes.insert(bytes.end(), piece.begin(), piece.end());
    return bytes;
}

Assembly assemble(Document& document, std::span<const std::size_t> groups) {
    assert(groups.empty() || groups.size() == document.views.size());
    const UnknownReferences unknown = find_unknown_references(document.json);
    const std::vector<bool> pinned = pinned_buffers(document, unknown);
    const std::vector<bool> wide = wide_views(document, unknown);
    std::map<std::size_t, BufferContents> by_group;
    if (!pinned.empty() && pinned[0]) {
        if (document.buffers[0].empty()) throw Error("/buffers/0", "an unknown extension uses it, but it has no data");
        by_group[0] = {{document.buffers[0]}, {nullptr}, {false}};
    }
    for (std::size_t i = 0; i < document.views.size(); ++i) {
        const View& view = document.views[i];
        if (!view.has_bytes()) continue;
        Json& json = array_member(document.json, "bufferViews")[i];
        BufferContents& contents = by_group[groups.empty() ? 0 : groups[i]];
        contents.pieces.push_back(view.compression.empty() ? view.data : view.payload);
        contents.places.push_back(view.compression.empty() ? &json : extension(json, view.compression));
        contents.wide.push_back(view.compression.empty() && wide[i]);
    }

    Assembly assembly;
    assembly.binary = lay_out_buffer(by_group[0], 0);
    Json buffers = surviving_buffers(document, pinned, assembly.binary.size);
    for (const auto& [group, contents] : by_group) {
        if (group == 0) continue;
        assembly.side_buffers.push_back({group, buffers.size(), lay_out_buffer(contents, buffers.size())});
        buffers.push_back({{"byteLength", assembly.side_buffers.back().contents.size}});
    }
    for (const std::string_view compression : compression_extensions) {
        add_placeholder(document, compression, wide, buffers, assembly);
    }
    if (buffers.empty()) {
        document.json.erase("buffers");
    } else {
        document.json["buffers"] = std::move(buffers);
    }
    document.buffers.resize(array_member(document.json, "buffers").size());
    return assembly;
}

Rope make_glb(const Document& document, const Rope& binary) {
    const auto text = std::make_shared<std::string>(print_json(document.json));
    text->resize(align4(text->size()), ' ');
    std::size_t length = glb_header_size + glb_chunk_header_size + text->size();
    // Its readers lay typed arrays over the whole file, so BIN itself must be aligned.
    if (document.lists_extension("extensionsUsed", "EXT_structural_metadata")) {
        text->append(length % wide_alignment, ' ');
        length += length % wide_alignment;
    }
    if (binary.size > 0) length += glb_chunk_header_size + align4(binary.size);
    for (const Chunk& chunk : document.extra_chunks) length += glb_chunk_header_size + align4(chunk.data.size());
    if (length > std::numeric_limits<std::uint32_t>::max()) {
        throw Error("", "the result is over the 4 GiB that a GLB can hold; write a .gltf instead");
    }

    Rope glb;
    append_words(glb, {glb_magic, glb_version, length, text->size(), glb_json_chunk});
    glb.append({bytes_of(*text), text});
    const auto append_chunk = [&glb](std::uint32_t type, const Rope& data) {
        append_words(glb, {align4(data.size), type});
        for (const Bytes& piece : data.pieces) glb.append(piece);
        glb.pad_to(align4(glb.size));
    };
    if (binary.size > 0) append_chunk(glb_bin_chunk, binary);
    for (const Chunk& chunk : document.extra_chunks) append_chunk(chunk.type, {{chunk.data}, chunk.data.size()});
    return glb;
}

std::vector<std::uint8_t> plain_glb(Document document) {
    for (std::size_t i = 0; i < document.views.size(); ++i) {
        if (!document.views[i].readable()) throw unreadable_view(document, i);
    }
    expand_views(document);
    embed_images(document);
    const Assembly assembly = assemble(document);
    return make_glb(document, assembly.binary).flatten();
}

}  // namespace cubewarp
