#include "hierarchy/locals/ranges.hpp"

#include <array>

namespace orrery::detail {

RangeCheck find_index_bounds(std::span<const Node> nodes, Liveness liveness) {
    const std::array ends{nodes.front(), nodes.back()};
    RangeCheck check{no_node, 0, 0, 0, Route::checked, Error::none, 0};
    for (const Node node : liveness.ascending ? ends : nodes) {
        check.lowest = std::min(check.lowest, node.index());
        check.highest = std::max(check.highest, node.index());
    }
    return check;
}

bool independent(Scene& scene, std::span<const Node> nodes, const Ranges& ranges) {
    const std::span<const RangeCheck> checks = ranges.all();
    if (std::adjacent_find(checks.begin(), checks.end(),
                           [](const RangeCheck& a, const RangeCheck& b) {
                               return a.highest >= b.lowest;
                           }) == checks.end()) {
        return true;
    }
    const auto known = [&](Node node) { return node && node.index() < scene.nodes.handles.size(); };
    bool repeats = false;
    for (const Node node : nodes) {
        repeats = (known(node) && !scene.seen.insert(node.index())) || repeats;
    }
    scene.seen.clear(nodes);
    return !repeats;
}

}  // namespace orrery::detail
