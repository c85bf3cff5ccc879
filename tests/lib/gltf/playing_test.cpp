// Fades and root motion with the clips of real characters.
#include "lib/gltf/fixtures.hpp"
#include "support/catch.hpp"
#include "support/shared.hpp"

#include <orrery/animation.hpp>

#include <set>

using namespace fixtures;
using namespace orrery;

namespace {

Clip animation_called(const gltf::Model& model, std::string_view name) {
    const auto found = model.find_animation(name);
    REQUIRE(found);
    return model.animations()[found.value_or(0)].clip;
}

/// Instances of one skeleton, and how far each of their joints turned in the last frame.
struct TurnMeter {
    explicit TurnMeter(const Skeleton& skeleton) : rig(skeleton) {}

    Instance add(const Layer& layer) {
        const Instance instance = rig.spawn(scene);
        joints.insert(joints.end(), rig.joints(instance).begin(), rig.joints(instance).end());
        REQUIRE(rig.play(scene, instance, layer));
        return instance;
    }

    void advance(double seconds) {
        REQUIRE(rig.advance(scene, seconds));
        rotations.resize(joints.size());
        degrees.resize(joints.size());
        for (std::size_t i = 0; i < joints.size(); ++i) {
            const glm::quat now = scene.local(joints[i]).rotation;
            const float cosine = std::abs(glm::dot(now, std::exchange(rotations[i], now)));
            degrees[i] = glm::degrees(2 * std::acos(std::min(cosine, 1.0F)));
        }
    }

    float turn(Instance instance, std::size_t joint) const {
        return degrees[instance.index() * rig.skeleton().joint_count() + joint];
    }

    Hierarchy scene{{.threads = 1}};
    Rig rig;
    std::vector<Node> joints;
    std::vector<glm::quat> rotations;
    std::vector<float> degrees;
};

/// Goes from each clip to each other one in 18 frames, by a fade or by weights. Lists each joint
/// that turns too fast on the way.
void find_jumps(const gltf::Model& model, double phase, bool by_weights,
                std::set<std::string>& jumps) {
    constexpr int frames = 18;
    TurnMeter meter(model.skeleton());
    std::vector<Layer> olds, news;
    std::vector<Instance> old_alone, new_alone;
    for (const gltf::AnimationInfo& animation : model.animations()) {
        olds.push_back({.clip = animation.clip, .time = phase * animation.clip.duration()});
        news.push_back({.clip = animation.clip});
        old_alone.push_back(meter.add(olds.back()));
        new_alone.push_back(meter.add(news.back()));
    }
    std::vector<Instance> pairs;
    for (const Layer& from : olds) {
        for (const Layer& to : news) {
            pairs.push_back(meter.add(from));
            by_weights ? meter.rig.blend(meter.scene, pairs.back(), std::array{from, to})
                       : meter.rig.play(meter.scene, pairs.back(), to, frames / 60.0);
        }
    }
    for (int frame = 0; frame <= frames; ++frame) {
        const float weight = static_cast<float>(frame) / frames;
        for (std::size_t pair = 0; by_weights && pair < pairs.size(); ++pair) {
            meter.rig.set_weights(meter.scene, pairs[pair], std::array{1 - weight, weight});
        }
        meter.advance(frame == 0 ? 0 : 1.0 / 60);
        for (std::size_t pair = 0; frame > 0 && pair < pairs.size(); ++pair) {
            const std::size_t from = pair / news.size(), to = pair % news.size();
            for (std::size_t joint = 0; joint < model.nodes().size(); ++joint) {
                // Its share of a whole turn, and what the clips do, which a long way magnifies.
                const float own =
                    meter.turn(old_alone[from], joint) + meter.turn(new_alone[to], joint);
                if (meter.turn(pairs[pair], joint) > 360.0F / frames + 2 * own) {
                    jumps.insert(model.animations()[from].name + " to " +
                                 model.animations()[to].name + ": " + model.nodes()[joint].name);
                }
            }
        }
    }
}

}  // namespace

TEST_CASE("between two clips of the corpus, only joints that come a whole turn apart jump",
          "[shared]") {
    const auto corpus = test::find_shared("gltf");
    if (!corpus) {
        return;
    }
    std::set<std::string> jumps;
    for (const char* name : {"Fox", "RobotExpressive", "godot_player", "greenman", "kaykit_knight",
                             "kenney_character", "mannequiny", "sketchfab_bunny_detective",
                             "sketchfab_robot_mantis", "sketchfab_toon_cat"}) {
        INFO(name);
        const gltf::Model model = expect_model(
            gltf::load(*corpus / (std::string(name) + ".glb"), {.meshes = gltf::Need::skip}));
        find_jumps(model, 0.4, false, jumps);
        find_jumps(model, 0.6, true, jumps);
    }
    CHECK(jumps == std::set<std::string>{"Running to Running: Foot.R",
                                         "WalkJump to Running: Foot.L",
                                         "WalkJump to Running: Foot.R"});
}

TEST_CASE("the fox's hand does not jump in a fade from its walk to its run", "[shared]") {
    const auto file = test::find_shared("gltf/Fox.glb");
    if (!file) {
        return;
    }
    const gltf::Model fox = expect_model(gltf::load(*file));
    const Clip walk = animation_called(fox, "Walk");
    TurnMeter meter(fox.skeleton());
    const Instance hero = meter.add({.clip = walk, .time = 0.4 * walk.duration()});
    meter.advance(0);
    REQUIRE(meter.rig.play(meter.scene, hero, {animation_called(fox, "Run")}, 0.3));
    for (int frame = 0; frame < 18; ++frame) {
        meter.advance(1.0 / 60);
        // Under 9 degrees by each clip, and an eighteenth of some 200 by the fade.
        CHECK(meter.turn(hero, fox.find_node("b_LeftHand_011").value_or(0)) < 29);
    }
}

TEST_CASE("the knight's dodge carries its anchor, and a fade does not bring it back", "[shared]") {
    const auto file = test::find_shared("gltf/kaykit_knight.glb");
    if (!file) {
        return;
    }
    const gltf::Model knight = expect_model(gltf::load(*file));
    const Result<Clip> dodge =
        animation_called(knight, "Dodge_Forward")
            .with_root_motion(knight.skeleton(), {.joint = knight.find_node("root").value_or(0)});
    REQUIRE(dodge);
    Hierarchy scene;
    Rig rig(knight.skeleton());
    const Node anchor = scene.create();
    const Instance hero = rig.spawn_compact(scene, anchor);
    const auto go = [&](double seconds, int steps) {
        AdvanceReport report;
        for (int step = 0; step < steps; ++step) {
            REQUIRE(advance(rig, scene, seconds / steps, report));
            REQUIRE(move_anchors(rig, scene, report));
        }
        return scene.world_position(anchor);
    };
    REQUIRE(rig.play(scene, hero, {.clip = *dodge, .wrap = Wrap::clamp}));
    go(0.4, 24);
    REQUIRE(rig.play(scene, hero, {animation_called(knight, "Idle")}, 0.2));
    expect_near(go(1, 60), {0, 0, 0.25F});
    REQUIRE(rig.play(scene, hero, {*dodge}));
    expect_near(go(1.2, 1), {0, 0, 1});
    expect_near(go(1.2, 72), {0, 0, 1.75F});
}

TEST_CASE("the rogue refuses the knight's clip and skin as they are", "[shared]") {
    const auto corpus = test::find_shared("gltf");
    if (!corpus) {
        return;
    }
    const gltf::Model knight = expect_model(gltf::load(*corpus / "kaykit_knight.glb"));
    Hierarchy scene({.handler = [](const Refusal&) {}});
    Rig rig(expect_model(gltf::load(*corpus / "kaykit_rogue.glb")).skeleton());
    const Instance hero = rig.spawn(scene);
    const Status status = rig.play(scene, hero, {animation_called(knight, "Walking_A")});
    CHECK(status.error == Error::wrong_skeleton);
    CHECK(std::string_view(status.message()).find("bound_to") != std::string_view::npos);
    std::vector<glm::mat4> palette(knight.skins()[0].skin.joint_count());
    CHECK(rig.write_palettes(scene, knight.skins()[0].skin, {&hero, 1}, matrix_buffer(palette))
              .error == Error::wrong_skeleton);
}
