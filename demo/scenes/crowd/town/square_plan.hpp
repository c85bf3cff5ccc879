// The plan of the town square. Lengths are in metres, and a place (x, y) on the ground is
// (x, 0, y) in the world.
#pragma once

#include "scenes/crowd/town/grid.hpp"

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace demo {

inline glm::vec3 on_ground(glm::vec2 place, float height = 0) { return {place.x, height, place.y}; }

/// The direction on the right hand of someone who faces `direction`.
inline glm::vec2 right_of(glm::vec2 direction) { return {-direction.y, direction.x}; }

inline glm::vec2 direction_or(glm::vec2 offset, glm::vec2 otherwise) {
    const float length = glm::length(offset);
    return length > 1e-4F ? offset / length : otherwise;
}

/// What goes on in the square.
enum class SetPiece : std::uint8_t { market, streams, evacuation, wave };
inline constexpr std::array set_piece_names{"market", "streams", "evacuation", "wave"};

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

/// Round the fountain: the track of the two streams, or the stands of the wave, a metre to a row.
struct Ring {
    float inner = 0, outer = 0;
    float rise = 0;  ///< From one row to the next.
};

/// The metres between the seats of a row.
inline constexpr float seat_width = 0.85F;

struct SquarePlan {
    const Obstacle& fountain() const { return obstacles.front(); }

    /// Calls `visit(obstacle)` for those that come within `reach` of `place`, and for some others.
    template <class Visit>
    void visit_obstacles(glm::vec2 place, float reach, const Visit& visit) const {
        grid.visit_near(place, reach + fountain().radius,
                        [&](std::size_t index) { visit(obstacles[index]); });
    }

    /// Whether `place` is in the square, and `margin` from every wall and obstacle.
    bool is_clear(glm::vec2 place, float margin) const;

    SetPiece piece = SetPiece::market;
    float half_size = 0;              ///< From the middle to the fronts of the houses.
    std::vector<Obstacle> obstacles;  ///< The fountain is the first, and the largest.
    std::vector<Gate> gates;
    Ring ring;
    Grid grid{0, 1};
};

/// A square that is busy, but not jammed, with `people` in it.
SquarePlan plan_square(SetPiece piece, std::size_t people, std::uint64_t seed);

}  // namespace demo
