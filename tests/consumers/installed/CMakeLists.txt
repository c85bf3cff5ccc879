cmake_minimum_required(VERSION 3.22)
project(installed_consumer CXX)
enable_testing()

option(WITH_GLTF "Use orrery::gltf too" ON)
option(WITH_FLAG_SETS "Build the program again under flags that engines use" OFF)

if(WITH_GLTF)
    find_package(orrery 1.0 REQUIRED COMPONENTS gltf)
    link_libraries(orrery::gltf)
    add_compile_definitions(WITH_GLTF)
else()
    find_package(orrery 1.0 REQUIRED)
endif()

function(add_program name)
    add_executable(${name} ../program.cpp)
    target_link_libraries(${name} PRIVATE orrery::orrery orrery::animation)
    target_compile_options(${name} PRIVATE -Wall -Wextra -Werror ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
endfunction()

add_program(plain)
if(WITH_FLAG_SETS)
    set(aligned -DGLM_FORCE_INTRINSICS -DGLM_FORCE_DEFAULT_ALIGNED_GENTYPES)
    add_program(no_exceptions -fno-exceptions -fno-rtti)
    add_program(fast_math -O2 -ffast-math)
    # Linking with it turns flush-to-zero on for the whole process.
    target_link_options(fast_math PRIVATE -ffast-math)
    add_program(glm_aligned ${aligned})
    # The last is what Xlib defines.
    add_program(glm_wxyz_explicit -DGLM_FORCE_QUAT_DATA_WXYZ -DGLM_FORCE_EXPLICIT_CTOR -DStatus=int)
    add_program(glm_xyzw_aligned -O2 -DGLM_FORCE_QUAT_DATA_XYZW ${aligned})
endif()
