#include "sources/circle_list.hpp"

namespace orrery::detail {

namespace {

/// A block gets a pack of its own only with so many nodes, which bounds the unused lanes.
constexpr std::uint32_t least_in_block = 12;

/// Packing a node costs about as much as writing it singly so many times.
constexpr std::size_t writes_per_packing = 16;

}  // namespace

template <class Visit, class... Lists>
void CircleList::for_each_array(std::size_t count, Visit visit, Lists&... lists) const {
    // With room to add a sixteenth more before the lanes of the removed ones have to be found.
    const std::size_t packs = precise_ ? 0 : count / (least_in_block - 1) + 2;
    visit(count, lists.nodes_...);
    visit(count, lists.circles_...);
    visit(count, lists.lanes_...);
    visit(packs, lists.packs_...);
    visit(packs, lists.blocks_...);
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
    nodes_.push(node);
    circles_.push(circle);
    lanes_.push(0);
    positions_.resize(std::max(positions_.size(), node.index() + std::size_t{1}));
    positions_[node.index()] = static_cast<std::uint32_t>(nodes_.size());
    if (!precise_) {
        const bool full = packs_.size() == std::min(packs_.capacity(), blocks_.capacity());
        full&& lane_of(next_loose_) == 0 ? pack(nullptr) : put_loose(nodes_.size() - 1);
        ++added_;
        waste_ += writes_per_packing;
    }
}

void CircleList::remove(std::uint32_t index) {
    if (!holds(index)) {
        return;
    }
    const std::size_t position = positions_[index] - 1;
    if (!precise_) {
        packs_[block_of(lanes_[position])].set(lane_of(lanes_[position]), CirclePack::unused, {});
    }
    positions_[nodes_.back().index()] = positions_[index];
    positions_[index] = 0;
    const auto fill_gap = [&](auto& array) {
        array[position] = array.back();
        array.pop();
    };
    fill_gap(nodes_);
    fill_gap(circles_);
    fill_gap(lanes_);
}

bool CircleList::make_room_to_copy(Allocator& allocator, const CircleList& other) {
    bool made = positions_.reserve(allocator, other.positions_.size());
    for_each_array(
        other.nodes_.size(),
        [&](std::size_t length, auto& array, const auto& from) {
            made =
                made && (from.empty() || array.reserve(allocator, std::max(length, from.size())));
        },
        *this, other);
    return made;
}

void CircleList::assign(const CircleList& other) {
    positions_.assign(other.positions_);
    for_each_array(
        0, [](std::size_t, auto& array, const auto& from) { array.assign(from); }, *this, other);
    next_loose_ = other.next_loose_;
    added_ = other.added_;
    waste_ = other.waste_;
}

Status CircleList::apply(Scene& scene, double time, const char* call) {
    if (precise_ || nodes_.empty()) {
        return apply_precise_circles(scene, nodes(), circles_.data(), spins_, time, call);
    }
    if (waste_ >= writes_per_packing / 2 * nodes_.size() + scene.nodes.size) {
        pack(&scene);
    }
    const auto [status, strays] =
        apply_circles(scene, {packs_, blocks_, positions_, spins_}, time, call);
    const std::size_t spare =
        packs_.size() - std::min(packs_.size(), nodes_.size() / least_in_block + 1);
    waste_ += added_ + (strays + spare) * block_size;
    return status;
}

void CircleList::put(std::size_t position, std::uint32_t lane) {
    lanes_[position] = lane;
    packs_[block_of(lane)].set(lane_of(lane), nodes_[position].index(), circles_[position]);
}

void CircleList::put_loose(std::size_t position) {
    if (lane_of(next_loose_) == 0) {
        next_loose_ = static_cast<std::uint32_t>(packs_.size() * block_size);
        packs_.push({});
        blocks_.push(0);
    }
    put(position, next_loose_++);
}

void CircleList::pack(const Scene* scene) {
    packs_.clear();
    blocks_.clear();
    next_loose_ = 0;
    if (scene == nullptr) {
        for (std::size_t position = 0; position < nodes_.size(); ++position) {
            put_loose(position);
        }
        added_ = nodes_.size();
        return;
    }
    added_ = waste_ = 0;
    const Storage& storage = scene->storage;
    storage.layout.for_each_block_in_use([&](std::uint32_t block) {
        const Lanes live = storage.layout.blocks[block].live;
        Lanes bound = 0;
        for_each_slot(block, live, [&](std::uint32_t slot) {
            bound |= holds(storage.nodes[slot]) ? lane_bit(slot) : Lanes{0};
        });
        const bool whole = bound == live && count_lanes(live) >= least_in_block;
        const auto first = static_cast<std::uint32_t>(packs_.size() * block_size);
        if (whole) {
            packs_.push({});
            blocks_.push(block);
        }
        for_each_slot(block, bound, [&](std::uint32_t slot) {
            const std::size_t position = positions_[storage.nodes[slot]] - 1;
            whole ? put(position, first + lane_of(slot)) : put_loose(position);
        });
    });
}

}  // namespace orrery::detail
