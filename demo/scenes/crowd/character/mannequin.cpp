#include "scenes/crowd/character/mannequin.hpp"

#include <cmath>

namespace demo {

Mannequin::Mannequin(const ModelParts& model)
    : model_(model), rig_(model.model().skeleton()), instance_(rig_.spawn(scene_)) {
    for (const Part& part : model.parts()) {
        if (model.shown(part)) {
            shown_.push_back(&part);
        }
    }
    pose({}, 0);
}

void Mannequin::pose(const orrery::Clip& clip, double time) {
    rig_.play(scene_, instance_, {.clip = clip, .time = time, .wrap = orrery::Wrap::clamp});
    rig_.advance(scene_, 0);
    scene_.update();
    poses_.write(model_, scene_, rig_, {&instance_, 1});
}

std::vector<glm::vec3> Mannequin::surface() const {
    constexpr std::size_t most_points = 4000;
    std::size_t vertices = 0;
    for (const Part* part : shown_) {
        vertices += part->primitive->positions.size();
    }
    std::vector<glm::vec3> points;
    for (const Part* part : shown_) {
        const std::size_t count = part->primitive->positions.size();
        for (std::size_t index = 0; index < count; index += 1 + vertices / most_points) {
            const glm::vec3 point = poses_.vertex(*part, index);
            points.push_back(std::isfinite(glm::dot(point, point)) ? point : glm::vec3(0));
        }
    }
    return points;
}

glm::vec3 Mannequin::joint_position(std::size_t joint) const {
    return scene_.world_position(rig_.joint(instance_, joint));
}

}  // namespace demo
