#pragma once

#include <orrery/animation/layer.hpp>

#include "animation/page.hpp"
#include "animation/playback.hpp"
#include "animation/sampler.hpp"

#include <array>
#include <cstddef>
#include <span>

namespace orrery::detail {

/// Combines the layers of an instance into a pose, a property of a page at a time. It is one
/// thread's work space.
class Mixer {
public:
    Mixer(InstructionSet set, std::span<const Trs> rest) : set_(set), rest_(rest), sampler_(set) {}

    /// Chooses what the calls below are about. Returns, for each property, the joints that any
    /// layer keys.
    std::array<JointSet, property_count> select(const Playback& playback, std::size_t page);

    /// These put the values of `joints`, a set that is not empty, at their places in a `PageOf`
    /// them, and may spoil its other entries.
    void rotations(JointSet joints, Quat* pose);
    void vectors(Property property, JointSet joints, Float3* pose);

private:
    template <class Value>
    struct Buffers {
        PageOf<Value> blend{}, layer{};
    };

    /// The part of the page that is being mixed.
    template <class Value>
    struct Part {
        Property property;
        Value Trs::*field;
        JointSet joints;
        Buffers<Value>& buffers;
    };

    template <class Value>
    void mix_fades(const Part<Value>& part, Value* pose);
    template <class Value>
    void mix_blend(const Part<Value>& part, std::size_t first, std::size_t count, Value* out);
    template <class Value>
    void sample_layer(const Part<Value>& part, std::size_t first, std::span<const Layer> blend,
                      std::size_t layer, Value* out);
    template <class Value>
    void fill_with_rest(const Part<Value>& part, JointSet joints, Value* out) const;

    /// Moves each of `joints` in `pose` towards `target` by its weight.
    void move_towards(Quat* pose, const Quat* target, JointSet joints, Weights weights) const;
    static void move_towards(Float3* pose, const Float3* target, JointSet joints, Weights weights);

    InstructionSet set_;
    std::span<const Trs> rest_;
    const Playback* playback_ = nullptr;
    std::size_t first_joint_ = 0;
    std::array<const ClipPage*, Playback::layer_capacity> pages_{};
    Sampler sampler_;
    PageOf<float> weights_{};
    Buffers<Quat> rotations_;
    Buffers<Float3> vectors_;
};

}  // namespace orrery::detail
