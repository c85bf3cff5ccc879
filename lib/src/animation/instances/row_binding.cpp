// The part of `JointRows` that finds where their nodes lie, and has them lined up.

#include "animation/instances/joint_rows.hpp"

#include <algorithm>

namespace orrery::detail {

namespace {

/// A group that would have holes is lined up once, if it has this many rows to line up and leaves
/// no more holes than this. Otherwise the scene might take it apart for its holes, over and over.
constexpr std::size_t least_lined_rows = 6, most_lined_holes = 2048;

}  // namespace

void JointRows::bind(Scene& scene, bool may_move, Binding& outcome) {
    const bool same_scene = std::exchange(scene_, &scene) == &scene;
    // All are found before any is bound, which could make the watch of a row that shares its nodes
    // look whole.
    for (std::uint32_t number = 0; number < groups_.size(); ++number) {
        for_each_slot(number, groups_[number].used, [&](std::uint32_t row) {
            if (const RowHead& head = heads_[row];
                !same_scene || !head.is_bound ||
                watch_state(scene, this, head.bound) == WatchState::broken) [[unlikely]] {
                end_watch(scene, this, heads_[row].bound);
                heads_[row].is_bound = false;
                groups_[number].changed = true;
            }
        });
    }
    bool can_move = may_move;
    for (std::uint32_t number = 0; number < groups_.size(); ++number) {
        if (!groups_[number].changed && !(may_move && groups_[number].waits)) {
            continue;
        }
        for_each_slot(number, groups_[number].used, [&](std::uint32_t row) {
            if (!heads_[row].is_bound) {
                bind_row(scene, row);
                outcome.contested = outcome.contested || heads_[row].bound.contested;
                outcome.lost = outcome.lost || heads_[row].bound.any_dead;
            }
        });
        can_move = can_move && has_room_to_line_up(scene, joints_);
        if (groups_[number].changed || can_move) {
            find_blocks(scene, number);
        }
        can_move = can_move && line_up_group(scene, number, outcome);
        groups_[number].waits = may_move ? !can_move : groups_[number].waits;
    }
}

void JointRows::bind_row(Scene& scene, std::uint32_t row) {
    RowHead& head = heads_[row];
    const std::span<std::uint32_t> own_slots(slots_.data() + row * joints_, joints_);
    head.bound = bind_joints(scene, this, nodes(row), skeleton_->parents, own_slots);
    head.is_bound = head.whole = true;
    head.written = head.lined = head.steady = false;
    for_each_node(row, Ownership::owned, [&](Node node) { claim(scene, node); });
    for (const SkeletonRun& run : skeleton_->runs) {
        RowRun& sets = runs(row)[run.index];
        sets.nodes = sets.alive = sets.direct = sets.lined = 0;
        for_each_bit(run.present, [&](std::size_t lane) {
            const std::uint32_t joint = run.joints[lane], slot = own_slots[joint];
            sets.nodes |= nodes(row)[joint] != Node{} ? joint_bit(lane) : JointSet{0};
            sets.alive |= slot != 0 ? joint_bit(lane) : JointSet{0};
            sets.direct |=
                slot != 0 && !is_precise_slot(scene, slot) ? joint_bit(lane) : JointSet{0};
        });
        head.whole = head.whole && sets.nodes == run.present;
    }
    groups_[block_of(row)].changed = true;
}

void JointRows::find_blocks(const Scene& scene, std::size_t number) {
    RowGroup& group = groups_[number];
    const std::size_t first = number * block_size;
    group.changed = false;
    group.lined = 0;
    for (std::size_t place = 0; place < joints_; ++place) {
        const std::uint32_t joint = skeleton_->joint_at(place);
        std::uint32_t block = 0;
        Lanes lanes = 0;
        for_each_slot(0, group.used, [&](std::uint32_t lane) {
            const std::uint32_t slot = slots(first + lane)[joint];
            if (lane_of(slot) == lane &&
                (block != 0 ? block_of(slot) == block : lined_lanes(scene, block_of(slot)) != 0)) {
                block = block_of(slot);
                lanes |= lane_bit(lane);
            }
        });
        // A whole block is stored at once, so it may hold no node that another thread could write.
        lanes = lanes == lined_lanes(scene, block) ? lanes : 0;
        const std::uint32_t tile = tile_of_block(scene, block);
        group.tile = group.lined == 0 ? tile : group.tile;
        lanes = tile == group.tile ? lanes : 0;
        blocks_[number * run_count_ * run_joints + place] = lanes != 0 ? block : 0;
        group.lined |= lanes;
        for_each_slot(0, group.used, [&](std::uint32_t lane) {
            RowRun& sets = runs(first + lane)[place / run_joints];
            const JointSet bit = joint_bit(place);
            sets.lined =
                without(sets.lined, bit) | ((lanes & lane_bit(lane)) != 0 ? sets.direct & bit : 0);
        });
    }
    group.had_strays = group.had_strays && group.lined == 0;
    for_each_slot(static_cast<std::uint32_t>(number), group.used, [&](std::uint32_t row) {
        const auto is_lined = [](const RowRun& sets) { return sets.lined == sets.nodes; };
        heads_[row].lined = std::all_of(runs(row), runs(row + 1), is_lined);
        heads_[row].steady = false;
        group.had_strays = group.had_strays || (group.lined != 0 && !heads_[row].lined);
    });
}

Lanes JointRows::rows_to_line_up(const Scene& scene, std::size_t number) const {
    const RowGroup& group = groups_[number];
    const std::size_t first = number * block_size;
    Lanes movable = 0, whole = 0, lined = 0;
    for_each_slot(0, group.used, [&](std::uint32_t lane) {
        const RowHead& head = heads_[first + lane];
        movable |= head.bound.regular && !head.bound.contested ? lane_bit(lane) : Lanes{0};
        whole |= head.whole ? lane_bit(lane) : Lanes{0};
        lined |= head.lined ? lane_bit(lane) : Lanes{0};
    });
    if (without(movable, lined) == 0 || joints_ > max_compact_joints) {
        return 0;
    }
    // Only a group that will have no holes may start again. Lining up a rider can move its mount,
    // so that is not always known before it has been tried.
    const auto fills_blocks = [&](Lanes rows) {
        bool fills = rows == all_lanes && !group.had_strays;
        for (std::size_t lane = 0; fills && lane < block_size; ++lane) {
            fills = can_line_up(scene, nodes(first + lane), skeleton_->parents);
        }
        return fills;
    };
    const std::size_t count = count_lanes(whole & movable);
    if ((whole & lined) != 0 || fills_blocks(whole & movable) ||
        (!group.was_lined && count >= least_lined_rows &&
         (block_size - count) * joints_ <= most_lined_holes)) {
        return without(whole & movable, lined);
    }
    // Compact instances fill blocks only if the same joints of all are nodes.
    const RowRun* const model = runs(first + std::countr_zero(lined != 0 ? lined : group.used));
    Lanes alike = 0;
    for_each_slot(0, without(movable, lined), [&](std::uint32_t lane) {
        const auto same = [](const RowRun& a, const RowRun& b) { return a.nodes == b.nodes; };
        alike |= std::equal(model, model + run_count_, runs(first + lane), same) ? lane_bit(lane)
                                                                                 : Lanes{0};
    });
    return lined != 0 || fills_blocks(alike) ? alike : 0;
}

bool JointRows::line_up_group(Scene& scene, std::size_t number, Binding& outcome) {
    const std::size_t first = number * block_size;
    const Lanes strays = rows_to_line_up(scene, number);
    // All wait or none, since a part of a group would be taken apart again for its holes.
    bool waits = false;
    for_each_slot(0, strays, [&](std::uint32_t lane) {
        waits = cut_before_lining_up(scene, heads_[first + lane].bound.anchor) || waits;
    });
    for_each_slot(0, waits ? 0 : strays, [&](std::uint32_t lane) {
        groups_[number].was_lined = groups_[number].was_lined || heads_[first + lane].whole;
        line_up(scene, nodes(first + lane), skeleton_->parents, skeleton_->runs, lane,
                std::span(blocks_).subspan(number * run_count_ * run_joints, joints_));
        outcome.moved = true;
    });
    return !waits;
}

}  // namespace orrery::detail
