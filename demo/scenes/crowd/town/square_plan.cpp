#include "scenes/crowd/town/square_plan.hpp"

#include "framework/random.hpp"

#include <glm/gtc/constants.hpp>

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

constexpr float people_per_square_metre = 0.25F, streamers_per_square_metre = 0.42F;
constexpr float plot_size = 10;
constexpr float wall_per_gate = 64;
constexpr float treeless_radius = 40;  // Keeps the view of the fountain open.

void add_gates(SquarePlan& square) {
    // An odd number on each side, so that one always faces the fountain.
    const int flanking = static_cast<int>(square.half_size / wall_per_gate);
    const float spacing = 2 * square.half_size / static_cast<float>(2 * flanking + 1);
    for (const glm::vec2 outward : {glm::vec2(0, -1), {1, 0}, {0, 1}, {-1, 0}}) {
        for (int gate = -flanking; gate <= flanking; ++gate) {
            const glm::vec2 shift = right_of(outward) * spacing * static_cast<float>(gate);
            square.gates.push_back({outward * square.half_size + shift, outward});
        }
    }
}

void add_fountain_and_lamps(SquarePlan& square) {
    const float radius = std::min(0.18F * square.half_size, 5.5F);
    square.obstacles.push_back({Obstacle::Kind::fountain, {0, 0}, radius});
    for (int lamp = 0; lamp < 8; ++lamp) {
        const float angle = (static_cast<float>(lamp) + 0.5F) * glm::quarter_pi<float>();
        const glm::vec2 place = (radius + 5) * glm::vec2(std::cos(angle), std::sin(angle));
        square.obstacles.push_back({Obstacle::Kind::lamp, place, 0.25F});
    }
}

/// Trees line the edge, and the market fills the middle.
Obstacle furnish_plot(glm::vec2 centre, bool at_edge, Random& random) {
    centre += glm::vec2{random.between(-1.2F, 1.2F), random.between(-1.2F, 1.2F)};
    const bool wooded = glm::length(centre) > treeless_radius;
    if (random.chance(at_edge ? 0.85F : 0.25F) && (at_edge || wooded)) {
        return {Obstacle::Kind::tree, centre, 1.1F};
    }
    if (random.chance(0.75F)) {
        return {Obstacle::Kind::stall, centre, 1.9F, -glm::normalize(centre)};
    }
    return {Obstacle::Kind::flower_bed, centre, 1.5F};
}

void add_market(SquarePlan& square, std::uint64_t seed) {
    Random random(seed);
    const int plots = static_cast<int>(std::lround((square.half_size - 4) / plot_size));
    const float step = (square.half_size - 4.5F) / static_cast<float>(plots);
    const float clearing = square.fountain().radius + 12;
    for (int row = -plots; row <= plots; ++row) {
        for (int column = -plots; column <= plots; ++column) {
            const glm::vec2 centre = step * glm::vec2(column, row);
            const bool blocks_gate = std::any_of(
                square.gates.begin(), square.gates.end(),
                [&](const Gate& gate) { return glm::distance(gate.mouth, centre) < 12; });
            const bool on_avenue = row == 0 || column == 0;
            if (!on_avenue && !blocks_gate && glm::length(centre) > clearing) {
                const bool at_edge = std::max(std::abs(row), std::abs(column)) == plots;
                square.obstacles.push_back(furnish_plot(centre, at_edge, random));
            }
        }
    }
}

Ring plan_ring(SetPiece piece, float fountain, float people) {
    const bool seated = piece == SetPiece::wave;
    const float inner = fountain + (seated ? 8.0F : 1.0F);
    const float area = seated ? 1.03F * people * seat_width : people / streamers_per_square_metre;
    const float rows = std::ceil(std::sqrt(inner * inner + area / glm::pi<float>()) - inner) +
                       (seated ? 0.0F : 2.0F);
    return {inner, inner + rows, seated ? std::min(0.45F, 14 / rows) : 0};
}

}  // namespace

bool SquarePlan::is_clear(glm::vec2 place, float margin) const {
    bool clear = std::max(std::abs(place.x), std::abs(place.y)) + margin < half_size;
    visit_obstacles(place, margin, [&](const Obstacle& obstacle) {
        clear = clear && glm::distance(place, obstacle.centre) > obstacle.radius + margin;
    });
    return clear;
}

SquarePlan plan_square(SetPiece piece, std::size_t people, std::uint64_t seed) {
    SquarePlan square;
    square.piece = piece;
    const float area = static_cast<float>(people) / people_per_square_metre;
    square.half_size = std::max(20.0F, std::sqrt(area) / 2);
    add_fountain_and_lamps(square);
    const bool has_ring = piece == SetPiece::streams || piece == SetPiece::wave;
    if (has_ring) {
        square.ring = plan_ring(piece, square.fountain().radius, static_cast<float>(people));
        square.half_size =
            std::max(20.0F, square.ring.outer + (piece == SetPiece::wave ? 9.0F : 3.0F));
    }
    add_gates(square);
    if (!has_ring) {
        add_market(square, seed);
    }
    square.grid = Grid(square.half_size, 4);
    square.grid.assign({square.obstacles, &Obstacle::centre});
    return square;
}

}  // namespace demo
