// Chooses the order in which a skeleton's joints are posed: parents first, and so that few worlds
// have to be held at once.

#include "animation/assets/assets.hpp"
#include "animation/assets/skeleton_data.hpp"
#include "kernels/pose/pose_work.hpp"

#include <algorithm>
#include <numeric>

namespace orrery::detail {

namespace {

using Order = std::vector<std::uint32_t>;

/// A joint's largest subtree comes last, and takes over its register. Every other has under half of
/// the joints, so the registers in use grow by the logarithm.
Order depth_first(std::span<const std::uint32_t> parents) {
    Order by_size = parents_first(parents);
    const Order downwards = by_size;
    std::vector<std::uint32_t> sizes(parents.size(), 1), offsets(parents.size()),
        next(parents.size() + 1);
    for (std::size_t i = downwards.size(); i-- > 0;) {
        if (const std::uint32_t joint = downwards[i]; parents[joint] != no_parent) {
            sizes[parents[joint]] += sizes[joint];
        }
    }
    std::stable_sort(by_size.begin(), by_size.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return sizes[a] < sizes[b]; });
    for (const std::uint32_t joint : by_size) {
        std::uint32_t& taken = next[std::min<std::size_t>(parents[joint], parents.size())];
        offsets[joint] = std::exchange(taken, taken + sizes[joint]);
    }
    Order order(parents.size());
    for (const std::uint32_t joint : downwards) {
        offsets[joint] += parents[joint] != no_parent ? offsets[parents[joint]] + 1 : 0;
        order[offsets[joint]] = joint;
    }
    return order;
}

/// Moves the last `count` of the `seldom` joints to the end.
Order put_off(Order order, const std::vector<bool>& seldom, std::size_t count) {
    auto first = order.end();
    while (count != 0) {
        count -= seldom[*--first] ? 1 : 0;
    }
    std::stable_partition(first, order.end(), [&](std::uint32_t joint) { return !seldom[joint]; });
    return order;
}

/// Fails if a child comes before its parent, or if the order needs over `most_registers`.
bool try_order(SkeletonData& skeleton, const Order& order, std::size_t most_registers) {
    const std::vector<std::uint32_t>& parents = skeleton.parents;
    std::vector<std::uint32_t> children(parents.size());
    for (const std::uint32_t parent : parents) {
        if (parent != no_parent) {
            ++children[parent];
        }
    }
    std::vector<std::uint8_t> held_in(parents.size()), free;
    skeleton.runs.assign(runs_for(parents.size()), {});
    skeleton.places.resize(parents.size());
    std::size_t registers = 1;
    Digest digest;
    for (std::uint32_t place = 0; place < order.size(); ++place) {
        const std::uint32_t joint = order[place], parent = parents[joint];
        if (parent != no_parent && --children[parent] == 0) {
            free.push_back(held_in[parent]);
        }
        if (free.empty()) {
            free.push_back(static_cast<std::uint8_t>(registers++));
        }
        if ((parent != no_parent && held_in[parent] == 0) || registers > most_registers) {
            return false;
        }
        SkeletonRun& run = skeleton.runs[place / run_joints];
        const std::size_t lane = place % run_joints;
        run.index = place / run_joints;
        run.present |= joint_bit(place);
        run.joints[lane] = joint;
        run.parent_registers[lane] = parent != no_parent ? held_in[parent] : 0;
        run.own_registers[lane] = held_in[joint] = free.back();
        if (children[joint] != 0) {
            free.pop_back();
        }
        skeleton.places[joint] = place;
        digest.add(joint);
    }
    skeleton.order_digest = std::is_sorted(order.begin(), order.end()) ? 0 : digest.value;
    return true;
}

void choose_order(SkeletonData& skeleton, const std::vector<bool>& seldom_posed) {
    // The joints' own order is that of every clip which does not know its skeleton.
    Order own(skeleton.parents.size());
    std::iota(own.begin(), own.end(), 0U);
    const Order deep = depth_first(skeleton.parents);
    const auto seldom =
        static_cast<std::size_t>(std::count(seldom_posed.begin(), seldom_posed.end(), true));
    // A joint that is put off keeps its parent in a register, so perhaps only the last few can be.
    const std::size_t tries = own.size() <= max_compact_joints ? PoseGroup::registers : 0;
    for (std::size_t late = seldom + 1; late != 0; late = std::min(late - 1, tries)) {
        for (const Order* order : {&std::as_const(own), &deep}) {
            if (try_order(skeleton, put_off(*order, seldom_posed, late - 1),
                          PoseGroup::registers)) {
                return;
            }
        }
    }
    try_order(skeleton, deep, UINT8_MAX);
}

void cut_sections(SkeletonData& skeleton) {
    constexpr std::size_t size = SkeletonSection::most_places;
    skeleton.sections.assign((skeleton.parents.size() + size - 1) / size, {});
    for (const std::uint32_t joint : parents_first(skeleton.parents)) {
        const std::size_t place = skeleton.places[joint], first = place / size * size;
        const std::uint32_t parent = skeleton.parents[joint];
        const std::size_t source =
            parent != no_parent && skeleton.places[parent] >= first
                ? skeleton.places[parent] - first
                : size + skeleton.runs[place / run_joints].parent_registers[place % run_joints];
        SkeletonSection& section = skeleton.sections[place / size];
        section.first_run = static_cast<std::uint32_t>(first / run_joints);
        section.links[section.size++] = {static_cast<std::uint8_t>(place - first),
                                         static_cast<std::uint8_t>(source)};
    }
}

}  // namespace

void order_joints(SkeletonData& skeleton, const std::vector<bool>& seldom_posed) {
    choose_order(skeleton, seldom_posed);
    if (skeleton.parents.size() <= max_compact_joints) {
        cut_sections(skeleton);
    }
}

}  // namespace orrery::detail
