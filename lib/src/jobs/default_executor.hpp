#pragma once

#include <orrery/executor.hpp>

#include <cstddef>

namespace orrery::detail {

/// The caller's oneTBB arena, or, in a build without oneTBB, the calling thread.
class DefaultExecutor final : public Executor {
public:
    std::size_t concurrency() const noexcept override;
    void run(std::size_t tasks, Job job) noexcept override;
};

}  // namespace orrery::detail
