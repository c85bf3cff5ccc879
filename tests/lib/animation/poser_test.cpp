#include "lib/animation/rig_fixture.hpp"
#include "lib/animation/twin_tester.hpp"
#include "support/hosts.hpp"

#include <deque>

namespace orrery::animation_test {
namespace {

/// Rigs of two skeletons, with instances of both kinds that blend.
struct Troupe {
    Troupe(std::size_t rig_count, std::size_t each, Options options)
        : scene(std::move(options)), crowds(rig_count), anchors(rig_count) {
        for (std::size_t r = 0; r < rig_count; ++r) {
            const RandomCharacter& character = characters[r % 2];
            Rig& rig = rigs.emplace_back(character.skeleton);
            all.push_back(&rig);
            for (std::size_t i = 0; i < each; ++i) {
                const Node anchor =
                    anchors[r].emplace_back(scene.create({.translation = {r, i, 0}}));
                crowds[r].push_back(i % 3 == 0 ? rig.spawn(scene, anchor)
                                               : rig.spawn_compact(scene, anchor));
                REQUIRE(rig.blend(
                    scene, crowds[r].back(),
                    std::vector<Layer>{{character.clips[1 + (r + i) % 20]}, {character.clips[2]}}));
            }
        }
    }

    const RandomCharacter characters[2] = {{1, 40, false}, {2, 19, false}};
    Hierarchy scene;
    std::deque<Rig> rigs;
    std::vector<Rig*> all;
    std::vector<std::vector<Instance>> crowds;
    std::vector<std::vector<Node>> anchors;
};

}  // namespace

TEST_CASE("many rigs and requests at once give what they give one by one") {
    const auto [rig_count, each] = GENERATE(std::pair(2U, 90U), std::pair(40U, 4U));
    test::ThreadExecutor threads;
    Troupe together(rig_count, each, {.threads = 4, .executor = &threads}),
        apart(rig_count, each, {.threads = 1});
    std::vector<AdvanceReport> reports(rig_count);
    for (int tick = 0; tick < 3; ++tick) {
        REQUIRE(advance(together.all, together.scene, 0.3, reports));
        for (std::size_t r = 0; r < rig_count; ++r) {
            AdvanceReport report;
            REQUIRE(advance(apart.rigs[r], apart.scene, 0.3, report));
            CHECK(std::ranges::equal(report.events(), reports[r].events()));
        }
        for (Hierarchy* scene : {&together.scene, &apart.scene}) {
            REQUIRE((scene->end_tick() && scene->end_frame(0.25F)));
        }
    }

    std::vector<PaletteRequest> requests;
    std::deque<std::vector<glm::mat4>> found, expected;
    for (std::size_t r = 0; r < rig_count; ++r) {
        // Each skin is asked for 7 times at one moment: more than one pose serves.
        for (std::size_t i = 0; i < 33; ++i) {
            const Skin& skin = together.characters[r % 2].skins[i % 3];
            const auto some = std::span(together.crowds[r]).subspan(i % 2, each - 1);
            const PaletteView views[] = {
                {0.25F},
                {0.25F, std::span(together.anchors[r]).subspan(i % 2, each - 1)},
                {.previous = true},
                {0.25F, std::span(together.anchors[r]).first(each - 1)}};
            const PaletteView view = i < 21 ? PaletteView{} : views[i % 4];
            requests.push_back({&together.rigs[r], skin, some,
                                matrix_buffer(found.emplace_back(some.size() * skin.joint_count())),
                                view});
            REQUIRE(apart.rigs[r].write_palettes(
                apart.scene, skin, some, matrix_buffer(expected.emplace_back(found.back().size())),
                view));
        }
    }
    REQUIRE(Poser().write(together.scene, requests));
    CHECK((found == expected));
}

TEST_CASE("small rigs and small skins get threads, by what they cost") {
    test::InlineExecutor executor;
    Troupe troupe(200, 4, {.executor = &executor});
    executor.runs = 0;
    REQUIRE(advance(troupe.all, troupe.scene, 0.1));
    CHECK(executor.runs == 1);

    Troupe crowd(1, 1500, {.executor = &executor});
    REQUIRE(advance(crowd.all, crowd.scene, 0.1));
    crowd.scene.update();
    std::vector<glm::mat4> out(1500);
    executor.runs = 0;
    REQUIRE(crowd.rigs[0].write_palettes(crowd.scene, built(Skin::create(std::array{39U})),
                                         crowd.crowds[0], matrix_buffer(out)));
    CHECK(executor.runs == 1);
}

TEST_CASE("a bad rig or request is named, and nothing is done") {
    Troupe troupe(3, 2, {.handler = [](const Refusal&) {}});
    const std::vector<Rig*> good = troupe.all;
    for (Rig* const bad : {static_cast<Rig*>(nullptr), good[0]}) {
        const Status status = advance(std::array{good[0], good[1], bad}, troupe.scene, 0.1);
        CHECK((status.error == Error::invalid_argument && status.index == 2));
    }
    std::vector<AdvanceReport> too_few(2);
    CHECK(advance(good, troupe.scene, 0.1, too_few).error == Error::size_mismatch);
    CHECK(good[0]->time(troupe.crowds[0][0]) == 0);

    std::vector out(200, glm::mat4(7));
    const PaletteRequest requests[] = {
        {good[0], troupe.characters[0].skins[0], troupe.crowds[0], matrix_buffer(out)},
        {good[1], troupe.characters[1].skins[0], troupe.crowds[0], matrix_buffer(out)}};
    const Status status = Poser().write(troupe.scene, requests);
    CHECK((status.error == Error::dead_handle && status.index == 1));
    CHECK((out == std::vector(200, glm::mat4(7))));
}

TEST_CASE("a poser allocates only for more than it has had, and is all or nothing without memory") {
    Troupe troupe(1, 20, {.handler = [](const Refusal&) {}});
    std::vector out(800, glm::mat4(7));
    const std::vector requests(2, PaletteRequest{troupe.all[0], troupe.characters[0].skins[0],
                                                 troupe.crowds[0], matrix_buffer(out)});
    test::MeteredAllocator memory;
    {
        Poser poser(&memory);
        for (memory.grants_left = 0; !poser.write(troupe.scene, requests); memory.grants_left = 1) {
            REQUIRE((out[0] == glm::mat4(7)));
        }
        memory.grants_left = 0;
        CHECK(poser.write(troupe.scene, requests));
    }
    CHECK(memory.bytes_held == 0);
}

TEST_CASE("a shuffled list, with repeats and both kinds, gets each instance's own palette") {
    const RandomCharacter character(5, 9, false);
    const Skin& skin = character.skins[0];
    test::InlineExecutor executor;
    Hierarchy scene({.threads = GENERATE(1U, 4U), .executor = &executor});
    Rig rig(character.skeleton);
    test::Random random(6);
    std::vector<Instance> crowd, listed;
    for (int i = 0; i < 1500; ++i) {
        const Node anchor = scene.create(random.transform());
        crowd.push_back(i % 9 == 0 ? rig.spawn_compact(scene, anchor) : rig.spawn(scene, anchor));
        rig.play(scene, crowd.back(), {character.clips[1], random.between(0, 1)});
    }
    REQUIRE(rig.advance(scene, 0.1));
    scene.update();
    std::vector<glm::mat4> expected(std::size_t{9} * 2001), alone = expected, first = expected,
                                                            second = expected;
    while (listed.size() < 2001) {
        listed.push_back(crowd[random.below(crowd.size())]);
        rig.write_palettes(scene, skin, {&listed.back(), 1},
                           matrix_buffer(std::span(expected).subspan(9 * (listed.size() - 1))));
    }
    const PaletteRequest requests[] = {{&rig, skin, listed, matrix_buffer(first)},
                                       {&rig, skin, listed, matrix_buffer(second)}};
    REQUIRE(rig.write_palettes(scene, skin, listed, matrix_buffer(alone)));
    REQUIRE(Poser().write(scene, requests));
    CHECK((alone == expected && first == expected && second == expected));
}

}  // namespace orrery::animation_test
