/// @file
/// `orrery::gltf::load`. model.h has the calls that read what it gives.
///
/// A library that was built without the glTF reader has these functions too, and refuses them with
/// `ORRERY_ERROR_NO_GLTF`.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/model.h>

ORRERY_C_API OrreryBool orrery_has_gltf(void);

/// Whether a part of a model is read, and what happens if it is missing or unusable.
typedef uint32_t OrreryNeed;
enum ORRERY_UINT32 {
    ORRERY_NEED_DEFAULT = 0,   ///< Meshes are optional; animations and skins are required.
    ORRERY_NEED_SKIP = 1,      ///< Not read, and so not checked.
    ORRERY_NEED_OPTIONAL = 2,  ///< Read if possible, and otherwise left out with a warning.
    ORRERY_NEED_REQUIRED = 3   ///< Read if possible, and otherwise the load fails.
};

/// Flags: what is read only if it is asked for.
typedef uint32_t OrreryGltfExtras;
enum ORRERY_UINT32 {
    ORRERY_GLTF_MORPH_WEIGHTS = 1,  ///< As curves of the skeleton and the clips.
    ORRERY_GLTF_MORPH_TARGETS = 2,  ///< Their vertices, and their weights too.
    ORRERY_GLTF_MATERIALS = 4,      ///< With texture coordinates and the images of base colours.
    ORRERY_GLTF_VERTEX_COLORS = 8,
    ORRERY_GLTF_DRACO = 16  ///< Meshes in that codec, if the library was built with it.
};

/// `orrery::gltf::LoadOptions`, with its `Limits`.
typedef struct OrreryGltfOptions {
    uint32_t struct_size;
    OrreryNeed meshes;
    OrreryNeed animations;
    OrreryNeed skins;
    OrreryGltfExtras extras;
    float clip_tolerance;  ///< As `OrreryClipOptions::tolerance`.

    /// The folder that the file's paths are relative to. If null, that of the file.
    const char* buffer_folder;

    /// Null, or a second folder that those paths may lead into. No other file is opened.
    const char* allowed_folder;

    uint64_t max_file_bytes;         ///< Of all the files that are read.
    uint64_t max_json_depth;         ///< The levels of nested JSON that are parsed.
    uint64_t max_accessor_elements;  ///< The `count` of one accessor.

    /// Decoded data may take the first, plus the second for each byte of the files.
    uint64_t max_decoded_bytes, max_decoded_bytes_per_file_byte;
} OrreryGltfOptions;

/// Reads a `.gltf` or a `.glb`. `options` may be null. A file that cannot be loaded gives
/// `ORRERY_ERROR_BAD_ASSET`, and a message that names it and the element at fault. Several threads
/// may load at once.
ORRERY_C_API OrreryStatus orrery_gltf_load(const char* path, const OrreryGltfOptions* options,
                                           OrreryModel** model, OrreryRefusal* refusal);

/// The same, from the bytes of a file, which messages call `name`. No file is opened unless
/// `options` has a `buffer_folder`.
ORRERY_C_API OrreryStatus orrery_gltf_load_from_memory(const void* data, size_t bytes,
                                                       const char* name,
                                                       const OrreryGltfOptions* options,
                                                       OrreryModel** model, OrreryRefusal* refusal);
