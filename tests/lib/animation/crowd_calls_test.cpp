// The calls that set a whole crowd at once.
#include "lib/animation/rig_fixture.hpp"
#include "support/hosts.hpp"

namespace orrery::animation_test {
namespace {

/// Large enough for threads. Each blends a clip that holds 0 with one that goes from 0 to 8.
struct BlendingCrowd : RigFixture {
    explicit BlendingCrowd(Executor& executor,
                           const Clip& moving = clip_of({slide(0, {0, 1}, {0, 8})}))
        : RigFixture(chain_of(1), {.executor = &executor}) {
        const std::vector<Layer> layers{{moving}, {held_at(0)}};
        for (int i = 0; i < 5000; ++i) {
            anchors.push_back(scene.create());
            crowd.push_back(rig.spawn(scene, anchors.back()));
            REQUIRE(rig.blend(scene, crowd.back(), layers));
        }
    }

    float x_of(std::size_t i) const { return scene.local(rig.joint(crowd[i], 0)).translation.x; }

    std::vector<Node> anchors;
    std::vector<Instance> crowd;
};

}  // namespace

TEST_CASE("a batch of weights or speeds sets each instance, and its last entry wins", "[threads]") {
    test::ThreadExecutor executor;
    BlendingCrowd stage(executor);
    std::vector<Instance> listed = stage.crowd;
    if (GENERATE(false, true)) {
        listed.insert(listed.begin(), stage.crowd.rbegin(), stage.crowd.rend());
    }
    const std::size_t early = listed.size() - stage.crowd.size();
    std::vector<float> weights(2 * early, 7);
    std::vector<double> speeds(early, 7);
    for (std::size_t i = 0; i < stage.crowd.size(); ++i) {
        weights.insert(weights.end(), {1, i % 2 == 0 ? 1.0F : 3.0F});
        speeds.push_back(i % 3 == 0 ? 2 : 1);
    }
    REQUIRE(set_weights(stage.rig, stage.scene, listed, weights));
    REQUIRE(set_speeds(stage.rig, stage.scene, listed, speeds));
    stage.advance(0.25);
    for (std::size_t i = 0; i < stage.crowd.size(); ++i) {
        REQUIRE(stage.x_of(i) == (i % 3 == 0 ? 4.0F : 2.0F) / (i % 2 == 0 ? 2.0F : 4.0F));
    }
}

TEST_CASE("a batch of weights or speeds with a bad entry names the first, and changes nothing") {
    test::InlineExecutor backwards;
    BlendingCrowd stage(backwards);
    std::vector<float> weights(2 * stage.crowd.size(), 3);
    weights[1] = 0;
    weights[5001] = weights[9000] = -1;
    CHECK(set_weights(stage.rig, stage.scene, stage.crowd, weights).index == 2500);
    weights.pop_back();
    CHECK(set_weights(stage.rig, stage.scene, stage.crowd, weights).error == Error::size_mismatch);

    const std::vector<double> speeds(stage.crowd.size(), 3);
    CHECK(set_speeds(stage.rig, stage.scene, stage.crowd, speeds, 2).error ==
          Error::invalid_argument);
    REQUIRE(stage.rig.despawn(stage.scene, stage.crowd[4000]));
    const Status status = set_speeds(stage.rig, stage.scene, stage.crowd, speeds);
    CHECK((status.error == Error::dead_handle && status.index == 4000));
    CHECK(stage.refusals.size() == 4);
    stage.advance(0.25);
    CHECK(stage.x_of(0) == 1);
}

TEST_CASE("a crowd's anchors are moved in parallel, and a shared one by each instance",
          "[threads]") {
    test::ThreadExecutor executor;
    const Clip stride =
        built(clip_of({slide(0, {0, 1}, {0, 8})}).with_root_motion(chain_of(1), {}));
    BlendingCrowd stage(executor, stride);
    const bool shared = GENERATE(false, true);
    if (shared) {
        REQUIRE(stage.rig.play(stage.scene, stage.rig.spawn_compact(stage.scene, stage.anchors[0]),
                               {stride}));
    }
    REQUIRE(stage.scene.set_precise(stage.anchors[1], true));
    AdvanceReport report;
    REQUIRE(orrery::advance(stage.rig, stage.scene, 0.25, report));
    Rig twin;
    REQUIRE(twin.copy_from(stage.scene, stage.rig));
    CHECK(move_anchors(twin, stage.scene, report).error == Error::invalid_argument);
    REQUIRE(stage.rig.reserve_compact(stage.scene, stage.rig.size() + 1));
    REQUIRE(stage.scene.destroy(stage.anchors[3000]));
    const Status status = move_anchors(stage.rig, stage.scene, report);
    CHECK((status.error == Error::dead_handle && status.index == stage.crowd[3000].index()));
    for (std::size_t i = 0; i < stage.anchors.size(); ++i) {
        const float expected = i == 3000 ? 0.0F : i == 0 && shared ? 3.0F : 1.0F;
        REQUIRE(stage.scene.local(stage.anchors[i]).translation == glm::vec3(expected, 0, 0));
    }
}

}  // namespace orrery::animation_test
