#include "peers/huge_vector.hpp"
#include "peers/peer.hpp"
#include "peers/sharer.hpp"
#include "peers/tuned_glm.hpp"

#include <numeric>

namespace bench {
namespace {

// Breadth first: by level, and within a level by the place of the parent.
std::vector<std::uint32_t> level_order(const Tree& tree) {
    std::vector<std::uint32_t> first_child(tree.size() + 1);
    for (std::uint32_t node = 0; node < tree.size(); ++node) {
        if (tree.depths[node] != 0) {
            ++first_child[tree.parents[node]];
        }
    }
    std::partial_sum(first_child.begin(), first_child.end(), first_child.begin());
    std::vector<std::uint32_t> children(tree.size());
    for (auto node = static_cast<std::uint32_t>(tree.size()); node-- != 0;) {
        if (tree.depths[node] != 0) {
            children[--first_child[tree.parents[node]]] = node;
        }
    }

    std::vector<std::uint32_t> order = tree.roots;
    order.reserve(tree.size());
    for (std::size_t slot = 0; slot < order.size(); ++slot) {
        const std::uint32_t node = order[slot];
        order.insert(order.end(), children.begin() + first_child[node],
                     children.begin() + first_child[node + 1]);
    }
    return order;
}

class Flat final : public Peer {
public:
    explicit Flat(const Tree& tree)
        : slots_(tree.size()),
          parents_(tree.size()),
          translations_(tree.size()),
          rotations_(tree.size()),
          scales_(tree.size()),
          worlds_(tree.size() + 1, tuned::Mat4(1)),
          level_ends_(tree.levels) {
        // An extra identity matrix at the end is the roots' parent, so the loop needs no branch.
        const auto top = static_cast<std::uint32_t>(tree.size());
        std::uint32_t slot = 0;
        for (const std::uint32_t node : level_order(tree)) {
            slots_[node] = slot;
            parents_[slot] = tree.depths[node] == 0 ? top : slots_[tree.parents[node]];
            translations_[slot] = tuned::from(tree.translations[node]);
            rotations_[slot] = tuned::from(tree.rotations[node]);
            scales_[slot] = tuned::from(tree.scales[node]);
            level_ends_[tree.depths[node]] = ++slot;
        }
    }

    void set_threads(std::size_t threads) override { sharer_.set_threads(threads); }

    void set_root_translations(const std::vector<Vector>& translations) override {
        for (std::size_t root = 0; root < translations.size(); ++root) {
            translations_[root] = tuned::from(translations[root]);
        }
    }

    void set_rotations(const std::vector<Rotation>& rotations) override {
        sharer_.share_out(0, rotations.size(), 8 * grain, [&](std::size_t begin, std::size_t end) {
            const std::uint32_t* slots = slots_.data();
            const Rotation* from = rotations.data();
            tuned::Quat* to = rotations_.data();
            for (std::size_t node = begin; node < end; ++node) {
                to[slots[node]] = tuned::from(from[node]);
            }
        });
    }

    // Consecutive levels that are too narrow to split between threads run as one loop.
    void update() override {
        std::size_t done = 0;
        for (std::size_t level = 0; sharer_.threads() > 1 && level < level_ends_.size(); ++level) {
            const std::size_t first = level == 0 ? 0 : level_ends_[level - 1];
            if (level_ends_[level] - first >= 2 * grain) {
                compute(done, first);
                done = level_ends_[level];
                sharer_.share_out(first, done, grain, [this](std::size_t begin, std::size_t end) {
                    compute(begin, end);
                });
            }
        }
        compute(done, parents_.size());
    }

    std::optional<Matrix> world(std::uint32_t node) const override {
        return tuned::plain(worlds_[slots_[node]]);
    }

private:
    static constexpr std::size_t grain = 512;

    // Flattened, so that no part of glm is left as a call.
    [[gnu::flatten]] void compute(std::size_t begin, std::size_t end) {
        // A SIMD store may alias anything, so members would be read again for each node.
        const std::uint32_t* parents = parents_.data();
        const tuned::Vec3* translations = translations_.data();
        const tuned::Quat* rotations = rotations_.data();
        const tuned::Vec3* scales = scales_.data();
        tuned::Mat4* worlds = worlds_.data();
        for (std::size_t slot = begin; slot < end; ++slot) {
            worlds[slot] = worlds[parents[slot]] *
                           tuned::local_matrix(translations[slot], rotations[slot], scales[slot]);
        }
    }

    HugeVector<std::uint32_t> slots_;  // By node. The other arrays are by slot.
    HugeVector<std::uint32_t> parents_;
    HugeVector<tuned::Vec3> translations_;
    HugeVector<tuned::Quat> rotations_;
    HugeVector<tuned::Vec3> scales_;
    HugeVector<tuned::Mat4> worlds_;
    std::vector<std::size_t> level_ends_;
    Sharer sharer_{1};
};

}  // namespace

std::unique_ptr<Peer> make_flat(const Tree& tree) { return std::make_unique<Flat>(tree); }

}  // namespace bench
