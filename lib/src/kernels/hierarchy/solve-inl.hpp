// Locals from world poses, with one node in each lane: what `LocalSolver::set_position` and
// `solve_rotation` find, to the bit. It declines the lanes in which those might refuse the pose or
// make the node precise. Highway includes this file once for each target.

#if defined(ORRERY_SOLVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_SOLVE_INL
#undef ORRERY_SOLVE_INL
#else
#define ORRERY_SOLVE_INL
#endif

#include "kernels/hierarchy/packed-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE::wide {

/// The nearest float.
template <class D>
HWY_INLINE hn::Vec<D> rounded(D d, hn::Vec<D> v) {
    return hn::PromoteTo(d, narrow(d, v));
}

template <class D>
HWY_INLINE Quad<D> rounded(D d, const Quad<D>& q) {
    return {rounded(d, q.x), rounded(d, q.y), rounded(d, q.z), rounded(d, q.w)};
}

template <class D>
HWY_INLINE hn::Mask<D> same_bits(D d, const Quad<D>& a, const Quad<D>& b) {
    const hn::RebindToUnsigned<D> du;
    const auto strays = hn::Or(hn::Or(hn::Xor(a.x, b.x), hn::Xor(a.y, b.y)),
                               hn::Or(hn::Xor(a.z, b.z), hn::Xor(a.w, b.w)));
    return hn::RebindMask(d, hn::BitCast(du, strays) == hn::Zero(du));
}

/// Solves and stores the translations of `lanes`.
template <class F>
HWY_INLINE SolveOutcome solve_translations(const SolveWork& work, Lanes lanes, LocalBlock& locals) {
    using D = Doubles<F>;
    const D d;
    Components positions;
    positions.read(F(), work.positions[0]);
    LaneSet<D> changed, declined;
    for (std::size_t place = 0; place < block_size; place += width<D>) {
        if (!any_of(d, lanes, place)) {
            continue;
        }
        const Parents<D> parents(work.parents, place);
        const Quad<D> top = parents.row(d, 0), middle = parents.row(d, 1), low = parents.row(d, 2);
        const Quad<D> wanted = positions.get(d, place);
        const Vector<D> offset{wanted.x + hn::Set(d, work.origin.x) - top.w,
                               wanted.y + hn::Set(d, work.origin.y) - middle.w,
                               wanted.z + hn::Set(d, work.origin.z) - low.w};
        const Vector<D> x{top.x, middle.x, low.x}, y{top.y, middle.y, low.y},
            z{top.z, middle.z, low.z};
        const auto size = inner(x, x) + inner(y, y) + inner(z, z);
        const Vector<D> yz = cross(y, z);
        const auto volume = inner(x, yz);
        const auto k = hn::Set(d, 1.0) / volume;
        const Vector<D> found{inner(scaled(yz, k), offset), inner(scaled(cross(z, x), k), offset),
                              inner(scaled(cross(x, y), k), offset)};

        // The first test is stricter than that in `inverse`, and takes no square root.
        const auto sound = hn::And(size * size * size * hn::Set(d, 1e-24) < volume * volume,
                                   inner(found, found) < hn::Set(d, work.reach * work.reach));
        const auto asked = among(d, lanes, place);
        const Vector<D> before = load(d, locals.translations, place);
        const Vector<D> after =
            choose<D>(hn::And(asked, sound),
                      {rounded(d, found.x), rounded(d, found.y), rounded(d, found.z)}, before);
        store(d, after.x, locals.translations[0] + place);
        store(d, after.y, locals.translations[1] + place);
        store(d, after.z, locals.translations[2] + place);
        const auto same =
            same_bits<D>(d, {before.x, before.y, before.z, k}, {after.x, after.y, after.z, k});
        changed.add(d, hn::AndNot(same, asked), place);
        declined.add(d, hn::AndNot(sound, asked), place);
    }
    return {changed.lanes(), declined.lanes()};
}

template <class D>
HWY_INLINE Quad<D> difference(const Quad<D>& a, const Quad<D>& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}

/// The lanes that keep the rotation `before`: the wanted one is the one that would be read, or
/// `found` is `before` after a trip through double precision.
template <class D>
HWY_INLINE hn::Mask<D> unturned(D d, const Orientation<D>& parent, const Quad<D>& before,
                                const Quad<D>& wanted, const Quad<D>& found) {
    const Quad<D> unit = normalized(d, before);
    const Quad<D> world = product(parent.rotation, reflect(d, unit, parent.mirrored));
    return hn::Or(same_bits(d, rounded(d, world), wanted),
                  length(difference(found, unit)) < hn::Set(d, rotation_noise));
}

/// Solves and stores the rotations of `lanes`, and returns those that have changed.
template <class F>
HWY_NOINLINE Lanes solve_rotations(const SolveWork& work, Lanes lanes, LocalBlock& locals) {
    using D = Doubles<F>;
    const D d;
    Components rotations, wanted;
    wanted.read(F(), floats(work.rotations));
    Quad<D> found[block_size / width<D>];
    normalize(d, wanted, lanes, found);
    rotations.read(F(), floats(locals.rotations));
    for (std::size_t i = 0, place = 0; place < block_size; ++i, place += width<D>) {
        if (any_of(d, lanes, place)) {
            const Orientation<D> parent = Parents<D>(work.parents, place).orientation(d);
            found[i] = normalized(
                d, reflect(d, product(inverse(parent.rotation), found[i]), parent.mirrored));
        }
    }

    LaneSet<D> changed;
    for (std::size_t i = 0, place = 0; place < block_size; ++i, place += width<D>) {
        if (!any_of(d, lanes, place)) {
            continue;
        }
        const Quad<D> before = rotations.get(d, place);
        const Quad<D> step = difference(found[i], before);
        auto turned = among(d, lanes, place);
        // An unturned lane is within 1e-6 of what it was, so one that is further needs no test.
        if (!hn::AllFalse(d, hn::And(turned, dot(step, step) < hn::Set(d, 1e-11)))) {
            turned = hn::AndNot(unturned(d, Parents<D>(work.parents, place).orientation(d), before,
                                         wanted.get(d, place), found[i]),
                                turned);
        }
        Quad<D> after = choose(turned, rounded(d, found[i]), before);
        if (const Lanes roots = work.roots & lanes; any_of(d, roots, place)) {
            after = choose(among(d, roots, place), wanted.get(d, place), after);
        }
        rotations.set(d, after, place);
        changed.add(d, hn::Not(same_bits(d, before, after)), place);
    }
    rotations.write(F(), floats(locals.rotations));
    return changed.lanes();
}

template <class F>
SolveOutcome solve_poses(const SolveWork& work, LocalBlock& locals) {
    SolveOutcome outcome = solve_translations<F>(work, without(work.lanes, work.in_place), locals);
    // As a branch, this lets the rotations start before the translations are known.
    if (outcome.declined == 0) [[likely]] {
        outcome.changed |= solve_rotations<F>(work, work.lanes, locals);
    } else {
        outcome.changed |= solve_rotations<F>(work, without(work.lanes, outcome.declined), locals);
    }
    return outcome;
}

}  // namespace orrery::detail::HWY_NAMESPACE::wide
HWY_AFTER_NAMESPACE();

#endif
