# Short programs that the manual quotes. Each checks its own results, and CTest runs it.
function(orrery_add_example name)
    set(target orrery-example-${name})
    add_executable(${target} ${name}.cpp)
    orrery_configure(${target})
    target_link_libraries(${target} PRIVATE orrery::orrery ${ARGN})
    add_test(NAME example-${name} COMMAND ${target})
endfunction()

find_package(Threads REQUIRED)

orrery_add_example(tank)
orrery_add_example(guide orrery::animation)
orrery_add_example(engine_loop Threads::Threads)
orrery_add_example(large_world)
orrery_add_example(fixed_step)
orrery_add_example(refusals)
orrery_add_example(animation orrery::animation)
if(ORRERY_BUILD_GLTF)
    orrery_add_example(gltf orrery::gltf)
    target_compile_definitions(orrery-example-gltf
        PRIVATE TANK_PATH="${PROJECT_SOURCE_DIR}/demo/pose/tank.gltf")
endif()
