// What has changed since an earlier run.

#pragma once

#include "harness/case.hpp"
#include "harness/results.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bench {

/// What is kept of a case from run to run.
struct Record {
    Estimate time{};
    std::optional<Estimate> of_baseline{};
    Counters counters{};
};
using Records = std::map<std::string, Record>;

Records records_of(const std::vector<Group>& groups, const Results& results);

struct Change {
    std::string name{};
    std::string what{};  ///< "time", or a counter of bytes.
    double factor = 1;   ///< Now, over before.
};

/// The worst comes first. A time has changed if its median has moved by over a tenth and its
/// quartiles are clear of the earlier ones. Its ratio to its baseline must have done the same, so
/// that a slow spell of the machine is no change.
std::vector<Change> changes(const Records& before, const Records& now);

}  // namespace bench
