// One character at a time, with a matrix in each vector or in a few: a row in each 128 bits. The
// operations are those of the other kernels, in the same order, and so give the same bits. Highway
// includes this file once for each target.

#if defined(ORRERY_ALONE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_ALONE_INL
#undef ORRERY_ALONE_INL
#else
#define ORRERY_ALONE_INL
#endif

#include "kernels/hierarchy/output-inl.hpp"
#include "kernels/pose/group-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR

/// An affine matrix. In a vector of 16 lanes the last four mean nothing.
template <class D>
struct RowVectors {
    static constexpr std::size_t rows_each = width<D> / 4, count = (3 + rows_each - 1) / rows_each;

    struct RowAt {
        const float* first;
        std::size_t row, stride;

        HWY_INLINE const float* operator()(std::size_t lane) const {
            return first + HWY_MIN(row + lane / 4, 2) * stride;
        }
    };

    /// From rows that lie `stride` floats apart.
    static HWY_INLINE RowVectors gather(const float* first, std::size_t stride) {
        RowVectors matrix;
        HWY_UNROLL(3)
        for (std::size_t i = 0; i < count; ++i) {
            matrix.parts[i] = load_every_fourth(D(), RowAt{first, i * rows_each, stride}, 0);
        }
        return matrix;
    }

    /// This times the matrix whose rows lie `stride` floats apart. `finish` is given each product
    /// before the translation is added.
    template <class Finish>
    HWY_INLINE RowVectors times(const float* rows, std::size_t stride, const Finish& finish) const {
        const D d;
        const auto x = hn::LoadDup128(d, rows), y = hn::LoadDup128(d, rows + stride),
                   z = hn::LoadDup128(d, rows + 2 * stride);
        RowVectors product;
        HWY_UNROLL(3)
        for (std::size_t i = 0; i < count; ++i) {
            const auto p = parts[i];
            const auto turned =
                finish(hn::Broadcast<0>(p) * x + hn::Broadcast<1>(p) * y + hn::Broadcast<2>(p) * z);
            product.parts[i] = hn::IfThenElse(mask_of(d, 0x8888, 0), turned + p, turned);
        }
        return product;
    }

    template <std::size_t Row, class Part>
    static HWY_INLINE hn::Vec<RowTag<D>> row_in(Part /*part*/, hn::Vec<Part> rows) {
        if constexpr (width<Part> == 4) {
            return rows;
        } else if constexpr (const hn::Half<Part> half; Row < width<Part> / 8) {
            return row_in<Row>(half, hn::LowerHalf(half, rows));
        } else {
            return row_in<Row - width<Part> / 8>(half, hn::UpperHalf(half, rows));
        }
    }

    template <std::size_t Row>
    HWY_INLINE hn::Vec<RowTag<D>> row() const {
        return row_in<Row % rows_each>(D(), parts[Row / rows_each]);
    }

    /// Writes this times `bind`.
    HWY_INLINE void write_entry(const World& bind, bool columns, std::byte* out) const {
        const RowVectors entry = times(bind.rows[0], 4, [](hn::Vec<D> v) HWY_ATTR { return v; });
        if (width<D> == 16 && !columns) {
            return hn::BlendedStore(entry.parts[0], hn::FirstN(D(), 12), D(),
                                    reinterpret_cast<float*>(out));
        }
        const RowTag<D> four;
        Quad<RowTag<D>> lines{entry.row<0>(), entry.row<1>(), entry.row<2>(), hn::Zero(four)};
        if (columns) {
            lines.w = hn::IfThenElseZero(mask_of(four, 8, 0), hn::Set(four, 1.0F));
            lines = transpose(four, lines);
            store_unaligned(four, lines.w, out + 3 * sizeof bind.rows[0]);
        }
        store_unaligned(four, lines.x, out);
        store_unaligned(four, lines.y, out + sizeof bind.rows[0]);
        store_unaligned(four, lines.z, out + 2 * sizeof bind.rows[0]);
    }

    hn::Vec<D> parts[count];
};

/// By place in a section: the three rows of the joint's R and T, and then its scale and a 1.
template <class D>
class LocalRows {
public:
    HWY_INLINE void set(std::size_t first, const Pose<D>& pose) {
        const D d;
        const RotationMatrix<D> r = rotation_matrix(d, pose.rotation());
        const auto& n = pose.numbers;
        float* const out = numbers_ + 4 * first;
        store_quads(d, {r.r00, r.r01, r.r02, n[0]}, out, width<D>);
        store_quads(d, {r.r10, r.r11, r.r12, n[1]}, out + stride, width<D>);
        store_quads(d, {r.r20, r.r21, r.r22, n[2]}, out + 2 * stride, width<D>);
        store_quads(d, {n[7], n[8], n[9], hn::Set(d, 1.0F)}, out + 3 * stride, width<D>);
    }

    HWY_INLINE RowVectors<D> world(std::size_t place, const RowVectors<D>& parent) const {
        const float* const local = numbers_ + offsets[place];
        return parent.times(local, stride, [&](hn::Vec<D> v) HWY_ATTR {
            return v * hn::LoadDup128(D(), local + 3 * stride);
        });
    }

private:
    static constexpr std::size_t stride = 4 * SkeletonSection::most_places;

    /// Where `store_quads` leaves each place.
    static constexpr auto offsets = [] {
        std::array<std::uint8_t, SkeletonSection::most_places> all{};
        for (std::size_t place = 0; place < all.size(); ++place) {
            const std::size_t lane = place % width<D>;
            all[place] =
                static_cast<std::uint8_t>(4 * (place - lane + lane / 4) + lane % 4 * width<D>);
        }
        return all;
    }();

    alignas(64) float numbers_[4 * stride];
};

/// Writes the entries whose joints are in the section, which has `worlds`.
template <bool Columns, class D>
HWY_INLINE void write_entries(const RowVectors<D>* worlds, const LoneSection& work,
                              const SkinEntries skin, std::size_t stride, std::byte* out) {
    const std::uint32_t* const places = work.places;
    const std::size_t first = work.section.first_run * run_joints;
    const World* bind = skin.inverse_binds;
    for (const std::uint32_t joint : skin.joints) {
        if (HWY_LIKELY(places[joint] - first < SkeletonSection::most_places)) {
            worlds[places[joint] - first].write_entry(*bind, Columns, out);
        }
        ++bind;
        out += stride;
    }
}

template <class D>
void compose_alone(PoseGroup& group, const LoneSection& work) {
    const SkeletonSection& section = work.section;
    const std::span<const SkeletonRun> runs = work.runs.subspan(section.first_run);
    auto* const worlds = reinterpret_cast<RowVectors<D>*>(group.held);
    RowVectors<D>* const registers = worlds + SkeletonSection::most_places;
    static_assert((SkeletonSection::most_places + PoseGroup::registers) * sizeof *worlds <=
                  sizeof group.held);
    registers[0] = RowVectors<D>::gather(group.anchors[work.character][0], 4);
    for (std::uint64_t left = work.stored; left != 0; left &= left - 1) {
        const std::size_t place = hwy::Num0BitsBelowLS1Bit_Nonzero64(left);
        const std::uint32_t joint = runs[place / run_joints].joints[place % run_joints];
        worlds[place] = RowVectors<D>::gather(
            group.worlds + WorldBlock::offset(group.slots[work.character][joint]),
            WorldBlock::row_stride);
    }
    const std::uint64_t composed = work.joints & ~work.stored;
    LocalRows<D> locals;
    for (std::size_t first = 0; first < section.size; first += width<D>) {
        if ((composed >> first) % (1U << width<D>) != 0) {
            locals.set(first,
                       Pose<D>::load(D(), group.poses[first / run_joints], first % run_joints));
        }
    }
    for (const auto [place, parent] : std::span(section.links, section.size)) {
        if ((composed >> place & 1) != 0) {
            worlds[place] = locals.world(place, worlds[parent]);
        }
    }
    for (const GroupPalettes& palettes : group.palettes) {
        const auto [skin, stride, columns] = palettes.form;
        if (std::byte* const out = palettes.of[work.character]) {
            columns ? write_entries<true>(worlds, work, *skin, stride, out)
                    : write_entries<false>(worlds, work, *skin, stride, out);
        }
    }
    const bool goes_on = runs.size() > SkeletonSection::most_runs;
    for (std::uint64_t left = goes_on ? work.joints : 0; left != 0; left &= left - 1) {
        const std::size_t place = hwy::Num0BitsBelowLS1Bit_Nonzero64(left);
        registers[runs[place / run_joints].own_registers[place % run_joints]] = worlds[place];
    }
}

#endif

template <class D>
constexpr decltype(PoseKernels::compose_alone) compose_alone_or_null() {
#if HWY_TARGET != HWY_SCALAR
    if constexpr (width<D> != 1) {
        return compose_alone<D>;
    }
#endif
    return nullptr;
}

/// Writes world * bind, from a world whose rows lie `stride` floats apart.
template <class D>
HWY_INLINE void write_product(const float* world, std::size_t stride, const World& bind,
                              bool columns, std::byte* out) {
    if constexpr (width<D> == 1) {
        World rows;
        for (std::size_t row = 0; row < 3; ++row) {
            std::memcpy(rows.rows[row], world + row * stride, sizeof rows.rows[row]);
        }
        LaneWorlds<D>::load(reinterpret_cast<const float*>(&rows))
            .write_entry(bind, columns, {&out, 0});
#if HWY_TARGET != HWY_SCALAR
    } else {
        RowVectors<D>::gather(world, stride).write_entry(bind, columns, out);
#endif
    }
}

template <class D>
void write_entry(const World& world, const World& inverse_bind, bool columns, std::byte* out) {
    write_product<D>(reinterpret_cast<const float*>(&world), 4, inverse_bind, columns, out);
}

template <bool Columns, class D>
HWY_INLINE void write_stored_as(const float* worlds, const std::uint32_t* slots,
                                const std::uint32_t* later_slots, const SkinEntries skin,
                                std::size_t stride, std::byte* out) {
    const World* bind = skin.inverse_binds;
    const std::size_t next_palette = 2 * skin.joints.size() * stride;
    for (const std::uint32_t joint : skin.joints) {
        if (later_slots != nullptr) {
            prefetch(worlds + WorldBlock::offset(later_slots[joint]), 3 * cache_line);
        }
        prefetch_past(out, next_palette);
        write_product<D>(worlds + WorldBlock::offset(slots[joint]), WorldBlock::row_stride, *bind++,
                         Columns, out);
        out += stride;
    }
}

template <class D>
void write_stored(const float* worlds, const std::uint32_t* slots, const std::uint32_t* later_slots,
                  const PaletteForm& form, std::byte* out) {
    form.columns
        ? write_stored_as<true, D>(worlds, slots, later_slots, *form.skin, form.stride, out)
        : write_stored_as<false, D>(worlds, slots, later_slots, *form.skin, form.stride, out);
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
