# A host that has none of Orrery, nor oneTBB, loads and unloads a plugin that has.
add_executable(orrery-test-unloading host.cpp)
orrery_configure(orrery-test-unloading)
target_link_libraries(orrery-test-unloading PRIVATE ${CMAKE_DL_LIBS})

set(libraries orrery_c)
if(TARGET orrery_c_shared)
    list(APPEND libraries orrery_c_shared)
endif()
foreach(library IN LISTS libraries)
    set(plugin ${library}_test_plugin)
    add_library(${plugin} MODULE plugin.cpp)
    orrery_configure(${plugin})
    target_link_libraries(${plugin} PRIVATE ${library})
    # Or GCC's unique symbols would keep the plugin loaded.
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        target_link_options(${plugin} PRIVATE
                            "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
    endif()
    set_target_properties(${plugin} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    # A static oneTBB keeps the module that holds it loaded.
    set(stays $<STREQUAL:$<TARGET_PROPERTY:$<IF:$<TARGET_EXISTS:tbb>,tbb,${plugin}>,TYPE>,STATIC_LIBRARY>)
    add_test(NAME unloading-${library}
             COMMAND orrery-test-unloading $<TARGET_FILE:${plugin}> $<IF:${stays},may-stay,goes>)
endforeach()
