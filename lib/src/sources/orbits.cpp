#include "binding/edits.hpp"
#include "jobs/float_mode.hpp"
#include "maths/trigonometry.hpp"
#include "memory/buffer.hpp"
#include "memory/heap.hpp"

#include <new>

namespace orrery::detail {

/// A point that goes round a circle: first * cos(angle) + second * sin(angle).
template <class Point>
struct Circle {
    Point first{}, second{};
    double rate = 0, phase = 0;

    Point at(double time) const {
        const auto [sine, cosine] = sine_cosine(phase + rate * time);
        return first * cosine + second * sine;
    }
};

/// The nodes for which one channel goes round circles. Keeping the channels apart lets each be
/// written in long runs, whatever the order in which the nodes were added.
template <class Point>
class Circles {
public:
    Circles(Channel channel, bool narrows) : channel_(channel), narrows_(narrows) {}

    bool holds(std::uint32_t index) const {
        return index < positions_.size() && positions_[index] != 0;
    }

    /// The node that is bound under this index.
    Node node(std::uint32_t index) const {
        return holds(index) ? nodes_[positions_[index] - 1] : Node{};
    }

    [[nodiscard]] bool make_room(Allocator& allocator, std::uint32_t index) {
        return nodes_.make_room(allocator, nodes_.size() + 1) &&
               circles_.make_room(allocator, circles_.size() + 1) &&
               positions_.make_room(allocator, index + std::size_t{1});
    }

    void add(Node node, const Circle<Point>& circle) {
        nodes_.push(node);
        circles_.push(circle);
        positions_.resize(std::max(positions_.size(), node.index() + std::size_t{1}));
        positions_[node.index()] = static_cast<std::uint32_t>(nodes_.size());
    }

    void remove(std::uint32_t index) {
        if (holds(index)) {
            const std::uint32_t position = positions_[index];
            nodes_[position - 1] = nodes_.back();
            circles_[position - 1] = circles_.back();
            positions_[nodes_.pop().index()] = position;
            circles_.pop();
            positions_[index] = 0;
        }
    }

    [[nodiscard]] bool make_room_to_copy(Allocator& allocator, const Circles& other) {
        return nodes_.reserve(allocator, other.nodes_.size()) &&
               circles_.reserve(allocator, other.circles_.size()) &&
               positions_.reserve(allocator, other.positions_.size());
    }

    void assign(const Circles& other) {
        nodes_.assign(other.nodes_);
        circles_.assign(other.circles_);
        positions_.assign(other.positions_);
    }

    Status apply(Scene& scene, double time) const {
        const CirclesAt circles_at{this, time};
        const auto supply = [](const void* context, std::size_t first, std::size_t count,
                               RangeWriter& range) noexcept {
            const auto& [self, at] = *static_cast<const CirclesAt*>(context);
            if (self->narrows_) {
                self->supply(at, first, count, range,
                             [](const Point& point) { return narrow(point); });
            } else {
                self->supply(at, first, count, range, [](const Point& point) { return point; });
            }
        };
        return detail::apply(scene,
                             SourceView{{nodes_.data(), nodes_.size()}, 1, supply, &circles_at},
                             "Orbits::apply");
    }

private:
    struct CirclesAt {
        const Circles* circles;
        double time;
    };

    template <class Convert>
    void supply(double time, std::size_t first, std::size_t count, RangeWriter& range,
                Convert convert) const {
        std::array<decltype(convert(Point{})), 128> values;
        for (const std::size_t end = first + count; first < end; first += values.size()) {
            const std::size_t run = std::min(values.size(), end - first);
            for (std::size_t i = 0; i < run; ++i) {
                values[i] = convert(circles_[first + i].at(time));
            }
            write(range, first, {channel_, values.data(), run, sizeof values[0]});
        }
    }

    Channel channel_;
    bool narrows_;
    Buffer<Node> nodes_;
    Buffer<Circle<Point>> circles_;
    Buffer<std::uint32_t> positions_;  ///< By index: the position in the arrays above, plus one.
};

struct Motions {
    /// Float, then precise.
    Circles<DoubleQuat> spins[2] = {{Channel::rotation, true}, {Channel::precise_rotation, false}};
    Circles<Double3> orbits[2] = {{Channel::translation, true},
                                  {Channel::precise_translation, false}};
    std::size_t size = 0;

    /// The node that is bound under this index, which may be of an older generation.
    Node node(std::uint32_t index) const {
        return Node::from_bits(
            std::max({spins[0].node(index).bits(), spins[1].node(index).bits(),
                      orbits[0].node(index).bits(), orbits[1].node(index).bits()}));
    }

    void remove(std::uint32_t index) {
        size -= node(index) ? 1 : 0;
        for (int precise = 0; precise < 2; ++precise) {
            spins[precise].remove(index);
            orbits[precise].remove(index);
        }
    }
};

namespace {

Error check(const PlainMotion& motion) {
    const auto& spin = motion.spin;
    const auto& orbit = motion.orbit;
    if (!finite(Double3{spin.rate, spin.phase, orbit.rate}) || !finite(orbit.phase) ||
        !finite(static_cast<float>(orbit.radius)) || !finite(spin.axis) || !finite(spin.tilt) ||
        !finite(orbit.tilt)) {
        return Error::not_finite;
    }
    if (length(widen(spin.tilt)) == 0 || length(widen(orbit.tilt)) == 0) {
        return Error::zero_quaternion;
    }
    return length(widen(spin.axis)) == 0 ? Error::zero_direction : Error::none;
}

bool make_motions(MotionList& list) {
    if (list.motions == nullptr) {
        void* memory = or_heap(list.allocator).allocate(sizeof(Motions), alignof(Motions));
        list.motions = memory == nullptr ? nullptr : new (memory) Motions;
    }
    return list.motions != nullptr;
}

Error bind(MotionList& list, Node node, const PlainMotion& motion) {
    const StandardFloatMode mode;
    if (const Error error = check(motion); error != Error::none) {
        return error;
    }
    Allocator& allocator = or_heap(list.allocator);
    if (!make_motions(list)) {
        return Error::no_memory;
    }
    auto& spins = list.motions->spins[motion.precise ? 1 : 0];
    auto& orbits = list.motions->orbits[motion.precise ? 1 : 0];
    if ((motion.spins && !spins.make_room(allocator, node.index())) ||
        (motion.orbits && !orbits.make_room(allocator, node.index()))) {
        return Error::no_memory;
    }
    list.motions->remove(node.index());
    if (motion.spins) {
        // A steady turn is a circle among the quaternions, at half the rate.
        const DoubleQuat tilt = normalized(widen(motion.spin.tilt));
        const Double3 axis = normalized(widen(motion.spin.axis));
        spins.add(node, {tilt, tilt * DoubleQuat{axis.x, axis.y, axis.z, 0}, motion.spin.rate / 2,
                         motion.spin.phase / 2});
    }
    if (motion.orbits) {
        const Basis plane = to_basis(normalized(widen(motion.orbit.tilt)));
        orbits.add(node, {plane.axes[0] * motion.orbit.radius, plane.axes[2] * -motion.orbit.radius,
                          motion.orbit.rate, motion.orbit.phase});
    }
    list.motions->size += motion.spins || motion.orbits ? 1 : 0;
    return Error::none;
}

}  // namespace

Status add(const Scene& scene, MotionList& list, Node node, const PlainMotion& motion) noexcept {
    const Error error = alive(scene, node) ? bind(list, node, motion) : Error::dead_handle;
    return error == Error::none ? Status{} : refuse(scene, "Orbits::add", {error, no_index, node});
}

bool remove(MotionList& list, Node node) noexcept {
    const bool bound = node && list.motions != nullptr && list.motions->node(node.index()) == node;
    if (bound) {
        list.motions->remove(node.index());
    }
    return bound;
}

std::size_t size(const MotionList& list) noexcept {
    return list.motions == nullptr ? 0 : list.motions->size;
}

Status apply(Scene& scene, const MotionList& list, double time) noexcept {
    if (!finite(time)) {
        return refuse(scene, "Orbits::apply", {Error::not_finite});
    }
    Status first_refusal;
    for (int precise = 0; precise < 2 && list.motions != nullptr; ++precise) {
        for (const Status status : {list.motions->spins[precise].apply(scene, time),
                                    list.motions->orbits[precise].apply(scene, time)}) {
            first_refusal = first_refusal ? status : first_refusal;
        }
    }
    return first_refusal;
}

Status copy_from(const Scene& scene, MotionList& list, const MotionList& other) noexcept {
    if (list.motions == other.motions) {
        return {};
    }
    const Motions none;
    const Motions& from = other.motions != nullptr ? *other.motions : none;
    Allocator& allocator = or_heap(list.allocator);
    for (int precise = 0; precise < 2; ++precise) {
        if (!make_motions(list) ||
            !list.motions->spins[precise].make_room_to_copy(allocator, from.spins[precise]) ||
            !list.motions->orbits[precise].make_room_to_copy(allocator, from.orbits[precise])) {
            return refuse(scene, "Orbits::copy_from", {Error::no_memory});
        }
    }
    for (int precise = 0; precise < 2; ++precise) {
        list.motions->spins[precise].assign(from.spins[precise]);
        list.motions->orbits[precise].assign(from.orbits[precise]);
    }
    list.motions->size = from.size;
    return {};
}

void release(MotionList& list) noexcept {
    if (list.motions != nullptr) {
        list.motions->~Motions();
        or_heap(list.allocator).deallocate(list.motions, sizeof(Motions), alignof(Motions));
    }
}

}  // namespace orrery::detail
