// A rig's instances, and the calls that choose what they play.
#include <orrery/animation/rig.hpp>

#include "animation/assets.hpp"
#include "animation/roster.hpp"
#include "animation/skeleton_data.hpp"
#include "jobs/float_mode.hpp"

#include <algorithm>
#include <utility>

namespace orrery {
namespace {

using detail::Access;
using detail::Actor;
using detail::Roster;

Status refuse_call(const Hierarchy& scene, const char* call, Error error, std::size_t index = 0,
                   Node node = {}) {
    return detail::refuse(Access::scene(scene), call,
                          {error, static_cast<std::uint32_t>(index), node});
}

std::optional<std::size_t> place_of(const Roster* roster, Instance instance) {
    return roster ? roster->find(instance) : std::nullopt;
}

/// The layers of an instance's latest blend: none if it is dead or has played nothing.
std::span<const Layer> latest_blend(const Roster* roster, Instance instance) {
    const auto place = place_of(roster, instance);
    return place ? roster->actor(*place).playback.latest() : std::span<const Layer>();
}

/// For a weight or a length of time.
Error check_amount(double amount) {
    if (!detail::finite(amount)) {
        return Error::not_finite;
    }
    return amount < 0 ? Error::invalid_argument : Error::none;
}

Error check_layer(const Layer& layer, std::size_t joints) {
    if (!detail::finite(layer.time) || !detail::finite(layer.speed)) {
        return Error::not_finite;
    }
    if (layer.clip.joint_count() > joints || layer.wrap > Wrap::ping_pong) {
        return Error::invalid_argument;
    }
    if (const std::size_t weights = layer.joint_weights.values().size();
        weights != 0 && weights != joints) {
        return Error::size_mismatch;
    }
    return check_amount(layer.weight);
}

/// For a new speed or time.
Error check_setting(const Roster* roster, std::optional<std::size_t> place, std::size_t layer,
                    double value) {
    if (!place) {
        return Error::dead_handle;
    }
    if (layer >= roster->actor(*place).playback.latest().size()) {
        return Error::invalid_argument;
    }
    return detail::finite(value) ? Error::none : Error::not_finite;
}

void destroy_living(detail::Scene& scene, std::span<const Node> nodes) {
    for (const Node node : nodes) {
        if (detail::alive(scene, node)) {
            detail::destroy(scene, node);
        }
    }
}

/// Makes all the nodes, or none. The hierarchy reports a refusal.
bool create_joints(detail::Scene& scene, Node parent, const detail::SkeletonData& skeleton,
                   std::span<Node> nodes) {
    const detail::Values rest{detail::Channel::transform, skeleton.rest.data(),
                              skeleton.rest.size(), sizeof(detail::Trs)};
    if (!detail::create_many(scene, parent, skeleton.parents, rest, nodes)) {
        return false;
    }
    for (const detail::RestMatrix& matrix : skeleton.matrices) {
        if (!detail::set_local(scene, nodes[matrix.joint], matrix.local)) {
            destroy_living(scene, nodes);
            return false;
        }
    }
    return true;
}

}  // namespace

Rig::Rig(Skeleton skeleton, Allocator* allocator) noexcept
    : skeleton_(std::move(skeleton)), allocator_(allocator) {}

Rig::~Rig() { Roster::destroy(roster_); }

Rig::Rig(Rig&& other) noexcept { *this = std::move(other); }

Rig& Rig::operator=(Rig&& other) noexcept {
    skeleton_ = std::exchange(other.skeleton_, {});
    allocator_ = std::exchange(other.allocator_, nullptr);
    Roster::destroy(std::exchange(roster_, std::exchange(other.roster_, nullptr)));
    return *this;
}

bool Rig::make_roster() noexcept {
    if (!roster_) {
        roster_ = Roster::create(allocator_, skeleton_.joint_count());
    }
    return roster_ != nullptr;
}

Instance Rig::spawn(Hierarchy& scene, Node parent) noexcept {
    if (parent && !detail::alive(Access::scene(scene), parent)) {
        refuse_call(scene, "Rig::spawn", Error::dead_handle, 0, parent);
        return {};
    }
    const auto nodes = make_roster() ? roster_->prepare() : std::nullopt;
    if (!nodes) {
        refuse_call(scene, "Rig::spawn", Error::no_memory);
        return {};
    }
    const detail::SkeletonData* skeleton = detail::Assets::data(skeleton_);
    if (skeleton && !create_joints(Access::scene(scene), parent, *skeleton, *nodes)) {
        return {};
    }
    return roster_->add();
}

Instance Rig::adopt(const Hierarchy& scene, std::span<const Node> joints) noexcept {
    if (joints.size() != skeleton_.joint_count()) {
        refuse_call(scene, "Rig::adopt", Error::size_mismatch);
        return {};
    }
    if (roster_ && roster_->holds(joints.data())) {
        refuse_call(scene, "Rig::adopt", Error::invalid_argument);
        return {};
    }
    for (std::size_t i = 0; i < joints.size(); ++i) {
        if (joints[i] && !detail::alive(Access::scene(scene), joints[i])) {
            refuse_call(scene, "Rig::adopt", Error::dead_handle, i, joints[i]);
            return {};
        }
    }
    const auto nodes = make_roster() ? roster_->prepare() : std::nullopt;
    if (!nodes) {
        refuse_call(scene, "Rig::adopt", Error::no_memory);
        return {};
    }
    std::copy(joints.begin(), joints.end(), nodes->begin());
    return roster_->add();
}

Status Rig::despawn(Hierarchy& scene, Instance instance) noexcept {
    const auto place = place_of(roster_, instance);
    if (!place) {
        return refuse_call(scene, "Rig::despawn", Error::dead_handle);
    }
    destroy_living(Access::scene(scene), roster_->nodes(*place));
    roster_->remove(*place);
    return {};
}

Status Rig::reserve(const Hierarchy& scene, std::size_t count) noexcept {
    if (count > max_nodes / std::max<std::size_t>(skeleton_.joint_count(), 1)) {
        return refuse_call(scene, "Rig::reserve", Error::node_limit);
    }
    if (!make_roster() || !roster_->reserve(count)) {
        return refuse_call(scene, "Rig::reserve", Error::no_memory);
    }
    return {};
}

bool Rig::alive(Instance instance) const noexcept {
    return place_of(roster_, instance).has_value();
}

std::size_t Rig::size() const noexcept { return roster_ ? roster_->size() : 0; }

Node Rig::joint(Instance instance, std::size_t joint) const noexcept {
    // Null would make a root of whatever was to be attached.
    constexpr Node dead = Node::from_bits(UINT64_MAX);
    const std::span<const Node> nodes = joints(instance);
    return joint < nodes.size() && nodes[joint] ? nodes[joint] : dead;
}

std::span<const Node> Rig::joints(Instance instance) const noexcept {
    const auto place = place_of(roster_, instance);
    return place ? roster_->nodes(*place) : std::span<const Node>();
}

Status Rig::play(const Hierarchy& scene, Instance instance, const Layer& layer,
                 double fade_seconds) noexcept {
    return start(scene, "Rig::play", instance, {&layer, 1}, fade_seconds);
}

Status Rig::blend(const Hierarchy& scene, Instance instance, std::span<const Layer> layers,
                  double fade_seconds) noexcept {
    return start(scene, "Rig::blend", instance, layers, fade_seconds);
}

Status Rig::start(const Hierarchy& scene, const char* call, Instance instance,
                  std::span<const Layer> layers, double fade_seconds) noexcept {
    const detail::StandardFloatMode mode;
    const auto place = place_of(roster_, instance);
    if (!place) {
        return refuse_call(scene, call, Error::dead_handle);
    }
    if (layers.empty() || layers.size() > max_layers) {
        return refuse_call(scene, call, Error::invalid_argument,
                           std::min(layers.size(), max_layers));
    }
    if (const Error error = check_amount(fade_seconds); error != Error::none) {
        return refuse_call(scene, call, error);
    }
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (const Error error = check_layer(layers[i], skeleton_.joint_count());
            error != Error::none) {
            return refuse_call(scene, call, error, i);
        }
    }
    Actor& actor = roster_->actor(*place);
    actor.playback.start(layers, fade_seconds);
    actor.edited = true;
    roster_->settle(*place);
    return {};
}

Status Rig::set_weights(const Hierarchy& scene, Instance instance,
                        std::span<const float> weights) noexcept {
    const auto place = place_of(roster_, instance);
    if (!place) {
        return refuse_call(scene, "Rig::set_weights", Error::dead_handle);
    }
    const std::span<Layer> layers = roster_->actor(*place).playback.latest();
    if (weights.size() != layers.size()) {
        return refuse_call(scene, "Rig::set_weights", Error::size_mismatch);
    }
    for (std::size_t i = 0; i < weights.size(); ++i) {
        if (const Error error = check_amount(weights[i]); error != Error::none) {
            return refuse_call(scene, "Rig::set_weights", error, i);
        }
    }
    for (std::size_t i = 0; i < weights.size(); ++i) {
        layers[i].weight = weights[i];
    }
    return {};
}

Status Rig::set_speed(const Hierarchy& scene, Instance instance, double speed,
                      std::size_t layer) noexcept {
    const auto place = place_of(roster_, instance);
    if (const Error error = check_setting(roster_, place, layer, speed); error != Error::none) {
        return refuse_call(scene, "Rig::set_speed", error);
    }
    roster_->actor(*place).playback.latest()[layer].speed = speed;
    return {};
}

Status Rig::set_time(const Hierarchy& scene, Instance instance, double time,
                     std::size_t layer) noexcept {
    const detail::StandardFloatMode mode;
    const auto place = place_of(roster_, instance);
    if (const Error error = check_setting(roster_, place, layer, time); error != Error::none) {
        return refuse_call(scene, "Rig::set_time", error);
    }
    Actor& actor = roster_->actor(*place);
    detail::set_clock(actor.playback.latest()[layer], time);
    actor.edited = true;
    roster_->settle(*place);
    return {};
}

Status Rig::set_paused(const Hierarchy& scene, Instance instance, bool paused) noexcept {
    const auto place = place_of(roster_, instance);
    if (!place) {
        return refuse_call(scene, "Rig::set_paused", Error::dead_handle);
    }
    roster_->actor(*place).paused = paused;
    roster_->settle(*place);
    return {};
}

bool Rig::paused(Instance instance) const noexcept {
    const auto place = place_of(roster_, instance);
    return place && roster_->actor(*place).paused;
}

double Rig::time(Instance instance, std::size_t layer) const noexcept {
    const detail::StandardFloatMode mode;
    const std::span<const Layer> layers = latest_blend(roster_, instance);
    return layer < layers.size() ? detail::clip_time(layers, layer) : 0;
}

bool Rig::finished(Instance instance, std::size_t layer) const noexcept {
    const std::span<const Layer> layers = latest_blend(roster_, instance);
    return layer < layers.size() && detail::reached_end(layers, layer);
}

Status Rig::copy_from(const Hierarchy& scene, const Rig& other) noexcept {
    if (other.roster_) {
        if (!make_roster() || !roster_->copy_from(*other.roster_)) {
            return refuse_call(scene, "Rig::copy_from", Error::no_memory);
        }
    } else if (roster_) {
        roster_->reset(other.skeleton_.joint_count());
    }
    skeleton_ = other.skeleton_;
    return {};
}

}  // namespace orrery
