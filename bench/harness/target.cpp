#include "harness/target.hpp"

namespace bench {
namespace {

// Null if none of them was measured.
const Figure* least(const std::vector<Figure>& figures, const Results& results) {
    const Figure* best = nullptr;
    double lowest = 0;
    for (const Figure& figure : figures) {
        const std::optional<Estimate> value = results.estimate(figure);
        if (value && (best == nullptr || value->median < lowest)) {
            best = &figure;
            lowest = value->median;
        }
    }
    return best;
}

std::optional<Estimate> measure(const Comparison& comparison, const Results& results) {
    const Figure* over = least(comparison.over, results);
    const Figure* under = least(comparison.under, results);
    if (over == nullptr || (under == nullptr && !comparison.under.empty())) {
        return std::nullopt;
    }
    return under == nullptr ? results.estimate(*over) : results.ratio(*over, *under);
}

}  // namespace

const char* Verdict::word() const {
    if (!worst) {
        return "not measured";
    }
    return met ? "met" : "missed";
}

Verdict judge(const Target& target, const Results& results) {
    const auto worse = [&](double value, double than) {
        return target.bound == Bound::at_most ? value > than : value < than;
    };
    Verdict verdict;
    std::size_t measured = 0;
    std::string worst_case;
    for (const Comparison& comparison : target.comparisons) {
        const std::optional<Estimate> value = measure(comparison, results);
        measured += value ? 1 : 0;
        if (value && (!verdict.worst || worse(value->median, verdict.worst->median))) {
            verdict.worst = value;
            verdict.met = !worse(value->median, target.limit);
            worst_case = comparison.over.front().name;
        }
    }
    if (measured != 0 && target.comparisons.size() > 1) {
        verdict.note = "worst of " + std::to_string(measured) + ": " + worst_case;
    }
    return verdict;
}

}  // namespace bench
