#include "sources/circle_list.hpp"

#include "maths/algebra.hpp"

namespace orrery::detail {

CircleList::CircleList(Channel channel)
    : channel_(channel),
      components_(channel == Channel::rotation || channel == Channel::precise_rotation ? 4 : 3) {}

template <class Visit, class... Lists>
void CircleList::for_each_array(std::size_t count, Visit visit, Lists&... lists) const {
    const std::size_t blocks = (count + block_size - 1) / block_size;
    visit(count, lists.nodes_...);
    visit(2 * blocks, lists.angles_...);
    visit(components_ * blocks, lists.firsts_...);
    visit(components_ * blocks, lists.seconds_...);
    visit(blocks, lists.other_axes_...);
}

bool CircleList::make_room(Allocator& allocator, std::uint32_t index) {
    bool made = positions_.make_room(allocator, index + std::size_t{1});
    for_each_array(
        nodes_.size() + 1,
        [&](std::size_t length, auto& array) { made = made && array.make_room(allocator, length); },
        *this);
    return made;
}

void CircleList::add(Node node, const Circle& circle) {
    assert(!holds(node.index()));
    resize(nodes_.size() + 1);
    nodes_.back() = node;
    set(nodes_.size() - 1, circle);
    positions_.resize(std::max(positions_.size(), node.index() + std::size_t{1}));
    positions_[node.index()] = static_cast<std::uint32_t>(nodes_.size());
}

void CircleList::remove(std::uint32_t index) {
    if (holds(index)) {
        const std::size_t position = positions_[index] - 1, last = nodes_.size() - 1;
        nodes_[position] = nodes_[last];
        set(position, view()[last]);
        set(last, {});
        positions_[nodes_[last].index()] = positions_[index];
        positions_[index] = 0;
        resize(last);
    }
}

bool CircleList::make_room_to_copy(Allocator& allocator, const CircleList& other) {
    bool made = positions_.reserve(allocator, other.positions_.size());
    for_each_array(
        other.nodes_.size(),
        [&](std::size_t length, auto& array) { made = made && array.reserve(allocator, length); },
        *this);
    return made;
}

void CircleList::assign(const CircleList& other) {
    assert(channel_ == other.channel_);
    positions_.assign(other.positions_);
    for_each_array(
        0, [](std::size_t, auto& array, const auto& from) { array.assign(from); }, *this, other);
}

CircleBlocks CircleList::view() const {
    return {other_axes_.size(), components_,     angles_.data(),
            firsts_.data(),     seconds_.data(), other_axes_.data()};
}

void CircleList::resize(std::size_t count) {
    for_each_array(
        count, [](std::size_t length, auto& array) { array.resize(length); }, *this);
}

void CircleList::set(std::size_t position, const Circle& circle) {
    const std::size_t block = position / block_size, lane = position % block_size;
    angles_[2 * block][lane] = circle.rate;
    angles_[2 * block + 1][lane] = circle.phase;
    for (std::size_t component = 0; component < components_; ++component) {
        firsts_[block * components_ + component][lane] = circle.first[component];
        seconds_[block * components_ + component][lane] = circle.second[component];
    }
    const Lanes bit = lane_bit(static_cast<std::uint32_t>(lane));
    other_axes_[block] = same_bits(circle.second, second_about_y(circle.first))
                             ? without(other_axes_[block], bit)
                             : static_cast<Lanes>(other_axes_[block] | bit);
}

}  // namespace orrery::detail
