// A skeleton as some tracks pose it, in double precision, for the calls that derive a clip.

#pragma once

#include "animation/assets/clip_data.hpp"
#include "animation/assets/track_values.hpp"

#include <functional>

namespace orrery::detail {

/// Whether it moves by more than the noise that exporters leave.
bool really_moves(const Track& track);

/// The rest pose's value of a property. A vector has 0 as its w.
DoubleQuat rest_value(const SkeletonData& skeleton, std::uint32_t joint, Property property);

/// A track of `value(time)`, which follows the moving `sources`. It has their keys and their jumps,
/// and more keys where they turn far or are splines.
Track resampled(std::uint32_t joint, Property property, std::span<const Track* const> sources,
                const std::function<DoubleQuat(float)>& value);

class PosedTracks {
public:
    /// Takes tracks by joint and property. Both have to outlive it.
    PosedTracks(const SkeletonData& skeleton, std::span<const Track> tracks)
        : skeleton_(skeleton), tracks_(tracks) {}

    /// Null if there is none.
    const Track* track(std::uint32_t joint, Property property) const;

    /// Those of `properties` of `joints` that really move.
    std::vector<const Track*> moving(std::span<const std::uint32_t> joints,
                                     std::initializer_list<Property> properties) const;

    DoubleQuat value(std::uint32_t joint, Property property, float time) const;

    /// The product of the locals of `path`, which goes from a joint up through some of its
    /// ancestors.
    Affine product(std::span<const std::uint32_t> path, float time) const;

private:
    const SkeletonData& skeleton_;
    std::span<const Track> tracks_;
};

inline constexpr std::initializer_list<Property> all_properties{
    Property::translation, Property::rotation, Property::scale};

/// Before any key.
inline constexpr float at_first_keys = std::numeric_limits<float>::lowest();

}  // namespace orrery::detail
