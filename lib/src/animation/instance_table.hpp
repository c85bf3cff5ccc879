// The instances of a rig, packed so that those to be posed come first. Their nodes are then one
// list for `apply`, and a paused instance is never visited.
//
//     slots:    by Instance::index(), the generation and the place
//     places:   [ active ... | idle ... ]
//     nodes:    [ joints of place 0 | joints of place 1 | ... ]
#pragma once

#include <orrery/allocator.hpp>
#include <orrery/animation/rig.hpp>

#include "animation/page.hpp"
#include "animation/playback.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <optional>
#include <span>
#include <vector>

namespace orrery::detail {

/// Lets a standard container use the host's `Allocator`, or the C++ heap if that is null.
template <class T>
struct HostAllocator {
    static_assert(alignof(T) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__);

    using value_type = T;

    Allocator* host;

    explicit HostAllocator(Allocator* allocator) : host(allocator) {}
    template <class Other>
    HostAllocator(const HostAllocator<Other>& other) : host(other.host) {}

    T* allocate(std::size_t count) {
        void* memory = host ? host->allocate(count * sizeof(T), alignof(T))
                            : ::operator new(count * sizeof(T));
        if (!memory) {
            throw std::bad_alloc();
        }
        return static_cast<T*>(memory);
    }

    void deallocate(T* memory, std::size_t count) noexcept {
        if (host) {
            host->deallocate(memory, count * sizeof(T), alignof(T));
        } else {
            ::operator delete(memory);
        }
    }

    friend bool operator==(const HostAllocator&, const HostAllocator&) = default;
};

/// The state of one instance.
struct InstanceState {
    std::uint32_t slot = 0;
    bool paused = false;
    bool edited = false;      ///< Its layers, or their times, were set since it was last posed.
    bool incomplete = false;  ///< Some of its joints may be dead or null.
    Playback playback{};
};

class InstanceTable {
public:
    /// Null if there is no memory.
    static InstanceTable* create(Allocator* allocator, std::size_t joints) noexcept;
    static void destroy(InstanceTable* table) noexcept;

    /// These two fail, and change nothing, if there is no memory.
    bool reserve(std::size_t count) noexcept;
    bool copy_from(const InstanceTable& other) noexcept;

    /// Becomes as a new table is, but keeps its memory.
    void reset(std::size_t joints) noexcept;

    /// Makes room for one more instance, and gives the nodes to fill in before `add`.
    std::optional<std::span<Node>> prepare() noexcept;
    Instance add() noexcept;
    void remove(std::size_t place) noexcept;

    /// Moves an instance to the side that it now belongs on.
    void settle(std::size_t place) noexcept;

    /// After a frame: idles the paused instances that were active in order to be posed once.
    void idle_paused() noexcept;

    std::optional<std::size_t> find(Instance instance) const {
        const auto generation = static_cast<std::uint32_t>(instance.bits() >> 32);
        if (generation % 2 == 0 || instance.index() >= slots_.size() ||
            slots_[instance.index()].generation != generation) {
            return std::nullopt;
        }
        return slots_[instance.index()].place;
    }

    std::size_t size() const { return states_.size(); }
    std::size_t index_count() const { return slots_.size(); }
    std::size_t active_count() const { return active_; }
    std::span<const Node> active_nodes() const { return {nodes_.data(), active_ * joints_}; }

    /// For `SourceView::independent`.
    bool* independent() { return &independent_; }

    InstanceState& state(std::size_t place) { return states_[place]; }
    const InstanceState& state(std::size_t place) const { return states_[place]; }
    std::span<const Node> nodes(std::size_t place) const {
        return {nodes_.data() + place * joints_, joints_};
    }

    /// Whether `node` came from `nodes`, and so would move as the table grows.
    bool holds(const Node* node) const {
        const std::less<> before;
        return !before(node, nodes_.data()) && before(node, nodes_.data() + nodes_.size());
    }

    /// For each page and property, the joints that the instance's clips keyed when it was last
    /// posed.
    std::span<JointSet> driven(std::size_t place) {
        return {driven_.data() + place * set_count(), set_count()};
    }

private:
    template <class T>
    using Array = std::vector<T, HostAllocator<T>>;

    static constexpr std::uint32_t no_slot = UINT32_MAX;

    struct Slot {
        std::uint32_t generation = 0;  ///< Odd while the slot is in use.
        std::uint32_t place = 0;       ///< While it is free, the next free slot.
    };

    InstanceTable(Allocator* allocator, std::size_t joints);

    std::size_t set_count() const { return pages_for(joints_) * property_count; }
    void swap_places(std::size_t a, std::size_t b);

    std::size_t joints_;
    std::size_t active_ = 0;
    std::uint32_t first_free_ = no_slot;
    bool paused_are_active_ = false;
    bool independent_ = false;
    Array<Slot> slots_;
    Array<InstanceState> states_;
    Array<Node> nodes_;
    Array<JointSet> driven_;
};

}  // namespace orrery::detail
