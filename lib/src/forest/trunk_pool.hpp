#pragma once

#include "kernels/blocks.hpp"

#include <orrery/allocator.hpp>

#include <cstddef>
#include <mutex>
#include <new>
#include <utility>

namespace orrery::detail {

/// Space for the worlds of a forest's trunk, one array for each call that is in progress. No call
/// waits for another's array, since an executor may run one call inside the other.
class TrunkPool {
public:
    explicit TrunkPool(Allocator& allocator) : allocator_(allocator) {}
    ~TrunkPool() {
        while (spare_ != nullptr) {
            allocator_.deallocate(std::exchange(spare_, spare_->next), bytes(),
                                  alignof(WorldBlock));
        }
    }
    TrunkPool(const TrunkPool&) = delete;
    TrunkPool& operator=(const TrunkPool&) = delete;

    /// Makes the first array, for a trunk of `blocks` blocks.
    [[nodiscard]] bool start(std::size_t blocks) {
        blocks_ = blocks + 1;
        WorldBlock* const first = take();
        if (first != nullptr) {
            give_back(first);
        }
        return first != nullptr;
    }

    /// An array whose slot 0 holds identity, or null if there is no memory.
    WorldBlock* take() {
        const std::lock_guard lock(mutex_);
        void* const memory = spare_ != nullptr ? std::exchange(spare_, spare_->next)
                                               : allocator_.allocate(bytes(), alignof(WorldBlock));
        if (memory == nullptr) {
            return nullptr;
        }
        auto* const worlds = new (memory) WorldBlock;
        store_world(worlds, 0, {});
        return worlds;
    }

    void give_back(WorldBlock* worlds) {
        const std::lock_guard lock(mutex_);
        spare_ = new (worlds) Spare{spare_};
    }

private:
    struct Spare {
        Spare* next;
    };

    std::size_t bytes() const { return blocks_ * sizeof(WorldBlock); }

    Allocator& allocator_;
    std::size_t blocks_ = 0;
    std::mutex mutex_;
    Spare* spare_ = nullptr;
};

}  // namespace orrery::detail
