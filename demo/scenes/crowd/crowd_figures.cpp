#include "scenes/crowd/crowd_figures.hpp"

#include "scenes/crowd/town/square_plan.hpp"

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

constexpr std::size_t outfit_count = 512;

orrery::Transform placement_of(const Agent& agent) {
    const float yaw = std::atan2(-agent.facing.x, -agent.facing.y);
    return {on_ground(agent.position), glm::angleAxis(yaw, glm::vec3(0, 1, 0)),
            glm::vec3(agent.stature)};
}

/// Those who carry something always hold it; of the others, some wave during some of their rests.
float gesture_weight(const Person& person, const Agent& agent, float seconds) {
    if (person.outfit->prop != Prop::nothing) {
        return 1;
    }
    const bool waves = agent.activity == Activity::resting && agent.patience < 4 &&
                       (agent.identity / 2 + agent.goals_reached) % 3 == 0;
    return std::clamp(person.gesture + (waves ? 3.0F : -3.0F) * seconds, 0.0F, 1.0F);
}

}  // namespace

CrowdFigures::CrowdFigures(orrery::Hierarchy& scene, std::size_t count, std::uint64_t seed)
    : square_(scene.create()), people_(count) {
    scene.reserve(scene.size() + count * (body::joint_count + 2));
    animator_.rig.reserve(scene, count);
    Random random(seed);
    for (std::size_t i = 0; i < outfit_count; ++i) {
        const std::size_t prop = random.chance(0.3F) ? 1 + random.below(prop_names.size() - 1) : 0;
        outfits_.push_back(make_outfit(random.bits(), static_cast<Prop>(prop)));
    }
}

void CrowdFigures::follow_agents(orrery::Hierarchy& scene, std::span<const Agent> agents,
                                 float seconds) {
    roots_.clear();
    placements_.clear();
    for (std::size_t i = 0; i < people_.size(); ++i) {
        const Person& person = people_[i];
        // A figure that the user hung on another is destroyed when that one leaves.
        const bool lost = person.identity != 0 && !scene.alive(person.nodes.root);
        if (lost || person.identity != agents[i].identity) {
            replace_figure(scene, i, agents[i]);
        }
        if (person.identity != 0 && !person.released) {
            roots_.push_back(person.nodes.root);
            placements_.push_back(placement_of(agents[i]));
        }
    }
    scene.set_locals(roots_, orrery::Strided<orrery::Transform>(placements_));

    scene.parallel_for(people_.size(), 512, [&](std::size_t first, std::size_t count) {
        for (std::size_t i = first; i < first + count; ++i) {
            Person& person = people_[i];
            if (person.identity != 0) {
                person.gesture = gesture_weight(person, agents[i], seconds);
                animator_.set_motion(scene, person.nodes, agents[i].speed / person.stature,
                                     person.gesture);
            }
        }
    });
    animator_.rig.advance(scene, seconds);
}

void CrowdFigures::replace_figure(orrery::Hierarchy& scene, std::size_t index, const Agent& agent) {
    Person& person = people_[index];
    if (person.identity != 0) {
        animator_.despawn(scene, person.nodes);
    }
    person = {.identity = agent.identity, .stature = agent.stature};
    if (agent.identity == 0) {
        return;
    }
    Random random(agent.identity);
    person.outfit = &outfits_[random.below(outfits_.size())];
    person.nodes = animator_.spawn(scene, square_, *person.outfit, random.unit());
    scene.set_user_value(person.nodes.root, index + 1);
    for (const orrery::Node part : person.nodes.parts) {
        if (part) {
            scene.set_user_value(part, index + 1);
        }
    }
}

void CrowdFigures::release(const orrery::Hierarchy& scene, orrery::Node node) {
    if (const Person* person = owner(scene, node)) {
        people_[person - people_.data()].released = true;
        animator_.rig.set_paused(scene, person->nodes.instance, true);
    }
}

const Person* CrowdFigures::owner(const orrery::Hierarchy& scene, orrery::Node node) const {
    const std::uint64_t number = scene.user_value(node);
    return number == 0 ? nullptr : &people_[number - 1];
}

std::string CrowdFigures::name_of(const orrery::Hierarchy& scene, orrery::Node node) const {
    const Person* person = owner(scene, node);
    if (person == nullptr) {
        return "square";
    }
    const std::size_t part = person->nodes.part_of(node);
    return part < person->nodes.parts.size() ? part_name(*person->outfit, part)
                                             : "figure " + std::to_string(scene.user_value(node));
}

}  // namespace demo
