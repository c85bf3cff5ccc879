// world = parent's world * T * R * S, with one node in each lane. Highway includes this file once
// for each target.
//
//     translations, scales  -- plain loads --.
//     rotations             -- transpose ----+--> product -- transpose --> worlds
//     parents' world rows   -- transpose ----'
//
// Parents may lie anywhere, so the order of the nodes in a level matters to speed alone. One node
// at a time, or a few, go through the same product, which is why they give the same bits. A `place`
// is a position in a vector of the whole block, as blocks.hpp shows.

#if defined(ORRERY_COMPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_COMPOSE_INL
#undef ORRERY_COMPOSE_INL
#else
#define ORRERY_COMPOSE_INL
#endif

#include "kernels/kernels.hpp"
#include "kernels/simd/blend-inl.hpp"
#include "kernels/simd/product-inl.hpp"
#include "kernels/simd/quads-inl.hpp"
#include "memory/prefetch.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// Parents that lie as the lanes of their children do, from `first` on.
template <std::size_t RowStride>
struct ParentsInStep {
    const float* first;

    template <class D>
    HWY_INLINE Quad<D> row(D d, std::size_t number) const {
        return load_quads(d, first + number * RowStride, WorldBlock::offset(4));
    }
};

/// One row of the worlds that lie at `offsets`, in floats, from `first`.
struct ScatteredRow {
    const float* first;
    const std::uint32_t* offsets;

    HWY_INLINE const float* operator()(std::size_t place) const { return first + offsets[place]; }
};

/// Parents that lie anywhere.
template <class D>
struct ScatteredParents {
    /// Reads the links before any store, which the compiler must assume could change them.
    HWY_INLINE ScatteredParents(const float* all_worlds, const ParentLink* links)
        : worlds(all_worlds) {
        HWY_UNROLL(16)
        for (std::size_t place = 0; place < width<D>; ++place) {
            offsets[place] = links[to_lane(place)].offset();
        }
    }

    HWY_INLINE Quad<D> row(D d, std::size_t number) const {
        return gather_quads(d, ScatteredRow{worlds + number * WorldBlock::row_stride, offsets});
    }

    const float* worlds;
    std::uint32_t offsets[width<D>];
};

/// Whether the parents of a block's lanes are the same lanes of one other block, as they are along
/// the spines and fingers of a crowd.
template <class D>
HWY_INLINE bool in_step(const ParentLink* links) {
    alignas(64) static constexpr std::uint32_t offsets[block_size] = {
        0, 4, 8, 12, 48, 52, 56, 60, 96, 100, 104, 108, 144, 148, 152, 156};
    static_assert(offsets[block_size - 1] == WorldBlock::offset(block_size - 1));
    const hn::RebindToUnsigned<D> d;
    const auto* const given = reinterpret_cast<const std::uint32_t*>(links);
    auto strays = hn::Zero(d);
    for (std::size_t lane = 0; lane < block_size; lane += width<D>) {
        strays = hn::Or(
            strays, hn::Load(d, given + lane) - hn::Load(d, offsets + lane) - hn::Set(d, given[0]));
    }
    return hn::AllTrue(d, strays == hn::Zero(d));
}

/// Multiplies one vector of locals, from `place` on, by `parents`, into `out`.
template <std::size_t RowStride, class D, class Parents>
HWY_INLINE void compose_lanes(D d, const LocalBlock& local, std::size_t place,
                              const Parents& parents, float* out) {
    const RotationMatrix<D> rotation =
        rotation_matrix(d, load_quads(d, floats(local.rotations + to_lane(place)), block_size));
    for_each_world_row(
        d, rotation, local.translations[0] + place, local.scales[0] + place,
        [&](std::size_t row) HWY_ATTR { return parents.row(d, row); },
        [&](std::size_t row, const Quad<D>& world)
            HWY_ATTR { store_quads(d, world, out + row * RowStride, WorldBlock::offset(4)); });
}

#if HWY_TARGET != HWY_SCALAR

/// The same for the few nodes from `lane` on, with one in each 128 bits. A vector is a column of
/// their worlds, so all three rows are made at once.
template <class D>
HWY_INLINE void compose_neighbours(D d, const LocalBlock& local, std::size_t lane,
                                   const ParentLink* links, const float* worlds, float* out) {
    const auto parents = [&](std::size_t row) HWY_ATTR {
        const float* const first = worlds + row * WorldBlock::row_stride;
        return load_every_fourth(
            d, [&](std::size_t i) { return first + links[i / 4].offset(); }, 0);
    };
    // The places of neighbours lie four apart. A load may reach past the scales.
    static_assert(offsetof(LocalBlock, scales) < offsetof(LocalBlock, rotations));
    const auto own = [](const float* number) HWY_ATTR {
        return width<D> == 4 ? hn::Set(D(), *number) : hn::Broadcast<0>(hn::LoadU(D(), number));
    };
    const auto q = hn::Load(d, floats(local.rotations + lane));
    const RotationMatrix<D> rotation = rotation_matrix(
        d, {hn::Broadcast<0>(q), hn::Broadcast<1>(q), hn::Broadcast<2>(q), hn::Broadcast<3>(q)});
    const Quad<D> columns = transpose(d, Quad<D>{parents(0), parents(1), parents(2), hn::Zero(d)});
    const Quad<D> rows =
        transpose(d, world_row(d, columns, rotation, local.translations[0] + to_place(lane),
                               local.scales[0] + to_place(lane), own));
    hn::Store(rows.x, d, out);
    hn::Store(rows.y, d, out + WorldBlock::row_stride);
    hn::Store(rows.z, d, out + 2 * WorldBlock::row_stride);
}

#endif

inline void compose_one(const LocalBlock& block, std::uint32_t lane, const World& parent,
                        World& world) {
    compose_lanes<4>(OneLane(), block, to_place(lane), ParentsInStep<4>{parent.rows[0]},
                     world.rows[0]);
}

/// The arrays of one call, and for an interpolation the space to blend in.
template <bool Blend>
struct Composer {
    Locals locals;
    LocalBlock* blended;
    const ParentLink* parents;
    float* worlds;
    std::size_t last_block;

    HWY_INLINE float* world_at(std::size_t block, std::size_t lane) const {
        return worlds + block * block_size * 12 + WorldBlock::offset(lane);
    }

    HWY_INLINE void fetch_values(std::size_t block) const {
        if constexpr (Blend) {
            prefetch(locals.previous + block, sizeof(LocalBlock));
        }
        prefetch(locals.latest + block, sizeof(LocalBlock));
        prefetch(world_at(block, 0), sizeof(WorldBlock));
    }

    HWY_INLINE void fetch_block(std::size_t block) const {
        fetch_values(block);
        prefetch(parents + block * block_size);
    }

    HWY_INLINE void fetch_lanes(const Work item) const {
        if constexpr (Blend) {
            prefetch(locals.previous + item.block, sizeof(LocalBlock));
        }
        prefetch(locals.latest + item.block, offsetof(LocalBlock, rotations));
        for (std::uint32_t lanes = item.lanes; lanes != 0; lanes &= lanes - 1) {
            const std::size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero32(lanes);
            const std::size_t slot = std::size_t{item.block} * block_size + lane;
            prefetch(locals.latest[item.block].rotations + lane);
            prefetch(worlds + WorldBlock::offset(slot), 3 * cache_line);
            prefetch(worlds + parents[slot].offset(), 3 * cache_line);
        }
    }

    template <class D>
    HWY_INLINE void blend(D d, std::size_t block, std::size_t place) const {
        if constexpr (Blend) {
            blend_lanes(d, locals.previous[block], locals.latest[block], place, locals.fraction,
                        *blended);
        }
    }

    template <class D, class Parents>
    HWY_INLINE void compose(D d, std::size_t block, std::size_t place, const Parents& above) const {
        compose_lanes<WorldBlock::row_stride>(d, Blend ? *blended : locals.latest[block], place,
                                              above, world_at(block, to_lane(place)));
    }

    template <bool InStep = false, class D>
    HWY_INLINE void compose(D d, std::size_t block, std::size_t place) const {
        const ParentLink* const links = parents + block * block_size + to_lane(place);
        if constexpr (InStep || width<D> == 1) {
            compose(d, block, place,
                    ParentsInStep<WorldBlock::row_stride>{worlds + links->offset()});
        } else {
            compose(d, block, place, ScatteredParents<D>(worlds, links));
        }
    }

    /// Composes `lanes`, and those that share a vector of neighbours with one.
    template <class D>
    HWY_INLINE void compose_few(D d, std::size_t block, std::uint32_t lanes) const {
        constexpr std::size_t each = (width<D> + 3) / 4;
        while (lanes != 0) {
            const std::size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero32(lanes) / each * each;
            lanes &= ~0U << (lane + each);
            if constexpr (width<D> == 1) {
                compose(d, block, to_place(lane));
#if HWY_TARGET != HWY_SCALAR
            } else {
                compose_neighbours(d, Blend ? *blended : locals.latest[block], lane,
                                   parents + block * block_size + lane, worlds,
                                   world_at(block, lane));
#endif
            }
        }
    }

    template <bool InStep, class D>
    HWY_INLINE void compose_block(D d, std::size_t block) const {
        HWY_UNROLL(2)
        for (std::size_t place = 0; place < block_size; place += width<D>) {
            compose<InStep>(d, block, place);
        }
    }
};

/// The lanes of a block's first vector.
template <class D>
constexpr std::uint32_t first_vector_lanes() {
    std::uint32_t lanes = 0;
    for (std::size_t place = 0; place < width<D>; ++place) {
        lanes |= 1U << to_lane(place);
    }
    return lanes;
}

/// Whether the vector that starts at `place` holds any of `lanes`.
template <class D>
HWY_INLINE bool any_of(D /*d*/, Lanes lanes, std::size_t place) {
    return (lanes & first_vector_lanes<D>() << to_lane(place)) != 0;
}

template <class D, bool Blend>
HWY_INLINE void compose_some_lanes(const Composer<Blend>& composer, const Work item) {
    if ((item.lanes & item.lanes >> 1) != 0 && item.keep == 0) {
        for (std::size_t place = 0; Blend && place < block_size; place += width<D>) {
            if (any_of(D(), item.lanes, place)) {
                composer.blend(D(), item.block, place);
            }
        }
        return composer.compose_few(D(), item.block, item.lanes);
    }
    for (std::uint32_t lanes = item.lanes; lanes != 0; lanes &= lanes - 1) {
        const std::size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero32(lanes);
        composer.blend(OneLane(), item.block, to_place(lane));
        composer.compose_few(RowTag<D>(), item.block, 1U << lane);
    }
}

template <class D, bool Blend>
HWY_NOINLINE void compose_blocks(const Composer<Blend>& arrays, std::span<const Work> work) {
    const Composer<Blend> composer = arrays;
    for (std::size_t i = 0; i < work.size(); ++i) {
        const Work item = work[i];
        if (i + blocks_ahead < work.size()) {
            const Work later = work[i + blocks_ahead];
            later.lanes == all_lanes ? composer.fetch_block(later.block)
                                     : composer.fetch_lanes(later);
        } else if (item.lanes == all_lanes) {
            // The next call most often goes on where this one ends.
            composer.fetch_block(HWY_MIN(item.block + blocks_ahead, composer.last_block));
        }
        if (item.lanes != all_lanes) {
            compose_some_lanes<D>(composer, item);
            continue;
        }
        for (std::size_t place = 0; place < block_size; place += width<D>) {
            composer.blend(D(), item.block, place);
        }
        if (4 < width<D> && in_step<D>(composer.parents + std::size_t{item.block} * block_size)) {
            composer.template compose_block<true>(D(), item.block);
        } else {
            composer.template compose_block<false>(D(), item.block);
        }
    }
}

/// Composing keeps the vector units busy and leaves the others idle, so picking in the same loop
/// costs little.
template <class D, bool Blend>
HWY_NOINLINE void sweep_lined_blocks(const Composer<Blend>& arrays, LinedSweep& given) {
    const Composer<Blend> composer = arrays;
    LinedSweep sweep = given;
    while (true) {
        for (; sweep.to_fetch != 0; --sweep.to_fetch) {
            // The last sweep is the forecast.
            if (sweep.picked[sweep.ahead] != 0) {
                composer.fetch_values(sweep.ahead);
            }
            sweep.ahead = sweep.order[sweep.ahead].next;
        }
        const std::uint32_t id = sweep.next, parent = sweep.order[id].parent;
        if (parent == 0 || (sweep.special[id] | sweep.followed[id]) != 0) {
            break;
        }
        const Lanes lanes = sweep.pick(sweep.picked[parent] & sweep.blocks[id].live);
        if (lanes == 0) {
            continue;
        }
        sweep.tally.add(id, lanes, static_cast<std::uint32_t>(hwy::PopCount(lanes)));
        for (std::size_t place = 0; place < block_size; place += width<D>) {
            composer.blend(D(), id, place);
        }
        HWY_UNROLL(2)
        for (std::size_t place = 0; place < block_size; place += width<D>) {
            composer.compose(
                D(), id, place,
                ParentsInStep<WorldBlock::row_stride>{composer.world_at(parent, to_lane(place))});
        }
    }
    given = sweep;
}

template <class Use>
HWY_INLINE void with_composer(const Locals& locals, const ParentLink* parents,
                              std::span<WorldBlock> worlds, const Use& use) {
    auto* const rows = reinterpret_cast<float*>(worlds.data());
    if (locals.previous == nullptr) {
        use(Composer<false>{locals, nullptr, parents, rows, worlds.size() - 1});
    } else {
        LocalBlock blended;
        use(Composer<true>{locals, &blended, parents, rows, worlds.size() - 1});
    }
}

template <class D>
void compose(std::span<const Work> work, const Locals& locals, const ParentLink* parents,
             std::span<WorldBlock> worlds) {
    with_composer(locals, parents, worlds,
                  [&](const auto& composer) HWY_ATTR { compose_blocks<D>(composer, work); });
}

template <class D>
void sweep_lined(LinedSweep& sweep, const Locals& locals, std::span<WorldBlock> worlds) {
    with_composer(locals, nullptr, worlds,
                  [&](const auto& composer) HWY_ATTR { sweep_lined_blocks<D>(composer, sweep); });
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
