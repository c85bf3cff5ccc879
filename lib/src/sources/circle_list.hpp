#pragma once

#include "binding/circles.hpp"
#include "memory/buffer.hpp"

namespace orrery::detail {

/// The nodes for which one channel goes round circles, each index once at most. Keeping the
/// channels apart lets each be written in long runs, whatever the order in which nodes were added.
class CircleList {
public:
    explicit CircleList(Channel channel);

    /// The node that is bound under this index, or null.
    Node node(std::uint32_t index) const {
        return holds(index) ? nodes_[positions_[index] - 1] : Node{};
    }

    std::span<const Node> nodes() const { return {nodes_.data(), nodes_.size()}; }

    /// For an index that is bound.
    Circle circle(std::uint32_t index) const { return view()[positions_[index] - 1]; }

    /// For one more node, which has this index.
    [[nodiscard]] bool make_room(Allocator& allocator, std::uint32_t index);
    void add(Node node, const Circle& circle);
    void remove(std::uint32_t index);

    [[nodiscard]] bool make_room_to_copy(Allocator& allocator, const CircleList& other);
    void assign(const CircleList& other);

    Status apply(Scene& scene, double time, const char* call) const {
        return apply_circles(scene, nodes(), view(), channel_, time, call);
    }

private:
    bool holds(std::uint32_t index) const {
        return index < positions_.size() && positions_[index] != 0;
    }

    /// Calls `visit(length for `count` circles, the array of each of `lists`)` for every array that
    /// goes by position.
    template <class Visit, class... Lists>
    void for_each_array(std::size_t count, Visit visit, Lists&... lists) const;

    CircleBlocks view() const;
    void resize(std::size_t count);
    void set(std::size_t position, const Circle& circle);

    Channel channel_;
    std::size_t components_;
    Buffer<Node> nodes_;
    Buffer<CircleRow> angles_, firsts_, seconds_;
    Buffer<Lanes> other_axes_;
    Buffer<std::uint32_t> positions_;  ///< By index: the position in the arrays above, plus one.
};

}  // namespace orrery::detail
