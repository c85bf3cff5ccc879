// Many instances at once: the same bits everywhere, memory, and rollback.
#include "lib/animation/reference.hpp"
#include "lib/animation/rig_fixture.hpp"
#include "support/flush_to_zero.hpp"
#include "support/hosts.hpp"

#include <cfenv>

namespace orrery::animation_test {
namespace {

constexpr std::uint32_t crowd_joints = 70;

struct CrowdAssets {
    Skeleton skeleton;
    Skin skin;
    JointWeights upper_body;
    std::vector<Clip> clips;
};

CrowdAssets make_crowd_assets() {
    shapes::Random random(21);
    std::vector<std::uint32_t> parents;
    std::vector<std::uint32_t> joints;
    std::vector<Transform> rest;
    std::vector<float> weights;
    for (std::uint32_t joint = 0; joint < crowd_joints; ++joint) {
        parents.push_back(joint == 0 ? no_parent : random.below(joint));
        joints.push_back(joint);
        rest.push_back(random.transform());
        weights.push_back(random.between(0, 1));
    }
    CrowdAssets assets{skeleton_of(parents, rest),
                       built(Skin::create(joints)),
                       built(JointWeights::create(weights)),
                       {}};
    for (int clip = 0; clip < 6; ++clip) {
        assets.clips.push_back(clip_of(random_tracks(random, crowd_joints)));
    }
    // Values that a thread which flushes denormals would lose.
    assets.clips.push_back(clip_of({slide(0, {0, 1}, {1e-40F, 3e-39F})}));
    return assets;
}

/// A seeded game, in which instances come, go, pause and change their clips.
struct RandomGame {
    shapes::Random random{4};
    std::vector<Instance> instances;

    void populate(Hierarchy& scene, Rig& rig, const CrowdAssets& assets, std::size_t count) {
        while (instances.size() < count) {
            instances.push_back(rig.spawn(scene));
            play_random_blend(scene, rig, assets, instances.back());
        }
    }

    void play_random_blend(const Hierarchy& scene, Rig& rig, const CrowdAssets& assets,
                           Instance instance) {
        const auto clip = [&] { return assets.clips[random.below(assets.clips.size())]; };
        const Layer layers[] = {
            {.clip = clip(), .time = random.below(64) / 32.0},
            {.clip = clip(), .weight = 0.5F, .synchronized = true},
            {.clip = clip(), .wrap = Wrap::ping_pong, .joint_weights = assets.upper_body}};
        const std::size_t count = 1 + random.below(3);
        rig.blend(scene, instance, {layers, count}, random.below(3) / 8.0);
    }

    void frame(Hierarchy& scene, Rig& rig, const CrowdAssets& assets) {
        Instance& leaver = instances[random.below(instances.size())];
        rig.despawn(scene, leaver);
        leaver = rig.spawn(scene);
        play_random_blend(scene, rig, assets, leaver);
        for (int edit = 0; edit < 10; ++edit) {
            const Instance instance = instances[random.below(instances.size())];
            play_random_blend(scene, rig, assets, instance);
            rig.set_paused(scene, instance, random.below(4) == 0);
        }
        rig.advance(scene, 0.0625);
        scene.update();
    }

    /// The bytes of everyone's palette after some more frames.
    std::vector<std::byte> outcome(RigFixture& fixture, const CrowdAssets& assets) {
        for (int count = 0; count < 5; ++count) {
            frame(fixture.scene, fixture.rig, assets);
        }
        std::vector<std::byte> bytes(instances.size() * crowd_joints * sizeof(glm::mat4));
        REQUIRE(fixture.rig.write_palettes(fixture.scene, assets.skin, instances, {bytes}));
        REQUIRE(fixture.refusals.empty());
        return bytes;
    }
};

std::vector<std::byte> outcome_with(const CrowdAssets& assets, const Options& options) {
    RigFixture fixture(assets.skeleton, options);
    RandomGame game;
    game.populate(fixture.scene, fixture.rig, assets, 400);
    return game.outcome(fixture, assets);
}

}  // namespace

TEST_CASE("a crowd has the same bits on any threads and instruction set, in any float mode") {
    const CrowdAssets assets = make_crowd_assets();
    const std::vector<std::byte> expected = outcome_with(assets, {.threads = 1});
    const auto agrees = [&](const Options& options) {
        return outcome_with(assets, options) == expected;
    };

    test::ThreadExecutor threads;
    CHECK(agrees({.threads = 2, .executor = &threads}));
    CHECK(agrees({.threads = 8, .executor = &threads}));
    test::InlineExecutor backwards;
    CHECK(agrees({.executor = &backwards}));
    CHECK(backwards.runs > 0);
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        CHECK(agrees({.threads = 1, .instruction_set = set}));
    }

    // MinGW's fesetenv does not restore the rounding of SSE, so each setting is undone by itself.
    std::fesetround(FE_TOWARDZERO);
    bool agreed = false;
    {
        const test::FlushToZero flush;
        agreed = agrees({.threads = 1});
    }
    std::fesetround(FE_TONEAREST);
    CHECK(agreed);
}

TEST_CASE("an instance has the same pose in a crowd as alone") {
    const CrowdAssets assets = make_crowd_assets();
    RigFixture crowd(assets.skeleton);
    RandomGame game;
    game.populate(crowd.scene, crowd.rig, assets, 40);
    crowd.advance(0.1);

    RandomGame replay;
    std::size_t wrong = 0;
    for (const Instance instance : game.instances) {
        RigFixture alone(assets.skeleton);
        replay.play_random_blend(alone.scene, alone.rig, assets, alone.hero);
        alone.advance(0.1);
        for (std::size_t joint = 0; joint < crowd_joints; ++joint) {
            wrong +=
                alone.local(joint) == crowd.scene.local(crowd.rig.joint(instance, joint)) ? 0 : 1;
        }
    }
    CHECK(wrong == 0);
}

TEST_CASE("nodes that come to be two instances' are no longer posed in parallel") {
    test::InlineExecutor executor;
    RigFixture fixture(chain_of(64), {.executor = &executor});
    for (int count = 0; count < 400; ++count) {
        fixture.rig.play(fixture.scene, fixture.rig.spawn(fixture.scene), {});
    }
    Hierarchy saved;
    REQUIRE(saved.copy_from(fixture.scene));
    fixture.hero = fixture.rig.spawn(fixture.scene);
    fixture.play({.clip = clip_of({slide(0, {0}, {1})})});
    executor.runs = 0;
    fixture.advance(0);
    CHECK(executor.runs == 1);

    // A hierarchy that is rolled back without its rig gives out the same handles again.
    const Node first = fixture.joint();
    REQUIRE(fixture.scene.copy_from(saved));
    fixture.hero = fixture.rig.spawn(fixture.scene);
    REQUIRE(fixture.joint() == first);
    fixture.play({.clip = clip_of({slide(0, {0}, {2})})});
    const std::size_t runs = executor.runs;
    for (int frame = 0; frame < 3; ++frame) {
        fixture.advance(0);
        CHECK(executor.runs == runs);
        CHECK(fixture.x() == 2);
    }
}

TEST_CASE("jobs set the speeds and weights of distinct instances at once") {
    RigFixture fixture(chain_of(1));
    const std::vector<Layer> layers{{.clip = clip_of({slide(0, {0, 128}, {0, 128})})}, {}};
    std::vector<Instance> instances(64);
    for (Instance& instance : instances) {
        instance = fixture.rig.spawn(fixture.scene);
        REQUIRE(fixture.rig.blend(fixture.scene, instance, layers));
    }
    test::on_threads(4, [&](std::size_t thread) {
        for (std::size_t i = thread; i < instances.size(); i += 4) {
            fixture.rig.set_speed(fixture.scene, instances[i], static_cast<double>(i));
            fixture.rig.set_weights(fixture.scene, instances[i], std::vector{1.0F, 0.0F});
        }
    });
    fixture.advance(1);
    for (std::size_t i = 0; i < instances.size(); ++i) {
        CHECK(fixture.scene.local(fixture.rig.joint(instances[i], 0)).translation.x ==
              static_cast<float>(i));
    }
}

TEST_CASE("a rig with room allocates nothing, whatever its instances do") {
    CrowdAssets assets = make_crowd_assets();
    std::ranges::transform(assets.clips, assets.clips.begin(), without_spins);
    test::MeteredAllocator memory;
    {
        Hierarchy scene({.threads = 1});
        Rig rig(assets.skeleton, &memory);
        Rig saved({}, &memory);
        REQUIRE(rig.reserve(scene, 30));
        const std::size_t after_reserve = memory.requests;
        RandomGame game;
        game.populate(scene, rig, assets, 30);
        CHECK(memory.requests == after_reserve);

        REQUIRE(saved.copy_from(scene, rig));
        memory.grants_left = 0;
        const std::size_t before_frames = memory.requests;
        for (int frame = 0; frame < 20; ++frame) {
            game.frame(scene, rig, assets);
            REQUIRE(saved.copy_from(scene, rig));
        }
        CHECK(memory.requests == before_frames);
    }
    CHECK(memory.bytes_held == 0);
    CHECK(!memory.misused);
}

TEST_CASE("animating a steady crowd makes its hierarchy allocate nothing") {
    const CrowdAssets assets = make_crowd_assets();
    test::MeteredAllocator memory;
    RigFixture fixture(assets.skeleton, {.threads = 1, .allocator = &memory});
    RandomGame game;
    game.populate(fixture.scene, fixture.rig, assets, 30);
    std::size_t warmed_up = 0;
    for (int frame = 0; frame < 10; ++frame) {
        fixture.advance(0.1);
        fixture.scene.update();
        warmed_up = frame < 2 ? memory.requests : warmed_up;
    }
    CHECK(memory.requests == warmed_up);
}

TEST_CASE("without memory a spawn or a copy is refused, and the rig is as it was") {
    RigFixture big(chain_of(3));
    for (int count = 0; count < 9; ++count) {
        big.rig.spawn(big.scene);
    }
    for (std::size_t grants = 0; grants < 12; ++grants) {
        test::MeteredAllocator memory;
        memory.grants_left = grants;
        RigFixture fixture(chain_of(2));
        Rig rig(chain_of(2), &memory);
        std::vector<Instance> instances;
        while (const Instance instance = rig.spawn(fixture.scene)) {
            instances.push_back(instance);
        }
        CHECK(fixture.refusals.at(0).status.error == Error::no_memory);
        CHECK(rig.copy_from(fixture.scene, big.rig).error == Error::no_memory);
        CHECK(rig.reserve(fixture.scene, 100).error == Error::no_memory);
        CHECK(rig.size() == instances.size());
        CHECK(rig.skeleton().joint_count() == 2);
        for (const Instance instance : instances) {
            CHECK(rig.despawn(fixture.scene, instance));
        }
        CHECK(fixture.scene.size() == 2);
    }
}

TEST_CASE("a spawn that the hierarchy has no memory for leaves no trace in it") {
    glm::mat4 sheared(1);
    sheared[1][0] = 0.5F;
    const std::vector<std::uint32_t> parents{no_parent, 0};
    const Skeleton skeleton = built(Skeleton::create(parents, std::vector(2, sheared)));
    for (std::size_t grants = 0;; ++grants) {
        test::MeteredAllocator memory;
        Hierarchy scene({.allocator = &memory, .handler = [](const Refusal&) {}});
        Rig rig(skeleton);
        memory.grants_left = grants;
        if (rig.spawn(scene)) {
            CHECK(grants > 0);
            break;
        }
        CHECK(rig.size() + scene.size() + scene.index_count() == 0);
        CHECK(scene.changes().destroyed.empty());
    }
}

TEST_CASE("a replay after a rollback gives the same handles and the same bits") {
    const CrowdAssets assets = make_crowd_assets();
    RigFixture fixture(assets.skeleton);
    RandomGame game;
    game.populate(fixture.scene, fixture.rig, assets, 50);
    game.frame(fixture.scene, fixture.rig, assets);

    Hierarchy saved_scene;
    Rig saved_rig;
    REQUIRE(saved_scene.copy_from(fixture.scene));
    REQUIRE(saved_rig.copy_from(fixture.scene, fixture.rig));
    RandomGame replay = game;
    const std::vector<std::byte> expected = game.outcome(fixture, assets);
    const Instance late = fixture.rig.spawn(fixture.scene);

    REQUIRE(fixture.scene.copy_from(saved_scene));
    REQUIRE(fixture.rig.copy_from(fixture.scene, saved_rig));
    REQUIRE(fixture.rig.copy_from(fixture.scene, fixture.rig));
    CHECK(!fixture.rig.alive(late));
    CHECK((replay.outcome(fixture, assets) == expected));
    CHECK(replay.instances == game.instances);
}

TEST_CASE("restoring a rig that had no instances starts afresh, with its skeleton") {
    RigFixture fixture(chain_of(1));
    REQUIRE(fixture.rig.copy_from(fixture.scene, Rig(chain_of(3))));
    CHECK(!fixture.rig.alive(fixture.hero));
    fixture.hero = fixture.rig.spawn(fixture.scene);
    CHECK(fixture.hero == Rig(chain_of(3)).spawn(fixture.scene));
    CHECK(fixture.rig.joints(fixture.hero).size() == 3);
}

}  // namespace orrery::animation_test
