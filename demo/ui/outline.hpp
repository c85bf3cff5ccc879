#pragma once

#include <orrery/hierarchy.hpp>

#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

namespace demo {

/// The rows of a tree view: the roots, and the children of each node that is open. They are kept as
/// a flat list, so that the view can draw only the rows in sight, however many there are.
class Outline {
public:
    /// Call once a frame. A short list is rebuilt each time, and a long one now and then.
    void refresh(const orrery::Hierarchy& hierarchy);

    /// Makes the next `refresh` rebuild the list, however long it is.
    void invalidate() { stale_ = true; }

    bool is_open(orrery::Node node) const { return open_.contains(node); }
    void set_open(orrery::Node node, bool open);

    /// Opens the ancestors of `node` and returns its row. Empty if it is dead.
    std::optional<std::size_t> reveal(const orrery::Hierarchy& hierarchy, orrery::Node node);

    std::span<const orrery::Node> rows() const { return rows_; }

private:
    std::unordered_set<orrery::Node> open_;
    std::vector<orrery::Node> rows_;
    std::size_t age_ = 0;  ///< In frames.
    bool stale_ = true;
};

}  // namespace demo
