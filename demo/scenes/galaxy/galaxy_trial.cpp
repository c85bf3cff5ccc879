#include "scenes/galaxy/galaxy_trial.hpp"

#include "baselines/orbit_baselines.hpp"
#include "framework/scene.hpp"

namespace demo {
namespace {

Circling circling(const orrery::Orbit& orbit) {
    const auto radius = static_cast<float>(orbit.radius);
    const glm::vec3 a = orbit.tilt * glm::vec3(radius, 0, 0);
    const glm::vec3 b = orbit.tilt * glm::vec3(0, 0, -radius);
    return {{a.x, a.y, a.z, 0},
            {b.x, b.y, b.z, 0},
            static_cast<float>(orbit.rate),
            static_cast<float>(orbit.phase)};
}

Circling circling(const orrery::Spin& spin) {
    const glm::quat a = spin.tilt;
    const glm::quat b = spin.tilt * glm::quat(0, spin.axis);
    return {{a.x, a.y, a.z, a.w},
            {b.x, b.y, b.z, b.w},
            static_cast<float>(spin.rate / 2),
            static_cast<float>(spin.phase / 2)};
}

class OrreryOrbits final : public Contender {
public:
    OrreryOrbits(std::span<const BodyPlan> bodies, const OrbitInput& input)
        : input_(input),
          visible_nodes_(bodies.size()),
          visible_places_(bodies.size()),
          worlds_(bodies.size()) {
        hierarchy_.reserve(2 * bodies.size() + 1);
        std::vector<orrery::Node> pivots{hierarchy_.create()};
        for (const BodyPlan& body : bodies) {
            pivots.push_back(hierarchy_.create(pivots[body.carrier]));
            nodes_.push_back(hierarchy_.create(pivots.back(), {.scale = glm::vec3(body.radius)}));
            orbits_.add(hierarchy_, pivots.back(), {.orbit = body.orbit});
            orbits_.add(hierarchy_, nodes_.back(), {.spin = body.spin});
            bounds_.push_back({.radius = body.bound});
        }
        hierarchy_.update();
    }

    void start(std::size_t threads) override {
        hierarchy_.set_threads(threads);
        frame_ = 0;
    }

    void run_frame() override {
        orbits_.apply(hierarchy_, input_.time_of(++frame_));
        hierarchy_.update();
        visible_ = orrery::cull(hierarchy_, nodes_, bounds_, cull_view_of(input_.view_projection),
                                {visible_nodes_, visible_places_});
        hierarchy_.write_worlds(visible_.nodes, rows_buffer(worlds_));
    }

    FrameOutput output() const override {
        return {visible_.positions, std::span(worlds_).first(visible_.count)};
    }

private:
    const OrbitInput& input_;
    orrery::Hierarchy hierarchy_{{.executor = shared_executor}};
    orrery::Orbits orbits_;
    std::vector<orrery::Node> nodes_;
    std::vector<orrery::BoundingSphere> bounds_;
    std::vector<orrery::Node> visible_nodes_;
    std::vector<std::uint32_t> visible_places_;
    std::vector<bench::Rows> worlds_;
    orrery::Visible visible_;
    std::size_t frame_ = 0;
};

class GalaxyTrial final : public Trial {
public:
    explicit GalaxyTrial(std::span<const BodyPlan> bodies)
        : summary_(with_count(bodies.size(), "bodies")) {
        const bench::Local identity = plain_local({});
        add_node(orrery::no_parent, {identity});
        for (const BodyPlan& body : bodies) {
            const std::uint32_t pivot = add_node(body.carrier == 0 ? 0 : 2 * body.carrier - 1,
                                                 {identity, circling(body.orbit)});
            add_node(pivot, {plain_local({.scale = glm::vec3(body.radius)}), circling(body.spin),
                             body.bound});
        }
        orrery = std::make_unique<OrreryOrbits>(bodies, input_);
        plain = make_orbit_baseline(input_);
    }

    Work follow(const View& view) override {
        input_.view_projection = plain_matrix(view.cull_view().view_projection);
        // Time starts again every ten seconds, since large angles make a float sine slow and
        // coarse.
        input_.start_time = static_cast<float>(++rounds_ % 10);
        return {
            .summary = summary_, .fixed_nodes = input_.nodes.size(), .shortcut = "sines of floats"};
    }

private:
    std::uint32_t add_node(std::uint32_t parent, const OrbitNode& node) {
        input_.parents.push_back(parent);
        input_.nodes.push_back(node);
        return static_cast<std::uint32_t>(input_.nodes.size() - 1);
    }

    std::string summary_;
    OrbitInput input_;
    std::size_t rounds_ = 0;
};

}  // namespace

std::unique_ptr<Trial> make_galaxy_trial(std::span<const BodyPlan> bodies) {
    return std::make_unique<GalaxyTrial>(bodies);
}

}  // namespace demo
