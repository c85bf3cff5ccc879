// The results as text for a terminal.
#pragma once

#include "harness/case.hpp"
#include "harness/comparison.hpp"
#include "harness/headline.hpp"
#include "harness/results.hpp"

#include <cstdio>
#include <vector>

namespace bench {

/// A row for each case that has run, with its ratio to its baseline.
void print_group(std::FILE* out, const Group& group, const Results& results);

/// The screen on which a run ends. Empty if there are no rows.
std::string headline_text(const std::vector<HeadlineRow>& rows, const Cores& cores);

void print_changes(std::FILE* out, const Records& before, const Records& now);

}  // namespace bench
