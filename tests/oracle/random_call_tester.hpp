// Random calls on a hierarchy, each checked in two ways:
//
//   - against `Model`, for structure, refusals, change lists and worlds within rounding;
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
struct Channel;

class Trial {
public:
    struct Setup {
        std::uint64_t seed = 1;
        std::span<const std::uint8_t> script{};  ///< As in `Choices`.
        bool hostile = false;                    ///< As in `Choices`.
        bool scarce_memory = false;              ///< The allocator refuses now and then.
        std::size_t most_nodes = 200;
        std::size_t calls_per_frame = 12;  ///< On average.
        Executor* executor = nullptr;
        InstructionSet instruction_set = InstructionSet::best;
    };

    explicit Trial(const Setup& setup);

    void plant(const shapes::Shape& shape);

    /// Makes one random call, and checks what it touched.
    void step();

    /// Updates the scene, and checks everything.
    void frame();

    bool scripted() const { return choices_.scripted(); }
    const Hierarchy& scene() const { return scene_; }

private:
    using Call = std::function<Status(Hierarchy&)>;

    struct Command;

    struct Snapshot {
        Hierarchy scene;
        Hierarchy twin;
        Model model;
    };

    // random_call_tester.cpp
    Node pick();
    Node pick_branch();
    Node pick_parent();
    std::vector<Node> pick_many();
    Faults faults_of(Node node, Node parent = {}) const;
    Faults& inspect_solving(Faults& faults, Node parent, double size) const;
    bool attempt_on_scene(Faults faults, const Call& call);
    bool attempt(const Faults& faults, const Call& call);
    Node attempt_to_make(const Faults& faults, const std::function<Node(Hierarchy&)>& call);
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
    void set_attribute();
    void apply_commands();
    bool replay(const Command& command);
    void reserve();
    void note_create(Node node, Node parent, const Transform& local);
    void note_clone(Node copy, Node original, Node parent);
    void note_move(Node node, Node parent, Keep keep);

    // local_calls.cpp
    void set_one();
    void set_many();
    void write_back();
    template <class Value>
    void write_one(const Channel<Value>& channel);
    template <class Value>
    void write_many(const Channel<Value>& channel);
    template <class Value>
    void note_value(Node node, const Channel<Value>& channel, const Value& value);
    void note_local(Node node, ModelLocal expected);

    // world_calls.cpp
    void set_world();
    void set_world_position();
    void set_world_poses();
    void turn();
    void translate();
    void set_origin();
    void end_tick();
    void teleport();
    void interpolate();
    void save();
    void restore();
    void expect_at(Node node, const glm::dvec3& position) const;
    void expect_turned(Node node, const glm::dquat& rotation) const;
    void expect_placed(Node node, const Placement& wanted) const;

    // comparisons.cpp
    void update();
    void clear_changes();
    void refresh_mirror();
    void check_node(Node node) const;
    void check_structure(Node node) const;
    void check_twin(Node node) const;
    void check_world(const glm::mat4& actual, const Placement& expected) const;
    void check_all_nodes();
    void check_changes() const;
    void check_output();

    Setup setup_;
    Choices choices_;
    MeteredAllocator allocator_;
    std::atomic<std::size_t> refusals_ = 0;
    std::atomic<Error> last_error_ = Error::none;
    Hierarchy scene_;
    Hierarchy twin_;
    Model model_;
    std::optional<Snapshot> snapshot_;
    std::vector<glm::mat4> mirror_;
    std::vector<Node> touched_;
    Status answer_;  ///< To the latest call on the scene.
    float fraction_ = 0.5F;
    std::size_t steps_ = 0;
    const char* activity_ = "";
};

}  // namespace orrery::test
