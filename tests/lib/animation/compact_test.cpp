#include "lib/animation/rig_fixture.hpp"
#include "lib/animation/twin_tester.hpp"
#include "support/compare.hpp"
#include "support/hosts.hpp"
#include "support/random.hpp"

#include <functional>
#include <tuple>

namespace orrery::animation_test {
namespace {

std::vector<glm::mat4> palettes_of(const Hierarchy& scene, const Rig& rig, const Skin& skin,
                                   std::span<const Instance> instances,
                                   const PaletteView& view = {}) {
    std::vector<glm::mat4> matrices(instances.size() * skin.joint_count());
    const Status status = rig.write_palettes(scene, skin, instances, matrix_buffer(matrices), view);
    return status ? matrices : std::vector<glm::mat4>();
}

/// The hero is compact, and stands at an anchor at x = 100.
struct CompactFixture : RigFixture {
    explicit CompactFixture(const Skeleton& skeleton, Options options = {})
        : RigFixture(skeleton, std::move(options)) {
        REQUIRE(rig.despawn(scene, hero));
        anchor = scene.create({.translation = {100, 0, 0}});
        hero = rig.spawn_compact(scene, anchor);
    }

    float world_x(std::size_t joint) const { return rig.joint_world(scene, hero, joint)[3].x; }

    /// `call` must tell the handler of `cause` once, and change nothing.
    void expect_refusal(const char* name, Error cause, const std::function<bool()>& call) {
        INFO(name << ", " << describe(cause));
        const auto state = [&] {
            return std::tuple(test::fingerprint(scene), rig.size(), rig.is_compact(hero),
                              rig.joints(hero).size(), world_x(0));
        };
        const auto before = state();
        refusals.clear();
        CHECK(!call());
        CHECK((state() == before));
        REQUIRE(refusals.size() == 1);
        CHECK(refusals[0].call == std::string(name));
        CHECK(refusals[0].status.error == cause);
    }

    Node anchor;
};

/// Compact instances that play one clip or fade into another, each at an anchor of its own.
std::vector<Instance> spawn_crowd(Hierarchy& scene, Rig& rig, const RandomCharacter& character,
                                  std::size_t count) {
    std::vector<Instance> crowd;
    for (std::size_t i = 0; i < count; ++i) {
        crowd.push_back(rig.spawn_compact(scene, scene.create()));
        rig.play(scene, crowd.back(), {.clip = character.clips[i % character.clips.size()]},
                 i % 3 == 0 ? 1 : 0);
    }
    return crowd;
}

}  // namespace

TEST_CASE(
    "the fades and one-shot clips of a compact instance finish unseen, with no node changed") {
    CompactFixture fixture(chain_of(2));
    fixture.play({.clip = clip_of({slide(0, {0}, {50})})});
    fixture.play({.clip = clip_of({slide(1, {0, 2}, {0, 8})}), .wrap = Wrap::clamp}, 1);
    fixture.scene.update();
    fixture.scene.clear_changes();
    const std::uint64_t before = test::fingerprint(fixture.scene);

    for (int frame = 0; frame < 5; ++frame) {
        CHECK(fixture.rig.finished(fixture.hero) == (frame == 4));
        fixture.advance(0.5);
    }
    const auto palette = palettes_of(fixture.scene, fixture.rig,
                                     built(Skin::create(std::vector{0U, 1U})), {&fixture.hero, 1});
    CHECK(palette.at(0)[3].x == 100);
    CHECK(palette.at(1)[3].x == 108);
    fixture.scene.update();
    CHECK(fixture.scene.changes().changed.empty());
    CHECK(test::fingerprint(fixture.scene) == before);
    CHECK(fixture.scene.size() == 1);
}

TEST_CASE("a time whose fraction rounds to 1 gives the next key exactly, in both kinds") {
    // Computed as from + (to - from), the value would be 0.
    const Clip clip = clip_of({slide(0, {-1000, 1e-6F}, {1e9F, 3})});
    for (const InstructionSet set : supported_instruction_sets()) {
        RigFixture fixture(chain_of(1), {.instruction_set = set});
        std::vector<Instance> instances{fixture.hero};
        while (instances.size() < 17) {
            instances.push_back(fixture.rig.spawn_compact(fixture.scene));
        }
        for (const Instance instance : instances) {
            REQUIRE(fixture.rig.play(fixture.scene, instance, {.clip = clip}));
        }
        fixture.advance(0);
        const auto palettes = palettes_of(fixture.scene, fixture.rig,
                                          built(Skin::create(std::vector{0U})), instances);
        CHECK(std::count_if(palettes.begin(), palettes.end(),
                            [](const glm::mat4& matrix) { return matrix[3].x == 3; }) == 17);
    }
}

TEST_CASE(
    "between ticks, whole groups that play one clip give the palettes of ordinary instances") {
    const RandomCharacter character(3, 20, false);
    const std::size_t count = 20 * character.clips.size();
    for (const InstructionSet set : supported_instruction_sets()) {
        Hierarchy scene({.threads = 1, .instruction_set = set});
        Rig rig(character.skeleton);
        std::vector<Instance> ordinary, compact;
        for (std::size_t i = 0; i < count; ++i) {
            const Node anchor = scene.create();
            ordinary.push_back(rig.spawn(scene, anchor));
            compact.push_back(rig.spawn_compact(scene, anchor));
            const Layer layer{.clip = character.clips[i / 20],
                              .time = 0.07 * static_cast<double>(i % 20),
                              .speed = static_cast<double>(i % 3)};
            REQUIRE((rig.play(scene, ordinary.back(), layer) &&
                     rig.play(scene, compact.back(), layer)));
        }
        for (int tick = 0; tick < 3; ++tick) {
            REQUIRE(rig.advance(scene, 0.11));
            REQUIRE(scene.end_tick());
        }
        for (const float fraction : {0.0F, 0.3F, 1.0F}) {
            const Skin& skin = character.skins[0];
            const auto expected = palettes_of(scene, rig, skin, ordinary, {fraction});
            REQUIRE(!expected.empty());
            CHECK((palettes_of(scene, rig, skin, compact, {fraction}) == expected));
        }
    }
}

TEST_CASE("a socket is one node through expand and compact, and only its ancestors stay with it") {
    CompactFixture fixture(chain_of(4, {.translation = {1, 0, 0}}));
    fixture.play({.clip = clip_of({slide(0, {0, 8}, {0, 8})})});
    const Node socket = fixture.rig.socket(fixture.scene, fixture.hero, 1);
    fixture.advance(2);
    CHECK(fixture.scene.world_position(socket).x == 103);
    CHECK(fixture.scene.size() == 3);

    REQUIRE(fixture.rig.expand(fixture.scene, fixture.hero));
    CHECK(fixture.joint(1) == socket);
    CHECK(fixture.scene.world_position(fixture.joint(3)).x == 105);
    const Node sword = fixture.scene.create(fixture.joint(2));

    REQUIRE(fixture.rig.compact(fixture.scene, fixture.hero));
    CHECK(fixture.rig.socket(fixture.scene, fixture.hero, 1) == socket);
    CHECK(fixture.scene.size() == 5);
    fixture.advance(1);
    CHECK(fixture.scene.world_position(sword).x == 105);

    REQUIRE(fixture.rig.despawn(fixture.scene, fixture.hero));
    CHECK(fixture.scene.size() == 1);
    CHECK(fixture.scene.alive(fixture.anchor));
}

TEST_CASE("compact keeps all that was set by hand") {
    test::Random random(3);
    const std::vector rest{glm::mat4(1), test::random_shear(random), glm::mat4(1), glm::mat4(1)};
    CompactFixture fixture(built(Skeleton::create(std::vector{no_parent, 0U, 1U, 2U}, rest)));
    const Node socket = fixture.rig.socket(fixture.scene, fixture.hero, 3);

    REQUIRE(fixture.rig.expand(fixture.scene, fixture.hero));
    REQUIRE(fixture.scene.set_local(fixture.joint(1), random.transform()));
    REQUIRE(fixture.scene.set_local(fixture.joint(2), test::random_shear(random)));
    REQUIRE(fixture.scene.set_precise_translation(socket, {0.1, 0.2, 0.3}));
    const glm::mat4 expected = fixture.scene.world(socket);
    REQUIRE(fixture.rig.compact(fixture.scene, fixture.hero));
    CHECK(test::same_bits(fixture.scene.world(socket), expected));
    CHECK(test::same_bits(fixture.rig.joint_world(fixture.scene, fixture.hero, 3), expected));
    CHECK(fixture.scene.precise(socket));
}

TEST_CASE("an exporter's noise in a rest rotation is dropped, and is nobody's edit") {
    const Transform noisy{.rotation = glm::quat(1, 1e-22F, 1e-7F, -1e-36F)};
    RigFixture fixture(skeleton_of({no_parent}, {noisy}));
    CHECK(fixture.scene.local(fixture.joint(0)).rotation == glm::quat(1, 0, 1e-7F, 0));

    const Node node = fixture.scene.create(noisy);
    REQUIRE(fixture.rig.compact(fixture.scene, fixture.rig.adopt(fixture.scene, {&node, 1})));
    CHECK(!fixture.scene.alive(node));
}

TEST_CASE("a joint whose rest matrix is singular is the same in both kinds of instance") {
    test::Random random(1);
    std::vector<glm::mat4> rest(max_compact_joints);
    for (glm::mat4& matrix : rest) {
        matrix = test::random_shear(random);
        matrix[0] = matrix[1];
        matrix[static_cast<int>(random.below(3))] *= random.below(2) == 0 ? 0.0F : -1e-6F;
    }
    RigFixture fixture(built(Skeleton::create(std::vector(rest.size(), no_parent), rest)));
    const Instance twin = fixture.rig.spawn_compact(fixture.scene);
    std::size_t wrong = 0;
    for (std::size_t joint = 0; joint < rest.size(); ++joint) {
        wrong += test::same_bits(fixture.rig.joint_world(fixture.scene, twin, joint),
                                 fixture.scene.world(fixture.joint(joint)))
                     ? 0
                     : 1;
    }
    CHECK(wrong == 0);
    CHECK(fixture.rig.compact(fixture.scene, fixture.hero));
}

TEST_CASE("a socket of a new instance does not swing in from the rest pose") {
    CompactFixture fixture(chain_of(1));
    REQUIRE(fixture.scene.end_tick());
    fixture.hero = fixture.rig.spawn_compact(fixture.scene);
    const Node socket = fixture.rig.socket(fixture.scene, fixture.hero, 0);
    fixture.play({.clip = clip_of({slide(0, {0}, {8})})});
    fixture.advance(1);
    REQUIRE(fixture.scene.end_tick());
    CHECK(fixture.scene.interpolated_world(socket, 0.5F)[3].x == 8);
}

TEST_CASE("the first instance to become compact blends on between ticks") {
    RigFixture fixture(chain_of(1));
    fixture.play({.clip = clip_of({slide(0, {0, 8}, {0, 8})})});
    for (int tick = 0; tick < 3; ++tick) {
        fixture.advance(1);
        REQUIRE(fixture.scene.end_tick());
    }
    REQUIRE(fixture.rig.compact(fixture.scene, fixture.hero));
    CHECK(palettes_of(fixture.scene, fixture.rig, built(Skin::create(std::vector{0U})),
                      {&fixture.hero, 1}, {0.5F})
              .at(0)[3]
              .x == 2.5F);
}

TEST_CASE("a call that does not fit a compact instance is refused, and changes nothing") {
    CompactFixture f(chain_of(3));
    const Instance dead = Instance::from_bits(f.hero.bits() + (std::uint64_t{2} << 32));
    const auto socket = [&](Instance instance, std::size_t joint) {
        return [&f, instance, joint] {
            const Node node = f.rig.socket(f.scene, instance, joint);
            return node == Node{} || f.scene.alive(node);
        };
    };
    const auto expand = [&] { return bool(f.rig.expand(f.scene, f.hero)); };
    f.expect_refusal("Rig::compact", Error::wrong_kind,
                     [&] { return bool(f.rig.compact(f.scene, f.hero)); });
    f.expect_refusal("Rig::compact", Error::dead_handle,
                     [&] { return bool(f.rig.compact(f.scene, dead)); });
    f.expect_refusal("Rig::expand", Error::dead_handle,
                     [&] { return bool(f.rig.expand(f.scene, dead)); });
    f.expect_refusal("Rig::socket", Error::dead_handle, socket(dead, 0));
    f.expect_refusal("Rig::socket", Error::invalid_argument, socket(f.hero, 3));
    f.expect_refusal("Rig::reserve_compact", Error::node_limit,
                     [&] { return bool(f.rig.reserve_compact(f.scene, max_nodes + 1)); });
    CHECK(f.rig.joints(f.hero).empty());
    CHECK((f.joint() != Node{} && !f.scene.alive(f.joint())));
    CHECK((f.rig.joint_world(f.scene, f.hero, 3) == glm::mat4(1)));
    CHECK((f.rig.joint_world(f.scene, dead, 0) == glm::mat4(1)));

    REQUIRE(f.scene.destroy(f.anchor));
    f.expect_refusal("Rig::expand", Error::dead_handle, expand);
    f.expect_refusal("Rig::socket", Error::dead_handle, socket(f.hero, 0));
    f.expect_refusal("Rig::spawn_compact", Error::dead_handle,
                     [&] { return bool(f.rig.spawn_compact(f.scene, f.anchor)); });

    f.hero = f.rig.spawn(f.scene);
    f.expect_refusal("Rig::expand", Error::wrong_kind, expand);
    REQUIRE(f.scene.destroy(f.joint(2)));
    f.expect_refusal("Rig::socket", Error::dead_handle, socket(f.hero, 2));

    f.rig = Rig(chain_of(max_compact_joints + 1));
    f.hero = f.rig.spawn(f.scene);
    f.expect_refusal("Rig::spawn_compact", Error::joint_limit,
                     [&] { return bool(f.rig.spawn_compact(f.scene)); });
    f.expect_refusal("Rig::compact", Error::joint_limit,
                     [&] { return bool(f.rig.compact(f.scene, f.hero)); });
}

TEST_CASE("compact moves nothing of an instance that is unlike its skeleton") {
    CompactFixture f(chain_of(4, {.translation = {1, 0, 0}, .scale = glm::vec3(2)}));
    REQUIRE(f.rig.expand(f.scene, f.hero));
    switch (GENERATE(0, 1, 2, 3)) {
        case 0: f.scene.set_translation(f.joint(0), {5, 0, 0}); break;
        case 1: f.scene.destroy(f.joint(2)); break;
        case 2: f.scene.set_parent(f.joint(2), f.joint(0)); break;
        default: f.scene.set_inherit(f.joint(2), {.scale = false});
    }
    const Skin skin = built(Skin::create(std::vector{0U, 1U, 2U, 3U}));
    const auto before = palettes_of(f.scene, f.rig, skin, {&f.hero, 1});
    REQUIRE(f.rig.compact(f.scene, f.hero));
    CHECK((palettes_of(f.scene, f.rig, skin, {&f.hero, 1}) == before));
}

TEST_CASE("the calls for compact instances are all or nothing when memory runs out") {
    const std::size_t joints = GENERATE(70, 1024);
    test::Random random(8);
    std::vector<std::uint32_t> parents;
    std::vector<glm::mat4> rest;
    for (std::uint32_t joint = 0; joint < joints; ++joint) {
        // One deep chain, and then many roots.
        parents.push_back(joint == 0 || joint >= 60 ? no_parent : joint - 1);
        rest.push_back(joint % 3 == 0 ? test::random_shear(random) : glm::mat4(1));
    }
    test::MeteredAllocator memory;
    RigFixture f(Skeleton(), {.allocator = &memory});
    f.rig = Rig(built(Skeleton::create(parents, rest)), &memory);
    f.hero = {};
    REQUIRE(f.scene.end_tick());

    const auto starve = [&](const std::function<bool()>& call) {
        const auto state = [&] {
            return std::tuple(f.scene.size(), f.rig.size(), f.rig.is_compact(f.hero),
                              f.rig.time(f.hero));
        };
        const auto before = state();
        std::size_t failures = 0;
        // What a refused call was granted it may keep, so one grant mostly leads to the next
        // request.
        for (memory.grants_left = 0; !call(); memory.grants_left = 1 + failures++ / 64) {
            REQUIRE(f.refusals.size() == 1);
            REQUIRE(std::exchange(f.refusals, {})[0].status.error == Error::no_memory);
            REQUIRE((state() == before));
            REQUIRE(test::is_sound(f.scene));
        }
        memory.grants_left = test::MeteredAllocator::plenty;
        REQUIRE(f.refusals.empty());
        CHECK(failures > 0);
    };
    starve([&] { return bool(f.hero = f.rig.spawn_compact(f.scene)); });
    f.play({.clip = clip_of({slide(0, {0, 8}, {0, 8})})});
    starve([&] { return bool(f.rig.advance(f.scene, 1)); });
    const glm::mat4 hand = f.rig.joint_world(f.scene, f.hero, 59);
    starve([&] { return f.scene.alive(f.rig.socket(f.scene, f.hero, 59)); });
    CHECK(f.scene.size() == 60);
    starve([&] { return bool(f.rig.expand(f.scene, f.hero)); });
    CHECK(f.scene.size() == joints);
    CHECK(test::same_bits(f.scene.world(f.joint(59)), hand));
    starve([&] { return bool(f.rig.reserve_compact(f.scene, 100)); });

    memory.grants_left = 0;
    CHECK(f.rig.compact(f.scene, f.hero));
    CHECK(f.scene.size() == 60);
    CHECK(test::is_sound(f.scene));
    CHECK(!memory.misused);
}

TEST_CASE("a compact instance takes at most 1,200 bytes with its anchor") {
    constexpr std::size_t count = 100'000;
    const bool reserves = GENERATE(false, true);
    const Layer layer{.clip = clip_of({slide(199, {0, 1}, {0, 1})})};
    test::MeteredAllocator memory;
    Hierarchy scene({.threads = 1, .allocator = &memory});
    Rig rig(chain_of(200), &memory);
    if (reserves) {
        REQUIRE(scene.reserve(count));
        REQUIRE(rig.reserve_compact(scene, count, 1));
    }
    for (std::size_t i = 0; i < count; ++i) {
        rig.play(scene, rig.spawn_compact(scene, scene.create()), layer);
    }
    REQUIRE(rig.advance(scene, 0.5));
    scene.update();
    CHECK(rig.size() == count);
    CHECK(memory.bytes_held / count < 1200);
}

TEST_CASE("a steady frame of a compact crowd allocates nothing") {
    const bool interpolates = GENERATE(false, true);
    RandomCharacter character(1, 20, false);
    std::ranges::transform(character.clips, character.clips.begin(), without_spins);
    test::MeteredAllocator memory;
    Hierarchy scene({.threads = 1, .allocator = &memory});
    Rig rig(character.skeleton, &memory);
    REQUIRE(rig.reserve_compact(scene, 50));
    const std::vector<Instance> crowd = spawn_crowd(scene, rig, character, 50);
    REQUIRE(scene.alive(rig.socket(scene, crowd[1], 7)));
    REQUIRE(rig.expand(scene, crowd[2]));

    std::size_t settled = 0;
    for (std::size_t frame = 0; frame < 10; ++frame) {
        settled = frame == 2 ? memory.requests : settled;
        REQUIRE(rig.play(scene, crowd[frame], {.clip = character.clips[frame]}, 0.3));
        REQUIRE(rig.advance(scene, 0.1));
        scene.update();
        if (interpolates) {
            REQUIRE(scene.end_tick());
            scene.interpolate(0.5F);
        }
        REQUIRE(!palettes_of(scene, rig, character.skins[0], crowd, {0.5F}).empty());
    }
    CHECK(memory.requests == settled);
}

TEST_CASE("a helmet is drawn in bulk through a skin of one joint with no inverse bind") {
    CompactFixture fixture(chain_of(3, {.translation = {1, 0, 0}}));
    const Clip nod = clip_of({slide(1, {0, 32}, {0, 32})});
    std::vector<Instance> knights;
    std::vector<glm::mat4> expected;
    for (int i = 0; i < 21; ++i) {
        knights.push_back(i % 5 == 0 ? fixture.rig.spawn(fixture.scene, fixture.anchor)
                                     : fixture.rig.spawn_compact(fixture.scene, fixture.anchor));
        REQUIRE(fixture.rig.play(fixture.scene, knights.back(), {.clip = nod, .time = 1.0 * i}));
        expected.push_back(to_matrix({.translation = {102 + i, 0, 0}}));
    }
    fixture.advance(0);
    const Skin helmet = built(Skin::create(std::vector{2U}));
    CHECK((palettes_of(fixture.scene, fixture.rig, helmet, knights) == expected));
}

TEST_CASE("const calls on compact instances overlap each other, and set_weights on others") {
    const RandomCharacter character(2, 30, true);
    Hierarchy scene({.threads = 1});
    Rig rig(character.skeleton);
    const std::vector<Instance> crowd = spawn_crowd(scene, rig, character, 60);
    REQUIRE(rig.expand(scene, crowd[3]));
    for (int tick = 0; tick < 3; ++tick) {
        REQUIRE(rig.advance(scene, 0.1));
        REQUIRE(scene.end_tick());
    }
    const auto read = [&] {
        std::vector<glm::mat4> matrices =
            palettes_of(scene, rig, character.skins[2], std::span(crowd).first(40), {0.25F});
        matrices.push_back(rig.joint_world(scene, crowd[1], 29));
        return matrices;
    };
    const std::vector<glm::mat4> expected = read();
    REQUIRE(expected.size() > 40);
    std::atomic<int> wrong = 0;
    test::on_threads(4, [&](std::size_t thread) {
        for (std::size_t i = 40 + thread; i < crowd.size(); i += 4) {
            wrong += rig.set_weights(scene, crowd[i], std::vector{0.5F}) ? 0 : 1;
            wrong += read() == expected ? 0 : 1;
        }
    });
    CHECK(wrong == 0);
}

}  // namespace orrery::animation_test
