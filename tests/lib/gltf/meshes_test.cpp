#include "lib/gltf/fixtures.hpp"
#include "support/catch.hpp"

#include <limits>

using namespace fixtures;
using namespace orrery;

namespace {

/// Accessor 0: the corners of a square.
Draft square() { return Draft().floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}); }

std::string with_primitives(const Draft& draft, const std::string& primitives) {
    return draft.glb(R"("nodes":[{"mesh":0,"skin":0},{}],"skins":[{"joints":[0,1]}],
        "materials":[{"pbrMetallicRoughness":{"baseColorFactor":[1,0.5,0,1]}}],
        "meshes":[{"name":"plate","primitives":[)" +
                     primitives + "]}]");
}

/// A square whose every vertex has the `joints` and the weights 2, 0, 6 and 0.
std::string skinned_square(const std::vector<std::uint8_t>& joints) {
    const std::string places = bytes_of(joints);
    const std::string weights = bytes_of<float>({2, 0, 6, 0});
    return with_primitives(square()
                               .packed(places + places + places + places, 5121, "VEC4", 4)
                               .packed(weights + weights + weights + weights, 5126, "VEC4", 4),
                           R"({"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}})");
}

std::vector<std::uint32_t> first_indices(const gltf::Model& model) {
    REQUIRE(!model.meshes()[0].primitives.empty());
    const auto indices = model.meshes()[0].primitives[0].indices;
    return {indices.begin(), indices.end()};
}

}  // namespace

TEST_CASE("a primitive has its positions, normals, indices and colour") {
    const gltf::Model model = load(
        with_primitives(square()
                            .floats("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, -1})
                            .packed(bytes_of<std::uint16_t>({3, 2, 1}), 5123, "SCALAR", 3),
                        R"({"attributes":{"POSITION":0,"NORMAL":1},"indices":2,"material":0})"));
    CHECK(first_indices(model) == std::vector{3U, 2U, 1U});
    const gltf::Primitive& primitive = model.meshes()[0].primitives[0];
    CHECK(primitive.positions[3] == std::array<float, 3>{1, 1, 0});
    CHECK(primitive.normals[3] == std::array<float, 3>{0, 0, -1});
    CHECK(primitive.base_color == std::array<float, 4>{1, 0.5F, 0, 1});
    CHECK(primitive.joints.empty());
    CHECK(model.warnings().empty());
}

TEST_CASE("lists, strips and fans without indices become triangles") {
    const auto triangles = [](const std::string& mode) {
        return first_indices(load(
            with_primitives(square(), R"({"attributes":{"POSITION":0},"mode":)" + mode + "}")));
    };
    CHECK(triangles("4") == std::vector{0U, 1U, 2U});
    CHECK(triangles("5") == std::vector{0U, 1U, 2U, 1U, 3U, 2U});
    CHECK(triangles("6") == std::vector{1U, 2U, 0U, 2U, 3U, 0U});
}

TEST_CASE("a vertex keeps its four heaviest weights") {
    const auto for_all = [](const std::string& vertex) {
        return vertex + vertex + vertex + vertex;
    };
    const auto skinned = [&](const std::vector<float>& first, const std::vector<float>& second) {
        return load(square()
                        .packed(for_all(bytes_of<std::uint8_t>({0, 1, 2, 3})), 5121, "VEC4", 4)
                        .packed(for_all(bytes_of(first)), 5126, "VEC4", 4)
                        .packed(for_all(bytes_of<std::uint8_t>({4, 5, 6, 7})), 5121, "VEC4", 4)
                        .packed(for_all(bytes_of(second)), 5126, "VEC4", 4)
                        .glb(R"("meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,
                            "WEIGHTS_0":2,"JOINTS_1":3,"WEIGHTS_1":4}}]}])"));
    };
    const gltf::Model heavy = skinned({0.05F, 0.05F, 0.05F, 0.05F}, {0.8F, 0, 0, 0});
    CHECK(heavy.meshes()[0].primitives.at(0).joints[3] == std::array<std::uint16_t, 4>{4, 1, 2, 3});
    CHECK(heavy.meshes()[0].primitives[0].weights[3][0] >= 0.8F);
    expect_warning(heavy, "keep only their four heaviest joints");

    const gltf::Model mixed = skinned({1, 7, 2, 3}, {4, 5, 1, 6});
    CHECK(mixed.meshes()[0].primitives.at(0).joints[0] == std::array<std::uint16_t, 4>{4, 1, 5, 7});
    CHECK(skinned({1, 0, 0, 1}, {0, 1, 0, 0}).warnings().empty());
}

TEST_CASE("weights add up to 1, and a joint without weight is harmless") {
    const gltf::Model model = load(skinned_square({0, 255, 1, 255}));
    const gltf::Primitive& primitive = model.meshes()[0].primitives.at(0);
    CHECK(primitive.weights[2] == std::array<float, 4>{0.25F, 0, 0.75F, 0});
    CHECK(primitive.joints[2] == std::array<std::uint16_t, 4>{0, 0, 1, 0});
}

TEST_CASE("a primitive that cannot be drawn is left out, unless meshes are required") {
    const auto left_out = [](const std::string& file, std::string_view cause) {
        const gltf::Model model = load(file);
        CHECK(model.nodes().size() == 2);
        CHECK(model.meshes()[0].primitives.empty());
        expect_warning(model, "meshes[0].primitives[0] is left out");
        expect_warning(model, cause);
        expect_in(try_load(file, {.meshes = gltf::Need::required}).message(), cause);
        CHECK(load(file, {.meshes = gltf::Need::skip}).warnings().empty());
    };
    const std::string plain = R"({"attributes":{"POSITION":0})";
    left_out(skinned_square({0, 0, 2, 0}), "uses joint 2 of a skin that has 2");
    left_out(with_primitives(square().packed(bytes_of<std::uint8_t>({0, 1, 4}), 5121, "SCALAR", 3),
                             plain + R"(,"indices":1})"),
             "names vertex 4 of 4");
    left_out(with_primitives(
                 Draft().floats("VEC3", std::vector(9, std::numeric_limits<float>::infinity())),
                 plain + "}"),
             "not finite");
    left_out(with_primitives(square().floats("VEC3", {0, 0, 1}),
                             R"({"attributes":{"POSITION":0,"NORMAL":1}})"),
             "NORMAL has 1 elements, not 4");
    left_out(with_primitives(Draft().accessor(R"("componentType":5126,"type":"VEC3","count":3)"),
                             plain + R"(,"extensions":{"KHR_draco_mesh_compression":{}}})"),
             "Draco");
}

TEST_CASE("lines and unknown extensions are ignored with a warning") {
    expect_warning(load(with_primitives(square(), R"({"attributes":{"POSITION":0},"mode":1})")),
                   "it has no triangles");
    const gltf::Model model =
        load(gltf_with(R"("extensionsRequired":["KHR_texture_basisu","ACME_physics"])"));
    CHECK(model.warnings().size() == 1);
    expect_warning(model, "ACME_physics");
}
