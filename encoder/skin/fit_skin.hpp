// Turns a document's flipbooks into ordinary skins: find, gather, fit, code, rewrite, verify.
#pragma once

#include <filesystem>

#include "encoder/pipeline/rewrite.hpp"
#include "encoder/skin/options.hpp"

namespace cubewarp::skin {

// Throws an Error that names a tolerance which can be met, if this one cannot. The document is then unchanged.
Report fit_skins(Document& document, const SkinOptions& options, Progress* progress = nullptr);

// With no `report` path, none is written.
Report fit_skin_file(const std::filesystem::path& input, const std::filesystem::path& output,
                     const std::filesystem::path& report, const SkinOptions& options, Progress* progress = nullptr);

}  // namespace cubewarp::skin
