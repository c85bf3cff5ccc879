#include "c/model.hpp"

#include <utility>

using namespace orrery;
using namespace orrery::c;

namespace {

/// Fills `place` with `describe(entry)`, for the entry that `find()` gives, which is null if an
/// index was out of range.
template <class Struct, class Find, class Describe>
OrreryStatus describe_part(const char* name, const OrreryModel* model, Struct* place,
                           const Find& find, const Describe& describe) {
    Call call(name);
    return call.need(model, place).sized(place).run([&] {
        const auto* const entry = find();
        if (call.check(entry != nullptr, ORRERY_ERROR_INVALID_ARGUMENT); entry != nullptr) {
            fill(place, describe(*entry));
        }
    });
}

template <class Entries>
const auto* entry_at(const Entries& entries, uint32_t index) {
    return index < entries.size() ? &entries[index] : nullptr;
}

const gltf::Primitive* primitive_at(const OrreryModel* model, uint32_t mesh, uint32_t index) {
    const gltf::Mesh* const found = entry_at(model->value.meshes(), mesh);
    return found != nullptr ? entry_at(found->primitives, index) : nullptr;
}

/// An array of the model as C has it, which is null if it is empty.
template <class Number, class Entry>
const Number* numbers_of(std::span<const Entry> entries) {
    return entries.empty() ? nullptr : reinterpret_cast<const Number*>(entries.data());
}

uint32_t count_of(const auto& entries) { return static_cast<uint32_t>(entries.size()); }

OrreryFilter filter_of(std::optional<gltf::TextureFilter> filter) {
    return !filter                                  ? ORRERY_FILTER_NONE
           : *filter == gltf::TextureFilter::linear ? ORRERY_FILTER_LINEAR
                                                    : ORRERY_FILTER_NEAREST;
}

OrreryTexture texture_of(const std::optional<gltf::Texture>& given) {
    static_assert(
        static_cast<int>(gltf::TextureWrap::mirrored_repeat) == ORRERY_TEXTURE_MIRRORED_REPEAT &&
        static_cast<int>(gltf::TextureWrap::clamp_to_edge) == ORRERY_TEXTURE_CLAMP_TO_EDGE);
    const gltf::Texture texture = given.value_or(gltf::Texture{.image = no_index});
    return {.image = texture.image,
            .wrap_u = static_cast<OrreryTextureWrap>(texture.wrap_u),
            .wrap_v = static_cast<OrreryTextureWrap>(texture.wrap_v),
            .magnification = filter_of(texture.magnification),
            .minification = filter_of(texture.minification),
            .mipmaps = filter_of(texture.mipmaps)};
}

OrreryModelMaterial material_of(const gltf::Primitive& primitive) {
    static_assert(static_cast<int>(gltf::AlphaMode::mask) == ORRERY_ALPHA_MASK &&
                  static_cast<int>(gltf::AlphaMode::blend) == ORRERY_ALPHA_BLEND);
    const gltf::Material& material = primitive.material;
    const std::array<float, 4>& color = primitive.base_color;
    return {.struct_size = 0,
            .base_color = {color[0], color[1], color[2], color[3]},
            .base_color_texture = texture_of(material.base_color_texture),
            .emission = {material.emission[0], material.emission[1], material.emission[2]},
            .alpha_mode = static_cast<OrreryAlphaMode>(material.alpha_mode),
            .alpha_cutoff = material.alpha_cutoff,
            .double_sided = material.double_sided,
            .unlit = material.unlit};
}

OrreryModelPrimitive geometry_of(const gltf::Primitive& primitive) {
    return {.struct_size = 0,
            .target_count = count_of(primitive.targets),
            .vertex_count = primitive.positions.size(),
            .positions = numbers_of<OrreryVec3>(primitive.positions),
            .normals = numbers_of<OrreryVec3>(primitive.normals),
            .texture_coordinates = numbers_of<float>(primitive.texture_coordinates),
            .colors = numbers_of<float>(primitive.colors),
            .joints = numbers_of<uint16_t>(primitive.joints),
            .weights = numbers_of<float>(primitive.weights),
            .indices = primitive.indices.data(),
            .index_count = primitive.indices.size()};
}

}  // namespace

OrreryModel::OrreryModel(gltf::Model model) : value(std::move(model)), skeleton{value.skeleton()} {
    for (const gltf::AnimationInfo& animation : value.animations()) {
        clips.push_back({animation.clip});
    }
    for (const gltf::SkinInfo& skin : value.skins()) {
        skins.push_back({skin.skin});
    }
}

void orrery_model_destroy(OrreryModel* model) { delete model; }

OrreryStatus orrery_model_info(const OrreryModel* model, OrreryModelInfo* info) {
    return Call(__func__).need(model, info).sized(info).run([&] {
        const gltf::Model& file = model->value;
        fill(info, {.struct_size = 0,
                    .node_count = count_of(file.nodes()),
                    .scene_count = count_of(file.scenes()),
                    .default_scene = static_cast<uint32_t>(file.default_scene()),
                    .animation_count = count_of(file.animations()),
                    .skin_count = count_of(file.skins()),
                    .mesh_count = count_of(file.meshes()),
                    .image_count = count_of(file.images()),
                    .skeleton = &model->skeleton});
    });
}

OrreryStatus orrery_model_warnings(const OrreryModel* model, const char** warnings, size_t capacity,
                                   size_t* count) {
    return Call(__func__).need(model).list(warnings, capacity, count).run([&] {
        write_list(model->value.warnings(), warnings, capacity, count);
    });
}

OrreryStatus orrery_model_instantiate(const OrreryModel* model, OrreryHierarchy* scene,
                                      OrreryNode parent, uint32_t scene_index, OrreryNode* nodes,
                                      size_t count, OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    call.need(model).check(model == nullptr || count == model->value.nodes().size(),
                           ORRERY_ERROR_SIZE_MISMATCH);
    const std::span<Node> made = new_nodes(call, nodes, count);
    return call.run([&] {
        const gltf::Placement placement = model->value.instantiate(
            scene->value, node_of(parent),
            scene_index != no_index ? std::optional<size_t>(scene_index) : std::nullopt);
        if (placement) {
            std::copy(placement.nodes.begin(), placement.nodes.end(), made.begin());
        } else {
            std::fill(made.begin(), made.end(), detail::dead_node);
        }
        return placement.status;
    });
}

uint32_t orrery_model_find_node(const OrreryModel* model, const char* name) {
    return model != nullptr && name != nullptr ? model->value.find_node(name).value_or(no_index)
                                               : no_index;
}

uint32_t orrery_model_find_animation(const OrreryModel* model, const char* name) {
    return model != nullptr && name != nullptr
               ? model->value.find_animation(name).value_or(no_index)
               : no_index;
}

// Nodes, animations and skins

OrreryStatus orrery_model_node(const OrreryModel* model, uint32_t index, OrreryModelNode* node) {
    const auto find = [&] { return entry_at(model->value.nodes(), index); };
    return describe_part(__func__, model, node, find, [](const gltf::NodeInfo& entry) {
        return OrreryModelNode{.struct_size = 0,
                               .mesh = entry.mesh.value_or(no_index),
                               .skin = entry.skin.value_or(no_index),
                               .hidden = entry.hidden,
                               .first_curve = entry.first_curve,
                               .curve_count = entry.curve_count,
                               .name = entry.name.c_str(),
                               .children = entry.children.data(),
                               .child_count = entry.children.size()};
    });
}

OrreryStatus orrery_model_scene(const OrreryModel* model, uint32_t index, OrreryModelScene* scene) {
    const auto find = [&] { return entry_at(model->value.scenes(), index); };
    return describe_part(__func__, model, scene, find, [](const gltf::SceneInfo& entry) {
        return OrreryModelScene{0, entry.name.c_str(), entry.roots.data(), entry.roots.size()};
    });
}

OrreryStatus orrery_model_animation(const OrreryModel* model, uint32_t index,
                                    OrreryModelAnimation* animation) {
    const auto find = [&] { return entry_at(model->value.animations(), index); };
    return describe_part(__func__, model, animation, find, [&](const gltf::AnimationInfo& entry) {
        return OrreryModelAnimation{0, entry.name.c_str(), &model->clips[index]};
    });
}

OrreryStatus orrery_model_skin(const OrreryModel* model, uint32_t index, OrreryModelSkin* skin) {
    const auto find = [&] { return entry_at(model->value.skins(), index); };
    return describe_part(__func__, model, skin, find, [&](const gltf::SkinInfo& entry) {
        return OrreryModelSkin{0, entry.name.c_str(), &model->skins[index]};
    });
}

// Meshes

OrreryStatus orrery_model_mesh(const OrreryModel* model, uint32_t index, OrreryModelMesh* mesh) {
    const auto find = [&] { return entry_at(model->value.meshes(), index); };
    return describe_part(__func__, model, mesh, find, [](const gltf::Mesh& entry) {
        return OrreryModelMesh{0, count_of(entry.primitives), entry.name.c_str()};
    });
}

OrreryStatus orrery_model_primitive(const OrreryModel* model, uint32_t mesh, uint32_t index,
                                    OrreryModelPrimitive* primitive) {
    const auto find = [&] { return primitive_at(model, mesh, index); };
    return describe_part(__func__, model, primitive, find, geometry_of);
}

OrreryStatus orrery_model_morph_target(const OrreryModel* model, uint32_t mesh, uint32_t primitive,
                                       uint32_t index, OrreryModelMorphTarget* target) {
    const auto find = [&] {
        const gltf::Primitive* const found = primitive_at(model, mesh, primitive);
        return found != nullptr ? entry_at(found->targets, index) : nullptr;
    };
    return describe_part(__func__, model, target, find, [](const gltf::MorphTarget& entry) {
        return OrreryModelMorphTarget{0, numbers_of<OrreryVec3>(entry.positions),
                                      numbers_of<OrreryVec3>(entry.normals)};
    });
}

// Materials

OrreryStatus orrery_model_material(const OrreryModel* model, uint32_t mesh, uint32_t primitive,
                                   OrreryModelMaterial* material) {
    const auto find = [&] { return primitive_at(model, mesh, primitive); };
    return describe_part(__func__, model, material, find, material_of);
}

OrreryStatus orrery_model_image(const OrreryModel* model, uint32_t index, OrreryModelImage* image) {
    const auto find = [&] { return entry_at(model->value.images(), index); };
    return describe_part(__func__, model, image, find, [](const gltf::Image& entry) {
        return OrreryModelImage{0, entry.name.c_str(), entry.mime_type.c_str(),
                                numbers_of<std::byte>(entry.bytes), entry.bytes.size()};
    });
}
