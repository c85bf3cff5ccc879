// The life of instances, and the calls that a rig refuses.
#include "lib/animation/rig_fixture.hpp"
#include "shapes/random.hpp"

#include <limits>
#include <string>

namespace orrery::animation_test {
namespace {

/// Keeps each of the first `joints` at an x that equals the time.
Clip stopwatch(std::uint32_t joints = 1) {
    std::vector<Track> tracks;
    for (std::uint32_t joint = 0; joint < joints; ++joint) {
        tracks.push_back(slide(joint, {0, 4096}, {0, 4096}));
    }
    return clip_of(tracks);
}

}  // namespace

TEST_CASE("a spawned instance is its skeleton at rest, under the given parent") {
    Stage stage(skeleton_of({2, no_parent, no_parent},
                            {{.translation = {1, 0, 0}}, {}, {.translation = {0, 2, 0}}}));
    const Node saddle = stage.scene.create({.translation = {0, 0, 3}});
    const Instance rider = stage.rig.spawn(stage.scene, saddle);
    CHECK(stage.rig.size() == 2);
    CHECK(stage.scene.parent(stage.rig.joint(rider, 1)) == saddle);
    CHECK(stage.scene.world_position(stage.rig.joint(rider, 0)) == glm::vec3(1, 2, 3));
}

TEST_CASE("a sword follows its hand, and goes when the instance does") {
    Stage stage(chain_of(2));
    const Node sword = stage.scene.create(stage.joint(1), {.translation = {1, 0, 0}});
    stage.play({.clip = clip_of({turned(0, 90)})});
    stage.advance(0);
    CHECK(same_place(stage.scene.world_position(sword), {0, 1, 0}));
    REQUIRE(stage.rig.despawn(stage.scene, stage.hero));
    CHECK(stage.scene.size() == 0);
    CHECK(stage.rig.size() == 0);
}

TEST_CASE("a joint can be overridden until the next advance") {
    Stage stage(chain_of(1));
    stage.play({.clip = clip_of({turned(0, 10)}), .wrap = Wrap::clamp});
    for (int frame = 0; frame < 3; ++frame) {
        stage.advance(1);
        REQUIRE(stage.scene.rotate(stage.joint(), about_z(20)));
        CHECK(same_turn(stage.local().rotation, about_z(30)));
    }
}

TEST_CASE("the handle of a despawned instance never means another") {
    Stage stage(chain_of(1));
    const Instance old = stage.hero;
    REQUIRE(stage.rig.despawn(stage.scene, old));
    stage.hero = stage.rig.spawn(stage.scene);
    CHECK(stage.hero.index() == old.index());

    for (const Instance dead : {old, Instance{}, Instance::from_bits(UINT64_MAX)}) {
        stage.refusals.clear();
        CHECK(!stage.rig.alive(dead));
        CHECK(stage.rig.play(stage.scene, dead, {}).error == Error::dead_handle);
        CHECK(stage.rig.set_weights(stage.scene, dead, {}).error == Error::dead_handle);
        CHECK(stage.rig.set_speed(stage.scene, dead, 1).error == Error::dead_handle);
        CHECK(stage.rig.set_time(stage.scene, dead, 1).error == Error::dead_handle);
        CHECK(stage.rig.set_paused(stage.scene, dead, true).error == Error::dead_handle);
        CHECK(stage.rig.despawn(stage.scene, dead).error == Error::dead_handle);
        CHECK(stage.refusals.size() == 6);
        CHECK(stage.rig.joints(dead).empty());
        CHECK(stage.rig.time(dead) == 0);
    }
    CHECK(stage.rig.alive(stage.hero));
}

TEST_CASE("nothing becomes a root by hanging from a joint that is not there") {
    Stage stage(chain_of(1));
    CHECK(!stage.scene.alive(stage.scene.create(stage.joint(1))));
    CHECK(!stage.rig.spawn(stage.scene, stage.rig.joint({}, 0)));
    CHECK(stage.scene.size() == 1);
    CHECK(stage.rig.size() == 1);
    CHECK(stage.refusals.size() == 2);
}

TEST_CASE("a spawn that the hierarchy refuses leaves no instance") {
    Stage stage(chain_of(max_levels + 1));
    CHECK(!stage.hero);
    CHECK(stage.rig.size() == 0);
    REQUIRE(stage.refusals.size() == 1);
    CHECK(stage.refusals[0].status.error == Error::level_limit);
}

TEST_CASE("a refused call says why, and what was playing plays on") {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    Stage stage(chain_of(1));
    Hierarchy& scene = stage.scene;
    Rig& rig = stage.rig;
    const Instance hero = stage.hero;
    stage.blend({{.clip = stopwatch()}, {.weight = 0}});

    const auto as_second_layer = [&](const Layer& layer) {
        const Status status = rig.blend(scene, hero, std::vector{Layer{}, layer});
        CHECK(status.index == 1);
        return status.error;
    };
    CHECK(as_second_layer({.clip = stopwatch(2)}) == Error::invalid_argument);
    CHECK(as_second_layer({.time = nan}) == Error::not_finite);
    CHECK(as_second_layer({.speed = nan}) == Error::not_finite);
    CHECK(as_second_layer({.wrap = Wrap{7}}) == Error::invalid_argument);
    CHECK(as_second_layer({.weight = -1}) == Error::invalid_argument);
    CHECK(as_second_layer({.joint_weights = built(JointWeights::create(std::vector(2, 1.0F)))}) ==
          Error::size_mismatch);
    CHECK(rig.blend(scene, hero, {}).error == Error::invalid_argument);
    CHECK(rig.blend(scene, hero, std::vector<Layer>(max_layers + 1)).error ==
          Error::invalid_argument);
    CHECK(rig.play(scene, hero, {}, -1).error == Error::invalid_argument);
    CHECK(rig.set_weights(scene, hero, std::vector{0.0F}).error == Error::size_mismatch);
    CHECK(rig.set_weights(scene, hero, std::vector{0.0F, -1.0F}).index == 1);
    CHECK(rig.set_speed(scene, hero, nan).error == Error::not_finite);
    CHECK(rig.set_time(scene, hero, 1, 2).error == Error::invalid_argument);
    CHECK(rig.reserve(scene, SIZE_MAX).error == Error::node_limit);
    CHECK(rig.advance(scene, nan).error == Error::not_finite);
    CHECK(rig.advance(scene, -1).error == Error::invalid_argument);
    CHECK(stage.refusals.size() == 16);
    CHECK(std::string(stage.refusals.back().call) == "Rig::advance");

    stage.advance(2);
    CHECK(stage.x() == 2);
}

TEST_CASE("a layer that follows the first has no time or speed to set") {
    Stage stage(chain_of(1));
    stage.blend(
        {{.clip = stopwatch(), .synchronized = true}, {.clip = stopwatch(), .synchronized = true}});
    CHECK(stage.rig.set_time(stage.scene, stage.hero, 1, 1).error == Error::invalid_argument);
    CHECK(stage.rig.set_speed(stage.scene, stage.hero, 2, 1).error == Error::invalid_argument);
    CHECK(stage.rig.set_speed(stage.scene, stage.hero, 2));
}

TEST_CASE("a refusal during an advance names that call") {
    Stage stage(chain_of(2));
    stage.play({.clip = stopwatch(2)});
    stage.scene.destroy(stage.joint(1));
    CHECK(!stage.rig.advance(stage.scene, 1));
    CHECK(std::string_view(stage.refusals.at(0).call) == "Rig::advance");
}

TEST_CASE("a paused instance is left alone, and goes on from where it was") {
    Stage stage(chain_of(1));
    stage.play({.clip = stopwatch()});
    stage.advance(1);
    REQUIRE(stage.rig.set_paused(stage.scene, stage.hero, true));
    REQUIRE(stage.scene.set_translation(stage.joint(), {9, 0, 0}));
    stage.scene.update();
    stage.advance(5);
    CHECK(stage.rig.paused(stage.hero));
    CHECK(stage.scene.update().nodes_updated == 0);
    REQUIRE(stage.rig.set_paused(stage.scene, stage.hero, false));
    stage.advance(1);
    CHECK(stage.x() == 2);
}

TEST_CASE("a paused instance is posed once when its time is set") {
    Stage stage(chain_of(1));
    stage.play({.clip = stopwatch(), .time = 3});
    REQUIRE(stage.rig.set_paused(stage.scene, stage.hero, true));
    stage.advance(1);
    CHECK(stage.x() == 3);
    REQUIRE(stage.rig.set_time(stage.scene, stage.hero, 7));
    stage.advance(1);
    CHECK(stage.x() == 7);
    REQUIRE(stage.scene.set_translation(stage.joint(), {9, 0, 0}));
    stage.advance(1);
    CHECK(stage.x() == 9);
}

TEST_CASE("an instance destroyed through the hierarchy is silent, and spares its nodes' heirs") {
    Stage stage(chain_of(3));
    stage.play({.clip = stopwatch(3)});
    stage.advance(1);
    REQUIRE(stage.scene.destroy(stage.joint()));
    const Node heir = stage.scene.create();
    stage.advance(1);
    REQUIRE(stage.rig.despawn(stage.scene, stage.hero));
    CHECK(stage.refusals.empty());
    CHECK(stage.scene.alive(heir));
    CHECK(stage.scene.local(heir) == Transform{});
}

TEST_CASE("a lost joint is reported once, and the others play on") {
    Stage stage(chain_of(3));
    stage.play({.clip = stopwatch(3)});
    const Node lost = stage.joint(2);
    REQUIRE(stage.scene.destroy(lost));
    CHECK(stage.rig.advance(stage.scene, 1).node == lost);
    stage.advance(1);
    stage.advance(1);
    CHECK(stage.refusals.size() == 1);
    CHECK(stage.x(1) == 3);
}

TEST_CASE("despawning destroys a joint that was moved elsewhere too") {
    Stage stage(chain_of(3));
    REQUIRE(stage.scene.set_parent(stage.joint(1), {}));
    REQUIRE(stage.rig.despawn(stage.scene, stage.hero));
    CHECK(stage.scene.size() == 0);
}

TEST_CASE("a rig adopts nodes that exist, with gaps") {
    Stage stage(chain_of(4));
    std::vector joints{stage.scene.create(), Node{}, Node{}, stage.scene.create()};
    stage.hero = stage.rig.adopt(stage.scene, joints);
    stage.play({.clip = stopwatch(4)});
    stage.advance(2);
    CHECK(stage.scene.local(joints[3]).translation.x == 2);
    CHECK(stage.refusals.empty());

    CHECK(!stage.rig.adopt(stage.scene, {joints.data(), 3}));
    CHECK(!stage.rig.adopt(stage.scene, stage.rig.joints(stage.hero)));
    REQUIRE(stage.scene.destroy(joints[3]));
    CHECK(!stage.rig.adopt(stage.scene, joints));
    CHECK(stage.refusals.back().status.index == 3);
    joints[3] = stage.joint(9);
    CHECK(!stage.rig.adopt(stage.scene, joints));
    CHECK(stage.rig.size() == 2);
}

TEST_CASE("handles follow a rig that is moved") {
    Stage stage(chain_of(1));
    stage.play({.clip = stopwatch()});
    Rig moved(std::exchange(stage.rig, {}));
    CHECK(!stage.rig.alive(stage.hero));
    REQUIRE(moved.advance(stage.scene, 1));
    stage.rig = std::move(moved);
    stage.advance(1);
    CHECK(stage.x() == 2);
}

TEST_CASE("a skeleton with no joints can be spawned and played") {
    Stage stage(skeleton_of({}, {}));
    stage.play({});
    stage.advance(1);
    CHECK(stage.rig.despawn(stage.scene, stage.hero));
    CHECK(stage.refusals.empty());
}

TEST_CASE("each instance keeps its own state through random spawns, pauses and despawns") {
    struct Model {
        Instance instance;
        Node hand;
        float time = 0;
        float shown = 0;
        bool playing = false;
        bool paused = false;
        bool restarted = false;
    };
    shapes::Random random(3);
    Hierarchy scene;
    Rig rig(chain_of(3));
    const Clip clip = stopwatch(3);
    std::vector<Model> models;
    std::size_t wrong = 0;
    for (int step = 0; step < 3000; ++step) {
        if (models.empty() || random.below(6) == 0) {
            const Instance instance = rig.spawn(scene);
            models.push_back({instance, rig.joint(instance, 2)});
        }
        Model& chosen = models[random.below(models.size())];
        if (const std::uint32_t action = random.below(7); action == 0) {
            REQUIRE(rig.despawn(scene, chosen.instance));
            chosen = models.back();
            models.pop_back();
        } else if (action < 3) {
            chosen.time = static_cast<float>(random.below(100));
            chosen.playing = chosen.restarted = true;
            REQUIRE(rig.play(scene, chosen.instance, {.clip = clip, .time = chosen.time}));
        } else if (action < 5) {
            chosen.paused = !chosen.paused;
            REQUIRE(rig.set_paused(scene, chosen.instance, chosen.paused));
        } else {
            REQUIRE(rig.advance(scene, 1));
            for (Model& model : models) {
                model.time += model.playing && !model.paused ? 1.0F : 0.0F;
                if (std::exchange(model.restarted, false) || !model.paused) {
                    model.shown = model.time;
                }
                const bool right = rig.joint(model.instance, 2) == model.hand &&
                                   scene.local(model.hand).translation.x == model.shown;
                wrong += right ? 0 : 1;
            }
        }
    }
    CHECK(wrong == 0);
    CHECK(scene.size() == 3 * models.size());
}

TEST_CASE("the indices of instances stay below a count that reuse does not raise") {
    Stage stage(chain_of(1));
    CHECK(Rig().index_count() == 0);
    const Instance second = stage.rig.spawn(stage.scene);
    REQUIRE(stage.rig.despawn(stage.scene, stage.hero));
    const Instance third = stage.rig.spawn(stage.scene);
    CHECK(stage.rig.index_count() == 2);
    CHECK(second.index() + third.index() == 1);
}

}  // namespace orrery::animation_test
