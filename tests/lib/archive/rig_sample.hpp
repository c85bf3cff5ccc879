// The edits that made each version's rig.bin and rig_scene.bin.
#pragma once

#include <orrery/animation.hpp>

#include <array>
#include <vector>

namespace orrery::test {

/// Moves one joint along x, evenly for two seconds, and sets curve 0 to `from`.
inline Clip sliding_clip(std::uint32_t joint, float from, float to) {
    Track track{joint, Property::translation};
    track.add_key(0, glm::vec3(from, 0, 0));
    track.add_key(2, glm::vec3(to, 0, 0));
    Curve curve;
    curve.add_key(0, from);
    return *Clip::create({&track, 1})->with_curves({&curve, 1});
}

/// Holds joint 1 at a turn about z.
inline Clip turned_clip(float z, float w) {
    const Track track{1, Property::rotation, Interpolation::step, {0}, {0, 0, z, w}};
    return *Clip::create({&track, 1});
}

struct SampleAssets {
    Skeleton skeleton = *Skeleton::create(std::array{no_parent, 0U}, std::vector<Transform>(2));
    std::vector<Clip> clips{sliding_clip(0, 0, 2), sliding_clip(0, 10, 10), sliding_clip(1, 4, 8),
                            turned_clip(0.8F, 0.6F), turned_clip(0.8F, -0.6F)};
};

/// The handles that a sample's edits were given.
struct SampleHandles {
    explicit SampleHandles(std::uint64_t generation) : first(generation << 32) {}

    std::uint64_t first;
    Instance fading = Instance::from_bits(first), gone = Instance::from_bits(first + 1),
             layered = Instance::from_bits(first + 2), rising = Instance::from_bits(first + 3),
             idle = Instance::from_bits(first + 4);
    Node socket = Node::from_bits(std::uint64_t{1} << 32 | 5);
};

struct SampleRig : SampleAssets {
    Hierarchy scene;
    Rig rig{skeleton};
    Instance fading, gone, layered, rising, idle;
    Node socket;

    SampleRig() {
        fading = rig.spawn(scene);
        gone = rig.spawn_compact(scene);
        layered = rig.spawn_compact(scene, scene.create({.translation = {0, 5, 0}}));
        rising = rig.spawn(scene);
        idle = rig.spawn_compact(scene);
        rig.despawn(scene, gone);
        socket = rig.socket(scene, layered, 0);
        rig.play(scene, fading, {.clip = clips[0]});
        rig.blend(scene, layered,
                  std::vector<Layer>{{.clip = clips[3]}, {.clip = clips[4], .synchronized = true}});
        rig.play(scene, rising, {.clip = clips[1]});
        tick();

        rig.play(scene, fading, {.clip = clips[1]}, 1);
        play_layer(rig, scene, layered, 2,
                   {.clip = clips[2],
                    .wrap = Wrap::ping_pong,
                    .joint_weights = *JointWeights::create(std::array{0.0F, 0.5F}),
                    .range = {1, 2}});
        scene.set_translation(rig.joint(rising, 0), {6, 0, 0});
        fade_from_pose(rig, scene, rising, {.clip = clips[0], .speed = 0}, 2);
        tick();
        tick();

        rig.play(scene, idle, {.clip = clips[0], .time = 1.5});
        rig.set_paused(scene, idle, true);
    }

private:
    void tick() {
        rig.advance(scene, 0.25);
        scene.end_tick();
    }
};

}  // namespace orrery::test
