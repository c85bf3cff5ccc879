// The joints of a compact instance that are nodes.
#include "lib/animation/rig_fixture.hpp"

#include <orrery/ik.hpp>

namespace orrery::animation_test {
namespace {

/// A compact hero of four joints, each 1 along x from the last, whose root slides at 5 a second.
struct Slider : RigFixture {
    Slider() : RigFixture(chain_of(4, {.translation = {1, 0, 0}})), anchor(scene.create()) {
        REQUIRE(rig.despawn(scene, hero));
        hero = rig.spawn_compact(scene, anchor);
        play({clip_of({slide(0, {0, 100}, {0, 500})})});
        advance(0);
    }

    Node socket(std::size_t joint) { return rig.socket(scene, hero, joint); }

    glm::mat4 entry(std::uint32_t joint, const PaletteView& view = {}) const {
        glm::mat4 matrix[1];
        REQUIRE(rig.write_palettes(scene, built(Skin::create(std::array{joint})), {&hero, 1},
                                   matrix_buffer(matrix), view));
        return matrix[0];
    }

    glm::vec3 drawn(std::uint32_t joint, const PaletteView& view = {}) const {
        return entry(joint, view)[3];
    }

    Node anchor;
};

}  // namespace

TEST_CASE("a palette follows a socket that was edited") {
    Slider slider;
    const bool updates = GENERATE(false, true);
    const Node arm = slider.socket(1);
    const auto step = [&] {
        slider.advance(1);
        if (updates) {
            slider.scene.update();
        }
    };
    SECTION("turned by hand") {
        REQUIRE(slider.scene.set_rotation(arm, about_z(90)));
        step();
        CHECK(same_place(slider.drawn(3), {6, 2, 0}));
        CHECK(same_place(slider.drawn(3, {.relative_to = {&slider.anchor, 1}}), {6, 2, 0}));
    }
    SECTION("hidden by a scale of 0") {
        REQUIRE(slider.scene.set_scale(arm, glm::vec3(0)));
        step();
        CHECK((glm::mat3(slider.entry(3)) == glm::mat3(0)));
    }
    SECTION("aimed by a solver") {
        IkSolver solver;
        REQUIRE(solver.aim(
            slider.scene,
            std::array{AimGoal{.node = arm, .target = {1, 0, 9}, .forward = {1, 0, 0}}}));
        step();
        CHECK(same_place(slider.drawn(3), {6, 0, 2}));
    }
}

TEST_CASE("a socket can be given up, and only the nodes that nothing needs go") {
    Slider slider;
    const Node elbow = slider.socket(1), sword = slider.scene.create(slider.socket(3));
    REQUIRE(slider.rig.drop_socket(slider.scene, slider.hero, 3));
    CHECK(slider.scene.alive(sword));
    REQUIRE(slider.scene.destroy(sword));
    REQUIRE(slider.rig.drop_socket(slider.scene, slider.hero, 3));
    CHECK((slider.scene.alive(elbow) && slider.scene.size() == 3));
    REQUIRE(slider.rig.drop_socket(slider.scene, slider.hero, 1));
    CHECK(slider.scene.size() == 1);
    slider.advance(1);
    CHECK(slider.drawn(3).x == 8);
}

TEST_CASE("compact moves nothing of a paused pose that physics has set, or of a hidden helmet") {
    Slider slider;
    REQUIRE(slider.rig.expand(slider.scene, slider.hero));
    REQUIRE(slider.rig.set_paused(slider.scene, slider.hero, true));
    REQUIRE(slider.scene.set_translation(slider.joint(0), {0, 3, 0}));
    REQUIRE(slider.scene.set_scale(slider.joint(2), glm::vec3(0)));
    REQUIRE(slider.rig.compact(slider.scene, slider.hero));
    slider.advance(1);
    CHECK(slider.scene.size() == 4);
    CHECK(same_place(slider.drawn(3), {2, 3, 0}));
}

TEST_CASE("changing kind keeps the last two ticks and the last frame") {
    Slider slider;
    const bool starts_compact = GENERATE(false, true);
    const auto change_kind = [&] {
        REQUIRE((slider.rig.is_compact(slider.hero)
                     ? slider.rig.expand(slider.scene, slider.hero)
                     : slider.rig.compact(slider.scene, slider.hero)));
    };
    if (!starts_compact) {
        change_kind();
    }
    for (int tick = 0; tick < 4; ++tick) {
        REQUIRE(slider.scene.end_frame(0.5F));
        slider.advance(0.05);
        REQUIRE(slider.scene.end_tick());
    }
    change_kind();
    CHECK(same_place(slider.drawn(3, {0.2F}), {3.8F, 0, 0}));
    CHECK(same_place(slider.drawn(3, {.fraction = 0.2F, .previous = true}), {3.625F, 0, 0}));
}

TEST_CASE("a socket that is made in a fade from a pose returns to rest with it") {
    Slider slider;
    Track big{1, Property::scale};
    big.add_key(0, glm::vec3(3));
    slider.play({clip_of({big})});
    slider.advance(0);
    slider.stop_layer(0);
    REQUIRE(fade_from_pose(slider.rig, slider.scene, slider.hero, Layer{}, 1));
    slider.advance(0.25);
    CHECK(slider.scene.local(slider.socket(1)).scale.x == 2.5F);
    slider.advance(1);
    CHECK(slider.entry(1)[0].x == 1);
}

TEST_CASE("a joint stays a node while a compact rider stands on it, and no longer") {
    RigFixture horses(chain_of(4));
    Hierarchy& scene = horses.scene;
    Rig others(chain_of(2));
    Rig& riders = GENERATE(false, true) ? others : horses.rig;
    const Node saddle = horses.joint(2);
    const bool was_ordinary = GENERATE(false, true);
    const Instance rider =
        was_ordinary ? riders.spawn(scene, saddle) : riders.spawn_compact(scene, saddle);
    const Instance passenger = riders.spawn_compact(scene, saddle);
    REQUIRE((!was_ordinary || riders.compact(scene, rider)));
    if (GENERATE(false, true)) {
        REQUIRE(load(scene, *save(scene)));
        REQUIRE(load(riders, scene, *save(riders, scene, {}), {}));
    }
    REQUIRE(riders.despawn(scene, passenger));
    REQUIRE(horses.rig.compact(scene, horses.hero));
    REQUIRE(horses.rig.drop_socket(scene, horses.hero, 2));
    REQUIRE(riders.advance(scene, 1));
    CHECK((riders.alive(rider) && scene.size() == 3));

    REQUIRE((GENERATE(false, true) || riders.expand(scene, rider)));
    REQUIRE(riders.despawn(scene, rider));
    REQUIRE(horses.rig.drop_socket(scene, horses.hero, 2));
    CHECK(scene.size() == 0);
}

TEST_CASE("a joint knows its riders however their rig is restored, and none of a snapshot's") {
    enum Way { alone, after_the_scene, before_the_scene, from_a_file };
    const Way way = GENERATE(alone, after_the_scene, before_the_scene, from_a_file);
    RigFixture horses(chain_of(4));
    Hierarchy &scene = horses.scene, saved_scene;
    Rig riders(chain_of(2)), snapshot, backup;
    const Instance rider = riders.spawn_compact(scene, horses.joint(2)),
                   passenger = riders.spawn_compact(scene, horses.joint(2));
    REQUIRE((saved_scene.copy_from(scene) && snapshot.copy_from(scene, riders)));
    const std::vector<std::byte> file = built(save(riders, scene, {}));
    REQUIRE(riders.despawn(scene, rider));

    REQUIRE((way != after_the_scene || scene.copy_from(saved_scene)));
    REQUIRE(
        (way == from_a_file ? load(riders, scene, file, {}) : riders.copy_from(scene, snapshot)));
    REQUIRE((way != before_the_scene || scene.copy_from(saved_scene)));
    REQUIRE(riders.despawn(scene, passenger));
    REQUIRE(horses.rig.compact(scene, horses.hero));
    REQUIRE(riders.advance(scene, 1));
    CHECK((riders.alive(rider) && scene.size() == 3));

    REQUIRE(riders.despawn(scene, rider));
    REQUIRE(backup.copy_from(scene, snapshot));
    REQUIRE(horses.rig.drop_socket(scene, horses.hero, 2));
    CHECK(scene.size() == 0);
}

TEST_CASE("joints stay nodes while another rig's instance has adopted them, and no longer") {
    RigFixture body(chain_of(3));
    Rig coats(body.rig.skeleton());
    const Instance coat = coats.adopt(body.scene, body.rig.joints(body.hero));
    REQUIRE(body.rig.compact(body.scene, body.hero));
    REQUIRE(coats.advance(body.scene, 1));
    CHECK((coats.alive(coat) && body.scene.size() == 3));
    REQUIRE(coats.despawn(body.scene, coat));
    REQUIRE(body.rig.drop_socket(body.scene, body.hero, 0));
    CHECK(body.scene.size() == 0);
}

TEST_CASE("joints that a released instance has lent are not destroyed by their next adopter") {
    RigFixture body(chain_of(3));
    Rig coats(body.rig.skeleton()), hats(body.rig.skeleton());
    const Instance coat = coats.adopt(body.scene, body.rig.joints(body.hero));
    REQUIRE(body.rig.release(body.scene, body.hero));
    REQUIRE(hats.despawn(body.scene, hats.adopt(body.scene, coats.joints(coat))));
    CHECK(body.scene.size() == 3);
}

TEST_CASE("joints know their adopters through loads into new hierarchies, and after a rollback") {
    Rig bodies(chain_of(3)), coats(chain_of(3)), hats(chain_of(3));
    const std::array rigs{&bodies, &coats, &hats};
    std::optional<Hierarchy> scene(std::in_place);
    const Instance body = bodies.spawn(*scene), coat = coats.adopt(*scene, bodies.joints(body)),
                   hat = hats.adopt(*scene, bodies.joints(body));
    const auto load_rigs = [&] {
        for (Rig* const rig : rigs) {
            REQUIRE(load(*rig, *scene, built(save(*rig, *scene, {})), {}));
        }
    };
    SECTION("each new one may lie where the last did") {
        const std::vector<std::byte> file = built(save(*scene));
        for (int game = 0; game < 3; ++game) {
            REQUIRE(load(scene.emplace(), file));
            load_rigs();
        }
    }
    SECTION("the rigs are loaded alone") {
        Hierarchy saved_scene;
        REQUIRE((saved_scene.copy_from(*scene) && scene->copy_from(saved_scene)));
        for (Rig* const rig : rigs) {
            Rig snapshot;
            REQUIRE((snapshot.copy_from(*scene, *rig) && rig->copy_from(*scene, snapshot)));
        }
        load_rigs();
    }
    REQUIRE((coats.despawn(*scene, coat) && bodies.compact(*scene, body)));
    CHECK(scene->size() == 3);
    REQUIRE((hats.despawn(*scene, hat) && bodies.drop_socket(*scene, body, 0)));
    CHECK(scene->size() == 0);
}

TEST_CASE("of two rigs that adopt the same nodes, the first owns them") {
    RigFixture maker(chain_of(3));
    Hierarchy& scene = maker.scene;
    const std::vector joints{maker.joint(0), maker.joint(1), maker.joint(2)};
    REQUIRE(maker.rig.release(scene, maker.hero));
    Rig bodies(maker.rig.skeleton()), coats(maker.rig.skeleton());
    const Instance body = bodies.adopt(scene, joints), coat = coats.adopt(scene, joints);
    REQUIRE(bodies.compact(scene, body));
    REQUIRE(coats.despawn(scene, coat));
    CHECK(scene.size() == 3);
    REQUIRE(bodies.despawn(scene, body));
    CHECK(scene.size() == 0);
}

TEST_CASE("a coat stays on its body, and leaves no node behind, however often it changes kind") {
    RigFixture body(chain_of(2));
    Hierarchy& scene = body.scene;
    Rig capes(chain_of(4));
    const Instance cape =
        capes.adopt(scene, std::array{body.joint(0), body.joint(1), Node{}, Node{}});
    for (int round = 0; round < 3; ++round) {
        REQUIRE(capes.compact(scene, cape));
        CHECK(scene.size() == 2);
        REQUIRE(capes.socket(scene, cape, 2));
        REQUIRE(capes.drop_socket(scene, cape, 2));
        CHECK(scene.size() == 2);
        REQUIRE(capes.expand(scene, cape));
        CHECK(scene.size() == 4);
        if (round == 1) {
            REQUIRE(load(scene, *save(scene)));
            REQUIRE(load(capes, scene, *save(capes, scene, {}), {}));
        }
    }
    body.play({held_at(2)});
    body.advance(0);
    CHECK(capes.joint_world(scene, cape, 3)[3].x == 2);
    REQUIRE(capes.despawn(scene, cape));
    CHECK((scene.size() == 2 && scene.alive(body.joint(1))));
}

TEST_CASE("nodes that a new compact instance has adopted keep their last frame, bound or not") {
    Slider slider;
    REQUIRE(slider.rig.expand(slider.scene, slider.hero));
    slider.advance(1);
    REQUIRE(slider.scene.end_frame());
    const std::span<const Node> own = slider.rig.joints(slider.hero);
    const std::vector joints(own.begin(), own.end());
    REQUIRE(slider.rig.release(slider.scene, slider.hero));
    slider.hero = slider.rig.adopt(slider.scene, joints);
    REQUIRE(slider.rig.compact(slider.scene, slider.hero));
    REQUIRE(slider.scene.set_translation(slider.anchor, {100, 0, 0}));
    if (GENERATE(false, true)) {
        slider.advance(1);
    }
    CHECK(slider.drawn(3, {.previous = true}).x == 8);
}

TEST_CASE("a new instance on an anchor that has moved has not moved itself") {
    Slider slider;
    REQUIRE(slider.scene.end_frame());
    REQUIRE(slider.scene.set_translation(slider.anchor, {100, 0, 0}));
    slider.hero = slider.rig.spawn_compact(slider.scene, slider.anchor);
    if (GENERATE(false, true)) {
        REQUIRE(slider.socket(1));
    }
    slider.advance(1);
    CHECK(slider.drawn(3, {.previous = true}).x == 104);
}

TEST_CASE("joints that wake do not sweep from the pose in which they were disabled") {
    Slider slider;
    REQUIRE(slider.rig.expand(slider.scene, slider.hero));
    for (int tick = 1; tick <= 8; ++tick) {
        REQUIRE(slider.scene.set_enabled(slider.anchor, tick == 1 || tick == 8));
        slider.advance(1);
        REQUIRE(slider.scene.end_tick());
    }
    CHECK(slider.drawn(0, {0.5F}).x == 40);
}

TEST_CASE("a character that was disabled wakes in the pose that its clock has come to") {
    Slider slider;
    const Node hand = slider.socket(3);
    if (GENERATE(false, true)) {
        REQUIRE(slider.rig.expand(slider.scene, slider.hero));
    }
    slider.advance(1);
    REQUIRE(slider.scene.set_enabled(slider.anchor, false));
    slider.advance(5);
    REQUIRE(slider.rig.set_paused(slider.scene, slider.hero, true));
    REQUIRE(slider.scene.set_enabled(slider.anchor, true));
    slider.advance(1);
    CHECK(same_place(slider.scene.world_position(hand), {33, 0, 0}));
    CHECK(same_place(slider.drawn(3), {33, 0, 0}));
}

}  // namespace orrery::animation_test
