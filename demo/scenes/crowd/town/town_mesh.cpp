#include "scenes/crowd/town/town_mesh.hpp"

#include "framework/random.hpp"
#include "scenes/crowd/town/square_plan.hpp"

#include <glm/geometric.hpp>

#include <array>
#include <cmath>

namespace demo {

void TownMesh::start_piece(glm::vec2 origin, glm::vec2 front) {
    origin_ = origin;
    front_ = front;
    pieces_.push_back({vertices_.size(), 0, on_ground(origin), on_ground(origin)});
}

void TownMesh::add_face(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c,
                        std::initializer_list<Colour> colours) {
    const glm::vec3 normal = glm::cross(b - a, c - a);
    if (glm::dot(normal, normal) < 1e-12F) {
        return;
    }
    const auto turned = [&](const glm::vec3& local) {
        return on_ground(front_ * local.z - right_of(front_) * local.x, local.y);
    };
    Piece& piece = pieces_.back();
    const Colour* colour = colours.begin();
    for (const glm::vec3& corner : {a, b, c}) {
        const glm::vec3 position = on_ground(origin_) + turned(corner);
        vertices_.push_back({position, turned(glm::normalize(normal)), *colour++});
        piece.low = glm::min(piece.low, position);
        piece.high = glm::max(piece.high, position);
        ++piece.count;
    }
}

void TownMesh::triangle(glm::vec3 a, glm::vec3 b, glm::vec3 c, Colour colour) {
    add_face(a, b, c, {colour, colour, colour});
}

void TownMesh::quad(glm::vec3 a, glm::vec3 b, glm::vec3 c, glm::vec3 d, Colour colour) {
    quad(a, b, c, d, colour, colour);
}

void TownMesh::quad(glm::vec3 a, glm::vec3 b, glm::vec3 c, glm::vec3 d, Colour from, Colour to) {
    add_face(a, b, c, {from, from, to});
    add_face(a, c, d, {from, to, to});
}

void TownMesh::sheet(glm::vec3 a, glm::vec3 b, glm::vec3 c, glm::vec3 d, Colour colour) {
    quad(a, b, c, d, colour);
    quad(a, d, c, b, colour);
}

void TownMesh::panel(glm::vec3 foot, glm::vec2 size, Colour colour) {
    const glm::vec3 across(size.x / 2, 0, 0);
    const glm::vec3 up(0, size.y, 0);
    quad(foot - across, foot + across, foot + across + up, foot - across + up, colour);
}

void TownMesh::disc(glm::vec3 centre, float radius, Colour colour) {
    constexpr int sides = 16;
    const auto rim = [&](int corner) {
        const float angle = full_turn * static_cast<float>(corner) / sides;
        return centre + radius * glm::vec3(std::cos(angle), std::sin(angle), 0);
    };
    for (int corner = 1; corner + 1 < sides; ++corner) {
        triangle(rim(0), rim(corner), rim(corner + 1), colour);
    }
}

void TownMesh::box(glm::vec3 foot, glm::vec3 size, Colour colour) {
    const glm::vec3 x(size.x / 2, 0, 0);
    const glm::vec3 z(0, 0, size.z / 2);
    const glm::vec3 up(0, size.y, 0);
    const std::array low{foot - x + z, foot + x + z, foot + x - z, foot - x - z};
    // Less of the sky reaches the foot of a wall.
    const Colour at_foot = foot.y == 0 ? dimmed(colour, 0.86F) : colour;
    for (std::size_t side = 0; side < 4; ++side) {
        const glm::vec3& next = low[(side + 1) % 4];
        quad(low[side], next, next + up, low[side] + up, at_foot, colour);
    }
    quad(low[0] + up, low[1] + up, low[2] + up, low[3] + up, colour);
    if (foot.y > 1.5F) {
        quad(low[3], low[2], low[1], low[0], colour);
    }
}

void TownMesh::lathe(glm::vec3 foot, int sides, std::initializer_list<glm::vec2> outline,
                     Colour colour) {
    const float step = full_turn / static_cast<float>(sides);
    const auto point = [&](glm::vec2 place, int corner) {
        const float angle = step * (static_cast<float>(corner % sides) + 0.5F);
        const float radius = place.x / std::cos(step / 2);
        return foot + glm::vec3(radius * std::sin(angle), place.y, radius * std::cos(angle));
    };
    for (const glm::vec2* lower = outline.begin(); lower + 1 != outline.end(); ++lower) {
        for (int side = 0; side < sides; ++side) {
            quad(point(lower[0], side), point(lower[0], side + 1), point(lower[1], side + 1),
                 point(lower[1], side), colour);
        }
    }
}

void TownMesh::lump(glm::vec3 centre, glm::vec3 radii, Colour colour, Random& random) {
    // Two poles and a zigzag of ten between them: an icosahedron.
    constexpr std::size_t belt_size = 10;
    const float start = random.angle();
    std::array<glm::vec3, belt_size> belt{};
    for (std::size_t i = 0; i < belt_size; ++i) {
        const float angle = start + full_turn * static_cast<float>(i) / belt_size;
        const glm::vec3 direction(std::sin(angle), i % 2 == 0 ? 0.5F : -0.5F, std::cos(angle));
        belt[i] = centre + direction * radii * random.between(0.8F, 1);
    }
    const glm::vec3 pole(0, 0.92F * radii.y, 0);
    for (std::size_t i = 0; i < belt_size; i += 2) {
        const auto at = [&](std::size_t ahead) { return belt[(i + ahead) % belt_size]; };
        triangle(at(0), at(2), centre + pole, dimmed(colour, random.between(1, 1.1F)));
        triangle(at(0), at(1), at(2), dimmed(colour, random.between(0.94F, 1.04F)));
        triangle(at(1), at(3), at(2), dimmed(colour, random.between(0.9F, 1)));
        triangle(at(3), at(1), centre - pole, dimmed(colour, 0.86F));
    }
}

}  // namespace demo
