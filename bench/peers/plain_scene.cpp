#include "peers/plain_scene.hpp"

#include "peers/huge_vector.hpp"
#include "peers/tuned_glm.hpp"

#include <algorithm>

namespace bench {
namespace {

class SceneLoop final : public PlainScene {
public:
    explicit SceneLoop(const Tree& tree) : worlds_(tree.size() + 1, tuned::Mat4(1)) {
        // An extra identity matrix at the end is the roots' parent, so the loop needs no branch.
        for (const std::uint32_t parent : tree.parents) {
            parents_.push_back(std::min(parent, static_cast<std::uint32_t>(tree.size())));
        }
    }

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
        // A SIMD store may alias anything, so members would be read again for each node.
        const std::uint32_t* parents = parents_.data();
        tuned::Mat4* worlds = worlds_.data();
        for (std::size_t node = first; node < end; ++node) {
            const tuned::Mat4 local = local_matrix(node);
            const tuned::Mat4 world = worlds[parents[node]] * local;
            worlds[node] = world;
            tuned::store_rows(world, out[node]);
        }
    }

    HugeVector<std::uint32_t> parents_;
    HugeVector<tuned::Mat4> worlds_;
};

}  // namespace

std::unique_ptr<PlainScene> make_plain_scene(const Tree& tree) {
    return std::make_unique<SceneLoop>(tree);
}

}  // namespace bench
