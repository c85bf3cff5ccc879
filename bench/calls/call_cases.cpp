// The table of calls: each through the C++ API, through the C API, and as plain glm would do it.

#include "calls/call_stage.hpp"

#include <benchmark/benchmark.h>

namespace bench {
namespace {

using orrery::Node;
using orrery::Transform;

/// What one call is given: node `i`, and value `k`.
struct Arguments {
    Arguments(CallStage& on, std::size_t entry, std::size_t value)
        : stage(on),
          scene(on.scene),
          c(on.c_scene.get()),
          plain(on.plain),
          i(entry),
          k(value),
          node(on.nodes[entry]),
          bits(node.bits()) {}

    const glm::vec3& place() const { return stage.values[k].translation; }
    const glm::quat& turn() const { return stage.values[k].rotation; }
    const glm::mat4& matrix() const { return stage.matrices[k]; }
    Node other() const { return stage.nodes[2]; }
    Arguments at(std::size_t part) const { return {stage, i / 10 * 10 + part, k}; }
    Node part(std::size_t part) const { return at(part).node; }
    Node holder() const {
        return all()[(i * 7 + k) % all().size() / 10 * 10 + 3 + (k + k / all().size()) % 2 * 5];
    }
    std::span<const Node> all() const { return stage.nodes; }
    std::span<const Transform> values() const { return {&stage.values[k], all().size()}; }

    const OrreryVec3* c_place() const { return &stage.c_values[k].translation; }
    const OrreryQuat* c_turn() const { return &stage.c_values[k].rotation; }
    const OrreryMat4* c_matrix() const { return reinterpret_cast<const OrreryMat4*>(&matrix()); }
    OrreryMat4* c_out() const { return reinterpret_cast<OrreryMat4*>(stage.out.data()); }
    const OrreryNode* c_all() const { return reinterpret_cast<const OrreryNode*>(all().data()); }
    OrreryStatus batch(auto call, const auto* first,
                       std::size_t stride = sizeof(OrreryTransform)) const {
        return call(c, c_all(), all().size(), first, stride, nullptr);
    }

    int parent() const { return plain.entries[i].parent; }
    glm::mat4 world() const { return plain.world(static_cast<int>(i)); }
    Transform& edit() const { return plain.edit(i); }
    Transform set_world(const glm::mat4& world) const {
        return edit() = PlainGraph::split(plain.undo(parent()) * world);
    }
    glm::vec3 set_world_position() const {
        return edit().translation = plain.undo(parent()) * glm::vec4(place(), 1);
    }
    glm::quat set_world_rotation(const glm::quat& rotation) const {
        return edit().rotation = glm::conjugate(plain.rotation(parent())) * rotation;
    }
    glm::vec3 translate() const { return edit().translation += edit().rotation * place(); }
    glm::quat look_at() const {
        return set_world_rotation(
            glm::quatLookAt(glm::normalize(place() - glm::vec3(world()[3])), {0, 1, 0}));
    }

    CallStage& stage;
    orrery::Hierarchy& scene;
    OrreryHierarchy* c;
    PlainGraph& plain;
    std::size_t i, k;
    Node node;
    OrreryNode bits;
};

// The C calls that give their results through pointers.

template <class Value>
Value get(OrreryStatus (*call)(const OrreryHierarchy*, OrreryNode, Value*), const Arguments& a) {
    Value value;
    call(a.c, a.bits, &value);
    return value;
}

std::size_t list(auto call, const Arguments& a) {
    OrreryNode nodes[10];
    std::size_t count = 0;
    call(a.c, a.bits, nodes, std::size(nodes), &count);
    return count;
}

OrreryVec3 convert(auto call, const Arguments& a) {
    OrreryVec3 result{};
    call(a.c, a.bits, ORRERY_QUANTITY_POINT, a.c_place(), &result);
    return result;
}

OrreryStatus destroy(const Arguments& a, auto make, auto argument) {
    OrreryNode made = 0;
    make(a.c, a.bits, argument, &made);
    return orrery_node_destroy(a.c, made);
}

OrreryStatus write_worlds(const Arguments& a) {
    OrreryMatrixBuffer out{};
    out.data = a.stage.out.data();
    out.bytes = a.stage.out.size() * sizeof(glm::mat4);
    return orrery_hierarchy_write_worlds(a.c, a.c_all(), a.all().size(), &out, nullptr, nullptr);
}

auto count(const orrery::NodeRange& range) { return std::ranges::distance(range); }

class CallTable {
public:
    CallTable(std::size_t size, bool edited) : size_(size), edited_(edited) {}

    /// A frame makes the call for 1,000 nodes.
    void single(const char* name, auto cpp, auto c, auto... glm) {
        const auto on_each = [](auto call) {
            return [call](CallStage& stage) {
                std::size_t k = stage.side;
                for (const std::size_t i : stage.visits) {
                    k = k + 1 < stage.values.size() ? k + 1 : 0;
                    benchmark::DoNotOptimize(call({stage, i, k}));
                }
            };
        };
        add(name, 1000, on_each(cpp), on_each(c), on_each(glm)...);
    }

    /// A frame makes it for all the nodes, as often as makes 1,000 of them. Plain glm has a loop.
    void bulk(const char* name, auto cpp, auto c, auto glm) {
        const std::size_t repeats = (size_ + 999) / size_;
        const auto on_all = [repeats](auto call, std::size_t calls) {
            return [=](CallStage& stage) {
                for (std::size_t left = repeats, k = stage.side; left-- > 0;
                     k = stage.nodes.size() - k) {
                    for (std::size_t i = 0; i < calls; ++i) {
                        benchmark::DoNotOptimize(call({stage, i, k + i}));
                    }
                }
            };
        };
        add(name, repeats * size_, on_all(cpp, 1), on_all(c, 1), on_all(glm, size_));
    }

    std::vector<Case> cases;

private:
    using Frame = std::function<void(CallStage&)>;

    void add(const std::string& name, std::size_t items, const Frame& cpp, const Frame& c,
             const Frame& glm = {}) {
        const auto label = [&](const char* who) {
            return Label{"call-" + name, edited_ ? "objects:edited" : "objects", size_, who};
        };
        const auto add_one = [&](const char* who, Caller caller, const Frame& frame) {
            const auto make = [=, size = size_, edited = edited_](GroupCache& cache) {
                CallStage& stage = cache.get(std::to_string(size) + (edited ? " edited" : ""), [&] {
                    return std::make_shared<CallStage>(size, edited);
                });
                return Workload{.begin = [&stage, caller] { stage.reset(caller); },
                                .prepare = [&stage, caller] { stage.prepare(caller); },
                                .frame = [&stage, frame] { frame(stage); },
                                .items = items};
            };
            cases.push_back({.label = label(who),
                             .make = make,
                             .baseline = glm && caller != Caller::glm ? label("glm").name() : "",
                             .frames = 16});
        };
        add_one("orrery", Caller::cpp, cpp);
        add_one("c", Caller::c, c);
        if (glm) {
            add_one("glm", Caller::glm, glm);
        }
    }

    std::size_t size_;
    bool edited_;
};

constexpr OrreryVec3 up{0, 1, 0};

}  // namespace

// NOLINTNEXTLINE(bugprone-macro-parentheses): it has them
#define CALL(...) [](const Arguments& a) { return (__VA_ARGS__); }

std::vector<Case> call_cases(std::size_t size, bool edits_pending) {
    CallTable table(size, edits_pending);
    table.single("alive", CALL(a.scene.alive(a.node)), CALL(orrery_node_alive(a.c, a.bits)),
                 CALL(a.i < a.plain.entries.size()));
    table.single("parent", CALL(a.scene.parent(a.node)), CALL(orrery_node_parent(a.c, a.bits)),
                 CALL(a.parent()));
    table.single("depth", CALL(a.scene.depth(a.node)), CALL(orrery_node_depth(a.c, a.bits)));
    table.single("active", CALL(a.scene.active(a.node)), CALL(orrery_node_active(a.c, a.bits)));
    table.single("user_value", CALL(a.scene.user_value(a.node)),
                 CALL(orrery_node_user_value(a.c, a.bits)));
    table.single("children", CALL(count(a.scene.children(a.node))),
                 CALL(list(orrery_node_children, a)));
    table.single("ancestors", CALL(count(a.scene.ancestors(a.node))),
                 CALL(list(orrery_node_ancestors, a)));
    table.single("descendants", CALL(count(a.scene.descendants(a.node))),
                 CALL(list(orrery_node_descendants, a)));
    table.single("local", CALL(a.scene.local(a.node)), CALL(get(orrery_node_local, a)),
                 CALL(a.plain.entries[a.i].local));
    table.single("local_matrix", CALL(a.scene.local_matrix(a.node)),
                 CALL(get(orrery_node_local_matrix, a)),
                 CALL(PlainGraph::matrix(a.plain.entries[a.i].local)));
    table.single("world", CALL(a.scene.world(a.node)), CALL(get(orrery_node_world, a)),
                 CALL(a.world()));
    table.single("last_world", CALL(a.scene.last_world(a.node)),
                 CALL(get(orrery_node_last_world, a)), CALL(a.plain.worlds[a.i]));
    table.single("previous_world", CALL(a.scene.previous_world(a.node)),
                 CALL(orrery_node_previous_world(a.c, a.bits, nullptr, a.c_out())));
    table.single("interpolated_world", CALL(a.scene.interpolated_world(a.node, 0.5F)),
                 CALL(orrery_node_interpolated_world(a.c, a.bits, 0.5F, a.c_out())));
    table.single("world_position", CALL(a.scene.world_position(a.node)),
                 CALL(get(orrery_node_world_position, a)), CALL(a.world()[3]));
    table.single("world_rotation", CALL(a.scene.world_rotation(a.node)),
                 CALL(get(orrery_node_world_rotation, a)),
                 CALL(a.plain.rotation(static_cast<int>(a.i))));
    table.single("precise_world_position", CALL(a.scene.precise_world_position(a.node)),
                 CALL(get(orrery_node_precise_world_position, a)));
    table.single("mirrored", CALL(a.scene.mirrored(a.node)),
                 CALL(orrery_node_mirrored(a.c, a.bits)),
                 CALL(glm::determinant(glm::mat3(a.world())) < 0));
    table.single("relative", CALL(a.scene.relative(a.node, a.other())),
                 CALL(orrery_node_relative(a.c, a.bits, a.other().bits(), a.c_out())),
                 CALL(a.plain.undo(2) * a.world()));
    table.single("point_to_world", CALL(a.scene.point_to_world(a.node, a.place())),
                 CALL(convert(orrery_node_to_world, a)), CALL(a.world() * glm::vec4(a.place(), 1)));
    table.single("point_to_local", CALL(a.scene.point_to_local(a.node, a.place())),
                 CALL(convert(orrery_node_to_local, a)),
                 CALL(glm::affineInverse(a.world()) * glm::vec4(a.place(), 1)));
    table.single("set_user_value", CALL(a.scene.set_user_value(a.node, a.k)),
                 CALL(orrery_node_set_user_value(a.c, a.bits, a.k)));
    table.single("set_translation", CALL(a.scene.set_translation(a.node, a.place())),
                 CALL(orrery_node_set_translation(a.c, a.bits, a.c_place())),
                 CALL(a.edit().translation = a.place()));
    table.single("set_rotation", CALL(a.scene.set_rotation(a.node, a.turn())),
                 CALL(orrery_node_set_rotation(a.c, a.bits, a.c_turn())),
                 CALL(a.edit().rotation = a.turn()));
    table.single("set_scale", CALL(a.scene.set_scale(a.node, a.place())),
                 CALL(orrery_node_set_scale(a.c, a.bits, a.c_place())),
                 CALL(a.edit().scale = a.place()));
    table.single("set_local", CALL(a.scene.set_local(a.node, a.stage.values[a.k])),
                 CALL(orrery_node_set_local(a.c, a.bits, &a.stage.c_values[a.k])),
                 CALL(a.edit() = a.stage.values[a.k]));
    table.single("set_local:matrix", CALL(a.scene.set_local(a.node, a.matrix())),
                 CALL(orrery_node_set_local_matrix(a.c, a.bits, a.c_matrix())),
                 CALL(a.edit() = PlainGraph::split(a.matrix())));
    table.single("translate", CALL(a.scene.translate(a.node, a.place())),
                 CALL(orrery_node_translate(a.c, a.bits, a.c_place(), ORRERY_SPACE_LOCAL)),
                 CALL(a.translate()));
    table.single("rotate", CALL(a.scene.rotate(a.node, a.turn())),
                 CALL(orrery_node_rotate(a.c, a.bits, a.c_turn(), ORRERY_SPACE_LOCAL)),
                 CALL(a.edit().rotation = glm::normalize(a.edit().rotation * a.turn())));
    table.single("rotate:angle", CALL(a.scene.rotate(a.node, a.place().x, a.place())),
                 CALL(orrery_node_rotate_by_angle(a.c, a.bits, a.place().x, a.c_place(),
                                                  ORRERY_SPACE_LOCAL)),
                 CALL(a.edit().rotation =
                          glm::normalize(glm::rotate(a.edit().rotation, a.place().x, a.place()))));
    table.single("rotate_about", CALL(a.scene.rotate_about(a.node, a.place(), a.turn())),
                 CALL(orrery_node_rotate_about(a.c, a.bits, a.c_place(), a.c_turn())),
                 CALL(a.set_world(PlainGraph::matrix({a.place() - a.turn() * a.place(), a.turn()}) *
                                  a.world())));
    table.single("look_at", CALL(a.scene.look_at(a.part(2), a.place())),
                 CALL(orrery_node_look_at(a.c, a.part(2).bits(), a.c_place(), &up)),
                 CALL(a.at(2).look_at()));
    table.single("set_world", CALL(a.scene.set_world(a.node, a.matrix())),
                 CALL(orrery_node_set_world(a.c, a.bits, a.c_matrix())),
                 CALL(a.set_world(a.matrix())));
    table.single("set_world_position", CALL(a.scene.set_world_position(a.node, a.place())),
                 CALL(orrery_node_set_world_position(a.c, a.bits, a.c_place())),
                 CALL(a.set_world_position()));
    table.single("set_world_rotation", CALL(a.scene.set_world_rotation(a.node, a.turn())),
                 CALL(orrery_node_set_world_rotation(a.c, a.bits, a.c_turn())),
                 CALL(a.set_world_rotation(a.turn())));
    // An object moves, a part of it aims, and the world of that part's tip is read.
    table.single("gameplay",
                 CALL(a.scene.translate(a.part(0), a.place()),
                      a.scene.look_at(a.part(7), a.place()), a.scene.world(a.part(9))),
                 CALL(orrery_node_translate(a.c, a.part(0).bits(), a.c_place(), ORRERY_SPACE_LOCAL),
                      orrery_node_look_at(a.c, a.part(7).bits(), a.c_place(), &up),
                      orrery_node_world(a.c, a.part(9).bits(), a.c_out())),
                 CALL(a.at(0).translate(), a.at(7).look_at(), a.at(9).world()));
    table.single("teleport", CALL(a.scene.teleport(a.node)),
                 CALL(orrery_node_teleport(a.c, a.bits)));
    table.single("move_before", CALL(a.scene.move_before(a.node, {})),
                 CALL(orrery_node_move_before(a.c, a.bits, 0)));
    table.single(
        "set_enabled:off-on",
        CALL(a.scene.set_enabled(a.node, false) && a.scene.set_enabled(a.node, true)),
        CALL(orrery_node_set_enabled(a.c, a.bits, 0) + orrery_node_set_enabled(a.c, a.bits, 1)));
    table.single(
        "set_parent", CALL(a.scene.set_parent(a.part(9), a.holder())),
        CALL(orrery_node_set_parent(a.c, a.part(9).bits(), a.holder().bits(), ORRERY_KEEP_LOCAL)));
    table.single(
        "set_parent:keep-world",
        CALL(a.scene.set_parent(a.part(9), a.holder(), orrery::Keep::world)),
        CALL(orrery_node_set_parent(a.c, a.part(9).bits(), a.holder().bits(), ORRERY_KEEP_WORLD)));
    table.single("create-destroy", CALL(a.scene.destroy(a.scene.create(a.node))),
                 CALL(destroy(a, orrery_node_create, &a.stage.c_values[a.k])));
    table.single("clone-destroy", CALL(a.scene.destroy(a.scene.clone(a.node, {}))),
                 CALL(destroy(a, orrery_node_clone, OrreryNode{})));
    table.bulk("set_translations",
               CALL(a.scene.set_translations(a.all(), {a.values(), &Transform::translation})),
               CALL(a.batch(orrery_hierarchy_set_translations, a.c_place())),
               CALL(a.edit().translation = a.place()));
    table.bulk("set_rotations",
               CALL(a.scene.set_rotations(a.all(), {a.values(), &Transform::rotation})),
               CALL(a.batch(orrery_hierarchy_set_rotations, a.c_turn())),
               CALL(a.edit().rotation = a.turn()));
    table.bulk("set_locals", CALL(a.scene.set_locals(a.all(), a.values())),
               CALL(a.batch(orrery_hierarchy_set_locals, &a.stage.c_values[a.k])),
               CALL(a.edit() = a.stage.values[a.k]));
    table.bulk("set_locals:matrices",
               CALL(a.scene.set_locals(a.all(), std::span(&a.matrix(), a.all().size()))),
               CALL(a.batch(orrery_hierarchy_set_local_matrices, a.c_matrix(), ORRERY_PACKED)),
               CALL(a.edit() = PlainGraph::split(a.matrix())));
    table.bulk("set_world_poses",
               CALL(a.scene.set_world_poses(a.all(), {a.values(), &Transform::translation},
                                            {a.values(), &Transform::rotation})),
               CALL(orrery_hierarchy_set_world_poses(a.c, a.c_all(), a.all().size(), a.c_place(),
                                                     sizeof(OrreryTransform), a.c_turn(),
                                                     sizeof(OrreryTransform), nullptr)),
               CALL((a.set_world_position(), a.set_world_rotation(a.turn()))));
    table.bulk("write_worlds",
               CALL(a.scene.write_worlds(a.all(), orrery::matrix_buffer(a.stage.out))),
               CALL(write_worlds(a)), CALL(a.stage.out[a.i] = a.world()));
    return std::move(table.cases);
}

}  // namespace bench
