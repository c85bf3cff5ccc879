#include "stress/long_game.hpp"

#include "harness/results.hpp"
#include "shapes/random.hpp"
#include "stress/stress_scene.hpp"
#include "suite/loaded_scene.hpp"

#include <algorithm>
#include <array>
#include <chrono>

namespace bench {
namespace {

namespace shapes = orrery::shapes;

class Game {
public:
    explicit Game(std::size_t nodes) : figures_(nodes / 2 / figure_.size()), shots_(1200) {
        for (std::uint64_t seed = 1; seed <= 16; ++seed) {
            chunk_shapes_.push_back(shapes::random(nodes / 2 / chunks_.size(), seed));
        }
        world_ = scene_.hierarchy.create();
        require(scene_.hierarchy.reserve(nodes + shots_.size() + 1));
        std::generate(figures_.begin(), figures_.end(),
                      [&] { return scene_.spawn(figure_, world_); });
        std::generate(chunks_.begin(), chunks_.end(), [&] { return load_chunk(); });
        std::generate(shots_.begin(), shots_.end(),
                      [&] { return scene_.hierarchy.create(world_); });
        scene_.hierarchy.update();
    }

    void frame() {
        using FrameClock = std::chrono::steady_clock;
        const FrameClock::time_point start = FrameClock::now();
        edit();
        scene_.move({&world_, 1});
        require_updated(scene_.hierarchy.update(), scene_.hierarchy.size());
        scene_.hierarchy.clear_changes();
        times_.push_back(
            std::chrono::duration<double, std::nano>(FrameClock::now() - start).count());
    }

    void report(Counters& counters) const {
        const auto spell = [&](std::size_t first, std::size_t end) {
            const auto at = [&](std::size_t place) {
                return times_.begin() + static_cast<std::ptrdiff_t>(times_.size() * place / 100);
            };
            return std::vector(at(first), at(end));
        };
        for (std::size_t place = 0; place < 100; ++place) {
            counters["median:" + std::to_string(place)] = quantile(spell(place, place + 1), 0.5);
            counters["worst:" + std::to_string(place)] = quantile(spell(place, place + 1), 1);
        }
        counters["first"] = quantile(spell(0, 5), 0.5);
        counters["last"] = quantile(spell(95, 100), 0.5);
        counters["frames"] = static_cast<double>(times_.size());
    }

private:
    orrery::Node load_chunk() {
        return scene_.load(chunk_shapes_[random_.below(chunk_shapes_.size())], world_)[0];
    }

    void edit() {
        orrery::Hierarchy& hierarchy = scene_.hierarchy;
        std::vector<orrery::Node>& respawned = figures_[random_.below(figures_.size())];
        require(hierarchy.destroy(respawned[0]));
        respawned = scene_.spawn(figure_, world_);
        if (times_.size() % 30 == 0) {
            orrery::Node& chunk = chunks_[random_.below(chunks_.size())];
            require(hierarchy.destroy(chunk));
            chunk = load_chunk();
        }
        for (std::size_t i = 0; i < 20; ++i) {
            // One that stuck may have gone with its figure.
            orrery::Node& shot = shots_[next_shot_++ % shots_.size()];
            if (hierarchy.alive(shot)) {
                require(hierarchy.destroy(shot));
            }
            shot = hierarchy.create(world_);
            if (const orrery::Node hit = shots_[random_.below(shots_.size())];
                i % 2 == 0 && hierarchy.alive(hit)) {
                require(hierarchy.set_parent(
                    hit, figures_[random_.below(figures_.size())][random_.below(figure_.size())]));
            }
        }
    }

    const shapes::Shape figure_ = shapes::crowd(shapes::humanoid_joints);
    std::vector<shapes::Shape> chunk_shapes_;
    shapes::Random random_{1};
    StressScene scene_;
    orrery::Node world_;
    std::vector<std::vector<orrery::Node>> figures_;
    std::array<orrery::Node, 32> chunks_{};
    std::vector<orrery::Node> shots_;
    std::size_t next_shot_ = 0;
    std::vector<double> times_;
};

}  // namespace

Case long_game_case(const Label& label, std::size_t frames) {
    return {.label = label,
            .make =
                [=](GroupCache&) {
                    const auto game = std::make_shared<Game>(label.nodes);
                    return Workload{.frame = [=] { game->frame(); },
                                    .end = [=](Counters& counters) { game->report(counters); },
                                    .items = label.nodes};
                },
            .frames = frames,
            .rounds = 1};
}

}  // namespace bench
