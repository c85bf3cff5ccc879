#pragma once

#include "framework/colour.hpp"

#include <glm/vec2.hpp>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct SDL_Window;

namespace demo {

struct Picture {
    glm::ivec2 size{0};
    std::vector<Colour> pixels;  ///< In rows, from the top.

    /// Throws `std::runtime_error` if the file cannot be written.
    void save_png(const std::filesystem::path& path) const;
};

/// A window with a current OpenGL 3.3 core context. Where there is no display, it is off screen.
class Window {
public:
    /// Of the size that is asked for. They differ on a scaled display.
    enum class Unit : std::uint8_t { points, pixels };

    /// Throws `std::runtime_error` if there is no OpenGL. If `samples` is not supported, the window
    /// has no multisampling.
    Window(const glm::ivec2& size, std::optional<int> samples, Unit unit);

    SDL_Window* handle() const { return window_.get(); }
    void* context() const { return context_.get(); }
    bool off_screen() const { return video_.off_screen; }
    std::string renderer_name() const;

    /// A high-DPI screen has several pixels to a point. The mouse moves in points.
    glm::ivec2 size_in_pixels() const;
    glm::ivec2 size_in_points() const;

    /// What has been drawn since the last `present`.
    Picture capture() const;
    void present() const;

private:
    struct Video {
        explicit Video(Unit unit);
        ~Video();
        Video(const Video&) = delete;
        Video& operator=(const Video&) = delete;

        bool off_screen = false;
    };

    bool open(const glm::ivec2& size, int samples);

    Unit unit_;
    Video video_;
    std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
    std::unique_ptr<void, void (*)(void*)> context_;
};

}  // namespace demo
