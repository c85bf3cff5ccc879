// Simpler forms of a primitive, for copies that look small.
#pragma once

#include "framework/colour.hpp"
#include "scenes/model_drawing/texture_images.hpp"

#include <orrery/gltf/mesh.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace demo {

/// How far each level of detail may stray from a model, as a share of the model's longest side.
inline constexpr std::array mesh_errors{0.0F, 0.008F, 0.02F, 0.05F, 0.11F};

/// How many copies there are at each level of detail.
using LevelCounts = std::array<std::size_t, mesh_errors.size()>;

/// From this level on, triangles cross the seams of a texture, so the vertices carry its colours.
inline constexpr std::size_t first_baked_level = 2;

/// The coarsest level that is wrong by less than `tolerated_pixels`, for a model whose longest side
/// covers `pixels`.
std::size_t detail_level(float pixels, float tolerated_pixels = 2.5F);

/// Triangles over the primitive's own vertices, wrong by at most about `error` times its size. It
/// may give none if the error is half of that size or more.
std::vector<std::uint32_t> simplified(const orrery::gltf::Primitive& primitive, float error,
                                      bool keep_seams);

/// For each vertex, the base colour times its own, in sRGB. With `baked`, times the mean of that
/// image over the triangles that meet there.
std::vector<Colour> vertex_tints(const orrery::gltf::Primitive& primitive,
                                 const TextureImage* baked);

}  // namespace demo
