// The calls of a `Rig` that choose what an instance plays.
#include <orrery/animation/rig.hpp>

#include "animation/rig_calls.hpp"
#include "jobs/float_mode.hpp"
#include "maths/algebra.hpp"

#include <algorithm>

namespace orrery {
namespace {

using detail::InstanceState;
using detail::InstanceTable;
using detail::PlayingLayer;
using detail::refuse_call;
using detail::state_of;

/// The layers of an instance's latest blend: none if it is dead or has played nothing.
std::span<const PlayingLayer> latest_blend(const InstanceTable* table, Instance instance) {
    const InstanceState* state = state_of(table, instance);
    return state != nullptr ? state->playback.latest() : std::span<const PlayingLayer>();
}

/// For a weight or a length of time.
Error check_amount(double amount) {
    if (!detail::finite(amount)) {
        return Error::not_finite;
    }
    return amount < 0 ? Error::invalid_argument : Error::none;
}

Error check_layer(const Layer& layer, std::size_t joints) {
    if (!detail::finite(layer.time) || !detail::finite(layer.speed)) {
        return Error::not_finite;
    }
    if (layer.clip.joint_count() > joints || layer.wrap > Wrap::ping_pong) {
        return Error::invalid_argument;
    }
    if (const std::size_t weights = layer.joint_weights.values().size();
        weights != 0 && weights != joints) {
        return Error::size_mismatch;
    }
    return check_amount(layer.weight);
}

/// For a new speed or time.
Error check_setting(const InstanceState* state, std::size_t layer, double value) {
    if (state == nullptr) {
        return Error::dead_handle;
    }
    const std::span<const PlayingLayer> layers = state->playback.latest();
    if (layer >= layers.size() || (layer > 0 && layers[layer].synchronized)) {
        return Error::invalid_argument;
    }
    return detail::finite(value) ? Error::none : Error::not_finite;
}

}  // namespace

Status Rig::play(const Hierarchy& scene, Instance instance, const Layer& layer,
                 double fade_seconds) noexcept {
    return start(scene, "Rig::play", instance, {&layer, 1}, fade_seconds);
}

Status Rig::blend(const Hierarchy& scene, Instance instance, std::span<const Layer> layers,
                  double fade_seconds) noexcept {
    return start(scene, "Rig::blend", instance, layers, fade_seconds);
}

Status Rig::start(const Hierarchy& scene, const char* call, Instance instance,
                  std::span<const Layer> layers, double fade_seconds) noexcept {
    const detail::StandardFloatMode mode;
    InstanceState* const state = state_of(table_, instance);
    if (state == nullptr) {
        return refuse_call(scene, call, Error::dead_handle);
    }
    if (layers.empty() || layers.size() > max_layers) {
        return refuse_call(scene, call, Error::invalid_argument,
                           std::min(layers.size(), max_layers));
    }
    if (const Error error = check_amount(fade_seconds); error != Error::none) {
        return refuse_call(scene, call, error);
    }
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (const Error error = check_layer(layers[i], skeleton_.joint_count());
            error != Error::none) {
            return refuse_call(scene, call, error, i);
        }
    }
    state->edit().start(layers, fade_seconds);
    state->restarted = true;
    table_->update_activity(instance.index());
    return {};
}

Status Rig::set_weights(const Hierarchy& scene, Instance instance,
                        std::span<const float> weights) noexcept {
    InstanceState* const state = state_of(table_, instance);
    if (state == nullptr) {
        return refuse_call(scene, "Rig::set_weights", Error::dead_handle);
    }
    if (weights.size() != state->playback.latest().size()) {
        return refuse_call(scene, "Rig::set_weights", Error::size_mismatch);
    }
    for (std::size_t i = 0; i < weights.size(); ++i) {
        if (const Error error = check_amount(weights[i]); error != Error::none) {
            return refuse_call(scene, "Rig::set_weights", error, i);
        }
    }
    const detail::StandardFloatMode mode;
    const std::span<PlayingLayer> layers = state->edit().latest();
    for (std::size_t i = 0; i < weights.size(); ++i) {
        layers[i].weight = weights[i];
    }
    return {};
}

Status Rig::set_speed(const Hierarchy& scene, Instance instance, double speed,
                      std::size_t layer) noexcept {
    InstanceState* const state = state_of(table_, instance);
    if (const Error error = check_setting(state, layer, speed); error != Error::none) {
        return refuse_call(scene, "Rig::set_speed", error);
    }
    state->playback.latest()[layer].speed = speed;
    return {};
}

Status Rig::set_time(const Hierarchy& scene, Instance instance, double time,
                     std::size_t layer) noexcept {
    const detail::StandardFloatMode mode;
    InstanceState* const state = state_of(table_, instance);
    if (const Error error = check_setting(state, layer, time); error != Error::none) {
        return refuse_call(scene, "Rig::set_time", error);
    }
    state->edit().latest()[layer].set_clock(time);
    state->restarted = true;
    table_->update_activity(instance.index());
    return {};
}

Status Rig::set_paused(const Hierarchy& scene, Instance instance, bool paused) noexcept {
    InstanceState* const state = state_of(table_, instance);
    if (state == nullptr) {
        return refuse_call(scene, "Rig::set_paused", Error::dead_handle);
    }
    state->paused = paused;
    table_->update_activity(instance.index());
    return {};
}

bool Rig::paused(Instance instance) const noexcept {
    InstanceState* const state = state_of(table_, instance);
    return state != nullptr && state->paused;
}

double Rig::time(Instance instance, std::size_t layer) const noexcept {
    const detail::StandardFloatMode mode;
    const std::span<const PlayingLayer> layers = latest_blend(table_, instance);
    return layer < layers.size() ? detail::clip_time(layers, layer) : 0;
}

bool Rig::finished(Instance instance, std::size_t layer) const noexcept {
    const std::span<const PlayingLayer> layers = latest_blend(table_, instance);
    return layer < layers.size() && detail::reached_end(layers, layer);
}

}  // namespace orrery
