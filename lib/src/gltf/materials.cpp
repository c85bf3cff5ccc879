#include "gltf/materials.hpp"

#include <cmath>
#include <initializer_list>
#include <utility>

namespace orrery::gltf {
namespace {

/// The meaning of one of OpenGL's constants. The first choice is the default.
template <class Meaning>
Meaning read_constant(const Json& code,
                      std::initializer_list<std::pair<std::uint64_t, Meaning>> choices,
                      Warnings& warnings) {
    for (const auto& [number, meaning] : choices) {
        if (code.count_or(number) == number) {
            return meaning;
        }
    }
    warnings.add(code, "is ignored: glTF does not define its value");
    return choices.begin()->second;
}

Texture read_sampler(const Json& entry, Warnings& warnings) {
    using enum TextureFilter;
    const auto wrap = [&](std::string_view key) {
        return read_constant<TextureWrap>(entry[key],
                                          {{10497, TextureWrap::repeat},
                                           {33648, TextureWrap::mirrored_repeat},
                                           {33071, TextureWrap::clamp_to_edge}},
                                          warnings);
    };
    const auto [minification, mipmaps] =
        read_constant<std::pair<TextureFilter, std::optional<TextureFilter>>>(
            entry["minFilter"],
            {{9987, {linear, linear}},
             {9986, {nearest, linear}},
             {9985, {linear, nearest}},
             {9984, {nearest, nearest}},
             {9729, {linear, std::nullopt}},
             {9728, {nearest, std::nullopt}}},
            warnings);
    return {.wrap_u = wrap("wrapS"),
            .wrap_v = wrap("wrapT"),
            .magnification = read_constant<TextureFilter>(
                entry["magFilter"], {{9729, linear}, {9728, nearest}}, warnings),
            .minification = minification,
            .mipmaps = mipmaps};
}

/// The PNG or JPEG if there is one, since every decoder reads those.
Json image_of(const Json& texture) {
    Json source = texture["source"];
    for (const char* name :
         {"EXT_texture_webp", "KHR_texture_basisu", "EXT_texture_avif", "MSFT_texture_dds"}) {
        if (!source) {
            source = texture["extensions"][name]["source"];
        }
    }
    return source;
}

TextureMapping read_mapping(const Json& use) {
    const Json transform = use["extensions"]["KHR_texture_transform"];
    const auto [offset_u, offset_v] = transform["offset"].floats_or<2>({0, 0});
    const auto [scale_u, scale_v] = transform["scale"].floats_or<2>({1, 1});
    const float angle = transform["rotation"].float_or(0);
    const float cosine = std::cos(angle);
    const float sine = std::sin(angle);
    return {.set = transform["texCoord"].count_or(use["texCoord"].count_or(0)),
            .transform = {cosine * scale_u, sine * scale_v, offset_u, -sine * scale_u,
                          cosine * scale_v, offset_v}};
}

AlphaMode read_alpha_mode(const Json& name, Warnings& warnings) {
    const std::string_view text = name.text_or("OPAQUE");
    if (text == "MASK") {
        return AlphaMode::mask;
    }
    if (text == "BLEND") {
        return AlphaMode::blend;
    }
    if (text != "OPAQUE") {
        warnings.add(name, "is ignored: it is not OPAQUE, MASK or BLEND");
    }
    return AlphaMode::opaque;
}

}  // namespace

MaterialReader::MaterialReader(const Reading& reading, detail::ModelData& model)
    : reading_(reading), model_(model), materials_(reading.root["materials"].array()) {
    if (!reading.options.materials) {
        return;
    }
    textures_ = reading.root["textures"].array();
    samplers_ = reading.root["samplers"].array();
    images_ = reading.root["images"].array();
    model.images.reserve(images_.size());
    for (std::size_t index = 0; index < images_.size(); ++index) {
        const Json entry = images_[index];
        model.images.push_back({entry.name(), plain_text(entry["mimeType"].text_or(""))});
    }
}

bool MaterialReader::fetch_image(std::uint32_t index) {
    const Json entry = images_[index];
    try {
        const Bytes bytes = reading_.buffers.image(entry);
        if (bytes.empty()) {
            throw Unusable("it has no data");
        }
        reading_.budget.charge(bytes.size(), 1, entry);
        model_.images[index].bytes = model_.keep(std::vector(bytes.begin(), bytes.end()));
        return true;
    } catch (const Unusable& fault) {
        // A model that was copied without its folder of images lacks them all.
        reading_.warnings.add(entry, std::string("is left out: ") + fault.what(), "lost image");
        return false;
    }
}

std::optional<Texture> MaterialReader::read_texture(const Json& entry) {
    const Json source = image_of(entry);
    if (!source) {
        reading_.warnings.add_loss(entry, "it names no image");
        return std::nullopt;
    }
    const std::uint32_t image = source.index_in(images_);
    if (!fetched_images_.get(image, [&] { return fetch_image(image); })) {
        return std::nullopt;
    }
    Texture texture;
    if (const Json sampler = entry["sampler"]) {
        const std::uint32_t index = sampler.index_in(samplers_);
        texture = read_samplers_.get(
            index, [&] { return read_sampler(samplers_[index], reading_.warnings); });
    }
    texture.image = image;
    return texture;
}

Surface MaterialReader::read_surface(const Json& entry) {
    const Json glossy = entry["extensions"]["KHR_materials_pbrSpecularGlossiness"];
    const Json metallic = entry["pbrMetallicRoughness"];
    // Of two models, the core one counts, unless an exporter has left it with no colour.
    const bool is_metallic = metallic["baseColorFactor"] || metallic["baseColorTexture"];
    Surface surface{.base_color =
                        (is_metallic ? metallic["baseColorFactor"] : glossy["diffuseFactor"])
                            .floats_or<4>({1, 1, 1, 1})};
    if (!reading_.options.materials) {
        return surface;
    }
    Material& material = surface.material;
    material.alpha_mode = read_alpha_mode(entry["alphaMode"], reading_.warnings);
    material.alpha_cutoff = entry["alphaCutoff"].float_or(material.alpha_cutoff);
    material.double_sided = entry["doubleSided"].is_true();
    material.unlit = entry["extensions"]["KHR_materials_unlit"].is_object();
    if (!entry["emissiveTexture"]) {
        entry["emissiveFactor"].read_floats(material.emission);
        const float strength =
            entry["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"].float_or(1);
        for (float& part : material.emission) {
            part = std::min(part * strength, std::numeric_limits<float>::max());
        }
    }
    if (const Json use = is_metallic ? metallic["baseColorTexture"] : glossy["diffuseTexture"]) {
        const std::uint32_t index = use["index"].index_in(textures_);
        material.base_color_texture =
            read_textures_.get(index, [&] { return read_texture(textures_[index]); });
        surface.mapping = read_mapping(use);
    }
    return surface;
}

const Surface& MaterialReader::read(const Json& reference) {
    const std::uint32_t index = reference.index_in(materials_);
    return surfaces_.get(index, [&] { return read_surface(materials_[index]); });
}

}  // namespace orrery::gltf
