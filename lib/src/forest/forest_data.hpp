#pragma once

#include "forest/plan.hpp"
#include "forest/trunk_pool.hpp"
#include "hierarchy/scene.hpp"

#include <atomic>
#include <cstddef>

namespace orrery::detail {

/// What the copies of a `Forest` share. It lies in memory from the host's allocator.
struct ForestData {
    explicit ForestData(Options&& options) : host(std::move(options)), trunks(host.allocator) {}

    Host host;
    ForestPlan plan;
    TrunkPool trunks;
    std::atomic<std::size_t> owners = 1;
};

}  // namespace orrery::detail
