// A hierarchy and a rig to test on, and short ways to make assets and compare poses.
#pragma once

#include "support/catch.hpp"

#include <orrery/animation.hpp>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>
#include <vector>

namespace orrery::animation_test {

template <class Asset>
Asset built(Result<Asset> result) {
    INFO(result.message());
    REQUIRE(result);
    return *std::move(result);
}

inline Clip clip_of(const std::vector<Track>& tracks) { return built(Clip::create(tracks)); }

/// With no joint that turns right round, whose fades would each hold a pose.
inline Clip without_spins(const Clip& clip) {
    std::vector<Track> tracks = *clip.tracks();
    std::erase_if(tracks, [](const Track& track) {
        return track.property == Property::rotation && track.times.size() > 2;
    });
    return clip_of(tracks);
}

inline Skeleton skeleton_of(const std::vector<std::uint32_t>& parents,
                            const std::vector<Transform>& rest) {
    return built(Skeleton::create(parents, rest));
}

/// Each joint is the child of the one before.
inline Skeleton chain_of(std::size_t joints, const Transform& rest = {}) {
    std::vector<std::uint32_t> parents(joints, no_parent);
    for (std::uint32_t joint = 1; joint < joints; ++joint) {
        parents[joint] = joint - 1;
    }
    return skeleton_of(parents, std::vector(joints, rest));
}

/// A track that moves `joint` along x.
inline Track slide(std::uint32_t joint, std::vector<float> times, const std::vector<float>& xs,
                   Interpolation interpolation = Interpolation::linear) {
    Track track{joint, Property::translation, interpolation, std::move(times)};
    for (const float x : xs) {
        track.values.insert(track.values.end(), {x, 0, 0});
    }
    return track;
}

/// Holds joint 0 at `x`.
inline Clip held_at(float x) { return clip_of({slide(0, {0}, {x})}); }

inline glm::quat about_z(float degrees) {
    return glm::angleAxis(glm::radians(degrees), glm::vec3(0, 0, 1));
}

/// A track that holds `joint` at a turn about z.
inline Track turned(std::uint32_t joint, float degrees) {
    Track track{joint, Property::rotation};
    track.add_key(0, about_z(degrees));
    return track;
}

/// A track that turns `joint` about z, through `degrees` at even times from 0 to `seconds`.
inline Track sweep(std::uint32_t joint, float seconds, const std::vector<float>& degrees) {
    Track track{joint, Property::rotation};
    for (std::size_t key = 0; key < degrees.size(); ++key) {
        track.add_key(seconds * static_cast<float>(key) / static_cast<float>(degrees.size() - 1),
                      about_z(degrees[key]));
    }
    return track;
}

inline JointWeights weights_of(const std::vector<float>& weights) {
    return built(JointWeights::create(weights));
}

/// The distance between two unit quaternions, whatever their signs. NaN stays NaN.
inline double apart(const glm::dquat& a, const glm::dquat& b) {
    return std::min(glm::length(a + -b), glm::length(a + b));
}

inline bool same_turn(const glm::quat& a, const glm::quat& b) { return apart(a, b) < 1e-5; }

inline bool same_place(const glm::vec3& a, const glm::vec3& b) {
    return glm::length(a - b) < 1e-5F;
}

/// One instance of a skeleton, in a hierarchy that keeps its refusals.
struct RigFixture {
    explicit RigFixture(const Skeleton& skeleton, Options options = {})
        : scene(listening(std::move(options))), rig(skeleton), hero(rig.spawn(scene)) {}

    void play(const Layer& layer, double fade_seconds = 0) {
        REQUIRE(rig.play(scene, hero, layer, fade_seconds));
    }
    void blend(const std::vector<Layer>& layers, double fade_seconds = 0) {
        REQUIRE(rig.blend(scene, hero, layers, fade_seconds));
    }
    void play_layer(std::size_t position, const Layer& layer, double fade_seconds = 0) {
        REQUIRE(orrery::play_layer(rig, scene, hero, position, layer, fade_seconds));
    }
    void stop_layer(std::size_t position, double fade_seconds = 0) {
        REQUIRE(orrery::stop_layer(rig, scene, hero, position, fade_seconds));
    }
    void set_weights(const std::vector<float>& weights) {
        REQUIRE(rig.set_weights(scene, hero, weights));
    }
    void advance(double seconds) { REQUIRE(rig.advance(scene, seconds)); }

    Node joint(std::size_t joint = 0) const { return rig.joint(hero, joint); }
    Transform local(std::size_t joint = 0) const { return scene.local(rig.joint(hero, joint)); }
    float x(std::size_t joint = 0) const { return local(joint).translation.x; }

    std::mutex mutex;
    std::vector<Refusal> refusals;
    Hierarchy scene;
    Rig rig;
    Instance hero;

private:
    Options listening(Options options) {
        options.handler = [this](const Refusal& refusal) {
            const std::lock_guard lock(mutex);
            refusals.push_back(refusal);
        };
        return options;
    }
};

}  // namespace orrery::animation_test
