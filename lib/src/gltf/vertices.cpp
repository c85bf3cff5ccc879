#include "gltf/vertices.hpp"

#include <algorithm>
#include <string>

namespace orrery::gltf {

Accessors::Source Attributes::operator[](std::string_view name) const {
    Accessors::Source source(accessors[name]);
    if (draco == nullptr || !source.reference) {
        return source;
    }
    if (const Json id = draco_ids[name]) {
        const auto found = draco->attributes.find(id.count());
        if (found == draco->attributes.end()) {
            throw Unusable(id.describe("names no usable attribute of the Draco data"));
        }
        source.decompressed = &found->second;
    }
    return source;
}

void expect_count(std::size_t count, std::size_t wanted, const Json& reference) {
    if (count != wanted) {
        throw Unusable(reference.describe("has " + std::to_string(count) + " elements, not " +
                                          std::to_string(wanted)));
    }
}

Attributes VertexReader::attributes(const Json& entry) {
    Attributes found{entry["attributes"]};
    const Json extension = entry["extensions"]["KHR_draco_mesh_compression"];
    // The file may hold an uncompressed copy as well.
    if (!extension || (!(reading_.options.draco && has_draco()) &&
                       reading_.accessors.has_data(found.accessors["POSITION"]))) {
        return found;
    }
    if (!reading_.options.draco) {
        throw Unusable("Draco compression is decoded only with LoadOptions::draco");
    }
    const Json view = extension["bufferView"];
    found.draco_ids = extension["attributes"];
    found.draco = &draco_meshes_.get(view.count(), [&] {
        return decode_draco(extension, reading_.buffers.view(view).bytes, reading_.budget);
    });
    return found;
}

std::span<const std::array<float, 3>> VertexReader::vectors(const Accessors::Source& source) {
    return vectors_.get(reading_.accessors.key(source), [&] {
        auto decoded = reading_.accessors.floats<std::array<float, 3>>(source, "VEC3");
        expect_finite(decoded, source.reference);
        return model_.keep(std::move(decoded));
    });
}

std::span<const std::array<float, 2>> VertexReader::coordinates(
    const Accessors::Source& source, const std::array<float, 6>& transform) {
    return coordinates_.get({reading_.accessors.key(source), transform}, [&] {
        auto decoded = reading_.accessors.floats<std::array<float, 2>>(source, "VEC2");
        if (transform != TextureMapping::identity) {
            for (std::array<float, 2>& point : decoded) {
                const auto [u, v] = point;
                point = {transform[0] * u + transform[1] * v + transform[2],
                         transform[3] * u + transform[4] * v + transform[5]};
            }
        }
        expect_finite(decoded, source.reference);
        return model_.keep(std::move(decoded));
    });
}

std::span<const std::array<float, 4>> VertexReader::colors(const Accessors::Source& source) {
    Accessors& accessors = reading_.accessors;
    return colors_.get(accessors.key(source), [&] {
        std::vector<std::array<float, 4>> decoded;
        if (accessors.type(source) == "VEC3") {
            const auto opaque = accessors.floats<std::array<float, 3>>(source, "VEC3");
            reading_.budget.charge(opaque.size(), sizeof decoded.front(), source.reference);
            decoded.reserve(opaque.size());
            for (const auto& [red, green, blue] : opaque) {
                decoded.push_back({red, green, blue, 1});
            }
        } else {
            decoded = accessors.floats<std::array<float, 4>>(source, "VEC4");
        }
        expect_finite(decoded, source.reference);
        return model_.keep(std::move(decoded));
    });
}

template <class Read>
auto VertexReader::if_usable(const Json& reference, std::size_t vertices, const Read& read) {
    using Elements = decltype(read());
    try {
        if (reference) {
            const Elements elements = read();
            expect_count(elements.size(), vertices, reference);
            return elements;
        }
    } catch (const Unusable& fault) {
        reading_.warnings.add_loss(reference, fault.what());
    }
    return Elements();
}

void VertexReader::add_texture_coordinates(Primitive& primitive, const Attributes& attributes,
                                           const TextureMapping& mapping) {
    const std::string name = "TEXCOORD_" + std::to_string(mapping.set);
    primitive.texture_coordinates =
        if_usable(attributes.accessors[name], primitive.positions.size(),
                  [&] { return coordinates(attributes[name], mapping.transform); });
    if (primitive.material.base_color_texture && primitive.texture_coordinates.empty()) {
        reading_.warnings.add(attributes.accessors,
                              "has no usable " + name + ", so its texture is left out");
        primitive.material.base_color_texture.reset();
    }
}

void VertexReader::add_colors(Primitive& primitive, const Attributes& attributes) {
    primitive.colors = if_usable(attributes.accessors["COLOR_0"], primitive.positions.size(),
                                 [&] { return colors(attributes["COLOR_0"]); });
}

void VertexReader::add_targets(Primitive& primitive, const JsonArray& targets) {
    const auto offsets = [&](const Json& reference) {
        return if_usable(reference, primitive.positions.size(), [&] { return vectors(reference); });
    };
    std::vector<MorphTarget> found(targets.size());
    for (std::size_t index = 0; index < targets.size(); ++index) {
        found[index].positions = offsets(targets[index]["POSITION"]);
        if (!primitive.normals.empty()) {
            found[index].normals = offsets(targets[index]["NORMAL"]);
        }
    }
    primitive.targets = model_.keep(std::move(found));
}

}  // namespace orrery::gltf
