// From poses to palettes. Highway includes this file once for each target.
//
// Composing has one character in each lane and goes through the joints, so a parent's world is
// still in the lanes where its child needs it, and the inverse bind is the same for all. Where the
// worlds are stored already, a palette has one entry in each lane.

#if defined(ORRERY_SKELETON_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_SKELETON_INL
#undef ORRERY_SKELETON_INL
#else
#define ORRERY_SKELETON_INL
#endif

#include "kernels/hierarchy/check-inl.hpp"
#include "kernels/hierarchy/compose-inl.hpp"
#include "kernels/pose/sample-inl.hpp"
#include "kernels/simd/product-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// A row of a world, as `Quad` has it, in memory.
template <class D>
struct alignas(4 * width<D>) HeldRow {
    HWY_INLINE Quad<D> load(D d) const {
        return {hn::Load(d, x), hn::Load(d, y), hn::Load(d, z), hn::Load(d, w)};
    }
    HWY_INLINE void store(D d, const Quad<D>& row) {
        hn::Store(row.x, d, x);
        hn::Store(row.y, d, y);
        hn::Store(row.z, d, z);
        hn::Store(row.w, d, w);
    }

    float x[width<D>], y[width<D>], z[width<D>], w[width<D>];
};

template <class D>
struct TwoKeys {
    Quad<D> before, after;
};

/// As two calls of `gather_quads`, but in turns, so that a lane's offset is used twice and then
/// done with.
template <class D>
HWY_INLINE TwoKeys<D> gather_keys(D d, const ScatteredRow& before, const ScatteredRow& after) {
    if constexpr (width<D> == 1) {
        return {gather_quads(d, before), gather_quads(d, after)};
    } else {
        const auto a0 = load_every_fourth(d, before, 0), b0 = load_every_fourth(d, after, 0);
        const auto a1 = load_every_fourth(d, before, 1), b1 = load_every_fourth(d, after, 1);
        const auto a2 = load_every_fourth(d, before, 2), b2 = load_every_fourth(d, after, 2);
        const auto a3 = load_every_fourth(d, before, 3), b3 = load_every_fourth(d, after, 3);
        return {transpose(d, {a0, a1, a2, a3}), transpose(d, {b0, b1, b2, b3})};
    }
}

/// The value of one track at each lane's time.
template <bool Rotations, class D>
HWY_INLINE Quad<D> sample_track(D d, const Float4* track, std::size_t row_width,
                                const KeyRows::Places& places) {
    const auto [a, b] = gather_keys(d, {floats(track), places.offsets},
                                    {floats(track + row_width), places.offsets});
    const auto fraction = hn::LoadU(d, places.fractions);
    if constexpr (Rotations) {
        return slerp(d, a, b, fraction);
    } else {
        return {lerp<false>(d, a.x, b.x, fraction), lerp<false>(d, a.y, b.y, fraction),
                lerp<false>(d, a.z, b.z, fraction), a.w};
    }
}

template <std::size_t Property, class D>
HWY_INLINE Quad<D> blend_property(D d, const Quad<D>& a, const Quad<D>& b, hn::Vec<D> weight) {
    if constexpr (Property == rotation_part) {
        return blend_rotations(d, a, b, weight);
    } else if constexpr (Property == scale_part) {
        return {blend_scales(d, a.x, b.x, weight), blend_scales(d, a.y, b.y, weight),
                blend_scales(d, a.z, b.z, weight), b.w};
    } else {
        return {blend_translations(a.x, b.x, weight), blend_translations(a.y, b.y, weight),
                blend_translations(a.z, b.z, weight), b.w};
    }
}

/// One property of a joint, for every lane.
template <std::size_t Property, class D>
HWY_INLINE Quad<D> load_local(D d, const PoseGroup& group, std::size_t joint) {
    const PageSources& sources = group.sources[joint / page_joints];
    const JointSet bit = JointSet{1} << joint % page_joints;
    const std::size_t place = PosePage::place(Property, joint % page_joints);
    if ((sources.interpolated[Property] & bit) != 0) {
        const KeyRows& rows = Property == rotation_part ? sources.rotations : sources.vectors;
        const Float4* const track = rows.values + sources.columns[place];
        constexpr bool rotations = Property == rotation_part;
        const Quad<D> latest = sample_track<rotations>(d, track, rows.width, rows.latest);
        if (HWY_LIKELY(group.tick_fraction == 1)) {
            return latest;
        }
        return blend_property<Property>(
            d, sample_track<rotations>(d, track, rows.width, rows.previous), latest,
            hn::Set(d, group.tick_fraction));
    }
    if ((sources.posed[Property] & bit) != 0) {
        return gather_quads(d, ScatteredRow{floats(group.poses[joint / page_joints].values + place),
                                            group.pose_offsets});
    }
    const Float4& shared = group.shared[joint / page_joints].values[place];
    return {hn::Set(d, shared.x), hn::Set(d, shared.y), hn::Set(d, shared.z), hn::Set(d, shared.w)};
}

template <class D>
HWY_INLINE void store_vector(D d, const Quad<D>& vector, float* axes) {
    hn::Store(vector.x, d, axes);
    hn::Store(vector.y, d, axes + block_size);
    hn::Store(vector.z, d, axes + 2 * block_size);
}

/// Writes world * inverse bind, from `row_of(row)` and `bind(row, column)`. `out(offset)` says
/// where each lane's matrix has the bytes from `offset` on.
template <bool Columns, class D, class WorldRow, class Bind, class Out>
HWY_INLINE void write_product(D d, const WorldRow& row_of, const Bind& bind, const Out& out) {
    hn::Vec<D> product[3][4];
    HWY_UNROLL(3)
    for (std::size_t row = 0; row < 3; ++row) {
        const Quad<D> world = row_of(row);
        HWY_UNROLL(4)
        for (std::size_t column = 0; column < 4; ++column) {
            product[row][column] =
                world.x * bind(0, column) + world.y * bind(1, column) + world.z * bind(2, column);
        }
        product[row][3] = product[row][3] + world.w;
        if constexpr (!Columns) {
            scatter_quads(d, {product[row][0], product[row][1], product[row][2], product[row][3]},
                          out(row * sizeof(Float4)));
        }
    }
    if constexpr (Columns) {
        HWY_UNROLL(4)
        for (std::size_t column = 0; column < 4; ++column) {
            scatter_quads(d,
                          {product[0][column], product[1][column], product[2][column],
                           hn::Set(d, column == 3 ? 1.0F : 0.0F)},
                          out(column * sizeof(Float4)));
        }
    }
}

/// The same place in each lane's palette.
struct InEachPalette {
    std::byte* const* palettes;
    std::size_t offset;

    HWY_INLINE float* operator()(std::size_t lane) const {
        return reinterpret_cast<float*>(palettes[lane] + offset);
    }
};

template <bool Columns, class D>
HWY_NOINLINE void compose_group(const PoseGroup& group) {
    const D d;
    // Copied before any store, which the compiler must assume could change them.
    std::byte* palettes[width<D>];
    std::memcpy(palettes, group.palettes, sizeof palettes);
    const SkinEntries skin = group.skin;
    const std::size_t out_stride = group.out_stride;

    HeldRow<D> held[JointStep::registers][3];
    for (std::size_t row = 0; row < 3; ++row) {
        held[0][row].store(
            d, gather_quads(d, Spaced{reinterpret_cast<const std::byte*>(group.anchors->rows[row]),
                                      sizeof(World)}));
    }
    // Far more palettes are under way than the hardware follows, and their entries come in any
    // order.
    std::size_t fetched = 0;
    const std::size_t palette_bytes = skin.count * out_stride;
    for (const JointStep step : group.steps) {
        for (const std::size_t end = HWY_MIN(fetched + 2 * cache_line, palette_bytes);
             fetched < end; fetched += cache_line) {
            HWY_UNROLL(16)
            for (std::byte* const palette : palettes) {
                prefetch(palette + fetched);
            }
        }
        alignas(64) float translation[3 * block_size], scale[3 * block_size];
        store_vector(d, load_local<translation_part>(d, group, step.joint), translation);
        store_vector(d, load_local<scale_part>(d, group, step.joint), scale);
        const RotationMatrix<D> rotation =
            rotation_matrix(d, load_local<rotation_part>(d, group, step.joint));
        HeldRow<D>* const world = held[step.own_register];
        HWY_UNROLL(3)
        for (std::size_t row = 0; row < 3; ++row) {
            world[row].store(d, world_row(d, held[step.parent_register][row].load(d), rotation,
                                          translation, scale));
        }
        for (std::size_t entry = step.joint < skin.first.size() ? skin.first[step.joint]
                                                                : SkinEntries::none;
             entry != SkinEntries::none; entry = skin.next[entry]) {
            const World& bind = skin.inverse_binds[entry];
            write_product<Columns>(
                d, [&](std::size_t row) HWY_ATTR { return world[row].load(d); },
                [&](std::size_t row, std::size_t column)
                    HWY_ATTR { return hn::Set(d, bind.rows[row][column]); },
                [&](std::size_t offset) {
                    return InEachPalette{palettes, entry * out_stride + offset};
                });
        }
    }
}

template <class D>
void compose_poses(const PoseGroup& group) {
    group.columns ? compose_group<true, D>(group) : compose_group<false, D>(group);
}

/// Matrices that lie `stride` bytes apart. Lanes after `last` repeat that one.
struct SpacedOut {
    std::byte* first;
    std::size_t stride, last;

    HWY_INLINE float* operator()(std::size_t lane) const {
        return reinterpret_cast<float*>(first + HWY_MIN(lane, last) * stride);
    }
};

/// With `Usual`, the worlds are a hierarchy's and the output is packed, so that every stride is a
/// constant.
template <bool Columns, bool Usual, class D>
HWY_INLINE void write_entries(D d, const PaletteRun& run, std::size_t first,
                              std::size_t last_lane) {
    const std::size_t row_stride = Usual ? WorldBlock::row_stride : run.row_stride;
    const std::size_t out_stride =
        Usual ? (Columns ? sizeof(Matrix4) : sizeof(World)) : run.out_stride;
    // Read before any store, which the compiler must assume could change them.
    std::uint32_t offsets[width<D>];
    HWY_UNROLL(16)
    for (std::size_t lane = 0; lane < width<D>; ++lane) {
        offsets[lane] = run.offsets[run.joints[first + lane]];
    }
    const float* const binds =
        reinterpret_cast<const float*>(run.binds + first / block_size) + first % block_size;
    std::byte* const out = run.out + first * out_stride;
    write_product<Columns>(
        d,
        [&](std::size_t row) HWY_ATTR {
            return gather_quads(d, ScatteredRow{run.worlds + row * row_stride, offsets});
        },
        [&](std::size_t row, std::size_t column)
            HWY_ATTR { return hn::Load(d, binds + (4 * row + column) * block_size); },
        [&](std::size_t offset) {
            return SpacedOut{out + offset, out_stride, last_lane};
        });
}

template <bool Columns, bool Usual, class D>
HWY_NOINLINE void write_all_entries(const PaletteRun& given) {
    const PaletteRun run = given;
    std::size_t first = 0;
    for (; first + width<D> <= run.count; first += width<D>) {
        write_entries<Columns, Usual>(D(), run, first, width<D> - 1);
    }
    if constexpr (width<D> != 1) {
        if (run.count - first == 1) {
            write_entries<Columns, Usual>(OneLane(), run, first, 0);
        } else if (first != run.count) {
            write_entries<Columns, Usual>(D(), run, first, run.count - first - 1);
        }
    }
}

template <class D>
void write_palette(const PaletteRun& run) {
    if (run.row_stride == WorldBlock::row_stride &&
        run.out_stride == (run.columns ? sizeof(Matrix4) : sizeof(World))) {
        run.columns ? write_all_entries<true, true, D>(run)
                    : write_all_entries<false, true, D>(run);
    } else {
        run.columns ? write_all_entries<true, false, D>(run)
                    : write_all_entries<false, false, D>(run);
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
