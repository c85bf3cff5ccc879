#pragma once

#include "harness/results.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace bench {

/// One figure divided by another. Of several figures on a side, the least counts.
struct Comparison {
    std::vector<Figure> over{};
    std::vector<Figure> under{};  ///< With none, `over` stands alone.
};

enum class Bound : std::uint8_t { at_least, at_most };

/// A limit that each of some comparisons has to keep.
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
