// The joint nodes of a rig's instances: a row for each ordinary instance, and for each compact one
// that has a socket. Sixteen successive rows are a group, whose joints can lie side by side in the
// scene's blocks, each row in a lane. So a row never moves, and the lowest free one is taken first.

#pragma once

#include "animation/assets/skeleton_data.hpp"
#include "binding/joints.hpp"
#include "memory/host_array.hpp"
#include "memory/prefetch.hpp"

#include <span>
#include <unordered_map>

namespace orrery::detail {

struct RowHead {
    BoundJoints bound{};
    std::uint32_t instance = 0;  ///< Its index.
    bool is_bound =
        false;  ///< `bound` and the slots were found in the scene that the rows last saw.
    bool written = false;  ///< The joints hold the shown pose, unless the watch says otherwise.
    bool skipped = false;  ///< They were disabled in the last `advance`, and so were not posed.
    bool whole = false;    ///< Every joint is a node.
    bool lined = false;    ///< Every node is in the `lined` of its run.
    bool steady = false;   ///< The nodes are written and active, and need no checks.
    bool borrows = false;  ///< Some run has `borrowed` joints.
    bool loss_reported = false;
};

/// What a row keeps for each run of joints.
struct RowRun {
    JointSets driven{};     ///< What the instance's clips keyed when it was last posed.
    JointSet sockets = 0;   ///< Those that stay nodes in a compact instance.
    JointSet borrowed = 0;  ///< Those adopted from another instance, which is to destroy them.
    // From when it was bound:
    JointSet nodes = 0;   ///< Those that are not null,
    JointSet alive = 0;   ///< of those, the living ones,
    JointSet direct = 0;  ///< of those, the ones that are not precise,
    JointSet lined =
        0;  ///< and of those, the ones that lie in the row's lane of its group's blocks.
};

enum class Ownership : std::uint8_t { owned, borrowed };

struct RowGroup {
    std::uint32_t tile = 0;  ///< That of its blocks.
    Lanes used = 0;
    Lanes lined = 0;         ///< The rows that have some joint lined.
    bool changed = false;    ///< A row has been bound or removed since `lined` was found.
    bool waits = false;      ///< For the scene to have room in which to line it up.
    bool was_lined = false;  ///< Whole rows of it have been lined up before.
    bool had_strays =
        false;  ///< Some of the rows that it has were left out when others were lined.
};

class JointRows {
public:
    JointRows(Allocator* allocator, const SkeletonData& skeleton);

    // In joint_rows.cpp.

    /// These throw if there is no memory, and then change nothing.
    void reserve(std::size_t count);
    void reserve_one_more();
    void reserve_to_copy(const JointRows& other);

    void copy_from(const JointRows& other) noexcept;

    /// Adds a row of null nodes, for which there is room, and returns its number.
    std::uint32_t add() noexcept;
    void remove(std::uint32_t row) noexcept;

    /// For a row that has been given other nodes.
    void note_new_nodes(std::uint32_t row) noexcept;

    /// The position of the first of `nodes`, which are alive or null, that a row has or that
    /// repeats; or `no_index`. Throws if there is no memory. Only this call pays for its index.
    std::uint32_t find_taken(std::span<const Node> nodes);

    /// Whether `node` came from `nodes`, and so would move as the rows grow.
    bool holds(const Node* node) const {
        const std::less<> before;
        return !before(node, nodes_.data()) && before(node, nodes_.data() + nodes_.size());
    }

    // In row_binding.cpp.

    struct Binding {
        bool contested = false;  ///< Some rows may share nodes, and so must be posed in order.
        bool moved = false;      ///< Nodes have been lined up, which may have broken any watch.
        bool lost = false;       ///< Some row has a dead joint that it had not.
    };

    /// Binds the rows whose slots may have changed; and with `may_move`, lines them up.
    void bind(Scene& scene, bool may_move, Binding& outcome);

    void bind_row(Scene& scene, std::uint32_t row);

    WatchState state_of(const Scene& scene, std::uint32_t row) const {
        return &scene == scene_ && heads_[row].is_bound
                   ? watch_state(scene, this, heads_[row].bound)
                   : WatchState::broken;
    }

    std::size_t size() const { return size_; }
    std::span<const RowGroup> groups() const { return groups_; }
    RowHead& head(std::size_t row) { return heads_[row]; }
    const RowHead& head(std::size_t row) const { return heads_[row]; }

    // These two go by joint.
    std::span<Node> nodes(std::size_t row) { return {nodes_.data() + row * joints_, joints_}; }
    std::span<const Node> nodes(std::size_t row) const {
        return {nodes_.data() + row * joints_, joints_};
    }
    std::span<const std::uint32_t> slots(std::size_t row) const {
        return {slots_.data() + row * joints_, joints_};
    }

    RowRun* runs(std::size_t row) { return runs_.data() + row * run_count_; }
    const RowRun* runs(std::size_t row) const { return runs_.data() + row * run_count_; }

    bool is_borrowed(std::size_t row, std::size_t joint) const {
        const std::size_t place = skeleton_->places[joint];
        return (runs(row)[place / run_joints].borrowed & joint_bit(place)) != 0;
    }

    /// Calls `visit(node)` for some of the joints of a row, which may be `no_index`.
    template <class Visit>
    void for_each_node(std::uint32_t row, Ownership ownership, const Visit& visit) const {
        const bool any = row != no_index && (ownership == Ownership::owned || heads_[row].borrows);
        for (std::size_t joint = 0; any && joint < joints_; ++joint) {
            if (is_borrowed(row, joint) == (ownership == Ownership::borrowed)) {
                visit(nodes(row)[joint]);
            }
        }
    }

    /// What changes with time, of what is `driven` in each of a group's rows that is written.
    LaneJoints& moving(std::size_t group, std::size_t run) {
        return moving_[group * run_count_ + run];
    }

    /// By place, the group's block, or 0. Those of the next group follow, or at least a run of
    /// them.
    const std::uint32_t* blocks(std::size_t group) const {
        return blocks_.data() + group * run_count_ * run_joints;
    }

    /// Starts to fetch what the next groups need, of which there are at least two.
    void prefetch_after(std::size_t group) const {
        prefetch(&moving_[(group + 1) * run_count_], run_count_ * sizeof(LaneJoints));
        prefetch(blocks(group + 2), run_count_ * run_joints * sizeof(std::uint32_t));
        prefetch_far(&heads_[group * block_size], 3 * block_size * sizeof(RowHead),
                     block_size * sizeof(RowHead));
    }

private:
    /// Calls `visit(entries for `count` rows, the array of each of `rows`)` for every array.
    template <class Visit, class... Rows>
    void for_each_array(std::size_t count, Visit visit, Rows&... rows) const {
        const std::size_t groups = (count + block_size - 1) / block_size;
        visit(count, rows.heads_...);
        visit(count * joints_, rows.nodes_...);
        visit(count * joints_, rows.slots_...);
        visit(count * run_count_, rows.runs_...);
        visit(groups, rows.groups_...);
        visit(groups * run_count_, rows.moving_...);
        visit(groups != 0 ? (groups * run_count_ + 1) * run_joints : 0, rows.blocks_...);
    }

    void list_new_rows();
    void find_blocks(const Scene& scene, std::size_t number);
    Lanes rows_to_line_up(const Scene& scene, std::size_t number) const;

    /// False if it has to wait for an update.
    bool line_up_group(Scene& scene, std::size_t number, Binding& outcome);

    const SkeletonData* skeleton_;
    std::size_t joints_, run_count_;
    std::size_t size_ = 0;
    std::size_t first_open_ = 0;    ///< The groups before this one are full.
    const Scene* scene_ = nullptr;  ///< In which the rows were bound. Never followed.
    HostArray<RowHead> heads_;
    HostArray<Node> nodes_;
    HostArray<std::uint32_t> slots_;
    HostArray<RowRun> runs_;
    HostArray<RowGroup> groups_;
    HostArray<LaneJoints> moving_;
    HostArray<std::uint32_t> blocks_;

    /// Where each node was last seen in `nodes_`, but for those of the rows in the range below.
    std::unordered_map<Node, std::size_t, std::hash<Node>, std::equal_to<>,
                       HostAllocator<std::pair<const Node, std::size_t>>>
        listed_;
    std::size_t first_unlisted_ = 0, end_unlisted_ = 0;
};

}  // namespace orrery::detail
