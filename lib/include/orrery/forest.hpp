#pragma once

#include <orrery/detail/export.hpp>
#include <orrery/detail/glm_bridge.hpp>
#include <orrery/matrix_buffer.hpp>
#include <orrery/options.hpp>
#include <orrery/result.hpp>
#include <orrery/status.hpp>
#include <orrery/strided.hpp>
#include <orrery/transform.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace orrery {
namespace detail {

struct ForestData;
struct PlainCalls;

/// Transforms, as one run of values for each of their parts.
struct TransformFields {
    Values translations, rotations, scales;
};

}  // namespace detail

/// A fixed tree over arrays that you own, for an engine whose ECS keeps the transforms. It holds no
/// local and no world: `compose` reads every local and writes every world, in SIMD and in parallel.
/// Where few nodes move in a frame, a `Hierarchy` is faster.
///
///     const orrery::Forest forest = *orrery::Forest::create(parents);  // when the tree changes
///     forest.compose(locals, orrery::matrix_buffer(worlds));           // each frame
///
/// It never changes. Copies are cheap and share their data, and calls may overlap on any threads.
class Forest {
public:
    /// A forest with no entries.
    Forest() = default;
    ORRERY_API ~Forest();
    ORRERY_API Forest(const Forest& other) noexcept;

    /// `other` is left with no entries.
    Forest(Forest&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}
    Forest& operator=(Forest other) noexcept {
        std::swap(data_, other.data_);
        return *this;
    }

    /// `parents[i]` is the position of entry i's parent, before or after it, or `no_parent`. The
    /// array is not kept. Takes linear time, and keeps about 10 bytes an entry. Fails, naming the
    /// entry, on a cycle and on a parent outside the array; and past `max_nodes` or `max_levels`.
    /// The handler hears of a failure too.
    ORRERY_API static Result<Forest> create(std::span<const std::uint32_t> parents,
                                            Options options = {}) noexcept;

    /// The number of entries.
    ORRERY_API std::size_t size() const noexcept;

    /// Writes the world of entry i at place i of `out`, with the bits that a `Hierarchy` gives for
    /// the same tree and locals. As there, a rotation that is not of unit length is normalised.
    /// `out` is never read, and must not share a byte with the locals.
    ///
    /// Fails, and writes nothing, unless there are `size()` locals and `out` has room for as many
    /// matrices. A local that is not finite, or whose rotation is zero, counts as identity: every
    /// world is still written, and the status names the first such entry.
    ///
    /// Takes 40 KB of each thread's stack. It allocates only when more calls overlap on one forest
    /// than ever before.
    Status compose(Strided<Transform> locals, const MatrixBuffer& out) const {
        if (locals.size() == 0) {
            return compose_fields(detail::TransformFields{}, out);
        }
        const Transform& first = locals[0];
        return compose({&first.translation, locals.size(), locals.stride()},
                       {&first.rotation, locals.size(), locals.stride()},
                       {&first.scale, locals.size(), locals.stride()}, out);
    }

    /// The same, for fields that lie anywhere in your own struct, or in arrays of their own. It is
    /// fastest where the three lie side by side, in any order.
    Status compose(Strided<glm::vec3> translations, Strided<glm::quat> rotations,
                   Strided<glm::vec3> scales, const MatrixBuffer& out) const {
        return compose_fields(
            {detail::plain(translations, detail::Channel::translation), detail::plain(rotations),
             detail::plain(scales, detail::Channel::scale)},
            out);
    }

    /// The same, for matrices. The bits are those of a `Hierarchy` in which each node was made with
    /// no local and then given its matrix by `set_local`. So each matrix is first split into TRS in
    /// double precision, which costs more than the product does, and several times more for one
    /// that has shear, is mirrored or has an axis of no length. A matrix that is not finite, or
    /// not affine, counts as identity and is reported.
    Status compose(Strided<glm::mat4> locals, const MatrixBuffer& out) const {
        return compose_matrices(detail::plain(locals), out);
    }

private:
    friend struct detail::PlainCalls;

    ORRERY_API Status compose_fields(const detail::TransformFields& locals,
                                     const MatrixBuffer& out) const noexcept;
    ORRERY_API Status compose_matrices(const detail::Values& locals,
                                       const MatrixBuffer& out) const noexcept;

    detail::ForestData* data_ = nullptr;
};

}  // namespace orrery
