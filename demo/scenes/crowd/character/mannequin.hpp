#pragma once

#include "scenes/model_drawing/model_parts.hpp"
#include "scenes/model_drawing/model_poses.hpp"

#include <orrery/animation/rig.hpp>

#include <vector>

namespace demo {

/// One copy of a model, to be posed and measured. Everything is in the model's own space.
class Mannequin {
public:
    /// `model` must outlive this.
    explicit Mannequin(const ModelParts& model);

    /// A clip with no tracks gives the rest pose.
    void pose(const orrery::Clip& clip, double time);

    /// A few thousand vertices of the meshes that were switched on at first: the same ones in every
    /// pose.
    std::vector<glm::vec3> surface() const;

    glm::vec3 joint_position(std::size_t joint) const;
    const orrery::Skeleton& skeleton() const { return rig_.skeleton(); }

private:
    const ModelParts& model_;
    orrery::Hierarchy scene_{{.threads = 1}};
    orrery::Rig rig_;
    orrery::Instance instance_;
    ModelPoses poses_;
    std::vector<const Part*> shown_;
};

}  // namespace demo
