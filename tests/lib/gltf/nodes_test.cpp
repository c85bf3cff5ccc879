#include "lib/gltf/fixtures.hpp"
#include "support/catch.hpp"

#include <orrery/animation.hpp>

#include <algorithm>

using namespace fixtures;
using namespace orrery;

TEST_CASE("a model is instantiated any number of times, under any parent") {
    const gltf::Model model = load(gltf_with(R"("nodes":[
        {"name":"muzzle","translation":[0,0,-3]},
        {"name":"hull","translation":[10,0,0],"children":[2]},
        {"name":"turret","translation":[0,1,0],"rotation":[0,1,0,1],"children":[0]}])"));
    REQUIRE(model.find_node("muzzle") == 0U);
    CHECK(!model.find_node("wheel"));
    Hierarchy scene;
    const Node ship = scene.create({.translation = {0, 0, 100}});
    const gltf::Placement ashore = model.instantiate(scene);
    const gltf::Placement aboard = model.instantiate(scene, ship);
    REQUIRE((ashore && aboard));
    expect_near(scene.world_position(ashore.nodes[0]), {7, 1, 0});
    expect_near(scene.world_position(aboard.nodes[0]), {7, 1, 100});
    REQUIRE(aboard.roots == std::vector{aboard.nodes[1]});
    scene.destroy(aboard.roots[0]);
    CHECK(scene.size() == 4);
}

TEST_CASE("children keep the order in which the file lists them") {
    Hierarchy scene;
    const auto nodes =
        load(gltf_with(R"("nodes":[{"children":[3,1,2]},{},{},{}])")).instantiate(scene).nodes;
    std::vector<Node> children;
    for (const Node child : scene.children(nodes[0])) {
        children.push_back(child);
    }
    CHECK(children == std::vector{nodes[3], nodes[1], nodes[2]});
}

TEST_CASE("a node's matrix keeps its shear, and wins over its other transforms") {
    const gltf::Model model = load(gltf_with(
        R"("nodes":[{"matrix":[1,0,0,1e-8, 2,1,0,0, 0,0,-1,0, 5,6,7,1],"scale":[9,9,9]}])"));
    Hierarchy scene;
    expect_near(scene.point_to_world(model.instantiate(scene).nodes[0], {1, 1, 1}), {8, 7, 6});
    expect_warning(model, "nodes[0] has a matrix");
}

TEST_CASE("an exporter's noise in a rotation is dropped, whatever its length") {
    const gltf::Model model = load(
        gltf_with(R"("nodes":[{"rotation":[1e-22,0,-1e-36,1]},{"rotation":[1e-12,0,1e-30,0]}])"));
    Hierarchy scene;
    const std::vector<Node> nodes = model.instantiate(scene).nodes;
    CHECK(scene.local(nodes[0]).rotation == glm::quat(1, 0, 0, 0));
    CHECK(scene.local(nodes[1]).rotation == glm::quat(0, 1, 0, 0));
}

TEST_CASE("only the chosen scene is instantiated") {
    const gltf::Model model = load(gltf_with(R"("nodes":[{},{"children":[2]},{}],"scene":1,
        "scenes":[{"name":"day","nodes":[0]},{"nodes":[1]}])"));
    CHECK(model.scenes()[0].name == "day");
    Hierarchy scene;
    const gltf::Placement by_default = model.instantiate(scene);
    CHECK((!by_default.nodes[0] && scene.alive(by_default.nodes[2])));
    const gltf::Placement day = model.instantiate(scene, {}, 0);
    CHECK((scene.alive(day.nodes[0]) && !day.nodes[1]));
    CHECK(scene.size() == 3);
}

TEST_CASE("nothing becomes a root by hanging from a node that was not placed") {
    const gltf::Model model =
        load(gltf_with(R"("nodes":[{"name":"hull"},{"name":"spare"}],"scenes":[{"nodes":[0]}])"));
    Hierarchy scene(Options{.handler = [](const Refusal&) {}});
    const gltf::Placement placed = model.instantiate(scene);
    CHECK(placed.node(model.find_node("hull")) == placed.nodes[0]);
    for (const Node missing :
         {placed.node(model.find_node("spare")), placed.node(std::nullopt), placed.node(2)}) {
        CHECK(!missing);
        CHECK(!scene.create(missing));
    }
}

TEST_CASE("a scene that lists a child, or a root twice, has that tree once") {
    const gltf::Model model =
        load(gltf_with(R"("nodes":[{"children":[1]},{}],"scenes":[{"nodes":[1,0,0]}])"));
    CHECK(model.scenes()[0].roots == std::vector{0U});
    expect_warning(model, "scenes[0].nodes[0] is not a root");
}

TEST_CASE("a file without scenes gives its roots") {
    Hierarchy scene;
    const gltf::Model model = load(gltf_with(R"("nodes":[{"children":[1]},{}])"));
    CHECK(model.instantiate(scene).roots.size() == 1);
    CHECK(scene.size() == 2);
    CHECK(load(gltf_with(R"("extras":0)")).instantiate(scene));
}

TEST_CASE("a refused instantiation makes no node") {
    const gltf::Model model = load(gltf_with(R"("nodes":[{"children":[1]},{}])"));
    int refusals = 0;
    Hierarchy scene(Options{.handler = [&](const Refusal&) { ++refusals; }});
    const Node gone = scene.create();
    scene.destroy(gone);
    const gltf::Placement orphan = model.instantiate(scene, gone);
    CHECK(orphan.status.error == Error::dead_handle);
    CHECK((orphan.nodes[1] != Node{} && !scene.alive(orphan.nodes[1])));
    CHECK(model.instantiate(scene, {}, 1).status.error == Error::invalid_argument);
    CHECK(gltf::Model().instantiate(scene).status.error == Error::invalid_argument);
    CHECK(refusals == 3);
    CHECK(scene.size() == 0);
}

TEST_CASE("a rig animates nodes that were instantiated") {
    const gltf::Model model = load(slide().glb(animated_node("translation")));
    Hierarchy scene;
    const gltf::Placement placed = model.instantiate(scene);
    Rig rig(model.skeleton());
    rig.play(scene, rig.adopt(scene, placed.nodes), {.clip = model.animations()[0].clip});
    rig.advance(scene, 0.5);
    expect_near(scene.world_position(placed.nodes[0]), {2, 0, 0});
}

TEST_CASE("a broken node graph is refused, naming the node") {
    const auto refused = [](const std::string& nodes, std::string_view cause) {
        expect_refused(gltf_with("\"nodes\":" + nodes), cause);
    };
    refused(R"([{"children":[1]},{"children":[0]}])", "nodes[0] is its own ancestor");
    refused(R"([{},{"children":[0,1]}])", "nodes[1] is its own ancestor");
    refused(R"([{"children":[2]},{"children":[2]},{}])",
            "nodes[2] is a child of nodes[0] and again of nodes[1]");
    refused(R"([{"children":[9]},{},{}])", "nodes[0].children[0] is 9, but nodes has 3 entries");
    refused(R"([{"children":[-1]}])", "nodes[0].children[0] must be a whole number");
    refused(R"([{"children":[4294967297]},{}])", "nodes[0].children[0] is 4294967297");
    refused(R"([{"children":1}])", "nodes[0].children must be an array");
    refused(R"([{},7])", "nodes[1] must be an object");
    refused(R"([{"mesh":0}])", "nodes[0].mesh is 0, but meshes has 0 entries");
    refused(R"([{"scale":[1,1]}])", "nodes[0].scale must have 3 numbers, not 2");
    refused(R"([{"scale":[1,"1",1]}])", "nodes[0].scale[1] must be a number");
    refused(R"([{"translation":[0,0,1e39]}])", "nodes[0].translation[2] is too large");
    refused(R"([{"rotation":[0,0,0,0]}])", "nodes[0].rotation has no length");
    refused(R"([{"matrix":[1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1]}])",
            "nodes[0].matrix is not affine");
    refused(R"([{}],"scenes":[{"nodes":[1]}])", "scenes[0].nodes[0] is 1");
    refused(R"([{}],"scenes":[{}],"scene":1)", "scene is 1, but scenes has 1 entry");
}

TEST_CASE("names are plain text") {
    const gltf::Model model = load(gltf_with(
        R"("nodes":[{"name":"a\u001b[2J\n\u0000\u009b\u202e"},{"name":"Kn\u00f6chel \ud83e\udd8a"}])"));
    CHECK(model.nodes()[0].name == R"(a\u001B[2J\u000A\u0000\u009B\u202E)");
    CHECK(model.nodes()[1].name == "Kn\xC3\xB6\x63hel \xF0\x9F\xA6\x8A");
    expect_refused(R"({"asset":{"version":"\u001b"}})", R"(asset.version is "\u001B")");
}

TEST_CASE("a node is hidden only where KHR_node_visibility says that it is not visible") {
    const gltf::Model model = load(gltf_with(R"("extensionsRequired":["KHR_node_visibility"],
        "nodes":[{"children":[1],"extensions":{"KHR_node_visibility":{"visible":false}}},
                 {"extensions":{"KHR_node_visibility":{"visible":true}}},
                 {"extensions":{"KHR_node_visibility":{}}},{"extensions":[]}])"));
    CHECK(model.warnings().empty());
    for (std::size_t node = 0; node < 4; ++node) {
        CHECK(model.nodes()[node].hidden == (node == 0));
    }
}

TEST_CASE("a figure of many rigid parts has each where its bone is") {
    const std::uint32_t bones = GENERATE(5U, 13U, 14U, 40U);
    std::string nodes;
    std::vector<std::uint32_t> parts;
    for (std::uint32_t bone = 0; bone < bones; ++bone) {
        parts.push_back(2 * bone + 1);
        nodes += std::string(bone != 0 ? "," : "") + R"({"translation":[1,0,0],"children":[)" +
                 std::to_string(2 * bone + 1) +
                 (bone + 1 != bones ? "," + std::to_string(2 * bone + 2) : "") +
                 R"(]},{"translation":[0,2,0],"mesh":0})";
    }
    const gltf::Model model =
        load(gltf_with(R"("meshes":[{"primitives":[]}],"nodes":[)" + nodes + "]"));
    Hierarchy scene;
    Rig rig(model.skeleton());
    std::vector<Instance> crowd(17);
    std::ranges::generate(crowd, [&] { return rig.spawn_compact(scene); });
    std::vector<glm::mat4> palettes(crowd.size() * bones);
    REQUIRE(rig.write_palettes(scene, *Skin::create(parts), crowd, matrix_buffer(palettes)));
    for (std::size_t i = 0; i < palettes.size(); ++i) {
        REQUIRE(palettes[i][3] == glm::vec4(i % bones + 1, 2, 0, 1));
    }
}
