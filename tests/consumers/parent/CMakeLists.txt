# A parent project for configure.sh, which never builds it.
cmake_minimum_required(VERSION 3.22)
project(parent CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Upstream's names for these have no namespace.
if(OWN_TARGETS)
    foreach(name hwy meshoptimizer)
        add_library(${name} INTERFACE)
        file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/parent-${name})
        target_include_directories(${name} INTERFACE ${CMAKE_BINARY_DIR}/parent-${name})
    endforeach()
endif()

# As upstream's does when it is added as a subfolder.
if(OWN_DRACO)
    add_library(draco STATIC ../program.cpp)
    add_library(draco::draco ALIAS draco)
endif()

# As if the copies that CMake would find without CMAKE_PREFIX_PATH were not installed.
foreach(package IN LISTS HIDDEN_PACKAGES)
    find_package(${package} 99999 CONFIG QUIET)
    foreach(config IN LISTS ${package}_CONSIDERED_CONFIGS)
        cmake_path(GET config PARENT_PATH folder)
        if(NOT folder MATCHES "/old/lib/cmake/")
            list(APPEND CMAKE_IGNORE_PATH ${folder})
        endif()
    endforeach()
endforeach()

add_subdirectory(../../.. orrery)

# The parent is still free to give its targets the usual names.
if(OWN_TARGETS)
    add_library(hwy::hwy ALIAS hwy)
endif()

if(TARGET tbb)
    get_target_property(folder tbb RUNTIME_OUTPUT_DIRECTORY_DEBUG)
    message(STATUS "The debug DLL goes to ${folder}.")
endif()
