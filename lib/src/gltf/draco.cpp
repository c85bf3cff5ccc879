// Draco takes no allocator and no limit, and a few bytes of it can claim gigabytes. So the budget
// is asked at the two points where sizes are known before the memory is taken: the count of
// triangles is read from the head of the stream, and each attribute is seen as the decoder declares
// it.
#include "gltf/draco.hpp"

#include <orrery/gltf/load.hpp>

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cstring>
#include <memory>
#include <optional>
#include <utility>

namespace orrery::gltf {
namespace {

void expect_sound(bool sound, const Json& extension) {
    if (!sound) {
        extension.fail("has compressed data that is corrupt");
    }
}

/// What the head of a stream says of its connectivity.
struct StreamSizes {
    std::uint32_t triangles = 0;
    std::uint8_t seam_tables = 0;  ///< One for each attribute that may split vertices.
};

StreamSizes read_sizes(draco::DecoderBuffer stream, const Json& extension) {
    draco::DracoHeader header{};
    expect_sound(draco::PointCloudDecoder::DecodeHeader(&stream, &header).ok() &&
                     header.encoder_type == draco::TRIANGULAR_MESH,
                 extension);
    // The extension allows this version alone, and the others lay out their heads differently.
    if (header.version_major != 2 || header.version_minor != 2) {
        throw Unusable("its Draco data has version " + std::to_string(header.version_major) + '.' +
                       std::to_string(header.version_minor) + ", and only 2.2 is read");
    }
    if ((header.flags & METADATA_FLAG_MASK) != 0) {
        draco::GeometryMetadata skipped;
        expect_sound(draco::MetadataDecoder().DecodeGeometryMetadata(&stream, &skipped), extension);
    }
    StreamSizes sizes;
    if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) {
        std::uint8_t traversal = 0;
        std::uint32_t vertices = 0;
        expect_sound(stream.Decode(&traversal) && draco::DecodeVarint(&vertices, &stream) &&
                         draco::DecodeVarint(&sizes.triangles, &stream) &&
                         stream.Decode(&sizes.seam_tables) && vertices / 3 <= sizes.triangles,
                     extension);
    } else {
        expect_sound(draco::DecodeVarint(&sizes.triangles, &stream), extension);
    }
    return sizes;
}

/// Charges each attribute as the decoder adds it, which is before it has any values.
class BudgetedMesh final : public draco::Mesh {
public:
    BudgetedMesh(const Json& extension, Budget& budget) : extension_(extension), budget_(budget) {}

    void SetAttribute(int index, std::unique_ptr<draco::PointAttribute> attribute) override {
        // The decoder works in numbers of at least four bytes, and has objects of its own.
        constexpr std::uint64_t decoder_bytes = 1024;
        const std::uint64_t number_bytes =
            std::max(draco::DataTypeLength(attribute->data_type()), 4);
        budget_.admit_elements(num_points(), extension_);
        budget_.charge(num_points(), attribute->num_components() * number_bytes, extension_);
        budget_.charge(1, decoder_bytes, extension_);
        draco::Mesh::SetAttribute(index, std::move(attribute));
    }

private:
    const Json& extension_;
    Budget& budget_;
};

std::optional<Accessors::Component> component_of(draco::DataType type) {
    switch (type) {
        case draco::DT_INT8: return Accessors::Component::int8;
        case draco::DT_UINT8: return Accessors::Component::uint8;
        case draco::DT_INT16: return Accessors::Component::int16;
        case draco::DT_UINT16: return Accessors::Component::uint16;
        case draco::DT_UINT32: return Accessors::Component::uint32;
        case draco::DT_FLOAT32: return Accessors::Component::float32;
        default: return std::nullopt;
    }
}

/// Draco keeps each distinct value once. This gives one for each vertex, of `size` bytes.
std::vector<std::byte> values_by_vertex(const draco::PointAttribute& attribute,
                                        std::uint32_t vertices, std::size_t size,
                                        const Json& extension) {
    const draco::DataBuffer* values = attribute.buffer();
    expect_sound(values != nullptr && std::cmp_equal(attribute.byte_stride(), size) &&
                     (attribute.is_mapping_identity() || attribute.indices_map_size() >= vertices),
                 extension);
    const std::size_t value_count = values->data_size() / size;
    std::vector<std::byte> bytes(vertices * size);
    for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) {
        const std::size_t value = attribute.mapped_index(draco::PointIndex(vertex)).value();
        expect_sound(value < value_count, extension);
        std::memcpy(&bytes[vertex * size], values->data() + value * size, size);
    }
    return bytes;
}

DracoMesh copy_out(const draco::Mesh& mesh, const Json& extension) {
    DracoMesh result;
    result.indices.reserve(std::size_t{3} * mesh.num_faces());
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face)) {
            result.indices.push_back(corner.value());
        }
    }
    for (int index = 0; index < mesh.num_attributes(); ++index) {
        const draco::PointAttribute& attribute = *mesh.attribute(index);
        if (const auto component = component_of(attribute.data_type())) {
            const std::size_t width = attribute.num_components();
            const std::size_t size = width * draco::DataTypeLength(attribute.data_type());
            result.attributes[attribute.unique_id()] = {
                .bytes = result.arrays.emplace_back(
                    values_by_vertex(attribute, mesh.num_points(), size, extension)),
                .count = mesh.num_points(),
                .stride = size,
                .width = width,
                .component = *component};
        }
    }
    return result;
}

}  // namespace

bool has_draco() noexcept { return true; }

DracoMesh decode_draco(const Json& extension, Bytes compressed, Budget& budget) {
    draco::DecoderBuffer stream;
    stream.Init(as_text(compressed).data(), compressed.size());
    const StreamSizes sizes = read_sizes(stream, extension);

    // The decoder's tables are freed after each mesh, so they only have to fit. A share of them
    // stays charged, which bounds the time that many meshes can take.
    const std::uint64_t tables = sizes.seam_tables;
    budget.admit_elements(std::uint64_t{3} * sizes.triangles, extension);
    budget.charge(sizes.triangles, 12 + 2 * tables, extension);
    budget.expect_room(sizes.triangles, 48 + 24 * tables, extension);

    BudgetedMesh mesh(extension, budget);
    expect_sound(draco::Decoder().DecodeBufferToGeometry(&stream, &mesh).ok(), extension);
    return copy_out(mesh, extension);
}

}  // namespace orrery::gltf
