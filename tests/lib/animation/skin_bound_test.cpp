#include "lib/animation/reference.hpp"
#include "lib/animation/rig_fixture.hpp"
#include "lib/animation/skin_bound_checks.hpp"
#include "support/random.hpp"

#include <limits>

namespace orrery::animation_test {
namespace {

using Point = std::array<float, 3>;

/// The bound of one point that follows the last joint of a chain at rest at zero.
Result<BoundingBox> bound_of_tip(std::size_t joints, const Point& tip,
                                 const std::vector<Clip>& clips, bool blends) {
    const std::uint32_t last[] = {static_cast<std::uint32_t>(joints - 1)};
    const SkinnedVertices part{.positions = {&tip, 1}};
    return skin_bound(chain_of(joints), built(Skin::create(last)), {&part, 1}, clips, {blends});
}

TEST_CASE("a skin's bound holds the arc between two keys") {
    Track swing{0, Property::rotation};
    swing.add_key(0, about_z(20));
    swing.add_key(1, about_z(160));
    // The keys are at a height of 0.34, and the rest pose at 0.
    const BoundingBox box = built(bound_of_tip(1, {1, 0, 0}, {clip_of({swing})}, false));
    CHECK((box.max.y >= 1 && box.max.y < 1.02F));
    CHECK((box.min.y <= 0 && box.min.y > -0.02F));
}

TEST_CASE("a skin's bound holds a spline's overshoot, and a key that lasts a microsecond") {
    const bool blends = GENERATE(false, true);
    // x = 4t(1 - t), which reaches 1 between two keys of 0.
    const Clip bulge =
        clip_of({slide(0, {0, 1}, {0, 0, 4, -4, 0, 0}, Interpolation::cubic_spline)});
    const float peak = built(bound_of_tip(1, {}, {bulge}, blends)).max.x;
    CHECK((peak >= 1 && peak < (blends ? 1.34F : 1.01F)));

    const Clip flick =
        clip_of({slide(0, {0, 0.5F, 0.500001F, 1}, {0, 7, 0, 0}, Interpolation::step)});
    CHECK(built(bound_of_tip(1, {}, {flick}, blends)).max.x == Approx(7).epsilon(1e-4));
}

TEST_CASE("a blend can leave the bound of its clips, but not the bound for blends") {
    // Two joints cancel in each clip, and a mask can take one joint from each.
    const std::vector<Clip> clips{clip_of({slide(0, {0}, {3}), slide(1, {0}, {-3})}),
                                  clip_of({slide(0, {0}, {-3}), slide(1, {0}, {3})})};
    CHECK(built(bound_of_tip(2, {}, clips, false)).max.x == Approx(0).margin(1e-3));
    CHECK(built(bound_of_tip(2, {}, clips, true)).max.x == Approx(6).margin(1e-3));
}

TEST_CASE("an additive clip widens a skin's bound once each time that it is listed") {
    const Transform at_rest[] = {{}};
    const auto additive = [&](const Track& track) {
        return built(clip_of({track}).as_additive(at_rest));
    };
    const Clip walk = clip_of({slide(0, {0, 1}, {0, 2})}), lean = additive(slide(0, {0}, {1}));
    CHECK(built(bound_of_tip(1, {}, {lean, walk}, true)).max.x == Approx(3).margin(1e-3));
    CHECK(built(bound_of_tip(1, {}, {lean, walk, lean}, true)).max.x == Approx(4).margin(1e-3));

    const Clip flip = additive({0, Property::scale, Interpolation::step, {0}, {-3, 1, 1}});
    CHECK(built(bound_of_tip(1, {1, 0, 0}, {flip, flip}, true)).max.x == Approx(9).margin(1e-3));

    // Together they turn by 30 degrees, whose sine is 0.5.
    const std::vector<Clip> nods{additive(turned(0, 10)), additive(turned(0, 20))};
    CHECK(built(bound_of_tip(1, {1, 0, 0}, nods, true)).max.y == Approx(0.5).margin(1e-3));
}

TEST_CASE("a skin's bound holds random clips and their blends, on sheared and mirrored joints") {
    shapes::Random random(GENERATE(range(1, 41)));
    const std::uint32_t joints = 1 + random.below(5);
    std::vector<std::uint32_t> parents, entries;
    std::vector<glm::mat4> rest, binds;
    for (std::uint32_t joint = 0; joint < joints; ++joint) {
        parents.push_back(joint == 0 ? no_parent : random.below(joint));
        entries.push_back(joints - 1 - joint);
        rest.push_back(joint % 2 == 1 ? test::random_shear(random) : to_matrix(random.transform()));
        rest.back()[2] *= random.between(-2, 2);
        binds.push_back(test::random_shear(random));
    }
    const Skeleton skeleton = built(Skeleton::create(parents, rest));
    const Skin skin = built(Skin::create(entries, binds));

    // So few vertices leave the bound little to hide behind.
    std::vector<Point> positions;
    std::vector<std::array<std::uint16_t, 4>> influences;
    std::vector<std::array<float, 4>> weights;
    for (const float weight : {1.0F, 0.75F}) {
        const glm::vec3 position = random.vector(-1, 1);
        positions.push_back({position.x, position.y, position.z});
        influences.push_back({0, static_cast<std::uint16_t>(random.below(joints))});
        weights.push_back({weight, 1 - weight});
    }
    const SkinnedVertices mesh[] = {{positions, influences, weights}};
    const std::vector<Clip> clips{clip_of(random_tracks(random, joints)),
                                  clip_of(random_tracks(random, joints))};

    PosedMesh posed(skeleton, skin, mesh);
    CHECK(posed.lies_in(built(skin_bound(skeleton, skin, mesh, {}))));
    for (const Clip& clip : clips) {
        posed.play_through(clip, 301);
    }
    CHECK(posed.lies_in(built(skin_bound(skeleton, skin, mesh, clips, {.blends = false}))));
    posed.blend_at_random(clips, random, 50);
    CHECK(posed.lies_in(built(skin_bound(skeleton, skin, mesh, clips))));
}

TEST_CASE("no blend of modest turns goes the long way round, out of a skin's bound") {
    shapes::Random random(GENERATE(range(1, 21)));
    const auto modest_clip = [&](float degrees, Interpolation interpolation) {
        Track track{0, Property::rotation, interpolation};
        for (const float time : {0.0F, 0.2F, 0.2F, 0.5F}) {
            const glm::quat turn = about_z(random.between(-degrees, degrees));
            track.add_key(time, random.below(2) == 0 ? turn : -turn);
        }
        return clip_of({track});
    };
    const std::vector<Clip> played{modest_clip(50, Interpolation::linear),
                                   modest_clip(50, Interpolation::step),
                                   built(modest_clip(4, Interpolation::linear).as_additive())};
    // A blend has up to three layers, and each may be the additive one.
    std::vector<Clip> listed = played;
    listed.insert(listed.end(), 2, played.back());

    const Point tip{1, 0, 0};
    const std::uint32_t joints[] = {0};
    const Skin skin = built(Skin::create(joints));
    const SkinnedVertices mesh[] = {{.positions = {&tip, 1}}};
    const BoundingBox box = built(skin_bound(chain_of(1), skin, mesh, listed));
    PosedMesh posed(chain_of(1), skin, mesh);
    posed.blend_at_random(played, random, 100);
    CHECK(posed.lies_in(box));
    CHECK(box.min.x > -0.8F);
}

TEST_CASE("a skin's bound names what is wrong with its input") {
    const std::uint32_t joints[] = {1};
    const Skin skin = built(Skin::create(joints));
    const auto fault = [&](const SkinnedVertices& part, const std::vector<Clip>& clips = {},
                           std::size_t size = 2) {
        return skin_bound(chain_of(size), skin, {&part, 1}, clips, {.blends = false}).message();
    };
    const Point points[] = {{1, 0, 0}}, lost[] = {{std::numeric_limits<float>::infinity(), 0, 0}};
    const std::array<std::uint16_t, 4> entries[] = {{0, 9}};
    const std::array<float, 4> first[] = {{1}}, second[] = {{0, 1}}, negative[] = {{-1}};
    CHECK(fault({points, entries, first}).empty());
    CHECK(fault({points, entries, second}) ==
          "part 0, vertex 0: one of its joints is not an entry of the skin");
    CHECK(fault({points, entries, negative}) ==
          "part 0, vertex 0: a weight is negative or not finite");
    CHECK(fault({lost}) == "part 0, vertex 0: its position is not finite");
    CHECK(fault({points, entries}) == "part 0: its positions, joints and weights differ in number");
    CHECK(fault({.positions = points, .rigid_entry = 1}) ==
          "part 0: its rigid entry is not in the skin");
    CHECK(fault({}) == "no vertex follows a joint");
    CHECK(fault({points}, {}, 1) == "the skin: it has a joint that the skeleton lacks");
    CHECK(fault({points}, {Clip(), clip_of({turned(2, 10)})}) ==
          "clip 1: it has a joint that the skeleton lacks");
    CHECK(fault({points}, {built(clip_of({slide(0, {0, 1}, {0, 1})}).as_additive())}) ==
          "clip 0: it is additive, and so plays only in blends");
    CHECK(fault({points}, {clip_of({slide(0, {0}, {3e38F}), slide(1, {0}, {3e38F})})}) ==
          "the box is too large for floats");
}

}  // namespace
}  // namespace orrery::animation_test
