// A rig moves the joint nodes of its instances side by side. Nobody may be able to tell.
#include "lib/animation/rig_fixture.hpp"
#include "lib/animation/twin_tester.hpp"
#include "support/compare.hpp"
#include "support/hosts.hpp"

namespace orrery::animation_test {
namespace {

/// Each figure has a twin that is alone in its rig, and so is never lined up.
class LinedCrowd {
public:
    /// With `compact`, all start with the same two sockets.
    LinedCrowd(std::uint64_t seed, InstructionSet set, bool compact)
        : compact_(compact),
          random_(seed),
          character_(seed, 21, false),
          scene_({.handler = [](const Refusal&) {}, .instruction_set = set}),
          rig_(character_.skeleton) {
        while (figures_.size() < 40) {
            spawn(figures_.emplace_back());
        }
    }

    void step() {
        Figure& figure = figures_[random_.below(figures_.size())];
        const std::size_t joint = random_.below(21), other = random_.below(21);
        const Transform local = random_.transform();
        const std::size_t edit = random_.below(compact_ ? 12 : 9);
        if (edit == 0 || !rig_.alive(figure.lined)) {
            scene_.destroy(figure.anchor);
            spawn(figure);
        }
        for (const auto& [rig, instance] :
             {std::pair(&rig_, figure.lined), {&figure.own, figure.alone}}) {
            const Node node = rig->joint(instance, joint);
            switch (edit) {
                case 1: figure.props.push_back(scene_.create(node, local)); break;
                case 2: scene_.set_parent(node, rig->joint(instance, other)); break;
                case 3: scene_.set_local(node, local); break;
                case 4: scene_.set_precise(node, true); break;
                case 5: scene_.set_enabled(figure.anchor, joint % 3 != 0); break;
                case 6:
                    scene_.set_parent(figure.anchor,
                                      joint % 2 == 0 ? Node{} : scene_.create(local));
                    break;
                case 7: rig->play(scene_, instance, {character_.clips[joint]}, 0.2); break;
                case 9: rig->socket(scene_, instance, joint); break;
                case 10: rig->expand(scene_, instance); break;
                case 11: rig->compact(scene_, instance); break;
                default: scene_.set_local(figure.anchor, local);
            }
        }
        rig_.advance(scene_, 0.05);
        for (Figure& each : figures_) {
            each.own.advance(scene_, 0.05);
        }
    }

    /// With the poses still pending, then updated, and then between two ticks.
    void compare_a_frame() {
        compare({});
        if (random_.below(8) == 0) {
            Hierarchy copy;
            REQUIRE((copy.copy_from(scene_) && scene_.copy_from(copy)));
        }
        scene_.update();
        compare({});
        REQUIRE(scene_.end_tick());
        scene_.interpolate(0.25F);
        compare({.fraction = 0.25F});
    }

private:
    struct Figure {
        Node anchor;
        Rig own;
        Instance lined, alone;
        std::vector<Node> props;
    };

    void compare(const PaletteView& view) const {
        REQUIRE(test::is_sound(scene_));
        const Skin& skin = character_.skins[0];
        std::vector<Instance> all;
        std::vector<glm::mat4> together(21 * figures_.size()), apart = together;
        for (const Figure& figure : figures_) {
            REQUIRE(figure.own.write_palettes(
                scene_, skin, {&figure.alone, 1},
                matrix_buffer(std::span(apart).subspan(21 * all.size())), view));
            all.push_back(figure.lined);
            for (std::size_t i = 0; i < figure.props.size(); i += 2) {
                REQUIRE(test::same_bits(scene_.world(figure.props[i]),
                                        scene_.world(figure.props[i + 1])));
            }
        }
        REQUIRE(rig_.write_palettes(scene_, skin, all, matrix_buffer(together), view));
        REQUIRE((together == apart));
    }

    void spawn(Figure& figure) {
        const Node anchor = scene_.create(random_.transform());
        figure = {anchor, Rig(character_.skeleton), spawn_in(rig_, anchor), {}, {}};
        figure.alone = spawn_in(figure.own, anchor);
        const Layer layer{character_.clips[1 + random_.below(3)], random_.between(0, 1)};
        REQUIRE((rig_.play(scene_, figure.lined, layer) &&
                 figure.own.play(scene_, figure.alone, layer)));
    }

    Instance spawn_in(Rig& rig, Node anchor) {
        if (!compact_) {
            return rig.spawn(scene_, anchor);
        }
        const Instance instance = rig.spawn_compact(scene_, anchor);
        REQUIRE((rig.socket(scene_, instance, 12) && rig.socket(scene_, instance, 20)));
        return instance;
    }

    bool compact_;
    test::Random random_;
    RandomCharacter character_;
    Hierarchy scene_;
    Rig rig_;
    std::vector<Figure> figures_;
};

}  // namespace

TEST_CASE("a crowd has the bits of lone figures, through respawns, props and reparented joints") {
    const bool compact = GENERATE(false, true);
    std::uint64_t seed = 0;
    for (const InstructionSet set : supported_instruction_sets()) {
        LinedCrowd crowd(++seed, set, compact);
        for (int step = 0; step < 150; ++step) {
            INFO(describe(set) << ", step " << step);
            crowd.step();
            crowd.compare_a_frame();
        }
    }
}

TEST_CASE("a crowd stays where it lies while its props come and go") {
    constexpr std::size_t joints = 57;
    RigFixture fixture(chain_of(joints));
    test::Random random(1);
    std::vector<Instance> crowd(100);
    std::vector<Node> props(100);
    for (Instance& instance : crowd) {
        instance = fixture.hero = fixture.rig.spawn(fixture.scene, fixture.scene.create());
        fixture.play({clip_of({slide(1, {0, 9}, {0, 9})})});
    }
    std::size_t reordered = 0;
    for (std::size_t frame = 0; frame < 300; ++frame) {
        Node& prop = props[frame % props.size()];
        if (prop != Node{}) {
            fixture.scene.destroy(prop);
        }
        prop = fixture.scene.create(
            fixture.rig.joint(crowd[random.below(crowd.size())], random.below(joints)));
        fixture.advance(0.01);
        const Statistics statistics = fixture.scene.update();
        reordered += frame >= 10 ? statistics.nodes_reordered : 0;
    }
    CHECK(reordered == 0);
}

TEST_CASE("a crowd stays where it lies among compact instances that have sockets") {
    const std::size_t ordinary = GENERATE(7, 15);
    RigFixture fixture(chain_of(12));
    for (std::size_t i = 1; i < 1600; ++i) {
        const Instance instance = fixture.rig.spawn(fixture.scene, fixture.scene.create());
        if (i % 16 >= ordinary) {
            fixture.rig.socket(fixture.scene, instance, 1);
            REQUIRE(fixture.rig.compact(fixture.scene, instance));
        }
    }
    std::size_t reordered = 0;
    for (std::size_t frame = 0; frame < 60; ++frame) {
        fixture.advance(0.01);
        const Statistics statistics = fixture.scene.update();
        reordered += frame >= 30 ? statistics.nodes_reordered : 0;
    }
    CHECK(reordered == 0);
}

TEST_CASE("a crowd stays where it lies though some of it cannot be lined up") {
    enum Oddity { deep_anchor, rider, rider_of_another_rig, heavy_load };
    const Oddity oddity = GENERATE(deep_anchor, rider, rider_of_another_rig, heavy_load);
    const std::size_t odd_in_16 = GENERATE(1, 12);
    const bool compact = GENERATE(false, true);
    Hierarchy scene;
    Rig rig(chain_of(9)), mounts(chain_of(9));
    const auto spawn = [&](Rig& own, Node anchor) {
        return own.socket(scene,
                          compact ? own.spawn_compact(scene, anchor) : own.spawn(scene, anchor), 2);
    };
    Node last;
    for (std::size_t i = 0; i < 1600; ++i) {
        const auto has = [&](Oddity one) { return one == oddity && i % 16 < odd_in_16; };
        Node anchor = has(rider)                  ? last
                      : has(rider_of_another_rig) ? spawn(mounts, scene.create())
                                                  : scene.create();
        for (int depth = 0; has(deep_anchor) && depth < 5; ++depth) {
            anchor = scene.create(anchor);
        }
        last = spawn(rig, anchor);
        for (int prop = 0; has(heavy_load) && prop < 90; ++prop) {
            scene.create(last);
        }
    }
    std::size_t reordered = 0;
    for (std::size_t frame = 0; frame < 40; ++frame) {
        REQUIRE((mounts.advance(scene, 0.01) && rig.advance(scene, 0.01)));
        const Statistics statistics = scene.update();
        reordered += frame >= 30 ? statistics.nodes_reordered : 0;
    }
    CHECK(reordered == 0);
}

TEST_CASE("a reserve holds while a crowd is lined up, and then gives way to other nodes") {
    constexpr std::size_t joints = 63, count = 1600;
    const bool with_props = GENERATE(false, true);
    const std::size_t spawned_in_a_frame = GENERATE(16, 1600);
    std::vector<std::uint32_t> parents(joints, no_parent);
    for (std::uint32_t joint = 1; joint < joints; ++joint) {
        parents[joint] = with_props ? joint - 1 : (joint - 1) / 2;
    }
    const std::vector<Transform> rest(joints);
    test::MeteredAllocator memory;
    RigFixture fixture(skeleton_of(parents, rest), {.allocator = &memory});
    REQUIRE(fixture.scene.reserve(count * (with_props ? joints + 1 : joints)));
    fixture.advance(0.01);
    const std::size_t requests = memory.requests;
    const auto frame = [&] {
        fixture.advance(0.01);
        fixture.scene.update();
    };
    test::Random random(1);
    std::vector<Instance> crowd{fixture.hero};
    while (crowd.size() < count) {
        crowd.push_back(fixture.rig.spawn(fixture.scene));
        if (with_props) {
            fixture.scene.create(fixture.rig.joint(crowd.back(), random.below(joints)));
        }
        crowd.size() % spawned_in_a_frame == 0 ? frame() : void();
    }
    std::vector<Node> nodes(joints);
    while (crowd.size() > count / 2) {
        std::swap(crowd[random.below(crowd.size())], crowd.back());
        REQUIRE(fixture.rig.despawn(fixture.scene, crowd.back()));
        crowd.pop_back();
        REQUIRE(fixture.scene.create_many({}, parents, rest, nodes));
        crowd.size() % 4 == 0 ? frame() : void();
    }
    CHECK(memory.requests == requests);
}

TEST_CASE("a crowd under one root is lined up within a reserve, though advanced before an update") {
    const std::uint32_t joints = GENERATE(40, 200);
    const std::size_t count = GENERATE(144, 800);
    std::vector<std::uint32_t> parents(joints, 0);
    parents[0] = no_parent;
    test::MeteredAllocator memory;
    RigFixture fixture(skeleton_of(parents, std::vector<Transform>(joints)),
                       {.allocator = &memory});
    Hierarchy& scene = fixture.scene;
    REQUIRE(scene.reserve(count * (joints + 1)));
    fixture.advance(0.01);
    const std::size_t requests = memory.requests;
    const Node level = scene.create();
    const Clip walk = clip_of({slide(0, {0, 1}, {0, 1})});
    for (std::size_t i = 0; i < count; ++i) {
        const Instance instance =
            i == 0 ? fixture.hero : fixture.rig.spawn(scene, scene.create(level));
        REQUIRE(fixture.rig.play(scene, instance, {.clip = walk}));
        for (std::uint32_t joint = 0; joint < joints; ++joint) {
            scene.set_user_value(fixture.rig.joint(instance, joint), joint);
        }
    }
    for (int frame = 0; frame < 40; ++frame) {
        scene.clear_changes();
        fixture.advance(0.01);
        scene.update();
    }
    CHECK(memory.requests == requests);
    CHECK(scene.validate() == nullptr);

    // Changes are listed as they lie, and a lined block has the same joint of 16 characters.
    const std::span<const Node> changed = scene.changes().changed;
    REQUIRE(changed.size() == count * joints);
    std::size_t out_of_step = 0;
    for (std::size_t i = 0; i < changed.size(); ++i) {
        out_of_step +=
            scene.user_value(changed[i]) != scene.user_value(changed[i / 16 * 16]) ? 1 : 0;
    }
    CHECK(out_of_step == 0);
}

TEST_CASE("in a crowd, only the joints that move are reported as changed") {
    RigFixture fixture(chain_of(3));
    const Clip moving = clip_of({slide(1, {0, 9}, {0, 9})}),
               still = clip_of({slide(1, {0, 5, 9}, {0, 0, 9})});
    std::vector<Node> expected;
    for (int i = 0; i < 50; ++i) {
        fixture.hero = fixture.rig.spawn(fixture.scene);
        fixture.play({i % 3 == 0 ? still : moving});
        if (i % 3 != 0) {
            expected.insert(expected.end(), {fixture.joint(1), fixture.joint(2)});
        }
    }
    for (int frame = 0; frame < 3; ++frame) {
        fixture.scene.clear_changes();
        fixture.advance(0.5);
        fixture.scene.update();
    }
    CHECK(std::ranges::is_permutation(fixture.scene.changes().changed, expected));
}

}  // namespace orrery::animation_test
