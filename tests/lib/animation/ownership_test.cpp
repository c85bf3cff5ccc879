// What ends with a node, what belongs elsewhere, and what memory follows.
#include "lib/animation/rig_fixture.hpp"
#include "support/hosts.hpp"

namespace orrery::animation_test {
namespace {

Clip ticking() {
    return built(clip_of({slide(0, {0, 1}, {0, 1})}).with_markers(std::array{Marker{0.5F, 1}}));
}

}  // namespace

TEST_CASE("the instances of a chunk end with it, in silence, and the report lists them") {
    RigFixture fixture(chain_of(3));
    auto& [mutex, refusals, scene, rig, hero] = fixture;
    std::vector<Instance> spawned;
    std::vector<Node> chunks;
    for (int i = 0; i < 1000; ++i) {
        if (i % 10 == 0) {
            chunks.push_back(scene.create());
        }
        const Node anchor = scene.create(chunks.back());
        spawned.push_back(i % 2 == 0 ? rig.spawn(scene, anchor) : rig.spawn_compact(scene, anchor));
        REQUIRE(rig.play(scene, spawned.back(), {ticking()}));
        REQUIRE(rig.set_paused(scene, spawned.back(), i % 7 == 0));
        REQUIRE((i % 3 != 0 || rig.socket(scene, spawned.back(), 2)));
    }
    fixture.advance(0.1);
    for (const Node chunk : chunks) {
        REQUIRE(scene.destroy(chunk));
    }
    AdvanceReport report;
    REQUIRE(advance(rig, scene, 1, report));
    CHECK((rig.size() == 1 && report.events().empty() && refusals.empty()));
    CHECK(std::ranges::equal(report.ended(), spawned));
    REQUIRE(advance(rig, scene, 1, report));
    CHECK(report.ended().empty());
}

TEST_CASE("a lost limb collapses onto its nearest living ancestor") {
    RigFixture fixture(chain_of(4, {.translation = {1, 0, 0}}));
    auto& [mutex, refusals, scene, rig, hero] = fixture;
    const Node anchor = scene.create({.translation = {100, 0, 0}});
    hero = GENERATE(false, true) ? rig.spawn_compact(scene, anchor) : rig.spawn(scene, anchor);
    REQUIRE(scene.destroy(rig.socket(scene, hero, 2)));
    for (int frame = 0; frame < 2; ++frame) {
        glm::mat4 palette[2];
        REQUIRE(rig.write_palettes(scene, built(Skin::create(std::array{2U, 3U})), {&hero, 1},
                                   matrix_buffer(palette)));
        for (const glm::mat4& entry : palette) {
            CHECK(same_place(entry * glm::vec4(5, 6, 7, 1), {102, 0, 0}));
        }
        fixture.advance(1);
        scene.update();
        CHECK(!rig.socket(scene, hero, 3));
        REQUIRE(rig.drop_socket(scene, hero, 2));
    }
}

TEST_CASE("releasing an instance, or despawning one of another's joints, destroys nothing") {
    RigFixture fixture(chain_of(3));
    auto& [mutex, refusals, scene, rig, hero] = fixture;
    const std::vector joints(rig.joints(hero).begin(), rig.joints(hero).end());
    Rig cutscene(chain_of(3));
    REQUIRE(cutscene.despawn(scene, cutscene.adopt(scene, joints)));
    CHECK(scene.size() == 3);
    REQUIRE(rig.release(scene, hero));
    CHECK((scene.size() == 3 && !rig.alive(hero)));
    REQUIRE(cutscene.despawn(scene, cutscene.adopt(scene, joints)));
    CHECK(scene.size() == 0);
}

TEST_CASE("a rig that is restored alone owns the joints of its instances, and no others") {
    const bool from_a_file = GENERATE(false, true);
    RigFixture fixture(chain_of(3));
    auto& [mutex, refusals, scene, rig, hero] = fixture;
    Rig snapshot, cutscene(chain_of(3));
    REQUIRE(snapshot.copy_from(scene, rig));
    const std::vector<std::byte> file = built(save(rig, scene, {}));
    const auto joints_of = [&](Instance instance) {
        const std::span<const Node> joints = fixture.rig.joints(instance);
        return std::vector(joints.begin(), joints.end());
    };
    const std::vector kept = joints_of(hero), dropped = joints_of(rig.spawn(scene));
    REQUIRE(rig.release(scene, hero));

    REQUIRE((from_a_file ? load(rig, scene, file, {}) : rig.copy_from(scene, snapshot)));
    REQUIRE(cutscene.despawn(scene, cutscene.adopt(scene, kept)));
    REQUIRE(cutscene.despawn(scene, cutscene.adopt(scene, dropped)));
    CHECK((scene.size() == 3 && scene.alive(kept[0])));
}

TEST_CASE("a rig refuses the instance of another skeleton's rig") {
    RigFixture doors(chain_of(1));
    Rig knights(chain_of(2));
    const Instance knight = knights.spawn(doors.scene);
    CHECK(doors.rig.despawn(doors.scene, knight).error == Error::dead_handle);
    CHECK(doors.scene.size() == 3);
    CHECK(Rig(chain_of(2)).spawn(doors.scene) == knight);
}

TEST_CASE("a rig refuses a clip or a skin whose joints have other names") {
    const auto named = [](const std::vector<std::string>& names) {
        return built(chain_of(2).with_joint_names(names));
    };
    const Skeleton fox = named({"spine", "tail"});
    RigFixture knight(named({"hips", "head"}));
    const Clip walk = built(held_at(1).named_after(fox));
    CHECK(knight.rig.play(knight.scene, knight.hero, {walk}).error == Error::wrong_skeleton);
    glm::mat4 out[1];
    CHECK(knight.rig
              .write_palettes(knight.scene, built(Skin::create(std::array{1U})->named_after(fox)),
                              {&knight.hero, 1}, matrix_buffer(out))
              .error == Error::wrong_skeleton);
    knight.play({built(walk.named_after(knight.rig.skeleton()))});
}

TEST_CASE("the asset of a failed result is refused, and a chain keeps its first failure") {
    RigFixture fixture(chain_of(1));
    auto& [mutex, refusals, scene, rig, hero] = fixture;
    const Result<Clip> late = ticking().with_markers(std::array{Marker{7, 1}});
    REQUIRE(!late);
    CHECK(rig.play(scene, hero, {*late}).error == Error::failed_asset);
    CHECK(late->as_additive()->with_markers({}).message() == late.message());
    CHECK(late->sample(0, {}).error == Error::failed_asset);
    CHECK(rig.play(scene, hero, {.joint_weights = *JointWeights::create(std::array{2.0F})}).error ==
          Error::failed_asset);

    const Result<Skeleton> cyclic = Skeleton::create(std::array{0U}, std::vector<Transform>(1));
    CHECK(ticking().with_root_motion(*cyclic, {}).message() == cyclic.message());
    Rig broken(*cyclic);
    CHECK((!broken.spawn(scene) && !broken.spawn_compact(scene) && !broken.adopt(scene, {})));
    CHECK(refusals.back().status.error == Error::failed_asset);
    CHECK(rig.write_palettes(scene, *Skin().named_after(*cyclic), {&hero, 1}, {}).error ==
          Error::failed_asset);
    fixture.play({});
}

TEST_CASE("within a reserve, a fade and a flinch in each frame allocate nothing") {
    const bool ticks = GENERATE(false, true);
    test::MeteredAllocator memory;
    Hierarchy scene({.threads = 1});
    Rig rig(chain_of(20), &memory);
    REQUIRE((!ticks || (scene.end_tick() && scene.end_frame(0.5F))));
    REQUIRE(rig.reserve_compact(scene, 300));
    memory.grants_left = 0;
    std::vector<Instance> crowd(300);
    for (Instance& instance : crowd) {
        instance = rig.spawn_compact(scene);
        REQUIRE(
            (rig.play(scene, instance, {ticking()}) && rig.play(scene, instance, {held_at(1)}, 1)));
    }
    for (std::size_t frame = 0; frame < 100; ++frame) {
        REQUIRE(play_layer(rig, scene, crowd[frame], 1, {built(ticking().as_additive())}, 0.05));
        REQUIRE(rig.advance(scene, 1.0 / 60));
        REQUIRE((!ticks || (scene.end_tick() && scene.end_frame(0.5F))));
    }
}

TEST_CASE("a rig's memory follows its own instances") {
    test::MeteredAllocator memory;
    Hierarchy scene({.threads = 1, .handler = [](const Refusal&) {}});
    Rig rig(chain_of(2), &memory), snapshot({}, &memory);
    SECTION("and not the indices of the nodes that it adopts") {
        std::vector<Node> nodes(100'000);
        REQUIRE(scene.create_many({}, std::vector(nodes.size(), no_parent),
                                  std::vector<Transform>(nodes.size()), nodes));
        REQUIRE(rig.adopt(scene, std::span(nodes).last(2)));
    }
    SECTION("nor the numbers of the curves that it holds") {
        Curve last{.number = max_nodes - 1};
        last.add_key(0, 1);
        const Instance hero = rig.spawn(scene);
        REQUIRE((rig.play(scene, hero, {built(ticking().with_curves({&last, 1}))}) &&
                 rig.advance(scene, 0)));
        REQUIRE(fade_from_pose(rig, scene, hero, Layer{}, 1));
    }
    SECTION("nor a reserve that was refused") {
        memory.grants_left = 8;
        REQUIRE(!rig.reserve(scene, 100'000));
        memory.grants_left = test::MeteredAllocator::plenty;
    }
    SECTION("nor the longest step that its report has had") {
        for (int i = 0; i < 20; ++i) {
            REQUIRE(rig.play(scene, rig.spawn_compact(scene), {ticking()}));
        }
        AdvanceReport report(&memory);
        REQUIRE(advance(rig, scene, 3600, report));
        CHECK(memory.bytes_held > 1'000'000);
        REQUIRE(advance(rig, scene, 0.1, report));
        CHECK(memory.bytes_held < 100'000);
    }
    REQUIRE(snapshot.copy_from(scene, rig));
    CHECK(memory.bytes_held < 100'000);
}

}  // namespace orrery::animation_test
