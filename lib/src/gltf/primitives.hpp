#pragma once

#include "gltf/materials.hpp"
#include "gltf/parts.hpp"
#include "gltf/vertices.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace orrery::gltf {

/// Decodes and checks primitives, each of their arrays once however many of them share it.
class PrimitiveReader {
public:
    /// `model` receives what the primitives point into.
    PrimitiveReader(const Reading& reading, detail::ModelData& model);

    /// Empty, with a warning, if it has no triangles. Fails with `Unusable` if they cannot be had
    /// or are unsafe to draw with a palette of `palette_size` matrices.
    std::optional<Primitive> read(const Json& entry, std::size_t palette_size);

private:
    struct Triangles {
        std::span<const std::uint32_t> indices{};
        std::uint32_t greatest = 0;
    };

    struct Influences {
        std::span<const std::array<std::uint16_t, 4>> joints{};
        std::span<const std::array<float, 4>> weights{};
        std::uint32_t greatest_joint = 0;
        bool lost_weights = false;  ///< Some vertex had more than four.
    };

    /// Four joints and their weights for each vertex, as the file has them.
    struct InfluenceSet {
        std::vector<std::array<std::uint32_t, 4>> joints;
        std::vector<std::array<float, 4>> weights;
    };

    /// The Draco mesh, or else the accessor of the indices, or else the number of vertices; and the
    /// mode.
    using TrianglesKey =
        std::tuple<const DracoMesh*, std::optional<std::uint32_t>, std::size_t, std::uint64_t>;

    Triangles keep_triangles(std::vector<std::uint32_t> list);
    const Triangles& triangles(const Json& entry, const DracoMesh* draco, std::uint64_t mode,
                               std::size_t vertex_count);
    InfluenceSet read_set(const Attributes& attributes, std::size_t set);
    Influences decode_influences(const Attributes& attributes, std::size_t sets);
    void add_influences(Primitive& primitive, const Attributes& attributes,
                        std::size_t palette_size);
    void add_looks(Primitive& primitive, const Json& entry, const Attributes& attributes);

    const Reading& reading_;
    detail::ModelData& model_;
    VertexReader vertices_;
    MaterialReader materials_;
    Memo<TrianglesKey, Triangles> triangles_;
    Memo<std::vector<Accessors::Key>, Influences> influences_;  ///< By the sets' accessors.
};

}  // namespace orrery::gltf
