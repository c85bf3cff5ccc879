#pragma once

#include <chrono>

namespace demo {

/// The milliseconds that each part of one frame took.
struct Timings {
    double simulation = 0;  ///< The scene's own logic.
    double animation = 0;   ///< Sources writing locals.
    double ik = 0;          ///< Planting feet and turning heads, in the crowd.
    double update = 0;      ///< `Hierarchy::update`, `end_tick` and `interpolate`.
    double output = 0;      ///< `cull`, `write_worlds` and `write_palettes`, wherever called.
    double drawing = 0;     ///< The application leaves out whatever `Scene::draw` adds to `output`.

    /// All that the library does, from animation to the GPU's buffer.
    double orrery() const { return animation + ik + update + output; }
};

/// Adds the time from its construction to its destruction to a count of milliseconds.
///
///     const Stopwatch watch(timings.animation);
class Stopwatch {
public:
    explicit Stopwatch(double& milliseconds) : milliseconds_(milliseconds) {}
    ~Stopwatch() {
        milliseconds_ += std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
    }
    Stopwatch(const Stopwatch&) = delete;
    Stopwatch& operator=(const Stopwatch&) = delete;

private:
    using Clock = std::chrono::steady_clock;

    double& milliseconds_;
    Clock::time_point start_ = Clock::now();
};

}  // namespace demo
