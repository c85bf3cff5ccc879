// The calls of a `RandomCallTester` that change the tree.
#include "oracle/random_call_tester.hpp"

#include <orrery/commands.hpp>

#include <algorithm>

namespace orrery::test {

void RandomCallTester::note_create(Node node, Node parent, const Transform& local) {
    expect(node.index() < twin_.index_count(), "an index is below index_count");
    model_.add(node, parent, {});
    note_local(node, ModelLocal::of(local));
}

void RandomCallTester::note_clone(Node copy, Node original, Node parent) {
    const std::vector<Node> originals = model_.subtree(original);
    std::vector<Node> copies{copy};
    for (const Node node : twin_.descendants(copy)) {
        copies.push_back(node);
    }
    expect(copies.size() == originals.size(), "a clone has as many nodes as its original");

    std::vector<Node> copy_of(twin_.index_count());
    for (std::size_t i = 0; i < copies.size(); ++i) {
        const ModelNode source = model_[originals[i]];
        copy_of[source.handle.index()] = copies[i];
        note_copy(copies[i], source, i == 0 ? parent : copy_of[source.parent.index()]);
    }
}

void RandomCallTester::note_copy(Node copy, const ModelNode& source, Node parent) {
    model_.add(copy, parent, source.local);
    model_[copy].user_value = source.user_value;
    model_[copy].inherit = source.inherit;
    model_.set_enabled(copy, source.enabled);
    model_[copy].switched = false;
}

void RandomCallTester::note_move(Node node, Node parent, Keep keep) {
    if (model_[node].parent == parent) {
        return;
    }
    const ModelWorld before = model_.world(node);
    model_.move(node, parent);
    if (keep == Keep::world) {
        adopt_local(node);
        expect_placed(node, before);
    }
}

void RandomCallTester::create() {
    if (model_.living.size() >= setup_.most_nodes) {
        return;
    }
    const Node parent = pick_parent();
    const Transform local = inputs_.transform();
    const Node node = attempt_to_make(
        ArgumentFaults().add(!model_.fits_as_parent(parent), Error::dead_handle).inspect(local),
        [&](Hierarchy& scene) { return scene.create(parent, local); });
    if (node) {
        note_create(node, parent, local);
        touched_.push_back(node);
    }
}

void RandomCallTester::create_all(Node parent, const shapes::Shape& shape) {
    const std::size_t count = shape.size();
    ArgumentFaults faults;
    faults.add(!model_.fits_as_parent(parent), Error::dead_handle);
    std::vector<std::vector<std::uint32_t>> children(count);
    std::vector<std::uint32_t> top_down;
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint32_t above = shape.parents[i];
        faults.inspect(shape.locals[i])
            .add(above >= count && above != no_parent, Error::invalid_argument);
        (above < count ? children[above] : top_down).push_back(i);
    }
    for (std::size_t i = 0; i < top_down.size(); ++i) {
        top_down.insert(top_down.end(), children[top_down[i]].begin(), children[top_down[i]].end());
    }
    faults.add(top_down.size() < count, Error::cycle);

    std::vector<Node> nodes(count);
    std::vector<Node> twins(count);
    const bool done = attempt(faults, [&](Hierarchy& scene) {
        return scene.create_many(parent, shape.parents, shape.locals,
                                 &scene == &twin_ ? twins : nodes);
    });
    if (!done) {
        for (const Node node : nodes) {
            expect(!node && node != Node{}, "a refused create_many gives dead handles");
        }
        return;
    }
    expect(nodes == twins, "the same edits give the same handles");
    for (const std::uint32_t i : top_down) {
        const std::uint32_t above = shape.parents[i];
        note_create(nodes[i], above == no_parent ? parent : nodes[above], shape.locals[i]);
    }
}

void RandomCallTester::create_many() {
    const std::size_t room = setup_.most_nodes - std::min(setup_.most_nodes, model_.living.size());
    const std::size_t count = inputs_.below(room / 2 + 1);
    const std::size_t reach = inputs_.one_in(2) || count > 1000 ? count : 3;
    const bool children_first = inputs_.one_in(2);
    const auto position = [&](std::size_t i) {
        return static_cast<std::uint32_t>(children_first ? count - 1 - i : i);
    };

    InputGenerator entries = inputs_.unscripted();
    shapes::Shape shape{std::vector<std::uint32_t>(count), std::vector<Transform>(count)};
    for (std::size_t i = 0; i < count; ++i) {
        const bool top = i == 0 || entries.one_in(50);
        shape.parents[position(i)] =
            top ? no_parent : position(i - 1 - entries.below(std::min(i, reach)));
        shape.locals[i] = entries.transform();
    }
    if (count > 0 && inputs_.one_in(8)) {
        const std::size_t entry = inputs_.below(count);
        shape.parents[entry] = static_cast<std::uint32_t>(inputs_.below(count + 2));
    }
    create_all(pick_parent(), shape);
}

void RandomCallTester::clone() {
    const Node node = pick_branch();
    const Node parent = pick_parent();
    if (model_.alive(node) &&
        model_.living.size() + model_.subtree(node).size() > setup_.most_nodes) {
        return;
    }
    const Node copy = attempt_to_make(faults_of(node, parent),
                                      [&](Hierarchy& scene) { return scene.clone(node, parent); });
    if (copy) {
        note_clone(copy, node, parent);
        touched_.push_back(copy);
    }
}

void RandomCallTester::destroy() {
    const Node node = pick_branch();
    // A large scene stays large.
    if (model_.alive(node) && setup_.most_nodes > 1000 &&
        model_.living.size() - model_.subtree(node).size() < setup_.most_nodes / 3) {
        return;
    }
    if (attempt(faults_of(node), [&](Hierarchy& scene) { return scene.destroy(node); })) {
        model_.destroy(node);
    }
}

void RandomCallTester::set_parent() {
    const Node node = pick_branch();
    const Node parent = pick_parent();
    const Keep keep = inputs_.one_in(3) ? Keep::world : Keep::local;
    ArgumentFaults faults = faults_of(node, parent);
    if (!faults.certain()) {
        faults.add(model_.lies_under(parent, node), Error::cycle);
        if (keep == Keep::world) {
            const ModelWorld now = model_.world(node);
            inspect_solving(faults, parent, now.specified ? now.path + now.stretch : 1e300);
        }
    }
    if (attempt(faults, [&](Hierarchy& scene) { return scene.set_parent(node, parent, keep); })) {
        note_move(node, parent, keep);
    }
}

void RandomCallTester::set_attribute() {
    const Node node = pick();
    if (inputs_.one_in(2)) {
        const std::uint64_t value = inputs_.random.next();
        if (attempt(faults_of(node),
                    [&](Hierarchy& scene) { return scene.set_user_value(node, value); })) {
            model_[node].user_value = value;
        }
        return;
    }
    const Inherit inherit{!inputs_.one_in(3), !inputs_.one_in(3), !inputs_.one_in(3)};
    if (attempt(faults_of(node),
                [&](Hierarchy& scene) { return scene.set_inherit(node, inherit); })) {
        model_.touch(node, model_[node].inherit == inherit ? Change::no : Change::yes);
        model_[node].inherit = inherit;
    }
}

void RandomCallTester::move_before() {
    const Node node = pick();
    Node sibling = inputs_.one_in(8) ? pick_parent() : Node{};
    if (model_.alive(node) && !inputs_.one_in(4)) {
        const std::vector<Node>& siblings = model_[model_[node].parent].children;
        sibling = siblings[inputs_.below(siblings.size())];
    }
    ArgumentFaults faults = faults_of(node, sibling);
    if (!faults.certain()) {
        faults.add(sibling && model_[sibling].parent != model_[node].parent, Error::not_sibling);
    }
    if (attempt(faults, [&](Hierarchy& scene) { return scene.move_before(node, sibling); })) {
        model_.move_before(node, sibling);
    }
}

// The twin is not told, so its worlds show that the switches change none.
void RandomCallTester::set_enabled() {
    Node node = pick_branch();
    const bool enabled = inputs_.one_in(2);
    while (enabled && model_.alive(node) && !model_[node].active && model_[node].enabled) {
        node = model_[node].parent;
    }
    if (attempt_on_scene(faults_of(node),
                         [&](Hierarchy& scene) { return scene.set_enabled(node, enabled); })) {
        model_.set_enabled(node, enabled);
    }
}

void RandomCallTester::graft() {
    if (!snapshot_ ||
        model_.living.size() + snapshot_->model.living.size() > 2 * setup_.most_nodes) {
        return;
    }
    const Node parent = pick_parent();
    std::vector<Node> copies(snapshot_->scene.index_count());
    std::vector<Node> twins(copies.size());
    if (!attempt(ArgumentFaults().add(!model_.fits_as_parent(parent), Error::dead_handle),
                 [&](Hierarchy& scene) {
                     return &scene == &twin_ ? scene.graft(snapshot_->twin, parent, twins)
                                             : scene.graft(snapshot_->scene, parent, copies);
                 })) {
        return;
    }
    expect(copies == twins, "the same edits give the same handles");
    for (const Node original : snapshot_->model.subtree({})) {
        const ModelNode& source = snapshot_->model[original];
        note_copy(copies[original.index()], source,
                  source.parent ? copies[source.parent.index()] : parent);
    }
}

void RandomCallTester::reserve() {
    const std::size_t count = inputs_.below(2 * setup_.most_nodes);
    attempt_on_scene({}, [&](Hierarchy& scene) { return scene.reserve(count); });
}

void RandomCallTester::shrink_to_fit() {
    attempt_on_scene({}, [&](Hierarchy& scene) { return scene.shrink_to_fit(); });
}

struct RandomCallTester::Command {
    enum class Kind : std::uint8_t {
        create,
        set_parent,
        set_local,
        set_user_value,
        clone,
        destroy
    };

    Kind kind = Kind::create;
    Node node{};
    Node parent{};
    Transform local{};
    Keep keep = Keep::local;
    std::uint64_t value = 0;
    Node made{};

    void record(Commands& commands) {
        switch (kind) {
            case Kind::create: made = commands.create(parent, local); break;
            case Kind::set_parent: commands.set_parent(node, parent, keep); break;
            case Kind::set_local: commands.set_local(node, local); break;
            case Kind::set_user_value: commands.set_user_value(node, value); break;
            case Kind::clone: made = commands.clone(node, parent); break;
            case Kind::destroy: commands.destroy(node); break;
        }
    }
};

/// Makes the direct call on the twin, and says whether that was accepted.
bool RandomCallTester::replay(const Command& command) {
    using Kind = Command::Kind;
    const auto& [kind, node, parent, local, keep, value, made] = command;
    if (kind == Kind::create || kind == Kind::clone) {
        const Node direct =
            kind == Kind::create ? twin_.create(parent, local) : twin_.clone(node, parent);
        if (!twin_.alive(direct)) {
            return false;
        }
        expect(direct == made, "a placeholder resolves to the node that was made");
        kind == Kind::create ? note_create(made, parent, local) : note_clone(made, node, parent);
    } else if (kind == Kind::set_parent && twin_.set_parent(node, parent, keep)) {
        note_move(node, parent, keep);
    } else if (kind == Kind::set_local && twin_.set_local(node, local)) {
        note_local(node, ModelLocal::of(local));
    } else if (kind == Kind::set_user_value && twin_.set_user_value(node, value)) {
        model_[node].user_value = value;
    } else if (kind == Kind::destroy && twin_.destroy(node)) {
        model_.destroy(node);
    } else {
        return false;
    }
    return true;
}

void RandomCallTester::apply_commands() {
    allocator_.grants_left = MeteredAllocator::plenty;
    Commands commands;
    std::vector<Command> recorded;
    const auto or_placeholder = [&](Node node) {
        const Node made = recorded.empty() ? Node{} : recorded[inputs_.below(recorded.size())].made;
        return made ? made : node;
    };
    for (std::size_t left = inputs_.below(8); left > 0; --left) {
        Command command{.node = or_placeholder(pick()),
                        .parent = or_placeholder(pick_parent()),
                        .local = inputs_.transform(),
                        .keep = inputs_.one_in(2) ? Keep::world : Keep::local,
                        .value = inputs_.random.next()};
        const bool large = model_.alive(command.node) && model_.subtree(command.node).size() > 20;
        const bool full = model_.living.size() > setup_.most_nodes;
        command.kind = static_cast<Command::Kind>(inputs_.below(large || full ? 4 : 6));
        command.record(commands);
        recorded.push_back(command);
    }

    refusals_ = 0;
    const Status status = commands.apply(scene_);
    std::vector<std::size_t> refused;
    for (std::size_t i = 0; i < recorded.size(); ++i) {
        for (Node* handle : {&recorded[i].node, &recorded[i].parent, &recorded[i].made}) {
            *handle = commands.resolve(*handle);
        }
        if (!replay(recorded[i])) {
            refused.push_back(i);
        }
    }
    expect(refusals_ == refused.size(), "commands are refused as direct calls are");
    expect(refused.empty() ? bool(status) : !status && status.index == refused.front(),
           "the first refused command is returned");
}

}  // namespace orrery::test
