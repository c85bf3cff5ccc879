#include "scenes/model_drawing/model_poses.hpp"

#include <orrery/animation/playing.hpp>

#include <glm/gtc/type_ptr.hpp>

#include <cmath>

namespace demo {

void ModelPoses::write(const ModelParts& model, const orrery::Hierarchy& scene,
                       const orrery::Rig& rig, std::span<const orrery::Instance> copies,
                       const orrery::PaletteView& view) {
    palettes.resize(model.skin().joint_count() * copies.size());
    rig.write_palettes(scene, model.skin(), copies, orrery::matrix_buffer(palettes), view);
    curves.resize(model.curve_count() * copies.size());
    if (!curves.empty()) {
        orrery::write_curves(rig, scene, copies, curves);
    }
}

glm::vec3 ModelPoses::vertex(const Part& part, std::size_t index) const {
    const orrery::gltf::Primitive& primitive = *part.primitive;
    glm::vec3 point = glm::make_vec3(primitive.positions[index].data());
    for (std::size_t target = 0; target < primitive.targets.size(); ++target) {
        if (const auto offsets = primitive.targets[target].positions; !offsets.empty()) {
            point += curves[part.first_curve + target] * glm::make_vec3(offsets[index].data());
        }
    }
    return glm::vec4(point, 1) * vertex_matrix(part, index, palettes);
}

std::optional<orrery::BoundingBox> ModelPoses::box(const Part& part, std::size_t samples) const {
    std::optional<orrery::BoundingBox> found;
    const std::size_t count = part.primitive->positions.size();
    for (std::size_t index = 0; index < count; index += 1 + count / (samples + 1)) {
        if (const glm::vec3 point = vertex(part, index); std::isfinite(glm::dot(point, point))) {
            include(found, orrery::BoundingBox{point, point});
        }
    }
    return found;
}

glm::mat3x4 vertex_matrix(const Part& part, std::size_t vertex,
                          std::span<const glm::mat3x4> palette) {
    if (!part.skinned) {
        return palette[part.entry];
    }
    glm::mat3x4 sum(0);
    for (std::size_t i = 0; i < 4; ++i) {
        sum += part.primitive->weights[vertex][i] *
               palette[part.entry + part.primitive->joints[vertex][i]];
    }
    return sum;
}

void include(std::optional<orrery::BoundingBox>& box,
             const std::optional<orrery::BoundingBox>& other) {
    if (box && other) {
        box = {glm::min(box->min, other->min), glm::max(box->max, other->max)};
    } else if (other) {
        box = other;
    }
}

}  // namespace demo
