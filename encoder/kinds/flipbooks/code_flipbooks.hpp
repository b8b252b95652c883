// What --vertex-error does: codes the morph targets of each flipbook in mode VERTICES, and measures the result.
#pragma once

#include <vector>

#include <cubewarp/encoder.hpp>

#include "encoder/kinds/rotations/find.hpp"
#include "encoder/measure/flipbook/flipbook.hpp"
#include "encoder/report/report.hpp"

namespace cubewarp::wavelet {

class FlipbookCoder {
  public:
    // Without a vertex error in the options it does nothing. All three must outlive it.
    FlipbookCoder(const Document& document, const Scene& source, const EncodeOptions& options);

    // Morphed normals are offsets from the base normals, so coding those as frames would add to their error.
    void keep_frames_exact(Found& found) const;

    // Call it once the tracks are installed: what they move a flipbook by comes out of its bound. Throws an Error if
    // they leave too little.
    void install(Document& document, Storage& storage, Report& report, const Workers& workers) const;

  private:
    const Scene& source_;
    const EncodeOptions& options_;
    flipbook::Flipbooks books_;
};

}  // namespace cubewarp::wavelet
