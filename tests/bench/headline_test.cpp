// The default run, on machines that are only described.

#include "characters/game_frames.hpp"
#include "frames/scaling_cases.hpp"
#include "frames/scene_frames.hpp"
#include "harness/tables.hpp"
#include "suite/plan_builder.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <sstream>

namespace {

using bench::Cores;
using bench::Counts;

Counts sweep_of(const Cores& cores) {
    const bench::PlanOptions options{.cores = cores};
    return bench::PlanBuilder(options).thread_sweep();
}

std::vector<bench::Group> default_run(const Cores& cores) {
    return bench::only_headline(bench::plan({.cores = cores}));
}

// Orrery takes 4 ns a node and its peers 8, and memory 2. Each shares its work perfectly, but no
// frame is faster than memory on 8 threads.
bench::Results results_of(const std::vector<bench::Group>& groups) {
    bench::Results results;
    for (const bench::Group& group : groups) {
        for (const bench::Case& entry : group.cases) {
            const double alone = entry.label.who == "stream"                               ? 2
                                 : entry.baseline.empty() || entry.label.who == "flat-tbb" ? 8
                                                                                           : 4;
            const double each = std::max(alone / static_cast<double>(entry.label.threads), 0.25);
            results.add(entry.label.name(),
                        {{"ns_per_item", each},
                         {"ns_per_frame", each * static_cast<double>(entry.label.nodes)}});
        }
    }
    return results;
}

}  // namespace

TEST_CASE("the sweep has at most seven counts, and those at which the kind of core changes") {
    CHECK(sweep_of({1}) == Counts{1});
    CHECK(sweep_of({2}) == Counts{1, 2});
    CHECK(sweep_of({12, 6}) == Counts{1, 2, 4, 6, 8, 12});
    CHECK(sweep_of({20, 14, 6}) == Counts{1, 4, 6, 8, 14, 16, 20});
    CHECK(sweep_of({64, 32}) == Counts{1, 2, 4, 8, 16, 32, 64});
    CHECK(sweep_of({384, 192}) == Counts{1, 32, 64, 128, 192, 256, 384});
}

TEST_CASE("more cores give shorter rounds, and not a longer run") {
    const auto seconds = [](const Cores& cores) {
        const std::vector<bench::Group> groups = default_run(cores);
        double total = 0;
        for (const bench::Group& group : groups) {
            total += bench::seconds_a_round(groups) * static_cast<double>(group.cases.size());
        }
        return total;
    };
    CHECK(seconds({64, 32}) < 1.01 * seconds({2}));
    CHECK(bench::seconds_a_round(default_run({64, 32})) > 0.02);
}

TEST_CASE("the screen of a large machine has a threaded plain loop, and names the limits") {
    const Cores cores{32, 24, 8};
    const std::vector<bench::Group> groups = default_run(cores);
    const std::vector<bench::HeadlineRow> rows = bench::headline_rows(groups, results_of(groups));

    for (const bench::HeadlineRow& row : rows) {
        CAPTURE(row.title, row.who);
        CHECK(row.gains.size() == (row.title.starts_with("Gameplay") ? 0 : 6));
        CHECK(std::ranges::any_of(rows, [&](const bench::HeadlineRow& other) {
            return other.title == row.title && other.speed == 1;
        }));
    }
    CHECK(rows.at(0).speed == 2);
    CHECK(rows.at(0).items_per_ms == 250'000);
    CHECK(rows.at(0).gains.at(4) == 4);
    CHECK(bench::headline_notes(rows, cores) ==
          std::vector<std::string>{
              "Past 8 threads, efficiency cores join in. Past 24 threads, two share a core (SMT).",
              "Memory gives 368 GB/s with 8 threads. Past the caches, it limits the update from 16 "
              "threads on."});

    std::istringstream screen(bench::headline_text(rows, cores));
    std::size_t lines = 0;
    for (std::string line; std::getline(screen, line); ++lines) {
        CHECK(line.size() <= 100);
    }
    CHECK(lines <= 24);
}

TEST_CASE("a filtered run gives no case another's gain, and a small one says nothing of memory") {
    std::vector<bench::Group> groups =
        bench::only_headline(bench::plan({.max_nodes = 256, .cores = {2}}));
    for (bench::Group& group : groups) {
        std::erase_if(group.cases, [](const bench::Case& entry) {
            const auto& label = entry.label;
            return label.who == "forest" || (label.who == "compact" && label.threads == 2) ||
                   (label.who == "orrery" && label.threads == 1 && label.work != "update");
        });
    }
    const std::vector<bench::HeadlineRow> rows = bench::headline_rows(groups, results_of(groups));
    CHECK((rows.at(0).who == "compact" && rows.at(0).gains.empty()));
    CHECK(std::ranges::none_of(rows,
                               [](const auto& row) { return row.title.starts_with("Galaxy"); }));
    CHECK(bench::headline_notes(rows, {2}).size() == (bench::largest_cache_bytes() == 0 ? 1 : 0));
}

TEST_CASE("each whole frame is right, and shared out, on an executor that claims 64 cores") {
    const bench::SceneSpec galaxy(bench::SceneSpec::Kind::orbits, 65'536);
    std::vector<bench::FrameSpec> frames = bench::game_frames(bench::humanoid_crowd(1024), true);
    frames.insert(frames.end(), {bench::spin_frames(galaxy)[0], bench::locals_frames(galaxy)[0]});
    std::erase_if(frames, [](const bench::FrameSpec& frame) { return frame.label.who == "plain"; });
    for (const bench::FrameSpec& frame : frames) {
        CAPTURE(frame.label.name());
        bench::GroupCache cache;
        const bench::Workload work = bench::serial_case(frame, 64).make(cache);
        CHECK_NOTHROW(work.check());
        bench::Counters counters{{"ns_per_frame", 1}};
        work.end(counters);
        CHECK(counters.at("barriers") > 0);
    }
}
