// A game's frame: two armies that blend their gaits and carry weapons, simulated in fixed ticks,
// and drawn for a camera and for a light.
#include "expect.hpp"

#include <orrery/animation.hpp>

#include <cstdint>
#include <vector>

namespace {

enum Joint : std::uint32_t { hips, hand };

/// The hips rise by `height` in a second, and sink again in the next.
orrery::Clip bobbing(float height) {
    orrery::Track track{.joint = hips, .property = orrery::Property::translation};
    track.add_key(0, glm::vec3(0));
    track.add_key(1, glm::vec3(0, height, 0));
    track.add_key(2, glm::vec3(0));
    return *orrery::Clip::create({&track, 1});
}

struct Army {
    Army(orrery::Hierarchy& scene, float arm, float z) {
        const std::uint32_t parents[] = {orrery::no_parent, hips};
        const orrery::Transform rest[] = {{}, {.translation = {0, 0, arm}}};
        rig = orrery::Rig(*orrery::Skeleton::create(parents, rest));
        const orrery::Layer gaits[] = {{.clip = bobbing(1), .weight = 0.75F},
                                       {.clip = bobbing(5), .weight = 0.25F, .paced = true}};
        for (int x = 0; x < 500; ++x) {
            anchors.push_back(scene.create({.translation = {x, 0, z}}));
            soldiers.push_back(rig.spawn_compact(scene, anchors.back()));
            rig.blend(scene, soldiers.back(), gaits);
        }
    }

    orrery::Rig rig;
    std::vector<orrery::Node> anchors;
    std::vector<orrery::Instance> soldiers;
};

glm::vec3 place_of(const glm::mat3x4& entry) { return glm::vec4(0, 0, 0, 1) * entry; }

}  // namespace

int main() {
    orrery::Hierarchy scene;
    Army knights(scene, 1, 0), trolls(scene, 2, 50);
    const std::uint32_t skinned[] = {hips, hand}, holders[] = {hand};
    const orrery::Skin body = *orrery::Skin::create(skinned),
                       sword = *orrery::Skin::create(holders);
    const std::span<const orrery::Instance> in_view(knights.soldiers.data(), 300),
        in_light(knights.soldiers.data() + 200, 300);
    std::vector<glm::mat3x4> bodies(600), swords(300), shadows(600), troll_bodies(1000);

    orrery::Rig* const rigs[] = {&knights.rig, &trolls.rig};
    orrery::Poser poser;  // keep it from frame to frame
    for (int tick = 0; tick < 2; ++tick) {
        orrery::advance(rigs, scene, 0.25);
        scene.end_tick();
    }
    scene.update();
    scene.interpolate(0.5F);
    const orrery::PaletteView now{.fraction = 0.5F};
    const orrery::PaletteRequest requests[] = {
        {&knights.rig, body, in_view, orrery::matrix_buffer(bodies), now},
        {&knights.rig, sword, in_view, orrery::matrix_buffer(swords), now},
        {&knights.rig, body, in_light, orrery::matrix_buffer(shadows), now},
        {&trolls.rig, body, trolls.soldiers, orrery::matrix_buffer(troll_bodies), now}};
    poser.write(scene, requests);

    expect_at("The last sword", place_of(swords.back()), {299, 0.75, 1});
    expect_at("The first shadow", place_of(shadows.front()), {200, 0.75, 0});
    expect_at("The last troll's hand", place_of(troll_bodies.back()), {499, 0.75, 52});

    std::vector<glm::mat3x4> kept(1000), places(500);
    for (int frame = 0; frame < 3; ++frame) {
        scene.translate(trolls.anchors.back(), {1, 0, 0});
        scene.update();
        if (frame % 4 == 0) {
            trolls.rig.write_palettes(scene, body, trolls.soldiers, orrery::matrix_buffer(kept),
                                      {.relative_to = trolls.anchors});
        }
        scene.write_worlds(trolls.anchors, orrery::matrix_buffer(places));  // in every frame
    }
    expect_at("The far troll's hand", glm::vec4(place_of(kept.back()), 1) * places.back(),
              {502, 1, 52});
}
