// The joint nodes of a rig's instances: a row for each ordinary instance, and for each compact one
// that has a socket. Rows are packed, so removing one moves the last into its place.
#pragma once

#include "animation/assets/clip_data.hpp"
#include "binding/joints.hpp"
#include "memory/host_array.hpp"

#include <functional>
#include <span>

namespace orrery::detail {

struct RowHead {
    std::uint32_t instance = 0;  ///< Its index.
    bool bound = false;          ///< `watch` and the slots were made in the table's era.
    bool incomplete = false;     ///< A joint that is dead or null is not to be reported.
    bool listed = false;         ///< Its nodes can be found by their indices.
    Watch watch{};

    /// The clip that alone posed the joints last, whose constant tracks they hold. Null if they
    /// have to be written in full. Never followed.
    const ClipData* sole_clip = nullptr;
    bool written = false;  ///< The joints hold the shown pose, unless the watch says otherwise.
};

/// What a row keeps for each page of joints.
struct RowPage {
    JointSets driven{};    ///< What the instance's clips keyed when it was last posed.
    JointSet sockets = 0;  ///< Those that `Rig::socket` has given out.
};

class JointRows {
public:
    JointRows(Allocator* allocator, std::size_t joints);

    /// These throw if there is no memory, and then change nothing.
    void reserve(std::size_t count);
    void reserve_one_more();
    void reserve_to_copy(const JointRows& other);

    /// Adds a row of null nodes, for which there is room, and returns its number.
    std::uint32_t add() noexcept;
    void remove(std::size_t row) noexcept;
    void unbind_all() noexcept;

    /// The position of the first of `nodes`, which are alive or null, that a row has or that
    /// repeats; or `no_index`. Throws if there is no memory. Only this call pays for its index.
    std::uint32_t find_taken(const Scene& scene, std::span<const Node> nodes);

    /// For a row that has been given more nodes since it was added.
    void note_new_nodes(std::size_t row) noexcept;

    std::size_t size() const { return heads_.size(); }

    RowHead& head(std::size_t row) { return heads_[row]; }
    const RowHead& head(std::size_t row) const { return heads_[row]; }
    std::span<Node> nodes(std::size_t row) { return part(nodes_, row, joints_); }
    std::span<const Node> nodes(std::size_t row) const { return part(nodes_, row, joints_); }
    std::span<std::uint32_t> slots(std::size_t row) { return part(slots_, row, joints_); }
    std::span<const std::uint32_t> slots(std::size_t row) const {
        return part(slots_, row, joints_);
    }
    std::span<std::uint32_t> world_offsets(std::size_t row) {
        return part(world_offsets_, row, joints_);
    }
    std::span<const std::uint32_t> world_offsets(std::size_t row) const {
        return part(world_offsets_, row, joints_);
    }
    std::span<RowPage> pages(std::size_t row) { return part(pages_, row, pages_for(joints_)); }
    std::span<const RowPage> pages(std::size_t row) const {
        return part(pages_, row, pages_for(joints_));
    }
    std::span<BoundPage> bound(std::size_t row) { return part(bound_, row, pages_for(joints_)); }

    /// Whether `node` came from `nodes`, and so would move as the rows grow.
    bool holds(const Node* node) const {
        const std::less<> before;
        return !before(node, nodes_.data()) && before(node, nodes_.data() + nodes_.size());
    }

private:
    template <class Array>
    static auto part(Array& array, std::size_t row, std::size_t length)
        -> decltype(std::span(array)) {
        return std::span(array).subspan(row * length, length);
    }

    /// Calls `visit(entries in a row, the array of each of `rows`)` for every array.
    template <class Visit, class... Rows>
    void for_each_array(Visit visit, Rows&... rows) const {
        visit(std::size_t{1}, rows.heads_...);
        visit(joints_, rows.nodes_...);
        visit(joints_, rows.slots_...);
        visit(joints_, rows.world_offsets_...);
        visit(pages_for(joints_), rows.pages_...);
        visit(pages_for(joints_), rows.bound_...);
    }

    void list_rows(const Scene& scene);

    std::size_t joints_;
    std::size_t first_unlisted_ = 0;
    HostArray<RowHead> heads_;
    HostArray<Node> nodes_;
    HostArray<std::uint32_t> slots_, world_offsets_;
    HostArray<RowPage> pages_;
    HostArray<BoundPage> bound_;

    /// By a node's index, where it was last seen in `nodes_`. Empty until `find_taken`.
    HostArray<std::size_t> places_;
};

}  // namespace orrery::detail
