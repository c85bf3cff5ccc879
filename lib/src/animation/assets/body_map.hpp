// How one skeleton's joints answer to another's, so that a clip can be fitted to a body.
//
// Each joint of the target that has a match is given the world rotation
//
//     target(time) = source(time) * correction,
//
// where the correction turns the target's rest pose until its bones point as the source's do. So
// bone axes, armatures and T or A poses all cancel out.

#pragma once

#include "animation/assets/posed_tracks.hpp"

namespace orrery::detail {

/// A skeleton's rest pose, in the space that it stands in.
struct RestWorlds {
    struct Joint {
        Affine world{};
        DoubleQuat rotation{};    ///< As `Hierarchy::world_rotation`.
        Double3 signs{1, 1, 1};   ///< Of the scales, from the root down.
        std::uint32_t depth = 0;  ///< 1 for a root.
    };

    explicit RestWorlds(const SkeletonData& data);

    /// Identity for `no_parent`.
    const Joint& operator[](std::uint32_t joint) const { return joints[joint + 1U]; }
    const Joint& parent_of(std::uint32_t joint) const { return (*this)[skeleton.parents[joint]]; }

    const SkeletonData& skeleton;
    std::vector<std::uint32_t> order;  ///< Parents first.
    std::vector<Joint> joints;
    double size = 0;  ///< The longest side of the box round the joints and the origin.
};

struct BodyMap {
    /// One of the target's.
    struct Joint {
        std::uint32_t source = no_index;
        std::uint32_t above = no_parent;  ///< The nearest ancestor that has a source.

        /// It is the hips or lies above them, so its offset is a place and not a bone.
        bool travels = false;

        double scale = 1;        ///< Of its moves: the ratio of the bodies, or else of the bones.
        DoubleQuat alignment{};  ///< The turn in the world that makes its bones point as the
                                 ///< source's rest.
    };

    /// `matches` has the target's joint for each of the source's, or `no_index`.
    BodyMap(const SkeletonData& source, const SkeletonData& target,
            std::span<const std::uint32_t> matches, const PosedTracks& posed);

    /// With no source for `no_parent`.
    const Joint& operator[](std::uint32_t joint) const { return joints[joint + 1U]; }

    RestWorlds from, to;
    std::vector<Joint> joints;
    std::uint32_t hips = no_parent;  ///< The joint that travels and carries the most, if any does.
    double scale = 1;                ///< The target's size over the source's.
};

/// The tracks that pose the target as `posed` does the source. Sets `resampled` if any has new
/// times.
std::vector<Track> fit_tracks(const BodyMap& map, const PosedTracks& posed, bool additive,
                              bool& resampled);

}  // namespace orrery::detail
