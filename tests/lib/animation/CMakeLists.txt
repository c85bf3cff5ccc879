# The random tracks and calls, which these tests and the API fuzzer share.
add_library(orrery_test_twins STATIC reference.cpp twin_archives.cpp twin_comparisons.cpp
            twin_tester.cpp)
orrery_configure(orrery_test_twins)
target_link_libraries(orrery_test_twins PUBLIC orrery::animation orrery_test_model)
if(NOT MSVC)
    target_compile_options(orrery_test_twins PRIVATE $<IF:$<CONFIG:Release>,-Og,-O0>)
endif()
set_target_properties(orrery_test_twins PROPERTIES UNITY_BUILD ON)

orrery_add_test(assets SOURCES compression_test.cpp derived_test.cpp fitting_test.cpp names_test.cpp
    LIBRARIES orrery_test_twins)

orrery_add_test(playing
    SOURCES additive_test.cpp continuity_test.cpp curves_test.cpp events_test.cpp layers_test.cpp
            crowd_calls_test.cpp frames_test.cpp root_motion_test.cpp
    LIBRARIES orrery_test_twins)

orrery_add_test(posing
    SOURCES blend_rules_test.cpp lining_test.cpp loops_test.cpp ownership_test.cpp poser_test.cpp
            sockets_test.cpp stack_test.cpp
    LIBRARIES orrery_test_twins)

orrery_add_test(animation
    SOURCES asset_test.cpp blend_test.cpp crowd_test.cpp keyframe_test.cpp palette_test.cpp
            pose_hash_test.cpp rig_test.cpp
            clip_test.cpp compact_test.cpp override_test.cpp profiler_test.cpp twin_test.cpp
    LIBRARIES orrery_test_twins)
set_target_properties(orrery-test-animation PROPERTIES UNITY_BUILD_BATCH_SIZE 7)
