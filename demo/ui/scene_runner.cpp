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
    scene_ = make_scene(*choice.entry, choice.settings);
    current_ = std::move(choice);
    textbook_ = {};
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
    kept.count = 0;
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
    scene_->advance(paused ? paused_seconds : real_seconds * speed, input, real_seconds);
    run_textbook();
    return loaded;
}

void SceneRunner::run_textbook() {
    textbook_time_ = 0;
    if (time_textbook && !textbook_.mirror(scene_->hierarchy)) {
        time_textbook = false;
        error = "this scene is too deep for a recursive update";
    }
    if (time_textbook) {
        const Stopwatch watch(textbook_time_);
        textbook_.update();
    }
}

void SceneRunner::record(double whole_milliseconds) {
    history_.push_back({scene_->timings, textbook_time_, whole_milliseconds});
    if (history_.size() > history_length) {
        history_.erase(history_.begin());
    }
}

void SceneRunner::set_threads(std::size_t threads) {
    current_.settings.threads = threads;
    scene_->hierarchy.set_threads(threads);
}

}  // namespace demo
