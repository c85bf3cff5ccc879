// The calls of a `RandomCallTester` that write locals: singly, in batches and from sources.
#include "oracle/random_call_tester.hpp"

#include <algorithm>
#include <type_traits>

namespace orrery::test {

/// The three ways to write one kind of value, and what it does to a local.
template <class Value>
struct SetterFamily {
    Value (InputGenerator::*draw)();
    Status (Hierarchy::*one)(Node, const Value&);
    Status (Hierarchy::*many)(std::span<const Node>, Strided<Value>);
    void (LocalWriter::*supply)(std::size_t, Strided<Value>);
    void (*effect)(ModelLocal&, const Value&);
};

namespace {

template <class Visitor>
void with_any_setters(InputGenerator& inputs, const Visitor& visit) {
    using H = Hierarchy;
    using W = LocalWriter;
    switch (inputs.below(12)) {
        case 0:
        case 1:
        case 2:
            return visit(SetterFamily<glm::vec3>{&InputGenerator::vector, &H::set_translation,
                                                 &H::set_translations, &W::set_translations,
                                                 [](ModelLocal& local, const glm::vec3& value) {
                                                     if (glm::vec3(local.translation) != value) {
                                                         local.translation = value;
                                                         local.precise = false;
                                                     }
                                                 }});
        case 3:
        case 4:
        case 5:
            return visit(SetterFamily<glm::quat>{&InputGenerator::rotation, &H::set_rotation,
                                                 &H::set_rotations, &W::set_rotations,
                                                 [](ModelLocal& local, const glm::quat& value) {
                                                     local.rotation = value;
                                                     local.precise = false;
                                                 }});
        case 6:
            return visit(SetterFamily<glm::vec3>{
                &InputGenerator::scale, &H::set_scale, &H::set_scales, &W::set_scales,
                [](ModelLocal& local, const glm::vec3& value) { local.scale = value; }});
        case 7:
        case 8:
            return visit(SetterFamily<Transform>{
                &InputGenerator::transform, &H::set_local, &H::set_locals, &W::set_locals,
                [](ModelLocal& local, const Transform& value) {
                    const glm::dvec3 old = local.translation;
                    local = ModelLocal::of(value);
                    local.translation =
                        glm::vec3(old) == value.translation ? old : local.translation;
                }});
        case 9:
            return visit(SetterFamily<glm::mat4>{&InputGenerator::matrix, &H::set_local<glm::mat4>,
                                                 &H::set_locals, &W::set_locals, nullptr});
        case 10:
            return visit(SetterFamily<glm::dvec3>{
                &InputGenerator::precise_vector, &H::set_precise_translation,
                &H::set_precise_translations, &W::set_precise_translations,
                [](ModelLocal& local, const glm::dvec3& value) {
                    local.precise = true;
                    local.translation = value;
                }});
        default:
            return visit(SetterFamily<glm::dquat>{
                &InputGenerator::precise_rotation, &H::set_precise_rotation,
                &H::set_precise_rotations, &W::set_precise_rotations,
                [](ModelLocal& local, const glm::dquat& value) {
                    local.precise = true;
                    local.rotation = value;
                }});
    }
}

}  // namespace

/// Takes the rotation from the twin, since the library may have normalised it.
void RandomCallTester::note_local(Node node, ModelLocal expected) {
    const glm::dquat stored = twin_.precise_rotation(node);
    expect(glm::length(stored - glm::normalize(expected.rotation)) < 1e-6,
           "a rotation is stored with its sign");
    expected.rotation = stored;
    model_.set_local(node, expected);
}

template <class Value>
void RandomCallTester::note_value(Node node, const SetterFamily<Value>& setters,
                                  const Value& value) {
    if constexpr (std::is_same_v<Value, glm::mat4>) {
        adopt_local(node);
        const glm::dmat4 wide(glm::dmat4x3{value});
        const double size = glm::length(wide[0]) + glm::length(wide[1]) + glm::length(wide[2]);
        if (size < 1e37) {
            expect(close_to(twin_.local_matrix(node), wide, 4e-6 * size + 1e-40),
                   "a matrix is kept");
        }
    } else {
        ModelLocal local = model_[node].local;
        setters.effect(local, value);
        note_local(node, local);
    }
}

template <class Value>
void RandomCallTester::write_one(const SetterFamily<Value>& setters) {
    const Node node = pick_branch();
    const Value value = (inputs_.*setters.draw)();
    if (attempt(faults_of(node).inspect(value),
                [&](Hierarchy& scene) { return (scene.*setters.one)(node, value); })) {
        note_value(node, setters, value);
    }
}

template <class Value>
void RandomCallTester::write_many(const SetterFamily<Value>& setters) {
    std::vector<Node> nodes = pick_many();
    // Or most nodes of a large scene would soon be precise or sheared.
    if (sizeof(Value) > sizeof(glm::quat) && !std::is_same_v<Value, Transform>) {
        nodes.resize(std::min<std::size_t>(nodes.size(), 300));
    }
    InputGenerator entries = inputs_.unscripted();
    std::vector<Value> values;
    ArgumentFaults faults;
    for (const Node node : nodes) {
        values.push_back((entries.*setters.draw)());
        if (!faults.certain()) {
            faults.add(!model_.alive(node), Error::dead_handle).inspect(values.back());
        }
    }

    const bool from_source = inputs_.one_in(3);
    if (from_source) {
        allocator_.grants_left = MeteredAllocator::plenty;
        refusals_ = 0;
        const auto supply = [&](std::size_t first, std::size_t count, LocalWriter& out) {
            (out.*setters.supply)(first, {values.data() + first, count});
        };
        answer_ = scene_.apply(FunctionSource(nodes, supply, 1 + inputs_.below(70)));
    } else if (!attempt_on_scene(faults, [&](Hierarchy& scene) {
                   return (scene.*setters.many)(nodes, values);
               })) {
        expect(answer_.error == Error::no_memory ||
                   faults_of(nodes.at(answer_.index)).inspect(values[answer_.index]).possible(),
               "a refused batch names a bad entry");
        return;
    }

    std::vector<std::size_t> refused;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if ((twin_.*setters.one)(nodes[i], values[i])) {
            note_value(nodes[i], setters, values[i]);
        } else {
            refused.push_back(i);
        }
    }
    expect(refusals_ == refused.size(), "many values are refused as single ones are");
    expect(refused.empty() ? bool(answer_) : !answer_ && answer_.index == refused.front(),
           "a source returns its first refusal");
    if (!nodes.empty()) {
        touched_.push_back(nodes.front());
    }
}

void RandomCallTester::set_one() {
    with_any_setters(inputs_, [this](const auto& setters) { write_one(setters); });
}

void RandomCallTester::set_many() {
    with_any_setters(inputs_, [this](const auto& setters) { write_many(setters); });
}

/// Neither the twin nor the model hears of this, so any effect that it has is found.
void RandomCallTester::write_back() {
    const Node node = pick();
    if (!model_.alive(node) || !is_finite(scene_.local_matrix(node))) {
        return;
    }
    const Transform local = scene_.local(node);
    const std::size_t kind = inputs_.below(scene_.precise(node) ? 10 : 8);
    attempt_on_scene({}, [&](Hierarchy& scene) {
        switch (kind) {
            case 0: return scene.set_translation(node, local.translation);
            case 1: return scene.set_rotation(node, local.rotation);
            case 2: return scene.set_scale(node, local.scale);
            case 3: return scene.set_local(node, local);
            case 4: return scene.set_local(node, scene.local_matrix(node));
            case 5: return scene.set_locals({&node, 1}, Strided<Transform>(&local, 1));
            case 6: return scene.set_precise(node, scene.precise(node));
            case 7: return scene.set_rotations({&node, 1}, {&local.rotation, 1});
            case 8: return scene.set_precise_translation(node, scene.precise_translation(node));
            default: return scene.set_precise_rotation(node, scene.precise_rotation(node));
        }
    });
}

}  // namespace orrery::test
