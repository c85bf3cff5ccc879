#include "characters/crowd_driver.hpp"
#include "characters/rig_crowd.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace {

// The most that any number of the track differs from its value in the first key.
float largest_change(const bench::KeyedTrack& track) {
    const std::size_t width = track.values.size() / track.times.size();
    float largest = 0;
    for (std::size_t index = 0; index < track.values.size(); ++index) {
        largest = std::max(largest, std::abs(track.values[index] - track.values[index % width]));
    }
    return largest;
}

bench::MakeCrowd plain_crowd_of(const bench::CharacterData& data) {
    return [&data](std::span<const bench::Local> anchors) {
        return bench::make_plain_crowd(data, anchors, bench::Turn::slerp);
    };
}

}  // namespace

TEST_CASE("the humanoid's clips have the shares of constant tracks that real ones have") {
    const bench::CharacterData data = bench::humanoid().data;
    REQUIRE(data.clips.size() == 8);
    for (const std::vector<bench::KeyedTrack>& tracks : data.clips) {
        REQUIRE(tracks.size() == 3 * 52);
        const auto percent_within = [&](float limit) {
            const auto count = std::count_if(tracks.begin(), tracks.end(), [&](const auto& track) {
                return largest_change(track) <= limit;
            });
            return std::lround(100 * static_cast<double>(count) / (3 * 52));
        };
        CHECK(percent_within(0) == 35);
        CHECK(percent_within(1e-5F) == 82);
        CHECK(std::all_of(tracks.begin(), tracks.end(),
                          [&](const auto& track) { return track.times == tracks[0].times; }));
    }
}

TEST_CASE("the humanoid with many timelines has 46 among the tracks that change") {
    const bench::CharacterData data = bench::humanoid(bench::Keys::many_timelines).data;
    std::set<std::vector<float>> timelines;
    for (const bench::KeyedTrack& track : data.clips.front()) {
        if (largest_change(track) != 0) {
            timelines.insert(track.times);
        }
    }
    CHECK(timelines.size() == 46);
}

TEST_CASE("plain gives Orrery's palettes through loops and fades, and a wrong bind is caught") {
    using bench::Keys;
    for (const Keys keys : {Keys::linear, Keys::step, Keys::cubic, Keys::many_timelines}) {
        for (const auto kind : {bench::InstanceKind::ordinary, bench::InstanceKind::compact}) {
            CAPTURE(keys, kind);
            const bench::Character character = bench::humanoid(keys);
            const auto make = [&](std::span<const bench::Local> anchors) {
                return std::make_unique<bench::RigCrowd>(character, anchors, kind,
                                                         orrery::Options{});
            };
            bench::CrowdDriver driver(character, bench::Playlist::mixed, make, 18);
            for (int frame = 0; frame < 130; ++frame) {
                driver.run_frame();
            }
            CHECK_NOTHROW(driver.check(plain_crowd_of(character.data), 1e-4));

            bench::CharacterData wrong = character.data;
            wrong.inverse_binds[20][13] += 0.01F;
            CHECK_THROWS(driver.check(plain_crowd_of(wrong), 1e-4));
        }
    }
}
