// What the C API's opaque types hold.
#pragma once

#include "c/host.hpp"

#include <orrery/animation/clip.hpp>
#include <orrery/animation/layer.hpp>
#include <orrery/animation/report.hpp>
#include <orrery/animation/rig.hpp>
#include <orrery/animation/skeleton.hpp>
#include <orrery/animation/skin.hpp>
#include <orrery/hierarchy.hpp>
#include <orrery/ik.hpp>
#include <orrery/orbits.hpp>

#include <orrery/orrery.h>

#include <algorithm>
#include <utility>
#include <vector>

struct OrreryHierarchy {
    explicit OrreryHierarchy(orrery::c::Host given)
        : host(std::move(given)), value(host.options()) {}

    orrery::c::Host host;
    orrery::Hierarchy value;
};

struct OrrerySkeleton {
    orrery::Skeleton value;
};

struct OrreryClip {
    orrery::Clip value;
};

struct OrrerySkin {
    orrery::Skin value;
};

struct OrreryJointWeights {
    orrery::JointWeights value;
};

struct OrreryRig {
    OrreryRig(orrery::c::HostAllocator given, OrrerySkeleton joints)
        : allocator(std::move(given)),
          skeleton(std::move(joints)),
          value(skeleton.value, allocator.or_null()) {}

    orrery::c::HostAllocator allocator;
    OrrerySkeleton skeleton;  ///< That of `value`, to lend.
    orrery::Rig value;
};

struct OrreryIkSolver : orrery::c::WithAllocator<orrery::IkSolver> {
    using WithAllocator::WithAllocator;
};

struct OrreryOrbits : orrery::c::WithAllocator<orrery::Orbits> {
    using WithAllocator::WithAllocator;
};

struct OrreryReport : orrery::c::WithAllocator<orrery::AdvanceReport> {
    using WithAllocator::WithAllocator;
    bool listed = false;  ///< For a call that takes many, while it looks for repeats.
};

namespace orrery::c {

inline detail::Scene& core(OrreryHierarchy* scene) { return detail::Access::scene(scene->value); }
inline const detail::Scene& core(const OrreryHierarchy* scene) {
    return detail::Access::scene(scene->value);
}

static_assert(sizeof(Instance) == sizeof(OrreryInstance) &&
              alignof(Instance) <= alignof(OrreryInstance));
static_assert(ORRERY_DEAD_NODE == detail::dead_node.bits());

inline Instance instance_of(OrreryInstance instance) { return Instance::from_bits(instance); }

inline std::span<const Instance> instances_of(Call& call, const OrreryInstance* instances,
                                              std::size_t count) {
    return call.array(reinterpret_cast<const Instance*>(instances), count);
}

/// Hands over the node or the instance that a call made, and gives the cause if it made none.
template <class Handle>
Status give_handle(Handle made, std::uint64_t* place) {
    *place = made.bits();
    return made ? Status{} : Reporter::latest();
}

/// Checks an array for the handles of new nodes, and makes them all dead if the call is refused.
/// Call it after the other checks.
inline std::span<Node> new_nodes(Call& call, OrreryNode* nodes, std::size_t count) {
    const std::span<Node> all = call.nodes(nodes, count);
    if (call.refused()) {
        std::fill(all.begin(), all.end(), detail::dead_node);
    }
    return all;
}

inline std::vector<Clip> clip_table(Call& call, const OrreryClip* const* clips, std::size_t count) {
    return call.converted(clips, count, [&](const OrreryClip* clip) {
        call.need(clip);
        return clip != nullptr ? clip->value : Clip();
    });
}

template <class Asset>
OrreryStatus copy_asset(const char* name, const Asset* asset, Asset** copy) {
    return Call(name).output(copy).need(asset).run([&] { *copy = new Asset(*asset); });
}

/// For the calls that derive a clip or a skin from a skeleton's names.
template <class Asset, class Derive>
OrreryStatus derive_by_names(Call call, const Asset* asset, Derive derive,
                             const OrrerySkeleton* skeleton, Asset** result) {
    return call.output(result).need(asset, skeleton).run([&] {
        return call.give((asset->value.*derive)(skeleton->value), result);
    });
}

}  // namespace orrery::c
