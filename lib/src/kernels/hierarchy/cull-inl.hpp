// Bounds against a view's planes, with one node in each lane. Highway includes this file once for
// each target.
//
// Most bounds are settled by their centre: it is inside every plane, or further beyond one than any
// part of the bound can reach. Only the others are measured along each plane's normal, which is
// exact for any affine world. A lane's answer never depends on its neighbours, so every width gives
// the same.

#if defined(ORRERY_CULL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_CULL_INL
#undef ORRERY_CULL_INL
#else
#define ORRERY_CULL_INL
#endif

#include "kernels/hierarchy/check-inl.hpp"
#include "kernels/hierarchy/cull_work.hpp"
#include "kernels/simd/quads-inl.hpp"
#include "memory/prefetch.hpp"

#include <hwy/highway.h>

#include <algorithm>
#include <cassert>
#include <tuple>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE::culling {

template <class D>
struct Triple {
    hn::Vec<D> x, y, z;
};

template <class D>
HWY_INLINE hn::Vec<D> dot(const Triple<D>& a, const Triple<D>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class D>
HWY_INLINE hn::Vec<D> sum_of_sizes(const Triple<D>& a) {
    return hn::Abs(a.x) + hn::Abs(a.y) + hn::Abs(a.z);
}

template <class D>
struct LaneBounds {
    Triple<D> centre, extent;  ///< A sphere's extent is its radius on each axis.
    hn::Mask<D> valid;
};

template <class D>
struct LaneWorlds {
    Triple<D> x, y, z, position;
};

template <class D>
struct LanePlane {
    Triple<D> normal;
    hn::Vec<D> offset;
};

inline constexpr std::size_t plane_count = std::tuple_size_v<ViewPlanes>;

/// The second field is loaded with the floats before it, so that nothing past a bound is read.
template <BoundShape Shape, class D>
HWY_INLINE LaneBounds<D> load_bounds(D d, const Bounds& bounds, std::size_t first) {
    const std::byte* const bytes =
        static_cast<const std::byte*>(bounds.data) + first * bounds.stride;
    const Quad<D> head = gather_quads(d, Spaced{bytes, bounds.stride});
    if constexpr (Shape == BoundShape::sphere) {
        const std::size_t padding = bounds.second_offset - sizeof(Float3);
        const auto radius =
            padding == 0 ? head.w : gather_quads(d, Spaced{bytes + padding, bounds.stride}).w;
        // This is 0 for a finite centre, and otherwise NaN.
        const auto none = hn::Zero(d), zero = dot<D>({head.x, head.y, head.z}, {none, none, none});
        return {{head.x, head.y, head.z},
                {radius, radius, radius},
                hn::And(zero <= radius, finite_lanes(d, radius))};
    } else {
        const Quad<D> tail =
            gather_quads(d, Spaced{bytes + bounds.second_offset - sizeof(float), bounds.stride});
        // Halved first, so that no finite box overflows.
        const auto half = hn::Set(d, 0.5F), quarter = hn::Set(d, 0.25F);
        const Triple<D> low{head.x * half, head.y * half, head.z * half};
        const Triple<D> high{tail.y * half, tail.z * half, tail.w * half};
        const Triple<D> extent{high.x - low.x, high.y - low.y, high.z - low.z};
        const auto ordered = hn::And(hn::And(head.x <= tail.y, head.y <= tail.z), head.z <= tail.w);
        return {{low.x + high.x, low.y + high.y, low.z + high.z},
                extent,
                hn::And(ordered, finite_lanes(d, dot(extent, {quarter, quarter, quarter})))};
    }
}

/// One row of each lane's world.
struct RowAt {
    const float* row;
    const std::uint32_t* offsets;

    HWY_INLINE const float* operator()(std::size_t lane) const { return row + offsets[lane]; }
};

template <class D>
HWY_INLINE LaneWorlds<D> load_worlds(D d, const float* worlds, const std::uint32_t* offsets) {
    const Quad<D> a = gather_quads(d, RowAt{worlds, offsets});
    const Quad<D> b = gather_quads(d, RowAt{worlds + WorldBlock::row_stride, offsets});
    const Quad<D> c = gather_quads(d, RowAt{worlds + 2 * WorldBlock::row_stride, offsets});
    return {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {a.w, b.w, c.w}};
}

/// The lanes whose bound lies wholly beyond a plane, given its centre's distance from that.
template <BoundShape Shape, class D>
HWY_INLINE hn::Mask<D> beyond(D d, const Triple<D>& normal, hn::Vec<D> distance,
                              const LaneWorlds<D>& world, const Triple<D>& extent) {
    const Triple<D> reach{dot(normal, world.x) * extent.x, dot(normal, world.y) * extent.y,
                          dot(normal, world.z) * extent.z};
    if constexpr (Shape == BoundShape::sphere) {
        return hn::And(distance < hn::Zero(d), dot(reach, reach) < distance * distance);
    } else {
        return distance + sum_of_sizes(reach) < hn::Zero(d);
    }
}

template <BoundShape Shape, class D>
HWY_INLINE hn::Mask<D> out_of_view(D d, const LanePlane<D>* planes, const LaneWorlds<D>& world,
                                   const LaneBounds<D>& bound) {
    const Triple<D>& local = bound.centre;
    const Triple<D> centre{dot(local, {world.x.x, world.y.x, world.z.x}) + world.position.x,
                           dot(local, {world.x.y, world.y.y, world.z.y}) + world.position.y,
                           dot(local, {world.x.z, world.y.z, world.z.z}) + world.position.z};

    hn::Vec<D> distances[plane_count];
    auto least = distances[0] = dot(planes[0].normal, centre) + planes[0].offset;
    HWY_UNROLL(5)
    for (std::size_t i = 1; i < plane_count; ++i) {
        distances[i] = dot(planes[i].normal, centre) + planes[i].offset;
        least = hn::Min(least, distances[i]);
    }
    const auto zero = hn::Zero(d);
    if (hn::AllFalse(d, least < zero)) {
        return least < zero;
    }

    const Triple<D> stretch{sum_of_sizes(world.x), sum_of_sizes(world.y), sum_of_sizes(world.z)};
    const auto reach = dot(stretch, bound.extent);
    const auto terms = dot(stretch, {hn::Abs(local.x), hn::Abs(local.y), hn::Abs(local.z)}) +
                       sum_of_sizes(world.position) + reach;
    // The constant covers squares that underflow.
    const auto slack = terms * hn::Set(d, cull_slack) + hn::Set(d, 0x1p-60F);
    least = least + slack;

    // Targets differ in the minimum of a NaN, but there is none within the horizon.
    const auto off_centre = hn::And(terms < hn::Set(d, cull_horizon), least < zero);
    auto out = hn::And(off_centre, least + reach < zero);
    const auto unsettled = hn::AndNot(out, off_centre);
    if (!hn::AllFalse(d, unsettled)) {
        for (std::size_t i = 0; i < plane_count; ++i) {
            const auto distance = distances[i] + slack;
            const auto asked = hn::And(unsettled, distance < zero);
            if (!hn::AllFalse(d, asked)) {
                out = hn::Or(out, hn::And(asked, beyond<Shape>(d, planes[i].normal, distance, world,
                                                               bound.extent)));
            }
        }
    }
    return out;
}

template <class D>
HWY_INLINE std::uint64_t to_bits(D d, hn::Mask<D> mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(d, mask, bytes);
    return bytes[0] | (width<D> > 8 ? std::uint64_t{bytes[1]} << 8 : 0);
}

/// Takes the entries from `first` on. Those that do not fill a vector go to one lane.
template <BoundShape Shape, class D>
bool cull_from(const CullWork& work, std::size_t first, std::uint64_t* visible) {
    const D d;
    const hn::RebindToUnsigned<D> whole;
    const Bounds bounds = work.bounds;
    const std::size_t end = bounds.count - (bounds.count - first) % width<D>;
    const auto* const worlds = reinterpret_cast<const float*>(work.worlds);

    // A list of nodes jumps from level to level, which the hardware does not follow.
    constexpr std::size_t ahead = 32;
    alignas(64) std::uint32_t offsets[cull_run + ahead];
    for (std::size_t i = first; i < end; i += width<D>) {
        static_assert(WorldBlock::offset(7) == 7 * 4 + 4 * 8);
        const auto slots = hn::LoadU(whole, work.slots + i);
        const auto lines = hn::AndNot(hn::Set(whole, 3), slots);
        hn::Store(hn::ShiftLeft<2>(slots) + hn::ShiftLeft<3>(lines), whole, offsets + i);
    }
    std::fill_n(offsets + end, ahead, 0);

    LanePlane<D> planes[plane_count];
    for (std::size_t i = 0; i < plane_count; ++i) {
        const auto& [normal, offset] = work.planes[i];
        planes[i] = {{hn::Set(d, normal.x), hn::Set(d, normal.y), hn::Set(d, normal.z)},
                     hn::Set(d, offset)};
    }

    auto valid = hn::Zero(d) == hn::Zero(d);
    LaneBounds<D> bound{};
    for (std::size_t i = first; i < end; i += width<D>) {
        HWY_UNROLL(16)
        for (std::size_t lane = 0; lane < width<D>; ++lane) {
            prefetch(worlds + offsets[i + ahead + lane], 3 * cache_line);
        }
        if (bounds.stride != 0 || i == first) {
            bound = load_bounds<Shape>(d, bounds, i);
            valid = hn::And(valid, bound.valid);
        }
        const auto out = out_of_view<Shape>(d, planes, load_worlds(d, worlds, offsets + i), bound);
        const auto absent = hn::RebindMask(d, hn::Load(whole, offsets + i) == hn::Zero(whole));
        visible[i / cull_word] |= to_bits(d, hn::Not(hn::Or(out, absent))) << i % cull_word;
    }
    if constexpr (width<D> != 1) {
        if (end != bounds.count && !cull_from<Shape, OneLane>(work, end, visible)) {
            return false;
        }
    }
    return hn::AllTrue(d, valid);
}

template <class D>
bool cull(const CullWork& work, std::uint64_t* visible) {
    assert(work.bounds.count <= cull_run);
    std::fill_n(visible, (work.bounds.count + cull_word - 1) / cull_word, 0);
    return work.bounds.shape == BoundShape::sphere
               ? cull_from<BoundShape::sphere, D>(work, 0, visible)
               : cull_from<BoundShape::box, D>(work, 0, visible);
}

template <BoundShape Shape, class D>
bool all_valid(const Bounds& bounds) {
    const D d;
    auto valid = hn::Zero(d) == hn::Zero(d);
    std::size_t i = 0;
    for (; i + width<D> <= bounds.count; i += width<D>) {
        valid = hn::And(valid, load_bounds<Shape>(d, bounds, i).valid);
    }
    if constexpr (width<D> != 1) {
        if (i < bounds.count && !all_valid<Shape, OneLane>(slice(bounds, i, bounds.count - i))) {
            return false;
        }
    }
    return hn::AllTrue(d, valid);
}

template <class D>
bool bounds_valid(const Bounds& bounds) {
    return bounds.shape == BoundShape::sphere ? all_valid<BoundShape::sphere, D>(bounds)
                                              : all_valid<BoundShape::box, D>(bounds);
}

}  // namespace orrery::detail::HWY_NAMESPACE::culling
HWY_AFTER_NAMESPACE();

#endif
