#include "oracle/random_call_tester.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <stdexcept>

namespace orrery::test {

RandomCallTester::RandomCallTester(const Setup& setup)
    : setup_(setup),
      inputs_(setup.seed, setup.script, setup.hostile),
      scene_({.threads = setup.executor == nullptr ? 1U : 0U,
              .executor = setup.executor,
              .allocator = &allocator_,
              .handler =
                  [this](const Refusal& refusal) {
                      last_error_ = refusal.status.error;
                      ++refusals_;
                  },
              .instruction_set = setup.instruction_set}),
      twin_({.threads = 1,
             .handler = [](const Refusal&) {},
             .instruction_set = InstructionSet::portable}) {
    // Asking once raises the bound on `destroyed`.
    expect(scene_.changes().complete, "a new hierarchy has lost no changes");
}

void RandomCallTester::create_shape(const shapes::Shape& shape) { create_all({}, shape); }

void RandomCallTester::step() {
    struct Kind {
        const char* name;
        std::size_t weight;
        void (RandomCallTester::*make)();
    };
    static constexpr std::array<Kind, 31> kinds{{
        {"create", 38, &RandomCallTester::create},
        {"create_many", 4, &RandomCallTester::create_many},
        {"clone", 6, &RandomCallTester::clone},
        {"destroy", 14, &RandomCallTester::destroy},
        {"set_parent", 34, &RandomCallTester::set_parent},
        {"move_before", 4, &RandomCallTester::move_before},
        {"set_enabled", 6, &RandomCallTester::set_enabled},
        {"graft", 1, &RandomCallTester::graft},
        {"end_frame", 3, &RandomCallTester::end_frame},
        {"set_attribute", 8, &RandomCallTester::set_attribute},
        {"apply_commands", 6, &RandomCallTester::apply_commands},
        {"reserve", 1, &RandomCallTester::reserve},
        {"shrink_to_fit", 2, &RandomCallTester::shrink_to_fit},
        {"set_one", 36, &RandomCallTester::set_one},
        {"set_many", 8, &RandomCallTester::set_many},
        {"write_back", 8, &RandomCallTester::write_back},
        {"set_world", 6, &RandomCallTester::set_world},
        {"set_world_position", 8, &RandomCallTester::set_world_position},
        {"set_world_poses", 4, &RandomCallTester::set_world_poses},
        {"turn", 10, &RandomCallTester::turn},
        {"solve_ik", 4, &RandomCallTester::solve_ik},
        {"translate", 5, &RandomCallTester::translate},
        {"set_origin", 1, &RandomCallTester::set_origin},
        {"end_tick", 12, &RandomCallTester::end_tick},
        {"teleport", 5, &RandomCallTester::teleport},
        {"interpolate", 8, &RandomCallTester::interpolate},
        {"save", 2, &RandomCallTester::save},
        {"restore", 1, &RandomCallTester::restore},
        {"reload", 2, &RandomCallTester::reload},
        {"clear_changes", 5, &RandomCallTester::clear_changes},
        {"update", 4, &RandomCallTester::update},
    }};
    ++steps_;
    std::size_t roll = inputs_.below(256);  // The sum of the weights.
    const Kind* kind = kinds.data();
    for (; roll >= kind->weight; ++kind) {
        roll -= kind->weight;
    }

    activity_ = kind->name;
    touched_.clear();
    if (setup_.scarce_memory && inputs_.one_in(3)) {
        allocator_.grants_left = inputs_.below(4);
    }
    (this->*kind->make)();
    allocator_.grants_left = MeteredAllocator::plenty;

    for (const Node node : touched_) {
        check_node(node);
    }
    if (!model_.living.empty()) {
        check_node(model_.living[inputs_.random.below(model_.living.size())]);
    }
    if (steps_ % 8 == 0) {
        check_culling();
    }
    if (scene_.size() < 100) {
        expect(is_sound(scene_), "the storage is sound");
    }
    if (inputs_.one_in(setup_.calls_per_frame)) {
        frame();
    }
}

Node RandomCallTester::pick() {
    if (model_.living.empty() || inputs_.one_in(40)) {
        const bool null = model_.dead.empty() || inputs_.one_in(4);
        const Node gone = null ? Node{} : model_.dead[inputs_.below(model_.dead.size())];
        // Or a handle that was never given out.
        return inputs_.spoils() ? Node::from_bits(inputs_.random.next()) : gone;
    }
    touched_.push_back(model_.living[inputs_.below(model_.living.size())]);
    return touched_.back();
}

/// Most nodes of a tree lie near its leaves, so this climbs now and then.
Node RandomCallTester::pick_branch() {
    Node node = pick();
    if (model_.alive(node) && inputs_.one_in(4)) {
        for (std::size_t steps = inputs_.below(scene_.depth(node) + 1); steps > 0; --steps) {
            node = model_[node].parent;
        }
        touched_.push_back(node);
    }
    return node;
}

Node RandomCallTester::pick_parent() {
    // The model recurses on depth.
    const bool too_deep = scene_.level_count() > 1500;
    return too_deep || inputs_.one_in(8) ? Node{} : pick_branch();
}

std::vector<Node> RandomCallTester::pick_many() {
    std::vector<Node> nodes = inputs_.one_in(2) ? model_.living : model_.subtree({});
    if (inputs_.one_in(2)) {
        shuffle(nodes, inputs_.random);
    }
    nodes.resize(inputs_.below(
        (inputs_.one_in(4) ? nodes.size() : std::min<std::size_t>(nodes.size(), 40)) + 1));
    while (inputs_.one_in(3)) {
        const Node node = nodes.empty() || inputs_.one_in(2) ? pick() : nodes.front();
        nodes.insert(nodes.begin() + static_cast<std::ptrdiff_t>(inputs_.below(nodes.size() + 1)),
                     node);
    }
    return nodes;
}

ArgumentFaults RandomCallTester::faults_of(Node node, Node parent) const {
    return ArgumentFaults().add(!model_.alive(node) || !model_.fits_as_parent(parent),
                                Error::dead_handle);
}

/// For a call that solves for a local under `parent`, from numbers of about `size`.
ArgumentFaults& RandomCallTester::inspect_solving(ArgumentFaults& faults, Node parent,
                                                  double size) const {
    const ModelWorld above = model_.world(parent);
    const bool doubtful = !(above.condition() < 1e3);
    const bool huge = !(size + above.path + glm::length(model_.origin) < 1e20);
    return faults.tolerate(doubtful, Error::singular_parent)
        .tolerate(doubtful || huge, Error::not_finite);
}

bool RandomCallTester::attempt_on_scene(ArgumentFaults faults, const Call& call) {
    refusals_ = 0;
    answer_ = call(scene_);
    faults.tolerate(allocator_.grants_left == 0, Error::no_memory);
    if (!faults.allow(answer_.error)) {
        expect(Verdict{answer_.message()}, "the answer fits the arguments");
    }
    expect(refusals_ == (answer_ ? 0 : 1), "the handler hears of each refusal once");
    expect(answer_ || last_error_ == answer_.error, "the handler hears the cause");
    return bool(answer_);
}

bool RandomCallTester::attempt(const ArgumentFaults& faults, const Call& call) {
    const bool done = attempt_on_scene(faults, call);
    expect(!done || call(twin_), "the twin accepts what the scene accepts");
    return done;
}

/// Returns null after a refusal.
Node RandomCallTester::attempt_to_make(const ArgumentFaults& faults,
                                       const std::function<Node(Hierarchy&)>& call) {
    Node made;
    const bool done = attempt_on_scene(faults, [&](Hierarchy& scene) {
        made = call(scene);
        return Status{scene.alive(made) ? Error::none : last_error_.load()};
    });
    expect(made != Node{} && bool(made) == done,
           "a new handle is never null, and false if refused");
    expect(!done || call(twin_) == made, "the same edits give the same handles");
    return done ? made : Node{};
}

/// Takes over a translation and a rotation that the library has solved for.
void RandomCallTester::adopt_components(Node node) {
    ModelLocal local = model_[node].local;
    const Transform narrow = twin_.local(node);
    local.translation = twin_.precise_translation(node);
    local.rotation = twin_.precise_rotation(node);
    local.precise =
        local.translation != glm::dvec3(narrow.translation) ||
        glm::length(local.rotation - glm::normalize(glm::dquat(narrow.rotation))) > 1e-12;
    model_.set_local(node, local);
}

/// Takes over a local that the library has split into TRS and a remainder.
void RandomCallTester::adopt_local(Node node) {
    adopt_components(node);
    ModelLocal local = model_[node].local;
    const bool was_plain = local.known && local.remainder == glm::dmat3(1);
    local.scale = twin_.local(node).scale;
    local.remainder = glm::dmat3(1);

    const glm::mat4 whole = twin_.local_matrix(node);
    const bool looks_plain = whole == to_matrix(twin_.local(node));
    const glm::dvec3 size = glm::abs(local.scale);
    const double least = std::min({size.x, size.y, size.z});
    const bool readable = least > 1e-9 && std::max({size.x, size.y, size.z}) < 8 * least;
    local.known = readable || (was_plain && looks_plain && least > 1e-9);
    if (readable && !looks_plain) {
        local.remainder = glm::inverse(local.axes()) * glm::dmat3(whole);
    }
    model_.set_local(node, local);
}

void RandomCallTester::expect(bool holds, const char* claim) const {
    if (!holds) {
        expect(Verdict{"it is not so"}, claim);
    }
}

void RandomCallTester::expect(const Verdict& verdict, const char* claim) const {
    if (!verdict) {
        std::ostringstream text;
        text << "seed " << setup_.seed << ", step " << steps_ << " (" << activity_
             << "): expected that " << claim << ", but\n"
             << verdict;
        throw std::logic_error(text.str());
    }
}

}  // namespace orrery::test
