// gltf.h and model.h in a build without the reader, where no model can be made. Every build exports
// the same functions, so that one binding serves for all.

#include "c/objects.hpp"

using namespace orrery;
using namespace orrery::c;

namespace {

OrreryStatus refuse_gltf(Call call) {
    return call.check(false, ORRERY_ERROR_NO_GLTF).run([] {});
}

OrreryStatus refuse_load(const char* name, OrreryModel** model, OrreryRefusal* refusal) {
    return refuse_gltf(Call(name, refusal).check(false, ORRERY_ERROR_NO_GLTF).output(model));
}

}  // namespace

OrreryBool orrery_has_gltf() { return false; }

OrreryStatus orrery_gltf_load(const char* /*path*/, const OrreryGltfOptions* /*options*/,
                              OrreryModel** model, OrreryRefusal* refusal) {
    return refuse_load(__func__, model, refusal);
}

OrreryStatus orrery_gltf_load_from_memory(const void* /*data*/, size_t /*bytes*/,
                                          const char* /*name*/,
                                          const OrreryGltfOptions* /*options*/, OrreryModel** model,
                                          OrreryRefusal* refusal) {
    return refuse_load(__func__, model, refusal);
}

void orrery_model_destroy(OrreryModel* /*model*/) {}

OrreryStatus orrery_model_instantiate(const OrreryModel* /*model*/, OrreryHierarchy* scene,
                                      OrreryNode /*parent*/, uint32_t /*scene_index*/,
                                      OrreryNode* nodes, size_t count, OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    new_nodes(call.check(false, ORRERY_ERROR_NO_GLTF), nodes, count);
    return refuse_gltf(call);
}

uint32_t orrery_model_find_node(const OrreryModel* /*model*/, const char* /*name*/) {
    return no_index;
}

uint32_t orrery_model_find_animation(const OrreryModel* /*model*/, const char* /*name*/) {
    return no_index;
}

OrreryStatus orrery_model_info(const OrreryModel* /*model*/, OrreryModelInfo* /*info*/) {
    return refuse_gltf(Call(__func__));
}

OrreryStatus orrery_model_warnings(const OrreryModel* /*model*/, const char** /*warnings*/,
                                   size_t /*capacity*/, size_t* /*count*/) {
    return refuse_gltf(Call(__func__));
}

OrreryStatus orrery_model_node(const OrreryModel* /*model*/, uint32_t /*index*/,
                               OrreryModelNode* /*node*/) {
    return refuse_gltf(Call(__func__));
}

OrreryStatus orrery_model_scene(const OrreryModel* /*model*/, uint32_t /*index*/,
                                OrreryModelScene* /*scene*/) {
    return refuse_gltf(Call(__func__));
}

OrreryStatus orrery_model_animation(const OrreryModel* /*model*/, uint32_t /*index*/,
                                    OrreryModelAnimation* /*animation*/) {
    return refuse_gltf(Call(__func__));
}

OrreryStatus orrery_model_skin(const OrreryModel* /*model*/, uint32_t /*index*/,
                               OrreryModelSkin* /*skin*/) {
    return refuse_gltf(Call(__func__));
}

OrreryStatus orrery_model_mesh(const OrreryModel* /*model*/, uint32_t /*index*/,
                               OrreryModelMesh* /*mesh*/) {
    return refuse_gltf(Call(__func__));
}

OrreryStatus orrery_model_primitive(const OrreryModel* /*model*/, uint32_t /*mesh*/,
                                    uint32_t /*index*/, OrreryModelPrimitive* /*primitive*/) {
    return refuse_gltf(Call(__func__));
}

OrreryStatus orrery_model_morph_target(const OrreryModel* /*model*/, uint32_t /*mesh*/,
                                       uint32_t /*primitive*/, uint32_t /*index*/,
                                       OrreryModelMorphTarget* /*target*/) {
    return refuse_gltf(Call(__func__));
}

OrreryStatus orrery_model_material(const OrreryModel* /*model*/, uint32_t /*mesh*/,
                                   uint32_t /*primitive*/, OrreryModelMaterial* /*material*/) {
    return refuse_gltf(Call(__func__));
}

OrreryStatus orrery_model_image(const OrreryModel* /*model*/, uint32_t /*index*/,
                                OrreryModelImage* /*image*/) {
    return refuse_gltf(Call(__func__));
}
