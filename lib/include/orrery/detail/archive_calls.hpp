// The compiled side of `save` and `load`.
#pragma once

#include <orrery/detail/calls.hpp>
#include <orrery/detail/ik_calls.hpp>
#include <orrery/result.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace orrery::detail {

using Saved = Result<std::vector<std::byte>>;

struct OrbitsAccess {
    static auto& list(auto& orbits) { return orbits.list_; }
};

ORRERY_API Saved save_scene(const Scene& scene) noexcept;
ORRERY_API Status load_scene(Scene& scene, std::span<const std::byte> bytes) noexcept;
ORRERY_API Saved save_orbits(const Scene& scene, const MotionList& list) noexcept;
ORRERY_API Status load_orbits(const Scene& scene, MotionList& list,
                              std::span<const std::byte> bytes) noexcept;
ORRERY_API Saved save_solver(const Scene& scene, const IkState& state) noexcept;
ORRERY_API Status load_solver(const Scene& scene, IkState& state,
                              std::span<const std::byte> bytes) noexcept;

}  // namespace orrery::detail
