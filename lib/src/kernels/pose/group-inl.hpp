// The poses of many characters, turned so that each lane is a character: composed and skinned at
// once, or stored in a hierarchy's blocks. Highway includes this file once for each target.
//
// A parent's world is then in the lanes where its child needs it, and all lanes share one inverse
// bind.

#if defined(ORRERY_GROUP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_GROUP_INL
#undef ORRERY_GROUP_INL
#else
#define ORRERY_GROUP_INL
#endif

#include "kernels/hierarchy/compose-inl.hpp"
#include "kernels/hierarchy/fill-inl.hpp"
#include "kernels/pose/mix-inl.hpp"
#include "kernels/pose/pose_work.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// One number of four joints, from `first` on, in the pose of each of a vector's characters.
template <bool ByPlace>
struct FourJoints {
    const PoseRun* poses;
    std::size_t number, first;

    HWY_INLINE const float* operator()(std::size_t lane) const {
        return poses[ByPlace ? to_lane(lane) : lane].numbers[number] + first;
    }
};

/// Turns some numbers of four joints. `out` goes by joint, and has a character in each lane.
template <bool ByPlace, class D>
HWY_INLINE void turn_joints(D d, const PoseRun* poses, std::size_t first, std::size_t number,
                            std::size_t end, PoseRun (&out)[4]) {
    HWY_UNROLL(2)
    for (; number < end; ++number) {
        const Quad<D> joints = gather_quads(d, FourJoints<ByPlace>{poses, number, first});
        hn::Store(joints.x, d, out[0].numbers[number]);
        hn::Store(joints.y, d, out[1].numbers[number]);
        hn::Store(joints.z, d, out[2].numbers[number]);
        hn::Store(joints.w, d, out[3].numbers[number]);
    }
}

template <class D>
HWY_INLINE Quad<D> load_four(D d, const float* first, std::size_t step = width<D>) {
    return {hn::Load(d, first), hn::Load(d, first + step), hn::Load(d, first + 2 * step),
            hn::Load(d, first + 3 * step)};
}

template <class D>
HWY_INLINE void store_four(D d, const Quad<D>& q, float* first) {
    hn::Store(q.x, d, first);
    hn::Store(q.y, d, first + width<D>);
    hn::Store(q.z, d, first + 2 * width<D>);
    hn::Store(q.w, d, first + 3 * width<D>);
}

/// The same place in each character's palette.
struct InPalettes {
    std::byte* const* palettes;
    std::size_t offset;

    HWY_INLINE float* operator()(std::size_t lane) const {
        return reinterpret_cast<float*>(palettes[lane] + offset);
    }
};

template <class D>
struct GroupComposer {
    static constexpr std::size_t row_size = 4 * width<D>;

    PoseGroup& group;

    HWY_INLINE float* held(std::size_t number) const { return group.held + number * 3 * row_size; }

    HWY_INLINE void compose(const PoseRun& local, const float* parent, float* world) const {
        const D d;
        const RotationMatrix<D> rotation = rotation_matrix(
            d, load_four(d, local.numbers[first_number(rotation_part)], run_joints));
        HWY_UNROLL(3)
        for (std::size_t row = 0; row < 3; ++row) {
            store_four(d,
                       world_row(d, load_four(d, parent + row * row_size), rotation,
                                 local.numbers[0], local.numbers[first_number(scale_part)]),
                       world + row * row_size);
        }
    }

    /// Replaces the world of the characters in which the joint is a node.
    HWY_NOINLINE void read_stored(std::size_t lane, std::uint32_t joint, float* world) const {
        const D d;
        std::uint32_t offsets[width<D>], characters = 0;
        for (std::size_t i = 0; i < width<D>; ++i) {
            const std::uint32_t stored = group.stored[i] >> lane & 1;
            offsets[i] = stored != 0 ? ParentLink(group.slots[i][joint]).offset() : 0;
            characters |= stored << i;
        }
        for (std::size_t row = 0; row < 3; ++row, world += row_size) {
            const Quad<D> read =
                gather_quads(d, ScatteredRow{group.worlds + row * WorldBlock::row_stride, offsets});
            store_four(d, either(mask_of(d, characters, 0), read, load_four(d, world)), world);
        }
    }

    static HWY_INLINE hn::Vec<D> bound(const Quad<D>& row, const World& bind, std::size_t column) {
        const D d;
        const auto turned = row.x * hn::Set(d, bind.rows[0][column]) +
                            row.y * hn::Set(d, bind.rows[1][column]) +
                            row.z * hn::Set(d, bind.rows[2][column]);
        return column == 3 ? turned + row.w : turned;
    }

    /// Writes world * bind at `offset` in each of `palettes`.
    static HWY_INLINE void write_entry(const float* world, const World& bind, bool columns,
                                       std::byte* const* palettes, std::size_t offset) {
        const D d;
        if (!columns) {
            HWY_UNROLL(3)
            for (std::size_t i = 0; i < 3; ++i) {
                const Quad<D> row = load_four(d, world + i * row_size);
                scatter_quads(d,
                              {bound(row, bind, 0), bound(row, bind, 1), bound(row, bind, 2),
                               bound(row, bind, 3)},
                              InPalettes{palettes, offset + i * sizeof bind.rows[0]});
            }
            return;
        }
        const Quad<D> x = load_four(d, world), y = load_four(d, world + row_size),
                      z = load_four(d, world + 2 * row_size);
        HWY_UNROLL(4)
        for (std::size_t i = 0; i < 4; ++i) {
            scatter_quads(d,
                          {bound(x, bind, i), bound(y, bind, i), bound(z, bind, i),
                           hn::Set(d, i == 3 ? 1.0F : 0.0F)},
                          InPalettes{palettes, offset + i * sizeof bind.rows[0]});
        }
    }

    static HWY_INLINE void write_entries(const float* world, std::uint32_t joint,
                                         const GroupPalettes& palettes) {
        const auto [skin, stride, columns] = palettes.form;
        for (std::size_t entry = joint < skin->first.size() ? skin->first[joint]
                                                            : SkinEntries::none;
             entry != SkinEntries::none; entry = skin->next[entry]) {
            std::size_t offset = entry * stride;
            std::byte* const* targets = palettes.of;
            std::byte* partial[width<D>];
            std::byte unwanted[sizeof(Matrix4)];
            if (palettes.count == width<D>) {
                // Far more palettes are under way than the hardware follows. Those of the next
                // group most often lie right after these.
                const std::size_t next = skin->joints.size() * stride + offset * width<D>;
                for (std::size_t line = 0; line < (columns ? width<D> : 3 * width<D> / 4); ++line) {
                    prefetch_past(targets[width<D> - 1], next + line * cache_line);
                }
            } else {
                for (std::size_t i = 0; i < width<D>; ++i) {
                    partial[i] = targets[i] != nullptr ? targets[i] + offset : unwanted;
                }
                targets = partial;
                offset = 0;
            }
            write_entry(world, skin->inverse_binds[entry], columns, targets, offset);
        }
    }
};

template <class D>
void compose_group(PoseGroup& group, const SkeletonRun& run, JointSet joints, bool starts) {
    const D d;
    const GroupComposer<D> composer{group};
    for (std::size_t row = 0; starts && row < 3; ++row) {
        const Spaced anchors{reinterpret_cast<const std::byte*>(group.anchors->rows[row]),
                             sizeof(World)};
        store_four(d, gather_quads(d, anchors), composer.held(0) + row * composer.row_size);
    }
    JointSet stored = 0;
    for (std::size_t i = 0; i < width<D>; ++i) {
        stored |= group.stored[i];
    }
    for (std::size_t first = 0; first < run_joints; first += 4) {
        if ((joints >> first & 0xF) == 0) {
            continue;
        }
        PoseRun locals[4];
        turn_joints<false>(d, group.poses, first, 0, local_numbers, locals);
        for (std::uint32_t left = joints >> first & 0xF; left != 0; left &= left - 1) {
            const std::size_t lane = first + hwy::Num0BitsBelowLS1Bit_Nonzero32(left);
            float* const world = composer.held(run.own_registers[lane]);
            composer.compose(locals[lane - first], composer.held(run.parent_registers[lane]),
                             world);
            if ((stored >> lane & 1) != 0) {
                composer.read_stored(lane, run.joints[lane], world);
            }
            for (const GroupPalettes& palettes : group.palettes) {
                composer.write_entries(world, run.joints[lane], palettes);
            }
        }
    }
}

/// Stores one property of a vector's characters in the lanes of `mask`. Gives the changed bits.
template <std::size_t Property, class D>
HWY_INLINE hn::Vec<D> store_property(D d, const PoseRun& local, hn::Mask<D> mask, LocalBlock& block,
                                     std::size_t place) {
    if constexpr (Property == rotation_part) {
        float* const stored = floats(block.rotations + to_lane(place));
        const Quad<D> old = load_quads(d, stored, block_size);
        const Quad<D> q =
            either(mask, load_four(d, local.numbers[first_number(Property)], run_joints), old);
        store_quads(d, q, stored, block_size);
        return hn::Or(hn::Or(hn::Xor(q.x, old.x), hn::Xor(q.y, old.y)),
                      hn::Or(hn::Xor(q.z, old.z), hn::Xor(q.w, old.w)));
    } else {
        auto difference = hn::Zero(d);
        HWY_UNROLL(3)
        for (std::size_t axis = 0; axis < 3; ++axis) {
            float* const stored =
                (Property == scale_part ? block.scales : block.translations)[axis] + place;
            const auto value = hn::Load(d, local.numbers[first_number(Property) + axis]);
            difference = hn::Or(
                difference, exchange(d, hn::IfThenElse(mask, value, hn::Load(d, stored)), stored));
        }
        return difference;
    }
}

/// Stores one property of the four joints from `first` on, and adds to their `changed` places.
template <std::size_t Property, class D>
HWY_INLINE void store_four_joints(D d, const BlockPoses& work, std::size_t first,
                                  LocalBlock* locals, std::uint32_t* changed) {
    const std::uint32_t joints = work.any[Property] >> first & 0xF;
    if (joints == 0) {
        return;
    }
    const hn::RebindToUnsigned<D> bits;
    constexpr std::size_t number = first_number(Property), count = numbers_in(Property);
    constexpr std::size_t offset = Property == rotation_part ? offsetof(LocalBlock, rotations)
                                   : Property == scale_part  ? offsetof(LocalBlock, scales)
                                                             : 0;
    for (std::size_t lane = first; lane < first + 4; ++lane) {
        prefetch(
            reinterpret_cast<const std::byte*>(locals + work.blocks[lane + run_joints]) + offset,
            count * cache_line);
    }
    for (std::size_t place = 0; place < block_size; place += width<D>) {
        PoseRun turned[4];
        turn_joints<true>(d, work.poses + to_lane(place), first, number, number + count, turned);
        const auto wanted = hn::Load(bits, work.joints[Property] + place);
        for (std::uint32_t left = joints; left != 0; left &= left - 1) {
            const std::size_t i = hwy::Num0BitsBelowLS1Bit_Nonzero32(left);
            const auto mask =
                hn::RebindMask(d, hn::TestBit(wanted, hn::Set(bits, 1U << (first + i))));
            const auto difference =
                store_property<Property>(d, turned[i], mask, locals[work.blocks[first + i]], place);
            changed[i] |= true_lanes(bits, hn::Not(hn::BitCast(bits, difference) == hn::Zero(bits)))
                          << place;
        }
    }
}

template <class D>
void store_blocks(BlockPoses& work, LocalBlock* locals) {
    for (std::size_t first = 0; first < run_joints; first += 4) {
        std::uint32_t changed[4] = {};
        store_four_joints<translation_part>(D(), work, first, locals, changed);
        store_four_joints<rotation_part>(D(), work, first, locals, changed);
        store_four_joints<scale_part>(D(), work, first, locals, changed);
        for (std::size_t i = 0; i < 4; ++i) {
            work.changed[first + i] = places_to_lanes(changed[i]);
        }
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
