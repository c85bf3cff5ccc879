#include "suite/editor.hpp"

#include <algorithm>
#include <cmath>

namespace bench {

Editor::Editor(const orrery::shapes::Shape& shape)
    : scene_(shape),
      parents_(shape.parents),
      leaves_(orrery::shapes::leaves(shape)),
      roots_(orrery::shapes::roots(shape)),
      mount_point_(scene_.nodes[leaves_.front()]) {
    auto leaf = leaves_.begin();
    for (std::uint32_t position = 0; position < shape.size(); ++position) {
        if (leaf != leaves_.end() && *leaf == position) {
            ++leaf;
        } else {
            inner_.push_back(position);
        }
    }
}

std::size_t Editor::leaf_batch() const { return std::min<std::size_t>(1000, leaves_.size() / 4); }

std::size_t Editor::root_batch() const { return std::min<std::size_t>(16, roots_.size() / 2); }

void Editor::pick_leaves() {
    draw(leaves_, leaf_batch());
    for (Pick& pick : picks_) {
        while (!pick.new_parent || pick.new_parent == pick.parent) {
            pick.new_parent_position = inner_[random_.below(inner_.size())];
            pick.new_parent = scene_.nodes[pick.new_parent_position];
        }
    }
}

void Editor::pick_run_of_leaves() {
    begin_picking();
    const std::size_t first = random_.below(leaves_.size() - leaf_batch());
    for (const std::uint32_t leaf : std::span(leaves_).subspan(first, leaf_batch())) {
        add_pick(leaf);
    }
}

void Editor::pick_roots() { draw(std::span(roots_).subspan(1), root_batch()); }

void Editor::pick_share(double share, bool of_roots) {
    begin_picking();
    const std::size_t size = of_roots ? roots_.size() : parents_.size();
    // Drawing the gaps between picks, which are geometric, costs O(picks) rather than O(nodes).
    const auto gap = [&] {
        const double chance = 1 - random_.between(0, 1);
        return share < 1 ? static_cast<std::size_t>(std::log(chance) / std::log1p(-share)) : 0;
    };
    for (std::size_t place = gap() % size; place < size; place += 1 + gap()) {
        add_pick(of_roots ? roots_[place] : static_cast<std::uint32_t>(place));
    }
}

void Editor::move() {
    height_ = std::nextafter(height_, 2 * height_);
    for (const Pick& pick : picks_) {
        require(scene_.hierarchy.set_translation(pick.node, {0, height_, 0}));
    }
}

void Editor::reparent(orrery::Keep keep) {
    for (const Pick& pick : picks_) {
        require(scene_.hierarchy.set_parent(pick.node, pick.new_parent, keep));
    }
    reparented_ = true;
}

void Editor::destroy() {
    for (const Pick& pick : picks_) {
        require(scene_.hierarchy.destroy(pick.node));
    }
}

void Editor::create() {
    for (Pick& pick : picks_) {
        pick.node = scene_.hierarchy.create(pick.parent, {.translation = {0, 1, 0}});
    }
}

void Editor::clone() {
    for (Pick& pick : picks_) {
        pick.node = scene_.hierarchy.clone(scene_.roots.front(), {});
    }
}

void Editor::add_leaves() {
    for (Pick& pick : picks_) {
        pick.added = scene_.hierarchy.create(pick.parent, {.translation = {0, 1, 0}});
    }
}

void Editor::add_clones() {
    for (Pick& pick : picks_) {
        pick.added = scene_.hierarchy.clone(pick.node, {});
    }
}

void Editor::destroy_added() {
    for (const Pick& pick : picks_) {
        require(scene_.hierarchy.destroy(pick.added));
    }
}

void Editor::mount() {
    for (const Pick& pick : picks_) {
        require(scene_.hierarchy.set_parent(pick.node, mount_point_));
    }
}

void Editor::dismount() {
    for (const Pick& pick : picks_) {
        require(scene_.hierarchy.set_parent(pick.node, {}));
    }
}

// The bookkeeping of the last edits waits until here, where it is not timed.
void Editor::begin_picking() {
    for (const Pick& pick : picks_) {
        scene_.nodes[pick.position] = pick.node;
        if (reparented_) {
            parents_[pick.position] = pick.new_parent_position;
        }
    }
    picks_.clear();
    reparented_ = false;
}

void Editor::add_pick(std::uint32_t position) {
    const std::uint32_t parent = parents_[position];
    picks_.push_back(
        {.position = position,
         .node = scene_.nodes[position],
         .parent = parent == orrery::no_parent ? orrery::Node{} : scene_.nodes[parent]});
}

// The first steps of a Fisher-Yates shuffle.
void Editor::draw(std::span<std::uint32_t> pool, std::size_t count) {
    begin_picking();
    for (std::size_t drawn = 0; drawn < count; ++drawn) {
        std::swap(pool[drawn], pool[drawn + random_.below(pool.size() - drawn)]);
        add_pick(pool[drawn]);
    }
}

}  // namespace bench
