# A game on a machine with only a compiler and CMake. `./run check-all offline` builds it.
cmake_minimum_required(VERSION 3.22)
project(bare_consumer CXX)
enable_testing()

include(FetchContent)
FetchContent_Declare(orrery SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
FetchContent_MakeAvailable(orrery)

add_executable(program ../program.cpp)
target_link_libraries(program PRIVATE orrery::orrery orrery::animation orrery::gltf)
target_compile_definitions(program PRIVATE WITH_GLTF)
add_test(NAME program COMMAND program)
