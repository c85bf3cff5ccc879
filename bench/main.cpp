// orrery-bench: times Orrery beside its peers.

#include "command_line.hpp"
#include "harness/machine.hpp"
#include "harness/runner.hpp"
#include "harness/summary.hpp"
#include "harness/tables.hpp"
#include "suite/plan.hpp"
#include "suite/update_cases.hpp"

#include <benchmark/benchmark.h>
#include <orrery/hierarchy.hpp>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <stdexcept>

namespace {

using bench::Arguments;

// Our defaults come first, so that the user's win.
void start_google_benchmark(const Arguments& arguments, double seconds_a_round) {
    static std::vector<std::string> words;  // Google Benchmark keeps a pointer to the first.
    words = {
        "orrery-bench", "--benchmark_out=" + (arguments.out / "results.json").string(),
        "--benchmark_min_time=" + std::to_string(seconds_a_round) + ORRERY_BENCH_SECONDS_SUFFIX};
    if (arguments.list) {
        words.resize(1);
    }
    words.insert(words.end(), arguments.passed_on.begin(), arguments.passed_on.end());
    std::vector<char*> pointers(words.size() + 1);
    std::transform(words.begin(), words.end(), pointers.begin(),
                   [](std::string& word) { return word.data(); });
    int count = static_cast<int>(words.size());
    benchmark::Initialize(&count, pointers.data());
    if (count > 1) {
        throw std::invalid_argument(std::string("unknown option ") + pointers[1] + "; see --help");
    }
}

std::vector<bench::Fact> gather_facts(const Arguments& arguments, bool headline) {
    std::vector<bench::Fact> facts = bench::machine_facts(arguments.plan.cores);
    facts.push_back({"Orrery", describe(orrery::Hierarchy().instruction_set())});
    facts.push_back({"Command", arguments.command});
    facts.push_back({"Rounds", std::to_string(arguments.rounds)});
    if (arguments.plan.max_nodes < bench::ten_million) {
        facts.push_back({"Larger scenes",
                         "skipped: past --max-nodes=" + std::to_string(arguments.plan.max_nodes)});
    }
    for (const std::string& engine :
         headline ? std::vector<std::string>() : bench::missing_engines()) {
        facts.push_back({engine, "skipped: not in this build; see bench/README.md"});
    }
    return facts;
}

// Finds out now, and not after minutes, whether the results can be written.
void prepare_folder(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (!std::ofstream(folder / "summary.json")) {
        throw std::runtime_error("cannot write to " + folder.string());
    }
    std::filesystem::remove(folder / "summary.json");
}

int run_suite(Arguments arguments) {
    const bench::Cores cores = arguments.plan.cores =
        bench::count_cores(orrery::Hierarchy().threads());
    arguments.plan.cache_bytes = bench::largest_cache_bytes();
    const bool headline = !arguments.plan.full && !arguments.filtered && !arguments.list;
    std::vector<bench::Group> groups = bench::plan(arguments.plan);
    if (headline) {
        groups = bench::only_headline(groups);
    }
    start_google_benchmark(arguments, headline              ? bench::seconds_a_round(groups)
                                      : arguments.plan.full ? 0.03
                                                            : 0.012);
    const std::string filter = benchmark::GetBenchmarkFilter();
    groups = bench::select(groups, filter);
    if (groups.empty()) {
        throw std::invalid_argument("no case matches " + filter + "; see --benchmark_list_tests");
    }
    if (arguments.list) {
        bench::run(groups, {});
        return 0;
    }
    const bench::Records before =
        arguments.compare.empty() ? bench::Records() : bench::read_summary(arguments.compare);
    prepare_folder(arguments.out);

    std::FILE* console = arguments.google_output ? stderr : stdout;
    const std::vector<bench::Fact> facts = gather_facts(arguments, headline);
    for (const bench::Fact& fact : facts) {
        std::fprintf(console, "%-16s%s\n", fact.name.c_str(), fact.value.c_str());
    }
    std::fflush(console);

    const bench::Outcome outcome = bench::run(
        groups, {.rounds = arguments.rounds,
                 .google_output = arguments.google_output,
                 .on_group = [=](const bench::Group& group, const bench::Results& results) {
                     if (!headline) {
                         bench::print_group(console, group, results);
                     }
                 }});
    bench::write_summary(arguments.out / "summary.json", facts, cores, groups, outcome);
    std::fputs(bench::headline_text(bench::headline_rows(groups, outcome.results), cores).c_str(),
               console);
    if (!arguments.compare.empty()) {
        bench::print_changes(console, before, bench::records_of(groups, outcome.results));
    }
    for (const std::string& failure : outcome.failures) {
        std::fprintf(stderr, "orrery-bench: %s\n", failure.c_str());
    }
    return outcome.failures.empty() ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        const auto arguments = bench::parse_command_line({argv + 1, argv + argc});
        return arguments ? run_suite(*arguments) : 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "orrery-bench: %s\n", error.what());
        return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? 2 : 1;
    }
}
