#pragma once

#include "suite/plan.hpp"

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace bench {

struct Arguments {
    PlanOptions plan{};
    std::size_t rounds = 0;
    std::filesystem::path out = "bench-results";
    std::filesystem::path compare{};
    bool filtered = false;       ///< Whether `--benchmark_filter` was given.
    bool list = false;           ///< Whether the cases are only to be listed.
    bool google_output = false;  ///< Whether `--benchmark_format` was given.

    /// The command line, for the report. It leaves out `--out`, which does not affect the figures.
    std::string command = "orrery-bench";

    /// The words that are not options of orrery-bench itself, for Google Benchmark.
    std::vector<std::string> passed_on{};
};

/// Returns nothing if it has printed the help or the version. Throws `std::invalid_argument` for a
/// bad option. `words` does not include the program's name.
std::optional<Arguments> parse_command_line(const std::vector<std::string>& words);

}  // namespace bench
