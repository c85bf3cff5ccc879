#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace demo {

/// Collects the time of a running scene on 1 to all threads. The numbers of threads take turns, a
/// frame each, so that whatever else changes meanwhile falls on all alike.
class ThreadSweep {
public:
    static constexpr std::size_t most_passes = 15;

    /// A slow scene stops after fewer passes, once it has taken `patience_seconds`.
    static constexpr std::size_t fewest_passes = 3;
    static constexpr double patience_seconds = 5;

    struct Point {
        std::size_t threads;
        std::vector<double> frames{};  ///< In milliseconds.

        /// The median. There must be a frame.
        double milliseconds() const;
    };

    /// Every number up to 8, then steps of a quarter or so, and `most_threads` itself.
    explicit ThreadSweep(std::size_t most_threads);

    /// For the next frame.
    std::size_t threads() const { return points_[recorded_ % points_.size()].threads; }

    /// Takes that frame's time in the library, and the whole of its time.
    void record(double milliseconds, double whole_milliseconds);

    bool done() const;
    float progress() const;  ///< From 0 to 1.

    /// Empty until each has a frame.
    std::span<const Point> points() const;

private:
    std::vector<Point> points_;
    std::size_t recorded_ = 0;
    double seconds_ = 0;
};

}  // namespace demo
