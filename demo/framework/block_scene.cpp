#include "framework/block_scene.hpp"

#include <utility>

namespace demo {

orrery::Node BlockScene::add_pivot(orrery::Node parent, std::string name, const glm::vec3& place) {
    return set_name(hierarchy.create(parent, {.translation = place}), std::move(name));
}

orrery::Node BlockScene::add_part(orrery::Node parent, std::string name, const Part& part) {
    const orrery::Node node = hierarchy.create(parent, {part.centre, part.rotation, part.size});
    PartList& list = parts_[static_cast<std::size_t>(part.shape)];
    list.nodes.push_back(node);
    list.colours.push_back(part.colour);
    return set_name(node, std::move(name));
}

void BlockScene::draw_parts(Canvas& canvas) const {
    for (std::size_t shape = 0; shape < shape_count; ++shape) {
        canvas.add_solids(hierarchy, parts_[shape].nodes, parts_[shape].colours,
                          static_cast<Shape>(shape));
    }
}

}  // namespace demo
