// Clips that are sampled alone, and those that are derived from others.
#include "lib/animation/reference.hpp"
#include "lib/animation/rig_fixture.hpp"

#include <cfloat>
#include <string>

using namespace orrery;
using namespace orrery::animation_test;

namespace {

Transform sampled(const Clip& clip, double time, std::size_t joint = 0) {
    std::vector<Transform> pose(std::max(clip.joint_count(), joint + 1));
    REQUIRE(clip.sample(time, pose));
    return pose[joint];
}

float curve_at(const Clip& clip, double time) {
    std::vector<float> values(clip.curve_count());
    REQUIRE(clip.sample_curves(time, values));
    return values.back();
}

Clip clip_of_curve(const Curve& curve) { return built(Clip().with_curves({&curve, 1})); }

bool says(const Result<Clip>& result, const char* cause) {
    return !result && result.message().find(cause) != std::string::npos;
}

glm::quat about_y(float degrees) {
    return glm::angleAxis(glm::radians(degrees), glm::vec3(0, 1, 0));
}

/// The world of the last joint of a chain.
glm::mat4 chain_world(const Skeleton& chain, const Clip& clip, double time) {
    std::vector<Transform> pose = chain.rest_pose();
    REQUIRE(clip.sample(time, pose));
    glm::mat4 world(1);
    for (const Transform& local : pose) {
        world *= to_matrix(local);
    }
    return world;
}

float matrices_apart(const glm::mat4& a, const glm::mat4& b) {
    return glm::length(a[0] - b[0]) + glm::length(a[1] - b[1]) + glm::length(a[2] - b[2]) +
           glm::length(a[3] - b[3]);
}

/// In 2 seconds, joint 1 of a z-up armature walks a curve, bobs, leans and turns by 500 degrees.
Clip stroll(Interpolation interpolation) {
    const auto place = [](float t) { return glm::vec3(1 + t * t, 3 * t, 2 + std::sin(4 * t)); };
    const auto turn = [](float t) {
        return about_z(30 + 250 * t) * glm::angleAxis(0.2F + 0.3F * t, glm::vec3(1, 0, 0));
    };
    Track moves{1, Property::translation, interpolation},
        turns{1, Property::rotation, interpolation};
    for (int key = 0; key <= 32; ++key) {
        const float t = static_cast<float>(key) / 16;
        moves.add_key(t, place(t));
        turns.add_key(t, turn(t));
        if (interpolation == Interpolation::cubic_spline) {
            const glm::vec3 speed = (place(t + 0.01F) - place(t - 0.01F)) * 50.0F;
            const glm::quat spin = (turn(t + 0.01F) + -turn(t - 0.01F)) * 50.0F;
            for (const int tangent : {3 * key, 3 * key + 2}) {
                std::copy_n(&speed.x, 3, &moves.values[3 * static_cast<std::size_t>(tangent)]);
                const float numbers[] = {spin.x, spin.y, spin.z, spin.w};
                std::copy_n(numbers, 4, &turns.values[4 * static_cast<std::size_t>(tangent)]);
            }
        }
    }
    return clip_of({moves, turns});
}

}  // namespace

TEST_CASE("a clip tells when it starts and what it keys") {
    const Clip clip = clip_of({slide(70, {8, 9}, {0, 1}), slide(2, {7, 8}, {4, 4}),
                               Track{2, Property::scale, Interpolation::step, {8}, {1, 1, 1}}});
    CHECK(clip.first_key_time() == 7);
    CHECK(clip.duration() == 9);
    CHECK(std::vector(clip.keyed_joints().begin(), clip.keyed_joints().end()) ==
          std::vector{2U, 70U});
    CHECK(clip.joint_count() == 71);
    CHECK((Clip().first_key_time() == 0 && Clip().keyed_joints().empty()));
}

TEST_CASE("a clip sampled alone has the bits that a rig gives, on every instruction set") {
    shapes::Random random(GENERATE(1, 2));
    const Skeleton skeleton = chain_of(150, random.transform());
    const Clip clip = clip_of(random_tracks(random, 150));
    for (const InstructionSet set : supported_instruction_sets()) {
        RigFixture fixture(skeleton, {.instruction_set = set});
        for (int step = -1; step < 13; ++step) {
            const double time = clip.duration() * step / 11;
            fixture.play({.clip = clip, .time = time, .wrap = Wrap::clamp});
            fixture.advance(0);
            std::vector<Transform> pose = skeleton.rest_pose(), played(150);
            REQUIRE(clip.sample(time, pose));
            for (std::size_t joint = 0; joint < played.size(); ++joint) {
                played[joint] = fixture.local(joint);
            }
            CHECK(pose == played);
        }
    }
}

TEST_CASE("a refused sample leaves the pose alone") {
    const Clip clip = clip_of({slide(0, {0}, {5}), slide(1, {0, 1}, {-FLT_MAX, FLT_MAX})});
    std::vector<Transform> pose(2);
    CHECK(clip.sample(NAN, pose).error == Error::not_finite);
    CHECK(clip.sample(0, std::span(pose).first(1)).error == Error::size_mismatch);
    const Status overflow = clip.sample(0.5, pose);
    CHECK((overflow.error == Error::not_finite && overflow.index == 1));
    CHECK(pose == std::vector<Transform>(2));
    CHECK(Clip().sample(0, {}));
}

TEST_CASE("markers are sorted, and lie within their clip") {
    const Clip clip = clip_of({slide(0, {0, 0.7F}, {0, 1})});
    const std::vector<Marker> given = {{0.7F, 1}, {0.5F, 9}, {0, 2}, {0.5F, 3}};
    const Clip marked = built(clip.with_markers(given));
    CHECK(std::vector(marked.markers().begin(), marked.markers().end()) ==
          std::vector{given[2], given[1], given[3], given[0]});
    CHECK(clip.markers().empty());
    const std::vector<Marker> bad = {{}, {GENERATE(-0.1F, 0.71F, NAN), 0}};
    CHECK(says(clip.with_markers(bad), "marker 1"));
}

TEST_CASE("curves are step, linear or cubic, and hold their ends") {
    const Clip linear = clip_of_curve({3, Interpolation::linear, {0, 1, 1, 2}, {0, 1, 8, 9}});
    CHECK((linear.duration() == 2 && linear.curve_count() == 4));
    CHECK(curve_at(linear, 0.5) == 0.5F);
    CHECK(curve_at(linear, 1) == 8);
    CHECK(curve_at(linear, 3) == 9);
    const Clip step = clip_of_curve({0, Interpolation::step, {1, 2}, {10, 20}});
    CHECK((curve_at(step, 0) == 10 && curve_at(step, 1.9) == 10 && curve_at(step, 2) == 20));
    const Curve spline{0, Interpolation::cubic_spline, {0, 2}, {7, 0, 1, 2, 1, 7}};
    // Half way, Hermite's basis gives (0 + 1) / 2 + 2 * (1 - 2) / 8.
    CHECK(curve_at(clip_of_curve(spline), 1) == 0.25F);
    CHECK(curve_at(clip_of_curve(spline), 2) == 1);
    CHECK(built(clip_of_curve(spline).curves()).at(0).values == spline.values);
    CHECK(linear.sample_curves(0, {}).error == Error::size_mismatch);
}

TEST_CASE("a bad curve is refused by its number") {
    const auto with = [](const std::vector<Curve>& curves) { return Clip().with_curves(curves); };
    const Curve good{4, Interpolation::linear, {0}, {1}};
    CHECK(says(with({good, good}), "curve 4: its number is given twice"));
    CHECK(says(with({{1}}), "curve 1: no keys"));
    CHECK(says(with({{1, Interpolation::cubic_spline, {0}, {1}}}), "1 keys need 3 floats"));
    CHECK(says(with({{1, Interpolation::step, {1, 0}, {1, 1}}}), "key 1 is earlier"));
    CHECK(says(with({{1, Interpolation::step, {0}, {NAN}}}), "not finite"));
    CHECK(says(with({{no_index, Interpolation::step, {0}, {1}}}), "too great"));
}

TEST_CASE("an additive clip holds the differences from its first key") {
    Track nod = turned(0, 10);
    nod.add_key(1, about_z(40));
    const Curve blink{0, Interpolation::linear, {0, 1}, {2, 5}};
    const Clip clip = built(clip_of({nod, slide(1, {0, 3}, {6, 6})}).with_curves({&blink, 1}));
    const Clip additive = built(clip.as_additive());
    CHECK((additive.is_additive() && !clip.is_additive()));
    CHECK(same_turn(sampled(additive, 1).rotation, about_z(30)));
    CHECK(curve_at(additive, 1) == 3);
    CHECK(additive.joint_count() == 1);
    CHECK(additive.duration() == 3);
    CHECK(says(additive.as_additive(), "additive already"));
}

TEST_CASE("a reference pose with its differences added is the clip again") {
    shapes::Random random(GENERATE(1, 2, 3));
    std::vector<Transform> reference(40);
    for (Transform& local : reference) {
        local = random.transform();
    }
    const std::vector<Track> tracks = random_tracks(random, reference.size());
    const Clip additive = built(clip_of(tracks).as_additive(reference));
    for (int step = 0; step <= 7; ++step) {
        const double time = additive.duration() * step / 7;
        for (const Track& track : tracks) {
            const Transform& base = reference[track.joint];
            const Transform added = sampled(additive, time, track.joint);
            const glm::dvec4 expected = reference_value(track, time);
            if (track.property == Property::rotation) {
                CHECK(apart(base.rotation * added.rotation, {expected.w, glm::dvec3(expected)}) <
                      1e-5);
            } else {
                const glm::dvec3 found = track.property == Property::scale
                                             ? base.scale * added.scale
                                             : base.translation + added.translation;
                CHECK(glm::length(found - glm::dvec3(expected)) < 1e-5 * (1 + glm::length(found)));
            }
        }
    }
}

TEST_CASE("a reference of scale zero adds nothing, and a bad one is refused") {
    const Clip grows =
        clip_of({Track{0, Property::scale, Interpolation::linear, {0, 1}, {0, 2, 1, 5, 6, 1}}});
    CHECK(sampled(built(grows.as_additive()), 1).scale == glm::vec3(1, 3, 1));
    CHECK(says(grows.as_additive({}), "the reference pose has 0"));
    CHECK(says(grows.as_additive(std::vector{Transform{.scale = glm::vec3(NAN)}}), "joint 0"));
    CHECK(says(clip_of({slide(0, {0, 1}, {-FLT_MAX, FLT_MAX})}).as_additive(), "not finite"));
}

TEST_CASE("root motion is taken along the axes of the skeleton's parent") {
    // The armature is z-up and in centimetres, so the joint's y is the parent's -z.
    const Transform armature{.rotation = glm::angleAxis(glm::radians(-90.0F), glm::vec3(1, 0, 0)),
                             .scale = glm::vec3(0.01F)};
    const Skeleton skeleton = skeleton_of({no_parent, 0}, {armature, {}});
    const Track hop{1, Property::translation, Interpolation::linear, {0, 2}, {1, 2, 3, 1, 102, 43}};
    const Clip clip = built(clip_of({hop}).with_root_motion(skeleton, {.joint = 1}));
    CHECK(clip.has_root_motion());
    CHECK(same_place(clip.root_motion(0, 1).translation, {0, 0, -0.5F}));
    CHECK(same_place(clip.root_motion(5, -1).translation, {0, 0, 1}));
    CHECK(same_place(sampled(clip, 2, 1).translation / 10.0F, {0.1F, 0.2F, 4.3F}));
    CHECK(clip_of({hop}).root_motion(0, 1) == Transform{});
    CHECK(clip.root_motion(0, NAN) == Transform{});
}

TEST_CASE("root motion and what is left in the joint make up the clip") {
    const auto interpolation =
        GENERATE(Interpolation::step, Interpolation::linear, Interpolation::cubic_spline);
    const int choice = GENERATE(range(0, 16));
    const float mirror = GENERATE(1.0F, -1.0F);
    const Transform armature{{3, 0, 1},
                             glm::angleAxis(glm::radians(-90.0F), glm::vec3(1, 0, 0)),
                             {0.5F * mirror, 0.5F, 0.5F}};
    const Skeleton skeleton = skeleton_of({no_parent, 0}, {armature, {}});
    const RootMotionOptions options{1, (choice & 1) != 0, (choice & 2) != 0, (choice & 4) != 0,
                                    (choice & 8) != 0};
    const Clip whole = stroll(interpolation);
    const Clip taken = built(whole.with_root_motion(skeleton, options));
    CAPTURE(interpolation, choice, mirror);

    glm::mat4 anchor(1);
    for (int step = 1; step <= 96; ++step) {
        const double time = step / 48.0;
        anchor *= to_matrix(taken.root_motion((step - 1) / 48.0, time));
        // Between keys, a yaw and what it leaves are each interpolated for themselves.
        CHECK(matrices_apart(anchor * chain_world(skeleton, taken, time),
                             chain_world(skeleton, whole, time)) <
              (step % 3 == 0 || !options.yaw ? 1e-4F : 5e-3F));
    }
    const glm::vec4 moved = chain_world(skeleton, taken, 2)[3] - chain_world(skeleton, whole, 0)[3];
    CHECK((std::abs(moved.y) < 1e-5F) == options.y);
    CHECK((std::hypot(moved.x, moved.z) < 1e-5F) == (options.x && options.z));
    CHECK(same_turn(taken.root_motion(0, 2).rotation, about_y(options.yaw ? 500 * mirror : 0)));
}

TEST_CASE("a somersault with a wobble has no yaw") {
    Track roll{0, Property::rotation};
    for (int key = 0; key <= 72; ++key) {
        const float angle = glm::radians(5.0F * static_cast<float>(key));
        const glm::vec3 axis(1, 0.002F, 0);
        roll.add_key(static_cast<float>(key), glm::angleAxis(angle, glm::normalize(axis)));
    }
    const Clip clip = built(clip_of({roll}).with_root_motion(chain_of(1), {.yaw = true}));
    for (int key = 0; key <= 72; ++key) {
        CHECK(apart(clip.root_motion(0, key).rotation, about_y(0)) < 0.01);
    }
}

TEST_CASE("root motion says why it cannot be taken") {
    const Clip clip = clip_of({slide(0, {0, 1}, {0, 1}), slide(1, {0, 1}, {0, 1})});
    const Skeleton chain = chain_of(2);
    CHECK(says(clip.with_root_motion(chain, {.joint = 2}), "not in the skeleton"));
    CHECK(says(clip.with_root_motion(chain_of(1), {}), "not in the skeleton"));
    CHECK(says(Clip().with_root_motion({}, {}), "not in the skeleton"));
    CHECK(says(built(clip.as_additive()).with_root_motion(chain, {}), "additive"));
    CHECK(says(built(clip.with_root_motion(chain, {})).with_root_motion(chain, {}), "already"));
    CHECK(says(Clip().with_root_motion(chain_of(2, {.scale = {1, 0, 1}}), {.joint = 1}), "zero"));
    CHECK(clip_of({slide(0, {0, 1}, {0, 1e-6F})}).with_root_motion(chain, {.joint = 1}));
}

TEST_CASE("each derived clip keeps what the others added") {
    const auto named = [](const std::vector<std::string>& names) {
        return built(chain_of(2).with_joint_names(names));
    };
    const Skeleton skeleton = named({"root", "tail"});
    const Marker step{0.5F, 7};
    const Curve blink{0, Interpolation::linear, {0.25F, 1}, {0, 3}};
    Clip clip = clip_of({slide(0, {0.5F, 1}, {0, 2}), slide(1, {0.5F, 4}, {1, 2})});
    clip = built(clip.with_markers({&step, 1}));
    clip = built(clip.named_after(skeleton));
    clip = built(clip.with_curves({&blink, 1}));
    clip = built(clip.with_root_motion(skeleton, {}));
    clip = built(clip.as_additive());
    clip = built(clip.bound_to(named({"tail", "root"})));
    CHECK((clip.markers().size() == 1 && clip.markers()[0] == step));
    CHECK(curve_at(clip, 1) == 3);
    CHECK(clip.root_motion(0, 4).translation.x == 2);
    CHECK(clip.is_additive());
    CHECK(sampled(clip, 4).translation.x == 1);
    CHECK((clip.first_key_time() == 0.25 && clip.duration() == 4));
}
