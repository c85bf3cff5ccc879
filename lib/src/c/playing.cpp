#include "c/objects.hpp"

#include <orrery/animation/playing.hpp>

#include <array>

using namespace orrery;
using namespace orrery::c;

static_assert(ORRERY_MAX_LAYERS == max_layers);

namespace {

Layer layer_of(Call& call, const OrreryLayer* given) {
    const OrreryLayer layer = call.need(given).read(given);
    call.need(layer.clip);
    return {.clip = layer.clip != nullptr ? layer.clip->value : Clip(),
            .time = layer.time,
            .speed = layer.speed,
            .wrap = call.choice(layer.wrap, {Wrap::loop, Wrap::clamp, Wrap::ping_pong}),
            .weight = layer.weight,
            .joint_weights =
                layer.joint_weights != nullptr ? layer.joint_weights->value : JointWeights(),
            .synchronized = layer.synchronized != 0,
            .paced = layer.paced != 0,
            .range = {layer.range_start, layer.range_end},
            .phase = static_cast<float>(layer.phase)};
}

/// The layers of one blend, held without allocating.
class BlendLayers {
public:
    BlendLayers(Call& call, const OrreryLayer* given, size_t count)
        : count_(std::min(call.array(given, count).size(), layers_.size())) {
        const auto* next = reinterpret_cast<const std::byte*>(given);
        for (size_t position = 0; position < std::min(count_, max_layers) && !call.refused();
             ++position) {
            const auto* const layer = reinterpret_cast<const OrreryLayer*>(next);
            call.at_entry(position);
            layers_[position] = layer_of(call, layer);
            // The caller's array has the stride of the caller's release.
            next += call.refused() ? 0 : layer->struct_size;
        }
        call.at_entry(no_index);
    }

    std::span<const Layer> all() const { return {layers_.data(), count_}; }

private:
    /// One more than may be played, so that the rig refuses too many as it does in C++.
    std::array<Layer, max_layers + 1> layers_;
    size_t count_;
};

}  // namespace

OrreryStatus orrery_joint_weights_create(const float* values, size_t count,
                                         OrreryJointWeights** weights, OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    const std::span<const float> all = call.output(weights).array(values, count);
    return call.run([&] { return call.give(JointWeights::create(all), weights); });
}

void orrery_joint_weights_destroy(OrreryJointWeights* weights) { delete weights; }

OrreryStatus orrery_layer_init(OrreryLayer* layer, uint32_t struct_size, const OrreryClip* clip) {
    Call call(__func__);
    call.need(layer, clip).check_size<OrreryLayer>(struct_size);
    return call.run([&] {
        const Layer defaults;
        OrreryLayer whole{};
        whole.clip = clip;
        whole.weight = defaults.weight;
        whole.speed = defaults.speed;
        whole.range_end = defaults.range.end;
        layer->struct_size = struct_size;
        fill(layer, whole);
    });
}

// In place of what plays

OrreryStatus orrery_rig_play(OrreryRig* rig, const OrreryHierarchy* scene, OrreryInstance instance,
                             const OrreryLayer* layer, double fade_seconds) {
    Call call(__func__, scene);
    const Layer played = layer_of(call.need(rig), layer);
    return call.run(
        [&] { return rig->value.play(scene->value, instance_of(instance), played, fade_seconds); });
}

OrreryStatus orrery_rig_blend(OrreryRig* rig, const OrreryHierarchy* scene, OrreryInstance instance,
                              const OrreryLayer* layers, size_t count, double fade_seconds,
                              OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const BlendLayers blend(call.need(rig), layers, count);
    return call.run([&] {
        return rig->value.blend(scene->value, instance_of(instance), blend.all(), fade_seconds);
    });
}

OrreryStatus orrery_rig_fade_from_pose(OrreryRig* rig, const OrreryHierarchy* scene,
                                       OrreryInstance instance, const OrreryLayer* layers,
                                       size_t count, double fade_seconds, OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const BlendLayers blend(call.need(rig), layers, count);
    return call.run([&] {
        return fade_from_pose(rig->value, scene->value, instance_of(instance), blend.all(),
                              fade_seconds);
    });
}

// One layer

OrreryStatus orrery_rig_play_layer(OrreryRig* rig, const OrreryHierarchy* scene,
                                   OrreryInstance instance, uint32_t position,
                                   const OrreryLayer* layer, double fade_seconds) {
    Call call(__func__, scene);
    const Layer played = layer_of(call.need(rig), layer);
    return call.run([&] {
        return play_layer(rig->value, scene->value, instance_of(instance), position, played,
                          fade_seconds);
    });
}

OrreryStatus orrery_rig_fade_layer(OrreryRig* rig, const OrreryHierarchy* scene,
                                   OrreryInstance instance, uint32_t position, float weight,
                                   double seconds) {
    return Call(__func__, scene).need(rig).run([&] {
        return fade_layer(rig->value, scene->value, instance_of(instance), position, weight,
                          seconds);
    });
}

OrreryStatus orrery_rig_stop_layer(OrreryRig* rig, const OrreryHierarchy* scene,
                                   OrreryInstance instance, uint32_t position,
                                   double fade_seconds) {
    return Call(__func__, scene).need(rig).run([&] {
        return stop_layer(rig->value, scene->value, instance_of(instance), position, fade_seconds);
    });
}

OrreryStatus orrery_rig_set_speed(OrreryRig* rig, const OrreryHierarchy* scene,
                                  OrreryInstance instance, uint32_t position, double speed) {
    return Call(__func__, scene).need(rig).run([&] {
        return rig->value.set_speed(scene->value, instance_of(instance), speed, position);
    });
}

OrreryStatus orrery_rig_set_time(OrreryRig* rig, const OrreryHierarchy* scene,
                                 OrreryInstance instance, uint32_t position, double time) {
    return Call(__func__, scene).need(rig).run([&] {
        return rig->value.set_time(scene->value, instance_of(instance), time, position);
    });
}

double orrery_rig_time(const OrreryRig* rig, OrreryInstance instance, uint32_t position) {
    return rig != nullptr ? rig->value.time(instance_of(instance), position) : 0;
}

OrreryBool orrery_rig_finished(const OrreryRig* rig, OrreryInstance instance, uint32_t position) {
    return rig != nullptr && rig->value.finished(instance_of(instance), position);
}

// All the layers

OrreryStatus orrery_rig_set_weights(OrreryRig* rig, const OrreryHierarchy* scene,
                                    OrreryInstance instance, const float* weights, size_t count,
                                    OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const std::span<const float> all = call.need(rig).array(weights, count);
    return call.run(
        [&] { return rig->value.set_weights(scene->value, instance_of(instance), all); });
}

OrreryStatus orrery_rig_set_paused(OrreryRig* rig, const OrreryHierarchy* scene,
                                   OrreryInstance instance, OrreryBool paused) {
    return Call(__func__, scene).need(rig).run([&] {
        return rig->value.set_paused(scene->value, instance_of(instance), paused != 0);
    });
}

OrreryBool orrery_rig_paused(const OrreryRig* rig, OrreryInstance instance) {
    return rig != nullptr && rig->value.paused(instance_of(instance));
}

// A crowd in one call

OrreryStatus orrery_rig_set_crowd_weights(OrreryRig* rig, const OrreryHierarchy* scene,
                                          const OrreryInstance* instances, size_t count,
                                          const float* weights, size_t weight_count,
                                          OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const std::span<const Instance> list = instances_of(call.need(rig), instances, count);
    const std::span<const float> all = call.array(weights, weight_count);
    return call.run([&] { return set_weights(rig->value, scene->value, list, all); });
}

OrreryStatus orrery_rig_set_speeds(OrreryRig* rig, const OrreryHierarchy* scene,
                                   const OrreryInstance* instances, size_t count, uint32_t position,
                                   const double* speeds, OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const std::span<const Instance> list = instances_of(call.need(rig), instances, count);
    const std::span<const double> all = call.array(speeds, count);
    return call.run([&] { return set_speeds(rig->value, scene->value, list, all, position); });
}

OrreryStatus orrery_rig_times(const OrreryRig* rig, const OrreryInstance* instances, size_t count,
                              uint32_t position, double* times) {
    Call call(__func__);
    const std::span<const Instance> list = instances_of(call.need(rig), instances, count);
    const std::span<double> out = call.array(times, count);
    return call.run([&] {
        std::transform(list.begin(), list.end(), out.begin(),
                       [&](Instance instance) { return rig->value.time(instance, position); });
    });
}
