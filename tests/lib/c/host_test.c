#include "checks.h"

#include <stdlib.h>

/// Gives `allowed` more blocks, and counts what is out.
typedef struct Heap {
    int allowed;
    size_t bytes_out;
    int offers_to_grow;
} Heap;

static void* allocate(void* context, size_t bytes, size_t alignment) {
    Heap* const heap = context;
    char* const block = heap->allowed-- > 0 ? malloc(bytes + alignment) : NULL;
    if (block == NULL) {
        return NULL;
    }
    // The byte before the memory says how far in it starts.
    const size_t lead = alignment - (uintptr_t)block % alignment;
    block[lead - 1] = (char)lead;
    heap->bytes_out += bytes;
    return block + lead;
}

static void deallocate(void* context, void* memory, size_t bytes, size_t alignment) {
    char* const start = memory;
    CHECK((uintptr_t)memory % alignment == 0);
    ((Heap*)context)->bytes_out -= bytes;
    free(start - start[-1]);
}

static void* decline_to_grow(void* context, void* memory, size_t bytes, size_t new_bytes,
                             size_t alignment) {
    CHECK(new_bytes > bytes && (uintptr_t)memory % alignment == 0);
    ++((Heap*)context)->offers_to_grow;
    return NULL;
}

static size_t four_threads(void* context) {
    (void)context;
    return 4;
}

static void run_backwards(void* context, size_t tasks, OrreryJob job, void* job_context) {
    ++*(int*)context;
    while (tasks-- > 0) {
        job(job_context, tasks);
    }
}

static void options_are_checked(void) {
    Heap heap = {1000, 0, 0};
    int runs = 0;
    OrreryHierarchy* scene;
    OK(orrery_hierarchy_create(
        &(OrreryOptions){.struct_size = SIZE(OrreryOptions),
                         .instruction_set = ENUM(ORRERY_INSTRUCTION_SET_PORTABLE, 7),
                         .threads = 3,
                         .executor = &(OrreryExecutor){SIZE(OrreryExecutor), &runs,
                                                       NEED(four_threads), NEED(run_backwards)},
                         .allocator = &(OrreryAllocator){SIZE(OrreryAllocator), &heap,
                                                         NEED(allocate), NEED(deallocate), NULL},
                         .handler = quiet_options.handler,
                         .handler_context = &heard},
        NEED(&scene)));
    CHECK(orrery_hierarchy_instruction_set(scene) == ORRERY_INSTRUCTION_SET_PORTABLE);
    CHECK(orrery_hierarchy_threads(scene) == 3);
    OK(orrery_hierarchy_set_threads(NEED(scene), 0));
    CHECK(orrery_hierarchy_threads(scene) == 4);
    orrery_hierarchy_destroy(scene);
    CHECK(heap.bytes_out == 0);

    OK(orrery_hierarchy_create(NULL, &scene));
    CHECK(orrery_hierarchy_instruction_set(scene) != ORRERY_INSTRUCTION_SET_BEST);
    orrery_hierarchy_destroy(scene);
}

static void work_and_memory_go_through_the_callbacks(void) {
    enum { count = 20000 };
    static uint32_t parents[count];
    static OrreryNode nodes[count];
    for (uint32_t i = 0; i < count; ++i) {
        parents[i] = i % 4 == 0 ? ORRERY_NO_INDEX : i - 1;
    }
    Heap heap = {1000, 0, 0};
    int runs = 0;
    const OrreryExecutor executor = {sizeof executor, &runs, four_threads, run_backwards};
    const OrreryAllocator allocator = {sizeof allocator, &heap, allocate, deallocate,
                                       decline_to_grow};
    const OrreryOptions options = {
        .struct_size = sizeof options, .executor = &executor, .allocator = &allocator};
    OrreryHierarchy* scene;
    OK(orrery_hierarchy_create(&options, &scene));
    OK(orrery_hierarchy_create_many(scene, ORRERY_NULL_NODE, parents, count, MOVE(1, 0, 0),
                                    ORRERY_REPEATED, nodes, NULL));
    OK(orrery_hierarchy_update(scene, NULL));
    CHECK(is_at(scene, nodes[3], 4, 0, 0) && is_at(scene, nodes[count - 2], 3, 0, 0));
    CHECK(runs > 0 && heap.bytes_out > count * sizeof(OrreryTransform));
    OK(orrery_hierarchy_reserve(NEED(scene), 4 * count));
    CHECK(heap.offers_to_grow > 0);
    OK(orrery_hierarchy_shrink_to_fit(NEED(scene)));
    CHECK(is_at(scene, nodes[count - 1], 4, 0, 0));
    orrery_hierarchy_destroy(scene);
    CHECK(heap.bytes_out == 0);
}

/// Makes one of each object that takes an allocator, and gives the first refusal.
static OrreryStatus make_everything(Heap* heap, const OrrerySkeleton* skeleton) {
    const OrreryAllocator allocator = {sizeof allocator, heap, allocate, deallocate, NULL};
    OrreryOptions options = quiet_options;
    options.allocator = &allocator;
    const uint32_t parents[] = {ORRERY_NO_INDEX, 0};
    OrreryHierarchy* scene = NULL;
    OrreryForest* forest = NULL;
    OrreryRig* rig = NULL;
    OrreryReport* report = NULL;
    OrreryNode node;
    OrreryInstance instance;
    OrreryStatus status = orrery_hierarchy_create(&options, &scene);
    status = status ? status : orrery_node_create(scene, ORRERY_NULL_NODE, NULL, &node);
    status = status ? status : orrery_forest_create(parents, 2, &options, &forest, NULL);
    status = status ? status : orrery_rig_create(skeleton, &allocator, &rig);
    status = status ? status : orrery_rig_spawn(rig, scene, node, &instance);
    status = status ? status : orrery_report_create(&allocator, &report);
    orrery_report_destroy(report);
    orrery_rig_destroy(rig);
    orrery_forest_destroy(forest);
    orrery_hierarchy_destroy(scene);
    return status;
}

static void memory_may_run_out_at_any_request(void) {
    OrrerySkeleton* const skeleton = make_skeleton();
    OrreryStatus status = ORRERY_ERROR_NO_MEMORY;
    int allowed = 0;
    for (; status == ORRERY_ERROR_NO_MEMORY && allowed < 1000; ++allowed) {
        Heap heap = {allowed, 0, 0};
        status = make_everything(&heap, skeleton);
        CHECK(heap.bytes_out == 0);
    }
    CHECK(status == ORRERY_OK && allowed > 6);
    orrery_skeleton_destroy(skeleton);
}

static void rigs_and_reports_check_their_allocators(void) {
    Heap heap = {1000, 0, 0};
    OrrerySkeleton* const skeleton = make_skeleton();
    OrreryRig* rig;
    OrreryReport* report;
    OK(orrery_rig_create(
        NEED(skeleton),
        &(OrreryAllocator){SIZE(OrreryAllocator), &heap, NEED(allocate), NEED(deallocate), NULL},
        NEED(&rig)));
    OK(orrery_report_create(
        &(OrreryAllocator){SIZE(OrreryAllocator), &heap, NEED(allocate), NEED(deallocate), NULL},
        NEED(&report)));
    orrery_report_destroy(report);
    orrery_rig_destroy(rig);
    orrery_skeleton_destroy(skeleton);
    CHECK(heap.allowed == 998 && heap.bytes_out == 0);
}

typedef struct Zones {
    uint64_t open;
    int updates;
} Zones;

static uint64_t begin_zone(void* context, const char* name) {
    Zones* const zones = context;
    zones->updates += strcmp(name, "Orrery update") == 0;
    return ++zones->open;
}

static void end_zone(void* context, uint64_t zone) { CHECK(zone == ((Zones*)context)->open--); }

static void a_profiler_sees_nested_zones(void) {
    Zones zones = {0, 0};
    OrreryOptions options = quiet_options;
    OrreryProfiler profiler;
    OrreryHierarchy* scene;
    options.profiler = &profiler;
    OK((profiler = (OrreryProfiler){SIZE(OrreryProfiler), &zones, NEED(begin_zone), NEED(end_zone)},
        orrery_hierarchy_create(&options, &scene)));
    make_node(scene, ORRERY_NULL_NODE, 1, 0, 0);
    OK(orrery_hierarchy_update(scene, NULL));
    CHECK(zones.updates == 1 && zones.open == 0);
    orrery_hierarchy_destroy(scene);
}

static void the_handler_hears_once_of_each_refusal(void) {
    OrreryHierarchy* const scene = make_scene();
    const OrreryNode nodes[] = {make_node(scene, ORRERY_NULL_NODE, 1, 0, 0),
                                make_node(scene, ORRERY_NULL_NODE, 2, 0, 0)};
    const OrreryQuat rotations[] = {{0, 0, 0, 1}, {0, 0, 0, 0}};
    OrreryRefusal refusal;
    heard.count = 0;
    GIVES(ORRERY_ERROR_ZERO_QUATERNION,
          orrery_hierarchy_set_rotations(scene, nodes, 2, rotations, ORRERY_PACKED, &refusal));
    CHECK(refusal.status == ORRERY_ERROR_ZERO_QUATERNION && refusal.index == 1 &&
          refusal.node == nodes[1]);
    CHECK(strcmp(refusal.call, "orrery_hierarchy_set_rotations") == 0 &&
          strcmp(refusal.message, "zero quaternion") == 0);
    CHECK(heard.count == 1 && heard.latest.status == refusal.status && heard.latest.index == 1 &&
          heard.latest.node == nodes[1]);

    GIVES(ORRERY_ERROR_NULL_POINTER, orrery_node_set_scale(scene, nodes[0], NULL));
    CHECK(heard.count == 2 && heard.latest.status == ORRERY_ERROR_NULL_POINTER &&
          heard.latest.index == ORRERY_NO_INDEX);
    CHECK(strcmp(heard.latest.call, "orrery_node_set_scale") == 0 &&
          strstr(heard.latest.message, "null") != NULL);

    // A success leaves the refusal alone.
    OK(orrery_hierarchy_set_rotations(scene, nodes, 1, rotations, ORRERY_PACKED, &refusal));
    CHECK(heard.count == 2 && refusal.index == 1);
    orrery_hierarchy_destroy(scene);
}

void test_hosts(void) {
    options_are_checked();
    work_and_memory_go_through_the_callbacks();
    memory_may_run_out_at_any_request();
    rigs_and_reports_check_their_allocators();
    a_profiler_sees_nested_zones();
    the_handler_hears_once_of_each_refusal();
}
