// Worlds of single nodes, composed on demand: what the kernel cannot compute, and what is asked for
// before the kernel has run. Callers set the floating-point mode.
#pragma once

#include "hierarchy/locals/locals.hpp"
#include "hierarchy/scene.hpp"

#include <optional>

namespace orrery::detail {

inline World to_rows(const Affine& affine) {
    const Float3 x = narrow(affine.basis.axes[0]), y = narrow(affine.basis.axes[1]),
                 z = narrow(affine.basis.axes[2]);
    const Float3 p = narrow(affine.position);
    return {{{x.x, y.x, z.x, p.x}, {x.y, y.y, z.y, p.y}, {x.z, y.z, z.z, p.z}}};
}

/// The basis that multiplies the local basis of a child that `has` these traits.
Basis inherited_basis(const DoubleWorld& parent, std::uint8_t has);

/// The position that such a child's offset starts from.
Double3 inherited_position(const DoubleWorld& parent, std::uint8_t has);

DoubleWorld compose(const DoubleWorld& parent, const Local& local, std::uint8_t has);

/// `compose` under identity, which no trait affects.
DoubleWorld compose_root(const Local& local);

/// Evaluates a scene's transforms as they are now, or at a fraction between the last two ticks.
class WorldEvaluator {
public:
    explicit WorldEvaluator(const Scene& scene, std::optional<float> fraction = std::nullopt);

    bool blends() const { return blends_; }
    float fraction() const { return fraction_; }
    const Locals& locals() const { return locals_; }

    /// All the worlds, by slot, if they are stored and current; otherwise null.
    const WorldBlock* stored_worlds() const;

    /// The bits that a pass gives, or would give. O(depth) unless `stored_worlds`.
    World world(std::uint32_t slot) const;

    /// Composed from the root, with nothing stored relied on. Slot 0 gives identity.
    DoubleWorld double_world(std::uint32_t slot) const;

    /// The last `count` nodes of the path to `slot`, composed onto `above`.
    DoubleWorld double_world(std::uint32_t slot, std::size_t count, const DoubleWorld& above) const;

    Local local(std::uint32_t slot) const;

    /// Whether the slot's world is composed in double precision.
    bool has_double_world(std::uint32_t slot) const;
    World from_origin(const DoubleWorld& world) const;
    World with_remainder(const World& parent, std::uint32_t slot) const;

private:
    /// The block that holds the slot's float local, which may have to be made in `spare`.
    const LocalBlock& block_for(std::uint32_t slot, std::optional<LocalBlock>& spare) const;

    const Scene& scene_;
    bool blends_;
    float fraction_;
    Locals locals_;
};

/// Remembers recent double worlds, so that a list of related nodes costs about one step each. The
/// locals of the nodes that it has been asked about must not change.
class DoubleWorldCache {
public:
    DoubleWorldCache(const Scene& scene, const WorldEvaluator& evaluator)
        : scene_(scene), evaluator_(evaluator) {}

    DoubleWorld world(std::uint32_t slot);

private:
    static constexpr std::uint32_t size = 61;

    const Scene& scene_;
    const WorldEvaluator& evaluator_;
    std::uint32_t slots_[size] = {};
    alignas(DoubleWorld) std::byte worlds_[size][sizeof(DoubleWorld)];
};

}  // namespace orrery::detail
