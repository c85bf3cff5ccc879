# The install rules, the package config and the CPack archives. All of it can be moved once installed.
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/orrery)

# Installed files look for the shared libraries relative to themselves.
function(orrery_set_rpath folder)
    if(NOT BUILD_SHARED_LIBS OR DEFINED CMAKE_INSTALL_RPATH)
        return()
    endif()
    file(RELATIVE_PATH libraries ${folder} ${CMAKE_INSTALL_FULL_LIBDIR})
    if(APPLE)
        set_target_properties(${ARGN} PROPERTIES INSTALL_RPATH "@loader_path/${libraries}")
    else()
        set_target_properties(${ARGN} PROPERTIES INSTALL_RPATH "$ORIGIN/${libraries}")
    endif()
endfunction()

function(orrery_install_libraries export)
    orrery_set_rpath(${CMAKE_INSTALL_FULL_LIBDIR} ${ARGN})
    install(TARGETS ${ARGN} EXPORT ${export})
    install(EXPORT ${export} NAMESPACE orrery:: DESTINATION ${config_folder})
endfunction()

# Two exports, so that the core can be imported where glTF's dependencies are missing. The C API
# links the reader if that is built.
if(ORRERY_BUILD_GLTF)
    orrery_install_libraries(orrery-targets orrery orrery_animation)
    orrery_install_libraries(orrery-gltf-targets orrery_gltf orrery_c)
else()
    orrery_install_libraries(orrery-targets orrery orrery_animation orrery_c)
endif()

if(TARGET orrery_c_shared)
    install(TARGETS orrery_c_shared EXPORT orrery-targets)
endif()

foreach(program orrery-pose orrery-demo)
    if(TARGET ${program})
        orrery_set_rpath(${CMAKE_INSTALL_FULL_BINDIR} ${program})
        install(TARGETS ${program})
    endif()
endforeach()

install(DIRECTORY lib/include/orrery TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
include(${CMAKE_CURRENT_LIST_DIR}/pkg_config.cmake)

# A static library passes its private dependencies on to whoever links it.
set(core_dependencies glm)
set(gltf_dependencies)
if(NOT BUILD_SHARED_LIBS)
    list(APPEND core_dependencies hwy)
    if(ORRERY_USE_TBB)
        list(APPEND core_dependencies TBB)
    endif()
    set(gltf_dependencies ${ORRERY_GLTF_DEPENDENCIES})
    if(ORRERY_USE_DRACO)
        list(APPEND gltf_dependencies draco)
    endif()
endif()
configure_file(lib/cmake/orrery-config.cmake.in package/orrery-config.cmake @ONLY)
write_basic_package_version_file(package/orrery-config-version.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${config_folder})

if(PROJECT_IS_TOP_LEVEL)
    if(WIN32)
        set(CPACK_GENERATOR ZIP)
    else()
        set(CPACK_GENERATOR TGZ)
    endif()
    set(CPACK_PACKAGE_FILE_NAME
        orrery-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_SOURCE_GENERATOR TGZ)
    set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/(build|[.]git)/" __pycache__)
    include(CPack)
endif()
