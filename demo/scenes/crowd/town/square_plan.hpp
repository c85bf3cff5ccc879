// The plan of the town square. Lengths are in metres, and a place (x, y) on the ground is
// (x, 0, y) in the world.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace demo {

inline glm::vec3 on_ground(glm::vec2 place, float height = 0) { return {place.x, height, place.y}; }

/// The direction on the right hand of someone who faces `direction`.
inline glm::vec2 right_of(glm::vec2 direction) { return {-direction.y, direction.x}; }

/// Something round that stands in the square.
struct Obstacle {
    enum class Kind : std::uint8_t { fountain, stall, tree, flower_bed, lamp };

    Kind kind = Kind::tree;
    glm::vec2 centre{0};
    float radius = 0;
    glm::vec2 front{0, 1};  ///< The side on which a stall has its counter.
};

/// An arched passage through the houses, by which people arrive and leave.
struct Gate {
    static constexpr float half_width = 3;
    static constexpr float depth = 7;  ///< To the dark end, behind which nobody can be seen.

    glm::vec2 mouth{0};
    glm::vec2 outward{0, 1};

    /// The place `along` the passage from its mouth, and `across` to the right of its middle.
    glm::vec2 place(float along, float across) const {
        return mouth + along * outward + across * right_of(outward);
    }
};

struct SquarePlan {
    float half_size = 0;              ///< From the middle to the fronts of the houses.
    std::vector<Obstacle> obstacles;  ///< The fountain is the first, and the largest.
    std::vector<Gate> gates;
};

/// A square that is busy, but not jammed, with `people` in it.
SquarePlan plan_square(std::size_t people, std::uint64_t seed);

}  // namespace demo
