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

    /// How many nodes `pick_leaves` and `pick_run_of_leaves` choose: 1,000 but in a tiny scene.
    std::size_t leaf_batch() const;

    /// How many `pick_roots` chooses: 16 but in a tiny scene.
    std::size_t root_batch() const;

    /// Distinct ones, at random, each with a random inner node other than its parent to go under.
    void pick_leaves();

    /// Neighbours, from a random place on.
    void pick_run_of_leaves();

    /// Distinct ones, at random, but never the first, which is there to be cloned or ridden.
    void pick_roots();

    /// Each of the nodes, or of the roots, with the chance `share`, but at least one.
    void pick_share(double share, bool of_roots);

    /// To a place where they have not been.
    void move();

    void reparent(orrery::Keep keep);
    void destroy();

    /// Each undoes `destroy`: with a leaf, or with a copy of the first root's subtree.
    void create();
    void clone();

    /// Each adds nodes beside the picked ones: a leaf, or a copy of the picked root's subtree.
    void add_leaves();
    void add_clones();
    void destroy_added();

    /// Puts the picked roots under a leaf of the first root, and makes them roots again.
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
    orrery::Node saddle_;
    orrery::shapes::Random random_{orrery::shapes::default_seed};
    std::vector<Pick> picks_;
    bool reparented_ = false;
    float height_ = 1;
};

}  // namespace bench
