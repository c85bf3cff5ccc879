orrery_add_library(orrery orrery
    src/archive/envelope.cpp
    src/archive/orbits_archive.cpp
    src/archive/scene_loading.cpp
    src/archive/scene_saving.cpp
    src/archive/solver_archive.cpp
    src/binding/circles.cpp
    src/binding/frames.cpp
    src/binding/joints.cpp
    src/binding/line_up.cpp
    src/binding/poses.cpp
    src/binding/steps.cpp
    src/forest/compose.cpp
    src/forest/forest.cpp
    src/forest/plan.cpp
    src/hierarchy/locals/batches.cpp
    src/hierarchy/locals/locals.cpp
    src/hierarchy/locals/ranges.cpp
    src/hierarchy/locals/runs.cpp
    src/hierarchy/locals/slot_order.cpp
    src/hierarchy/locals/sources.cpp
    src/hierarchy/locals/values.cpp
    src/hierarchy/nodes/bulk_creation.cpp
    src/hierarchy/nodes/commands.cpp
    src/hierarchy/nodes/creation.cpp
    src/hierarchy/nodes/destruction.cpp
    src/hierarchy/nodes/graft.cpp
    src/hierarchy/nodes/node_table.cpp
    src/hierarchy/nodes/queries.cpp
    src/hierarchy/nodes/settings.cpp
    src/hierarchy/nodes/structure.cpp
    src/hierarchy/nodes/switching.cpp
    src/hierarchy/nodes/trunk.cpp
    src/hierarchy/refusals.cpp
    src/hierarchy/room.cpp
    src/hierarchy/scene.cpp
    src/hierarchy/ticks/precise_ticks.cpp
    src/hierarchy/ticks/tick_conversion.cpp
    src/hierarchy/ticks/ticks.cpp
    src/hierarchy/validate.cpp
    src/hierarchy/worlds/change_log.cpp
    src/hierarchy/worlds/culling.cpp
    src/hierarchy/worlds/kept_worlds.cpp
    src/hierarchy/worlds/local_solver.cpp
    src/hierarchy/worlds/output.cpp
    src/hierarchy/worlds/pose_solver.cpp
    src/hierarchy/worlds/pose_space.cpp
    src/hierarchy/worlds/previous_worlds.cpp
    src/hierarchy/worlds/stale_nodes.cpp
    src/hierarchy/worlds/update.cpp
    src/hierarchy/worlds/world_evaluator.cpp
    src/hierarchy/worlds/world_poses.cpp
    src/hierarchy/worlds/world_setters.cpp
    src/hierarchy/worlds/world_writer.cpp
    src/hierarchy/worlds/worlds.cpp
    src/ik/solver.cpp
    src/jobs/bulk_copy.cpp
    src/jobs/default_executor.cpp
    src/jobs/workers.cpp
    src/kernels/kernels.cpp
    src/maths/decompose.cpp
    src/maths/transform.cpp
    src/memory/heap.cpp
    src/sources/circle_list.cpp
    src/sources/orbits.cpp
    src/storage/block_pool.cpp
    src/storage/cutter.cpp
    src/storage/history.cpp
    src/storage/layout.cpp
    src/storage/lined_order.cpp
    src/storage/marks.cpp
    src/storage/repack.cpp
    src/storage/storage.cpp
    src/storage/sweep.cpp
    src/storage/tidy.cpp)
target_link_libraries(orrery PUBLIC glm::glm PRIVATE hwy::hwy)
target_compile_definitions(orrery PRIVATE ORRERY_USE_TBB=$<BOOL:${ORRERY_USE_TBB}>)
# Highway has the first include itself for each instruction set. The others see <windows.h>.
set_source_files_properties(src/kernels/kernels.cpp src/jobs/default_executor.cpp
                            src/jobs/unloading.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(ORRERY_USE_TBB)
    target_sources(orrery PRIVATE src/jobs/unloading.cpp)
    target_link_libraries(orrery PRIVATE TBB::tbb ${CMAKE_DL_LIBS})
endif()

add_subdirectory(src/animation)
if(ORRERY_BUILD_GLTF)
    add_subdirectory(src/gltf)
endif()
add_subdirectory(src/c)
