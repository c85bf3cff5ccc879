#include "scenes/crowd/town/furniture.hpp"

#include <glm/geometric.hpp>

#include <array>
#include <cmath>

namespace demo {
namespace {

constexpr std::array canvas_tones{rgb(0xE0483C), rgb(0x2F8FC4), rgb(0xF2B233),
                                  rgb(0x3FA06B), rgb(0xE8743B), rgb(0xD9578A)};
constexpr std::array produce_tones{rgb(0xE23D2E), rgb(0xFF9A2B), rgb(0xF7D744),
                                   rgb(0x7CBF45), rgb(0x8E4FA8), rgb(0xD9A866)};
constexpr std::array leaf_tones{rgb(0x6FAE48), rgb(0x86B94B), rgb(0x579C4E), rgb(0x9CC252),
                                rgb(0xF4AFC2)};
constexpr Colour marble = rgb(0xF1E7D4);
constexpr Colour timber = rgb(0x9A6A42);
constexpr Colour iron = rgb(0x33414A);
constexpr Colour cream = rgb(0xFFF7E6);
constexpr Colour water = rgb(0x4DB9D6);

constexpr float lamp_height = 4.2F;

// The fountain's heights and radii, as shares of the radius of its pool.
constexpr glm::vec2 lower_bowl{0.44F, 0.42F};
constexpr glm::vec2 upper_bowl{0.22F, 0.72F};
constexpr float spout_height = 0.9F;
constexpr float pool_level = 0.45F;

void add_fountain(TownMesh& mesh, float radius) {
    const float inside = radius - 0.6F;
    mesh.lathe({0, 0, 0}, 16,
               {{radius - 0.2F, 0},
                {radius - 0.2F, 0.5F},
                {radius - 0.1F, 0.5F},
                {radius - 0.1F, 0.7F},
                {inside, 0.7F},
                {inside, pool_level}},
               marble);
    constexpr std::array ripples{0.92F, 1.0F, 1.08F, 1.3F, 1.12F, 1.0F};
    for (std::size_t ring = 0; ring < ripples.size(); ++ring) {
        const float width = inside / ripples.size();
        const float outer = inside - width * static_cast<float>(ring);
        mesh.lathe({0, pool_level, 0}, 16, {{outer, 0}, {outer - width, 0}},
                   dimmed(water, ripples[ring]));
    }
    float below = 0;
    for (const glm::vec2 share : {lower_bowl, upper_bowl}) {
        const glm::vec2 rim = share * radius;
        const float stem = 0.2F * rim.x;
        mesh.lathe({0, 0, 0}, 12,
                   {{2 * stem, below},
                    {stem, below + 0.4F * (rim.y - below)},
                    {stem, rim.y - 0.32F * rim.x},
                    {0.8F * rim.x, rim.y - 0.16F * rim.x},
                    {rim.x, rim.y - 0.12F},
                    rim,
                    {0.9F * rim.x, rim.y}},
                   marble);
        mesh.lathe({0, rim.y, 0}, 12, {{0.9F * rim.x, 0}, {0, 0}}, dimmed(water, 1.15F));
        below = rim.y;
    }
    const float top = spout_height * radius;
    mesh.lathe({0, 0, 0}, 8, {{0.3F, below}, {0.1F, top - 0.6F}, {0.28F, top - 0.3F}, {0, top}},
               rgb(0xF0BE4A));
}

void add_stall(TownMesh& mesh, Random& random) {
    const Colour stripe = random.pick(canvas_tones);
    constexpr float half_width = 1.5F;
    constexpr float half_depth = 1.15F;
    constexpr float eaves = 2.45F;
    mesh.box({0, 0, 0}, {2.7F, 0.8F, 1.9F}, timber);
    mesh.panel({0, 0.3F, 0.97F}, {2.7F, 0.5F}, stripe);
    for (const float x : {-0.88F, 0.0F, 0.88F}) {
        for (const float z : {-0.45F, 0.45F}) {
            const float heap = z < 0 ? 0.45F : 0.26F;
            mesh.lathe({x, 0.8F, z}, 4, {{0.38F, 0}, {0.36F, 0.5F * heap}, {0, heap}},
                       random.pick(produce_tones));
        }
    }
    for (const float x : {-1.36F, 1.36F}) {
        for (const float z : {-0.96F, 0.96F}) {
            mesh.lathe({x, 0, z}, 4, {{0.05F, 0}, {0.05F, eaves + 0.1F}}, dimmed(timber, 0.8F));
        }
    }
    constexpr int stripes = 7;
    const glm::vec3 across(2 * half_width / stripes, 0, 0);
    const glm::vec3 drop(0, -0.24F, 0);
    for (int index = 0; index < stripes; ++index) {
        const Colour colour = index % 2 == 0 ? stripe : cream;
        const glm::vec3 ridge =
            glm::vec3(-half_width, 3.15F, 0) + across * static_cast<float>(index);
        for (const float side : {-1.0F, 1.0F}) {
            const glm::vec3 edge(ridge.x, eaves, side * half_depth);
            mesh.sheet(edge, edge + across, ridge + across, ridge, colour);
            mesh.sheet(edge + drop, edge + drop + across, edge + across, edge, colour);
        }
    }
}

/// A stone kerb, filled to the brim.
void add_planter(TownMesh& mesh, float radius, Colour filling) {
    const float outside = 0.92F * radius;
    mesh.lathe({0, 0, 0}, 8, {{outside, 0}, {outside, 0.4F}, {outside - 0.18F, 0.4F}}, marble);
    mesh.lathe({0, 0.4F, 0}, 8, {{outside - 0.18F, 0}, {0, 0.12F}}, filling);
}

void add_tree(TownMesh& mesh, float radius, Random& random) {
    add_planter(mesh, radius, rgb(0x6FA04A));
    const float height = random.between(4.3F, 5.4F);
    const Colour leaves = random.pick(leaf_tones);
    mesh.lathe({0, 0.4F, 0}, 5, {{0.3F, 0}, {0.19F, 0.7F}, {0.14F, height - 1}}, rgb(0x7A563A));
    mesh.lump({0, height + 0.7F, 0}, {1.9F, 1.7F, 1.9F}, dimmed(leaves, 1.05F), random);
    const float start = random.angle();
    for (int bough = 0; bough < 4; ++bough) {
        const float angle = start + full_turn * static_cast<float>(bough) / 4;
        const glm::vec3 centre(1.3F * std::cos(angle), height - random.between(0, 0.8F),
                               1.3F * std::sin(angle));
        mesh.lump(centre, glm::vec3(random.between(1.15F, 1.55F)), leaves, random);
    }
}

void add_flower_bed(TownMesh& mesh, float radius, Random& random) {
    add_planter(mesh, radius, rgb(0x4F8F45));
    mesh.lump({0, 1, 0}, {0.6F, 0.8F, 0.6F}, rgb(0x579C4E), random);
    const std::array petals{random.pick(canvas_tones), cream};
    constexpr std::size_t clumps = 10;
    for (std::size_t clump = 0; clump < clumps; ++clump) {
        const float angle = full_turn * static_cast<float>(clump) / clumps;
        const glm::vec3 foot(0.88F * std::cos(angle), 0.42F, 0.88F * std::sin(angle));
        mesh.lathe(foot, 5, {{0.15F, 0}, {0.24F, 0.2F}, {0, 0.34F}}, petals[clump % 2]);
    }
}

void add_lamp(TownMesh& mesh) {
    mesh.lathe({0, 0, 0}, 6, {{0.2F, 0}, {0.15F, 0.6F}, {0.06F, 0.9F}, {0.05F, lamp_height}}, iron);
    const glm::vec3 top(0, lamp_height, 0);
    mesh.lathe(top, 4, {{0, 0}, {0.12F, 0}, {0.21F, 0.45F}}, rgb(0xFFE9A8));
    mesh.lathe(top, 4, {{0, 0.45F}, {0.28F, 0.45F}, {0, 0.75F}}, iron);
}

void add_bunting(TownMesh& mesh, glm::vec2 from, glm::vec2 to) {
    const float length = glm::distance(from, to);
    mesh.start_piece(from, (to - from) / length);
    const int flags = static_cast<int>(length / 0.5F);
    const auto cord = [&](float flag) {
        const float share = flag / static_cast<float>(flags);
        return glm::vec3(0, lamp_height - 0.1F - 2.6F * share * (1 - share), share * length);
    };
    for (int flag = 0; flag < flags; ++flag) {
        const auto start = static_cast<float>(flag);
        const glm::vec3 tip = cord(start + 0.5F) - glm::vec3(0.05F, 0.46F, 0);
        mesh.sheet(cord(start), cord(start + 1), tip, tip,
                   canvas_tones[flag % canvas_tones.size()]);
    }
}

void add_stands(TownMesh& mesh, const Ring& ring) {
    constexpr int sides = 96;
    mesh.start_piece({0, 0});
    float height = 0;
    for (int row = 0; static_cast<float>(row) + 0.5F < ring.outer - ring.inner; ++row) {
        const float front = ring.inner + static_cast<float>(row);
        mesh.lathe({0, 0, 0}, sides,
                   {{front + 1, height + ring.rise}, {front, height + ring.rise}, {front, height}},
                   dimmed(marble, row % 2 == 0 ? 0.86F : 0.8F));
        height += ring.rise;
    }
    mesh.lathe({0, 0, 0}, sides,
               {{ring.outer + 0.4F, 0},
                {ring.outer + 0.4F, height + 0.9F},
                {ring.outer, height + 0.9F},
                {ring.outer, height}},
               marble);
}

}  // namespace

void add_furniture(TownMesh& mesh, const SquarePlan& square, Random& random) {
    std::vector<glm::vec2> lamps;
    for (const Obstacle& obstacle : square.obstacles) {
        mesh.start_piece(obstacle.centre, obstacle.front);
        switch (obstacle.kind) {
            case Obstacle::Kind::fountain: add_fountain(mesh, obstacle.radius); break;
            case Obstacle::Kind::stall: add_stall(mesh, random); break;
            case Obstacle::Kind::tree: add_tree(mesh, obstacle.radius, random); break;
            case Obstacle::Kind::flower_bed: add_flower_bed(mesh, obstacle.radius, random); break;
            case Obstacle::Kind::lamp:
                add_lamp(mesh);
                lamps.push_back(obstacle.centre);
                break;
        }
    }
    for (std::size_t lamp = 0; lamp < lamps.size(); ++lamp) {
        add_bunting(mesh, lamps[lamp], lamps[(lamp + 1) % lamps.size()]);
    }
    if (square.piece == SetPiece::wave) {
        add_stands(mesh, square.ring);
    }
}

void fountain_spray(const Obstacle& fountain, double time, std::vector<Block>& drops) {
    /// Arcs of drops, all round the fountain. Places are (radius, height).
    struct Jets {
        int count;
        int drops;
        glm::vec2 from;
        glm::vec2 to;
        float rise;
    };
    const float size = fountain.radius;
    const std::array rings{
        Jets{6, 14, {0, spout_height * size}, {0.33F * size, lower_bowl.y * size}, 0.45F * size},
        Jets{12, 9, lower_bowl * size, {0.55F * size, pool_level}, 0.09F * size},
        Jets{8, 14, {size - 0.7F, 0.7F}, {0.5F * size, pool_level}, 0.24F * size}};

    Random random(1);
    const auto cycle = static_cast<float>(std::fmod(0.8 * time, 1.0));
    for (const Jets& jets : rings) {
        for (int drop = 0; drop < jets.count * jets.drops; ++drop) {
            const int jet = drop / jets.drops;
            const float lag =
                (static_cast<float>(drop) + random.unit()) / static_cast<float>(jets.drops);
            const float flight = std::fmod(cycle + lag, 1.0F);
            const float angle =
                full_turn * static_cast<float>(jet) / static_cast<float>(jets.count) +
                flight * random.between(-0.04F, 0.04F);
            const glm::vec2 place = glm::mix(jets.from, jets.to, flight);
            const float height = place.y + 4 * jets.rise * flight * (1 - flight);
            const glm::vec2 ground = place.x * glm::vec2(std::cos(angle), std::sin(angle));
            const float width = random.between(0.08F, 0.14F);
            drops.push_back({on_ground(fountain.centre + ground, height),
                             {width, 1.5F * width, width},
                             random.chance(0.5F) ? rgb(0xFFFFFF) : rgb(0xB5EBFA)});
        }
    }
}

}  // namespace demo
