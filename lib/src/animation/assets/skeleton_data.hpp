#pragma once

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

/// A skeleton that has joints.
struct SkeletonData {
    std::vector<std::uint32_t> parents;
    std::vector<Trs> rest;             ///< Rotations are of unit length.
    std::vector<RestMatrix> matrices;  ///< The joints that were given as matrices.
    std::size_t first_root = 0;
    std::vector<PosePage> rest_pages;  ///< As new nodes have it; identity after the last joint.
    bool may_overflow = false;         ///< As a clip's.

    /// For compact instances, and so empty past `max_compact_joints`: the joints depth first.
    std::vector<JointStep> steps;
    std::vector<Basis> remainders;

    NameTable joint_names;

    /// By number. A curve rests at `curves[number].rest`, or at 0 if it lies past the last.
    std::vector<CurveInfo> curves;
    NameTable curve_names;
    std::vector<std::uint32_t> curve_joints;  ///< `no_parent` for one that has none.

    /// The local that goes with the joint's remainder.
    Trs rest_local(std::size_t joint) const {
        return rest_pages[joint / page_joints].local(joint % page_joints);
    }

    /// Those that the skeleton has, of a page.
    JointSet joints_of(std::size_t page) const {
        const std::size_t count = rest.size() - page * page_joints;
        return count >= page_joints ? ~JointSet{0} : (JointSet{1} << count) - 1;
    }
};

/// Takes any skeleton, null included.
inline bool has_names(const SkeletonData* skeleton) {
    return skeleton != nullptr &&
           (skeleton->joint_names.has_names() || skeleton->curve_names.has_names());
}

/// Identity for a joint that has none.
std::vector<Basis> remainders_by_joint(const SkeletonData& skeleton);

inline Affine to_affine(const Trs& local, const Basis& remainder) {
    return {scaled(to_basis(widen(local.rotation)), widen(local.scale)) * remainder,
            widen(local.translation)};
}

/// The joints of a forest, by depth and then by position.
std::vector<std::uint32_t> parents_first(std::span<const std::uint32_t> parents);

/// As `make_skeleton`, with `matrices` in place of some entries of `rest`. `names` is empty, or has
/// one for each joint.
ORRERY_ANIMATION_API Result<Skeleton> make_skeleton(std::span<const std::uint32_t> parents,
                                                    const Values& rest,
                                                    std::span<const RestMatrix> matrices,
                                                    std::vector<std::string> names) noexcept;

}  // namespace orrery::detail
