#pragma once

#include "ui/editor.hpp"
#include "ui/outline.hpp"

namespace demo {

/// The panel on the right: the tree of one scene, and the local of the selected node.
class Inspector {
public:
    /// Opens the first root, and in a small scene its descendants too.
    explicit Inspector(const Scene& scene);

    /// Fills the current panel, which may grow to `most_height`.
    void show(Scene& scene, float most_height);

    /// Selects `node`, and scrolls the tree to it.
    void select(orrery::Node node);

    const Editor& editor() const { return editor_; }

private:
    void show_tree(Scene& scene, std::size_t rows);
    void show_row(Scene& scene, orrery::Node node);
    void accept_drop(Scene& scene, orrery::Node parent);
    void show_selection(Scene& scene);

    Editor editor_;
    Outline outline_;
    bool scroll_to_selection_ = false;

    /// In degrees. Kept during a drag, since angles read back from a rotation can jump.
    glm::vec3 angles_{0};
    bool turning_ = false;
};

}  // namespace demo
