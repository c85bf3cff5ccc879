#include "suite/animation_cases.hpp"

#include "peers/huge_vector.hpp"
#include "shapes/random.hpp"
#include "suite/loaded_scene.hpp"

#include <orrery/animation.hpp>

#ifdef ORRERY_BENCH_GLTF
#include <orrery/gltf.hpp>
#endif

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <stdexcept>

namespace bench {
namespace {

using orrery::shapes::humanoid_joints;
using orrery::shapes::Random;

template <class Asset>
Asset value_of(orrery::Result<Asset> result) {
    if (!result) {
        throw std::runtime_error(result.message());
    }
    return *std::move(result);
}

// Each joint swings to and fro about an axis of its own.
orrery::Clip swinging_clip(std::uint64_t seed, bool uneven) {
    constexpr int steps = 60;
    Random random(seed);
    std::vector<orrery::Track> tracks;
    for (std::uint32_t joint = 0; joint < humanoid_joints; ++joint) {
        orrery::Track track{.joint = joint};
        const glm::quat rest = random.rotation();
        const glm::vec3 axis = random.rotation() * glm::vec3(1, 0, 0);
        const float reach = random.between(0.2F, 1);
        const float phase = random.between(0, 1);
        for (int key = 0; key <= steps; ++key) {
            const float jitter = uneven && key % steps != 0 ? random.between(-0.45F, 0.45F) : 0;
            const float time = (static_cast<float>(key) + jitter) / 30;
            const float angle = reach * std::sin(2 * std::numbers::pi_v<float> * (time + phase));
            track.add_key(time, rest * glm::angleAxis(angle, axis));
        }
        tracks.push_back(std::move(track));
    }
    return value_of(orrery::Clip::create(tracks));
}

struct AnimatedCrowd {
    AnimatedCrowd(const orrery::Skeleton& skeleton, std::vector<orrery::Layer> layers,
                  std::size_t count)
        : rig(skeleton) {
        require(scene.reserve(count * skeleton.joint_count()));
        Random random(orrery::shapes::default_seed);
        while (instances.size() < count) {
            instances.push_back(rig.spawn(scene));
            for (orrery::Layer& layer : layers) {
                layer.time = random.between(0, 1) * layer.clip.duration();
            }
            require(rig.blend(scene, instances.back(), layers));
        }
        scene.update();
    }

    orrery::Statistics advance() {
        require(rig.advance(scene, 1.0 / 60));
        return scene.update();
    }

    orrery::Hierarchy scene;
    orrery::Rig rig;
    std::vector<orrery::Instance> instances;
};

// The clips that humanoids play.
struct ClipMix {
    std::size_t clips = 1;
    bool uneven = false;
};

AnimatedCrowd& humanoids(GroupCache& cache, const SceneSpec& crowd, const ClipMix& mix) {
    const std::string key = (mix.uneven ? "uneven " : "even ") + std::to_string(mix.clips);
    return cache.get(key + " animated " + crowd.name(), [&] {
        std::vector<orrery::Layer> layers;
        while (layers.size() < mix.clips) {
            layers.push_back({.clip = swinging_clip(layers.size(), mix.uneven),
                              .weight = 1 / static_cast<float>(mix.clips)});
        }
        const orrery::shapes::Shape body = orrery::shapes::crowd(humanoid_joints);
        return std::make_shared<AnimatedCrowd>(
            value_of(orrery::Skeleton::create(body.parents, body.locals)), layers,
            crowd.nodes() / humanoid_joints);
    });
}

// Adds the writing of every character's palette to each frame.
void add_palettes(Workload& work, const AnimatedCrowd& animated) {
    Random random(orrery::shapes::default_seed);
    std::vector<std::uint32_t> joints(humanoid_joints);
    std::iota(joints.begin(), joints.end(), 0);
    std::vector<glm::mat4> binds(humanoid_joints);
    std::generate(binds.begin(), binds.end(), [&] { return to_matrix(random.transform()); });
    const auto buffer = std::make_shared<HugeVector<std::byte>>(48 * animated.scene.size());
    work.frame = [&animated, buffer, animate = work.frame,
                  skin = value_of(orrery::Skin::create(joints, binds))] {
        animate();
        require(animated.rig.write_palettes(
            animated.scene, skin, animated.instances,
            {.bytes = *buffer, .format = orrery::MatrixFormat::rows_3x4}));
    };
}

}  // namespace

std::vector<Case> animation_cases(const SceneSpec& crowd, std::size_t threads) {
    const auto animation = [&](const char* name, const ClipMix& mix, bool palettes) -> Case {
        const auto make = [=](GroupCache& cache) {
            AnimatedCrowd& animated = humanoids(cache, crowd, mix);
            Workload work{
                .begin = [&animated, threads] { animated.scene.set_threads(threads); },
                .frame =
                    [&animated] { require_updated(animated.advance(), animated.scene.size()); },
                .items = animated.scene.size()};
            if (palettes) {
                add_palettes(work, animated);
            }
            return work;
        };
        return {crowd.label(name, "orrery", threads), make, crowd.label("update", "flat").name()};
    };
    return {animation("animate", {}, false), animation("animate-blend", {.clips = 2}, false),
            animation("animate-palettes", {}, true),
            animation("animate-uneven", {.uneven = true}, false)};
}

#ifdef ORRERY_BENCH_GLTF

std::vector<Case> character_cases(const std::filesystem::path& file, std::size_t nodes,
                                  const std::vector<std::size_t>& thread_counts) {
    namespace gltf = orrery::gltf;
    const gltf::Model model = value_of(gltf::load(file, {.meshes = gltf::Need::skip}));
    const auto moving = std::find_if(model.animations().begin(), model.animations().end(),
                                     [](const auto& entry) { return entry.clip.duration() > 0; });
    if (moving == model.animations().end() || model.nodes().empty()) {
        throw std::invalid_argument(file.string() + " has no animation of any length");
    }
    const orrery::Layer layer{.clip = moving->clip};
    const std::size_t count = std::max<std::size_t>(1, nodes / model.nodes().size());
    const auto make_crowd = [=] {
        return std::make_shared<AnimatedCrowd>(model.skeleton(), std::vector{layer}, count);
    };

    std::vector<Case> cases;
    for (const std::size_t threads : thread_counts) {
        const auto make = [=](GroupCache& cache) {
            AnimatedCrowd& animated = cache.get("characters", make_crowd);
            // A real clip need not move every joint.
            const auto note_share = [&animated](Counters& counters) {
                counters["updated_share"] = static_cast<double>(animated.advance().nodes_updated) /
                                            static_cast<double>(animated.scene.size());
            };
            return Workload{.begin = [&animated, threads] { animated.scene.set_threads(threads); },
                            .frame = [&animated] { animated.advance(); },
                            .end = note_share,
                            .items = animated.scene.size()};
        };
        cases.push_back(
            {{"animate", "gltf", count * model.nodes().size(), "orrery", threads}, make});
    }
    return cases;
}

#else

std::vector<Case> character_cases(const std::filesystem::path& /*file*/, std::size_t /*nodes*/,
                                  const std::vector<std::size_t>& /*thread_counts*/) {
    throw std::invalid_argument("--character needs a build with ORRERY_BUILD_GLTF");
}

#endif

}  // namespace bench
