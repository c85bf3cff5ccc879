// world = parent's world * T * R * S, with one node in each lane. Highway includes this file once
// for each target.
//
//     translations, scales  -- plain loads ----.
//     rotations             -- transpose ------+--> local 3x4 --.
//     parents' world rows   -- transpose -----------------------+--> product -- transpose -->
//     worlds
//
// Parents may lie anywhere, so the order of the nodes in a level matters to the cache alone. One
// node at a time is the same code with vectors of one lane, which is why it gives the same bits.

#if defined(ORRERY_COMPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_COMPOSE_INL
#undef ORRERY_COMPOSE_INL
#else
#define ORRERY_COMPOSE_INL
#endif

#include "kernels/blend-inl.hpp"
#include "kernels/kernels.hpp"
#include "kernels/quads-inl.hpp"

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

using OneLane = hn::CappedTag<float, 1>;

struct ParentRows {
    const World* const* parents;
    std::size_t row;

    HWY_INLINE const float* operator()(std::size_t lane) const { return parents[lane]->rows[row]; }
};

/// Computes `out[0]`, `out[1]` and so on from the locals at `lane` and `worlds[parents[0]]` and so
/// on.
template <class D>
HWY_INLINE void compose_lanes(D d, const LocalBlock& local, std::size_t lane, const World* worlds,
                              const std::uint32_t* parents, World* out) {
    // Not MulAdd: only some targets fuse it, and worlds must have the same bits on all of them.
    const Quad<D> q = load_quads(d, groups(local.rotations + lane));
    const auto x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    const auto xx = q.x * x2, yy = q.y * y2, zz = q.z * z2;
    const auto xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    const auto wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;

    const auto one = hn::Set(d, 1.0F);
    const auto r00 = one - (yy + zz), r01 = xy - wz, r02 = xz + wy;
    const auto r10 = xy + wz, r11 = one - (xx + zz), r12 = yz - wx;
    const auto r20 = xz - wy, r21 = yz + wx, r22 = one - (xx + yy);

    // Found before any store, which the compiler must assume could change them.
    const World* parent_worlds[width<D>];
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < width<D>; ++i) {
        parent_worlds[i] = worlds + parents[i];
    }

    HWY_UNROLL(3)
    for (std::size_t row = 0; row < 3; ++row) {
        const Quad<D> p = load_quads(d, ParentRows{parent_worlds, row});
        const Quad<D> product{
            (p.x * r00 + p.y * r10 + p.z * r20) * hn::Load(d, local.scales[0] + lane),
            (p.x * r01 + p.y * r11 + p.z * r21) * hn::Load(d, local.scales[1] + lane),
            (p.x * r02 + p.y * r12 + p.z * r22) * hn::Load(d, local.scales[2] + lane),
            p.x * hn::Load(d, local.translations[0] + lane) +
                p.y * hn::Load(d, local.translations[1] + lane) +
                p.z * hn::Load(d, local.translations[2] + lane) + p.w};
        store_quads(d, product, writable_groups(out->rows[row], sizeof(World)));
    }
}

inline void compose_one(const LocalBlock& block, std::uint32_t lane, const World& parent,
                        World& world) {
    const std::uint32_t first = 0;
    compose_lanes(OneLane(), block, lane, &parent, &first, &world);
}

/// `blended` is null for a plain update.
template <class D, bool Blend>
HWY_INLINE void compose_vector(D d, const Locals& locals, std::uint32_t block, std::size_t lane,
                               LocalBlock* blended, const std::uint32_t* parents, World* worlds) {
    const LocalBlock* local = locals.latest + block;
    if constexpr (Blend) {
        blend_lanes(d, locals.previous[block], *local, lane, locals.fraction, *blended);
        local = blended;
    }
    const std::size_t slot = std::size_t{block} * block_size + lane;
    compose_lanes(d, *local, lane, worlds, parents + slot, worlds + slot);
}

template <class D, bool Blend>
HWY_NOINLINE void compose_blocks(std::span<const Work> work, const Locals locals,
                                 LocalBlock* blended, const std::uint32_t* parents, World* worlds) {
    constexpr std::uint32_t vector_lanes = (1U << width<D>)-1;
    for (const Work& item : work) {
        for (std::uint32_t first = 0; first < block_size; first += width<D>) {
            std::uint32_t lanes = (item.lanes >> first) & vector_lanes;
            const bool several = (lanes & (lanes - 1)) != 0;
            if (several && ((item.keep >> first) & vector_lanes) == 0) {
                compose_vector<D, Blend>(D(), locals, item.block, first, blended, parents, worlds);
                continue;
            }
            for (; lanes != 0; lanes &= lanes - 1) {
                const std::size_t lane = first + hwy::Num0BitsBelowLS1Bit_Nonzero32(lanes);
                compose_vector<OneLane, Blend>(OneLane(), locals, item.block, lane, blended,
                                               parents, worlds);
            }
        }
    }
}

template <class D>
void compose(std::span<const Work> work, const Locals& locals, const std::uint32_t* parents,
             World* worlds) {
    if (locals.previous == nullptr) {
        compose_blocks<D, false>(work, locals, nullptr, parents, worlds);
    } else {
        LocalBlock blended;
        compose_blocks<D, true>(work, locals, &blended, parents, worlds);
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
