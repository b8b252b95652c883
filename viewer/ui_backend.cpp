#include "viewer/ui_backend.hpp"

namespace cubewarp::viewer {
namespace {

constexpr const char* ui_vertex_glsl = R"(
layout(location = 0) in vec4 placeAndUv;
layout(location = 1) in vec4 colour;
uniform vec3 size;
out vec2 uv;
out vec4 tint;
void main() {
    uv = placeAndUv.zw;
    tint = colour;
    gl_Position = vec4((2.0 * placeAndUv.xy / size.xy - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
})";

constexpr const char* ui_fragment_glsl = R"(
uniform sampler2D font;
in vec2 uv;
in vec4 tint;
out vec4 fragment;
void main() { fragment = tint * texture(font, uv); })";

}  // namespace

UiBackend::UiBackend()
    : program_({glsl_version, ui_vertex_glsl}, {glsl_version, ui_fragment_glsl}), context_(ImGui::CreateContext()) {
    ImGui::GetIO().IniFilename = nullptr;
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowRounding = style.FrameRounding = style.GrabRounding = 4;
    style.WindowBorderSize = 0;
    style.Colors[ImGuiCol_WindowBg] = {0.05F, 0.055F, 0.07F, 0.75F};

    unsigned char* pixels = nullptr;
    glm::ivec2 size;
    ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&pixels, &size.x, &size.y);
    glBindTexture(GL_TEXTURE_2D, font_);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);

    glBindVertexArray(layout_);
    glBindBuffer(GL_ARRAY_BUFFER, vertices_);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(ImDrawVert), nullptr);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(ImDrawVert),
                          buffer_offset(offsetof(ImDrawVert, col)));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

void UiBackend::begin(glm::ivec2 size) {
    ImGui::GetIO().DisplaySize = {static_cast<float>(size.x), static_cast<float>(size.y)};
    ImGui::NewFrame();
}

void UiBackend::end() const {
    ImGui::Render();
    const ImDrawData& data = *ImGui::GetDrawData();
    const glm::ivec2 size(data.DisplaySize.x, data.DisplaySize.y);
    glViewport(0, 0, size.x, size.y);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glEnable(GL_SCISSOR_TEST);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, font_);
    glBindVertexArray(layout_);
    program_.use();
    program_.set("size", glm::vec3(size, 1));
    for (const ImDrawList* list : std::span(data.CmdLists, data.CmdListsCount)) {
        upload(GL_ARRAY_BUFFER, vertices_, std::span(list->VtxBuffer.Data, list->VtxBuffer.Size), GL_STREAM_DRAW);
        upload(GL_ELEMENT_ARRAY_BUFFER, indices_, std::span(list->IdxBuffer.Data, list->IdxBuffer.Size),
               GL_STREAM_DRAW);
        for (const ImDrawCmd& command : list->CmdBuffer) {
            const glm::ivec4 clip(command.ClipRect.x, command.ClipRect.y, command.ClipRect.z, command.ClipRect.w);
            glScissor(clip.x, size.y - clip.w, std::max(0, clip.z - clip.x), std::max(0, clip.w - clip.y));
            glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                           sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                           buffer_offset(command.IdxOffset * sizeof(ImDrawIdx)));
        }
    }
    glDisable(GL_SCISSOR_TEST);
}

}  // namespace cubewarp::viewer
