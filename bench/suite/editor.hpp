#pragma once

#include "shapes/random.hpp"
#include "shapes/shapes.hpp"
#include "suite/loaded_scene.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace bench {

/// Edits a scene of its own. A `pick` function chooses nodes and gathers their handles, without
/// touching the hierarchy; the other functions then make the calls that an engine would.
class Editor {
public:
    explicit Editor(const orrery::shapes::Shape& shape);

    LoadedScene& scene() { return scene_; }

    /// How many nodes `pick_leaves` and `pick_run_of_leaves` choose: 1,000, or fewer in a tiny
    /// scene.
    std::size_t leaf_batch() const;

    /// How many `pick_roots` chooses: 16, or fewer in a tiny scene.
    std::size_t root_batch() const;

    /// Picks distinct leaves at random, and for each a new parent among the inner nodes.
    void pick_leaves();

    /// Picks consecutive leaves, starting at a random one.
    void pick_run_of_leaves();

    /// Picks distinct roots at random. The first root is never picked: `clone` and `mount` use it.
    void pick_roots();

    /// Picks each node, or each root, with the probability `share`. At least one is picked.
    void pick_share(double share, bool of_roots);

    /// Gives the picked nodes a position that they have not had before.
    void move();

    void reparent(orrery::Keep keep);
    void destroy();

    /// Replace each destroyed node: `create` by a leaf, `clone` by a copy of the first root's tree.
    void create();
    void clone();

    /// Add a sibling to each picked node: a leaf, or a copy of the picked root's tree.
    void add_leaves();
    void add_clones();
    void destroy_added();

    /// `mount` puts the picked roots under a leaf of the first root; `dismount` undoes that.
    void mount();
    void dismount();

private:
    struct Pick {
        std::uint32_t position = 0;
        std::uint32_t new_parent_position = 0;
        orrery::Node node{};
        orrery::Node parent{};
        orrery::Node new_parent{};
        orrery::Node added{};
    };

    void begin_picking();
    void add_pick(std::uint32_t position);
    void draw(std::span<std::uint32_t> pool, std::size_t count);

    LoadedScene scene_;
    std::vector<std::uint32_t> parents_;
    std::vector<std::uint32_t> leaves_;
    std::vector<std::uint32_t> roots_;
    std::vector<std::uint32_t> inner_;
    orrery::Node mount_point_;
    orrery::shapes::Random random_{orrery::shapes::default_seed};
    std::vector<Pick> picks_;
    bool reparented_ = false;
    float height_ = 1;
};

}  // namespace bench
