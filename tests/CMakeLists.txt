find_package(Catch2 REQUIRED)

add_library(orrery_test_main STATIC support/main.cpp support/shared.cpp)
orrery_configure(orrery_test_main)
target_include_directories(orrery_test_main PUBLIC .)
target_link_libraries(orrery_test_main PUBLIC Catch2::Catch2 orrery::orrery)
set(ORRERY_SKIPPED_STATUS 77)
target_compile_definitions(orrery_test_main PRIVATE ORRERY_SKIPPED_STATUS=${ORRERY_SKIPPED_STATUS})
set_source_files_properties(support/shared.cpp PROPERTIES
    COMPILE_DEFINITIONS ORRERY_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")
if(NOT MSVC)
    # This is Catch2 itself, which takes longer to optimise than it ever runs.
    target_compile_options(orrery_test_main PRIVATE -O0)
endif()

# A test program, which CTest runs as a whole. With SHARED, the cases that need ../shared are a
# second test, NAME-shared; see support/shared.hpp.
function(orrery_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "SHARED" "" "SOURCES;LIBRARIES")
    set(target orrery-test-${name})
    orrery_add_program(${target} ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE orrery_test_main ${arg_LIBRARIES})
    # Most of the time to compile a test goes to glm's and Catch2's headers.
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 9)
    if(NOT MSVC)
        # Assertions are slow to optimise, and the code under test is in the libraries.
        target_compile_options(${target} PRIVATE
            $<IF:$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Release>>,-Og,-O0>)
    endif()
    if(arg_SHARED)
        add_test(NAME ${name} COMMAND ${target} "~[shared]")
        add_test(NAME ${name}-shared COMMAND ${target} "[shared]")
        set_tests_properties(${name}-shared PROPERTIES SKIP_RETURN_CODE ${ORRERY_SKIPPED_STATUS})
    else()
        add_test(NAME ${name} COMMAND ${target})
    endif()
endfunction()

add_subdirectory(oracle)
add_subdirectory(lib)
add_subdirectory(demo)
if(ORRERY_BUILD_BENCH)
    add_subdirectory(bench)
endif()
# The consumers look for installed packages.
if(ORRERY_BUILD_POSE AND ORRERY_INSTALL AND NOT orrery_has_downloaded AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_subdirectory(consumers)
endif()
add_subdirectory(docs)
if(ORRERY_BUILD_FUZZERS)
    add_subdirectory(fuzz)
endif()
