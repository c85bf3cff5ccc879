// The steps of docs/guide.md: from one tank to an animated crowd.
#include "expect.hpp"

#include <orrery/animation.hpp>
#include <orrery/orrery.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace {

void aim_and_fire(orrery::Hierarchy& scene, orrery::Node turret, orrery::Node muzzle) {
    scene.look_at(turret, {50, 1, 0});
    const orrery::Node shell = scene.create();
    scene.set_world(shell, scene.world(muzzle));  // at (13, 1, 0), with no update needed
    scene.translate(shell, {0, 0, -5});           // along its own axes, to (18, 1, 0)

    expect_at("The shell", scene.world_position(shell), {18, 1, 0});
}

void carry_a_crate(orrery::Hierarchy& scene, orrery::Node tank) {
    const orrery::Node crate = scene.create({.translation = {12, 0, 0}});
    scene.set_parent(crate, tank, orrery::Keep::world);  // picked up where it stands
    scene.translate(tank, {0, 0, -20});
    scene.set_parent(crate, {}, orrery::Keep::world);  // dropped at (12, 0, -20)

    expect_at("The crate", scene.world_position(crate), {12, 0, -20});
    scene.destroy(crate);
    expect(!scene.alive(crate), "the crate is gone");
}

void move_an_army(orrery::Hierarchy& scene, orrery::Node tank) {
    scene.update();
    std::vector<orrery::Node> army;
    std::vector<glm::vec3> places;
    for (int i = 0; i < 10'000; ++i) {
        army.push_back(scene.clone(tank, {}));  // with its turret and muzzle
        places.emplace_back(i % 100 * 8, 0, i / 100 * 8);
    }
    scene.set_translations(army, places);
    const orrery::Statistics work = scene.update();  // work.nodes_updated is 30,000

    std::vector<glm::mat4> matrices(army.size());
    scene.write_worlds(army, orrery::matrix_buffer(matrices));

    expect(work.nodes_updated == 30'000, "the new tanks alone were updated");
    expect_at("The last tank", glm::vec3(matrices.back()[3]), {792, 0, 792});
}

int animate_a_crowd(orrery::Hierarchy& scene) {
    enum Joint : std::uint32_t { body, shoulder, hand };
    const std::array<std::uint32_t, 3> parents{orrery::no_parent, body, shoulder};
    const std::array<orrery::Transform, 3> rest{{{.translation = {0, 1, 0}},
                                                 {.translation = {0.25F, 0.5F, 0}},
                                                 {.translation = {0, -0.75F, 0}}}};
    const orrery::Result<orrery::Skeleton> skeleton = orrery::Skeleton::create(parents, rest);

    orrery::Track arm{.joint = shoulder, .property = orrery::Property::rotation};
    arm.add_key(0, glm::angleAxis(0.0F, glm::vec3(0, 0, 1)));
    arm.add_key(1, glm::angleAxis(2.0F, glm::vec3(0, 0, 1)));
    const orrery::Result<orrery::Clip> wave = orrery::Clip::create({&arm, 1});

    if (!skeleton || !wave) {
        std::fprintf(stderr, "%s%s\n", skeleton.message().c_str(), wave.message().c_str());
        return EXIT_FAILURE;
    }

    orrery::Rig rig(*skeleton);
    std::vector<orrery::Instance> crowd;
    for (int i = 0; i < 2'000; ++i) {
        const orrery::Node spot = scene.create({.translation = {i % 50, 0, i / 50}});
        crowd.push_back(rig.spawn(scene, spot));
        rig.play(scene, crowd.back(),
                 {.clip = *wave, .time = i / 2'000.0, .wrap = orrery::Wrap::ping_pong});
    }
    const orrery::Node flag = scene.create(rig.joint(crowd[0], hand));

    for (int frame = 0; frame < 30; ++frame) {
        rig.advance(scene, 1.0 / 60);
        scene.update();
    }

    // Half a second on, the first arm has turned 1 radian. Figure 1,500 began 0.75 s into the clip,
    // has reached the end, and is back at 0.75 s.
    expect_at("The flag", scene.world_position(flag),
              {0.25 + 0.75 * std::sin(1.0), 1.5 - 0.75 * std::cos(1.0), 0});
    expect_at("A hand in row 30", scene.world_position(rig.joint(crowd[1'500], hand)),
              {0.25 + 0.75 * std::sin(1.5), 1.5 - 0.75 * std::cos(1.5), 30});
    return EXIT_SUCCESS;
}

}  // namespace

int main() {
    orrery::Hierarchy scene;
    const orrery::Node tank = scene.create({.translation = {10, 0, 0}});
    const orrery::Node turret = scene.create(tank, {.translation = {0, 1, 0}});
    const orrery::Node muzzle = scene.create(turret, {.translation = {0, 0, -3}});

    aim_and_fire(scene, turret, muzzle);
    carry_a_crate(scene, tank);
    move_an_army(scene, tank);
    return animate_a_crowd(scene);
}
