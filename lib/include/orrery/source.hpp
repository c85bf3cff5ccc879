#pragma once

#include <orrery/detail/calls.hpp>
#include <orrery/strided.hpp>
#include <orrery/transform.hpp>

#include <cstddef>
#include <span>

namespace orrery {

/// Takes the values that a `Source` supplies for one range of its nodes.
///
/// Each call writes `values` to the nodes at positions `first`, `first + 1` and so on of
/// `Source::nodes()`, as the `Hierarchy` call of the same name would. Many values in one call are
/// fastest. A bad value or a dead node is skipped and reported. So is a whole call that reaches
/// outside the range that `Source::supply` was given.
class LocalWriter {
public:
    void set_translations(std::size_t first, Strided<glm::vec3> values) {
        write(first, detail::plain(values, detail::Channel::translation));
    }
    void set_rotations(std::size_t first, Strided<glm::quat> values) {
        write(first, detail::plain(values));
    }
    void set_scales(std::size_t first, Strided<glm::vec3> values) {
        write(first, detail::plain(values, detail::Channel::scale));
    }
    void set_locals(std::size_t first, Strided<Transform> values) {
        write(first, detail::plain(values));
    }
    void set_locals(std::size_t first, Strided<glm::mat4> values) {
        write(first, detail::plain(values));
    }
    void set_precise_translations(std::size_t first, Strided<glm::dvec3> values) {
        write(first, detail::plain(values));
    }
    void set_precise_rotations(std::size_t first, Strided<glm::dquat> values) {
        write(first, detail::plain(values));
    }

private:
    friend class Hierarchy;
    explicit LocalWriter(detail::RangeWriter& range) : range_(&range) {}

    void write(std::size_t first, const detail::Values& values) {
        detail::write(*range_, first, values);
    }

    detail::RangeWriter* range_;
};

/// Supplies the locals of many nodes, a range at a time and in parallel, when it is given to
/// `Hierarchy::apply`. The hierarchy keeps no pointer to it.
///
///     struct Waves final : orrery::Source {
///         std::vector<orrery::Node> buoys;
///         float time = 0;
///
///         std::span<const orrery::Node> nodes() const noexcept override { return buoys; }
///         void supply(std::size_t first, std::size_t count,
///                     orrery::LocalWriter& out) const noexcept override {
///             for (std::size_t i = first; i < first + count; ++i) {
///                 const glm::vec3 place(i, std::sin(time + i), 0);
///                 out.set_translations(i, {&place, 1});
///             }
///         }
///     };
class Source {
public:
    virtual ~Source() = default;

    /// The nodes whose locals this source supplies. If a node is listed twice, the source runs on
    /// one thread, so that the last value wins.
    virtual std::span<const Node> nodes() const noexcept = 0;

    /// Gives `out` values for some or all of the `count` nodes from position `first` on. Runs on
    /// several threads at once. The only call that it may make on the hierarchy is `last_world`.
    virtual void supply(std::size_t first, std::size_t count, LocalWriter& out) const noexcept = 0;

    /// Ranges start at multiples of this, so that a group such as a skeleton is never split.
    virtual std::size_t group_size() const noexcept { return 1; }
};

}  // namespace orrery
