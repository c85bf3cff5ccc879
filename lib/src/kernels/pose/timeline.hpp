#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace orrery::detail {

/// Where a time lies among keys.
struct KeySpan {
    std::size_t key = 0;  ///< The last at or before it; or else the first.
    float fraction = 0;   ///< From 0 at that key to below 1 at the next; 0 outside the keys.
};

/// The times of some tracks' keys, with an index that finds a time among them: in constant time
/// where the keys are spread about evenly, and by bisection where they crowd.
class Timeline {
public:
    /// Takes at least one time, and none that decreases.
    explicit Timeline(std::span<const float> times)
        : keys_(times.size()),
          start_(times.front()),
          end_(times.back()),
          times_(times.begin(), times.end()) {
        // With two buckets to a key, evenly spaced keys never share one.
        const double length = double{end_} - start_;
        buckets_per_second_ = length > 0 ? 2 * static_cast<double>(keys_) / length : 0;
        keys_before_.resize(bucket_of(end_) + 2);
        for (const float time : times) {
            ++keys_before_[bucket_of(time) + 1];
        }
        for (std::size_t bucket = 1; bucket < keys_before_.size(); ++bucket) {
            keys_before_[bucket] += keys_before_[bucket - 1];
        }
    }

    std::span<const float> times() const { return times_; }

    std::size_t bytes_held() const {
        return times_.capacity() * sizeof(float) + keys_before_.capacity() * sizeof(std::uint32_t);
    }

    /// A time is compared as the keys are stored, so that 0.1 has reached a key at 0.1F.
    KeySpan find(double time) const {
        const auto rounded = static_cast<float>(time);
        if (rounded < start_ || rounded >= end_) [[unlikely]] {
            return {rounded < start_ ? 0 : keys_ - 1};
        }
        const std::size_t after = reached_within(rounded);
        const double before = times_[after - 1];
        const auto fraction =
            static_cast<float>(std::max(0.0, time - before) / (times_[after] - before));
        return fraction < 1 ? KeySpan{after - 1, fraction} : KeySpan{after};
    }

    /// From a key that is not the last to the next.
    double seconds_after(std::size_t key) const { return double{times_[key + 1]} - times_[key]; }

private:
    std::size_t reached_within(float time) const {
        const std::size_t bucket = bucket_of(time);
        std::size_t after = keys_before_[bucket];
        after += static_cast<std::size_t>(times_[after] <= time);
        if (times_[after] <= time) [[unlikely]] {
            const float* times = times_.data();
            after = std::upper_bound(times + after, times + keys_before_[bucket + 1], time) - times;
        }
        return after;
    }

    /// Never decreases with time, however it rounds: keys in earlier buckets are earlier.
    std::size_t bucket_of(float time) const {
        const double bucket = (double{time} - start_) * buckets_per_second_;
        return static_cast<std::size_t>(static_cast<std::int64_t>(bucket));
    }

    std::size_t keys_;
    float start_;
    float end_;
    std::vector<float> times_;
    double buckets_per_second_ = 0;
    std::vector<std::uint32_t> keys_before_;
};

}  // namespace orrery::detail
