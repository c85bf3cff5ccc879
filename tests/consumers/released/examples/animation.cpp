// Builds a leg and two gaits in code, plays them, and reads a skin palette.
#include <orrery/animation.hpp>
#include <orrery/orrery.hpp>

#include <cstdint>
#include <cstdio>
#include <vector>

namespace {

enum Joint : std::uint32_t { hip, knee, foot };

orrery::Result<orrery::Skeleton> make_leg() {
    const std::uint32_t parents[] = {orrery::no_parent, hip, knee};
    const orrery::Transform rest[] = {
        {.translation = {0, 1, 0}}, {.translation = {0, -0.5F, 0}}, {.translation = {0, -0.5F, 0}}};
    return orrery::Skeleton::create(parents, rest);
}

orrery::Result<orrery::Clip> make_gait(float seconds, float angle) {
    const glm::vec3 sideways(1, 0, 0);
    orrery::Track swing{.joint = hip, .property = orrery::Property::rotation};
    swing.add_key(0, glm::angleAxis(-angle, sideways));
    swing.add_key(seconds / 2, glm::angleAxis(angle, sideways));
    swing.add_key(seconds, glm::angleAxis(-angle, sideways));
    return orrery::Clip::create({&swing, 1});
}

}  // namespace

int main() {
    const orrery::Result<orrery::Skeleton> skeleton = make_leg();
    const orrery::Result<orrery::Clip> walk = make_gait(1.0F, 0.4F);
    const orrery::Result<orrery::Clip> run = make_gait(0.6F, 0.8F);
    const std::uint32_t skinned[] = {hip, knee, foot};
    const orrery::Result<orrery::Skin> skin = orrery::Skin::create(skinned);
    if (!skeleton || !walk || !run || !skin) {
        std::puts((skeleton.message() + walk.message() + run.message() + skin.message()).c_str());
        return 1;
    }

    orrery::Hierarchy scene;
    orrery::Rig rig(*skeleton);
    const orrery::Node place = scene.create({.translation = {5, 0, 0}});
    const orrery::Instance hero = rig.spawn(scene, place);
    const orrery::Node boot = scene.create(rig.joint(hero, foot));
    rig.play(scene, hero, {.clip = *walk});

    rig.advance(scene, 0.25);  // each frame: move time on and write the locals
    scene.update();

    const orrery::Layer gaits[] = {{.clip = *walk, .time = rig.time(hero)},
                                   {.clip = *run, .weight = 0, .synchronized = true}};
    rig.blend(scene, hero, gaits, 0.2);  // fades in over 0.2 seconds

    const float weights[] = {0.25F, 0.75F};  // each frame, from the character's speed
    rig.set_weights(scene, hero, weights);
    rig.set_speed(scene, hero, 1.25);

    orrery::Hierarchy saved_scene;
    orrery::Rig saved_rig;
    saved_scene.copy_from(scene);
    saved_rig.copy_from(scene, rig);

    rig.advance(scene, 10);

    scene.copy_from(saved_scene);
    rig.copy_from(scene, saved_rig);

    rig.advance(scene, 0.2);
    scene.update();

    const std::vector<orrery::Instance> visible = {hero};
    std::vector<glm::mat4> palettes(visible.size() * skin->joint_count());
    rig.write_palettes(scene, *skin, visible, orrery::matrix_buffer(palettes));

    // Half way through the stride, the hip has swung by 0.25 * 0.4 + 0.75 * 0.8 radians.
    const glm::vec3 expected(5, 1 - glm::cos(0.7F), -glm::sin(0.7F));
    const glm::vec3 position = scene.world_position(boot);
    std::printf("The boot is at (%.3f, %.3f, %.3f).\n", position.x, position.y, position.z);
    const bool right = glm::distance(position, expected) < 1e-5F &&
                       glm::distance(glm::vec3(palettes[foot][3]), expected) < 1e-5F;
    return right ? 0 : 1;
}
