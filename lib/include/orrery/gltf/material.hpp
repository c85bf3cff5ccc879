// How a primitive's surface looks. All of this is read only with `LoadOptions::materials`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace orrery::gltf {

/// An entry of the file's `images`.
struct Image {
    std::string name{};

    /// As the file states it, which it need not. Tell the format from the bytes.
    std::string mime_type{};

    /// A PNG, JPEG, WebP or KTX2 file, or anything else: it is neither decoded nor checked. Empty
    /// if it could not be read, or is no primitive's base colour. The bytes live as long as any
    /// copy of their `Model`.
    std::span<const std::byte> bytes{};
};

enum class TextureWrap : std::uint8_t { repeat, mirrored_repeat, clamp_to_edge };
enum class TextureFilter : std::uint8_t { linear, nearest };

/// An image and how to sample it. Its colours are sRGB, and (0, 0) is its top left corner.
struct Texture {
    std::uint32_t image = 0;  ///< An index into `Model::images`, of an image that has bytes.
    TextureWrap wrap_u = TextureWrap::repeat;
    TextureWrap wrap_v = TextureWrap::repeat;
    TextureFilter magnification = TextureFilter::linear;
    TextureFilter minification = TextureFilter::linear;

    /// The filter between mipmaps, or none if the image is to have no mipmaps.
    std::optional<TextureFilter> mipmaps = TextureFilter::linear;
};

enum class AlphaMode : std::uint8_t {
    opaque,  ///< Alpha is ignored.
    mask,    ///< The surface is there only where alpha is at least the cutoff.
    blend,
};

/// A surface's colour and alpha are `Primitive::base_color`, times the texture, times the colours
/// of the vertices.
struct Material {
    /// If there is one, the primitive has `texture_coordinates`.
    std::optional<Texture> base_color_texture{};

    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;

    /// Otherwise a triangle shows only from its front, where its corners run anticlockwise.
    bool double_sided = false;

    /// The colour is to be shown as it is, without lighting: `KHR_materials_unlit`.
    bool unlit = false;

    /// The linear colour that all of the surface gives off. Black if a texture says where it does.
    std::array<float, 3> emission{};
};

}  // namespace orrery::gltf
