#include "stress/streaming_cases.hpp"

#include "shapes/random.hpp"
#include "stress/stress_scene.hpp"
#include "suite/loaded_scene.hpp"

namespace bench {
namespace {

struct Streamer {
    explicit Streamer(const orrery::shapes::Shape& shape) {
        chunk->load(shape, chunk->hierarchy.create());
        chunk->hierarchy.update();
        copies.resize(chunk->hierarchy.index_count());
        world.load(shape);
        world.hierarchy.update();
    }

    void stream_in() {
        if (!world.hierarchy.alive(copies[0])) {
            require(world.hierarchy.graft(chunk->hierarchy, {}, copies));
            require_updated(world.hierarchy.update(), copies.size());
        }
    }

    void stream_out() {
        if (world.hierarchy.alive(copies[0])) {
            require(world.hierarchy.destroy(copies[0]));
            world.hierarchy.update();
            world.hierarchy.clear_changes();
        }
    }

    std::shared_ptr<StressScene> chunk = std::make_shared<StressScene>();
    StressScene world;
    std::vector<orrery::Node> copies;
};

// A crowd under one root, with its figures in random order.
struct Square {
    Square(const orrery::shapes::Shape& shape, std::size_t disabled_percent) {
        root = scene.hierarchy.create();
        const std::vector<orrery::Node> nodes = scene.load(shape, root);
        orrery::shapes::Random random(1);
        for (const std::uint32_t top : orrery::shapes::roots(shape)) {
            figures.push_back(nodes[top]);
            std::swap(figures.back(), figures[random.below(figures.size())]);
        }
        for (const orrery::Node figure : share(disabled_percent)) {
            require(scene.hierarchy.set_enabled(figure, false));
        }
        scene.hierarchy.update();
    }

    std::span<const orrery::Node> share(std::size_t percent) const {
        return std::span(figures).first(figures.size() * percent / 100);
    }

    StressScene scene;
    orrery::Node root;
    std::vector<orrery::Node> figures;
    std::size_t turn = 0;
};

}  // namespace

std::vector<Case> streaming_cases(const SceneSpec& chunk) {
    const auto streamer = [=](GroupCache& cache) -> Streamer& {
        return cache.get("streamer",
                         [&] { return std::make_shared<Streamer>(chunk.shape(cache)); });
    };
    const auto streaming = [=](const char* work, void (Streamer::*undo)(),
                               void (Streamer::*step)()) {
        return Case{.label = chunk.label(work),
                    .make =
                        [=](GroupCache& cache) {
                            Streamer& it = streamer(cache);
                            return Workload{.prepare = [=, &it] { (it.*undo)(); },
                                            .frame = [=, &it] { (it.*step)(); },
                                            .items = chunk.nodes()};
                        },
                    .baseline = chunk.label("stream-full").name()};
    };
    return {streaming("stream-in", &Streamer::stream_out, &Streamer::stream_in),
            streaming("stream-out", &Streamer::stream_in, &Streamer::stream_out),
            {.label = chunk.label("stream-full"),
             .make = [=](GroupCache& cache) { return full_update(streamer(cache).chunk); }}};
}

std::vector<Case> switching_cases(const SceneSpec& crowd) {
    std::vector<Case> cases;
    const auto add = [&](const std::string& work, std::size_t disabled_percent,
                         const std::function<void(Square&)>& frame) {
        const auto make = [=](GroupCache& cache) {
            const auto square = std::make_shared<Square>(crowd.shape(cache), disabled_percent);
            return Workload{.frame = [=] { frame(*square); }, .items = crowd.nodes()};
        };
        cases.push_back({.label = crowd.label(work),
                         .make = make,
                         .baseline = cases.empty() ? "" : cases[0].label.name()});
    };
    for (const std::size_t percent : {0, 50, 90, 100}) {
        add("switch-off:" + std::to_string(percent), percent, [=](Square& square) {
            square.scene.move({&square.root, 1});
            const std::size_t shown = square.figures.size() - square.share(percent).size();
            require_updated(square.scene.hierarchy.update(),
                            1 + shown * orrery::shapes::humanoid_joints);
        });
    }
    add("switch-toggle", 50, [](Square& square) {
        const std::size_t count = square.figures.size();
        require(square.scene.hierarchy.set_enabled(square.figures[square.turn % count], true));
        require(square.scene.hierarchy.set_enabled(
            square.figures[(square.turn++ + count / 2) % count], false));
        require_updated(square.scene.hierarchy.update(), orrery::shapes::humanoid_joints);
    });
    for (const std::size_t percent : {1, 100}) {
        add("end-frame:" + std::to_string(percent), 0, [=](Square& square) {
            square.scene.move(square.share(percent));
            require(square.scene.hierarchy.end_frame());
        });
    }
    add("move-before", 0, [](Square& square) {
        orrery::Hierarchy& hierarchy = square.scene.hierarchy;
        require(hierarchy.move_before(square.figures[square.turn++ % square.figures.size()],
                                      *hierarchy.children(square.root).begin()));
        require_updated(hierarchy.update(), 0);
    });
    return cases;
}

}  // namespace bench
