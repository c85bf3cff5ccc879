#pragma once

#include "framework/colour.hpp"

#include <glm/vec3.hpp>

#include <cstdint>

namespace demo {

/// A coloured box that is no node of its own.
struct Block {
    glm::vec3 centre{0};
    glm::vec3 size{1};
    Colour colour{};
    std::uint8_t part = 0;  ///< Which of its owner's nodes it is fixed in, such as a joint.
};

}  // namespace demo
