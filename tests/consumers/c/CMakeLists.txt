cmake_minimum_required(VERSION 3.22)
project(c_consumer C)
enable_testing()

option(WITH_CXX "Enable C++, whose runtime a static Orrery needs" OFF)
option(WITH_CTYPES "Call the shared library from Python too" OFF)
if(WITH_CXX)
    enable_language(CXX)
endif()
find_package(orrery 1.0 REQUIRED COMPONENTS c)

set(demo ${CMAKE_CURRENT_SOURCE_DIR}/../../../demo)
add_executable(program ${demo}/examples/c_api.c)
target_link_libraries(program PRIVATE orrery::c)
target_compile_options(program PRIVATE -std=c99 -pedantic -Wall -Wextra -Werror)
add_test(NAME program COMMAND program ${demo}/pose/tank.gltf)

if(WITH_CTYPES)
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    add_test(NAME ctypes-example
             COMMAND Python3::Interpreter -B ${demo}/examples/c_api.py $<TARGET_FILE:orrery::c>)
    add_test(NAME ctypes
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/ctypes_test.py
                     $<TARGET_FILE:orrery::c> ${orrery_ROOT}/include)
endif()
