#pragma once

#include <orrery/detail/export.hpp>
#include <orrery/detail/shared_data.hpp>
#include <orrery/result.hpp>

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

namespace orrery {

namespace detail {
struct Assets;

}  // namespace detail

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

struct ClipOptions {
    /// A track whose every number stays within this of its first key's is stored as that key alone,
    /// and then costs next to nothing to play. Exporters leave such noise in half of all tracks,
    /// and 1e-5 removes most of it. At 0 only the tracks that are exactly constant are folded.
    float tolerance = 0;
};

/// An animation that never changes. Copies are cheap and share their keys, between threads too.
///
///     orrery::Track nod{.joint = head, .property = orrery::Property::rotation};
///     nod.add_key(0, glm::angleAxis(0.0F, glm::vec3(1, 0, 0)));
///     nod.add_key(1, glm::angleAxis(0.4F, glm::vec3(1, 0, 0)));
///     const orrery::Result<orrery::Clip> clip = orrery::Clip::create({&nod, 1});
///
/// Keys are kept as floats, without loss. Constant tracks cost next to nothing, and those that have
/// the same times are sampled fastest.
class Clip {
public:
    /// A clip with no tracks. Playing it brings an instance back to its rest pose.
    Clip() = default;

    /// Copies the tracks. Fails, naming the track, if it has no keys, times that decrease, a wrong
    /// number of values, a number that is not finite or a zero rotation, or if another track sets
    /// the same property of the same joint.
    ORRERY_ANIMATION_API static Result<Clip> create(std::span<const Track> tracks) noexcept;

    /// Also fails on a tolerance that is negative or not finite.
    ORRERY_ANIMATION_API static Result<Clip> create(std::span<const Track> tracks,
                                                    const ClipOptions& options) noexcept;

    /// A clip runs from 0 to its last key.
    double duration() const { return duration_; }

    /// The greatest joint of any track, plus one: the smallest skeleton that can play this.
    std::size_t joint_count() const { return joint_count_; }

    /// A copy of the tracks as they are stored, by joint and property: rotations are of unit length
    /// unless they are a spline's, and a constant track has one key, at its last time. Fails
    /// without memory.
    ORRERY_ANIMATION_API Result<std::vector<Track>> tracks() const noexcept;

private:
    friend struct detail::Assets;

    detail::SharedPointer<detail::SharedData> data_;
    float duration_ = 0;
    std::uint32_t joint_count_ = 0;
};

namespace detail {

inline void add_key(Track& track, float time, std::initializer_list<float> value) {
    const std::size_t tangent =
        track.interpolation == Interpolation::cubic_spline ? value.size() : 0;
    track.times.push_back(time);
    track.values.resize(track.values.size() + tangent);
    for (const float number : value) {
        track.values.push_back(number);
    }
    track.values.resize(track.values.size() + tangent);
}

}  // namespace detail

inline void Track::add_key(float time, const glm::vec3& value) {
    detail::add_key(*this, time, {value.x, value.y, value.z});
}

inline void Track::add_key(float time, const glm::quat& value) {
    detail::add_key(*this, time, {value.x, value.y, value.z, value.w});
}

}  // namespace orrery
