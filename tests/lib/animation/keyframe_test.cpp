// What one clip gives at one time, and how that time moves.
#include "lib/animation/reference.hpp"
#include "lib/animation/rig_fixture.hpp"

#include <limits>

namespace orrery::animation_test {
namespace {

Transform sampled(const Track& track, double time, const Transform& rest = {}) {
    RigFixture fixture(chain_of(1, rest));
    fixture.play({.clip = clip_of({track}), .time = time, .wrap = Wrap::clamp});
    fixture.advance(0);
    return fixture.local();
}

float x_at(const Track& track, double time) { return sampled(track, time).translation.x; }

/// Two keys, a second apart, as x, y, z, w.
Track two_rotations(const glm::vec4& a, const glm::vec4& b,
                    Interpolation interpolation = Interpolation::linear) {
    Track track{0, Property::rotation, interpolation};
    track.add_key(0, glm::quat(a.w, glm::vec3(a)));
    track.add_key(1, glm::quat(b.w, glm::vec3(b)));
    return track;
}

double wrapped_time(double time, Wrap wrap) {
    RigFixture fixture(chain_of(1));
    fixture.play({.clip = clip_of({slide(0, {0, 2}, {0, 2})}), .time = time, .wrap = wrap});
    fixture.advance(0);
    CHECK(fixture.x() == Approx(fixture.rig.time(fixture.hero)).margin(1e-6));
    return fixture.rig.time(fixture.hero);
}

double error_of(const Track& track, double time, const Transform& local) {
    const glm::dvec4 want = reference_value(track, time);
    if (track.property == Property::rotation) {
        return apart(local.rotation, glm::dquat(want.w, glm::dvec3(want)));
    }
    const glm::dvec3 got = track.property == Property::scale ? local.scale : local.translation;
    return glm::length(got - glm::dvec3(want));
}

}  // namespace

TEST_CASE("the last key holds from its time on") {
    for (const Interpolation interpolation : {Interpolation::linear, Interpolation::step}) {
        const Track track = slide(0, {0, 1, 2}, {0, 10, 20}, interpolation);
        CHECK(x_at(track, 1) == 10);
        CHECK(x_at(track, 2) == 20);
        CHECK(x_at(track, 3) == 20);
    }
}

TEST_CASE("a step is taken at its key's time, written as a float or as a double") {
    const Track track = slide(0, {0, 0.1F, 0.7F, 1}, {0, 1, 2, 3}, Interpolation::step);
    CHECK(x_at(track, 0.0999) == 0);
    CHECK(x_at(track, 0.1) == 1);
    CHECK(x_at(track, 0.1F) == 1);
    CHECK(x_at(track, 0.7) == 2);
    CHECK(x_at(track, 0.7F) == 2);
}

TEST_CASE("the first key holds until its time") {
    const Track track = slide(0, {1.5F, 2.5F}, {1, 2});
    CHECK(x_at(track, 0) == 1);
    CHECK(x_at(track, 2) == 1.5F);
    CHECK(clip_of({track}).duration() == 2.5);
}

TEST_CASE("one key holds at every time") {
    for (const double time : {-1.0, 0.0, 0.5, 9.0}) {
        CHECK(x_at(slide(0, {0.5F}, {7}), time) == 7);
    }
}

TEST_CASE("a track that never changes still gives the clip its length") {
    CHECK(clip_of({slide(0, {0, 3}, {7, 7})}).duration() == 3);
}

TEST_CASE("a clip of zero length stays at time 0") {
    for (const Wrap wrap : {Wrap::clamp, Wrap::loop, Wrap::ping_pong}) {
        RigFixture fixture(chain_of(1));
        fixture.play({.clip = clip_of({slide(0, {0}, {7})}), .wrap = wrap});
        fixture.advance(0.016);
        CHECK(fixture.rig.time(fixture.hero) == 0);
        CHECK(fixture.x() == 7);
    }
}

TEST_CASE("equal key times make a jump") {
    const Track track = slide(0, {0, 1, 1, 2}, {0, 1, 8, 9});
    CHECK(x_at(track, 0.5) == 0.5F);
    CHECK(x_at(track, 1) == 8);
    CHECK(x_at(track, 1.5) == 8.5F);
    CHECK(x_at(slide(0, {1, 1, 1}, {4, 5, 6}), 0) == 4);
    CHECK(x_at(slide(0, {1, 1, 1}, {4, 5, 6}), 1) == 6);
}

TEST_CASE("keys may lie before time 0") {
    CHECK(x_at(slide(0, {-0.125F, 0.875F}, {0, 8}), 0) == 1);
    CHECK(clip_of({slide(0, {-2, -1}, {0, 8})}).duration() == 0);
}

TEST_CASE("keys are found however far apart their times are") {
    constexpr float tiny = std::numeric_limits<float>::denorm_min();
    CHECK(x_at(slide(0, {-3e38F, 3e38F}, {0, 2}), 0) == 1);
    CHECK(x_at(slide(0, {0, 2 * tiny}, {0, 2}), tiny) == 1);
    CHECK(x_at(slide(0, {0, 1, 2, 3, 1e30F}, {0, 5, 7, 8, 9}), 1.5) == 6);
}

TEST_CASE("time keeps its pace after days") {
    for (const double start : {262'144.0, 524'288.0}) {
        RigFixture fixture(chain_of(1));
        fixture.play({.clip = clip_of({slide(0, {0, 1e6F}, {0, 1})}), .time = start});
        fixture.advance(1.0 / 60);
        CHECK(fixture.rig.time(fixture.hero) - start == Approx(0.016667).margin(1e-6));
    }
}

TEST_CASE("a time outside the clip is clamped, looped or sent back") {
    CHECK(wrapped_time(-0.5, Wrap::clamp) == 0);
    CHECK(wrapped_time(5.5, Wrap::clamp) == 2);
    CHECK(wrapped_time(-0.5, Wrap::loop) == 1.5);
    CHECK(wrapped_time(2, Wrap::loop) == 0);
    CHECK(wrapped_time(5.5, Wrap::ping_pong) == 1.5);
    CHECK(wrapped_time(3.5, Wrap::ping_pong) == 0.5);
    CHECK(wrapped_time(-0.5, Wrap::ping_pong) == 0.5);
    for (const Wrap wrap : {Wrap::loop, Wrap::ping_pong}) {
        for (const double time : {-1e-9, -1e-300, 1e300, -1e300}) {
            const double wrapped = wrapped_time(time, wrap);
            CHECK((wrapped >= 0 && wrapped <= 2));
        }
    }
}

TEST_CASE("a step that overflows the clock leaves it inside the clip") {
    RigFixture fixture(chain_of(1));
    fixture.play({.clip = clip_of({slide(0, {0, 2}, {0, 2})}), .speed = 1e300});
    fixture.advance(1e300);
    CHECK((fixture.x() >= 0 && fixture.x() <= 2));
}

TEST_CASE("ping-pong turns round at each end") {
    RigFixture fixture(chain_of(1));
    fixture.play(
        {.clip = clip_of({slide(0, {0, 2}, {0, 2})}), .speed = 1.5, .wrap = Wrap::ping_pong});
    for (const float x : {1.5F, 1.0F, 0.5F, 2.0F}) {
        fixture.advance(1);
        CHECK(fixture.x() == x);
    }
}

TEST_CASE("a clamped clip finishes at the end that it runs towards") {
    RigFixture fixture(chain_of(1));
    fixture.play({.clip = clip_of({slide(0, {0, 2}, {0, 2})}), .wrap = Wrap::clamp});
    CHECK(!fixture.rig.finished(fixture.hero));
    fixture.advance(5);
    CHECK(fixture.rig.finished(fixture.hero));
    REQUIRE(fixture.rig.set_speed(fixture.scene, fixture.hero, -1));
    fixture.advance(0.5);
    CHECK(fixture.x() == 1.5F);
    CHECK(!fixture.rig.finished(fixture.hero));
    fixture.advance(5);
    CHECK(fixture.rig.finished(fixture.hero));
}

TEST_CASE("translation keys keep the precision of a float") {
    CHECK(std::abs(x_at(slide(0, {0, 1}, {1000, 1000.1F}), 0.5) - 1000.05) < 1e-4);
}

TEST_CASE("a cubic spline scales its tangents by the interval, and clamps to its values") {
    const Track track = slide(0, {0, 2}, {0, 0, 1, 0, 1, 0}, Interpolation::cubic_spline);
    CHECK(x_at(track, 1) == 0.75F);
    CHECK(x_at(track, -1) == 0);
    CHECK(x_at(track, 3) == 1);
    CHECK(x_at(slide(0, {0, 2}, {0, 5, 1, 0, 5, 0}, Interpolation::cubic_spline), 1) == 5.25F);
    CHECK(x_at(slide(0, {1}, {3, 5, 4}, Interpolation::cubic_spline), 1) == 5);
}

TEST_CASE("a cubic rotation is normalised, and its signs are left alone") {
    const auto midpoint = [](const glm::vec4& to) {
        return sampled(two_rotations({0, 0, 0, 1}, to, Interpolation::cubic_spline), 0.5).rotation;
    };
    CHECK(same_turn(midpoint({0, 0, 1, 0}), about_z(90)));
    CHECK(same_turn(midpoint({0, 0, 0.707107F, -0.707107F}), about_z(135)));
    CHECK(same_turn(midpoint({0, 0, 0, -1}), about_z(0)));
}

TEST_CASE("a cubic rotation of any length is normalised, and leaves its neighbours' bits alone") {
    const float length = GENERATE(1e-30F, 1e-10F, 3.0F, 1e10F, 1e30F);
    const Track unit = two_rotations({0, 0, 0, 1}, {0, 0.6F, 0.8F, 0}, Interpolation::cubic_spline);
    Track scaled = two_rotations({0, 0, 0, length}, {0, 0, length, 0}, Interpolation::cubic_spline);
    scaled.joint = 1;
    for (const InstructionSet set : supported_instruction_sets()) {
        RigFixture fixture(chain_of(2), {.instruction_set = set});
        fixture.play({.clip = clip_of({unit, scaled}), .time = 0.5});
        fixture.advance(0);
        INFO(describe(set));
        CHECK(fixture.local(0).rotation == sampled(unit, 0.5).rotation);
        CHECK(same_turn(fixture.local(1).rotation, about_z(90)));
    }
}

TEST_CASE("a linear rotation goes the short way") {
    const Track track = two_rotations({0, 0, 0.707107F, -0.707107F}, {0, 0, 0, 1});
    CHECK(same_turn(sampled(track, 0.5).rotation, about_z(315)));
}

TEST_CASE("between q and -q lies the rotation of q") {
    const glm::vec4 q(0.70710683F, 0, 0, 0.70710683F);
    CHECK(same_turn(sampled(two_rotations(q, -q), 0.01).rotation, glm::quat(q.w, glm::vec3(q))));
}

TEST_CASE("a linear rotation turns at a steady rate") {
    const Track track = two_rotations({0, 0, 0, 1}, {0, 0, 0.8660254F, 0.5F});
    CHECK(same_turn(sampled(track, 0.25).rotation, about_z(30)));
}

TEST_CASE("slerp is as good on either side of the angle at which its method changes") {
    for (int degrees = 1; degrees < 180; ++degrees) {
        Track track{0, Property::rotation};
        track.add_key(0, about_z(10));
        track.add_key(1, about_z(static_cast<float>(10 + degrees)));
        for (const double time : {0.1, 0.35, 0.5, 0.8}) {
            const glm::dquat turn = sampled(track, time).rotation;
            const double angle = glm::radians(10 + degrees * time);
            INFO(degrees << " degrees at " << time);
            REQUIRE(apart(turn, glm::angleAxis(angle, glm::dvec3(0, 0, 1))) <
                    (degrees < 28 ? 3e-7 : 3e-6));
        }
    }
}

TEST_CASE("rotation keys may have any length") {
    for (const float length : {1e-30F, 90.0F / 127, 1.0F, 1e30F}) {
        const Track track = two_rotations({0, 0, 0, 3}, {0, 0, length, length});
        CHECK(same_turn(sampled(track, 0.5).rotation, about_z(45)));
    }
}

TEST_CASE("a rotation outlasts a scale that is animated through zero") {
    RigFixture fixture(chain_of(1, {.rotation = about_z(90)}));
    const Track grow{0, Property::scale, Interpolation::linear, {0, 1}, {0, 0, 0, 1, 1, 1}};
    fixture.play({.clip = clip_of({grow}), .wrap = Wrap::clamp});
    fixture.advance(0);
    CHECK(fixture.local().scale == glm::vec3(0));
    fixture.advance(1);
    CHECK(same_turn(fixture.local().rotation, about_z(90)));
    CHECK(same_place(fixture.scene.direction_to_world(fixture.joint(), {1, 0, 0}), {0, 1, 0}));
    CHECK(fixture.refusals.empty());
}

TEST_CASE("a mirrored joint keeps its sign on its own axis") {
    RigFixture fixture(chain_of(1, {.scale = {1, -1, 1}}));
    fixture.play({.clip = clip_of({turned(0, 90)})});
    fixture.advance(0);
    CHECK(same_place(fixture.scene.direction_to_world(fixture.joint(), {1, 0, 0}), {0, 1, 0}));
    CHECK(same_place(fixture.scene.direction_to_world(fixture.joint(), {0, 1, 0}), {1, 0, 0}));
}

TEST_CASE("a joint keeps its shear while it is animated") {
    glm::mat4 sheared(1);
    sheared[1][0] = 0.5F;
    RigFixture fixture(built(Skeleton::create({&no_parent, 1}, {&sheared, 1})));
    fixture.play({.clip = clip_of({slide(0, {0}, {4})})});
    fixture.advance(0);
    CHECK(same_place(fixture.scene.point_to_world(fixture.joint(), {0, 1, 0}), {4.5F, 1, 0}));
}

TEST_CASE("a track moves its own joint alone") {
    RigFixture fixture(chain_of(300));
    fixture.play({.clip = clip_of({slide(2, {0}, {4}), slide(257, {0}, {5})})});
    fixture.advance(0);
    for (std::size_t joint = 0; joint < 300; ++joint) {
        CHECK(fixture.x(joint) == (joint == 2 ? 4 : joint == 257 ? 5 : 0));
    }
}

TEST_CASE("random clips agree with a sampler in double precision") {
    shapes::Random random(5);
    for (const std::size_t joints : {1, 2, 15, 16, 17, 63, 64, 65, 130}) {
        for (int round = 0; round < 12; ++round) {
            const std::vector<Track> tracks = random_tracks(random, joints);
            const Clip clip = clip_of(tracks);
            RigFixture fixture(chain_of(joints));
            fixture.play({.clip = clip, .wrap = Wrap::clamp});
            std::size_t wrong = 0;
            for (int sample = 0; sample < 20 && !tracks.empty(); ++sample) {
                const auto& times = tracks[random.below(tracks.size())].times;
                const float near = times[random.below(times.size())] +
                                   (sample % 2 == 0 ? 0 : random.between(-0.05F, 0.05F));
                const double time = std::clamp<double>(near, 0, clip.duration());
                REQUIRE(fixture.rig.set_time(fixture.scene, fixture.hero, time));
                fixture.advance(0);
                for (const Track& track : tracks) {
                    wrong += error_of(track, time, fixture.local(track.joint)) < 3e-6 ? 0 : 1;
                }
            }
            CAPTURE(joints, round);
            CHECK(wrong == 0);
        }
    }
}

}  // namespace orrery::animation_test
