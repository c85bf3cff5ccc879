#include "lib/gltf/fixtures.hpp"
#include "support/catch.hpp"

using namespace fixtures;
using namespace orrery;

namespace {

const gltf::LoadOptions with_morphs{.meshes = gltf::Need::skip, .morph_weights = true};

/// Nodes 1 and 2 share a mesh of two targets. An animation has the weights of node `animated`.
std::string faces(const Draft& draft, const std::string& interpolation = "LINEAR",
                  const std::string& extras = R"({"targetNames":["smile",7]})", int animated = 2) {
    return draft.glb(R"("nodes":[{},{"mesh":0},{"mesh":0,"weights":[1,0]}],
        "meshes":[{"primitives":[{"targets":[{},{}]}],"weights":[0.5,0.25],"extras":)" +
                     extras + R"(}],"animations":[{"samplers":[{"input":0,"output":1,
        "interpolation":")" +
                     interpolation + R"("}],"channels":[{"sampler":0,"target":{"node":)" +
                     std::to_string(animated) + R"(,"path":"weights"}}]}])");
}

Draft two_keys(const std::vector<float>& weights) {
    return Draft().floats("SCALAR", {0, 2}).floats("SCALAR", weights);
}

std::vector<float> weights_at(const gltf::Model& model, double time) {
    std::vector<float> weights;
    const Skeleton skeleton = model.skeleton();
    for (const CurveInfo& curve : skeleton.curves()) {
        weights.push_back(curve.rest);
    }
    REQUIRE(model.animations()[0].clip.sample_curves(time, weights));
    return weights;
}

}  // namespace

TEST_CASE("each node's morph weights are curves of its own") {
    const gltf::Model model = fixtures::load(faces(two_keys({0, 1, 4, 9})), with_morphs);
    CHECK(model.warnings().empty());
    CHECK(model.nodes()[0].curve_count == 0);
    CHECK((model.nodes()[2].first_curve == 2 && model.nodes()[2].curve_count == 2));
    CHECK(model.animations()[0].clip.duration() == 2);
    CHECK(weights_at(model, 1) == std::vector{0.5F, 0.25F, 2.0F, 5.0F});
    const Skeleton skeleton = model.skeleton();
    const CurveInfo& smile = skeleton.curves()[2];
    CHECK((smile.name == "smile" && smile.rest == 1 && smile.joint == 2U));
    CHECK(skeleton.curves()[3].name.empty());
}

TEST_CASE("morph weights are not read unless they are asked for") {
    const gltf::Model model = fixtures::load(faces(two_keys({0, 1, 4, 9})));
    CHECK(model.skeleton().curves().empty());
    CHECK(model.animations()[0].clip.duration() == 0);
    expect_warning(model, "is ignored: it animates morph weights");
}

TEST_CASE("a spline of morph weights has all its in-tangents, then values, then out-tangents") {
    const Draft draft = two_keys({0, 0, 0, 3, 1, 0, 0, 0, 1, 5, 0, 0});
    CHECK(weights_at(fixtures::load(faces(draft, "CUBICSPLINE"), with_morphs), 1) ==
          std::vector{0.5F, 0.25F, 0.75F, 4.0F});
}

TEST_CASE("extras that are no list of names do no harm") {
    const std::string extras = GENERATE("5", "[]", R"({"targetNames":{}})");
    CHECK(fixtures::load(faces(two_keys({0, 1, 4, 9}), "STEP", extras), with_morphs)
              .skeleton()
              .curves()
              .size() == 4);
}

TEST_CASE("bad morph weights are refused or ignored, by name") {
    expect_in(try_load(faces(two_keys({0, 1, 4})), with_morphs).message(),
              "samplers[0].output has 3 numbers, but 2 keys of 2 morph weights need 4");
    expect_in(try_load(faces(two_keys({0, 1, 4, NAN})), with_morphs).message(),
              "channels[0] (the track of nodes[2]): key 1 has a value that is not finite");
    expect_warning(fixtures::load(faces(two_keys({0, 1}), "STEP", "{}", 0), with_morphs),
                   "its node has no morph targets");
    expect_warning(fixtures::load(gltf_with(R"("nodes":[{"mesh":0}],"meshes":[{"weights":[1]}])"),
                                  with_morphs),
                   "meshes[0].weights is ignored");
}

TEST_CASE("many nodes that share many morph targets are held to the budget") {
    const std::string file =
        gltf_with(R"("nodes":[)" + repeated(R"({"mesh":0})", 5'000) +
                  R"(],"meshes":[{"primitives":[{"targets":[)" + repeated("{}", 5'000) + "]}]}]");
    expect_in(try_load(file, with_morphs).message(), "takes the decoded data past the limit");
}

TEST_CASE("morph targets give their offsets, and one that is unusable moves nothing") {
    const std::string file = Draft()
                                 .floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0})
                                 .floats("VEC3", {0, 0, 0, 0, 0, 0, 4, 5, 6})
                                 .floats("VEC3", {1, 1, 1})
                                 .glb(R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{
        "attributes":{"POSITION":0,"NORMAL":0},"targets":[{"POSITION":2},{"POSITION":1,"NORMAL":0}]}]}])");
    const gltf::Model model = fixtures::load(file, {.morph_targets = true});
    CHECK(model.nodes()[0].curve_count == 2);
    const auto targets = model.meshes()[0].primitives.at(0).targets;
    REQUIRE((targets.size() == 2 && targets[1].positions.size() == 3));
    CHECK(targets[1].positions[2] == std::array<float, 3>{4, 5, 6});
    CHECK(targets[1].normals.size() == 3);
    CHECK((targets[0].positions.empty() && targets[0].normals.empty()));
    expect_warning(model, "targets[0].POSITION has 1 elements, not 3");
    CHECK(
        fixtures::load(file, {.morph_weights = true}).meshes()[0].primitives.at(0).targets.empty());
}
