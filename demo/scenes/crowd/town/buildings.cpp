#include "scenes/crowd/town/buildings.hpp"

#include <glm/geometric.hpp>

#include <array>
#include <cmath>

namespace demo {
namespace {

constexpr std::array plaster_tones{rgb(0xF6E3BC), rgb(0xF2C879), rgb(0xEBA283), rgb(0xF7EEDD),
                                   rgb(0xB9D3C2), rgb(0xE58B6B), rgb(0xAEC6DA), rgb(0xF0C4B4)};
constexpr std::array roof_tones{rgb(0xC65F3E), rgb(0xB5523A), rgb(0xD3754A), rgb(0x9E4A3A),
                                rgb(0x66707F)};
constexpr std::array shutter_tones{rgb(0x3F7D68), rgb(0x3E6A96), rgb(0x8A4A38), rgb(0x6B8E5A)};
constexpr Colour sandstone = rgb(0xE6CFA6);
constexpr Colour whitewash = rgb(0xFBF5E8);
constexpr Colour glass = rgb(0x3B4E66);
constexpr Colour gloom = rgb(0x1E1A20);

constexpr float storey = 2.9F;
constexpr float gatehouse_width = 10;

/// A roof whose gable faces the square.
void add_gabled_roof(TownMesh& mesh, float width, float eaves, Colour wall, Colour tiles) {
    const float half = width / 2;
    const float ridge = eaves + 0.85F * half;
    const float back = -house_depth;
    mesh.triangle({-half, eaves, 0}, {half, eaves, 0}, {0, ridge, 0}, wall);
    mesh.triangle({half, eaves, back}, {-half, eaves, back}, {0, ridge, back}, wall);
    mesh.disc({0, eaves + 0.3F * half, 0.06F}, 0.42F, glass);
    for (const float side : {-1.0F, 1.0F}) {
        const glm::vec3 low(side * (half + 0.25F), eaves - 0.15F, 0.5F);
        const glm::vec3 high(0, ridge + 0.06F, 0.5F);
        const glm::vec3 length(0, 0, back - 1);
        const glm::vec3 thickness(0, 0.3F, 0);
        mesh.sheet(low, low + length, high + length, high, tiles);
        mesh.sheet(low, high, high - thickness, low - thickness, whitewash);
    }
}

/// A roof that slopes towards the square.
void add_pitched_roof(TownMesh& mesh, float width, float eaves, Colour wall, Colour tiles) {
    const float half = width / 2;
    const glm::vec3 ridge(0, eaves + 3.2F, -house_depth / 2);
    for (const float side : {-1.0F, 1.0F}) {
        const glm::vec3 across(side * half, 0, 0);
        const glm::vec3 edge(0, eaves, ridge.z + side * (house_depth / 2 + 0.5F));
        mesh.sheet(edge - across, edge + across, ridge + across, ridge - across, tiles);
        const glm::vec3 span(0, 0, side * (house_depth / 2 + 0.5F));
        const glm::vec3 middle = across + glm::vec3(0, eaves, ridge.z);
        mesh.triangle(middle + span, middle - span, ridge + across, wall);
    }
    mesh.box({0, eaves - 0.3F, 0.15F}, {width, 0.3F, 0.3F}, whitewash);
}

void add_windows(TownMesh& mesh, float width, int storeys, Random& random) {
    const int bays = static_cast<int>(width / 2.1F);
    const Colour paint = random.pick(shutter_tones);
    const bool shutters = random.chance(0.6F);
    const auto door = static_cast<int>(random.below(static_cast<std::size_t>(bays)));
    for (int bay = 0; bay < bays; ++bay) {
        const float x =
            width * ((static_cast<float>(bay) + 0.5F) / static_cast<float>(bays) - 0.5F);
        if (bay == door) {
            mesh.panel({x, 0, 0.06F}, {1.2F, 2.3F}, paint);
        } else {
            mesh.panel({x, 0.8F, 0.06F}, {1.5F, 1.5F}, glass);
        }
        for (int floor = 1; floor < storeys; ++floor) {
            const float y = storey * static_cast<float>(floor) + 0.9F;
            if (shutters) {
                mesh.panel({x, y, 0.04F}, {1.6F, 1.45F}, paint);
            } else {
                mesh.panel({x, y - 0.15F, 0.04F}, {1.15F, 1.75F}, whitewash);
            }
            mesh.panel({x, y, 0.08F}, {0.82F, 1.45F}, glass);
        }
    }
    if (random.chance(0.55F)) {
        const float half = width / 2 - 0.4F;
        mesh.sheet({-half, 2.6F, 1.3F}, {half, 2.6F, 1.3F}, {half, 3.3F, 0}, {-half, 3.3F, 0},
                   dimmed(paint, 1.25F));
    }
}

void add_house(TownMesh& mesh, float width, Random& random) {
    const int storeys = 2 + static_cast<int>(random.between(0.6F, 2.3F));
    const float eaves = storey * static_cast<float>(storeys) + random.between(0.3F, 0.9F);
    const Colour wall = random.pick(plaster_tones);
    const Colour tiles = random.pick(roof_tones);
    mesh.box({0, 0, -house_depth / 2}, {width, eaves, house_depth}, wall);
    add_windows(mesh, width, storeys, random);
    if (random.chance(0.5F)) {
        add_gabled_roof(mesh, width, eaves, wall, tiles);
    } else {
        add_pitched_roof(mesh, width, eaves, wall, tiles);
    }
    mesh.box({0.27F * width, eaves, -3.5F}, {0.7F, 3.6F, 0.9F}, dimmed(wall, 0.9F));
}

/// Houses side by side, from one place to another that lies to its right as seen from the square.
void add_terrace(TownMesh& mesh, glm::vec2 from, glm::vec2 to, glm::vec2 front, Random& random) {
    const glm::vec2 along = glm::normalize(to - from);
    float left = glm::distance(from, to);
    while (left > 0) {
        const float width = left < 10.5F ? left : random.between(5, std::fmin(8.5F, left - 4.5F));
        left -= width;
        mesh.start_piece(to - along * (left + width / 2), front);
        add_house(mesh, width, random);
    }
}

/// The front of a gatehouse round its arch, and the vault that darkens behind it.
void add_archway(TownMesh& mesh, float height) {
    constexpr int stones = 9;
    constexpr float spring = 3;
    const auto arc = [](int joint, float radius, float z) {
        const float angle = full_turn / 2 * static_cast<float>(joint) / stones;
        return glm::vec3(-radius * std::cos(angle), spring + radius * std::sin(angle), z);
    };
    const float radius = Gate::half_width;
    const glm::vec3 inwards(0, 0, -Gate::depth);
    for (int stone = 0; stone < stones; ++stone) {
        const glm::vec3 a = arc(stone, radius, 0);
        const glm::vec3 b = arc(stone + 1, radius, 0);
        mesh.quad(a, b, {b.x, height, 0}, {a.x, height, 0}, sandstone);
        mesh.quad(b, a, a + inwards, b + inwards, dimmed(sandstone, 0.8F), gloom);
        mesh.quad(arc(stone, radius, 0.06F), arc(stone + 1, radius, 0.06F),
                  arc(stone + 1, radius + 0.8F, 0.06F), arc(stone, radius + 0.8F, 0.06F),
                  stone % 2 == 0 ? whitewash : rgb(0xC9805A));
    }
    const float pier = gatehouse_width / 2 - radius;
    for (const float side : {-1.0F, 1.0F}) {
        mesh.box({side * (radius + pier / 2), 0, -Gate::depth / 2}, {pier, height, Gate::depth},
                 sandstone);
        const glm::vec3 a(side * (radius - 0.03F), side < 0 ? spring : 0, 0);
        const glm::vec3 b(a.x, spring - a.y, 0);
        mesh.quad(a, b, b + inwards, a + inwards, dimmed(sandstone, 0.8F), gloom);
    }
    const float behind = house_depth - Gate::depth;
    mesh.box({0, 0, -Gate::depth - behind / 2}, {gatehouse_width, height, behind}, sandstone);
    mesh.panel({0, 0, 0.05F - Gate::depth}, {2 * radius, spring + radius}, gloom);
}

void add_gatehouse(TownMesh& mesh, float tower_height) {
    constexpr float height = 8.5F;
    add_archway(mesh, height);
    const glm::vec3 deck(0, height, -house_depth / 2);
    mesh.box(deck, {gatehouse_width + 0.6F, 0.6F, house_depth + 0.6F}, whitewash);
    for (int merlon = -2; merlon <= 2; ++merlon) {
        mesh.box({2.3F * static_cast<float>(merlon), height + 0.6F, -0.1F}, {1.3F, 0.9F, 0.7F},
                 sandstone);
    }
    const glm::vec3 foot(0, height, -4);
    const glm::vec3 top = foot + glm::vec3(0, tower_height, 0);
    mesh.box(foot, {5.6F, tower_height, 5.6F}, sandstone);
    mesh.box(top, {6.4F, 0.45F, 6.4F}, whitewash);
    mesh.lathe(top, 4, {{3.3F, 0.45F}, {1.4F, 2}, {0, 5.4F}}, rgb(0x4E9C8C));

    const glm::vec3 dial = top + glm::vec3(0, -2.3F, 2.86F);
    const glm::vec3 proud(0, 0, 0.05F);
    mesh.disc(dial, 1.85F, rgb(0x35506E));
    mesh.disc(dial + proud, 1.55F, whitewash);
    mesh.panel(dial + 2.0F * proud, {0.18F, 1.3F}, gloom);
    mesh.panel(dial + 2.0F * proud + glm::vec3(0.38F, -0.11F, 0), {0.95F, 0.22F}, gloom);
}

void add_countryside(TownMesh& mesh, float half_size, Random& random) {
    const float edge = half_size + house_depth;
    for (const glm::vec2 outward : {glm::vec2(0, -1), {1, 0}, {0, 1}, {-1, 0}}) {
        for (int tree = 0; tree < static_cast<int>(edge / 3); ++tree) {
            const float along = random.between(-edge - 15, edge + 15);
            mesh.start_piece(outward * (edge + random.between(6, 30)) + right_of(outward) * along);
            const float size = random.between(3, 5.2F);
            mesh.lathe({0, 0, 0}, 4, {{0.5F, 0}, {0.3F, size}}, rgb(0x6E4E36));
            mesh.lump({0, 1.6F * size, 0}, {size, 1.2F * size, size},
                      dimmed(rgb(0x5C9448), random.between(0.8F, 1.15F)), random);
        }
    }
    constexpr int hills = 26;
    for (int hill = 0; hill < hills; ++hill) {
        const float angle = full_turn * static_cast<float>(hill) / hills;
        const float distance = 1.5F * edge + random.between(190, 330);
        const float radius = distance * random.between(0.2F, 0.32F);
        const float height = distance * random.between(0.04F, 0.095F);
        mesh.start_piece(distance * glm::vec2(std::cos(angle), std::sin(angle)));
        mesh.lathe({0, 0, 0}, 9,
                   {{radius, 0},
                    {0.55F * radius, 0.6F * height},
                    {0.22F * radius, 0.92F * height},
                    {0, height}},
                   rgb(0x5E9470));
    }
}

}  // namespace

void add_buildings(TownMesh& mesh, const SquarePlan& square, Random& random) {
    const std::size_t gates_a_side = square.gates.size() / 4;
    glm::vec2 from{0};
    for (std::size_t index = 0; index < square.gates.size(); ++index) {
        const Gate& gate = square.gates[index];
        const glm::vec2 along = right_of(gate.outward);
        if (index % gates_a_side == 0) {
            from = (gate.outward - along) * square.half_size;
        }
        add_terrace(mesh, from, gate.place(0, -gatehouse_width / 2), -gate.outward, random);
        from = gate.place(0, gatehouse_width / 2);
        mesh.start_piece(gate.mouth, -gate.outward);
        add_gatehouse(mesh, index == gates_a_side / 2 ? 7.5F : 6);
        if ((index + 1) % gates_a_side == 0) {
            // Each side runs on into the corner, behind the first house of the next.
            const glm::vec2 corner =
                (gate.outward + along) * square.half_size + along * house_depth;
            add_terrace(mesh, from, corner, -gate.outward, random);
        }
    }
    add_countryside(mesh, square.half_size, random);
}

}  // namespace demo
