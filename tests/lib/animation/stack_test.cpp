// The calls that need the most stack, on the least that Orrery promises to need. One that takes
// more ends the program at the guard page.
#include "lib/animation/rig_fixture.hpp"
#include "lib/animation/twin_tester.hpp"
#include "support/hosts.hpp"
#include "support/small_stack.hpp"

#include <orrery/culling.hpp>
#include <orrery/ik.hpp>

#include <stdexcept>

namespace orrery::animation_test {
namespace {

/// By oneTBB, in which the caller takes part; through an executor; or on one thread.
Options options_for(int way, Executor& executor) {
    return {.threads = way == 2 ? 1U : 4U, .executor = way == 1 ? &executor : nullptr};
}

}  // namespace

TEST_CASE("every call on a rig runs on a small stack") {
    const RandomCharacter character(3, 70, GENERATE(false, true));
    test::InlineExecutor executor;
    TwinTester tester(character, {1, {}, false}, options_for(GENERATE(0, 1, 2), executor));
    std::string fault;
    test::on_small_stack([&] {
        try {
            for (int step = 0; step < 120; ++step) {
                step < 60 ? tester.spawn() : tester.step();
                if (step % 20 == 0) {
                    tester.compare();
                    tester.reload();
                }
            }
        } catch (const std::logic_error& error) {
            fault = error.what();
        }
    });
    CHECK(fault.empty());
}

TEST_CASE("the deepest mix, between ticks and in another node's space, is posed on a small stack") {
    const RandomCharacter character(4, 200, false);
    test::InlineExecutor executor;
    Hierarchy scene(options_for(GENERATE(0, 1, 2), executor));
    Rig rig(character.skeleton);
    std::vector<Layer> layers;
    for (std::size_t i = 0; i < max_layers; ++i) {
        layers.push_back({.clip = character.clips[i + 1],
                          .joint_weights = i == 7 ? character.joint_weights : JointWeights()});
    }
    std::vector<Instance> crowd(64);
    const std::vector spaces(crowd.size(), scene.create());
    std::vector<glm::mat4> out(crowd.size() * 200), relative = out;
    const PaletteRequest requests[] = {
        {&rig, character.skins[0], crowd, matrix_buffer(out), {0.5F}},
        {&rig, character.skins[0], crowd, matrix_buffer(relative), {0.5F, spaces}}};
    bool good = true;
    test::on_small_stack([&] {
        std::generate(crowd.begin(), crowd.end(),
                      [&] { return rig.spawn_compact(scene, scene.create()); });
        for (int tick = 0; tick < 4; ++tick) {
            for (const Instance instance : crowd) {
                good =
                    good && rig.blend(scene, instance, layers, 1) && rig.socket(scene, instance, 9);
            }
            good = good && rig.advance(scene, 0.1) && scene.end_tick();
        }
        good = good && Poser().write(scene, requests);
    });
    CHECK(good);
}

TEST_CASE("culling, bulk output and inverse kinematics run on a small stack") {
    test::InlineExecutor executor;
    Hierarchy scene(options_for(GENERATE(0, 1, 2), executor));
    std::vector<Node> nodes;
    std::vector<TwoBoneGoal> limbs;
    std::vector<AimGoal> sights;
    for (int i = 0; i < 4000; ++i) {
        const Node base = scene.create(), middle = scene.create(base, {.translation = {1, 0, 0}});
        nodes.insert(nodes.end(), {base, middle, scene.create(middle, {.translation = {1, 0, 0}})});
        limbs.push_back({base, middle, nodes.back(), {1, 1, 0}});
        sights.push_back({nodes.back()});
    }
    REQUIRE(scene.set_precise(nodes[3], true));
    const std::vector spheres(nodes.size(), BoundingSphere{.radius = 9});
    std::vector<Node> visible(nodes.size());
    std::vector<glm::mat4> out(nodes.size());
    bool good = true;
    test::on_small_stack([&] {
        IkSolver solver;
        good = solver.reach(scene, limbs) && solver.aim(scene, sights) && scene.end_tick();
        for (const Node space : {Node{}, nodes[0], Node{}}) {
            good = good &&
                   cull(scene, nodes, spheres, {.relative_to = space}, {.nodes = visible}).count ==
                       nodes.size() &&
                   scene.write_worlds(nodes, matrix_buffer(out), {0.5F, space});
            good = good && (space == Node{} || scene.update().nodes_updated != 0);
        }
    });
    CHECK(good);
}

}  // namespace orrery::animation_test
