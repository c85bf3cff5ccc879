#pragma once

namespace orrery::detail {

/// Makes it safe to unload the module that holds Orrery, although oneTBB's workers outlive it. Call
/// it after each parallel run, with any address in the module that holds oneTBB.
void prepare_for_unloading(const void* in_pool_module) noexcept;

}  // namespace orrery::detail
