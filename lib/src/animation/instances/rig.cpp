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

Rig::Rig(Skeleton skeleton, Allocator* allocator) noexcept
    : skeleton_(std::move(skeleton)), allocator_(allocator) {}

Rig::~Rig() { InstanceTable::destroy(table_); }

Rig::Rig(Rig&& other) noexcept { *this = std::move(other); }

Rig& Rig::operator=(Rig&& other) noexcept {
    skeleton_ = std::exchange(other.skeleton_, {});
    allocator_ = std::exchange(other.allocator_, nullptr);
    InstanceTable::destroy(std::exchange(table_, std::exchange(other.table_, nullptr)));
    return *this;
}

bool Rig::make_table() noexcept {
    if (!table_) {
        table_ = InstanceTable::create(allocator_, skeleton_.joint_count());
    }
    return table_ != nullptr;
}

Instance Rig::spawn(Hierarchy& scene, Node parent) noexcept {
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
    const Instance instance = table_->add(detail::scene_facts(Access::scene(scene)));
    table_->give_row(instance.index(), spare);
    return instance;
}

Instance Rig::adopt(const Hierarchy& scene, std::span<const Node> joints) noexcept {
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
    const bool searched = make_table() && detail::try_to_grow([&] {
                              taken = table_->rows.find_taken(Access::scene(scene), joints);
                          });
    if (searched && (taken != no_index || table_->rows.holds(joints.data()))) {
        refuse_call(scene, "Rig::adopt", Error::node_in_use, taken,
                    taken != no_index ? joints[taken] : Node{});
        return {};
    }
    if (!searched || !table_->make_room_for_instance() || !table_->make_room_for_row()) {
        refuse_call(scene, "Rig::adopt", Error::no_memory);
        return {};
    }
    const Instance instance = table_->add(detail::scene_facts(Access::scene(scene)));
    std::copy(joints.begin(), joints.end(), table_->add_row(instance.index()).begin());
    table_->rows.head(table_->state(instance.index()).row).incomplete =
        std::find(joints.begin(), joints.end(), Node{}) != joints.end();
    return instance;
}

Status Rig::despawn(Hierarchy& scene, Instance instance) noexcept {
    const InstanceState* state = state_of(table_, instance);
    if (state == nullptr) {
        return refuse_call(scene, "Rig::despawn", Error::dead_handle);
    }
    for (const Node node :
         state->row != no_index ? table_->rows.nodes(state->row) : std::span<Node>()) {
        if (detail::alive(Access::scene(scene), node)) {
            detail::destroy(Access::scene(scene), node);
        }
    }
    table_->remove(instance.index());
    return {};
}

Status Rig::reserve(const Hierarchy& scene, std::size_t count) noexcept {
    if (count > max_nodes / std::max<std::size_t>(skeleton_.joint_count(), 1)) {
        return refuse_call(scene, "Rig::reserve", Error::node_limit);
    }
    if (!make_table() || !table_->reserve(count, count)) {
        return refuse_call(scene, "Rig::reserve", Error::no_memory);
    }
    return {};
}

bool Rig::alive(Instance instance) const noexcept { return state_of(table_, instance) != nullptr; }

std::size_t Rig::size() const noexcept { return table_ ? table_->size() : 0; }

std::size_t Rig::index_count() const noexcept { return table_ ? table_->index_count() : 0; }

Node Rig::joint(Instance instance, std::size_t joint) const noexcept {
    // Null would make a root of whatever was to be attached.
    const std::span<const Node> nodes = joints(instance);
    return joint < nodes.size() && nodes[joint] ? nodes[joint] : detail::dead_node;
}

std::span<const Node> Rig::joints(Instance instance) const noexcept {
    const InstanceState* state = state_of(table_, instance);
    return state != nullptr && !state->compact ? table_->rows.nodes(state->row) : std::span<Node>();
}

Status Rig::copy_from(const Hierarchy& scene, const Rig& other) noexcept {
    const detail::Zone zone(detail::profiler(detail::Access::scene(scene)),
                            "Orrery Rig::copy_from");
    if (other.table_) {
        if (!make_table() || !table_->copy_from(*other.table_)) {
            return refuse_call(scene, "Rig::copy_from", Error::no_memory);
        }
    } else if (table_) {
        table_->reset(other.skeleton_.joint_count());
    }
    skeleton_ = other.skeleton_;
    return {};
}

}  // namespace orrery
