#include "scenes/crowd/crowd_trial.hpp"
#include "demo/scenes/scene_checks.hpp"
#include "demo/trials/trial_checks.hpp"

namespace demo {
namespace {

/// The most radians between nlerp and slerp. An arm that starts to wave turns far enough to near
/// it.
constexpr double nlerp_error = 0.143;

TEST_CASE("the crowd's baselines write Orrery's palettes, at any rate of ticks") {
    Crowd crowd({.count = 150});
    play_for(crowd, 3);
    crowd.camera.distance = 6;
    const std::unique_ptr<Trial> exact = make_crowd_trial(crowd, bench::Turn::slerp);
    const std::shared_ptr<Trial> timed = crowd.make_trial();
    for (const auto& [ticks, interpolating] :
         {std::pair(0, false), {30, true}, {120, true}, {20, false}}) {
        INFO(ticks << " ticks a second");
        crowd.fixed_ticks = ticks != 0;
        crowd.ticks_per_second = std::max(ticks, 1);
        crowd.interpolating = interpolating;
        play_for(crowd, 0.5);
        // The few who are between three clips get a mean from Orrery, which two slerps only near.
        const std::size_t seen = check_round(*exact, view_of(crowd), 1e-3).visible.size();
        CHECK(seen > 15);
        CHECK(seen < 135);
        check_round(*timed, view_of(crowd), nlerp_error);
    }
}

TEST_CASE("the crowd's trial plays what the crowd plays") {
    Crowd crowd({.count = 40});
    crowd.camera.distance = 300;
    play_for(crowd, 2);
    const std::shared_ptr<Trial> trial = crowd.make_trial();
    const FrameOutput output = check_round(*trial, view_of(crowd), nlerp_error, 1);
    // A round starts one tick on.
    for (int tick = 0; tick < 2; ++tick) {
        crowd.advance(crowd.even_step());
    }

    // Steering moves the anchors otherwise, so compare each joint's height.
    const orrery::Skin& skin = crowd.cast().skin;
    std::size_t entry = 0;
    float total_gap = 0;
    for (const Person& person : crowd.people()) {
        for (const std::uint32_t joint :
             skin.joints().first(person.identity != 0 ? skin.joint_count() : 0)) {
            REQUIRE(entry < output.matrices.size());
            const glm::mat4 world =
                crowd.figures().rig().joint_world(crowd.hierarchy, person.instance, joint);
            total_gap +=
                std::abs((world * skin.inverse_bind(joint))[3].y - output.matrices[entry++][7]);
        }
    }
    CHECK(entry == output.matrices.size());
    CHECK(total_gap / static_cast<float>(entry) < 0.001F);
}

}  // namespace
}  // namespace demo
