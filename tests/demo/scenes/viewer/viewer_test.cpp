#include "scenes/viewer/viewer.hpp"

#include "app/application.hpp"
#include "demo/scenes/viewer/viewing.hpp"
#include "support/catch.hpp"
#include "support/display.hpp"

#include <SDL.h>

using namespace viewing;

namespace {

// A red strip, 2 wide and 20 tall, whose top edge is skinned to a joint half way up. The clip
// "Bent" turns that joint a quarter turn towards +x. The skinned node's own place must play no
// part; a half-sized rigid copy stands at x = -6.
constexpr std::string_view mast_json = R"({
"asset": {"version": "2.0"},
"nodes": [{"name": "base", "children": [1, 3]}, {"name": "tip", "translation": [0, 10, 0]},
          {"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
          {"mesh": 0, "translation": [-6, 0, 0], "scale": [0.5, 0.5, 0.5]}],
"skins": [{"joints": [0, 1]}],
"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}],
"meshes": [{"primitives": [{"mode": 5, "material": 0,
                            "attributes": {"POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 2}}]}],
"animations": [
  {"name": "Bent", "samplers": [{"input": 3, "output": 4}],
   "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]},
  {"name": "Slow Walk", "samplers": [{"input": 3, "output": 5}],
   "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]}],
"accessors": [
  {"bufferView": POSITIONS, "componentType": 5126, "count": 4, "type": "VEC3"},
  {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC4"},
  {"bufferView": 0, "byteOffset": 148, "componentType": 5121, "count": 4, "type": "VEC4"},
  {"bufferView": 0, "byteOffset": 112, "componentType": 5126, "count": 1, "type": "SCALAR"},
  {"bufferView": 0, "byteOffset": 116, "componentType": 5126, "count": 1, "type": "VEC4"},
  {"bufferView": 0, "byteOffset": 132, "componentType": 5126, "count": 1, "type": "VEC4"}],
"bufferViews": [{"buffer": 0, "byteLength": 164}, {"buffer": 1, "byteLength": 48}],
"buffers": [{"uri": "model.bin", "byteLength": 164}, {"uri": "absent.bin", "byteLength": 48}]
})";

struct MastBuffer {
    std::array<float, 12> positions{-1, 0, 0, 1, 0, 0, -1, 10, 0, 1, 10, 0};
    std::array<float, 16> weights{1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    float time = 2;
    std::array<float, 8> rotations{0, 0, -0.70710678F, 0.70710678F, 0, 0, 0, 1};
    std::array<std::uint8_t, 16> joints{0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
};

std::string mast(bool undecodable) {
    std::string json(mast_json);
    json.replace(json.find("POSITIONS"), 9, undecodable ? "1" : "0");
    return json;
}

ModelFile mast_file(bool undecodable = false) { return ModelFile(mast(undecodable), MastBuffer()); }

}  // namespace

TEST_CASE("a model opens on its walk, standing on the ground at the viewer's size") {
    const ModelFile file = mast_file();
    demo::Viewer viewer({.file = file.path()});
    CHECK(viewer.clip() == 1);
    CHECK(viewer.warnings.empty());
    const demo::Canvas canvas = canvas_of(viewer);
    CHECK(canvas.passes.size() == 1);
    CHECK(canvas.overlay_lines.empty());

    const demo::Part& skinned = viewer.parts().parts().front();
    CHECK(viewer.poses().vertex(skinned, 0).y == Approx(0).margin(0.02));
    CHECK(viewer.poses().vertex(skinned, 3).y == Approx(demo::Viewer::size).margin(0.02));
}

TEST_CASE("a dropped model is skinned on the GPU by the chosen clip, in each of its copies") {
    const ModelFile file = mast_file();
    orrery::test::hide_display();
    demo::Application application(
        {.scene = &demo::find_scene("arm"), .size = {640, 480}, .samples = 1});
    drop(application, file);
    REQUIRE(&application.runner().entry() == &demo::file_scene());

    // Without the panels, which would cover the copies.
    SDL_Event event{};
    event.key.type = SDL_KEYDOWN;
    event.key.keysym.sym = SDLK_h;
    SDL_PushEvent(&event);
    application.runner().request(demo::file_scene(), {.count = 2, .file = file.path()});
    application.runner().advance(0, {});
    auto& viewer = dynamic_cast<demo::Viewer&>(application.runner().scene());
    viewer.camera.give_to_user();
    viewer.camera.yaw = 0;
    viewer.camera.distance = 6;
    for (const bool bent : {false, true}) {
        viewer.choose_clip(bent ? 0 : 1, 0);
        application.draw_frame(0);
        CHECK(demo::glGetError() == GL_NO_ERROR);
        const demo::Picture picture = application.window().capture();
        const demo::View view = viewer.camera.view({0, 0, 0}, picture.size);
        for (const orrery::Node stand : viewer.hierarchy.roots()) {
            const auto red_at = [&](float x, float y) {
                const glm::vec3 point = viewer.hierarchy.point_to_world(stand, {x, y, 0});
                const glm::ivec2 pixel = view.pixel_of(point).value_or(glm::vec2(-1));
                const demo::Colour colour = picture.pixels.at(pixel.y * picture.size.x + pixel.x);
                return colour.red > 100 && colour.green < 50;
            };
            CAPTURE(bent, viewer.name_of(stand));
            CHECK(red_at(0, 18) == !bent);
            CHECK(red_at(8, 8) == bent);
            CHECK(red_at(-6, 4));
            CHECK_FALSE(red_at(-6, 7));
        }
    }
}

TEST_CASE("a crowd of a model has all its copies, and poses only those on screen") {
    const ModelFile file = mast_file();
    demo::Viewer viewer({.count = 900, .file = file.path()});
    CHECK(viewer.hierarchy.size() == 900 * 5);
    const auto posed = [&] {
        canvas_of(viewer);
        return viewer.poses().palettes.size() / 3;
    };
    CHECK(posed() > 50);
    CHECK(posed() < 800);
    viewer.camera.distance = 300;
    CHECK(posed() == 900);
}

TEST_CASE("a mesh that cannot be decoded shows as its skeleton, with a warning") {
    const ModelFile file = mast_file(true);
    demo::Viewer viewer({.file = file.path()});
    CHECK(warns_of(viewer, "is left out"));
    CHECK(warns_of(viewer, "skeleton"));
    const demo::Canvas canvas = canvas_of(viewer);
    CHECK(canvas.passes.empty());
    CHECK(canvas.batch(demo::Shape::ball).solids.size() == 2);
    CHECK(canvas.batch(demo::Shape::cone).solids.size() == 1);
}

TEST_CASE("with no file, the demo's own figure is shown, walking") {
    demo::Viewer viewer({});
    CHECK(viewer.warnings.empty());
    CHECK(viewer.parts().skin().joint_count() == 44);
    CHECK(viewer.clips().entries()[viewer.clip().value_or(0)].name == "walk");
}

TEST_CASE("a model with no nodes shows an empty floor, and says why") {
    const ModelFile file(R"({"asset": {"version": "2.0"}})");
    demo::Viewer viewer({.count = 3, .file = file.path()});
    CHECK(warns_of(viewer, "no nodes"));
    CHECK(canvas_of(viewer).passes.empty());
    CHECK(std::isfinite(viewer.camera.distance));
}

TEST_CASE("a broken model, and more copies than memory should hold, are refused by name") {
    const ModelFile broken(R"({"asset": {"version": "2.0"}, "nodes": [{"children": [9]}]})");
    CHECK(refusal_of({.file = broken.path()}).find("model.gltf") != std::string::npos);

    std::string json = R"({"asset": {"version": "2.0"}, "nodes": [{})";
    for (int node = 1; node < 999; ++node) {
        json += ",{}";
    }
    const ModelFile large(json + "]}");
    CHECK(refusal_of({.count = 4001, .file = large.path()}) ==
          "a model of 999 nodes allows at most 4000 copies");
}

TEST_CASE("a compact copy is posed as an ordinary one is") {
    const ModelFile file = mast_file();
    const demo::ModelParts parts(demo::load_drawable(file.path()));
    orrery::Hierarchy scene;
    orrery::Rig rig(parts.model().skeleton());
    const orrery::Instance copy =
        GENERATE(false, true) ? rig.spawn_compact(scene) : rig.spawn(scene);
    REQUIRE(rig.play(scene, copy, {.clip = parts.model().animations()[0].clip}));
    REQUIRE(rig.advance(scene, 0));
    demo::ModelPoses poses;
    poses.write(parts, scene, rig, {&copy, 1});
    CHECK(glm::distance(poses.vertex(parts.parts()[0], 3), glm::vec3(10, 9, 0)) < 1e-5F);
    CHECK(glm::distance(poses.vertex(parts.parts()[1], 3), glm::vec3(-5.5F, 5, 0)) < 1e-5F);
}

TEST_CASE("the clips of another file are bound by name, listed and filtered") {
    // The same joints in another order, and one more.
    const auto clips_for = [](const std::string& tip) {
        const std::string_view data = mast_json.substr(mast_json.find(R"("accessors")"));
        std::string json = R"({"asset": {"version": "2.0"},
            "nodes": [{"name": ")" +
                           tip + R"("}, {"name": "flag"}, {"name": "base", "children": [0, 1]}],
            "animations": [{"name": "Bow", "samplers": [{"input": 3, "output": 4}], "channels": [
                {"sampler": 0, "target": {"node": 0, "path": "rotation"}},
                {"sampler": 0, "target": {"node": 1, "path": "rotation"}}]}],)" +
                           std::string(data);
        return ModelFile(json.replace(json.find("POSITIONS"), 9, "0"), MastBuffer());
    };
    const ModelFile file = mast_file();
    const ModelFile clips = clips_for("tip");
    const ModelFile strangers = clips_for("top");
    CHECK(refusal_of({.file = file.path(), .clip_files = {strangers.path()}})
              .starts_with("model.gltf has no clip for this model"));

    orrery::test::hide_display();
    demo::Application application({.scene = &demo::file_scene(),
                                   .settings = {.file = file.path()},
                                   .size = {320, 240},
                                   .samples = 1});
    drop(application, clips);
    auto& viewer = dynamic_cast<demo::Viewer&>(application.runner().scene());
    CHECK(viewer.clip() == 2);
    CHECK(warns_of(viewer, "lacks 1 of the names that its clips move, such as \"flag\""));
    const orrery::Node stand = *viewer.hierarchy.roots().begin();
    CHECK(glm::distance(viewer.poses().vertex(viewer.parts().parts()[0], 3),
                        viewer.hierarchy.point_to_world(stand, {10, 9, 0})) < 1e-5F);
    CHECK(viewer.clips().matching("b") == std::vector<std::size_t>{0, 2});
    CHECK(viewer.clips().matching("w wALK") == std::vector<std::size_t>{1});

    // A file with a mesh is a new model, which starts without those clips.
    drop(application, file);
    CHECK(application.runner().settings().clip_files.empty());
}

TEST_CASE("each --clips takes one file, and leaves the model's to the model") {
    const std::array arguments{"orrery-demo", "--clips", "a.glb", "hero.glb", "--clips", "b.glb"};
    const demo::Settings settings = demo::parse_command_line(arguments).settings;
    CHECK(settings.file == "hero.glb");
    CHECK(settings.clip_files == std::vector<std::filesystem::path>{"a.glb", "b.glb"});
}
