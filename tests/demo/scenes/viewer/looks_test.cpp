// How the viewer draws materials, morphs and hidden nodes.
#include "demo/scenes/viewer/viewing.hpp"
#include "scenes/model_drawing/detail_levels.hpp"
#include "support/catch.hpp"
#include "support/display.hpp"

using namespace viewing;

namespace {

/// Two rows of two pixels: red and green, above blue and clear.
const std::string quartered_png =
    "data:image/png;base64,"
    "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAYAAABytg0kAAAAE0lEQVR42mP4"
    "z8DwHwyB9H8QCQBDzgb6kRfTtgAAAABJRU5ErkJggg==";

// Unlit unit squares that face +z, placed by their lower left corners:
//     (0, 1) has the image, as a mask
//     (2, 1) has green vertices, and a morph target that the clip uses to move it up by 1
//     (4, 1) is half-transparent blue, in front of a green one
//     (0, 3) is below a hidden node
//     (4, 3) is mirrored; and beside it at (3, 3), one that is turned away
std::string squares_json(const std::string& image) {
    return R"({"asset": {"version": "2.0"},
"nodes": [{"name": "picture", "mesh": 0, "translation": [0, 1, 0]},
          {"mesh": 1, "translation": [2, 1, 0]},
          {"mesh": 2, "translation": [4, 1, 0.01]}, {"mesh": 1, "translation": [4, 1, 0]},
          {"children": [5], "extensions": {"KHR_node_visibility": {"visible": false}}},
          {"mesh": 1, "translation": [0, 3, 0]},
          {"mesh": 1, "translation": [5, 3, 0], "scale": [-1, 1, 1]},
          {"mesh": 1, "translation": [4, 3, 0], "rotation": [0, 1, 0, 0]}],
"meshes": [
  {"primitives": [{"mode": 5, "material": 0, "attributes": {"POSITION": 0, "TEXCOORD_0": 1}}]},
  {"primitives": [{"mode": 5, "material": 1, "attributes": {"POSITION": 0, "COLOR_0": 2},
                   "targets": [{"POSITION": 2}]}]},
  {"primitives": [{"mode": 5, "material": 2, "attributes": {"POSITION": 0}}]}],
"materials": [
  {"extensions": {"KHR_materials_unlit": {}}, "alphaMode": "MASK",
   "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}},
  {"extensions": {"KHR_materials_unlit": {}}},
  {"extensions": {"KHR_materials_unlit": {}}, "alphaMode": "BLEND",
   "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 0.5]}}],
"textures": [{"source": 0, "sampler": 0}],
"samplers": [{"magFilter": 9728}],
"images": [{"uri": ")" +
           image + R"("}],
"animations": [{"samplers": [{"input": 3, "output": 3}],
                "channels": [{"sampler": 0, "target": {"node": 1, "path": "weights"}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
  {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"},
  {"bufferView": 0, "byteOffset": 80, "componentType": 5126, "count": 4, "type": "VEC3"},
  {"bufferView": 0, "byteOffset": 128, "componentType": 5126, "count": 1, "type": "SCALAR"}],
"bufferViews": [{"buffer": 0, "byteLength": 132}],
"buffers": [{"uri": "model.bin", "byteLength": 132}]})";
}

struct SquaresBuffer {
    std::array<float, 12> positions{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
    std::array<float, 8> coordinates{0, 1, 1, 1, 0, 0, 1, 0};
    std::array<float, 12> green_or_up{0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0};
    float one = 1;
};

}  // namespace

TEST_CASE("textures, vertex colours, alpha, morphs, sides and switches show in the picture") {
    const ModelFile file(squares_json(quartered_png), SquaresBuffer());
    orrery::test::hide_display();
    demo::CommandLine line{.scene = &demo::file_scene(),
                           .settings = {.file = file.path()},
                           .size = {320, 240},
                           .samples = 1};
    line.show_ui = false;
    demo::Application application(line);
    auto& viewer = dynamic_cast<demo::Viewer&>(application.runner().scene());
    CHECK(viewer.warnings.empty());
    viewer.camera.give_to_user();
    viewer.camera.yaw = 0;

    // The letters of the channels that are bright there: capitals in full, and small at a half.
    const auto seen_at = [&](float x, float y) {
        application.draw_frame(0);
        const demo::Picture picture = application.window().capture();
        const glm::vec3 point =
            viewer.hierarchy.point_to_world(*viewer.hierarchy.roots().begin(), {x, y, 0});
        const glm::ivec2 pixel =
            viewer.camera.view({0, 0, 0}, picture.size).pixel_of(point).value_or(glm::vec2(-1));
        const demo::Colour colour = picture.pixels.at(pixel.y * picture.size.x + pixel.x);
        const auto level = [](int channel) {
            return channel > 230 ? 2 : channel > 115 && channel < 140 ? 1 : 0;
        };
        const bool vivid = std::min({colour.red, colour.green, colour.blue}) < 12;
        return vivid ? std::string{"-rR"[level(colour.red)], "-gG"[level(colour.green)],
                                   "-bB"[level(colour.blue)]}
                     : "---";
    };
    CHECK(seen_at(0.25F, 1.75F) == "R--");
    CHECK(seen_at(0.75F, 1.75F) == "-G-");
    CHECK(seen_at(0.25F, 1.25F) == "--B");
    CHECK(seen_at(0.75F, 1.25F) == "---");
    CHECK(seen_at(4.5F, 1.5F) == "-gb");
    CHECK(seen_at(0.5F, 3.5F) == "---");
    CHECK(seen_at(4.5F, 3.5F) == "-G-");
    CHECK(seen_at(3.5F, 3.5F) == "---");

    CHECK(seen_at(2.5F, 2.5F) == "-G-");
    CHECK(seen_at(2.5F, 1.5F) == "---");
    viewer.choose_clip(std::nullopt, 0);
    CHECK(seen_at(2.5F, 2.5F) == "---");
    CHECK(seen_at(2.5F, 1.5F) == "-G-");

    REQUIRE(viewer.parts().meshes().front().name == "picture");
    viewer.parts().meshes().front().shown = false;
    CHECK(seen_at(0.25F, 1.75F) == "---");
    CHECK(demo::glGetError() == GL_NO_ERROR);
}

TEST_CASE("an image that cannot be decoded is a warning, and its mesh is still drawn") {
    const auto warns = [](const std::string& image, const char* words) {
        const ModelFile file(squares_json(image), SquaresBuffer());
        demo::Viewer viewer({.file = file.path()});
        return warns_of(viewer, words) && canvas_of(viewer).passes.size() == 1;
    };
    CHECK(warns("data:,%ABKTX 20%BB", "images[0] is not shown: it is KTX2"));
    CHECK(warns(quartered_png.substr(0, 90), "it is not a sound PNG or JPEG"));
    CHECK(warns("absent.png", "cannot be read"));
}

TEST_CASE("a distant copy's vertices take their colours from the image") {
    const ModelFile file(squares_json(quartered_png), SquaresBuffer());
    const demo::ModelParts parts(demo::load_drawable(file.path()));
    const orrery::gltf::Primitive& square = *parts.parts().front().primitive;
    const std::vector<demo::Colour> tints =
        demo::vertex_tints(square, parts.images().of(square.material));
    // The lower left corner has one triangle, whose middle is in the blue quarter.
    CHECK(demo::to_channels(tints.at(0)) == glm::vec3(0, 0, 1));
    CHECK(demo::to_channels(tints.at(3)) == glm::vec3(0, 1, 0));
}

TEST_CASE("a node that the file hides has no bones drawn, nor have those below it") {
    const ModelFile file(R"({"asset": {"version": "2.0"}, "nodes": [{"children": [1]},
        {"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}}, {}]})");
    demo::Viewer viewer({.file = file.path()});
    CHECK(canvas_of(viewer).batch(demo::Shape::ball).solids.size() == 1);
}
