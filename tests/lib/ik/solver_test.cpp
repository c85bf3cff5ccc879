// Inverse kinematics. Results are judged by the worlds that the hierarchy then gives.
#include "support/catch.hpp"
#include "support/compare.hpp"
#include "support/hosts.hpp"
#include "support/random.hpp"
#include "support/small_stack.hpp"

#include <orrery/ik.hpp>

#include <cfloat>
#include <vector>

using namespace orrery;
using namespace orrery::test;

namespace {

glm::quat degrees_about(float degrees, const glm::vec3& axis) {
    return glm::angleAxis(glm::radians(degrees), axis);
}

Options quiet(Options options = {}) {
    options.handler = [](const Refusal&) {};
    return options;
}

/// A straight leg that hangs from the origin, with bones of 3 and 4.
struct Leg {
    explicit Leg(float upper = 3, float lower = 4) {
        goal.base = scene.create(pelvis);
        goal.middle = scene.create(goal.base, {.translation = {0, -upper, 0}});
        goal.end = scene.create(goal.middle, {.translation = {0, -lower, 0}});
    }

    Status reach(const glm::vec3& target) {
        goal.target = target;
        return solver.reach(scene, {&goal, 1});
    }
    glm::vec3 knee() const { return scene.world_position(goal.middle); }
    glm::vec3 foot() const { return scene.world_position(goal.end); }
    glm::quat rotation(Node node) const { return scene.local(node).rotation; }

    Hierarchy scene{quiet()};
    Node pelvis = scene.create();
    TwoBoneGoal goal{.pole = glm::vec3(0, 0, 9)};
    IkSolver solver;
};

struct Head {
    glm::quat aim(const glm::vec3& target) {
        goal.target = target;
        REQUIRE(solver.aim(scene, {&goal, 1}));
        return scene.local(goal.node).rotation;
    }

    Hierarchy scene{quiet()};
    Node neck = scene.create();
    AimGoal goal{.node = scene.create(neck), .forward = {0, 0, 1}};
    IkSolver solver;
};

/// Scaled unevenly, and mirrored half the time.
Transform distorted(Random& random) {
    Transform local = random.transform();
    local.scale = random.vector(0.6F, 1.6F);
    local.scale.x *= random.below(2) == 0 ? -1.0F : 1.0F;
    return local;
}

/// The direction of the part of `v` that is perpendicular to `line`.
glm::vec3 side_of(const glm::vec3& v, const glm::vec3& line) {
    return glm::normalize(v - line * (glm::dot(v, line) / glm::dot(line, line)));
}

/// Legs under the feet of other legs, at many depths, with goals of every kind.
struct Thicket {
    explicit Thicket(Options options) : scene(std::move(options)) {
        Random random(5);
        for (std::size_t i = 0; i < 1500; ++i) {
            const Node parent = i < 500 ? Node{} : limbs[random.below(i)].end;
            const Node base = scene.create(parent, random.transform());
            const Node middle = scene.create(base, random.transform());
            const Node end = scene.create(middle, random.transform());
            const glm::vec3 target = random.vector(-2, 2), pole = random.vector(-9, 9);
            limbs.push_back({base, middle, end, target, pole, random.between(0, 1)});
            aims.push_back({.node = end, .target = pole, .max_angle = random.between(0, 4)});
            if (i % 7 == 0) {
                scene.set_precise_translation(i % 2 == 0 ? base : middle, {0.1, 0.2, 0.3});
            } else if (i % 5 == 0) {
                scene.set_local(base, {});
                scene.set_local(middle, {.translation = {0, 1, 0}});
                scene.set_local(end, {.translation = {0, i % 3, 0}});
                limbs.back().hinge.x = static_cast<float>(i % 4);
            }
        }
    }

    std::uint64_t solve() {
        REQUIRE(solver.reach(scene, limbs));
        REQUIRE(solver.aim(scene, aims));
        scene.update();
        REQUIRE(is_sound(scene));
        Hash hash;
        for (const AimGoal& aim : aims) {
            hash.add(scene.world(aim.node));
        }
        return hash.value();
    }

    Hierarchy scene;
    std::vector<TwoBoneGoal> limbs;
    std::vector<AimGoal> aims;
    IkSolver solver;
};

}  // namespace

TEST_CASE("a knee that is locked a little past straight bends without rolling the thigh") {
    Leg leg(0.45F, 0.45F);
    REQUIRE(leg.scene.set_rotation(leg.goal.middle, degrees_about(-1, {1, 0, 0})));
    REQUIRE(leg.reach({0, -0.85F, 0}));
    CHECK(glm::degrees(glm::angle(leg.rotation(leg.goal.base))) < 45);
    CHECK(leg.knee().z > 0.1F);
    CHECK(glm::distance(leg.foot(), glm::vec3(0, -0.85F, 0)) < 1e-5F);
}

TEST_CASE("a limb reaches its target, and bends towards its pole") {
    Leg leg;
    REQUIRE(leg.reach({0, -5, 0}));
    // The triangle of 3, 4 and 5 has a height of 2.4.
    CHECK(close_to(leg.knee(), {0, -1.8, 2.4}));
    CHECK(close_to(leg.foot(), {0, -5, 0}));
    CHECK(same_turn(leg.rotation(leg.goal.middle), degrees_about(90, {1, 0, 0})));
    CHECK(leg.rotation(leg.goal.end) == Transform{}.rotation);
    leg.goal.pole = {-1, 7, 0};
    REQUIRE(leg.reach({0, -5, 0}));
    CHECK(close_to(leg.knee(), {-2.4, -1.8, 0}));
}

TEST_CASE("without a pole a limb keeps its plane, and a hinge says which way it folds") {
    Leg leg;
    leg.goal.pole.reset();
    leg.scene.set_rotation(leg.goal.middle, degrees_about(-2, {1, 0, 0}));
    REQUIRE(leg.reach({0, -5, 0}));
    CHECK(close_to(leg.knee(), {0, -1.8, -2.4}));
    leg.goal.hinge = {2, 0, 0};
    REQUIRE(leg.reach({0, -5, 0}));
    CHECK(close_to(leg.knee(), {0, -1.8, 2.4}));
    CHECK(close_to(leg.foot(), {0, -5, 0}));
}

TEST_CASE("out of reach, a limb points at its target, straight or folded") {
    Leg leg;
    REQUIRE(leg.reach({GENERATE(7.0F, 8.0F, FLT_MAX), 0, 0}));
    CHECK(close_to(leg.knee(), {3, 0, 0}));
    CHECK(close_to(leg.foot(), {7, 0, 0}));
    REQUIRE(leg.reach({0, 100, 0}));
    CHECK(close_to(leg.foot(), {0, 7, 0}));
    REQUIRE(leg.reach({0.5F, 0, 0}));
    CHECK(close_to(leg.foot(), {1, 0, 0}));
}

TEST_CASE("a limb does not roll as its target goes out of reach") {
    Leg leg;
    REQUIRE(leg.reach({0, -6.9F, 1}));
    for (int step = 1; step <= 100; ++step) {
        const glm::quat before = leg.rotation(leg.goal.base);
        REQUIRE(leg.reach({0, -6.9F - 0.001F * static_cast<float>(step), 1}));
        CHECK(same_turn(leg.rotation(leg.goal.base), before, 0.02));
    }
}

TEST_CASE("degenerate limbs and targets give finite poses, and the same ones each time") {
    const float upper = GENERATE(0.0F, 1e-30F, 2.0F, 1e30F), lower = GENERATE(0.0F, 2.0F);
    const float scale = GENERATE(0.0F, 1.0F, FLT_MAX);
    const std::vector<glm::vec3> points = {{0, 0, 0}, {0, -1, 0}, {0, 3, 0}, {1e-40F, 0, 0}};
    Leg leg(upper, lower);
    leg.scene.set_scale(GENERATE(true, false) ? leg.pelvis : leg.goal.base, {scale, 1, 1});
    for (const glm::vec3& target : points) {
        for (const glm::vec3& pole : points) {
            leg.goal.pole = pole;
            leg.goal.hinge = pole;
            REQUIRE(leg.reach(target));
            REQUIRE(is_sound(leg.scene));
            CHECK(std::abs(glm::length(leg.rotation(leg.goal.base)) - 1) < 1e-6F);
            CHECK(std::abs(glm::length(leg.rotation(leg.goal.middle)) - 1) < 1e-6F);
            if (upper == 2 && lower == 2 && scale == 1) {
                CHECK(close_to(leg.foot(), target));
            }
            const std::uint64_t once = fingerprint(leg.scene);
            REQUIRE(leg.reach(target));
            CHECK(fingerprint(leg.scene) == once);
        }
    }
}

TEST_CASE("a limb reaches under any parents, through twist bones and uneven scales") {
    Random random(1);
    for (int trial = 0; trial < 400; ++trial) {
        Hierarchy scene;
        const Node top = scene.create(distorted(random));
        const Node pelvis = scene.create(top);
        scene.set_local(pelvis, random_shear(random));
        const auto bone = [&](Node parent, bool twisted) {
            return scene.create(twisted ? scene.create(parent, random.transform()) : parent,
                                distorted(random));
        };
        TwoBoneGoal goal{.base = bone(pelvis, false), .pole = random.vector(-20, 20)};
        goal.middle = bone(goal.base, trial % 2 == 0);
        goal.end = bone(goal.middle, trial % 3 == 0);
        if (trial % 5 == 0) {
            scene.set_scale(goal.base, {2, -2, 2});
        }
        scene.set_inherit(trial % 4 == 0 ? pelvis : goal.base,
                          {trial % 7 != 0, trial % 11 > 1, trial % 13 > 2});

        CAPTURE(trial);
        const glm::vec3 base = scene.world_position(goal.base), way = random.vector(-1, 1);
        IkSolver solver;
        const auto end_for = [&](const glm::vec3& offset) {
            goal.target = base + offset;
            REQUIRE(solver.reach(scene, {&goal, 1}));
            return scene.world_position(goal.end) - base;
        };
        const glm::vec3 straight = end_for(way * 1e4F);
        CHECK(close_to(glm::normalize(straight), glm::normalize(way), 1e-4));
        CHECK(close_to(glm::cross(scene.world_position(goal.middle) - base, way), {}, 1e-4));

        const glm::vec3 line = glm::mix(end_for(way * 0.01F), straight, random.between(0.1F, 0.9F));
        CHECK(close_to(end_for(line), line, 1e-4));
        CHECK(close_to(side_of(scene.world_position(goal.middle) - base, line),
                       side_of(*goal.pole - base, line), 1e-3));
    }
}

TEST_CASE("a weight makes that share of each turn, and does not pile up") {
    Leg leg;
    leg.goal.weight = 0.5F;
    for (int frame = 0; frame < 5; ++frame) {
        REQUIRE(leg.reach({0, -5, 0}));
        leg.scene.update();
        CHECK(same_turn(leg.rotation(leg.goal.middle), degrees_about(45, {1, 0, 0})));
        CHECK(same_turn(leg.rotation(leg.goal.base), degrees_about(-53.130102F / 2, {1, 0, 0})));
    }
    leg.scene.set_rotation(leg.goal.middle, degrees_about(70, {1, 0, 0}));
    REQUIRE(leg.reach({0, -5, 0}));
    CHECK(same_turn(leg.rotation(leg.goal.middle), degrees_about(80, {1, 0, 0})));

    if (GENERATE(true, false)) {
        leg.solver.restore(leg.scene);
    } else {
        leg.goal.weight = 0;
        REQUIRE(leg.reach({0, -5, 0}));
    }
    CHECK(leg.rotation(leg.goal.base) == Transform{}.rotation);
    CHECK(leg.rotation(leg.goal.middle) == degrees_about(70, {1, 0, 0}));
}

TEST_CASE("restoring leaves alone what others have set or destroyed") {
    Leg leg;
    REQUIRE(leg.reach({0, -5, 0}));
    const Transform bent = leg.scene.local(leg.goal.middle);
    leg.scene.set_rotation(leg.goal.base, degrees_about(5, {0, 1, 0}));
    leg.scene.destroy(leg.goal.middle);
    const Node heirs[] = {leg.scene.create(bent), leg.scene.create(bent)};
    leg.solver.restore(leg.scene);
    CHECK(leg.rotation(leg.goal.base) == degrees_about(5, {0, 1, 0}));
    CHECK((leg.scene.local(heirs[0]) == bent && leg.scene.local(heirs[1]) == bent));
}

TEST_CASE("a node aims its forward axis, and keeps its up axis up") {
    Head head;
    CHECK(head.aim({0, 0, 5}) == Transform{}.rotation);
    CHECK(same_turn(head.aim({5, 0, 0}), degrees_about(90, {0, 1, 0})));
    CHECK(same_turn(head.aim({0, 0, -5}), degrees_about(180, {0, 1, 0})));
    CHECK(same_turn(head.aim({1, 1, 0}),
                    degrees_about(90, {0, 1, 0}) * degrees_about(-45, {1, 0, 0})));
    CHECK(same_turn(head.aim({0, 5, 0}), degrees_about(-90, {1, 0, 0})));
    CHECK(head.aim({0, 0, 0}) == Transform{}.rotation);
    head.goal.up = {};
    CHECK(same_turn(head.aim({1, 1, 0}), degrees_about(90, glm::normalize(glm::vec3(-1, 1, 0)))));
}

TEST_CASE("an aim stays within its greatest angle, frame after frame") {
    Head head;
    head.goal.max_angle = glm::radians(30.0F);
    for (int frame = 0; frame < 5; ++frame) {
        CHECK(same_turn(head.aim({5, 0, 0}), degrees_about(30, {0, 1, 0})));
    }
    CHECK(same_turn(head.aim({-1, 0, 3}), degrees_about(-18.434949F, {0, 1, 0})));
    head.goal.weight = 0.5F;
    CHECK(same_turn(head.aim({5, 0, 0}), degrees_about(15, {0, 1, 0})));
    head.goal.world_up = {1, 0, 0};
    CHECK(same_turn(head.aim({0, 0, 5}), degrees_about(-15, {0, 0, 1})));
}

TEST_CASE("a node aims under scaled, sheared and mirrored parents") {
    Random random(2);
    for (int trial = 0; trial < 200; ++trial) {
        Head head;
        head.scene.set_local(head.neck, to_matrix(distorted(random)) * random_shear(random));
        head.scene.set_local(head.goal.node, to_matrix(distorted(random)) * random_shear(random));
        head.goal.forward = random.vector(-2, 2);
        head.goal.up = random.vector(-2, 2);
        head.goal.world_up = random.vector(-2, 2);
        head.aim(random.vector(-9, 9));
        const glm::mat4 world = head.scene.world(head.goal.node);
        const glm::vec3 line = glm::normalize(head.goal.target - glm::vec3(world[3]));
        CHECK(close_to(glm::normalize(glm::mat3(world) * head.goal.forward), line));
        CHECK(close_to(side_of(glm::mat3(world) * head.goal.up, line),
                       side_of(head.goal.world_up, line), 1e-4));
    }
}

TEST_CASE("goals are solved from the root down, and a node's last goal wins") {
    Head head;
    head.scene.set_translation(head.goal.node, {0, 0, -1});
    const AimGoal goals[] = {{.node = head.goal.node, .target = {1, 0, -5}},
                             {.node = head.neck, .target = {0, 5, 5}},
                             {.node = head.neck, .target = {5, 0, 0}}};
    REQUIRE(head.solver.aim(head.scene, goals));
    CHECK(close_to(head.scene.world_position(head.goal.node), {1, 0, 0}));
    CHECK(same_turn(head.scene.world_rotation(head.goal.node), Transform{}.rotation));
}

TEST_CASE("a precise limb reaches near a distant origin, and keeps its precision") {
    Leg leg;
    const glm::dvec3 far(1e9 + 0.25, 0, 0);
    const glm::dquat tilt = glm::angleAxis(0.1, glm::dvec3(0, 0, 1));
    leg.scene.set_precise_translation(leg.pelvis, far);
    leg.scene.set_precise_rotation(leg.goal.base, tilt);
    const glm::dquat given = leg.scene.precise_rotation(leg.goal.base);
    leg.scene.set_origin({1e9, 0, 0});
    REQUIRE(leg.reach({1, -5, 0}));
    leg.scene.update();
    CHECK(close_to(leg.foot(), {1, -5, 0}));
    leg.solver.restore(leg.scene);
    CHECK(leg.scene.precise_rotation(leg.goal.base) == given);
    CHECK(is_sound(leg.scene));
}

TEST_CASE("a target that was read as a node's own position turns nothing") {
    Random random(4);
    for (int trial = 0; trial < 100; ++trial) {
        Head head;
        head.scene.set_local(head.neck,
                             {random.vector(50, 90), random.rotation(), glm::vec3(0.01F)});
        head.scene.set_translation(head.goal.node, random.vector(-100, 100));
        CHECK(head.aim(head.scene.world_position(head.goal.node)) == Transform{}.rotation);
    }
}

TEST_CASE("a bad goal refuses its whole batch, and is named") {
    Leg leg;
    leg.scene.update();
    const std::uint64_t before = fingerprint(leg.scene);
    const Node dead = detail::dead_node;
    const auto reach_with = [&](const auto& spoil) {
        TwoBoneGoal goals[] = {leg.goal, leg.goal};
        spoil(goals[1]);
        const Status status = leg.solver.reach(leg.scene, goals);
        CHECK(status.index == 1);
        return status.error;
    };
    CHECK(reach_with([&](TwoBoneGoal& goal) { goal.end = dead; }) == Error::dead_handle);
    CHECK(reach_with([](TwoBoneGoal& goal) { goal.base = {}; }) == Error::dead_handle);
    CHECK(reach_with([](TwoBoneGoal& goal) { goal.end = goal.middle; }) == Error::invalid_argument);
    CHECK(reach_with([](TwoBoneGoal& goal) { goal.base = goal.end; }) == Error::invalid_argument);
    CHECK(reach_with([](TwoBoneGoal& goal) { goal.weight = 1.5F; }) == Error::invalid_argument);
    CHECK(reach_with([](TwoBoneGoal& goal) { goal.weight = NAN; }) == Error::not_finite);
    CHECK(reach_with([](TwoBoneGoal& goal) { goal.pole = glm::vec3(NAN); }) == Error::not_finite);

    const auto aim_with = [&](const AimGoal& bad) {
        const AimGoal goals[] = {{.node = leg.pelvis, .target = {1, 2, 3}}, bad};
        return leg.solver.aim(leg.scene, goals).error;
    };
    CHECK(aim_with({.node = dead}) == Error::dead_handle);
    CHECK(aim_with({.node = leg.pelvis, .target = glm::vec3(INFINITY)}) == Error::not_finite);
    CHECK(aim_with({.node = leg.pelvis, .forward = {}}) == Error::zero_direction);
    CHECK(aim_with({.node = leg.pelvis, .max_angle = -1}) == Error::invalid_argument);
    CHECK(fingerprint(leg.scene) == before);

    leg.scene.set_inherit(leg.goal.end, {.rotation = false});
    CHECK(leg.reach({0, -5, 0}));
    leg.scene.set_inherit(leg.goal.middle, {.rotation = false});
    CHECK(leg.reach({0, -5, 0}).node == leg.goal.middle);
}

TEST_CASE("a solver changes nothing without memory, and needs none in a steady frame") {
    MeteredAllocator allocator;
    {
        Leg leg;
        leg.solver = IkSolver(&allocator);
        const std::uint64_t before = fingerprint(leg.scene);
        for (allocator.grants_left = 0; !leg.reach({0, -5, 0}); allocator.grants_left = 1) {
            CHECK(fingerprint(leg.scene) == before);
        }
        CHECK(close_to(leg.foot(), {0, -5, 0}));
        allocator.grants_left = 0;
        CHECK(leg.reach({1, -5, 0}));
        CHECK(IkSolver(&allocator).copy_from(leg.scene, leg.solver).error == Error::no_memory);
    }
    CHECK((allocator.bytes_held == 0 && !allocator.misused));
}

TEST_CASE("a batch gives the same bits in any order, on any threads or SIMD, after a rollback") {
    Thicket alone({.threads = 1, .instruction_set = InstructionSet::portable});
    const std::uint64_t expected = alone.solve();

    CHECK(expected == 0xA42BBC4B86273B45);
    for (const InstructionSet set : supported_instruction_sets()) {
        // In another order, each goal shares its vector with other ones.
        Thicket shuffled({.threads = 1, .instruction_set = set});
        Random random(3);
        shuffle(shuffled.limbs, random);
        CHECK(shuffled.solve() == expected);
    }

    ThreadExecutor executor;
    Thicket threaded({.executor = &executor});
    threaded.scene.update();
    CHECK(threaded.solve() == expected);

    Hierarchy saved_scene;
    IkSolver saved_solver;
    REQUIRE(saved_scene.copy_from(threaded.scene));
    REQUIRE(saved_solver.copy_from(threaded.scene, threaded.solver));
    REQUIRE(threaded.solver.reach(threaded.scene, {}));
    threaded.solver.restore(threaded.scene);
    REQUIRE(threaded.scene.copy_from(saved_scene));
    REQUIRE(threaded.solver.copy_from(threaded.scene, saved_solver));
    threaded.solver.restore(threaded.scene);
    CHECK(threaded.solve() == expected);
}

TEST_CASE("every link of the longest chain aims in linear time, on a small stack") {
    Hierarchy scene;
    std::vector<AimGoal> goals(65'535, {.target = {1e6F, 0, 0}});
    Node last;
    for (AimGoal& goal : goals) {
        goal.node = last = scene.create(last, {.translation = {0, 0, last ? -1 : 0}});
    }
    Status status;
    on_small_stack([&] { status = IkSolver().aim(scene, goals); });
    REQUIRE(status);
    CHECK(close_to(scene.world_position(last), {65'534, 0, 0}, 0.1));
}
