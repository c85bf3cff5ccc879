#pragma once

#include "framework/colour.hpp"

#include <glm/vec3.hpp>

#include <cstdint>

namespace demo {

/// A coloured box that is fixed to a node, and is not a node itself.
struct Block {
    glm::vec3 centre{0};
    glm::vec3 size{1};
    Colour colour{};
    std::uint8_t part = 0;  ///< Which of its owner's nodes carries it, such as a joint.
};

}  // namespace demo
