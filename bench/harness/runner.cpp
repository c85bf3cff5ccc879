#include "harness/runner.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <regex>
#include <set>
#include <stdexcept>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

// The analyser does not see that Google Benchmark owns what `RegisterBenchmark` allocates.
// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks)

namespace bench {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

template <class Function, class... Arguments>
void call_if_set(const Function& function, Arguments&... arguments) {
    if (function) {
        function(arguments...);
    }
}

// Returns seconds.
double time_frames(const Workload& work, std::size_t frames) {
    call_if_set(work.prepare);
    const Clock::time_point start = Clock::now();
    for (std::size_t frame = 0; frame < frames; ++frame) {
        work.frame();
    }
    return seconds_since(start);
}

// On a terminal, one line that is rewritten. In a file or a pipe, a line for each group.
class Progress {
public:
    void add_step() { ++steps_; }

    void begin_group(const Group& group) const {
        if (!terminal_) {
            std::fprintf(stderr, "[%3zu%% %4.0f s] %s\n", percent(), seconds_since(start_),
                         group.title.c_str());
        }
    }

    void show(const Case& entry) const {
        if (terminal_) {
            std::fprintf(stderr, "\r[%3zu%% %4.0f s] %.62s\033[K", percent(), seconds_since(start_),
                         entry.label.name().c_str());
        }
    }

    void erase() const {
        if (terminal_) {
            std::fputs("\r\033[K", stderr);
        }
    }

    void end_step() { ++done_; }

private:
    std::size_t percent() const { return 100 * done_ / steps_; }

    bool terminal_ = isatty(2) != 0;
    Clock::time_point start_ = Clock::now();
    std::size_t steps_ = 0;
    std::size_t done_ = 0;
};

// Google Benchmark calls `measure` with more and more frames until they fill the minimum time, and
// then reports that last call here.
class Runner final : public benchmark::BenchmarkReporter {
public:
    explicit Runner(const RunOptions& options) : options_(options) {}

    void add(const Group& group) {
        for (std::size_t round = 0; round < options_.rounds; ++round) {
            for (const Case& entry : group.cases) {
                if (entry.rounds == 0 || round < entry.rounds) {
                    add(group, entry);
                }
            }
        }
    }

    Outcome finish() {
        enter(nullptr);
        return std::move(outcome_);
    }

    bool ReportContext(const Context& context) override {
        return !options_.google_output || google_reporter_->ReportContext(context);
    }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            // With --benchmark_report_aggregates_only, the median is all that there is.
            const bool sample = run.run_type == Run::RT_Iteration || run.aggregate_name == "median";
            if (sample && !run.counters.empty()) {
                outcome_.results.add(run.run_name.function_name,
                                     {run.counters.begin(), run.counters.end()});
            }
        }
        if (!runs.empty() && reported_.insert(runs.front().family_index).second) {
            progress_.end_step();
        }
        if (options_.google_output) {
            progress_.erase();
            google_reporter_->ReportRuns(runs);
        }
    }

    void Finalize() override {
        if (options_.google_output) {
            google_reporter_->Finalize();
        }
    }

private:
    struct BuiltCase {
        Workload work;
        std::size_t batch = 1;  // The frames between two readings of the clock.
        bool warm_up = false;
    };

    void add(const Group& group, const Case& entry) {
        auto* registered = benchmark::RegisterBenchmark(
            entry.label.name().c_str(), [this, &group, &entry](benchmark::State& state) {
                enter(&group);
                try_to_measure(entry, state);
            });
        registered->UseManualTime();
        if (entry.frames != 0) {
            registered->Iterations(static_cast<benchmark::IterationCount>(entry.frames));
        }
        progress_.add_step();
    }

    // Only one group's scenes are in memory at a time.
    void enter(const Group* group) {
        if (group == group_) {
            return;
        }
        progress_.erase();
        if (group_ != nullptr) {
            call_if_set(options_.on_group, *group_, outcome_.results);
        }
        built_.clear();
        cache_ = std::make_unique<GroupCache>();
        group_ = group;
        if (group != nullptr) {
            progress_.begin_group(*group);
        }
    }

    void try_to_measure(const Case& entry, benchmark::State& state) {
        if (!failed_.contains(&entry)) {
            progress_.show(entry);
            try {
                measure(build(entry), entry.frames != 0, state);
                return;
            } catch (const std::exception& error) {
                failed_.insert(&entry);
                outcome_.failures.push_back(entry.label.name() + ": " + error.what());
            }
        }
        state.SkipWithError("failed; the reason is on stderr");
    }

    const BuiltCase& build(const Case& entry) {
        if (const auto found = built_.find(&entry); found != built_.end()) {
            return found->second;
        }
        BuiltCase built{entry.make(*cache_)};
        if (entry.frames == 0 || built.work.check) {
            call_if_set(built.work.begin);
            const double first = time_frames(built.work, 1);
            call_if_set(built.work.check);
            // Warming up is no use to a long frame, which evicts its own data from the caches.
            built.warm_up = entry.frames == 0 && first < 0.03;
        }
        // The shortest frames are timed in batches, since reading the clock takes longer than one.
        while (built.warm_up && !built.work.prepare &&
               time_frames(built.work, built.batch) < 20e-6) {
            built.batch *= 2;
        }
        return built_[&entry] = std::move(built);
    }

    static void measure(const BuiltCase& built, bool with_percentiles, benchmark::State& state) {
        call_if_set(built.work.begin);
        if (built.warm_up) {
            time_frames(built.work, built.batch);
        }
        std::vector<double> times;
        double total = 0;
        while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(built.batch))) {
            const double seconds = time_frames(built.work, built.batch);
            state.SetIterationTime(seconds);
            times.push_back(seconds * 1e9 / static_cast<double>(built.batch));
            total += times.back();
        }

        const double mean = total / static_cast<double>(times.size());
        Counters counters{{"ns_per_frame", mean},
                          {"ns_per_item", mean / static_cast<double>(built.work.items)}};
        if (with_percentiles && times.size() >= 20) {
            counters["p50_ns"] = quantile(times, 0.5);
            counters["p90_ns"] = quantile(times, 0.9);
        }
        if (with_percentiles && times.size() >= 100) {
            counters["p99_ns"] = quantile(times, 0.99);
            counters["max_ns"] = quantile(times, 1);
        }
        call_if_set(built.work.end, counters);
        state.counters.insert(counters.begin(), counters.end());
    }

    const RunOptions& options_;
    // Google Benchmark keeps this one for the life of the program.
    BenchmarkReporter* google_reporter_ =
        options_.google_output ? benchmark::CreateDefaultDisplayReporter() : nullptr;
    Progress progress_;
    Outcome outcome_;
    std::set<std::int64_t> reported_;
    std::set<const Case*> failed_;
    const Group* group_ = nullptr;
    std::unique_ptr<GroupCache> cache_;
    std::map<const Case*, BuiltCase> built_;
};

}  // namespace

std::vector<Group> select(std::vector<Group> groups, std::string filter) {
    const bool negative = filter.starts_with('-');
    filter.erase(0, negative ? 1 : 0);
    std::regex pattern;
    try {
        pattern.assign(filter.empty() || filter == "all" ? "." : filter, std::regex::extended);
    } catch (const std::regex_error& error) {
        throw std::invalid_argument("the filter is not a regular expression: " +
                                    std::string(error.what()));
    }

    std::set<std::string> wanted;
    for (const Group& group : groups) {
        for (const Case& entry : group.cases) {
            const std::string name = entry.label.name();
            // As --benchmark_list_tests prints it.
            const std::string listed =
                name + (entry.frames == 0 ? "" : "/iterations:" + std::to_string(entry.frames)) +
                "/manual_time";
            if ((regex_search(name, pattern) || regex_search(listed, pattern)) != negative) {
                wanted.insert({name, entry.baseline});
            }
        }
    }
    for (Group& group : groups) {
        std::erase_if(group.cases,
                      [&](const Case& entry) { return !wanted.contains(entry.label.name()); });
    }
    std::erase_if(groups, [](const Group& group) { return group.cases.empty(); });
    return groups;
}

Outcome run(const std::vector<Group>& groups, const RunOptions& options) {
    Runner runner(options);
    for (const Group& group : groups) {
        runner.add(group);
    }
    benchmark::RunSpecifiedBenchmarks(&runner, ".");
    benchmark::ClearRegisteredBenchmarks();
    return runner.finish();
}

}  // namespace bench

// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
