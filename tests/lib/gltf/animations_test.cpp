#include "lib/gltf/fixtures.hpp"
#include "support/catch.hpp"

#include <cmath>

using namespace fixtures;
using namespace orrery;

namespace {

/// Two nodes of one name, and `channels` that can use one sampler of `draft`.
std::string with_channels(const Draft& draft, const std::string& channels) {
    return draft.glb(R"("nodes":[{"name":"wheel"},{"name":"wheel"}],"animations":[{"name":"roll",
        "samplers":[{"input":0,"output":1}],"channels":[)" +
                     channels + "]}]");
}

constexpr const char* moves_node_1 = R"({"sampler":0,"target":{"node":1,"path":"translation"}})";

}  // namespace

TEST_CASE("each kind of interpolation is read") {
    expect_near(world_at(load(slide().glb(animated_node("translation"))), 1)[3], {4, 0, 0});
    expect_near(world_at(load(slide().glb(animated_node("translation", "STEP"))), 1)[3], {0, 0, 0});
    const Draft spline =
        Draft()
            .floats("SCALAR", {0, 2})
            .floats("VEC3", {0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0});
    expect_near(world_at(load(spline.glb(animated_node("translation", "CUBICSPLINE"))), 1)[3],
                {0.75F, 0, 0});
}

TEST_CASE("channels are bound by index, not by name") {
    const gltf::Model model = load(with_channels(slide(), moves_node_1));
    CHECK(model.find_animation("roll") == 0U);
    expect_near(world_at(model, 1, 0)[3], {0, 0, 0});
    expect_near(world_at(model, 1, 1)[3], {4, 0, 0});
}

TEST_CASE("channels that move no node are ignored, with a warning for each kind") {
    const gltf::Model model = load(with_channels(
        slide(), R"({"sampler":0,"target":{"path":"translation"}},)" +
                     repeated(R"({"sampler":0,"target":{"node":0,"path":"weights"}})", 3) +
                     R"(,{"sampler":0,"target":{"path":"pointer"}},)" + moves_node_1));
    expect_near(world_at(model, 2, 1)[3], {8, 0, 0});
    CHECK(model.warnings().size() == 3);
    expect_warning(model, "model.gltf: animations[0].channels[0] is ignored: it has no target");
    expect_warning(model, "channels[1] is ignored: it animates morph weights (and 2 more like it)");
}

TEST_CASE("negative key times are accepted with a warning") {
    const Draft draft =
        Draft().floats("SCALAR", {-0.125F, 0.875F}).floats("VEC3", {0, 0, 0, 8, 0, 0});
    const gltf::Model model = load(draft.glb(animated_node("translation")));
    expect_near(world_at(model, 0)[3], {1, 0, 0});
    expect_warning(model, "negative time");
}

TEST_CASE("a bad clip is refused, naming the channel") {
    const std::string channels = R"({"target":{"path":"weights"}},)" + std::string(moves_node_1);
    const Draft backwards = Draft().floats("SCALAR", {2, 0}).floats("VEC3", {0, 0, 0, 8, 0, 0});
    expect_refused(with_channels(backwards, channels),
                   "animations[0].channels[1] (the track of nodes[1]): key 1 is earlier");
    expect_refused(slide().glb(animated_node("translation", "CUBICSPLINE")),
                   "animations[0].channels[0] (the track of nodes[0]): 2 keys need 18");
    expect_refused(with_channels(slide(), repeated(moves_node_1, 2)),
                   "animations[0].channels[1] has the same target as animations[0].channels[0]");
    expect_refused(with_channels(slide(), R"({"sampler":0,"target":{"node":2,"path":"scale"}})"),
                   "animations[0].channels[0].target.node is 2");
    expect_refused(slide().glb(animated_node("scale", "BEZIER")),
                   R"(animations[0].samplers[0].interpolation is "BEZIER")");
    CHECK(try_load(with_channels(backwards, channels), {.animations = gltf::Need::skip}));
}

TEST_CASE("a key that is not a number costs a caller who can do without only the animations") {
    const std::string file = Draft()
                                 .floats("SCALAR", {0, 1})
                                 .floats("VEC3", {0, 0, 0, std::nanf(""), 0, 0})
                                 .glb(animated_node("translation"));
    expect_refused(file, "animations[0]");
    const gltf::Model model = load(file, {.animations = gltf::Need::optional});
    CHECK((model.nodes().size() == 1 && model.animations().empty()));
    expect_warning(model, "animations[0]");
}

TEST_CASE("the options for clips fold a file's tracks, and a bad tolerance fails the load") {
    const std::string file = slide().glb(animated_node("translation"));
    CHECK(world_at(load(file, {.clips = {.tolerance = 7}}), 1)[3].x == 4);
    CHECK(world_at(load(file, {.clips = {.tolerance = 8}}), 1)[3].x == 0);

    const auto model =
        try_load(file, {.animations = GENERATE(gltf::Need::required, gltf::Need::optional),
                        .clips = {.tolerance = -1}});
    CHECK(!model);
    expect_in(model.message(), "LoadOptions::clips: the tolerance is negative or not finite");
}
