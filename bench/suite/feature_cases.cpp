#include "suite/feature_cases.hpp"

#include "peers/huge_vector.hpp"
#include "suite/counting_allocator.hpp"
#include "suite/loaded_scene.hpp"

#include <cstring>
#include <stdexcept>

namespace bench {
namespace {

Case feature_case(const std::string& work, const SceneSpec& spec, std::size_t threads,
                  const std::function<Workload(GroupCache&, LoadedScene&)>& make) {
    return {.label = spec.label(work, "orrery", threads),
            .make =
                [=](GroupCache& cache) {
                    LoadedScene& scene = cache.get(work + ' ' + spec.name(), [&] {
                        return std::make_shared<LoadedScene>(spec.shape(cache));
                    });
                    Workload made = make(cache, scene);
                    made.begin = [&scene, threads] { scene.set_threads(threads); };
                    made.items = spec.nodes();
                    return made;
                },
            .baseline = spec.label("update", "orrery", threads).name()};
}

Counters count_memory(const orrery::shapes::Shape& shape, bool with_ticks) {
    CountingAllocator allocator;
    LoadedScene scene(shape, {.allocator = &allocator});
    for (const float height : {1.0F, 2.0F}) {
        if (scene.hierarchy.changes().changed.size() != shape.size()) {
            throw std::runtime_error("not every node was reported as changed");
        }
        scene.hierarchy.clear_changes();
        scene.set_root_translations(std::vector<Vector>(scene.roots.size(), {0, height, 0}));
        scene.update();
        if (with_ticks) {
            require(scene.hierarchy.end_tick());
            scene.hierarchy.interpolate(0.5F);
        }
    }
    const auto nodes = static_cast<double>(shape.size());
    return {{"bytes_per_node", static_cast<double>(allocator.held) / nodes},
            {"peak_bytes_per_node", static_cast<double>(allocator.peak) / nodes}};
}

Workload copy_bytes_of(const orrery::shapes::Shape& shape) {
    CountingAllocator allocator;
    orrery::Hierarchy copy({.allocator = &allocator});
    require(copy.copy_from(LoadedScene(shape).hierarchy));
    const auto from = std::make_shared<HugeVector<char>>(allocator.held, 'a');
    const auto to = std::make_shared<HugeVector<char>>(allocator.held);
    return {.frame = [from, to] { std::memcpy(to->data(), from->data(), from->size()); },
            .items = shape.size()};
}

}  // namespace

Case load_case(const SceneSpec& spec, std::size_t threads) {
    return {.label = spec.label("load", "orrery", threads),
            .make =
                [=](GroupCache& cache) {
                    const auto scene = std::make_shared<std::optional<LoadedScene>>();
                    return Workload{.frame =
                                        [=, &shape = spec.shape(cache)] {
                                            scene->emplace(shape,
                                                           orrery::Options{.threads = threads});
                                        },
                                    .end = [scene](Counters&) { scene->reset(); },
                                    .items = spec.nodes()};
                },
            .baseline = spec.label("update").name(),
            .frames = 1,
            .rounds = 3};
}

Case memory_case(const SceneSpec& spec, bool with_ticks) {
    return {.label = spec.label(with_ticks ? "memory-ticks" : "memory"),
            .make =
                [=](GroupCache& cache) {
                    const auto counted = std::make_shared<Counters>();
                    return Workload{
                        .frame = [=, &shape = spec.shape(
                                         cache)] { *counted = count_memory(shape, with_ticks); },
                        .end = [counted](Counters& counters) { counters.merge(*counted); },
                        .items = spec.nodes()};
                },
            .frames = 1,
            .rounds = 1};
}

std::vector<Case> write_worlds_cases(const SceneSpec& spec, std::size_t threads) {
    const auto write = [&](const char* work, orrery::MatrixFormat format, std::size_t bytes) {
        return feature_case(work, spec, threads, [=](GroupCache&, LoadedScene& scene) {
            const auto buffer = std::make_shared<HugeVector<std::byte>>(bytes * scene.nodes.size());
            return Workload{.frame = [&scene, buffer, format] {
                require(scene.hierarchy.write_worlds(scene.nodes,
                                                     {.bytes = *buffer, .format = format}));
            }};
        });
    };
    return {write("write-worlds", orrery::MatrixFormat::rows_3x4, sizeof(Rows)),
            write("write-worlds-4x4", orrery::MatrixFormat::columns_4x4, sizeof(Matrix))};
}

Case origin_case(const SceneSpec& spec, std::size_t threads) {
    return feature_case("move-origin", spec, threads, [](GroupCache&, LoadedScene& scene) {
        glm::dvec3 place(1.5e11, 0, 0);
        require(scene.hierarchy.set_origin(place));
        for (const orrery::Node root : scene.roots) {
            place.z += 0.75;
            require(scene.hierarchy.set_precise_translation(root, place));
        }
        return Workload{.frame = [&scene] {
            require(scene.hierarchy.set_origin(scene.hierarchy.origin() + 0.01));
            scene.update();
        }};
    });
}

Case interpolate_case(const SceneSpec& spec, std::size_t threads) {
    return feature_case("interpolate", spec, threads, [=](GroupCache& cache, LoadedScene& scene) {
        for (const auto* pose : {&spec.tree(cache).rotations, &spec.other_pose(cache)}) {
            scene.set_rotations(*pose);
            scene.hierarchy.update();
            require(scene.hierarchy.end_tick());
        }
        // The cases share this, so that no frame repeats the fraction of the frame before it.
        float& fraction = cache.get("fraction", [] { return std::make_shared<float>(0.25F); });
        return Workload{.frame = [&scene, &fraction] {
            fraction = 1 - fraction;
            require_updated(scene.hierarchy.interpolate(fraction), scene.nodes.size());
        }};
    });
}

std::vector<Case> restore_cases(const SceneSpec& spec) {
    const Case plain{.label = spec.label("restore", "memcpy"),
                     .make = [=](GroupCache& cache) { return copy_bytes_of(spec.shape(cache)); }};
    Case restore = feature_case("restore", spec, 1, [](GroupCache&, LoadedScene& scene) {
        const auto snapshot = std::make_shared<orrery::Hierarchy>();
        require(snapshot->copy_from(scene.hierarchy));
        return Workload{
            .frame = [&scene, snapshot] { require(scene.hierarchy.copy_from(*snapshot)); }};
    });
    restore.baseline = plain.label.name();
    return {restore, plain};
}

}  // namespace bench
