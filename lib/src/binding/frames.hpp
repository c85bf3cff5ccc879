// What inverse kinematics reads and writes: the spaces in which nodes turn, and their rotations.
//
// A node's world is frame * R * stretch. Its frame has the axes that it inherits, and lies at the
// node. Its stretch is its scale and its remainder. So whatever those are, turning a node is a true
// rotation within its frame. Callers set the floating-point mode.
#pragma once

#include "maths/algebra.hpp"

#include <orrery/detail/calls.hpp>

#include <cstddef>
#include <cstdint>

namespace orrery::detail {

/// 0 for a dead node. The other calls take the slots of living nodes.
std::uint32_t find_slot(const Scene& scene, Node node);

/// Whether `slot` lies below `above`, and is carried round when that turns. With `axes` its axes
/// have to be carried too. Costs the levels between them.
bool follows(const Scene& scene, std::uint32_t above, std::uint32_t slot, bool axes);

Basis stretch_of(const Scene& scene, std::uint32_t slot);

/// The frame of a slot that follows `above`, in the frame of `above` if that had no rotation.
Affine frame_below(const Scene& scene, std::uint32_t above, std::uint32_t slot);

struct StoredRotation {
    Quat narrow;      ///< What `Hierarchy::local` gives.
    DoubleQuat wide;  ///< The same, or a precise node's own.
};

StoredRotation rotation_of(const Scene& scene, std::uint32_t slot);

/// Takes a rotation that is near enough to unit length. Cannot fail. Threads may store to distinct
/// nodes at once.
void store_rotation(Scene& scene, std::uint32_t slot, const DoubleQuat& rotation);

/// Composes frames from the locals as they are now, and remembers the worlds on the way, so that
/// related nodes cost a step or two each. While it lives, no ancestor of a slot that it was asked
/// about may change. It takes 25 KB of stack.
class FrameReader {
public:
    explicit FrameReader(const Scene& scene) : scene_(scene) {}

    /// Relative to the scene's origin, as a world is.
    Affine frame_of(std::uint32_t slot);

private:
    static constexpr std::size_t capacity = 256;

    // A union, so that a reader starts without filling its worlds.
    union Remembered {
        Remembered() {}
        Affine world;
    };

    static std::size_t place_for(std::uint32_t slot) { return slot * 0x9E3779B1U >> 24; }

    /// Not relative to the origin.
    const Affine& world_of(std::uint32_t slot);

    const Scene& scene_;
    std::uint32_t slots_[capacity] = {};
    Remembered worlds_[capacity];
};

}  // namespace orrery::detail
