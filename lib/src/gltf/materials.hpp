#pragma once

#include "gltf/parts.hpp"

#include <array>
#include <cstdint>
#include <optional>

namespace orrery::gltf {

/// Which texture coordinates a material uses, and the rows of the matrix that they go through.
struct TextureMapping {
    static constexpr std::array<float, 6> identity{1, 0, 0, 0, 1, 0};

    std::uint64_t set = 0;
    std::array<float, 6> transform = identity;
};

/// All that is read of an entry of `materials`.
struct Surface {
    std::array<float, 4> base_color{1, 1, 1, 1};
    Material material{};
    TextureMapping mapping{};
};

/// Reads materials on demand, with their textures and images. Without `LoadOptions::materials` it
/// reads only the base colour.
class MaterialReader {
public:
    /// Gives `model` an image for each of the file's, and later the bytes of those that are used.
    MaterialReader(const Reading& reading, detail::ModelData& model);

    const Surface& read(const Json& reference);

private:
    Surface read_surface(const Json& entry);
    std::optional<Texture> read_texture(const Json& entry);
    bool fetch_image(std::uint32_t index);

    const Reading& reading_;
    detail::ModelData& model_;
    JsonArray materials_;
    JsonArray textures_;
    JsonArray samplers_;
    JsonArray images_;
    Memo<std::uint32_t, Surface> surfaces_;
    Memo<std::uint32_t, std::optional<Texture>> read_textures_;
    Memo<std::uint32_t, Texture> read_samplers_;
    Memo<std::uint32_t, bool> fetched_images_;
};

}  // namespace orrery::gltf
