// Fitting a clip to another body.
#include "lib/animation/clip_measures.hpp"
#include "lib/animation/rig_fixture.hpp"
#include "shapes/random.hpp"

#include <string>

namespace orrery::animation_test {
namespace {

struct Bone {
    std::string name;
    std::uint32_t parent;
    Transform rest;
};

Skeleton body_of(const std::vector<Bone>& bones) {
    std::vector<std::uint32_t> parents;
    std::vector<Transform> rest;
    std::vector<std::string> names;
    for (const Bone& bone : bones) {
        parents.push_back(bone.parent);
        rest.push_back(bone.rest);
        names.push_back(bone.name);
    }
    return built(skeleton_of(parents, rest).with_joint_names(names));
}

Clip fitted(const std::vector<Track>& tracks, const Skeleton& from, const Skeleton& to) {
    return built(built(clip_of(tracks).named_after(from)).bound_to(to));
}

glm::vec3 place_of(const Skeleton& skeleton, const Clip& clip, const std::string& name,
                   double time = 0) {
    return worlds_at(skeleton, clip, time).at(skeleton.find_joint(name).value_or(no_parent))[3];
}

Track held(std::uint32_t joint, const glm::vec3& place) {
    Track track{joint, Property::translation};
    track.add_key(0, place);
    return track;
}

/// Where a figure's joints lie in the world, and how it is built.
struct Build {
    float size = 1, arms = 1;
    float droop = 0;  ///< Of the arms, in degrees.
    bool any_axes =
        false;  ///< Each joint is turned at random, under a turned armature in centimetres.
    bool extra_spine = false;
};

Skeleton figure(const Build& build) {
    shapes::Random random(5);
    std::vector<Bone> bones;
    std::vector<glm::mat4> worlds;
    const auto add = [&](const std::string& name, std::uint32_t parent, const glm::vec3& offset) {
        const glm::mat4 above = parent == no_parent ? glm::mat4(1) : worlds[parent];
        const Transform local{glm::inverse(glm::mat3(above)) * offset * build.size,
                              build.any_axes ? random.rotation() : about_z(0),
                              glm::vec3(build.any_axes && parent == no_parent ? 0.01F : 1)};
        bones.push_back({name, parent, local});
        worlds.push_back(above * to_matrix(local));
        return static_cast<std::uint32_t>(bones.size() - 1);
    };
    const std::uint32_t hips =
        add("hips", add(build.any_axes ? "armature" : "root", no_parent, {}), {0, 1, 0});
    const std::uint32_t chest = build.extra_spine
                                    ? add("chest", add("spine", hips, {0, 0.25F, 0}), {0, 0.25F, 0})
                                    : add("chest", hips, {0, 0.5F, 0});
    for (const float side : {1.0F, -1.0F}) {
        const std::string end = side > 0 ? ".l" : ".r";
        const glm::vec3 arm =
            about_z(-side * build.droop) * glm::vec3(0.3F * side * build.arms, 0, 0);
        add("hand" + end,
            add("elbow" + end, add("shoulder" + end, chest, {0.2F * side, 0.1F, 0}), arm), arm);
        add("foot" + end,
            add("knee" + end, add("thigh" + end, hips, {0.1F * side, 0, 0}), {0, -0.5F, 0}),
            {0, -0.5F, 0});
    }
    return body_of(bones);
}

/// Turns every joint, and carries the root along x and the hips down.
Clip dance_of(const Skeleton& skeleton, Interpolation interpolation) {
    shapes::Random random(7);
    std::vector<Track> tracks{slide(0, {0, 1}, {0, 2}), {1, Property::translation, interpolation}};
    for (const float time : {0.0F, 0.5F, 1.0F}) {
        tracks[1].add_key(time, glm::vec3(0, 1 - 0.3F * time, 0.1F));
    }
    for (std::uint32_t joint = 0; joint < skeleton.joint_count(); ++joint) {
        Track& track = tracks.emplace_back(Track{joint, Property::rotation, interpolation});
        for (const float time : {0.0F, 0.5F, 1.0F}) {
            track.add_key(time, glm::angleAxis(random.between(0, 0.8F),
                                               glm::normalize(random.vector(-1, 1))));
        }
    }
    return built(clip_of(tracks).named_after(skeleton));
}

}  // namespace

TEST_CASE("a body keeps its own bone lengths") {
    const Skeleton tall = body_of({{"hips", no_parent, {{0, 1, 0}}}, {"head", 0, {{0, 1, 0}}}});
    const Skeleton small =
        body_of({{"hips", no_parent, {{0, 0.5F, 0}}}, {"head", 0, {{0, 0.5F, 0}}}});
    const Clip clip = built(clip_of({held(0, {0, 1, 0}), held(1, {0, 1, 0})}).named_after(tall));
    CHECK(same_place(place_of(small, built(clip.bound_to(small)), "head"), {0, 1, 0}));
    CHECK(same_place(place_of(small, built(clip.bound_to(small, {.fit = false})), "head"),
                     {0, 2, 0}));
}

TEST_CASE("a bone points as the clip's does, whatever its axes") {
    const Skeleton from = body_of({{"arm", no_parent, {}}, {"tip", 0, {{1, 0, 0}}}});
    const Skeleton to =
        body_of({{"arm", no_parent, {.rotation = about_z(-90)}}, {"tip", 0, {{0, 1, 0}}}});
    CHECK(same_place(place_of(to, fitted({turned(0, 90)}, from, to), "tip"), {0, 1, 0}));
}

TEST_CASE("a pose that the source holds in its nodes comes along") {
    const glm::quat curled = glm::angleAxis(glm::radians(90.0F), glm::vec3(1, 0, 0));
    const Skeleton from = body_of({{"hand", no_parent, {}}, {"finger", 0, {{0, 1, 0}, curled}}});
    const Skeleton to = body_of({{"hand", no_parent, {}}, {"finger", 0, {{0, 1, 0}}}});
    std::vector<Transform> pose = to.rest_pose();
    REQUIRE(fitted({turned(0, 10)}, from, to).sample(0, pose));
    CHECK((same_turn(pose[0].rotation, about_z(10)) && same_turn(pose[1].rotation, curled)));
}

TEST_CASE("joints that rest alike are fitted if their armatures differ in units or by a mirror") {
    const auto body = [](const glm::vec3& scale) {
        const auto at = [&](float y) { return Transform{glm::vec3(0, y, 0) / scale}; };
        return body_of({{"armature", no_parent, {.scale = scale}},
                        {"root", 0, {}},
                        {"hips", 1, at(1)},
                        {"spine", 2, at(0.5F)},
                        {"head", 3, at(0.5F)}});
    };
    const Skeleton target = body(GENERATE(glm::vec3(0.01F), glm::vec3(-1, 1, 1)));
    const Clip clip = fitted({slide(1, {0, 1}, {0, 2}), turned(3, 90)}, body(glm::vec3(1)), target);
    CHECK(same_place(place_of(target, clip, "head", 1), {1.5F, 1.5F, 0}));
}

TEST_CASE("the turn of a joint that the target lacks reaches those below it") {
    const Transform up{.translation = {0, 1, 0}};
    const Skeleton source =
        body_of({{"hips", no_parent, up}, {"spine", 0, up}, {"chest", 1, up}, {"head", 2, up}});
    const Skeleton target =
        body_of({{"hips", no_parent, up}, {"chest", 0, {{0, 2, 0}}}, {"head", 1, up}});
    const auto turn_of = [&](const Clip& clip, double time) {
        std::vector<Transform> pose(3);
        built(built(clip.named_after(source)).bound_to(target)).sample(time, pose);
        return pose[1].rotation;
    };
    SECTION("in an additive clip") {
        const Clip clip = clip_of({sweep(1, 1, {0, 30}), sweep(2, 1, {0, 10})});
        CHECK(same_turn(turn_of(built(clip.as_additive()), 1), about_z(40)));
    }
    SECTION("from a spline that moves by its tangents alone") {
        Track sway{1, Property::rotation, Interpolation::cubic_spline};
        sway.add_key(0, about_z(0));
        sway.add_key(1, about_z(0));
        sway.values[10] = 4;
        sway.values[14] = -4;
        // Halfway the spline is at (0, 0, 1, 1).
        CHECK(same_turn(turn_of(clip_of({sway, turned(2, 0)}), 0.5), about_z(90)));
    }
}

TEST_CASE("taking a yaw and one axis keeps the jumps along the other") {
    const Skeleton skeleton = chain_of(1);
    Track turn{0, Property::rotation};
    turn.add_key(0, about_z(0));
    turn.add_key(2, glm::angleAxis(0.2F, glm::vec3(0, 1, 0)));
    const Clip clip = built(clip_of({slide(0, {0, 1, 2}, {0, 1, 1}, Interpolation::step), turn})
                                .with_root_motion(skeleton, {.x = false, .yaw = true}));
    CHECK(same_place(worlds_at(skeleton, clip, 0.99)[0][3], {0, 0, 0}));
}

TEST_CASE("between skeletons that are alike, a clip keeps its bits") {
    const Skeleton from = figure({}), to = figure({});
    const Clip clip = dance_of(from, Interpolation::linear);
    CHECK(worlds_at(to, built(clip.bound_to(to)), 0.3) == worlds_at(from, clip, 0.3));
}

TEST_CASE("a fitted figure moves as the source does, at its own size") {
    const auto interpolation =
        GENERATE(Interpolation::step, Interpolation::linear, Interpolation::cubic_spline);
    const int choice = GENERATE(range(0, 16));
    CAPTURE(interpolation, choice);
    const Skeleton from = figure({.extra_spine = (choice & 1) != 0});
    const Skeleton to = figure({.size = 0.4F,
                                .arms = 2,
                                .droop = (choice & 2) != 0 ? 45.0F : 0,
                                .any_axes = (choice & 4) != 0,
                                .extra_spine = (choice & 8) != 0});
    const Clip clip = dance_of(from, interpolation), bound = built(clip.bound_to(to));
    for (const double time : {0.0, 0.13, 0.49, 0.5, 0.81, 1.0}) {
        CAPTURE(time);
        // A joint that only one side has is resampled, which is close between keys and not exact.
        const float tolerance = (choice & 5) != 0 ? 1e-3F : 1e-5F;
        CHECK(glm::distance(place_of(to, bound, "hips", time),
                            0.4F * place_of(from, clip, "hips", time)) < tolerance);
        const auto has_bone = [&](const std::string& start, const std::string& end, float stretch) {
            const glm::vec3 wanted =
                place_of(from, clip, end, time) - place_of(from, clip, start, time);
            return glm::distance(place_of(to, bound, end, time) - place_of(to, bound, start, time),
                                 wanted * 0.4F * stretch) < tolerance;
        };
        CHECK((has_bone("hips", "thigh.r", 1) && has_bone("thigh.l", "knee.l", 1) &&
               has_bone("knee.r", "foot.r", 1)));
        CHECK((has_bone("chest", "shoulder.l", 1) && has_bone("shoulder.r", "elbow.r", 2) &&
               has_bone("elbow.l", "hand.l", 2)));
    }
}

TEST_CASE("markers, curves, root motion and differences come through a fitting") {
    const Skeleton from = figure({}), to = figure({.size = 0.5F, .droop = 45, .any_axes = true});
    const Marker step{0.25F, 7};
    const Curve blink{3, Interpolation::linear, {0, 1}, {0, 1}};
    const Clip whole =
        *dance_of(from, Interpolation::linear).with_markers({&step, 1})->with_curves({&blink, 1});
    const Clip moving = built(whole.with_root_motion(from, {.joint = 1, .yaw = true})),
               bound = built(moving.bound_to(to));
    CHECK((bound.markers().size() == 1 && bound.markers()[0] == step && bound.curve_count() == 4));
    CHECK(same_place(bound.root_motion(0.2, 0.9).translation,
                     0.5F * moving.root_motion(0.2, 0.9).translation));
    CHECK(same_turn(bound.root_motion(0.2, 0.9).rotation, moving.root_motion(0.2, 0.9).rotation));

    // The differences of the fitted clip are the fitted differences.
    const Clip arms =
        built(clip_of({sweep(3, 1, {10, 50}), sweep(4, 1, {0, -70})}).named_after(from));
    const Clip first = built(arms.as_additive()->bound_to(to)),
               second = built(arms.bound_to(to)->as_additive());
    CHECK((first.is_additive() && clips_apart(to, first, second, 0.1, 4) < 1e-5));
    CHECK(clips_apart(to, first, {}, 0.1, 4) > 0.1);
}

TEST_CASE("pairs join joints that are named differently, and a poor match is refused") {
    const Transform up{{0, 1, 0}};
    const Skeleton from =
        body_of({{"root", no_parent, {}}, {"hips", 0, up}, {"chest", 1, up}, {"skull", 2, up}});
    const Skeleton to =
        body_of({{"root", no_parent, {}}, {"pelvis", 0, up}, {"torso", 1, up}, {"head", 2, up}});
    const Clip clip =
        built(clip_of({turned(0, 0), turned(1, 90), turned(2, 0), turned(3, 0)}).named_after(from));
    CHECK(clip.bound_to(to).message() ==
          "only 1 of the clip's 4 joints match; the skeleton lacks hips, chest, skull");
    CHECK(built(clip.bound_to(to, {.allow_poor_match = true})).unmatched().size() == 3);

    std::vector<NamePair> pairs{{"hips", "pelvis"}, {"chest", "torso"}, {"root", ""}};
    const Clip bound = built(clip.bound_to(to, {pairs}));
    CHECK(same_place(place_of(to, bound, "head"), {-2, 1, 0}));
    CHECK(std::ranges::equal(bound.unmatched(), std::vector{"root", "skull"}));
    const auto refusal_with = [&](const NamePair& last) {
        pairs.back() = last;
        return clip.bound_to(to, {pairs}).message();
    };
    CHECK(refusal_with({"tail", "head"}) == "pair 2: tail is no joint of the clip's skeleton");
    CHECK(refusal_with({"skull", "hat"}) == "pair 2: hat is no joint of the skeleton");
    CHECK(refusal_with({"skull", "torso"}) == "pair 2: torso is in an earlier pair");
    CHECK(refusal_with({"hips", "head"}) == "pair 2: hips is in an earlier pair");
}

TEST_CASE("Mixamo's prefix is ignored however an exporter spells it") {
    const char* const own = GENERATE("mixamorig_Hips", "mixamorigHips", "mixamorig1:Hips");
    const char* const other = GENERATE("mixamorig:Hips", "Hips");
    CHECK(
        fitted({turned(0, 10)}, body_of({{own, no_parent, {}}}), body_of({{other, no_parent, {}}}))
            .unmatched()
            .empty());
}

TEST_CASE("root motion can be taken from a joint whose parent moves") {
    const Skeleton skeleton = figure({});
    const Clip whole = dance_of(skeleton, GENERATE(Interpolation::step, Interpolation::linear,
                                                   Interpolation::cubic_spline));
    const bool yaw = GENERATE(false, true);
    const Clip taken =
        built(whole.with_root_motion(skeleton, {.joint = GENERATE(1U, 2U), .yaw = yaw}));
    for (const double time : {0.0, 0.13, 0.5, 0.81, 1.0}) {
        const glm::mat4 anchor = to_matrix(taken.root_motion(0, time));
        for (const char* const name : {"root", "hips", "hand.l", "foot.r"}) {
            CHECK(glm::distance(
                      glm::vec3(anchor * glm::vec4(place_of(skeleton, taken, name, time), 1)),
                      place_of(skeleton, whole, name, time)) < 2e-3F);
        }
    }
    CHECK(taken.root_motion(0, 1).translation.x > 1);
}

}  // namespace orrery::animation_test
