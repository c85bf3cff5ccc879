// The calls that choose what an instance plays.
#include <orrery/animation/playing.hpp>

#include "animation/instances/playback_editor.hpp"

namespace orrery {
namespace {

using detail::Access;
using detail::InstanceState;
using detail::Playback;
using detail::PlaybackEditor;
using detail::refuse_call;
using detail::refuse_on_error;
using detail::state_of;

/// `Playback::no_layer` for a dead instance too.
std::size_t layer_at(const InstanceState* state, std::size_t position) {
    return state != nullptr ? state->playback.find(position) : Playback::no_layer;
}

/// For a new speed or time.
Error check_setting(const InstanceState* state, std::size_t layer, double value) {
    if (state == nullptr) {
        return Error::dead_handle;
    }
    if (layer == Playback::no_layer || state->playback.layers()[layer].follows) {
        return Error::invalid_argument;
    }
    return detail::finite(value) ? Error::none : Error::not_finite;
}

}  // namespace

Status Rig::play(const Hierarchy& scene, Instance instance, const Layer& layer,
                 double fade_seconds) noexcept {
    return refuse_on_error(Access::scene(scene), "Rig::play",
                           PlaybackEditor(*this, scene, instance)
                               .blend({&layer, 1}, fade_seconds, PlaybackEditor::From::clips));
}

Status Rig::blend(const Hierarchy& scene, Instance instance, std::span<const Layer> layers,
                  double fade_seconds) noexcept {
    return refuse_on_error(Access::scene(scene), "Rig::blend",
                           PlaybackEditor(*this, scene, instance)
                               .blend(layers, fade_seconds, PlaybackEditor::From::clips));
}

Status fade_from_pose(Rig& rig, const Hierarchy& scene, Instance instance,
                      std::span<const Layer> layers, double fade_seconds) noexcept {
    return refuse_on_error(Access::scene(scene), "fade_from_pose",
                           PlaybackEditor(rig, scene, instance)
                               .blend(layers, fade_seconds, PlaybackEditor::From::joints));
}

Status play_layer(Rig& rig, const Hierarchy& scene, Instance instance, std::size_t position,
                  const Layer& layer, double fade_seconds) noexcept {
    return refuse_on_error(
        Access::scene(scene), "play_layer",
        PlaybackEditor(rig, scene, instance).play_layer(position, layer, fade_seconds));
}

Status fade_layer(Rig& rig, const Hierarchy& scene, Instance instance, std::size_t position,
                  float weight, double seconds) noexcept {
    return refuse_on_error(
        Access::scene(scene), "fade_layer",
        PlaybackEditor(rig, scene, instance).fade_layer(position, weight, seconds));
}

Status stop_layer(Rig& rig, const Hierarchy& scene, Instance instance, std::size_t position,
                  double fade_seconds) noexcept {
    return refuse_on_error(Access::scene(scene), "stop_layer",
                           PlaybackEditor(rig, scene, instance).stop_layer(position, fade_seconds));
}

Status Rig::set_weights(const Hierarchy& scene, Instance instance,
                        std::span<const float> weights) noexcept {
    InstanceState* const state = state_of(table_, instance);
    if (state == nullptr) {
        return refuse_call(scene, "Rig::set_weights", Error::dead_handle);
    }
    if (!state->playback.takes_weights(weights.size())) {
        return refuse_call(scene, "Rig::set_weights", Error::size_mismatch);
    }
    for (std::size_t i = 0; i < weights.size(); ++i) {
        if (const Error error = detail::check_amount(weights[i]); error != Error::none) {
            return refuse_call(scene, "Rig::set_weights", error, i);
        }
    }
    const detail::StandardFloatMode mode;
    table_->edit(instance.index()).set_weights(weights);
    if (state->playback.started() && state->playback.may_mix()) {
        table_->blends.want(instance.index());
    }
    return {};
}

Status Rig::set_speed(const Hierarchy& scene, Instance instance, double speed,
                      std::size_t layer) noexcept {
    InstanceState* const state = state_of(table_, instance);
    const std::size_t found = layer_at(state, layer);
    if (const Error error = check_setting(state, found, speed); error != Error::none) {
        return refuse_call(scene, "Rig::set_speed", error);
    }
    state->playback.set_speed(found, speed);
    return {};
}

Status Rig::set_time(const Hierarchy& scene, Instance instance, double time,
                     std::size_t layer) noexcept {
    const detail::StandardFloatMode mode;
    InstanceState* const state = state_of(table_, instance);
    const std::size_t found = layer_at(state, layer);
    if (const Error error = check_setting(state, found, time); error != Error::none) {
        return refuse_call(scene, "Rig::set_time", error);
    }
    table_->edit(instance.index()).set_time(found, time);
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
    const InstanceState* const state = state_of(table_, instance);
    const std::size_t found = layer_at(state, layer);
    return found != Playback::no_layer ? state->playback.time(found) : 0;
}

bool Rig::finished(Instance instance, std::size_t layer) const noexcept {
    const InstanceState* const state = state_of(table_, instance);
    const std::size_t found = layer_at(state, layer);
    return found != Playback::no_layer && state->playback.finished(found);
}

}  // namespace orrery
