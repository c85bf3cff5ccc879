// A rig's instances.
#include <orrery/animation/rig.hpp>

#include "animation/assets.hpp"
#include "animation/rig_calls.hpp"
#include "animation/skeleton_data.hpp"

#include <algorithm>
#include <utility>

namespace orrery {
namespace {

using detail::Access;
using detail::InstanceTable;
using detail::place_of;
using detail::refuse_call;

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
    const auto nodes = make_table() ? table_->prepare() : std::nullopt;
    if (!nodes) {
        refuse_call(scene, "Rig::spawn", Error::no_memory);
        return {};
    }
    const detail::SkeletonData* skeleton = detail::Assets::data(skeleton_);
    if (skeleton && !create_joints(Access::scene(scene), parent, *skeleton, *nodes)) {
        return {};
    }
    return table_->add();
}

Instance Rig::adopt(const Hierarchy& scene, std::span<const Node> joints) noexcept {
    if (joints.size() != skeleton_.joint_count()) {
        refuse_call(scene, "Rig::adopt", Error::size_mismatch);
        return {};
    }
    if (table_ && table_->holds(joints.data())) {
        refuse_call(scene, "Rig::adopt", Error::invalid_argument);
        return {};
    }
    for (std::size_t i = 0; i < joints.size(); ++i) {
        if (joints[i] != Node{} && !detail::alive(Access::scene(scene), joints[i])) {
            refuse_call(scene, "Rig::adopt", Error::dead_handle, i, joints[i]);
            return {};
        }
    }
    const auto nodes = make_table() ? table_->prepare() : std::nullopt;
    if (!nodes) {
        refuse_call(scene, "Rig::adopt", Error::no_memory);
        return {};
    }
    std::copy(joints.begin(), joints.end(), nodes->begin());
    return table_->add();
}

Status Rig::despawn(Hierarchy& scene, Instance instance) noexcept {
    const auto place = place_of(table_, instance);
    if (!place) {
        return refuse_call(scene, "Rig::despawn", Error::dead_handle);
    }
    for (const Node node : table_->nodes(*place)) {
        if (detail::alive(Access::scene(scene), node)) {
            detail::destroy(Access::scene(scene), node);
        }
    }
    table_->remove(*place);
    return {};
}

Status Rig::reserve(const Hierarchy& scene, std::size_t count) noexcept {
    if (count > max_nodes / std::max<std::size_t>(skeleton_.joint_count(), 1)) {
        return refuse_call(scene, "Rig::reserve", Error::node_limit);
    }
    if (!make_table() || !table_->reserve(count)) {
        return refuse_call(scene, "Rig::reserve", Error::no_memory);
    }
    return {};
}

bool Rig::alive(Instance instance) const noexcept { return place_of(table_, instance).has_value(); }

std::size_t Rig::size() const noexcept { return table_ ? table_->size() : 0; }

std::size_t Rig::index_count() const noexcept { return table_ ? table_->index_count() : 0; }

Node Rig::joint(Instance instance, std::size_t joint) const noexcept {
    // Null would make a root of whatever was to be attached.
    const std::span<const Node> nodes = joints(instance);
    return joint < nodes.size() && nodes[joint] ? nodes[joint] : detail::dead_node;
}

std::span<const Node> Rig::joints(Instance instance) const noexcept {
    const auto place = place_of(table_, instance);
    return place ? table_->nodes(*place) : std::span<const Node>();
}

Status Rig::copy_from(const Hierarchy& scene, const Rig& other) noexcept {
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
