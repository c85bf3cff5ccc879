#pragma once

#include "harness/case.hpp"
#include "harness/results.hpp"

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace bench {

/// The cases whose names `filter` matches, as in Google Benchmark, and their baselines.
std::vector<Group> select(std::vector<Group> groups, std::string filter);

struct RunOptions {
    std::size_t rounds = 1;

    /// Whether Google Benchmark's own reporter prints the results to stdout.
    bool google_output = false;

    /// Called when the last round of a group has ended.
    std::function<void(const Group&, const Results&)> on_group{};
};

struct Outcome {
    Results results{};
    std::vector<std::string> failures{};  ///< A line for each case that gave a wrong result.
};

/// Runs the groups through Google Benchmark, which must have been initialised. Each round of each
/// case is one of its benchmarks. Shows progress on stderr.
Outcome run(const std::vector<Group>& groups, const RunOptions& options);

}  // namespace bench
