// The poses of many characters, turned so that each lane is a character, and then composed and
// skinned at once. Highway includes this file once for each target.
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
#include "kernels/pose/mix-inl.hpp"
#include "kernels/pose/pose_work.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// So many joints are turned at a time.
inline constexpr std::size_t turned_joints = 8;

/// Turns `count` numbers of the joints from `first` on. `out` goes by joint, and has the character
/// of `pose_of(lane)` in each lane.
template <class D, class PoseOf>
HWY_INLINE void turn_joints(D d, const PoseOf& pose_of, std::size_t first, std::size_t number,
                            std::size_t count, PoseRun (&out)[turned_joints]) {
    for (; count != 0; --count, ++number) {
        Quad<D> low, high;
        gather_two_quads(
            d, [&](std::size_t lane) { return pose_of(lane)->numbers[number] + first; }, low, high);
        store_four(d, low, out[0].numbers[number], local_numbers * run_joints);
        store_four(d, high, out[4].numbers[number], local_numbers * run_joints);
    }
}

/// The same place in each character's palette.
struct InPalettes {
    std::byte* const* palettes;
    std::size_t offset;

    HWY_INLINE float* operator()(std::size_t lane) const {
        return reinterpret_cast<float*>(palettes[lane] + offset);
    }
};

/// The rows of a world, with a character in each lane.
template <class D>
struct LaneWorlds {
    static constexpr std::size_t row_size = 4 * width<D>;

    static HWY_INLINE LaneWorlds load(const float* first) {
        return {{load_four(D(), first), load_four(D(), first + row_size),
                 load_four(D(), first + 2 * row_size)}};
    }

    HWY_INLINE hn::Vec<D> bound(std::size_t row, const World& bind, std::size_t column) const {
        const D d;
        const auto turned = rows[row].x * hn::Set(d, bind.rows[0][column]) +
                            rows[row].y * hn::Set(d, bind.rows[1][column]) +
                            rows[row].z * hn::Set(d, bind.rows[2][column]);
        return column == 3 ? turned + rows[row].w : turned;
    }

    /// Writes this times `bind`.
    HWY_INLINE void write_entry(const World& bind, bool columns, const InPalettes& places) const {
        const auto row = [&](std::size_t i) HWY_ATTR -> Quad<D> {
            return {bound(i, bind, 0), bound(i, bind, 1), bound(i, bind, 2), bound(i, bind, 3)};
        };
        const auto column = [&](std::size_t i) HWY_ATTR -> Quad<D> {
            return {bound(0, bind, i), bound(1, bind, i), bound(2, bind, i),
                    hn::Set(D(), i == 3 ? 1.0F : 0.0F)};
        };
        columns ? scatter_matrices<4>(D(), column, places) : scatter_matrices<3>(D(), row, places);
    }

    /// The same in the palettes of the characters from `first` on, of `size` in all.
    HWY_INLINE void write_entry(const GroupPalettes& palettes, std::size_t entry,
                                std::size_t first = 0, std::size_t size = width<D>) const {
        const auto [skin, stride, columns] = palettes.form;
        InPalettes places{palettes.of + first, entry * stride};
        std::byte* partial[width<D>];
        std::byte unwanted[sizeof(Matrix4)];
        if (palettes.count == size) {
            // Far more palettes are under way than the hardware follows. Those of the next group
            // most often lie right after these.
            const std::size_t next =
                skin->joints.size() * stride + entry * stride * size + first * stride;
            prefetch_far(palettes.of[size - 1], next, width<D> * sizeof(World));
            if (columns) {
                prefetch_far(palettes.of[size - 1], next + width<D> * sizeof(World),
                             width<D> * (sizeof(Matrix4) - sizeof(World)));
            }
        } else {
            for (std::size_t i = 0; i < width<D>; ++i) {
                partial[i] =
                    places.palettes[i] != nullptr ? places.palettes[i] + places.offset : unwanted;
            }
            places = {partial, 0};
        }
        write_entry(skin->inverse_binds[entry], columns, places);
    }

    Quad<D> rows[3];
};

template <class D>
struct GroupComposer {
    static constexpr std::size_t row_size = LaneWorlds<D>::row_size;

    PoseGroup& group;

    HWY_INLINE float* held(std::size_t number) const { return group.held + number * 3 * row_size; }

    HWY_INLINE void compose(const PoseRun& local, const float* parent, float* world) const {
        const D d;
        const RotationMatrix<D> rotation = rotation_matrix(
            d, load_four(d, local.numbers[first_number(rotation_part)], run_joints));
        for_each_world_row(
            d, rotation, local.numbers[0], local.numbers[first_number(scale_part)],
            [&](std::size_t row) HWY_ATTR { return load_four(d, parent + row * row_size); },
            [&](std::size_t row, const Quad<D>& values)
                HWY_ATTR { store_four(d, values, world + row * row_size); });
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
};

template <class D>
void compose_group(PoseGroup& group, const SkeletonRun& run, JointSet joints, bool starts) {
    const D d;
    const GroupComposer<D> composer{group};
    for (std::size_t row = 0; starts && row < 3; ++row) {
        const Spaced anchors{reinterpret_cast<const std::byte*>(group.anchors[0][row]),
                             sizeof(World)};
        store_four(d, gather_quads(d, anchors), composer.held(0) + row * composer.row_size);
    }
    JointSet stored = 0;
    for (std::size_t i = 0; i < width<D>; ++i) {
        stored |= group.stored[i];
    }
    for (std::size_t first = 0; first < run_joints; first += turned_joints) {
        if ((joints >> first & 0xFF) == 0) {
            continue;
        }
        PoseRun locals[turned_joints];
        turn_joints(
            d, [&](std::size_t lane) { return group.poses + lane; }, first, 0, local_numbers,
            locals);
        for (std::uint32_t left = joints >> first & 0xFF; left != 0; left &= left - 1) {
            const std::size_t lane = first + hwy::Num0BitsBelowLS1Bit_Nonzero32(left);
            float* const world = composer.held(run.own_registers[lane]);
            composer.compose(locals[lane - first], composer.held(run.parent_registers[lane]),
                             world);
            if ((stored >> lane & 1) != 0) {
                composer.read_stored(lane, run.joints[lane], world);
            }
            for (const GroupPalettes& palettes : group.palettes) {
                const SkinEntries& skin = *palettes.form.skin;
                for (std::size_t entry = skin.first_of(run.joints[lane]);
                     entry != SkinEntries::none; entry = skin.next[entry]) {
                    LaneWorlds<D>::load(world).write_entry(palettes, entry);
                }
            }
        }
    }
}

template <class D>
void write_lined(const float* worlds, const std::uint32_t* slots, const std::uint32_t* later_slots,
                 const GroupPalettes& palettes) {
    const std::span<const std::uint32_t> joints = palettes.form.skin->joints;
    std::size_t ahead = std::min(blocks_ahead, joints.size() - 1);
    const std::uint32_t* slots_ahead = slots;
    for (std::size_t entry = 0; entry < joints.size(); ++entry) {
        prefetch(worlds + std::size_t{block_of(slots_ahead[joints[ahead]])} * 12 * block_size,
                 sizeof(WorldBlock));
        if (++ahead == joints.size()) {
            ahead = 0;
            slots_ahead = later_slots;
        }
        const float* const block =
            worlds + std::size_t{block_of(slots[joints[entry]])} * 12 * block_size;
        for (std::size_t place = 0; place < block_size; place += width<D>) {
            const ParentsInStep<WorldBlock::row_stride> lanes{block +
                                                              WorldBlock::offset(to_lane(place))};
            LaneWorlds<D>{{lanes.row(D(), 0), lanes.row(D(), 1), lanes.row(D(), 2)}}.write_entry(
                palettes, entry, place, block_size);
        }
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
