// A report as the short table that the commands print.
#pragma once

#include <string>

#include "encoder/report/report.hpp"

namespace cubewarp {

// Warnings are not part of it, since they go to the error stream.
std::string report_text(const Report& report);

}  // namespace cubewarp
