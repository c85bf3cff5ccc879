// Compact instances, and the joints of them that are nodes.
//
// A socket is a real joint node, under real nodes for the joints above it. `advance` poses those as
// it does an ordinary instance's, and palettes read them back. So expanding only adds the nodes
// that are missing, and compacting removes those that the clips can stand in for.

#include "animation/instances/rig_calls.hpp"
#include "animation/pose/programs.hpp"

#include <algorithm>

namespace orrery {
namespace detail {
namespace {

/// Adds and removes the joint nodes of one instance, whose skeleton may be a compact one's.
class JointNodes {
public:
    JointNodes(Hierarchy& scene, InstanceTable& table, Instance instance)
        : scene_(Access::scene(scene)),
          time_(time_of(scene_)),
          skeleton_(table.skeleton()),
          table_(table),
          index_(instance.index()),
          own_(table.state(index_).own),
          anchor_(table.entry(index_).anchor),
          programs_(pose_kernels_of(scene_), skeleton_) {}

    /// Gives nodes to `wanted`, which has the ancestors of all its joints. A dead joint stays
    /// dead, and so are the new ones under it.
    Status add(const JointMask& wanted) {
        if (anchor_ != Node{} && !alive(scene_, anchor_)) {
            return {Error::dead_handle, no_index, anchor_};
        }
        JointMask missing{};
        if (const Error error = make_room(wanted, missing); error != Error::none) {
            return {error};
        }
        if (own_.row == no_index) {
            table_.give_row(index_, table_.rows.add());
        }
        for (const SkeletonRun& run : skeleton_.runs) {
            if (missing[run.index] != 0) {
                create_joints(run, missing[run.index]);
            }
        }
        table_.rows.note_new_nodes(own_.row);
        return {};
    }

    /// Makes sockets of the joints that are not as the clips would have them.
    void keep_edited_joints() {
        const Program program = programs_.add(table_.state(index_).plans.current(), table_.held);
        const bool skipped = table_.rows.head(own_.row).skipped;
        for (const SkeletonRun& run : skeleton_.runs) {
            PoseRun pose;
            programs_.sample(program, run, run.present, pose);
            RowRun& sets = table_.rows.runs(own_.row)[run.index];
            for_each_bit(run.present, [&](std::size_t lane) {
                const std::uint32_t joint = run.joints[lane];
                const Node node = nodes()[joint];
                // Disabled joints have an older pose, which is nobody's edit.
                for (std::size_t property = 0; skipped && property < property_count; ++property) {
                    if ((sets.driven[property] & joint_bit(lane)) != 0) {
                        store_checked(scene_, node, property, pose.value(property, lane));
                    }
                }
                if (node != Node{} &&
                    !(alive(scene_, node) &&
                      has_only(scene_, node, pose.local(lane), skeleton_.remainder_of(joint)))) {
                    sets.sockets |= joint_bit(lane);
                }
            });
        }
    }

    void remove_unneeded() {
        const JointMask needed = needed_joints();
        for (std::uint32_t joint = 0; joint < nodes().size(); ++joint) {
            if (!skeleton_.contains(needed.data(), joint)) {
                if (const Node node = std::exchange(nodes()[joint], {}); alive(scene_, node)) {
                    destroy(scene_, node);
                }
            }
        }
        needed != JointMask{} ? table_.rows.note_new_nodes(own_.row) : table_.remove_row(index_);
    }

private:
    std::span<Node> nodes() { return table_.rows.nodes(own_.row); }

    Node parent_of(std::size_t joint) {
        return skeleton_.parents[joint] == no_parent ? anchor_ : nodes()[skeleton_.parents[joint]];
    }

    Error make_room(const JointMask& wanted, JointMask& missing) {
        std::size_t depths[PoseGroup::registers] = {anchor_ ? depth(scene_, anchor_) + 1 : 0};
        std::size_t count = 0, deepest = 0, remainders = 0;
        for (const SkeletonRun& run : skeleton_.runs) {
            for_each_bit(wanted[run.index] & run.present, [&](std::size_t lane) {
                const Node node = own_.row != no_index ? nodes()[run.joints[lane]] : Node{};
                const std::size_t own =
                    alive(scene_, node) ? depth(scene_, node) : depths[run.parent_registers[lane]];
                depths[run.own_registers[lane]] = own + 1;
                if (node == Node{}) {
                    missing[run.index] |= joint_bit(lane);
                    ++count;
                    deepest = std::max(deepest, own);
                    remainders += skeleton_.remainder_of(run.joints[lane]) != nullptr ? 1 : 0;
                }
            });
        }
        if (own_.row == no_index && !table_.make_room_for_row()) {
            return Error::no_memory;
        }
        return count != 0 ? make_room_for_joints(scene_, count, deepest, remainders) : Error::none;
    }

    PoseRun pose_at(const SkeletonRun& run, std::optional<float> fraction, bool last_frame) {
        PoseRun pose;
        programs_.truncate();
        PosePrograms shown;
        programs_.add({table_.state(index_).plans, time_, fraction, last_frame}, table_.held,
                      shown);
        programs_.sample(shown, run, run.present, pose);
        return pose;
    }

    /// In the pose that the instance shows, with the past that it has shown.
    void create_joints(const SkeletonRun& run, JointSet joints) {
        const InstanceState& state = table_.state(index_);
        const PlanRecord::Slots slots = state.plans.slots_at(time_);
        const bool had_tick = slots[PlanRecord::latest_tick] != PlanRecord::absent;
        const bool had_frame = slots[PlanRecord::frame_latest] != PlanRecord::absent;
        const PoseRun now = pose_at(run, {}, false);
        const PoseRun previous = had_tick ? pose_at(run, 0.0F, false) : now,
                      latest = had_tick ? pose_at(run, 1.0F, false) : now;
        const PoseRun drawn = had_frame ? pose_at(run, {}, true) : now;
        const JointSet jumping = slots[PlanRecord::now] != slots[PlanRecord::latest_tick]
                                     ? state.plans.current().jumps(run.index)
                                     : 0;
        for_each_bit(joints, [&](std::size_t lane) {
            const std::uint32_t joint = run.joints[lane];
            const auto local_if = [&](bool had, const PoseRun& pose) {
                return had ? std::optional(pose.local(lane)) : std::nullopt;
            };
            const Node parent = parent_of(joint);
            nodes()[joint] =
                parent != Node{} && !alive(scene_, parent)
                    ? dead_node
                    : create_joint(scene_, parent,
                                   {now.local(lane), skeleton_.remainder_of(joint),
                                    local_if(had_tick, previous), local_if(had_tick, latest),
                                    local_if(had_frame, drawn), (jumping & joint_bit(lane)) != 0});
        });
        // What the shown plan keys has to return to rest, even if an edit has dropped its clips.
        KeyedJoints shown = own_.edit >= Edit::layers
                                ? KeyedJoints()
                                : KeyedJoints(state.playback, table_.held, skeleton_, run.index);
        shown.add(state.plans.current(), table_.held, skeleton_, run.index);
        table_.rows.runs(own_.row)[run.index].driven |= shown.keyed & joints;
    }

    /// The sockets, the joints that carry a node or an instance, are lent, borrowed or lost or
    /// do not simply follow their parents, and the ancestors of those.
    JointMask needed_joints() {
        std::uint16_t joints_below[max_compact_joints] = {};
        const auto is_linked = [&](std::size_t joint) {
            const bool has_parent_node =
                skeleton_.parents[joint] == no_parent || parent_of(joint) != Node{};
            return alive(scene_, nodes()[joint]) && has_parent_node &&
                   parent(scene_, nodes()[joint]) == parent_of(joint);
        };
        for (std::size_t joint = 0; joint < nodes().size(); ++joint) {
            if (skeleton_.parents[joint] != no_parent && is_linked(joint)) {
                ++joints_below[skeleton_.parents[joint]];
            }
        }
        JointMask needed{};
        for (std::uint32_t joint = 0; joint < nodes().size(); ++joint) {
            const Node node = nodes()[joint];
            std::size_t children = 0;
            for (Cursor child = start(scene_, Walk::children, node);
                 node && child.current && children <= joints_below[joint]; advance(scene_, child)) {
                ++children;
            }
            const std::size_t place = skeleton_.places[joint];
            if ((table_.rows.runs(own_.row)[place / run_joints].sockets & joint_bit(place)) != 0 ||
                children > joints_below[joint] || has_dependent(scene_, node, Dependent::rider) ||
                has_dependent(scene_, node, Dependent::borrower) ||
                table_.rows.is_borrowed(own_.row, joint) ||
                (node != Node{} && !(is_linked(joint) && follows_parent(scene_, node)))) {
                skeleton_.add_with_ancestors(joint, needed.data());
            }
        }
        return needed;
    }

    const StandardFloatMode mode_;
    Scene& scene_;
    SceneTime time_;
    const SkeletonData& skeleton_;
    InstanceTable& table_;
    std::uint32_t index_;
    InstanceState::Settings& own_;
    Node anchor_;
    ProgramList programs_;
};

void set_socket(InstanceTable& table, std::uint32_t row, std::size_t joint, bool is_socket) {
    const std::size_t place = table.skeleton().places[joint];
    JointSet& sockets = table.rows.runs(row)[place / run_joints].sockets;
    sockets = is_socket ? sockets | joint_bit(place) : without(sockets, joint_bit(place));
}

void move_to_anchor(const Scene& scene, InstanceTable& table, Instance instance, Node anchor) {
    count_dependent(scene, table.entry(instance.index()).anchor, Dependent::rider, false);
    table.set_anchor(instance.index(), anchor);
    count_dependent(scene, anchor, Dependent::rider, true);
    table.counted_in = node_set_of(scene);
}

Error check_joint(const InstanceState* state, const Skeleton& skeleton, std::size_t joint) {
    return state == nullptr                  ? Error::dead_handle
           : joint >= skeleton.joint_count() ? Error::invalid_argument
                                             : Error::none;
}

}  // namespace
}  // namespace detail

Instance Rig::spawn_compact(const Hierarchy& scene, Node anchor) noexcept {
    if (!detail::check_skeleton(scene, "Rig::spawn_compact", skeleton_)) {
        return {};
    }
    const detail::Scene& target = detail::Access::scene(scene);
    if (anchor != Node{} && !detail::alive(target, anchor)) {
        detail::refuse_call(scene, "Rig::spawn_compact", Error::dead_handle, no_index, anchor);
        return {};
    }
    const bool too_large = skeleton_.joint_count() > max_compact_joints;
    if (too_large || size() == max_nodes || !make_table() || !table_->make_room_for_instance()) {
        detail::refuse_call(scene, "Rig::spawn_compact",
                            too_large             ? Error::joint_limit
                            : size() == max_nodes ? Error::node_limit
                                                  : Error::no_memory);
        return {};
    }
    const Instance instance = table_->add(detail::time_of(target));
    table_->state(instance.index()).own.compact = true;
    detail::move_to_anchor(target, *table_, instance, anchor);
    return instance;
}

bool Rig::is_compact(Instance instance) const noexcept {
    const detail::InstanceState* state = detail::state_of(table_, instance);
    return state != nullptr && state->own.compact;
}

Node Rig::socket(Hierarchy& scene, Instance instance, std::size_t joint) noexcept {
    using namespace detail;
    const InstanceState* state = state_of(table_, instance);
    Status status{check_joint(state, skeleton_, joint)};
    const auto node = [&](std::size_t own) {
        return state->own.row != no_index ? table_->rows.nodes(state->own.row)[own] : Node{};
    };
    if (status && !detail::alive(Access::scene(scene), node(joint))) {
        std::size_t above = joint;
        while (node(above) == Node{} && skeleton_.parents()[above] != no_parent) {
            above = skeleton_.parents()[above];
        }
        status = {Error::dead_handle, static_cast<std::uint32_t>(joint), node(above)};
        if (state->own.compact &&
            (node(above) == Node{} || detail::alive(Access::scene(scene), node(above)))) {
            JointMask wanted{};
            table_->skeleton().add_with_ancestors(static_cast<std::uint32_t>(joint), wanted.data());
            status = JointNodes(scene, *table_, instance).add(wanted);
        }
    }
    if (!refuse_on_error(Access::scene(scene), "Rig::socket", status)) {
        return dead_node;
    }
    set_socket(*table_, state->own.row, joint, true);
    return node(joint);
}

Status Rig::drop_socket(Hierarchy& scene, Instance instance, std::size_t joint) noexcept {
    const detail::InstanceState* state = detail::state_of(table_, instance);
    if (const Error error = detail::check_joint(state, skeleton_, joint); error != Error::none) {
        return detail::refuse_call(scene, "Rig::drop_socket", error);
    }
    if (state->own.row != no_index) {
        detail::set_socket(*table_, state->own.row, joint, false);
        if (state->own.compact) {
            detail::JointNodes(scene, *table_, instance).remove_unneeded();
        }
    }
    return {};
}

Status Rig::expand(Hierarchy& scene, Instance instance) noexcept {
    detail::InstanceState* state = detail::state_of(table_, instance);
    if (state == nullptr || !state->own.compact) {
        return detail::refuse_call(scene, "Rig::expand",
                                   state == nullptr ? Error::dead_handle : Error::wrong_kind);
    }
    detail::JointMask all;
    all.fill(0xFFFF);
    const Status status = detail::JointNodes(scene, *table_, instance).add(all);
    if (status) {
        state->own.compact = false;
        detail::move_to_anchor(detail::Access::scene(scene), *table_, instance, {});
    }
    return detail::refuse_on_error(detail::Access::scene(scene), "Rig::expand", status);
}

Status Rig::compact(Hierarchy& scene, Instance instance) noexcept {
    detail::InstanceState* state = detail::state_of(table_, instance);
    if (state == nullptr || state->own.compact) {
        return detail::refuse_call(scene, "Rig::compact",
                                   state == nullptr ? Error::dead_handle : Error::wrong_kind);
    }
    if (skeleton_.joint_count() > max_compact_joints) {
        return detail::refuse_call(scene, "Rig::compact", Error::joint_limit);
    }
    const Node anchor = table_->anchor_of(detail::Access::scene(scene), instance.index());
    detail::move_to_anchor(detail::Access::scene(scene), *table_, instance, anchor);
    state->own.compact = true;
    detail::JointNodes joints(scene, *table_, instance);
    joints.keep_edited_joints();
    joints.remove_unneeded();
    return {};
}

}  // namespace orrery
