// `skin_bound` on real characters.
#include "lib/animation/skin_bound_checks.hpp"
#include "lib/gltf/fixtures.hpp"
#include "support/shared.hpp"

TEST_CASE("the corpus's characters stay within their bounds, which are not much larger",
          "[shared]") {
    using namespace orrery;
    const auto corpus = test::find_shared("gltf");
    if (!corpus) {
        return;
    }
    const char* const name = GENERATE(
        "Fox.glb", "RobotExpressive.glb", "aframe_leftHandLow.glb", "godot_player.glb",
        "greenman.glb", "kaykit_knight.glb", "mannequiny.glb", "sketchfab_bunny_detective.glb",
        "sketchfab_robot_mantis.glb", "sketchfab_toon_cat.glb", "RiggedFigure-embedded.gltf");
    INFO(name);
    const gltf::Model model = fixtures::expect_model(gltf::load(*corpus / name));
    const Skin skin = model.skins()[0].skin;
    std::vector<SkinnedVertices> mesh;
    std::size_t vertices = 0;
    for (const gltf::NodeInfo& node : model.nodes()) {
        if (node.mesh && node.skin == 0U) {
            for (const gltf::Primitive& part : model.meshes()[*node.mesh].primitives) {
                mesh.push_back({part.positions, part.joints, part.weights});
                vertices += part.positions.size();
            }
        }
    }
    std::vector<Clip> clips;
    for (const gltf::AnimationInfo& animation : model.animations()) {
        clips.push_back(animation.clip);
    }
    const Result<BoundingBox> alone =
        skin_bound(model.skeleton(), skin, mesh, clips, {.blends = false});
    const Result<BoundingBox> blended = skin_bound(model.skeleton(), skin, mesh, clips);
    INFO(alone.message());
    REQUIRE((alone && blended));

    animation_test::PosedMesh posed(model.skeleton(), skin, mesh, 1 + vertices / 300);
    for (const Clip& clip : clips) {
        posed.play_through(clip, 8 + static_cast<int>(200 / clips.size()));
    }
    CHECK(posed.lies_in(*alone));
    CHECK(posed.looseness(*alone) < 1.5F);

    shapes::Random random(1);
    posed.blend_at_random(clips, random, 30);
    CHECK(posed.lies_in(*blended));
    CHECK(posed.looseness(*blended) < 3);
}

TEST_CASE("a skin's bound refuses a clip from another file", "[shared]") {
    using namespace orrery;
    const auto corpus = test::find_shared("gltf");
    if (!corpus) {
        return;
    }
    const gltf::Model knight = fixtures::expect_model(gltf::load(*corpus / "kaykit_knight.glb"));
    const gltf::Model rogue = fixtures::expect_model(gltf::load(*corpus / "kaykit_rogue.glb"));
    const Clip walk = knight.animations()[knight.find_animation("Walking_A").value_or(0)].clip;
    fixtures::expect_in(
        skin_bound(rogue.skeleton(), rogue.skins()[0].skin, {}, {&walk, 1}).message(),
        "clip 0: the clip or skin was made for a skeleton");
    fixtures::expect_in(skin_bound(rogue.skeleton(), knight.skins()[0].skin, {}, {}).message(),
                        "the skin: the clip or skin was made for a skeleton");
}
