#pragma once

#include "harness/case.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bench {

/// A figure over several rounds: its median and its quartiles.
struct Estimate {
    double median = 0;
    double low = 0;
    double high = 0;
};

/// The value at `fraction` of the way through the sorted `values`, interpolated linearly. `values`
/// must not be empty.
double quantile(std::vector<double> values, double fraction);

/// One counter of one case.
struct Figure {
    std::string name{};
    std::string counter = "ns_per_frame";
};

/// The counters of every round that has run.
class Results {
public:
    void add(const std::string& name, Counters round);

    /// The median of each counter. Empty if the case has not run.
    Counters medians(const std::string& name) const;

    std::optional<Estimate> estimate(const Figure& figure) const;

    /// Divides within each round, which cancels the drift of the machine between rounds.
    std::optional<Estimate> ratio(const Figure& over, const Figure& under) const;

private:
    std::vector<double> samples(const Figure& figure) const;

    std::map<std::string, std::vector<Counters>> rounds_;
};

}  // namespace bench
