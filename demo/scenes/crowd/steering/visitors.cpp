#include "scenes/crowd/steering/visitors.hpp"
#include "scenes/crowd/steering/errands.hpp"

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

constexpr float abreast = 0.85F;

float pace_ratio(const Agent& agent, const Paces& to, const Paces& from) {
    return agent.runs ? to.run / from.run : to.walk / from.walk;
}

/// The seats of the stands; or else the cells of a lattice, so that nobody starts on another.
std::vector<glm::vec2> starting_places(const SquarePlan& square,
                                       const std::optional<CartMotion>& cart, Random& random) {
    std::vector<glm::vec2> places;
    const Ring& ring = square.ring;
    for (int row = 0;
         square.piece == SetPiece::wave && static_cast<float>(row) + 0.5F < ring.outer - ring.inner;
         ++row) {
        const float radius = ring.inner + static_cast<float>(row) + 0.5F;
        const int seats = static_cast<int>(full_turn * radius / seat_width);
        for (int seat = 0; seat < seats; ++seat) {
            const float angle = full_turn * static_cast<float>(seat) / static_cast<float>(seats);
            places.emplace_back(radius * std::cos(angle), radius * std::sin(angle));
        }
    }
    constexpr float cell = 1.2F;
    const int cells =
        square.piece == SetPiece::wave ? -1 : static_cast<int>((square.half_size - 1) / cell);
    for (int row = -cells; row <= cells; ++row) {
        for (int column = -cells; column <= cells; ++column) {
            const glm::vec2 place =
                cell * glm::vec2(column, row) +
                glm::vec2{random.between(-0.22F, 0.22F), random.between(-0.22F, 0.22F)};
            if (square.is_clear(place, 0.5F) &&
                (ring.outer == 0 || glm::length(place) < ring.outer) &&
                (!cart || glm::distance(place, cart->position) > CartMotion::radius + 0.5F)) {
                places.push_back(place);
            }
        }
    }
    return places;
}

}  // namespace

Agent Visitors::new_visitor(std::size_t leader, bool child, bool runs) {
    Agent agent;
    agent.identity = random_.bits() | 1;
    agent.random = Random(random_.bits());
    agent.since_thought = random_.between(0, Agent::thought_seconds);
    agent.leader = static_cast<std::uint32_t>(leader);
    agent.stature = child ? random_.between(0.6F, 0.72F) : random_.between(0.92F, 1.08F);
    agent.runs = runs;
    const float usual =
        runs ? agent.stature * random_.between(2.4F, 3.4F) : random_.between(0.9F, 1.35F);
    agent.pace = usual * pace_ratio(agent, paces_, {});
    return agent;
}

void Visitors::new_party(std::span<Agent> agents, std::size_t first, std::size_t size) {
    for (std::size_t member = 0; member < size; ++member) {
        const bool child = random_.chance(member != 0 ? 0.35F : size == 1 ? 0.06F : 0);
        Agent& agent = agents[first + member] =
            new_visitor(first, child, size == 1 && random_.chance(child ? 0.7F : 0.06F));
        agent.pace *= member == 0 && size > 1 ? 0.85F : 1;
        agent.side = member == 1 ? abreast : member == 2 ? -abreast : 0;
        if (member == 1 && child && physique_.carries_children && random_.chance(0.3F)) {
            agent.mount = Mount::shoulders;
            agent.stature = 0.58F * agents[first].stature;
        }
    }
}

std::vector<Agent> Visitors::fill(const SquarePlan& square, const std::optional<CartMotion>& cart,
                                  std::size_t count) {
    std::vector<Agent> agents(count);
    std::size_t crew = 0;
    for (; cart && crew < 3; ++crew) {
        Agent& agent = agents[crew] = new_visitor(crew, crew == 2, false);
        agent.activity = Activity::riding;
        agent.mount = crew == 0 ? Mount::cart_handles : Mount::cart_bed;
        agent.position = cart->position;
    }
    scatter(square, agents, crew, starting_places(square, cart, random_));
    return agents;
}

void Visitors::scatter(const SquarePlan& square, std::span<Agent> agents, std::size_t first,
                       std::span<const glm::vec2> places) {
    // Parties and empty places, in a random order, take up all the places.
    const bool alone = square.ring.outer != 0;
    std::vector<std::size_t> sizes(places.size() - (agents.size() - first), 0);
    for (std::size_t left = agents.size() - first; left != 0; left -= sizes.back()) {
        sizes.push_back(std::min<std::size_t>(left, alone || random_.chance(0.55F) ? 1
                                                    : random_.chance(0.65F)        ? 2
                                                                                   : 3));
    }
    const auto shuffle = [&](auto& items) {
        for (std::size_t i = items.size(); i > 1; --i) {
            std::swap(items[i - 1], items[random_.below(i)]);
        }
    };
    shuffle(sizes);
    std::vector<std::span<const glm::vec2>> parties;
    for (const std::size_t size : sizes) {
        size != 0 ? parties.push_back(places.first(size)) : void();
        places = places.subspan(std::max<std::size_t>(size, 1));
    }
    shuffle(parties);

    for (const std::span<const glm::vec2> party : parties) {
        new_party(agents, first, party.size());
        const Agent& leader = agents[first];
        for (const glm::vec2 place : party) {
            Agent& agent = agents[first++];
            agent.position = place;
            if (square.piece == SetPiece::wave) {
                agent.activity = Activity::watching;
                agent.facing = -glm::normalize(place);
                agent.height = square.ring.rise * std::ceil(glm::length(place) - square.ring.inner);
                agent.since_thought *= 2;
                continue;
            }
            start_errand(agent, square);
            agent.facing =
                &agent != &leader ? leader.facing : direction_or(agent.goal - place, {0, 1});
            if (agent.activity == Activity::streaming) {
                agent.side = random_.chance(0.5F) ? 1 : -1;
                agent.facing = agent.side * right_of(glm::normalize(place));
                agent.pace /= agent.runs ? 2.2F : 1;
            } else if (agent.mount != Mount::none) {
                agent.activity = Activity::riding;
            } else if (&agent == &leader ? random_.chance(0.15F)
                                         : leader.activity == Activity::resting) {
                agent.activity = Activity::resting;
                agent.patience = random_.between(0, 10);
            }
            agent.speed = agent.activity == Activity::resting || agent.mount != Mount::none
                              ? 0
                              : 0.7F * agent.pace;
            agent.course = {agent.facing, agent.speed};
        }
    }
}

void Visitors::exchange(const SquarePlan& square, std::span<Agent> agents) {
    std::span<Agent> vacant;
    for (std::size_t first = 0, end = 0; first < agents.size(); first = end) {
        bool gone = true;
        for (; end < agents.size() && agents[end].leader == first; ++end) {
            Agent& agent = agents[end];
            if (agents[agent.mount == Mount::shoulders ? first : end].activity == Activity::away) {
                departures_ += agent.identity != 0 ? 1 : 0;
                agent.identity = 0;
                agent.activity = Activity::away;
            }
            gone = gone && agent.identity == 0;
        }
        vacant = gone ? agents.subspan(first, end - first) : vacant;
    }
    if (vacant.empty() || square.piece != SetPiece::market) {
        return;
    }
    const std::size_t number = random_.below(square.gates.size());
    const Gate& gate = square.gates[number];
    constexpr float lane = -1.45F;
    if (std::any_of(agents.begin(), agents.end(), [&](const Agent& agent) {
            return agent.is_on_foot() &&
                   glm::distance(agent.position, gate.place(out_of_sight, lane)) < 1.6F;
        })) {
        return;
    }
    new_party(agents, vacant[0].leader, vacant.size());
    for (Agent& agent : vacant) {
        agent.activity = agent.mount == Mount::none ? Activity::entering : Activity::riding;
        agent.gate = static_cast<std::uint32_t>(number);
        agent.position = gate.place(out_of_sight, lane - agent.side);
        agent.facing = -gate.outward;
        agent.speed = agent.mount == Mount::none ? agent.pace : 0;
        agent.course = {agent.facing, agent.speed};
        agent.goal = gate.place(-5, lane - agent.side);
        ++arrivals_;
    }
}

void Visitors::set_paces(Paces paces, std::span<Agent> agents) {
    paces = {std::clamp(paces.walk, 0.3F, 2.5F), std::clamp(paces.run, 0.3F, 4.0F)};
    for (Agent& agent : agents) {
        const float ratio = pace_ratio(agent, paces, paces_);
        agent.pace *= ratio;
        agent.speed *= ratio;
    }
    paces_ = paces;
}

}  // namespace demo
