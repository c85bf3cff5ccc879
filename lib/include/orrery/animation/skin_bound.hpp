// A box that holds a character in every pose, so that it can be culled before it is posed.
#pragma once

#include <orrery/animation/clip.hpp>
#include <orrery/animation/skeleton.hpp>
#include <orrery/animation/skin.hpp>
#include <orrery/bounds.hpp>
#include <orrery/detail/export.hpp>
#include <orrery/detail/glm_bridge.hpp>
#include <orrery/result.hpp>
#include <orrery/strided.hpp>

#include <array>
#include <cstdint>
#include <span>

namespace orrery {

/// A part of a mesh that a skin's palette moves. The arrays are as a `gltf::Primitive`'s.
struct SkinnedVertices {
    Strided<std::array<float, 3>> positions{};

    /// Entries of the palette and their weights: both for each position, or neither. A vertex's
    /// weights are to add up to 1. For more than four, list the positions again with the others.
    Strided<std::array<std::uint16_t, 4>> joints{};
    Strided<std::array<float, 4>> weights{};

    /// The entry that moves all the positions, where there are no `joints`.
    std::uint32_t rigid_entry = 0;
};

struct SkinBoundOptions {
    /// Whether the box also holds the poses that mix the clips. Without them it is tighter.
    bool blends = true;
};

namespace detail {

struct PlainBox {
    Float3 min, max;
};

ORRERY_ANIMATION_API Result<PlainBox> make_skin_bound(const Skeleton& skeleton, const Skin& skin,
                                                      std::span<const SkinnedVertices> mesh,
                                                      std::span<const Clip> clips,
                                                      const SkinBoundOptions& options) noexcept;

}  // namespace detail

/// A box for `cull`, in the space of an instance's anchor: the parent of the skeleton's roots.
///
/// It holds every vertex in the rest pose, and in each of `clips` at any time, between keys too. It
/// is worked out from the curves and not from samples, and has a margin for rounding.
///
/// With `blends` it also holds every pose that a rig mixes from those: blends with any weights and
/// joint weights, fades, and interpolation between ticks. Each additive clip may be added once, by
/// up to its whole; list one twice to add it twice.
///
/// It knows nothing of joints that you move yourself or by inverse kinematics, or of morph targets:
/// widen it for those.
///
/// Call it while loading. It allocates, and its time goes with the vertices, the keys, and the
/// skin's joints times their depth; without `blends`, the last for each 1/120 s of the clips.
///
/// Fails, naming the clip, part or vertex, if a clip or the skin is not for `skeleton`, arrays
/// differ in length, an entry is not in the skin, a number is not finite or a weight is negative.
/// Also fails if no vertex has a weight, if the box overflows, and on an additive clip without
/// `blends`.
inline Result<BoundingBox> skin_bound(const Skeleton& skeleton, const Skin& skin,
                                      std::span<const SkinnedVertices> mesh,
                                      std::span<const Clip> clips,
                                      const SkinBoundOptions& options = {}) {
    const Result<detail::PlainBox> box =
        detail::make_skin_bound(skeleton, skin, mesh, clips, options);
    if (!box) {
        return Result<BoundingBox>::failure(box.message());
    }
    return BoundingBox{detail::to_glm(box->min), detail::to_glm(box->max)};
}

}  // namespace orrery
