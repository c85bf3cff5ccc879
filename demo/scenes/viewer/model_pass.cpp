#include "scenes/viewer/model_pass.hpp"

#include "scenes/model_drawing/model_painter.hpp"

#include <utility>

namespace demo {
namespace {

constexpr const char* studio_vertex_glsl = R"(
void place_model(vec3 position, vec3 normal) { gl_Position = project(position); }
)";

// Pure white would burn out in the sun.
constexpr const char* studio_fragment_glsl = R"(
vec4 shade_model(vec3 position, vec3 normal, vec3 colour) {
    return shade(position, normal, 0.9 * colour);
}
)";

const ModelShading studio_light{studio_vertex_glsl, studio_fragment_glsl};
const ModelShading studio_shadow{studio_vertex_glsl, studio_fragment_glsl, true};

/// All but the nearest copies make do with a rougher shadow.
LevelCounts for_shadows(LevelCounts copies) {
    for (std::size_t level = copies.size() - 2; level > 0; --level) {
        copies[level + 1] += std::exchange(copies[level], 0);
    }
    return copies;
}

}  // namespace

ModelPass::ModelPass(const ModelParts& model) : model_(model) {}

ModelPass::~ModelPass() = default;

void ModelPass::show(const ModelPoses& poses, const LevelCounts& copies, Canvas& canvas) {
    new_poses_ = &poses;
    copies_ = copies;
    canvas.passes.push_back(this);
}

void ModelPass::draw(bool shadow) {
    if (!painter_) {
        painter_ = std::make_unique<ModelPainter>(model_);
    }
    if (const ModelPoses* poses = std::exchange(new_poses_, nullptr)) {
        painter_->upload(poses->palettes, poses->curves);
    }
    painter_->colour_by_joint = colour_by_joint;
    painter_->draw(shadow ? studio_shadow : studio_light, shadow ? for_shadows(copies_) : copies_);
}

}  // namespace demo
