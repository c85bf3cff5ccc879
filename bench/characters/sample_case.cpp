#include "characters/sample_case.hpp"

#include "characters/crowd_driver.hpp"
#include "shapes/random.hpp"
#include "suite/loaded_scene.hpp"

#include <orrery/animation.hpp>

#include <cmath>
#include <numbers>

namespace bench {
namespace {

using orrery::shapes::humanoid_joints;
using orrery::shapes::Random;

// Each joint swings to and fro about an axis of its own.
orrery::Clip swinging_clip() {
    constexpr int steps = 60;
    Random random(0);
    std::vector<orrery::Track> tracks;
    for (std::uint32_t joint = 0; joint < humanoid_joints; ++joint) {
        orrery::Track track{.joint = joint};
        const glm::quat rest = random.rotation();
        const glm::vec3 axis = random.rotation() * glm::vec3(1, 0, 0);
        const float reach = random.between(0.2F, 1);
        const float phase = random.between(0, 1);
        for (int key = 0; key <= steps; ++key) {
            const float time = static_cast<float>(key) / 30;
            const float angle = reach * std::sin(2 * std::numbers::pi_v<float> * (time + phase));
            track.add_key(time, rest * glm::angleAxis(angle, axis));
        }
        tracks.push_back(std::move(track));
    }
    return value_of(orrery::Clip::create(tracks));
}

struct SwingingCrowd {
    explicit SwingingCrowd(std::size_t nodes) {
        const orrery::shapes::Shape body = orrery::shapes::crowd(humanoid_joints);
        rig = orrery::Rig(value_of(orrery::Skeleton::create(body.parents, body.locals)));
        require(scene.reserve(nodes));
        Random random(orrery::shapes::default_seed);
        orrery::Layer layer{.clip = swinging_clip()};
        while (rig.size() < nodes / humanoid_joints) {
            layer.time = random.between(0, 1) * layer.clip.duration();
            require(rig.play(scene, rig.spawn(scene), layer));
        }
        scene.update();
    }

    orrery::Hierarchy scene;
    orrery::Rig rig;
};

}  // namespace

Case sample_case(const SceneSpec& crowd, std::size_t threads) {
    const auto make = [=](GroupCache& cache) {
        SwingingCrowd& swinging = cache.get("swinging " + crowd.name(), [&] {
            return std::make_shared<SwingingCrowd>(crowd.nodes());
        });
        return Workload{.begin = [&swinging, threads] { swinging.scene.set_threads(threads); },
                        .frame =
                            [&swinging] {
                                require(swinging.rig.advance(swinging.scene, frame_seconds));
                                require_updated(swinging.scene.update(), swinging.scene.size());
                            },
                        .items = swinging.scene.size()};
    };
    return {crowd.label("sample", "orrery", threads), make, crowd.label("update", "flat").name()};
}

}  // namespace bench
