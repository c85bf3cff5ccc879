#include "animation/assets/curve_set.hpp"

#include <algorithm>
#include <limits>

namespace orrery::detail {

CurveSet::CurveSet(std::span<const Curve> curves) {
    std::vector<const Curve*> sorted;
    sorted.reserve(curves.size());
    for (const Curve& curve : curves) {
        sorted.push_back(&curve);
    }
    std::sort(sorted.begin(), sorted.end(),
              [](const Curve* a, const Curve* b) { return a->number < b->number; });
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        const Curve& curve = *sorted[i];
        if (i == 0 || curve.times != sorted[i - 1]->times) {
            timelines_.emplace_back(curve.times);
        }
        numbers_.push_back(curve.number);
        curves_.push_back({curve.interpolation, timelines_.size() - 1, curve.values});
    }
}

std::vector<Curve> CurveSet::unpack() const {
    std::vector<Curve> curves;
    curves.reserve(curves_.size());
    for (std::size_t i = 0; i < curves_.size(); ++i) {
        const std::span<const float> times = timelines_[curves_[i].timeline].times();
        curves.push_back({numbers_[i], curves_[i].interpolation,
                          std::vector(times.begin(), times.end()), curves_[i].values});
    }
    return curves;
}

std::optional<float> CurveSet::earliest_time(std::optional<float> other) const {
    for (const Timeline& timeline : timelines_) {
        other = std::min(other.value_or(timeline.times()[0]), timeline.times()[0]);
    }
    return other;
}

double CurveSet::Stored::spline_at(const KeySpan& keys, const Timeline& times) const {
    const float* const key = &values[3 * keys.key];
    const double before = key[1], t = keys.fraction;
    if (t == 0) {
        return before;
    }
    const double u = 1 - t, leaving = key[2], arriving = key[3], after = key[4];
    const double value = before + (after - before) * (t * t * (3 - 2 * t)) +
                         times.seconds_after(keys.key) * t * u * (leaving * u - arriving * t);
    constexpr double greatest = std::numeric_limits<float>::max();
    return std::clamp(value, -greatest, greatest);
}

}  // namespace orrery::detail
