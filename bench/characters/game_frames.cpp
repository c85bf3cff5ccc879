#include "characters/game_frames.hpp"

#include "peers/game.hpp"
#include "suite/loaded_scene.hpp"

#include <orrery/animation/poser.hpp>

#include <algorithm>

namespace bench {
namespace {

// The overlay has the deeper half of the joints, and the deepest holds the weapon.
Game cast_game(const Character& character, std::size_t count, bool ticks) {
    const std::vector<std::uint32_t>& parents = character.data.parents;
    const auto depth = [&](std::uint32_t joint) {
        int levels = 0;
        for (; joint < parents.size(); joint = parents[joint]) {
            ++levels;
        }
        return levels;
    };
    std::vector<std::uint32_t> joints = character.data.skin_joints;
    std::ranges::stable_sort(joints, std::greater(), depth);
    joints.resize((joints.size() + 1) / 2);

    Game game{.overlay_joints = joints, .hand = joints.front(), .ticks = ticks};
    orrery::shapes::Random random(orrery::shapes::default_seed);
    const auto cue = [&](std::size_t layer) {
        const std::size_t clip = layer % character.clips.size();
        return Cue{clip, character.clips[clip].duration() * double{random.between(0.1F, 0.9F)}};
    };
    for (std::size_t actor = 0; actor < count; ++actor) {
        game.actors.push_back({plain_local(random.transform()),
                               {cue(0), cue(1), cue(2)},
                               random.between(0.1F, 0.9F),
                               actor % 3 == 0});
    }
    return game;
}

Step rig_game(const Character& character, const Game& game, InstanceKind kind,
              const orrery::Options& options) {
    std::vector<Local> anchors(game.actors.size());
    std::ranges::transform(game.actors, anchors.begin(), &Game::Actor::anchor);
    const auto crowd = std::make_shared<RigCrowd>(character, anchors, kind, options);
    std::vector<float> weights(character.skeleton.joint_count());
    for (const std::uint32_t joint : game.overlay_joints) {
        weights[joint] = 1;
    }
    const orrery::JointWeights mask = value_of(orrery::JointWeights::create(weights));
    for (std::size_t actor = 0; actor < game.actors.size(); ++actor) {
        const auto& [anchor, cues, share, overlaid] = game.actors[actor];
        std::array layers{crowd->layer(cues[0], 1 - share), crowd->layer(cues[1], share),
                          crowd->layer(cues[2], overlaid ? 1 : 0)};
        layers[2].joint_weights = mask;
        require(crowd->rig.blend(crowd->scene, crowd->instances[actor], layers));
    }

    const std::array skins{character.skin, value_of(orrery::Skin::create({&game.hand, 1}))};
    return [=, &game, poser = std::make_shared<orrery::Poser>()](std::size_t, std::span<Rows> out) {
        require(crowd->rig.advance(crowd->scene, frame_seconds));
        crowd->scene.update();
        orrery::PaletteView view;
        if (game.ticks) {
            require(crowd->scene.end_tick());
            view.fraction = 0.5F;
            crowd->scene.interpolate(*view.fraction);
        }
        std::array<orrery::PaletteRequest, 4> requests;
        for (std::size_t i = 0; i < requests.size(); ++i) {
            const std::size_t matrices = game.seen() * skins[i % 2].joint_count();
            requests[i] = {&crowd->rig, skins[i % 2],
                           std::span(crowd->instances).subspan(game.first_in(i / 2), game.seen()),
                           rows_buffer(out.first(matrices)), view};
            out = out.subspan(matrices);
        }
        require(poser->write(crowd->scene, requests));
    };
}

}  // namespace

std::vector<FrameSpec> game_frames(const CrowdSpec& crowd, bool ticks) {
    std::vector<FrameSpec> frames;
    const Label baseline{ticks ? "game-ticks" : "game", crowd.shape, crowd.count, "plain"};
    for (const std::string who : {"compact", "orrery", "plain"}) {
        const bool plain = who == baseline.who;
        const InstanceKind kind = who == "orrery" ? InstanceKind::ordinary : InstanceKind::compact;
        const auto make = [=](GroupCache& cache, const orrery::Options& options) {
            const Character& character = crowd.character(cache);
            const Game& game = cache.get(baseline.name(), [&] {
                return std::make_shared<Game>(cast_game(character, crowd.count, ticks));
            });
            const auto steps = [&](bool by_plain, Turn turn) -> MakeStep {
                return [=, &character, &game] {
                    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): `Step` owns it
                    return by_plain ? make_plain_game(character.data, game, turn, options.threads)
                                    : rig_game(character, game, kind, options);
                };
            };
            // A file's clips may pass half a turn apart in a later frame, where only `plain` flips.
            Workload work = checked_workload(steps(plain, Turn::nlerp), steps(!plain, Turn::slerp),
                                             2 * game.seen() * (character.skin.joint_count() + 1),
                                             crowd.shape == "humanoid" ? 3 : 1,
                                             plain ? crowd.nlerp_tolerance : slerp_tolerance);
            work.items = crowd.count;
            return work;
        };
        frames.push_back(
            {{baseline.work, crowd.shape, crowd.count, who}, make, plain ? "" : baseline.name()});
    }
    return frames;
}

}  // namespace bench
