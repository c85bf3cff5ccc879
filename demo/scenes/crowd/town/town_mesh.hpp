#pragma once

#include "framework/colour.hpp"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cstddef>
#include <initializer_list>
#include <vector>

namespace demo {

class Random;

/// Flat-shaded triangles that never move, in pieces that can be culled, and the shapes to make
/// them from. Corners go anticlockwise as seen from outside.
class TownMesh {
public:
    struct Vertex {
        glm::vec3 position;
        glm::vec3 normal;
        Colour colour;
    };

    /// A run of vertices, and a box round them.
    struct Piece {
        std::size_t first = 0;
        std::size_t count = 0;
        glm::vec3 low{0};
        glm::vec3 high{0};
    };

    /// Shapes after this are placed from `origin` on the ground, with their +z towards `front`.
    void start_piece(glm::vec2 origin, glm::vec2 front = {0, 1});

    void triangle(glm::vec3 a, glm::vec3 b, glm::vec3 c, Colour colour);
    void quad(glm::vec3 a, glm::vec3 b, glm::vec3 c, glm::vec3 d, Colour colour);

    /// Shades from one colour along the edge `a`, `b` to another along the opposite edge.
    void quad(glm::vec3 a, glm::vec3 b, glm::vec3 c, glm::vec3 d, Colour from, Colour to);

    /// Seen from both sides. For a triangle, give its last corner twice.
    void sheet(glm::vec3 a, glm::vec3 b, glm::vec3 c, glm::vec3 d, Colour colour);

    /// An upright rectangle and an upright disc, facing +z.
    void panel(glm::vec3 foot, glm::vec2 size, Colour colour);
    void disc(glm::vec3 centre, float radius, Colour colour);

    /// `foot` is the middle of its underside.
    void box(glm::vec3 foot, glm::vec3 size, Colour colour);

    /// Turns an outline of (radius, height), given from the bottom up, round the upright through
    /// `foot`. The radius is to the middle of a side.
    void lathe(glm::vec3 foot, int sides, std::initializer_list<glm::vec2> outline, Colour colour);

    /// A lumpy ball of twenty faces.
    void lump(glm::vec3 centre, glm::vec3 radii, Colour colour, Random& random);

    const std::vector<Vertex>& vertices() const { return vertices_; }
    const std::vector<Piece>& pieces() const { return pieces_; }

private:
    void add_face(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c,
                  std::initializer_list<Colour> colours);

    std::vector<Vertex> vertices_;
    std::vector<Piece> pieces_;
    glm::vec2 origin_{0};
    glm::vec2 front_{0, 1};
};

inline Colour dimmed(Colour colour, float factor) {
    return to_colour(to_channels(colour) * factor);
}

}  // namespace demo
