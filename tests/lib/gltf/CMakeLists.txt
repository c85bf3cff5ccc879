add_library(orrery_gltf_fixtures STATIC fixtures.cpp)
orrery_configure(orrery_gltf_fixtures)
target_link_libraries(orrery_gltf_fixtures PUBLIC orrery_test_main orrery::gltf)
if(NOT MSVC)
    target_compile_options(orrery_gltf_fixtures PRIVATE $<$<CONFIG:Release>:-Og>)
endif()

find_package(Threads REQUIRED)
orrery_add_test(gltf SHARED
    SOURCES accessors_test.cpp animations_test.cpp characters_test.cpp draco_test.cpp
            files_test.cpp formats_test.cpp inputs_test.cpp json_test.cpp limits_test.cpp
            materials_test.cpp meshes_test.cpp morphs_test.cpp nodes_test.cpp playing_test.cpp
            skin_bounds_test.cpp skins_test.cpp
    LIBRARIES orrery_gltf_fixtures orrery_shapes meshoptimizer::meshoptimizer Threads::Threads)
