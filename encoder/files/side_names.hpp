// Names the buffers that go beside a model, so that none replaces another model's data.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace cubewarp {

class SideNames {
  public:
    // `sources` are the resolved paths that the model was read from.
    SideNames(std::filesystem::path model, std::span<const std::filesystem::path> sources)
        : model_(std::move(model)), sources_(sources) {}

    // NAME.suffix, or else NAME.2.suffix and so on.
    std::filesystem::path choose(const std::string& suffix);

    // The clip files and fallbacks of the model that is being replaced, which were not chosen again and which nothing
    // else uses.
    std::vector<std::filesystem::path> left_over();

  private:
    bool is_taken(const std::filesystem::path& path);
    const std::set<std::filesystem::path>& own();
    const std::set<std::filesystem::path>& others();

    std::filesystem::path model_;
    std::span<const std::filesystem::path> sources_;
    std::optional<std::set<std::filesystem::path>> own_, others_;  // The buffers of the last output, and of the rest.
    std::set<std::filesystem::path> chosen_;
};

// A side file of "knight.gltf" can have the name of one of "knight.clip3.gltf". This takes off one such tag, and gives
// "knight" for "knight.clip3". A name without one comes back as it is.
std::filesystem::path without_side_tag(const std::filesystem::path& name);

}  // namespace cubewarp
