// The GLSL decoder, through transform feedback, against the CPU's.
#include <numeric>

#include "decoder/codec/digits.hpp"
#include "tests/support/files.hpp"
#include "viewer/offscreen.hpp"
#include "viewer/shaders/text.hpp"

namespace cubewarp::test {
namespace {

using namespace viewer;
using FrameFloats = std::array<float, 7>;

constexpr const char* capture_glsl = R"(
layout(location = 0) in uvec3 code;
uniform CubewarpGrid grid;
out vec3 normal;
out vec4 tangent;
void main() {
    cubewarpFrame(cubewarpCode(code), grid, normal, tangent);
    gl_Position = vec4(0.0);
})";

// The largest difference from the exact frames, in either dialect.
double shader_error(const Grid& grid, const std::vector<Digits>& digits) {
    const std::size_t size = std::max(2U, (code_bits(grid) + 7) / 8);
    std::vector<std::uint8_t> codes(size * digits.size());
    for (std::size_t i = 0; i < codes.size(); ++i)
        codes[i] = static_cast<std::uint8_t>(join_digits(grid, digits[i / size]) >> (i % size * 8));

    const Framebuffer framebuffer;
    const Renderbuffer pixel;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, pixel);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixel);
    glEnable(GL_RASTERIZER_DISCARD);
    const VertexArray layout;
    const Buffer input;
    const Buffer output;
    glBindVertexArray(layout);
    upload(GL_ARRAY_BUFFER, input, codes);
    bind_codes(0, size);

    ErrorStats error;
    for (const char* version : {glsl_version, "#version 300 es\n"}) {
        const Program program({version, frame_decoder_glsl, capture_glsl}, {version, "void main() {}"},
                              {"normal", "tangent"});
        program.use();
        set_grid(program, grid);
        std::vector<FrameFloats> frames(digits.size());
        upload(GL_TRANSFORM_FEEDBACK_BUFFER, output, frames);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, output);
        glBeginTransformFeedback(GL_POINTS);
        glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(digits.size()));
        glEndTransformFeedback();
        glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, std::ssize(bytes_of(frames)), frames.data());
        for (std::size_t i = 0; i < frames.size(); ++i) {
            const auto [n, t, hand] = scalar::frame(grid, digits[i]);
            const std::array exact{n[0], n[1], n[2], t[0], t[1], t[2], hand};
            for (std::size_t k = 0; k < exact.size(); ++k) error.add(std::abs(frames[i][k] - exact[k]));
        }
    }
    return error.largest;
}

}  // namespace

TEST_CASE("the shader decodes all 64,000 16-bit codes, and samples of the wider ones") {
    const HeadlessContext context;
    Random random(70);
    for (const Grid& grid : {centred_grid(20, 8), centred_grid(19, 8), end_inclusive_grid(19, 8), centred_grid(128, 8),
                             end_inclusive_grid(127, 8), centred_grid(812, 8), end_inclusive_grid(811, 8)}) {
        INFO(grid.levels[0], " levels");
        std::vector<Digits> digits(std::min<std::uint64_t>(grid.code_count(), 64000));
        for (std::size_t i = 0; i < digits.size(); ++i)
            digits[i] = code_bits(grid) == 16 ? scalar::split_code(grid, i) : random.digits(grid);
        digits.back() = scalar::split_code(grid, grid.code_count() - 1);
        CHECK(shader_error(grid, digits) <= float_tolerance);
    }
}

TEST_CASE("the shader passes the frame vectors of up to 32 bits") {
    const HeadlessContext context;
    int count = 0;
    for (const auto& entry : fs::directory_iterator(fs::path(CUBEWARP_SOURCE_DIR) / "extension-spec/vectors")) {
        if (entry.path().extension() != ".payload" || !entry.path().filename().string().starts_with("frames")) continue;
        std::vector<DigitTrack> tracks;
        REQUIRE(read_digits(read_file(entry.path()), tracks) == Status::ok);
        if (code_bits(tracks[0].grid) > 32) continue;
        CHECK(shader_error(tracks[0].grid, tracks[0].digits) <= float_tolerance);
        ++count;
    }
    CHECK(count >= 7);
}

}  // namespace cubewarp::test
