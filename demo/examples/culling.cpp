// Culls a row of rocks, and a row of characters before they are posed.
#include "expect.hpp"

#include <orrery/animation.hpp>
#include <orrery/culling.hpp>

#include <glm/ext/matrix_clip_space.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace {

void draw_rocks(orrery::Hierarchy& scene, const orrery::CullView& view) {
    std::vector<orrery::Node> rocks;
    std::vector<orrery::BoundingSphere> spheres;
    for (int x = 0; x < 100; ++x) {
        rocks.push_back(scene.create({.translation = {x, 0, -10}}));
        spheres.push_back({.radius = x == 50 ? 45.0F : 0.25F});
    }
    std::vector<orrery::Node> room(rocks.size());
    std::vector<glm::mat3x4> worlds(rocks.size());

    scene.update();
    const orrery::Visible visible = orrery::cull(scene, rocks, spheres, view, {.nodes = room});
    scene.write_worlds(visible.nodes, orrery::matrix_buffer(worlds));

    expect(visible.count == 12, "eleven small rocks and the large one are in view");
    expect_at("The last rock", glm::vec4(0, 0, 0, 1) * worlds[11], {50, 0, -10});
}

void draw_characters(orrery::Hierarchy& scene, const orrery::CullView& view) {
    const std::uint32_t parents[] = {orrery::no_parent}, skinned[] = {0};
    const orrery::Transform rest[] = {{}};
    const orrery::Skeleton skeleton = *orrery::Skeleton::create(parents, rest);
    const orrery::Skin skin = *orrery::Skin::create(skinned);
    orrery::Track lunge{.property = orrery::Property::translation};
    lunge.add_key(0, glm::vec3(0));
    lunge.add_key(1, glm::vec3(-2, 0, 0));
    const orrery::Clip clips[] = {*orrery::Clip::create({&lunge, 1})};
    const std::array<float, 3> vertices[] = {{0, -0.25F, 0}, {0, 0.25F, 0}};
    const std::array<std::uint16_t, 4> joints[] = {{0}, {0}};
    const std::array<float, 4> weights[] = {{1}, {1}};

    const orrery::SkinnedVertices mesh[] = {{vertices, joints, weights}};
    const orrery::Result<orrery::BoundingBox> box = orrery::skin_bound(skeleton, skin, mesh, clips);

    expect(bool(box), "the character has a bound");
    orrery::Rig rig(skeleton);
    std::vector<orrery::Node> anchors;
    std::vector<orrery::Instance> crowd, drawn;
    for (int x = 0; x < 100; ++x) {
        anchors.push_back(scene.create({.translation = {4 * x, 0, -10}}));
        crowd.push_back(rig.spawn_compact(scene, anchors.back()));
        rig.play(scene, crowd.back(), {.clip = clips[0], .wrap = orrery::Wrap::clamp});
    }
    std::vector<std::uint32_t> room(crowd.size());
    std::vector<glm::mat3x4> palettes(crowd.size() * skin.joint_count());
    rig.advance(scene, 1);
    scene.update();

    const orrery::Visible visible = orrery::cull(scene, anchors, *box, view, {.positions = room});
    drawn.clear();
    for (const std::uint32_t position : visible.positions) {
        drawn.push_back(crowd[position]);
    }
    rig.write_palettes(scene, skin, drawn, orrery::matrix_buffer(palettes));

    expect(drawn.size() == 4, "the fourth character is kept, though its anchor is out of view");
    expect_at("The fourth character", glm::vec4(0, 0, 0, 1) * palettes[3], {10, 0, -10});
}

}  // namespace

int main() {
    const glm::mat4 projection = glm::perspectiveRH_ZO(glm::radians(90.0F), 1.0F, 0.1F, 100.0F);
    orrery::Hierarchy scene;
    const orrery::Node camera = scene.create();
    const orrery::CullView view{.view_projection = projection * glm::inverse(scene.world(camera)),
                                .depth_range = orrery::DepthRange::zero_to_one};
    draw_rocks(scene, view);
    draw_characters(scene, view);
}
