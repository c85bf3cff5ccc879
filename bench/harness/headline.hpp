// The default run's figures, as the rows of one screen.

#pragma once

#include "harness/case.hpp"
#include "harness/machine.hpp"
#include "harness/results.hpp"

#include <map>
#include <string>
#include <vector>

namespace bench {

/// One way to do one job, on each count of threads.
struct HeadlineRow {
    std::string title{};
    std::string who{};
    double frame_ns = 0;                    ///< On one thread, as the next two are.
    double speed = 1;                       ///< Times as fast as the plain loop.
    double items_per_ms = 0;                ///< Nodes, characters or calls.
    std::map<std::size_t, double> gains{};  ///< Times as fast as itself on one thread, by threads.
};

/// The groups without the cases that have no `headline`.
std::vector<Group> only_headline(std::vector<Group> groups);

/// The least time of a round that makes the run last about a minute, however many threads it tries.
double seconds_a_round(const std::vector<Group>& groups);

std::vector<HeadlineRow> headline_rows(const std::vector<Group>& groups, const Results& results);

/// Sentences on what the threads run on, and on where "stream" shows memory to be the limit.
std::vector<std::string> headline_notes(const std::vector<HeadlineRow>& rows, const Cores& cores);

}  // namespace bench
