// Measures the flipbooks of one file in another, for `compare`.
#pragma once

#include <string>
#include <vector>

#include "encoder/measure/flipbook/flipbook.hpp"
#include "encoder/report/report.hpp"

namespace cubewarp::wavelet {

// Its sizes and errors are left at zero.
Report::CodedFlipbook describe_flipbook(const Scene& source, const flipbook::Flipbook& book);

// Sets the errors of `entry`, by playing the flipbook in both.
void measure_flipbook(const Scene& source, const flipbook::Flipbook& book, const Document& result,
                      Report::CodedFlipbook& entry, const Workers& workers);

// Adds each flipbook that the result still has, morphed or skinned, to the report. Returns the labels of the others.
std::vector<std::string> compare_flipbooks(const Document& source, const Document& result, Report& report,
                                           const Workers& workers);

}  // namespace cubewarp::wavelet
