#include "scenes/crowd/crowd_figures.hpp"
#include "scenes/figure/clips.hpp"

#include <orrery/animation/playing.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <new>
#include <utility>

namespace demo {
namespace {

/// A shadow that would cover fewer pixels than this is left out.
constexpr float least_shadow_area = 36;
/// Within so many metres of the eye a figure is near, and it stays so for one more.
constexpr float near_distance = 23;
/// Below this speed a figure stands.
constexpr float least_walking_speed = 0.14F;
/// The share by which the pace of a far figure may lag behind its speed.
constexpr float pace_slack = 0.04F;
/// The positions of a figure's layers.
constexpr std::size_t gait_position = 0, gesture_position = 1;

glm::vec4 chest_of(const Cast& cast) {
    const glm::vec3 offset = glm::vec3(0, 0.7F * cast.height, 0) - cast.stance.translation;
    return {glm::inverse(cast.stance.rotation) * offset / cast.stance.scale, 1};
}

bool is_near(const Agent& agent, const CrowdFigures::Viewpoint& viewer, bool was_near) {
    const glm::vec3 offset = on_ground(agent.position, agent.height) - viewer.eye;
    const float slack = was_near ? 1 : 0, distance = glm::length(offset);
    return distance < near_distance + slack &&
           glm::dot(offset, on_ground(viewer.forward)) >
               0.6F * std::hypot(offset.x, offset.z) - 4 - slack;
}

}  // namespace

void CrowdFigures::State::copy_from(const orrery::Hierarchy& scene, const State& other) {
    if (!rig.copy_from(scene, other.rig)) {
        throw std::bad_alloc();
    }
    people = other.people;
    anchors = other.anchors;
    bounds = other.bounds;
}

CrowdFigures::CrowdFigures(orrery::Hierarchy& scene, Cast& cast, const Steering& steering)
    : scene_(scene), cast_(cast), square_(scene.create()), chest_(chest_of(cast)) {
    const std::size_t count = steering.agents().size();
    state_.rig = orrery::Rig(cast.skeleton);
    state_.people.resize(count);
    state_.anchors.resize(count);
    state_.bounds.resize(count);
    visible_anchors_.resize(count);
    visible_people_.resize(count);
    if (steering.cart()) {
        cart_.emplace(scene, square_);
    }
}

void CrowdFigures::follow_agents(const Steering& steering, const Viewpoint& viewer, float seconds,
                                 Timings& timings) {
    const std::span<const Agent> agents = steering.agents();
    {
        const Stopwatch watch(timings.simulation);
        list_driven(agents);
        scene_.parallel_for(driven_.size(), 512, [&](std::size_t first, std::size_t count) {
            for (std::size_t i = first; i < first + count; ++i) {
                Person& person = state_.people[driven_[i]];
                const Agent& agent = agents[driven_[i]];
                person.fade_left = std::max(person.fade_left - seconds, 0.0F);
                placements_[i] = placement_of(driven_[i], agent);
                wishes_[i] = wish_of(person, agent);
                // A far figure's feet cannot be seen to slip by a little.
                const auto pace = static_cast<float>(pace_of(wishes_[i].gait, agent));
                person.pace_changed =
                    wishes_[i].gait != person.gait ||
                    std::abs(pace - person.pace) > (person.is_near ? 0.0F : pace_slack * pace);
                person.pace = person.pace_changed ? pace : person.pace;
            }
        });
    }
    {
        const Stopwatch watch(timings.animation);
        if (const std::optional<CartMotion>& motion = steering.cart(); cart_ && motion) {
            cart_->follow(scene_, *motion);
        }
        scene_.set_locals(driven_anchors_, orrery::Strided<orrery::Transform>(placements_));
        for (std::size_t i = 0; i < driven_.size(); ++i) {
            change_layers(state_.people[driven_[i]], wishes_[i], fade_seconds);
        }
        scene_.parallel_for(driven_.size(), 512, [&](std::size_t first, std::size_t count) {
            for (const std::uint32_t index : std::span(driven_).subspan(first, count)) {
                if (const Person& person = state_.people[index]; person.pace_changed) {
                    state_.rig.set_speed(scene_, person.instance, person.pace, gait_position);
                }
            }
        });
        state_.rig.advance(scene_, seconds);
    }
    if (cast_.is_block_figure) {
        const Stopwatch watch(timings.ik);
        pose_near(steering, viewer, seconds);
    }
}

void CrowdFigures::list_driven(std::span<const Agent> agents) {
    driven_.clear();
    driven_anchors_.clear();
    for (std::uint32_t i = 0; i < agents.size(); ++i) {
        const Person& person = state_.people[i];
        // A figure that hangs on another is destroyed when that one leaves.
        const bool lost = person.identity != 0 && !scene_.alive(person.anchor);
        if (lost || person.identity != agents[i].identity) {
            replace_figure(i, agents[i]);
        }
        if (person.identity != 0 && !person.released) {
            driven_.push_back(i);
            driven_anchors_.push_back(person.anchor);
        }
    }
    placements_.resize(driven_.size());
    wishes_.resize(driven_.size());
}

void CrowdFigures::replace_figure(std::size_t index, const Agent& agent) {
    Person& person = state_.people[index];
    // The instance ends with its anchor.
    if (scene_.alive(person.anchor)) {
        scene_.destroy(person.anchor);
    }
    person = {.identity = agent.identity, .costume = cast_.costume_of(agent)};
    state_.anchors[index] = {};
    if (agent.identity == 0) {
        return;
    }
    orrery::Node parent = square_;
    if (agent.mount == Mount::shoulders) {
        parent = state_.rig.socket(scene_, state_.people[agent.leader].instance, body::chest);
    } else if (agent.mount != Mount::none && cart_) {
        parent = cart_->node();
    }
    person.anchor = state_.anchors[index] = scene_.create(scene_.alive(parent) ? parent : square_);
    person.instance = state_.rig.spawn_compact(scene_, person.anchor);
    scene_.set_user_value(person.anchor, index + 1);
    start_playing(index, agent);
}

orrery::Transform CrowdFigures::placement_of(std::size_t index, const Agent& agent) const {
    if (agent.mount == Mount::shoulders) {
        constexpr float size = 0.6F;
        return {.translation = {0, 0.33F - size * body::hip_height, 0.25F},
                .scale = glm::vec3(size)};
    }
    const bool on_cart = agent.mount != Mount::none;
    const glm::quat heading = about_y(on_cart ? 0 : std::atan2(-agent.facing.x, -agent.facing.y));
    const glm::vec3 place =
        on_cart ? Cart::place_of(index) : on_ground(agent.position, agent.height);
    const orrery::Transform& stance = cast_.stance;
    return {place + heading * (agent.stature * stance.translation), heading * stance.rotation,
            agent.stature * stance.scale};
}

/// The gait whose own speed is nearest to the agent's, with a leaning to the one that it has.
CrowdFigures::Wish CrowdFigures::wish_of(const Person& person, const Agent& agent) const {
    const std::span<const Stride> strides = cast_.strides;
    const auto gait_at = [&](float speed) {
        std::size_t gait = 0;
        while (gait + 1 < strides.size() &&
               speed * speed > strides[gait].speed() * strides[gait + 1].speed()) {
            ++gait;
        }
        return static_cast<std::uint8_t>(speed < least_walking_speed ? strides.size() : gait);
    };
    const float speed = agent.speed / agent.stature;
    const bool stays = person.fade_left > 0 || gait_at(0.88F * speed) == person.gait ||
                       gait_at(1.12F * speed) == person.gait;
    return {stays ? person.gait : gait_at(speed), cast_.gesture(person, agent)};
}

/// At which a planted foot stays put.
double CrowdFigures::pace_of(std::size_t gait, const Agent& agent) const {
    return gait < cast_.strides.size() ? agent.speed / (agent.stature * cast_.strides[gait].speed())
                                       : cast_.layers[gait].speed;
}

void CrowdFigures::start_playing(std::size_t index, const Agent& agent) {
    Person& person = state_.people[index];
    person.gait = static_cast<std::uint8_t>(cast_.strides.size());
    person.fade_left = 0;
    person.pace = -1;
    person.gesture = nullptr;
    const Wish wish = wish_of(person, agent);
    orrery::Layer layer = cast_.layers[person.gait = wish.gait];
    layer.time += layer.speed * Random(agent.identity).unit() * layer.clip.duration();
    state_.rig.play(scene_, person.instance, layer);
    change_layers(person, wish, 0);
    state_.bounds[index] = person.followed ? state_.bounds[index] : cast_.bound;
}

void CrowdFigures::change_layers(Person& person, const Wish& wish, float fade) {
    orrery::Rig& rig = state_.rig;
    if (wish.gait != person.gait) {
        // One gait takes over from another in step. Idle starts anywhere.
        orrery::Layer layer = cast_.layers[wish.gait];
        const double phase =
            wish.gait == cast_.strides.size() ? layer.speed * Random(person.identity).unit()
            : person.gait == cast_.strides.size()
                ? 0
                : 1 + (rig.time(person.instance) - cast_.layers[person.gait].time) /
                          cast_.strides[person.gait].seconds;
        layer.time += phase * layer.clip.duration();
        orrery::play_layer(rig, scene_, person.instance, gait_position, layer, fade);
        person.last_gait = std::exchange(person.gait, wish.gait);
        person.fade_left = fade;
    }
    if (std::exchange(person.gesture, wish.gesture) != wish.gesture) {
        wish.gesture != nullptr
            ? orrery::play_layer(rig, scene_, person.instance, gesture_position, *wish.gesture,
                                 fade)
            : orrery::stop_layer(rig, scene_, person.instance, gesture_position, fade);
    }
}

void CrowdFigures::pose_near(const Steering& steering, const Viewpoint& viewer, float seconds) {
    orrery::Rig& rig = state_.rig;
    for (const std::uint32_t index : driven_) {
        Person& person = state_.people[index];
        const Agent& agent = steering.agents()[index];
        const bool close_by = is_near(agent, viewer, person.is_near);
        // The joints are as the clips have them now, so `compact` keeps none but the sockets.
        if (std::exchange(person.is_near, close_by) != close_by && !person.followed) {
            close_by ? rig.expand(scene_, person.instance) : rig.compact(scene_, person.instance);
        }
        const std::span<const orrery::Node> joints =
            close_by ? rig.joints(person.instance) : std::span<const orrery::Node>();
        if (joints.empty()) {
            person.stance = {};
            person.attention = 0;
            continue;
        }
        if (agent.is_on_foot() || agent.mount == Mount::cart_handles) {
            std::array<float, right_swing_curve + 1> swings{};
            orrery::write_curves(rig, scene_, {&person.instance, 1}, swings);
            planter_.add(scene_, {person.anchor, joints, swings}, person.stance, seconds);
        }
        const std::optional<glm::vec3> sight = steering.sight_of(index);
        person.sight = glm::mix(person.sight, sight.value_or(person.sight),
                                person.attention > 0 ? std::min(8 * seconds, 1.0F) : 1);
        person.attention =
            std::clamp(person.attention + (sight ? 4.0F : -2.0F) * seconds, 0.0F, 1.0F);
        if (person.attention > 0) {
            gaze_.add(scene_, person.anchor, joints, person.sight,
                      glm::smoothstep(0.0F, 1.0F, person.attention));
        }
    }
    planter_.plant(scene_);
    gaze_.look(scene_);
}

void CrowdFigures::restart(std::span<const Agent> agents) {
    chest_ = chest_of(cast_);
    for (std::size_t i = 0; i < agents.size(); ++i) {
        if (Person& person = state_.people[i]; person.identity != 0) {
            person.released = false;
            state_.rig.set_paused(scene_, person.instance, false);
            start_playing(i, agents[i]);
        }
    }
}

void CrowdFigures::pose_visible(std::optional<float> fraction, Canvas& canvas, Timings& timings) {
    const View& view = canvas.view;
    {
        const Stopwatch watch(timings.output);
        const orrery::Visible visible = orrery::cull(
            scene_, state_.anchors, orrery::Strided<orrery::BoundingSphere>(state_.bounds),
            view.cull_view(fraction), {visible_anchors_, visible_people_});
        visible_worlds_.resize(visible.count);
        scene_.write_worlds(visible.nodes, orrery::matrix_buffer(visible_worlds_),
                            {.fraction = fraction});
    }
    seen_.clear();
    for (std::size_t i = 0; i < visible_worlds_.size(); ++i) {
        const glm::vec3 centre = chest(visible_worlds_[i]);
        const float tall = cast_.height * glm::length(visible_worlds_[i][1]) / cast_.stance.scale.y;
        canvas.add_target(visible_anchors_[i], centre - glm::vec3(0, 0.1F * tall, 0), 0.35F * tall);
        const float pixels = view.pixels(centre, tall);
        const float steepness = view.eye.y / glm::distance(view.eye, centre);
        seen_.push_back(
            {visible_people_[i], pixels, 0.4F * pixels * pixels * steepness > least_shadow_area});
    }
    cast_.drawn.bodies.clear();
    cast_.drawn.shadows.clear();
    cast_.pose({scene_, rig(), people(), seen_, fraction}, timings);
    if (cart_) {
        cart_->draw(scene_, fraction, cast_.drawn);
    }
}

void CrowdFigures::expand(orrery::Node node) {
    if (const Person* person = owner(node)) {
        const auto index = static_cast<std::size_t>(person - people().data());
        if (rig().is_compact(person->instance)) {
            state_.rig.expand(scene_, person->instance);
        }
        state_.people[index].followed = true;
        // The user may now carry a joint any distance from the anchor.
        state_.bounds[index].radius = std::numeric_limits<float>::max();
    }
}

void CrowdFigures::release(orrery::Node node) {
    expand(node);
    if (const Person* person = owner(node)) {
        state_.people[person - people().data()].released = true;
        state_.rig.set_paused(scene_, person->instance, true);
    }
}

std::vector<orrery::Layer> CrowdFigures::playing(const Person& person, const Agent& agent) const {
    std::vector<orrery::Layer> layers;
    const double cycles =
        rig().time(person.instance) / std::max(cast_.layers[person.gait].clip.duration(), 1e-9);
    const float fading = person.fade_left / fade_seconds;
    for (const auto& [gait, weight] :
         {std::pair(person.gait, 1 - fading), {person.last_gait, fading}}) {
        if (layers.empty() || weight > 0) {
            const orrery::Clip& clip = cast_.layers[gait].clip;
            layers.push_back({.clip = clip,
                              .time = cycles * clip.duration(),
                              .speed = pace_of(gait, agent),
                              .weight = weight});
        }
    }
    if (person.gesture != nullptr) {
        layers.emplace_back(*person.gesture).time = rig().time(person.instance, gesture_position);
    }
    return layers;
}

const Person* CrowdFigures::owner(orrery::Node node) const {
    while (node && scene_.user_value(node) == 0) {
        node = scene_.parent(node);
    }
    return node ? &people()[static_cast<std::size_t>(scene_.user_value(node) - 1)] : nullptr;
}

std::string CrowdFigures::name_of(orrery::Node node) const {
    if (const char* part = cart_ ? cart_->name_of(node) : nullptr;
        part != nullptr || node == square_) {
        return part != nullptr ? part : "square";
    }
    if (const std::uint64_t number = scene_.user_value(node); number != 0) {
        return "figure " + std::to_string(number);
    }
    // A compact figure's only joints are the sockets that carry a child, which lie in a chain.
    const Person* person = owner(node);
    const std::span<const orrery::Node> joints =
        person != nullptr ? rig().joints(person->instance) : std::span<const orrery::Node>();
    const auto joint = person != nullptr && joints.empty()
                           ? scene_.depth(node) - scene_.depth(person->anchor) - 1
                           : static_cast<std::size_t>(
                                 std::find(joints.begin(), joints.end(), node) - joints.begin());
    const std::string_view name = person != nullptr ? cast_.skeleton.joint_name(joint) : "";
    return name.empty() ? "joint " + std::to_string(joint) : std::string(name);
}

}  // namespace demo
