// Stands in for an engine's job system in engine_loop.cpp, and in the demo in a browser.
// It knows nothing of Orrery.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

class ThreadPool {
public:
    /// `threads` includes the one that calls `for_each`.
    explicit ThreadPool(std::size_t threads) {
        while (size() < threads) {
            workers_.emplace_back([this] { work_until([this] { return stopping_; }); });
        }
    }

    ~ThreadPool() {
        announce([this] { stopping_ = true; });
        for (std::thread& worker : workers_) {
            worker.join();
        }
    }

    std::size_t size() const { return workers_.size() + 1; }

    /// Calls `task` for each number below `count`, and waits. Calls must not overlap.
    void for_each(std::size_t count, const std::function<void(std::size_t)>& task) {
        announce([&] {
            task_ = &task;
            unstarted_ = unfinished_ = count;
        });
        work_until([this] { return unfinished_ == 0; });
    }

private:
    void announce(const auto& change) {
        const std::lock_guard lock(mutex_);
        change();
        changed_.notify_all();
    }

    void work_until(const auto& done) {
        std::unique_lock lock(mutex_);
        while (!done()) {
            if (unstarted_ == 0) {
                changed_.wait(lock);
                continue;
            }
            const std::size_t number = --unstarted_;
            lock.unlock();
            (*task_)(number);
            lock.lock();
            if (--unfinished_ == 0) {
                changed_.notify_all();
            }
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    const std::function<void(std::size_t)>* task_ = nullptr;
    std::size_t unstarted_ = 0;
    std::size_t unfinished_ = 0;
    bool stopping_ = false;
    std::vector<std::thread> workers_;
};
