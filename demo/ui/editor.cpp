#include "ui/editor.hpp"

namespace demo {

bool Editor::note(const orrery::Status& status, const std::string& attempt) {
    refusal = status ? "" : "Cannot " + attempt + ": " + status.message() + ".";
    return static_cast<bool>(status);
}

bool Editor::reparent(Scene& scene, orrery::Node node, orrery::Node parent) {
    const std::string place = parent ? " under " + scene.name_of(parent) : " at the top";
    if (!note(scene.hierarchy.set_parent(node, parent, keep),
              "put " + scene.name_of(node) + place)) {
        return false;
    }
    // Unless the node is released, the scene overwrites its new local in the next frame.
    if (keep == orrery::Keep::world) {
        scene.release(node);
    }
    return true;
}

bool Editor::set_translation(Scene& scene, const glm::dvec3& translation) {
    // Only a large world moves its origin. There, rounding to a float would move a planet by
    // kilometres.
    orrery::Hierarchy& hierarchy = scene.hierarchy;
    const bool precise = hierarchy.origin() != glm::dvec3(0) && glm::length(translation) > 1024;
    const orrery::Status status = precise
                                      ? hierarchy.set_precise_translation(selected, translation)
                                      : hierarchy.set_translation(selected, glm::vec3(translation));
    if (status) {
        scene.release(selected);
    }
    return note(status, "move " + scene.name_of(selected));
}

bool Editor::set_rotation(Scene& scene, const glm::quat& rotation) {
    const orrery::Status status = scene.hierarchy.set_rotation(selected, rotation);
    if (status) {
        scene.release(selected);
    }
    return note(status, "turn " + scene.name_of(selected));
}

bool Editor::set_scale(Scene& scene, const glm::vec3& scale) {
    const orrery::Status status = scene.hierarchy.set_scale(selected, scale);
    if (status && scene.drives_scales()) {
        scene.release(selected);
    }
    return note(status, "scale " + scene.name_of(selected));
}

void Editor::draw(const Scene& scene, Canvas& canvas) const {
    if (!scene.hierarchy.alive(selected)) {
        return;
    }
    const orrery::Hierarchy& hierarchy = scene.hierarchy;
    const auto place_of = [&](orrery::Node node) {
        return glm::vec3(scene.position_of(node) - hierarchy.origin());
    };
    constexpr std::size_t most_links = 200;
    const glm::vec3 position = place_of(selected);

    std::size_t links = 0;
    for (const orrery::Node child : hierarchy.children(selected)) {
        if (++links > most_links) {
            break;
        }
        canvas.add_overlay_line(position, place_of(child), rgb(0x8FE3FF, 130));
    }
    links = 0;
    glm::vec3 below = position;
    for (const orrery::Node ancestor : hierarchy.ancestors(selected)) {
        if (++links > most_links) {
            break;
        }
        const glm::vec3 above = place_of(ancestor);
        canvas.add_overlay_line(below, above, rgb(0xFFC85C, links == 1 ? 220 : 110));
        below = above;
    }

    glm::mat4 world = hierarchy.world(selected);
    world[3] = glm::vec4(position, 1);
    canvas.add_axes(world, 0.09F * canvas.view.size.y / canvas.view.pixels(position, 1));
}

}  // namespace demo
