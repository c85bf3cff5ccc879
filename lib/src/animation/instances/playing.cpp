// The calls that choose what an instance plays, and those that read it back.
#include <orrery/animation/playing.hpp>

#include "animation/instances/playback_editor.hpp"
#include "animation/instances/settings.hpp"

namespace orrery {
namespace {

using namespace detail;

/// Calls a function of the instance's editor, and tells the handler of a refusal.
template <class Function, class... Arguments>
Status edit_playback(const char* call, Rig& rig, const Hierarchy& scene, Instance instance,
                     Function function, const Arguments&... arguments) {
    PlaybackEditor editor(rig, scene, instance);
    return refuse_on_error(Access::scene(scene), call,
                           unless_out_of_memory([&] { return (editor.*function)(arguments...); }));
}

}  // namespace

Status Rig::play(const Hierarchy& scene, Instance instance, const Layer& layer,
                 double fade_seconds) noexcept {
    return edit_playback("Rig::play", *this, scene, instance, &PlaybackEditor::blend,
                         std::span(&layer, 1), fade_seconds, PlaybackEditor::From::clips);
}

Status Rig::blend(const Hierarchy& scene, Instance instance, std::span<const Layer> layers,
                  double fade_seconds) noexcept {
    return edit_playback("Rig::blend", *this, scene, instance, &PlaybackEditor::blend, layers,
                         fade_seconds, PlaybackEditor::From::clips);
}

Status fade_from_pose(Rig& rig, const Hierarchy& scene, Instance instance,
                      std::span<const Layer> layers, double fade_seconds) noexcept {
    return edit_playback("fade_from_pose", rig, scene, instance, &PlaybackEditor::blend, layers,
                         fade_seconds, PlaybackEditor::From::joints);
}

Status play_layer(Rig& rig, const Hierarchy& scene, Instance instance, std::size_t position,
                  const Layer& layer, double fade_seconds) noexcept {
    return edit_playback("play_layer", rig, scene, instance, &PlaybackEditor::play_layer, position,
                         layer, fade_seconds);
}

Status fade_layer(Rig& rig, const Hierarchy& scene, Instance instance, std::size_t position,
                  float weight, double seconds) noexcept {
    return edit_playback("fade_layer", rig, scene, instance, &PlaybackEditor::fade_layer, position,
                         weight, seconds);
}

Status stop_layer(Rig& rig, const Hierarchy& scene, Instance instance, std::size_t position,
                  double fade_seconds) noexcept {
    return edit_playback("stop_layer", rig, scene, instance, &PlaybackEditor::stop_layer, position,
                         fade_seconds);
}

Status Rig::set_weights(const Hierarchy& scene, Instance instance,
                        std::span<const float> weights) noexcept {
    InstanceState* const state = state_of(table_, instance);
    if (const Status status = check_weights(state, weights); !status) {
        return refuse_call(scene, "Rig::set_weights", status.error, status.index);
    }
    store_weights(*state, weights);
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
    const StandardFloatMode mode;
    InstanceState* const state = state_of(table_, instance);
    const std::size_t found = layer_at(state, layer);
    if (const Error error = check_setting(state, found, time); error != Error::none) {
        return refuse_call(scene, "Rig::set_time", error);
    }
    state->playback.set_time(found, time);
    state->own.note(Edit::restart);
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
        own.note(Edit::restart);
    }
    table_->update_playing(instance.index());
    return {};
}

bool Rig::paused(Instance instance) const noexcept {
    InstanceState* const state = state_of(table_, instance);
    return state != nullptr && state->own.paused;
}

double Rig::time(Instance instance, std::size_t layer) const noexcept {
    const StandardFloatMode mode;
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
