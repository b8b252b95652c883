// The other forms of a rotation: matrices and the 6D form.
#include <cubewarp/forms.hpp>

#include "decoder/math/affine.hpp"
#include "encoder/codec/write_payload.hpp"
#include "tests/support/codec.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::test {

TEST_CASE("a payload decodes to each form, and each converts back") {
    Random random(80);
    CodedTrack track{centred_grid(1023, 4), std::vector<Digits>(50)};
    for (Digits& digits : track.digits) digits = random.digits(track.grid);
    const std::vector<std::uint8_t> payload = write_payload({}, {&track, 1});
    const std::vector<Quat> keys = decoded(track);
    for (const Form form : {Form::quaternion, Form::six_d, Form::matrix}) {
        const auto size = static_cast<std::size_t>(form);
        std::vector<float> values(size * keys.size());
        CHECK(decode_rotations_as(payload, form, std::span(values).subspan(1)) == Status::wrong_size);
        REQUIRE(decode_rotations_as(payload, form, values) == Status::ok);
        for (std::size_t i = 0; form != Form::quaternion && i < values.size(); ++i) {
            CHECK(std::abs(values[i] - Affine::from({}, widen(keys[i / size]), {1, 1, 1}).column(i % size / 3)[i % 3]) <
                  1e-6);
        }
        std::vector<Quat> again(keys.size());
        CHECK(convert_rotations(values, form, {again.front().data(), 4 * again.size()}, Form::quaternion) ==
              keys.size());
        CHECK(largest_degrees(keys, again) < 1e-4);
    }
    std::vector<float> frames(4 * keys.size());
    CHECK(decode_rotations_as(write_payload({Mode::rotations, Layout::packed, Format::snorm16}, {&track, 1}),
                              Form::quaternion, frames) == Status::unsupported);
}

TEST_CASE("converting keeps the first axis, and stops at a degenerate rotation") {
    std::array<float, 18> matrices{};
    CHECK(convert_rotations(std::array<float, 12>{0, 2, 0, -3, 1, 0, 1, 1, 1, -2, -2, -2}, Form::six_d, matrices,
                            Form::matrix) == 1);
    const std::array<float, 9> quarter_turn{0, 1, 0, -1, 0, 0, 0, 0, 1};
    for (std::size_t k = 0; k < 9; ++k) CHECK(std::abs(matrices[k] - quarter_turn[k]) < 1e-7);
    CHECK(convert_rotations(std::array<float, 9>{1, 0, 0, 0, 1, 0, 0, 0, -1}, Form::matrix, matrices, Form::six_d) ==
          0);
    CHECK(convert_rotations(std::array<float, 4>{}, Form::quaternion, matrices, Form::six_d) == 0);
}

}  // namespace cubewarp::test
