#pragma once

#include "scenes/scene_list.hpp"
#include "ui/comparison.hpp"
#include "ui/thread_sweep.hpp"

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace demo {

inline constexpr int steps_a_second = 60;
inline constexpr double fixed_step = 1.0 / steps_a_second;

/// What one frame cost, in milliseconds.
struct FrameCost {
    Timings parts;
    double whole = 0;  ///< From this frame's start to the next one's.
};

/// Runs one scene at a time, by a clock that can be paused, stepped and sped up.
class SceneRunner {
public:
    static constexpr std::size_t history_length = 120;
    static constexpr float slowest = 1.0F / 16;
    static constexpr float fastest = 8;

    /// Throws as `make_scene` does.
    SceneRunner(const SceneEntry& entry, const Settings& settings);

    /// Makes the next `advance` build another scene. If that fails, the current scene stays and
    /// `error` is set.
    void request(const SceneEntry& entry, const Settings& settings);

    /// Likewise, keeping the seed, the threads and the file, with the count that `entry` last had.
    void request(const SceneEntry& entry);

    /// Pauses, and makes the next `advance` move on by `fixed_step`.
    void step();

    /// Returns whether a new scene has been built, in which case handles from the old one must be
    /// dropped.
    bool advance(double real_seconds, const Input& input);

    /// Ends the frame, and adds it to `history`.
    void record(double whole_milliseconds);

    /// Also ends a sweep that is under way.
    void set_threads(std::size_t threads);

    /// Has the next frames run on 1 to all threads, by even steps, paused or not.
    void sweep_threads();
    bool sweeping() const { return sweep_ && !sweep_->done(); }

    /// The current scene's latest, if it has had one.
    const std::optional<ThreadSweep>& sweep() const { return sweep_; }

    Comparison& comparison() const { return *comparison_; }

    Scene& scene() const { return *scene_; }
    const SceneEntry& entry() const { return *current_.entry; }
    const Settings& settings() const { return current_.settings; }
    std::span<const FrameCost> history() const { return history_; }

    bool paused = false;
    float speed = 1;
    std::string error;

private:
    struct Choice {
        const SceneEntry* entry;
        Settings settings;
    };

    void load(Choice choice);

    Choice current_;
    std::optional<Choice> requested_;
    std::map<const SceneEntry*, std::size_t> last_counts_;
    std::unique_ptr<Scene> scene_;
    bool stepping_ = false;
    std::unique_ptr<Comparison> comparison_;
    std::optional<ThreadSweep> sweep_;
    bool swept_frame_ = false;  ///< Whether the current frame is one of the sweep's.
    std::vector<FrameCost> history_;
};

}  // namespace demo
