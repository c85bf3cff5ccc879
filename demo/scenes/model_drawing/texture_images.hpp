#pragma once

#include "framework/colour.hpp"

#include <orrery/gltf/model.hpp>

#include <glm/vec2.hpp>

#include <span>
#include <string>
#include <vector>

namespace demo {

struct TextureImage {
    glm::ivec2 size{0};
    std::vector<Colour> pixels;  ///< Row by row, from the top.
};

/// A model's base-colour images, decoded.
class TextureImages {
public:
    /// One that cannot be decoded, or is too large, gives a warning.
    explicit TextureImages(const orrery::gltf::Model& model);

    /// Null if the material has no texture, or its image could not be decoded.
    const TextureImage* of(const orrery::gltf::Material& material) const;

    std::span<const std::string> warnings() const { return warnings_; }

private:
    std::vector<TextureImage> images_;
    std::vector<std::string> warnings_;
};

}  // namespace demo
