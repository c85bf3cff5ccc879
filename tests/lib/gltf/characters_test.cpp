// Real characters: the assets that are derived from theirs, and inverse kinematics on them.
#include "lib/animation/clip_measures.hpp"
#include "lib/gltf/fixtures.hpp"
#include "support/catch.hpp"
#include "support/shared.hpp"

#include <orrery/animation.hpp>
#include <orrery/ik.hpp>

using namespace fixtures;
using namespace orrery;

namespace {

Clip clip_named(const gltf::Model& model, std::string_view name) {
    return model.animations()[model.find_animation(name).value_or(0)].clip;
}

}  // namespace

TEST_CASE("the knight's walk, bound by name, plays on the rogue", "[shared]") {
    const auto corpus = test::find_shared("gltf");
    if (!corpus) {
        return;
    }
    const gltf::Model knight = expect_model(gltf::load(*corpus / "kaykit_knight.glb"));
    const Skeleton rogue = expect_model(gltf::load(*corpus / "kaykit_rogue.glb")).skeleton();
    const Result<Clip> walk = clip_named(knight, "Walking_A").bound_to(rogue);
    const Result<Skin> skin = knight.skins()[0].skin.bound_to(rogue);
    REQUIRE((walk && skin));
    CHECK(skin->unmatched().empty());
    for (std::size_t entry = 0; entry < skin->joint_count(); ++entry) {
        CHECK(rogue.joint_name(skin->joints()[entry]) ==
              knight.nodes()[knight.skins()[0].skin.joints()[entry]].name);
    }

    Hierarchy scene;
    Rig rig(rogue);
    const Instance hero = rig.spawn(scene);
    REQUIRE(rig.play(scene, hero, {.clip = *walk}));
    REQUIRE(rig.advance(scene, 0.3));
    const glm::vec3 head =
        scene.world_position(rig.joint(hero, rogue.find_joint("head").value_or(0)));
    CHECK(glm::length(head - glm::vec3(-0.0061F, 1.2156F, 0)) < 1e-4F);
}

TEST_CASE("the fox's clips leave the dog's bones their lengths", "[shared]") {
    const auto folder = test::find_shared("inputs/retarget");
    if (!folder) {
        return;
    }
    const gltf::Model fox = expect_model(gltf::load(*folder / "fox-animations.glb"));
    const Skeleton dog = expect_model(gltf::load(*folder / "fox-dog.glb")).skeleton();
    for (const gltf::AnimationInfo& animation : fox.animations()) {
        const Result<Clip> bound = animation.clip.bound_to(dog);
        std::vector<Transform> pose = dog.rest_pose();
        REQUIRE((bound && bound->sample(bound->duration() * 0.4, pose)));
        for (std::size_t joint = 0; joint < pose.size(); ++joint) {
            CAPTURE(animation.name, dog.joint_name(joint));
            const float gained =
                glm::length(pose[joint].translation) - glm::length(dog.rest(joint).translation);
            REQUIRE((std::abs(gained) < 1e-4F || dog.joint_name(joint) == "Hips" ||
                     dog.joint_name(joint) == "root"));
        }
    }
}

TEST_CASE("the knight's walk is refused by bodies that have few of its names", "[shared]") {
    const auto corpus = test::find_shared("gltf");
    if (!corpus) {
        return;
    }
    const Clip walk =
        clip_named(expect_model(gltf::load(*corpus / "kaykit_knight.glb")), "Walking_A");
    const Skeleton robot = expect_model(gltf::load(*corpus / "godot_player.glb")).skeleton();
    const Skeleton mannequin = expect_model(gltf::load(*corpus / "mannequiny.glb")).skeleton();
    expect_in(walk.bound_to(robot).message(),
              "only 2 of the clip's 41 joints match; the skeleton lacks handslot.l");
    CHECK(!walk.bound_to(mannequin));

    const NamePair hips{"hips", "pelvis"};
    const Result<Clip> bound = walk.bound_to(mannequin, {{&hips, 1}, true});
    REQUIRE(bound);
    const double head = animation_test::worlds_at(mannequin, *bound,
                                                  0.3)[mannequin.find_joint("head").value_or(0)][3]
                            .y;
    CHECK((head > 1.4 && head < 1.65));
}

TEST_CASE("root motion can be taken from the hips of each of the knight's clips", "[shared]") {
    const auto corpus = test::find_shared("gltf");
    if (!corpus) {
        return;
    }
    const gltf::Model knight = expect_model(gltf::load(*corpus / "kaykit_knight.glb"));
    const Skeleton skeleton = knight.skeleton();
    const std::uint32_t hips = skeleton.find_joint("hips").value_or(0),
                        head = skeleton.find_joint("head").value_or(0);
    for (const auto& [name, whole] : knight.animations()) {
        INFO(name);
        const Result<Clip> taken = whole.with_root_motion(skeleton, {.joint = hips});
        REQUIRE(taken);
        const double time = whole.duration() * 0.7;
        const std::vector<glm::dmat4> left = animation_test::worlds_at(skeleton, *taken, time);
        const glm::dvec4 moved = glm::dmat4(to_matrix(taken->root_motion(0, time))) * left[head][3];
        CHECK(glm::distance(moved, animation_test::worlds_at(skeleton, whole, time)[head][3]) <
              1e-3);
        const glm::dvec4 drift =
            left[hips][3] - animation_test::worlds_at(skeleton, whole, 0)[hips][3];
        CHECK(std::hypot(drift.x, drift.z) < 1e-3);
    }
}

TEST_CASE("every clip of the corpus stays within the tolerance of its compression", "[shared]") {
    const auto corpus = test::find_shared("gltf");
    if (!corpus) {
        return;
    }
    std::size_t clips = 0;
    for (const auto& file : std::filesystem::recursive_directory_iterator(*corpus)) {
        const Result<gltf::Model> model = gltf::load(file.path(), {.meshes = gltf::Need::skip});
        const Skeleton skeleton = model->skeleton();
        // A millimetre and ten centimetres, for a human.
        double size = 1.6;
        for (const glm::dmat4& world : animation_test::worlds_at(skeleton, {}, 0)) {
            size = std::max(size, glm::length(glm::dvec3(world[3])));
        }
        const auto tolerance = static_cast<float>(size / 1600);
        for (const auto& [name, clip] : model->animations()) {
            INFO(file.path().filename() << ", " << name);
            const Result<Clip> small = clip.compressed(skeleton, tolerance, 100 * tolerance);
            REQUIRE(small);
            CHECK(animation_test::clips_apart(skeleton, clip, *small, 100 * tolerance, 37) <=
                  tolerance);
            ++clips;
        }
    }
    CHECK(clips > 200);
}

TEST_CASE("real clips fit their budgets at a millimetre", "[shared]") {
    const auto corpus = test::find_shared("gltf");
    if (!corpus) {
        return;
    }
    const auto bytes_of = [&](const char* file, std::size_t first, std::size_t count) {
        const gltf::Model model = expect_model(gltf::load(*corpus / file));
        std::size_t bytes = 0;
        for (const gltf::AnimationInfo& animation : model.animations().subspan(first, count)) {
            bytes += animation.clip.compressed(model.skeleton(), 1e-3F)->byte_count();
        }
        REQUIRE(bytes > 4000 * count);
        return bytes;
    };
    CHECK(bytes_of("mannequiny.glb", 5, 1) <= 8500);
    CHECK(bytes_of("mannequiny.glb", 0, 8) <= 75'000);
    CHECK(bytes_of("kaykit_knight.glb", 48, 1) <= 12'500);
}

TEST_CASE("the fox's walk is refused by the knight", "[shared]") {
    const auto corpus = test::find_shared("gltf");
    if (!corpus) {
        return;
    }
    Hierarchy scene({.handler = [](const Refusal&) {}});
    Rig rig(expect_model(gltf::load(*corpus / "kaykit_knight.glb")).skeleton());
    const Clip walk = clip_named(expect_model(gltf::load(*corpus / "Fox.glb")), "Walk");
    CHECK(rig.play(scene, rig.spawn(scene), {walk}).error == Error::wrong_skeleton);
}

TEST_CASE("the knight's dodge has a root motion of 0.25 along z", "[shared]") {
    const auto file = test::find_shared("gltf/kaykit_knight.glb");
    if (!file) {
        return;
    }
    const gltf::Model knight = expect_model(gltf::load(*file));
    const Result<Clip> dodge =
        clip_named(knight, "Dodge_Forward")
            .with_root_motion(knight.skeleton(), {.joint = knight.find_node("root").value_or(0)});
    REQUIRE(dodge);
    expect_near(dodge->root_motion(0, 0.4).translation, {0, 0, 0.25F});
}

TEST_CASE("the knight does not turn to aim at what is straight in front of it", "[shared]") {
    const auto file = test::find_shared("gltf/kaykit_knight.glb");
    if (!file) {
        return;
    }
    const gltf::Model knight = expect_model(gltf::load(*file));
    Hierarchy scene;
    const Node node = knight.instantiate(scene).node(knight.find_node(GENERATE("root", "head")));
    const glm::quat rest = scene.local(node).rotation;
    const AimGoal goal{node, scene.world_position(node) + glm::vec3(0, 0, 5), {0, 0, 1}};
    REQUIRE(IkSolver().aim(scene, {&goal, 1}));
    CHECK(glm::length(scene.local(node).rotation + -rest) < 1e-5F);
}

TEST_CASE("a walker's foot stays planted, and the clip takes over afterwards", "[shared]") {
    const auto file = test::find_shared("gltf/kaykit_knight.glb");
    if (!file) {
        return;
    }
    const gltf::Model knight = expect_model(gltf::load(*file));
    const Clip walk = clip_named(knight, "Walking_A");
    Hierarchy scene;
    Rig rig(knight.skeleton());
    const Instance hero = rig.spawn(scene), twin = rig.spawn(scene);
    REQUIRE((rig.play(scene, hero, {.clip = walk}) && rig.play(scene, twin, {.clip = walk})));
    const auto joint = [&](const char* name) {
        return rig.joint(hero, knight.find_node(name).value_or(0));
    };
    const TwoBoneGoal leg{joint("upperleg.l"),
                          joint("lowerleg.l"),
                          joint("foot.l"),
                          {0.17F, 0.25F, 0},
                          glm::vec3(0, 0, 5)};
    const AimGoal finger{.node = joint("handslot.l"), .target = {1, 2, 3}};
    IkSolver solver;
    for (int frame = 0; frame < 70; ++frame) {
        REQUIRE(rig.advance(scene, 1.0 / 60));
        REQUIRE((solver.reach(scene, {&leg, 1}) && solver.aim(scene, {&finger, 1})));
        scene.update();
        CHECK(glm::length(scene.world_position(leg.end) - leg.target) < 1e-5F);
    }
    REQUIRE(rig.advance(scene, 1.0 / 60));
    for (const std::uint32_t keyed : walk.keyed_joints()) {
        CHECK(scene.local(rig.joint(hero, keyed)) == scene.local(rig.joint(twin, keyed)));
    }
}

TEST_CASE("a robot whose names repeat binds to its repacked self, morph weights too", "[shared]") {
    const auto corpus = test::find_shared("gltf");
    if (!corpus) {
        return;
    }
    const gltf::LoadOptions options{.morph_weights = true};
    const gltf::Model robot = expect_model(gltf::load(*corpus / "RobotExpressive.glb", options));
    const gltf::Model packed =
        expect_model(gltf::load(*corpus / "RobotExpressive-gltfpack.glb", options));
    CHECK(robot.skeleton().find_curve("Surprised"));
    for (const gltf::AnimationInfo& animation : robot.animations()) {
        CAPTURE(animation.name);
        CHECK(animation.clip.curve_count() == 3);
        const Result<Clip> bound = animation.clip.bound_to(packed.skeleton());
        REQUIRE(bound);
        CHECK(bound->unmatched().empty());
        // The packer has rounded the keys, and dropped the tracks that only hold the rest pose.
        std::vector<Transform> found = packed.skeleton().rest_pose(), expected = found;
        REQUIRE(bound->sample(0, found));
        REQUIRE(clip_named(packed, animation.name).sample(0, expected));
        for (const std::uint32_t joint : bound->keyed_joints()) {
            CHECK(std::abs(glm::dot(found[joint].rotation, expected[joint].rotation)) > 0.999F);
        }
    }
}
