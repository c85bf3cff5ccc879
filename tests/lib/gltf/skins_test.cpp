#include "lib/gltf/fixtures.hpp"
#include "support/catch.hpp"

#include <orrery/animation.hpp>

using namespace fixtures;
using namespace orrery;

namespace {

/// Instances of a model, whose first skin the tests look at.
struct Skinned {
    explicit Skinned(const std::string& file) : model(load(file)), rig(model.skeleton()) {}

    /// The translations of the palette.
    std::vector<glm::vec3> palette(Instance instance, Node relative_to = {}) {
        const Skin& skin = model.skins()[0].skin;
        std::vector<glm::mat4> matrices(skin.joint_count());
        REQUIRE(rig.write_palettes(scene, skin, {&instance, 1}, matrix_buffer(matrices),
                                   {.relative_to = {&relative_to, 1}}));
        std::vector<glm::vec3> translations(matrices.size());
        for (std::size_t joint = 0; joint < matrices.size(); ++joint) {
            translations[joint] = matrices[joint][3];
        }
        return translations;
    }

    std::vector<glm::vec3> palette() { return palette(rig.spawn(scene)); }

    gltf::Model model;
    Hierarchy scene;
    Rig rig;
};

using Points = std::vector<glm::vec3>;

/// Two joints, and `count` inverse binds of which number i moves by i + 1 along x.
std::string with_inverse_binds(int count) {
    std::vector<float> numbers;
    for (int index = 1; index <= count; ++index) {
        const auto x = static_cast<float>(index);
        numbers.insert(numbers.end(), {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1});
    }
    return Draft()
        .floats("MAT4", numbers)
        .glb(
            R"("nodes":[{"scale":[2,2,2]},{}],"skins":[{"joints":[0,1],"inverseBindMatrices":0}])");
}

}  // namespace

TEST_CASE("nodes between and above joints count, and the palette follows the joints list") {
    Skinned skinned(gltf_with(R"("nodes":[{"translation":[0,0,5],"children":[1]},
        {"translation":[1,0,0],"children":[2]},{"translation":[0,2,0],"children":[3]},
        {"translation":[0,0,3]}],"skins":[{"joints":[3,1]}])"));
    CHECK(skinned.palette() == Points{{1, 2, 8}, {1, 0, 5}});
}

TEST_CASE("the common root of a skin need not be a joint") {
    Skinned skinned(gltf_with(R"("nodes":[{"translation":[0,1,0],"children":[1,2]},
        {"translation":[1,0,0]},{"translation":[-1,0,0]}],"skins":[{"joints":[1,2]}])"));
    CHECK(skinned.palette() == Points{{1, 1, 0}, {-1, 1, 0}});
}

TEST_CASE("the mesh node's transform is not applied to a skin") {
    Skinned skinned(gltf_with(R"("nodes":[{"translation":[1,0,0],"children":[1]},
        {"translation":[0,1,0],"mesh":0,"skin":0},{"translation":[0,0,2]}],
        "meshes":[{}],"skins":[{"joints":[2]}])"));
    const Instance instance = skinned.rig.spawn(skinned.scene);
    CHECK(skinned.palette(instance) == Points{{0, 0, 2}});
    CHECK(skinned.palette(instance, skinned.rig.joint(instance, 1)) == Points{{-1, -1, 2}});
}

TEST_CASE("absent inverse binds are identity, and each instance has joints of its own") {
    Skinned skinned(gltf_with(R"("nodes":[{"translation":[0,2,0]}],"skins":[{"joints":[0]}])"));
    const Instance original = skinned.rig.spawn(skinned.scene);
    const Node aside = skinned.scene.create({.translation = {10, 0, 0}});
    CHECK(skinned.palette(skinned.rig.spawn(skinned.scene, aside)) == Points{{10, 2, 0}});
    CHECK(skinned.palette(original) == Points{{0, 2, 0}});
}

TEST_CASE("too few inverse binds are refused, and spare ones ignored") {
    expect_refused(with_inverse_binds(0), "skins[0] has 2 joints, but inverse bind matrices for 0");
    expect_refused(with_inverse_binds(1), "skins[0] has 2 joints, but inverse bind matrices for 1");
    CHECK(Skinned(with_inverse_binds(3)).palette() == Points{{2, 0, 0}, {2, 0, 0}});
}

TEST_CASE("a skin may have its own node as a joint") {
    Skinned skinned(gltf_with(R"("nodes":[{"mesh":0,"skin":0,"children":[1]},{}],
        "meshes":[{}],"skins":[{"name":"self","joints":[0,1]}])"));
    CHECK(skinned.palette().size() == 2);
    CHECK(skinned.model.skins()[0].name == "self");
}

TEST_CASE("a skin may have more than 256 joints") {
    std::string nodes;
    std::string joints = "0";
    for (int joint = 1; joint < 260; ++joint) {
        nodes += R"({"translation":[1,0,0],"children":[)" + std::to_string(joint) + "]},";
        joints += ',' + std::to_string(joint);
    }
    Skinned skinned(gltf_with(R"("nodes":[)" + nodes +
                              R"({"translation":[1,0,0]}],"skins":[{"joints":[)" + joints + "]}]"));
    CHECK(skinned.palette().at(259).x == 260);
}

TEST_CASE("a bad skin is refused, naming the joint") {
    expect_refused(gltf_with(R"("nodes":[{}],"skins":[{"joints":[0,4]}])"),
                   "skins[0].joints[1] is 4, but nodes has 1 entry");
    const std::string file =
        Draft()
            .floats("MAT4", std::vector<float>(16, 2))
            .glb(R"("nodes":[{}],"skins":[{"joints":[0],"inverseBindMatrices":0}])");
    expect_warning(load(file, {.skins = gltf::Need::optional}), "skins[0] cannot be used");
    expect_refused(file, "skins[0] cannot be used: entry 0 (joint 0)");
}
