// Names on skeletons, clips and skins, and binding by them.
#include "lib/animation/reference.hpp"
#include "lib/animation/rig_fixture.hpp"

#include <string>

using namespace orrery;
using namespace orrery::animation_test;

namespace {

using Names = std::vector<std::string>;
using Joints = std::vector<std::uint32_t>;

constexpr std::uint32_t top = no_parent;

Skeleton named_skeleton(const Joints& parents, const Names& names) {
    const std::vector rest(parents.size(), Transform{.translation = {0, 1, 0}});
    return built(skeleton_of(parents, rest).with_joint_names(names));
}

/// A clip that holds each joint at an x of its position in `skeleton`, plus one.
Clip numbering(const Skeleton& skeleton) {
    std::vector<Track> tracks;
    for (std::uint32_t joint = 0; joint < skeleton.joint_count(); ++joint) {
        tracks.push_back(slide(joint, {1}, {static_cast<float>(joint + 1)}));
    }
    return built(clip_of(tracks).named_after(skeleton));
}

/// For each joint of `to`, the joint of `from` that drives it, or -1.
std::vector<int> drivers(const Skeleton& from, const Skeleton& to) {
    std::vector<Transform> pose(to.joint_count());
    REQUIRE(built(numbering(from).bound_to(to, {.allow_poor_match = true})).sample(0, pose));
    std::vector<int> found;
    found.reserve(pose.size());
    for (const Transform& local : pose) {
        found.push_back(static_cast<int>(local.translation.x) - 1);
    }
    return found;
}

template <class Asset>
Names unmatched_of(const Asset& asset) {
    return {asset.unmatched().begin(), asset.unmatched().end()};
}

template <class Asset>
bool fails_with(const Result<Asset>& result, const char* cause) {
    return !result && result.message().find(cause) != std::string::npos;
}

}  // namespace

TEST_CASE("a skeleton finds the first joint of a name") {
    const Skeleton skeleton = named_skeleton({top, 0, 0, 0, 0}, {"b:hip", "toe", "", "toe", "hip"});
    CHECK(skeleton.find_joint("toe") == 1U);
    CHECK(skeleton.find_joint("hip") == 4U);
    CHECK(skeleton.find_joint("b:hip") == 0U);
    CHECK(!skeleton.find_joint(""));
    CHECK(!skeleton.find_joint("a:hip"));
    CHECK(skeleton.joint_name(3) == "toe");
    CHECK(skeleton.joint_name(5).empty());
    CHECK(!Skeleton().find_joint("toe"));
    CHECK(chain_of(2).joint_name(0).empty());
    CHECK(fails_with(chain_of(2).with_joint_names(Names{"one"}), "2 joints, but 1 names"));
}

TEST_CASE("a bound clip drives the joints of the same names, and lists the missing") {
    const Skeleton from = named_skeleton({top, 0, 1, 1}, {"hip", "spine", "tail", ""});
    const Skeleton to = named_skeleton({2, 0, top}, {"spine", "hat", "hip"});
    CHECK(drivers(from, to) == std::vector{1, -1, 0});
    const Clip bound = built(numbering(from).bound_to(to));
    CHECK(unmatched_of(bound) == Names{"tail", "joint 3"});
    CHECK(bound.skeleton().joint_name(1) == "hat");
    CHECK(built(bound.bound_to(from)).unmatched().empty());
}

TEST_CASE("prefixes are ignored, unless a name matches whole") {
    const Skeleton from = named_skeleton({top, 0}, {"mixamorig:Hips", "mixamorig:Head"});
    CHECK(drivers(from, named_skeleton({1, top}, {"Head", "Hips"})) == std::vector{1, 0});
    CHECK(drivers(from, named_skeleton({1, top}, {"rig|m1:Head", "rig|Hips"})) ==
          std::vector{1, 0});
    CHECK(drivers(named_skeleton({top, top}, {"a:Hips", "b:Hips"}),
                  named_skeleton({top}, {"b:Hips"})) == std::vector{1});
}

TEST_CASE("joints that share a name are told apart by their parents") {
    const Skeleton from = named_skeleton({top, top, 0, 1}, {"front", "back", "wheel", "wheel"});
    CHECK(drivers(from, named_skeleton({2, 3, top, top}, {"wheel", "wheel", "back", "front"})) ==
          std::vector{3, 2, 1, 0});
    CHECK(drivers(from, named_skeleton({top, 0}, {"back", "wheel"})) == std::vector{1, 3});
    // Under other parents, only their order is left to go by, and only if there are as many.
    CHECK(drivers(from, named_skeleton({top, 0, 0, top}, {"car", "wheel", "wheel", "back"})) ==
          std::vector{-1, 2, 3, 1});
    CHECK(drivers(from, named_skeleton({top, 0, top}, {"car", "wheel", "back"})) ==
          std::vector{-1, -1, 1});
}

TEST_CASE("binding takes no quadratic time over 100,000 joints of one name") {
    const Names names(100'000, "link");
    const Skeleton chain = built(chain_of(names.size()).with_joint_names(names));
    const Skeleton row = named_skeleton(Joints(names.size(), top), names);
    const Clip last = built(clip_of({slide(99'999, {0}, {1})}).named_after(chain));
    CHECK(built(last.bound_to(row)).joint_count() == names.size());
}

TEST_CASE("binding says why it cannot be done") {
    const Skeleton named = named_skeleton({top}, {"hip"});
    const Clip nameless = clip_of({turned(0, 10)});
    CHECK(fails_with(nameless.bound_to(named), "the clip has no joint names"));
    CHECK(fails_with(Skin().bound_to(named), "the skin has no joint names"));
    CHECK(fails_with(numbering(named).bound_to(chain_of(1)), "the skeleton has no joint names"));
    CHECK(fails_with(numbering(named).bound_to({}), "the skeleton has no joint names"));
    CHECK(fails_with(numbering(named).bound_to(named_skeleton({top}, {"pelvis"})), "such as hip"));
    CHECK(fails_with(clip_of({turned(1, 10)}).named_after(named), "needs 2 joints"));
    CHECK(fails_with(built(Skin::create(Joints{1})).named_after(named), "needs 2 joints"));
}

TEST_CASE("a bound clip keeps the bits of its poses") {
    constexpr std::uint32_t count = 90;
    shapes::Random random(GENERATE(1, 2, 3));
    Names names;
    for (std::uint32_t joint = 0; joint < count; ++joint) {
        names.push_back(std::to_string(joint));
    }
    const Skeleton from = named_skeleton(Joints(count, top), names);
    const Skeleton to = named_skeleton(Joints(count, top), {names.rbegin(), names.rend()});
    const Clip clip = built(clip_of(random_tracks(random, count)).named_after(from));
    const Clip bound = built(clip.bound_to(to));
    CHECK(bound.duration() == clip.duration());
    CHECK(bound.first_key_time() == clip.first_key_time());
    std::vector<Transform> given(count), found(count);
    for (int step = 0; step <= 20; ++step) {
        REQUIRE(clip.sample(clip.duration() * step / 20, given));
        REQUIRE(bound.sample(clip.duration() * step / 20, found));
        CHECK(std::equal(given.begin(), given.end(), found.rbegin()));
    }
}

TEST_CASE("curves are bound by name, and those with none by their joint and their order") {
    const Skeleton from = built(named_skeleton({top, 0}, {"face", "cape"})
                                    .with_curves(std::vector<CurveInfo>{
                                        {"smile", 0, 0}, {"", 0, 1}, {"", 0, 1}, {"wink", 0, 0}}));
    const Skeleton to =
        built(named_skeleton({1, top}, {"cape", "face"})
                  .with_curves(std::vector<CurveInfo>{{"", 0, 0}, {"", 0, 0}, {"smile", 0.5F, 1}}));
    CHECK(to.find_curve("smile") == 2U);
    CHECK(to.curves()[2].rest == 0.5F);
    std::vector<Curve> curves(4);
    for (std::uint32_t number = 0; number < 4; ++number) {
        curves[number].number = number;
        curves[number].add_key(0, static_cast<float>(10 + number));
    }
    const Clip bound =
        built(built(built(Clip().with_curves(curves)).named_after(from)).bound_to(to));
    std::vector<float> values(3);
    REQUIRE(bound.sample_curves(0, values));
    CHECK(values == std::vector{11.0F, 12.0F, 10.0F});
    CHECK(unmatched_of(bound) == Names{"wink"});
    CHECK(fails_with(from.with_curves(std::vector<CurveInfo>{{"", 0, 2}}), "curve 0: its joint"));
    CHECK(fails_with(from.with_curves(std::vector<CurveInfo>{{"", NAN}}), "curve 0: its rest"));
}

TEST_CASE("a skin's missing joint rests in its nearest ancestor, or in the first root") {
    const Skeleton from = named_skeleton({top, 0, 1, 2}, {"base", "arm", "hand", "finger"});
    const Skeleton to = named_skeleton({1, top}, {"hat", "arm"});
    const std::vector binds(4, to_matrix({.translation = {5, 0, 0}}));
    const Skin skin = built(built(Skin::create(Joints{3, 1, 0, 3}, binds)).named_after(from));
    CHECK(skin.inverse_bind(2) == binds[2]);
    CHECK(skin.inverse_bind(4) == glm::mat4(1));

    const Skin bound = built(skin.bound_to(to));
    CHECK(unmatched_of(bound) == Names{"finger", "base"});
    RigFixture fixture(to);
    REQUIRE(fixture.scene.set_rotation(fixture.joint(1), about_z(90)));
    fixture.scene.update();
    std::vector<glm::mat4> palette(4);
    REQUIRE(fixture.rig.write_palettes(fixture.scene, bound, {&fixture.hero, 1},
                                       matrix_buffer(palette)));
    // The arm is at (0, 1, 0). The finger rests 2 along its y, and the base just where it is.
    CHECK(same_place(palette[0][3], {-2, 6, 0}));
    CHECK(same_place(palette[1][3], {0, 6, 0}));
    CHECK(same_place(palette[2][3], {0, 6, 0}));
}

TEST_CASE(
    "a skeleton is refused where names show that it is another, or orders its joints otherwise") {
    const Skeleton from = named_skeleton({top, 0, 0}, {"a:hip", "arm", "leg"});
    const Clip clip = built(clip_of({turned(0, 5), turned(1, 5)}).named_after(from));
    const auto refused = [&](const Names& names) {
        return fails_with(clip.with_root_motion(named_skeleton({top, 0, 0}, names), {}),
                          "bound_to");
    };
    CHECK(!refused({"a:hip", "arm", "leg"}));
    CHECK(!refused({"hip", "b:arm", "tail"}));
    CHECK(!refused({"", "", ""}));
    CHECK(!refused({"a:hip", "arm", "arm"}));
    CHECK(refused({"pelvis", "wing", "fin"}));
    CHECK(refused({"a:hip", "wing", "b:arm"}));
    CHECK(refused({"a:hip", "leg", "fin"}));
    CHECK(refused({"b:hip", "arm", "a:hip"}));
}
