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
#include "memory/prefetch.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

using OneLane = hn::CappedTag<float, 1>;

/// One row of the worlds that lie at `offsets`, in floats, from `first`.
struct ScatteredRow {
    const float* first;
    const std::size_t* offsets;

    HWY_INLINE const float* operator()(std::size_t lane) const { return first + offsets[lane]; }
};

/// One row of the worlds of successive lanes.
struct BlockRow {
    static constexpr bool paired = true;

    float* first;

    HWY_INLINE float* operator()(std::size_t lane) const {
        return first + WorldBlock::offset(lane);
    }
};

/// Multiplies one vector of locals, from `lane` on, by the worlds at `parents`, into `out`.
template <std::size_t RowStride, class D>
HWY_INLINE void compose_lanes(D d, const LocalBlock& local, std::size_t lane,
                              const ScatteredRow& parents, float* out) {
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

    HWY_UNROLL(3)
    for (std::size_t row = 0; row < 3; ++row) {
        const Quad<D> p =
            load_quads(d, ScatteredRow{parents.first + row * RowStride, parents.offsets});
        const Quad<D> product{
            (p.x * r00 + p.y * r10 + p.z * r20) * hn::Load(d, local.scales[0] + lane),
            (p.x * r01 + p.y * r11 + p.z * r21) * hn::Load(d, local.scales[1] + lane),
            (p.x * r02 + p.y * r12 + p.z * r22) * hn::Load(d, local.scales[2] + lane),
            p.x * hn::Load(d, local.translations[0] + lane) +
                p.y * hn::Load(d, local.translations[1] + lane) +
                p.z * hn::Load(d, local.translations[2] + lane) + p.w};
        store_quads(d, product, BlockRow{out + row * RowStride});
    }
}

inline void compose_one(const LocalBlock& block, std::uint32_t lane, const World& parent,
                        World& world) {
    const std::size_t offset = 0;
    compose_lanes<4>(OneLane(), block, lane, {parent.rows[0], &offset}, world.rows[0]);
}

/// The arrays of one call, and for an interpolation the space to blend in.
template <bool Blend>
struct Composer {
    Locals locals;
    LocalBlock* blended;
    const ParentLink* parents;
    float* worlds;

    HWY_INLINE void fetch(const Work item) const {
        const float* out = worlds + std::size_t{item.block} * block_size * 12;
        if constexpr (Blend) {
            prefetch(locals.previous + item.block, sizeof(LocalBlock));
        }
        if (item.lanes == all_lanes) {
            prefetch(locals.latest + item.block, sizeof(LocalBlock));
            prefetch(out, sizeof(WorldBlock));
            prefetch(parents + std::size_t{item.block} * block_size);
            return;
        }
        prefetch(locals.latest + item.block, offsetof(LocalBlock, rotations));
        for (std::uint32_t lanes = item.lanes; lanes != 0; lanes &= lanes - 1) {
            const std::size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero32(lanes);
            prefetch(locals.latest[item.block].rotations + lane);
            prefetch(out + WorldBlock::offset(lane), 128);
            prefetch(worlds + parents[std::size_t{item.block} * block_size + lane].offset(), 128);
        }
    }

    template <class D>
    HWY_INLINE void blend(D d, std::size_t block, std::size_t lane) const {
        if constexpr (Blend) {
            blend_lanes(d, locals.previous[block], locals.latest[block], lane, locals.fraction,
                        *blended);
        }
    }

    template <class D>
    HWY_INLINE void compose(D d, std::size_t block, std::size_t lane) const {
        const LocalBlock* local = Blend ? blended : locals.latest + block;
        // Found before any store, which the compiler must assume could change them.
        std::size_t offsets[width<D>];
        HWY_UNROLL(16)
        for (std::size_t i = 0; i < width<D>; ++i) {
            offsets[i] = parents[block * block_size + lane + i].offset();
        }
        compose_lanes<WorldBlock::row_stride>(
            d, *local, lane, {worlds, offsets},
            worlds + block * block_size * 12 + WorldBlock::offset(lane));
    }
};

template <class D, bool Blend>
HWY_NOINLINE void compose_some_lanes(const Composer<Blend>& composer, const Work item) {
    constexpr std::uint32_t vector_lanes = (1U << width<D>)-1;
    for (std::uint32_t first = 0; first < block_size; first += width<D>) {
        std::uint32_t lanes = (item.lanes >> first) & vector_lanes;
        const bool several = (lanes & (lanes - 1)) != 0;
        if (several && ((item.keep >> first) & vector_lanes) == 0) {
            composer.blend(D(), item.block, first);
            composer.compose(D(), item.block, first);
            continue;
        }
        for (; lanes != 0; lanes &= lanes - 1) {
            const std::size_t lane = first + hwy::Num0BitsBelowLS1Bit_Nonzero32(lanes);
            composer.blend(OneLane(), item.block, lane);
            composer.compose(OneLane(), item.block, lane);
        }
    }
}

template <class D, bool Blend>
HWY_NOINLINE void compose_blocks(const Composer<Blend>& arrays, std::span<const Work> work) {
    constexpr std::size_t ahead = 4;
    const Composer<Blend> composer = arrays;
    for (std::size_t i = 0; i < work.size(); ++i) {
        const Work item = work[i];
        // The hardware fetches ahead by itself along an unbroken run of blocks.
        if (i + ahead < work.size() && work[i + ahead].block != item.block + ahead) {
            composer.fetch(work[i + ahead]);
        }
        if (item.lanes != all_lanes) {
            compose_some_lanes<D>(arrays, item);
            continue;
        }
        for (std::size_t first = 0; first < block_size; first += width<D>) {
            composer.blend(D(), item.block, first);
        }
        HWY_UNROLL(2)
        for (std::size_t first = 0; first < block_size; first += width<D>) {
            composer.compose(D(), item.block, first);
        }
    }
}

template <class D>
void compose(std::span<const Work> work, const Locals& locals, const ParentLink* parents,
             WorldBlock* worlds) {
    if (locals.previous == nullptr) {
        compose_blocks<D, false>({locals, nullptr, parents, reinterpret_cast<float*>(worlds)},
                                 work);
    } else {
        LocalBlock blended;
        compose_blocks<D, true>({locals, &blended, parents, reinterpret_cast<float*>(worlds)},
                                work);
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
