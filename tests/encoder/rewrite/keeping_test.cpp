// What unknown extensions and engines rely on survives a rewrite.
#include <set>

#include "tests/support/files.hpp"

namespace cubewarp::test {
namespace {

RoundTrip field_trip(const std::string& name) {
    EncodeOptions options;
    options.meshopt = true;
    return RoundTrip(read_document(cases_folder / "field" / (name + ".glb")), options);
}

}  // namespace

TEST_CASE("an unknown extension's view keeps its index and its alignment, however the index is spelt") {
    for (const char* name : {"video_in_view", "index_spelt_as_decimal", "metadata_float64"}) {
        const RoundTrip trip = field_trip(name);
        for (const Document* result : {&trip.coded, &trip.plain})
            CHECK(std::ranges::equal(result->views[3].data, trip.source.views[3].data));
    }
    CHECK(any_contains(field_trip("video_in_view").report.warnings, "\"clip.mp4\", which is not copied"));

    const RoundTrip trip = field_trip("metadata_float64");
    for (const Document* result : {&trip.coded, &trip.plain})
        CHECK(uint_member(result->json["bufferViews"][3], "byteOffset") % 8 == 0);
    CHECK((trip.file.size() - align4(trip.coded.buffers[0].size())) % 8 == 0);
}

TEST_CASE("triangle corners stay where an extension on the mesh may count them") {
    CHECK(field_trip("manifold_merges").keeps("/meshes/1/primitives/0/indices"));
}

TEST_CASE("separate accessors of meshes do not come to share bytes") {
    for (const char* name : {"equal_meshes", "equal_sparse_bases"}) {
        const RoundTrip trip = field_trip(name);
        std::set<std::pair<std::size_t, std::size_t>> places;
        for (std::size_t i = 0; i < trip.coded.json["accessors"].size(); ++i) {
            const Run run = Accessor(trip.coded, i).dense;
            CHECK(places.emplace(run.view, run.offset).second);
        }
    }
}

TEST_CASE("an image that moves into a view keeps its type") {
    Builder builder;
    for (const char* uri : {"data:image/gif;base64,R0lGODlh", "data:image/svg+xml,<svg/>", "data:;base64,R0lGODlh"})
        builder.add("images", {{"uri", uri}});
    const Json images = RoundTrip(builder).coded.json["images"];
    CHECK(images[0]["mimeType"] == "image/gif");
    CHECK(images[1]["mimeType"] == "image/svg+xml");
    CHECK(images[2]["mimeType"] == "image/gif");
}

}  // namespace cubewarp::test
