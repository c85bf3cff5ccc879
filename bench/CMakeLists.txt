find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(peers)

# Apart from the suite, since its loops are timed and so have to be optimised.
add_library(orrery_bench_calls STATIC calls/call_cases.cpp calls/call_stage.cpp)
orrery_configure(orrery_bench_calls)
target_link_libraries(orrery_bench_calls PUBLIC benchmark::benchmark orrery::c orrery::orrery orrery_shapes)

add_library(orrery_bench_suite STATIC
    characters/character.cpp
    characters/character_cases.cpp
    characters/crowd_driver.cpp
    characters/game_frames.cpp
    characters/gameplay_cases.cpp
    characters/gltf_character.cpp
    characters/humanoid.cpp
    characters/rig_crowd.cpp
    frames/frame.cpp
    frames/frame_plan.cpp
    frames/hierarchy_frames.cpp
    frames/scaling_cases.cpp
    frames/scene_frames.cpp
    harness/comparison.cpp
    harness/headline.cpp
    harness/machine.cpp
    harness/results.cpp
    harness/runner.cpp
    harness/summary.cpp
    harness/tables.cpp
    stress/archive_cases.cpp
    stress/layout_cases.cpp
    stress/long_game.cpp
    stress/memory_cases.cpp
    stress/streaming_cases.cpp
    stress/stress_plan.cpp
    stress/stress_scene.cpp
    suite/cull_cases.cpp
    suite/edit_cases.cpp
    suite/editor.cpp
    suite/feature_cases.cpp
    suite/headline_plan.cpp
    suite/loaded_scene.cpp
    suite/peer_driver.cpp
    suite/plan.cpp
    suite/plan_builder.cpp
    suite/scene_spec.cpp
    suite/update_cases.cpp)
orrery_configure(orrery_bench_suite)
target_link_libraries(orrery_bench_suite
    PUBLIC benchmark::benchmark orrery::animation orrery_bench_calls orrery_bench_peers orrery_shapes
    PRIVATE nlohmann_json::nlohmann_json TBB::tbb)
target_compile_definitions(orrery_bench_suite PRIVATE
    ORRERY_BENCH_BUILD="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, $<CONFIG>")
if(TARGET orrery::gltf)
    target_link_libraries(orrery_bench_suite PRIVATE orrery::gltf)
    target_compile_definitions(orrery_bench_suite PRIVATE ORRERY_BENCH_GLTF)
endif()
set_target_properties(orrery_bench_suite PROPERTIES UNITY_BUILD ON)
if(NOT MSVC)
    # The timed work is in the libraries and the peers; optimising this only slows the build.
    target_compile_options(orrery_bench_suite PRIVATE $<$<CONFIG:Release>:-O1>)
endif()

# Google Benchmark wants a unit after a minimum time from 1.8 on, and refuses one before.
if(benchmark_VERSION VERSION_GREATER_EQUAL 1.8)
    set(seconds_suffix s)
endif()
set(ORRERY_BENCH_SECONDS_SUFFIX "${seconds_suffix}" PARENT_SCOPE)

orrery_add_program(orrery-bench command_line.cpp main.cpp)
target_link_libraries(orrery-bench PRIVATE orrery_bench_suite CLI11::CLI11)
target_compile_definitions(orrery-bench PRIVATE
    ORRERY_BENCH_SECONDS_SUFFIX="${seconds_suffix}" ORRERY_BENCH_VERSION="${PROJECT_VERSION}")

# CLI11 and nlohmann_json are slow to optimise, and are not timed.
set_source_files_properties(harness/machine.cpp harness/summary.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT MSVC)
    set_source_files_properties(command_line.cpp harness/summary.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
