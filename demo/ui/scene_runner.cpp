#include "ui/scene_runner.hpp"

#include <algorithm>
#include <cstdio>
#include <exception>
#include <utility>

namespace demo {

SceneRunner::SceneRunner(const SceneEntry& entry, const Settings& settings)
    : current_{&entry, settings} {
    load(current_);
}

void SceneRunner::load(Choice choice) {
    if (choice.settings.count == 0) {
        choice.settings.count = choice.entry->count.usual;
    }
    std::unique_ptr<Scene> scene = make_scene(*choice.entry, choice.settings);
    // In this order, since the old comparison refers to the old scene.
    comparison_ = std::make_unique<Comparison>(*scene);
    scene_ = std::move(scene);
    current_ = std::move(choice);
    last_counts_[current_.entry] = current_.settings.count;
    sweep_.reset();
    history_.clear();
    error.clear();
    for (const std::string& warning : scene_->warnings) {
        std::fprintf(stderr, "orrery-demo: warning: %s\n", warning.c_str());
    }
}

void SceneRunner::request(const SceneEntry& entry, const Settings& settings) {
    requested_ = Choice{&entry, settings};
}

void SceneRunner::request(const SceneEntry& entry) {
    Settings kept = settings();
    kept.count = last_counts_[&entry];
    request(entry, kept);
}

void SceneRunner::step() {
    paused = true;
    stepping_ = true;
}

bool SceneRunner::advance(double real_seconds, const Input& input) {
    if (const char* name = std::exchange(scene_->successor, nullptr)) {
        request(find_scene(name));
    }
    if (std::optional<Settings> wanted = std::exchange(scene_->new_settings, {})) {
        wanted->threads = settings().threads;
        request(entry(), *wanted);
    }
    bool loaded = false;
    if (std::optional<Choice> choice = std::exchange(requested_, {})) {
        try {
            load(*std::move(choice));
            loaded = true;
        } catch (const std::exception& failure) {
            error = failure.what();
        }
    }

    const double paused_seconds = std::exchange(stepping_, false) ? fixed_step : 0;
    double seconds = paused ? paused_seconds : real_seconds * speed;
    swept_frame_ = sweep_ && !sweep_->done();
    if (swept_frame_) {
        scene_->hierarchy.set_threads(sweep_->threads());
        seconds = scene_->even_step();
    }
    scene_->advance(seconds, input, real_seconds);
    return loaded;
}

void SceneRunner::record(double whole_milliseconds) {
    if (std::exchange(swept_frame_, false) && sweep_) {
        sweep_->record(scene_->timings.orrery(), whole_milliseconds);
        scene_->hierarchy.set_threads(settings().threads);
    }
    history_.push_back({scene_->timings, whole_milliseconds});
    if (history_.size() > history_length) {
        history_.erase(history_.begin());
    }
}

void SceneRunner::set_threads(std::size_t threads) {
    current_.settings.threads = threads;
    scene_->hierarchy.set_threads(threads);
    if (sweeping()) {
        sweep_.reset();
    }
}

void SceneRunner::sweep_threads() {
    orrery::Hierarchy& hierarchy = scene_->hierarchy;
    hierarchy.set_threads(0);
    sweep_.emplace(hierarchy.threads());
    hierarchy.set_threads(settings().threads);
}

}  // namespace demo
