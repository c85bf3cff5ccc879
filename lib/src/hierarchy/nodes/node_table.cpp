#include "hierarchy/nodes/node_table.hpp"

#include <cassert>

namespace orrery::detail {

std::uint32_t NodeTable::add(std::size_t depth) {
    assert(depth < max_levels && size < max_nodes);
    std::uint32_t index = first_free;
    if (index == no_node) {
        index = static_cast<std::uint32_t>(handles.size());
        handles.push({});
        links.push({});
        user_values.push(0);
    } else {
        first_free = links[index].next;
        --free_count;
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
        links[index].next = first_free;
        first_free = index;
        ++free_count;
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
           handles.reserve(allocator, indices);
}

void NodeTable::assign(const NodeTable& other, BulkCopy& copy) {
    handles.assign(other.handles, copy);
    links.assign(other.links, copy);
    user_values.assign(other.user_values, copy);
    level_sizes.assign(other.level_sizes, copy);
    size = other.size;
    free_count = other.free_count;
    first_free = other.first_free;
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
