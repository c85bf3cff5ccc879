#include "harness/comparison.hpp"

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

bool exceeds(const Estimate& one, const Estimate& other) {
    return one.median > 1.1 * other.median && one.low > other.high;
}

bool is_slower(const Record& one, const Record& other) {
    return exceeds(one.time, other.time) && (!one.of_baseline || !other.of_baseline ||
                                             exceeds(*one.of_baseline, *other.of_baseline));
}

}  // namespace

Records records_of(const std::vector<Group>& groups, const Results& results) {
    Records records;
    for (const Group& group : groups) {
        for (const Case& entry : group.cases) {
            const std::string name = entry.label.name();
            if (const std::optional<Estimate> time = results.estimate({name})) {
                records[name] = {*time, results.ratio({name}, {entry.baseline}),
                                 results.medians(name)};
            }
        }
    }
    return records;
}

std::vector<Change> changes(const Records& before, const Records& now) {
    std::vector<Change> found;
    for (const auto& [name, record] : now) {
        if (!before.contains(name)) {
            continue;
        }
        const Record& old = before.at(name);
        if (is_slower(record, old) || is_slower(old, record)) {
            found.push_back({name, "time", record.time.median / old.time.median});
        }
        for (const auto& [counter, value] : record.counters) {
            if (counter.find("bytes") != std::string::npos && old.counters.contains(counter) &&
                std::abs(value - old.counters.at(counter)) > 0.02 * value) {
                found.push_back({name, counter, value / old.counters.at(counter)});
            }
        }
    }
    std::ranges::stable_sort(found, std::greater(), &Change::factor);
    return found;
}

}  // namespace bench
