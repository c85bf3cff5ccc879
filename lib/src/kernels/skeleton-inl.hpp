// From poses to palettes. Highway includes this file once for each target.
//
// Composing has one character in each lane and goes through the joints, so a parent's world is
// still in the lanes where its child needs it. A palette has one entry in each lane, and is written
// from its first byte to its last, as a mapped GPU buffer wants.

#if defined(ORRERY_SKELETON_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_SKELETON_INL
#undef ORRERY_SKELETON_INL
#else
#define ORRERY_SKELETON_INL
#endif

#include "kernels/compose-inl.hpp"
#include "kernels/product-inl.hpp"
#include "kernels/sample-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// Groups that lie at `offsets`, in floats, from `first`.
struct AtOffsets {
    float* first;
    const std::uint32_t* offsets;

    HWY_INLINE float* operator()(std::size_t lane) const { return first + offsets[lane]; }
};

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

/// One value of a joint, for every lane.
template <class D>
HWY_INLINE Quad<D> load_local(D d, bool varies, const float* shared, const ScatteredRow& own) {
    if (varies) {
        return gather_quads(d, own);
    }
    return {hn::Set(d, shared[0]), hn::Set(d, shared[1]), hn::Set(d, shared[2]),
            hn::Set(d, shared[3])};
}

template <class D>
HWY_INLINE void store_vector(D d, const Quad<D>& vector, float* axes) {
    hn::Store(vector.x, d, axes);
    hn::Store(vector.y, d, axes + block_size);
    hn::Store(vector.z, d, axes + 2 * block_size);
}

template <class D>
void compose_poses(const PoseGroup& group) {
    constexpr std::size_t stride = PosePage::row_stride;
    const D d;
    // Spare lanes repeat the last pose, and write the same worlds to it again.
    std::uint32_t poses[width<D>], anchors[width<D>];
    for (std::size_t lane = 0; lane < width<D>; ++lane) {
        const std::size_t pose = HWY_MIN(lane, group.count - 1);
        poses[lane] =
            static_cast<std::uint32_t>(PosePage::offset(pose * group.pages * page_joints));
        anchors[lane] = static_cast<std::uint32_t>(pose * sizeof(World) / sizeof(float));
    }
    HeldRow<D> held[JointStep::registers][3];
    for (std::size_t row = 0; row < 3; ++row) {
        held[0][row].store(d, gather_quads(d, ScatteredRow{group.anchors->rows[row], anchors}));
    }

    float* const first_pose = floats(group.poses->values);
    const float* const first_shared = floats(group.shared->values);
    const JointSets* const varying_by_page = group.varying;
    for (const JointStep step : group.steps) {
        float* const own = first_pose + PosePage::offset(step.joint);
        const float* const shared = first_shared + PosePage::offset(step.joint);
        const JointSets& varying = varying_by_page[step.joint / page_joints];
        const JointSet bit = JointSet{1} << step.joint % page_joints;

        alignas(64) float translation[3 * block_size], scale[3 * block_size];
        store_vector(d, load_local(d, (varying[translation_part] & bit) != 0, shared, {own, poses}),
                     translation);
        store_vector(d,
                     load_local(d, (varying[scale_part] & bit) != 0, shared + 2 * stride,
                                {own + 2 * stride, poses}),
                     scale);
        const RotationMatrix<D> rotation =
            rotation_matrix(d, load_local(d, (varying[rotation_part] & bit) != 0, shared + stride,
                                          {own + stride, poses}));
        HWY_UNROLL(3)
        for (std::size_t row = 0; row < 3; ++row) {
            const Quad<D> world =
                world_row(d, held[step.parent_register][row].load(d), rotation, translation, scale);
            held[step.own_register][row].store(d, world);
            if (step.wanted) {
                scatter_quads(d, world, AtOffsets{own + row * stride, poses});
            }
        }
    }
}

/// Matrices that lie `stride` bytes apart.
struct SpacedOut {
    std::byte* first;
    std::size_t stride;

    HWY_INLINE float* operator()(std::size_t lane) const {
        return reinterpret_cast<float*>(first + lane * stride);
    }
};

template <bool Columns, class D>
HWY_INLINE void write_entries(D d, const PaletteRun& run, std::size_t first) {
    // Copied before any store, which the compiler must assume could change them.
    std::uint32_t offsets[width<D>];
    std::memcpy(offsets, run.offsets + first, sizeof offsets);
    const float* const binds = run.binds + first;
    std::byte* const out = run.out + first * run.out_stride;

    hn::Vec<D> product[3][4];
    HWY_UNROLL(3)
    for (std::size_t row = 0; row < 3; ++row) {
        const Quad<D> world =
            gather_quads(d, ScatteredRow{run.worlds + row * run.row_stride, offsets});
        HWY_UNROLL(4)
        for (std::size_t column = 0; column < 4; ++column) {
            product[row][column] = world.x * hn::LoadU(d, binds + column * run.bind_stride) +
                                   world.y * hn::LoadU(d, binds + (4 + column) * run.bind_stride) +
                                   world.z * hn::LoadU(d, binds + (8 + column) * run.bind_stride);
        }
        product[row][3] = product[row][3] + world.w;
        if constexpr (!Columns) {
            scatter_quads(d, {product[row][0], product[row][1], product[row][2], product[row][3]},
                          SpacedOut{out + row * sizeof(Float4), run.out_stride});
        }
    }
    if constexpr (Columns) {
        HWY_UNROLL(4)
        for (std::size_t column = 0; column < 4; ++column) {
            scatter_quads(d,
                          {product[0][column], product[1][column], product[2][column],
                           hn::Set(d, column == 3 ? 1.0F : 0.0F)},
                          SpacedOut{out + column * sizeof(Float4), run.out_stride});
        }
    }
}

template <bool Columns, class D>
HWY_NOINLINE void write_all_entries(const PaletteRun& given) {
    const PaletteRun run = given;
    std::size_t first = 0;
    for (; first + width<D> <= run.count; first += width<D>) {
        write_entries<Columns>(D(), run, first);
    }
    if constexpr (width<D> != 1) {
        // The last vector overlaps the one before it, unless only one entry is left.
        if (first != 0 && run.count - first > 1) {
            write_entries<Columns>(D(), run, run.count - width<D>);
            return;
        }
        for (; first < run.count; ++first) {
            write_entries<Columns>(OneLane(), run, first);
        }
    }
}

template <class D>
void write_palette(const PaletteRun& run) {
    run.columns ? write_all_entries<true, D>(run) : write_all_entries<false, D>(run);
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
