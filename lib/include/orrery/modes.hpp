// The small choices that calls on a `Hierarchy` take.
#pragma once

#include <cstdint>

namespace orrery {

/// Which of a node's transforms stays as it is when the node changes parent.
enum class Keep : std::uint8_t { local, world };

/// Whose axes a vector or a rotation is given in: the node's own, its parent's or the world's.
enum class Space : std::uint8_t { local, parent, world };

/// Which parts of its parent's world a node takes.
///
/// - Without `translation`, the parent's world position is not added to the node's.
/// - Without `scale`, the node's axes are turned by the parent's `world_rotation`, but are not
///   scaled, sheared or mirrored.
/// - Without `rotation`, they get the parent's scale, shear and mirroring, but not its
///   `world_rotation`.
///
/// Whatever the flags, the node's own translation is turned and scaled by the parent's world.
struct Inherit {
    bool translation = true;
    bool rotation = true;
    bool scale = true;

    friend constexpr bool operator==(const Inherit&, const Inherit&) = default;
};

/// The order in which Euler angles turn about the parent's fixed axes: `xyz` turns about x first,
/// so its matrix is Rz * Ry * Rx. The usual yaw, pitch and roll of a camera is `zxy`.
enum class EulerOrder : std::uint8_t { xyz, xzy, yxz, yzx, zxy, zyx };

}  // namespace orrery
