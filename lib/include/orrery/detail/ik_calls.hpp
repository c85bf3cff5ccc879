// The compiled side of `IkSolver`.
#pragma once

#include <orrery/allocator.hpp>
#include <orrery/detail/calls.hpp>
#include <orrery/detail/plain.hpp>

#include <cstddef>

namespace orrery::detail {

struct PlainLimbGoal {
    Node base, middle, end;
    Float3 target, pole, hinge;
    float weight;
    bool has_pole;
};

struct PlainAimGoal {
    Node base;
    Float3 target, forward, up, world_up;
    float weight, max_angle;
};

/// The caller's goals, with the inline code that knows their layout.
template <class Goal>
struct Goals {
    const void* data;
    std::size_t count;
    Goal (*read)(const void* data, std::size_t position) noexcept;

    Goal operator[](std::size_t position) const { return read(data, position); }
};

struct IkData;

struct IkState {
    IkData* data = nullptr;
    Allocator* allocator = nullptr;
};

struct IkAccess {
    static auto& state(auto& solver) { return solver.state_; }
};

ORRERY_API Status reach(Scene& scene, IkState& state, const Goals<PlainLimbGoal>& goals) noexcept;
ORRERY_API Status aim(Scene& scene, IkState& state, const Goals<PlainAimGoal>& goals) noexcept;
ORRERY_API void restore(Scene& scene, IkState& state) noexcept;
ORRERY_API Status copy_from(const Scene& scene, IkState& state, const IkState& other) noexcept;
ORRERY_API void release(IkState& state) noexcept;

}  // namespace orrery::detail
