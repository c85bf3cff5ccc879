#pragma once

#include "scenes/scene_list.hpp"
#include "ui/textbook_tree.hpp"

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
    double textbook = 0;  ///< The recursive update, where it was timed.
    double whole = 0;     ///< From this frame's start to the next one's.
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

    /// Likewise, keeping the seed, the threads and the file, but not the count.
    void request(const SceneEntry& entry);

    /// Pauses, and makes the next `advance` move on by `fixed_step`.
    void step();

    /// Returns whether a new scene has been built, in which case handles from the old one must be
    /// dropped.
    bool advance(double real_seconds, const Input& input);

    /// Ends the frame, and adds it to `history`.
    void record(double whole_milliseconds);

    void set_threads(std::size_t threads);

    Scene& scene() const { return *scene_; }
    const SceneEntry& entry() const { return *current_.entry; }
    const Settings& settings() const { return current_.settings; }
    std::span<const FrameCost> history() const { return history_; }

    bool paused = false;
    float speed = 1;
    bool time_textbook = false;
    std::string error;

private:
    struct Choice {
        const SceneEntry* entry;
        Settings settings;
    };

    void load(Choice choice);
    void run_textbook();

    Choice current_;
    std::optional<Choice> requested_;
    std::unique_ptr<Scene> scene_;
    bool stepping_ = false;
    TextbookTree textbook_;
    double textbook_time_ = 0;
    std::vector<FrameCost> history_;
};

}  // namespace demo
