#pragma once

#include <orrery/detail/export.hpp>
#include <orrery/gltf/model.hpp>
#include <orrery/result.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace orrery::gltf {

/// Whether a part of a model is read, and what happens if its buffer is missing or not allowed, or
/// its data is unusable. Nodes and scenes need no buffer, and are always read.
enum class Need : std::uint8_t {
    skip,      ///< Not read, and so not checked.
    optional,  ///< Read if possible, and otherwise left out with a warning.
    required,  ///< Read if possible, and otherwise the load fails.
};

/// A file past a limit is refused before the memory is taken.
struct Limits {
    /// The total size of the model's file and of the buffer and image files that are read.
    std::uint64_t file_bytes = std::uint64_t{1} << 30;

    /// The levels of nested JSON arrays and objects that are parsed. Deeper ones are skipped, and
    /// fail the load only if their data is needed. The depth of the tree of nodes does not count.
    std::size_t json_depth = 128;

    /// The `count` of one accessor.
    std::uint64_t accessor_elements = std::uint64_t{1} << 26;

    /// Decoded keys, skins, meshes and images together may take `decoded_bytes`, plus
    /// `decoded_bytes_per_file_byte` for each byte of the files read. So a small file cannot claim
    /// much memory.
    std::uint64_t decoded_bytes = std::uint64_t{64} << 20;
    std::uint64_t decoded_bytes_per_file_byte = 32;
};

struct LoadOptions {
    /// With `optional`, only the primitives that cannot be read are left out. With `skip`, each
    /// mesh still has its name, but no primitives.
    Need meshes = Need::optional;

    /// Either all the animations are read or none is, and likewise the skins, so that an index
    /// always means what it does in the file.
    Need animations = Need::required;
    Need skins = Need::required;

    /// The folder that the paths of buffers and images are relative to. By default, the folder of
    /// the model's file.
    std::filesystem::path buffer_folder{};

    /// A second folder that they may be in. Once links have been followed, such a file must be
    /// in or below `buffer_folder` or `allowed_folder`. Nothing is ever read from a URL.
    std::filesystem::path allowed_folder{};

    Limits limits{};

    /// How each animation is made into a clip. Bad options fail the load.
    ClipOptions clips{};

    /// Gives each morph target of each node a curve in the skeleton, and reads the channels of
    /// morph weights into the clips, which last as long as those do. See `NodeInfo::first_curve`.
    bool morph_weights = false;

    /// As `morph_weights`, and also reads the targets' vertices into `Primitive::targets`.
    bool morph_targets = false;

    /// Reads `Primitive::material`, `Primitive::texture_coordinates`, and the bytes of the images
    /// that are base colours. An image that is missing or not allowed gives only a warning.
    bool materials = false;

    /// Reads `Primitive::colors`.
    bool vertex_colors = false;

    /// Decodes `KHR_draco_mesh_compression`, if `has_draco()`. The meshes are held to `limits`, but
    /// a corrupt stream can cost the Draco library time and memory beyond them. Leave this off for
    /// files that you do not trust.
    bool draco = false;
};

/// Whether this build has the Draco library: the CMake option `ORRERY_USE_DRACO`.
ORRERY_GLTF_API bool has_draco() noexcept;

/// Reads a `.gltf` or a `.glb`, told apart by content, in time and memory linear in its size. An
/// error names the file and the element at fault. Several threads may load at once.
ORRERY_GLTF_API Result<Model> load(const std::filesystem::path& file,
                                   const LoadOptions& options = {}) noexcept;

/// As `load`, from the bytes of a file. The model does not refer to `bytes`. Messages call the file
/// `name`. No file is opened unless `options` has a `buffer_folder`.
ORRERY_GLTF_API Result<Model> load_from_memory(std::span<const std::byte> bytes,
                                               std::string_view name,
                                               const LoadOptions& options = {}) noexcept;

}  // namespace orrery::gltf
