#pragma once

#include <glm/vec2.hpp>

namespace demo {

/// The keys that control a scene and are held down. It never sees the camera's or the clock's keys.
struct Input {
    glm::vec2 move{0};    ///< A and D give x, S and W give y: -1, 0 or 1.
    glm::vec2 aim{0};     ///< The arrow keys, likewise: right and up are 1.
    bool action = false;  ///< Space.

    bool any() const { return action || move != glm::vec2(0) || aim != glm::vec2(0); }
};

}  // namespace demo
