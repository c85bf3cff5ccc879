#include "framework/scene.hpp"

#include <cmath>
#include <utility>

namespace demo {

Scene::Scene(const Settings& settings)
    : hierarchy({.threads = settings.threads,
                 .executor = shared_executor,
                 .handler = [](const orrery::Refusal&) {}}) {}

void Scene::advance(double seconds, const Input& input, double real_seconds) {
    timings = {};
    nodes_updated = 0;
    time_ += seconds;
    play(seconds, input);

    std::optional<glm::dvec3> anchor;
    if (hierarchy.alive(camera.followed())) {
        // Finite locals can still overflow a world, and the camera would never come back.
        const glm::dvec3 position = position_of(camera.followed());
        if (std::isfinite(glm::length(glm::vec3(position)))) {
            anchor = position;
        }
    }
    camera.advance(real_seconds, anchor);
    after_camera();
    update();
}

std::string Scene::name_of(orrery::Node node) const {
    const std::uint64_t number = hierarchy.user_value(node);
    if (number == 0 || number > names_.size()) {
        return "node " + std::to_string(node.index());
    }
    return names_[number - 1];
}

glm::dvec3 Scene::position_of(orrery::Node node) const {
    return hierarchy.precise_world_position(node);
}

void Scene::update() {
    const Stopwatch watch(timings.update);
    nodes_updated += hierarchy.update().nodes_updated;
}

orrery::Node Scene::set_name(orrery::Node node, std::string name) {
    names_.push_back(std::move(name));
    hierarchy.set_user_value(node, names_.size());
    return node;
}

}  // namespace demo
