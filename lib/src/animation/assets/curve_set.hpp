// How scalar curves are stored and sampled.
#pragma once

#include <orrery/animation/keys.hpp>

#include "kernels/pose/timeline.hpp"
#include "memory/inline.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace orrery::detail {

class CurveSet {
public:
    CurveSet() = default;

    /// Takes valid curves, in any order, whose numbers do not repeat.
    explicit CurveSet(std::span<const Curve> curves);

    /// In rising order.
    std::span<const std::uint32_t> numbers() const { return numbers_; }
    bool empty() const { return numbers_.empty(); }

    /// The greatest number, plus one.
    std::size_t count() const { return empty() ? 0 : std::size_t{numbers_.back()} + 1; }

    /// Calls `visit(number, value)` for each curve, in rising order. The value is a double within
    /// the range of a float, with the same bits everywhere. A curve holds its first and last values
    /// outside its keys. Takes a finite time, in the standard floating-point mode, and allocates
    /// nothing. Neighbours that share their times, as a mesh's morph weights do, share one search.
    template <class Visit>
    ORRERY_INLINE void sample(double time, const Visit& visit) const {
        KeySpan keys;
        const Timeline* searched = nullptr;
        const std::uint32_t* number = numbers_.data();
        for (const Stored& curve : curves_) {
            if (const Timeline* const times = &timelines_[curve.timeline]; times != searched) {
                keys = times->find(time);
                searched = times;
            }
            visit(*number++, curve.value_at(keys, *searched));
        }
    }

    std::vector<Curve> unpack() const;

    /// Of its keys and `other`.
    std::optional<float> earliest_time(std::optional<float> other) const;

private:
    struct Stored {
        Interpolation interpolation;
        std::size_t timeline;
        std::vector<float> values;

        double value_at(const KeySpan& keys, const Timeline& times) const {
            if (interpolation == Interpolation::cubic_spline) {
                return spline_at(keys, times);
            }
            const double before = values[keys.key];
            return keys.fraction == 0 || interpolation == Interpolation::step
                       ? before
                       : before + (values[keys.key + 1] - before) * keys.fraction;
        }
        double spline_at(const KeySpan& keys, const Timeline& times) const;
    };

    std::vector<std::uint32_t> numbers_;
    std::vector<Stored> curves_;
    std::vector<Timeline> timelines_;
};

}  // namespace orrery::detail
