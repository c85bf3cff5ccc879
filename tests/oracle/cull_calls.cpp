// The calls of a `RandomCallTester` that cull.
#include "oracle/cull_reference.hpp"
#include "oracle/random_call_tester.hpp"

#include <algorithm>

namespace orrery::test {
namespace {

void spoil_bound(BoundingSphere& sphere, InputGenerator& inputs, ArgumentFaults& faults) {
    sphere = {inputs.vector(), inputs.number(-0.1F, 2)};
    faults.inspect(sphere.center)
        .inspect(glm::vec3(sphere.radius))
        .add(sphere.radius < 0, Error::invalid_argument);
}

void spoil_bound(BoundingBox& box, InputGenerator& inputs, ArgumentFaults& faults) {
    box = {inputs.vector() - 3.0F, inputs.vector() + 3.0F};
    faults.inspect(box.min).inspect(box.max).add(glm::any(glm::lessThan(box.max, box.min)),
                                                 Error::invalid_argument);
}

}  // namespace

void RandomCallTester::check_culling() {
    // A generator of its own, so that a seed's edits do not depend on how often they are culled.
    InputGenerator inputs(setup_.seed << 20U ^ steps_, {}, setup_.hostile);
    const auto any_node = [&] {
        const std::vector<Node>& from = inputs.one_in(20) ? model_.dead : model_.living;
        return from.empty() ? Node{} : from[inputs.below(from.size())];
    };
    std::vector<Node> nodes(inputs.below(100));
    std::generate(nodes.begin(), nodes.end(), any_node);
    if (inputs.one_in(scene_.size() < 1000 ? 2 : 50)) {
        nodes = model_.living;
    }
    CullView view = random_view(inputs.random, 6);
    if (inputs.one_in(3)) {
        view.fraction = fraction_;
    }
    if (inputs.one_in(6)) {
        view.relative_to = any_node();
    }
    ArgumentFaults faults;
    faults.add(view.relative_to != Node{} && !model_.alive(view.relative_to), Error::dead_handle)
        .tolerate(view.relative_to != Node{}, Error::singular_parent);
    if (inputs.spoils()) {
        const glm::vec3 column = inputs.vector();
        view.view_projection[static_cast<int>(inputs.below(4))] = glm::vec4(column, 1);
        faults.inspect(column);
    }

    const auto cull_with = [&](auto make_bound) {
        std::vector<decltype(make_bound(inputs.random))> bounds(nodes.size());
        std::generate(bounds.begin(), bounds.end(), [&] { return make_bound(inputs.random); });
        if (!nodes.empty() && inputs.one_in(3)) {
            spoil_bound(bounds[inputs.below(bounds.size())], inputs, faults);
        }
        CullRoom room(nodes.size()), twins(nodes.size());
        Visible visible;
        if (attempt_on_scene(faults, [&](Hierarchy& scene) {
                visible = cull(scene, nodes, bounds, view, room.buffers());
                return visible.status;
            })) {
            expect(is_culled_right(scene_, nodes, bounds, view, visible),
                   "culling keeps what the reference sees");
            // The twin is not told of the switches.
            std::vector<Node> active = nodes;
            std::replace_if(
                active.begin(), active.end(),
                [&](Node node) { return model_.alive(node) && !model_[node].active; }, Node{});
            cull(twin_, active, bounds, view, twins.buffers());
        }
        expect(room == twins, "culling gives the twin's lists, and a refusal writes nothing");
    };
    inputs.one_in(2) ? cull_with(random_sphere) : cull_with(random_box);
}

}  // namespace orrery::test
