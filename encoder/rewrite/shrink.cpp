#include "encoder/rewrite/shrink.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <string_view>

#include "decoder/gltf/meshopt.hpp"
#include "encoder/rewrite/meshopt_view.hpp"

namespace cubewarp {
namespace {

// Ranges whose bytes overlap or interleave, seen as a table with rows of `stride` bytes from `start`.
struct Table {
    std::size_t start = 0, end = 0, stride = 0;
    std::vector<ViewRange> ranges;
    std::vector<bool> live;  // By column of four bytes.

    std::size_t live_before(std::size_t column) const {
        return 4 * static_cast<std::size_t>(
                       std::count(live.begin(), live.begin() + static_cast<std::ptrdiff_t>(column), true));
    }
    std::size_t new_stride() const { return live_before(live.size()); }

    std::size_t new_offset(std::size_t offset) const {
        const std::size_t from_start = offset - start;
        return from_start / stride * new_stride() + live_before(from_start % stride / 4) + from_start % 4;
    }

    void copy(const Bytes& source, std::vector<std::uint8_t>& to) const {
        const std::size_t base = to.size();
        const std::size_t width = new_stride();
        to.resize(base + (end - start + stride - 1) / stride * width);
        if (width == stride) {
            std::ranges::copy(source.subspan(start, std::min(to.size() - base, source.size() - start)), &to[base]);
            return;
        }
        std::uint8_t* next = &to[base];
        for (std::size_t row = start; row < end; row += stride) {
            for (std::size_t column = 0, at = row; column < live.size() && at < end; ++column, at += 4) {
                if (!live[column]) continue;
                std::ranges::copy(source.subspan(at, std::min<std::size_t>(4, source.size() - at)), next);
                next += 4;
            }
        }
    }
};

std::vector<Table> make_tables(std::vector<ViewRange> ranges, std::size_t stride, bool keep_rows_whole) {
    std::ranges::stable_sort(ranges, {}, [](const ViewRange& range) { return range.run.offset; });
    std::vector<Table> tables;
    for (const ViewRange& range : ranges) {
        const Run& run = range.run;
        const std::size_t start = run.offset - run.offset % (keep_rows_whole ? stride : 4);
        if (tables.empty() || (start >= tables.back().end && start >= tables.back().start + stride)) {
            tables.push_back({start, start, stride, {}, std::vector<bool>(stride / 4, keep_rows_whole)});
        }
        Table& table = tables.back();
        table.end = std::max(table.end, run.end());
        table.ranges.push_back(range);
        for (std::size_t byte = 0; byte < run.element_size; ++byte) {
            table.live[(run.offset - table.start + byte) % stride / 4] = true;
        }
    }
    return tables;
}

}  // namespace

void shrink_view(Document& document, std::size_t view, std::vector<ViewRange> ranges) {
    const View old = document.views[view];
    const Json old_json = array_member(document.json, "bufferViews")[view];
    const Json* meshopt = old.compression.empty() ? nullptr : extension(old_json, old.compression);
    if (meshopt != nullptr && text(*meshopt, "mode") != "ATTRIBUTES") return;

    // Columns can go only where every range steps by the view's stride, and no filter ties a row's bytes together.
    const std::size_t view_stride = uint_member(old_json, "byteStride");
    const std::size_t stride = meshopt != nullptr ? uint_member(*meshopt, "byteStride") : view_stride;
    const bool interleaved =
        stride == view_stride && stride > 0 && stride % 4 == 0 && (meshopt == nullptr || !has_filter(*meshopt)) &&
        std::ranges::all_of(ranges, [&](const ViewRange& range) { return range.run.stride == stride; });
    const Bytes source =
        meshopt != nullptr ? decode_meshopt(*meshopt, old.payload, MeshoptFilter::skipped, "") : old.data;

    std::map<std::size_t, std::vector<Table>> by_stride;
    for (Table& table : make_tables(std::move(ranges), interleaved || meshopt != nullptr ? stride : 4, !interleaved)) {
        by_stride[table.new_stride()].push_back(std::move(table));
    }
    for (const auto& [new_stride, tables] : by_stride) {
        const std::size_t index = new_stride == by_stride.begin()->first ? view : document.add_view({}, old_json);
        std::vector<std::uint8_t> bytes;
        for (const Table& table : tables) {
            for (const ViewRange& range : table.ranges) {
                (*range.place)["bufferView"] = index;
                set_offset(*range.place, bytes.size() + table.new_offset(range.run.offset));
            }
            table.copy(source, bytes);
        }

        Json& json = array_member(document.json, "bufferViews")[index];
        json["byteLength"] = bytes.size();
        if (interleaved) json["byteStride"] = new_stride;
        if (meshopt == nullptr) {
            document.views[index] = {Bytes(std::move(bytes)), {}, {}};
            continue;
        }
        Json& parameters = *extension(json, old.compression);
        parameters["byteStride"] = new_stride;
        document.views[index] = meshopt_view(bytes, parameters, old.compression);
    }
}

std::vector<std::size_t> gather_runs(const Document& document, std::span<const ViewRange> ranges, std::size_t stride,
                                     bool as_vertices, std::vector<std::uint8_t>& bytes) {
    std::vector<std::size_t> offsets;
    std::multimap<std::size_t, std::pair<std::size_t, std::size_t>> stored;  // From a hash to an offset and a size.
    std::map<std::array<std::size_t, 5>, std::size_t> written;  // From a run that is not read-only to its offset.
    for (const auto& [run, place, read_only] : ranges) {
        const std::size_t start = bytes.size();
        if (!read_only) {
            const auto [entry, is_new] =
                written.try_emplace({run.view, run.offset, run.stride, run.count, run.element_size}, start);
            offsets.push_back(entry->second);
            if (!is_new) continue;
        }
        const std::size_t step = as_vertices ? stride : run.element_size;
        const std::size_t size = (run.count * step + stride - 1) / stride * stride;
        bytes.resize(start + size);
        const std::uint8_t* source = document.views[run.view].data.data() + run.offset;
        for (std::size_t i = 0; i < run.count; ++i)
            std::copy_n(source + i * run.stride, run.element_size, &bytes[start + i * step]);
        if (!read_only) continue;

        const std::string_view added(reinterpret_cast<const char*>(&bytes[start]), size);
        const std::size_t hash = std::hash<std::string_view>()(added);
        const auto [first, last] = stored.equal_range(hash);
        const auto twin = std::find_if(first, last, [&](const auto& entry) {
            return added ==
                   std::string_view(reinterpret_cast<const char*>(&bytes[entry.second.first]), entry.second.second);
        });
        if (twin == last) {
            offsets.push_back(start);
            stored.emplace(hash, std::pair(start, size));
        } else {
            offsets.push_back(twin->second.first);
            bytes.resize(start);
        }
    }
    return offsets;
}

}  // namespace cubewarp
