#include "scenes/model_drawing/texture_images.hpp"

#include <stb_image.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <map>
#include <memory>
#include <stdexcept>
#include <string_view>

namespace demo {
namespace {

constexpr int longest_image_side = 8192;
constexpr std::size_t most_image_pixels = std::size_t{1} << 28;

std::string why_undecoded(std::span<const std::byte> bytes) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    for (const auto& [mark, format] :
         {std::pair("KTX 20", "KTX2"), {"WEBP", "WebP"}, {"ftypavif", "AVIF"}, {"DDS ", "DDS"}}) {
        if (text.substr(0, 12).find(mark) != std::string_view::npos) {
            return std::string("it is ") + format + ", and the demo decodes PNG and JPEG";
        }
    }
    return "it is not a sound PNG or JPEG";
}

/// Throws `std::runtime_error` with the cause.
TextureImage decode_image(std::span<const std::byte> bytes, std::size_t& pixels_left) {
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto length =
        static_cast<int>(std::min<std::size_t>(bytes.size(), std::numeric_limits<int>::max()));
    TextureImage image;
    int channels = 0;
    if (stbi_info_from_memory(data, length, &image.size.x, &image.size.y, &channels) == 0) {
        throw std::runtime_error(why_undecoded(bytes));
    }
    if (std::min(image.size.x, image.size.y) < 1 ||
        std::max(image.size.x, image.size.y) > longest_image_side) {
        throw std::runtime_error("its sides must be from 1 to " +
                                 std::to_string(longest_image_side) + " pixels");
    }
    const std::size_t count = static_cast<std::size_t>(image.size.x) * image.size.y;
    if (count > pixels_left) {
        throw std::runtime_error("the images together have more than " +
                                 std::to_string(most_image_pixels) + " pixels");
    }
    pixels_left -= count;
    glm::ivec2 decoded_size(0);
    const std::unique_ptr<stbi_uc, void (*)(void*)> decoded(
        stbi_load_from_memory(data, length, &decoded_size.x, &decoded_size.y, &channels, 4),
        stbi_image_free);
    if (!decoded || decoded_size != image.size) {
        throw std::runtime_error(why_undecoded(bytes));
    }
    image.pixels.resize(count);
    const std::span<std::byte> target = std::as_writable_bytes(std::span(image.pixels));
    std::memcpy(target.data(), decoded.get(), target.size());
    return image;
}

}  // namespace

TextureImages::TextureImages(const orrery::gltf::Model& model) : images_(model.images().size()) {
    std::size_t pixels_left = most_image_pixels;
    std::map<std::string, std::vector<std::size_t>> failures;
    for (std::size_t index = 0; index < images_.size(); ++index) {
        try {
            if (const auto bytes = model.images()[index].bytes; !bytes.empty()) {
                images_[index] = decode_image(bytes, pixels_left);
            }
        } catch (const std::runtime_error& fault) {
            failures[fault.what()].push_back(index);
        }
    }
    for (const auto& [cause, indices] : failures) {
        std::string& line = warnings_.emplace_back("images[" + std::to_string(indices.front()) +
                                                   "] is not shown: " + cause);
        if (indices.size() > 1) {
            line += " (and " + std::to_string(indices.size() - 1) + " more like it)";
        }
    }
}

const TextureImage* TextureImages::of(const orrery::gltf::Material& material) const {
    const auto& texture = material.base_color_texture;
    return texture && !images_[texture->image].pixels.empty() ? &images_[texture->image] : nullptr;
}

}  // namespace demo
