#pragma once

#include <orrery/detail/calls.hpp>
#include <orrery/node.hpp>

#include <cstddef>
#include <iterator>

namespace orrery {

/// Nodes to loop over, found one at a time with no allocation. It must not outlive its hierarchy.
///
/// The body of the loop may destroy or reparent the node that it was given: the loop then goes on
/// after that node's subtree. If other edits leave the loop no way to find its place, it ends and
/// the handler gets `Error::lost_position`. A loop over children or roots ends at the one that was
/// the last when it began. One over descendants also leaves out what is added under a leaf as it is
/// visited. It does visit other nodes that are added ahead of it, up to as many as the scene had.
class NodeRange {
public:
    class Iterator {
    public:
        using value_type = Node;
        using difference_type = std::ptrdiff_t;
        using reference = Node;
        using pointer = void;
        using iterator_category = std::forward_iterator_tag;

        Iterator() = default;

        Node operator*() const { return cursor_.current; }
        Iterator& operator++() {
            detail::advance(*scene_, cursor_);
            return *this;
        }
        Iterator operator++(int) {
            Iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const Iterator& other) const { return **this == *other; }

    private:
        friend class NodeRange;
        Iterator(const detail::Scene* scene, const detail::Cursor& cursor)
            : scene_(scene), cursor_(cursor) {}

        const detail::Scene* scene_ = nullptr;
        detail::Cursor cursor_;
    };

    Iterator begin() const { return {scene_, detail::start(*scene_, walk_, from_)}; }
    Iterator end() const { return {scene_, {}}; }
    bool empty() const { return begin() == end(); }

private:
    friend class Hierarchy;
    NodeRange(const detail::Scene* scene, detail::Walk walk, Node from)
        : scene_(scene), walk_(walk), from_(from) {}

    const detail::Scene* scene_;
    detail::Walk walk_;
    Node from_;
};

}  // namespace orrery
