#include "scenes/model_drawing/detail_levels.hpp"

#include <meshoptimizer.h>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

/// The column or the row at a texture coordinate.
std::size_t texel_at(float coordinate, orrery::gltf::TextureWrap wrap, int side) {
    if (wrap == orrery::gltf::TextureWrap::repeat) {
        coordinate = glm::fract(coordinate);
    } else if (wrap == orrery::gltf::TextureWrap::mirrored_repeat) {
        coordinate = 1 - std::abs(2 * glm::fract(coordinate / 2) - 1);
    }
    const float place = std::fmin(std::fmax(coordinate, 0.0F), 1.0F) * static_cast<float>(side);
    return static_cast<std::size_t>(std::min(static_cast<int>(place), side - 1));
}

/// A vertex itself lies on the edge of its patch of the image, so the samples are inside triangles.
std::vector<glm::vec4> mean_texels(const orrery::gltf::Primitive& primitive,
                                   const TextureImage& image) {
    const auto texture = primitive.material.base_color_texture.value_or(orrery::gltf::Texture());
    std::vector<glm::vec4> means(primitive.positions.size(), glm::vec4(1));
    std::vector<float> samples(means.size());
    for (std::size_t first = 0; first < primitive.indices.size(); first += 3) {
        const auto corners = primitive.indices.subspan(first, 3);
        glm::vec2 middle(0);
        for (const std::uint32_t vertex : corners) {
            middle += glm::make_vec2(primitive.texture_coordinates[vertex].data()) / 3.0F;
        }
        const Colour texel =
            image.pixels[texel_at(middle.y, texture.wrap_v, image.size.y) * image.size.x +
                         texel_at(middle.x, texture.wrap_u, image.size.x)];
        const glm::vec4 colour =
            glm::vec4(texel.red, texel.green, texel.blue, texel.alpha) / 255.0F;
        for (const std::uint32_t vertex : corners) {
            means[vertex] = glm::mix(means[vertex], colour, 1 / ++samples[vertex]);
        }
    }
    return means;
}

}  // namespace

std::size_t detail_level(float pixels, float tolerated_pixels) {
    std::size_t level = 0;
    while (level + 1 < mesh_errors.size() && mesh_errors[level + 1] * pixels < tolerated_pixels) {
        ++level;
    }
    return level;
}

std::vector<std::uint32_t> simplified(const orrery::gltf::Primitive& primitive, float error,
                                      bool keep_seams) {
    const std::span<const std::uint32_t> all = primitive.indices;
    const float* positions = primitive.positions.front().data();
    const std::size_t vertices = primitive.positions.size();
    constexpr std::size_t stride = 3 * sizeof(float);
    std::vector<std::uint32_t> kept(all.size());
    // With a target of no triangles, the error alone decides how many stay. A thin part may lose
    // them all, and is then tried more finely.
    float tried = std::min(error, 1.0F);
    while (tried > 0.001F) {
        const std::size_t count =
            keep_seams ? meshopt_simplify(kept.data(), all.data(), all.size(), positions, vertices,
                                          stride, 0, tried, 0, nullptr)
                       : meshopt_simplifySloppy(kept.data(), all.data(), all.size(), positions,
                                                vertices, stride, 0, tried, nullptr);
        if (4 * count >= 3 * all.size()) {
            break;
        }
        if (count > 0 || tried >= 0.5F) {
            kept.resize(count);
            meshopt_optimizeVertexCache(kept.data(), kept.data(), count, vertices);
            return kept;
        }
        tried /= 2;
    }
    return {all.begin(), all.end()};
}

std::vector<Colour> vertex_tints(const orrery::gltf::Primitive& primitive,
                                 const TextureImage* baked) {
    const std::vector<glm::vec4> texels =
        baked != nullptr ? mean_texels(primitive, *baked) : std::vector<glm::vec4>();
    const auto in_srgb = [&](const glm::vec4& own) {
        return glm::convertLinearToSRGB(
            glm::clamp(own * glm::make_vec4(primitive.base_color.data()), 0.0F, 1.0F));
    };
    const glm::vec4 plain = in_srgb(glm::vec4(1));
    std::vector<Colour> tints(primitive.positions.size());
    for (std::size_t vertex = 0; vertex < tints.size(); ++vertex) {
        const glm::vec4 own = primitive.colors.empty()
                                  ? plain
                                  : in_srgb(glm::make_vec4(primitive.colors[vertex].data()));
        const glm::u8vec4 bytes(255.0F * (texels.empty() ? own : own * texels[vertex]) + 0.5F);
        tints[vertex] = {bytes.x, bytes.y, bytes.z, bytes.w};
    }
    return tints;
}

}  // namespace demo
