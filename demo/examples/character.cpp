// A game character: it walks by root motion, sounds its footsteps, flinches, plants its feet on a
// slope, falls and gets up.
#include "expect.hpp"

#include <orrery/animation.hpp>
#include <orrery/ik.hpp>

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace {

enum Joint : std::uint8_t {
    hips,
    chest,
    left_thigh,
    left_shin,
    left_foot,
    right_thigh,
    right_shin,
    right_foot
};
enum Sound : std::uint8_t { left_step = 'l', right_step = 'r' };

constexpr double frame_seconds = 1.0 / 60;
constexpr float standing_height = 0.9F;
constexpr std::size_t flinch_layer = 1;

/// The ground rises along z, which the character faces, and towards its left.
float ground_height(const glm::vec3& place) { return 0.1F * place.z + 0.2F * place.x; }

glm::quat pitch(float angle) { return glm::angleAxis(angle, glm::vec3(1, 0, 0)); }

orrery::Skeleton make_skeleton() {
    const std::uint32_t parents[] = {orrery::no_parent, hips, hips,        left_thigh,
                                     left_shin,         hips, right_thigh, right_shin};
    const glm::vec3 bone(0, -0.5F, 0);
    const orrery::Transform rest[] = {
        {{0, standing_height, 0}}, {{0, 0.3F, 0}}, {{0.1F, 0, 0}}, {bone}, {bone},
        {{-0.1F, 0, 0}},           {bone},         {bone}};
    return *orrery::Skeleton::create(parents, rest);
}

/// Pitches a joint to `middle` and back to `ends`.
orrery::Track swing(Joint joint, float seconds, float ends, float middle) {
    orrery::Track track{.joint = joint, .property = orrery::Property::rotation};
    track.add_key(0, pitch(ends));
    track.add_key(seconds / 2, pitch(middle));
    track.add_key(seconds, pitch(ends));
    return track;
}

orrery::Track move_hips(float seconds, const glm::vec3& from, const glm::vec3& to) {
    orrery::Track track{.joint = hips, .property = orrery::Property::translation};
    track.add_key(0, from);
    track.add_key(seconds, to);
    return track;
}

/// The clips as an artist would export them, and the three that the game makes of them.
struct Clips {
    explicit Clips(const orrery::Skeleton& skeleton) {
        const glm::vec3 standing(0, standing_height, 0);
        const orrery::Clip stroll = *orrery::Clip::create(
            std::vector{move_hips(1, standing, standing + glm::vec3(0, 0, 1)),
                        swing(left_thigh, 1, -0.5F, 0), swing(right_thigh, 1, 0, -0.5F),
                        swing(left_shin, 1, 0.5F, 0.5F), swing(right_shin, 1, 0.5F, 0.5F)});
        const orrery::Clip recoil =
            *orrery::Clip::create(std::vector{swing(chest, 0.4F, 0, -0.5F)});
        get_up = *orrery::Clip::create(
            std::vector{move_hips(1, {0, 0.4F, 0}, standing), swing(hips, 1, 0, 0.6F)});

        const orrery::Marker steps[] = {{0.25F, left_step}, {0.75F, right_step}};
        walk = *stroll.with_root_motion(skeleton, {.joint = hips})->with_markers(steps);
        flinch = *recoil.as_additive();
    }

    orrery::Clip walk, flinch, get_up;
};

class Character {
public:
    Character() { rig.play(scene, hero, {.clip = clips.walk}); }

    void run_for(double seconds) {
        for (long left = std::lround(seconds / frame_seconds); left > 0; --left) {
            frame();
        }
    }

    void hit() {
        const orrery::Layer flinch{.clip = clips.flinch, .wrap = orrery::Wrap::clamp};
        orrery::play_layer(rig, scene, hero, flinch_layer, flinch, 0.05);
    }

    void fall() {
        on_its_feet = false;
        rig.set_paused(scene, hero, true);
        // A game's physics would move the joints from here on.
        scene.set_local(rig.joint(hero, hips), {{0, 0.1F, -0.3F}, pitch(-1.5F)});
    }

    void get_up() {
        const orrery::Layer rise{.clip = clips.get_up, .wrap = orrery::Wrap::clamp};
        orrery::fade_from_pose(rig, scene, hero, rise, 0.5);
        rig.set_paused(scene, hero, false);
    }

    glm::vec3 place() const { return scene.world_position(anchor); }
    glm::vec3 place(Joint joint) const { return scene.world_position(rig.joint(hero, joint)); }
    glm::vec3 chest_up() const { return scene.world(rig.joint(hero, chest))[1]; }

    std::string sounds;

private:
    void frame() {
        orrery::advance(rig, scene, frame_seconds, report);
        orrery::move_anchors(rig, scene, report);
        for (const orrery::PlaybackEvent& event : report.events()) {
            react(event);
        }
        if (on_its_feet) {
            plant_feet();
        }
        scene.update();
    }

    void react(const orrery::PlaybackEvent& event) {
        using Kind = orrery::PlaybackEvent::Kind;
        const bool has_ended = event.kind == Kind::end && !event.fading_out;
        if (event.kind == Kind::marker && event.weight > 0.5F) {
            sounds += static_cast<char>(event.marker);
        } else if (has_ended && event.layer == flinch_layer) {
            orrery::stop_layer(rig, scene, hero, flinch_layer);
        } else if (has_ended) {  // it has got up
            rig.play(scene, hero, {.clip = clips.walk}, 0.2);
            on_its_feet = true;
        }
    }

    void plant_feet() {
        const glm::vec3 feet = scene.world_position(anchor);
        scene.set_translation(anchor, {feet.x, ground_height(feet), feet.z});
        const orrery::TwoBoneGoal legs[] = {leg(left_thigh), leg(right_thigh)};
        solver.reach(scene, legs);
    }

    orrery::TwoBoneGoal leg(std::size_t thigh) const {
        const orrery::Node foot = rig.joint(hero, thigh + 2);
        glm::vec3 target = scene.world_position(foot);
        target.y = ground_height(target);
        return {.base = rig.joint(hero, thigh),
                .middle = rig.joint(hero, thigh + 1),
                .end = foot,
                .target = target,
                .hinge = {1, 0, 0}};
    }

    orrery::Hierarchy scene{
        {.handler = [](const orrery::Refusal&) { expect(false, "no call is refused"); }}};
    orrery::Rig rig{make_skeleton()};
    Clips clips{rig.skeleton()};
    orrery::Node anchor = scene.create();
    orrery::Instance hero = rig.spawn(scene, anchor);
    orrery::AdvanceReport report;
    orrery::IkSolver solver;
    bool on_its_feet = true;
};

}  // namespace

int main() {
    Character character;
    character.run_for(2);
    expect_at("the character", character.place(), {0, 0.2, 2});
    expect(character.sounds == "lrlr", "it has taken four steps");
    for (const Joint foot : {left_foot, right_foot}) {
        const glm::vec3 place = character.place(foot);
        expect_at("a foot", place, {place.x, ground_height(place), place.z});
    }

    character.hit();
    character.run_for(0.2);
    expect_at("its flinching chest", character.chest_up(), {0, std::cos(0.5), -std::sin(0.5)});
    character.run_for(0.8);
    expect_at("its chest", character.chest_up(), {0, 1, 0});
    expect_at("the character", character.place(), {0, 0.3, 3});

    character.fall();
    character.run_for(1);
    character.get_up();
    character.run_for(frame_seconds);
    expect_at("its hips, as it starts to rise", character.place(hips), {0, 0.4, 2.7}, 0.02);
    character.run_for(2);
    expect_at("its hips", character.place(hips) - character.place(), {0, standing_height, 0});
    expect(character.sounds == "lrlrlrlr", "it walks on");
}
