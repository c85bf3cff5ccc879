#pragma once

#include <orrery/hierarchy.hpp>

#include <memory>
#include <vector>

namespace demo {

/// The scene graph of the textbooks, to time beside Orrery: each node an object on the heap, and a
/// recursive update of them all. It holds a local as TRS, with no remainder or double precision.
class TextbookTree {
public:
    /// Any deeper, and recursion could overflow the stack.
    static constexpr std::size_t max_levels = 1000;

    /// Copies the links and the locals. False if `hierarchy` is too deep.
    bool mirror(const orrery::Hierarchy& hierarchy);

    void update();

    /// For a node that was alive at the last `mirror`.
    const glm::mat4& world(orrery::Node node) const { return objects_[node.index()]->world; }

private:
    struct Object {
        orrery::Transform local;
        glm::mat4 world{1};
        std::vector<Object*> children;
    };

    static void update(Object& object, const glm::mat4& parent_world);

    std::vector<std::unique_ptr<Object>> objects_;  ///< By `Node::index()`.
    std::vector<Object*> roots_;
};

}  // namespace demo
