cmake_minimum_required(VERSION 3.22)
project(c_consumer C)
enable_testing()

option(WITH_CXX "Enable C++, whose runtime a static Orrery needs" OFF)
if(WITH_CXX)
    enable_language(CXX)
endif()
find_package(orrery 1.0 REQUIRED COMPONENTS c)

set(demo ${CMAKE_CURRENT_SOURCE_DIR}/../../../demo)
add_executable(program ${demo}/examples/c_api.c)
target_link_libraries(program PRIVATE orrery::c)
target_compile_options(program PRIVATE -std=c99 -pedantic -Wall -Wextra -Werror)
add_test(NAME program COMMAND program ${demo}/pose/tank.gltf)

# Every install has a shared library, for other languages.
set(library $<TARGET_FILE:orrery::c>)
if(TARGET orrery::c_shared)
    set(library $<TARGET_FILE:orrery::c_shared>)
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME ctypes-example COMMAND Python3::Interpreter -B ${demo}/examples/c_api.py ${library})
add_test(NAME ctypes COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/ctypes_test.py
                             ${library} ${orrery_ROOT}/include)

# Debian's numpy is for Debian's Python, which may not be the first on the PATH.
find_program(python_with_numpy python3 HINTS /usr/bin REQUIRED)
add_test(NAME numpy-example COMMAND ${python_with_numpy} -B ${demo}/examples/c_api_crowd.py ${library} 200)
set_tests_properties(numpy-example PROPERTIES SKIP_REGULAR_EXPRESSION "No module named 'numpy'")
