// Shapes that hold what a node draws, in the node's own space.
#pragma once

#include <glm/vec3.hpp>

namespace orrery {

/// The radius is not negative. Under uneven scale or shear this stands for an ellipsoid.
struct BoundingSphere {
    glm::vec3 center{0.0F};
    float radius = 0;
};

/// Along the node's own axes, so it turns with the node. On no axis is `min` above `max`.
struct BoundingBox {
    glm::vec3 min{0.0F};
    glm::vec3 max{0.0F};
};

}  // namespace orrery
