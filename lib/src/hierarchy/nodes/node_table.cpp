#include "hierarchy/nodes/node_table.hpp"

#include <cassert>

namespace orrery::detail {

void NodeTable::trim() {
    trim_levels();
    // One index that is used over and over must not use up the generations of all the others.
    constexpr std::uint32_t half_of_generations = 1U << 31;
    std::size_t end = handles.size();
    for (; end != 0 && handles[end - 1].slot == 0 &&
           handles[end - 1].generation - 1 < half_of_generations - 1;
         --end) {
        fresh_generation = std::max(fresh_generation, handles[end - 1].generation);
    }
    free.erase_all(end, handles.size());
    handles.resize(end);
    links.resize(end);
    user_values.resize(end);
}

void NodeTable::set_depth(std::uint32_t index, std::size_t depth) {
    assert(depth < max_levels);
    count_in(depth);
    --level_sizes[links[index].depth];
    trim_levels();
    links[index].depth = static_cast<std::uint16_t>(depth);
}

void NodeTable::link_before(std::uint32_t index, std::uint32_t next, std::uint32_t parent) {
    std::uint32_t& first = head(parent);
    links[index].next = next;
    links[index].previous = std::exchange(links[next].previous, index);
    (first == next ? first : links[links[index].previous].next) = index;
}

void NodeTable::unlink(std::uint32_t index, std::uint32_t parent) {
    assert(head(parent) != no_node);
    std::uint32_t& first = head(parent);
    const Links gone = links[index];
    links[gone.next == no_node ? first : gone.next].previous = gone.previous;
    (first == index ? first : links[gone.previous].next) = gone.next;
}

bool NodeTable::reserve(Allocator& allocator, std::size_t indices) {
    return links.reserve(allocator, indices) && user_values.reserve(allocator, indices) &&
           handles.reserve(allocator, indices) && free.reserve(allocator, indices);
}

bool NodeTable::shrink(std::size_t indices) {
    assert(indices >= handles.size());
    return links.shrink(indices) && user_values.shrink(indices) && handles.shrink(indices) &&
           free.shrink(indices) && level_sizes.shrink(level_sizes.size());
}

void NodeTable::assign(const NodeTable& other, BulkCopy& copy) {
    handles.assign(other.handles, copy);
    // Of a free index only the generation counts.
    constexpr std::size_t run_length = 1024;
    const auto unused = [&](std::size_t run) {
        return other.free.holds_all(run * run_length, run_length);
    };
    links.assign_stretches(other.links, run_length, copy, unused);
    user_values.assign_stretches(other.user_values, run_length, copy, unused);
    free.assign(other.free);
    level_sizes.assign(other.level_sizes, copy);
    size = other.size;
    index_count = other.index_count;
    fresh_generation = other.fresh_generation;
    first_root = other.first_root;
}

void NodeTable::trim_levels() {
    while (!level_sizes.empty() && level_sizes.back() == 0) {
        level_sizes.pop();
    }
}

}  // namespace orrery::detail
