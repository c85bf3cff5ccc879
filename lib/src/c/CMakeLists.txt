function(orrery_add_c_library target name)
    orrery_add_library(${target} ${name} ${ARGN}
        archive.cpp call.cpp clip.cpp commands.cpp culling.cpp forest.cpp hierarchy.cpp host.cpp
        ik.cpp node.cpp orbits.cpp playing.cpp poser.cpp reporter.cpp rig.cpp skeleton.cpp skin.cpp
        statuses.cpp values.cpp)
    # Private, so that a C program needs neither glm's headers nor C++.
    target_link_libraries(${target} PRIVATE orrery::animation)
    if(ORRERY_BUILD_GLTF)
        target_sources(${target} PRIVATE gltf.cpp model.cpp)
        target_link_libraries(${target} PRIVATE orrery::gltf)
    else()
        target_sources(${target} PRIVATE without_gltf.cpp)
    endif()
    # A program works with every later release of its major version. The files are small beside
    # the headers that they include.
    set_target_properties(${target} PROPERTIES
        INTERFACE_COMPILE_FEATURES "" SOVERSION ${PROJECT_VERSION_MAJOR} DEFINE_SYMBOL orrery_c_EXPORTS
        UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

orrery_add_c_library(orrery_c c)

# Other languages need a shared library. This one holds the static libraries.
if(ORRERY_BUILD_C_SHARED)
    orrery_add_c_library(orrery_c_shared c_shared SHARED)
    target_compile_definitions(orrery_c_shared PUBLIC ORRERY_C_SHARED)
    set_target_properties(orrery_c_shared PROPERTIES
                          OUTPUT_NAME orrery_c ARCHIVE_OUTPUT_NAME orrery_c_shared)
endif()
