// What a watcher sees people do, counted on seeded runs.

#include "scenes/crowd/steering/steering.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

void steer_for(Steering& steering, float seconds, const Meddling& meddling = {}) {
    steering.advance(seconds, orrery::Hierarchy({.threads = 1}), meddling);
}

template <class Test>
double count_agents(const Steering& steering, const Test& test) {
    return static_cast<double>(
        std::count_if(steering.agents().begin(), steering.agents().end(),
                      [&](const Agent& agent) { return agent.is_on_foot() && test(agent); }));
}

double count_near(const Steering& steering, glm::vec2 place, float radius) {
    return count_agents(steering, [&](const Agent& agent) {
        return glm::distance(agent.position, place) < radius;
    });
}

/// Of those who are up to 6 m straight ahead of someone, the share that goes the same way.
double share_in_lane(const Steering& steering) {
    double same = 0, all = 0;
    for (const Agent& one : steering.agents().subspan(3)) {
        for (const Agent& other : steering.agents().subspan(3)) {
            if (&one != &other && glm::distance(one.position, other.position) < 6 &&
                std::abs(glm::length(one.position) - glm::length(other.position)) < 0.6F) {
                same += one.side == other.side ? 1 : 0;
                ++all;
            }
        }
    }
    return same / all;
}

TEST_CASE("two streams that start mixed sort themselves into lanes, and keep moving") {
    Steering steering(SetPiece::streams, 800, 1);
    CHECK(share_in_lane(steering) == Approx(0.5).margin(0.05));
    steer_for(steering, 30);
    CHECK(share_in_lane(steering) > 0.9);
    CHECK(count_agents(steering, [](const Agent& agent) { return agent.speed > 0.5F; }) > 720);
}

TEST_CASE("in an evacuation a queue forms at each gate, faces it, and drains") {
    Steering steering(SetPiece::evacuation, 1200, 1);
    const Gate& gate = steering.square().gates.front();
    const double before = count_near(steering, gate.mouth, 8);
    steer_for(steering, 22);
    const double queue = count_near(steering, gate.mouth, 8);
    CHECK(queue > 4 * before);
    CHECK(count_agents(steering, [&](const Agent& agent) {
              return glm::distance(agent.position, gate.mouth) < 8 &&
                     agent.speed < 0.6F * agent.pace &&
                     glm::dot(agent.facing, glm::normalize(gate.place(2, 0) - agent.position)) >
                         0.5F;
          }) > 0.6 * queue);
    steer_for(steering, 130);
    CHECK(steering.visitors().departures() == 1200);
}

TEST_CASE("on market day parties keep together, and the avenues carry traffic on their right") {
    Steering steering(SetPiece::market, 2000, 1);
    steer_for(steering, 40);
    const auto to_leader = [&](const Agent& agent) {
        return glm::distance(agent.position, steering.agents()[agent.leader].position);
    };
    const double companions =
        count_agents(steering, [](const Agent& agent) { return agent.side != 0; });
    CHECK(companions > 500);
    CHECK(count_agents(steering, [&](const Agent& agent) {
              return agent.side != 0 && to_leader(agent) < 2.5F;
          }) > 0.85 * companions);

    const auto on_avenue = [&](float side) {
        return count_agents(steering, [&](const Agent& agent) {
            const float offset =
                side * glm::dot(agent.position, right_of(glm::round(agent.facing)));
            return agent.speed > 0.5F && glm::length(agent.position) > 12 &&
                   std::max(std::abs(agent.facing.x), std::abs(agent.facing.y)) > 0.9F &&
                   offset > 0 && offset < 6;
        });
    };
    CHECK(on_avenue(1) > 80);
    CHECK(on_avenue(1) > 3 * on_avenue(-1));
}

TEST_CASE("a show draws a crowd round it, a bang clears the place, and then life goes on") {
    Steering steering(SetPiece::market, 2000, 1);
    const glm::vec2 place(0, 25);
    const double usual = count_near(steering, place, 7);
    steer_for(steering, 16, {Stir{Stir::Kind::gather, place}});
    CHECK(count_near(steering, place, 7) > 3 * usual);
    CHECK(count_near(steering, place, 1.5F) <= 1);
    steer_for(steering, 6, {Stir{Stir::Kind::scatter, place}});
    CHECK(count_near(steering, place, 7) < 0.25 * usual);
    steer_for(steering, 25);
    CHECK(count_near(steering, place, 7) > 0.5 * usual);
    CHECK(count_agents(steering, [](const Agent& agent) { return agent.stirred > 0; }) == 0);
}

TEST_CASE("the cart goes where it is dragged, and runs nobody over") {
    Steering steering(SetPiece::market, 1000, 1);
    const glm::vec2 goal(1, 28);
    glm::vec2 cart(0);
    for (int step = 0; step < 200; ++step) {
        steer_for(steering, 0.05F, {.cart_goal = goal});
        cart = steering.agents().front().position;
        REQUIRE(count_near(steering, cart, CartMotion::radius - 0.3F) == 0);
    }
    CHECK(glm::distance(cart, goal) < 1);
}

TEST_CASE("the wave is one sector of the stands, which goes round from where it is started") {
    Steering steering(SetPiece::wave, 1000, 1);
    const auto cheering = [&] {
        glm::vec2 sum(0);
        float count = 0;
        for (const Agent& agent : steering.agents()) {
            sum += agent.cheering ? glm::normalize(agent.position) : glm::vec2(0);
            count += agent.cheering ? 1 : 0;
        }
        CHECK(count == Approx(160).margin(60));
        CHECK(glm::length(sum) > 0.9F * count);
        return std::atan2(sum.y, sum.x);
    };
    steer_for(steering, 0.65F, {Stir{.place = {5, 0}}});
    CHECK(cheering() == Approx(0).margin(0.1));
    steer_for(steering, 2);
    CHECK(cheering() ==
          Approx(2 * 13 / (steering.square().ring.inner + steering.square().ring.outer) * 2)
              .margin(0.1));
}

}  // namespace
}  // namespace demo
