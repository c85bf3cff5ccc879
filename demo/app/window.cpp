#include "app/window.hpp"

#include "rendering/gl.hpp"

#include <SDL.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <span>
#include <stdexcept>
#include <string_view>

namespace demo {
namespace {

bool is_software(std::string_view renderer) {
    const auto names = {"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"};
    return std::any_of(names.begin(), names.end(), [&](const char* name) {
        return renderer.find(name) != std::string_view::npos;
    });
}

/// Checked first: when SDL searches for a display on a server, it prints errors or takes over the
/// console.
bool may_have_display() {
#ifdef __linux__
    const auto names = {"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"};
    return std::any_of(names.begin(), names.end(), [](const char* name) {
        const char* value = SDL_getenv(name);
        return value != nullptr && *value != 0;
    });
#else
    return true;
#endif
}

std::runtime_error no_opengl() {
    return std::runtime_error(
        std::string("OpenGL 3.3 is not available: ") + SDL_GetError() +
        "\nInstall a graphics driver, or Mesa's software renderer (on Debian and Ubuntu: libgl1, "
        "libegl1 and libgl1-mesa-dri).");
}

}  // namespace

void Picture::save_png(const std::filesystem::path& path) const {
    std::ofstream file(path, std::ios::binary);
    const auto write = [](void* stream, void* bytes, int count) {
        static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(bytes), count);
    };
    if (!file || stbi_write_png_to_func(write, &file, size.x, size.y, 4, pixels.data(), 0) == 0 ||
        !file.flush()) {
        throw std::runtime_error("cannot write '" + path.string() + "': " + std::strerror(errno));
    }
}

Window::Video::Video(Unit unit) {
    SDL_SetHint("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2");
    SDL_SetHint("SDL_WINDOWS_DPI_SCALING", unit == Unit::points ? "1" : "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    // With no display SDL fails, or settles for a driver that shows nothing.
    const bool started = may_have_display() && SDL_VideoInit(nullptr) == 0;
    const std::string_view driver = started ? SDL_GetCurrentVideoDriver() : "dummy";
    off_screen = driver == "offscreen" || driver == "dummy" || driver == "evdev";
    if (off_screen && SDL_VideoInit("offscreen") != 0) {
        throw no_opengl();
    }
}

Window::Video::~Video() {
    SDL_VideoQuit();
    SDL_Quit();
}

Window::Window(const glm::ivec2& size, std::optional<int> samples, Unit unit)
    : unit_(unit),
      video_(unit),
      window_(nullptr, SDL_DestroyWindow),
      context_(nullptr, SDL_GL_DeleteContext) {
    if (!open(size, samples.value_or(1)) && !open(size, 1)) {
        throw no_opengl();
    }
    // Only a context can say which renderer it is, and only a new window can have more samples.
    if (!samples && !is_software(renderer_name()) && !open(size, 4) && !open(size, 1)) {
        throw no_opengl();
    }
    SDL_ShowWindow(handle());
}

bool Window::open(const glm::ivec2& size, int samples) {
    context_.reset();
    window_.reset();
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, in_browser ? 0 : 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK,
                        in_browser ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS,
                        in_browser ? 0 : SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
    for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE}) {
        SDL_GL_SetAttribute(channel, 8);
    }
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_GL_SetAttribute(SDL_GL_STENCIL_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLEBUFFERS, samples > 1 ? 1 : 0);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, samples > 1 ? samples : 0);

    window_.reset(SDL_CreateWindow(
        "Orrery", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.x, size.y,
        SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN |
            (unit_ == Unit::points ? SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI : 0)));
    if (window_) {
        context_.reset(SDL_GL_CreateContext(handle()));
    }
    if (context_) {
        load_gl();
    }
    return context_ != nullptr;
}

std::string Window::renderer_name() const {
    const GLubyte* name = glGetString(GL_RENDERER);
    return name != nullptr ? reinterpret_cast<const char*>(name) : "an unknown renderer";
}

glm::ivec2 Window::size_in_pixels() const {
    glm::ivec2 size;
    SDL_GL_GetDrawableSize(handle(), &size.x, &size.y);
    return glm::max(size, 1);
}

glm::ivec2 Window::size_in_points() const {
    glm::ivec2 size;
    SDL_GetWindowSize(handle(), &size.x, &size.y);
    return glm::max(size, 1);
}

Picture Window::capture() const {
    const glm::ivec2 size = size_in_pixels();
    std::vector<Colour> upwards(static_cast<std::size_t>(size.x) * size.y);
    glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, upwards.data());

    Picture picture{size, {}};
    picture.pixels.reserve(upwards.size());
    for (int y = size.y - 1; y >= 0; --y) {
        for (const Colour& pixel : std::span(upwards).subspan(y * size.x, size.x)) {
            picture.pixels.push_back({pixel.red, pixel.green, pixel.blue});
        }
    }
    return picture;
}

void Window::present() const { SDL_GL_SwapWindow(handle()); }

}  // namespace demo
