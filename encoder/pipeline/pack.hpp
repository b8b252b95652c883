// `pack`: every kind of data under one tolerance.
#pragma once

#include <cubewarp/encoder.hpp>

#include "encoder/pipeline/rewrite.hpp"

namespace cubewarp {

// Throws std::invalid_argument, in the command line's terms.
void check_options(const PackOptions& options);

// Rewrites the document in memory, and measures the result. The report lacks only the files' names and sizes.
Report pack_document(Document& document, const PackOptions& options, const Workers& workers);

Report pack_paths(const RewritePaths& paths, const PackOptions& options, Progress* progress = nullptr);

}  // namespace cubewarp
