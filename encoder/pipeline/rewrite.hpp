// The steps that every command takes when it writes codes: find, code, install, arrange, check, write.
//
//     Rewrite rewrite(document, workers);
//     rewrite.install(rewrite.code(kinds));
//     rewrite.arrange(arrangement);
//     Report report = rewrite.finish(topics, limits).run(workers);
#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <optional>

#include <cubewarp/read_options.hpp>

#include "encoder/kinds/kind.hpp"
#include "encoder/report/report.hpp"

namespace cubewarp {

// Measures a finished document against its source. It holds snapshots of both and no document, so it can run while
// the document is being written out.
struct FinalCheck {
    Scene source, result;
    Topics topics;
    Limits limits;
    Report report;
    VertexMaps maps = {};

    // Throws an Error if a limit is broken. That is a fault in the encoder, caught so that no such file is ever
    // written.
    Report run(const Workers& workers) &&;
};

struct Arrangement {
    bool split_clips = false;
    bool meshopt = false;
};

class Rewrite {
  public:
    Rewrite(Document& document, const Workers& workers);

    const Scene& source() const { return source_; }
    const VertexMaps& vertex_maps() const { return maps_; }  // Of the meshes that are installed.
    Report& report() { return report_; }
    // Whoever changes the document by itself must take this first.
    Storage& storage();

    // It leaves the document as it is, so a refusal loses nothing.
    Coded code(const DataKinds& kinds, Findings findings = {});
    void install(Coded coded);
    // Moves the data that is still plain, and frees all that was replaced.
    void arrange(const Arrangement& arrangement);
    // The last step.
    FinalCheck finish(Topics topics, const Limits& limits);

  private:
    Document& document_;
    const Workers& workers_;
    std::future<Storage> scanning_;  // It reads all the JSON, which overlaps well with coding.
    std::optional<Storage> storage_;
    Scene source_;
    Report report_;
    VertexMaps maps_;
};

struct RewritePaths {
    std::filesystem::path input, output;
    std::filesystem::path report = {};  // Written together with the output, if it is not empty.
    bool embed_images = false;          // Even in a .gltf, where they would otherwise stay files.
    bool exits_after = false;           // The process ends next, which frees a large document much faster.
};

struct FileOptions {
    ReadOptions read;
    bool fallback = false;
    bool split_clips = false;
};

// Reads a model, has it rewritten, and writes it if it passes the check.
Report rewrite_file(const RewritePaths& paths, const FileOptions& options, const Workers& workers,
                    const std::function<FinalCheck(Document&)>& rewrite);

}  // namespace cubewarp
