#include "peers/plain_scene.hpp"

#include "peers/plain_tree.hpp"

#include <algorithm>

namespace bench {
namespace {

class SceneLoop final : public PlainScene {
public:
    explicit SceneLoop(const Tree& tree) : tree_(tree.parents) {}

    // Flattened, so that no part of glm is left as a call.
    [[gnu::flatten]] void compose(std::span<const Local> locals, std::span<Rows> worlds) override {
        sweep(0, worlds.size(), worlds,
              [locals](std::size_t node) { return tuned::local_matrix(locals[node]); });
    }

    [[gnu::flatten]] void spin(std::span<const Local> locals, std::span<const PlainSpin> spins,
                               float time, std::span<Rows> worlds) override {
        // The sines come in a pass of their own, so that libm's branches do not stall the products.
        std::array<tuned::Quat, 256> turns;
        for (std::size_t first = 0; first < worlds.size(); first += turns.size()) {
            const std::size_t end = std::min(first + turns.size(), worlds.size());
            for (std::size_t node = first; node < end; ++node) {
                const auto& [rate, phase, axis] = spins[node];
                turns[node - first] = tuned_glm::angleAxis(phase + rate * time, tuned::from(axis));
            }
            sweep(first, end, worlds, [&](std::size_t node) {
                const auto& [translation, tilt, scale] = locals[node];
                return tuned::local_matrix(tuned::from(translation),
                                           tuned::from(tilt) * turns[node - first],
                                           tuned::from(scale));
            });
        }
    }

private:
    template <class LocalMatrix>
    void sweep(std::size_t first, std::size_t end, std::span<Rows> out,
               const LocalMatrix& local_matrix) {
        tree_.sweep(first, end, local_matrix, [out](std::size_t node, const tuned::Mat4& world) {
            tuned::store_rows(world, out[node]);
        });
    }

    tuned::PlainTree tree_;
};

}  // namespace

std::unique_ptr<PlainScene> make_plain_scene(const Tree& tree) {
    return std::make_unique<SceneLoop>(tree);
}

}  // namespace bench
