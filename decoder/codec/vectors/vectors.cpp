// Blocks, curves and residuals are the stream layout's. What differs is a span's header, which names a step in place of
// a lattice, and the end: a key is its coordinates times that step.
#include "decoder/codec/vectors/vectors.hpp"

#include <cstring>

#include "decoder/codec/modes.hpp"
#include "decoder/codec/stream/curve.hpp"
#include "decoder/codec/stream/stream.hpp"

namespace cubewarp::vectors {
namespace {

constexpr std::size_t key_size = element_size(Mode::vectors, Format::float32);

class BlockDecoder {
  public:
    // The lattice serves only to clamp the coordinates.
    BlockDecoder() { curve_.lattice.resolution = max_coordinate; }

    bool decode(const stream::SpanBlock& block, std::uint8_t* to) {
        reader_ = stream::BitReader(block.bytes);
        Histories histories;
        for (std::uint32_t remaining = block.count; remaining > 0;) {
            stream::Fields fields = reader_.fields();
            const auto kind = static_cast<VectorSpanKind>(fields.unary(3));
            History& history = histories[repeats(kind) ? 1 : 0];
            if (fields.flag()) history.count = reader_.number(count_order);
            const std::uint32_t coded = repeats(kind) ? 1 : history.count;
            if (history.count == 0 || history.count > remaining || coded > stream::max_coded_keys) return false;

            const bool sound = stores_floats(kind) ? read_floats(coded, to) : read_curve(coded, history.step_code, to);
            if (!sound || reader_.position() > reader_.size()) return false;
            for (std::size_t i = coded; i < history.count; ++i) std::memcpy(to + i * key_size, to, key_size);
            to += history.count * key_size;
            remaining -= history.count;
        }
        return reader_.size() - reader_.position() < 8;  // Only padding is left.
    }

  private:
    bool read_floats(std::uint32_t count, std::uint8_t* to) {
        for (const std::uint8_t* end = to + count * key_size; to != end; to += sizeof(float)) {
            const auto bits = static_cast<std::uint32_t>(reader_.peek());
            reader_.skip(32);
            if ((bits << 1) >= 0xFF000000U) return false;  // Not finite.
            std::memcpy(to, &bits, sizeof bits);
        }
        return true;
    }

    bool read_curve(std::uint32_t count, int& step_code, std::uint8_t* to) {
        if (reader_.fields().flag()) step_code += stream::unzigzag(reader_.number(step_code_order));
        const unsigned width = reader_.fields().bits(first_width_bits);
        if (!is_step_code(step_code) || width > max_first_width) return false;
        for (std::int32_t& coordinate : curve_.first) {
            stream::Fields fields = reader_.fields();
            coordinate = stream::unzigzag(fields.bits(fields.flag() ? width : 0));
        }

        curve_.coded_count = count;
        if (count == 1) {
            keys_.set(0, {curve_.first}, curve_.lattice);
        } else {
            if (!stream::read_style(reader_, curve_.style) ||
                !read_residuals(reader_, stream::ContextRule::parent, count - 1, curve_.style.step_bits, residuals_)) {
                return false;
            }
            rebuild_curve(curve_, residuals_.data(), decode_orders_.of(curve_.style.filter, count - 1), keys_);
        }
        for (std::size_t i = 0; i < count; ++i) {
            const auto [x, y, z] = keys_.get(i).coordinates;
            const float step = step_of(step_code);
            const std::array key{length_of(x, step), length_of(y, step), length_of(z, step)};
            std::memcpy(to + i * key_size, key.data(), key_size);
        }
        return true;
    }

    stream::SpanKeys keys_{};
    stream::Residuals residuals_{};
    stream::BitReader reader_;
    stream::Span curve_;
    stream::DecodeOrderCache decode_orders_;
};

}  // namespace

Status decode(ByteReader bytes, const PayloadInfo& info, std::uint8_t* destination) {
    BlockDecoder decoder;
    stream::SpanBlock block;
    for (std::uint32_t done = 0; done < info.count; done += block.count) {
        if (const Status status = read_block(bytes, info.count - done, block); status != Status::ok) return status;
        if (!decoder.decode(block, destination + done * key_size)) return Status::bad_data;
    }
    return bytes.rest().empty() ? Status::ok : Status::excess_bytes;
}

}  // namespace cubewarp::vectors
