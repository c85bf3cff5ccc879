#include "storage/block_pool.hpp"

#include "kernels/blocks.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

namespace orrery::detail {
namespace {

constexpr unsigned whole_group = (1U << group_size) - 1;

}  // namespace

bool BlockPool::reserve(Allocator& allocator, std::size_t blocks) {
    const std::size_t groups = std::max<std::size_t>(groups_for(blocks), shared_groups);
    if (!groups_.reserve(allocator, groups) || !free_.reserve(allocator, groups)) {
        return false;
    }
    if (groups_.empty()) {
        groups_.push({.taken = 1});
        groups_.resize(shared_groups);
        extent_ = 1;
    }
    return true;
}

std::size_t BlockPool::extent_after(std::size_t blocks, std::size_t holders) const {
    constexpr std::size_t shared = std::size_t{shared_groups} * group_size;
    if (groups_.size() <= shared_groups) {
        const std::size_t taken =
            groups_.empty() ? 1 : count_lanes(groups_[1].taken * 256U + groups_[0].taken);
        if (taken + blocks <= shared) {
            return std::max(extent_, taken + blocks);
        }
    }
    // Each holder may leave one group unfilled.
    const std::size_t more = (blocks / group_size + std::min(blocks, holders)) * group_size;
    return std::max(groups_.size() * group_size, std::max(blocks_held(), shared) + more);
}

std::uint32_t BlockPool::take(Holding& holding) {
    const bool shared = (groups_[0].taken & groups_[1].taken) != whole_group;
    if (!shared && holding.open_group == 0) {
        if (free_.empty()) {
            groups_.push({});
        }
        open(holding,
             free_.empty() ? static_cast<std::uint32_t>(groups_.size() - 1) : free_.take_lowest());
        ++holding.groups;
    }
    const std::uint32_t id = !shared ? holding.open_group : groups_[0].taken == whole_group ? 1 : 0;
    Group& group = groups_[id];
    const auto place = static_cast<std::uint32_t>(std::countr_one(group.taken));
    group.taken = static_cast<std::uint8_t>(group.taken | 1U << place);
    if (!shared && group.taken == whole_group) {
        close(holding, id);
    }
    const std::uint32_t block = id * group_size + place;
    extent_ = std::max<std::size_t>(extent_, block + 1);
    return block;
}

void BlockPool::release(Holding& holding, std::uint32_t block) {
    assert(block != 0 && taken(block));
    const std::uint32_t id = block / group_size;
    Group& group = groups_[id];
    if (id >= shared_groups && group.taken == whole_group) {
        open(holding, id);
    }
    group.taken = static_cast<std::uint8_t>(group.taken & ~(1U << block % group_size));
    if (id >= shared_groups && group.taken == 0) {
        close(holding, id);
        --holding.groups;
        free_.insert(id);
    }
}

void BlockPool::hand_over(Holding& from, Holding& to) {
    while (const std::uint32_t group = from.open_group) {
        close(from, group);
        open(to, group);
    }
    to.groups += std::exchange(from.groups, 0);
}

void BlockPool::trim() {
    while (free_.contains(groups_.size() - 1)) {
        free_.erase_all(groups_.size() - 1, groups_.size());
        groups_.pop();
    }
    extent_ = std::min(extent_, groups_.size() * group_size);
}

void BlockPool::assign(const BlockPool& other) {
    groups_.assign(other.groups_);
    free_.assign(other.free_);
    extent_ = other.extent_;
}

void BlockPool::open(Holding& holding, std::uint32_t group) {
    // The first group stands for none, and its own links are never followed.
    groups_[group].previous = 0;
    groups_[group].next = holding.open_group;
    groups_[holding.open_group].previous = group;
    holding.open_group = group;
}

void BlockPool::close(Holding& holding, std::uint32_t group) {
    const Group closed = groups_[group];
    (closed.previous == 0 ? holding.open_group : groups_[closed.previous].next) = closed.next;
    groups_[closed.next].previous = closed.previous;
}

}  // namespace orrery::detail
