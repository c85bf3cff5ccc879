// Random calls on a hierarchy, each checked in two ways:
//
//   - against `ModelHierarchy`, for structure, refusals, change lists and worlds within rounding;
//   - against a twin, for the same bits. The twin is portable and single-threaded, takes batches
//     and commands as single calls, is spared every refused call, and is never updated, so its
//     storage and the path to its worlds have little in common with those of the scene.
//
// A mismatch throws `std::logic_error`. The model test and the fuzzer both run this.
#pragma once

#include "oracle/argument_faults.hpp"
#include "oracle/input_generator.hpp"
#include "oracle/model.hpp"
#include "shapes/shapes.hpp"
#include "support/compare.hpp"
#include "support/hosts.hpp"

#include <orrery/hierarchy.hpp>

#include <atomic>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace orrery::test {

template <class Value>
struct SetterFamily;

class RandomCallTester {
public:
    struct Setup {
        std::uint64_t seed = 1;
        std::span<const std::uint8_t> script{};  ///< As in `InputGenerator`.
        bool hostile = false;                    ///< As in `InputGenerator`.
        bool scarce_memory = false;              ///< The allocator refuses now and then.
        std::size_t most_nodes = 200;
        std::size_t calls_per_frame = 12;  ///< On average.
        Executor* executor = nullptr;
        InstructionSet instruction_set = InstructionSet::best;
    };

    explicit RandomCallTester(const Setup& setup);

    void create_shape(const shapes::Shape& shape);

    /// Makes one random call, and checks what it touched.
    void step();

    /// Updates the scene, and checks everything.
    void frame();

    bool scripted() const { return inputs_.scripted(); }
    const Hierarchy& scene() const { return scene_; }

private:
    using Call = std::function<Status(Hierarchy&)>;

    struct Command;

    struct Snapshot {
        Hierarchy scene;
        Hierarchy twin;
        ModelHierarchy model;
    };

    // random_call_tester.cpp
    Node pick();
    Node pick_branch();
    Node pick_parent();
    std::vector<Node> pick_many();
    ArgumentFaults faults_of(Node node, Node parent = {}) const;
    ArgumentFaults& inspect_solving(ArgumentFaults& faults, Node parent, double size) const;
    bool attempt_on_scene(ArgumentFaults faults, const Call& call);
    bool attempt(const ArgumentFaults& faults, const Call& call);
    Node attempt_to_make(const ArgumentFaults& faults, const std::function<Node(Hierarchy&)>& call);
    void adopt_components(Node node);
    void adopt_local(Node node);
    void expect(bool holds, const char* claim) const;
    void expect(const Verdict& verdict, const char* claim) const;

    // structure_calls.cpp
    void create();
    void create_many();
    void create_all(Node parent, const shapes::Shape& shape);
    void clone();
    void destroy();
    void set_parent();
    void move_before();
    void set_enabled();
    void graft();
    void set_attribute();
    void apply_commands();
    bool replay(const Command& command);
    void reserve();
    void shrink_to_fit();
    void note_create(Node node, Node parent, const Transform& local);
    void note_clone(Node copy, Node original, Node parent);
    void note_copy(Node copy, const ModelNode& source, Node parent);
    void note_move(Node node, Node parent, Keep keep);

    // local_calls.cpp
    void set_one();
    void set_many();
    void write_back();
    template <class Value>
    void write_one(const SetterFamily<Value>& setters);
    template <class Value>
    void write_many(const SetterFamily<Value>& setters);
    template <class Value>
    void note_value(Node node, const SetterFamily<Value>& setters, const Value& value);
    void note_local(Node node, ModelLocal expected);

    // world_calls.cpp
    void set_world();
    void set_world_position();
    void set_world_poses();
    void turn();
    void solve_ik();
    void translate();
    void set_origin();
    void end_tick();
    void end_frame();
    void teleport();
    void interpolate();
    void save();
    void restore();
    void expect_at(Node node, const glm::dvec3& position) const;
    void expect_turned(Node node, const glm::dquat& rotation) const;
    void expect_placed(Node node, const ModelWorld& wanted) const;

    // archive_calls.cpp
    void reload();

    // cull_calls.cpp
    void check_culling();

    // comparisons.cpp
    void update();
    void clear_changes();
    void refresh_mirror();
    void check_node(Node node) const;
    void check_structure(Node node) const;
    void check_twin(Node node) const;
    void check_world(const glm::mat4& actual, const ModelWorld& expected) const;
    void check_all_nodes();
    void check_changes() const;
    void check_output();
    void check_forest() const;

    Setup setup_;
    InputGenerator inputs_;
    MeteredAllocator allocator_;
    std::atomic<std::size_t> refusals_ = 0;
    std::atomic<Error> last_error_ = Error::none;
    Hierarchy scene_;
    Hierarchy twin_;
    ModelHierarchy model_;
    std::optional<Snapshot> snapshot_;
    std::vector<glm::mat4> mirror_;
    std::vector<Node> touched_;
    Status answer_;  ///< To the latest call on the scene.
    float fraction_ = 0.5F;
    std::size_t steps_ = 0;
    const char* activity_ = "";
};

}  // namespace orrery::test
