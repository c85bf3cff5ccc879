#pragma once

#include <orrery/detail/calls.hpp>
#include <orrery/hierarchy.hpp>

#include <cstddef>
#include <optional>
#include <utility>

namespace orrery {

/// Turning at a steady rate. The node's rotation is a turn of `phase + rate * time` radians about
/// `axis`, followed by `tilt`.
struct Spin {
    double rate = 0;  ///< Radians per unit of time.
    double phase = 0;
    glm::vec3 axis{0, 1, 0};
    glm::quat tilt = detail::no_rotation();
};

/// Circling the parent. The node's translation is the point (`radius`, 0, 0), turned `phase + rate
/// * time` radians about y and then by `tilt`.
struct Orbit {
    double radius = 1;
    double rate = 0;  ///< Radians per unit of time.
    double phase = 0;
    glm::quat tilt = detail::no_rotation();
};

/// What `Orbits` does to one node. A spin sets its rotation and an orbit its translation; the other
/// parts of its local are left alone.
struct Motion {
    std::optional<Spin> spin{};
    std::optional<Orbit> orbit{};
    bool precise = false;  ///< Writes in double precision, for large worlds.
};

/// A source of spinning and orbiting. Each pose is computed from the time alone, so it never
/// drifts, may jump or run backwards, and has the same bits on every platform.
///
///     orrery::Orbits orbits;
///     orbits.add(scene, moon, {.orbit = orrery::Orbit{.radius = 20, .rate = 0.2}});
///     orbits.apply(scene, seconds);  // each frame, before scene.update()
///
/// It keeps no pointer to the hierarchy. Its refusals go to the handler of the hierarchy that the
/// call is given.
class Orbits {
public:
    Orbits() = default;

    /// Allocates nothing yet. A null `allocator` is the C++ heap.
    explicit Orbits(Allocator* allocator) { list_.allocator = allocator; }
    ~Orbits() { detail::release(list_); }

    /// `other` is left as `Orbits()`.
    Orbits(Orbits&& other) noexcept : list_(std::exchange(other.list_, {})) {}
    Orbits& operator=(Orbits&& other) noexcept {
        Orbits taken(std::move(other));
        std::swap(list_, taken.list_);
        return *this;
    }
    Orbits(const Orbits&) = delete;
    Orbits& operator=(const Orbits&) = delete;

    /// Binds `node`, or replaces its motion, in constant time. Fails on a dead node, on a value
    /// that is not finite and on a zero axis or tilt.
    Status add(const Hierarchy& scene, Node node, const Motion& motion) {
        const Spin spin = motion.spin.value_or(Spin{});
        const Orbit orbit = motion.orbit.value_or(Orbit{});
        return detail::add(
            detail::Access::scene(scene), list_, node,
            {motion.spin.has_value(),
             motion.orbit.has_value(),
             motion.precise,
             {spin.rate, spin.phase, detail::plain(spin.axis), detail::plain(spin.tilt)},
             {orbit.radius, orbit.rate, orbit.phase, detail::plain(orbit.tilt)}});
    }

    /// Unbinds `node` in constant time, and says whether it was bound.
    bool remove(Node node) { return detail::remove(list_, node); }

    std::size_t size() const { return detail::size(list_); }

    /// Poses the bound nodes at `time`, as `Hierarchy::apply` does for any source, and drops the
    /// motions of those that have been destroyed. So, though it is const, calls must not overlap.
    Status apply(Hierarchy& scene, double time) const {
        return detail::apply(detail::Access::scene(scene), list_, time);
    }

    /// Makes these bindings a copy of `other`'s, to go with `Hierarchy::copy_from`. Allocates only
    /// where it has less room than `other` uses.
    Status copy_from(const Hierarchy& scene, const Orbits& other) {
        return detail::copy_from(detail::Access::scene(scene), list_, other.list_);
    }

private:
    friend struct detail::OrbitsAccess;

    detail::MotionList list_;
};

}  // namespace orrery
