// Files that real tools wrote.
#include "lib/gltf/fixtures.hpp"
#include "support/catch.hpp"
#include "support/shared.hpp"

#include <meshoptimizer.h>

using namespace fixtures;
using namespace orrery;

TEST_CASE("half a surrogate pair in extras, as Python writes it, does no harm", "[shared]") {
    if (const auto file = test::find_shared("inputs/lone_surrogate_in_extras.gltf")) {
        CHECK(expect_model(gltf::load(*file)).nodes().size() == 1);
    }
}

TEST_CASE("gltfpack's newest codec is read, from its fallback if need be", "[shared]") {
    if (const auto file = test::find_shared("inputs/tank-cf-cekhr.glb")) {
        const gltf::Model tank = expect_model(gltf::load(*file));
        CHECK(tank.warnings().empty());
        // The packer has rounded the keys to 12 bits.
        const glm::vec3 muzzle = world_at(tank, 1, tank.find_node("muzzle").value_or(0))[3];
        CHECK(glm::distance(muzzle, glm::vec3(7, 1, 0)) < 5e-3F);
    }
}

TEST_CASE("a node that KHR_node_visibility hides is said to be hidden", "[shared]") {
    if (const auto file = test::find_shared("inputs/hidden_node.gltf")) {
        CHECK(expect_model(gltf::load(*file)).nodes()[0].hidden);
    }
}

TEST_CASE("a quantised character's texture lies where the original's does", "[shared]") {
    const auto corpus = test::find_shared("gltf");
    if (!corpus) {
        return;
    }
    const auto middle = [&](const char* name) {
        const gltf::Model fox = expect_model(gltf::load(*corpus / name, {.materials = true}));
        const gltf::Primitive& mesh = fox.meshes()[0].primitives.at(0);
        REQUIRE(mesh.material.base_color_texture);
        CHECK(fox.images()[0].bytes[1] == std::byte{'P'});
        glm::vec2 sum(0);
        for (const std::uint32_t vertex : mesh.indices) {
            sum +=
                glm::vec2(mesh.texture_coordinates[vertex][0], mesh.texture_coordinates[vertex][1]);
        }
        return sum / static_cast<float>(mesh.indices.size());
    };
    CHECK(glm::distance(middle("Fox.glb"), middle("Fox-meshopt.glb")) < 1.0F / 4096);
}

TEST_CASE("emission has its strength, and a material has one shading model", "[shared]") {
    if (const auto file = orrery::test::find_shared("inputs/materials.gltf")) {
        const orrery::gltf::Model model =
            fixtures::expect_model(orrery::gltf::load(*file, {.materials = true}));
        std::vector<orrery::gltf::Primitive> parts;
        for (const orrery::gltf::Mesh& mesh : model.meshes()) {
            parts.insert(parts.end(), mesh.primitives.begin(), mesh.primitives.end());
        }
        CHECK(parts.at(0).material.emission == std::array{5.0F, 2.5F, 0.0F});
        CHECK(parts.at(2).material.base_color_texture);
        CHECK(parts.at(2).base_color == std::array{1.0F, 1.0F, 1.0F, 1.0F});
    }
}

TEST_CASE("gltfpack's newest codec is read, or the build that it needs is named", "[shared]") {
    const auto inputs = orrery::test::find_shared("inputs");
    if (!inputs) {
        return;
    }
    const auto fox = orrery::gltf::load(*inputs / "fox-cz.glb"),
               triangle = orrery::gltf::load(*inputs / "colours-cz.glb", {.vertex_colors = true});
    if (MESHOPTIMIZER_VERSION < 250) {
        fixtures::expect_in(triangle ? triangle->warnings()[0] : triangle.message(),
                            "needs a build with meshoptimizer");
        return;
    }
    REQUIRE((fox && triangle));
    CHECK((fox->meshes()[0].primitives.at(0).positions.size() == 434 &&
           fox->animations().size() == 3));
    REQUIRE(triangle->meshes()[0].primitives.at(0).colors.size() == 3);
    const auto [red, green, blue, alpha] = triangle->meshes()[0].primitives.at(0).colors[0];
    CHECK(glm::distance(glm::vec4(red, green, blue, alpha), glm::vec4(1, 0.5F, 0.25F, 1)) < 0.01F);
}
