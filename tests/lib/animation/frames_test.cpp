// Last frame's palettes, and instances that are switched off.
#include "lib/animation/rig_fixture.hpp"
#include "lib/animation/twin_tester.hpp"

namespace orrery::animation_test {
namespace {

std::vector<glm::mat4> palettes_of(const Rig& rig, const Hierarchy& scene, const Skin& skin,
                                   std::span<const Instance> instances, const PaletteView& view) {
    std::vector<glm::mat4> matrices(instances.size() * skin.joint_count());
    REQUIRE(rig.write_palettes(scene, skin, instances, matrix_buffer(matrices), view));
    return matrices;
}

TEST_CASE("the previous palettes are those that were drawn, for both kinds of instance") {
    const bool sheared = GENERATE(false, true);
    const bool interpolates = GENERATE(false, true);
    const RandomCharacter character(7, 20, sheared);
    const Skin& skin = character.skins[0];
    test::Random random(8);
    Hierarchy scene;
    Rig rig(character.skeleton);
    std::vector<Node> anchors;
    std::vector<Instance> instances;
    const auto play_any = [&](Instance instance) {
        REQUIRE(rig.play(scene, instance,
                         {.clip = character.clips[random.below(character.clips.size())]},
                         0.1 * random.below(3)));
    };
    for (int i = 0; i < 24; ++i) {
        anchors.push_back(scene.create());
        instances.push_back(i % 3 == 0 ? rig.spawn(scene, anchors.back())
                                       : rig.spawn_compact(scene, anchors.back()));
        play_any(instances.back());
    }
    rig.advance(scene, 0);

    for (int frame = 0; frame < 60; ++frame) {
        INFO("frame " << frame);
        const auto fraction = interpolates
                                  ? std::optional(0.25F * static_cast<float>(random.below(5)))
                                  : std::nullopt;
        REQUIRE(scene.end_frame(fraction));
        const std::vector<glm::mat4> drawn = palettes_of(rig, scene, skin, instances, {fraction});
        for (std::size_t ticks = random.below(4); ticks > 0; --ticks) {
            play_any(instances[random.below(instances.size())]);
            scene.translate(anchors[random.below(anchors.size())], {1, 0, 0});
            rig.advance(scene, 0.02);
            if (interpolates) {
                scene.end_tick();
            }
        }
        scene.update();
        REQUIRE((palettes_of(rig, scene, skin, instances, {.previous = true}) == drawn));
    }
}

TEST_CASE("an instance that is new in this frame has not moved") {
    RigFixture f(chain_of(2));
    const Skin skin = built(Skin::create(std::vector<std::uint32_t>{0, 1}));
    const Node anchor = f.scene.create();
    f.scene.end_frame();
    const std::vector<Instance> instances{f.rig.spawn(f.scene, anchor),
                                          f.rig.spawn_compact(f.scene, anchor)};
    for (const Instance instance : instances) {
        f.rig.play(f.scene, instance, {.clip = held_at(3)});
    }
    f.advance(0.1);
    for (const glm::mat4& matrix :
         palettes_of(f.rig, f.scene, skin, instances, {.previous = true})) {
        CHECK(matrix[3].x == 3);
    }
}

TEST_CASE("what hangs from a teleported joint has not moved, and the joints above it have") {
    RigFixture f(chain_of(3));
    f.hero = GENERATE(false, true) ? f.rig.spawn_compact(f.scene) : f.hero;
    const Node middle = f.rig.socket(f.scene, f.hero, 1);
    f.play({.clip = clip_of({slide(0, {0, 8}, {0, 8}), slide(2, {0, 8}, {0, 80})})});
    f.advance(1);
    REQUIRE(f.scene.end_frame());
    f.advance(1);
    REQUIRE(f.scene.teleport(middle));
    const std::vector<glm::mat4> previous =
        palettes_of(f.rig, f.scene, built(Skin::create(std::array{0U, 1U, 2U})), {&f.hero, 1},
                    {.previous = true});
    CHECK(previous[0][3].x == 1);
    CHECK(previous[1][3].x == 2);
    CHECK(previous[2][3].x == 22);
}

TEST_CASE("a disabled instance is not posed, and its clock runs on") {
    RigFixture f(chain_of(2));
    const Skin skin = built(Skin::create(std::vector<std::uint32_t>{1}));
    const Node anchor = f.scene.create();
    f.scene.set_parent(f.joint(), anchor);
    f.play({.clip = clip_of({slide(0, {0, 8}, {0, 8})})});
    f.advance(1);
    f.scene.update();

    f.scene.set_enabled(anchor, false);
    f.scene.set_translation(anchor, {10, 0, 0});
    f.advance(2);
    f.scene.update();
    CHECK(f.scene.local(f.joint()).translation.x == 1);
    CHECK(palettes_of(f.rig, f.scene, skin, {&f.hero, 1}, {})[0][3].x == 11);

    f.scene.set_enabled(anchor, true);
    f.advance(0);
    CHECK(f.scene.local(f.joint()).translation.x == 3);
}

}  // namespace
}  // namespace orrery::animation_test
