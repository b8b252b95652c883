// `encode`: which kinds of data its options ask for, and the limits that the result must keep.
#pragma once

#include <cubewarp/encoder.hpp>

#include "encoder/pipeline/rewrite.hpp"

namespace cubewarp {

// Throws std::invalid_argument, in the command line's terms.
void check_options(const EncodeOptions& options);

// In the order in which they must be coded. Percentages of the model must have been turned into distances.
DataKinds kinds_for(const EncodeOptions& options);

// Rewrites the document in memory, and measures the result. The report lacks only the files' names and sizes.
// Accessors before `first_accessor` stay as they are.
Report encode_document(Document& document, const EncodeOptions& options, const Workers& workers,
                       std::size_t first_accessor = 0);

Report encode_paths(const RewritePaths& paths, const EncodeOptions& options, Progress* progress = nullptr);

}  // namespace cubewarp
