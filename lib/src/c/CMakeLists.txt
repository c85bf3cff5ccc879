orrery_add_library(orrery_c c
    archive.cpp call.cpp clip.cpp commands.cpp culling.cpp forest.cpp hierarchy.cpp host.cpp ik.cpp
    node.cpp orbits.cpp playing.cpp poser.cpp reporter.cpp rig.cpp skeleton.cpp skin.cpp
    statuses.cpp values.cpp)
# Private, so that a C program needs neither glm's headers nor C++.
target_link_libraries(orrery_c PRIVATE orrery::animation)
set_target_properties(orrery_c PROPERTIES INTERFACE_COMPILE_FEATURES "")
if(ORRERY_BUILD_GLTF)
    target_sources(orrery_c PRIVATE gltf.cpp model.cpp)
    target_link_libraries(orrery_c PRIVATE orrery::gltf)
else()
    target_sources(orrery_c PRIVATE without_gltf.cpp)
endif()

# These files are small beside the headers that they include.
set_target_properties(orrery_c PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
