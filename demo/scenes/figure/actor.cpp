#include "scenes/figure/actor.hpp"

#include <orrery/animation/playing.hpp>

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace demo {
namespace {

constexpr std::size_t flinch_position = 4;

constexpr std::uint32_t fright_curve = right_swing_curve + 1;

/// Ducks and throws up the arms, quickly, and recovers slowly.
orrery::Clip flinch_clip() {
    constexpr float seconds = 0.9F;
    const std::initializer_list<glm::vec2> strength{{0, 0},        {0.06F, 0.7F},  {0.14F, 1},
                                                    {0.35F, 0.9F}, {0.75F, 0.15F}, {1, 0}};
    std::vector<orrery::Track> tracks;
    const auto turn = [&](body::Joint joint, const glm::vec3& angles) {
        orrery::Track& track = tracks.emplace_back(orrery::Track{.joint = joint});
        for (const glm::vec2& key : strength) {
            track.add_key(key.x * seconds, from_euler(angles * key.y, orrery::EulerOrder::zxy));
        }
    };
    turn(body::chest, {-0.3F, 0.25F, 0});
    turn(body::head, {-0.25F, 0.3F, 0});
    for (const body::Side& side : {body::left, body::right}) {
        // The right hand may be carrying something.
        const float share = side.sign < 0 ? 1 : 0.25F;
        turn(side.shoulder, glm::vec3(1.5F, 0, 0.3F * side.sign) * share);
        turn(side.elbow, glm::vec3(0.9F, 0, 0) * share);
        turn(side.hip, {0.35F, 0, 0});
        turn(side.knee, {-0.7F, 0, 0});
        turn(side.foot, {0.35F, 0, 0});
    }
    orrery::Track dip{.joint = body::pelvis, .property = orrery::Property::translation};
    for (const glm::vec2& key : strength) {
        dip.add_key(key.x * seconds, glm::vec3(0, -0.08F * key.y, 0));
    }
    tracks.push_back(std::move(dip));

    const std::array curves{make_curve(fright_curve, seconds, strength)};
    const orrery::Clip pose = built(orrery::Clip::create(tracks));
    return built(built(pose.with_curves(curves)).as_additive());
}

}  // namespace

Actor::Actor() : flinch_(flinch_clip()) {}

void Actor::spawn(orrery::Hierarchy& scene, const Outfit& outfit) {
    if (nodes_.instance) {
        rig_.despawn(scene, nodes_.instance);
    }
    for (const orrery::Node node : {nodes_.parts[prop_part], nodes_.root}) {
        if (scene.alive(node)) {
            scene.destroy(node);
        }
    }
    nodes_ = {.root = scene.create()};
    nodes_.instance = rig_.spawn(scene, nodes_.root);
    std::ranges::copy(rig_.joints(nodes_.instance), nodes_.parts.begin());
    if (outfit.prop != Prop::nothing) {
        nodes_.parts[prop_part] =
            scene.create(nodes_.parts[body::right_hand], grip(outfit.gesture));
    }

    const FigureLayers& all = layers_[static_cast<std::size_t>(outfit.gesture)];
    const std::array layers{
        orrery::Layer{.clip = layers_[0][0].clip, .weight = 0},
        orrery::Layer{.clip = layers_[0][1].clip, .weight = 0, .synchronized = true},
        all[gaits.size()], all.back()};
    rig_.blend(scene, nodes_.instance, layers);
    playing_ = {0, 1};
}

void Actor::set_motion(const orrery::Hierarchy& scene, float speed, float gesture) {
    // Two neighbouring gaits count at most, so the even and the odd ones each share a position. A
    // new layer there takes up the old one's place in the cycle.
    const GaitMix mix = mix_gaits(speed);
    for (std::size_t gait = 0; gait < gaits.size(); ++gait) {
        if (const std::size_t position = gait % 2;
            mix.weights[gait] > 0 && playing_[position] != gait) {
            orrery::play_layer(rig_, scene, nodes_.instance, position,
                               {.clip = layers_[0][gait].clip, .synchronized = true});
            playing_[position] = gait;
        }
    }
    const std::array weights{mix.weights[playing_[0]], mix.weights[playing_[1]], mix.idle, gesture};
    rig_.set_weights(scene, nodes_.instance, weights);
    rig_.set_speed(scene, nodes_.instance,
                   mix.cycles_per_second * layers_[0][playing_[0]].clip.duration());
    stepping_ = weights[0] + weights[1];
}

void Actor::flinch(const orrery::Hierarchy& scene) {
    orrery::play_layer(rig_, scene, nodes_.instance, flinch_position,
                       {.clip = flinch_, .wrap = orrery::Wrap::clamp}, 0.1);
}

void Actor::advance(orrery::Hierarchy& scene, double seconds) {
    using Kind = orrery::PlaybackEvent::Kind;
    orrery::advance(rig_, scene, seconds, report_);
    orrery::write_curves(rig_, scene, {&nodes_.instance, 1}, curves_);

    footsteps_.clear();
    for (const orrery::PlaybackEvent& event : report_.events()) {
        // Both gaits pass their markers together, whatever their weights, so one speaks for both.
        if (event.kind == Kind::marker && event.layer == 0) {
            footsteps_.push_back(static_cast<body::Joint>(event.marker));
        } else if (event.kind == Kind::end && event.layer == flinch_position && !event.fading_out) {
            orrery::stop_layer(rig_, scene, nodes_.instance, flinch_position);
        }
    }
}

std::array<float, 2> Actor::swings() const {
    if (stepping_ == 0) {
        return {0, 0};
    }
    // Idle has no curves, so it has scaled those of the gaits down. Even a tiny step frees a foot.
    return {curves_[left_swing_curve] / stepping_, curves_[right_swing_curve] / stepping_};
}

float Actor::fright() const { return curves_[fright_curve]; }

}  // namespace demo
