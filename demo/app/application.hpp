#pragma once

#include "app/command_line.hpp"
#include "app/window.hpp"
#include "rendering/renderer.hpp"
#include "ui/gui.hpp"
#include "ui/inspector.hpp"
#include "ui/scene_runner.hpp"

#include <chrono>
#include <memory>
#include <optional>

union SDL_Event;
struct SDL_Keysym;

namespace demo {

/// The window, and everything in it. A frame is: events, the scene, the canvas, the panels.
class Application {
public:
    /// Throws `std::runtime_error` if there is no OpenGL, or the scene cannot be built.
    explicit Application(const CommandLine& line);

    /// Draws a frame that is `seconds` after the last. `Window::present` shows it.
    void draw_frame(double seconds);

    /// Draws and shows a frame, by the real clock.
    void run_frame();

    /// Finishes the comparison with the baselines, for the view of the last frame.
    void settle_comparison() { runner_.comparison().settle(canvas_.view); }

    bool closed() const { return closed_; }
    const Window& window() const { return window_; }
    SceneRunner& runner() { return runner_; }

private:
    void fit_gui();
    void handle_events();
    void handle_drop(const std::filesystem::path& file);
    void handle_key(const SDL_Keysym& key);
    void handle_mouse(const SDL_Event& event);
    void draw_scene();
    void show_panels();

    // The window is first, so that its context outlives all that uses it.
    Window window_;
    Renderer renderer_;
    std::unique_ptr<Gui> gui_;
    SceneRunner runner_;
    Inspector inspector_;
    Canvas canvas_;

    bool show_ui_;
    bool closed_ = false;
    std::optional<std::chrono::steady_clock::time_point> frame_start_;
    Input input_;
    bool grabbing_ = false;
    std::optional<float> dragged_;  ///< Points moved since a press outside the panels.
};

}  // namespace demo
