// The calls that choose what an instance plays, and those that read it back.
#include <orrery/animation/playing.hpp>

#include "animation/instances/playback_editor.hpp"
#include "animation/instances/settings.hpp"

namespace orrery {
namespace {

using detail::Access;
using detail::check_setting;
using detail::InstanceState;
using detail::layer_at;
using detail::Playback;
using detail::PlaybackEditor;
using detail::refuse_call;
using detail::refuse_on_error;
using detail::state_of;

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
    if (const Status status = detail::check_weights(state, weights); !status) {
        return refuse_call(scene, "Rig::set_weights", status.error, status.index);
    }
    detail::store_weights(*state, weights);
    return {};
}

Status Rig::set_speed(const Hierarchy& scene, Instance instance, double speed,
                      std::size_t layer) noexcept {
    InstanceState* const state = state_of(table_, instance);
    const std::size_t found = layer_at(state, layer);
    if (const Error error = check_setting(state, found, speed); error != Error::none) {
        return refuse_call(scene, "Rig::set_speed", error);
    }
    state->playback.layers[found].speed = speed;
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
    state->playback.set_time(found, time);
    state->own.note(detail::Edit::restart);
    table_->update_playing(instance.index());
    return {};
}

Status Rig::set_paused(const Hierarchy& scene, Instance instance, bool paused) noexcept {
    InstanceState* const state = state_of(table_, instance);
    if (state == nullptr) {
        return refuse_call(scene, "Rig::set_paused", Error::dead_handle);
    }
    // Joints that were disabled have yet to be given the pose at which it stops.
    InstanceState::Settings& own = state->own;
    if (!std::exchange(own.paused, paused) && paused && own.row != no_index &&
        table_->rows.head(own.row).skipped) {
        own.note(detail::Edit::restart);
    }
    table_->update_playing(instance.index());
    return {};
}

bool Rig::paused(Instance instance) const noexcept {
    InstanceState* const state = state_of(table_, instance);
    return state != nullptr && state->own.paused;
}

double Rig::time(Instance instance, std::size_t layer) const noexcept {
    const detail::StandardFloatMode mode;
    const InstanceState* const state = state_of(table_, instance);
    const std::size_t found = layer_at(state, layer);
    return found != Playback::no_layer ? state->playback.layers[found].time() : 0;
}

bool Rig::finished(Instance instance, std::size_t layer) const noexcept {
    const InstanceState* const state = state_of(table_, instance);
    const std::size_t found = layer_at(state, layer);
    return found != Playback::no_layer && state->playback.finished(found);
}

}  // namespace orrery
