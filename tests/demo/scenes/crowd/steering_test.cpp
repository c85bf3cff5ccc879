#include "scenes/crowd/steering/steering.hpp"

#include "support/catch.hpp"

#include <orrery/hierarchy.hpp>

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace {

using demo::Activity;
using demo::Agent;

std::vector<Agent> present(const demo::Steering& steering) {
    std::vector<Agent> agents;
    std::copy_if(steering.agents().begin(), steering.agents().end(), std::back_inserter(agents),
                 [](const Agent& agent) { return agent.activity != Activity::away; });
    return agents;
}

bool in_a_passage(const demo::SquarePlan& square, const Agent& agent) {
    return std::any_of(square.gates.begin(), square.gates.end(), [&](const demo::Gate& gate) {
        const glm::vec2 offset = agent.position - gate.mouth;
        const float across = std::abs(glm::dot(offset, demo::right_of(gate.outward)));
        return glm::dot(offset, gate.outward) > -1 &&
               across + agent.radius() < demo::Gate::half_width;
    });
}

}  // namespace

TEST_CASE("the grid finds every point that a search of them all does") {
    demo::Random random(3);
    std::vector<glm::vec2> points(400);
    for (glm::vec2& point : points) {
        point = {random.between(-25, 25), random.between(-25, 25)};
    }
    demo::Grid grid(20, 2);
    grid.assign(points);
    for (const glm::vec2& place : points) {
        const float radius = random.between(0, 6);
        std::vector<int> visits(points.size());
        grid.visit_near(place, radius, [&](std::size_t index) { ++visits[index]; });
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const int least = glm::distance(points[i], place) <= radius ? 1 : 0;
            wrong += visits[i] < least || visits[i] > 1 ? 1 : 0;
        }
        REQUIRE(wrong == 0);
    }
}

TEST_CASE("every agent starts in the square, however few or many there are") {
    const std::size_t count = GENERATE(1, 2, 320, 2000, 20'000);
    const demo::Steering steering(static_cast<demo::SetPiece>(GENERATE(0, 1, 2, 3)), count, 5);
    CHECK(present(steering).size() == count);
}

TEST_CASE("agents arrive at their goals, and no jam builds up") {
    const orrery::Hierarchy jobs({.threads = 1});
    demo::Steering steering(demo::SetPiece::market, 500, 1);
    std::set<std::uint64_t> yet_to_arrive;
    for (const Agent& agent : steering.agents()) {
        if (agent.activity == Activity::walking && agent.side == 0) {
            yet_to_arrive.insert(agent.identity);
        }
    }
    REQUIRE(yet_to_arrive.size() > 200);

    // Of those who lead a party. The square is 45 m across, and nobody strolls under 0.9 m/s.
    float farthest_stop = 0;
    for (int step = 0; step < 150 * 20; ++step) {
        const std::vector<Agent> before(steering.agents().begin(), steering.agents().end());
        steering.advance(0.05F, jobs);
        for (std::size_t i = 0; i < before.size(); ++i) {
            const Agent& agent = steering.agents()[i];
            if (agent.side == 0 && before[i].activity == Activity::walking &&
                agent.activity == Activity::resting) {
                farthest_stop =
                    std::max(farthest_stop, glm::distance(agent.position, before[i].goal));
                yet_to_arrive.erase(agent.identity);
            }
        }
    }
    CHECK(yet_to_arrive.empty());
    CHECK(farthest_stop < 2);
    const auto stuck = [](const Agent& agent) {
        return agent.activity == Activity::walking && agent.speed < 0.1F;
    };
    CHECK(std::count_if(steering.agents().begin(), steering.agents().end(), stuck) < 20);
}

TEST_CASE("agents keep apart, and out of obstacles and walls, at any tick rate") {
    const float tick = GENERATE(1.0F / 60, 1.0F / 20, 0.5F);
    const orrery::Hierarchy jobs({.threads = 1});
    demo::Steering steering(demo::SetPiece::market, 500, 2);
    const demo::SquarePlan& square = steering.square();

    float closest = 1;  // As a share of the distance at which two would touch.
    float deepest = 0;
    std::size_t touching = 0;
    std::size_t in_walls = 0;
    std::size_t looks = 0;
    for (int half_second = 0; half_second < 80; ++half_second) {
        for (long step = 0; step < std::lround(0.5F / tick); ++step) {
            steering.advance(tick, jobs);
        }
        std::vector<Agent> agents = present(steering);
        std::erase_if(agents, [](const Agent& agent) { return !agent.is_on_foot(); });
        for (std::size_t i = 0; i < agents.size(); ++i, ++looks) {
            const Agent& agent = agents[i];
            for (std::size_t other = 0; other < i; ++other) {
                const float apart = glm::distance(agent.position, agents[other].position) /
                                    (agent.radius() + agents[other].radius());
                closest = std::min(closest, apart);
                touching += apart < 1 ? 2 : 0;
            }
            for (const demo::Obstacle& obstacle : square.obstacles) {
                deepest = std::max(deepest, obstacle.radius + agent.radius() -
                                                glm::distance(agent.position, obstacle.centre));
            }
            const float reach = std::max(std::abs(agent.position.x), std::abs(agent.position.y));
            in_walls +=
                reach + agent.radius() > square.half_size && !in_a_passage(square, agent) ? 1 : 0;
        }
    }
    // Placed at random, over a quarter of them would be touching another.
    CHECK(static_cast<double>(touching) / static_cast<double>(looks) < 0.02);
    CHECK(closest > 0.75F);
    CHECK(deepest < 1e-3F);
    CHECK(in_walls == 0);
}

TEST_CASE("visitors leave and newcomers arrive out of sight, at the far end of a gate") {
    const orrery::Hierarchy jobs({.threads = 1});
    demo::Steering steering(demo::SetPiece::market, 300, 3);
    const auto hidden = [&](const Agent& agent) {
        const float reach = std::max(std::abs(agent.position.x), std::abs(agent.position.y));
        return reach - agent.radius() > steering.square().half_size + demo::Gate::depth;
    };
    std::size_t left = 0;
    std::size_t came = 0;
    for (int step = 0; step < 120 * 20; ++step) {
        const std::vector<Agent> before(steering.agents().begin(), steering.agents().end());
        steering.advance(0.05F, jobs);
        for (std::size_t i = 0; i < before.size(); ++i) {
            const Agent& now = steering.agents()[i];
            if (now.identity != before[i].identity) {
                left += before[i].identity != 0 ? 1 : 0;
                came += now.identity != 0 ? 1 : 0;
                REQUIRE(hidden(before[before[i].mount == demo::Mount::shoulders ? now.leader : i]));
                REQUIRE(hidden(now.mount == demo::Mount::shoulders ? steering.agents()[now.leader]
                                                                   : now));
            }
        }
    }
    CHECK(left > 30);
    CHECK(steering.visitors().departures() == left);
    CHECK(steering.visitors().arrivals() == came);
    CHECK(present(steering).size() == 300 - left + came);
    CHECK(present(steering).size() > 280);
}
