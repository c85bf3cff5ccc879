// Loads any bytes as a model, and uses whatever loads as an engine would: every promise that the
// headers make about a model is checked. No file is opened.
#include <orrery/animation.hpp>
#include <orrery/gltf.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

using namespace orrery;

void promise(bool kept, const char* what) {
    if (!kept) {
        std::fprintf(stderr, "broken promise: %s\n", what);
        std::abort();
    }
}

void check_plain(std::string_view text) {
    const auto is_control = [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; };
    promise(std::none_of(text.begin(), text.end(), is_control), "text is plain");
}

template <std::size_t Size>
void check_vertices(std::span<const std::array<float, Size>> elements, std::size_t count) {
    promise(elements.empty() || elements.size() == count, "an element for each vertex, or none");
    for (const auto& element : elements) {
        for (const float number : element) {
            promise(std::isfinite(number), "vertices are finite");
        }
    }
}

void check_primitive(const gltf::Model& model, const gltf::Primitive& primitive) {
    const std::size_t count = primitive.positions.size();
    promise(!primitive.indices.empty() && primitive.indices.size() % 3 == 0, "whole triangles");
    promise(*std::max_element(primitive.indices.begin(), primitive.indices.end()) < count,
            "indices are in range");
    check_vertices(primitive.positions, count);
    check_vertices(primitive.normals, count);
    check_vertices(primitive.texture_coordinates, count);
    check_vertices(primitive.colors, count);
    for (const gltf::MorphTarget& target : primitive.targets) {
        check_vertices(target.positions, count);
        check_vertices(target.normals, primitive.normals.size());
    }
    if (const auto& texture = primitive.material.base_color_texture) {
        promise(!primitive.texture_coordinates.empty(), "a texture has coordinates");
        promise(
            texture->image < model.images().size() && !model.images()[texture->image].bytes.empty(),
            "a texture's image has bytes");
    }
    promise(primitive.joints.empty() || primitive.joints.size() == count, "joints for each");
    promise(primitive.weights.size() == primitive.joints.size(), "weights go with joints");
    for (const auto& weights : primitive.weights) {
        promise(std::abs(weights[0] + weights[1] + weights[2] + weights[3] - 1) < 1e-5F,
                "weights add up to 1");
    }
}

void check_node(const gltf::Model& model, const gltf::NodeInfo& node) {
    check_plain(node.name);
    promise(!node.mesh || *node.mesh < model.meshes().size(), "a node's mesh exists");
    promise(!node.skin || *node.skin < model.skins().size(), "a node's skin exists");
    if (!node.mesh) {
        return;
    }
    for (const gltf::Primitive& primitive : model.meshes()[*node.mesh].primitives) {
        promise(primitive.targets.size() <= node.curve_count, "each morph target has a weight");
        for (const auto& joints : primitive.joints) {
            promise(!node.skin || *std::max_element(joints.begin(), joints.end()) <
                                      model.skins()[*node.skin].skin.joint_count(),
                    "joints are in the palette");
        }
    }
}

void instantiate_and_pose(const gltf::Model& model) {
    Hierarchy scene(Options{.threads = 1, .handler = [](const Refusal&) {}});
    promise(static_cast<bool>(model.instantiate(scene, scene.create())), "a model instantiates");
    if (model.nodes().empty()) {
        return;
    }
    Rig rig(model.skeleton());
    const Instance instance = rig.spawn(scene);
    promise(rig.alive(instance), "a model spawns");
    for (const gltf::AnimationInfo& animation : model.animations()) {
        promise(static_cast<bool>(rig.play(scene, instance, {.clip = animation.clip})),
                "a clip plays");
        for (const double fraction : {0.0, 0.37, 0.63}) {
            rig.advance(scene, fraction * animation.clip.duration());
        }
    }
    scene.update();
    for (const gltf::SkinInfo& entry : model.skins()) {
        std::vector<glm::mat4> palette(entry.skin.joint_count());
        const MatrixBuffer out = matrix_buffer(palette);
        promise(static_cast<bool>(rig.write_palettes(scene, entry.skin, {&instance, 1}, out)),
                "a skin gives a palette");
    }
    promise(scene.validate() == nullptr, "the hierarchy is sound");
}

/// A call that fails on the file's numbers gives an empty clip, which keeps these promises too.
void derive_assets(const gltf::Model& model) {
    const Skeleton skeleton = model.skeleton();
    std::vector<Transform> pose = skeleton.rest_pose();
    std::vector<float> weights(skeleton.curves().size());
    for (const gltf::AnimationInfo& animation : model.animations()) {
        const Clip& clip = animation.clip;
        promise(static_cast<bool>(clip.sample_curves(clip.duration() / 3, weights)),
                "a clip's curves are its skeleton's");
        promise(clip.bound_to(skeleton)->unmatched().empty(), "a clip matches its own skeleton");
        const std::uint32_t root = clip.keyed_joints().empty() ? 0 : clip.keyed_joints().front();
        const Clip moving =
            *clip.with_root_motion(skeleton, {.joint = root, .x = false, .yaw = true});
        promise(moving.root_motion(0, 0).translation == glm::vec3(0), "no time gives no motion");
        promise(moving.as_additive()->sample(1, pose).error != Error::size_mismatch,
                "a derived clip has no new joints");
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const bool everything = size % 8 != 0;
    const Result<gltf::Model> model =
        gltf::load_from_memory(std::as_bytes(std::span(data, size)), "fuzz",
                               {.animations = gltf::Need::optional,
                                .skins = gltf::Need::optional,
                                .limits = {.decoded_bytes = 1 << 18},
                                .morph_weights = size % 16 == 0,
                                .morph_targets = everything,
                                .materials = everything,
                                .vertex_colors = everything,
                                .draco = everything});
    if (!model) {
        check_plain(model.message());
        return 0;
    }
    for (const std::string& warning : model->warnings()) {
        check_plain(warning);
    }
    for (const gltf::Mesh& mesh : model->meshes()) {
        for (const gltf::Primitive& primitive : mesh.primitives) {
            check_primitive(*model, primitive);
        }
    }
    for (const gltf::Image& image : model->images()) {
        check_plain(image.name);
        check_plain(image.mime_type);
        // The sanitizer sees bytes that did not outlive the load.
        promise(
            std::ranges::equal(image.bytes, std::vector(image.bytes.begin(), image.bytes.end())),
            "an image can be read");
    }
    for (const gltf::NodeInfo& node : model->nodes()) {
        check_node(*model, node);
    }
    instantiate_and_pose(*model);
    derive_assets(*model);
    return 0;
}
