#include "suite/cull_cases.hpp"

#include "peers/huge_vector.hpp"
#include "shapes/random.hpp"
#include "suite/loaded_scene.hpp"
#include "suite/plan.hpp"

#include <orrery/culling.hpp>

#include <glm/ext/matrix_clip_space.hpp>

#include <stdexcept>

namespace bench {
namespace {

std::shared_ptr<LoadedScene> spread_over_square(const orrery::shapes::Shape& shape) {
    auto scene = std::make_shared<LoadedScene>(shape);
    orrery::shapes::Random random(1);
    std::vector<Vector> places(scene->roots.size());
    for (Vector& place : places) {
        place = {random.between(-200, 200), 0, random.between(-200, 200)};
    }
    // One character is in view, however few there are.
    places.front() = {0, 0, -100};
    scene->set_root_translations(places);
    scene->update();
    return scene;
}

template <class Bound>
Workload cull_workload(LoadedScene& scene, std::size_t threads, const Bound& bound) {
    struct Arrays {
        HugeVector<Bound> bounds;
        HugeVector<orrery::Node> nodes;
        HugeVector<std::uint32_t> positions;
    };
    const std::size_t size = scene.nodes.size();
    const auto arrays = std::make_shared<Arrays>();
    arrays->bounds.resize(size, bound);
    arrays->nodes.resize(size);
    arrays->positions.resize(size);
    const orrery::CullView view{glm::perspectiveRH_ZO(1.0F, 16.0F / 9, 0.1F, 500.0F),
                                orrery::DepthRange::zero_to_one};
    Workload workload{.frame = [&scene, arrays, view] {
        const orrery::Visible visible = orrery::cull(scene.hierarchy, scene.nodes, arrays->bounds,
                                                     view, {arrays->nodes, arrays->positions});
        require(visible.status);
        if (visible.count == 0) {
            throw std::runtime_error("everything was culled");
        }
    }};
    workload.begin = [&scene, threads] { scene.set_threads(threads); };
    workload.items = size;
    return workload;
}

template <class Bound>
Case cull_case(const char* work, const SceneSpec& spec, std::size_t threads, const Bound& bound) {
    return {.label = spec.label(work, "orrery", threads),
            .make =
                [=](GroupCache& cache) {
                    LoadedScene& scene = cache.get("cull " + spec.name(), [&] {
                        return spread_over_square(spec.shape(cache));
                    });
                    return cull_workload(scene, threads, bound);
                },
            .baseline = spec.label("update", "orrery", threads).name()};
}

}  // namespace

std::vector<Case> cull_cases(const SceneSpec& spec, std::size_t threads) {
    return {cull_case("cull-spheres", spec, threads, orrery::BoundingSphere{{0, 0.25F, 0}, 0.5F}),
            cull_case("cull-boxes", spec, threads,
                      orrery::BoundingBox{{-0.25F, 0, -0.25F}, {0.25F, 0.5F, 0.25F}})};
}

}  // namespace bench
