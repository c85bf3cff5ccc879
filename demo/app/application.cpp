#include "app/application.hpp"

#include "ui/layout.hpp"
#include "ui/panels.hpp"

#include <SDL.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace demo {
namespace {

/// A key counts if it is held, or was tapped between two slow frames.
Input read_keys(const std::vector<SDL_Scancode>& tapped) {
    const Uint8* held = SDL_GetKeyboardState(nullptr);
    const auto down = [&](SDL_Scancode key) {
        return held[key] != 0 || std::find(tapped.begin(), tapped.end(), key) != tapped.end();
    };
    const auto axis = [&](SDL_Scancode less, SDL_Scancode more) {
        return (down(more) ? 1.0F : 0.0F) - (down(less) ? 1.0F : 0.0F);
    };
    return {.move = {axis(SDL_SCANCODE_A, SDL_SCANCODE_D), axis(SDL_SCANCODE_S, SDL_SCANCODE_W)},
            .aim = {axis(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT),
                    axis(SDL_SCANCODE_DOWN, SDL_SCANCODE_UP)},
            .action = down(SDL_SCANCODE_SPACE),
            .second_action = down(SDL_SCANCODE_F)};
}

}  // namespace

Application::Application(const CommandLine& line)
    : window_(line.size, line.samples,
              line.screenshot.empty() ? Window::Unit::points : Window::Unit::pixels),
      runner_(*line.scene, line.settings),
      inspector_(runner_.scene()),
      show_ui_(line.show_ui) {
    for (long steps = std::lround(line.start_time * steps_a_second); steps > 0; --steps) {
        runner_.advance(fixed_step, {});
    }
    inspector_ = Inspector(runner_.scene());
}

void Application::run_frame() {
    // So that a hitch does not make the scene leap.
    constexpr double longest_step = 0.1;
    const auto now = std::chrono::steady_clock::now();
    double seconds = fixed_step;
    if (const auto last = std::exchange(frame_start_, now)) {
        seconds = std::chrono::duration<double>(now - *last).count();
        runner_.record(1000 * seconds);
    }
    draw_frame(std::min(seconds, longest_step));
    window_.present();
}

void Application::draw_frame(double seconds) {
    fit_gui();
    handle_events();
    if (runner_.advance(seconds, input_)) {
        inspector_ = Inspector(runner_.scene());
    }
    draw_scene();
    if (show_ui_ && !runner_.sweeping()) {
        runner_.comparison().step(canvas_.view, seconds);
    }
}

void Application::draw_scene() {
    Scene& scene = runner_.scene();
    const Stopwatch watch(scene.timings.drawing);
    const double earlier_output = scene.timings.output;
    canvas_.begin(scene.camera.view(scene.hierarchy.origin(), window_.size_in_pixels()));
    scene.draw(canvas_);
    if (show_ui_) {
        inspector_.editor().draw(scene, canvas_);
    }
    renderer_.draw(canvas_);
    show_panels();
    // OpenGL draws asynchronously. Waiting for it counts its time in this frame.
    glFinish();
    scene.timings.output += canvas_.output_milliseconds;
    scene.timings.drawing -= scene.timings.output - earlier_output;
}

void Application::fit_gui() {
    const glm::vec2 points = window_.size_in_points();
    const float room = std::min(points.x / 1500, points.y / 860);
    const Gui::Scale scale{
        .size = std::clamp(std::floor(4 * room) / 4, 1.0F, 4.0F),
        .density = std::round(4 * static_cast<float>(window_.size_in_pixels().y) / points.y) / 4};
    if (!gui_ || gui_->scale() != scale) {
        gui_.reset();
        gui_ = std::make_unique<Gui>(window_.handle(), window_.context(), scale);
    }
}

void Application::show_panels() {
    if (show_ui_) {
        show_labels(canvas_);
        lay_out_panels(runner_, inspector_);
    }
    gui_->draw();
}

void Application::handle_events() {
    std::vector<SDL_Event> events;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        gui_->handle(event);
        events.push_back(event);
    }
    // Only now does the GUI know whether the mouse has arrived on a panel.
    gui_->begin_frame();

    std::vector<SDL_Scancode> tapped;
    for (const SDL_Event& event : events) {
        if (event.type == SDL_QUIT) {
            closed_ = true;
        } else if (event.type == SDL_DROPFILE) {
            const std::filesystem::path file = to_path(event.drop.file);
            SDL_free(event.drop.file);
            handle_drop(file);
        } else if (event.type == SDL_KEYDOWN && !gui_->wants_keys()) {
            tapped.push_back(event.key.keysym.scancode);
            if (event.key.repeat == 0 || event.key.keysym.sym == SDLK_n) {
                handle_key(event.key.keysym);
            }
        } else {
            handle_mouse(event);
        }
    }
    input_ = gui_->wants_keys() ? Input{} : read_keys(tapped);
    input_.grabbing = grabbing_;
    if (grabbing_ || (SDL_GetMouseFocus() != nullptr && !gui_->wants_mouse() && !dragged_)) {
        glm::ivec2 place(0);
        SDL_GetMouseState(&place.x, &place.y);
        input_.pointer = Pointer{place, window_.size_in_points()};
    }
}

void Application::handle_drop(const std::filesystem::path& file) {
    Settings settings = runner_.settings();
    if (runner_.scene().takes_clips_of(file)) {
        settings.clip_files.push_back(file);
        runner_.request(runner_.entry(), settings);
        return;
    }
    settings.count = 0;
    settings.file = file;
    settings.clip_files.clear();
    settings.block_figures = !runner_.entry().may_take_file;
    runner_.request(settings.block_figures ? file_scene() : runner_.entry(), settings);
}

void Application::handle_key(const SDL_Keysym& key) {
    // The digits go by their place on the keyboard, since some layouts need shift for them.
    const auto scene_number = static_cast<std::size_t>(key.scancode - SDL_SCANCODE_1);
    if (scene_number < scene_list().size()) {
        runner_.request(scene_list()[scene_number]);
        return;
    }
    switch (key.sym) {
        case SDLK_q: closed_ = !in_browser; break;
        case SDLK_h: show_ui_ = !show_ui_; break;
        case SDLK_p: runner_.paused = !runner_.paused; break;
        case SDLK_n: runner_.step(); break;
        case SDLK_r: runner_.request(runner_.entry(), runner_.settings()); break;
        case SDLK_MINUS:
        case SDLK_KP_MINUS:
            runner_.speed = std::max(runner_.speed / 2, SceneRunner::slowest);
            break;
        case SDLK_EQUALS:
        case SDLK_PLUS:
        case SDLK_KP_PLUS: runner_.speed = std::min(runner_.speed * 2, SceneRunner::fastest); break;
        case SDLK_ESCAPE:
            inspector_.select({});
            runner_.scene().camera.give_to_user();
            runner_.scene().camera.follow({});
            break;
        default: break;
    }
}

void Application::handle_mouse(const SDL_Event& event) {
    constexpr float longest_click = 5;
    Scene& scene = runner_.scene();
    const glm::vec2 points = window_.size_in_points();

    if (event.type == SDL_MOUSEWHEEL && !gui_->wants_mouse()) {
        scene.camera.zoom(static_cast<float>(event.wheel.y));
    } else if (event.type == SDL_MOUSEBUTTONDOWN && !gui_->wants_mouse()) {
        grabbing_ = event.button.button == SDL_BUTTON_LEFT &&
                    scene.grab({{event.button.x, event.button.y}, points});
        dragged_ = grabbing_ ? std::nullopt : std::optional(0.0F);
    } else if (event.type == SDL_MOUSEMOTION && dragged_) {
        const glm::vec2 moved(event.motion.xrel, event.motion.yrel);
        *dragged_ += glm::length(moved);
        if ((event.motion.state & SDL_BUTTON_LMASK) != 0 && (SDL_GetModState() & KMOD_SHIFT) == 0) {
            scene.camera.orbit(moved / points.y);
        } else {
            scene.camera.pan(moved / points.y);
        }
    } else if (event.type == SDL_MOUSEBUTTONUP) {
        const glm::vec2 point(event.button.x, event.button.y);
        const bool left = event.button.button == SDL_BUTTON_LEFT;
        if (dragged_ && *dragged_ < longest_click && !scene.click({point, points}, !left) && left) {
            const orrery::Node node = canvas_.pick(point * canvas_.view.size / points);
            inspector_.select(node);
            if (node) {
                scene.camera.give_to_user();
                scene.follow(node);
            }
        }
        dragged_.reset();
        grabbing_ = false;
    }
}

}  // namespace demo
