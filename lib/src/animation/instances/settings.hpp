// What the calls that set a weight, a speed or a time share with their batches.

#pragma once

#include "animation/instances/playback_editor.hpp"

namespace orrery::detail {

/// `Playback::no_layer` for a dead instance too.
inline std::size_t layer_at(const InstanceState* state, std::size_t position) {
    return state != nullptr ? state->playback.find(position) : Playback::no_layer;
}

/// For a new speed or time.
inline Error check_setting(const InstanceState* state, std::size_t layer, double value) {
    if (state == nullptr) {
        return Error::dead_handle;
    }
    if (layer == Playback::no_layer || state->playback.layers[layer].follows) {
        return Error::invalid_argument;
    }
    return finite(value) ? Error::none : Error::not_finite;
}

/// The index is that of a bad weight.
inline Status check_weights(const InstanceState* state, std::span<const float> weights) {
    if (state == nullptr) {
        return {Error::dead_handle};
    }
    if (weights.size() < state->playback.given_positions ||
        weights.size() > state->playback.positions) {
        return {Error::size_mismatch};
    }
    for (std::uint32_t i = 0; i < weights.size(); ++i) {
        if (const Error error = check_amount(weights[i]); error != Error::none) {
            return {error, i};
        }
    }
    return {};
}

inline void store_weights(InstanceState& state, std::span<const float> weights) {
    state.playback.set_weights(weights);
    state.own.note(Edit::weights);
}

}  // namespace orrery::detail
