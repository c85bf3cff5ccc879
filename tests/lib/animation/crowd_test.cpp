// Many instances at once: the same bits everywhere, memory, and rollback.
#include "lib/animation/reference.hpp"
#include "lib/animation/rig_fixture.hpp"
#include "support/hosts.hpp"

#include <cfenv>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace orrery::animation_test {
namespace {

constexpr std::uint32_t crowd_joints = 70;

struct Cast {
    Skeleton skeleton;
    Skin skin;
    JointWeights upper_body;
    std::vector<Clip> clips;
};

Cast make_cast() {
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
    Cast cast{skeleton_of(parents, rest),
              built(Skin::create(joints)),
              built(JointWeights::create(weights)),
              {}};
    for (int clip = 0; clip < 6; ++clip) {
        cast.clips.push_back(clip_of(random_tracks(random, crowd_joints)));
    }
    // Values that a thread which flushes denormals would lose.
    cast.clips.push_back(clip_of({slide(0, {0, 1}, {1e-40F, 3e-39F})}));
    return cast;
}

/// A seeded game, in which instances come, go, pause and change their clips.
struct Game {
    shapes::Random random{4};
    std::vector<Instance> instances;

    void populate(Hierarchy& scene, Rig& rig, const Cast& cast, std::size_t count) {
        while (instances.size() < count) {
            instances.push_back(rig.spawn(scene));
            direct(scene, rig, cast, instances.back());
        }
    }

    void direct(const Hierarchy& scene, Rig& rig, const Cast& cast, Instance instance) {
        const auto clip = [&] { return cast.clips[random.below(cast.clips.size())]; };
        const Layer layers[] = {
            {.clip = clip(), .time = random.below(64) / 32.0},
            {.clip = clip(), .weight = 0.5F, .synchronized = true},
            {.clip = clip(), .wrap = Wrap::ping_pong, .joint_weights = cast.upper_body}};
        const std::size_t count = 1 + random.below(3);
        rig.blend(scene, instance, {layers, count}, random.below(3) / 8.0);
    }

    void frame(Hierarchy& scene, Rig& rig, const Cast& cast) {
        Instance& leaver = instances[random.below(instances.size())];
        rig.despawn(scene, leaver);
        leaver = rig.spawn(scene);
        direct(scene, rig, cast, leaver);
        for (int edit = 0; edit < 10; ++edit) {
            const Instance instance = instances[random.below(instances.size())];
            direct(scene, rig, cast, instance);
            rig.set_paused(scene, instance, random.below(4) == 0);
        }
        rig.advance(scene, 0.0625);
        scene.update();
    }

    /// The bytes of everyone's palette after some more frames.
    std::vector<std::byte> outcome(Stage& stage, const Cast& cast) {
        for (int count = 0; count < 5; ++count) {
            frame(stage.scene, stage.rig, cast);
        }
        std::vector<std::byte> bytes(instances.size() * crowd_joints * sizeof(glm::mat4));
        REQUIRE(stage.rig.write_palettes(stage.scene, cast.skin, instances, {bytes}));
        REQUIRE(stage.refusals.empty());
        return bytes;
    }
};

std::vector<std::byte> outcome_with(const Cast& cast, const Options& options) {
    Stage stage(cast.skeleton, options);
    Game game;
    game.populate(stage.scene, stage.rig, cast, 150);
    return game.outcome(stage, cast);
}

}  // namespace

TEST_CASE("a crowd has the same bits on any threads and instruction set, in any float mode") {
    const Cast cast = make_cast();
    const std::vector<std::byte> expected = outcome_with(cast, {.threads = 1});
    const auto agrees = [&](const Options& options) {
        return outcome_with(cast, options) == expected;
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

    std::fenv_t saved;
    std::fegetenv(&saved);
    std::fesetround(FE_TOWARDZERO);
#if defined(__x86_64__) || defined(_M_X64)
    constexpr unsigned flush_denormals = 0x8040;
    _mm_setcsr(_mm_getcsr() | flush_denormals);
#endif
    const bool agreed = agrees({.threads = 1});
    std::fesetenv(&saved);
    CHECK(agreed);
}

TEST_CASE("an instance has the same pose in a crowd as alone") {
    const Cast cast = make_cast();
    Stage crowd(cast.skeleton);
    Game game;
    game.populate(crowd.scene, crowd.rig, cast, 40);
    crowd.advance(0.1);

    Game replay;
    std::size_t wrong = 0;
    for (const Instance instance : game.instances) {
        Stage alone(cast.skeleton);
        replay.direct(alone.scene, alone.rig, cast, alone.hero);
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
    Stage stage(chain_of(64), {.executor = &executor});
    stage.play({.clip = clip_of({slide(0, {0}, {1})})});
    for (int count = 0; count < 200; ++count) {
        stage.rig.play(stage.scene, stage.rig.spawn(stage.scene), {});
    }
    stage.advance(0);
    CHECK(executor.runs == 1);

    const std::span<const Node> own = stage.rig.joints(stage.hero);
    stage.hero = stage.rig.adopt(stage.scene, std::vector(own.begin(), own.end()));
    stage.play({.clip = clip_of({slide(0, {0}, {2})})});
    stage.advance(0);
    CHECK(executor.runs == 1);
    CHECK(stage.x() == 2);
}

TEST_CASE("jobs set the speeds and weights of distinct instances at once") {
    Stage stage(chain_of(1));
    const std::vector<Layer> layers{{.clip = clip_of({slide(0, {0, 128}, {0, 128})})}, {}};
    std::vector<Instance> instances(64);
    for (Instance& instance : instances) {
        instance = stage.rig.spawn(stage.scene);
        REQUIRE(stage.rig.blend(stage.scene, instance, layers));
    }
    test::on_threads(4, [&](std::size_t thread) {
        for (std::size_t i = thread; i < instances.size(); i += 4) {
            stage.rig.set_speed(stage.scene, instances[i], static_cast<double>(i));
            stage.rig.set_weights(stage.scene, instances[i], std::vector{1.0F, 0.0F});
        }
    });
    stage.advance(1);
    for (std::size_t i = 0; i < instances.size(); ++i) {
        CHECK(stage.scene.local(stage.rig.joint(instances[i], 0)).translation.x ==
              static_cast<float>(i));
    }
}

TEST_CASE("a rig with room allocates nothing, whatever its instances do") {
    const Cast cast = make_cast();
    test::MeteredAllocator memory;
    {
        Hierarchy scene({.threads = 1});
        Rig rig(cast.skeleton, &memory);
        Rig saved({}, &memory);
        REQUIRE(rig.reserve(scene, 30));
        const std::size_t after_reserve = memory.requests;
        Game game;
        game.populate(scene, rig, cast, 30);
        CHECK(memory.requests == after_reserve);

        REQUIRE(saved.copy_from(scene, rig));
        memory.grants_left = 0;
        const std::size_t before_frames = memory.requests;
        for (int frame = 0; frame < 20; ++frame) {
            game.frame(scene, rig, cast);
            REQUIRE(saved.copy_from(scene, rig));
        }
        CHECK(memory.requests == before_frames);
    }
    CHECK(memory.bytes_held == 0);
    CHECK(!memory.misused);
}

TEST_CASE("animating a steady crowd makes its hierarchy allocate nothing") {
    const Cast cast = make_cast();
    test::MeteredAllocator memory;
    Stage stage(cast.skeleton, {.threads = 1, .allocator = &memory});
    Game game;
    game.populate(stage.scene, stage.rig, cast, 30);
    std::size_t warmed_up = 0;
    for (int frame = 0; frame < 10; ++frame) {
        stage.advance(0.1);
        stage.scene.update();
        warmed_up = frame < 2 ? memory.requests : warmed_up;
    }
    CHECK(memory.requests == warmed_up);
}

TEST_CASE("without memory a spawn or a copy is refused, and the rig is as it was") {
    Stage big(chain_of(3));
    for (int count = 0; count < 9; ++count) {
        big.rig.spawn(big.scene);
    }
    for (std::size_t grants = 0; grants < 12; ++grants) {
        test::MeteredAllocator memory;
        memory.grants_left = grants;
        Stage stage(chain_of(2));
        Rig rig(chain_of(2), &memory);
        std::vector<Instance> instances;
        while (const Instance instance = rig.spawn(stage.scene)) {
            instances.push_back(instance);
        }
        CHECK(stage.refusals.at(0).status.error == Error::no_memory);
        CHECK(rig.copy_from(stage.scene, big.rig).error == Error::no_memory);
        CHECK(rig.reserve(stage.scene, 100).error == Error::no_memory);
        CHECK(rig.size() == instances.size());
        CHECK(rig.skeleton().joint_count() == 2);
        for (const Instance instance : instances) {
            CHECK(rig.despawn(stage.scene, instance));
        }
        CHECK(stage.scene.size() == 2);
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
    const Cast cast = make_cast();
    Stage stage(cast.skeleton);
    Game game;
    game.populate(stage.scene, stage.rig, cast, 50);
    game.frame(stage.scene, stage.rig, cast);

    Hierarchy saved_scene;
    Rig saved_rig;
    REQUIRE(saved_scene.copy_from(stage.scene));
    REQUIRE(saved_rig.copy_from(stage.scene, stage.rig));
    Game replay = game;
    const std::vector<std::byte> expected = game.outcome(stage, cast);
    const Instance late = stage.rig.spawn(stage.scene);

    REQUIRE(stage.scene.copy_from(saved_scene));
    REQUIRE(stage.rig.copy_from(stage.scene, saved_rig));
    REQUIRE(stage.rig.copy_from(stage.scene, stage.rig));
    CHECK(!stage.rig.alive(late));
    CHECK((replay.outcome(stage, cast) == expected));
    CHECK(replay.instances == game.instances);
}

TEST_CASE("restoring a rig that had no instances starts afresh, with its skeleton") {
    Stage stage(chain_of(1));
    REQUIRE(stage.rig.copy_from(stage.scene, Rig(chain_of(3))));
    CHECK(!stage.rig.alive(stage.hero));
    CHECK(stage.rig.spawn(stage.scene) == stage.hero);
    CHECK(stage.rig.joints(stage.hero).size() == 3);
}

}  // namespace orrery::animation_test
