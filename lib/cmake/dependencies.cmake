# Finds `package`, unless a parent project has already made its `target`.
macro(orrery_find_dependency package target)
    if(NOT TARGET ${target})
        find_package(${package} REQUIRED)
    endif()
endmacro()

# What orrery::gltf links, beyond the core. Each package's target has the package's name.
set(ORRERY_GLTF_DEPENDENCIES simdjson meshoptimizer)

# A subproject leaves orrery::gltf out by default where its dependencies are missing, so that they
# do not stop a user of the core.
function(orrery_default_for_gltf result)
    set(${result} ON PARENT_SCOPE)
    if(PROJECT_IS_TOP_LEVEL OR DEFINED ORRERY_BUILD_GLTF)
        return()
    endif()
    foreach(package IN LISTS ORRERY_GLTF_DEPENDENCIES)
        if(NOT TARGET ${package}::${package})
            find_package(${package} QUIET)
        endif()
        if(NOT TARGET ${package}::${package})
            message(STATUS "Orrery: ${package} was not found, so ORRERY_BUILD_GLTF is off")
            set(${result} OFF PARENT_SCOPE)
        endif()
    endforeach()
endfunction()
