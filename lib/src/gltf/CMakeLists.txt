orrery_add_library(orrery_gltf gltf
    accessors.cpp animations.cpp budget.cpp buffers.cpp container.cpp files.cpp json.cpp
    json_parser.cpp json_tokens.cpp load.cpp materials.cpp meshes.cpp meshopt.cpp model.cpp
    morphs.cpp nodes.cpp primitives.cpp skins.cpp text.cpp uri.cpp vertices.cpp warnings.cpp)
target_link_libraries(orrery_gltf PUBLIC orrery::animation)
foreach(package IN LISTS ORRERY_GLTF_DEPENDENCIES)
    target_link_libraries(orrery_gltf PRIVATE ${package}::${package})
endforeach()

if(NOT TARGET draco::draco)
    find_package(draco 1.5.5 CONFIG QUIET)
endif()
set(draco_default OFF)
if(TARGET draco::draco)
    set(draco_default ON)
endif()
option(ORRERY_USE_DRACO "Let orrery::gltf decode Draco meshes" ${draco_default})
if(ORRERY_USE_DRACO)
    if(NOT TARGET draco::draco)
        message(FATAL_ERROR "ORRERY_USE_DRACO is on, but Draco 1.5.5 or later was not found")
    endif()
    target_sources(orrery_gltf PRIVATE draco.cpp)
    target_link_libraries(orrery_gltf PRIVATE draco::draco)
    # Added by `add_subdirectory`, it exports no folders, and makes a header in the top build folder.
    get_target_property(installed draco::draco IMPORTED)
    if(NOT installed)
        get_target_property(sources draco::draco SOURCE_DIR)
        get_target_property(built draco::draco BINARY_DIR)
        set_source_files_properties(draco.cpp PROPERTIES INCLUDE_DIRECTORIES
                                    "${sources}/src;${built};${CMAKE_BINARY_DIR}")
    endif()
    # Draco's headers define macros without a prefix.
    set_source_files_properties(draco.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
    target_sources(orrery_gltf PRIVATE draco_absent.cpp)
endif()

# Most of these files are small beside the headers that they include.
set_target_properties(orrery_gltf PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Only json_parser.cpp needs simdjson. In one large unit, GCC would inline too little in json.cpp.
set_source_files_properties(json.cpp json_parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
