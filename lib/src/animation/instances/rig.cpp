// A rig's instances.
#include <orrery/animation/rig.hpp>

#include "animation/assets/assets.hpp"
#include "animation/assets/skeleton_data.hpp"
#include "animation/instances/rig_calls.hpp"
#include "binding/edits.hpp"
#include "jobs/zone.hpp"

#include <algorithm>
#include <utility>

namespace orrery {
namespace {

using detail::Access;
using detail::InstanceState;
using detail::InstanceTable;
using detail::refuse_call;
using detail::refuse_on_error;
using detail::state_of;

/// Makes all the nodes, or none. The hierarchy reports a refusal.
bool create_joints(detail::Scene& scene, Node parent, const detail::SkeletonData& skeleton,
                   std::span<Node> nodes) {
    const detail::Values rest{detail::Channel::transform, skeleton.rest.data(),
                              skeleton.rest.size(), sizeof(detail::Trs)};
    return bool(
        detail::create_many(scene, parent, skeleton.parents, rest, nodes, skeleton.matrices));
}

}  // namespace

bool Rig::make_table() noexcept {
    return detail::try_to_grow([&] { detail::make_once(table_, skeleton_); });
}

Instance Rig::spawn(Hierarchy& scene, Node parent) noexcept {
    if (!detail::check_skeleton(scene, "Rig::spawn", skeleton_)) {
        return {};
    }
    if (parent != Node{} && !detail::alive(Access::scene(scene), parent)) {
        refuse_call(scene, "Rig::spawn", Error::dead_handle, no_index, parent);
        return {};
    }
    if (!make_table() || !table_->make_room_for_instance() || !table_->make_room_for_row()) {
        refuse_call(scene, "Rig::spawn", Error::no_memory);
        return {};
    }
    // The nodes are made in a row of their own first, so that a refusal uses up no handle.
    const std::uint32_t spare = table_->rows.add();
    const detail::SkeletonData* skeleton = detail::Assets::data(skeleton_);
    if (skeleton &&
        !create_joints(Access::scene(scene), parent, *skeleton, table_->rows.nodes(spare))) {
        table_->rows.remove(spare);
        return {};
    }
    const Instance instance = table_->add(detail::time_of(Access::scene(scene)));
    table_->give_row(instance.index(), spare);
    detail::set_claimed(Access::scene(scene), table_->rows.nodes(spare), true);
    return instance;
}

Instance Rig::adopt(const Hierarchy& scene, std::span<const Node> joints) noexcept {
    if (!detail::check_skeleton(scene, "Rig::adopt", skeleton_)) {
        return {};
    }
    if (joints.size() != skeleton_.joint_count()) {
        refuse_call(scene, "Rig::adopt", Error::size_mismatch);
        return {};
    }
    for (std::size_t i = 0; i < joints.size(); ++i) {
        if (joints[i] != Node{} && !detail::alive(Access::scene(scene), joints[i])) {
            refuse_call(scene, "Rig::adopt", Error::dead_handle, i, joints[i]);
            return {};
        }
    }
    std::uint32_t taken = no_index;
    const bool searched =
        make_table() && detail::try_to_grow([&] { taken = table_->rows.find_taken(joints); });
    if (searched && (taken != no_index || table_->rows.holds(joints.data()))) {
        refuse_call(scene, "Rig::adopt", Error::node_in_use, taken,
                    taken != no_index ? joints[taken] : Node{});
        return {};
    }
    if (!searched || !table_->make_room_for_instance() || !table_->make_room_for_row()) {
        refuse_call(scene, "Rig::adopt", Error::no_memory);
        return {};
    }
    const Instance instance = table_->add(detail::time_of(Access::scene(scene)));
    const std::uint32_t row = table_->rows.add();
    table_->give_row(instance.index(), row);
    std::copy(joints.begin(), joints.end(), table_->rows.nodes(row).begin());
    table_->rows.head(row).borrowed = std::any_of(joints.begin(), joints.end(), [&](Node node) {
        return node != Node{} && detail::is_claimed(Access::scene(scene), node);
    });
    settle_instance(Access::scene(scene), *table_, instance.index());
    return instance;
}

Status Rig::despawn(Hierarchy& scene, Instance instance) noexcept {
    const InstanceState* state = state_of(table_, instance);
    if (state == nullptr) {
        return refuse_call(scene, "Rig::despawn", Error::dead_handle);
    }
    const std::uint32_t row = state->own.row;
    for (const Node node : row != no_index && !table_->rows.head(row).borrowed
                               ? table_->rows.nodes(row)
                               : std::span<Node>()) {
        if (detail::alive(Access::scene(scene), node)) {
            detail::destroy(Access::scene(scene), node);
        }
    }
    detail::release_instance(Access::scene(scene), *table_, instance.index());
    return {};
}

Status Rig::release(Hierarchy& scene, Instance instance) noexcept {
    if (!alive(instance)) {
        return refuse_call(scene, "Rig::release", Error::dead_handle);
    }
    detail::release_instance(Access::scene(scene), *table_, instance.index());
    return {};
}

Status Rig::reserve(const Hierarchy& scene, std::size_t count) noexcept {
    if (count > max_nodes / std::max<std::size_t>(skeleton_.joint_count(), 1)) {
        return refuse_call(scene, "Rig::reserve", Error::node_limit);
    }
    return refuse_on_error(Access::scene(scene), "Rig::reserve",
                           make_room(scene, count, count, max_layers));
}

Status Rig::reserve_compact(const Hierarchy& scene, std::size_t count,
                            std::size_t layers) noexcept {
    if (count > max_nodes || layers > detail::layer_capacity) {
        return refuse_call(scene, "Rig::reserve_compact",
                           count > max_nodes ? Error::node_limit : Error::invalid_argument);
    }
    return refuse_on_error(Access::scene(scene), "Rig::reserve_compact",
                           make_room(scene, count, 0, layers));
}

Status Rig::make_room(const Hierarchy& scene, std::size_t count, std::size_t rows,
                      std::size_t layers) noexcept {
    if (!make_table()) {
        return {Error::no_memory};
    }
    // In a second table, so that a refusal gives back what it got.
    Rig roomy = detail::RigAccess::blank_like(*this);
    const std::size_t blends = std::clamp<std::size_t>(layers, 1, detail::max_blends);
    const InstanceTable::Reserve wanted = table_->reserved().joined_with(
        {count, rows, {layers, detail::steps_for(layers, blends, true)}});
    if (wanted == table_->reserved()) {
        return {};
    }
    if (roomy.table_.get() == nullptr ||
        !roomy.table_->reserve(wanted, detail::time_of(Access::scene(scene))) ||
        !roomy.table_->copy_from(*table_)) {
        return {Error::no_memory};
    }
    roomy.table_->identity = table_->identity;
    std::swap(table_, roomy.table_);
    return {};
}

bool Rig::alive(Instance instance) const noexcept { return state_of(table_, instance) != nullptr; }

std::size_t Rig::size() const noexcept { return table_.get() != nullptr ? table_->size() : 0; }

std::size_t Rig::index_count() const noexcept {
    return table_.get() != nullptr ? table_->index_count() : 0;
}

Node Rig::joint(Instance instance, std::size_t joint) const noexcept {
    // Null would make a root of whatever was to be attached.
    const std::span<const Node> nodes = joints(instance);
    return joint < nodes.size() && nodes[joint] ? nodes[joint] : detail::dead_node;
}

std::span<const Node> Rig::joints(Instance instance) const noexcept {
    const InstanceState* state = state_of(table_, instance);
    return state != nullptr && !state->own.compact ? table_->rows.nodes(state->own.row)
                                                   : std::span<Node>();
}

Status Rig::copy_from(const Hierarchy& scene, const Rig& other) noexcept {
    const detail::Zone zone(detail::profiler(detail::Access::scene(scene)),
                            "Orrery Rig::copy_from");
    if (other.table_.get() != nullptr) {
        if (!make_table() || !table_->copy_from(*other.table_)) {
            return refuse_call(scene, "Rig::copy_from", Error::no_memory);
        }
    } else if (table_.get() != nullptr) {
        table_->reset(other.skeleton_);
    }
    skeleton_ = other.skeleton_;
    return {};
}

}  // namespace orrery
