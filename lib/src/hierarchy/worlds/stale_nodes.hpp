#pragma once

#include "hierarchy/worlds/world_evaluator.hpp"

#include <algorithm>
#include <span>

namespace orrery::detail {

/// The nodes whose stored worlds may be out of date, for a call that reads many. It lies on the
/// stack, with a bit for each index modulo its size, and so may claim more nodes than there are.
class StaleNodes {
public:
    /// Claims every node if finding the stale ones would cost more than composing `readers` worlds.
    StaleNodes(const Scene& scene, const WorldEvaluator& evaluator, std::size_t readers);

    bool claims_all() const { return extent_ == Extent::all; }

    /// It says nothing of the nodes that are off.
    bool may_hold(Node node) const {
        return extent_ == Extent::listed ? is_listed(node) : extent_ == Extent::all;
    }
    bool may_hold_any(std::span<const Node> nodes) const;

private:
    enum class Extent : std::uint8_t { none, listed, all };
    static constexpr std::size_t words = 512;

    bool is_listed(Node node) const {
        return (bits_[node.index() / 64 % words] >> node.index() % 64 & 1) != 0;
    }

    Extent extent_ = Extent::none;
    std::uint64_t bits_[words];
};

}  // namespace orrery::detail
