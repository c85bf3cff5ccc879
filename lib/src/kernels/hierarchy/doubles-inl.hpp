// Double worlds, with one node in each lane: `compose` of hierarchy/worlds/world_evaluator.hpp, to
// the bit, for nodes with float locals. Highway includes this file once for each target.

#if defined(ORRERY_DOUBLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_DOUBLES_INL
#undef ORRERY_DOUBLES_INL
#else
#define ORRERY_DOUBLES_INL
#endif

#include "kernels/hierarchy/packed-inl.hpp"
#include "kernels/kernels.hpp"
#include "kernels/simd/blend-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE::wide {

/// `inherited_basis`, by rows, for a vector in which some lane has its own rotation or scale.
template <class D>
HWY_INLINE void inherit_basis(D d, const DoubleWork& work, std::size_t place,
                              const Parents<D>& parents, Vector<D> (&rows)[3]) {
    const Vector<D> x = xyz(parents.row(d, 0)), y = xyz(parents.row(d, 1)),
                    z = xyz(parents.row(d, 2));
    rows[0] = x;
    rows[1] = y;
    rows[2] = z;
    if (const Lanes lanes = without(work.own_rotation, work.own_scale); any_of(d, lanes, place)) {
        const RotationMatrix<D> undo = rotation_matrix(d, inverse(parents.rotation(d)));
        HWY_UNROLL(3)
        for (std::size_t row = 0; row < 3; ++row) {
            const Vector<D> k = row_of(undo, row);
            rows[row] =
                choose(among(d, lanes, place),
                       plus(plus(scaled(x, k.x), scaled(y, k.y)), scaled(z, k.z)), rows[row]);
        }
    }
    if (const Lanes lanes = work.own_scale; any_of(d, lanes, place)) {
        // With no rotation to take either, this gives identity.
        const auto zero = hn::Zero(d);
        const RotationMatrix<D> turn =
            rotation_matrix(d, choose<D>(among(d, work.own_rotation, place),
                                         {zero, zero, zero, hn::Set(d, 1.0)}, parents.rotation(d)));
        HWY_UNROLL(3)
        for (std::size_t row = 0; row < 3; ++row) {
            rows[row] = choose(among(d, lanes, place), row_of(turn, row), rows[row]);
        }
    }
}

template <bool Simple, class D>
HWY_INLINE Orientation<D> compose_orientation(D d, const DoubleWork& work, std::size_t place,
                                              const Parents<D>& parents, const LocalBlock& locals,
                                              const Quad<D>& unit) {
    const hn::RebindToUnsigned<D> du;
    Orientation<D> parent = parents.orientation(d);
    if (!Simple && any_of(d, work.own_scale, place)) {
        parent.mirrored = hn::IfThenZeroElse(hn::RebindMask(du, among(d, work.own_scale, place)),
                                             parent.mirrored);
    }
    const Quad<D> seen = reflect(d, unit, parent.mirrored);
    Orientation<D> world{product(parent.rotation, seen), parent.mirrored};
    if (const Lanes lanes = work.own_rotation | work.roots; !Simple && any_of(d, lanes, place)) {
        world.rotation = choose(among(d, lanes, place), seen, world.rotation);
    }
    HWY_UNROLL(3)
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto negative = load(d, locals.scales[axis] + place) < hn::Zero(d);
        world.mirrored = hn::Xor(world.mirrored, hn::IfThenElseZero(hn::RebindMask(du, negative),
                                                                    hn::Set(du, 1U << axis)));
    }
    return world;
}

/// Composes one vector a row at a time, which spares registers. `Simple` says that it holds no root
/// and no node with an inherit flag.
template <bool Simple, class D>
HWY_INLINE void compose_vector(D d, const DoubleWork& work, std::size_t place,
                               const LocalBlock& locals, const Quad<D>& unit,
                               Components (&shown)[3]) {
    double unwanted[sizeof(PackedWorld) / sizeof(double)];
    const Parents<D> parents(work.parents, place);
    const Places<D> places(work, place, unwanted);
    const bool stores = any_of(d, work.stored, place), shows = any_of(d, work.shown, place);
    const bool own_basis = !Simple && any_of(d, work.own_rotation | work.own_scale, place);
    const bool own_position = !Simple && any_of(d, work.own_translation, place);
    const bool roots = !Simple && any_of(d, work.roots, place);
    const double origin[] = {work.origin.x, work.origin.y, work.origin.z};
    Vector<D> inherited[3];
    if (own_basis) {
        inherit_basis(d, work, place, parents, inherited);
    }
    if (stores) {
        places.set_orientation(d,
                               compose_orientation<Simple>(d, work, place, parents, locals, unit));
    }

    const RotationMatrix<D> turn = rotation_matrix(d, unit);
    const Vector<D> scale = load(d, locals.scales, place);
    const Vector<D> own[] = {times(row_of(turn, 0), scale), times(row_of(turn, 1), scale),
                             times(row_of(turn, 2), scale)};
    HWY_UNROLL(3)
    for (std::size_t row = 0; row < 3; ++row) {
        const Quad<D> parent = parents.row(d, row);
        const auto start = own_position
                               ? hn::IfThenZeroElse(among(d, work.own_translation, place), parent.w)
                               : parent.w;
        const Vector<D> k = own_basis ? inherited[row] : xyz(parent);
        const Vector<D> axes =
            plus(plus(scaled(own[0], k.x), scaled(own[1], k.y)), scaled(own[2], k.z));
        Quad<D> world{axes.x, axes.y, axes.z,
                      inner(xyz(parent), load(d, locals.translations, place)) + start};
        if (roots) {
            // A product with identity would lose the sign of a zero.
            world = choose<D>(
                among(d, work.roots, place),
                {own[row].x, own[row].y, own[row].z, load(d, locals.translations[row] + place)},
                world);
        }
        if (stores) {
            places.set_row(d, row, world);
        }
        if (shows) {
            shown[row].set(d, {world.x, world.y, world.z, world.w - hn::Set(d, origin[row])},
                           place);
        }
    }
}

template <class F>
HWY_INLINE void show(F f, const Components (&rows)[3], Lanes lanes, WorldBlock& worlds) {
    alignas(64) float groups[3][4 * block_size];
    for (std::size_t row = 0; row < 3; ++row) {
        rows[row].write(f, groups[row]);
    }
    for (std::uint32_t left = lanes; left != 0; left &= left - 1) {
        const std::size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero32(left);
        for (std::size_t row = 0; row < 3; ++row) {
            std::memcpy(worlds.values + WorldBlock::offset(lane) + row * WorldBlock::row_stride,
                        groups[row] + 4 * lane, 4 * sizeof(float));
        }
    }
}

template <class F>
HWY_NOINLINE void compose_doubles_of(const DoubleWork& work, const LocalBlock& locals) {
    using D = Doubles<F>;
    const D d;
    const Lanes lanes = work.stored | work.shown;
    Components rotations;
    rotations.read(F(), floats(locals.rotations));
    Quad<D> units[block_size / width<D>];
    normalize(d, rotations, lanes, units);

    Components rows[3];
    const Lanes flagged_or_roots =
        lanes & (work.roots | work.own_translation | work.own_rotation | work.own_scale);
    for (std::size_t i = 0, place = 0; place < block_size; ++i, place += width<D>) {
        if (any_of(d, flagged_or_roots, place)) {
            compose_vector<false>(d, work, place, locals, units[i], rows);
        } else if (any_of(d, lanes, place)) {
            compose_vector<true>(d, work, place, locals, units[i], rows);
        }
    }
    if (work.shown != 0) {
        show(F(), rows, work.shown, *work.worlds);
    }
}

template <class F>
void compose_doubles(const DoubleWork& work, const Locals& locals, std::uint32_t block) {
    if (locals.previous == nullptr) {
        return compose_doubles_of<F>(work, locals.latest[block]);
    }
    LocalBlock blended;
    for (std::size_t place = 0; place < block_size; place += width<F>) {
        if (any_of(F(), work.stored | work.shown, place)) {
            blend_lanes(F(), locals.previous[block], locals.latest[block], place, locals.fraction,
                        blended);
        }
    }
    compose_doubles_of<F>(work, blended);
}

}  // namespace orrery::detail::HWY_NAMESPACE::wide
HWY_AFTER_NAMESPACE();

#endif
