#pragma once

#include <orrery/animation/rig.hpp>
#include <orrery/animation/skeleton.hpp>
#include <orrery/detail/plain.hpp>

#include "animation/assets/names.hpp"
#include "binding/edits.hpp"
#include "kernels/pose/poses.hpp"
#include "maths/algebra.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace orrery::detail {

/// A null `remainder` is none.
inline Affine to_affine(const Trs& local, const Basis* remainder) {
    return {scaled(to_basis(widen(local.rotation)), widen(local.scale)) *
                (remainder != nullptr ? *remainder : Basis{}),
            widen(local.translation)};
}

/// A skeleton that has joints.
struct SkeletonData {
    std::vector<std::uint32_t> parents;
    std::vector<Trs> rest;             ///< Rotations are of unit length.
    std::vector<RestMatrix> matrices;  ///< The joints that were given as matrices.
    std::size_t first_root = 0;
    bool may_overflow = false;  ///< As a clip's.

    /// The joints by place. Their rest pose is as new nodes have it.
    std::vector<SkeletonRun> runs;
    std::vector<SkeletonSection> sections;  ///< None past `max_compact_joints`.
    std::vector<std::uint32_t> places;      ///< By joint.
    /// The remainders of the joints that have one, by rising joint.
    std::vector<std::pair<std::uint32_t, Basis>> remainders;

    /// Equal for skeletons whose joints have the same places, and 0 if those are their numbers.
    std::uint64_t order_digest = 0;
    std::uint64_t rest_digest = 0;  ///< The same for the places, the parents and the rest pose.

    NameTable joint_names;

    /// By number. A curve rests at `curves[number].rest`, or at 0 if it lies past the last.
    std::vector<CurveInfo> curves;
    NameTable curve_names;
    std::vector<std::uint32_t> curve_joints;  ///< `no_parent` for one that has none.

    /// The local that goes with the joint's remainder.
    Trs rest_local(std::size_t joint) const {
        return runs[places[joint] / run_joints].rest.local(places[joint] % run_joints);
    }

    std::uint32_t joint_at(std::size_t place) const {
        return runs[place / run_joints].joints[place % run_joints];
    }

    /// Null if the joint has none.
    const Basis* remainder_of(std::uint32_t joint) const {
        const auto found =
            std::partition_point(remainders.begin(), remainders.end(),
                                 [&](const auto& entry) { return entry.first < joint; });
        return found != remainders.end() && found->first == joint ? &found->second : nullptr;
    }

    Affine rest_affine(std::uint32_t joint) const {
        return to_affine(rest_local(joint), remainder_of(joint));
    }

    /// Adds a joint and its ancestors to `sets`, which go by run and hold the ancestors of all
    /// theirs.
    void add_with_ancestors(std::uint32_t joint, JointSet* sets) const {
        for (; joint != no_parent && !contains(sets, joint); joint = parents[joint]) {
            sets[places[joint] / run_joints] |= joint_bit(places[joint]);
        }
    }

    bool contains(const JointSet* sets, std::uint32_t joint) const {
        return (sets[places[joint] / run_joints] & joint_bit(places[joint])) != 0;
    }
};

/// A set of joints for each run of a skeleton that compact instances may have.
using JointMask = std::array<JointSet, runs_for(max_compact_joints)>;

/// Gives a valid skeleton its sections and runs, but for their rest pose. `seldom_posed` is empty,
/// or tells the joints that had best come last.
void order_joints(SkeletonData& skeleton, const std::vector<bool>& seldom_posed);

/// Takes any skeleton, null included.
inline bool has_names(const SkeletonData* skeleton) {
    return skeleton != nullptr &&
           (skeleton->joint_names.has_names() || skeleton->curve_names.has_names());
}

/// The joints of a forest, by depth and then by position.
std::vector<std::uint32_t> parents_first(std::span<const std::uint32_t> parents);

/// As `make_skeleton`, with `matrices` in place of some entries of `rest`. `names` is empty, or has
/// one for each joint; and so is `seldom_posed`, which is as for `order_joints`.
ORRERY_ANIMATION_API Result<Skeleton> make_skeleton(std::span<const std::uint32_t> parents,
                                                    const Values& rest,
                                                    std::span<const RestMatrix> matrices,
                                                    std::vector<std::string> names,
                                                    const std::vector<bool>& seldom_posed) noexcept;

}  // namespace orrery::detail
