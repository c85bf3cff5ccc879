#include "scenes/crowd/cart.hpp"
#include "framework/angles.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace demo {
namespace {

constexpr std::uint8_t axle_part = 1, first_spokes_part = 2;
constexpr float wheel_radius = 0.56F, bed_height = 0.72F;
constexpr glm::vec3 axle_place{0, wheel_radius, -0.5F};

std::vector<Block> cart_blocks() {
    constexpr Colour oak = rgb(0xB9824F), paint = rgb(0xD8402F), gilt = rgb(0xFFC83D),
                     tyre = rgb(0x4A3A34);
    std::vector<Block> blocks{{{0, bed_height - 0.05F, -0.45F}, {1.3F, 0.1F, 2}, oak},
                              {{0, 0.95F, -1.42F}, {1.3F, 0.5F, 0.07F}, paint},
                              {{0, 1.1F, 0.95F}, {1.1F, 0.06F, 0.06F}, oak},
                              {{0.6F, 2.1F, 0.5F}, {0.05F, 2.8F, 0.05F}, oak},
                              {{0.6F, 3.2F, 0.95F}, {0.03F, 0.55F, 0.9F}, gilt},
                              {{0.6F, 3.2F, 0.96F}, {0.04F, 0.16F, 0.9F}, paint},
                              {{0, 0, 0}, {1.75F, 0.16F, 0.16F}, gilt, axle_part}};
    for (const float side : {-1.0F, 1.0F}) {
        blocks.push_back({{0.63F * side, 0.92F, -0.45F}, {0.07F, 0.4F, 2}, paint});
        blocks.push_back({{0.63F * side, 1.13F, -0.45F}, {0.1F, 0.06F, 2.06F}, gilt});
        blocks.push_back({{0.55F * side, 1.1F, 0.75F}, {0.06F, 0.06F, 0.5F}, oak});
        for (std::uint8_t part = first_spokes_part; part < first_spokes_part + 4; ++part) {
            blocks.push_back(
                {{0.78F * side, 0, 0}, {0.05F, 2 * wheel_radius - 0.1F, 0.06F}, gilt, part});
            for (const float end : {-1.0F, 1.0F}) {
                blocks.push_back({{0.78F * side, end * (wheel_radius - 0.06F), 0},
                                  {0.1F, 0.08F, 0.45F},
                                  tyre,
                                  part});
            }
        }
    }
    return blocks;
}

}  // namespace

glm::vec3 Cart::place_of(std::size_t member) {
    constexpr std::array<glm::vec3, 3> places{
        {{0, 0, 1.25F}, {0.1F, bed_height, -0.05F}, {-0.15F, bed_height, -0.95F}}};
    return places[member];
}

Cart::Cart(orrery::Hierarchy& scene, orrery::Node parent) {
    nodes_[0] = scene.create(parent);
    nodes_[axle_part] = scene.create(nodes_[0], {axle_place});
    for (std::size_t part = first_spokes_part; part < nodes_.size(); ++part) {
        nodes_[part] = scene.create(
            nodes_[axle_part], {.rotation = about_x(full_turn / 8 * static_cast<float>(part))});
    }
}

void Cart::follow(orrery::Hierarchy& scene, const CartMotion& motion) const {
    scene.set_local(node(), {on_ground(motion.position),
                             about_y(std::atan2(-motion.facing.x, -motion.facing.y))});
    scene.set_rotation(nodes_[axle_part], about_x(-motion.travelled / wheel_radius));
}

void Cart::draw(const orrery::Hierarchy& scene, std::optional<float> fraction,
                DrawList& list) const {
    static const std::vector<Block> blocks = cart_blocks();
    std::array<glm::mat3x4, std::tuple_size_v<decltype(nodes_)>> worlds{};
    scene.write_worlds(nodes_, orrery::matrix_buffer(worlds), {.fraction = fraction});
    for (const Block& block : blocks) {
        list.shadows.push_back(list.bodies.emplace_back(PlacedBlock{worlds[block.part], block}));
    }
}

const char* Cart::name_of(orrery::Node node) const {
    const auto part = std::find(nodes_.begin(), nodes_.end(), node) - nodes_.begin();
    return part == 0                   ? "cart"
           : part == axle_part         ? "axle"
           : part < std::ssize(nodes_) ? "spokes"
                                       : nullptr;
}

}  // namespace demo
