// What a clip is made of.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

namespace orrery {

/// The part of a joint's local that a track sets.
enum class Property : std::uint8_t { translation, rotation, scale };

/// What lies between two keys, as glTF defines it. Linear rotation is slerp, the short way.
enum class Interpolation : std::uint8_t { step, linear, cubic_spline };

/// The keys of one property of one joint. Before its first key the track holds that key's value,
/// and likewise after its last.
struct Track {
    std::uint32_t joint = 0;  ///< A position in the skeleton.
    Property property = Property::rotation;
    Interpolation interpolation = Interpolation::linear;

    /// In seconds, and never decreasing. Two keys at one time make a jump: at that time, the second
    /// one counts.
    std::vector<float> times{};

    /// For each key x, y and z, and for a rotation also w. A rotation may have any length but zero.
    /// A cubic spline has three such values for each key: in-tangent, value and out-tangent.
    std::vector<float> values{};

    /// Adds a key at the end, and throws what `std::vector` may. A cubic spline's tangents are
    /// zero.
    void add_key(float time, const glm::vec3& value);
    void add_key(float time, const glm::quat& value);
};

/// The keys of one number that is no part of a pose, such as the weight of a morph target. Its
/// times, values and `add_key` are as a `Track`'s, with one float to a value.
struct Curve {
    /// The caller's own, or a position in `Skeleton::curves`, which gives it a name.
    std::uint32_t number = 0;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times{};
    std::vector<float> values{};

    void add_key(float time, float value);
};

/// A moment of a clip that its player wants to hear of, such as a footstep.
struct Marker {
    float time = 0;        ///< In seconds.
    std::uint32_t id = 0;  ///< The caller's own. It may repeat.

    friend bool operator==(const Marker&, const Marker&) = default;
};

namespace detail {

template <class Keys>
void add_key(Keys& keys, float time, std::initializer_list<float> value) {
    const std::size_t tangent =
        keys.interpolation == Interpolation::cubic_spline ? value.size() : 0;
    keys.times.push_back(time);
    keys.values.resize(keys.values.size() + tangent);
    for (const float number : value) {
        keys.values.push_back(number);
    }
    keys.values.resize(keys.values.size() + tangent);
}

}  // namespace detail

inline void Track::add_key(float time, const glm::vec3& value) {
    detail::add_key(*this, time, {value.x, value.y, value.z});
}

inline void Track::add_key(float time, const glm::quat& value) {
    detail::add_key(*this, time, {value.x, value.y, value.z, value.w});
}

inline void Curve::add_key(float time, float value) { detail::add_key(*this, time, {value}); }

}  // namespace orrery
