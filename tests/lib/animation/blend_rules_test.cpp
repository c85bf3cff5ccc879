// The rules of blending as layer.hpp states them, worked out plainly in double precision.
#include "lib/animation/rig_fixture.hpp"
#include "support/random.hpp"

namespace orrery::animation_test {
namespace {

/// Each joint turns about one axis, and by little, so that a mean of rotations is one of angles.
struct PlainLocal {
    double x = 0, degrees = 0, size = 1;
};

PlainLocal towards(const PlainLocal& a, const PlainLocal& b, double weight) {
    return {glm::mix(a.x, b.x, weight), glm::mix(a.degrees, b.degrees, weight),
            glm::mix(a.size, b.size, weight)};
}

constexpr std::size_t rule_joints = 19;
constexpr PlainLocal plain_rest{0.5, 10, 1.25};

/// A layer whose clip goes evenly from `from` to `to` in a second, in the joints that it keys.
struct PlainLayer {
    explicit PlainLayer(test::Random& random)
        : additive(random.below(5) == 0), has_mask(random.below(4) == 0) {
        std::vector<Track> tracks;
        const auto draw = [&] {
            return PlainLocal{random.between(-1, 1), random.between(-25, 25),
                              random.between(0.8F, 1.2F)};
        };
        for (std::uint32_t joint = 0; joint < rule_joints; ++joint) {
            mask[joint] = has_mask ? std::clamp(random.between(-1, 2), 0.0F, 1.0F) : 1;
            from[joint] = to[joint] = additive ? PlainLocal{} : plain_rest;
            if (joint == 0 || random.below(4) != 0) {
                const PlainLocal a = from[joint] = draw(), b = to[joint] = draw();
                Track sizes{joint, Property::scale};
                sizes.add_key(0, glm::vec3(static_cast<float>(a.size)));
                sizes.add_key(1, glm::vec3(static_cast<float>(b.size)));
                tracks.insert(
                    tracks.end(),
                    {slide(joint, {0, 1}, {static_cast<float>(a.x), static_cast<float>(b.x)}),
                     sweep(joint, 1,
                           {static_cast<float>(a.degrees), static_cast<float>(b.degrees)}),
                     sizes});
            }
        }
        layer = {
            .clip = additive
                        ? built(clip_of(tracks).as_additive(std::vector<Transform>(rule_joints)))
                        : clip_of(tracks),
            .weight = random.below(5) == 0 ? 0 : random.between(0, 1.2F),
            .joint_weights = has_mask ? weights_of({mask.begin(), mask.end()}) : JointWeights()};
    }

    bool additive, has_mask;
    std::array<float, rule_joints> mask{};
    std::array<PlainLocal, rule_joints> from, to;
    Layer layer;
};

PlainLocal plain_blend(const std::vector<PlainLayer>& layers, std::size_t joint, double time) {
    PlainLocal pose = plain_rest;
    double total = 0;
    for (const PlainLayer& each : layers) {
        if (const double weight = each.layer.weight;
            !each.additive && !each.has_mask && weight > 0) {
            total += weight;
            pose = towards(pose, towards(each.from[joint], each.to[joint], time), weight / total);
        }
    }
    pose = towards(plain_rest, pose, std::min(total, 1.0));
    for (const PlainLayer& each : layers) {
        const PlainLocal own = towards(each.from[joint], each.to[joint], time);
        const double weight = std::min(double{each.layer.weight} * each.mask[joint], 1.0);
        if (each.additive) {
            pose = {pose.x + weight * own.x, pose.degrees + weight * own.degrees,
                    pose.size * glm::mix(1.0, own.size, weight)};
        } else if (each.has_mask) {
            pose = towards(pose, own, weight);
        }
    }
    return pose;
}

}  // namespace

TEST_CASE("random blends, and fades over fades, follow the rules") {
    for (std::uint64_t seed = 1; seed <= 60; ++seed) {
        INFO("seed " << seed);
        test::Random random(seed);
        RigFixture fixture(chain_of(rule_joints, {{0.5F, 0, 0}, about_z(10), glm::vec3(1.25F)}));
        // They start 0.1 s apart, and each fades in for 0.8 s.
        std::vector<std::vector<PlainLayer>> blends(1 + seed % 3);
        for (std::vector<PlainLayer>& blend : blends) {
            std::vector<Layer> layers;
            for (std::size_t left = 1 + random.below(blends.size() == 1 ? max_layers : 6);
                 left-- > 0;) {
                layers.push_back(blend.emplace_back(random).layer);
            }
            fixture.blend(layers, 0.8);
            fixture.advance(0.1);
        }
        fixture.advance(0.2);
        for (std::size_t joint = 0; joint < rule_joints; ++joint) {
            PlainLocal expected = plain_rest;
            for (std::size_t i = 0; i < blends.size(); ++i) {
                const double age = 0.2 + 0.1 * static_cast<double>(blends.size() - i);
                expected = towards(expected, plain_blend(blends[i], joint, age), age / 0.8);
            }
            const Transform found = fixture.local(joint);
            REQUIRE(std::abs(found.translation.x - expected.x) < 1e-5);
            REQUIRE(std::abs(found.scale.y - expected.size) < 1e-5);
            REQUIRE(same_turn(found.rotation, about_z(static_cast<float>(expected.degrees))));
        }
    }
}

}  // namespace orrery::animation_test
