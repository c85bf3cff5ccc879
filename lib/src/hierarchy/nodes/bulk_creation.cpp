// `create_many`. It checks everything and makes room first, so that it never stops halfway. A small
// forest joins the tiles that there are, node by node. A large one is cut into tiles of its own,
// which threads fill.

#include "hierarchy/locals/runs.hpp"
#include "hierarchy/locals/values.hpp"
#include "hierarchy/nodes/edits.hpp"
#include "hierarchy/nodes/structure.hpp"
#include "hierarchy/nodes/trunk.hpp"
#include "hierarchy/nodes/walks.hpp"
#include "hierarchy/room.hpp"
#include "memory/prefetch.hpp"
#include "storage/cutter.hpp"

namespace orrery::detail {
namespace {

/// Until an entry has its node, the place for its handle holds its depth in the forest, plus one.
std::size_t held_depth(Node place) { return static_cast<std::size_t>(place.bits()); }

/// Finds the number of levels of the forest that `parents` describes, and fills in each entry's
/// `held_depth`.
Status measure_forest(std::span<const std::uint32_t> parents, std::span<Node> depths,
                      std::size_t& height) {
    std::fill(depths.begin(), depths.end(), Node{});
    for (std::uint32_t entry = 0; entry < parents.size(); ++entry) {
        if (parents[entry] < entry) [[likely]] {
            const std::size_t depth = held_depth(depths[parents[entry]]) + 1;
            depths[entry] = Node::from_bits(depth);
            height = std::max(height, depth);
            continue;
        }
        std::size_t unknown = 0;
        std::uint32_t above = entry;
        for (; above != no_parent && !depths[above]; above = parents[above]) {
            if (parents[above] != no_parent && parents[above] >= parents.size()) {
                return {Error::invalid_argument, above};
            }
            if (++unknown > parents.size()) {
                return {Error::cycle, entry};
            }
        }
        std::size_t depth = unknown + (above == no_parent ? 0 : held_depth(depths[above]));
        height = std::max(height, depth);
        for (std::uint32_t step = entry; step != above; step = parents[step]) {
            depths[step] = Node::from_bits(depth--);
        }
    }
    return {};
}

Values values_of(const RestMatrix& matrix) { return {Channel::matrix, &matrix.local, 1}; }

/// Checks the matrices, and makes room for their remainders.
Status check_matrices(Scene& scene, const Values& locals, std::span<const RestMatrix> matrices) {
    if (matrices.empty()) {
        return {};
    }
    const StandardFloatMode mode;
    std::size_t remainders = 0;
    for (const RestMatrix& matrix : matrices) {
        Local blank{read_transform(locals, matrix.joint)};
        admit(blank.trs);
        if (const Error error = apply_value(blank, values_of(matrix), 0); error != Error::none) {
            return {error, matrix.joint};
        }
        remainders += blank.remainder ? 1 : 0;
    }
    const bool made = scene.remainders.make_room(scene.host.allocator, scene.capacity, remainders);
    return {made ? Error::none : Error::no_memory};
}

class NewForest {
public:
    NewForest(Scene& scene, Node parent, std::span<const std::uint32_t> parents,
              const Values& locals, std::span<Node> nodes)
        : scene_(scene),
          top_(scene, parent),
          parent_(parent),
          parents_(parents),
          locals_(locals),
          nodes_(nodes) {}

    /// Leaves each entry's depth, plus one, in the bits of its node.
    Status check() {
        if (parents_.size() != locals_.count || parents_.size() != nodes_.size()) {
            const std::size_t shortest = std::min({parents_.size(), locals_.count, nodes_.size()});
            return {Error::size_mismatch, static_cast<std::uint32_t>(shortest)};
        }
        if (top_.dead || parents_.size() > max_nodes) {
            return top_.dead ? Status{Error::dead_handle, no_index, parent_}
                             : Status{Error::node_limit};
        }
        Status status = check_locals();
        status = status ? measure_forest(parents_, nodes_, height_) : status;
        if (!status || nodes_.empty()) {
            return status;
        }
        own_tiles_ = gets_own_tiles(scene_, top_, nodes_.size());
        const std::size_t joining = own_tiles_ ? 0 : nodes_.size();
        return {make_room(scene_, {nodes_.size(), joining, height_, top_.child_depth})};
    }

    Status create() {
        if (own_tiles_) {
            return {create_in_own_tiles() ? Error::none : Error::no_memory};
        }
        create_one_by_one();
        return {};
    }

private:
    Status check_locals() {
        constexpr std::size_t grain = 16'384;
        scene_.host.workers.for_ranges(
            locals_.count, grain, [&](std::size_t first, std::size_t count) {
                Values range = locals_;
                range.data = address(locals_, first);
                range.count = count;
                relaxed::raise<std::uint8_t>(needs_admitting_,
                                             storable_as_given(scene_, range) ? 0 : 1);
            });
        for (std::uint32_t i = 0; needs_admitting_ != 0 && i < locals_.count; ++i) {
            Trs local = read_transform(locals_, i);
            if (const Error error = admit(local); error != Error::none) {
                return {error, i};
            }
        }
        return {};
    }

    Trs local_of(std::size_t entry) const {
        Trs local = read_transform(locals_, entry);
        if (needs_admitting_ != 0) {
            admit(local);
        }
        return local;
    }

    std::uint32_t parent_of(std::size_t entry) const {
        return parents_[entry] == no_parent ? top_.index : nodes_[parents_[entry]].index();
    }

    void create_one_by_one() {
        NodeTable& table = scene_.nodes;
        const auto ready = [&](std::size_t i) {
            return slot_at(scene_, nodes_[i].index()) == 0 &&
                   (parents_[i] == no_parent || slot_at(scene_, parent_of(i)) != 0);
        };
        const auto store_entry = [&](std::size_t i) {
            store_new(scene_, nodes_[i].index(), parent_of(i), local_of(i));
            table.user_values[nodes_[i].index()] = 0;
        };

        // Until a node has its slot, its user value holds its position in the arrays.
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            nodes_[i] = table.node_at(table.add(top_.child_depth + held_depth(nodes_[i]) - 1));
            table.user_values[nodes_[i].index()] = i;
        }
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            table.link(nodes_[i].index(), parent_of(i));
            if (ready(i)) {
                store_entry(i);
            }
        }
        // What is left are the subtrees whose tops came before their parents.
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            if (ready(i)) {
                for_each_in_subtree(
                    scene_, nodes_[i].index(), no_node, [&](std::uint32_t index, std::uint32_t) {
                        store_entry(static_cast<std::size_t>(table.user_values[index]));
                        return true;
                    });
            }
        }
    }

    /// Puts the entries in the outline's places, by depth. Its ids are used for the counts.
    void sort_by_depth(std::span<OutlineEntry> outline) const {
        for (OutlineEntry& count : outline.first(height_)) {
            count.id = 0;
        }
        for (const Node depth : nodes_) {
            ++outline[held_depth(depth) - 1].id;
        }
        std::uint32_t start = 0;
        for (OutlineEntry& count : outline.first(height_)) {
            start += std::exchange(count.id, start);
        }
        for (std::uint32_t entry = 0; entry < nodes_.size(); ++entry) {
            outline[outline[held_depth(nodes_[entry]) - 1].id++].place = entry;
        }
    }

    void make_outline(Outliner& outliner, std::span<OutlineEntry> outline) const {
        static_assert(no_parent == Outliner::outside);
        const auto count = static_cast<std::uint32_t>(nodes_.size());
        bool in_order = true;
        for (std::uint32_t entry = 0; entry < count; ++entry) {
            in_order = in_order && parents_[entry] + 1 <= entry;
        }
        if (!in_order) {
            sort_by_depth(outline);
        }
        const auto entry_at = [&](std::uint32_t i) { return in_order ? i : outline[i].place; };
        outliner.run_in_order(count, entry_at, parents_, top_.child_depth);
    }

    /// In depth-first order, the entries of a random tree each miss the cache several times.
    void fetch_ahead(const OutlineEntry* entry, std::span<const OutlineEntry> outline) const {
        constexpr std::ptrdiff_t ahead = 8;
        if (&outline.back() - entry >= 2 * ahead) {
            const std::uint32_t later = entry[2 * ahead].id;
            prefetch(address(locals_, later));
            prefetch(address(locals_, later) + sizeof(Trs) - 1);
            prefetch(&parents_[later]);
            prefetch(&nodes_[later]);
            prefetch(&scene_.nodes.handles[nodes_[entry[ahead].id].index()]);
        }
    }

    void link_all() {
        constexpr std::size_t ahead = 16;
        NodeTable& table = scene_.nodes;
        const auto fetch = [&](std::size_t entry, const auto& address_for_parent) {
            if (entry < nodes_.size() && parents_[entry] != no_parent) {
                prefetch(address_for_parent(parents_[entry]));
            }
        };
        for (std::size_t entry = 0; entry < nodes_.size(); ++entry) {
            fetch(entry + 2 * ahead, [&](std::uint32_t above) { return &nodes_[above]; });
            fetch(entry + ahead,
                  [&](std::uint32_t above) { return &table.links[nodes_[above].index()]; });
            table.link(nodes_[entry].index(), parent_of(entry));
        }
    }

    bool create_in_own_tiles() {
        if (!hoist(scene_, top_.index)) {
            return false;
        }
        // Until the nodes are made, their handles are the outliner's working space.
        const std::span<OutlineEntry> outline = scene_.log.lend_as_outline(nodes_.size());
        Outliner outliner(nodes_.data(), sizeof(Node), outline);
        make_outline(outliner, outline);
        Cutter cutter(scene_.storage, scene_.host.allocator, outline);
        if (!cutter.plan()) {
            cutter.abandon();
            return false;
        }
        NodeTable& table = scene_.nodes;
        for (std::uint32_t entry = 0; entry < nodes_.size(); ++entry) {
            nodes_[entry] = table.node_at(table.add(outliner.depth(entry)));
        }
        link_all();
        cutter.fill(scene_.host.workers, [&](const OutlineEntry& entry, std::uint32_t slot) {
            fetch_ahead(&entry, outline);
            const std::uint32_t index = nodes_[entry.id].index();
            table.handles[index].slot = slot;
            scene_.storage.place(slot, index, slot_at(scene_, parent_of(entry.id)),
                                 local_of(entry.id));
        });
        scene_.state.nodes_edited += nodes_.size();
        return true;
    }

    Scene& scene_;
    const Parent top_;
    const Node parent_;
    const std::span<const std::uint32_t> parents_;
    const Values& locals_;
    const std::span<Node> nodes_;
    std::size_t height_ = 0;
    bool own_tiles_ = false;
    std::uint8_t needs_admitting_ = 0;  ///< Some local cannot be stored just as it is given.
};

}  // namespace

Status create_many(Scene& scene, Node parent, std::span<const std::uint32_t> parents,
                   const Values& locals, std::span<Node> nodes,
                   std::span<const RestMatrix> matrices) noexcept {
    const Zone zone = scene.host.zone("Orrery create_many");
    NewForest forest(scene, parent, parents, locals, nodes);
    Status status = forest.check();
    status = status ? check_matrices(scene, locals, matrices) : status;
    status = status ? forest.create() : status;
    if (!status) {
        std::fill(nodes.begin(), nodes.end(), dead_node);
        return refuse(scene, "create_many", status);
    }
    for (const RestMatrix& matrix : matrices) {
        write_value(scene, nodes[matrix.joint].index(), values_of(matrix), 0);
    }
    return {};
}

Status create_many(Scene& scene, Node parent, std::span<const std::uint32_t> parents,
                   const Values& locals, std::span<Node> nodes) noexcept {
    return create_many(scene, parent, parents, locals, nodes, {});
}

}  // namespace orrery::detail
