// The calls of a `RandomCallTester` that speak of worlds, of ticks and of snapshots.
#include "oracle/random_call_tester.hpp"

#include <orrery/ik.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace orrery::test {
namespace {

/// Beyond this condition of the parent, a solved local is compared with the twin's alone.
constexpr double worst_condition = 100;

/// A translation of up to 1,024 is stored in float, even in a large world.
constexpr double float_translation_error = 1.3e-4;

}  // namespace

void RandomCallTester::expect_at(Node node, const glm::dvec3& position) const {
    const ModelWorld now = model_.world(node);
    const ModelWorld above = model_.world(model_[node].parent);
    if (now.specified && above.condition() < worst_condition) {
        const double tolerance = now.position_tolerance() +
                                 float_translation_error * above.stretch +
                                 1e-14 * glm::length(model_.origin);
        expect(close_to(now.position, position, tolerance * above.condition()),
               "the node is where it was put");
    }
}

void RandomCallTester::expect_turned(Node node, const glm::dquat& rotation) const {
    if (const std::optional<glm::dquat> combined = model_.world_rotation(node)) {
        expect(same_turn(*combined, glm::normalize(rotation), 1e-5),
               "the rotations combine as they should");
    }
}

void RandomCallTester::expect_placed(Node node, const ModelWorld& wanted) const {
    const ModelWorld now = model_.world(node);
    const double condition = model_.world(model_[node].parent).condition();
    if (!wanted.specified || !now.specified || !(condition < worst_condition)) {
        return;
    }
    const double tolerance = (now.axes_tolerance() + wanted.axes_tolerance()) * condition;
    expect(close_to(glm::dmat4(now.axes), glm::dmat4(wanted.axes), tolerance),
           "the node has the axes that it was given");
    // Further out, even double precision is coarser than the tolerance.
    if (wanted.exact && wanted.path < 1e10) {
        expect_at(node, wanted.position);
    }
}

void RandomCallTester::set_world() {
    const Node node = pick();
    const glm::mat4 world = inputs_.matrix();
    const glm::dmat3 axes(world);
    const glm::dvec3 position(world[3]);
    const double stretch = glm::length(axes[0]) + glm::length(axes[1]) + glm::length(axes[2]);
    ArgumentFaults faults = faults_of(node).inspect(world);
    if (!faults.certain()) {
        inspect_solving(faults, model_[node].parent, stretch + glm::length(position));
    }
    if (attempt(faults, [&](Hierarchy& scene) { return scene.set_world(node, world); })) {
        adopt_local(node);
        expect_placed(
            node,
            {.axes = axes, .position = position + model_.origin, .stretch = stretch, .steps = 1});
    }
}

void RandomCallTester::set_world_position() {
    const Node node = pick();
    const bool precise = inputs_.one_in(3);
    const glm::dvec3 position = precise ? inputs_.precise_vector() : glm::dvec3(inputs_.vector());
    ArgumentFaults faults = faults_of(node).inspect(position);
    if (!faults.certain()) {
        inspect_solving(faults, model_[node].parent, glm::length(position));
    }
    if (attempt(faults, [&](Hierarchy& scene) {
            return precise ? scene.set_precise_world_position(node, position)
                           : scene.set_world_position(node, glm::vec3(position));
        })) {
        adopt_components(node);
        expect_at(node, precise ? position : position + model_.origin);
    }
}

void RandomCallTester::set_world_poses() {
    std::vector<Node> nodes = inputs_.one_in(4) ? model_[Node{}].children : pick_many();
    nodes.resize(std::min<std::size_t>(nodes.size(), 40));
    InputGenerator entries = inputs_.unscripted();
    std::vector<Transform> poses;
    ArgumentFaults faults;
    double size = 0;
    for (const Node node : nodes) {
        poses.push_back({entries.vector(), entries.rotation()});
        size += glm::length(glm::dvec3(poses.back().translation));
        faults.add(!model_.alive(node), Error::dead_handle).inspect(poses.back());
    }
    for (const Node node : nodes) {
        if (model_.alive(node)) {
            inspect_solving(faults, model_[node].parent, size);
        }
    }
    if (!attempt(faults, [&](Hierarchy& scene) {
            return scene.set_world_poses(nodes, {poses, &Transform::translation},
                                         {poses, &Transform::rotation});
        })) {
        return;
    }
    for (const Node node : nodes) {
        adopt_components(node);
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (std::find(nodes.begin() + static_cast<std::ptrdiff_t>(i) + 1, nodes.end(), nodes[i]) ==
            nodes.end()) {
            expect_at(nodes[i], glm::dvec3(poses[i].translation) + model_.origin);
            expect_turned(nodes[i], poses[i].rotation);
        }
    }
}

void RandomCallTester::turn() {
    const Node node = pick();
    const std::size_t kind = inputs_.below(5);
    const auto space = static_cast<Space>(inputs_.below(3));
    const glm::quat rotation = inputs_.rotation();
    const glm::vec3 vector = inputs_.vector();
    const glm::vec3 up = inputs_.vector();
    const float angle = inputs_.number(-7, 7);

    ArgumentFaults faults = faults_of(node);
    if (kind <= 2) {
        faults.inspect(rotation);
    }
    if (kind >= 2) {
        faults.inspect(vector);
    }
    if (kind == 3) {
        faults.inspect(angle).add(vector == glm::vec3(0), Error::zero_direction);
    }
    if (kind == 4) {
        faults.inspect(up).tolerate(setup_.hostile, Error::zero_direction);
    }
    auto before = glm::identity<glm::dquat>();
    if (model_.alive(node)) {
        const ModelWorld now = model_.world(node);
        inspect_solving(faults, model_[node].parent,
                        now.specified ? now.path + glm::length(glm::dvec3(vector)) : 1e300);
        // So far out, a float target may round to the node's own place.
        faults.tolerate(kind == 4 && now.path > 1e6, Error::zero_direction);
        before = model_.world_rotation(node).value_or(before);
    }

    if (!attempt(faults, [&](Hierarchy& scene) {
            switch (kind) {
                case 0: return scene.set_world_rotation(node, rotation);
                case 1: return scene.rotate(node, rotation, space);
                case 2: return scene.rotate_about(node, vector, rotation);
                case 3: return scene.rotate(node, angle, vector, space);
                default: return scene.look_at(node, vector, up);
            }
        })) {
        return;
    }
    const ModelLocal old = model_[node].local;
    adopt_components(node);
    expect(kind == 2 || model_[node].local.translation == old.translation,
           "a node turns where it stands");
    if (kind <= 2) {
        const glm::dquat turn = glm::normalize(glm::dquat(rotation));
        const std::array by_space{before * turn,
                                  before * glm::inverse(old.rotation) * turn * old.rotation,
                                  turn * before};
        const glm::dquat wanted =
            kind == 0 ? turn : by_space[kind == 1 ? static_cast<std::size_t>(space) : 2];
        expect_turned(node, wanted);
    }
}

/// Aims a node, or makes it the end of a limb.
void RandomCallTester::solve_ik() {
    const Node node = pick();
    const AimGoal aim{node,
                      inputs_.vector(),
                      inputs_.vector(),
                      inputs_.vector(),
                      inputs_.vector(),
                      inputs_.number(0, 1),
                      inputs_.number(0, 4)};
    TwoBoneGoal limb{.end = node,
                     .target = aim.target,
                     .pole = aim.up,
                     .weight = aim.weight,
                     .hinge = inputs_.one_in(2) ? aim.world_up : glm::vec3(0)};
    if (model_.alive(node) && inputs_.one_in(2)) {
        limb.middle = model_[node].parent;
        limb.base = model_[limb.middle].parent;
    }
    ArgumentFaults faults = faults_of(node).inspect(aim.target).inspect(aim.up).inspect(aim.weight);
    faults.add(aim.weight < 0 || aim.weight > 1, Error::invalid_argument);
    if (limb.base) {
        faults.inspect(limb.hinge)
            .add(model_[limb.middle].inherit != Inherit{} || !model_[node].inherit.translation,
                 Error::invalid_argument);
    } else {
        faults.inspect(aim.forward)
            .inspect(aim.world_up)
            .inspect(aim.max_angle)
            .add(aim.forward == glm::vec3(0), Error::zero_direction)
            .add(aim.max_angle < 0, Error::invalid_argument);
    }
    if (!attempt(faults, [&](Hierarchy& scene) {
            IkSolver solver(&scene == &scene_ ? &allocator_ : nullptr);
            return limb.base ? solver.reach(scene, {&limb, 1}) : solver.aim(scene, {&aim, 1});
        })) {
        return;
    }
    for (const Node turned : limb.base ? std::vector{limb.base, limb.middle} : std::vector{node}) {
        const glm::dvec3 before = model_[turned].local.translation;
        adopt_components(turned);
        expect(model_[turned].local.translation == before, "a node turns where it stands");
        touched_.push_back(turned);
    }
}

void RandomCallTester::translate() {
    const Node node = pick();
    const glm::dvec3 offset = inputs_.vector();
    const auto space = static_cast<Space>(inputs_.below(3));
    ArgumentFaults faults = faults_of(node).inspect(offset);
    ModelWorld before;
    if (!faults.certain()) {
        before = model_.world(node);
        inspect_solving(faults, model_[node].parent,
                        before.specified ? before.path + glm::length(offset) : 1e300);
    }
    if (attempt(faults, [&](Hierarchy& scene) {
            return scene.translate(node, glm::vec3(offset), space);
        })) {
        adopt_components(node);
        const ModelWorld now = model_.world(node);
        if (space == Space::world && before.specified && now.specified && now.path < 1e3) {
            expect_at(node, before.position + offset);
        }
    }
}

void RandomCallTester::set_origin() {
    const glm::dvec3 origin = inputs_.one_in(3) ? glm::dvec3(0) : inputs_.precise_vector();
    if (attempt(ArgumentFaults().inspect(origin),
                [&](Hierarchy& scene) { return scene.set_origin(origin); })) {
        for (const Node root : model_[Node{}].children) {
            model_.touch(root, origin == model_.origin ? Change::no : Change::yes);
        }
        for (const Node node : model_.living) {
            if (std::optional<glm::mat4>& drawn = model_[node].drawn;
                drawn && origin != model_.origin) {
                (*drawn)[3] = {glm::dvec3((*drawn)[3]) + (model_.origin - origin), 1};
            }
        }
        model_.origin = origin;
    }
}

void RandomCallTester::end_frame() {
    const auto fraction = inputs_.one_in(3) ? std::optional(fraction_) : std::nullopt;
    allocator_.grants_left = MeteredAllocator::plenty;
    update();
    expect(bool(scene_.end_frame(fraction)), "a frame ends");
    for (const Node node : model_.living) {
        if (model_[node].active) {
            model_[node].drawn =
                fraction ? scene_.interpolated_world(node, *fraction) : scene_.world(node);
        }
    }
}

void RandomCallTester::end_tick() {
    if (attempt({}, [](Hierarchy& scene) { return scene.end_tick(); })) {
        model_.end_tick();
    }
}

void RandomCallTester::teleport() {
    const Node node = pick();
    if (attempt(faults_of(node), [&](Hierarchy& scene) { return scene.teleport(node); })) {
        model_[node].jumps = true;
        for (const Node moved : model_.subtree(node)) {
            model_[moved].drawn.reset();
        }
    }
}

void RandomCallTester::interpolate() {
    const float fraction = inputs_.one_in(2) ? fraction_ : inputs_.number(-0.1F, 1.1F);
    const Statistics work = scene_.interpolate(fraction);
    expect(work.nodes_updated <= scene_.size(), "no node is interpolated twice");
    fraction_ = std::isnan(fraction) ? fraction_ : std::clamp(fraction, 0.0F, 1.0F);
}

void RandomCallTester::save() {
    if (!snapshot_) {
        snapshot_.emplace();
    }
    expect(snapshot_->scene.copy_from(scene_) && snapshot_->twin.copy_from(twin_),
           "a snapshot is taken");
    snapshot_->model = model_;
}

void RandomCallTester::restore() {
    if (!snapshot_ || !attempt({}, [this](Hierarchy& scene) {
            return scene.copy_from(&scene == &twin_ ? snapshot_->twin : snapshot_->scene);
        })) {
        return;
    }
    model_ = snapshot_->model;
    model_.restored = true;
    for (const Node node : model_.living) {
        model_[node].listed = model_[node].active ? Change::yes : Change::no;
    }
}

}  // namespace orrery::test
