// How a clip stores its tracks: in rows, folded, and for as long as something plays them.
#include "lib/animation/reference.hpp"
#include "lib/animation/rig_fixture.hpp"
#include "support/compare.hpp"

#include <limits>

namespace orrery::animation_test {
namespace {

/// All three properties of each joint. Each track has times of its own, some of them equal.
std::vector<Track> ragged_tracks(shapes::Random& random, std::uint32_t joints,
                                 Interpolation interpolation) {
    std::vector<Track> tracks;
    for (std::uint32_t i = 0; i < 3 * joints; ++i) {
        Track& track =
            tracks.emplace_back(Track{i / 3, static_cast<Property>(i % 3), interpolation});
        glm::quat value = random.rotation();
        float time = static_cast<float>(random.below(32)) / 64;
        for (std::size_t keys = 2 + random.below(6); keys-- > 0;) {
            value = glm::normalize(value + random.rotation() * 0.3F);
            track.property == Property::rotation
                ? track.add_key(time, value)
                : track.add_key(time, glm::vec3(value.x, value.y, value.z));
            time += static_cast<float>(random.below(24)) / 64;
        }
        for (float& number : track.values) {
            number = number == 0 ? random.between(-1, 1) : number;
        }
    }
    return tracks;
}

glm::vec4 value_of(const Transform& local, Property property) {
    const glm::quat& q = local.rotation;
    return property == Property::rotation
               ? glm::vec4(q.x, q.y, q.z, q.w)
               : glm::vec4(property == Property::scale ? local.scale : local.translation, 0);
}

/// As Blender saves a second: many keys for what moves, and for what does not, two at the ends.
/// Here those differ enough to tell them apart, and the steps come at `step_time`.
std::vector<Track> exported_tracks(std::uint32_t joints, float step_time, bool with_slides) {
    shapes::Random random(joints);
    std::vector<Track> tracks;
    for (std::uint32_t i = 0; i < 3 * joints; ++i) {
        const auto property = static_cast<Property>(i % 3);
        const bool moves = property == Property::rotation && i % 5 != 0;
        const bool steps = !moves && !(with_slides && i % 4 == 0);
        Track& track = tracks.emplace_back(
            Track{i / 3, property, steps ? Interpolation::step : Interpolation::linear});
        glm::quat value = random.rotation();
        for (int key = 0; key <= 64; key += moves ? 1 : 64) {
            const float time = static_cast<float>(key) / 64 * (steps ? step_time : 1);
            value = glm::normalize(value + random.rotation() * 0.1F);
            property == Property::rotation
                ? track.add_key(time, value)
                : track.add_key(time, glm::vec3(value.x, value.y, value.z));
        }
    }
    return tracks;
}

void show(RigFixture& fixture, const Clip& clip, double time) {
    fixture.rig.play(fixture.scene, fixture.hero,
                     {.clip = clip, .time = time, .wrap = Wrap::clamp});
    fixture.rig.advance(fixture.scene, 0);
}

std::size_t stored_keys(const Track& track, float tolerance) {
    return built(built(Clip::create({&track, 1}, {tolerance})).tracks()).at(0).times.size();
}

/// How far a value is from the one that the specification gives a track.
double distance(const Track& track, const glm::dvec4& found, double time) {
    const glm::dvec4 expected = reference_value(track, time);
    const double sign = track.property == Property::rotation ? -1 : 1;
    return std::min(glm::length(found - expected), glm::length(found - sign * expected));
}

}  // namespace

TEST_CASE("tracks with times of their own agree with the reference, and with each one alone") {
    const Interpolation interpolation =
        GENERATE(Interpolation::step, Interpolation::linear, Interpolation::cubic_spline);
    const std::uint32_t joints = GENERATE(2, 9, 70);
    shapes::Random random(joints);
    const std::vector<Track> tracks = ragged_tracks(random, joints, interpolation);
    const Clip clip = clip_of(tracks);

    std::vector<double> times{0, clip.duration()};
    while (times.size() < 10) {
        times.push_back(random.below(64) / 64.0);
        times.push_back(random.between(0, static_cast<float>(clip.duration())));
    }
    RigFixture single(chain_of(1));
    double worst = 0;
    for (Track track : tracks) {
        track.joint = 0;
        const Clip own = clip_of({track});
        for (const double time : times) {
            show(single, own, time);
            worst =
                std::max(worst, distance(track, value_of(single.local(), track.property), time));
        }
    }
    CHECK(worst < 2.5e-6);

    std::vector<glm::vec4> first_values;
    for (const InstructionSet set : supported_instruction_sets()) {
        RigFixture fixture(chain_of(joints), {.instruction_set = set});
        std::vector<glm::vec4> values;
        for (const double time : times) {
            show(fixture, clip, time);
            for (const Track& track : tracks) {
                values.push_back(value_of(fixture.local(track.joint), track.property));
                worst = std::max(worst, distance(track, values.back(), time));
            }
        }
        INFO(describe(set));
        CHECK(worst < 2.5e-6);
        first_values = first_values.empty() ? values : first_values;
        CHECK((values == first_values));
        CHECK(test::is_sound(fixture.scene));
    }
}

TEST_CASE("a few keys beside many agree with the reference, before and after their steps") {
    const float step_time = GENERATE(0.7F, 1.0F);
    const std::vector<Track> tracks = exported_tracks(40, step_time, GENERATE(false, true));
    const Skeleton skeleton = chain_of(40, {.translation = {0, 1, 0}});
    const Clip clip =
        GENERATE(false, true) ? built(clip_of(tracks).named_after(skeleton)) : clip_of(tracks);
    for (const InstructionSet set : supported_instruction_sets()) {
        RigFixture alone(skeleton, {.instruction_set = set}),
            blended(skeleton, {.instruction_set = set});
        for (const double time : {0.0, 0.3, 0.699, 0.7, 0.999, 1.0}) {
            show(alone, clip, time);
            const Layer half{.clip = clip, .time = time, .wrap = Wrap::clamp, .weight = 0.5F};
            blended.blend({half, half});
            blended.advance(0);
            std::vector<Transform> sampled = skeleton.rest_pose();
            REQUIRE(clip.sample(time, sampled));
            double worst = 0;
            bool same_bits = true;
            for (const Track& track : tracks) {
                const glm::vec4 value = value_of(alone.local(track.joint), track.property);
                const glm::vec4 mixed = value_of(blended.local(track.joint), track.property);
                worst =
                    std::max({worst, distance(track, value, time), distance(track, mixed, time)});
                same_bits = same_bits && value == value_of(sampled[track.joint], track.property);
            }
            INFO(describe(set) << " at " << time);
            CHECK(worst < 2.5e-6);
            CHECK(same_bits);
        }
    }
}

TEST_CASE("a tolerance folds the tracks that stay within it, and no others") {
    const Track noisy = slide(0, {0, 1, 2}, {1, 1.000004F, 0.999996F});
    CHECK(stored_keys(noisy, 0) == 3);
    CHECK(stored_keys(noisy, 1e-6F) == 3);
    CHECK(stored_keys(noisy, 1e-5F) == 1);
    CHECK(stored_keys(slide(0, {0, 1}, {1, 1}), 0) == 1);

    Track flipped{0, Property::rotation};
    flipped.add_key(0, about_z(40));
    flipped.add_key(1, about_z(40) * -2.0F);
    CHECK(stored_keys(flipped, 1e-5F) == 1);

    Track bulge{0, Property::translation, Interpolation::cubic_spline};
    bulge.add_key(0, glm::vec3(1));
    bulge.add_key(10, glm::vec3(1));
    CHECK(stored_keys(bulge, 0) == 1);
    bulge.values[6] = 1e-5F;  // The curve rises by 4/27 of this, times ten seconds.
    CHECK(stored_keys(bulge, 1e-5F) == 2);

    const Clip folded = built(Clip::create({&noisy, 1}, {1e-5F}));
    CHECK(folded.duration() == 2);
    RigFixture fixture(chain_of(1));
    show(fixture, folded, 1);
    CHECK(fixture.x() == 1);
}

TEST_CASE("a track that moves only by rounding is a constant, and small motion is kept") {
    const auto keys_of = [](glm::vec3 from, glm::vec3 to) {
        Track track{0, Property::translation};
        track.add_key(0, from);
        track.add_key(1, to);
        return stored_keys(track, 0);
    };
    CHECK(keys_of({1, 1, 1}, {0.9999998F, 1.0000002F, 1}) == 1);
    CHECK(keys_of({0, 0.25F, 0}, {3e-8F, 0.25F, -3e-8F}) == 1);
    CHECK(keys_of({1, 1, 1}, {1, 1.000002F, 1}) == 2);
    // In a world of atoms, from zero, and far away.
    CHECK(keys_of({1e-9F, 0, 0}, {1.001e-9F, 0, 0}) == 2);
    CHECK(keys_of({0, 0, 0}, {1e-20F, 0, 0}) == 2);
    CHECK(keys_of({1e6F, 0, 0}, {1e6F, 1e-5F, 0}) == 2);
    CHECK(stored_keys(sweep(0, 1, {40, 40.00001F}), 0) == 1);
    CHECK(stored_keys(sweep(0, 1, {40, 40.001F}), 0) == 2);
}

TEST_CASE("a tolerance that is negative or not finite is refused") {
    using Limits = std::numeric_limits<float>;
    const Result<Clip> clip =
        Clip::create({}, {GENERATE(-1e-9F, Limits::infinity(), Limits::quiet_NaN())});
    CHECK(!clip);
    CHECK(clip.message() == "the tolerance is negative or not finite");
}

TEST_CASE("a clip gives back its tracks, by joint and property") {
    CHECK(built(Clip().tracks()).empty());
    shapes::Random random(GENERATE(1, 2, 3, 4, 5, 6));
    std::vector<Track> given = random_tracks(random, 67);
    const Clip clip = clip_of(given);
    const std::vector<Track> found = built(clip.tracks());
    std::sort(given.begin(), given.end(), [](const Track& a, const Track& b) {
        return std::pair(a.joint, a.property) < std::pair(b.joint, b.property);
    });
    REQUIRE(found.size() == given.size());
    CHECK(clip_of(found).duration() == clip.duration());

    // They may have other keys, but the same curves.
    for (std::size_t i = 0; i < given.size(); ++i) {
        CHECK(std::pair(found[i].joint, found[i].property) ==
              std::pair(given[i].joint, given[i].property));
        std::vector<double> times(given[i].times.begin(), given[i].times.end());
        std::generate_n(std::back_inserter(times), 20,
                        [&] { return random.between(0, static_cast<float>(clip.duration())); });
        double worst = 0;
        for (const double time : times) {
            worst = std::max(worst, distance(given[i], reference_value(found[i], time), time));
        }
        CHECK(worst < 1e-6);
    }
}

TEST_CASE("a value that overflows between keys is refused, and the other tracks play on") {
    constexpr float huge = std::numeric_limits<float>::max();
    Track spline{1, Property::translation, Interpolation::cubic_spline};
    spline.add_key(0, glm::vec3(0));
    spline.add_key(100, glm::vec3(0));
    spline.values[6] = huge;
    const Track wild = GENERATE(true, false) ? spline : slide(1, {0, 100}, {-huge, huge});

    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        RigFixture fixture(chain_of(3, {.translation = {7, 0, 0}}), {.instruction_set = set});
        fixture.play({.clip = clip_of({slide(0, {0, 128}, {0, 128}), wild})});
        for (const float time : {25.0F, 50.0F}) {
            const Status status = fixture.rig.advance(fixture.scene, 25);
            CHECK(status.error == Error::not_finite);
            CHECK(status.node == fixture.joint(1));
            CHECK(fixture.x(0) == time);
            CHECK(fixture.x(1) == 7);
        }
        CHECK(test::is_sound(fixture.scene));
    }
}

TEST_CASE("a lost joint is reported once, even behind a value that overflows") {
    constexpr float huge = std::numeric_limits<float>::max();
    RigFixture fixture(chain_of(2));
    fixture.play({.clip = clip_of({slide(0, {0, 9}, {-huge, huge}), slide(1, {0, 9}, {0, 1})})});
    REQUIRE(fixture.scene.destroy(fixture.joint(1)));
    for (int frame = 0; frame < 3; ++frame) {
        CHECK(fixture.rig.advance(fixture.scene, 1).error == Error::not_finite);
    }
    CHECK(std::count_if(fixture.refusals.begin(), fixture.refusals.end(), [](const Refusal& told) {
              return told.status.error == Error::dead_handle;
          }) == 1);
}

// Each clip here has the rig as its only owner. AddressSanitizer sees one that is freed too soon,
// or never.
TEST_CASE("a clip lives while an instance plays or shows it") {
    RigFixture fixture(chain_of(1));
    fixture.hero = fixture.rig.spawn_compact(fixture.scene);
    const Skin skin = built(Skin::create(std::vector{0U}));
    const auto x_at = [&](const Rig& rig, std::optional<float> fraction) {
        glm::mat4 matrix;
        REQUIRE(rig.write_palettes(fixture.scene, skin, {&fixture.hero, 1},
                                   {std::as_writable_bytes(std::span(&matrix, 1))}, {fraction}));
        return matrix[3].x;
    };
    for (const float x : {2.0F, 4.0F, 6.0F, 8.0F}) {
        fixture.play({.clip = clip_of({slide(0, {0}, {-1})})});
        fixture.play({.clip = clip_of({slide(0, {0}, {x})}),
                      .joint_weights = built(JointWeights::create(std::vector{1.0F}))});
        CHECK(x_at(fixture.rig, {}) == x - 2);
        fixture.advance(1);
        REQUIRE(fixture.scene.end_tick());
    }
    Rig copy;
    REQUIRE(copy.copy_from(fixture.scene, fixture.rig));
    fixture.rig = Rig();
    CHECK(x_at(copy, 0.5F) == 7);
}

}  // namespace orrery::animation_test
