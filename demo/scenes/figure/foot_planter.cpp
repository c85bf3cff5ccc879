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

/// A held foot that is so far from its clip's place steps there, in so many seconds and so high.
/// If its neighbour is not on the ground, it waits until it is twice as far.
constexpr float most_stray = 0.13F, most_twist = 0.55F, shuffle_seconds = 0.22F,
                shuffle_lift = 0.07F;
/// One that is further than this has been carried off, and is put there at once.
constexpr float foot_leash = 0.6F;
constexpr float deepest_drop = 0.4F;

/// How far `hip` has to sink for a leg to reach `ankle`. Negative if it has length to spare.
float drop_to_reach(const glm::vec3& hip, const glm::vec3& ankle, float leg) {
    const glm::vec2 across = place_of(ankle - hip);
    return hip.y - ankle.y - std::sqrt(std::max(leg * leg - glm::dot(across, across), 0.0F));
}

/// Moves a foot on, and gives its height over the ground, for a stature of 1.
float take_step(Stance::Foot& foot, const Stance::Foot& other, const Stance::Footing& in_clip,
                float posed_lift, float& swing, float stature, float seconds) {
    if (foot.held) {
        foot.offset = {foot.footing.place - in_clip.place,
                       std::remainder(foot.footing.heading - in_clip.heading, full_turn)};
        const float strain = std::max(glm::length(foot.offset.place) / (most_stray * stature),
                                      std::abs(foot.offset.heading) / most_twist);
        foot.shuffle = strain > (other.held ? 1.0F : 2.0F) ? 1 : 0;
    }
    foot.shuffle = std::max(foot.shuffle - seconds / shuffle_seconds, 0.0F);
    const float lift = std::max(
        std::max(posed_lift, least_lift) * swing,
        foot.shuffle > 0 ? least_lift + shuffle_lift * std::sin(foot.shuffle * full_turn / 2) : 0);
    swing = foot.shuffle > 0 ? 1 : swing;
    // The foot catches up with its clip in the air: the higher it is, the faster.
    const float kept = !(glm::length(foot.offset.place) < foot_leash * stature) ? 0
                       : foot.held                                              ? 1
                                   : std::exp(-200 * lift * seconds);
    foot.offset = kept > 0 ? Stance::Footing{foot.offset.place * kept, foot.offset.heading * kept}
                           : Stance::Footing{};
    foot.footing = {in_clip.place + foot.offset.place, in_clip.heading + foot.offset.heading};
    foot.held = swing < 0.5F;
    return lift;
}

}  // namespace

void FootPlanter::add(orrery::Hierarchy& scene, const Walker& walker, Stance& stance,
                      float seconds) {
    const glm::mat4 root = scene.world(walker.root);
    const glm::vec3 back(root[2]);
    const float stature = glm::length(back), heading = std::atan2(back.x, back.z);
    // The pelvis sinks at once but rises slowly, or it would bounce at each step downhill.
    stance.drop *= std::exp(-5 * seconds);
    for (std::size_t leg = 0; leg < 2; ++leg) {
        const body::Side& side = leg == 0 ? body::left : body::right;
        Stance::Foot& foot = stance.feet[leg];
        const orrery::Node ankle = walker.joints[side.foot];
        const glm::vec3 posed = scene.world_position(ankle);
        float swing = std::min(walker.swings[leg], 1.0F);
        const float lift = take_step(foot, stance.feet[1 - leg], {place_of(posed), heading},
                                     (posed.y - root[3].y) / stature - body::ankle_height, swing,
                                     stature, seconds);

        const glm::vec2 place = foot.footing.place;
        const glm::quat tilt = walker.on_terrain ? ground_tilt(place) : about_y(0);
        const glm::vec3 target =
            glm::vec3(place.x, walker.on_terrain ? ground_height(place) : root[3].y, place.y) +
            tilt * glm::vec3(0, stature * (body::ankle_height + lift), 0);
        const glm::quat flat = about_y(foot.footing.heading);
        soles_.push_back(tilt * (swing == 0 ? flat
                                            : glm::slerp(flat,
                                                         about_y(foot.offset.heading) *
                                                             scene.world_rotation(ankle),
                                                         swing)));

        const glm::vec3 hip = scene.world_position(walker.joints[side.hip]);
        stance.drop =
            std::fmin(std::fmax(stance.drop, drop_to_reach(hip, target, stature * longest_leg)),
                      stature * deepest_drop);
        legs_.push_back({.base = walker.joints[side.hip],
                         .middle = walker.joints[side.knee],
                         .end = ankle,
                         .target = target,
                         .pole = hip - back,
                         .hinge = {-1, 0, 0}});
    }
    // Nothing piles up from frame to frame: the clips key all that is changed here.
    scene.translate(walker.joints[body::pelvis], {0, -stance.drop, 0}, orrery::Space::world);
}

void FootPlanter::plant(orrery::Hierarchy& scene) {
    solver_.reach(scene, legs_);
    for (std::size_t leg = 0; leg < legs_.size(); ++leg) {
        scene.set_world_rotation(legs_[leg].end, soles_[leg]);
    }
    legs_.clear();
    soles_.clear();
}

}  // namespace demo
