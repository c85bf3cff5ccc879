#include "hierarchy/nodes/node_table.hpp"

#include <cassert>

namespace orrery::detail {

std::uint32_t NodeTable::add(std::size_t depth) {
    assert(depth < max_levels && size < max_nodes);
    auto index = static_cast<std::uint32_t>(handles.size());
    if (free.empty()) {
        handles.push({.generation = fresh_generation});
        links.push({});
        user_values.push(0);
        index_count = std::max(index_count, handles.size());
    } else {
        index = free.take_lowest();
        user_values[index] = 0;
    }
    links[index] = {.depth = static_cast<std::uint16_t>(depth)};
    count_in(depth);
    ++size;
    return index;
}

void NodeTable::remove(std::uint32_t index) {
    assert(links[index].first_child == no_node && "children go first");
    count_out(links[index].depth);
    --size;
    handles[index].slot = 0;
    // An index whose generations have run out is never used again, so old handles stay dead.
    if (++handles[index].generation != 0) {
        free.insert(index);
        trim();
    }
}

void NodeTable::trim() {
    // One index that is used over and over must not use up the generations of all the others.
    constexpr std::uint32_t half_of_generations = 1U << 31;
    while (!handles.empty() && free.contains(handles.size() - 1) &&
           handles.back().generation < half_of_generations) {
        fresh_generation = std::max(fresh_generation, handles.pop().generation);
        free.erase(handles.size());
        links.pop();
        user_values.pop();
    }
}

void NodeTable::set_depth(std::uint32_t index, std::size_t depth) {
    assert(depth < max_levels);
    count_in(depth);
    count_out(links[index].depth);
    links[index].depth = static_cast<std::uint16_t>(depth);
}

void NodeTable::link(std::uint32_t index, std::uint32_t parent) {
    std::uint32_t& first = head(parent);
    links[index].next = no_node;
    if (first == no_node) {
        first = index;
    } else {
        links[index].previous = links[first].previous;
        links[links[first].previous].next = index;
    }
    links[first].previous = index;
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

void NodeTable::count_in(std::size_t depth) {
    if (depth >= level_sizes.size()) {
        level_sizes.resize(depth + 1);
    }
    ++level_sizes[depth];
}

void NodeTable::count_out(std::size_t depth) {
    assert(level_sizes[depth] != 0);
    --level_sizes[depth];
    while (!level_sizes.empty() && level_sizes.back() == 0) {
        level_sizes.pop();
    }
}

}  // namespace orrery::detail
