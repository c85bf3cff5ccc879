#include "ui/textbook_tree.hpp"

namespace demo {

bool TextbookTree::mirror(const orrery::Hierarchy& hierarchy) {
    roots_.clear();
    if (hierarchy.level_count() > max_levels) {
        return false;
    }
    objects_.resize(hierarchy.index_count());
    const auto copy = [&](orrery::Node node, std::vector<Object*>& siblings) {
        std::unique_ptr<Object>& object = objects_[node.index()];
        if (!object) {
            object = std::make_unique<Object>();
        }
        object->local = hierarchy.local(node);
        object->children.clear();
        siblings.push_back(object.get());
    };
    for (const orrery::Node root : hierarchy.roots()) {
        copy(root, roots_);
        for (const orrery::Node node : hierarchy.descendants(root)) {
            copy(node, objects_[hierarchy.parent(node).index()]->children);
        }
    }
    return true;
}

void TextbookTree::update() {
    for (Object* root : roots_) {
        update(*root, glm::mat4(1));
    }
}

// NOLINTNEXTLINE(misc-no-recursion): the recursion is what is being timed.
void TextbookTree::update(Object& object, const glm::mat4& parent_world) {
    const orrery::Transform& local = object.local;
    const glm::mat3 axes = glm::mat3_cast(local.rotation);
    object.world = parent_world * glm::mat4(glm::vec4(axes[0] * local.scale.x, 0),
                                            glm::vec4(axes[1] * local.scale.y, 0),
                                            glm::vec4(axes[2] * local.scale.z, 0),
                                            glm::vec4(local.translation, 1));
    for (Object* child : object.children) {
        update(*child, object.world);
    }
}

}  // namespace demo
