// A crowd of compact instances, one of which carries a torch and is then made ordinary.
#include "expect.hpp"

#include <orrery/animation.hpp>

#include <cstdint>
#include <vector>

int main() {
    enum Joint : std::uint32_t { body, hand };
    const std::uint32_t parents[] = {orrery::no_parent, body};
    const orrery::Transform rest[] = {{}, {.translation = {0, 1, 0}}};
    const orrery::Skeleton skeleton = *orrery::Skeleton::create(parents, rest);
    const std::uint32_t skinned[] = {body, hand};
    const orrery::Skin skin = *orrery::Skin::create(skinned);
    orrery::Track lift{.joint = hand, .property = orrery::Property::translation};
    lift.add_key(0, glm::vec3(0, 1, 0));
    lift.add_key(1, glm::vec3(0, 2, 0));
    const orrery::Clip cheer = *orrery::Clip::create({&lift, 1}, {.tolerance = 1e-5F});

    orrery::Hierarchy scene;
    orrery::Rig rig(skeleton);
    std::vector<orrery::Instance> crowd;
    for (int seat = 0; seat < 1000; ++seat) {
        const orrery::Node anchor = scene.create({.translation = {seat, 0, 0}});
        crowd.push_back(rig.spawn_compact(scene, anchor));
        rig.play(scene, crowd.back(), {.clip = cheer});
    }

    const orrery::Node torch = scene.create(rig.socket(scene, crowd[7], hand));

    rig.advance(scene, 0.5);  // everyone's clocks, and the sockets
    scene.update();
    const std::span<const orrery::Instance> visible(crowd.data(), 100);
    std::vector<glm::mat3x4> palettes(visible.size() * skin.joint_count());
    rig.write_palettes(scene, skin, visible, orrery::matrix_buffer(palettes));  // poses these alone

    expect_at("The torch", scene.world_position(torch), {7, 1.5, 0});
    expect_at("The last visible hand", glm::vec4(0, 0, 0, 1) * palettes.back(), {99, 1.5, 0});

    const std::uint32_t holders[] = {hand};
    const orrery::Skin props = *orrery::Skin::create(holders);  // no inverse binds
    std::vector<glm::mat4> worlds(visible.size());
    rig.write_palettes(scene, props, visible, orrery::matrix_buffer(worlds));

    expect_at("The fourth prop", glm::vec3(worlds[3][3]), {3, 1.5, 0});

    rig.expand(scene, crowd[7]);  // now every joint is a node, for physics to move
    expect(scene.parent(torch) == rig.joint(crowd[7], hand), "the socket has become the joint");
    rig.compact(scene, crowd[7]);
    expect_at("The torch", scene.world_position(torch), {7, 1.5, 0});
}
