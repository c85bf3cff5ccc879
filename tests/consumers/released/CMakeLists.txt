# Builds and runs the files that are never edited; see README.md.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

add_test(NAME released-unedited
         COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/check_sums.cmake)

function(orrery_add_released_example name)
    set(target orrery-released-${name})
    add_executable(${target} examples/${name}.cpp)
    orrery_configure(${target})
    target_link_libraries(${target} PRIVATE orrery::orrery ${ARGN})
    if(NOT MSVC)
        # The quickest to compile. The consumer checks run the headers' code optimised.
        target_compile_options(${target} PRIVATE -O0)
    endif()
    add_test(NAME released-example-${name} COMMAND ${target})
endfunction()

orrery_add_released_example(tank)
orrery_add_released_example(guide orrery::animation)
orrery_add_released_example(engine_loop Threads::Threads)
orrery_add_released_example(large_world)
orrery_add_released_example(fixed_step)
orrery_add_released_example(refusals)
orrery_add_released_example(animation orrery::animation)
if(ORRERY_BUILD_GLTF)
    orrery_add_released_example(gltf orrery::gltf)
    target_compile_definitions(orrery-released-gltf
        PRIVATE TANK_PATH="${CMAKE_CURRENT_SOURCE_DIR}/tank.gltf")
endif()

foreach(program demo pose bench)
    if(TARGET orrery-${program} AND NOT CMAKE_CROSSCOMPILING)
        add_test(NAME released-${program}-flags
                 COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/flags/${program}_flags.py
                         $<TARGET_FILE:orrery-${program}>)
    endif()
endforeach()
if(TARGET orrery-bench AND NOT ORRERY_BUILD_GLTF)
    set_tests_properties(released-bench-flags PROPERTIES ENVIRONMENT ORRERY_WITHOUT_GLTF=1)
endif()
