// Files stay right when writes race, fail or are interrupted, and folders are checked as a whole.
#include "encoder/files/staging.hpp"
#include "tests/support/program.hpp"

namespace cubewarp::test {
namespace {

Builder short_clip() {
    return one_track(Random(61).motion(20, 5));
}

Document with_texture(const Scratch& scratch, const fs::path& folder, const std::string& pixels) {
    Builder builder = short_clip();
    builder.add("images", {{"uri", "texture.png"}});
    scratch.write(folder / "texture.png", pixels);
    return read_document(scratch.write(folder / "model.glb", builder.glb()));
}

}  // namespace

TEST_CASE("a side file never replaces one that appeared after it was planned") {
    const Scratch scratch;
    int tries = 0;
    retrying_taken_names([&] {
        Document late = with_texture(scratch, "late", "late pixels");
        const Output planned = plan_output(late, scratch / "out/late.gltf", false);
        if (tries++ == 0) {
            Document early = with_texture(scratch, "early", "early pixels");
            write_files(plan_output(early, scratch / "out/early.gltf", false));
        }
        write_files(planned);
    });
    CHECK(tries == 2);
    CHECK(text_of(scratch / "out/texture.png") == "early pixels");
    const Document late = read_document(scratch / "out/late.gltf");
    CHECK(std::ranges::equal(late.views[index_at(late, "/images/0/bufferView")].data, std::string("late pixels")));
    CHECK(std::distance(fs::directory_iterator(scratch / "out"), {}) == 5);
}

TEST_CASE("an interrupt leaves no hidden file, and no model with another run's buffers" * doctest::test_suite("long")) {
    const Scratch scratch;
    Builder builder = short_clip();
    // Many files keep the program writing for long enough to be caught at it.
    for (int i = 0; i < 300; ++i) {
        builder.add_channel(builder.add("animations", Json::object()), 0, "rotation", 0,
                            builder.add_accessor(Random(i).motion(20, 5), "VEC4"));
    }
    scratch.write("a.glb", builder.glb());
    REQUIRE(run(scratch, "encode a.glb out/a.gltf --split-clips --rotation-error 2").status == 0);
    scratch.write("interrupt.sh", std::string(R"("$1" encode a.glb out/a.gltf --split-clips &
        until compgen -G 'out/.cubewarp-*' || ! kill -0 $!; do :; done
        kill $!; wait $!)"));
    run(scratch, "interrupt.sh '" CUBEWARP_PROGRAM "'", "bash");
    for (const fs::directory_entry& entry : fs::directory_iterator(scratch / "out"))
        CHECK(entry.path().filename().string().starts_with("a."));
    CHECK(read_document(scratch / "out/a.gltf").warnings.empty());
}

TEST_CASE("encoding again with fewer clips removes its own old clip files, and no others") {
    const Scratch scratch;
    scratch.write("two.glb", samples::skinned_walk().glb());
    scratch.write("one.glb", short_clip().glb());
    scratch.write("out/a.clip7.bin", std::string("not ours"));
    REQUIRE(run(scratch, "encode two.glb out/a.gltf --split-clips").status == 0);
    REQUIRE(fs::exists(scratch / "out/a.clip1.bin"));
    REQUIRE(run(scratch, "encode one.glb out/a.gltf --split-clips").status == 0);
    CHECK_FALSE(fs::exists(scratch / "out/a.clip1.bin"));
    CHECK(fs::exists(scratch / "out/a.clip7.bin"));
    CHECK(is_coded(read_document(scratch / "out/a.gltf"), first_track));
}

TEST_CASE("a failed write to standard output is status 1") {
    const Scratch scratch;
    scratch.write("a.glb", short_clip().glb());
    for (const std::string arguments : {"info a.glb --json", "--version"}) {
        const Ran ran = run(scratch, "", "('" CUBEWARP_PROGRAM "' " + arguments + " >/dev/full)");
        CHECK(ran.status == 1);
        CHECK(contains(ran.errors, "standard output cannot be written"));
    }
}

TEST_CASE("compare and validate take folders, and a .vrma keeps its suffix") {
    const Scratch scratch;
    for (const char* name : {"in/a.glb", "in/clips/b.vrma"}) scratch.write(name, short_clip().glb());
    REQUIRE(run(scratch, "decode in/a.glb in/c.gltf").status == 0);
    REQUIRE(run(scratch, "encode in out").status == 0);
    CHECK(contains(run(scratch, "validate out").out, "out/clips/b.vrma: valid"));
    const Ran passed = run(scratch, "compare in out --rotation-error 0.05");
    CHECK(passed.status == 0);
    CHECK(contains(passed.out, "3 of 3 passed"));
    CHECK(contains(run(scratch, "compare in out --rotation-error 0.0001").out, "0 of 3 passed"));

    fs::remove(scratch / "out/c.glb");
    CHECK(run(scratch, "compare in out --report all.json").status == 1);
    const Json reports = Json::parse(text_of(scratch / "all.json"));
    REQUIRE(reports.size() == 3);
    CHECK(reports[0]["failures"].empty());
    CHECK(contains(text(reports[1], "refusal"), "in/c.gltf: has no result"));

    fs::create_directory(scratch / "empty");
    for (const char* arguments : {"compare empty out", "validate empty"}) CHECK(run(scratch, arguments).status == 1);
    CHECK(run(scratch, "compare in out/a.glb").status == 2);
}

}  // namespace cubewarp::test
