orrery_add_test(bench SOURCES bench_test.cpp characters_test.cpp headline_test.cpp
                LIBRARIES orrery_bench_suite)

add_executable(orrery-awkward-summary awkward_summary.cpp)
orrery_configure(orrery-awkward-summary)
target_link_libraries(orrery-awkward-summary PRIVATE orrery_bench_suite)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME bench-program
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/program_test.py
                 $<TARGET_FILE:orrery-bench> $<TARGET_FILE:orrery-awkward-summary>)
if(NOT ORRERY_BUILD_GLTF)
    set_tests_properties(bench-program PROPERTIES ENVIRONMENT ORRERY_WITHOUT_GLTF=1)
endif()

# Every case runs and checks its results, at a size at which its time means nothing.
set(folder ${CMAKE_CURRENT_BINARY_DIR}/smoke)
add_test(NAME bench-smoke
         COMMAND orrery-bench --max-nodes=2048 --rounds=2 --out=${folder} --benchmark_filter=all
                 --benchmark_min_time=0.0001${ORRERY_BENCH_SECONDS_SUFFIX})
set_tests_properties(bench-smoke PROPERTIES FIXTURES_SETUP bench-summary)

foreach(python /usr/bin/python3 python3)
    execute_process(COMMAND ${python} -B -c "import matplotlib" RESULT_VARIABLE failed ERROR_QUIET)
    if(NOT failed)
        add_test(NAME bench-report COMMAND ${python} -B ${PROJECT_SOURCE_DIR}/bench/report ${folder})
        set_tests_properties(bench-report PROPERTIES FIXTURES_REQUIRED bench-summary)
        break()
    endif()
endforeach()
