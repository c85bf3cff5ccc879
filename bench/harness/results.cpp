#include "harness/results.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bench {
namespace {

std::optional<Estimate> estimate_of(const std::vector<double>& samples) {
    if (samples.empty()) {
        return std::nullopt;
    }
    return Estimate{quantile(samples, 0.5), quantile(samples, 0.25), quantile(samples, 0.75)};
}

}  // namespace

double quantile(std::vector<double> values, double fraction) {
    std::sort(values.begin(), values.end());
    const double place = fraction * static_cast<double>(values.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    const std::size_t above = std::min(below + 1, values.size() - 1);
    return std::lerp(values[below], values[above], place - static_cast<double>(below));
}

void Results::add(const std::string& name, Counters round) {
    rounds_[name].push_back(std::move(round));
}

Counters Results::medians(const std::string& name) const {
    Counters result;
    if (const auto found = rounds_.find(name); found != rounds_.end()) {
        for (const auto& counter : found->second.front()) {
            result[counter.first] = quantile(samples({name, counter.first}), 0.5);
        }
    }
    return result;
}

std::optional<Estimate> Results::estimate(const Figure& figure) const {
    return estimate_of(samples(figure));
}

std::optional<Estimate> Results::ratio(const Figure& over, const Figure& under) const {
    std::vector<double> ratios = samples(over);
    const std::vector<double> divisors = samples(under);
    ratios.resize(std::min(ratios.size(), divisors.size()));
    // As logarithms, so that a ratio and its inverse agree where a median lies between two rounds.
    for (std::size_t round = 0; round < ratios.size(); ++round) {
        ratios[round] = std::log2(ratios[round] / divisors[round]);
    }
    const std::optional<Estimate> powers = estimate_of(ratios);
    if (!powers) {
        return std::nullopt;
    }
    return Estimate{std::exp2(powers->median), std::exp2(powers->low), std::exp2(powers->high)};
}

std::vector<double> Results::samples(const Figure& figure) const {
    std::vector<double> result;
    if (const auto found = rounds_.find(figure.name); found != rounds_.end()) {
        for (const Counters& round : found->second) {
            if (const auto counter = round.find(figure.counter); counter != round.end()) {
                result.push_back(counter->second);
            }
        }
    }
    return result;
}

}  // namespace bench
