// A scene's life, and its copies.

#include "hierarchy/scene.hpp"

#include "hierarchy/room.hpp"
#include "memory/heap.hpp"

#include <chrono>
#include <new>

namespace orrery::detail {
namespace {

class NoMemory final : public Allocator {
public:
    void* allocate(std::size_t /*bytes*/, std::size_t /*alignment*/) noexcept override {
        return nullptr;
    }
    void deallocate(void* /*memory*/, std::size_t /*bytes*/,
                    std::size_t /*alignment*/) noexcept override {}
};

class CallingThread final : public Executor {
public:
    std::size_t concurrency() const noexcept override { return 1; }
    void run(std::size_t tasks, Job job) noexcept override {
        for (std::size_t task = 0; task < tasks; ++task) {
            job(task);
        }
    }
};

/// A scene like any other. It stays empty because every edit first makes room, and it gets none.
struct InertScene {
    NoMemory allocator;
    CallingThread executor;
    Scene scene{{.executor = &executor, .allocator = &allocator}};
};

}  // namespace

Host::Host(Options&& options)
    : allocator(or_heap(options.allocator)),
      workers(options.executor, options.threads, options.profiler),
      instruction_set(choose(options.instruction_set)),
      kernels(kernels_for(instruction_set)),
      handler(std::move(options.handler)) {}

Scene* new_scene(Options&& options) noexcept {
    void* memory = or_heap(options.allocator).allocate(sizeof(Scene), alignof(Scene));
    if (memory == nullptr) {
        const Scene reporter(std::move(options));
        refuse(reporter, "Hierarchy", {Error::no_memory});
        return inert_scene();
    }
    const InstructionSet wanted = options.instruction_set;
    auto* scene = new (memory) Scene(std::move(options));
    // Rigs know a scene by its address and these counts, and an earlier one may have lain here.
    scene->state.destructions = scene->state.replacements =
        static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
    if (wanted != InstructionSet::best && wanted != scene->host.instruction_set) {
        refuse(*scene, "Hierarchy", {Error::invalid_argument});
    }
    return scene;
}

Scene* inert_scene() noexcept {
    // Never destroyed: a hierarchy with static lifetime may point to it to the end.
    alignas(InertScene) static std::byte place[sizeof(InertScene)];
    static auto* const inert = new (place) InertScene;
    return &inert->scene;
}

void delete_scene(Scene* scene) noexcept {
    if (scene != inert_scene()) {
        Allocator& allocator = scene->host.allocator;
        scene->~Scene();
        allocator.deallocate(scene, sizeof(Scene), alignof(Scene));
    }
}

Status copy_from(Scene& scene, const Scene& other) noexcept {
    const Zone zone = scene.host.zone("Orrery copy_from");
    Allocator& allocator = scene.host.allocator;
    if (!reserve_indices(scene, other.nodes.handles.size()) ||
        !scene.nodes.level_sizes.reserve(allocator, other.nodes.level_sizes.size()) ||
        !scene.storage.make_room_to_copy(allocator, other.storage) ||
        !scene.remainders.make_room_to_copy(allocator, scene.capacity, other.remainders) ||
        !scene.double_records.make_room_to_copy(allocator, scene.capacity, other.double_records) ||
        !scene.parked_worlds.make_room_to_copy(allocator, scene.capacity, other.parked_worlds)) {
        return refuse(scene, "copy_from", {Error::no_memory});
    }
    if (&scene != &other) {
        BulkCopy copy;
        const std::size_t keys = std::max(scene.nodes.handles.size(), other.nodes.handles.size());
        replace_state(scene, other.state);
        scene.nodes.assign(other.nodes, copy);
        scene.storage.assign(other.storage, copy);
        scene.remainders.assign(other.remainders, keys, copy);
        scene.double_records.assign(other.double_records, keys, copy);
        scene.parked_worlds.assign(other.parked_worlds, keys, copy);
        copy.finish(scene.host.workers);
    }
    scene.kept_worlds.clear();
    scene.kept_blended_worlds.clear();
    scene.watches.clear();
    scene.log.note_replaced(scene.storage);
    return {};
}

void set_threads(Scene& scene, std::size_t threads) noexcept {
    scene.host.workers.set_limit(threads);
}

std::size_t threads(const Scene& scene) noexcept { return scene.host.workers.threads(); }

InstructionSet instruction_set(const Scene& scene) noexcept { return scene.host.instruction_set; }

Profiler* profiler(const Scene& scene) noexcept { return scene.host.workers.profiler(); }

void parallel_for(const Scene& scene, std::size_t size, std::size_t grain, RangeFunction function,
                  const void* context) noexcept {
    scene.host.workers.run(size, grain, function, context);
}

}  // namespace orrery::detail
