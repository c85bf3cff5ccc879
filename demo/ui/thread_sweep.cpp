#include "ui/thread_sweep.hpp"

#include <algorithm>
#include <bit>

namespace demo {

double ThreadSweep::Point::milliseconds() const {
    std::vector<double> sorted = frames;
    std::sort(sorted.begin(), sorted.end());
    return sorted[sorted.size() / 2];
}

ThreadSweep::ThreadSweep(std::size_t most_threads) {
    for (std::size_t threads = 1; threads < most_threads;
         threads += std::max<std::size_t>(std::bit_floor(threads) / 4, 1)) {
        points_.push_back({threads});
    }
    points_.push_back({most_threads});
}

void ThreadSweep::record(double milliseconds, double whole_milliseconds) {
    points_[recorded_++ % points_.size()].frames.push_back(milliseconds);
    seconds_ += whole_milliseconds / 1000;
}

bool ThreadSweep::done() const { return recorded_ % points_.size() == 0 && progress() >= 1; }

float ThreadSweep::progress() const {
    const double passes = static_cast<double>(recorded_) / static_cast<double>(points_.size());
    const double if_slow = std::min(passes / fewest_passes, seconds_ / patience_seconds);
    return static_cast<float>(std::min(std::max(passes / most_passes, if_slow), 1.0));
}

std::span<const ThreadSweep::Point> ThreadSweep::points() const {
    return recorded_ < points_.size() ? std::span<const Point>() : points_;
}

}  // namespace demo
