#pragma once

#include "harness/results.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace bench {

/// One figure divided by another. Where a side has several figures, the smallest is used.
struct Comparison {
    std::vector<Figure> over{};
    std::vector<Figure> under{};  ///< If empty, `over` is not divided.
};

enum class Bound : std::uint8_t { at_least, at_most };

/// A limit that every one of `comparisons` must meet.
struct Target {
    std::string title{};
    Bound bound = Bound::at_most;
    double limit = 1;
    std::vector<Comparison> comparisons{};
};

struct Verdict {
    std::optional<Estimate> worst{};  ///< Empty if no comparison was measured.
    bool met = false;
    std::string note{};  ///< For several comparisons: how many were measured, and the worst.

    /// "met", "missed" or "not measured".
    const char* word() const;
};

Verdict judge(const Target& target, const Results& results);

}  // namespace bench
