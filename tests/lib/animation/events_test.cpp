// The markers, loops and ends that a step reports.
#include "lib/animation/rig_fixture.hpp"
#include "support/hosts.hpp"

#include <string>

namespace orrery::animation_test {
namespace {

/// A clip of one second, whose markers are the letters from 'a' on.
Clip marked(const std::vector<float>& times) {
    std::vector<Marker> markers;
    markers.reserve(times.size());
    for (const float time : times) {
        markers.push_back({time, static_cast<std::uint32_t>('a' + markers.size())});
    }
    return built(clip_of({slide(0, {0, 1}, {0, 1})}).with_markers(markers));
}

std::vector<PlaybackEvent> events_in(RigFixture& fixture, double seconds, int steps = 1) {
    AdvanceReport report;
    std::vector<PlaybackEvent> events;
    for (int step = 0; step < steps; ++step) {
        REQUIRE(advance(fixture.rig, fixture.scene, seconds / steps, report));
        events.insert(events.end(), report.events().begin(), report.events().end());
    }
    return events;
}

/// Each marker's letter, with "|" for a loop, "." for an end and "!" for an interruption.
std::string heard_in(RigFixture& fixture, double seconds, int steps = 1) {
    std::string text;
    for (const PlaybackEvent& event : events_in(fixture, seconds, steps)) {
        text += event.kind == PlaybackEvent::Kind::marker ? static_cast<char>(event.marker)
                : event.kind == PlaybackEvent::Kind::loop ? '|'
                : event.kind == PlaybackEvent::Kind::end  ? '.'
                                                          : '!';
    }
    return text;
}

}  // namespace

TEST_CASE("an interruption of the only layer waits while time stands still") {
    RigFixture fixture(chain_of(1));
    fixture.play({.clip = marked({}), .wrap = Wrap::clamp});
    fixture.advance(0.1);
    fixture.stop_layer(0);
    CHECK(heard_in(fixture, 0, 3).empty());
    CHECK(heard_in(fixture, 1, 2) == "!");
}

TEST_CASE("a clamped follower with a phase has its events at the same moments, at any step") {
    const int steps = GENERATE(1, 3, 7, 120);
    const bool backwards = GENERATE(false, true);
    RigFixture fixture(chain_of(1));
    fixture.blend({{.clip = marked({}), .wrap = Wrap::clamp},
                   {.clip = marked({0.75F, 1}),
                    .speed = backwards ? -1.0 : 1.0,
                    .synchronized = true,
                    .phase = 0.5F}});
    std::vector<double> moments;
    for (int step = 0; step < steps; ++step) {
        for (const PlaybackEvent& event : events_in(fixture, 1.3 / steps)) {
            if (event.layer == 1) {
                moments.push_back(1.3 * step / steps + event.offset);
            }
        }
    }
    // Forwards it runs from 0.5 and then waits. Backwards it waits for half a second, and runs
    // from 1.
    REQUIRE(moments.size() == 3);
    CHECK(moments[0] == Approx(backwards ? 0 : 0.25));
    CHECK(moments[1] == Approx(backwards ? 0.75 : 0.5));
    CHECK(moments[2] == Approx(1));
}

TEST_CASE("no event is lost or doubled, at any step and in either direction") {
    const int steps = GENERATE(1, 2, 7, 8, 120);
    CAPTURE(steps);
    const auto heard = [&](const Layer& layer, double seconds) {
        RigFixture fixture(chain_of(1));
        fixture.play(layer);
        return heard_in(fixture, seconds, steps);
    };
    const Clip two = marked({0, 0.5F}), three = marked({0, 0.5F, 1});
    CHECK(heard({.clip = two, .time = 0.25}, 2) == "b|ab|a");
    CHECK(heard({.clip = two, .time = 0.25, .speed = -1}, 2) == "a|ba|b");
    CHECK(heard({.clip = three}, 1.25) == "abc|a");
    CHECK(heard({.clip = three, .wrap = Wrap::clamp}, 2) == "abc.");
    CHECK(heard({.clip = three, .time = 1, .speed = -2, .wrap = Wrap::clamp}, 2) == "cba.");
    CHECK(heard({.clip = three, .wrap = Wrap::ping_pong}, 3.25) == "abc|ba|bc|");
    CHECK(heard({.clip = three, .time = 0.75, .speed = -1, .wrap = Wrap::ping_pong}, 2) ==
          "ba|bc|");
    CHECK(heard({.clip = three, .range = {0.5, 0.75}}, 0.6) == "b|b|b");
    CHECK(heard({.clip = three, .time = 0.5, .speed = 0}, 2) == "b");
    CHECK(heard({.wrap = Wrap::clamp}, 2) == ".");
    CHECK(heard({}, 2).empty());
}

TEST_CASE("a marker is heard once by a layer that turns back on it, and again after a jump to it") {
    RigFixture fixture(chain_of(1));
    auto& [mutex, refusals, scene, rig, hero] = fixture;
    fixture.play({marked({0, 0.5F})});
    CHECK(heard_in(fixture, 0).empty());
    CHECK(heard_in(fixture, 0.5) == "ab");
    REQUIRE(rig.set_speed(scene, hero, -1));
    CHECK(heard_in(fixture, 0.25).empty());
    REQUIRE(rig.set_time(scene, hero, 0.5));
    REQUIRE(rig.set_paused(scene, hero, true));
    CHECK(heard_in(fixture, 5).empty());
    REQUIRE(rig.set_paused(scene, hero, false));
    CHECK(heard_in(fixture, 0.25) == "b");
}

TEST_CASE("events have their layers' weights at that moment, and end with their fade") {
    RigFixture fixture(chain_of(1));
    fixture.play({marked({0.25F})});
    fixture.advance(0.1);
    fixture.blend(
        {{.clip = marked({0.4F}), .weight = 3}, {.clip = marked({0.3F}), .synchronized = true}},
        0.5);
    const std::vector<PlaybackEvent> events = events_in(fixture, 0.95);
    REQUIRE(events.size() == 3);
    const double offsets[] = {0.15, 0.3, 0.4}, weights[] = {0.7, 0.15, 0.6};
    for (std::size_t i = 0; i < 3; ++i) {
        CHECK(events[i].instance == fixture.hero);
        CHECK(events[i].offset == Approx(offsets[i]));
        CHECK(events[i].weight == Approx(weights[i]));
        CHECK(events[i].fading_out == (i == 0));
        CHECK(events[i].layer == (i == 1 ? 1 : 0));
    }
    CHECK(events[0].time == 0.25);
}

TEST_CASE("an absurd step reports a limited number of laps") {
    RigFixture fixture(chain_of(1));
    fixture.play({.clip = marked({0.5F}),
                  .speed = GENERATE(1.0, 1e300),
                  .wrap = GENERATE(Wrap::loop, Wrap::ping_pong)});
    const std::string heard = heard_in(fixture, 1e12);
    CHECK(std::count(heard.begin(), heard.end(), '|') == max_reported_laps);
    CHECK(heard.size() == 2 * max_reported_laps);
}

TEST_CASE("the events of a crowd are in the same order on any threads") {
    const auto events_with = [](const Options& options) {
        RigFixture fixture(chain_of(1), options);
        const Clip clip = marked({0.1F, 0.6F});
        for (int i = 0; i < 3000; ++i) {
            fixture.rig.play(fixture.scene, fixture.rig.spawn_compact(fixture.scene),
                             {.clip = clip, .time = i / 3000.0});
        }
        return events_in(fixture, 1);
    };
    test::InlineExecutor backwards;
    test::ThreadExecutor threads;
    const std::vector<PlaybackEvent> serial = events_with({.threads = 1});
    CHECK(std::count_if(serial.begin(), serial.end(), [](const PlaybackEvent& event) {
              return event.kind == PlaybackEvent::Kind::loop;
          }) == 3000);
    CHECK((events_with({.executor = &backwards}) == serial));
    CHECK((events_with({.threads = 4, .executor = &threads}) == serial));
    CHECK(backwards.most_tasks > 1);
}

TEST_CASE("a step whose report gets no memory is refused, and a steady one needs none") {
    test::MeteredAllocator memory;
    RigFixture fixture(chain_of(1));
    fixture.play({marked({0.5F})});
    {
        AdvanceReport report(&memory);
        memory.grants_left = 2;
        CHECK(advance(fixture.rig, fixture.scene, 0.75, report).error == Error::no_memory);
        CHECK(fixture.rig.time(fixture.hero) == 0);
        for (int step = 0; step < 12; ++step) {
            memory.grants_left = step < 4 ? test::MeteredAllocator::plenty : 0;
            REQUIRE(advance(fixture.rig, fixture.scene, 0.25, report));
        }
        CHECK(report.events().size() == 1);
        CHECK(advance(fixture.rig, fixture.scene, -1, report).error == Error::invalid_argument);
        CHECK(report.events().empty());
    }
    CHECK(memory.bytes_held == 0);
}

TEST_CASE("an overlay that comes during a fade has events of its own weight") {
    RigFixture fixture(chain_of(1));
    fixture.play({}, 2);
    fixture.advance(0.2);
    fixture.play_layer(1,
                       {.clip = marked({0.3F}), .weight = 0.8F, .joint_weights = weights_of({1})});
    const std::vector<PlaybackEvent> events = events_in(fixture, 0.5);
    REQUIRE(events.size() == 1);
    CHECK(events[0].weight == Approx(0.8));
}

TEST_CASE("playing a clip on from where it is sounds no marker twice") {
    const Clip walk = marked({0.25F, 0.75F});
    RigFixture fixture(chain_of(1));
    fixture.play({walk});
    CHECK(heard_in(fixture, 0.25) == "a");
    fixture.play({.clip = walk, .time = fixture.rig.time(fixture.hero)});
    CHECK(heard_in(fixture, 0.6) == "b");
}

TEST_CASE("a clamped layer ends or is interrupted, once") {
    const double fade = GENERATE(0.0, 0.9);
    RigFixture fixture(chain_of(1));
    fixture.play({.clip = marked({}), .wrap = Wrap::clamp});
    const bool finishes = GENERATE(false, true);
    CHECK(heard_in(fixture, finishes ? 1.5 : 0.5) == (finishes ? "." : ""));
    const int call = GENERATE(0, 1, 2);
    call == 0   ? fixture.play({}, fade)
    : call == 1 ? fixture.play_layer(0, {}, fade)
                : fixture.stop_layer(0, fade);
    CHECK(heard_in(fixture, 2, 4) == (finishes ? "" : "!"));
}

}  // namespace orrery::animation_test
