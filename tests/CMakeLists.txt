find_package(Catch2 REQUIRED)

add_library(orrery_test_main STATIC support/main.cpp)
orrery_configure(orrery_test_main)
target_include_directories(orrery_test_main PUBLIC .)
target_link_libraries(orrery_test_main PUBLIC Catch2::Catch2 orrery::orrery)

# A test program, which CTest runs as a whole.
function(orrery_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    set(target orrery-test-${name})
    add_executable(${target} ${arg_SOURCES})
    orrery_configure(${target})
    target_link_libraries(${target} PRIVATE orrery_test_main ${arg_LIBRARIES})
    if(NOT MSVC)
        # Assertions are slow to optimise, and the code under test is in the libraries.
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Og>)
    endif()
    add_test(NAME ${name} COMMAND ${target})
endfunction()

if(ORRERY_BUILD_BENCH)
    add_subdirectory(bench)
endif()
if(ORRERY_BUILD_FUZZERS)
    add_subdirectory(fuzz)
endif()
