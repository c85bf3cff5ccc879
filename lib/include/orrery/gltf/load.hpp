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

/// How much a caller wants a part of a model. The nodes and the scenes need no buffer, and are
/// always read.
enum class Need : std::uint8_t {
    skip,      ///< Not read, and so not checked.
    optional,  ///< Left out, with a warning, if its buffer cannot be had or its data not be used.
    required,  ///< The same is an error.
};

/// A file past a limit is refused before the memory is taken.
struct Limits {
    /// The model's file and the buffer files that are read, together.
    std::uint64_t file_bytes = std::uint64_t{1} << 30;

    /// JSON arrays and objects inside each other. A tree of nodes adds nothing, however deep.
    std::size_t json_depth = 128;

    /// The `count` of one accessor.
    std::uint64_t accessor_elements = std::uint64_t{1} << 26;

    /// All that is decoded may take `decoded_bytes`, and `decoded_bytes_per_file_byte` more for
    /// each byte read, so that a small file cannot claim much memory.
    std::uint64_t decoded_bytes = std::uint64_t{64} << 20;
    std::uint64_t decoded_bytes_per_file_byte = 32;
};

struct LoadOptions {
    /// A mesh loses only the primitives that cannot be had, and keeps its name even when skipped.
    Need meshes = Need::optional;

    /// Each of these is read whole or not at all, so that positions are always those of the file.
    Need animations = Need::required;
    Need skins = Need::required;

    /// Where the paths of buffers start. By default, the folder of the model's file.
    std::filesystem::path buffer_folder{};

    /// Buffers are read only from that folder and below, after links have been followed, and from
    /// this one and below. Nothing is ever read from a URL.
    std::filesystem::path allowed_folder{};

    Limits limits{};
};

/// Reads a `.gltf` or a `.glb`, told apart by content, in time and memory linear in its size. An
/// error names the file and the element at fault. Calls may overlap each other.
ORRERY_GLTF_API Result<Model> load(const std::filesystem::path& file,
                                   const LoadOptions& options = {}) noexcept;

/// The same, from the bytes of a file, which are not kept. `name` stands for it in messages. No
/// file is opened unless `options` has a `buffer_folder`.
ORRERY_GLTF_API Result<Model> load_from_memory(std::span<const std::byte> bytes,
                                               std::string_view name,
                                               const LoadOptions& options = {}) noexcept;

}  // namespace orrery::gltf
