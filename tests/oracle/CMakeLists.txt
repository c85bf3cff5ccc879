# The reference model and the random calls, which the core's tests and its fuzzer share.
find_package(Threads REQUIRED)

add_library(orrery_test_model STATIC
    ../support/compare.cpp comparisons.cpp local_calls.cpp model.cpp random_call_tester.cpp
    cull_calls.cpp cull_reference.cpp
    structure_calls.cpp world_calls.cpp archive_calls.cpp)
orrery_configure(orrery_test_model)
target_include_directories(orrery_test_model PUBLIC ..)
target_link_libraries(orrery_test_model PUBLIC orrery_shapes Threads::Threads)
if(NOT MSVC)
    # Seeded scenes must have the same bits on every platform.
    target_compile_options(orrery_test_model PUBLIC -ffp-contract=off PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
set_target_properties(orrery_test_model PROPERTIES UNITY_BUILD ON)
