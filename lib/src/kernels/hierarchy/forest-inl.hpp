// The kernel of a `Forest`, a block at a time. Highway includes this file once for each target.
//
//     host's locals -- gather, check --> staged --.
//                                                 +--> product --> scratch worlds --> host's buffer
//                     parents' scratch worlds ----'

#if defined(ORRERY_FOREST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_FOREST_INL
#undef ORRERY_FOREST_INL
#else
#define ORRERY_FOREST_INL
#endif

#include "kernels/hierarchy/compose-inl.hpp"
#include "kernels/hierarchy/factorize-inl.hpp"
#include "kernels/hierarchy/fill-inl.hpp"
#include "kernels/hierarchy/forest_blocks.hpp"
#include "kernels/hierarchy/output-inl.hpp"
#include "maths/input.hpp"
#include "memory/prefetch.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// The locals of a block, by place. A translation or a scale starts at row 0, or at row 1 where
/// the float before it was loaded too.
struct alignas(64) StagedLocals {
    StagedQuads translations, rotations, scales;
};

/// The field of each lane's entry.
struct FieldOfEntries {
    const std::byte* first;
    std::size_t stride;
    const std::uint32_t* entries;

    HWY_INLINE const float* operator()(std::size_t lane) const {
        return reinterpret_cast<const float*>(first + entries[lane] * stride);
    }
};

/// As `load_every_fourth`, but it reads only three floats of each group, as x y y z.
template <class D>
HWY_INLINE hn::Vec<D> load_triples(D d, const FieldOfEntries& address, std::size_t lane) {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<D> half;
    if constexpr (width<D> == 4) {
        return hn::Combine(d, hn::LoadU(half, address(lane) + 1), hn::LoadU(half, address(lane)));
    } else {
        return hn::Combine(d, load_triples(half, address, lane + width<D> / 2),
                           load_triples(half, address, lane));
    }
#else
    return hn::LoadU(d, address(lane));
#endif
}

template <class D>
HWY_INLINE void stage(D d, const Quad<D>& quads, StagedQuads& to, std::size_t place) {
    hn::Store(quads.x, d, to[0] + place);
    hn::Store(quads.y, d, to[1] + place);
    hn::Store(quads.z, d, to[2] + place);
    hn::Store(quads.w, d, to[3] + place);
}

/// Three floats of each lane. With `Adjacent` the fourth is the next in memory.
template <bool Adjacent, class D>
HWY_INLINE Quad<D> gather_triples(D d, const FieldOfEntries& address) {
    if constexpr (Adjacent) {
        return gather_quads(d, address);
    } else if constexpr (width<D> == 1) {
        const float* const first = address(0);
        return {hn::Set(d, first[0]), hn::Set(d, first[1]), hn::Set(d, first[2]), hn::Zero(d)};
    } else {
        const Quad<D> parts =
            transpose(d, {load_triples(d, address, 0), load_triples(d, address, 1),
                          load_triples(d, address, 2), load_triples(d, address, 3)});
        return {parts.x, parts.y, parts.w, parts.w};
    }
}

/// One bit for each of the first `count` places at which a staged value may not be finite.
template <class D>
HWY_NOINLINE std::uint32_t doubtful_places(const StagedLocals& staged, std::size_t count) {
    const D d;
    std::uint32_t places = 0;
    for (std::size_t place = 0; place < count; place += width<D>) {
        auto sum = hn::Zero(d);
        for (std::size_t row = 0; row < 4; ++row) {
            sum = sum + (hn::Load(d, staged.translations[row] + place) +
                         hn::Load(d, staged.rotations[row] + place) +
                         hn::Load(d, staged.scales[row] + place));
        }
        std::uint8_t bits[8] = {};
        hn::StoreMaskBits(d, hn::Not(sum * hn::Zero(d) == hn::Zero(d)), bits);
        places |= (bits[0] | std::uint32_t{bits[1]} << 8) << place;
    }
    return places & ((1U << count) - 1);
}

// These two stage a block's locals, and return the places that have to be composed apart.

template <class D, bool Adjacent>
HWY_INLINE std::uint32_t stage_transforms(const HostLocals& locals, const ForestBlock& block,
                                          StagedLocals& staged) {
    const D d;
    const std::byte* const translations = locals.translations.first - 4 * locals.translation_lead;
    const std::byte* const scales = locals.scales.first - 4 * locals.scale_lead;
    // Fields that are adjacent have one stride, which saves two multiplications in three.
    const std::size_t stride = locals.rotations.stride;
    auto sure = hn::Zero(d) == hn::Zero(d);
    for (std::size_t place = 0; place < block.count; place += width<D>) {
        const std::uint32_t* const entries = block.entries + place;
        const Quad<D> t = gather_triples<Adjacent>(
            d, {translations, Adjacent ? stride : locals.translations.stride, entries});
        const Quad<D> s = gather_triples<Adjacent>(
            d, {scales, Adjacent ? stride : locals.scales.stride, entries});
        const Quad<D> q = gather_quads(d, FieldOfEntries{locals.rotations.first, stride, entries});
        stage(d, t, staged.translations, place);
        stage(d, s, staged.scales, place);
        if (locals.w_first) {
            stage(d, {q.y, q.z, q.w, q.x}, staged.rotations, place);
        } else {
            stage(d, q, staged.rotations, place);
        }
        // The product is 0 unless a value is not finite. The margin is that of `surely_unit`.
        const auto sum = ((t.x + t.y) + (t.z + t.w)) + ((s.x + s.y) + (s.z + s.w));
        const auto error = hn::Abs(dot(q, q) - hn::Set(d, 1.0F)) + sum * hn::Zero(d);
        sure = hn::And(sure, error <= hn::Set(d, 7.5e-7F));
    }
    if (hn::AllTrue(d, sure)) [[likely]] {
        return 0;
    }
    normalize_staged<Doubles<D>>(staged.rotations, hwy::RoundUpTo(block.count, width<D>));
    return doubtful_places<D>(staged, block.count);
}

template <class D>
HWY_NOINLINE std::uint32_t stage_matrices(const HostField& matrices, const std::uint32_t* entries,
                                          std::size_t count, StagedLocals& staged) {
    const D d;
    alignas(64) StagedQuads axes[3];
    for (std::size_t place = 0; place < count; place += width<D>) {
        const auto tolerance = hn::Set(d, affine_tolerance);
        FieldOfEntries column{matrices.first, matrices.stride, entries + place};
        auto affine = hn::Zero(d) < tolerance;
        for (StagedQuads& axis : axes) {
            const Quad<D> values = gather_quads(d, column);
            stage(d, values, axis, place);
            affine = hn::And(affine, hn::Abs(values.w) <= tolerance);
            column.first += sizeof(Matrix4) / 4;
        }
        Quad<D> translation = gather_quads(d, column);
        affine = hn::And(affine, hn::Abs(translation.w - hn::Set(d, 1.0F)) <= tolerance);
        translation.w =
            hn::IfThenZeroElse(affine, hn::Set(d, std::numeric_limits<float>::infinity()));
        stage(d, translation, staged.translations, place);
        hn::Store(hn::Zero(d), d, staged.scales[3] + place);
    }
    factorize_staged<Doubles<D>>(axes, hwy::RoundUpTo(count, width<D>), staged.rotations,
                                 staged.scales);
    return doubtful_places<D>(staged, count);
}

template <class D>
Lanes split_matrices(const Values& matrices, LocalBlock& out) {
    const D d;
    std::uint32_t entries[block_size];
    for (std::uint32_t place = 0; place < block_size; ++place) {
        entries[place] = static_cast<std::uint32_t>(HWY_MIN(to_lane(place), matrices.count - 1));
    }
    StagedLocals staged;
    const std::uint32_t doubtful =
        stage_matrices<D>({address(matrices, 0), matrices.stride}, entries, block_size, staged);
    std::memcpy(out.translations, staged.translations, sizeof out.translations);
    std::memcpy(out.scales, staged.scales, sizeof out.scales);
    for (std::size_t place = 0; place < block_size; place += width<D>) {
        const auto row = [&](std::size_t i)
                             HWY_ATTR { return hn::Load(d, staged.rotations[i] + place); };
        store_quads(d, {row(0), row(1), row(2), row(3)}, floats(out.rotations + to_lane(place)),
                    block_size);
    }
    return places_to_lanes(doubtful) & static_cast<Lanes>((1U << matrices.count) - 1);
}

template <class D>
HWY_INLINE void compose_staged(const HostLocals& locals, const StagedLocals& staged,
                               const ForestBlock& block, const WorldBlock* above, float* home) {
    const D d;
    const float* const translations = staged.translations[locals.translation_lead];
    const float* const scales = staged.scales[locals.scale_lead];
    const std::size_t count = block.count;
    // With a bound that is not constant, GCC carries loads from turn to turn on the stack.
    HWY_UNROLL(2)
    for (std::size_t place = 0; place < block_size; place += width<D>) {
        if (place >= count) {
            break;
        }
        const ScatteredParents<D> parents(above->values, block.parents + to_lane(place));
        const RotationMatrix<D> rotation = rotation_matrix(
            d,
            {hn::Load(d, staged.rotations[0] + place), hn::Load(d, staged.rotations[1] + place),
             hn::Load(d, staged.rotations[2] + place), hn::Load(d, staged.rotations[3] + place)});
        float* const first = home + WorldBlock::offset(to_lane(place));
        HWY_UNROLL(3)
        for (std::size_t row = 0; row < 3; ++row) {
            store_quads(
                d,
                world_row(d, parents.row(d, row), rotation, translations + place, scales + place),
                first + row * WorldBlock::row_stride, WorldBlock::offset(4));
        }
    }
}

template <class Write>
HWY_INLINE void write_entries(const ForestBlock& block, const float* home, const MatrixOutput out,
                              const Write& write) {
    if (block.count == block_size) [[likely]] {
        HWY_UNROLL(16)
        for (std::size_t place = 0; place < block_size; ++place) {
            write(home + WorldBlock::offset(to_lane(place)),
                  out.first + block.entries[place] * out.stride);
        }
        return;
    }
    for (std::size_t place = 0; place < block.count; ++place) {
        write(home + WorldBlock::offset(to_lane(place)),
              out.first + block.entries[place] * out.stride);
    }
}

/// The hardware does not follow a tile's loads, which cross its entries once for each level.
HWY_INLINE void fetch_entries(const ForestPass& pass, const ForestBlock& block,
                              const ForestBlock* scattered) {
    for (std::size_t i = 0; i < pass.stream_count; ++i) {
        const HostField stream = pass.streams[i];
        const std::byte* const first = stream.at(block.fetch_first);
        const std::size_t bytes = block.fetch_count * stream.stride;
        if (stream.stride <= 2 * cache_line) {
            for (std::size_t byte = 0; byte < bytes; byte += 4 * cache_line) {
                prefetch(first + byte, 4 * cache_line);
            }
        } else {
            for (std::size_t byte = 0; byte < bytes; byte += stream.stride) {
                prefetch(first + byte);
            }
        }
        for (std::size_t place = 0; scattered != nullptr && place < block_size; ++place) {
            prefetch(stream.at(scattered->entries[place]));
        }
    }
}

template <class D>
void compose_forest(const ForestPass& given, std::span<const ForestBlock> blocks, bool scattered,
                    WorldBlock* worlds) {
    // A copy, since a store to the host's bytes would make the compiler load each field again.
    const ForestPass pass = given;
    constexpr std::size_t ahead = 2;
    StagedLocals staged;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        const ForestBlock& block = blocks[i];
        std::uint32_t apart = 0;
        if (pass.locals.matrices.first != nullptr) {
            apart = stage_matrices<D>(given.locals.matrices, block.entries, block.count, staged);
        } else if (pass.locals.adjacent) {
            apart = stage_transforms<D, true>(pass.locals, block, staged);
        } else {
            apart = stage_transforms<D, false>(pass.locals, block, staged);
        }
        fetch_entries(given, block,
                      scattered && i + ahead < blocks.size() ? &blocks[i + ahead] : nullptr);

        const WorldBlock* const above = block.under_trunk ? pass.trunk : worlds;
        WorldBlock* const home = worlds + block.home;
        compose_staged<D>(pass.locals, staged, block, above, home->values);
        for (; apart != 0; apart &= apart - 1) {
            const std::size_t place = hwy::Num0BitsBelowLS1Bit_Nonzero32(apart);
            const World parent = load_world(above, block.parents[to_lane(place)].slot());
            store_world(home, static_cast<std::uint32_t>(to_lane(place)),
                        pass.compose_apart(pass.context, block.entries[place], parent));
        }
        if (pass.out.rows) {
            write_entries(block, home->values, pass.out, AsRows{});
        } else {
            write_entries(block, home->values, pass.out, AsColumns<RowTag<D>>{});
        }
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
