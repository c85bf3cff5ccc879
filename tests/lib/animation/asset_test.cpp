// Building clips, skeletons, skins and joint weights, from good data and bad.
#include "lib/animation/rig_fixture.hpp"

#include <limits>
#include <string>

namespace orrery::animation_test {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinite = std::numeric_limits<float>::infinity();

std::string error_as_second_track(const Track& track) {
    return Clip::create(std::vector{slide(0, {0}, {0}), track}).message();
}

}  // namespace

TEST_CASE("a bad track is named, with its fault") {
    const std::string name = "track 1 (translation of joint 3): ";
    CHECK(error_as_second_track(slide(3, {}, {})) == name + "no keys");
    CHECK(error_as_second_track(slide(3, {0, 1}, {0})) == name + "2 keys need 6 floats, not 3");
    CHECK(error_as_second_track(slide(3, {0, 1}, {0, 1}, Interpolation::cubic_spline)) ==
          name + "2 keys need 18 floats, not 6");
    CHECK(error_as_second_track(slide(3, {0, 2, 1}, {0, 0, 0})) ==
          name + "key 2 is earlier than the key before it");
    CHECK(error_as_second_track(slide(3, {0, not_a_number}, {0, 0})) ==
          name + "key 1 has a time that is not finite");
    CHECK(error_as_second_track(slide(3, {0}, {0, 0, infinite}, Interpolation::cubic_spline)) ==
          name + "key 0 has a value that is not finite");
    CHECK(error_as_second_track(slide(3, {0}, {0}, Interpolation{9})) ==
          name + "unknown property or interpolation");
    CHECK(error_as_second_track({3, Property::rotation, Interpolation::step, {0}, {0, 0, 0, 0}}) ==
          "track 1 (rotation of joint 3): key 0 is a zero quaternion");
    CHECK(error_as_second_track(slide(0, {1}, {1})) ==
          "track 1 (translation of joint 0): track 0 sets the same property");
    CHECK(error_as_second_track(slide(no_parent, {0}, {0})) ==
          "track 1 (translation of joint 4294967295): no skeleton has so many joints");
}

TEST_CASE("a clip knows its length and the skeleton that it needs") {
    const Clip clip = clip_of({slide(70, {0, 1}, {0, 1}), slide(2, {0, 4}, {0, 1})});
    CHECK(clip.duration() == 4);
    CHECK(clip.joint_count() == 71);
    CHECK(clip_of({}).duration() == 0);
    CHECK(clip_of({}).joint_count() == 0);
}

TEST_CASE("a skeleton whose parents are no forest is refused") {
    const auto error = [](const std::vector<std::uint32_t>& parents) {
        return Skeleton::create(parents, std::vector<Transform>(3)).message();
    };
    CHECK(error({no_parent, 9, 0}) == "joint 1: its parent 9 is not in the skeleton");
    CHECK(error({no_parent, 1, 0}) == "joint 1: it is its own ancestor");
    CHECK(error({1, 2, 1}) == "joint 1: it is its own ancestor");
    CHECK(error({no_parent, 0}) == "2 parents, but 3 rest locals");
    CHECK(error({2, no_parent, 1}).empty());
}

TEST_CASE("a skeleton with a bad rest local is refused") {
    const auto error = [](const auto& local) {
        return Skeleton::create({&no_parent, 1}, {&local, 1}).message();
    };
    CHECK(error(Transform{.scale = {1, infinite, 1}}) ==
          "joint 0: its rest transform is not finite");
    CHECK(error(Transform{.rotation = {0, 0, 0, 0}}) ==
          "joint 0: its rest rotation is a zero quaternion");
    CHECK(error(glm::mat4(not_a_number)) == "joint 0: its rest matrix is not finite");
    CHECK(error(glm::mat4(2)) == "joint 0: the last row of its rest matrix is not (0, 0, 0, 1)");

    glm::mat4 rounded(1);
    rounded[3][3] += 5e-6F;
    CHECK(error(rounded).empty());
    rounded[3][3] += 5e-5F;
    CHECK(!error(rounded).empty());
}

TEST_CASE("a result that failed holds an empty asset") {
    const Result<Clip> clip = Clip::create(std::vector{slide(0, {}, {})});
    CHECK(!clip);
    CHECK(clip->duration() == 0);
    CHECK(Skeleton::create({&no_parent, 1}, std::vector<Transform>())->joint_count() == 0);
}

TEST_CASE("a skeleton gives back its parents and its rest pose, with unit rotations") {
    const Skeleton skeleton = skeleton_of(
        {1, no_parent},
        {{.rotation = about_z(90) * 3.0F}, {.translation = {1, 2, 3}, .scale = {-1, 0, 2}}});
    REQUIRE(skeleton.joint_count() == 2);
    CHECK(skeleton.parents()[0] == 1);
    CHECK(same_turn(skeleton.rest(0).rotation, about_z(90)));
    CHECK(skeleton.rest(1) == Transform{.translation = {1, 2, 3}, .scale = {-1, 0, 2}});
    CHECK(skeleton.rest(2) == Transform{});
}

TEST_CASE("a skeleton may be as deep as a hierarchy") {
    RigFixture fixture(chain_of(65'535, {.translation = {1, 0, 0}}));
    fixture.play({.clip = clip_of({slide(65'534, {0}, {2})})});
    fixture.advance(0);
    CHECK(fixture.scene.world_position(fixture.joint(65'534)).x == 65'536);
}

TEST_CASE("a skin needs an inverse bind for each joint, or none") {
    const std::vector<std::uint32_t> joints{4, 7};
    const auto create = [&](std::size_t matrices) {
        return Skin::create(joints, std::vector(matrices, glm::mat4(1)));
    };
    CHECK(create(1).message() == "the skin has 2 joints, but inverse bind matrices for only 1");
    CHECK(built(create(0)).joint_count() == 2);
    CHECK(built(create(3)).joint_count() == 2);
}

TEST_CASE("a bad inverse bind is named by its joint") {
    const std::vector<std::uint32_t> joints{4, 7};
    std::vector matrices(2, glm::mat4(1));
    matrices[1][3][3] = 0.99999F;
    CHECK(Skin::create(joints, matrices));
    matrices[1][0][3] = 5;
    CHECK(Skin::create(joints, matrices).message() ==
          "entry 1 (joint 7): the last row of its inverse bind matrix is not (0, 0, 0, 1)");
    matrices[0][2][1] = not_a_number;
    CHECK(Skin::create(joints, matrices).message() ==
          "entry 0 (joint 4): its inverse bind matrix is not finite");
    CHECK(!Skin::create({&no_parent, 1}));
}

TEST_CASE("joint weights lie from 0 to 1") {
    for (const float bad : {-0.1F, 1.1F, not_a_number}) {
        CHECK(JointWeights::create(std::vector{0.0F, 1.0F, bad}).message() ==
              "joint 2: its weight is not from 0 to 1");
    }
}

}  // namespace orrery::animation_test
