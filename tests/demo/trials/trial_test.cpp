#include "demo/trials/trial_checks.hpp"
#include "framework/angles.hpp"
#include "trials/character_trial.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <limits>

namespace demo {
namespace {

TEST_CASE("outputs are compared thing by thing, with translations apart from axes") {
    const bench::Rows far_off{2, 0, 0, 1000, 0, 2, 0, 0, 0, 0, 2, 0};
    bench::Rows bent = far_off;
    bent[1] = 0.5F;
    const std::array<std::uint32_t, 3> some{1, 4, 7};
    const std::array<std::uint32_t, 2> others{4, 9};
    const std::array<bench::Rows, 3> theirs{bench::Rows{}, far_off, bench::Rows{}};
    std::array<bench::Rows, 2> mine{bent, far_off};

    const Disagreement gap = disagreement({some, theirs}, {others, mine});
    CHECK(gap.culled_by_one == 3);
    CHECK(gap.entries == 0.25);
    mine[0][0] = std::numeric_limits<float>::quiet_NaN();
    CHECK(disagreement({some, theirs}, {others, mine}).entries > 1);
}

/// A root, an arm one unit above it, a hand on that, and a joint that no skin uses.
TrialCharacter stick_figure() {
    const std::array<std::uint32_t, 4> parents{orrery::no_parent, 0, 3, 0};
    std::array<orrery::Transform, 4> rest{};
    rest[2].translation = {1, 0, 0};
    rest[3].translation = {0, 1, 0};
    const std::array binds{glm::mat4(1), glm::translate(glm::mat4(1), {0, 0, 5}), glm::mat4(1)};
    return {*orrery::Skeleton::create(parents, orrery::Strided<orrery::Transform>(rest)),
            *orrery::Skin::create(std::array<std::uint32_t, 3>{2, 3, 0},
                                  orrery::Strided<glm::mat4>(binds)),
            {.radius = 2}};
}

/// Turns `joint` evenly from no rotation to `end`.
orrery::Clip turning_clip(std::uint32_t joint, const glm::quat& end, float seconds) {
    orrery::Track track{.joint = joint, .property = orrery::Property::rotation};
    track.add_key(0, glm::identity<glm::quat>());
    track.add_key(seconds, end);
    return *orrery::Clip::create({&track, 1});
}

/// There and back in `seconds`, so that it ends as it begins.
orrery::Clip swinging_clip(std::uint32_t joint, const glm::quat& furthest, float seconds) {
    std::vector<orrery::Track> tracks = *turning_clip(joint, furthest, seconds / 2).tracks();
    tracks[0].add_key(seconds, glm::identity<glm::quat>());
    return *orrery::Clip::create(tracks);
}

const View from_the_front{.eye = {0, 0, 20}, .size = {100, 100}, .focal_length = 100};

TEST_CASE("every contender puts a hand where its clip has it, between two ticks") {
    const orrery::Clip raise = turning_clip(3, about_z(1), 1);
    const auto trial = make_character_trial(
        stick_figure(),
        [&] {
            return TrialSnapshot{
                "", {{{}, {{.clip = raise, .time = 0.2, .speed = 2}}}}, 120, true, true};
        },
        bench::Turn::slerp);
    const FrameOutput output = check_round(*trial, from_the_front, 1e-4);

    // Three frames after tick 1 it is drawn a quarter of the way from tick 6 to tick 7. Odd ticks
    // move the anchor 4 cm and turn it 0.02 radians.
    const glm::mat4 anchor = orrery::to_matrix({{0.01F, 0, 0}, about_y(0.005F)});
    const glm::mat4 arm = orrery::to_matrix({{0, 1, 0}, about_z(0.2F + 2 * 6.25F / 120)});
    REQUIRE(output.visible.size() == 1);
    CHECK(matrix_gap(output.matrices[0], glm::translate(anchor * arm, {1, 0, 0})) < 1e-4F);
}

TEST_CASE("the plain loop gives Orrery's palettes for blends, overlays, ranges and any ticks") {
    const orrery::Clip raise = swinging_clip(3, about_z(1), 0.5F);
    const orrery::Clip twist = swinging_clip(0, about_y(2), 0.3F);
    const orrery::Clip unseen = turning_clip(1, about_x(1), 0.2F);
    const auto on_arm = *orrery::JointWeights::create(std::array{0.0F, 1.0F, 0.0F, 0.8F});
    const std::vector<std::vector<orrery::Layer>> blends{
        {{.clip = raise, .time = 0.451}},
        {{.clip = twist, .time = 0.101, .speed = 1.5, .weight = 0.6F}},
        {{.clip = raise, .time = 0.1, .speed = 0.7, .weight = 0.3F},
         {.clip = twist, .weight = 0.7F, .synchronized = true}},
        {{.clip = twist, .time = 0.001},
         {.clip = raise, .time = 0.301, .weight = 0.5F, .joint_weights = on_arm}},
        {{.clip = unseen, .weight = 0}, {.clip = raise, .time = 0.38, .range = {0.1, 0.4}}},
        {{}}};

    TrialSnapshot snapshot;
    const auto trial = make_character_trial(
        stick_figure(), [&] { return snapshot; }, bench::Turn::slerp);
    // The same trial follows a scene whose ticks and figures change.
    std::size_t figures = 40;
    for (const auto& [ticks, interpolating] :
         {std::pair(0, false), {30, true}, {120, true}, {7, true}, {45, false}}) {
        INFO(ticks << " ticks a second");
        snapshot = {"", {}, ticks, ticks != 0, interpolating};
        figures = ticks == 30 ? 50 : figures - 3;
        for (std::size_t i = 0; i < figures; ++i) {
            const auto x = static_cast<float>(i);
            snapshot.figures.push_back({{{x, 0, 0}, about_y(x), glm::vec3(1.5F)},
                                        blends[i % blends.size()],
                                        (i + figures) % 3 == 0});
        }
        // The side of the view passes x = 10, and a radius of 3 reaches 3.35 beyond that.
        CHECK(check_round(*trial, from_the_front, 1e-4, 12).visible.size() == 14);
    }
}

}  // namespace
}  // namespace demo
