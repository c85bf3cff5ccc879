cmake_minimum_required(VERSION 3.22)
project(orrery VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "Transform hierarchies for game engines and simulations")

option(ORRERY_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ORRERY_BUILD_BENCH "Build orrery-bench" ${PROJECT_IS_TOP_LEVEL})
option(ORRERY_BUILD_DEMO "Build orrery-demo" ${PROJECT_IS_TOP_LEVEL})
option(ORRERY_BUILD_GLTF "Build orrery::gltf" ON)
option(ORRERY_USE_TBB "Run on oneTBB unless the host gives an executor" ON)
option(ORRERY_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
    endif()
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(GNUInstallDirs)
include(lib/cmake/targets.cmake)

add_subdirectory(lib)
if(ORRERY_BUILD_TESTS OR ORRERY_BUILD_BENCH)
    add_subdirectory(bench/shapes)
endif()
if(ORRERY_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
