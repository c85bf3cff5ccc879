#pragma once

#include "hierarchy/locals/locals.hpp"
#include "hierarchy/worlds/world_evaluator.hpp"

namespace orrery::detail {

/// The distance from its parent at which a float places a node no better than to 0.0001.
inline constexpr double far_away = 1024;

/// Finds the local that gives a node a wanted world. Positions here are not relative to the origin.
class LocalSolver {
public:
    /// For a node with this local and these traits, under `parent`.
    LocalSolver(const Scene& scene, const DoubleWorld& parent, const Local& start,
                std::uint8_t traits)
        : local(start), scene_(scene), parent_(parent), traits_(traits) {}

    DoubleWorld world() const { return compose(parent_, local, traits_); }

    Error set_world(const Affine& world);
    Error set_position(const Double3& position);
    void set_rotation(const DoubleQuat& rotation);

    Error translate(const Double3& offset, Space space);
    void rotate(const DoubleQuat& rotation, Space space);
    Error look_at(const Double3& target, const Double3& up);

    Local local;

private:
    void set_translation(const Double3& translation);

    const Scene& scene_;
    DoubleWorld parent_;
    std::uint8_t traits_;
};

/// Gives the node this world rotation, unless it is invalid or the one that would be read.
Error solve_rotation(LocalSolver& solver, bool root, Quat rotation);

inline Float3 position_of(const Matrix4& world) {
    return {world.columns[3][0], world.columns[3][1], world.columns[3][2]};
}

}  // namespace orrery::detail
