#include "encoder/validate/validate.hpp"

#include <set>

#include "encoder/validate/payload.hpp"
#include "tests/support/program.hpp"

namespace cubewarp::test {
namespace {

const fs::path spec_folder = fs::path(CUBEWARP_SOURCE_DIR) / "extension-spec";

std::string label_in_name(const fs::path& path) {
    const std::string stem = path.stem().string();
    return stem.substr(0, stem.find('-'));
}

}  // namespace

TEST_CASE("each requirement has an invalid asset, which trips that alone") {
    std::set<std::string> tripped;
    for (const auto& entry : fs::directory_iterator(spec_folder / "invalid")) {
        INFO(entry.path().filename().string());
        const std::vector<Finding> findings = validate(entry.path());
        CHECK_FALSE(findings.empty());
        for (const Finding& finding : findings) {
            CHECK(finding.code == label_in_name(entry.path()));
            CHECK(Json::parse(text_of(entry.path())).contains(Json::json_pointer(finding.pointer)));
            tripped.emplace(finding.code);
        }
    }
    std::string spec;
    for (const auto& entry : fs::directory_iterator(spec_folder))
        spec += entry.path().extension() == ".md" ? text_of(entry.path()) : "";
    const std::string manual = text_of(spec_folder / "../docs/conformance.md");
    for (std::size_t at = 0; (at = spec.find("[`", at)) != std::string::npos; at += 2) {
        const std::string label = spec.substr(at + 2, spec.find('`', at + 2) - at - 2);
        INFO(label);
        CHECK(tripped.contains(label));
    }
    for (const std::string& code : tripped) CHECK(contains(manual, "`" + code + "`"));
}

TEST_CASE("the payload check accepts every vector, and labels every invalid one") {
    for (const auto& entry : fs::recursive_directory_iterator(spec_folder / "vectors")) {
        if (entry.path().extension() != ".payload") continue;
        INFO(entry.path().filename().string());
        std::vector<std::uint8_t> decoded;
        const auto fault = find_payload_fault(read_file(entry.path()), decoded);
        CHECK((fault ? fault->code : "") ==
              (entry.path().parent_path().filename() == "invalid" ? label_in_name(entry.path()) : ""));
    }
}

TEST_CASE("whatever the encoder writes is valid") {
    const Scratch scratch;
    for (const auto& entry : fs::directory_iterator(cases_folder / "ordinary")) {
        if (entry.path().extension() == ".bin") continue;
        INFO(entry.path().filename().string());
        EncodeOptions options;
        for (const Layout layout : {Layout::packed, Layout::stream}) {
            options.layout = layout;
            options.fallback = options.meshopt = layout == Layout::stream;
            encode_file(entry.path(), scratch / "out.glb", options);
            for (const Finding& finding : validate(scratch / "out.glb"))
                FAIL_CHECK(std::string(finding.code), finding.pointer);
        }
        pack_file(entry.path(), scratch / "out.glb");
        for (const Finding& finding : validate(scratch / "out.glb"))
            FAIL_CHECK(std::string(finding.code), finding.pointer);
    }
}

TEST_CASE("validate reports every fault of every file, as text or JSON") {
    const Scratch scratch;
    Json json = Json::parse(text_of(spec_folder / "invalid/ACCESSOR_BOUNDS.gltf"));
    json.erase("extensionsRequired");
    scratch.write("two.gltf", json.dump());
    scratch.write("fine.glb", RoundTrip(samples::skinned_walk()).file);

    const Ran as_text = run(scratch, "validate two.gltf gone.glb fine.glb");
    CHECK(as_text.status == 1);
    CHECK(contains(as_text.out, "two.gltf: error ACCESSOR_BOUNDS: /accessors/1: must not"));
    CHECK(contains(as_text.out, "gone.glb: error UNREADABLE: cannot be read"));
    CHECK(contains(as_text.out, "fine.glb: valid"));
    const Json report = Json::parse(run(scratch, "validate two.gltf --json").out)[0];
    CHECK(report["valid"] == false);
    CHECK(report["findings"].size() == 2);
    CHECK(report["findings"][0]["code"] == "NOT_REQUIRED");
    CHECK(report["findings"][0]["pointer"] == "/bufferViews/1");
    CHECK(run(scratch, "validate fine.glb").status == 0);
}

}  // namespace cubewarp::test
