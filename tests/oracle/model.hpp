// What a hierarchy should hold, kept in the plainest way: a tree of vectors, and worlds by
// recursion in double precision. It shares no code with the library.
#pragma once

#include <orrery/hierarchy.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace orrery::test {

/// T * R * S * remainder.
struct ModelLocal {
    glm::dvec3 translation{0.0};
    glm::dquat rotation = glm::identity<glm::dquat>();
    glm::dvec3 scale{1.0};
    glm::dmat3 remainder{1.0};
    bool precise = false;
    bool known = true;  ///< False if the remainder could not be read back.

    static ModelLocal of(const Transform& transform);
    glm::dmat3 axes() const;
    glm::dmat4 matrix() const;

    friend bool operator==(const ModelLocal&, const ModelLocal&) = default;
};

/// A reference world, and what bounds the rounding error of the float one.
struct ModelWorld {
    glm::dmat3 axes{1.0};
    glm::dvec3 position{0.0};  ///< The origin is not taken off.
    double stretch = 1;        ///< No vector grows by more than this.
    double path = 0;           ///< The summed lengths of the steps from the root.
    double float_path = 0;     ///< The same, of those that may be taken in float.
    double steps = 0;
    bool exact = true;     ///< False below a remainder, which is known only as floats.
    bool flipped = false;  ///< A scale on the way was negative, though two such may mirror nothing.
    bool specified = true;  ///< False after overflow, and where the headers leave the value open.

    glm::dmat4 matrix(const glm::dvec3& origin) const;
    double axes_tolerance() const;
    double position_tolerance() const;

    /// How much inverting `axes` can magnify an error; infinite if they have no inverse.
    double condition() const;
};

/// Whether an update has to compute a node. `maybe` is for writes that may have changed nothing.
enum class Change : std::uint8_t { no, maybe, yes };

struct ModelNode {
    Node handle{};
    Node parent{};
    std::vector<Node> children{};
    std::size_t place = 0;  ///< In `ModelHierarchy::living`.
    std::uint64_t user_value = 0;
    Inherit inherit{};
    ModelLocal local{};
    glm::mat4 last_world{1.0F};
    bool enabled = true;
    bool active = true;
    std::optional<glm::mat4> drawn{};  ///< At the last `end_frame`, if it has been active since.

    Change pending = Change::yes;  ///< Since the last update.
    Change listed = Change::no;    ///< Since the change lists were cleared.
    bool switched = false;         ///< On or off, since then.

    ModelLocal tick_before{};
    ModelLocal last_tick{};
    bool jumps = true;   ///< New or teleported in this tick.
    int open_ticks = 0;  ///< For this many more ticks, the headers do not fix its blend.
};

class ModelHierarchy {
public:
    glm::dvec3 origin{0.0};
    std::vector<Node> living;
    std::vector<Node> dead;
    std::vector<DestroyedNode> destroyed;  ///< Since the change lists were cleared.
    bool restored = false;                 ///< Since the change lists were cleared.

    bool alive(Node node) const;
    bool fits_as_parent(Node node) const { return !node || alive(node); }

    /// The null handle gives the parent of the roots.
    ModelNode& operator[](Node node) { return node ? nodes_.at(node.index()) : top_; }
    const ModelNode& operator[](Node node) const { return node ? nodes_.at(node.index()) : top_; }

    void add(Node node, Node parent, const ModelLocal& local);
    void move(Node node, Node parent);
    void move_before(Node node, Node sibling);
    void set_enabled(Node node, bool enabled);
    void destroy(Node node);
    void set_local(Node node, const ModelLocal& local);
    void touch(Node node, Change change);
    void end_tick();

    /// Depth first, from `node` itself on; for the null handle, every node.
    std::vector<Node> subtree(Node node) const;
    bool lies_under(Node node, Node ancestor) const;

    /// The current world, or the one at `fraction` between the last two ticks.
    ModelWorld world(Node node, std::optional<double> fraction = {}) const;

    /// The rotations from the root down, combined. Empty below a negative scale, which reflects
    /// them.
    std::optional<glm::dquat> world_rotation(Node node) const;

    /// The last step of `world`.
    ModelWorld place(const ModelWorld& parent, Node node,
                     std::optional<double> fraction = {}) const;

private:
    void follow_switches(Node top);
    std::optional<ModelLocal> blend(const ModelNode& node, double fraction) const;

    ModelNode top_;
    std::vector<ModelNode> nodes_;
    bool ticked_ = false;
};

}  // namespace orrery::test
