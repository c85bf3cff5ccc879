// The compiled functions behind the public classes, whose headers document them. Not for direct
// use.
#pragma once

#include <orrery/detail/export.hpp>
#include <orrery/detail/maths.hpp>
#include <orrery/detail/plain.hpp>
#include <orrery/matrix_buffer.hpp>
#include <orrery/modes.hpp>
#include <orrery/node.hpp>
#include <orrery/options.hpp>
#include <orrery/reports.hpp>
#include <orrery/status.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace orrery::detail {

struct Scene;
struct Access;
struct PlainCalls;

// Life

/// Never null: without memory it gives `inert_scene()`.
ORRERY_API Scene* new_scene(Options&& options) noexcept;
/// An empty scene that gets no memory, and so refuses every edit.
ORRERY_API Scene* inert_scene() noexcept;
ORRERY_API void delete_scene(Scene* scene) noexcept;
ORRERY_API Status reserve(Scene& scene, std::size_t count) noexcept;
ORRERY_API Status shrink_to_fit(Scene& scene) noexcept;
ORRERY_API Status graft(Scene& scene, const Scene& other, Node parent,
                        std::span<Node> nodes) noexcept;
ORRERY_API Status move_before(Scene& scene, Node node, Node sibling) noexcept;
ORRERY_API Status set_enabled(Scene& scene, Node node, bool enabled) noexcept;
ORRERY_API bool enabled(const Scene& scene, Node node) noexcept;
ORRERY_API bool active(const Scene& scene, Node node) noexcept;
ORRERY_API Status copy_from(Scene& scene, const Scene& other) noexcept;
ORRERY_API const char* validate(const Scene& scene) noexcept;

// The host

using RangeFunction = void (*)(const void* context, std::size_t first, std::size_t count) noexcept;

ORRERY_API void set_threads(Scene& scene, std::size_t threads) noexcept;
ORRERY_API std::size_t threads(const Scene& scene) noexcept;
ORRERY_API InstructionSet instruction_set(const Scene& scene) noexcept;
ORRERY_API void parallel_for(const Scene& scene, std::size_t size, std::size_t grain,
                             RangeFunction function, const void* context) noexcept;

// Structure

/// What a refused `create` gives: not null, and never alive.
inline constexpr Node dead_node = Node::from_bits(~std::uint64_t{0});

enum class Walk : std::uint8_t { roots, children, ancestors, descendants };

/// A place in a walk, with the neighbours to go on from if `current` is taken away.
struct Cursor {
    Walk walk = Walk::roots;
    Node top{}, current{}, parent{}, previous{}, next{};
    Node last{}, before_last{};  ///< Among the children of `top`, when the loop began.
    bool has_children = false;   ///< `current` had some when the loop came to it.
    std::size_t left = 0;        ///< The most nodes that are still to come.
};

ORRERY_API Node create(Scene& scene, Node parent, const Trs& local) noexcept;
ORRERY_API Status create_many(Scene& scene, Node parent, std::span<const std::uint32_t> parents,
                              const Values& locals, std::span<Node> nodes) noexcept;
ORRERY_API Node clone(Scene& scene, Node node, Node parent) noexcept;
ORRERY_API Status destroy(Scene& scene, Node node) noexcept;
ORRERY_API Status set_parent(Scene& scene, Node node, Node parent, Keep keep) noexcept;
ORRERY_API Status set_user_value(Scene& scene, Node node, std::uint64_t value) noexcept;
ORRERY_API Status set_inherit(Scene& scene, Node node, Inherit inherit) noexcept;
ORRERY_API Status set_precise(Scene& scene, Node node, bool precise) noexcept;
ORRERY_API bool alive(const Scene& scene, Node node) noexcept;
ORRERY_API Node parent(const Scene& scene, Node node) noexcept;
ORRERY_API std::size_t depth(const Scene& scene, Node node) noexcept;
ORRERY_API std::uint64_t user_value(const Scene& scene, Node node) noexcept;
ORRERY_API Inherit inherit(const Scene& scene, Node node) noexcept;
ORRERY_API bool precise(const Scene& scene, Node node) noexcept;
ORRERY_API std::size_t size(const Scene& scene) noexcept;
ORRERY_API std::size_t level_count(const Scene& scene) noexcept;
ORRERY_API std::size_t index_count(const Scene& scene) noexcept;
ORRERY_API Cursor start(const Scene& scene, Walk walk, Node from) noexcept;
ORRERY_API void advance(const Scene& scene, Cursor& cursor) noexcept;

// Locals

/// Takes the values for one range of a source.
struct RangeWriter;

/// A `Source`, without its class.
struct SourceView {
    std::span<const Node> nodes{};
    std::size_t group_size = 1;
    void (*supply)(const void* context, std::size_t first, std::size_t count,
                   RangeWriter& range) noexcept = nullptr;
    const void* context = nullptr;
};

ORRERY_API Status set_translation(Scene& scene, Node node, const Float3& translation) noexcept;
ORRERY_API Status set_rotation(Scene& scene, Node node, const Quat& rotation) noexcept;
ORRERY_API Status set_scale(Scene& scene, Node node, const Float3& scale) noexcept;
ORRERY_API Status set_local(Scene& scene, Node node, const Trs& local) noexcept;
ORRERY_API Status set_local(Scene& scene, Node node, const Matrix4& local) noexcept;
ORRERY_API Status set_precise_translation(Scene& scene, Node node,
                                          const Double3& translation) noexcept;
ORRERY_API Status set_precise_rotation(Scene& scene, Node node,
                                       const DoubleQuat& rotation) noexcept;
ORRERY_API Trs local(const Scene& scene, Node node) noexcept;
ORRERY_API Matrix4 local_matrix(const Scene& scene, Node node) noexcept;
ORRERY_API Double3 precise_translation(const Scene& scene, Node node) noexcept;
ORRERY_API DoubleQuat precise_rotation(const Scene& scene, Node node) noexcept;
ORRERY_API Status write(Scene& scene, std::span<const Node> nodes, const Values& values) noexcept;
ORRERY_API Status apply(Scene& scene, const SourceView& source) noexcept;
ORRERY_API void write(RangeWriter& range, std::size_t first, const Values& values) noexcept;

// Worlds

enum class Quantity : std::uint8_t { point, direction, normal };

ORRERY_API Statistics update(Scene& scene) noexcept;
ORRERY_API Matrix4 world(const Scene& scene, Node node) noexcept;
ORRERY_API Matrix4 last_world(const Scene& scene, Node node) noexcept;
ORRERY_API Quat world_rotation(const Scene& scene, Node node) noexcept;
ORRERY_API Double3 precise_world_position(const Scene& scene, Node node) noexcept;
ORRERY_API bool mirrored(const Scene& scene, Node node) noexcept;
ORRERY_API std::optional<Matrix4> relative(const Scene& scene, Node node, Node to) noexcept;
ORRERY_API Float3 to_world(const Scene& scene, Node node, Quantity quantity,
                           const Float3& value) noexcept;
ORRERY_API std::optional<Float3> to_local(const Scene& scene, Node node, Quantity quantity,
                                          const Float3& value) noexcept;
ORRERY_API Status set_origin(Scene& scene, const Double3& origin) noexcept;
ORRERY_API Double3 origin(const Scene& scene) noexcept;

// Moving nodes in world terms

ORRERY_API Status set_world(Scene& scene, Node node, const Matrix4& world) noexcept;
ORRERY_API Status set_world_position(Scene& scene, Node node, const Float3& position) noexcept;
ORRERY_API Status set_precise_world_position(Scene& scene, Node node,
                                             const Double3& position) noexcept;
ORRERY_API Status set_world_rotation(Scene& scene, Node node, const Quat& rotation) noexcept;
ORRERY_API Status set_world_poses(Scene& scene, std::span<const Node> nodes,
                                  const Values& positions, const Values& rotations) noexcept;
ORRERY_API Status translate(Scene& scene, Node node, const Float3& offset, Space space) noexcept;
ORRERY_API Status rotate(Scene& scene, Node node, const Quat& rotation, Space space) noexcept;
ORRERY_API Status rotate(Scene& scene, Node node, float angle, const Float3& axis,
                         Space space) noexcept;
ORRERY_API Status rotate_about(Scene& scene, Node node, const Float3& point,
                               const Quat& rotation) noexcept;
ORRERY_API Status look_at(Scene& scene, Node node, const Float3& target, const Float3& up) noexcept;

// Output

/// A `WorldView`.
struct View {
    std::optional<float> fraction{};
    Node relative_to{};
    const Matrix4* view_projection = nullptr;
    bool previous = false;
};

ORRERY_API Status write_worlds(const Scene& scene, std::span<const Node> nodes,
                               const MatrixBuffer& out, const View& view) noexcept;
ORRERY_API Status end_frame(Scene& scene, std::optional<float> fraction) noexcept;
ORRERY_API Matrix4 previous_world(const Scene& scene, Node node,
                                  std::optional<float> fraction) noexcept;
ORRERY_API Status write_changed_worlds(const Scene& scene, const MatrixBuffer& out) noexcept;
ORRERY_API Changes changes(const Scene& scene) noexcept;
ORRERY_API void clear_changes(Scene& scene) noexcept;

// Interpolation

ORRERY_API Status end_tick(Scene& scene) noexcept;
ORRERY_API Status teleport(Scene& scene, Node node) noexcept;
ORRERY_API Statistics interpolate(Scene& scene, float fraction) noexcept;
ORRERY_API Matrix4 interpolated_world(const Scene& scene, Node node, float fraction) noexcept;

// Commands

struct Command {
    enum class Kind : std::uint8_t {
        create,
        clone,
        destroy,
        set_parent,
        set_local,
        set_user_value
    };

    Kind kind = Kind::create;
    Keep keep = Keep::local;
    Node node{};
    Node parent{};
    std::uint64_t user_value = 0;
    Trs local{};
};

struct CommandList {
    Allocator* allocator = nullptr;
    Command* commands = nullptr;
    std::size_t size = 0;
    std::size_t capacity = 0;
    std::uint32_t tag = 0;  ///< Tells this recording's placeholders from all others.
    bool spent = false;
    bool out_of_memory = false;
};

ORRERY_API Node record(CommandList& list, const Command& command) noexcept;
ORRERY_API Status apply(Scene& scene, CommandList& list) noexcept;
ORRERY_API Node resolve(const CommandList& list, Node placeholder) noexcept;
ORRERY_API void clear(CommandList& list) noexcept;
ORRERY_API void release(CommandList& list) noexcept;

// Orbits

struct PlainMotion {
    bool spins = false;
    bool orbits = false;
    bool precise = false;
    struct {
        double rate, phase;
        Float3 axis;
        Quat tilt;
    } spin{};
    struct {
        double radius, rate, phase;
        Quat tilt;
    } orbit{};
};

struct Motions;
struct OrbitsAccess;

struct MotionList {
    Allocator* allocator = nullptr;
    Motions* motions = nullptr;
};

ORRERY_API Status add(const Scene& scene, MotionList& list, Node node,
                      const PlainMotion& motion) noexcept;
ORRERY_API Status copy_from(const Scene& scene, MotionList& list, const MotionList& other) noexcept;
ORRERY_API bool remove(MotionList& list, Node node) noexcept;
ORRERY_API std::size_t size(const MotionList& list) noexcept;
ORRERY_API Status apply(Scene& scene, const MotionList& list, double time) noexcept;
ORRERY_API void release(MotionList& list) noexcept;

}  // namespace orrery::detail
