# The C API's tests are C99, with no framework, so that they also prove the headers to be that.
enable_language(C)

add_executable(orrery-test-c
    assets_test.c checks.c commands_test.c culling_test.c forest_test.c gltf_test.c
    hierarchy_test.c host_test.c ik_test.c node_test.c null_objects_test.c orbits_test.c
    playing_test.c rig_test.c saving_test.c values_test.c)
orrery_configure(orrery-test-c)
set_target_properties(orrery-test-c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(orrery-test-c PRIVATE orrery::c $<$<PLATFORM_ID:Linux>:m>)
target_compile_definitions(orrery-test-c
    PRIVATE TANK_PATH="${PROJECT_SOURCE_DIR}/demo/pose/tank.gltf")
if(NOT MSVC)
    target_compile_options(orrery-test-c PRIVATE -O0 -Wstrict-prototypes)
endif()
add_test(NAME c COMMAND orrery-test-c)
