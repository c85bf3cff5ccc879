#include "scenes/figure/actor.hpp"

#include <orrery/animation/playing.hpp>

#include <algorithm>
#include <initializer_list>
#include <stdexcept>
#include <utility>

namespace demo {
namespace {

constexpr std::size_t flinch_position = 4;

enum ActorCurve : std::uint8_t { left_contact_curve, right_contact_curve, fright_curve };

orrery::Clip checked_clip(const orrery::Result<orrery::Clip>& clip) {
    if (!clip) {
        throw std::runtime_error(clip.message());
    }
    return *clip;
}

/// From pairs of a fraction of `seconds` and a value.
orrery::Curve make_curve(ActorCurve number, float seconds, std::initializer_list<glm::vec2> keys) {
    orrery::Curve curve{.number = number};
    for (const glm::vec2& key : keys) {
        curve.add_key(key.x * seconds, key.y);
    }
    return curve;
}

/// The left foot's stance is centred on the start of a gait's clip, and the right's on its middle.
orrery::Clip with_footsteps(const orrery::Clip& clip, const Gait& gait) {
    const auto seconds = static_cast<float>(clip.duration());
    const float down = gait.stance / 2;
    const float up = down + 0.03F;
    const std::array contacts{
        make_curve(left_contact_curve, seconds, {{down, 1}, {up, 0}, {1 - up, 0}, {1 - down, 1}}),
        make_curve(right_contact_curve, seconds,
                   {{0.5F - up, 0}, {0.5F - down, 1}, {0.5F + down, 1}, {0.5F + up, 0}})};
    // The same two fractions in every gait, by which even a runner's foot has landed. So no change
    // of gait can lose a step or repeat one.
    const std::array steps{orrery::Marker{0.4F * seconds, body::right_foot},
                           orrery::Marker{0.9F * seconds, body::left_foot}};
    return checked_clip(checked_clip(clip.with_curves(contacts)).with_markers(steps));
}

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
    const orrery::Clip pose = checked_clip(orrery::Clip::create(tracks));
    return checked_clip(checked_clip(pose.with_curves(curves)).as_additive());
}

}  // namespace

Actor::Actor() : flinch_(flinch_clip()) {
    for (std::size_t gait = 0; gait < gaits.size(); ++gait) {
        gaits_[gait] = with_footsteps(layers_.front()[gait].clip, gaits[gait]);
    }
}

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
    const std::array layers{orrery::Layer{.clip = gaits_[0], .weight = 0},
                            orrery::Layer{.clip = gaits_[1], .weight = 0, .synchronized = true},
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
                               {.clip = gaits_[gait], .synchronized = true});
            playing_[position] = gait;
        }
    }
    const std::array weights{mix.weights[playing_[0]], mix.weights[playing_[1]], mix.idle, gesture};
    rig_.set_weights(scene, nodes_.instance, weights);
    rig_.set_speed(scene, nodes_.instance, mix.cycles_per_second * gaits_[playing_[0]].duration());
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

std::array<float, 2> Actor::contacts() const {
    if (stepping_ == 0) {
        return {1, 1};
    }
    // Idle has no curves, so it has scaled those of the gaits down. Even a tiny step frees a foot.
    return {curves_[left_contact_curve] / stepping_, curves_[right_contact_curve] / stepping_};
}

float Actor::fright() const { return curves_[fright_curve]; }

}  // namespace demo
