// The comparisons of a `RandomCallTester`'s scene with its model and its twin.
#include "oracle/random_call_tester.hpp"

#include <orrery/forest.hpp>

#include <algorithm>
#include <cmath>

namespace orrery::test {
namespace {

bool lists(const NodeRange& range, const std::vector<Node>& nodes) {
    return std::equal(range.begin(), range.end(), nodes.begin(), nodes.end());
}

/// The bits of worlds that have overflowed are not promised.
Verdict same_if_finite(const glm::mat4& actual, const glm::mat4& expected) {
    return same_bits(actual, expected) || is_finite(actual) || is_finite(expected)
               ? same_bits(actual, expected)
               : Verdict{};
}

}  // namespace

void RandomCallTester::frame() {
    activity_ = "frame";
    update();
    if (inputs_.one_in(2)) {
        interpolate();
    }
    expect(is_sound(scene_), "the storage is sound");
    expect(is_sound(twin_), "the twin's storage is sound");
    expect(!allocator_.misused, "the allocator's contract is kept");
    check_all_nodes();
    check_changes();
    check_output();
    check_forest();
    check_culling();
}

void RandomCallTester::update() {
    const Statistics work = scene_.update();
    const std::vector<Node> top_down = model_.subtree({});
    std::size_t fewest = 0;
    std::size_t most = 0;
    for (const Node handle : top_down) {
        ModelNode& node = model_[handle];
        node.pending =
            std::max(node.pending, node.parent ? model_[node.parent].pending : Change::no);
        node.pending = node.active ? node.pending : Change::no;
        fewest += node.pending == Change::yes ? 1 : 0;
        most += node.pending != Change::no ? 1 : 0;
    }
    for (const Node handle : top_down) {
        ModelNode& node = model_[handle];
        node.listed = std::max(node.listed, std::exchange(node.pending, Change::no));
        node.last_world = node.active ? scene_.last_world(handle) : node.last_world;
    }
    expect(work.nodes_updated >= fewest, "an update counts every changed node");
    expect(work.nodes_updated <= most, "an update counts no unchanged node");
    expect(work.serial_nodes <= work.nodes_updated, "the serial share is at most 1");
}

void RandomCallTester::refresh_mirror() {
    mirror_.resize(scene_.index_count());
    expect(bool(scene_.write_changed_worlds(matrix_buffer(mirror_))), "the mirror is written");
}

void RandomCallTester::clear_changes() {
    refresh_mirror();
    scene_.clear_changes();
    for (const Node node : model_.living) {
        model_[node].listed = Change::no;
        model_[node].switched = false;
    }
    model_.destroyed.clear();
    model_.restored = false;
}

void RandomCallTester::check_structure(Node node) const {
    const ModelNode& expected = model_[node];
    expect(scene_.alive(node), "a living node is alive");
    expect(scene_.parent(node) == expected.parent, "the parent is the model's");
    expect(scene_.depth(node) == (expected.parent ? scene_.depth(expected.parent) + 1 : 0),
           "a node lies one level below its parent");
    expect(lists(scene_.children(node), expected.children), "the children are the model's");
    expect(scene_.user_value(node) == expected.user_value, "the user value is kept");
    expect(scene_.inherit(node) == expected.inherit, "the inherit flags are kept");
    expect(scene_.enabled(node) == expected.enabled && scene_.active(node) == expected.active,
           "a node is active if it and its ancestors are enabled");
    expect(same_if_finite(scene_.previous_world(node), expected.drawn.value_or(scene_.world(node))),
           "previous_world is what was drawn");

    const ModelLocal& local = expected.local;
    expect(!local.precise || scene_.precise(node), "digits past a float's make a node precise");
    expect(scene_.precise_translation(node) == local.translation &&
               scene_.precise_rotation(node) == local.rotation &&
               scene_.local(node) ==
                   Transform{local.translation, twin_.local(node).rotation, local.scale},
           "the local is kept");
    expect(same_if_finite(scene_.last_world(node), expected.last_world),
           "last_world is as of the last update");
}

void RandomCallTester::check_twin(Node node) const {
    expect(same_if_finite(scene_.local_matrix(node), twin_.local_matrix(node)),
           "a local has the twin's bits");
    expect(same_if_finite(scene_.world(node), twin_.world(node)), "a world has the twin's bits");
    expect(same_if_finite(scene_.interpolated_world(node, fraction_),
                          twin_.interpolated_world(node, fraction_)),
           "an interpolated world has the twin's bits");
}

void RandomCallTester::check_world(const glm::mat4& actual, const ModelWorld& expected) const {
    if (expected.specified) {
        expect(close_to(glm::dmat4(glm::dmat3(actual)), glm::dmat4(expected.axes),
                        expected.axes_tolerance()),
               "a world has the reference's axes");
        expect(close_to(glm::dvec3(actual[3]), expected.position - model_.origin,
                        expected.position_tolerance()),
               "a world has the reference's position");
    }
}

void RandomCallTester::check_node(Node node) const {
    if (!model_.alive(node)) {
        expect(!scene_.alive(node), "a destroyed node is dead");
        return;
    }
    check_structure(node);
    check_twin(node);
    check_world(scene_.world(node), model_.world(node));
    check_world(scene_.interpolated_world(node, fraction_), model_.world(node, fraction_));
    expect_turned(node, scene_.world_rotation(node));
    for (const auto& point :
         {scene_.point_to_local(node, {1, 2, 3}), scene_.normal_to_local(node, {1, 2, 3})}) {
        expect(!point || !glm::any(glm::isnan(*point)), "a conversion to local space is never NaN");
    }
}

void RandomCallTester::check_all_nodes() {
    expect(scene_.size() == model_.living.size(), "the size is the model's");
    expect(scene_.origin() == model_.origin, "the origin is kept");
    expect(lists(scene_.roots(), model_[Node{}].children), "the roots are the model's");
    for (const Node root : scene_.roots()) {
        std::vector<Node> below = model_.subtree(root);
        below.erase(below.begin());
        expect(lists(scene_.descendants(root), below), "descendants come depth first");
    }
    for (const Node node : model_.dead) {
        expect(!scene_.alive(node), "a destroyed node stays dead");
    }

    // The twin composes from the root for each read, so in a large scene it sees a sample.
    const std::size_t spacing = 1 + scene_.size() * scene_.level_count() / 20'000;
    std::vector<ModelWorld> path;
    std::size_t levels = 0;
    for (const Node node : model_.subtree({})) {
        check_structure(node);
        path.resize(scene_.depth(node));
        path.push_back(model_.place(path.empty() ? ModelWorld{} : path.back(), node));
        levels = std::max(levels, path.size());
        check_world(scene_.world(node), path.back());
        if (inputs_.random.below(spacing) == 0) {
            check_twin(node);
        }
    }
    expect(scene_.level_count() == levels, "level_count is the greatest depth plus one");
}

void RandomCallTester::check_changes() const {
    const Changes changes = scene_.changes();
    std::vector<bool> listed(scene_.index_count());
    for (const Node node : changes.changed) {
        expect(model_.alive(node), "a changed node is alive");
        expect(model_[node].listed != Change::no, "an unchanged node is not listed");
        expect(!listed[node.index()], "no node is listed twice");
        listed[node.index()] = true;
    }
    for (const Node node : model_.living) {
        expect(listed[node.index()] || model_[node].listed != Change::yes,
               "a changed node is listed");
    }
    for (const Node node : changes.disabled) {
        expect(model_.alive(node) && !model_[node].active, "a disabled node is alive and inactive");
        expect(!listed[node.index()], "no node is listed twice");
        listed[node.index()] = true;
    }
    for (const Node node : model_.living) {
        expect(listed[node.index()] || !model_[node].switched,
               "a node that was switched is listed");
    }

    if (model_.restored || !changes.complete) {
        expect(!changes.complete, "the list is incomplete after a restore");
        expect(model_.restored || setup_.scarce_memory || model_.destroyed.size() > 65'536,
               "the list is complete");
        return;
    }
    const auto sorted = [](std::span<const DestroyedNode> entries) {
        std::vector<std::pair<std::uint64_t, std::uint64_t>> pairs;
        for (const DestroyedNode& entry : entries) {
            pairs.emplace_back(entry.node.bits(), entry.user_value);
        }
        std::sort(pairs.begin(), pairs.end());
        return pairs;
    };
    expect(sorted(changes.destroyed) == sorted(model_.destroyed), "the destroyed are the model's");
}

// A forest has only TRS, so it gets the nodes that have nothing else, nor any ancestor that has.
void RandomCallTester::check_forest() const {
    std::vector<Node> nodes;
    std::vector<std::uint32_t> parents, entry_of(scene_.index_count(), no_parent);
    std::vector<Transform> locals;
    for (const Node node : model_.subtree({})) {
        const ModelNode& modelled = model_[node];
        const std::uint32_t parent =
            modelled.parent ? entry_of[modelled.parent.index()] : no_parent;
        if ((modelled.parent ? parent != no_parent : model_.origin == glm::dvec3(0)) &&
            !scene_.precise(node) && modelled.inherit == Inherit{} && modelled.local.known &&
            modelled.local.remainder == glm::dmat3(1)) {
            entry_of[node.index()] = static_cast<std::uint32_t>(nodes.size());
            nodes.push_back(node);
            parents.push_back(parent);
            locals.push_back(scene_.local(node));
        }
    }
    const Result<Forest> forest =
        Forest::create(parents, {.threads = 1, .instruction_set = setup_.instruction_set});
    std::vector<glm::mat4> worlds(nodes.size());
    expect(forest && forest->compose(locals, matrix_buffer(worlds)), "a forest is composed");
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        expect(same_if_finite(worlds[i], scene_.world(nodes[i])),
               "a forest has the hierarchy's bits");
    }
}

void RandomCallTester::check_output() {
    refresh_mirror();
    const std::vector<Node>& nodes = model_.living;
    std::vector<glm::mat4> bulk(nodes.size());
    const MatrixBuffer buffer = matrix_buffer(bulk);
    expect(bool(scene_.write_worlds(nodes, buffer)), "worlds are written");
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const glm::mat4 world = scene_.world(nodes[i]);
        expect(same_if_finite(bulk[i], world), "bulk output has the bits of world");
        expect(!model_[nodes[i]].active || same_if_finite(mirror_[nodes[i].index()], world),
               "the mirror is current");
    }
    expect(bool(scene_.write_worlds(nodes, buffer, {.previous = true})), "worlds are written");
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        expect(same_if_finite(bulk[i], scene_.previous_world(nodes[i])),
               "bulk output has the bits of previous_world");
    }
}

}  // namespace orrery::test
