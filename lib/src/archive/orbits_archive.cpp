// The archive of `Orbits`: for each node, by rising index, its handle, its flags and its circles.

#include "archive/envelope.hpp"
#include "jobs/float_mode.hpp"
#include "memory/heap.hpp"
#include "sources/motions.hpp"

namespace orrery::detail {
namespace {

constexpr ArchiveKind orbits_archive{{'O', 'R', 'B', 'S'}, 1};
constexpr std::uint32_t saved_spin = 1, saved_orbit = 2, saved_precise_motion = 4;
static_assert(sizeof(Circle) == 80);

void write_motion(const Motions& motions, Node node, ArchiveWriter& out) {
    const std::uint32_t index = node.index();
    const int precise = motions.spins[1].node(index) || motions.orbits[1].node(index) ? 1 : 0;
    const bool spins = motions.spins[precise].node(index) == node;
    const bool orbits = motions.orbits[precise].node(index) == node;
    out.put(node.bits());
    out.put((spins ? saved_spin : 0) | (orbits ? saved_orbit : 0) |
            (precise != 0 ? saved_precise_motion : 0));
    if (spins) {
        out.put(motions.spins[precise].circle(index));
    }
    if (orbits) {
        out.put(motions.orbits[precise].circle(index));
    }
}

/// Whether `Orbits::add` could have made it. The kernel does not check the points of such a circle.
Error check_circle(const Circle& circle, bool spin) {
    const auto first = std::bit_cast<DoubleQuat>(circle.first);
    const auto second = std::bit_cast<DoubleQuat>(circle.second);
    constexpr double slack = 1e-12;
    if (!finite(circle.rate) || !finite(circle.phase) || !finite(first) || !finite(second) ||
        !finite(static_cast<float>(length(first) * (1 - slack)))) {
        return Error::not_finite;
    }
    const double square = spin ? 1 : dot(first, first);
    const double tolerance = slack * square + std::numeric_limits<double>::min();
    const bool round = std::abs(dot(first, first) - square) <= tolerance &&
                       std::abs(dot(second, second) - square) <= tolerance &&
                       std::abs(dot(first, second)) <= tolerance;
    return round && (spin || (first.w == 0 && second.w == 0)) ? Error::none
                                                              : Error::damaged_archive;
}

Error read_circle(ArchiveReader& in, Allocator& allocator, Node node, bool spin, CircleList& list) {
    const auto circle = in.take<Circle>();
    if (const Error error = check_circle(circle, spin); error != Error::none) {
        return error;
    }
    if (!list.make_room(allocator, node.index())) {
        return Error::no_memory;
    }
    list.add(node, circle);
    return Error::none;
}

Status read_motions(const Scene& scene, ArchiveReader& in, MotionList& list) {
    const StandardFloatMode mode;
    Allocator& allocator = or_heap(list.allocator);
    std::size_t next = 0;
    for (std::uint32_t position = 0; in.more(); ++position) {
        const Node node = Node::from_bits(in.take<std::uint64_t>());
        const auto flags = in.take<std::uint32_t>();
        if (node.index() < next || (flags & (saved_spin | saved_orbit)) == 0 ||
            flags > (saved_spin | saved_orbit | saved_precise_motion)) {
            return {Error::damaged_archive, position};
        }
        next = node.index() + std::size_t{1};

        // Before any room is made, since that goes by the index.
        if (!alive(scene, node)) {
            return {Error::dead_handle, position, node};
        }
        const int precise = (flags & saved_precise_motion) != 0 ? 1 : 0;
        Error error = make_motions(list) ? Error::none : Error::no_memory;
        if (error == Error::none && (flags & saved_spin) != 0) {
            error = read_circle(in, allocator, node, true, list.motions->spins[precise]);
        }
        if (error == Error::none && (flags & saved_orbit) != 0) {
            error = read_circle(in, allocator, node, false, list.motions->orbits[precise]);
        }
        if (error != Error::none || in.overrun()) {
            return {in.overrun() ? Error::damaged_archive : error, position, node};
        }
        ++list.motions->size;
    }
    return {};
}

}  // namespace

Saved save_orbits(const Scene& scene, const MotionList& list) noexcept {
    return write_archive(scene, orbits_archive, [&](ArchiveWriter& out) {
        const std::size_t indices = list.motions == nullptr ? 0 : index_count(scene);
        for (std::uint32_t index = 0; index < indices; ++index) {
            if (const Node node = list.motions->node(index); node && alive(scene, node)) {
                write_motion(*list.motions, node, out);
            }
        }
    });
}

Status load_orbits(const Scene& scene, MotionList& list,
                   std::span<const std::byte> bytes) noexcept {
    ArchiveReader in;
    MotionList loaded{list.allocator};
    Status status{in.open(scene, bytes, orbits_archive)};
    status = status ? read_motions(scene, in, loaded) : status;
    if (status) {
        std::swap(list, loaded);
    }
    release(loaded);
    return status ? status : refuse(scene, "load", status);
}

}  // namespace orrery::detail
