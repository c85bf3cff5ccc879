#include "lib/animation/twin_tester.hpp"

#include "lib/animation/reference.hpp"
#include "support/compare.hpp"

#include <algorithm>
#include <numeric>
#include <string>

namespace orrery::animation_test {
namespace {

template <class Asset>
Asset asset_of(Result<Asset> result) {
    expect(bool(result), result.message());
    return *std::move(result);
}

Options quiet(Options options) {
    options.handler = [](const Refusal&) {};
    return options;
}

}  // namespace

RandomCharacter::RandomCharacter(std::uint64_t seed, std::size_t joints, bool matrices) {
    test::Random random(seed);
    std::vector<std::uint32_t> order(joints), parents(joints);
    std::iota(order.begin(), order.end(), 0U);
    test::shuffle(order, random);
    std::vector<Transform> rest;
    std::vector<glm::mat4> rest_matrices, binds;
    std::vector<float> weights;
    for (std::size_t i = 0; i < joints; ++i) {
        const bool root = i == 0 || random.below(joints) < 2;
        parents[order[i]] =
            root ? no_parent : order[random.below(2) == 0 ? i - 1 : random.below(i)];
        rest.push_back(random.transform());
        rest_matrices.push_back(random.below(8) == 0 ? test::random_shear(random)
                                                     : to_matrix(rest.back()));
        binds.push_back(test::random_shear(random));
        weights.push_back(std::clamp(random.between(-1, 2), 0.0F, 1.0F));
    }
    skeleton = asset_of(matrices ? Skeleton::create(parents, rest_matrices)
                                 : Skeleton::create(parents, rest));
    joint_weights = asset_of(JointWeights::create(weights));

    test::shuffle(order, random);
    skins.push_back(asset_of(Skin::create(order, binds)));
    skins.push_back(asset_of(Skin::create(std::vector{order[0], order.back(), order[0]})));
    skins.push_back(asset_of(Skin::create(std::span(order).first(1 + joints / 4), binds)));

    clips.emplace_back();
    while (clips.size() < 32) {
        std::vector<Track> tracks =
            random_tracks(random, std::min<std::size_t>(joints, clips.size() == 1 ? 150 : 12));
        test::shuffle(order, random);
        for (Track& track : tracks) {
            track.joint = order[track.joint];
        }
        Curve curve{.number = static_cast<std::uint32_t>(random.below(curve_count))};
        curve.add_key(0, random.between(-1, 1));
        curve.add_key(0.5F, random.between(-1, 1));
        const Marker markers[] = {{0, 1}, {random.between(0, 0.5F), 2}};
        Clip clip = asset_of(asset_of(Clip::create(tracks)).with_curves({&curve, 1}));
        clip = asset_of(clip.with_markers(markers));
        if (clips.size() % 5 == 0) {
            clip = asset_of(clip.as_additive());
        } else if (clips.size() % 2 == 0) {
            const auto root =
                std::find(parents.begin(), parents.end(), no_parent) - parents.begin();
            clip = asset_of(clip.with_root_motion(
                skeleton, {.joint = static_cast<std::uint32_t>(root), .yaw = true}));
        }
        clips.push_back(clip);
    }
}

TwinTester::TwinTester(const RandomCharacter& character, test::InputGenerator input,
                       Options options)
    : character_(character),
      input_(input),
      game_{Hierarchy(quiet(options)), Rig(character.skeleton)},
      saved_{Hierarchy(quiet(std::move(options))), Rig(character.skeleton)} {}

void TwinTester::spawn() {
    Node anchor;
    if (!input_.one_in(5)) {
        anchor = game_.scene.create(input_.random.transform());
        move(anchor);
    }
    const Twins twins{game_.rig.spawn(game_.scene, anchor),
                      game_.rig.spawn_compact(game_.scene, anchor), anchor};
    expect(twins.ordinary && twins.other, "a spawn was refused");
    game_.twins.push_back(twins);
    if (input_.one_in(4)) {
        give_sword(game_.twins.back());
    }
    if (!input_.one_in(8)) {
        play(twins);
    }
}

void TwinTester::step() {
    if (game_.twins.empty()) {
        spawn();
    }
    Hierarchy& scene = game_.scene;
    const std::size_t position = input_.below(game_.twins.size());
    Twins& twins = game_.twins[position];
    switch (input_.below(34)) {
        case 0: spawn(); break;
        case 1: despawn(position); break;
        case 2:
        case 3: play(twins); break;
        case 4:
        case 5:
        case 6: steer(twins); break;
        case 7: move(twins.anchor); break;
        case 8: give_sword(twins); break;
        case 9:
        case 10: change_kind(twins); break;
        case 11: churn(); break;
        case 12: roll_back(); break;
        case 13: scene.update(); break;
        case 14:
            fraction_ = input_.random.between(-0.3F, 1.3F);
            scene.interpolate(fraction_);
            break;
        case 15:
            expect(scene.set_origin(input_.one_in(3) ? input_.precise_vector() : glm::dvec3(0)));
            // Last frame's worlds are rounded as they are shifted, which a composed joint's is not.
            expect(scene.end_frame());
            break;
        case 16:
        case 17:
        case 18: expect(scene.end_tick()); break;
        case 19:
        case 20: compare(); break;
        case 21:
        case 22:
        case 23: change_layer(twins); break;
        case 24:
            expect(input_.one_in(2) ? bool(scene.end_frame())
                                    : scene.end_tick() && scene.end_frame(fraction_),
                   "a frame did not end");
            break;
        case 25:
        case 26: edit_socket(twins); break;
        case 27:
            expect(input_.one_in(2) ? game_.rig.reserve(scene, input_.below(8))
                                    : game_.rig.reserve_compact(scene, input_.below(8)));
            break;
        default: advance();
    }
}

Layer TwinTester::random_layer() {
    // Half of them play one clip, so that whole groups do.
    return {.clip = character_.clips[input_.one_in(2) ? 1 : input_.below(character_.clips.size())],
            .time = input_.random.between(-1, 3),
            .speed = input_.one_in(8) ? 0 : input_.random.between(-1, 3),
            .wrap = static_cast<Wrap>(input_.below(3)),
            .weight = input_.one_in(4) ? static_cast<float>(input_.below(4)) / 2 : 1,
            .joint_weights = input_.one_in(8) ? character_.joint_weights : JointWeights(),
            .synchronized = input_.one_in(4),
            .paced = input_.one_in(12),
            .range = input_.one_in(8) ? TimeRange{0, input_.random.between(0, 1)} : TimeRange{}};
}

void TwinTester::play(const Twins& twins) {
    std::vector<Layer> layers(input_.one_in(3) ? 1 + input_.below(max_layers) : 1);
    std::generate(layers.begin(), layers.end(), [&] { return random_layer(); });
    const double fade = input_.one_in(3) ? input_.random.between(0, 1) : 0;
    const bool from_pose = input_.one_in(6);
    for (const Instance instance : {twins.ordinary, twins.other}) {
        expect(from_pose ? fade_from_pose(game_.rig, game_.scene, instance, layers, fade)
                         : game_.rig.blend(game_.scene, instance, layers, fade));
    }
}

void TwinTester::change_layer(const Twins& twins) {
    // In bursts, so that the fades run out of room.
    for (std::size_t left = input_.one_in(6) ? 14 : 1; left-- > 0;) {
        const std::size_t call = input_.below(6);
        const std::size_t position = input_.below(input_.one_in(4) ? max_layers + 1 : 2);
        const double fade = input_.one_in(5) ? 0 : input_.random.between(0.01F, 1);
        const Layer layer = random_layer();
        const auto make_call = [&, &scene = game_.scene, &rig = game_.rig](Instance instance) {
            switch (call) {
                case 0: return stop_layer(rig, scene, instance, position, fade);
                case 1: return fade_layer(rig, scene, instance, position, layer.weight, fade);
                case 2: return rig.play(scene, instance, layer, fade);
                default: return play_layer(rig, scene, instance, position, layer, fade);
            }
        };
        const auto on_both = [&] {
            expect(make_call(twins.ordinary).error == make_call(twins.other).error,
                   "only one twin was refused");
        };
        fade > 0 && left % 4 == 0 ? expect_no_jump(twins, on_both) : on_both();
        if (input_.one_in(2)) {
            expect(game_.rig.advance(game_.scene, 0.01));
        }
    }
}

void TwinTester::expect_no_jump(const Twins& twins, const std::function<void()>& fade) {
    Hierarchy& scene = game_.scene;
    Rig& rig = game_.rig;
    const bool paused = rig.paused(twins.ordinary);
    const auto pause = [&](bool value) {
        expect(rig.set_paused(scene, twins.ordinary, value));
        expect(rig.set_paused(scene, twins.other, value));
    };
    const auto pose = [&] {
        expect(rig.advance(scene, 0));
        std::vector<float> numbers(RandomCharacter::curve_count);
        expect(write_curves(rig, scene, {&twins.ordinary, 1}, numbers));
        // A joint that was set by hand is taken over at once.
        for (const Node joint : rig.joints(twins.edited ? Instance{} : twins.ordinary)) {
            const glm::vec3 point(to_matrix(scene.local(joint)) * glm::vec4(1, 2, 3, 1));
            numbers.insert(numbers.end(), {point.x, point.y, point.z});
        }
        return numbers;
    };
    pause(false);
    const std::vector<float> before = pose();
    fade();
    const std::vector<float> after = pose();
    pause(paused);
    for (std::size_t i = 0; i < before.size(); ++i) {
        expect(std::abs(after[i] - before[i]) <= 1e-3F * (1 + std::abs(before[i])),
               "a fade made number " + std::to_string(i) + " of the pose jump by " +
                   std::to_string(after[i] - before[i]));
    }
}

void TwinTester::advance() {
    const double seconds = input_.one_in(30) ? 20 : input_.random.below(8) / 20.0;
    if (input_.one_in(2)) {
        expect(game_.rig.advance(game_.scene, seconds));
        return;
    }
    expect(orrery::advance(game_.rig, game_.scene, seconds, report_));
    const auto events_of = [&](Instance instance) {
        const std::span<const PlaybackEvent> all = report_.events();
        const auto [first, end] =
            std::equal_range(all.begin(), all.end(), PlaybackEvent{instance},
                             [](const PlaybackEvent& a, const PlaybackEvent& b) {
                                 return a.instance.index() < b.instance.index();
                             });
        std::vector<PlaybackEvent> own(first, end);
        for (PlaybackEvent& event : own) {
            expect(std::exchange(event.instance, {}) == instance && event.weight >= 0 &&
                       event.weight <= 1 && event.offset >= 0 && event.offset <= seconds,
                   "an event is out of bounds");
        }
        return own;
    };
    for (const Twins& twins : game_.twins) {
        expect(report_.root_motion(twins.ordinary) == report_.root_motion(twins.other),
               "the root motions differ");
        expect(events_of(twins.ordinary) == events_of(twins.other), "the events differ");
    }
    if (seconds < 1) {
        move_anchors(game_.rig, game_.scene, report_);
    }
}

void TwinTester::steer(const Twins& twins) {
    const std::size_t call = input_.below(4), layer = input_.below(2);
    const double amount = input_.random.between(-1, 2);
    std::vector<float> weights(max_layers);
    for (float& weight : weights) {
        weight = static_cast<float>(input_.random.below(3)) / 2;
    }
    const auto make_call = [&, &scene = game_.scene, &rig = game_.rig](Instance instance) {
        switch (call) {
            case 0: return rig.set_time(scene, instance, amount, layer).error;
            case 1: return rig.set_speed(scene, instance, amount, layer).error;
            case 2: return rig.set_paused(scene, instance, amount < 0.5).error;
            default: break;
        }
        std::span<const float> fitting = weights;
        while (!rig.set_weights(scene, instance, fitting)) {
            expect(!fitting.empty(), "no number of weights fits");
            fitting = fitting.subspan(1);
        }
        return Error::none;
    };
    expect(make_call(twins.ordinary) == make_call(twins.other), "only one twin was refused");
}

void TwinTester::move(Node anchor) {
    if (anchor == Node{}) {
        return;
    }
    Hierarchy& scene = game_.scene;
    switch (input_.below(7)) {
        case 4:
            // While it is off, only the joints that are no nodes follow the clocks.
            expect(scene.set_enabled(anchor, false));
            advance();
            expect(scene.set_enabled(anchor, true));
            expect(game_.rig.advance(scene, 0));
            break;
        case 0: expect(scene.set_local(anchor, test::random_shear(input_.random))); break;
        case 1: expect(scene.set_precise_translation(anchor, input_.precise_vector())); break;
        case 2: expect(scene.teleport(anchor)); break;
        case 3:
            expect(scene.set_parent(
                anchor, input_.one_in(2) ? Node{} : scene.create(input_.random.transform())));
            break;
        default: expect(scene.set_local(anchor, input_.random.transform()));
    }
}

void TwinTester::give_sword(Twins& twins) {
    const std::size_t joint = input_.below(character_.skeleton.joint_count());
    const Transform grip = input_.random.transform();
    const auto give = [&](Instance instance) {
        const Node socket = game_.rig.socket(game_.scene, instance, joint);
        expect(game_.rig.socket(game_.scene, instance, joint) == socket, "a socket changed");
        const Node sword = game_.scene.create(socket, grip);
        expect(bool(sword), "a socket is dead");
        return sword;
    };
    const Node first = give(twins.ordinary);
    twins.swords.emplace_back(first, give(twins.other));
}

void TwinTester::edit_socket(Twins& twins) {
    twins.edited = true;
    auto& [scene, rig, solver, all, clutter] = game_;
    const std::size_t joint = input_.below(character_.skeleton.joint_count()),
                      edit = input_.below(5);
    const Transform value = input_.random.transform();
    // So that no joint is still to be let go of by a layer that has ended.
    expect(rig.advance(scene, 0));
    for (const Instance instance : {twins.ordinary, twins.other}) {
        const Node socket = rig.socket(scene, instance, joint);
        switch (edit) {
            case 0: expect(scene.set_local(socket, value)); break;
            case 1: expect(scene.set_scale(socket, value.scale)); break;
            case 2: expect(scene.teleport(socket)); break;
            case 3: expect(scene.set_precise(socket, true)); break;
            default: expect(solver.aim(scene, std::array{AimGoal{socket, value.translation}}));
        }
    }
    // A teleport takes the last frame from the nodes below, but not from joints that are none.
    expect(edit == 2 ? scene.end_frame() : Status{});
}

void TwinTester::change_kind(const Twins& twins) {
    expect(game_.rig.is_compact(twins.other) ? game_.rig.expand(game_.scene, twins.other)
                                             : game_.rig.compact(game_.scene, twins.other));
}

void TwinTester::despawn(std::size_t position) {
    const Twins twins = game_.twins[position];
    if (twins.anchor && input_.one_in(2)) {
        expect(game_.scene.destroy(twins.anchor));
        compare_palettes(std::nullopt);
    }
    expect(game_.rig.despawn(game_.scene, twins.ordinary));
    expect(game_.rig.despawn(game_.scene, twins.other));
    for (const auto& [first, second] : twins.swords) {
        expect(!game_.scene.alive(first) && !game_.scene.alive(second), "a sword was left");
    }
    game_.twins.erase(game_.twins.begin() + static_cast<std::ptrdiff_t>(position));
}

// Enough edits that the next update lays the storage out afresh.
void TwinTester::churn() {
    for (const Node node : std::exchange(game_.clutter, {})) {
        game_.scene.destroy(node);
    }
    Node parent;
    for (std::size_t left = std::min<std::size_t>(game_.scene.size(), 1500) + 100; left-- > 0;) {
        parent = game_.scene.create(left % 4 == 0 ? Node{} : parent);
        game_.clutter.push_back(parent);
    }
}

void TwinTester::roll_back() {
    const bool restores = !saved_.twins.empty() && input_.one_in(3);
    Game& to = restores ? game_ : saved_;
    const Game& from = restores ? saved_ : game_;
    expect(to.scene.copy_from(from.scene));
    expect(to.rig.copy_from(to.scene, from.rig));
    expect(to.solver.copy_from(to.scene, from.solver));
    to.twins = from.twins;
    to.clutter = from.clutter;
    if (input_.one_in(2)) {
        std::swap(game_, saved_);
    }
}

}  // namespace orrery::animation_test
