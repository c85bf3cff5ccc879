#include "peers/plain_scene.hpp"

#include "peers/plain_tree.hpp"
#include "peers/sharer.hpp"

#include <algorithm>

namespace bench {
namespace {

class SceneLoop final : public PlainScene {
public:
    SceneLoop(const Tree& tree, std::size_t threads) : tree_(tree.parents), sharer_(threads) {
        auto lowest_parent = static_cast<std::uint32_t>(tree.size());
        cuts_.push_back(tree.size());
        for (std::size_t node = tree.size() - 1; node > 1; --node) {
            if (tree.parents[node] != 0) {
                lowest_parent = std::min(lowest_parent, tree.parents[node]);
            }
            if (lowest_parent >= node && cuts_.back() - node >= 1024) {
                cuts_.push_back(node);
            }
        }
        cuts_.push_back(1);
        std::reverse(cuts_.begin(), cuts_.end());
    }

    void compose(std::span<const Local> locals, std::span<Rows> worlds) override {
        share([&](std::size_t begin, std::size_t end) { compose(begin, end, locals, worlds); });
    }

    void spin(std::span<const Local> locals, std::span<const PlainSpin> spins, float time,
              std::span<Rows> worlds) override {
        share([&](std::size_t begin, std::size_t end) {
            spin(begin, end, locals, spins, time, worlds);
        });
    }

private:
    template <class Body>
    void share(const Body& body) {
        body(0, 1);
        sharer_.share_out(0, cuts_.size() - 1, 1, [&](std::size_t begin, std::size_t end) {
            body(cuts_[begin], cuts_[end]);
        });
    }

    // Flattened, so that no part of glm is left as a call.
    [[gnu::flatten]] void compose(std::size_t begin, std::size_t end, std::span<const Local> locals,
                                  std::span<Rows> worlds) {
        sweep(begin, end, worlds,
              [locals](std::size_t node) { return tuned::local_matrix(locals[node]); });
    }

    [[gnu::flatten]] void spin(std::size_t begin, std::size_t last, std::span<const Local> locals,
                               std::span<const PlainSpin> spins, float time,
                               std::span<Rows> worlds) {
        for (std::size_t first = begin; first < last; first += tuned::Sines::run) {
            const std::size_t end = std::min(first + tuned::Sines::run, last);
            const tuned::Sines halves(first, end, [&](std::size_t node) {
                return (spins[node].phase + spins[node].rate * time) / 2;
            });
            sweep(first, end, worlds, [&](std::size_t node) {
                const auto& [translation, tilt, scale] = locals[node];
                const tuned::Quat turn(halves.cosines[node - first],
                                       tuned::from(spins[node].axis) * halves.sines[node - first]);
                return tuned::local_matrix(tuned::from(translation), tuned::from(tilt) * turn,
                                           tuned::from(scale));
            });
        }
    }

    template <class LocalMatrix>
    void sweep(std::size_t first, std::size_t end, std::span<Rows> out,
               const LocalMatrix& local_matrix) {
        tree_.sweep(first, end, local_matrix, [out](std::size_t node, const tuned::Mat4& world) {
            tuned::store_rows(world, out[node]);
        });
    }

    tuned::PlainTree tree_;
    Sharer sharer_;
    std::vector<std::size_t> cuts_;  // Of runs whose parents are among them, or are node 0.
};

}  // namespace

std::unique_ptr<PlainScene> make_plain_scene(const Tree& tree, std::size_t threads) {
    return std::make_unique<SceneLoop>(tree, threads);
}

}  // namespace bench
