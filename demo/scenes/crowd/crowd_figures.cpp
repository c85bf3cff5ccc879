#include "scenes/crowd/crowd_figures.hpp"

#include "scenes/crowd/town/square_plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace demo {
namespace {

/// A shadow that would cover fewer pixels than this is left out.
constexpr float least_shadow_area = 36;

template <class Visit>
void for_each_index(const orrery::Hierarchy& jobs, std::size_t size, const Visit& visit) {
    jobs.parallel_for(size, 512, [&](std::size_t first, std::size_t count) {
        for (std::size_t i = first; i < first + count; ++i) {
            visit(i);
        }
    });
}

std::bitset<orrery::max_layers> weighty(const Footwork& footwork) {
    std::bitset<orrery::max_layers> layers;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        layers[layer] = footwork.weights[layer] > 0;
    }
    return layers;
}

glm::vec4 chest_of(const Cast& cast) {
    const glm::vec3 offset = glm::vec3(0, 0.7F * cast.height, 0) - cast.stance.translation;
    return {glm::inverse(cast.stance.rotation) * offset / cast.stance.scale, 1};
}

orrery::Transform placement_of(const Agent& agent, const orrery::Transform& stance) {
    const glm::quat heading = about_y(std::atan2(-agent.facing.x, -agent.facing.y));
    return {on_ground(agent.position) + heading * (agent.stature * stance.translation),
            heading * stance.rotation, agent.stature * stance.scale};
}

}  // namespace

CrowdFigures::CrowdFigures(orrery::Hierarchy& scene, Cast& cast, std::size_t count)
    : scene_(scene),
      cast_(cast),
      rig_(cast.skeleton),
      square_(scene.create()),
      chest_(chest_of(cast)),
      people_(count),
      anchors_(count),
      bounds_(count),
      visible_anchors_(count),
      visible_people_(count) {
    scene.reserve(scene.size() + count);
    rig_.reserve_compact(scene, count);
}

void CrowdFigures::follow_agents(std::span<const Agent> agents, float seconds, Timings& timings) {
    {
        const Stopwatch watch(timings.simulation);
        driven_.clear();
        driven_anchors_.clear();
        for (std::size_t i = 0; i < people_.size(); ++i) {
            const Person& person = people_[i];
            // A figure that the user hung on another is destroyed when that one leaves.
            const bool lost = person.identity != 0 && !scene_.alive(person.anchor);
            if (lost || person.identity != agents[i].identity) {
                replace_figure(i, agents[i]);
            }
            if (person.identity != 0 && !person.released) {
                driven_.push_back(static_cast<std::uint32_t>(i));
                driven_anchors_.push_back(person.anchor);
            }
        }
        placements_.resize(driven_.size());
        changes_.resize(driven_.size());
        for_each_index(scene_, driven_.size(), [&](std::size_t i) {
            placements_[i] = placement_of(agents[driven_[i]], cast_.stance);
            changes_[i] = plan(people_[driven_[i]], agents[driven_[i]], seconds);
        });
    }
    const Stopwatch watch(timings.animation);
    scene_.set_locals(driven_anchors_, orrery::Strided<orrery::Transform>(placements_));
    for (std::size_t i = 0; i < driven_.size(); ++i) {
        if (changes_[i] == Change::layers) {
            set_layers(people_[driven_[i]]);
        }
    }
    for_each_index(scene_, driven_.size(), [&](std::size_t i) {
        if (changes_[i] == Change::pace || changes_[i] == Change::weights) {
            adjust_layers(people_[driven_[i]], changes_[i]);
        }
    });
    rig_.advance(scene_, seconds);
}

CrowdFigures::Change CrowdFigures::plan(Person& person, const Agent& agent, float seconds) const {
    const Footwork before = person.footwork;
    Footwork& now = person.footwork;
    now.follow(cast_.strides, agent.speed / agent.stature, seconds);
    now.weights[cast_.strides.size() + 1] = cast_.gesture(person, agent, seconds);
    if (now.weights != before.weights) {
        return weighty(now) != person.in_rig ? Change::layers : Change::weights;
    }
    return now.cycles_per_second != before.cycles_per_second ? Change::pace : Change::none;
}

/// A layer without weight is not sampled, but its clock would run, and be kept for each tick.
void CrowdFigures::set_layers(Person& person) {
    const std::span<const orrery::Layer> all = cast_.layers(person);
    const std::bitset<orrery::max_layers> wanted = weighty(person.footwork);
    std::array<orrery::Layer, orrery::max_layers> layers;
    std::size_t count = 0;
    for (std::size_t layer = 0; layer < all.size(); ++layer) {
        if (wanted[layer]) {
            layers[count] = all[layer];
            layers[count].time = layer_time(person, layer);
            layers[count++].weight = person.footwork.weights[layer];
        }
    }
    rig_.blend(scene_, person.instance, std::span(layers).first(count));
    person.in_rig = wanted;
    adjust_layers(person, Change::pace);
}

void CrowdFigures::adjust_layers(const Person& person, Change change) {
    std::array<float, orrery::max_layers> weights{};
    std::size_t count = 0;
    for (std::size_t layer = 0; layer < weights.size(); ++layer) {
        if (person.in_rig[layer]) {
            if (layer < cast_.strides.size()) {
                rig_.set_speed(scene_, person.instance,
                               person.footwork.cycles_per_second * cast_.strides[layer].seconds,
                               count);
            }
            weights[count++] = person.footwork.weights[layer];
        }
    }
    if (change == Change::weights) {
        rig_.set_weights(scene_, person.instance, std::span(weights).first(count));
    }
}

/// Where a layer is, or is to start: a gait in step with any that is playing, and otherwise at a
/// place that differs from person to person.
double CrowdFigures::layer_time(const Person& person, std::size_t layer) const {
    const std::span<const orrery::Layer> all = cast_.layers(person);
    const auto rig_time = [&](std::size_t of) {
        return rig_.time(person.instance, (person.in_rig << (orrery::max_layers - of)).count());
    };
    if (person.in_rig[layer]) {
        return rig_time(layer);
    }
    double phase = all[layer].speed * Random(person.identity).unit();
    for (std::size_t gait = 0; std::max(gait, layer) < cast_.strides.size(); ++gait) {
        if (person.in_rig[gait]) {
            phase = (rig_time(gait) - all[gait].time) / cast_.strides[gait].seconds;
        }
    }
    return all[layer].time + phase * all[layer].clip.duration();
}

void CrowdFigures::replace_figure(std::size_t index, const Agent& agent) {
    Person& person = people_[index];
    if (person.identity != 0) {
        rig_.despawn(scene_, person.instance);
        if (scene_.alive(person.anchor)) {
            scene_.destroy(person.anchor);
        }
    }
    person = {.identity = agent.identity};
    anchors_[index] = {};
    if (agent.identity == 0) {
        return;
    }
    person.costume = static_cast<std::uint32_t>(agent.identity >> 32);
    person.anchor = anchors_[index] = scene_.create(square_);
    person.instance = rig_.spawn_compact(scene_, person.anchor);
    scene_.set_user_value(person.anchor, index + 1);
    start_playing(index, agent);
}

void CrowdFigures::start_playing(std::size_t index, const Agent& agent) {
    Person& person = people_[index];
    person.footwork = {};
    person.in_rig = {};
    plan(person, agent, Footwork::fade_seconds);
    set_layers(person);
    if (rig_.is_compact(person.instance)) {
        bounds_[index] = cast_.bound;
    }
}

void CrowdFigures::restart(std::span<const Agent> agents) {
    chest_ = chest_of(cast_);
    for (std::size_t i = 0; i < people_.size(); ++i) {
        if (Person& person = people_[i]; person.identity != 0) {
            person.released = false;
            rig_.set_paused(scene_, person.instance, false);
            start_playing(i, agents[i]);
        }
    }
}

void CrowdFigures::pose_visible(std::optional<float> fraction, Canvas& canvas, Timings& timings) {
    const View& view = canvas.view;
    {
        const Stopwatch watch(timings.output);
        const orrery::Visible visible =
            orrery::cull(scene_, anchors_, orrery::Strided<orrery::BoundingSphere>(bounds_),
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
    cast_.pose({scene_, rig_, people_, seen_, fraction}, timings);
}

void CrowdFigures::expand(orrery::Node node) {
    const Person* person = owner(node);
    if (person == nullptr || !rig_.is_compact(person->instance) ||
        !rig_.expand(scene_, person->instance)) {
        return;
    }
    for (const orrery::Node joint : rig_.joints(person->instance)) {
        scene_.set_user_value(joint, scene_.user_value(node));
    }
    // The user may now carry a joint any distance from the anchor.
    bounds_[person - people_.data()].radius = std::numeric_limits<float>::max();
}

void CrowdFigures::release(orrery::Node node) {
    if (const Person* person = owner(node)) {
        people_[person - people_.data()].released = true;
        rig_.set_paused(scene_, person->instance, true);
    }
}

std::vector<orrery::Layer> CrowdFigures::playing(const Person& person) const {
    const std::span<const orrery::Layer> usual = cast_.layers(person);
    std::vector<orrery::Layer> layers(usual.begin(), usual.end());
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        layers[layer].time = person.in_rig[layer] ? layer_time(person, layer) : 0;
        layers[layer].weight = person.footwork.weights[layer];
    }
    return layers;
}

const Person* CrowdFigures::owner(orrery::Node node) const {
    const std::uint64_t number = scene_.user_value(node);
    return number == 0 ? nullptr : &people_[static_cast<std::size_t>(number - 1)];
}

std::string CrowdFigures::name_of(orrery::Node node) const {
    const Person* person = owner(node);
    if (person == nullptr) {
        return "square";
    }
    if (node == person->anchor) {
        return "figure " + std::to_string(scene_.user_value(node));
    }
    const std::span<const orrery::Node> joints = rig_.joints(person->instance);
    const auto joint =
        static_cast<std::size_t>(std::find(joints.begin(), joints.end(), node) - joints.begin());
    const std::string_view name = cast_.skeleton.joint_name(joint);
    return name.empty() ? "joint " + std::to_string(joint) : std::string(name);
}

}  // namespace demo
