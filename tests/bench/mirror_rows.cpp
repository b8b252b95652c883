// Mirroring rotations in place, as digits and in each form of floats.
#include <memory>

#include "decoder/codec/mirror.hpp"
#include "tests/bench/rows.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::bench {
namespace {

const Registration mirror_rows([]() -> std::vector<Row> {
    constexpr std::size_t count = 1 << 14;
    test::Random random(6);
    const std::vector<Quat> keys = random.rotations(count);
    const auto in_form = [&](Form form) -> std::function<void()> {
        const auto values = std::make_shared<std::vector<float>>(count * static_cast<std::size_t>(form));
        convert_rotations({keys.front().data(), 4 * count}, Form::quaternion, *values, form);
        return [=] { mirror_rotations(form, 0, *values); };
    };
    const Grid grid = centred_grid(1023, 4);
    const auto digits = std::make_shared<std::vector<Digits>>(count);
    for (Digits& key : *digits) key = random.digits(grid);
    return {{"mirror",
             count,
             {{"ours", [=] { mirror_digits(grid, Mode::rotations, 0, *digits); }},
              {"peer", in_form(Form::quaternion)},
              {"6d", in_form(Form::six_d)},
              {"matrix", in_form(Form::matrix)}}}};
});

}  // namespace
}  // namespace cubewarp::bench
