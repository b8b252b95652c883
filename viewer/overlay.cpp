#include "viewer/overlay.hpp"

#include <cassert>
#include <set>
#include <stdexcept>

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include "decoder/codec/meshes/contents.hpp"
#include "decoder/codec/modes.hpp"
#include "decoder/gltf/printable.hpp"
#include "viewer/viewer.hpp"

namespace cubewarp::viewer {
namespace {

// In points.
constexpr float margin = 10;
constexpr float controls_height = 36;
constexpr float titles_height = 3 * margin;  // Of a comparison's panes,
constexpr float scale_height = 4 * margin;   // and of its heat map's scale.

// The keyboard is the window's: Tab hides the overlay, and must not also move the focus.
constexpr ImGuiWindowFlags panel_flags = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                                         ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoNav;

// Names from a file never become a format or a label, where "%" and "##" mean something.
void show_text(const std::string& text) {
    ImGui::TextUnformatted(printable(text).c_str());
}

std::string clip_title(const Model& model, std::size_t clip) {
    if (clip == none) return "rest pose";
    const std::string& name = model.animation.clips()[clip].name;
    return name.empty() ? "clip " + std::to_string(clip) : name;
}

void show_sizes(const Subject& subject) {
    const Model& model = subject.model;
    show_text(model.name + ": " + with_commas(model.file_bytes) + " bytes");
    struct Sizes {
        std::size_t stored = 0, decoded = 0;
    };
    std::map<Mode, Sizes> coded;
    std::set<const std::uint8_t*> payloads;  // The views of a mesh share one.
    meshes::MeshCounts counts;
    for (const View& view : model.views) {
        PayloadInfo info;
        if (view.compression != cubewarp_extension || inspect_payload(view.payload, info) != Status::ok) continue;
        if (!payloads.insert(view.payload.data()).second) continue;
        counts.add(view.payload);
        coded[info.mode].stored += view.payload.size();
        coded[info.mode].decoded += info.decoded_size;
    }
    for (const auto& [mode, bytes] : coded) {
        show_text("  " + std::string(mode_name(mode)) + ": " + with_commas(bytes.stored) + " for " +
                  with_commas(bytes.decoded));
        if (mode != Mode::mesh) continue;
        show_text("    parts " + with_commas(counts.parts) + ", vertices " + with_commas(counts.vertices));
        show_text("    triangles " + with_commas(counts.triangles));
    }
    if (const std::size_t bytes = subject.renderer.frame_bytes(); bytes > 0)
        show_text("  normals and tangents on the GPU: " + with_commas(bytes));
}

void show_warnings(const Viewer& viewer) {
    ImGui::PushStyleColor(ImGuiCol_Text, {1.0F, 0.72F, 0.3F, 1.0F});
    constexpr std::size_t most_warnings = 4;  // More would cover the model, and all are on the terminal.
    for (std::size_t i = 0; viewer.subject && i < std::min(most_warnings, viewer.subject->model.warnings.size()); ++i) {
        show_text(viewer.subject->model.warnings[i]);
    }
    if (!viewer.failure.empty()) show_text(viewer.failure);
    ImGui::PopStyleColor();
}

// Text that wraps at this width. Returns where its panel ends.
template <class Show>
float show_panel(const char* id, ImVec2 corner, float width, Show show) {
    ImGui::SetNextWindowPos(corner);
    ImGui::Begin(id, nullptr, panel_flags | ImGuiWindowFlags_NoInputs);
    ImGui::PushTextWrapPos(width - margin);
    show();
    ImGui::PopTextWrapPos();
    const float end = ImGui::GetCursorScreenPos().y + ImGui::GetStyle().WindowPadding.y;
    ImGui::End();
    return end;
}

void show_facts(const Viewer& viewer) {
    show_panel("facts", {margin, margin}, 0.6F * ImGui::GetIO().DisplaySize.x, [&] {
        if (viewer.subject) {
            show_sizes(*viewer.subject);
        } else {
            show_text("Drop a .glb, .gltf, .vrm or .vrma file here.");
        }
        show_warnings(viewer);
    });
}

// A panel above each pane. Returns where the longest ends.
float show_compared_facts(const Viewer& viewer) {
    const float pane = std::floor(ImGui::GetIO().DisplaySize.x / 3);
    const auto above = [&](float column, const char* id, auto show) {
        return show_panel(id, {column * pane + margin, titles_height}, pane - 2 * margin, show);
    };
    // In a narrower pane the text would wrap so often that it left no room for the models.
    constexpr float least_pane = 280;
    if (pane < least_pane) {
        const auto bytes_of_file = [](const Subject& shown) {
            return [&shown] { show_text(with_commas(shown.model.file_bytes) + " bytes"); };
        };
        return std::max(above(0, "source", bytes_of_file(*viewer.source)),
                        above(1, "result", bytes_of_file(*viewer.subject)));
    }
    const auto show_errors = [&] {
        show_text("largest frame error: " + viewer.frames.summary("°"));
        show_text("largest position error now: " + viewer.positions.summary(""));
        show_warnings(viewer);
    };
    return std::max({above(0, "source", [&] { show_sizes(*viewer.source); }),
                     above(1, "result", [&] { show_sizes(*viewer.subject); }), above(2, "errors", show_errors)});
}

template <class Choice, std::size_t N>
void choose(const char* id, Choice& choice, const std::array<const char*, N>& names) {
    int index = static_cast<int>(choice);
    ImGui::SetNextItemWidth(110);
    if (ImGui::Combo(id, &index, names.data(), N)) choice = static_cast<Choice>(index);
    ImGui::SameLine();
}

void choose_clip(Viewer& viewer) {
    const Model& model = viewer.subject->model;
    ImGui::SetNextItemWidth(200);
    // The preview is cut at "##" too, so that is spaced out.
    std::string preview = printable(clip_title(model, viewer.clip));
    for (std::size_t at = 0; (at = preview.find("##", at)) != std::string::npos;) preview.insert(++at, " ");
    if (!ImGui::BeginCombo("##clip", preview.c_str(), ImGuiComboFlags_HeightLarge)) return;
    // Counting up from `none` wraps round to the first clip.
    for (std::size_t clip = none; clip != model.clip_count(); ++clip) {
        ImGui::PushID(static_cast<int>(clip));
        if (ImGui::Selectable("##row", clip == viewer.clip)) viewer.fade_to_clip(clip);
        ImGui::SameLine();
        show_text(clip_title(model, clip));
        ImGui::PopID();
    }
    ImGui::EndCombo();
}

void show_controls(Viewer& viewer) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({margin, size.y - margin - controls_height});
    ImGui::SetNextWindowSize({size.x - 2 * margin, controls_height});
    ImGui::Begin("controls", nullptr, panel_flags);
    choose("##look", viewer.look, look_names);
    if (viewer.source) choose("##heat", viewer.heat, std::array{"frames", "positions"});
    if (viewer.feed) {
        show_text(viewer.clip == none ? "waiting for the first block"
                                      : "live: " + clip_title(viewer.subject->model, 0));
    } else if (viewer.subject->model.clip_count() > 0) {
        choose_clip(viewer);
        ImGui::SameLine();
        if (ImGui::Button(viewer.playing ? "pause" : "play", {56, 0})) viewer.playing = !viewer.playing;
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-1);
        const std::array range{0.0, viewer.duration()};
        if (ImGui::SliderScalar("##time", ImGuiDataType_Double, &viewer.seconds, &range.front(), &range.back(),
                                "%.2f s", ImGuiSliderFlags_NoInput))
            viewer.playing = false;
    }
    ImGui::End();
}

// The titles of a comparison's three panels, and the heat map's scale. Returns where the scale starts.
float draw_legend(const Viewer& viewer) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float panel = std::floor(size.x / 3);
    // `anchor` is the share of the text that lies left of x.
    const auto write = [&](const std::string& text, float x, float y, float anchor) {
        const std::string safe = printable(text);
        list.AddText({std::floor(x - anchor * ImGui::CalcTextSize(safe.c_str()).x), y}, IM_COL32(225, 228, 235, 255),
                     safe.c_str());
    };
    const bool as_angle = viewer.heat == Heat::frames;
    const auto write_title = [&](float column, const std::string& title) {
        list.PushClipRect({column * panel + margin / 2, 0}, {(column + 1) * panel - margin / 2, titles_height});
        const bool fits = ImGui::CalcTextSize(printable(title).c_str()).x <= panel - margin;
        write(title, fits ? (column + 0.5F) * panel : column * panel + margin / 2, margin, fits ? 0.5F : 0);
        list.PopClipRect();
    };
    write_title(0, "source: " + viewer.source->model.name);
    write_title(1, "result: " + viewer.subject->model.name);
    write_title(2, as_angle ? "error of normal or tangent" : "error of position, scene units");

    // The scale spans the middle of the third panel.
    const float left = 2.15F * panel;
    const float step = 0.7F * panel / (heat_colours.size() - 1);
    const float top = size.y - scale_height - (viewer.has_overlay ? controls_height + margin : 0);
    const auto colour = [](std::size_t k) -> ImU32 {
        return ImColor(heat_colours[k].r, heat_colours[k].g, heat_colours[k].b);
    };
    for (std::size_t k = 0; k < heat_colours.size(); ++k) {
        const float x = left + step * static_cast<float>(k);
        const double error = viewer.heat_scale() * static_cast<double>(k) / (heat_colours.size() - 1);
        if (k % 2 == 0) write(significant(error, 2) + (as_angle ? "°" : ""), x, top + 1.4F * margin, 0.5F);
        if (k > 0)
            list.AddRectFilledMultiColor({x - step, top}, {x, top + margin}, colour(k - 1), colour(k), colour(k),
                                         colour(k - 1));
    }
    return top;
}

}  // namespace

Overlay::Overlay() {
    assert(ImGui::GetCurrentContext() == nullptr);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowRounding = style.FrameRounding = style.GrabRounding = 4;
    style.WindowBorderSize = 0;
    style.Colors[ImGuiCol_WindowBg] = {0.05F, 0.055F, 0.07F, 0.75F};
    if (!ImGui_ImplOpenGL3_Init(glsl_version)) {
        ImGui::DestroyContext();
        throw std::runtime_error("Dear ImGui cannot load OpenGL; on Debian, it needs the package libgl1");
    }
}

Overlay::~Overlay() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
}

Margins lay_out_overlay(Viewer& viewer) {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
    Margins margins;
    if (viewer.source) {
        const float height = ImGui::GetIO().DisplaySize.y;
        margins = {(viewer.has_overlay ? show_compared_facts(viewer) : titles_height) / height,
                   1 - draw_legend(viewer) / height};
    } else if (viewer.has_overlay) {
        show_facts(viewer);
    }
    if (viewer.has_overlay && viewer.subject) show_controls(viewer);
    return margins;
}

void draw_overlay() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace cubewarp::viewer
