// The interface of a kind of data that gets coded. Each kind is a folder here, and a line in kinds_for().
//
// A kind reads the source and hands back payloads. It never changes the document, which the installer does, and it
// never measures its own result, which encoder/measure does.
#pragma once

#include <cubewarp/error.hpp>
#include <exception>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "decoder/scene/scene.hpp"
#include "encoder/measure/error_stats.hpp"
#include "encoder/measure/mesh/vertex_maps.hpp"
#include "encoder/measure/topics.hpp"
#include "encoder/rewrite/coded_view.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp {

struct Source {
    const Document& document;
    const Scene& scene;
};

struct LeftAlone {
    Topic topic;
    std::string reason;
    Place place;
};

// What the kinds tell each other while they look through a source.
struct Findings {
    struct Codable {
        Topic topic;
        std::size_t items;
        std::vector<std::size_t> accessors;
    };

    // Accessors before this one are not looked at. A command that adds a clip codes only what it added.
    std::size_t first_accessor = 0;

    bool codes_all_targets = false;  // Morph targets that make no flipbook go with their meshes.

    std::vector<Codable> codable = {};
    std::vector<LeftAlone> left_alone = {};
    std::map<Slot, std::string> kept_exact = {};  // What one kind builds on, so that no other may change it, and why.
};

struct CodedPart {
    Topic topic;
    std::size_t mesh = none;  // For a topic that is reported mesh by mesh.
    CodedView view = {};
};

// What the kinds have coded so far. Each adds to it, and may read what earlier ones have done.
struct Coded {
    std::vector<CodedPart> parts;
    std::vector<LeftAlone> left_alone;
    std::vector<std::string> warnings, notes;
    VertexMaps vertex_maps;
    double pose_share_taken = 0;  // Of a pose error, by tracks that are coded already.
};

class DataKind {
  public:
    DataKind() = default;
    DataKind(const DataKind&) = delete;
    DataKind& operator=(const DataKind&) = delete;
    virtual ~DataKind() = default;

    // Every kind finds its data before any codes it. The source is the same for both, and outlives the kind.
    virtual void find(const Source& source, Findings& findings) = 0;

    // Throws Unreachable, or an Error, if a bound cannot be met.
    virtual void code(const Source& source, const Findings& findings, const Workers& workers, Coded& coded) = 0;
};

using DataKinds = std::vector<std::unique_ptr<DataKind>>;

// The source as it will play with the tracks that are coded so far. It reads their bytes, so they must outlive it.
Scene with_coded_tracks(const Scene& source, const Coded& coded);

// Thrown for a bound that cannot be met. The pipeline tries `best` and others before it names one to the user.
struct Unreachable : std::exception {
    Unreachable(Limit Limits::*which, double least, std::size_t at, std::string where)
        : bound(which), best(least), accessor(at), place(std::move(where)) {}

    Limit Limits::*bound;
    double best;
    std::size_t accessor;  // Or none.
    std::string place;
};

}  // namespace cubewarp
