// A leg that reaches for a step, and a head that looks at a friend.
#include "expect.hpp"

#include <orrery/ik.hpp>

int main() {
    orrery::Hierarchy scene;
    const orrery::Node pelvis = scene.create({.translation = {0, 1, 0}});
    const orrery::Node head = scene.create(pelvis, {.translation = {0, 0.7F, 0}});
    const orrery::Node hip = scene.create(pelvis);
    const orrery::Node knee = scene.create(hip, {.translation = {0, -0.5F, 0}});
    const orrery::Node ankle = scene.create(knee, {.translation = {0, -0.5F, 0}});
    const glm::vec3 step(0, 0.2F, 0), ahead(0, 0.5F, 2), friend_at(2, 1.7F, 2);

    orrery::IkSolver solver;  // keep it from frame to frame
    const orrery::TwoBoneGoal legs[] = {
        {.base = hip, .middle = knee, .end = ankle, .target = step, .pole = ahead}};
    const orrery::AimGoal heads[] = {
        {.node = head, .target = friend_at, .forward = {0, 0, 1}, .max_angle = 1.2F}};

    solver.reach(scene, legs);  // each frame, after Rig::advance
    solver.aim(scene, heads);
    scene.update();

    expect_at("the ankle", scene.world_position(ankle), step);
    expect_at("the knee", scene.world_position(knee), {0, 0.6, 0.3});
    expect_at("the gaze", scene.world(head)[2], glm::normalize(glm::vec3(1, 0, 1)));
}
