#pragma once

#include <glm/vec2.hpp>

#include <optional>

namespace demo {

/// Where the mouse is, from the top left of a picture of that `size`. `View::ray` takes it further.
struct Pointer {
    glm::vec2 place{0};
    glm::vec2 size{1};
};

/// The keys that control a scene and are held down. It never sees the camera's or the clock's keys.
struct Input {
    glm::vec2 move{0};           ///< A and D give x, S and W give y: -1, 0 or 1.
    glm::vec2 aim{0};            ///< The arrow keys, likewise: right and up are 1.
    bool action = false;         ///< Space.
    bool second_action = false;  ///< F.

    /// Empty while the mouse is outside the window, on a panel or moving the camera.
    std::optional<Pointer> pointer{};
    bool grabbing = false;  ///< It is dragging what `Scene::grab` took.

    bool any() const { return action || move != glm::vec2(0) || aim != glm::vec2(0); }
};

}  // namespace demo
