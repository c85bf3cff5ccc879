orrery_add_test(core
    SOURCES batches_test.cpp commands_test.cpp determinism_test.cpp interpolation_test.cpp
            large_worlds_test.cpp limits_test.cpp locals_test.cpp memory_test.cpp output_test.cpp
            placing_test.cpp random_edits_test.cpp refusals_test.cpp rollback_test.cpp
            stage.cpp structure_test.cpp threads_test.cpp worlds_test.cpp
    LIBRARIES orrery_test_model)
# The longest test starts first.
set_tests_properties(core PROPERTIES COST 2000)

if(ORRERY_USE_TBB)
    find_package(TBB REQUIRED)
    target_link_libraries(orrery-test-core PRIVATE TBB::tbb)
    target_compile_definitions(orrery-test-core PRIVATE ORRERY_TEST_TBB)
endif()
