#include "checks.h"

#include <stdio.h>

/// The binary chunk of `triangle_json`.
static const struct {
    float positions[3][3];
    float ups[3][3];
    float coordinates[3][2];
    float weights[3][4];
    uint16_t joints[3][4];
    char image[4];
} triangle_data = {
    {{0, 0, 0}, {2, 0, 0}, {0, 3, 0}}, {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}},
    {{0, 0}, {0.5F, 0}, {0, 0.25F}},   {{1, 0, 0, 0}, {1, 0, 0, 0}, {0.75F, 0.25F, 0, 0}},
    {{0}, {0}, {1, 0, 0, 0}},          "PNG"};

/// A file with one of everything. Apostrophes stand for quotation marks.
static const char triangle_json[] =
    "{'asset': {'version': '2.0'}, 'extensionsRequired': ['ACME_unheard_of'],"
    "'scene': 1, 'scenes': [{'nodes': [2]}, {'name': 'stage', 'nodes': [0]}],"
    "'nodes': [{'name': 'sail', 'mesh': 0, 'skin': 0, 'children': [1]}, {},"
    "  {'extensions': {'KHR_node_visibility': {'visible': false}}}],"
    "'skins': [{'name': 'mast', 'joints': [1, 0]}],"
    "'meshes': [{'name': 'cloth', 'primitives': [{'material': 0, 'targets': [{'POSITION': 1}],"
    "  'attributes': {'POSITION': 0, 'NORMAL': 1, 'TEXCOORD_0': 2, 'COLOR_0': 3,"
    "                 'WEIGHTS_0': 3, 'JOINTS_0': 4}}]}],"
    "'materials': [{'alphaMode': 'MASK', 'alphaCutoff': 0.25, 'doubleSided': true,"
    "  'emissiveFactor': [0, 0.5, 0], 'pbrMetallicRoughness':"
    "  {'baseColorFactor': [0.5, 0.25, 0, 1], 'baseColorTexture': {'index': 0}}}],"
    "'textures': [{'source': 0, 'sampler': 0}],"
    "'samplers': [{'magFilter': 9728, 'minFilter': 9729, 'wrapS': 33071, 'wrapT': 33648}],"
    "'images': [{'name': 'stripes', 'bufferView': 1, 'mimeType': 'image/png'}],"
    "'buffers': [{'byteLength': 172}],"
    "'bufferViews': [{'buffer': 0, 'byteLength': 168},"
    "  {'buffer': 0, 'byteOffset': 168, 'byteLength': 4}],"
    "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
    "  {'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
    "  {'bufferView': 0, 'byteOffset': 72, 'componentType': 5126, 'count': 3, 'type': 'VEC2'},"
    "  {'bufferView': 0, 'byteOffset': 96, 'componentType': 5126, 'count': 3, 'type': 'VEC4'},"
    "  {'bufferView': 0, 'byteOffset': 144, 'componentType': 5123, 'count': 3, 'type': 'VEC4'}]}";

enum { json_bytes = (sizeof triangle_json + 3) / 4 * 4 };

typedef struct Glb {
    uint32_t header[3], json_header[2];
    char json[json_bytes];
    uint32_t data_header[2];
    char data[sizeof triangle_data];
} Glb;

static Glb make_triangle(void) {
    Glb file = {.header = {0x46546C67, 2, sizeof file},
                .json_header = {json_bytes, 0x4E4F534A},
                .data_header = {sizeof triangle_data, 0x004E4942}};
    memset(file.json, ' ', json_bytes);
    for (size_t i = 0; triangle_json[i] != '\0'; ++i) {
        file.json[i] = (char)(triangle_json[i] == '\'' ? '"' : triangle_json[i]);
    }
    memcpy(file.data, &triangle_data, sizeof triangle_data);
    return file;
}

/// Fills the struct `place` through `function`, whose arguments between the model and it follow.
#define READ(function, model, place, ...) \
    OK(((place).struct_size = SIZE(place), function(NEED(model), __VA_ARGS__, NEED(&(place)))))

static void the_tank_is_loaded_placed_and_played(void) {
    OrreryModel* model;
    OrreryModelInfo info;
    OK(orrery_gltf_load(NEED(TANK_PATH), NULL, NEED(&model), NULL));
    OK((info.struct_size = SIZE(info), orrery_model_info(NEED(model), NEED(&info))));
    CHECK(info.node_count == 9 && info.scene_count == 1 && info.animation_count == 1 &&
          info.skin_count == 0 && info.mesh_count == 2);
    CHECK(orrery_model_find_node(model, "muzzle") == 3 &&
          orrery_model_find_node(model, "mast") == ORRERY_NO_INDEX &&
          orrery_model_find_node(model, NULL) == ORRERY_NO_INDEX);
    CHECK(orrery_model_find_animation(model, "aim") == 0 &&
          orrery_model_find_animation(model, NULL) == ORRERY_NO_INDEX);

    Stage stage = {.scene = make_scene()};
    OrreryNode nodes[9];
    GIVES(ORRERY_ERROR_SIZE_MISMATCH,
          orrery_model_instantiate(model, stage.scene, ORRERY_NULL_NODE, 0, nodes, 8, NULL));
    GIVES(ORRERY_ERROR_INVALID_ARGUMENT,
          orrery_model_instantiate(model, stage.scene, ORRERY_NULL_NODE, 1, nodes, 9, NULL));
    CHECK(nodes[8] == ORRERY_DEAD_NODE);
    OK(orrery_model_instantiate(NEED(model), NEED(stage.scene), ORRERY_NULL_NODE, ORRERY_NO_INDEX,
                                NEED(nodes), 9, NULL));
    CHECK(orrery_hierarchy_size(stage.scene) == 9 && is_at(stage.scene, nodes[3], 10, 1, -3));

    OrreryModelAnimation aim;
    READ(orrery_model_animation, model, aim, 0);
    CHECK(strcmp(aim.name, "aim") == 0);
    const OrreryLayer layer = layer_of(aim.clip);
    OK(orrery_rig_create(info.skeleton, NULL, &stage.rig));
    OK(orrery_rig_adopt(stage.rig, stage.scene, nodes, 9, &stage.hero, NULL));
    OK(orrery_rig_play(stage.rig, stage.scene, stage.hero, &layer, 0));
    GIVES(ORRERY_ERROR_INVALID_ARGUMENT, orrery_model_animation(model, 1, &aim));
    orrery_model_destroy(model);
    CHECK(is_near(x_after(stage, 1, 3), 7));
    destroy_stage(stage);
}

static OrreryModel* load_triangle(OrreryGltfExtras extras) {
    const Glb file = make_triangle();
    OrreryModel* model;
    OK(orrery_gltf_load_from_memory(NEED(&file), sizeof file, NEED("triangle"),
                                    &(OrreryGltfOptions){.struct_size = SIZE(OrreryGltfOptions),
                                                         .meshes = ENUM(ORRERY_NEED_REQUIRED, 4),
                                                         .animations = ENUM(ORRERY_NEED_SKIP, 4),
                                                         .skins = ENUM(ORRERY_NEED_OPTIONAL, 4),
                                                         .extras = ENUM(extras, 32)},
                                    NEED(&model), NULL));
    return model;
}

static void nodes_scenes_skins_and_warnings_are_read(void) {
    OrreryModel* const model = load_triangle(ORRERY_GLTF_MORPH_WEIGHTS);
    OrreryModelNode node;
    READ(orrery_model_node, model, node, 0);
    CHECK(strcmp(node.name, "sail") == 0 && node.mesh == 0 && node.skin == 0 && !node.hidden);
    CHECK(node.child_count == 1 && node.children[0] == 1 && node.first_curve == 0 &&
          node.curve_count == 1);
    READ(orrery_model_node, model, node, 2);
    CHECK(strcmp(node.name, "") == 0 && node.mesh == ORRERY_NO_INDEX &&
          node.skin == ORRERY_NO_INDEX && node.hidden);

    OrreryModelInfo info = {.struct_size = sizeof info};
    OrreryModelScene scene;
    OrreryModelSkin skin;
    OK(orrery_model_info(model, &info));
    READ(orrery_model_scene, model, scene, info.default_scene);
    READ(orrery_model_skin, model, skin, 0);
    CHECK(strcmp(scene.name, "stage") == 0 && scene.root_count == 1 && scene.roots[0] == 0);
    CHECK(strcmp(skin.name, "mast") == 0 && orrery_skin_joints(skin.skin)[0] == 1);

    const char* warning;
    size_t count;
    OK(orrery_model_warnings(NEED(model), NEED(&warning), 1, NEED(&count)));
    // The other is that the morph target's vertices were not read.
    CHECK(count == 2 && strstr(warning, "ACME_unheard_of") != NULL);

    OrreryHierarchy* const hierarchy = make_scene();
    OrreryNode nodes[3];
    OK(orrery_model_instantiate(model, hierarchy, ORRERY_NULL_NODE, 0, nodes, 3, NULL));
    CHECK(nodes[0] == ORRERY_NULL_NODE && orrery_node_alive(hierarchy, nodes[2]));
    orrery_hierarchy_destroy(hierarchy);

    OrreryModelPrimitive primitive;
    OrreryModelMaterial material;
    READ(orrery_model_primitive, model, primitive, 0, 0);
    READ(orrery_model_material, model, material, 0, 0);
    CHECK(primitive.texture_coordinates == NULL && primitive.colors == NULL &&
          primitive.target_count == 0);
    CHECK(material.base_color_texture.image == ORRERY_NO_INDEX && info.image_count == 0);
    orrery_model_destroy(model);
}

static void meshes_and_materials_are_read(void) {
    OrreryModel* const model = load_triangle(ORRERY_GLTF_MORPH_TARGETS | ORRERY_GLTF_MATERIALS |
                                             ORRERY_GLTF_VERTEX_COLORS | ORRERY_GLTF_DRACO);
    OrreryModelMesh mesh;
    OrreryModelPrimitive part;
    OrreryModelMorphTarget target;
    READ(orrery_model_mesh, model, mesh, 0);
    READ(orrery_model_primitive, model, part, 0, 0);
    READ(orrery_model_morph_target, model, target, 0, 0, 0);
    CHECK(strcmp(mesh.name, "cloth") == 0 && mesh.primitive_count == 1 && part.target_count == 1);
    CHECK(part.vertex_count == 3 && is_vec3(part.positions[2], 0, 3, 0) &&
          is_vec3(part.normals[2], 0, 0, 1));
    CHECK(part.index_count == 3 && part.indices[2] == 2 && part.texture_coordinates[5] == 0.25F &&
          part.colors[9] == 0.25F);
    CHECK(part.joints[8] == 1 && part.weights[8] == 0.75F &&
          is_vec3(target.positions[1], 0, 0, 1) && target.normals == NULL);
    GIVES(ORRERY_ERROR_INVALID_ARGUMENT, orrery_model_primitive(model, 1, 0, &part));
    GIVES(ORRERY_ERROR_INVALID_ARGUMENT, orrery_model_morph_target(model, 0, 1, 0, &target));
    GIVES(ORRERY_ERROR_INVALID_ARGUMENT, orrery_model_morph_target(model, 0, 0, 1, &target));

    OrreryModelMaterial look;
    OrreryModelImage image;
    READ(orrery_model_material, model, look, 0, 0);
    const OrreryTexture texture = look.base_color_texture;
    READ(orrery_model_image, model, image, texture.image);
    CHECK(look.base_color[1] == 0.25F && look.emission[1] == 0.5F && look.double_sided &&
          !look.unlit);
    CHECK(look.alpha_mode == ORRERY_ALPHA_MASK && look.alpha_cutoff == 0.25F);
    CHECK(texture.wrap_u == ORRERY_TEXTURE_CLAMP_TO_EDGE &&
          texture.wrap_v == ORRERY_TEXTURE_MIRRORED_REPEAT);
    CHECK(texture.magnification == ORRERY_FILTER_NEAREST &&
          texture.minification == ORRERY_FILTER_LINEAR && texture.mipmaps == ORRERY_FILTER_NONE);
    CHECK(strcmp(image.name, "stripes") == 0 && strcmp(image.mime_type, "image/png") == 0 &&
          image.bytes == 4 && strcmp(image.data, "PNG") == 0);
    orrery_model_destroy(model);
}

static void skipped_parts_are_left_out(void) {
    const OrreryGltfOptions options = {
        .struct_size = sizeof options, .meshes = ORRERY_NEED_SKIP, .animations = ORRERY_NEED_SKIP};
    OrreryModel* model;
    OrreryModelInfo info = {.struct_size = sizeof info};
    OrreryModelMesh mesh;
    OK(orrery_gltf_load(TANK_PATH, &options, &model, NULL));
    OK(orrery_model_info(model, &info));
    READ(orrery_model_mesh, model, mesh, 1);
    CHECK(info.animation_count == 0 && strcmp(mesh.name, "steel box") == 0 &&
          mesh.primitive_count == 0);
    orrery_model_destroy(model);
}

static void each_limit_refuses_the_tank(void) {
    const uint32_t size = sizeof(OrreryGltfOptions);
    const OrreryGltfOptions tight[] = {{.struct_size = size, .max_file_bytes = 100},
                                       {.struct_size = size, .max_json_depth = 1},
                                       {.struct_size = size, .max_accessor_elements = 2},
                                       {.struct_size = size, .clip_tolerance = -1}};
    for (size_t i = 0; i < sizeof tight / sizeof *tight; ++i) {
        OrreryModel* model;
        OrreryRefusal refusal;
        GIVES(ORRERY_ERROR_BAD_ASSET, orrery_gltf_load(TANK_PATH, &tight[i], &model, &refusal));
        CHECK(model == NULL && strstr(refusal.message, "tank.gltf") != NULL);
    }
}

static void a_long_message_keeps_its_cause_and_its_characters_whole(void) {
    // Letters of two bytes, after one byte or none, so that each cut meets both alignments.
    for (size_t lead = 0; lead < 2; ++lead) {
        char name[2048] = "x";
        for (size_t i = 0; i < 1000; ++i) {
            name[lead + 2 * i] = '\xC3';
            name[lead + 2 * i + 1] = '\xA9';
        }
        name[lead + 2000] = lead != 0 ? 'x' : '\0';
        OrreryModel* model;
        OrreryRefusal refusal;
        GIVES(ORRERY_ERROR_BAD_ASSET,
              orrery_gltf_load_from_memory("{}", 2, name, NULL, &model, &refusal));
        CHECK(strstr(refusal.message, "\xC3\xA9...\xC3\xA9") != NULL &&
              strstr(refusal.message, "has no asset.version") != NULL);
    }
}

static void without_the_reader_every_call_says_so(void) {
    const OrreryStatus absent = ORRERY_ERROR_NO_GLTF;
    OrreryModel* model;
    OrreryRefusal refusal;
    OrreryNode node;
    GIVES(absent, orrery_gltf_load(TANK_PATH, NULL, &model, &refusal));
    CHECK(model == NULL && strstr(refusal.message, "without glTF") != NULL);
    GIVES(absent, orrery_gltf_load_from_memory("{}", 2, "file", NULL, &model, NULL));
    OrreryHierarchy* const scene = make_scene();
    GIVES(absent, orrery_model_instantiate(model, scene, ORRERY_NULL_NODE, 0, &node, 1, NULL));
    orrery_hierarchy_destroy(scene);
    CHECK(node == ORRERY_DEAD_NODE);
    GIVES(absent, orrery_model_info(model, NULL));
    GIVES(absent, orrery_model_primitive(model, 0, 0, NULL));
}

void test_gltf(void) {
    if (!orrery_has_gltf()) {
        puts("Skipped the tests of the glTF reader, which this build leaves out.");
        without_the_reader_every_call_says_so();
        return;
    }
    the_tank_is_loaded_placed_and_played();
    nodes_scenes_skins_and_warnings_are_read();
    meshes_and_materials_are_read();
    skipped_parts_are_left_out();
    each_limit_refuses_the_tank();
    a_long_message_keeps_its_cause_and_its_characters_whole();
}
