#pragma once

#include "harness/case.hpp"
#include "harness/machine.hpp"
#include "harness/runner.hpp"
#include "harness/target.hpp"

#include <filesystem>
#include <vector>

namespace bench {

/// Writes the JSON from which the report is made: the medians, their ratios and the verdicts.
/// A number that is not finite is written as null, and bytes that are not UTF-8 as U+FFFD.
void write_summary(const std::filesystem::path& path, const std::vector<Fact>& facts,
                   const std::vector<Group>& groups, const std::vector<Target>& targets,
                   const Outcome& outcome);

}  // namespace bench
