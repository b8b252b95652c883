#include "encoder/skin/report.hpp"

#include "encoder/support/table.hpp"

namespace cubewarp::skin {

Json SkinReport::to_json() const {
    Json flipbooks = Json::array();
    for (const Skinned& skin : skinned) {
        flipbooks.push_back({{"mesh", skin.mesh},
                             {"vertices", skin.vertices},
                             {"frames", skin.frames},
                             {"joints", skin.joints},
                             {"scaling_joints", skin.scaling_joints},
                             {"weights_per_vertex", skin.weights_per_vertex},
                             {"bytes_before", skin.bytes_before},
                             {"bytes_after", skin.bytes_after},
                             {"track_bytes", skin.track_bytes},
                             {"bits_per_vertex_per_frame", skin.bits_per_vertex_per_frame},
                             {"diagonal", skin.diagonal},
                             {"tolerance", skin.tolerance},
                             {"largest_distance", skin.strays.largest()},
                             {"largest_distance_at_frames", skin.strays.at_frames},
                             {"kg_percent", skin.strays.kg_percent},
                             {"largest_normal_degrees", skin.strays.normal_degrees},
                             {"mean_normal_degrees", skin.strays.mean_normal_degrees}});
    }
    Json skipped = Json::array();
    for (const Skipped& item : left_alone) skipped.push_back({{"mesh", item.mesh}, {"reason", item.reason}});
    return {{"input", input},
            {"output", output},
            {"bytes_before", file_bytes_before},
            {"bytes_after", file_bytes_after},
            {"flipbooks", flipbooks},
            {"left_alone", skipped},
            {"warnings", warnings}};
}

std::string SkinReport::to_text() const {
    std::string text = input + " -> " + output + "\n";
    for (const Skinned& skin : skinned) {
        const auto distance = [&](double units) {
            return significant(units) +
                   (skin.diagonal > 0 ? " (" + significant(100 * units / skin.diagonal) + "% of the diagonal)" : "");
        };
        text += skin.label + ": " + with_commas(skin.vertices) + " vertices, " + with_commas(skin.frames) + " frames\n";
        text += format_table(
            {{"  joints", with_commas(skin.joints) + ", of which " + with_commas(skin.scaling_joints) + " scale"},
             {"  weights per vertex", significant(skin.weights_per_vertex)},
             {"  bytes", with_commas(skin.bytes_before) + " -> " + with_commas(skin.bytes_after) + ", of which " +
                             with_commas(skin.track_bytes) + " are keys"},
             {"  bits per vertex per frame", significant(skin.bits_per_vertex_per_frame)},
             {"  largest error at frames", distance(skin.strays.at_frames)},
             {"  and between them", distance(skin.strays.between_frames)},
             {"  KG error", significant(skin.strays.kg_percent) + "%"},
             {"  normal error", skin.has_normals ? significant(skin.strays.normal_degrees) + "° at most, " +
                                                       significant(skin.strays.mean_normal_degrees) + "° on average"
                                                 : "it has no normals"}},
            "ll");
    }
    for (const Skipped& item : left_alone) text += "left alone: " + item.label + ": " + item.reason + "\n";
    return text + "whole model: " + with_commas(file_bytes_before) + " -> " + with_commas(file_bytes_after) +
           " bytes\n";
}

}  // namespace cubewarp::skin
