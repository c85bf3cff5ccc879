#include "ui/outline.hpp"

#include <algorithm>

namespace demo {

void Outline::refresh(const orrery::Hierarchy& hierarchy) {
    constexpr std::size_t rows_a_frame = 2000;
    if (!stale_ && ++age_ * rows_a_frame < rows_.size()) {
        return;
    }
    stale_ = false;
    age_ = 0;
    rows_.clear();

    // The position reached in each open list of siblings. A stack, since a tree may be too deep to
    // recurse.
    std::vector path{hierarchy.roots().begin()};
    const orrery::NodeRange::Iterator end = hierarchy.roots().end();
    while (!path.empty()) {
        if (path.back() == end) {
            path.pop_back();
            continue;
        }
        const orrery::Node node = *path.back()++;
        rows_.push_back(node);
        if (is_open(node)) {
            path.push_back(hierarchy.children(node).begin());
        }
    }
}

void Outline::set_open(orrery::Node node, bool open) {
    if (open ? open_.insert(node).second : open_.erase(node) != 0) {
        invalidate();
    }
}

std::optional<std::size_t> Outline::reveal(const orrery::Hierarchy& hierarchy, orrery::Node node) {
    for (const orrery::Node ancestor : hierarchy.ancestors(node)) {
        open_.insert(ancestor);
    }
    invalidate();
    refresh(hierarchy);
    const auto row = std::find(rows_.begin(), rows_.end(), node);
    if (row == rows_.end()) {
        return std::nullopt;
    }
    return row - rows_.begin();
}

}  // namespace demo
