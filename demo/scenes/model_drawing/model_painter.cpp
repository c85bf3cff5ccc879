#include "scenes/model_drawing/model_painter.hpp"

#include "scenes/model_drawing/model_glsl.hpp"
#include "scenes/model_drawing/model_poses.hpp"

#include <glm/gtc/color_space.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <array>

namespace demo {
namespace {

using orrery::gltf::AlphaMode;

/// The macros of `model_glsl`, in the order of their bits in a set of features.
constexpr std::array model_macros{"SKINNED", "MORPHED", "COLOURED", "TEXTURED",
                                  "MASKED",  "GLOWING", "BY_JOINT"};

constexpr int palettes_unit = 1;
constexpr int curves_unit = 2;
constexpr int image_unit = 4;

/// Where a blended surface has this much alpha it is drawn as opaque, and so needs no sorting.
constexpr float nearly_opaque = 0.97F;

/// In a larger crowd, the first copies say whether a part is mirrored.
constexpr std::size_t most_copies_checked = 256;

GLint wrap_constant(orrery::gltf::TextureWrap wrap) {
    switch (wrap) {
        case orrery::gltf::TextureWrap::mirrored_repeat: return GL_MIRRORED_REPEAT;
        case orrery::gltf::TextureWrap::clamp_to_edge: return GL_CLAMP_TO_EDGE;
        case orrery::gltf::TextureWrap::repeat: break;
    }
    return GL_REPEAT;
}

GLint filter_constant(orrery::gltf::TextureFilter filter,
                      std::optional<orrery::gltf::TextureFilter> mipmaps) {
    const bool linear = filter == orrery::gltf::TextureFilter::linear;
    if (!mipmaps) {
        return linear ? GL_LINEAR : GL_NEAREST;
    }
    if (*mipmaps == orrery::gltf::TextureFilter::linear) {
        return linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_LINEAR;
    }
    return linear ? GL_LINEAR_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_NEAREST;
}

/// A mirror turns a triangle's winding round.
GLenum winding_of(const Part& part, std::span<const glm::mat3x4> palettes,
                  std::size_t palette_size) {
    const std::size_t copies = std::min(palettes.size() / palette_size, most_copies_checked);
    std::size_t mirrored = 0;
    for (std::size_t copy = 0; copy < copies; ++copy) {
        const glm::mat3 axes(vertex_matrix(part, 0, palettes.subspan(copy * palette_size)));
        mirrored += glm::determinant(axes) < 0 ? 1 : 0;
    }
    return mirrored == 0 ? GL_CCW : mirrored == copies ? GL_CW : 0;
}

}  // namespace

ModelPainter::ModelPainter(const ModelParts& model)
    : model_(model), palettes_(palettes_unit), curves_(curves_unit) {
    std::map<const orrery::gltf::Primitive*, float> shares;
    for (const Part& part : model.parts()) {
        shares[part.primitive] = std::max(shares[part.primitive], part.share);
    }
    for (const auto& [primitive, share] : shares) {
        primitives_.try_emplace(primitive, *primitive, model.images().of(primitive->material),
                                share);
    }
}

void ModelPainter::upload(std::span<const glm::mat3x4> palettes, std::span<const float> curves) {
    const std::size_t palette_size = model_.skin().joint_count();
    if (palette_size == 0) {
        return;
    }
    palettes_.upload(palettes);
    uploaded_ = std::min(palettes.size(), DataTexture::capacity() / 3) / palette_size;
    if (model_.curve_count() > 0) {
        // The shader reads four at a time.
        padded_curves_.assign(curves.begin(), curves.end());
        padded_curves_.resize((curves.size() + 3) / 4 * 4);
        curves_.upload(padded_curves_);
        uploaded_ =
            std::min(uploaded_, std::min(curves.size() / model_.curve_count(),
                                         DataTexture::capacity() / model_.curve_count() * 4));
    }
    windings_.clear();
    for (const Part& part : model_.parts()) {
        windings_.push_back(winding_of(part, palettes, palette_size));
    }
}

std::uint32_t ModelPainter::features_of(const ModelShading& shading, const Part& part,
                                        bool textured) const {
    const orrery::gltf::Material& material = part.primitive->material;
    const bool coloured = !shading.silhouette;
    const bool by_joint = coloured && colour_by_joint && part.skinned;
    const bool masked = material.alpha_mode != AlphaMode::opaque && !by_joint;
    const bool glowing = material.unlit || material.emission != std::array<float, 3>{};
    const std::array<bool, model_macros.size()> present{
        part.skinned, !part.primitive->targets.empty(),
        coloured,     textured && (coloured || masked) && !by_joint,
        masked,       coloured && glowing,
        by_joint};
    std::uint32_t features = 0;
    for (std::size_t bit = 0; bit < present.size(); ++bit) {
        features |= present[bit] ? 1U << bit : 0;
    }
    return features;
}

const Program& ModelPainter::program(const ModelShading& shading, std::uint32_t features) {
    if (const auto found = programs_.find({&shading, features}); found != programs_.end()) {
        found->second.use();
        return found->second;
    }
    std::string macros;
    for (std::size_t bit = 0; bit < model_macros.size(); ++bit) {
        macros += std::string("#define ") + model_macros[bit] +
                  ((features >> bit & 1) != 0 ? " 1\n" : " 0\n");
    }
    const Program& made =
        programs_
            .try_emplace({&shading, features}, macros + shading.vertex + model_glsl::vertex,
                         macros + shading.fragment + model_glsl::fragment)
            .first->second;
    made.use();
    made.set("palettes", palettes_unit);
    made.set("curves", curves_unit);
    made.set("morph_offsets", GpuPrimitive::targets_unit);
    made.set("base_image", image_unit);
    made.set("palette_size", static_cast<int>(model_.skin().joint_count()));
    made.set("curve_count", static_cast<int>(model_.curve_count()));
    if (shading.prepare) {
        shading.prepare(made);
    }
    return made;
}

void ModelPainter::bind_image(const orrery::gltf::Material& material) {
    const TextureImage* image = model_.images().of(material);
    if (image == nullptr || !material.base_color_texture) {
        return;
    }
    const auto [entry, is_new] = images_.try_emplace(image, GL_TEXTURE_2D);
    entry->second.bind(image_unit);
    if (is_new) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->size.x, image->size.y, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, image->pixels.data());
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    const orrery::gltf::Texture& texture = *material.base_color_texture;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_constant(texture.wrap_u));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_constant(texture.wrap_v));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    filter_constant(texture.magnification, {}));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    filter_constant(texture.minification, texture.mipmaps));
}

void ModelPainter::draw_part(const ModelShading& shading, std::size_t index, AlphaRange alphas,
                             const LevelCounts& copies, std::size_t first) {
    const Part& part = model_.parts()[index];
    if (!model_.shown(part)) {
        return;
    }
    const orrery::gltf::Material& material = part.primitive->material;
    const bool culled = !shading.silhouette && !material.double_sided && windings_[index] != 0;
    (culled ? glEnable : glDisable)(GL_CULL_FACE);
    glFrontFace(culled ? windings_[index] : GL_CCW);
    GpuPrimitive& primitive = primitives_.at(part.primitive);
    if (primitive.target_count() > 0) {
        primitive.bind_targets();
    }
    bind_image(material);

    const glm::vec3 emission =
        glm::convertLinearToSRGB(glm::clamp(glm::make_vec3(material.emission.data()), 0.0F, 1.0F));
    for (std::size_t level = 0; level < copies.size() && first < uploaded_; ++level) {
        const std::size_t count = std::min(copies[level], uploaded_ - first);
        if (count == 0) {
            continue;
        }
        const Program& shaders =
            program(shading, features_of(shading, part, primitive.textured(level)));
        shaders.set("first_copy", static_cast<int>(first));
        shaders.set("first_entry", static_cast<int>(part.entry));
        shaders.set("first_curve", static_cast<int>(part.first_curve));
        shaders.set("target_count", static_cast<int>(primitive.target_count()));
        shaders.set("least_alpha", alphas.least);
        shaders.set("too_much_alpha", alphas.too_much);
        shaders.set("lit_share", material.unlit ? 0.0F : 1.0F);
        shaders.set("emission", material.unlit ? glm::vec3(0) : emission);
        primitive.draw(level, count);
        first += count;
    }
}

void ModelPainter::draw(const ModelShading& shading, const LevelCounts& copies, std::size_t first) {
    if (first >= uploaded_) {
        return;
    }
    palettes_.bind();
    curves_.bind();
    const std::span<const Part> parts = model_.parts();
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const orrery::gltf::Material& material = parts[index].primitive->material;
        const float solid = shading.silhouette ? 0.5F : nearly_opaque;
        draw_part(shading, index,
                  {.least = material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : solid},
                  copies, first);
    }
    if (!shading.silhouette) {
        glEnable(GL_BLEND);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        glDepthMask(GL_FALSE);
        for (std::size_t index = 0; index < parts.size(); ++index) {
            if (parts[index].primitive->material.alpha_mode == AlphaMode::blend) {
                draw_part(shading, index, {1.0F / 255, nearly_opaque}, copies, first);
            }
        }
        glDepthMask(GL_TRUE);
        glDisable(GL_BLEND);
    }
    glDisable(GL_CULL_FACE);
    glFrontFace(GL_CCW);
    glActiveTexture(GL_TEXTURE0);
}

}  // namespace demo
