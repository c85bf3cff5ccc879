// summary.json, from which the report is made and with which a later run is compared.

#pragma once

#include "harness/comparison.hpp"
#include "harness/headline.hpp"
#include "harness/runner.hpp"

#include <filesystem>

namespace bench {

/// A number that is not finite is written as null, and bytes that are not UTF-8 as U+FFFD.
void write_summary(const std::filesystem::path& path, const std::vector<Fact>& facts,
                   const Cores& cores, const std::vector<Group>& groups, const Outcome& outcome);

/// `path` is a summary or its folder. Throws if it is neither.
Records read_summary(std::filesystem::path path);

}  // namespace bench
