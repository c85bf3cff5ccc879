#pragma once

#include "gltf/parts.hpp"

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace orrery::gltf {

/// Decodes and checks primitives, each of their arrays once however many of them share it.
class PrimitiveReader {
public:
    /// `arrays` receives what the primitives point into.
    PrimitiveReader(const Reading& reading, std::vector<std::shared_ptr<const void>>& arrays);

    /// Empty, with a warning, if it has no triangles. Fails with `Unusable` if they cannot be had
    /// or are unsafe to draw with a palette of `palette_size` matrices.
    std::optional<Primitive> read(const Json& entry, std::size_t palette_size);

private:
    using Vectors = std::span<const std::array<float, 3>>;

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

    /// The accessor of the indices, or else the number of vertices; and the mode.
    using TrianglesKey = std::tuple<std::optional<std::uint32_t>, std::size_t, std::uint64_t>;

    template <class T>
    std::span<const T> keep(std::vector<T> array);

    Vectors vectors(const Json& reference);
    const Triangles& triangles(const Json& entry, std::uint64_t mode, std::size_t vertex_count);
    InfluenceSet read_set(const Json& attributes, std::size_t set);
    Influences decode_influences(const Json& attributes, std::size_t sets);
    void add_influences(Primitive& primitive, const Json& attributes, std::size_t palette_size);
    std::array<float, 4> base_color(const Json& material);

    const Reading& reading_;
    std::vector<std::shared_ptr<const void>>& arrays_;
    JsonArray materials_;
    Memo<std::uint32_t, Vectors> vectors_;
    Memo<TrianglesKey, Triangles> triangles_;
    Memo<std::vector<std::uint32_t>, Influences> influences_;  ///< By the sets' accessors.
    Memo<std::uint32_t, std::array<float, 4>> colors_;
};

}  // namespace orrery::gltf
