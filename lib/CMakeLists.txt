orrery_find_dependency(glm glm::glm)
orrery_find_dependency(hwy hwy::hwy)

orrery_add_library(orrery orrery
    src/hierarchy/batches.cpp
    src/hierarchy/change_log.cpp
    src/hierarchy/commands.cpp
    src/hierarchy/creation.cpp
    src/hierarchy/locals.cpp
    src/hierarchy/moment.cpp
    src/hierarchy/node_table.cpp
    src/hierarchy/output.cpp
    src/hierarchy/placement.cpp
    src/hierarchy/queries.cpp
    src/hierarchy/refusals.cpp
    src/hierarchy/runs.cpp
    src/hierarchy/scene.cpp
    src/hierarchy/settings.cpp
    src/hierarchy/structure.cpp
    src/hierarchy/ticks.cpp
    src/hierarchy/update.cpp
    src/hierarchy/validate.cpp
    src/hierarchy/values.cpp
    src/hierarchy/world_poses.cpp
    src/hierarchy/world_setters.cpp
    src/hierarchy/world_writer.cpp
    src/hierarchy/worlds.cpp
    src/jobs/default_executor.cpp
    src/jobs/workers.cpp
    src/kernels/kernels.cpp
    src/maths/decompose.cpp
    src/maths/transform.cpp
    src/memory/heap.cpp
    src/sources/orbits.cpp
    src/storage/layout.cpp
    src/storage/marks.cpp
    src/storage/repack.cpp
    src/storage/storage.cpp
    src/storage/sweep.cpp
    src/storage/tidy.cpp)
target_link_libraries(orrery PUBLIC glm::glm PRIVATE hwy::hwy)
target_compile_definitions(orrery PRIVATE ORRERY_USE_TBB=$<BOOL:${ORRERY_USE_TBB}>)
# Highway has this file include itself once for each instruction set.
set_source_files_properties(src/kernels/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(ORRERY_USE_TBB)
    orrery_find_dependency(TBB TBB::tbb)
    target_link_libraries(orrery PRIVATE TBB::tbb)
endif()

add_subdirectory(src/animation)
if(ORRERY_BUILD_GLTF)
    add_subdirectory(src/gltf)
endif()
