#pragma once

union SDL_Event;
struct SDL_Window;

namespace demo {

/// Dear ImGui in a window, with the demo's font and style. Only one may exist at a time.
class Gui {
public:
    struct Scale {
        float size = 1;     ///< A factor on the size of fonts and widgets.
        float density = 1;  ///< Pixels to a point.

        friend bool operator==(const Scale&, const Scale&) = default;
    };

    Gui(SDL_Window* window, void* context, const Scale& scale);
    ~Gui();
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;

    const Scale& scale() const { return scale_; }

    void handle(const SDL_Event& event);
    bool wants_mouse() const;
    bool wants_keys() const;

    void begin_frame();
    void draw();

private:
    Scale scale_;
};

}  // namespace demo
