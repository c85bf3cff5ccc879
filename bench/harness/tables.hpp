// The results as text for a terminal.
#pragma once

#include "harness/case.hpp"
#include "harness/results.hpp"
#include "harness/target.hpp"

#include <cstdio>
#include <vector>

namespace bench {

/// A row for each case that has run, with its ratio to its baseline.
void print_group(std::FILE* out, const Group& group, const Results& results);

/// A row for each target that was measured.
void print_targets(std::FILE* out, const std::vector<Target>& targets, const Results& results);

}  // namespace bench
