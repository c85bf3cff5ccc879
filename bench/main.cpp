// orrery-bench: times Orrery beside its peers, and holds it to its targets.

#include "harness/machine.hpp"
#include "harness/runner.hpp"
#include "harness/summary.hpp"
#include "harness/tables.hpp"
#include "suite/plan.hpp"
#include "suite/targets.hpp"
#include "suite/update_cases.hpp"

#include <benchmark/benchmark.h>
#include <orrery/hierarchy.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdio>
#include <fstream>
#include <stdexcept>
#include <string_view>

namespace {

constexpr const char* usage = R"(Usage: orrery-bench [OPTION...]

Times Orrery beside its peers, prints the figures and the targets, and writes them as JSON.

  --full            more sizes, depths, shares and thread counts, and longer rounds
  --max-nodes=N     shrink larger scenes to N nodes; by default 10 million, or 2 under 14 GiB of memory
  --rounds=N        the rounds of which a figure is the median; by default 7, or 15 with --full
  --character=FILE  also animate a crowd of this glTF character
  --out=FOLDER      for results.json and summary.json; by default bench-results
  --version         print the version

Google Benchmark's options, below, work too. A case is named WORK/SHAPE/NODES/WHO/threads:N, and
a filter also runs the baselines of the cases that it matches, so that it can print their ratios:

  --benchmark_filter=update/crowd/131072/orrery/

)";

struct Arguments {
    bench::PlanOptions options{};
    std::size_t rounds = 0;
    std::filesystem::path out = "bench-results";
    bool version = false;
    bool list = false;
    bool google_output = false;
    std::string command = "orrery-bench";
    std::vector<std::string> passed_on{};
};

void print_help() {
    std::fputs(usage, stdout);
    benchmark::PrintDefaultHelp();
}

std::size_t parse_count(const std::string& name, std::string_view text, std::size_t least,
                        std::size_t most) {
    std::size_t count = 0;
    const char* last = text.data() + text.size();
    if (std::from_chars(text.data(), last, count).ptr != last || count < least || count > most) {
        throw std::invalid_argument(name + "=N needs a whole number from " + std::to_string(least) +
                                    " to " + std::to_string(most));
    }
    return count;
}

std::filesystem::path parse_path(const std::string& name, const std::string& text) {
    if (text.empty()) {
        throw std::invalid_argument(name + "=PATH needs a path");
    }
    return text;
}

// As Google Benchmark reads the value of a switch.
bool is_true(std::string value) {
    for (char& letter : value) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    constexpr std::array<std::string_view, 6> denials{"0", "f", "n", "false", "no", "off"};
    return std::find(denials.begin(), denials.end(), value) == denials.end();
}

Arguments parse(const std::vector<std::string>& words) {
    Arguments parsed;
    if (const std::size_t memory = bench::memory_gibibytes(); memory != 0 && memory < 14) {
        parsed.options.max_nodes = 2 * bench::million;
    }
    for (const std::string& word : words) {
        const std::string name = word.substr(0, word.find('='));
        const std::string value = word.substr(std::min(name.size() + 1, word.size()));
        parsed.command += name == "--out" ? "" : ' ' + word;
        if (word == "--full") {
            parsed.options.full = true;
        } else if (word == "--version") {
            parsed.version = true;
        } else if (name == "--max-nodes") {
            parsed.options.max_nodes = parse_count(name, value, bench::tiny, orrery::max_nodes);
        } else if (name == "--rounds") {
            parsed.rounds = parse_count(name, value, 1, 1000);
        } else if (name == "--character") {
            parsed.options.character = parse_path(name, value);
        } else if (name == "--out") {
            parsed.out = parse_path(name, value);
        } else {
            parsed.list |= name == "--benchmark_list_tests" && is_true(value);
            parsed.google_output |= name == "--benchmark_format";
            parsed.passed_on.push_back(word == "-h" ? "--help" : word);
        }
    }
    if (parsed.rounds == 0) {
        parsed.rounds = parsed.options.full ? 15 : 7;
    }
    return parsed;
}

// Our defaults come first, so that the user's win.
void start_google_benchmark(const Arguments& arguments) {
    static std::vector<std::string> words;  // It keeps a pointer to the first.
    words = {"orrery-bench", "--benchmark_out=" + (arguments.out / "results.json").string(),
             std::string("--benchmark_min_time=") + (arguments.options.full ? "0.03" : "0.012") +
                 ORRERY_BENCH_SECONDS_SUFFIX};
    if (arguments.list) {
        words.resize(1);
    }
    words.insert(words.end(), arguments.passed_on.begin(), arguments.passed_on.end());
    std::vector<char*> pointers(words.size() + 1);
    std::transform(words.begin(), words.end(), pointers.begin(),
                   [](std::string& word) { return word.data(); });
    int count = static_cast<int>(words.size());
    benchmark::Initialize(&count, pointers.data(), print_help);
    if (count > 1) {
        throw std::invalid_argument(std::string("unknown option ") + pointers[1] + "; see --help");
    }
}

std::vector<bench::Fact> gather_facts(const Arguments& arguments) {
    std::vector<bench::Fact> facts = bench::machine_facts();
    facts.push_back({"Orrery", std::string(describe(orrery::Hierarchy().instruction_set())) +
                                   ", up to " + std::to_string(arguments.options.cores) +
                                   " threads"});
    facts.push_back({"Command", arguments.command});
    facts.push_back({"Rounds", std::to_string(arguments.rounds)});
    if (arguments.options.max_nodes < bench::ten_million) {
        facts.push_back({"Larger scenes", "skipped: past --max-nodes=" +
                                              std::to_string(arguments.options.max_nodes)});
    }
    for (const std::string& engine : bench::missing_engines()) {
        facts.push_back({engine, "skipped: not in this build; see bench/README.md"});
    }
    if (arguments.options.character.empty()) {
        facts.push_back({"glTF character", "skipped: give one with --character=FILE"});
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
    if (arguments.version) {
        std::printf("orrery-bench %d.%d.%d\n", ORRERY_VERSION_MAJOR, ORRERY_VERSION_MINOR,
                    ORRERY_VERSION_PATCH);
        return 0;
    }
    start_google_benchmark(arguments);
    arguments.options.cores = orrery::Hierarchy().threads();
    arguments.options.cache_bytes = bench::largest_cache_bytes();
    const std::string filter = benchmark::GetBenchmarkFilter();
    const std::vector<bench::Group> groups = bench::select(bench::plan(arguments.options), filter);
    if (groups.empty()) {
        throw std::invalid_argument("no case matches " + filter + "; see --benchmark_list_tests");
    }
    if (arguments.list) {
        bench::run(groups, {});
        return 0;
    }
    prepare_folder(arguments.out);

    std::FILE* console = arguments.google_output ? stderr : stdout;
    const std::vector<bench::Fact> facts = gather_facts(arguments);
    for (const bench::Fact& fact : facts) {
        std::fprintf(console, "%-16s%s\n", fact.name.c_str(), fact.value.c_str());
    }
    std::fflush(console);

    const bench::Outcome outcome = bench::run(
        groups, {.rounds = arguments.rounds,
                 .google_output = arguments.google_output,
                 .on_group = [console](const bench::Group& group, const bench::Results& results) {
                     bench::print_group(console, group, results);
                 }});
    const std::vector<bench::Target> targets = bench::targets(groups);
    bench::print_targets(console, targets, outcome.results);
    bench::write_summary(arguments.out / "summary.json", facts, groups, targets, outcome);
    std::fprintf(console, "The figures are in %s.\n", arguments.out.string().c_str());
    for (const std::string& failure : outcome.failures) {
        std::fprintf(stderr, "orrery-bench: %s\n", failure.c_str());
    }
    return outcome.failures.empty() ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        return run_suite(parse({argv + 1, argv + argc}));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "orrery-bench: %s\n", error.what());
        return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? 2 : 1;
    }
}
