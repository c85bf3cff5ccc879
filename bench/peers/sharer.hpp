#pragma once

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <map>

namespace bench {

/// Runs the peers' loops on oneTBB's threads. A piece goes to the same thread from frame to frame,
/// unless another is done first, so that an efficiency core does not hold the others up.
class Sharer {
public:
    explicit Sharer(std::size_t threads) : threads_(threads) {}

    std::size_t threads() const { return threads_; }
    void set_threads(std::size_t threads) { threads_ = threads; }

    /// Calls `body(begin, end)` for pieces of the range, which have about `grain` items or more.
    template <class Body>
    void share_out(std::size_t begin, std::size_t end, std::size_t grain, const Body& body) {
        if (threads_ == 1 || end - begin < 2 * grain) {
            body(begin, end);
            return;
        }
        Team& team = teams_.try_emplace(threads_, static_cast<int>(threads_)).first->second;
        team.arena.execute([&] {
            tbb::parallel_for(
                tbb::blocked_range(begin, end, grain),
                [&](const auto& piece) { body(piece.begin(), piece.end()); },
                team.loops[{begin, end}]);
        });
    }

private:
    struct Team {
        explicit Team(int threads) : arena(threads) {}

        tbb::task_arena arena;
        std::map<std::pair<std::size_t, std::size_t>, tbb::affinity_partitioner> loops;
    };

    std::size_t threads_;
    std::map<std::size_t, Team> teams_;
};

}  // namespace bench
