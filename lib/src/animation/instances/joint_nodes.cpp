#include "animation/instances/joint_nodes.hpp"

#include "animation/pose/mixer.hpp"

#include <algorithm>

namespace orrery::detail {
namespace {

/// Adds and removes the joint nodes of one instance, whose skeleton may be a compact one's.
class JointNodes {
public:
    JointNodes(Hierarchy& scene, const SkeletonData& skeleton, InstanceTable& table,
               Instance instance)
        : scene_(Access::scene(scene)),
          facts_(scene_facts(scene_)),
          skeleton_(skeleton),
          table_(table),
          index_(instance.index()),
          instance_(table.state(index_)),
          mixer_(*facts_.kernels, skeleton, table.held) {}

    Status add(const JointWalk& walk) {
        const Node anchor = instance_.anchor;
        if (anchor != Node{} && !alive(scene_, anchor)) {
            return {Error::dead_handle, no_index, anchor};
        }
        JointMask added;
        if (const Error error = make_room(walk, added); error != Error::none) {
            return {error};
        }
        const std::span<Node> nodes =
            instance_.row == no_index ? table_.add_row(index_) : this->nodes();
        for (const JointStep& step : walk.steps()) {
            if (added[step.joint]) {
                nodes[step.joint] =
                    create(scene_, parent_of(step.joint, anchor), skeleton_.rest[step.joint]);
            }
        }
        show_pose(added);
        return {};
    }

    Status remove_unneeded() {
        const std::span<Node> nodes = this->nodes();
        const auto root = std::find_if(
            skeleton_.steps.begin(), skeleton_.steps.end(), [&](const JointStep& step) {
                return step.parent_register == 0 && nodes[step.joint] != Node{};
            });
        const Node anchor =
            root != skeleton_.steps.end() ? parent(scene_, nodes[root->joint]) : Node{};
        for (std::uint32_t joint = 0; joint < nodes.size(); ++joint) {
            if (nodes[joint] != Node{} && !is_like_skeleton(joint, anchor)) {
                return {Error::unlike_skeleton, joint, nodes[joint]};
            }
        }
        const JointWalk needed(skeleton_, sockets_and_carriers());
        if (const Error error = make_room_for_shear(needed); error != Error::none) {
            return {error};
        }
        JointMask kept;
        for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
            kept[joint] = needed.visits(joint) && nodes[joint] != Node{};
            if (!kept[joint]) {
                if (alive(scene_, nodes[joint])) {
                    destroy(scene_, nodes[joint]);
                }
                nodes[joint] = {};
            }
        }
        kept.any() ? show_pose(kept) : table_.remove_row(index_);
        instance_.anchor = anchor;
        return {};
    }

private:
    std::span<Node> nodes() { return table_.rows.nodes(instance_.row); }

    Node parent_of(std::size_t joint, Node anchor) {
        return skeleton_.parents[joint] == no_parent ? anchor : nodes()[skeleton_.parents[joint]];
    }

    /// Finds the joints of `walk` that have no node, and makes room for them.
    Error make_room(const JointWalk& walk, JointMask& missing) {
        std::size_t depths[JointStep::registers] = {
            instance_.anchor ? depth(scene_, instance_.anchor) + 1 : 0};
        std::size_t deepest = 0, remainders = 0;
        for (const JointStep& step : walk.steps()) {
            const Node node = instance_.row != no_index ? nodes()[step.joint] : Node{};
            missing[step.joint] = !alive(scene_, node);
            const std::size_t own =
                missing[step.joint] ? depths[step.parent_register] : depth(scene_, node);
            depths[step.own_register] = own + 1;
            deepest = std::max(deepest, own);
            remainders += missing[step.joint] && step.remainder != 0 ? 1 : 0;
        }
        if (instance_.row == no_index && !table_.make_room_for_row()) {
            return Error::no_memory;
        }
        return missing.any() ? make_room_for_nodes(scene_, missing.count(), deepest, remainders)
                             : Error::none;
    }

    /// A joint that was set by hand may have lost the remainder that the skeleton gives it.
    Error make_room_for_shear(const JointWalk& walk) {
        const auto lost =
            std::count_if(walk.steps().begin(), walk.steps().end(), [&](JointStep step) {
                const Node node = nodes()[step.joint];
                return step.remainder != 0 && node != Node{} && !has_remainder(scene_, node);
            });
        return lost != 0 ? make_room_for_nodes(scene_, 0, 0, lost) : Error::none;
    }

    template <class Visit>
    void for_each_of_page(const JointMask& joints, std::size_t page, Visit visit) {
        for_each_joint(skeleton_.joints_of(page), [&](std::size_t joint) {
            if (joints[page * page_joints + joint]) {
                visit(joint, nodes()[page * page_joints + joint]);
            }
        });
    }

    /// Sets the whole locals of `joints` to what the instance shows, now and in the last two
    /// ticks, and has the row bound anew.
    void show_pose(const JointMask& joints) {
        for (const JointStep& step : skeleton_.steps) {
            if (joints[step.joint]) {
                reset_extras(
                    scene_, nodes()[step.joint],
                    step.remainder != 0 ? &skeleton_.remainders[step.remainder - 1] : nullptr);
            }
        }
        Mix space;
        const SignedMix mix = table_.shown(index_, space);
        for (std::size_t page = 0; page < skeleton_.rest_pages.size(); ++page) {
            table_.rows.pages(instance_.row)[page].driven = mixer_.pose(mix, page, latest_);
            for_each_of_page(joints, page, [&](std::size_t joint, Node node) {
                for (std::size_t property = 0; property < property_count; ++property) {
                    store_checked(scene_, node, property, latest_.of(property)[joint]);
                }
            });
        }
        if (facts_.ticks != 0 && table_.has_past(index_, facts_)) {
            give_past(joints);
        }
        RowHead& head = table_.rows.head(instance_.row);
        head.bound = false;
        table_.rows.note_new_nodes(instance_.row);
        head.incomplete = true;
        table_.needs_binding = true;
    }

    void give_past(const JointMask& joints) {
        Mix space;
        for (std::size_t page = 0; page < skeleton_.rest_pages.size(); ++page) {
            mixer_.pose(table_.shown_at_tick(index_, facts_, true, space), page, previous_);
            mixer_.pose(table_.shown_at_tick(index_, facts_, false, space), page, latest_);
            for_each_of_page(joints, page, [&](std::size_t joint, Node node) {
                backdate(scene_, node, previous_.local(joint), latest_.local(joint));
            });
        }
    }

    bool is_like_skeleton(std::size_t joint, Node anchor) {
        const Node node = nodes()[joint];
        if (!alive(scene_, node) || parent(scene_, node) != parent_of(joint, anchor) ||
            inherit(scene_, node) != Inherit{}) {
            return false;
        }
        if (skeleton_.parents[joint] != no_parent) {
            return parent_of(joint, anchor) != Node{};
        }
        // A character that was placed by its root would leap back to its anchor.
        const JointSets& driven = table_.rows.pages(instance_.row)[joint / page_joints].driven;
        const auto keyed = [&](std::size_t property) {
            return (driven[property] >> joint % page_joints & 1) != 0;
        };
        const Trs now = local(scene_, node);
        const Trs rest = skeleton_.rest_pages[joint / page_joints].local(joint % page_joints);
        return (keyed(translation_part) || same_bits(now.translation, rest.translation)) &&
               (keyed(rotation_part) || same_bits(now.rotation, rest.rotation)) &&
               (keyed(scale_part) || same_bits(now.scale, rest.scale));
    }

    JointMask sockets_and_carriers() {
        const std::span<const Node> nodes = this->nodes();
        std::uint16_t joints_below[max_compact_joints] = {};
        for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
            if (nodes[joint] != Node{} && skeleton_.parents[joint] != no_parent) {
                ++joints_below[skeleton_.parents[joint]];
            }
        }
        JointMask joints;
        for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
            std::size_t children = 0;
            for (Cursor child = start(scene_, Walk::children, nodes[joint]);
                 child.current && children <= joints_below[joint]; advance(scene_, child)) {
                ++children;
            }
            const JointSet sockets = table_.rows.pages(instance_.row)[joint / page_joints].sockets;
            joints[joint] =
                children > joints_below[joint] || (sockets >> joint % page_joints & 1) != 0;
        }
        return joints;
    }

    const StandardFloatMode mode_;
    Scene& scene_;
    SceneFacts facts_;
    const SkeletonData& skeleton_;
    InstanceTable& table_;
    std::uint32_t index_;
    InstanceState& instance_;
    Mixer mixer_;
    PosePage previous_, latest_;
};

}  // namespace

Status add_joint_nodes(Hierarchy& scene, const SkeletonData& skeleton, InstanceTable& table,
                       Instance instance, const JointMask& joints) {
    return JointNodes(scene, skeleton, table, instance).add({skeleton, joints});
}

Status remove_joint_nodes(Hierarchy& scene, const SkeletonData& skeleton, InstanceTable& table,
                          Instance instance) {
    return JointNodes(scene, skeleton, table, instance).remove_unneeded();
}

}  // namespace orrery::detail
