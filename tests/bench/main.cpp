// Times every row on one thread, and prints nanoseconds per item beside the peer's, with both sides' errors.
#include <algorithm>
#include <cstdio>
#include <iostream>
#include <map>
#include <regex>
#include <string_view>

#include <benchmark/benchmark.h>
#include <hwy/targets.h>
#include <meshoptimizer.h>
#include <nlohmann/json.hpp>

#include "tests/bench/rows.hpp"

namespace cubewarp::bench {
namespace {

struct Maker {
    std::vector<std::string> names;
    std::vector<Row> (*make_rows)();
};

std::vector<Maker>& makers() {
    static std::vector<Maker> registered;
    return registered;
}

std::map<std::string_view, void (*)()>& tables() {
    static std::map<std::string_view, void (*)()> registered;
    return registered;
}

// Other work on the machine only ever adds time, so the fastest of many interleaved repeats is the fairest.
// It is processor time, which leaves out the waits for a core.
class FastestRun : public benchmark::BenchmarkReporter {
  public:
    bool ReportContext(const Context& /*context*/) override { return true; }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.run_type != Run::RT_Iteration) continue;
            double& fastest = nanoseconds.try_emplace(run.run_name.function_name, 1e300).first->second;
            fastest = std::min(fastest, run.GetAdjustedCPUTime());
        }
    }

    std::map<std::string, double> nanoseconds;
};

std::vector<Row> chosen_rows() {
    const std::string filter = benchmark::GetBenchmarkFilter();
    // The library takes "all" and a leading minus in its own way.
    const std::regex pattern(filter.empty() || filter == "all" || filter[0] == '-' ? "." : filter,
                             std::regex::extended);
    const auto is_chosen = [&](const std::string& name) { return std::regex_search(name + "/ours", pattern); };
    std::vector<Row> rows;
    for (const Maker& maker : makers()) {
        if (std::ranges::any_of(maker.names, is_chosen)) std::ranges::move(maker.make_rows(), std::back_inserter(rows));
    }
    return rows;
}

nlohmann::ordered_json measure(const std::vector<Row>& rows) {
    for (const Row& row : rows) {
        for (const auto& side : row.sides) {
            // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps what it registers.
            benchmark::RegisterBenchmark((row.name + "/" + side.first).c_str(), [&side](benchmark::State& state) {
                while (state.KeepRunning()) side.second();
            });
        }
    }
    FastestRun fastest;
    benchmark::RunSpecifiedBenchmarks(&fastest);

    auto results = nlohmann::ordered_json::array();
    for (const Row& row : rows) {
        nlohmann::ordered_json result{{"name", row.name}};
        for (const auto& side : row.sides) {
            const auto found = fastest.nanoseconds.find(row.name + "/" + side.first);
            if (found == fastest.nanoseconds.end()) continue;
            result[side.first + "_ns"] = found->second / static_cast<double>(row.items);
        }
        if (!result.contains("ours_ns") || !result.contains("peer_ns")) continue;
        result["ours_error"] = row.errors.ours;
        result["peer_error"] = row.errors.peer;
        result["error_unit"] = row.errors.unit;
        result["data"] = row.from_corpus ? "corpus" : "generated";
        results.push_back(result);
    }
    return results;
}

// As Markdown, for docs/speed.md.
void print_table(const nlohmann::ordered_json& results) {
    std::puts("| Row | Data | Our error | Peer's error | Ours, ns | Peer, ns | Speed | Others, ns |");
    std::puts("| --- | --- | ---: | ---: | ---: | ---: | ---: | --- |");
    for (const auto& result : results) {
        const auto text = [&](const char* key) { return result[key].get_ref<const std::string&>().c_str(); };
        const auto number = [&](const char* key) { return result[key].get<double>(); };
        const char* unit = result["error_unit"] == "degrees" ? "°" : result["error_unit"] == "percent" ? "%" : "";
        std::printf("| `%s` | %s | %.3g%s | %.3g%s | %.2f | %.2f | %.2f× |", text("name"), text("data"),
                    number("ours_error"), unit, number("peer_error"), unit, number("ours_ns"), number("peer_ns"),
                    number("peer_ns") / number("ours_ns"));
        for (const auto& member : result.items()) {
            const std::string& key = member.key();
            if (!key.ends_with("_ns") || key == "ours_ns" || key == "peer_ns") continue;
            std::printf(" %s %.2f", key.substr(0, key.rfind('_')).c_str(), member.value().get<double>());
        }
        std::puts(" |");
    }
}

// A row that wins by being coarser than its peer says nothing about speed.
bool errors_hold(const std::vector<Row>& rows) {
    bool hold = true;
    for (const Row& row : rows) {
        if (row.errors.ours <= row.errors.peer) continue;
        std::fprintf(stderr, "%s is not a fair comparison: our error is the larger\n", row.name.c_str());
        hold = false;
    }
    return hold;
}

}  // namespace

Registration::Registration(std::vector<std::string> names, std::vector<Row> (*make_rows)()) {
    makers().push_back({std::move(names), make_rows});
}

TableRegistration::TableRegistration(const char* name, void (*print)()) {
    tables().emplace(name, print);
}

int run(std::vector<char*> words) {
    if (words.size() == 3 && words[1] == std::string_view("--table") && tables().contains(words[2])) {
        tables()[words[2]]();
        return 0;
    }
    std::vector<std::string> defaults{"--benchmark_min_time=0.02", "--benchmark_repetitions=20",
                                      "--benchmark_enable_random_interleaving=true"};
    for (std::string& word : defaults) words.insert(words.begin() + 1, word.data());
    const bool json = std::erase(words, std::string_view("--json")) > 0;
    if (std::erase(words, std::string_view("--no-avx512")) > 0) {
        hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & ~(HWY_AVX2 - 1));
    }
    if (std::erase(words, std::string_view("--no-avx2")) > 0) {
        hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & ~(HWY_SSE4 - 1));
    }
    int count = static_cast<int>(words.size());
    benchmark::Initialize(&count, words.data());
    if (benchmark::ReportUnrecognizedArguments(count, words.data())) return 2;

    std::fprintf(stderr, "ours: %s; peer: meshoptimizer %d.%d, whose usual builds have 128-bit vectors\n",
                 hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()), MESHOPTIMIZER_VERSION / 1000,
                 MESHOPTIMIZER_VERSION % 1000 / 10);
    const std::vector<Row> rows = chosen_rows();
    const auto results = measure(rows);
    if (json) {
        std::cout << results.dump(2) << "\n";
    } else {
        print_table(results);
    }
    return errors_hold(rows) ? 0 : 1;
}

}  // namespace cubewarp::bench

int main(int argc, char** argv) try {
    return cubewarp::bench::run({argv, argv + argc});
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
