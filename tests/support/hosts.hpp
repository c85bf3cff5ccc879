// Stand-ins for what an engine supplies: its job system, its memory and its procedural motion.
#pragma once

#include <orrery/hierarchy.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <new>
#include <thread>
#include <utility>
#include <vector>

namespace orrery::test {

/// Calls `body(0)` to `body(count - 1)` at once, each on a new thread.
template <class Body>
void on_threads(std::size_t count, const Body& body) {
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        threads.emplace_back([&body, i] { body(i); });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
}

/// Plain threads, which ThreadSanitizer can see into.
class ThreadExecutor final : public Executor {
public:
    std::size_t concurrency() const noexcept override { return 8; }
    void run(std::size_t tasks, Job job) noexcept override { on_threads(tasks, job); }
};

/// Claims eight threads, and then runs the tasks one by one, the last first.
class InlineExecutor final : public Executor {
public:
    std::size_t runs = 0;
    std::size_t most_tasks = 0;

    std::size_t concurrency() const noexcept override { return 8; }
    void run(std::size_t tasks, Job job) noexcept override {
        ++runs;
        most_tasks = tasks > most_tasks ? tasks : most_tasks;
        while (tasks > 0) {
            job(--tasks);
        }
    }
};

/// Counts requests, refuses them on demand, and notes breaches of `Allocator`'s contract.
class MeteredAllocator final : public Allocator {
public:
    static constexpr std::size_t plenty = SIZE_MAX;

    std::size_t grants_left = plenty;  ///< When these are used up, every request is refused.
    std::size_t requests = 0;
    std::size_t bytes_held = 0;
    std::atomic<bool> misused = false;

    void* allocate(std::size_t bytes, std::size_t alignment) noexcept override {
        const std::unique_lock lock = enter();
        ++requests;
        if (alignment > 64 || (alignment & (alignment - 1)) != 0) {
            misused = true;
        }
        if (grants_left == 0) {
            return nullptr;
        }
        --grants_left;
        void* memory = ::operator new (bytes, std::align_val_t{alignment}, std::nothrow);
        // A host's memory is not zeroed.
        std::memset(memory, 0xCD, bytes);
        blocks_[memory] = {bytes, alignment};
        bytes_held += bytes;
        return memory;
    }

    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) noexcept override {
        const std::unique_lock lock = enter();
        if (blocks_[memory] != std::pair(bytes, alignment)) {
            misused = true;
        }
        blocks_.erase(memory);
        bytes_held -= bytes;
        ::operator delete (memory, std::align_val_t{alignment});
    }

private:
    std::unique_lock<std::mutex> enter() {
        std::unique_lock lock(mutex_, std::try_to_lock);
        if (!lock) {
            misused = true;
            lock.lock();
        }
        return lock;
    }

    std::mutex mutex_;
    std::map<void*, std::pair<std::size_t, std::size_t>> blocks_;
};

/// A source made of a list and a function.
class FunctionSource final : public Source {
public:
    using Function = std::function<void(std::size_t first, std::size_t count, LocalWriter& out)>;

    FunctionSource(std::vector<Node> nodes, Function function, std::size_t group_size = 1)
        : nodes_(std::move(nodes)), function_(std::move(function)), group_size_(group_size) {}

    std::span<const Node> nodes() const noexcept override { return nodes_; }
    void supply(std::size_t first, std::size_t count, LocalWriter& out) const noexcept override {
        function_(first, count, out);
    }
    std::size_t group_size() const noexcept override { return group_size_; }

private:
    std::vector<Node> nodes_;
    Function function_;
    std::size_t group_size_;
};

}  // namespace orrery::test
