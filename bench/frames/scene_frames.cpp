#include "frames/scene_frames.hpp"

#include "peers/huge_vector.hpp"
#include "peers/plain_scene.hpp"
#include "shapes/random.hpp"
#include "suite/loaded_scene.hpp"

#include <orrery/forest.hpp>
#include <orrery/orbits.hpp>

namespace bench {
namespace {

static_assert(sizeof(Local) == sizeof(orrery::Transform) &&
                  offsetof(Local, rotation) == offsetof(orrery::Transform, rotation) &&
                  offsetof(Local, scale) == offsetof(orrery::Transform, scale),
              "Orrery is given the very arrays that plain reads");

using MakeSceneStep = Step (*)(GroupCache&, const SceneSpec&, const orrery::Options&);

// The shape's own locals for even frames, and the same with other rotations for odd ones.
using LocalSets = std::array<HugeVector<Local>, 2>;

const LocalSets& local_sets(GroupCache& cache, const SceneSpec& spec) {
    return cache.get("locals " + spec.name(), [&] {
        auto sets = std::make_shared<LocalSets>();
        auto& [even, odd] = *sets;
        const std::vector<Rotation>& other_pose = spec.other_pose(cache);
        for (const orrery::Transform& local : spec.shape(cache).locals) {
            even.push_back(plain_local(local));
            odd.push_back({even.back().translation, other_pose[odd.size()], even.back().scale});
        }
        return sets;
    });
}

orrery::Strided<orrery::Transform> as_transforms(const HugeVector<Local>& locals) {
    return {reinterpret_cast<const orrery::Transform*>(locals.data()), locals.size()};
}

const HugeVector<PlainSpin>& random_spins(GroupCache& cache, const SceneSpec& spec) {
    return cache.get("spins " + spec.name(), [&] {
        auto spins = std::make_shared<HugeVector<PlainSpin>>(spec.nodes());
        orrery::shapes::Random random(orrery::shapes::default_seed + 2);
        for (PlainSpin& spin : *spins) {
            const glm::vec3 axis = random.rotation() * glm::vec3(0, 1, 0);
            spin = {random.between(0.2F, 1), random.between(0, 6.28F), {axis.x, axis.y, axis.z}};
        }
        return spins;
    });
}

// Time starts again every ten seconds, since large angles make a float sine slow and coarse.
float time_of(std::size_t frame) { return static_cast<float>(frame % 600) / 60; }

Step plain_spin(GroupCache& cache, const SceneSpec& spec, const orrery::Options& options) {
    return [scene = std::shared_ptr(make_plain_scene(spec.tree(cache), options.threads)),
            &locals = local_sets(cache, spec)[0],
            &spins = random_spins(cache, spec)](std::size_t frame, std::span<Rows> worlds) {
        scene->spin(locals, spins, time_of(frame), worlds);
    };
}

Step orbits_spin(GroupCache& cache, const SceneSpec& spec, const orrery::Options& options) {
    const orrery::shapes::Shape& shape = spec.shape(cache);
    const HugeVector<PlainSpin>& spins = random_spins(cache, spec);
    const auto scene = std::make_shared<LoadedScene>(shape, options);
    const auto orbits = std::make_shared<orrery::Orbits>();
    for (std::size_t node = 0; node < shape.size(); ++node) {
        const auto& [rate, phase, axis] = spins[node];
        const orrery::Spin spin{rate, phase, {axis.x, axis.y, axis.z}, shape.locals[node].rotation};
        require(orbits->add(scene->hierarchy, scene->nodes[node], {.spin = spin}));
    }
    return [=](std::size_t frame, std::span<Rows> worlds) {
        require(orbits->apply(scene->hierarchy, time_of(frame)));
        scene->update();
        require(scene->hierarchy.write_worlds(scene->nodes, rows_buffer(worlds)));
    };
}

Step plain_locals(GroupCache& cache, const SceneSpec& spec, const orrery::Options& options) {
    return [scene = std::shared_ptr(make_plain_scene(spec.tree(cache), options.threads)),
            &sets = local_sets(cache, spec)](std::size_t frame, std::span<Rows> worlds) {
        scene->compose(sets[frame % 2], worlds);
    };
}

Step hierarchy_locals(GroupCache& cache, const SceneSpec& spec, const orrery::Options& options) {
    return [scene = std::make_shared<LoadedScene>(spec.shape(cache), options),
            &sets = local_sets(cache, spec)](std::size_t frame, std::span<Rows> worlds) {
        require(scene->hierarchy.set_locals(scene->nodes, as_transforms(sets[frame % 2])));
        scene->update();
        require(scene->hierarchy.write_worlds(scene->nodes, rows_buffer(worlds)));
    };
}

Step forest_locals(GroupCache& cache, const SceneSpec& spec, const orrery::Options& options) {
    return [forest = value_of(orrery::Forest::create(spec.shape(cache).parents, options)),
            &sets = local_sets(cache, spec)](std::size_t frame, std::span<Rows> worlds) {
        require(forest.compose(as_transforms(sets[frame % 2]), rows_buffer(worlds)));
    };
}

Step new_forest_locals(GroupCache& cache, const SceneSpec& spec, const orrery::Options& options) {
    return [&cache, spec, options](std::size_t frame, std::span<Rows> worlds) {
        forest_locals(cache, spec, options)(frame, worlds);
    };
}

FrameSpec checked_frame(const char* work, const SceneSpec& spec, const std::string& who,
                        MakeSceneStep make_timed, MakeSceneStep make_reference) {
    const auto make = [=](GroupCache& cache, const orrery::Options& options) {
        return checked_workload([=, &cache] { return make_timed(cache, spec, options); },
                                [=, &cache] { return make_reference(cache, spec, {.threads = 1}); },
                                spec.nodes(), 3, slerp_tolerance);
    };
    return {spec.label(work, who), make, who == "plain" ? "" : spec.label(work, "plain").name()};
}

}  // namespace

std::vector<FrameSpec> spin_frames(const SceneSpec& spec) {
    return {checked_frame("frame-spin", spec, "orrery", orbits_spin, plain_spin),
            checked_frame("frame-spin", spec, "plain", plain_spin, orbits_spin)};
}

std::vector<FrameSpec> locals_frames(const SceneSpec& spec) {
    return {checked_frame("frame-locals", spec, "forest", forest_locals, plain_locals),
            checked_frame("frame-locals", spec, "orrery", hierarchy_locals, plain_locals),
            checked_frame("frame-locals", spec, "plain", plain_locals, hierarchy_locals)};
}

FrameSpec new_forest_frame(const SceneSpec& spec) {
    FrameSpec frame =
        checked_frame("frame-new-forest", spec, "forest", new_forest_locals, plain_locals);
    frame.baseline = spec.label("frame-locals", "forest").name();
    return frame;
}

}  // namespace bench
