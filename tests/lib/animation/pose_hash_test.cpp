// Pins the bits of sampled and blended poses, and of their palettes. The inputs are built with no
// libm and no fused arithmetic.
#include "lib/animation/rig_fixture.hpp"
#include "shapes/random.hpp"
#include "support/hash.hpp"
#include "support/hosts.hpp"

#include <array>

namespace orrery::animation_test {
namespace {

/// More than 64, which is how many joints are sampled at a time.
constexpr std::uint32_t pinned_joints = 70;

/// How far each component of a rotation key may lie from the joint's rest rotation. Close keys are
/// at most 23 degrees apart and far ones 148, so both of slerp's formulas are used, and no two
/// poses of a joint are half a turn apart.
constexpr float close_keys = 0.05F;
constexpr float far_keys = 0.3F;

struct ClipRecipe {
    std::vector<Interpolation> interpolations;  ///< Each track draws one.
    float rotation_spread = far_keys;
    std::size_t timelines = 1;
    bool sparse = false;  ///< A quarter of the tracks are left out, and a quarter are constant.
};

std::vector<float> uneven_times(shapes::Random& random) {
    std::vector<float> times(3 + random.below(6));
    float time = random.below(2) == 0 ? 0.0F : 0.1F;
    for (float& key : times) {
        key = time;
        time += random.between(0.05F, 0.3F);
    }
    return times;
}

std::vector<float> draw_key(shapes::Random& random, const Track& track, const glm::quat& rest,
                            float rotation_spread) {
    if (track.property != Property::rotation) {
        const glm::vec3 value =
            track.property == Property::scale ? random.vector(0.5F, 1.5F) : random.vector(-2, 2);
        return {value.x, value.y, value.z};
    }
    // A spline does not take the short way, so its keys keep one sign.
    const bool negated = track.interpolation != Interpolation::cubic_spline && random.below(3) == 0;
    std::vector<float> key{rest.x, rest.y, rest.z, rest.w};
    for (float& component : key) {
        component += random.between(-rotation_spread, rotation_spread);
        component = negated ? -component : component;
    }
    return key;
}

void fill_keys(shapes::Random& random, Track& track, const glm::quat& rest, float rotation_spread,
               bool constant) {
    std::vector<float> key;
    const auto add_tangent = [&] {
        if (track.interpolation == Interpolation::cubic_spline) {
            for (std::size_t i = 0; i < key.size(); ++i) {
                track.values.push_back(constant ? 0 : random.between(-0.4F, 0.4F));
            }
        }
    };
    for (std::size_t i = 0; i < track.times.size(); ++i) {
        if (i == 0 || !constant) {
            key = draw_key(random, track, rest, rotation_spread);
        }
        add_tangent();
        track.values.insert(track.values.end(), key.begin(), key.end());
        add_tangent();
    }
}

Clip draw_clip(shapes::Random& random, const Skeleton& skeleton, const ClipRecipe& recipe) {
    std::vector<std::vector<float>> timelines(recipe.timelines);
    for (std::vector<float>& times : timelines) {
        times = uneven_times(random);
    }
    std::vector<Track> tracks;
    for (std::uint32_t joint = 0; joint < pinned_joints; ++joint) {
        for (const Property property :
             {Property::translation, Property::rotation, Property::scale}) {
            const std::uint32_t quarter = random.below(4);
            if (recipe.sparse && quarter == 0) {
                continue;
            }
            Track& track = tracks.emplace_back(Track{joint, property});
            track.interpolation = recipe.interpolations[random.below(recipe.interpolations.size())];
            track.times = timelines[random.below(timelines.size())];
            fill_keys(random, track, skeleton.rest(joint).rotation, recipe.rotation_spread,
                      recipe.sparse && quarter == 1);
        }
    }
    return clip_of(tracks);
}

struct PinnedAssets {
    Skeleton skeleton;
    Skin skin;
    JointWeights joint_weights;
    std::vector<Clip> clips;
};

PinnedAssets make_pinned_assets() {
    shapes::Random random(31);
    std::vector<std::uint32_t> parents;
    std::vector<Transform> rest;
    std::vector<float> weights;
    std::vector<std::uint32_t> skinned;
    std::vector<glm::mat4> inverse_binds;
    for (std::uint32_t joint = 0; joint < pinned_joints; ++joint) {
        parents.push_back(joint == 0 ? no_parent : random.below(joint));
        rest.push_back(random.transform());
        weights.push_back(std::clamp(random.between(-0.25F, 1.25F), 0.0F, 1.0F));
        skinned.push_back(pinned_joints - 1 - joint);
        inverse_binds.push_back(to_matrix(random.transform()));
    }
    PinnedAssets assets{skeleton_of(parents, rest),
                        built(Skin::create(skinned, inverse_binds)),
                        built(JointWeights::create(weights)),
                        {}};

    constexpr auto step = Interpolation::step;
    constexpr auto linear = Interpolation::linear;
    constexpr auto cubic = Interpolation::cubic_spline;
    const std::vector<ClipRecipe> recipes{
        {.interpolations = {linear}, .rotation_spread = close_keys},
        {.interpolations = {linear}},
        {.interpolations = {step}},
        {.interpolations = {cubic}},
        {.interpolations = {linear}, .rotation_spread = close_keys, .sparse = true},
        {.interpolations = {linear}, .timelines = 4},
        {.interpolations = {step, linear, cubic}, .timelines = 5, .sparse = true}};
    for (const ClipRecipe& recipe : recipes) {
        assets.clips.push_back(draw_clip(random, assets.skeleton, recipe));
    }
    return assets;
}

enum class Mix : std::uint8_t {
    one_clip,
    clip_and_rest_pose,
    two_clips,
    two_synchronized_clips,
    clip_under_joint_weights,
    fade_between_clips,
    fade_from_rest_pose,
    three_clips,
    additive_clip,
    long_way_round,
};
constexpr std::size_t mix_count = 10;

void start_mix(shapes::Random& random, Hierarchy& scene, Rig& rig, Instance instance, Mix mix,
               std::array<Layer, 2> layers, const JointWeights& joint_weights) {
    const double fade_seconds = random.between(0.3F, 1.2F);
    const float share = random.between(0.1F, 0.9F);
    switch (mix) {
        case Mix::one_clip: REQUIRE(rig.play(scene, instance, layers[0])); break;
        case Mix::clip_and_rest_pose:
            layers[0].weight = share;
            REQUIRE(rig.play(scene, instance, layers[0]));
            break;
        case Mix::two_clips:
        case Mix::two_synchronized_clips:
            // The weights add up to more than 1, which keeps the rest pose out.
            layers[0].weight = share;
            layers[1].synchronized = mix == Mix::two_synchronized_clips;
            REQUIRE(rig.blend(scene, instance, layers));
            break;
        case Mix::clip_under_joint_weights:
            layers[1].weight = share + 0.5F;
            layers[1].joint_weights = joint_weights;
            REQUIRE(rig.blend(scene, instance, layers));
            break;
        case Mix::fade_between_clips:
            REQUIRE(rig.play(scene, instance, layers[0]));
            REQUIRE(rig.play(scene, instance, layers[1], fade_seconds));
            break;
        case Mix::fade_from_rest_pose:
            REQUIRE(rig.play(scene, instance, layers[0], fade_seconds));
            break;
        case Mix::three_clips:
            REQUIRE(rig.blend(
                scene, instance,
                std::array{layers[0], layers[1], Layer{.clip = layers[0].clip, .weight = share}}));
            break;
        case Mix::additive_clip:
            layers[1].clip = built(layers[1].clip.as_additive());
            layers[1].weight = share;
            REQUIRE(rig.blend(scene, instance, layers));
            break;
        case Mix::long_way_round:
            // From 150 degrees apart to 270, with quaternions that need no sine to be worked out.
            layers[0] = {
                clip_of({{0, Property::rotation, Interpolation::linear, {0}, {0, 0, 0, 1}}})};
            layers[1] = {.clip = clip_of({{0,
                                           Property::rotation,
                                           Interpolation::linear,
                                           {0, 0.5F},
                                           {0, 0, 4, 1, 0, 0, 1, -1}}}),
                         .wrap = Wrap::clamp,
                         .weight = share};
            REQUIRE(rig.blend(scene, instance, layers));
            break;
    }
}

/// One instance for each combination of a mix, a first clip and its wrap.
std::vector<Instance> spawn_every_mix(Hierarchy& scene, Rig& rig, const PinnedAssets& assets) {
    constexpr std::array wraps{Wrap::clamp, Wrap::loop, Wrap::ping_pong};
    shapes::Random random(32);
    const auto draw_layer = [&](const Clip& clip, Wrap wrap) {
        const double time = random.between(-0.5F, 1);
        const double speed = random.between(0.3F, 2);
        return Layer{clip, time, random.below(4) == 0 ? -speed : speed, wrap};
    };
    std::vector<Instance> instances;
    for (std::size_t mix = 0; mix < mix_count; ++mix) {
        for (const Clip& clip : assets.clips) {
            for (const Wrap wrap : wraps) {
                const Clip& other_clip = assets.clips[random.below(assets.clips.size())];
                const Wrap other_wrap = wraps[random.below(wraps.size())];
                const Layer first = draw_layer(clip, wrap);
                const Layer second = draw_layer(other_clip, other_wrap);
                instances.push_back(rig.spawn(scene));
                start_mix(random, scene, rig, instances.back(), static_cast<Mix>(mix),
                          {first, second}, assets.joint_weights);
            }
        }
    }
    return instances;
}

void expect_pinned_hashes(const Options& options) {
    static const PinnedAssets assets = make_pinned_assets();
    Hierarchy scene(options);
    Rig rig(assets.skeleton);
    const std::vector<Instance> instances = spawn_every_mix(scene, rig, assets);

    test::Hash locals;
    test::Hash palettes;
    const auto hash_palettes = [&](MatrixFormat format, std::size_t floats_per_matrix) {
        std::vector<float> floats(instances.size() * pinned_joints * floats_per_matrix);
        REQUIRE(rig.write_palettes(
            scene, assets.skin, instances,
            {.bytes = std::as_writable_bytes(std::span(floats)), .format = format}));
        for (const float number : floats) {
            palettes.add(number);
        }
    };
    // Every fade is under way for three frames, and over before the last.
    for (const double seconds : {0.0, 1.0 / 60, 0.11, 0.15, 0.37, 0.9, 1000.3}) {
        REQUIRE(rig.advance(scene, seconds));
        for (const Instance instance : instances) {
            for (const Node joint : rig.joints(instance)) {
                // By component, since glm's versions differ in the order of a quaternion's.
                const auto [t, r, s] = scene.local(joint);
                locals.add(std::array{t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z});
            }
        }
        if (seconds == 0.11) {
            hash_palettes(MatrixFormat::columns_4x4, 16);
        }
        scene.update();
    }
    hash_palettes(MatrixFormat::rows_3x4, 12);

    // Recorded on x86-64. A change to either breaks users' replays, so it has to be deliberate, and
    // announced.
    CHECK(locals.value() == 0x855B88DF01D64B3D);
    CHECK(palettes.value() == 0x143D045CF9F09D37);
}

TEST_CASE("every platform and instruction set gives one hash of poses and one of palettes") {
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        expect_pinned_hashes({.threads = 1, .instruction_set = set});
    }
}

TEST_CASE("any number of threads gives the pinned hashes of poses and palettes") {
    test::ThreadExecutor threads;
    for (const unsigned count : {2U, 3U, 8U}) {
        INFO(count << " threads");
        expect_pinned_hashes({.threads = count, .executor = &threads});
    }
    test::InlineExecutor backwards;
    expect_pinned_hashes({.executor = &backwards});
    CHECK(backwards.most_tasks > 1);
}

}  // namespace
}  // namespace orrery::animation_test
