#pragma once

#include "lib/kernels/reference.hpp"
#include "shapes/shapes.hpp"
#include "storage/sweep.hpp"
#include "storage/tidy.hpp"
#include "support/catch.hpp"
#include "support/compare.hpp"
#include "support/hosts.hpp"

#include <cstdint>
#include <vector>

namespace orrery::detail::internal_test {

/// A `Storage` with no hierarchy over it, and a plain list of what it should hold. Nodes are
/// numbered from 0, and a parent's number is below its children's.
class StorageFixture final : public RepackHost {
public:
    struct Entry {
        std::uint32_t parent = no_node;
        std::uint32_t slot = 0;  ///< 0 once it is removed.
        Trs local{};
    };

    test::MeteredAllocator memory;
    Storage storage;
    const Layout& layout = storage.layout;
    std::vector<Entry> entries;
    std::size_t recomputed_tiles = 0, relocated_nodes = 0;

    explicit StorageFixture(InstructionSet set = InstructionSet::best);

    std::uint32_t slot(std::uint32_t node) const;  ///< 0 for `no_node`.
    std::uint32_t tile(std::uint32_t node) const { return layout.tile_of(slot(node)); }
    std::uint32_t node_count() const { return static_cast<std::uint32_t>(entries.size()); }

    /// These return the number of the first new node.
    std::uint32_t add(std::uint32_t parent = no_node);
    std::uint32_t add(const shapes::Shape& shape);

    void move_leaf(std::uint32_t node, std::uint32_t parent);
    void remove_leaf(std::uint32_t node);

    /// Gives the node a new random local, and marks it.
    void edit(std::uint32_t node);

    Pass pass();

    /// Afterwards `Storage::changed` holds what this sweep computed, and nothing older.
    Statistics sweep(Executor* executor = nullptr);

    /// Returns how many nodes have moved.
    std::size_t tidy(std::size_t edits = max_nodes);

    /// Adds a shape and lays it out, as the first update after a load does.
    void load(const shapes::Shape& shape);

    std::vector<std::uint32_t> changed_nodes() const;
    std::vector<std::uint32_t> tiles_in_use() const;  ///< Without the trunk.

    /// Each node lies in its slot with its local, after its parent, and all counts agree.
    test::Verdict holds_every_node() const;

    /// Each world is close to the product in double precision, and has the bits that the portable
    /// kernel gives a node at a time.
    test::Verdict has_right_worlds() const;

    Allocator& allocator() override { return memory; }
    std::span<OutlineEntry> outline_space(std::size_t size) override;
    void relocate(std::uint32_t node, std::uint32_t new_slot) override;
    void recompute(std::uint32_t repacked_tile) override;

private:
    std::uint32_t add(std::uint32_t parent, const Transform& local);
    void make_room_for_one();

    const Kernels& kernels_;
    shapes::Random random_{5};
    std::size_t effort_per_tile_ = 0;
    std::vector<OutlineEntry> outline_;
};

}  // namespace orrery::detail::internal_test
