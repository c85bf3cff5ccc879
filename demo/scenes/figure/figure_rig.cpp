#include "scenes/figure/figure_rig.hpp"

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

constexpr std::size_t idle_layer = gaits.size();
constexpr std::size_t gesture_layer = idle_layer + 1;

/// An arm that gestures alone keeps a little of its swing. Two arms that share a load keep none.
orrery::JointWeights weights_of(Gesture gesture) {
    std::array<float, body::joint_count> weights{};
    const auto cover = [&](body::Joint first, body::Joint end) {
        std::fill(&weights[first], weights.data() + end, 1.0F);
    };
    cover(body::right_collar, body::right_hip);
    if (gesture < Gesture::hold_in_both) {
        weights[body::right_shoulder] = gesture == Gesture::hold_low ? 0.65F : 0.92F;
    } else {
        cover(body::left_collar, body::left_thumb);
    }
    weights[body::jaw] = gesture == Gesture::cheer ? 1 : 0;
    weights[body::pelvis] = gesture == Gesture::sit ? 1 : 0;
    if (gesture >= Gesture::ride) {
        cover(body::left_hip, body::left_toes);
        cover(body::right_hip, body::right_toes);
    }
    return built(orrery::JointWeights::create(weights));
}

}  // namespace

orrery::Curve make_curve(std::uint32_t number, float seconds,
                         std::initializer_list<glm::vec2> keys) {
    orrery::Curve curve{.number = number};
    for (const glm::vec2& key : keys) {
        curve.add_key(key.x * seconds, key.y);
    }
    return curve;
}

GaitMix mix_gaits(float speed) {
    GaitMix mix;
    const Gait& slowest = gaits.front();
    if (speed < slowest.speed) {
        // The steps grow both shorter and rarer: if only shorter, they would not clear the ground.
        const float share = std::sqrt(std::max(speed, 0.0F) / slowest.speed);
        mix.weights.front() = share;
        mix.idle = 1 - share;
        mix.cycles_per_second = share * slowest.speed / slowest.stride;
        return mix;
    }
    std::size_t faster = 1;
    while (faster + 1 < gaits.size() && gaits[faster].speed < speed) {
        ++faster;
    }
    const Gait& from = gaits[faster - 1];
    const Gait& to = gaits[faster];
    const float share = std::min((speed - from.speed) / (to.speed - from.speed), 1.0F);
    mix.weights[faster - 1] = 1 - share;
    mix.weights[faster] = share;
    mix.cycles_per_second = speed / std::lerp(from.stride, to.stride, share);
    return mix;
}

orrery::Skeleton figure_skeleton() {
    std::array<std::uint32_t, body::joint_count> parents{};
    std::array<orrery::Transform, body::joint_count> rest;
    std::array<std::string, body::joint_count> names;
    for (std::size_t joint = 0; joint < body::joint_count; ++joint) {
        const body::JointPlan& plan = body::plan_of(joint);
        parents[joint] = plan.parent;
        names[joint] = plan.name;
        rest[joint].translation = plan.offset;
    }
    const orrery::Skeleton skeleton =
        built(orrery::Skeleton::create(parents, orrery::Strided<orrery::Transform>(rest)));
    return built(skeleton.with_joint_names(names));
}

std::array<FigureLayers, gesture_count> figure_layers() {
    FigureLayers layers;
    for (std::size_t gait = 0; gait < gaits.size(); ++gait) {
        layers[gait] = {.clip = gait_clip(gaits[gait]), .weight = 0, .synchronized = gait != 0};
    }
    layers[idle_layer] = {.clip = idle_clip()};
    std::array<FigureLayers, gesture_count> by_gesture;
    for (std::size_t index = 0; index < gesture_count; ++index) {
        const auto gesture = static_cast<Gesture>(index);
        layers[gesture_layer] = {
            .clip = gesture_clip(gesture), .weight = 0, .joint_weights = weights_of(gesture)};
        by_gesture[index] = layers;
    }
    return by_gesture;
}

orrery::Transform grip(Gesture gesture) {
    return {{0, -0.05F, 0}, glm::angleAxis(-hand_pitch(gesture), glm::vec3(1, 0, 0))};
}

std::string part_name(const Outfit& outfit, std::size_t part) {
    return part == prop_part ? prop_names[static_cast<std::size_t>(outfit.prop)]
                             : body::plan_of(part).name;
}

}  // namespace demo
