#pragma once

#include "framework/canvas.hpp"
#include "framework/scene.hpp"

#include <string>

namespace demo {

/// The inspector's selection and its edits, with no widgets. Each edit returns whether it was made.
class Editor {
public:
    /// A null `parent` makes `node` a root.
    bool reparent(Scene& scene, orrery::Node node, orrery::Node parent);

    /// These edit the selected node.
    bool set_translation(Scene& scene, const glm::dvec3& translation);
    bool set_rotation(Scene& scene, const glm::quat& rotation);
    bool set_scale(Scene& scene, const glm::vec3& scale);

    /// The axes of the selected node, and its links up to the root and down to its children.
    void draw(const Scene& scene, Canvas& canvas) const;

    orrery::Node selected;
    orrery::Keep keep = orrery::Keep::local;
    std::string refusal;  ///< Why the last edit was refused. Empty if it was not.

private:
    bool note(const orrery::Status& status, const std::string& attempt);
};

}  // namespace demo
