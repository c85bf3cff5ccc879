// The arrays that have an element for each vertex of a primitive.
#pragma once

#include "gltf/draco.hpp"
#include "gltf/materials.hpp"
#include "gltf/parts.hpp"
#include "maths/input.hpp"

#include <array>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace orrery::gltf {

/// A primitive's `attributes`, some or all of which may be in a Draco stream.
struct Attributes {
    Json accessors;
    Json draco_ids{};
    const DracoMesh* draco = nullptr;

    /// Its reference is absent if there is no such attribute. `name` must outlive the result.
    Accessors::Source operator[](std::string_view name) const;
};

/// Fails with `Unusable`, as does `expect_finite`.
void expect_count(std::size_t count, std::size_t wanted, const Json& reference);

template <std::size_t Size>
void expect_finite(const std::vector<std::array<float, Size>>& elements, const Json& reference) {
    for (const auto& element : elements) {
        for (const float number : element) {
            if (!detail::finite(number)) {
                throw Unusable(reference.describe("has a number that is not finite"));
            }
        }
    }
}

/// Decodes and checks the arrays of floats, each once however many primitives share it.
class VertexReader {
public:
    VertexReader(const Reading& reading, detail::ModelData& model)
        : reading_(reading), model_(model) {}

    /// Decodes the Draco stream of the primitive `entry`, if it has one that is needed.
    Attributes attributes(const Json& entry);

    std::span<const std::array<float, 3>> vectors(const Accessors::Source& source);

    /// A primitive can be drawn without what these three add. So they leave out, with a warning,
    /// what cannot be used.
    void add_texture_coordinates(Primitive& primitive, const Attributes& attributes,
                                 const TextureMapping& mapping);
    void add_colors(Primitive& primitive, const Attributes& attributes);
    void add_targets(Primitive& primitive, const JsonArray& targets);

private:
    using Key = Accessors::Key;

    std::span<const std::array<float, 2>> coordinates(const Accessors::Source& source,
                                                      const std::array<float, 6>& transform);
    std::span<const std::array<float, 4>> colors(const Accessors::Source& source);

    /// What `read` gives, if `reference` is there and that is an element for each of `vertices`.
    template <class Read>
    auto if_usable(const Json& reference, std::size_t vertices, const Read& read);

    const Reading& reading_;
    detail::ModelData& model_;
    Memo<std::uint64_t, DracoMesh> draco_meshes_;  ///< By buffer view.
    Memo<Key, std::span<const std::array<float, 3>>> vectors_;
    Memo<std::pair<Key, std::array<float, 6>>, std::span<const std::array<float, 2>>> coordinates_;
    Memo<Key, std::span<const std::array<float, 4>>> colors_;
};

}  // namespace orrery::gltf
