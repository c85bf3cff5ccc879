#include "suite/feature_cases.hpp"

#include "peers/huge_vector.hpp"
#include "suite/loaded_scene.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace bench {
namespace {

class CountingAllocator final : public orrery::Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t /*alignment*/) noexcept override {
        try {
            void* memory = heap_.allocate(bytes);
            held += bytes;
            peak = std::max(peak, held);
            return memory;
        } catch (const std::bad_alloc&) {
            return nullptr;
        }
    }

    void deallocate(void* memory, std::size_t bytes, std::size_t /*alignment*/) noexcept override {
        held -= bytes;
        heap_.deallocate(static_cast<std::byte*>(memory), bytes);
    }

    std::size_t held = 0;
    std::size_t peak = 0;

private:
    HugePageAllocator<std::byte> heap_;
};

Case feature_case(const std::string& work, const Subject& subject, std::size_t threads,
                  const std::function<Workload(Stage&, LoadedScene&)>& make) {
    return {.label = subject.label(work, "orrery", threads),
            .make =
                [=](Stage& stage) {
                    LoadedScene& scene = stage.get(work + ' ' + subject.name(), [&] {
                        return std::make_shared<LoadedScene>(subject.shape(stage));
                    });
                    Workload made = make(stage, scene);
                    made.begin = [&scene, threads] { scene.set_threads(threads); };
                    made.items = subject.nodes();
                    return made;
                },
            .baseline = subject.label("update", "orrery", threads).name()};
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

Case load_case(const Subject& subject) {
    return {.label = subject.label("load"),
            .make =
                [=](Stage& stage) {
                    const auto scene = std::make_shared<std::optional<LoadedScene>>();
                    return Workload{
                        .frame = [scene, &shape = subject.shape(stage)] { scene->emplace(shape); },
                        .end = [scene](Counters&) { scene->reset(); },
                        .items = subject.nodes()};
                },
            .baseline = subject.label("update").name(),
            .frames = 1,
            .rounds = 3};
}

Case memory_case(const Subject& subject, bool with_ticks) {
    return {.label = subject.label(with_ticks ? "memory-ticks" : "memory"),
            .make =
                [=](Stage& stage) {
                    const auto counted = std::make_shared<Counters>();
                    return Workload{
                        .frame = [=, &shape = subject.shape(
                                         stage)] { *counted = count_memory(shape, with_ticks); },
                        .end = [counted](Counters& counters) { counters.merge(*counted); },
                        .items = subject.nodes()};
                },
            .frames = 1,
            .rounds = 1};
}

Case write_worlds_case(const Subject& subject, std::size_t threads) {
    return feature_case("write-worlds", subject, threads, [](Stage&, LoadedScene& scene) {
        const auto buffer = std::make_shared<HugeVector<std::byte>>(48 * scene.nodes.size());
        return Workload{.frame = [&scene, buffer] {
            require(scene.hierarchy.write_worlds(
                scene.nodes, {.bytes = *buffer, .format = orrery::MatrixFormat::rows_3x4}));
        }};
    });
}

Case origin_case(const Subject& subject, std::size_t threads) {
    return feature_case("move-origin", subject, threads, [](Stage&, LoadedScene& scene) {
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

Case interpolate_case(const Subject& subject, std::size_t threads) {
    return feature_case("interpolate", subject, threads, [=](Stage& stage, LoadedScene& scene) {
        for (const auto* pose : {&subject.tree(stage).rotations, &subject.other_pose(stage)}) {
            scene.set_rotations(*pose);
            scene.hierarchy.update();
            require(scene.hierarchy.end_tick());
        }
        // Shared, so that no case repeats the fraction at which another has left the scene.
        float& fraction = stage.get("fraction", [] { return std::make_shared<float>(0.25F); });
        return Workload{.frame = [&scene, &fraction] {
            fraction = 1 - fraction;
            require_updated(scene.hierarchy.interpolate(fraction), scene.nodes.size());
        }};
    });
}

std::vector<Case> restore_cases(const Subject& subject) {
    const Case plain{.label = subject.label("restore", "memcpy"),
                     .make = [=](Stage& stage) { return copy_bytes_of(subject.shape(stage)); }};
    Case restore = feature_case("restore", subject, 1, [](Stage&, LoadedScene& scene) {
        const auto snapshot = std::make_shared<orrery::Hierarchy>();
        require(snapshot->copy_from(scene.hierarchy));
        return Workload{
            .frame = [&scene, snapshot] { require(scene.hierarchy.copy_from(*snapshot)); }};
    });
    restore.baseline = plain.label.name();
    return {restore, plain};
}

}  // namespace bench
