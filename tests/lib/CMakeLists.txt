# What can be tested through the core library's public headers is one program, for a short build.
orrery_add_test(core
    SOURCES forest/forest_test.cpp
            hierarchy/determinism_test.cpp
            hierarchy/limits_test.cpp
            hierarchy/locals/batches_test.cpp
            hierarchy/locals/locals_test.cpp
            hierarchy/memory_test.cpp
            hierarchy/nodes/commands_test.cpp
            hierarchy/nodes/graft_test.cpp
            hierarchy/nodes/loops_test.cpp
            hierarchy/nodes/placement_test.cpp
            hierarchy/nodes/structure_test.cpp
            hierarchy/nodes/switching_test.cpp
            hierarchy/random_edits_test.cpp
            hierarchy/refusals_test.cpp
            hierarchy/rollback_test.cpp
            hierarchy/room_test.cpp
            hierarchy/scene_fixture.cpp
            hierarchy/threads_test.cpp
            hierarchy/ticks/interpolation_test.cpp
            hierarchy/worlds/deep_scenes.cpp
            hierarchy/worlds/kept_worlds_test.cpp
            hierarchy/worlds/large_worlds_test.cpp
            hierarchy/worlds/output_test.cpp
            hierarchy/worlds/previous_worlds_test.cpp
            hierarchy/worlds/world_poses_test.cpp
            hierarchy/worlds/world_setters_test.cpp
            hierarchy/worlds/worlds_test.cpp
            maths/transform_test.cpp
            sources/orbits_test.cpp
    LIBRARIES orrery_test_model)
set_target_properties(orrery-test-core PROPERTIES UNITY_BUILD_BATCH_SIZE 10)
# The longest test starts first.
set_tests_properties(core PROPERTIES COST 2000)
if(ORRERY_USE_TBB)
    target_link_libraries(orrery-test-core PRIVATE TBB::tbb)
    target_compile_definitions(orrery-test-core PRIVATE ORRERY_TEST_TBB)
endif()

if(BUILD_SHARED_LIBS)
    message(STATUS "Leaving out the tests of the kernels and the storage: "
                   "a shared library does not export what they call")
else()
    orrery_add_test(internals
        SOURCES kernels/blend_test.cpp
                kernels/check_test.cpp
                kernels/circles_test.cpp
                kernels/compose_test.cpp
                kernels/fill_test.cpp
                kernels/pick_test.cpp
                storage/block_pool_test.cpp
                storage/layout_test.cpp
                storage/marks_test.cpp
                storage/repack_test.cpp
                storage/storage_fixture.cpp
                storage/sweep_test.cpp
                storage/tidy_test.cpp
        LIBRARIES orrery_test_model)
    target_include_directories(orrery-test-internals PRIVATE ${PROJECT_SOURCE_DIR}/lib/src)
    set_target_properties(orrery-test-internals PROPERTIES UNITY_BUILD_BATCH_SIZE 10)
endif()

orrery_add_test(culling
    SOURCES animation/skin_bound_test.cpp hierarchy/scene_fixture.cpp
            hierarchy/worlds/culling_test.cpp
    LIBRARIES orrery_test_twins)

orrery_add_test(ik SOURCES ik/solver_test.cpp LIBRARIES orrery_test_model)

add_subdirectory(animation)
add_subdirectory(archive)
add_subdirectory(c)
if(ORRERY_USE_TBB)
    add_subdirectory(unloading)
endif()
if(ORRERY_BUILD_GLTF)
    add_subdirectory(gltf)
endif()
