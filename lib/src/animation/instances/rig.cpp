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

using namespace detail;

/// Makes all the nodes, or none. The hierarchy reports a refusal.
bool create_joints(Scene& scene, Node parent, const SkeletonData& skeleton, std::span<Node> nodes) {
    const Values rest{Channel::transform, skeleton.rest.data(), skeleton.rest.size(), sizeof(Trs)};
    return bool(create_many(scene, parent, skeleton.parents, rest, nodes, skeleton.matrices));
}

std::span<const Node> nodes_of(const InstanceTable& table, std::uint32_t index) {
    const std::uint32_t row = table.entry(index).row;
    return row != no_index ? table.rows.nodes(row) : std::span<const Node>();
}

/// Leaves out the instances that `other` has too, as most are in a rollback.
void tell_of_others(const Scene& scene, const InstanceTable* table, const InstanceTable* other,
                    bool present) {
    for (std::uint32_t index = 0; table != nullptr && index < table->index_count(); ++index) {
        if (state_of(other, table->handle(index)) == nullptr ||
            other->entry(index).anchor != table->entry(index).anchor ||
            !std::ranges::equal(nodes_of(*table, index), nodes_of(*other, index))) {
            tell_nodes(scene, *table, index, present);
        }
    }
}

}  // namespace

void detail::replace_instances(const Scene& scene, const InstanceTable* old,
                               const InstanceTable* fresh) {
    tell_of_others(scene, old, fresh, false);
    tell_of_others(scene, fresh, old, true);
}

bool Rig::make_table() noexcept {
    return try_to_grow([&] { make_once(table_, skeleton_); });
}

Instance Rig::spawn(Hierarchy& scene, Node parent) noexcept {
    if (!check_skeleton(scene, "Rig::spawn", skeleton_)) {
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
    const SkeletonData* skeleton = Assets::data(skeleton_);
    if (skeleton &&
        !create_joints(Access::scene(scene), parent, *skeleton, table_->rows.nodes(spare))) {
        table_->rows.remove(spare);
        return {};
    }
    const Instance instance = table_->add(time_of(Access::scene(scene)));
    table_->give_row(instance.index(), spare);
    for (const Node node : table_->rows.nodes(spare)) {
        claim(Access::scene(scene), node);
    }
    table_->counted_in = node_set_of(Access::scene(scene));
    return instance;
}

Instance Rig::adopt(const Hierarchy& scene, std::span<const Node> joints) noexcept {
    if (!check_skeleton(scene, "Rig::adopt", skeleton_)) {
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
        make_table() && try_to_grow([&] { taken = table_->rows.find_taken(joints); });
    if (searched && (taken != no_index || table_->rows.holds(joints.data()))) {
        refuse_call(scene, "Rig::adopt", Error::node_in_use, taken,
                    taken != no_index ? joints[taken] : Node{});
        return {};
    }
    if (!searched || !table_->make_room_for_instance() || !table_->make_room_for_row()) {
        refuse_call(scene, "Rig::adopt", Error::no_memory);
        return {};
    }
    const Instance instance = table_->add(time_of(Access::scene(scene)));
    const std::uint32_t row = table_->rows.add();
    table_->give_row(instance.index(), row);
    std::copy(joints.begin(), joints.end(), table_->rows.nodes(row).begin());
    // All or none, since destroying one that is nobody's would destroy those under it too.
    const bool borrows = table_->rows.head(row).borrows =
        std::any_of(joints.begin(), joints.end(), [&](Node node) {
            return node != Node{} &&
                   (is_claimed(Access::scene(scene), node) ||
                    has_dependent(Access::scene(scene), node, Dependent::borrower));
        });
    for (std::size_t joint = 0; borrows && joint < joints.size(); ++joint) {
        const std::size_t place = table_->skeleton().places[joint];
        table_->rows.runs(row)[place / run_joints].borrowed |=
            joints[joint] != Node{} ? joint_bit(place) : JointSet{0};
    }
    settle_instance(Access::scene(scene), *table_, instance.index());
    return instance;
}

Status Rig::despawn(Hierarchy& scene, Instance instance) noexcept {
    if (!alive(instance)) {
        return refuse_call(scene, "Rig::despawn", Error::dead_handle);
    }
    Scene& target = Access::scene(scene);
    const std::uint32_t row = table_->entry(instance.index()).row;
    table_->rows.for_each_node(row, Ownership::owned, [&](Node node) {
        if (is_alive(target, node)) {
            destroy(target, node);
        }
    });
    release_instance(target, *table_, instance.index());
    return {};
}

Status Rig::release(Hierarchy& scene, Instance instance) noexcept {
    if (!alive(instance)) {
        return refuse_call(scene, "Rig::release", Error::dead_handle);
    }
    release_instance(Access::scene(scene), *table_, instance.index());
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
    if (count > max_nodes || layers > layer_capacity) {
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
    Rig roomy = RigAccess::blank_like(*this);
    const std::size_t blends = std::clamp<std::size_t>(layers, 1, max_blends);
    const InstanceTable::Reserve wanted =
        table_->reserved().joined_with({count, rows, {layers, steps_for(layers, blends, true)}});
    if (wanted == table_->reserved()) {
        return {};
    }
    if (roomy.table_.get() == nullptr ||
        !roomy.table_->reserve(wanted, time_of(Access::scene(scene))) ||
        !roomy.table_->copy_from(*table_)) {
        return {Error::no_memory};
    }
    roomy.table_->identity = table_->identity;
    roomy.table_->counted_in = table_->counted_in;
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
    return joint < nodes.size() && nodes[joint] ? nodes[joint] : dead_node;
}

std::span<const Node> Rig::joints(Instance instance) const noexcept {
    const InstanceState* state = state_of(table_, instance);
    return state != nullptr && !state->own.compact ? table_->rows.nodes(state->own.row)
                                                   : std::span<Node>();
}

Status Rig::copy_from(const Hierarchy& scene, const Rig& other) noexcept {
    const Zone zone(profiler(Access::scene(scene)), "Orrery Rig::copy_from");
    const bool is_known = is_known_to(Access::scene(scene), table_.get());
    if (is_known) {
        replace_instances(Access::scene(scene), table_.get(), other.table_.get());
    }
    if (other.table_.get() == nullptr && table_.get() != nullptr) {
        table_->reset(other.skeleton_);
    }
    if (other.table_.get() != nullptr && !(make_table() && table_->copy_from(*other.table_))) {
        if (is_known) {
            replace_instances(Access::scene(scene), other.table_.get(), table_.get());
        }
        return refuse_call(scene, "Rig::copy_from", Error::no_memory);
    }
    // In a rollback, the nodes have come back knowing of these instances.
    if (table_.get() != nullptr && table_->counted_in.scene == &Access::scene(scene)) {
        table_->counted_in = node_set_of(Access::scene(scene));
    }
    skeleton_ = other.skeleton_;
    return {};
}

}  // namespace orrery
