// A scene's life and memory.

#include "hierarchy/scene.hpp"

#include "memory/heap.hpp"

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

bool reserve_indices(Scene& scene, std::size_t count) {
    if (count <= scene.capacity) {
        return true;
    }
    Allocator& allocator = scene.host.allocator;
    if (!scene.nodes.reserve(allocator, count) || !scene.log.reserve(allocator, count) ||
        !scene.seen.reserve(allocator, count) ||
        (scene.watches.in_use() && !scene.watches.reserve(allocator, count)) ||
        !scene.remainders.reserve_keys(allocator, count) ||
        !scene.double_records.reserve_keys(allocator, count)) {
        return false;
    }
    scene.capacity = count;
    return true;
}

}  // namespace

Host::Host(Options&& options)
    : allocator(or_heap(options.allocator)),
      workers(options.executor, options.threads),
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

Error make_room(Scene& scene, const Growth& growth) {
    NodeTable& nodes = scene.nodes;
    if (growth.new_nodes > max_nodes - nodes.size) {
        return Error::node_limit;
    }
    if (growth.depth + growth.height > max_levels) {
        return Error::level_limit;
    }
    const std::size_t indices =
        nodes.handles.size() + growth.new_nodes - std::min(growth.new_nodes, nodes.free_count);
    const bool made =
        (indices <= scene.capacity ||
         reserve_indices(
             scene, std::max<std::size_t>(64, Buffer<Handle>::grown(scene.capacity, indices)))) &&
        nodes.level_sizes.make_room(scene.host.allocator, growth.depth + growth.height) &&
        scene.storage.make_room(scene.host.allocator, Room::for_nodes(growth.size, growth.height));
    return made ? Error::none : Error::no_memory;
}

Status reserve(Scene& scene, std::size_t count) noexcept {
    if (count > max_nodes) {
        return refuse(scene, "reserve", {Error::node_limit});
    }
    // Beside the nodes: the partial block that ends each level of each tile, and the holes that
    // edits leave.
    const std::size_t levels = std::min<std::size_t>(count, 64) + 2;
    const Room room{(count + count / 14) / block_size + levels, count / 64 + 2 * levels,
                    count / 512 + 8};
    Allocator& allocator = scene.host.allocator;
    const bool made = reserve_indices(scene, count) && scene.storage.reserve(allocator, room) &&
                      scene.nodes.level_sizes.reserve(allocator, std::min(room.levels, max_levels));
    return refuse_on_error(scene, "reserve", {}, made ? Error::none : Error::no_memory);
}

Status copy_from(Scene& scene, const Scene& other) noexcept {
    Allocator& allocator = scene.host.allocator;
    if (!reserve_indices(scene, other.nodes.handles.size()) ||
        !scene.nodes.level_sizes.reserve(allocator, other.nodes.level_sizes.size()) ||
        !scene.storage.make_room_to_copy(allocator, other.storage) ||
        !scene.remainders.make_room_to_copy(allocator, scene.capacity, other.remainders) ||
        !scene.double_records.make_room_to_copy(allocator, scene.capacity, other.double_records)) {
        return refuse(scene, "copy_from", {Error::no_memory});
    }
    if (&scene != &other) {
        BulkCopy copy;
        scene.state = other.state;
        scene.nodes.assign(other.nodes, copy);
        scene.storage.assign(other.storage, copy);
        scene.remainders.assign(other.remainders, copy);
        scene.double_records.assign(other.double_records, copy);
        copy.finish(scene.host.workers);
    }
    scene.kept_worlds.clear();
    scene.kept_blended_worlds.clear();
    scene.watches.note_replaced();
    scene.log.note_replaced(scene.storage);
    return {};
}

void set_threads(Scene& scene, std::size_t threads) noexcept {
    scene.host.workers.set_limit(threads);
}

std::size_t threads(const Scene& scene) noexcept { return scene.host.workers.threads(); }

InstructionSet instruction_set(const Scene& scene) noexcept { return scene.host.instruction_set; }

void parallel_for(const Scene& scene, std::size_t size, std::size_t grain, RangeFunction function,
                  const void* context) noexcept {
    scene.host.workers.run(size, grain, function, context);
}

}  // namespace orrery::detail
