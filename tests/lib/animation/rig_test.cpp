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
    RigFixture fixture(skeleton_of({2, no_parent, no_parent},
                                   {{.translation = {1, 0, 0}}, {}, {.translation = {0, 2, 0}}}));
    const Node saddle = fixture.scene.create({.translation = {0, 0, 3}});
    const Instance rider = fixture.rig.spawn(fixture.scene, saddle);
    CHECK(fixture.rig.size() == 2);
    CHECK(fixture.scene.parent(fixture.rig.joint(rider, 1)) == saddle);
    CHECK(fixture.scene.world_position(fixture.rig.joint(rider, 0)) == glm::vec3(1, 2, 3));
}

TEST_CASE("a sword follows its hand, and goes when the instance does") {
    RigFixture fixture(chain_of(2));
    const Node sword = fixture.scene.create(fixture.joint(1), {.translation = {1, 0, 0}});
    fixture.play({.clip = clip_of({turned(0, 90)})});
    fixture.advance(0);
    CHECK(same_place(fixture.scene.world_position(sword), {0, 1, 0}));
    REQUIRE(fixture.rig.despawn(fixture.scene, fixture.hero));
    CHECK(fixture.scene.size() == 0);
    CHECK(fixture.rig.size() == 0);
}

TEST_CASE("a joint can be overridden until the next advance") {
    RigFixture fixture(chain_of(1));
    fixture.play({.clip = clip_of({turned(0, 10)}), .wrap = Wrap::clamp});
    for (int frame = 0; frame < 3; ++frame) {
        fixture.advance(1);
        REQUIRE(fixture.scene.rotate(fixture.joint(), about_z(20)));
        CHECK(same_turn(fixture.local().rotation, about_z(30)));
    }
}

TEST_CASE("the handle of a despawned instance never means another") {
    RigFixture fixture(chain_of(1));
    const Instance old = fixture.hero;
    REQUIRE(fixture.rig.despawn(fixture.scene, old));
    fixture.hero = fixture.rig.spawn(fixture.scene);
    CHECK(fixture.hero.index() == old.index());

    for (const Instance dead : {old, Instance{}, Instance::from_bits(UINT64_MAX)}) {
        fixture.refusals.clear();
        CHECK(!fixture.rig.alive(dead));
        CHECK(fixture.rig.play(fixture.scene, dead, {}).error == Error::dead_handle);
        CHECK(fixture.rig.set_weights(fixture.scene, dead, {}).error == Error::dead_handle);
        CHECK(fixture.rig.set_speed(fixture.scene, dead, 1).error == Error::dead_handle);
        CHECK(fixture.rig.set_time(fixture.scene, dead, 1).error == Error::dead_handle);
        CHECK(fixture.rig.set_paused(fixture.scene, dead, true).error == Error::dead_handle);
        CHECK(fixture.rig.despawn(fixture.scene, dead).error == Error::dead_handle);
        CHECK(fixture.refusals.size() == 6);
        CHECK(fixture.rig.joints(dead).empty());
        CHECK(fixture.rig.time(dead) == 0);
    }
    CHECK(fixture.rig.alive(fixture.hero));
}

TEST_CASE("nothing becomes a root by hanging from a joint that is not there") {
    RigFixture fixture(chain_of(1));
    CHECK(!fixture.scene.alive(fixture.scene.create(fixture.joint(1))));
    CHECK(!fixture.rig.spawn(fixture.scene, fixture.rig.joint({}, 0)));
    CHECK(fixture.scene.size() == 1);
    CHECK(fixture.rig.size() == 1);
    CHECK(fixture.refusals.size() == 2);
}

TEST_CASE("a spawn that the hierarchy refuses leaves no instance") {
    RigFixture fixture(chain_of(max_levels + 1));
    CHECK(!fixture.hero);
    CHECK(fixture.rig.size() == 0);
    REQUIRE(fixture.refusals.size() == 1);
    CHECK(fixture.refusals[0].status.error == Error::level_limit);
}

TEST_CASE("a refused call says why, and what was playing plays on") {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    RigFixture fixture(chain_of(1));
    Hierarchy& scene = fixture.scene;
    Rig& rig = fixture.rig;
    const Instance hero = fixture.hero;
    fixture.blend({{.clip = stopwatch()}, {.weight = 0}});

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
    CHECK(fixture.refusals.size() == 16);
    CHECK(std::string(fixture.refusals.back().call) == "Rig::advance");

    fixture.advance(2);
    CHECK(fixture.x() == 2);
}

TEST_CASE("a layer that follows the first has no time or speed to set") {
    RigFixture fixture(chain_of(1));
    fixture.blend(
        {{.clip = stopwatch(), .synchronized = true}, {.clip = stopwatch(), .synchronized = true}});
    CHECK(fixture.rig.set_time(fixture.scene, fixture.hero, 1, 1).error == Error::invalid_argument);
    CHECK(fixture.rig.set_speed(fixture.scene, fixture.hero, 2, 1).error ==
          Error::invalid_argument);
    CHECK(fixture.rig.set_speed(fixture.scene, fixture.hero, 2));
}

TEST_CASE("a refusal during an advance names that call") {
    RigFixture fixture(chain_of(2));
    fixture.play({.clip = stopwatch(2)});
    fixture.scene.destroy(fixture.joint(1));
    CHECK(!fixture.rig.advance(fixture.scene, 1));
    CHECK(std::string_view(fixture.refusals.at(0).call) == "Rig::advance");
}

TEST_CASE("a paused instance is left alone, and goes on from where it was") {
    RigFixture fixture(chain_of(1));
    fixture.play({.clip = stopwatch()});
    fixture.advance(1);
    REQUIRE(fixture.rig.set_paused(fixture.scene, fixture.hero, true));
    REQUIRE(fixture.scene.set_translation(fixture.joint(), {9, 0, 0}));
    fixture.scene.update();
    fixture.advance(5);
    CHECK(fixture.rig.paused(fixture.hero));
    CHECK(fixture.scene.update().nodes_updated == 0);
    REQUIRE(fixture.rig.set_paused(fixture.scene, fixture.hero, false));
    fixture.advance(1);
    CHECK(fixture.x() == 2);
}

TEST_CASE("changing one layer leaves a paused instance's joints alone, until it goes on") {
    RigFixture fixture(chain_of(2));
    fixture.play({.clip = stopwatch()});
    fixture.play_layer(
        1, {.clip = clip_of({slide(1, {0}, {4})}), .joint_weights = weights_of({0, 1})});
    fixture.advance(1);
    GENERATE(false, true) ? fixture.stop_layer(1) : fixture.play_layer(1, {.weight = 0});
    REQUIRE(fixture.rig.set_paused(fixture.scene, fixture.hero, true));
    REQUIRE(fixture.scene.set_translation(fixture.joint(), {9, 0, 0}));
    fixture.advance(1);
    CHECK((fixture.x() == 9 && fixture.x(1) == 4));
    REQUIRE(fixture.rig.set_paused(fixture.scene, fixture.hero, false));
    fixture.advance(1);
    CHECK((fixture.x() == 2 && fixture.x(1) == 0));
}

TEST_CASE("a paused instance is posed once when its time is set") {
    RigFixture fixture(chain_of(1));
    fixture.play({.clip = stopwatch(), .time = 3});
    REQUIRE(fixture.rig.set_paused(fixture.scene, fixture.hero, true));
    fixture.advance(1);
    CHECK(fixture.x() == 3);
    REQUIRE(fixture.rig.set_time(fixture.scene, fixture.hero, 7));
    fixture.advance(1);
    CHECK(fixture.x() == 7);
    REQUIRE(fixture.scene.set_translation(fixture.joint(), {9, 0, 0}));
    fixture.advance(1);
    CHECK(fixture.x() == 9);
}

TEST_CASE("an instance destroyed through the hierarchy is silent, and spares its nodes' heirs") {
    RigFixture fixture(chain_of(3));
    fixture.play({.clip = stopwatch(3)});
    fixture.advance(1);
    REQUIRE(fixture.scene.destroy(fixture.joint()));
    const Node heir = fixture.scene.create();
    fixture.advance(1);
    CHECK(!fixture.rig.alive(fixture.hero));
    CHECK(fixture.refusals.empty());
    CHECK(fixture.scene.alive(heir));
    CHECK(fixture.scene.local(heir) == Transform{});
}

TEST_CASE("a lost joint is reported once, and the others play on") {
    RigFixture fixture(chain_of(3));
    fixture.play({.clip = stopwatch(3)});
    const Node lost = fixture.joint(2);
    REQUIRE(fixture.scene.destroy(lost));
    CHECK(fixture.rig.advance(fixture.scene, 1).node == lost);
    fixture.advance(1);
    fixture.advance(1);
    CHECK(fixture.refusals.size() == 1);
    CHECK(fixture.x(1) == 3);
}

TEST_CASE("despawning destroys a joint that was moved elsewhere too") {
    RigFixture fixture(chain_of(3));
    REQUIRE(fixture.scene.set_parent(fixture.joint(1), {}));
    REQUIRE(fixture.rig.despawn(fixture.scene, fixture.hero));
    CHECK(fixture.scene.size() == 0);
}

TEST_CASE("a rig adopts nodes that exist, with gaps") {
    RigFixture fixture(chain_of(4));
    std::vector joints{fixture.scene.create(), Node{}, Node{}, fixture.scene.create()};
    fixture.hero = fixture.rig.adopt(fixture.scene, joints);
    fixture.play({.clip = stopwatch(4)});
    fixture.advance(2);
    CHECK(fixture.scene.local(joints[3]).translation.x == 2);
    CHECK(fixture.refusals.empty());

    CHECK(!fixture.rig.adopt(fixture.scene, {joints.data(), 3}));
    CHECK(!fixture.rig.adopt(fixture.scene, fixture.rig.joints(fixture.hero)));
    REQUIRE(fixture.scene.destroy(joints[3]));
    CHECK(!fixture.rig.adopt(fixture.scene, joints));
    CHECK(fixture.refusals.back().status.index == 3);
    joints[3] = fixture.joint(9);
    CHECK(!fixture.rig.adopt(fixture.scene, joints));
    CHECK(fixture.rig.size() == 2);
}

TEST_CASE("a rig refuses to adopt a node that is an instance's already") {
    RigFixture fixture(chain_of(2));
    auto& [mutex, refusals, scene, rig, hero] = fixture;
    const auto refused = [&fixture](Node first, Node second) {
        const std::size_t before = fixture.rig.size();
        return !fixture.rig.adopt(fixture.scene, std::vector{first, second}) &&
               fixture.rig.size() == before &&
               fixture.refusals.back().status.error == Error::node_in_use &&
               fixture.refusals.back().status.index == 1 &&
               fixture.refusals.back().status.node == second;
    };
    const Node spare = scene.create(), other = scene.create();
    CHECK(refused(spare, fixture.joint(0)));
    CHECK(refused(spare, spare));

    const Instance spawned = rig.spawn(scene), compact = rig.spawn_compact(scene);
    CHECK(refused({}, rig.socket(scene, compact, 0)));
    CHECK(refused(spare, rig.socket(scene, compact, 1)));
    REQUIRE(rig.despawn(scene, hero));
    CHECK(refused(spare, rig.joint(spawned, 1)));
    CHECK(refused(spare, rig.socket(scene, compact, 1)));

    Rig saved;
    REQUIRE(saved.copy_from(scene, rig));
    CHECK(rig.adopt(scene, std::vector{spare, scene.create()}));
    CHECK(refused(other, spare));
    REQUIRE(rig.copy_from(scene, saved));
    CHECK(rig.adopt(scene, std::vector{other, spare}));
}

TEST_CASE("handles follow a rig that is moved") {
    RigFixture fixture(chain_of(1));
    fixture.play({.clip = stopwatch()});
    Rig moved(std::exchange(fixture.rig, {}));
    CHECK(!fixture.rig.alive(fixture.hero));
    REQUIRE(moved.advance(fixture.scene, 1));
    fixture.rig = std::move(moved);
    fixture.advance(1);
    CHECK(fixture.x() == 2);
}

TEST_CASE("a skeleton with no joints can be spawned and played") {
    RigFixture fixture(skeleton_of({}, {}));
    fixture.play({});
    fixture.advance(1);
    CHECK(fixture.rig.despawn(fixture.scene, fixture.hero));
    CHECK(fixture.refusals.empty());
}

TEST_CASE("each instance keeps its own state through random spawns, pauses and despawns") {
    struct ExpectedState {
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
    std::vector<ExpectedState> states;
    std::size_t wrong = 0;
    for (int step = 0; step < 3000; ++step) {
        if (states.empty() || random.below(6) == 0) {
            const Instance instance = rig.spawn(scene);
            states.push_back({instance, rig.joint(instance, 2)});
        }
        ExpectedState& chosen = states[random.below(states.size())];
        if (const std::uint32_t action = random.below(7); action == 0) {
            REQUIRE(rig.despawn(scene, chosen.instance));
            chosen = states.back();
            states.pop_back();
        } else if (action < 3) {
            chosen.time = static_cast<float>(random.below(100));
            chosen.playing = chosen.restarted = true;
            REQUIRE(rig.play(scene, chosen.instance, {.clip = clip, .time = chosen.time}));
        } else if (action < 5) {
            chosen.paused = !chosen.paused;
            REQUIRE(rig.set_paused(scene, chosen.instance, chosen.paused));
        } else {
            REQUIRE(rig.advance(scene, 1));
            for (ExpectedState& state : states) {
                state.time += state.playing && !state.paused ? 1.0F : 0.0F;
                if (std::exchange(state.restarted, false) || !state.paused) {
                    state.shown = state.time;
                }
                const bool right = rig.joint(state.instance, 2) == state.hand &&
                                   scene.local(state.hand).translation.x == state.shown;
                wrong += right ? 0 : 1;
            }
        }
    }
    CHECK(wrong == 0);
    CHECK(scene.size() == 3 * states.size());
}

TEST_CASE("the indices of instances stay below a count that reuse does not raise") {
    RigFixture fixture(chain_of(1));
    CHECK(Rig().index_count() == 0);
    const Instance second = fixture.rig.spawn(fixture.scene);
    REQUIRE(fixture.rig.despawn(fixture.scene, fixture.hero));
    const Instance third = fixture.rig.spawn(fixture.scene);
    CHECK(fixture.rig.index_count() == 2);
    CHECK(second.index() + third.index() == 1);
}

}  // namespace orrery::animation_test
