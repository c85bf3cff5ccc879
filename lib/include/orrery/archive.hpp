// Saving and loading. An archive has the same bytes on every platform, and every later release
// loads it. docs/saving.md gives the format.
#pragma once

#include <orrery/detail/archive_calls.hpp>
#include <orrery/hierarchy.hpp>
#include <orrery/ik.hpp>
#include <orrery/orbits.hpp>
#include <orrery/result.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace orrery {

/// All that was authored in `scene`, pending edits and the last two ticks included, in linear time.
/// The bytes depend on the edits alone: not on threads, nor on when `update` was called. They come
/// from the C++ heap, and the call fails only if that has no memory. It may overlap const calls.
///
///     const auto bytes = orrery::save(scene);
///     orrery::load(other, *bytes);
inline Result<std::vector<std::byte>> save(const Hierarchy& scene) {
    return detail::save_scene(detail::Access::scene(scene));
}

/// Replaces all of `scene` with what was saved, in parallel and in linear time. Handles now mean
/// what they did then, dead ones stay dead, and the same edits give the same handles and bits. Drop
/// any handle that the saved hierarchy never gave out, as after `Hierarchy::copy_from`.
///
/// The scene keeps its `Options`, but not the room that was reserved. It has been updated, every
/// node is reported as changed or as disabled, and none has moved since the last frame.
///
/// It is all or nothing, so it needs memory for both scenes at once. `bytes` need not be aligned,
/// and may come from anywhere: each value is checked as its setter would check it, and the memory
/// taken is in proportion to their length.
inline Status load(Hierarchy& scene, std::span<const std::byte> bytes) {
    return detail::load_scene(detail::Access::scene(scene), bytes);
}

/// The motions of the nodes that live in `scene`. Those of destroyed nodes are left out.
inline Result<std::vector<std::byte>> save(const Orbits& orbits, const Hierarchy& scene) {
    return detail::save_orbits(detail::Access::scene(scene), detail::OrbitsAccess::list(orbits));
}

/// Replaces all the motions of `orbits`, or none. Load the scene first: as `Orbits::add` does, this
/// fails on a node that is not alive.
inline Status load(Orbits& orbits, const Hierarchy& scene, std::span<const std::byte> bytes) {
    return detail::load_orbits(detail::Access::scene(scene), detail::OrbitsAccess::list(orbits),
                               bytes);
}

/// What the solver remembers of the nodes that live in `scene`: the rotations that it turned them
/// from.
inline Result<std::vector<std::byte>> save(const IkSolver& solver, const Hierarchy& scene) {
    return detail::save_solver(detail::Access::scene(scene), detail::IkAccess::state(solver));
}

/// Replaces all that `solver` remembers, or nothing. Fails on a node that is not alive in `scene`.
inline Status load(IkSolver& solver, const Hierarchy& scene, std::span<const std::byte> bytes) {
    return detail::load_solver(detail::Access::scene(scene), detail::IkAccess::state(solver),
                               bytes);
}

}  // namespace orrery
