// The calls that choose what an instance plays, and those that read it back.
#include <orrery/animation/playing.hpp>

#include "animation/instances/playback_editor.hpp"
#include "animation/pose/curves.hpp"
#include "jobs/zone.hpp"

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
    if (layer == Playback::no_layer || state->playback.layers[layer].follows) {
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
    if (weights.size() < state->playback.given_positions ||
        weights.size() > state->playback.positions) {
        return refuse_call(scene, "Rig::set_weights", Error::size_mismatch);
    }
    for (std::size_t i = 0; i < weights.size(); ++i) {
        if (const Error error = detail::check_amount(weights[i]); error != Error::none) {
            return refuse_call(scene, "Rig::set_weights", error, i);
        }
    }
    state->playback.set_weights(weights);
    state->own.edited = true;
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
    state->own.edited = state->own.restarted = true;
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
        own.edited = own.restarted = true;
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

Status write_curves(const Rig& rig, const Hierarchy& scene, std::span<const Instance> instances,
                    std::span<float> values) noexcept {
    using namespace detail;
    const Zone zone(profiler(Access::scene(scene)), "Orrery write_curves");
    const InstanceTable* const table = RigAccess::table(rig);
    for (std::size_t i = 0; i < instances.size(); ++i) {
        if (state_of(table, instances[i]) == nullptr) {
            return refuse_call(scene, "write_curves", Error::dead_handle, i);
        }
    }
    if (instances.empty() || values.empty()) {
        return {};
    }
    if (values.size() % instances.size() != 0) {
        return refuse_call(scene, "write_curves", Error::size_mismatch);
    }
    constexpr std::size_t grain = 4096;  // In curves.
    const std::size_t each = values.size() / instances.size();
    scene.parallel_for(
        instances.size(), grain / each + 1, [&](std::size_t first, std::size_t count) {
            const StandardFloatMode mode;
            for (std::size_t i = first; i < first + count; ++i) {
                mix_curves(table->state(instances[i].index()).plans.current(), table->held,
                           rig.skeleton().curves(), values.subspan(i * each, each));
            }
        });
    return {};
}

}  // namespace orrery
