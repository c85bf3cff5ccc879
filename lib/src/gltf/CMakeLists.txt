orrery_add_library(orrery_gltf gltf
    accessors.cpp animations.cpp budget.cpp buffers.cpp container.cpp files.cpp json.cpp
    json_parser.cpp json_tokens.cpp load.cpp meshes.cpp meshopt.cpp model.cpp morphs.cpp
    nodes.cpp primitives.cpp skins.cpp text.cpp uri.cpp warnings.cpp)
target_link_libraries(orrery_gltf PUBLIC orrery::animation)
foreach(package IN LISTS ORRERY_GLTF_DEPENDENCIES)
    orrery_find_dependency(${package} ${package}::${package})
    target_link_libraries(orrery_gltf PRIVATE ${package}::${package})
endforeach()

# Most of these files are small beside the headers that they include.
set_target_properties(orrery_gltf PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Only json_parser.cpp needs simdjson. In one large unit, GCC would inline too little in json.cpp.
set_source_files_properties(json.cpp json_parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
