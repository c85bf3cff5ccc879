#include "oracle/model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace orrery::test {
namespace {

// A stored rotation may be 5e-7 from unit length, which is 2e-6 in its matrix, and an axis 4e-6
// from perpendicular counts as perpendicular.
constexpr double error_per_step = 4e-6;

/// At least the greatest factor by which `axes` lengthen a vector, and exact without shear.
double greatest_stretch(const glm::dmat3& axes) {
    const glm::dmat3 dots = glm::transpose(axes) * axes;
    double most = 0;
    for (int axis = 0; axis < 3; ++axis) {
        most = std::max(most, glm::dot(glm::abs(dots[axis]), glm::dvec3(1)));
    }
    return std::sqrt(most);
}

/// The part of the parent's axes that a child takes. Only a uniform, positive scale parts from a
/// rotation in just one way.
std::optional<glm::dmat3> inherited_axes(const ModelWorld& parent, Inherit inherit) {
    if (inherit.rotation == inherit.scale) {
        return inherit.scale ? parent.axes : glm::dmat3(1);
    }
    if (parent.flipped || !(parent.condition() < 1 + 1e-9 && glm::determinant(parent.axes) > 0)) {
        return std::nullopt;
    }
    const double scale = glm::length(parent.axes[0]);
    return inherit.scale ? glm::dmat3(scale) : parent.axes / scale;
}

}  // namespace

ModelLocal ModelLocal::of(const Transform& transform) {
    return {transform.translation, transform.rotation, transform.scale};
}

glm::dmat3 ModelLocal::axes() const {
    const glm::dmat3 turn = glm::mat3_cast(glm::normalize(rotation));
    return glm::dmat3(turn[0] * scale.x, turn[1] * scale.y, turn[2] * scale.z) * remainder;
}

glm::dmat4 ModelLocal::matrix() const { return ModelWorld{axes(), translation}.matrix({}); }

glm::dmat4 ModelWorld::matrix(const glm::dvec3& origin) const {
    glm::dmat4 result(axes);
    result[3] = glm::dvec4(position - origin, 1);
    return result;
}

double ModelWorld::axes_tolerance() const { return error_per_step * steps * stretch; }

double ModelWorld::position_tolerance() const {
    return steps * (error_per_step * float_path + 1e-14 * path) + 1e-30;
}

double ModelWorld::condition() const {
    // Axes that lie in a line have a determinant and cofactors of rounding alone, whose ratio is
    // small.
    const double least = std::max(1e-30, 1e-14 * stretch * stretch * stretch);
    const bool invertible = specified && std::abs(glm::determinant(axes)) > least && stretch < 1e10;
    return invertible ? stretch * greatest_stretch(glm::inverse(axes))
                      : std::numeric_limits<double>::infinity();
}

bool ModelHierarchy::alive(Node node) const {
    return node && node.index() < nodes_.size() && nodes_[node.index()].handle == node;
}

void ModelHierarchy::add(Node node, Node parent, const ModelLocal& local) {
    nodes_.resize(std::max<std::size_t>(nodes_.size(), node.index() + 1));
    (*this)[node] = {.handle = node, .parent = parent, .place = living.size(), .local = local};
    (*this)[parent].children.push_back(node);
    (*this)[node].active = (*this)[parent].active;
    living.push_back(node);
}

void ModelHierarchy::move(Node node, Node parent) {
    ModelNode& moved = (*this)[node];
    if (moved.parent != parent) {
        std::erase((*this)[moved.parent].children, node);
        (*this)[parent].children.push_back(node);
        moved.parent = parent;
        moved.pending = Change::yes;
        moved.open_ticks = 2;
        follow_switches(node);
    }
}

void ModelHierarchy::move_before(Node node, Node sibling) {
    std::vector<Node>& siblings = (*this)[(*this)[node].parent].children;
    if (node != sibling) {
        std::erase(siblings, node);
        siblings.insert(std::find(siblings.begin(), siblings.end(), sibling), node);
    }
}

void ModelHierarchy::set_enabled(Node node, bool enabled) {
    (*this)[node].enabled = enabled;
    follow_switches(node);
}

void ModelHierarchy::follow_switches(Node top) {
    for (const Node handle : subtree(top)) {
        ModelNode& node = (*this)[handle];
        const bool active = node.enabled && (*this)[node.parent].active;
        if (std::exchange(node.active, active) != active) {
            node.pending = Change::yes;
            node.listed = active ? Change::yes : Change::no;
            node.switched = true;
            node.drawn.reset();
        }
    }
}

void ModelHierarchy::destroy(Node node) {
    std::erase((*this)[(*this)[node].parent].children, node);
    for (const Node gone : subtree(node)) {
        const std::size_t place = (*this)[gone].place;
        (*this)[living.back()].place = place;
        living[place] = living.back();
        living.pop_back();
        dead.push_back(gone);
        destroyed.push_back({gone, (*this)[gone].user_value});
        (*this)[gone] = {};
    }
}

void ModelHierarchy::set_local(Node node, const ModelLocal& local) {
    ModelNode& edited = (*this)[node];
    const ModelLocal& old = edited.local;
    if (local.remainder != old.remainder || local.precise != old.precise || !local.known ||
        !old.known) {
        edited.open_ticks = 2;
    }
    const bool differs = local.translation != old.translation || local.scale != old.scale ||
                         glm::length(local.rotation - old.rotation) > 1e-6;
    touch(node, differs ? Change::yes : Change::maybe);
    edited.local = local;
}

void ModelHierarchy::touch(Node node, Change change) {
    (*this)[node].pending = std::max((*this)[node].pending, change);
}

void ModelHierarchy::end_tick() {
    for (const Node handle : living) {
        ModelNode& node = (*this)[handle];
        node.tick_before = node.jumps ? node.local : node.last_tick;
        node.last_tick = node.local;
        node.open_ticks = node.jumps ? 0 : std::max(node.open_ticks - 1, 0);
        node.jumps = false;
    }
    ticked_ = true;
}

std::vector<Node> ModelHierarchy::subtree(Node node) const {
    std::vector<Node> found;
    for (std::vector<Node> stack{node}; !stack.empty();) {
        const Node next = stack.back();
        stack.pop_back();
        if (next) {
            found.push_back(next);
        }
        const std::vector<Node>& children = (*this)[next].children;
        stack.insert(stack.end(), children.rbegin(), children.rend());
    }
    return found;
}

bool ModelHierarchy::lies_under(Node node, Node ancestor) const {
    while (node && node != ancestor) {
        node = (*this)[node].parent;
    }
    return node == ancestor;
}

std::optional<ModelLocal> ModelHierarchy::blend(const ModelNode& node, double fraction) const {
    if (!ticked_ || node.jumps) {
        return node.local;
    }
    const ModelLocal& from = node.tick_before;
    const ModelLocal& to = node.last_tick;
    const bool half_turn = std::abs(glm::dot(from.rotation, to.rotation)) < 1e-4;
    const bool flips = glm::sign(from.scale) != glm::sign(to.scale);
    const bool collapses =
        glm::any(glm::greaterThan(glm::abs(from.scale), glm::abs(to.scale) * 4.0));
    if (node.open_ticks > 0 || half_turn || flips || collapses) {
        return std::nullopt;
    }
    return ModelLocal{
        glm::mix(from.translation, to.translation, fraction),
        glm::slerp(glm::normalize(from.rotation), glm::normalize(to.rotation), fraction),
        glm::mix(from.scale, to.scale, fraction),
        to.remainder,
        to.precise,
        to.known};
}

// NOLINTNEXTLINE(misc-no-recursion): the textbook definition is what makes this a reference.
ModelWorld ModelHierarchy::world(Node node, std::optional<double> fraction) const {
    return node ? place(world((*this)[node].parent, fraction), node, fraction) : ModelWorld{};
}

std::optional<glm::dquat> ModelHierarchy::world_rotation(Node node) const {
    for (Node above = (*this)[node].parent; above; above = (*this)[above].parent) {
        if (glm::any(glm::lessThan((*this)[above].local.scale, glm::dvec3(0)))) {
            return std::nullopt;
        }
    }
    auto rotation = glm::identity<glm::dquat>();
    for (; node; node = (*this)[node].inherit.rotation ? (*this)[node].parent : Node{}) {
        rotation = glm::normalize((*this)[node].local.rotation) * rotation;
    }
    return rotation;
}

ModelWorld ModelHierarchy::place(const ModelWorld& parent, Node node,
                                 std::optional<double> fraction) const {
    const ModelNode& child = (*this)[node];
    const std::optional<ModelLocal> local = fraction ? blend(child, *fraction) : child.local;
    const std::optional<glm::dmat3> frame = inherited_axes(parent, child.inherit);
    if (!parent.specified || !local || !local->known || !frame) {
        return {.specified = false};
    }

    ModelWorld result;
    result.axes = *frame * local->axes();
    result.position = parent.axes * local->translation +
                      (child.inherit.translation ? parent.position : glm::dvec3(0));
    // The library's slerp is a fit, whose error is about that of a step.
    const bool blended = fraction && !child.jumps;
    result.steps = parent.steps + (blended ? 2 : 1);
    result.flipped = parent.flipped || glm::any(glm::lessThan(local->scale, glm::dvec3(0)));
    result.exact = parent.exact && local->remainder == glm::dmat3(1) &&
                   child.inherit.rotation == child.inherit.scale;

    const glm::dvec3 scale = glm::abs(local->scale);
    const double own = std::max({scale.x, scale.y, scale.z}) * greatest_stretch(local->remainder);
    // The floor stands for underflow.
    result.stretch = std::max((child.inherit.scale ? parent.stretch : 1) * own, 1e-25);

    const double span = blended ? glm::length(child.tick_before.translation) +
                                      glm::length(child.last_tick.translation)
                                : 0;
    const double step = parent.stretch * std::max(glm::length(local->translation), span);
    const double from_origin = glm::length(result.position - origin);
    result.path = parent.path + step;
    if (fraction) {
        result.float_path = parent.float_path + step + from_origin;
    } else if ((local->precise && parent.exact) || !child.parent) {
        result.float_path = from_origin;
    } else {
        result.float_path =
            parent.float_path + step + (child.inherit.translation ? 0 : from_origin);
    }
    result.specified = std::max({result.stretch, result.path, result.float_path, own, span}) < 1e30;
    return result;
}

}  // namespace orrery::test
