// The calls of a `Rig` that make compact instances, give them nodes and take those away again.
#include <orrery/animation/rig.hpp>

#include "animation/instances/joint_nodes.hpp"
#include "animation/instances/rig_calls.hpp"
#include "animation/pose/compact_poser.hpp"

namespace orrery {

Instance Rig::spawn_compact(const Hierarchy& scene, Node anchor) noexcept {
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
    const Instance instance = table_->add(detail::scene_facts(target));
    table_->state(instance.index()).compact = true;
    table_->state(instance.index()).anchor = anchor;
    table_->note_compact();
    return instance;
}

Status Rig::reserve_compact(const Hierarchy& scene, std::size_t count) noexcept {
    const bool interpolates = detail::scene_facts(detail::Access::scene(scene)).ticks != 0;
    if (count > max_nodes || !make_table() || !table_->reserve(count, 0) ||
        (interpolates && !table_->keep_past())) {
        return detail::refuse_call(scene, "Rig::reserve_compact",
                                   count > max_nodes ? Error::node_limit : Error::no_memory);
    }
    table_->note_compact();
    return {};
}

bool Rig::is_compact(Instance instance) const noexcept {
    const detail::InstanceState* state = detail::state_of(table_, instance);
    return state != nullptr && state->compact;
}

Node Rig::socket(Hierarchy& scene, Instance instance, std::size_t joint) noexcept {
    const detail::InstanceState* state = detail::state_of(table_, instance);
    if (state == nullptr || joint >= skeleton_.joint_count()) {
        detail::refuse_call(scene, "Rig::socket",
                            state == nullptr ? Error::dead_handle : Error::invalid_argument);
        return detail::dead_node;
    }
    const auto node = [&] {
        return state->row != no_index ? table_->rows.nodes(state->row)[joint] : Node{};
    };
    if (!detail::alive(detail::Access::scene(scene), node())) {
        const detail::SkeletonData& skeleton = *detail::Assets::data(skeleton_);
        const Status status =
            state->compact ? detail::add_joint_nodes(scene, skeleton, *table_, instance,
                                                     detail::JointMask().set(joint))
                           : Status{Error::dead_handle, static_cast<std::uint32_t>(joint), node()};
        if (!detail::refuse_on_error(detail::Access::scene(scene), "Rig::socket", status)) {
            return detail::dead_node;
        }
    }
    table_->rows.pages(state->row)[joint / detail::page_joints].sockets |=
        detail::JointSet{1} << joint % detail::page_joints;
    return node();
}

detail::Matrix4 Rig::plain_joint_world(const Hierarchy& scene, Instance instance,
                                       std::size_t joint) const noexcept {
    using namespace detail;
    const Scene& source = Access::scene(scene);
    if (!is_compact(instance) || joint >= skeleton_.joint_count()) {
        return world(source, this->joint(instance, joint));
    }
    const StandardFloatMode mode;
    const SkeletonData& skeleton = *Assets::data(skeleton_);
    const JointWalk walk(skeleton, JointMask().set(joint));
    return to_columns(compact_joint_world(
        {source, scene_facts(source), skeleton, *table_, walk, std::nullopt}, instance, joint));
}

Status Rig::expand(Hierarchy& scene, Instance instance) noexcept {
    detail::InstanceState* state = detail::state_of(table_, instance);
    if (state == nullptr || !state->compact) {
        return detail::refuse_call(scene, "Rig::expand",
                                   state == nullptr ? Error::dead_handle : Error::wrong_kind);
    }
    Status status;
    if (const detail::SkeletonData* skeleton = detail::Assets::data(skeleton_)) {
        status =
            detail::add_joint_nodes(scene, *skeleton, *table_, instance, detail::JointMask().set());
    } else if (table_->make_room_for_row()) {
        table_->add_row(instance.index());
    } else {
        status = {Error::no_memory};
    }
    if (status) {
        state->compact = false;
        state->anchor = {};
        table_->rows.head(state->row).incomplete = false;
    }
    return detail::refuse_on_error(detail::Access::scene(scene), "Rig::expand", status);
}

Status Rig::compact(Hierarchy& scene, Instance instance) noexcept {
    detail::InstanceState* state = detail::state_of(table_, instance);
    if (state == nullptr || state->compact) {
        return detail::refuse_call(scene, "Rig::compact",
                                   state == nullptr ? Error::dead_handle : Error::wrong_kind);
    }
    if (skeleton_.joint_count() > max_compact_joints) {
        return detail::refuse_call(scene, "Rig::compact", Error::joint_limit);
    }
    Status status;
    if (const detail::SkeletonData* skeleton = detail::Assets::data(skeleton_)) {
        status = detail::remove_joint_nodes(scene, *skeleton, *table_, instance);
    } else {
        table_->remove_row(instance.index());
    }
    if (status) {
        state->compact = true;
        table_->note_compact();
    }
    return detail::refuse_on_error(detail::Access::scene(scene), "Rig::compact", status);
}

}  // namespace orrery
