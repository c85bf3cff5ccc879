#pragma once

#include "binding/circles.hpp"
#include "memory/buffer.hpp"

namespace orrery::detail {

/// The nodes for which one channel goes round circles, each index once at most.
///
/// Unless they are precise, the circles are also kept in packs, in floats. A pack whose nodes fill
/// one of the scene's blocks is written there in whole vectors, and any other a node at a time. So
/// the order of the packs matters to speed alone, and they are made anew when that would pay.
class CircleList {
public:
    CircleList(bool spins, bool precise) : spins_(spins), precise_(precise) {}

    /// The node that is bound under this index, or null.
    Node node(std::uint32_t index) const {
        return holds(index) ? nodes_[positions_[index] - 1] : Node{};
    }
    std::span<const Node> nodes() const { return {nodes_.data(), nodes_.size()}; }

    /// For an index that is bound.
    const Circle& circle(std::uint32_t index) const { return circles_[positions_[index] - 1]; }

    /// For one more node, which has this index.
    [[nodiscard]] bool make_room(Allocator& allocator, std::uint32_t index);
    void add(Node node, const Circle& circle);
    void remove(std::uint32_t index);

    [[nodiscard]] bool make_room_to_copy(Allocator& allocator, const CircleList& other);
    void assign(const CircleList& other);

    /// All its nodes live.
    Status apply(Scene& scene, double time, const char* call);

private:
    bool holds(std::uint32_t index) const {
        return index < positions_.size() && positions_[index] != 0;
    }

    /// Calls `visit(room for `count` circles, the array of each of `lists`)` for all but
    /// `positions_`.
    template <class Visit, class... Lists>
    void for_each_array(std::size_t count, Visit visit, Lists&... lists) const;

    void put(std::size_t position, std::uint32_t lane);
    void put_loose(std::size_t position);

    /// In the order of `scene`, or with no scene in any.
    void pack(const Scene* scene);

    bool spins_, precise_;
    Buffer<std::uint32_t> positions_;  ///< By index: the position in the next three, plus one.
    Buffer<Node> nodes_;
    Buffer<Circle> circles_;
    Buffer<std::uint32_t> lanes_;  ///< Counted through all the packs.

    Buffer<CirclePack> packs_;
    Buffer<std::uint32_t> blocks_;  ///< As in `PackedCircles`.
    std::uint32_t next_loose_ =
        0;                   ///< A free lane of a pack that has no block, or else a pack's first.
    std::size_t added_ = 0;  ///< Since they were packed.
    std::size_t waste_ = 0;  ///< The nodes that have since been written singly for that reason.
};

}  // namespace orrery::detail
