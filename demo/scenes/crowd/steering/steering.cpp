#include "scenes/crowd/steering/steering.hpp"
#include "scenes/crowd/steering/avoidance.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace demo {
namespace {

/// With fewer people, none is spared for the cart.
constexpr std::size_t least_with_cart = 50;
/// Of the wave, at the middle of the stands, in metres.
constexpr float wave_speed = 13, wave_width = 22;

}  // namespace

Steering::Steering(SetPiece piece, std::size_t count, std::uint64_t seed, const Physique& physique)
    : square_(plan_square(piece, count, seed)),
      cart_(count >= least_with_cart && piece <= SetPiece::streams
                ? std::optional(CartMotion(square_))
                : std::nullopt),
      visitors_(~seed, physique),
      agents_(visitors_.fill(square_, cart_, count)),
      next_(count),
      grid_(square_.half_size + out_of_sight, 1.5F),
      wave_start_(-0.55F * full_turn) {}

void Steering::advance(float seconds, const orrery::Hierarchy& jobs, const Meddling& meddling) {
    if (meddling.stir) {
        stir_ = square_.piece == SetPiece::wave ? std::nullopt : meddling.stir;
        stir_time_ = time_;
        wave_start_ = std::atan2(meddling.stir->place.y, meddling.stir->place.x);
        for (Agent& agent : agents_) {
            if (glm::distance(agent.position, meddling.stir->place) < meddling.stir->reach()) {
                react(agent, *meddling.stir, square_);
            }
        }
    }
    const float steps = std::ceil(seconds / (1.001F * Agent::thought_seconds));
    for (int left = static_cast<int>(steps); left > 0; --left) {
        if (cart_) {
            cart_->advance(square_, meddling.cart_goal, seconds / steps);
        }
        step(seconds / steps, jobs);
    }
    if (stir_ && stir_age() > stir_->seconds()) {
        stir_.reset();
    }
}

void Steering::step(float seconds, const orrery::Hierarchy& jobs) {
    time_ += seconds;
    grid_.assign({agents_, &Agent::position});
    jobs.parallel_for(agents_.size(), 128, [&](std::size_t first, std::size_t count) {
        for (std::size_t i = first; i < first + count; ++i) {
            move(i, next_[i] = agents_[i], seconds);
        }
    });
    agents_.swap(next_);
    visitors_.exchange(square_, agents_);
}

void Steering::move(std::size_t index, Agent& agent, float seconds) const {
    if (agent.is_on_foot()) {
        agent.since_thought += seconds;
        if (agent.since_thought >= Agent::thought_seconds) {
            agent.since_thought -= Agent::thought_seconds;
            choose_course(index, agent);
        }
        walk(agent, seconds);
        keep_inside(agent);
    } else if (agent.activity == Activity::watching) {
        join_wave(agent);
    } else if (agent.mount == Mount::shoulders) {
        agent.position = agents_[agent.leader].position;
    } else if (agent.activity == Activity::riding && cart_) {
        agent.position = cart_->position;
        agent.speed = agent.mount == Mount::cart_handles ? cart_->speed : 0;
    }
}

/// Falls in behind those who are going its way, and out of line with those who are not. That is
/// all that there is to lanes.
glm::vec2 Steering::lane_shift(const Agent& agent, glm::vec2 aim) const {
    if (agent.activity != Activity::streaming && agent.corners == 0) {
        return {0, 0};
    }
    constexpr float reach = 3;
    const glm::vec2 way = direction_or(aim - agent.position, agent.facing);
    const float most = agent.corners == 0 ? 0.45F : 0.08F;
    float pull = 0;
    grid_.visit_near(agent.position + way * 1.5F, reach, [&](std::size_t neighbour) {
        const Agent& other = agents_[neighbour];
        const float aside = glm::dot(other.position - agent.position, right_of(way)) / reach;
        pull += other.is_on_foot() && std::abs(aside) < 1
                    ? aside * (1 - std::abs(aside)) * glm::dot(other.velocity(), way)
                    : 0;
    });
    return right_of(way) * std::clamp(0.3F * pull, -most, most) *
           glm::distance(aim, agent.position);
}

void Steering::choose_course(std::size_t index, Agent& agent) const {
    if (cart_ && cart_->speed > 1 && agent.stirred < 1 && agent.activity != Activity::entering &&
        !agent.is_bound_for_gate()) {
        const glm::vec2 offset = agent.position - cart_->position, aside = right_of(cart_->facing);
        const float ahead = glm::dot(offset, cart_->facing), across = glm::dot(offset, aside);
        if (ahead > 0 && ahead < 2 + 1.5F * cart_->speed &&
            std::abs(across) < CartMotion::radius + 0.6F) {
            flee(agent, cart_->position, aside * (std::copysign(4.0F, across) - across), square_);
        }
    }
    const glm::vec2 aim =
        think(agent, agent.leader != index ? &agents_[agent.leader] : nullptr, square_, time_);
    Avoidance avoidance(agent, aim + lane_shift(agent, aim));

    const float look = agent.activity == Activity::resting ? 0 : Avoidance::horizon;
    const float to_goal = glm::distance(agent.position, agent.goal);
    bool queues = false;
    grid_.visit_near(
        agent.position + agent.facing * look / 2.0F, look / 2 + 0.8F, [&](std::size_t neighbour) {
            if (const Agent& other = agents_[neighbour]; neighbour != index && other.is_on_foot()) {
                avoidance.avoid(other.position, other.radius(), other.velocity(), 0.5F);
                queues = queues || (agent.is_bound_for_gate() && other.is_bound_for_gate() &&
                                    glm::distance(other.position, agent.position) < 1.2F &&
                                    glm::distance(other.position, agent.goal) < to_goal - 0.3F);
            }
        });
    square_.visit_obstacles(agent.position, look + agent.radius(), [&](const Obstacle& obstacle) {
        avoidance.avoid(obstacle.centre, obstacle.radius, {0, 0}, 0);
    });
    if (cart_) {
        avoidance.avoid(cart_->position, CartMotion::radius, cart_->facing * cart_->speed, 0);
    }
    if (stir_ && stir_->kind == Stir::Kind::gather) {
        avoidance.avoid(stir_->place, 1.8F, {0, 0}, 0.03F);
    }
    agent.course = avoidance.course(agent, queues);
}

/// It runs last, so that no push can undo it.
void Steering::keep_inside(Agent& agent) const {
    if (cart_) {
        keep_off(agent.position, cart_->position, CartMotion::radius + agent.radius());
    }
    keep_off_obstacles(agent.position, agent.radius(), square_);
    if (agent.activity == Activity::entering || agent.activity == Activity::leaving ||
        agent.activity == Activity::away) {
        const Gate& gate = square_.gates[agent.gate];
        const glm::vec2 offset = agent.position - gate.mouth;
        const float limit = Gate::half_width - wall_margin;
        const float across = glm::dot(offset, right_of(gate.outward));
        agent.position =
            gate.place(glm::dot(offset, gate.outward), std::clamp(across, -limit, limit));
    } else {
        const float limit = square_.half_size - wall_margin;
        agent.position = glm::clamp(agent.position, -limit, limit);
    }
}

void Steering::join_wave(Agent& agent) const {
    const Ring& ring = square_.ring;
    const float middle = (ring.inner + ring.outer) / 2;
    const float front = wave_start_ + wave_speed * (stir_age() + agent.since_thought) / middle;
    const float behind =
        middle * full_turn *
        glm::fract((front - std::atan2(agent.position.y, agent.position.x)) / full_turn) /
        wave_width;
    agent.cheering = behind < 0.8F;
    const float leap =
        behind > 0.2F && behind < 0.8F ? 5.5F * (behind - 0.2F) * (0.8F - behind) : 0;
    agent.height = ring.rise * std::ceil(glm::length(agent.position) - ring.inner) +
                   1.3F * leap * agent.stature;
}

std::optional<glm::vec3> Steering::sight_of(std::size_t index) const {
    const Agent& agent = agents_[index];
    if (stir_ && glm::distance(stir_->place, agent.position) < stir_->reach() + 10) {
        return on_ground(stir_->place, 1.6F);
    }
    if (cart_ && agent.is_on_foot() &&
        glm::distance(cart_->position, agent.position) < 4 + 2 * cart_->speed) {
        return on_ground(cart_->position, 1.9F);
    }
    // Companions chat, now and then.
    const std::size_t other =
        agent.leader != index ? agent.leader : std::min(index + 1, agents_.size() - 1);
    if (other != index && agents_[other].leader == agent.leader && agent.is_on_foot() &&
        agents_[other].is_on_foot() && std::fmod(time_ + agent.leader, 7) < 2.5) {
        return on_ground(agents_[other].position, 1.5F * agents_[other].stature);
    }
    return std::nullopt;
}

}  // namespace demo
