/// @file
/// `orrery::gltf::Model`.
///
/// Every index is a position in the file's array of that name, and one that is out of range is
/// refused. Every pointer in these structs is borrowed from the model. Names are never null, and
/// are safe to print.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/clip.h>
#include <orrery/c/hierarchy.h>
#include <orrery/c/skeleton.h>
#include <orrery/c/skin.h>
#include <orrery/c/values.h>

/// What was read from a glTF file. It never changes, and any threads may use it at once.
typedef struct OrreryModel OrreryModel;

ORRERY_C_API void orrery_model_destroy(OrreryModel* model);

typedef struct OrreryModelInfo {
    uint32_t struct_size;
    uint32_t node_count;
    uint32_t scene_count;  ///< A file without scenes is given one that has all its roots.
    uint32_t default_scene;
    uint32_t animation_count;
    uint32_t skin_count;
    uint32_t mesh_count;
    uint32_t image_count;  ///< 0 without `ORRERY_GLTF_MATERIALS`.

    /// Joint i is node i, with its name, its parent and its local.
    const OrrerySkeleton* skeleton;
} OrreryModelInfo;

ORRERY_C_API OrreryStatus orrery_model_info(const OrreryModel* model, OrreryModelInfo* info);

/// A list of what was left out or corrected, borrowed from the model.
ORRERY_C_API OrreryStatus orrery_model_warnings(const OrreryModel* model, const char** warnings,
                                                size_t capacity, size_t* count);

/// Creates the nodes of one of the file's scenes under `parent`: of the default one, if
/// `scene_index` is `ORRERY_NO_INDEX`. `count` is the model's `node_count`, and `nodes[i]` receives
/// the handle of its node i, or null if that is outside the scene. To animate them, give `nodes` to
/// `orrery_rig_adopt`.
ORRERY_C_API OrreryStatus orrery_model_instantiate(const OrreryModel* model, OrreryHierarchy* scene,
                                                   OrreryNode parent, uint32_t scene_index,
                                                   OrreryNode* nodes, size_t count,
                                                   OrreryRefusal* refusal);

/// The first of this name. `ORRERY_NO_INDEX` if there is none, or given null.
ORRERY_C_API uint32_t orrery_model_find_node(const OrreryModel* model, const char* name);
ORRERY_C_API uint32_t orrery_model_find_animation(const OrreryModel* model, const char* name);

/// @name Nodes, animations and skins
/// @{

typedef struct OrreryModelNode {
    uint32_t struct_size;
    uint32_t mesh;      ///< Or `ORRERY_NO_INDEX`.
    uint32_t skin;      ///< Or `ORRERY_NO_INDEX`.
    OrreryBool hidden;  ///< The file says not to draw its mesh, nor those below it.

    /// The weight of the mesh's morph target i is the curve numbered `first_curve + i`.
    uint32_t first_curve, curve_count;

    const char* name;
    const uint32_t* children;
    size_t child_count;
} OrreryModelNode;

typedef struct OrreryModelScene {
    uint32_t struct_size;
    const char* name;
    const uint32_t* roots;
    size_t root_count;
} OrreryModelScene;

typedef struct OrreryModelAnimation {
    uint32_t struct_size;
    const char* name;
    const OrreryClip* clip;
} OrreryModelAnimation;

typedef struct OrreryModelSkin {
    uint32_t struct_size;
    const char* name;
    const OrrerySkin* skin;
} OrreryModelSkin;

ORRERY_C_API OrreryStatus orrery_model_node(const OrreryModel* model, uint32_t index,
                                            OrreryModelNode* node);
ORRERY_C_API OrreryStatus orrery_model_scene(const OrreryModel* model, uint32_t index,
                                             OrreryModelScene* scene);
ORRERY_C_API OrreryStatus orrery_model_animation(const OrreryModel* model, uint32_t index,
                                                 OrreryModelAnimation* animation);
ORRERY_C_API OrreryStatus orrery_model_skin(const OrreryModel* model, uint32_t index,
                                            OrreryModelSkin* skin);

/// @}
/// @name Meshes
/// @{

typedef struct OrreryModelMesh {
    uint32_t struct_size;
    uint32_t primitive_count;  ///< Of those that could be read.
    const char* name;
} OrreryModelMesh;

/// Triangles of one material, decoded and checked, so that they can go to a GPU as they are. An
/// array of vertices is packed, and is null if the primitive lacks it or it was not asked for.
typedef struct OrreryModelPrimitive {
    uint32_t struct_size;
    uint32_t target_count;  ///< Its morph targets.
    size_t vertex_count;
    const OrreryVec3* positions;
    const OrreryVec3* normals;
    const float* texture_coordinates;  ///< Two for each vertex.
    const float* colors;               ///< Four for each vertex: linear red, green, blue and alpha.
    const uint16_t* joints;            ///< Four entries of the palette for each vertex.
    const float* weights;              ///< Their four weights, which add up to 1.
    const uint32_t* indices;           ///< Three for each triangle.
    size_t index_count;
} OrreryModelPrimitive;

/// What a morph target adds to each vertex at a weight of 1. Either array may be null.
typedef struct OrreryModelMorphTarget {
    uint32_t struct_size;
    const OrreryVec3* positions;
    const OrreryVec3* normals;
} OrreryModelMorphTarget;

ORRERY_C_API OrreryStatus orrery_model_mesh(const OrreryModel* model, uint32_t index,
                                            OrreryModelMesh* mesh);
ORRERY_C_API OrreryStatus orrery_model_primitive(const OrreryModel* model, uint32_t mesh,
                                                 uint32_t index, OrreryModelPrimitive* primitive);
ORRERY_C_API OrreryStatus orrery_model_morph_target(const OrreryModel* model, uint32_t mesh,
                                                    uint32_t primitive, uint32_t index,
                                                    OrreryModelMorphTarget* target);

/// @}
/// @name Materials
/// @{

typedef uint32_t OrreryAlphaMode;
enum ORRERY_UINT32 { ORRERY_ALPHA_OPAQUE = 0, ORRERY_ALPHA_MASK = 1, ORRERY_ALPHA_BLEND = 2 };

typedef uint32_t OrreryTextureWrap;
enum ORRERY_UINT32 {
    ORRERY_TEXTURE_REPEAT = 0,
    ORRERY_TEXTURE_MIRRORED_REPEAT = 1,
    ORRERY_TEXTURE_CLAMP_TO_EDGE = 2
};

typedef uint32_t OrreryFilter;
enum ORRERY_UINT32 {
    ORRERY_FILTER_LINEAR = 0,
    ORRERY_FILTER_NEAREST = 1,
    ORRERY_FILTER_NONE = 2  ///< Only as `mipmaps`: the image is to have none.
};

/// An image and how to sample it. Its colours are sRGB, and (0, 0) is its top left corner.
typedef struct OrreryTexture {
    uint32_t image;  ///< `ORRERY_NO_INDEX` if there is no texture.
    OrreryTextureWrap wrap_u, wrap_v;
    OrreryFilter magnification, minification, mipmaps;
} OrreryTexture;

/// How a primitive looks. Without `ORRERY_GLTF_MATERIALS`, only `base_color` is from the file.
typedef struct OrreryModelMaterial {
    uint32_t struct_size;
    float base_color[4];  ///< Linear. Multiply it by the texture and the colours of the vertices.
    OrreryTexture base_color_texture;
    float emission[3];
    OrreryAlphaMode alpha_mode;
    float alpha_cutoff;
    OrreryBool double_sided;
    OrreryBool unlit;
} OrreryModelMaterial;

typedef struct OrreryModelImage {
    uint32_t struct_size;
    const char* name;
    const char* mime_type;  ///< As the file states it, which it need not.

    /// A PNG, a JPEG or the like, neither decoded nor checked. Null if it was not read.
    const void* data;
    size_t bytes;
} OrreryModelImage;

ORRERY_C_API OrreryStatus orrery_model_material(const OrreryModel* model, uint32_t mesh,
                                                uint32_t primitive, OrreryModelMaterial* material);
ORRERY_C_API OrreryStatus orrery_model_image(const OrreryModel* model, uint32_t index,
                                             OrreryModelImage* image);

/// @}
