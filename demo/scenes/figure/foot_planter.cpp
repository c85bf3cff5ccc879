#include "scenes/figure/foot_planter.hpp"

#include "framework/angles.hpp"
#include "scenes/figure/terrain.hpp"

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

/// Just short of straight, where a knee would snap.
constexpr float longest_leg = 0.99F * 2 * body::leg_bone;

/// Of a swinging foot, which a blend of short steps may otherwise drag along the ground.
constexpr float least_lift = 0.01F;

/// A held foot that is further than this from its clip's place lets go.
constexpr float foot_leash = 0.4F;
constexpr float deepest_drop = 0.4F;

/// How far `hip` has to sink for its leg to reach `ankle`. Negative if it has length to spare.
float drop_to_reach(const glm::vec3& hip, const glm::vec3& ankle) {
    const glm::vec2 across = place_of(ankle - hip);
    const float upright = longest_leg * longest_leg - glm::dot(across, across);
    return hip.y - ankle.y - std::sqrt(std::max(upright, 0.0F));
}

}  // namespace

orrery::Transform FootPlanter::Foot::step(const orrery::Hierarchy& scene, orrery::Node root,
                                          orrery::Node ankle, float contact, float seconds) {
    const glm::vec3 posed = scene.world_position(ankle);
    const glm::vec3 back = scene.direction_to_world(root, {0, 0, 1});
    const Footing in_clip{place_of(posed), std::atan2(back.x, back.z)};
    const float posed_lift = posed.y - scene.world_position(root).y - body::ankle_height;
    const float lift = std::max(posed_lift, least_lift) * (1 - contact);

    if (held) {
        offset = {footing.place - in_clip.place,
                  std::remainder(footing.heading - in_clip.heading, full_turn)};
    } else {
        // The foot catches up with its clip in the air: the higher it is, the faster.
        const float kept = std::exp(-150 * lift * seconds);
        offset = {offset.place * kept, offset.heading * kept};
    }
    if (!(glm::length(offset.place) < foot_leash)) {
        offset = {};
    }
    footing = {in_clip.place + offset.place, in_clip.heading + offset.heading};
    held = contact > 0.5F;

    const glm::quat tilt = ground_tilt(footing.place);
    const glm::quat swinging = about_y(offset.heading) * scene.world_rotation(ankle);
    return {ground_point(footing.place) + tilt * glm::vec3(0, body::ankle_height + lift, 0),
            tilt * glm::slerp(swinging, about_y(footing.heading), contact)};
}

void FootPlanter::plant(orrery::Hierarchy& scene, const FigureNodes& nodes,
                        const std::array<float, 2>& contacts, float seconds) {
    const glm::vec3 forward = scene.direction_to_world(nodes.root, {0, 0, -1});
    std::array<orrery::TwoBoneGoal, 2> legs;
    std::array<glm::quat, 2> soles{};

    // The pelvis sinks at once but rises slowly, or it would bounce at each step downhill.
    drop_ *= std::exp(-5 * seconds);
    for (std::size_t leg = 0; leg < legs.size(); ++leg) {
        const body::Side& side = leg == 0 ? body::left : body::right;
        const orrery::Transform ankle =
            feet_[leg].step(scene, nodes.root, nodes.parts[side.foot], contacts[leg], seconds);
        const glm::vec3 hip = scene.world_position(nodes.parts[side.hip]);
        drop_ = std::fmin(std::fmax(drop_, drop_to_reach(hip, ankle.translation)), deepest_drop);
        legs[leg] = {.base = nodes.parts[side.hip],
                     .middle = nodes.parts[side.knee],
                     .end = nodes.parts[side.foot],
                     .target = ankle.translation,
                     .pole = hip + forward,
                     .hinge = {-1, 0, 0}};
        soles[leg] = ankle.rotation;
    }

    // Nothing piles up from frame to frame: the clips key all that is changed here.
    scene.translate(nodes.parts[body::pelvis], {0, -drop_, 0}, orrery::Space::world);
    solver_.reach(scene, legs);
    for (std::size_t leg = 0; leg < legs.size(); ++leg) {
        scene.set_world_rotation(legs[leg].end, soles[leg]);
    }
}

}  // namespace demo
