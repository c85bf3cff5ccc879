orrery_add_test(archive
    SOURCES orbits_archive_test.cpp rig_archive_test.cpp scene_archive_test.cpp
            solver_archive_test.cpp ../hierarchy/scene_fixture.cpp
    LIBRARIES orrery_test_twins)
target_compile_definitions(orrery-test-archive
    PRIVATE ORRERY_ARCHIVE_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}")
